"""Contracts by questions and clause types: the grid that the window shows and the exports write."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from reviewer.answers.playbook import Playbook, TypeRole, general_playbook
from reviewer.answers.positions.verdict import Verdict
from reviewer.answers.questions import QUESTIONS, Question
from reviewer.answers.sides import has_side
from reviewer.cascade.card import ModelCard
from reviewer.cascade.findings import KEY_FACTS
from reviewer.matter.answering.shown_answers import AnswerSheet, ShownAnswer
from reviewer.matter.conclusions import OUR_PARTY, REVIEWED, Conclusion, absence_of
from reviewer.matter.contract_view import AmendedTerm, amended_terms, answer_sheet, playbook_of
from reviewer.matter.decisions import Risk
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.highlights import Highlight
from reviewer.matter.setup import MatterSetup, Relation
from reviewer.matter.storage.grid_cache import TypeCounts
from reviewer.matter.verdicts import cached_verdicts
from reviewer.matter.wording import status_word

CellState = Literal["flagged", "accepted", "undecided", "not read", "none found", "confirmed absent"]
FOUND = ("flagged", "accepted", "undecided")
AFFIRMED = 2  # Above any probability: the lawyer has accepted or flagged it.
_OTHER_MODELS = "This document has not been searched with the matter's present models yet."


@dataclass(frozen=True, slots=True)
class GridCell:
    clause: str
    state: CellState
    words: str  # The start of the quote, or why nothing can be said.
    keys: tuple[str, ...]  # Of the highlight that the words come from.
    count: int  # The highlights that show and are not rejected.
    undecided: int
    rejected: int
    risk: Risk
    absent: Conclusion | None
    role: TypeRole
    status_word: str  # How likely an undecided one is, in a word.
    side: str  # Such as "binds us". Empty while that is unknown.
    alert: bool  # It is a red flag against us, or was expected and not found.


@dataclass(frozen=True)
class GridScope:
    """What the contracts were searched for, and how widely."""

    model: str
    types: frozenset[str]
    setup: MatterSetup
    setting: int


@dataclass(frozen=True, eq=False)
class GridRow:
    file: FileEntry
    scope: GridScope
    base: FileEntry | None = None  # The document that it amends, or is a schedule to.
    relation: Relation = ""
    amending_files: tuple[FileEntry, ...] = ()
    has_members: bool = False

    @property
    def name(self) -> str:
        return self.file.display_name

    @property
    def amended_by(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.amending_files)

    @cached_property
    def playbook(self) -> Playbook:
        return playbook_of(self.file, self.scope.setup)

    @cached_property
    def sheet(self) -> AnswerSheet:
        return answer_sheet(self.file, self.scope.setup)

    @cached_property
    def verdicts(self) -> tuple[Verdict, ...]:
        """The verdicts on the playbook's positions, worst first."""
        behind = _OTHER_MODELS * (self.file.model != self.scope.model)
        return cached_verdicts(self.file, self.scope.setup, behind)

    @property
    def reviewed(self) -> Conclusion | None:
        return self.file.conclusions.get(REVIEWED)

    @cached_property
    def decided(self) -> int:
        return self.file.tally_under(self.playbook).decided(self.scope.setting)

    @cached_property
    def total(self) -> int:
        return self.file.tally_under(self.playbook).shown(self.scope.setting)

    @cached_property
    def missing(self) -> tuple[str, ...]:
        """Returns the types that were expected and not found. What was not read is not among them."""
        absent = ("none found", "confirmed absent")
        return tuple(each for each in self.playbook.having("expected") if self.state(each) in absent)

    @cached_property
    def red_flags(self) -> tuple[str, ...]:
        """Returns the red-flag types that were found and may be against us, surest first."""
        found = [each for each in self.playbook.having("red flag") if self.state(each) in FOUND]
        if self._may_have_side:
            found = [each for each in found if self.sheet.is_against_us(each)]
        return tuple(sorted(found, key=self.strength, reverse=True))

    def has_red_flag(self, strength: float) -> bool:
        """Returns whether one of `red_flags` is at least so strong, unpacking answers only if it must."""
        found = [
            each
            for each in self.playbook.having("red flag")
            if self.strength(each) >= strength and self.state(each) in FOUND
        ]
        if not self._may_have_side or not all(map(has_side, found)):
            return bool(found)
        return any(self.sheet.is_against_us(each) for each in found)

    @cached_property
    def concerns(self) -> tuple[str, ...]:
        """Returns the types that the lawyer has flagged, or rated a high risk here or before a change."""
        if not self.file.grid_cache:
            return ()
        counts = {clause: self.count(clause) for clause in self.file.grid_cache.clauses}
        marked = [clause for clause, count in counts.items() if count.high_risk or count.flagged]
        return tuple(sorted(marked, key=lambda clause: not counts[clause].high_risk))

    @property
    def _may_have_side(self) -> bool:
        """Whether a party could be ours. If not, thousands of rows need not unpack their answers."""
        return bool(self.scope.setup.acting_for or self.playbook.role or OUR_PARTY in self.file.conclusions)

    def strength(self, clause: str) -> float:
        """Returns how likely a type that was found is, or AFFIRMED."""
        count = self.count(clause)
        return AFFIRMED if count.accepted or count.flagged else count.score

    def answer(self, question_id: str) -> ShownAnswer | None:
        """Returns None if the file was not read, or its playbook does not ask the question."""
        return self.sheet.answer(question_id) if self.file.readable else None

    @cached_property
    def _amended_terms(self) -> tuple[AmendedTerm, ...]:
        files = {each.id: each for each in self.amending_files}
        return amended_terms(self.file, files, self.scope.setup) if files else ()

    def amendments(self, question_id: str) -> tuple[AmendedTerm, ...]:
        """Returns the amendments' answers to a question, where they differ from this contract's own."""
        own = self.answer(question_id)
        return tuple(
            each
            for each in self._amended_terms
            if each.answer.question.id == question_id and each.answer.value != (own and own.value)
        )

    def count(self, clause: str) -> TypeCounts:
        return self.file.grid_cache.count(clause) if self.file.grid_cache else TypeCounts()

    def state(self, clause: str) -> CellState:
        """Returns a cell's state, much more quickly than `cell` does."""
        count = self.count(clause)
        if count.flagged:
            return "flagged"
        if count.accepted:
            return "accepted"
        if absence_of(clause) in self.file.conclusions:
            return "confirmed absent"
        if count.levels and ord(count.levels[0]) <= self.scope.setting:
            return "undecided"
        return "not read" if self._caveat(clause) else "none found"

    def _caveat(self, clause: str) -> str:
        """Returns why finding nothing would not show that there is nothing, or ""."""
        if self.file.caveat:
            return self.file.caveat
        if self.file.model != self.scope.model:
            return _OTHER_MODELS
        return "" if clause in self.scope.types else "None of the matter's models looks for this type."

    def _source(self, clause: str, state: CellState) -> Highlight | None:
        """Returns the highlight behind a cell. It has the cell's state, so no suggestion looks accepted."""
        if state not in FOUND or not self.file.grid_cache:
            return None
        cached = self.file.grid_cache.cell_highlights(clause, self.scope.setting)
        return next((each for each in cached if each.state == state), None)

    def _side(self, clause: str) -> str:
        if not self._may_have_side:
            return ""
        return next((each.side for each in self.sheet.answers.values() if clause in each.question.types), "")

    def cell(self, clause: str) -> GridCell:
        state, count = self.state(clause), self.count(clause)
        source, undecided = self._source(clause, state), count.undecided(self.scope.setting)
        return GridCell(
            clause=clause,
            state=state,
            words=source.quote if source else self._caveat(clause) if state == "not read" else "",
            keys=(source.key,) if source else (),
            count=undecided + count.accepted + count.flagged,
            undecided=undecided,
            rejected=count.rejected,
            risk=count.risk,
            absent=self.file.conclusions.get(absence_of(clause)) if state == "confirmed absent" else None,
            role=self.playbook.types.get(clause, ""),
            status_word=status_word(source) if source else "",
            side=self._side(clause) if source else "",
            alert=clause in self.red_flags or clause in self.missing,
        )


