"""The middle pane: keeps the document view showing the current contract and its highlights."""

from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from reviewer.app.events import FirstPagesReady
from reviewer.gui.common import wording
from reviewer.gui.common.widgets import Banner, button, column
from reviewer.gui.document.decision_bar import DecisionBar
from reviewer.gui.document.draft_actions import DraftActions
from reviewer.gui.document.placeholder import Placeholder
from reviewer.gui.document.selection_actions import SelectionActions
from reviewer.gui.viewer.highlights import PageMark
from reviewer.gui.viewer.view import DocumentView
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.file_entry import NOT_ENGLISH
from reviewer.matter.highlights import Highlight
from reviewer.matter.wording import spelled, status_word


def _painted(highlight: Highlight) -> PageMark:
    words = f"{spelled(highlight.clause)} ({status_word(highlight)})"
    return PageMark(highlight.key, highlight.start, highlight.end, wording.look(highlight), words)


class PagePane(QWidget):
    def __init__(self, review_state: ReviewState, commands: Commands, view: DocumentView) -> None:
        super().__init__()
        self._review_state, self._commands, self._view = review_state, commands, view
        self._file_id: int | None = None  # Of the document in the view.
        self._original: bytes | None = None
        self._painted: dict[str, tuple[Highlight, PageMark]] = {}  # There can be thousands, and few change.
        self._beyond: str | None = None  # A candidate from below the slider, painted while it is current.
        self._locate = button("Locate…", commands.relink.trigger)
        self.notice, self.selecting = Banner(self._locate), SelectionActions(review_state, commands, view)
        self.drafts = DraftActions(review_state, commands, view)
        self.unopened, self.bar = Placeholder(review_state, commands), DecisionBar(review_state, commands)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.unopened)
        self._stack.addWidget(view)
        self.setLayout(column(self.notice, self.drafts, self.selecting, self._stack, gap=0))
        view.set_action_bar(self.bar)

        review_state.contract_changed.connect(self._show_contract)
        review_state.glimpsed.connect(self._show_glimpse)
        review_state.listing_changed.connect(self._show_highlights)
        review_state.current_changed.connect(self._show_current)
        view.highlight_clicked.connect(lambda key: review_state.choose(key, reveal=False))
        view.context_menu_requested.connect(self._fill_menu)
        view.position_changed.connect(self.remember_place)

    def _show_contract(self) -> None:
        contract, view = self._review_state.contract, self._view
        if not contract:
            self._file_id = self._original = None
            self._painted.clear()
            view.clear()
        elif (contract.file.id, contract.original) != (self._file_id, self._original):
            self._file_id, self._original = contract.file.id, contract.original
            position = (contract.place or {}).get("position", 0)
            view.show_document(
                contract.document, contract.file.name, contract.original, contract.password, position
            )
        elif contract.document is not view.document:
            view.update_document(contract.document)
        notices = [contract.notice, "" if contract.file.english else NOT_ENGLISH] if contract else []
        self.notice.say(" ".join(filter(None, notices)))
        self._locate.setVisible(bool(contract and contract.notice))
        view.commands.find.setEnabled(contract is not None)
        self._bring_forward(view if contract else self.unopened)

    def _show_glimpse(self, glimpse: FirstPagesReady) -> None:
        self._file_id, self._original = glimpse.file.id, glimpse.original
        self._view.show_document(glimpse.document, glimpse.file.name, glimpse.original)
        self._bring_forward(self._view)

    def _bring_forward(self, front: QWidget) -> None:
        self._stack.setCurrentWidget(front)
        self.setFocusProxy(front)

    def _show_highlights(self) -> None:
        review_state, current = self._review_state, self._review_state.highlight
        if not review_state.listing:
            return
        shown = list(review_state.listing.highlights)
        self._beyond = current.key if current and current.level > review_state.setting else None
        if current and self._beyond:
            shown.append(current)
        painted = self._painted
        for each in shown:
            if each.key not in painted or painted[each.key][0] is not each:
                old, made = painted.get(each.key, (None, None))
                painted[each.key] = each, made if made and old == each else _painted(each)
        self._view.set_highlights([painted[each.key][1] for each in shown if each.start < each.end])
        self._point_at_current(reveal=False)

    def _show_current(self, reveal: bool) -> None:
        current = self._review_state.highlight
        if self._beyond or (current and current.level > self._review_state.setting):
            self._show_highlights()
        self._point_at_current(reveal)
        self.remember_place()

    def _point_at_current(self, reveal: bool) -> None:
        current = self._review_state.highlight
        self.bar.refresh()
        self._view.set_current(current.key if current and current.start < current.end else None, reveal)

    def remember_place(self) -> None:
        review_state = self._review_state
        if review_state.review and review_state.contract and self._file_id is not None:
            review_state.review.remember_place(
                self._file_id, {"position": self._view.position(), "key": review_state.key}
            )

    def _fill_menu(self, menu: QMenu, key: str | None) -> None:
        menu.addSeparator()
        menu.addAction(self._commands.mark)
        if key is not None and key == self._review_state.key:
            menu.addSeparator()
            menu.addActions([action for action in self._commands.for_highlight if action.isEnabled()])
