"""Proposes which agreement an amendment or a schedule belongs to, from titles, parties and dates."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from reviewer.answers.facts.title import document_relation
from reviewer.answers.phrases.dates import find_dates
from reviewer.answers.values import value_as_date
from reviewer.matter.contract_view import answer_sheet
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.setup import FamilyLink, MatterSetup, Relation
from reviewer.matter.storage.grid_cache import GridCache
from reviewer.matter.wording import excerpt

_LONGEST_NAME = 7  # Words.
_ORDINAL = re.compile(r"\b(?:no|number|\d+|first|second|third|fourth|fifth|to|the|of|and|agreement)\b")
_COMPANY = (
    r"inc(?:orporated)?|corp(?:oration)?|co|company|ltd|limited|l ?l ?[cp]|l ?p|plc|gmbh|ag|s ?a|[nb] ?v"
)
_COMPANY_FORM = re.compile(rf"(?: (?:{_COMPANY})){{1,6}}$")


@dataclass(frozen=True)
class FamilyProposal:
    file: FileEntry
    link: FamilyLink  # It has no base when the file looks like an amendment, but of nothing that is here.
    reasons: tuple[str, ...] = ()


def _plain(words: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", words.casefold()))


class _Profile:
    def __init__(self, file: FileEntry, grid_cache: GridCache, setup: MatterSetup) -> None:
        self.file, self._grid_cache = file, grid_cache
        sheet = answer_sheet(file, setup)
        self.title = _plain(sheet.title)
        self.relation: Relation = document_relation(sheet.title) or document_relation(file.name)
        days = (value_as_date(sheet.values.get(each)) for each in ("agreement_date", "effective_date"))
        self.dates = {day.isoformat() for day in days if day}
        # A role such as "Supplier" is one word, and is the same in contracts that have nothing in common.
        names = (_plain(party.name) for party in sheet.parties)
        self.parties = {_COMPANY_FORM.sub("", name) for name in names if " " in name.removeprefix("the ")}

    @cached_property
    def opening(self) -> str:
        return f" {_plain(self._grid_cache.opening)} "

    def phrases(self) -> set[str]:
        """Returns each run of words in the opening that could be a name. Amendments often lack a preamble."""
        words = self.opening.split()
        return {" ".join(words[n : n + size]) for n in range(len(words)) for size in range(1, _LONGEST_NAME)}

    @cached_property
    def cited_dates(self) -> set[str]:
        cited = find_dates(" ".join(self._grid_cache.opening.split()))
        return {day.isoformat() for mention in cited for day in mention.readings}

    @cached_property
    def subject(self) -> str:
        """Returns the title, if it says more than "Agreement", or ""."""
        return self.title if _ORDINAL.sub("", self.title).strip() else ""

    @cached_property
    def first_date(self) -> str:
        return min(self.dates, default="")


def particulars(file: FileEntry, setup: MatterSetup) -> str:
    """Returns a file's title, date and parties, by which the lawyer can judge a proposal."""
    sheet = answer_sheet(file, setup)
    dated = sheet.answers.get("agreement_date")
    values = sheet.title, dated.text if dated else "", "; ".join(party.name for party in sheet.parties)
    return " · ".join(excerpt(each, 70) for each in values if each)


def propose_families(files: Iterable[FileEntry], setup: MatterSetup) -> list[FamilyProposal]:
    """Returns a proposal for each likely amendment or schedule that the lawyer has not placed."""
    files = [file for file in files if not file.earlier]
    present = {None, *(file.id for file in files)}
    profiles = [
        _Profile(file, file.grid_cache, setup)
        for file in files
        if file.grid_cache and file.state == "scanned"
    ]
    bases: defaultdict[str, list[_Profile]] = defaultdict(list)
    for each in profiles:
        if not each.relation or "restated" in each.title:
            for clue in each.parties | each.dates:
                bases[clue].append(each)
    return [
        _proposal(each, bases)
        for each in profiles
        if each.relation and not ((link := setup.families.get(each.file.id)) and link.base in present)
    ]


def _proposal(member: _Profile, bases: Mapping[str, list[_Profile]]) -> FamilyProposal:
    clues = member.parties | member.cited_dates | (member.phrases() if len(member.parties) < 2 else set())
    near = {base for clue in clues for base in bases.get(clue, ())}
    # Copies of one agreement are one candidate.
    others = {
        base.file.document: base
        for base in sorted(near, key=lambda base: -base.file.id)
        if base.file.document != member.file.document and _could_precede(base, member)
    }
    ranked = sorted(((*_evidence(member, base), base.file.id) for base in others.values()), reverse=True)
    # A tie is left to the lawyer: the same two companies often have several agreements.
    if not ranked or ranked[0][0] < 3 or (len(ranked) > 1 and ranked[1][0] == ranked[0][0]):
        return FamilyProposal(member.file, FamilyLink(None, member.relation))
    _, reasons, base_id = ranked[0]
    return FamilyProposal(member.file, FamilyLink(base_id, member.relation), reasons)


def _could_precede(base: _Profile, member: _Profile) -> bool:
    if base.relation and "restated" in member.title:  # Only dates can say which restates the other.
        return bool(base.first_date) and base.first_date < member.first_date
    return (
        not member.first_date or base.first_date <= member.first_date or bool(base.dates & member.cited_dates)
    )


def _evidence(member: _Profile, base: _Profile) -> tuple[int, tuple[str, ...]]:
    """Returns a score and its reasons. One shared party counts for little: the target is in all."""
    shared = sum(name in member.parties or f" {name} " in member.opening for name in base.parties)
    dated = bool(base.dates & member.cited_dates)
    if shared < min(len(base.parties), len(member.parties), 1 if dated else 2):
        return 0, ()
    clues = (
        (min(shared, 2) + (shared > 1), "the same parties" if shared > 1 else "a party in common"),
        (bool(base.subject) and f" {base.subject} " in member.opening, "names its title"),
        (2 * dated, "cites its date"),
    )
    return sum(weight for weight, _ in clues), tuple(words for weight, words in clues if weight)
