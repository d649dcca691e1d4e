"""The tip that shows a definition when the keyboard asks for it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QLabel, QToolTip

from reviewer.gui.viewer.page_area import PageArea

CLEAR = 5  # Pixels between the tip and the link.


class Peek(QLabel):
    """Shows where the selected link leads. A real tooltip would go at the release of the key."""

    def __init__(self, area: PageArea) -> None:
        super().__init__(area.viewport(), wordWrap=True, margin=6, textFormat=Qt.TextFormat.RichText)
        self._area = area
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.ToolTipBase)
        self.setForegroundRole(QPalette.ColorRole.ToolTipText)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAccessibleName("Where the link leads")
        self.hide()

    def place(self) -> None:
        area, link = self._area, self._area.link_at_caret()
        boxes = (
            area.boxes(link.start, link.end) if link and area.selection() == (link.start, link.end) else []
        )
        if link and boxes:
            view = area.viewport().size()
            self.setPalette(QToolTip.palette())
            self.setText(area.link_tip(link, "Press Enter"))
            width = min(440, view.width() - 20)
            self.resize(width, self.heightForWidth(width))
            below, above = boxes[-1].bottom() + CLEAR, boxes[0].top() - CLEAR - self.height()
            top = below if below + self.height() <= view.height() or above < 0 else above
            self.move(round(max(min(boxes[0].left(), view.width() - width - 2), 2)), round(top))
        self.setVisible(any(0 < box.center().y() < area.viewport().height() for box in boxes))
