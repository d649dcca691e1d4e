"""The notice above the page and the line below it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QMessageBox, QSizePolicy, QWidget

from reviewer.gui.viewer.colours import is_dark, wash
from reviewer.gui.viewer.commands import ViewerCommands, button

LONGEST_NOTICE = 260  # Characters. What does not fit is behind a button, so the page keeps its room.


class NoticeBar(QWidget):
    def __init__(self, show_changes: QAction) -> None:
        super().__init__()
        self._sentences: Sequence[str] = ()
        self.label = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.label.setAccessibleName("About this file")
        self._more = button(None, "More…")
        self._changes = button(show_changes, "Show tracking")
        self._more.clicked.connect(self._show_all)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 4, 6, 4)
        row.addWidget(self.label, 1)
        for each in (self._more, self._changes):
            each.setAutoRaise(False)
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            row.addWidget(each)
        self.hide()

    def say(self, sentences: Sequence[str], changes: bool) -> None:
        self._sentences = sentences
        text = " ".join(sentences)
        long = len(text) > LONGEST_NOTICE
        self.label.setText(text[:LONGEST_NOTICE].rpartition(" ")[0] + "…" if long else text)
        self._more.setVisible(long)
        self._changes.setVisible(changes)
        self.setVisible(bool(sentences))

    def _show_all(self) -> None:
        box = QMessageBox(QMessageBox.Icon.Information, "About this file", "", parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText("\n\n".join(self._sentences))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), wash("undecided", is_dark(self.palette())))


class Footer(QWidget):
    def __init__(self, commands: ViewerCommands) -> None:
        super().__init__()
        self._words = ""
        self.where = QLabel(textFormat=Qt.TextFormat.PlainText)
        self.where.setAccessibleName("Place in the contract")
        self.where.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.zoom = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.zoom.setMinimumWidth(self.fontMetrics().horizontalAdvance("400%"))
        self.zoom.setAccessibleName("Zoom")
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 1, 4, 1)
        row.setSpacing(4)
        row.addWidget(button(commands.back, "← Back"))
        row.addWidget(self.where, 1)
        for widget in (
            button(commands.zoom_out, "−"),
            self.zoom,
            button(commands.zoom_in, "+"),
            button(commands.fit_width, "Fit"),
        ):
            row.addWidget(widget)

    def say(self, words: str) -> None:
        self._words = words
        self.where.setText(
            self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, self.where.width())
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.say(self._words)
