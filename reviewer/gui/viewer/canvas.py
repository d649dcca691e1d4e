"""Scrolls and zooms a sheet."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QWidget

from reviewer.documents.document import Aside
from reviewer.gui.viewer.colours import backdrop_colour
from reviewer.gui.viewer.layout.sheet import Place, Sheet
from reviewer.gui.viewer.margin import margin_width

EDGE = 8  # Pixels around the paper.
ACTUAL_SIZE = 96 / 72  # Pixels to a point at 100%.
ZOOMS = (0.33, 0.5, 0.67, 0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 4.0)
LARGEST_FIT = 2.0


class Canvas(QAbstractScrollArea):
    moved = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.sheet: Sheet | None = None
        self.top = Place(0, 0)  # What is at the top of the view. The scroll bar only mirrors it.
        self.scale = ACTUAL_SIZE
        self.zoom: float | None = None  # With none, the sheet fits the width.
        self._mirroring = False
        self._wheel = 0
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # Or fitting would flicker.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalScrollBar().setAccessibleName("Scroll the contract")
        self.horizontalScrollBar().setAccessibleName("Scroll the contract sideways")

    def set_sheet(self, sheet: Sheet | None, top: Place | None = None) -> None:
        self.sheet = sheet
        self.top = top or Place(0, -EDGE)
        self._settle()

    @property
    def seen(self) -> QRectF:
        """Returns the part of the sheet that is on screen."""
        return self.transform().inverted()[0].mapRect(QRectF(self.viewport().rect()))

    @property
    def slabs_seen(self) -> range:
        if not self.sheet:
            return range(0)
        return range(self.top.slab, self.sheet.place(self.seen.bottom()).slab + 1)

    @property
    def gutter(self) -> int:
        """Returns the pixels of paper added on the left, where its own margin is too narrow for the names."""
        return max(margin_width(self.font()) - int(self.sheet.blank * self.scale), 0) if self.sheet else 0

    def transform(self) -> QTransform:
        """Returns the transform from the sheet's coordinates to the viewport's."""
        if not self.sheet:
            return QTransform()
        gutter = self.gutter
        spare = self.viewport().width() - gutter - 2 * EDGE - self.sheet.width * self.scale
        left = EDGE + gutter + max(round(spare / 2), 0) - self.horizontalScrollBar().value()
        return QTransform(self.scale, 0, 0, self.scale, left, -round(self.sheet.y(self.top) * self.scale))

    def to_sheet(self, point: QPointF) -> QPointF:
        return self.transform().inverted()[0].map(point)

    def boxes(self, start: int, end: int) -> list[QRectF]:
        """Returns a box in the viewport for each line of a span, as far as its slabs are on screen."""
        if not self.sheet:
            return []
        transform = self.transform()
        return [transform.mapRect(box) for box in self.sheet.boxes(start, end, self.slabs_seen)]

    def position(self) -> int:
        """Returns the offset of the first line on screen."""
        at_start = self.verticalScrollBar().value() == 0
        return 0 if at_start or not self.sheet else self.sheet.first_offset(self.top)

    def place_of(self, offset: int) -> Place | None:
        found = self.sheet.line_of(offset) if self.sheet else None
        return found and Place(found[0], found[1].box.top())

    def go_to_position(self, offset: int) -> None:
        place = self.place_of(offset) if offset else None
        self.go_to(place or Place(0, -EDGE), 2)

    def go_to(self, place: Place, at: float = 0) -> None:
        """Scrolls so that a place is `at` pixels below the top of the view."""
        if self.sheet:
            self.sheet.measure(place, at / self.scale, 0)
            self.top = self.sheet.place(self.sheet.y(place) - at / self.scale)
            self._settle()

    def reveal(self, start: int, end: int) -> None:
        """Brings text into view, and stays still if it is there."""
        place = self.place_of(start)
        if not self.sheet or not place:
            return
        height = self.viewport().height()
        self.sheet.measure(place, height / self.scale, height / self.scale)
        near = range(place.slab, self.sheet.place(self.sheet.y(place) + height / self.scale).slab + 1)
        boxes = self.sheet.boxes(start, end, near) or [self.sheet.caret(start) or QRectF()]
        top, bottom = min(box.top() for box in boxes), max(box.bottom() for box in boxes)
        seen = self.seen
        if top < seen.top() or bottom > seen.bottom():
            spare = height - (bottom - top) * self.scale
            self.go_to(self.sheet.place(top), max(spare / 3, min(40, height / 8)))
        self._show_sideways(boxes[0])

    def reveal_aside(self, aside: Aside) -> None:
        """Scrolls a header, footer or comment to the middle of the view."""
        if self.sheet:
            self.go_to(self.sheet.aside_place(aside), self.viewport().height() / 2)

    def follow(self, offset: int) -> None:
        """Scrolls no further than it must to show the caret."""
        if not self.sheet or not (caret := self.sheet.caret(offset)):
            return
        margin = 2 * caret.height() * self.scale
        if caret.top() < self.seen.top() + caret.height():
            self.go_to(self.sheet.place(caret.top()), margin)
        elif caret.bottom() > self.seen.bottom() - caret.height():
            self.go_to(self.sheet.place(caret.bottom()), self.viewport().height() - margin)
        self._show_sideways(caret)

    def _show_sideways(self, box: QRectF) -> None:
        box, bar = self.transform().mapRect(box), self.horizontalScrollBar()
        if box.left() < 0 or box.right() > self.viewport().width():
            bar.setValue(bar.value() + round(box.left()) - margin_width(self.font()))

    def set_zoom(self, zoom: float | None, around: QPointF | None = None) -> None:
        """Zooms, keeping still the point `around`, or else the top of the view."""
        around = around or QPointF(self.viewport().width() / 2, 0)
        still = self.to_sheet(around)
        self.zoom = zoom
        if self.sheet:
            place = self.sheet.place(still.y())
            self._settle()
            self.go_to(place, around.y())
            bar = self.horizontalScrollBar()
            bar.setValue(bar.value() + round(self.transform().map(still).x() - around.x()))

    def step_zoom(self, step: int, around: QPointF | None = None) -> None:
        now = self.scale / ACTUAL_SIZE
        further = [zoom for zoom in ZOOMS[::step] if (zoom - now) * step > 0.02]
        if further:
            self.set_zoom(further[0], around)

    def _settle(self) -> None:
        """Lays out what is on screen, keeps the view on the sheet, and makes the scroll bars agree."""
        size, sheet = self.viewport().size(), self.sheet
        down, across = self.verticalScrollBar(), self.horizontalScrollBar()
        self._mirroring = True
        if sheet:
            room = size.width() - 2 * EDGE
            beside_names = max(room - margin_width(self.font()) - 1, 100) / (sheet.used - sheet.blank)
            fit = min(beside_names, max(room, 100) / sheet.used, LARGEST_FIT * ACTUAL_SIZE)
            self.scale = self.zoom * ACTUAL_SIZE if self.zoom else fit
            reach, edge = size.height() / self.scale, EDGE / self.scale
            wanted = self.top
            for _ in range(3):  # Laying out the end of the sheet can move the limit.
                sheet.measure(self.top, reach / 4, reach + edge)
                lowest = max(sheet.height + edge - reach, -edge)
                self.top = sheet.place(min(max(sheet.y(wanted), -edge), lowest))
            down.setRange(0, round((lowest + edge) * self.scale))
            down.setValue(round((sheet.y(self.top) + edge) * self.scale))
            across.setRange(
                0, max(round(sheet.width * self.scale) + self.gutter + 2 * EDGE - size.width(), 0)
            )
        else:
            down.setRange(0, 0)
            across.setRange(0, 0)
        for bar, length in ((down, size.height()), (across, size.width())):
            bar.setSingleStep(round(24 * self.scale))
            bar.setPageStep(round(length * 0.9))
        self._mirroring = False
        self.viewport().update()
        self.moved.emit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if self._mirroring or not self.sheet:
            return
        bar, height = self.verticalScrollBar(), self.viewport().height()
        if dy and bar.value() in (0, bar.maximum()):
            last = len(self.sheet) - 1
            self.go_to(
                Place(last, self.sheet.slab(last).height) if bar.value() else Place(0, -EDGE), height - EDGE
            )
        elif abs(dy) <= height:  # By an exact distance, so that no line is skipped.
            self.go_to(self.top, dy)
        else:
            self.go_to(self.sheet.place((bar.value() - EDGE) / self.scale))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._settle()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        self._wheel += event.angleDelta().y()  # A touchpad sends a notch in many small parts.
        if abs(self._wheel) >= 120:
            self.step_zoom(1 if self._wheel > 0 else -1, event.position())
            self._wheel = 0

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), backdrop_colour(self.palette()))
            if not (sheet := self.sheet):
                return
            transform, seen = self.transform(), self.seen
            painter.setTransform(transform)
            self._paint_gutter(painter, sheet)
            sheet.begin(painter, seen)
            for index in self.slabs_seen:
                top = float(sheet.tops[index])
                painter.setTransform(QTransform.fromTranslate(0, top) * transform)
                sheet.draw(painter, index, seen.translated(0, -top))
            sheet.finish()
            painter.resetTransform()
            self.paint_over(painter)

    def _paint_gutter(self, painter: QPainter, sheet: Sheet) -> None:
        width = self.gutter / self.scale
        for index in self.slabs_seen:
            top, bottom = float(sheet.tops[index]), float(sheet.tops[index + 1]) - sheet.gap
            painter.fillRect(QRectF(-width, top, width + 1, bottom - top), sheet.paper.fill)

    def paint_over(self, painter: QPainter) -> None:
        """Draws on top of the sheet, in the viewport's pixels."""
