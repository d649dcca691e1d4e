"""The plot of how wrong a model still is on its examples, as it learns."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from reviewer.app.teach.training_state import TrainingState
from reviewer.gui.common.theme import colours
from reviewer.gui.teach.steps import duration

_CAPTION = "How wrong it still is on its examples, where 100% is its worst. Lower is better."
_MARKS = (0, 0.25, 0.5, 0.75, 1)


class Plot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.curve: tuple[tuple[float, float], ...] = ()  # The share done, and the loss over its highest.
        self.finish = "Finish"
        self.setAccessibleName("Plot of how wrong the model still is")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(7 * self.fontMetrics().height())

    def show_state(self, state: TrainingState) -> None:
        worst = max((loss for _, loss in state.curve), default=0) or 1
        self.curve = tuple((done, loss / worst) for done, loss in state.curve)
        left = state.seconds_left if state.phase == "running" else None
        self.finish = "Finish" if left is None else f"Finish, in {duration(left)}"
        self.setAccessibleDescription(f"{self.curve[-1][1]:.0%} of its worst" if self.curve else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, metrics, side = colours(), self.fontMetrics(), Qt.AlignmentFlag
        line, gutter = metrics.height(), metrics.horizontalAdvance("100%") + 8
        whole = QRectF(self.rect()).adjusted(0.5, 4.5, -0.5, -0.5)
        box = whole.adjusted(gutter, round(1.9 * line), 0, -line - 4)
        with QPainter(self) as painter:
            painter.fillRect(box, QColor(theme.base))
            painter.setPen(QColor(theme.line))
            for mark in _MARKS:
                painter.drawLine(_point(box, 0, mark), _point(box, 1, mark))
                painter.drawLine(_point(box, mark, 0), _point(box, mark, 1))
            painter.setPen(QColor(theme.muted))
            painter.drawText(whole, side.AlignTop, _CAPTION)
            for mark in _MARKS[::2]:
                beside = QRectF(0, _point(box, 0, mark).y() - line / 2, gutter - 5, line)
                painter.drawText(beside, side.AlignRight, f"{mark:.0%}")
            below = QRectF(box.left(), box.bottom() + 4, box.width(), line)
            painter.drawText(below, side.AlignLeft, "Start")
            painter.drawText(below, side.AlignHCenter, "Half way")
            painter.drawText(below, side.AlignRight, self.finish)
            if len(self.curve) < 2:
                words = "The line appears once it starts to learn."
                behind = painter.boundingRect(box, side.AlignCenter, words).adjusted(-8, -4, 8, 4)
                painter.fillRect(behind, QColor(theme.base))
                painter.drawText(box, side.AlignCenter, words)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.accent), 2))
            painter.drawPolyline([_point(box, *point) for point in self.curve])


def _point(box: QRectF, across: float, up: float) -> QPointF:
    return QPointF(box.left() + across * box.width(), box.bottom() - up * box.height())
