"""What an export covers, and each contract as the exports see it."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from reviewer.answers.questions import Question
from reviewer.cascade.card import ModelCard
from reviewer.cascade.findings import KEY_FACTS
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.structure.citations import whereabouts
from reviewer.export.wording import day, recall_basis
from reviewer.matter.contract_view import answer_sheet_of
from reviewer.matter.grid import GridRow
from reviewer.matter.highlights import Highlight, visible
from reviewer.matter.setup import MatterSetup
from reviewer.matter.shown_answers import AnswerSheet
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
    setup: MatterSetup
    playbooks: tuple[str, ...]  # The names of those that the contracts have.
    clauses: tuple[str, ...]  # Their types, without the key facts.
    questions: tuple[Question, ...]
    suggestions: bool  # Whether undecided ones are quoted, or only counted.
    made: datetime
    encrypted: bool = False  # Whether the file being written gets a password.
    by_clause: bool = False  # The report's chapters are otherwise contracts.
    temp_folder: Path | None = None  # Private to the writer. With none, it must keep to memory.

    @property
    def basis(self) -> dict[str, str]:
        """How the clauses were looked for."""
        basis = {
            "Model": f"{self.card.name} ({self.card.id})",
            "Recall setting": recall_basis(self.card, self.clauses, self.setting),
        }
        basis["Playbook"] = f"{'; '.join(self.playbooks)}. Other types of clause were not reviewed."
        if self.setup.acting_for:
            basis["Acting for"] = "; ".join(self.setup.acting_for)
        basis["Dates as of"] = day(self.setup.as_of or self.made)
        if not self.suggestions:
            basis["Suggestions"] = "Undecided suggestions and proposed answers are not quoted."
        return basis


@dataclass(frozen=True)
class PackedContract:
    """A contract on its way to a child process."""

    name: str  # With its folder, if another has the same name.
    row: GridRow
    stored: PackedDocument | None = field(repr=False)


def _is_lawyers(highlight: Highlight) -> bool:
    """Returns whether a lawyer has decided it or written on it. If so, it is always exported."""
    return bool(highlight.state != "undecided" or highlight.note or highlight.risk)


class ExportedContract:
    def __init__(self, packed: PackedContract, scope: ExportScope) -> None:
        self.name, self.row, self.file = packed.name, packed.row, packed.row.file
        self.title = self.row.name  # The display name. It is the file's own name if none is known.
        self.document: Document | None = None
        self.sheet: AnswerSheet | None = None
        self.damage = ""
        every_type: tuple[Highlight, ...] = ()
        playbook = self.row.playbook
        try:
            if packed.stored:
                reviewed = packed.stored.open(scope.setting).with_fresh_proposals()
                self.document = reviewed.document
                self.sheet = answer_sheet_of(reviewed, scope.setup, playbook)
                every_type = visible(reviewed.highlights, scope.setting)
        except Unreadable as error:
            self.damage = str(error)
        highlights = [each for each in every_type if playbook.includes(each.clause) or _is_lawyers(each)]
        # Nobody is asked to decide a key fact's passages: the summary stands for them.
        work = [each for each in highlights if each.clause not in KEY_FACTS or _is_lawyers(each)]
        if self.sheet and self.sheet.summary_confirmed:
            highlights = work
        self.states: Counter[str] = Counter(each.state for each in work)
        self.undecided = [each for each in work if each.state == "undecided"]
        self.findings = [each for each in highlights if scope.suggestions or _is_lawyers(each)]
        # The table of findings is for filtering, so only a playbook that somebody chose narrows it.
        narrowed = scope.setup.playbook is not None or not scope.suggestions
        self.table_findings = self.findings if narrowed else list(every_type)
        self._scope = scope
        self._places: dict[tuple[int, int], tuple[str, int | None, int | None]] = {}

    def where(self, finding: Highlight) -> tuple[str, int | None, int | None]:
        """Returns the finding's section, and its first and last page."""
        return self.where_is(finding.start, finding.end)

    def where_is(self, start: int, end: int) -> tuple[str, int | None, int | None]:
        span = start, end
        if start == end or self.document is None:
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
    def parties(self) -> list[str]:
        """Each party's name and short names, with ours marked."""
        return [
            party.name
            + (f" ({', '.join(party.called)})" if party.called else "")
            + (" – us" if self.sheet and party == self.sheet.us else "")
            for party in (self.sheet.parties if self.sheet else ())
        ]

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
