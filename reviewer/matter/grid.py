"""Contracts by clause types: the grid that the window shows and the exports write."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from reviewer.cascade.card import ModelCard
from reviewer.cascade.findings import KEY_FACTS
from reviewer.matter.checklists import Checklist, Role, setting_for
from reviewer.matter.conclusions import REVIEWED, Conclusion, absence_of, answer_in
from reviewer.matter.decisions import Risk
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.highlights import Highlight, fact_sources
from reviewer.matter.setup import Column, FamilyLink, MatterSetup, Relation
from reviewer.matter.storage.grid_cache import TypeCounts
from reviewer.matter.wording import status_word

CellState = Literal["flagged", "accepted", "undecided", "not read", "none found", "confirmed absent"]
FOUND = ("flagged", "accepted", "undecided")
AFFIRMED = 2  # Above any probability: the lawyer has accepted or flagged it.


@dataclass(frozen=True, slots=True)
class GridCell:
    clause: str
    state: CellState
    words: str  # A key fact's values, or the start of the quote, or why nothing can be said.
    values: tuple[str, ...]
    keys: tuple[str, ...]  # Of the highlights that the words come from.
    count: int  # The highlights that show and are not rejected.
    undecided: int
    rejected: int
    risk: Risk
    superseded: bool  # Possibly, by an amendment.
    absent: Conclusion | None
    role: Role
    status_word: str  # How likely an undecided one is, in a word.

    @property
    def alert(self) -> bool:
        return _is_alert(self.role, self.state)


def _is_alert(role: Role, state: CellState) -> bool:
    """Returns whether a cell needs attention. What was not read raises no alert, nor is it cleared."""
    if role == "expected":
        return state in ("none found", "confirmed absent")
    return role == "red flag" and state in FOUND


@dataclass(frozen=True)
class GridScope:
    """What the contracts were searched for, and how widely."""

    model: str
    types: frozenset[str]
    checklist: Checklist | None
    setting: int


@dataclass(frozen=True, eq=False)
class GridRow:
    file: FileEntry
    scope: GridScope
    base: FileEntry | None = None  # The document that it amends, or is a schedule to.
    relation: Relation = ""
    amended_by: tuple[str, ...] = ()
    has_members: bool = False

    @property
    def reviewed(self) -> Conclusion | None:
        return self.file.conclusions.get(REVIEWED)

    @property
    def decided(self) -> int:
        return self.file.tally_under(self.scope.checklist).decided

    @cached_property
    def total(self) -> int:
        return self.file.tally_under(self.scope.checklist).shown(self.scope.setting)

    @cached_property
    def missing(self) -> tuple[str, ...]:
        """Returns the types that were expected and not found."""
        return self._alerts("expected")

    @cached_property
    def red_flags(self) -> tuple[str, ...]:
        """Returns the red-flag types that were found, surest first."""
        return tuple(sorted(self._alerts("red flag"), key=self.strength, reverse=True))

    def strength(self, clause: str) -> float:
        """Returns how likely a type that was found is, or AFFIRMED."""
        count = self.count(clause)
        return AFFIRMED if count.accepted or count.flagged else count.score

    def _alerts(self, role: Role) -> tuple[str, ...]:
        clauses = self.scope.checklist.having(role) if self.scope.checklist else ()
        return tuple(clause for clause in clauses if _is_alert(role, self.state(clause)))

    def answer(self, column: Column) -> str:
        return answer_in(self.file.conclusions, column.id)

    def count(self, clause: str) -> TypeCounts:
        return self.file.grid_cache.count(clause) if self.file.grid_cache else TypeCounts()

    def _setting(self, clause: str) -> int:
        return setting_for(self.scope.checklist, clause, self.scope.setting) or self.scope.setting

    def state(self, clause: str) -> CellState:
        """Returns a cell's state, much more quickly than `cell` does."""
        count = self.count(clause)
        if count.flagged:
            return "flagged"
        if count.accepted:
            return "accepted"
        if absence_of(clause) in self.file.conclusions:
            return "confirmed absent"
        if count.levels and ord(count.levels[0]) <= self._setting(clause):
            return "undecided"
        return "not read" if self._caveat(clause) else "none found"

    def _caveat(self, clause: str) -> str:
        """Returns why finding nothing would not show that there is nothing, or ""."""
        if self.file.caveat:
            return self.file.caveat
        if self.file.model != self.scope.model:
            return "This document has not been searched with the matter's present models yet."
        return "" if clause in self.scope.types else "None of the matter's models looks for this type."

    def values(self, clause: str) -> tuple[str, ...]:
        """Returns a key fact's values."""
        return tuple(each.value for each in self._sources(clause, self.state(clause)) if each.value)

    def _sources(self, clause: str, state: CellState) -> tuple[Highlight, ...]:
        """Returns the highlights behind a cell. They have its state, so no suggestion looks accepted."""
        if state not in FOUND or not self.file.grid_cache:
            return ()
        cached = self.file.grid_cache.cell_highlights(clause, self._setting(clause))
        candidates = [each for each in cached if each.state == state]
        return fact_sources(clause, candidates) or tuple(candidates[:1])

    def cell(self, clause: str) -> GridCell:
        state, count = self.state(clause), self.count(clause)
        sources, undecided = self._sources(clause, state), count.undecided(self._setting(clause))
        values = tuple(each.value for each in sources if each.value)
        words = self._caveat(clause) if state == "not read" else ""
        if sources:
            words = "; ".join(values) or sources[0].quote
        return GridCell(
            clause=clause,
            state=state,
            words=words,
            values=values,
            keys=tuple(each.key for each in sources),
            count=undecided + count.accepted + count.flagged,
            undecided=undecided,
            rejected=count.rejected,
            risk=count.risk,
            superseded=bool(self.amended_by) and clause in KEY_FACTS,
            absent=self.file.conclusions.get(absence_of(clause)) if state == "confirmed absent" else None,
            role=self.scope.checklist.roles.get(clause, "") if self.scope.checklist else "",
            status_word=status_word(sources[0]) if sources else "",
        )


