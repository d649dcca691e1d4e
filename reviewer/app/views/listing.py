"""What the window lists for one contract at one slider setting."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from heapq import nsmallest
from math import inf

from reviewer.answers.answer import Party
from reviewer.answers.clauses import LIKELY, clause_key, is_painted
from reviewer.answers.playbook import Playbook, general_playbook
from reviewer.answers.renewals import KeyDates
from reviewer.cascade.card import ModelCard
from reviewer.cascade.catalogue import belongs_to_kind, unmeasured_kind
from reviewer.cascade.findings import KEY_FACTS
from reviewer.matter.answering.shown_answers import AnswerSheet, ShownAnswer
from reviewer.matter.conclusions import SUMMARY
from reviewer.matter.contract_view import AmendedTerm
from reviewer.matter.highlights import Highlight, likeliest_first
from reviewer.matter.listed_clauses import ListedClause, group_every_type, list_clauses
from reviewer.matter.storage.document_store import ReviewedDocument

CANDIDATES = 3
_SURE_ELSEWHERE = 0.9  # What the clause finder must score to name a section in paper unlike its own.
SUMMARY_KEY = SUMMARY  # Stands for the summary wherever a clause's key is expected.
# Key facts that have sections of their own. A title, a party or a date names none.
_NAMED_KEY_FACTS = ("Expiration Date", "Renewal Term", "Notice Period To Terminate Renewal", "Governing Law")


@dataclass(frozen=True)
class Summary:
    name: str  # What the contract is listed as.
    title: str
    parties: tuple[Party, ...]
    us: Party | None
    asks_side: bool  # The matter names a client, and no party here was found to be it.
    answers: tuple[ShownAnswer, ...]
    key_dates: KeyDates
    amended: tuple[AmendedTerm, ...]
    marks: tuple[Highlight, ...]  # Key-fact passages with a decision or a note.
    confirmed: bool
    pending: bool  # The answers are being worked out.


@dataclass(frozen=True)
class MarginName:
    """Key facts, and types outside the playbook, which name a section and are no work."""

    start: int
    end: int
    types: tuple[str, ...]  # The likely ones, likeliest first.
    members: tuple[Highlight, ...]


@dataclass(frozen=True)
class NotFound:
    clause: str
    description: str
    candidates: tuple[Highlight, ...]


@dataclass(frozen=True)
class Listing:
    summary: Summary
    clauses: tuple[ListedClause, ...]  # In reading order, with the weak ones last.
    margin_names: tuple[MarginName, ...]
    highlights: tuple[Highlight, ...]  # The clauses' members and the summary's marks, in reading order.
    painted: frozenset[str]  # The keys of those that the page shows in full colour.
    not_found: tuple[NotFound, ...]  # Empty until the contract has been scanned.
    caveat: str  # Why "not found" cannot be trusted here, if it cannot.
    playbook: Playbook
    scanned: bool = True  # Until it is, the summary cannot be confirmed and is not counted.

    @property
    def total(self) -> int:
        return self.scanned + sum(each.counted for each in self.clauses)

    @property
    def decided(self) -> int:
        clauses = sum(each.counted and each.state != "undecided" for each in self.clauses)
        return clauses + (self.scanned and self.summary.confirmed)

    @property
    def weak_undecided(self) -> tuple[ListedClause, ...]:
        return tuple(each for each in self.clauses if each.weak and each.state == "undecided")

    @cached_property
    def _by_key(self) -> dict[str, ListedClause]:
        by_member = {member.key: each for each in self.clauses for member in each.members}
        return by_member | {each.key: each for each in self.clauses}

    @cached_property
    def answered_on_cards(self) -> frozenset[str]:
        """The ids of the questions whose answers stand on a likely clause that holds their words."""
        likely = (each for each in self.clauses if each.answers and not each.weak)
        return frozenset(
            x.question.id for each in likely for x in each.answers_for(each.ticked) if each.holds(x)
        )

    def clause(self, key: str | None) -> ListedClause | None:
        """Returns the clause that has this key, or a member with it."""
        return self._by_key.get(key or "")

    def clause_at(self, offset: int) -> ListedClause | None:
        return next((each for each in self.clauses if each.start <= offset < each.end), None)

    def next_undecided(
        self,
        after_key: str | None = None,
        backwards: bool = False,
        among: Callable[[ListedClause], bool] = lambda _: True,
    ) -> str | None:
        """Returns the next undecided key, wrapping round. Never `after_key`, which may be saving."""
        is_open = {SUMMARY_KEY: self.scanned and not self.summary.confirmed}
        is_open |= {x.key: x.counted and x.state == "undecided" and among(x) for x in self.clauses}
        order = list(is_open)[:: -1 if backwards else 1]
        after_key = current.key if (current := self.clause(after_key)) else after_key
        if after_key in is_open:
            at = order.index(after_key)
            order = order[at + 1 :] + order[:at]
        return next((key for key in order if is_open[key]), None)


def summary_of(
    reviewed: ReviewedDocument, name: str, sheet: AnswerSheet, amended: tuple[AmendedTerm, ...] = ()
) -> Summary:
    return Summary(
        name=name,
        title=sheet.title,
        parties=sheet.parties,
        us=sheet.us,
        asks_side=bool(sheet.our_names and sheet.parties) and not sheet.us and not sheet.us_chosen,
        answers=tuple(x for x in sheet.answers.values() if x.question.in_summary or not x.question.types),
        key_dates=sheet.key_dates,
        amended=amended,
        marks=tuple(h for h in reviewed.highlights if h.clause in KEY_FACTS and h.key in reviewed.decisions),
        confirmed=sheet.summary_confirmed,
        pending=sheet.pending,
    )


def listing(
    reviewed: ReviewedDocument,
    playbook: Playbook,
    sheet: AnswerSheet,
    summary: Summary,
    card: ModelCard,
    setting: int,
    caveat: str = "",
    tags: Sequence[str] = (),
) -> Listing:
    clauses = list_clauses(reviewed, playbook, setting, sheet)
    members = [member for each in clauses for member in each.members]
    return Listing(
        summary=summary,
        clauses=tuple(sorted(clauses, key=lambda each: each.weak)),
        margin_names=_margin_names(reviewed, playbook, setting, (*tags, *playbook.kinds)),
        highlights=tuple(sorted((*members, *summary.marks), key=lambda h: (h.start, h.end, h.key))),
        painted=frozenset(
            each.key
            for each in members
            if each.state in ("accepted", "flagged")
            or (each.state == "undecided" and is_painted(each, playbook))
        ),
        not_found=_not_found(reviewed, playbook, card, setting, {each.clause for each in members}),
        caveat=caveat,
        playbook=playbook,
        scanned=reviewed.scan is not None,
    )


def nearest(highlights: Iterable[Highlight], setting: int) -> tuple[Highlight, ...]:
    """Returns the likeliest of the highlights that the slider hides."""
    return tuple(
        nsmallest(CANDIDATES, (each for each in highlights if each.level > setting), key=likeliest_first)
    )


@lru_cache(maxsize=4096)
def _least_credible_score(name: str, tags: tuple[str, ...]) -> float:
    """Returns the score from which a type outside the playbook may name a section in paper of this kind.

    A supply agreement's term is no Term Of Employment, and a lease's smoking ban is no Non-Compete.
    """
    if name in general_playbook().types and unmeasured_kind(tags):
        return _SURE_ELSEWHERE
    return 0 if belongs_to_kind(name, tags) else inf


def _margin_names(
    reviewed: ReviewedDocument, playbook: Playbook, setting: int, tags: tuple[str, ...]
) -> tuple[MarginName, ...]:
    others = [
        each
        for each in reviewed.highlights
        if each.level <= setting and not playbook.includes(each.clause) and each.key not in reviewed.decisions
        if each.score is None or each.score >= _least_credible_score(each.clause, tags)
    ]
    names = [
        MarginName(
            each.start, each.end, each.ticked, tuple(h for h in each.members if h.clause in each.ticked)
        )
        for each in group_every_type(reviewed.document, others, setting)
        if not each.weak or any(h.origin == "heading" and h.clause in each.ticked for h in each.members)
    ]
    facts = defaultdict(list)
    for each in reviewed.highlights:
        if (
            each.clause in _NAMED_KEY_FACTS
            and each.state != "rejected"
            and each.start < each.end
            and (each.score or 0) >= LIKELY
        ):
            facts[clause_key(reviewed.document, each.start, each.end)].append(each)
    for members in facts.values():
        types = tuple(dict.fromkeys(each.clause for each in sorted(members, key=likeliest_first)))
        names.append(MarginName(members[0].start, max(each.end for each in members), types, tuple(members)))
    return tuple(sorted(names, key=lambda each: each.start))


def _not_found(
    reviewed: ReviewedDocument, playbook: Playbook, card: ModelCard, setting: int, found: set[str]
) -> tuple[NotFound, ...]:
    if reviewed.model != card.id:
        return ()
    hidden = defaultdict(list)
    for each in reviewed.highlights:
        hidden[each.clause].append(each)
    # A type that a position only checks for makes no clause, but the lawyer may need to confirm it absent.
    unmet = {x.subject for x in playbook.positions if all(h.level > setting for h in hidden[x.subject])}
    missing = [
        kind
        for kind in card.types
        if (playbook.needs_decision(kind.name) or kind.name in unmet) and kind.name not in found
    ]
    return tuple(NotFound(x.name, x.description, nearest(hidden[x.name], setting)) for x in missing)