class ReviewProgress(NamedTuple):
    contracts: int
    reviewed: int
    decided: int
    total: int


@dataclass(frozen=True, eq=False)
class Grid:
    setting: int
    playbook: Playbook | None  # The matter's. Without one, each contract has the one for its kind.
    playbooks: tuple[Playbook, ...]  # Those of the rows.
    clauses: tuple[str, ...]
    questions: tuple[Question, ...]
    own_questions: tuple[Question, ...]  # Those of `questions` that the lawyer added to the matter.
    rows: tuple[GridRow, ...]  # Each base agreement is followed by its family.

    def role_of(self, clause: str) -> TypeRole:
        """Returns a type's role, if every playbook that has the type agrees on it."""
        roles = {each.types[clause] for each in self.playbooks if clause in each.types}
        return roles.pop() if len(roles) == 1 else ""

    @cached_property
    def progress(self) -> ReviewProgress:
        rows = self.rows
        reviewed = sum(row.reviewed is not None for row in rows)
        return ReviewProgress(
            len(rows), reviewed, sum(row.decided for row in rows), sum(row.total for row in rows)
        )


def build_grid(files: Iterable[FileEntry], card: ModelCard, setup: MatterSetup, setting: int) -> Grid:
    scope = GridScope(card.id, frozenset(kind.name for kind in card.types), setup, setting)
    listed = {file.id: file for file in files if not file.earlier}
    rows = tuple(_in_families(listed, scope))
    playbooks = tuple(dict.fromkeys(row.playbook for row in rows)) or (setup.playbook or general_playbook(),)
    others = sorted({*scope.types, *_affirmed(listed.values(), scope)})
    clauses = dict.fromkeys(
        clause for each in playbooks for clause in (*each.types, *others) if each.needs_decision(clause)
    )
    # Every scan answers all of QUESTIONS, but a playbook has no use for those on types that it leaves out.
    asked = [each for each in QUESTIONS if not clauses.keys().isdisjoint(each.types) or _is_key_fact(each)]
    asked += [question for each in playbooks for question in each.questions]
    questions = tuple({each.id: each for each in (*asked, *setup.questions)}.values())
    return Grid(setting, setup.playbook, playbooks, tuple(clauses), questions, setup.questions, rows)