class ReviewProgress(NamedTuple):
    contracts: int
    reviewed: int
    decided: int
    total: int


@dataclass(frozen=True, eq=False)
class Grid:
    setting: int
    checklist: Checklist | None
    clauses: tuple[str, ...]
    columns: tuple[Column, ...]
    rows: tuple[GridRow, ...]  # Each base agreement is followed by its family.

    @cached_property
    def progress(self) -> ReviewProgress:
        rows = self.rows
        reviewed = sum(row.reviewed is not None for row in rows)
        return ReviewProgress(
            len(rows), reviewed, sum(row.decided for row in rows), sum(row.total for row in rows)
        )


def build_grid(files: Iterable[FileEntry], card: ModelCard, setup: MatterSetup, setting: int) -> Grid:
    checklist, names = setup.checklist, [kind.name for kind in card.types]
    scope = GridScope(card.id, frozenset(names), checklist, setting)
    listed = {file.id: file for file in files if not file.earlier}
    wanted = list(checklist.roles) if checklist else sorted({*names, *_affirmed(listed.values(), scope)})
    clauses = dict.fromkeys([*(each for each in KEY_FACTS if each in wanted), *wanted])
    rows = _in_families(listed, setup.families, scope)
    return Grid(setting, checklist, tuple(clauses), setup.columns, tuple(rows))


def _affirmed(files: Iterable[FileEntry], scope: GridScope) -> Iterator[str]:
    """Yields the types that the lawyer has marked, though no model looks for them."""
    for file in files:
        if file.tally.decided and file.grid_cache:
            for clause in file.grid_cache.clauses - scope.types:
                if (count := file.grid_cache.count(clause)).accepted or count.flagged:
                    yield clause


def _in_families(
    files: dict[int, FileEntry], links: dict[int, FamilyLink], scope: GridScope
) -> Iterator[GridRow]:
    under: defaultdict[int | None, list[int]] = defaultdict(list)
    for file_id in files:
        base = links[file_id].base if file_id in links else None
        under[base if base in files else None].append(file_id)
    waiting: list[tuple[int, int | None]] = [(file_id, None) for file_id in reversed(under[None])]
    while waiting:
        file_id, base = waiting.pop()
        members = under.get(file_id, [])
        amendments = tuple(files[each].name for each in members if links[each].relation == "amendment")
        if base is None:
            yield GridRow(files[file_id], scope, amended_by=amendments, has_members=bool(members))
        else:
            yield GridRow(
                files[file_id], scope, files[base], links[file_id].relation, amendments, bool(members)
            )
        waiting += [(each, file_id) for each in reversed(members)]
