"""What an export covers, and each contract as the exports see it."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path

from reviewer.cascade.card import ModelCard
from reviewer.cascade.findings import HIGHEST_RECALL
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.structure.citations import whereabouts
from reviewer.export.wording import recall_basis
from reviewer.matter.checklists import Checklist, setting_for, shown
from reviewer.matter.grid import GridRow
from reviewer.matter.highlights import Highlight
from reviewer.matter.setup import Column
from reviewer.matter.storage.document_store import PackedDocument
from reviewer.matter.wording import count

IN_FULL, IN_PART, OUTDATED = "Read in full", "Partly read", "Search out of date"
NOT_SEARCHED, LOCKED, NOT_READ = "Not searched", "Not read (locked)", "Not read"
CHANGED, OLD_READING = "Original has changed", "Reading out of date"
BY_A_LAWYER = "Read, partly by a lawyer"  # Who recorded reading each page that could not be read.
COMPLETE = IN_FULL, BY_A_LAWYER
_EARLIER_MODEL = "It was searched by another model, which may not have looked for every type of clause."


@dataclass(frozen=True)
class ExportScope:
    matter: str
    card: ModelCard
    setting: int
    checklist: Checklist | None
    clauses: tuple[str, ...]
    columns: tuple[Column, ...]  # The lawyer's own.
    suggestions: bool  # Whether undecided ones are quoted, or only counted.
    made: datetime
    encrypted: bool = False  # Whether the file being written gets a password.
    by_clause: bool = False  # The report's chapters are otherwise contracts.
    temp_folder: Path | None = None  # Private to the writer. With none, it must keep to memory.

    @cached_property
    def highest(self) -> int:
        """The highest recall level of any finding that is exported."""
        levels = (setting_for(self.checklist, clause, self.setting) or 0 for clause in self.clauses)
        return max([self.setting, *levels])

    @property
    def basis(self) -> dict[str, str]:
        """How the clauses were looked for."""
        basis = {
            "Model": f"{self.card.name} ({self.card.id})",
            "Recall setting": recall_basis(self.card, self.clauses, self.setting, self.checklist),
        }
        if self.checklist:
            basis["Checklist"] = f"{self.checklist.name}. Other types of clause are left out."
            if self.highest > self.setting:
                basis["Checklist"] += f" Its red flags were looked for at {HIGHEST_RECALL}%."
        if not self.suggestions:
            basis["Suggestions"] = "Undecided suggestions are counted, but not quoted."
        return basis


@dataclass(frozen=True)
class PackedContract:
    """A contract on its way to a child process."""

    name: str  # With its folder, if another has the same name.
    row: GridRow
    stored: PackedDocument | None = field(repr=False)


class ExportedContract:
    def __init__(self, packed: PackedContract, scope: ExportScope) -> None:
        self.name, self.row, self.file = packed.name, packed.row, packed.row.file
        self.document: Document | None = None
        self.damage = ""
        highlights: tuple[Highlight, ...] = ()
        try:
            if packed.stored:
                reviewed = packed.stored.open(scope.highest)
                self.document = reviewed.document
                highlights = shown(reviewed.highlights, scope.checklist, scope.setting)
        except Unreadable as error:
            self.damage = str(error)
        self.states: Counter[str] = Counter(each.state for each in highlights)
        self.undecided = [each for each in highlights if each.state == "undecided"]
        # What a lawyer has written on is exported whatever its state.
        self.findings = [
            each
            for each in highlights
            if scope.suggestions or each.state != "undecided" or each.note or each.risk
        ]
        self._scope = scope
        self._places: dict[tuple[int, int], tuple[str, int | None, int | None]] = {}

    def where(self, finding: Highlight) -> tuple[str, int | None, int | None]:
        """Returns the finding's section, and its first and last page."""
        span = finding.start, finding.end
        if finding.start == finding.end or self.document is None:
            return "No longer in the text", None, None
        if span not in self._places:
            self._places[span] = whereabouts(self.document, *span)[:3]
        return self._places[span]

    @property
    def reading(self) -> str:
        if self.file.state == "locked":
            return LOCKED
        if self.document is None:
            return NOT_READ
        if self.file.state != "scanned":
            return NOT_SEARCHED
        if self.file.changed:
            return CHANGED
        if self.file.old_reader:
            return OLD_READING
        if self.file.caveat:
            return IN_PART
        if self.file.model != self._scope.card.id:
            return OUTDATED
        return BY_A_LAWYER if self.file.unread else IN_FULL

    @property
    def warning(self) -> str:
        """Why the lack of a finding says nothing here, or "" if it was read in full."""
        if self.reading in COMPLETE:
            return ""
        if self.reading == LOCKED:
            return "It needs a password, so neither its text nor any decision on it is in this export."
        outdated = self.file.model not in (None, self._scope.card.id)
        reasons = [self.damage, self.file.caveat, _EARLIER_MODEL * outdated, *self.file.warnings]
        return " ".join(filter(None, reasons)).removeprefix("This file was not read. ")

    @property
    def remarks(self) -> str:
        """Every warning and note on how the contract was read."""
        said = [self.warning] if self.warning else list(self.file.warnings)
        if self.document:
            if scanned := sum(page.state == "ocr" for page in self.document.pages):
                said.append(f"Text recognition was used on {count(scanned, 'page')}, and can misread words.")
            if any(aside.kind in ("inserted", "deleted") for aside in self.document.asides):
                said.append("It has tracked changes, which were read as if accepted.")
            if self.document.protected and not self._scope.encrypted:
                said.append("It has a password, which does not protect its words in this export.")
        return " ".join(said)

    @property
    def family(self) -> str:
        row = self.row
        lines = (
            [f"{'Amends' if row.relation == 'amendment' else 'Schedule to'} {row.base.name}"]
            if row.base
            else []
        )
        if row.amended_by:
            lines.append(f"Amended by {', '.join(row.amended_by)}")
        return "; ".join(lines)
