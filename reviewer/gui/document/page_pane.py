"""The middle pane: keeps the document view showing the current contract and its clauses."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from reviewer.app.events import FirstPagesReady
from reviewer.gui.common.widgets import Banner, ElidedLabel, button, column, row, tooltip
from reviewer.gui.document.draft_actions import DraftActions
from reviewer.gui.document.placeholder import Placeholder
from reviewer.gui.document.selection_actions import SelectionActions
from reviewer.gui.viewer.listing_marks import page_mark
from reviewer.gui.viewer.view import DocumentView
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.file_entry import NOT_ENGLISH


class PagePane(QWidget):
    def __init__(self, review_state: ReviewState, commands: Commands, view: DocumentView) -> None:
        super().__init__()
        self._review_state, self._commands, self._view = review_state, commands, view
        self._file_id: int | None = None  # Of the document in the view.
        self._original: bytes | None = None
        self._unlisted: str | None = None  # A highlight that is marked only while it is current.
        self.title, self._rename = ElidedLabel("strong"), button("Rename…", commands.rename_contract.trigger)
        self._rename.setFlat(True)
        self._rename.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._rename.setAccessibleName("Rename this contract")
        heading = row(self.title, self._rename, margins=(10, 5, 6, 5))
        heading.setStretch(0, 1)
        self._locate = button("Locate…", commands.relink.trigger)
        self.notice, self.selecting = Banner(self._locate), SelectionActions(review_state, commands, view)
        self.drafts = DraftActions(review_state, commands)
        self.unopened = Placeholder(review_state, commands)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.unopened)
        self._stack.addWidget(view)
        self.bars = column(gap=0)  # For other features' bars above the page.
        self.setLayout(
            column(heading, self.notice, self.bars, self.drafts, self.selecting, self._stack, gap=0)
        )

        review_state.contract_changed.connect(self._show_contract)
        review_state.glimpsed.connect(self._show_glimpse)
        review_state.listing_changed.connect(self._show_highlights)
        review_state.current_changed.connect(self._show_current)
        review_state.words_wanted.connect(view.reveal)
        review_state.files_changed.connect(self._show_title)
        view.highlight_clicked.connect(lambda key: review_state.choose(key, reveal=False))
        view.context_menu_requested.connect(self._fill_menu)
        view.position_changed.connect(self.remember_place)

    def _show_contract(self) -> None:
        contract, view = self._review_state.contract, self._view
        if not contract:
            self._file_id = self._original = None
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
        self._show_title()

    def _show_title(self) -> None:
        review, file = self._review_state.review, self._review_state.file
        file = (review.file(file.id) if review and file else None) or file
        self.title.setText(file.display_name if file else "")
        self.title.setToolTip(tooltip(*dict.fromkeys((file.display_name, file.name))) if file else "")
        self._rename.setVisible(self._review_state.contract is not None)

    def _show_glimpse(self, glimpse: FirstPagesReady) -> None:
        self._file_id, self._original = glimpse.file.id, glimpse.original
        self._view.show_document(glimpse.document, glimpse.file.name, glimpse.original)
        self._bring_forward(self._view)

    def _bring_forward(self, front: QWidget) -> None:
        self._stack.setCurrentWidget(front)
        self.setFocusProxy(front)

    def _show_highlights(self) -> None:
        listing, current = self._review_state.listing, self._review_state.highlight
        if not listing:
            return
        marks = list(self._review_state.marks)
        self._unlisted = None
        if current and current.start < current.end and all(mark.key != current.key for mark in marks):
            self._unlisted = current.key
            marks.append(page_mark(current))
        self._view.set_highlights(marks, self._review_state.labels)
        self._point_at_current(reveal=False)

    def _show_current(self, reveal: bool) -> None:
        current = self._review_state.highlight
        if self._unlisted or (current and current.key not in self._view.highlights.by_key):
            self._show_highlights()
        self._point_at_current(reveal)
        self.remember_place()

    def _point_at_current(self, reveal: bool) -> None:
        current = self._review_state.highlight
        key = current.key if current else None
        whole = self._review_state.clause or self._view.names.by_key.get(key)
        extent = (whole.start, whole.end) if whole and whole.start < whole.end else None
        self._view.set_current(key, reveal, extent)

    def remember_place(self) -> None:
        review_state = self._review_state
        if review_state.review and review_state.contract and self._file_id is not None:
            review_state.review.view.remember_place(
                self._file_id, {"position": self._view.position(), "key": review_state.key}
            )

    def _fill_menu(self, menu: QMenu, key: str | None) -> None:
        menu.addSeparator()
        menu.addAction(self._commands.mark)
        menu.addAction(self._commands.propose)
        if key is not None and key == self._review_state.key:
            menu.addSeparator()
            menu.addActions([action for action in self._commands.for_highlight if action.isEnabled()])
