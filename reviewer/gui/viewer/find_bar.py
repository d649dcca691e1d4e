"""Find in the document."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLineEdit, QWidget

from reviewer.documents.document import Document
from reviewer.gui.viewer.background import Background
from reviewer.gui.viewer.commands import Commands, button
from reviewer.gui.viewer.page_area import PageArea
from reviewer.gui.viewer.search import NO_MATCHES, Folded, Matches


class FindBar(QWidget):
    changed = Signal()

    def __init__(self, area: PageArea, commands: Commands) -> None:
        super().__init__()
        self._area = area
        self.background = Background(self)
        self._folded: Callable[[], Folded] = lambda: Folded("")
        self._partly_read = False
        self._index = -1
        self.field = QLineEdit(placeholderText="Find in this contract", clearButtonEnabled=True)
        self.field.setAccessibleName("Find in this contract")
        self.field.textChanged.connect(lambda: self._search(go=True))
        self.count = QLabel()
        self.count.setAccessibleName("Matches")
        close = button(None, "Done")
        close.clicked.connect(self.dismiss)
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 4, 6, 4)
        row.addWidget(self.field, 1)
        for widget in (
            self.count,
            button(commands.find_previous, "Previous"),
            button(commands.find_next, "Next"),
            close,
        ):
            row.addWidget(widget)
        self.hide()

    def set_document(self, document: Document | None) -> None:
        text = document.text if document else ""
        self._folded = cache(lambda: Folded(text))
        self._partly_read = bool(
            document and (document.unread or (self._area.sheet and self._area.sheet.unread))
        )
        self._show(NO_MATCHES)
        self._search(go=False)

    def summon(self) -> None:
        start, end = self._area.selection() or (0, 0)
        self.show()
        if 0 < end - start < 100:
            self.field.setText(" ".join(self._area.text[start:end].split()))
        self.field.selectAll()
        self.field.setFocus()
        self._search(go=True)

    def dismiss(self) -> None:
        """Leaves the match selected, as the quickest way for the keyboard to reach a passage."""
        matches = self._area.overlay.matches
        self._area.setFocus()
        self.hide()
        if 0 <= self._index < len(matches):
            self._area.select(*matches.span(self._index), caret_shown=True)
            self._area.overlay.spot = None
        self._search(go=False)

    def step(self, step: int) -> None:
        matches = self._area.overlay.matches
        if self.isHidden():
            self.summon()
        elif len(matches):
            self._go(self._nearest(matches) - (step < 0) if self._index < 0 else self._index + step)

    def _search(self, go: bool) -> None:
        query, folded = self.field.text(), self._folded
        if self.isHidden() or not query.strip():
            self.background.cancel()
            self._show(NO_MATCHES)
        else:
            self.background.run(lambda: folded().find(query), lambda matches: self._found(matches, go))

    def _nearest(self, matches: Matches) -> int:
        return int(matches.starts.searchsorted(self._area.starting_point()))

    def _found(self, matches: Matches, go: bool) -> None:
        nearest = self._nearest(matches)
        self._show(matches)
        if not len(matches):
            self.count.setText("Not found in what could be read" if self._partly_read else "Not found")
        elif go:
            self._go(nearest)

    def _show(self, matches: Matches) -> None:
        if self._index >= 0:
            self._area.overlay.spot = None
        self._area.overlay.matches, self._index = matches, -1
        self.count.setText(f"{len(matches):,} found" if len(matches) else "")
        self.changed.emit()

    def _go(self, index: int) -> None:
        matches = self._area.overlay.matches
        self._index = index % len(matches)
        self._area.overlay.spot = span = matches.span(self._index)
        self._area.select(span[0], span[0])
        self._area.reveal(*span)
        self.count.setText(f"{self._index + 1:,} of {len(matches):,}")
        self.changed.emit()

    def event(self, event: QEvent) -> bool:
        """Takes Enter and Escape from the field before the window's shortcuts can."""
        keys = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
        if not isinstance(event, QKeyEvent) or event.key() not in keys:
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.type() == QEvent.Type.KeyPress:
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        event.accept()
        return True
