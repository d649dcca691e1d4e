"""The menus of a column and of a cell."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from reviewer.app.views.grid_view import ANY_FOUND, STATES, UNANSWERED, UNTAGGED, Heading, tags_in
from reviewer.gui.common.widgets import literal, offer
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.grid.columns import ColumnEditor
from reviewer.gui.grid.families import FamilyEditor
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import setup

if TYPE_CHECKING:
    from reviewer.gui.grid.page import GridPage


def _menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def for_heading(page: "GridPage", review_state: ReviewState, heading: Heading) -> QMenu:
    return _fill(_menu(page), page, review_state, heading)


def _fill(menu: QMenu, page: "GridPage", review_state: ReviewState, heading: Heading) -> QMenu:
    view, own, review = page.view, heading.own, review_state.review

    def sorter(descending: bool) -> Callable[[], None]:
        return lambda: page.change(sort=heading.id, descending=descending)

    def narrower(wanted: str) -> Callable[[], None]:
        only = tuple((each, its) for each, its in (dict(view.only) | {heading.id: wanted}).items() if its)
        return lambda: page.change(only=only)

    for words, descending in (("Sort", False), ("Sort in Reverse", True)):
        offer(menu, words, sorter(descending), (view.sort, view.descending) == (heading.id, descending))
    menu.addSeparator()
    kinds = (*own.choices, UNANSWERED) if own else (ANY_FOUND, *STATES) * (heading.kind == "clause")
    if heading.kind == "tags" and (arranged := page.sheet.cells.arranged):
        kinds = (*tags_in(arranged.table), UNTAGGED)
    if kinds:
        for wanted in ("", *kinds):
            words = f"Only {wanted}" if wanted else "All"
            offer(menu, words, narrower(wanted), dict(view.only).get(heading.id, "") == wanted)
        menu.addSeparator()
    offer(menu, "Hide Column", lambda: page.change(hidden=view.hidden | {heading.id}))
    if own and review:
        offer(menu, "Change Column…", lambda: ColumnEditor(page, review_state, own).open())
        offer(menu, "Delete Column", lambda: saving(review_state, review.arrange(setup.delete_column, own)))
    return menu


def for_cell(page: "GridPage", review_state: ReviewState, commands: Commands) -> QMenu:
    menu, row, heading = _menu(page), page.sheet.row, page.sheet.heading
    if not row or not heading:
        return menu
    offer(
        menu,
        "Answer…" if heading.own else "Open",
        page.open_contract if heading.kind == "tags" else page.open_cell,
    )
    for group in (
        [*reversed(commands.risks.values()), commands.confirm_absent],
        [commands.mark_reviewed, commands.tags],
    ):
        menu.addSeparator()
        menu.addActions([action for action in group if action.isEnabled()])
    offer(menu, "Family…", lambda: FamilyEditor(page, review_state, row.file).open())
    menu.addSeparator()
    _fill(menu.addMenu(literal(f"Column “{page.sheet.cells.title(heading)}”")), page, review_state, heading)
    return menu
