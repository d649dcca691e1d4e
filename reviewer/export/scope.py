"""What an export covers, and each contract as the exports see it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property
from pathlib import Path

from reviewer.answers.answer import Answer
from reviewer.answers.positions.verdict import Verdict
from reviewer.answers.questions import Question
from reviewer.cascade.card import ModelCard
from reviewer.cascade.findings import KEY_FACTS
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.structure.citations import whereabouts
from reviewer.export.wording import CLIENT_LEGEND, LEGEND, day, recall_basis
from reviewer.matter.answering.shown_answers import AnswerSheet
from reviewer.matter.conclusions import CHECKED
from reviewer.matter.contract_view import answer_sheet_of
from reviewer.matter.grid import GridRow
from reviewer.matter.highlights import Highlight, visible
from reviewer.matter.setup import MatterSetup
from reviewer.matter.storage.document_store import PackedDocument
from reviewer.matter.team.disagreements import Disagreement
from reviewer.matter.verdicts import verdicts_under
from reviewer.matter.wording import DEALS, count

IN_FULL, IN_PART, OUTDATED = "Read in full", "Partly read", "Search out of date"
NOT_SEARCHED, LOCKED, NOT_READ = "Not searched", "Not read (locked)", "Not read"
CHANGED, OLD_READING = "Original has changed", "Reading out of date"
BY_A_LAWYER = "Read, partly by a lawyer"  # Who recorded reading each page that could not be read.
COMPLETE = IN_FULL, BY_A_LAWYER
SETUP_DISPUTED = "The reviewers have yet to agree on the matter's setup. The later choice is used here."
_EARLIER_MODEL = "It was searched by another model, which may not have looked for every type of clause."


@dataclass(frozen=True)
class Memo:
    """Whom a report is to and from, and the firm's Word template for it."""

    to: str = ""
    sender: str = ""  # The lawyer's own name, if this is empty.
    template: Path | None = None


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
    proposals: bool = True  # Whether the schedules show unconfirmed answers, or only that they await review.
    diligence: bool = False  # Whether the schedules lead the workbook and are in the report.
    unmeasured: tuple[str, ...] = ()  # The kinds of contract among them on which recall was not measured.
    measured: bool = True  # Whether any is of a kind on which it was.
    has_positions: bool = False
    for_client: bool = False
    within: int | None = None  # Months.
    hidden: frozenset[str] = frozenset()  # The clause types and question ids that were left out.
    left_out: int = 0  # How many of the matter's files were not chosen.
    memo: Memo = field(default_factory=Memo)
    setup_disputed: bool = False  # A merge left a disagreement over the playbook, side, date or the like.
    real_names: dict[str, str] = field(default_factory=dict)  # By login name.

    @property
    def as_of(self) -> date:
        return self.setup.as_of or self.made.date()

    @property
    def legend(self) -> str:
        return CLIENT_LEGEND if self.for_client else LEGEND

    def person(self, who: str) -> str:
        """Returns a lawyer's real name, for what they decided before they gave it."""
        return self.real_names.get(who, who)

    @property
    def basis(self) -> dict[str, str]:
        """How the clauses were looked for."""
        recall = recall_basis(self.card, self.clauses, self.setting) if self.measured else f"{self.setting}%."
        if self.unmeasured:
            recall += f" Recall was not measured on these kinds of contract: {', '.join(self.unmeasured)}."
        basis = {"Model": f"{self.card.name} ({self.card.id})", "Recall setting": recall}
        if self.for_client:
            basis = {"Method": "Software searched the contracts for clauses, and can miss some."}
        basis["Playbook"] = f"{'; '.join(self.playbooks)}. Other types of clause were not reviewed."
        if self.setup.acting_for:
            basis["Acting for"] = "; ".join(self.setup.acting_for)
        if self.setup.deal:
            basis["Deal"] = DEALS[self.setup.deal]
        basis["Dates as of"] = day(self.as_of)
        if self.setup_disputed:
            basis["Not settled"] = SETUP_DISPUTED
        left_out = [count(self.left_out, "other file")] * bool(self.left_out)
        if left_out := left_out + [count(len(self.hidden), "column")] * bool(self.hidden):
            basis["Left out by choice"] = f"{' and '.join(left_out)} of the matter."
        if not self.proposals:
            basis["Suggestions"] = "Undecided suggestions and proposed answers are not quoted."
        elif not self.suggestions:
            basis["Suggestions"] = "The schedules show what the software proposed, marked as such."
        return basis


