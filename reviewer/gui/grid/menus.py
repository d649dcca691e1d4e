"""The menus of a column and of a cell."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from reviewer.app.views.grid_view import GridOptions, Heading, filters_of
from reviewer.gui.common.widgets import literal, offer
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.grid.answers import ask_answer
from reviewer.gui.grid.families import FamilyEditor
from reviewer.gui.grid.questions import QuestionEditor
from reviewer.gui.grid.table_view import GridTableView
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import setup


@dataclass(frozen=True)
class GridMenus:
    sheet: GridTableView
    review_state: ReviewState
    commands: Commands
    options: Callable[[], GridOptions]
    change: Callable[..., None]  # Takes new values for fields of the options.

    def _menu(self) -> QMenu:
        menu = QMenu(self.sheet)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def for_heading(self, heading: Heading) -> QMenu:
        return self._fill(self._menu(), heading)

    def _fill(self, menu: QMenu, heading: Heading) -> QMenu:
        view, review, arranged = self.options(), self.review_state.review, self.sheet.cells.arranged

        def sorter(descending: bool) -> Callable[[], None]:
            return lambda: self.change(sort=heading.id, descending=descending)

        def narrower(wanted: str) -> Callable[[], None]:
            only = tuple((each, its) for each, its in (dict(view.only) | {heading.id: wanted}).items() if its)
            return lambda: self.change(only=only)

        for words, descending in (("Sort", False), ("Sort in Reverse", True)):
            offer(menu, words, sorter(descending), (view.sort, view.descending) == (heading.id, descending))
        menu.addSeparator()
        if arranged and (kinds := filters_of(arranged.table, heading)):
            for wanted in ("", *kinds):
                words = f"Only {wanted}" if wanted else "All"
                offer(menu, words, narrower(wanted), dict(view.only).get(heading.id, "") == wanted)
            menu.addSeparator()
        offer(menu, "Hide Column", lambda: self.change(hidden=view.hidden | {heading.id}))
        if heading.own and (own := heading.question) and review:
            offer(menu, "Change Question…", lambda: QuestionEditor(self.sheet, self.review_state, own).open())
            offer(
                menu,
                "Delete Question",
                lambda: saving(self.review_state, review.arrange(setup.delete_question, own)),
            )
        return menu

    def for_cell(self, open_cell: Callable[[], None], open_contract: Callable[[], None]) -> QMenu:
        menu, row, heading = self._menu(), self.sheet.row, self.sheet.heading
        if not row or not heading:
            return menu
        offer(menu, "Open", open_contract if heading.kind == "tags" or heading.own else open_cell)
        if heading.question and (answer := row.answer(heading.question.id)):
            words = "Answer…" if heading.own or answer.value is None else "Correct…"
            offer(menu, words, lambda: ask_answer(self.sheet, self.review_state, row, answer))
        for group in (
            [*reversed(self.commands.risks.values()), self.commands.confirm_absent],
            [self.commands.mark_reviewed, self.commands.tags, self.commands.rename_contract],
        ):
            menu.addSeparator()
            menu.addActions([action for action in group if action.isEnabled()])
        offer(menu, "Family…", lambda: FamilyEditor(self.sheet, self.review_state, row.file).open())
        menu.addSeparator()
        self._fill(menu.addMenu(literal(f"Column “{self.sheet.cells.title(heading)}”")), heading)
        return menu
