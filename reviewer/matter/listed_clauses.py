"""A document's clauses with the lawyer's decisions on them. A clause's state comes from its members'."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from reviewer.answers.clauses import Clause, group_clauses
from reviewer.answers.playbook import Playbook
from reviewer.cascade.findings import KEY_FACTS
from reviewer.documents.document import Document
from reviewer.matter.answering.shown_answers import AnswerSheet, ShownAnswer
from reviewer.matter.decisions import RISKS, Risk, State
from reviewer.matter.highlights import Highlight, likeliest_first, state_of_type
from reviewer.matter.storage.document_store import ReviewedDocument

_CLAUSE_STATES: tuple[State, ...] = ("flagged", "undecided", "accepted", "rejected")  # The first one wins.


@dataclass(frozen=True)
class ListedType:
    """One type that a clause's card offers."""

    name: str
    members: tuple[Highlight, ...]  # Best first, each with its own state, note and risk.
    ticked: bool = False
    red_flag: bool = False
    in_playbook: bool = True

    @cached_property
    def state(self) -> State:
        return state_of_type(self.members)

    @property
    def score(self) -> float | None:
        return max((each.score for each in self.members if each.score is not None), default=None)

    @property
    def note(self) -> str:
        return "\n".join(dict.fromkeys(each.note for each in self.members if each.note))

    @property
    def risk(self) -> Risk:
        return _highest(each.risk for each in self.members)

    @property
    def deliberate(self) -> bool:
        """False if it was only left unticked, or dismissed in bulk."""
        return any(each.deliberate for each in self.members)

    @property
    def redrafted(self) -> bool:
        return any(each.redrafted for each in self.members)

    @property
    def earlier_state(self) -> State:
        """What it was in the earlier draft, if it has been reopened because its words changed."""
        states = {each.earlier_state for each in self.members}
        return next((each for each in _CLAUSE_STATES if each in states - {"undecided"}), "undecided")

    @property
    def earlier_risk(self) -> Risk:
        return _highest(each.earlier_risk for each in self.members)

    @property
    def mixed(self) -> bool:
        """Whether its members were decided, noted or rated differently, so that each must be shown."""
        states = {each.state for each in self.members} - {"undecided"}
        notes, risks = {h.note for h in self.members if h.note}, {h.risk for h in self.members if h.risk}
        return max(len(states), len(notes), len(risks)) > 1


@dataclass(frozen=True)
class ListedClause:
    key: str
    start: int  # Equal to `end` when a decision's words are not in the present text.
    end: int
    section: str
    types: tuple[ListedType, ...]  # Likeliest first.
    weak: bool = False
    answers: tuple[ShownAnswer, ...] = ()  # For any of its types.

    @property
    def counted(self) -> bool:
        """Whether the playbook asks for it. Any other is listed because the lawyer said something of it."""
        return any(each.in_playbook for each in self.types)

    @cached_property
    def state(self) -> State:
        states = {each.state for each in self.types if each.in_playbook or not self.counted}
        return next(each for each in _CLAUSE_STATES if each in states)

    @property
    def members(self) -> tuple[Highlight, ...]:
        return tuple(member for each in self.types for member in each.members)

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.types if each.ticked)

    @property
    def risk(self) -> Risk:
        return _highest(each.risk for each in self.types if each.state != "rejected")

    @property
    def red_flag(self) -> bool:
        return any(each.red_flag and each.state != "rejected" for each in self.types)

    def type(self, name: str) -> ListedType | None:
        return next((each for each in self.types if each.name == name), None)

    def holds(self, answer: ShownAnswer) -> bool:
        """Returns whether any of the words behind an answer are in this clause."""
        return any(start < self.end and self.start < end for start, end in answer.evidence)

    def answers_for(self, ticked: Collection[str]) -> tuple[ShownAnswer, ...]:
        """Returns the answers that belong on the card while these types are ticked."""
        return tuple(each for each in self.answers if any(name in ticked for name in each.question.types))


def list_clauses(
    reviewed: ReviewedDocument, playbook: Playbook, setting: int, sheet: AnswerSheet
) -> tuple[ListedClause, ...]:
    """Returns the playbook's clauses, and any other that has a decision or a note, in reading order."""
    document, highlights = reviewed.document, reviewed.highlights
    decided = [h for h in highlights if h.key in reviewed.decisions and h.clause not in KEY_FACTS]
    outside = [each for each in decided if not playbook.needs_decision(each.clause)]
    groups = {each.key: [each] for each in group_clauses(document, highlights, playbook, setting)}
    for other in group_every_type(document, outside, setting):
        groups.setdefault(other.key, []).append(other)
    for lost in (each for each in decided if each.start == each.end):
        groups[lost.key] = [Clause(lost.key, 0, 0, "", (lost.clause,), (lost.clause,), False, (lost,))]
    listed = (_listed(parts, playbook, sheet) for parts in groups.values())
    return tuple(sorted(listed, key=lambda each: (each.start == each.end, each.start)))


def group_every_type(
    document: Document, highlights: Sequence[Highlight], setting: int
) -> tuple[Clause[Highlight], ...]:
    """Returns the clauses that these highlights make, whatever their types."""
    every_type = Playbook("", types={each.clause: "" for each in highlights})
    return group_clauses(document, highlights, every_type, setting) if highlights else ()


def _listed(parts: Sequence[Clause[Highlight]], playbook: Playbook, sheet: AnswerSheet) -> ListedClause:
    members = defaultdict(list)
    for each in (member for part in parts for member in part.members):
        members[each.clause].append(each)
    types = [
        ListedType(
            name,
            tuple(sorted(members[name], key=likeliest_first)),
            red_flag=playbook.types.get(name) == "red flag" and sheet.is_against_us(name),
            in_playbook=playbook.needs_decision(name),
        )
        for name in dict.fromkeys([*(name for part in parts for name in part.types), *members])
    ]
    ticked = _ticked(types, parts[0].ticked)
    # What the lawyer has kept, or said anything of, is never folded away.
    kept = any(
        each.state in ("accepted", "flagged") or each.note or each.risk or each.redrafted for each in types
    )
    return ListedClause(
        key=parts[0].key,
        start=min(part.start for part in parts),
        end=max(part.end for part in parts),
        section=parts[0].section,
        types=tuple(replace(each, ticked=each.name in ticked) for each in types),
        weak=parts[0].weak and not kept,
        answers=tuple(
            answer
            for answer in sheet.answers.values()
            if not members.keys().isdisjoint(answer.question.types)
        ),
    )


def _ticked(types: Sequence[ListedType], likely: Collection[str]) -> Collection[str]:
    """Returns the types that were kept or are likely. Of a rejected clause, those that were meant."""
    if all(each.state == "rejected" for each in types):
        return [each.name for each in types if each.deliberate] or likely
    if any(each.earlier_state in ("accepted", "flagged") for each in types):
        # Accepting a reopened clause again must not accept what was left unticked in the earlier draft.
        likely = [each.name for each in types if each.name in likely and each.earlier_state != "rejected"]
    return [
        each.name
        for each in types
        if each.state in ("accepted", "flagged")
        or (
            each.state == "undecided"
            and (each.name in likely or each.earlier_state in ("accepted", "flagged"))
        )
    ]


def _highest(risks: Iterable[Risk]) -> Risk:
    return max(risks, key=RISKS.index, default="")