def _is_key_fact(question: Question) -> bool:
    return question.in_summary or any(clause in KEY_FACTS for clause in question.types)


def _affirmed(files: Iterable[FileEntry], scope: GridScope) -> Iterator[str]:
    """Yields the types that the lawyer has marked, though no model looks for them."""
    for file in files:
        if file.grid_cache:
            yield from (clause for clause in file.grid_cache.kept_types if clause not in scope.types)


def _in_families(files: dict[int, FileEntry], scope: GridScope) -> Iterator[GridRow]:
    links = scope.setup.families
    under: defaultdict[int | None, list[int]] = defaultdict(list)
    for file_id in files:
        base = links[file_id].base if file_id in links else None
        under[base if base in files else None].append(file_id)
    waiting: list[tuple[int, int | None]] = [(file_id, None) for file_id in reversed(under[None])]
    while waiting:
        file_id, base = waiting.pop()
        members = under.get(file_id, [])
        amendments = tuple(files[each] for each in members if links[each].relation == "amendment")
        if base is None:
            yield GridRow(files[file_id], scope, amending_files=amendments, has_members=bool(members))
        else:
            yield GridRow(
                files[file_id], scope, files[base], links[file_id].relation, amendments, bool(members)
            )
        waiting += [(each, file_id) for each in reversed(members)]
