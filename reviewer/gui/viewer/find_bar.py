"""Find in the document. Matches in its headers, footers and comments come after those in its text."""

from collections.abc import Callable, Sequence
from functools import cache

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLineEdit, QWidget

from reviewer.documents.document import Aside, Document
from reviewer.documents.structure.citations import place_of_aside
from reviewer.gui.common.background import LatestJob
from reviewer.gui.viewer.commands import ViewerCommands, button
from reviewer.gui.viewer.page_area import PageArea
from reviewer.gui.viewer.search import NO_MATCHES, Matches, Searchable
from reviewer.matter.wording import excerpt


class FindBar(QWidget):
    changed = Signal()

    def __init__(self, area: PageArea, commands: ViewerCommands) -> None:
        super().__init__()
        self._area = area
        self.job = LatestJob(self, "find")
        self._document = Document("txt", "")
        self._searchable: Callable[[], Searchable] = lambda: Searchable(self._document)
        self._asides: Sequence[Aside] = ()
        self._partly_read = False
        self._index = -1
        self.field = QLineEdit(placeholderText="Find in this contract", clearButtonEnabled=True)
        self.field.setAccessibleName("Find in this contract")
        self.field.textChanged.connect(lambda: self._search(go=True))
        self.count = QLabel(textFormat=Qt.TextFormat.PlainText)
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
        self._document = shown = document or Document("txt", "")
        self._searchable = cache(lambda: Searchable(shown))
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
        """Hides the bar and leaves the match selected, so that the keyboard can reach a passage quickly."""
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
        elif self._total:
            self._go(self._nearest(matches) - (step < 0) if self._index < 0 else self._index + step)

    @property
    def _total(self) -> int:
        return len(self._area.overlay.matches) + len(self._asides)

    def _search(self, go: bool) -> None:
        query, searchable = self.field.text(), self._searchable
        if self.isHidden() or not query.strip():
            self.job.drop()
            self._show(NO_MATCHES)
        else:
            self.job.run(lambda: searchable().find(query), lambda found: self._found(found, go))

    def _nearest(self, matches: Matches) -> int:
        return int(matches.starts.searchsorted(self._area.starting_point()))

    def _found(self, found: tuple[Matches, Sequence[Aside]], go: bool) -> None:
        matches, asides = found
        nearest = self._nearest(matches)
        self._show(matches, asides)
        if not self._total:
            self.count.setText("Not found in what could be read" if self._partly_read else "Not found")
        elif go:
            self._go(nearest if nearest < len(matches) else 0)

    def _show(self, matches: Matches, asides: Sequence[Aside] = ()) -> None:
        if self._index >= 0:
            self._area.overlay.spot = None
        self._area.overlay.matches, self._asides, self._index = matches, asides, -1
        self.count.setText(f"{self._total:,} found" if self._total else "")
        self.changed.emit()

    def _go(self, index: int) -> None:
        matches = self._area.overlay.matches
        self._index = index % self._total
        count = f"{self._index + 1:,} of {self._total:,}"
        if self._index < len(matches):
            self._area.overlay.spot = span = matches.span(self._index)
            self._area.select(span[0], span[0])
            self._area.reveal(*span)
        else:
            aside = self._asides[self._index - len(matches)]
            self._area.overlay.spot = aside.start, aside.end
            self._area.select(aside.start, aside.start)
            self._area.reveal_aside(aside)
            count += f" · {excerpt(place_of_aside(self._document, aside), 30)}"
        self.count.setText(count)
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
