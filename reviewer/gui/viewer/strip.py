"""The strip beside the scroll bar, which maps the whole document's highlights."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from reviewer.gui.viewer.colours import backdrop_colour, is_dark, paper_for, strong
from reviewer.gui.viewer.highlights import RANK
from reviewer.gui.viewer.page_area import PageArea

WIDTH = 12
REACH = 6  # Pixels from a mark within which a click means it.
END = 8  # Pixels left free at the top and bottom.


class Strip(QWidget):
    highlight_clicked = Signal(object)

    def __init__(self, area: PageArea) -> None:
        super().__init__()
        self._area = area
        self.setFixedWidth(WIDTH)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Map of the clauses")
        self.setToolTip("Where the clauses are. Click one to go to it.")
        area.moved.connect(self.update)

    def _rows(self, ys: NDArray[np.float64] | Sequence[float]) -> NDArray[np.int64]:
        assert self._area.sheet
        return (END + np.asarray(ys) / self._area.sheet.height * (self.height() - 2 * END)).astype(np.int64)

    def rows_of(self, offsets: NDArray[np.int64]) -> NDArray[np.int64]:
        assert self._area.sheet
        return self._rows(self._area.sheet.rough_ys(offsets))

    def paintEvent(self, event: QPaintEvent) -> None:
        sheet, overlay = self._area.sheet, self._area.overlay
        paper, dark = paper_for(self.palette()), is_dark(self.palette())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), paper.fill)
            if not sheet:
                return
            top, bottom = self._rows([self._area.seen.top(), self._area.seen.bottom()]).tolist()
            painter.fillRect(
                0,
                top,
                WIDTH,
                max(bottom - top, 2),
                backdrop_colour(self.palette()).lighter(280 if dark else 102),
            )
            unread = np.array(sheet.unread, dtype=np.int64)
            bands = zip(*(self._rows(sheet.tops[unread + end]).tolist() for end in (0, 1)), strict=True)
            for top, bottom in set(bands):
                painter.fillRect(WIDTH - 2, top, 2, max(bottom - top, 3), paper.deleted)
            matches = overlay.matches.starts[:: 1 + len(overlay.matches) // 20_000]
            for row in set(self.rows_of(matches).tolist()):
                painter.fillRect(0, row - 1, 4, 2, strong("match", dark))
            rows = (self.rows_of(overlay.highlights.starts) // 3 * 3).tolist()
            marks = zip(overlay.highlights.all, rows, strict=True)
            ticks = {(not each.faint, -RANK[each.state], each.state, row) for each, row in marks}
            for likely, _, state, row in sorted(ticks):
                colour = strong(state, dark) if likely else paper.rule
                painter.fillRect(2 if likely else 4, row - 1, WIDTH - (4 if likely else 8), 2, colour)
            if overlay.extent:
                top, bottom = self.rows_of(np.array(overlay.extent)).tolist()
                painter.setPen(strong("extent", dark))
                painter.drawRect(0, top - 4, WIDTH - 1, bottom - top + 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not (sheet := self._area.sheet):
            return
        highlights, y = self._area.overlay.highlights, event.position().y()
        distances = abs(self.rows_of(highlights.starts) - y)
        if near := np.flatnonzero(distances <= REACH).tolist():
            nearest = min(
                near, key=lambda n: (highlights.all[n].faint, distances[n], -highlights.all[n].score)
            )
            highlight = highlights.all[nearest]
            self._area.reveal(highlight.start, highlight.end)
            self.highlight_clicked.emit(highlight.key)
        else:
            share = min(max((y - END) / (self.height() - 2 * END), 0), 1)
            self._area.go_to(sheet.place(share * sheet.height), self._area.viewport().height() / 2)
