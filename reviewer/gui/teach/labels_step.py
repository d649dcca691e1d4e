"""The examples for a model that labels clauses: where they come from, and what is in them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QGridLayout

from reviewer.app.models.kinds.table import GENERATIVE
from reviewer.app.review import Review
from reviewer.app.teach.examples_from_decisions import MatterExamples, as_rows
from reviewer.app.teach.labelled_examples import read_labelled_texts
from reviewer.gui.common import dialogs
from reviewer.gui.common.widgets import STRETCH, ElidedLabel, button, column, label, row
from reviewer.gui.teach.column_picker import ColumnPicker
from reviewer.gui.teach.steps import (
    REJECT_MEANS,
    ExamplesStep,
    ReadOnlyTable,
    WizardChoices,
    panel,
    reading_box,
)
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.wording import count, excerpt
from reviewer.training.data.columns import Columns, propose_columns
from reviewer.training.data.read_rows import rows_of
from reviewer.training.data.rows import LabelledText
from reviewer.training.data.survey import FEW, Survey, preview, survey
from reviewer.training.data.tables import ExampleTable, read_table

_TABLES = "Examples (*.csv *.tsv *.xlsx *.xlsm *.jsonl *.ndjson *.json *.gz *.txt)"
_PREVIEWED = 30


class LabelsStep(ExamplesStep):
    kind = GENERATIVE
    goal = (
        "Label clauses with your own labels",
        "From a spreadsheet of clauses and labels, a folder for each label, or this matter's decisions. A "
        "quick model is ready in seconds, and a thorough one learns while you review.",
    )
    title = "Where are the examples?"
    noun, unit, from_matter = "label", "example", "This matter's decisions"
    help = (
        "A table needs a column for the words of each clause and a column for its label. It may be an Excel "
        "workbook, CSV, JSON Lines, or text with “<|label|>” before each label.\n\n"
        "A folder needs a folder inside it for each label, with one example in each file."
    )

    def __init__(self, review_state: ReviewState, review: Review, draft: WizardChoices) -> None:
        super().__init__(review_state, review, draft)
        self._survey: Survey | None = None
        self._table: tuple[Path, ExampleTable] | None = None
        self._name = ""
        modes = QFileDialog.FileMode
        self._first = button(
            "A table…", lambda: self._choose("A table of examples", modes.ExistingFile, _TABLES)
        )
        per = f"A folder per {self.noun}"
        folder = button(f"{per}…", lambda: self._choose(per, modes.Directory, ""))
        self.source, self.columns = ElidedLabel("strong"), ColumnPicker()
        self.columns.changed.connect(self._take_columns)
        self.columns.sheet_chosen.connect(lambda sheet: self._table and self.use(self._table[0], sheet))
        self.preview, self.counts = (
            reading_box("Examples as the model sees them"),
            ReadOnlyTable(f"Examples of each {self.noun}"),
        )
        self.notes = reading_box("Notes on the examples")
        self.notes.setFixedHeight(5 * self.fontMetrics().height())
        grid = self._grid = QGridLayout()
        grid.setVerticalSpacing(3)
        self._totals = ElidedLabel("muted")
        for place, parts in enumerate(((ElidedLabel("muted"), self.preview), (self._totals, self.counts))):
            for line, part in enumerate(parts):
                grid.addWidget(part, line, place)
            grid.setColumnStretch(place, 3 - place)
            parts[0].setText("As the model will see them")
        self._found, self._help = (
            panel(grid, self.notes),
            panel(label(self.help, "muted", wrap=True), STRETCH),
        )
        self._waiting = label("Reading…", "strong")
        self._waiting.hide()
        sources = row(self._first, folder, button(self.from_matter, self._use_matter), self.source)
        sources.setStretch(3, 1)
        self.setLayout(
            column(sources, self.columns, self._waiting, self.problem, self._found, self._help, gap=8)
        )
        self.changed.connect(lambda: None if self.awaits("rows") else self._waiting.hide())
        self._clear("")

    @property
    def ready(self) -> bool:
        return bool(self._survey and not self._survey.obstacle)

    def enter(self) -> None:
        self._first.setFocus()

    def leave(self, then: Callable[[], None]) -> None:
        if found := self._survey:
            labels = f" with {count(len(found.counts), self.noun)}" if found.counts else ""
            self.draft.examples, self.draft.name = found.rows, self._name
            self.draft.taught_on = count(len(found.rows), self.unit) + labels
            then()

    def use(self, path: Path, sheet: str | None = None) -> None:
        def read() -> tuple[ExampleTable, Columns]:
            table = read_table(path, sheet)
            return table, propose_columns(table)

        def show_columns(found: tuple[ExampleTable, Columns]) -> None:
            self._table = path, found[0]
            self.columns.offer(*found)
            self._take_columns(found[1])

        self._clear(path.name)
        self._name = path.stem
        if whole := self._reader(path):
            self._look(whole)
        else:
            self.await_("rows", self.review.example_source.aside(read), show_columns)

    def _reader(self, path: Path) -> Callable[[], list[LabelledText]] | None:
        """Returns a reader for a path that has no columns to choose, or None for a table."""
        return (lambda: read_labelled_texts([path])) if path.is_dir() else None

    def _surveyed(self, rows: list[LabelledText]) -> Survey:
        return survey(rows)

    def _previewed(self, example: LabelledText) -> str:
        return preview(replace(example, text=excerpt(example.text, 240)))

    def _choose(self, title: str, mode: QFileDialog.FileMode, kinds: str) -> None:
        dialogs.choose_paths(self, title, mode, kinds, lambda paths: self.use(paths[0]))

    def _use_matter(self) -> None:
        def look(marks: MatterExamples) -> None:
            marks = marks.without_protected()
            self._look(lambda: as_rows(marks), *marks.notes, REJECT_MEANS)

        self._clear("This matter")
        self._name = "Our labels"
        self.await_("rows", self.review.example_source.marks(), look)

    def _take_columns(self, columns: Columns) -> None:
        if self._table:
            table = self._table[1]
            self._look(lambda: rows_of(table, columns))

    def _clear(self, source: str) -> None:
        self._survey = self._table = None
        self.source.setText(source)
        self.columns.hide()
        self._found.hide()
        self._help.show()

    def _look(self, read: Callable[[], list[LabelledText]], *notes: str) -> None:
        self._survey = None
        if self._found.isHidden():
            self._waiting.show()
        self.await_(
            "rows",
            self.review.example_source.aside(lambda: self._surveyed(read())),
            lambda x: self._show(x, notes),
        )

    def _show(self, found: Survey, notes: tuple[str, ...]) -> None:
        self._survey = found
        some = found.rows[:: max(len(found.rows) // _PREVIEWED, 1)]
        self.preview.setPlainText("\n\n".join(map(self._previewed, some)))
        counts = [(name, f"{n:,}" + " (too few)" * (n < FEW)) for name, n in found.counts.items()]
        unlabelled = [(f"(no {self.noun})", f"{found.unlabelled:,}")] * bool(found.unlabelled)
        self.counts.fill((self.noun.capitalize(), f"{self.unit.capitalize()}s"), counts + unlabelled)
        multiple_choice = any(each.choices for each in found.rows)
        labels = "each with its own choices" if multiple_choice else count(len(found.counts), self.noun)
        self._totals.setText(f"{count(len(found.rows), self.unit)}, {labels}")
        self.counts.setVisible(not multiple_choice)
        self._grid.addWidget(self.preview, 1, 0, 1, 2 if multiple_choice else 1)
        self.notes.setPlainText("\n".join([*found.notes, *notes]) or "There are no duplicates or conflicts.")
        self.problem.setText(found.obstacle or "")
        self.problem.setVisible(bool(found.obstacle))
        self._help.hide()
        self._found.show()