@dataclass(frozen=True)
class PackedContract:
    """A contract on its way to a child process."""

    name: str  # With its folder, if another has the same name.
    row: GridRow
    stored: PackedDocument | None = field(repr=False)
    shares_title: bool = False  # Another contract has the same display name.
    duplicate_of: str = ""  # The name of an earlier file in the export that has the same contents.
    lacks_base: bool = False  # It looks like an amendment or a schedule, of nothing in the matter.
    members: tuple[str, ...] = ()  # The names of the documents that are linked under it.
    disagreements: tuple[Disagreement, ...] = ()  # What they are about is undecided in `row` and `stored`.
    closest: Mapping[str, Answer] = field(default_factory=dict)  # For each free question, by its id.


def _is_lawyers(highlight: Highlight) -> bool:
    """Returns whether a lawyer has decided it or written on it. If so, it is always exported."""
    return bool(highlight.state != "undecided" or highlight.note or highlight.risk)


def _as_exported(highlight: Highlight, scope: ExportScope) -> Highlight:
    if scope.for_client and (highlight.note or highlight.risk):
        return replace(
            highlight,
            note="",
            risk=highlight.risk if highlight.state != "undecided" else "",
            who=scope.person(highlight.who),
        )
    return (
        replace(highlight, who=scope.person(highlight.who))
        if highlight.who in scope.real_names
        else highlight
    )


class ExportedContract:
    def __init__(self, packed: PackedContract, scope: ExportScope) -> None:
        self.name, self.row, self.file = packed.name, packed.row, packed.row.file
        self.title = self.row.name  # The display name. It is the file's own name if none is known.
        self.label = f"{self.title} ({self.name})" if packed.shares_title else self.title
        if self.title == self.file.name:
            self.label = self.name
        self.checked = self.file.conclusions.get(CHECKED)  # By a second lawyer.
        self.lacks_base, self.members = packed.lacks_base, packed.members
        self.disagreements, self.duplicate_of = packed.disagreements, packed.duplicate_of
        self.closest = packed.closest
        self.document: Document | None = None
        self.sheet: AnswerSheet | None = None
        self.verdicts: tuple[Verdict, ...] = ()
        self.damage = ""
        every_type: tuple[Highlight, ...] = ()
        playbook = self.row.playbook
        try:
            if packed.stored:
                reviewed = packed.stored.open(scope.setting).with_fresh_proposals()
                self.document = reviewed.document
                self.sheet = answer_sheet_of(reviewed, scope.setup, playbook)
                self.verdicts = verdicts_under(playbook, reviewed, self.sheet, self.file.caveat)
                every_type = visible(reviewed.highlights, scope.setting)
        except Unreadable as error:
            self.damage = str(error)
        every_type = tuple(_as_exported(each, scope) for each in every_type)
        if scope.for_client:
            every_type = tuple(each for each in every_type if each.state != "rejected")
        self._every_type = every_type
        every_type = tuple(each for each in every_type if each.clause not in scope.hidden)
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

    @cached_property
    def by_type(self) -> dict[str, list[Highlight]]:
        """All that the slider shows, whatever the playbook and the columns."""
        found = defaultdict(list)
        for each in self._every_type:
            found[each.clause].append(each)
        return dict(found)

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

    @cached_property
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

    @cached_property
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
        """Every warning and note on how the contract was read and reviewed."""
        said = [self.warning] if self.warning else list(self.file.warnings)
        if self.document:
            if scanned := sum(page.state == "ocr" for page in self.document.pages):
                said.append(f"Text recognition was used on {count(scanned, 'page')}, and can misread words.")
            if any(aside.kind in ("inserted", "deleted") for aside in self.document.asides):
                said.append("It has tracked changes, which were read as if accepted.")
            if self.document.protected and not self._scope.encrypted:
                said.append("It has a password, which does not protect its words in this export.")
        if self.duplicate_of:
            said.append(f"It is the same file as {self.duplicate_of}, so the schedules leave it out.")
        return " ".join(filter(None, [*said, self.disputes]))

    @property
    def disputes(self) -> str:
        """Says on what its reviewers have yet to agree, or is empty."""
        subjects = "; ".join(dict.fromkeys(each.about for each in self.disagreements))
        return subjects and f"Not yet settled between its reviewers: {subjects}."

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
