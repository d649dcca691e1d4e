"""The Grid page: the sheet, what narrows it, and how far the whole matter has got."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLineEdit, QProgressBar, QPushButton, QSizePolicy, QWidget

from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.team.grid_filters import team_filters
from reviewer.app.views.grid_view import SHOWS, Arranged, GridOptions, arrange, count_red_flags, headings_of
from reviewer.app.views.listing import SUMMARY_KEY
from reviewer.cascade.findings import KEY_FACTS
from reviewer.gui.common.widgets import ElidedLabel, button, choice, column, label, row, show_text
from reviewer.gui.grid.answers import ask_answer
from reviewer.gui.grid.cell_content import shows_quote
from reviewer.gui.grid.columns import ColumnChooser
from reviewer.gui.grid.families import propose
from reviewer.gui.grid.menus import GridMenus
from reviewer.gui.grid.questions import QuestionEditor
from reviewer.gui.grid.table_view import GridTableView
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter.families import FamilyProposal
from reviewer.matter.grid import GridRow, build_grid
from reviewer.matter.wording import count, excerpt

GRID = "Grid"


class GridPage(QWidget):
    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self._review_state, self._commands = review_state, commands
        self.view = GridOptions()
        self._executor, self._receiver = SerialExecutor("grid"), review_state.receiver(self)
        self._stale = self._follow = False
        self._review: object = None
        self._file_id: int | None = None
        self._rested_on: int | None = None
        self._sought: tuple[int, str] | None = None  # A file, and a type that was not found in it.
        self._resting = QTimer(self, singleShot=True, interval=250)  # Arrowing past a row loads nothing.
        self._awaiting_quotes = QTimer(self, singleShot=True, interval=2000)
        self._counted: object = None  # What the proposed families were counted from.
        self.sheet = GridTableView()
        self.shows = choice("Contracts to show", 20)
        self.words = QLineEdit(
            placeholderText="Filter by name, party, tag or answer", clearButtonEnabled=True
        )
        self.words.setAccessibleName(self.words.placeholderText())
        self.families = button("Families…", commands.families.trigger)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Contracts reviewed")
        self.bar.setFixedWidth(120)
        self.reviewed, self.summary, self.narrowed = (
            label(role="strong"),
            ElidedLabel("muted"),
            label(role="warning"),
        )
        self.red_flags = self._link(lambda: self.change(show="Possible red flag"))
        self.missing = self._link(lambda: self.change(show="Expected clause not found"))
        self.unread = self._link(lambda: self.change(show="Not wholly read"))
        self.show_all = self._link(lambda: self.change(words="", show="", only=()), "Show all")
        self.reading = label(wrap=True)  # More of the current cell than fits in it.
        self._lay_out()
        self._connect()

    @property
    def busy(self) -> bool:
        """Whether a table is being worked out in the background."""
        return self._receiver.busy

    def _link(self, pressed: Callable[[], None], words: str = "") -> QPushButton:
        link = button(words, pressed)
        link.setFlat(True)
        link.hide()
        return link

    def _lay_out(self) -> None:
        c = self._commands
        tools = row(
            self.shows,
            self.words,
            self.families,
            button("Columns…", c.choose_columns.trigger),
            button("Add a question…", c.add_column.trigger),
        )
        tools.setStretch(1, 1)
        links = (self.red_flags, self.missing, self.unread, self.narrowed, self.show_all)
        progress = row(self.reviewed, self.bar, self.summary, *links, gap=10)
        progress.setStretch(2, 1)
        self.reviewed.setMinimumHeight(self.show_all.sizeHint().height())
        top = column(tools, progress, margins=(8, 6, 8, 6))
        self.reading.setContentsMargins(8, 4, 8, 4)
        self.reading.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reading.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 10)
        self.reading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(top, self.sheet, self.reading, gap=0))
        self.setFocusProxy(self.sheet)

    def _connect(self) -> None:
        review_state, sheet = self._review_state, self.sheet
        review_state.matter_changed.connect(self._restore_options)
        review_state.files_changed.connect(self._refresh)
        review_state.setting_changed.connect(self._refresh)
        review_state.page_changed.connect(self._arrive)
        review_state.progressed.connect(self._note_progress)
        self.shows.activated.connect(lambda: self.change(show=self.shows.currentData()))
        self.words.textChanged.connect(lambda words: self.change(words=words))
        self.words.returnPressed.connect(sheet.setFocus)
        review_state.contract_changed.connect(self._move_to_current_file)
        review_state.listing_changed.connect(self._show_nearest, Qt.ConnectionType.QueuedConnection)
        sheet.moved.connect(self._show_cursor_file_soon)
        self._awaiting_quotes.timeout.connect(self._refresh)
        self._resting.timeout.connect(self._show_cursor_file)
        sheet.moved.connect(self._read_out)
        sheet.opened.connect(self.open_cell)
        sheet.name_clicked.connect(self.open_contract)
        sheet.sort_asked.connect(self._sort)
        menus = GridMenus(sheet, review_state, self._commands, lambda: self.view, self.change)
        sheet.heading_menu_asked.connect(lambda heading, at: menus.for_heading(heading).popup(at))
        sheet.cell_menu_asked.connect(lambda at: menus.for_cell(self.open_cell, self.open_contract).popup(at))
        self._commands.choose_columns.triggered.connect(self._choose_columns)
        self._commands.add_column.triggered.connect(self._add_question)

    def change(self, **changes: Any) -> None:
        view, review = replace(self.view, **changes), self._review_state.review
        if view == self.view or not review:
            return
        self.view = view
        # Filters are not kept: they may quote a locked contract, and would hide some from the next reader.
        review.view.remember(
            grid={"sort": view.sort, "descending": view.descending, "hidden": [*view.hidden]}
        )
        if changes.keys() != {"hidden"}:
            self.sheet.verticalScrollBar().setValue(0)
        self._refresh()

    def _restore_options(self) -> None:
        review = self._review_state.review
        if review is not self._review:
            self._review, kept = review, review.view.values.get("grid", {}) if review else {}
            self.view = GridOptions(**kept | {"hidden": frozenset(kept.get("hidden", ()))})
            self.sheet.show_arranged(None)
        self._refresh()

    def _arrive(self) -> None:
        self._follow, self._rested_on = True, None
        self._refresh()

    # The cursor's row and the current file are kept the same, since commands such as Remove act on that file.

    def _move_to_current_file(self) -> None:
        if self._review_state.file_id != self._file_id:
            self._file_id = self._review_state.file_id
            if self._review_state.page == GRID and self._file_id is not None:
                self.sheet.go_to(self._file_id)

    def _show_cursor_file_soon(self) -> None:
        if (chosen := self.sheet.row) and chosen.file.id != self._rested_on:
            self._rested_on = chosen.file.id
            self._resting.start()

    def _show_cursor_file(self) -> None:
        if self._review_state.page == GRID and not self._follow and (chosen := self.sheet.row):
            self._file_id = chosen.file.id
            self._review_state.show(chosen.file.id)

    def _refresh(self) -> None:
        """Rebuilds the table in the background, and once more if anything changes meanwhile."""
        review_state, review = self._review_state, self._review_state.review
        self._offer_filters()
        if self.words.text() != self.view.words:
            self.words.setText(self.view.words)
        self._stale = True
        if self.busy or not review or review_state.page != GRID:
            return
        self._stale = False
        inputs, view = (review.files, review.card, review.setup, review_state.setting), self.view
        work = self._executor.ask(lambda: review.quote_columns.fill(arrange(build_grid(*inputs), view)))
        review_state.when_done(work, "The grid could not be shown.", self._show, via=self._receiver)

    def _offer_filters(self) -> None:
        review = self._review_state.review if self._review_state.page == GRID else None
        by_person = team_filters(review.files, review.setup) if review else []
        names = list(dict.fromkeys(["", *SHOWS, *by_person, self.view.show]))
        if names != [self.shows.itemData(number) for number in range(self.shows.count())]:
            self.shows.clear()
            for name in names:
                self.shows.addItem(name or "All contracts", name)
        self.shows.setCurrentIndex(names.index(self.view.show))

    def _show(self, arranged: Arranged) -> None:
        self.sheet.show_arranged(arranged)
        if arranged.preparing:
            self._awaiting_quotes.start()
        if self._follow:  # The cursor comes to the contract that the lawyer was last in.
            self._follow = False
            self.sheet.go_to(self._review_state.file_id)
        self._sum_up(arranged)
        self._count_families()
        work = self._executor.ask(count_red_flags, arranged.table)
        failure = "The red flags could not be counted."
        self._review_state.when_done(work, failure, self._show_red_flags, via=self._receiver)

    def _show_red_flags(self, number: int) -> None:
        self.red_flags.setText(f"{number:,} with a possible red flag")
        self.red_flags.setVisible(number > 0)
        if self._stale:
            self._refresh()

    def _note_progress(self) -> None:
        review, cells = self._review_state.review, self.sheet.cells
        if cells.working != (working := bool(review and review.progress.running)):
            cells.working = working
            self._refresh()

    def _sum_up(self, arranged: Arranged) -> None:
        progress = arranged.table.progress
        self.reviewed.setText(f"{progress.reviewed:,} of {count(progress.contracts, 'contract')} reviewed")
        self.bar.setRange(0, max(progress.contracts, 1))
        self.bar.setValue(progress.reviewed)
        self.summary.setText(f"{progress.decided:,} of {count(progress.total, 'clause')} decided")
        for link, number, words in (
            (self.missing, arranged.with_missing, "without an expected clause"),
            (self.unread, arranged.not_wholly_read, "not wholly read"),
        ):
            link.setText(f"{number:,} {words}")
            link.setVisible(number > 0)
        narrows = arranged.view.narrows
        show_text(self.narrowed, f"Showing {len(arranged.rows):,} of {progress.contracts:,}" * narrows)
        self.show_all.setVisible(narrows)

    def _read_out(self) -> None:
        heading, cells, words = self.sheet.heading, self.sheet.cells, ""
        if heading:
            look = cells.look(self.sheet.currentIndex())
            said = " · ".join(filter(None, (look.state, *(look.more if any(look.more) else [look.words]))))
            words = f"{cells.title(heading)}: {said or 'no answer'}"
        self.reading.setText(excerpt(words, 420))

    def _count_families(self) -> None:
        def offer(proposals: list[FamilyProposal]) -> None:
            number = sum(each.link.base is not None for each in proposals)
            self.families.setText(f"Families ({number:,} proposed)…" if number else "Families…")

        review = self._review_state.review
        if not review or review.progress.running:
            return
        grounds = (
            review.setup.families,
            [(file.document, file.model, file.display_name) for file in review.files],
        )
        if grounds != self._counted:
            self._counted = grounds
            propose(self._review_state, review, offer)

    def _sort(self, heading_id: str) -> None:
        if self.view.sort != heading_id:
            self.change(sort=heading_id, descending=False)
        else:
            self.change(sort="" if self.view.descending else heading_id, descending=not self.view.descending)

    def open_contract(self, key: str | None = None) -> None:
        if chosen := self.sheet.row:
            self._review_state.turn_to(DOCUMENT)
            self._review_state.show(chosen.file.id, key)

    def open_cell(self) -> None:
        chosen, heading, review_state = self.sheet.row, self.sheet.heading, self._review_state
        if not chosen or not heading:
            return
        if shows_quote(chosen, heading):
            self.open_contract()
            review_state.question_asked.emit(heading.name)
        elif heading.own and heading.question and (answer := chosen.answer(heading.question.id)):
            ask_answer(self.sheet, review_state, chosen, answer)
        elif heading.kind == "tags" and chosen.file.readable:
            self._commands.tags.trigger()
        elif chosen.file.state != "scanned":
            self.open_contract()
        elif heading.kind == "alerts":
            self._open_type(chosen, next(iter(chosen.concerns + chosen.red_flags + chosen.missing), ""))
        elif heading.kind == "clause":
            self._open_type(chosen, heading.name)
        elif heading.question and not heading.question.in_summary and heading.question.types:
            self._open_type(chosen, max(heading.question.types, key=chosen.strength))
        else:
            self.open_contract(SUMMARY_KEY if heading.kind in ("question", "date", "verdicts") else None)

    def _open_type(self, chosen: GridRow, clause: str) -> None:
        """Opens a contract on a type's clause or, if none was found, on the nearest passages."""
        if not clause or clause in KEY_FACTS:
            self.open_contract(SUMMARY_KEY if clause else None)
        elif keys := chosen.cell(clause).keys:
            self.open_contract(keys[0])
        else:
            self.open_contract(SUMMARY_KEY)
            self._sought = chosen.file.id, clause
            self._show_nearest()

    def _show_nearest(self) -> None:
        """Goes to the nearest passage of the type that was not found, once its contract has loaded."""
        review_state = self._review_state
        if self._sought and review_state.listing:
            (file_id, clause), self._sought = self._sought, None
            missing = next((each for each in review_state.listing.not_found if each.clause == clause), None)
            if review_state.file_id == file_id and missing and missing.candidates:
                review_state.choose(missing.candidates[0].key)

    def _choose_columns(self) -> None:
        if review := self._review_state.review:
            self._review_state.turn_to(GRID)
            headings = headings_of(
                build_grid(review.files, review.card, review.setup, self._review_state.setting)
            )
            ColumnChooser(self, headings, self.view.hidden, lambda hidden: self.change(hidden=hidden)).open()

    def _add_question(self) -> None:
        self._review_state.turn_to(GRID)
        self.sheet.horizontalScrollBar().setValue(0)
        QuestionEditor(self, self._review_state).open()
