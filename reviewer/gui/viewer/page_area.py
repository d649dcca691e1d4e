"""The page under the mouse and the keyboard: selecting, clicking highlights and following links."""

from collections.abc import Hashable, Sequence

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from reviewer.documents.structure.references import Reference
from reviewer.gui.viewer.canvas import Canvas
from reviewer.gui.viewer.caret import move_for, moved, paragraph_at, word_at
from reviewer.gui.viewer.highlights import MarginLabel, PageMark
from reviewer.gui.viewer.links import tooltip_html
from reviewer.gui.viewer.margin import CLEARANCE, PlacedName, paint_names, place_names
from reviewer.gui.viewer.overlay import Overlay, Span, paint_marks

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class PageArea(Canvas):
    highlight_clicked = Signal(object)
    link_followed = Signal(object)
    selection_changed = Signal()
    caret_moved = Signal()
    menu_requested = Signal(QPoint, object, object)  # Where, and the highlight's key and link there.
    back_requested = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.text = ""
        self.overlay = Overlay()
        self.anchor = self.caret = 0
        self.caret_shown = False  # While it is, the arrows move it and do not scroll.
        self._column: float | None = None
        self.placed_names: list[PlacedName] = []  # As last painted.
        self._pressed: QPointF | None = None
        self._pointer = QPointF()
        self._dragging = False
        self._word: Span | None = None  # The word that was double-clicked, while the button is held.
        self._drift = QTimer(self, interval=30)
        self._drift.timeout.connect(self._drag)
        self._double = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self.setAccessibleName("Contract")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)

    def selection(self) -> Span | None:
        low, high = sorted((self.anchor, self.caret))
        return (low, high) if low < high else None

    def select(self, anchor: int, caret: int, caret_shown: bool = False) -> None:
        before = self.selection()
        self.anchor, self.caret = (min(max(end, 0), len(self.text)) for end in (anchor, caret))
        self.caret_shown, self._column = caret_shown, None
        self.viewport().update()
        self.caret_moved.emit()
        if self.selection() != before:
            self.selection_changed.emit()

    def on_screen(self, offset: int) -> bool:
        view = QRectF(self.viewport().rect())
        return any(view.intersects(box) for box in self.boxes(offset - 2, offset + 2))

    def starting_point(self) -> int:
        """Returns the reader's offset: the caret, what was last pointed out, or the top of the view."""
        current, spot = self.overlay.current, self.overlay.spot
        offsets = [self.caret or None, spot[0] if spot else None, current.start if current else None]
        return next((at for at in offsets if at is not None and self.on_screen(at)), self.position())

    def link_at_caret(self) -> Reference | None:
        if not self.caret_shown:
            return None
        low, high = self.selection() or (self.caret, self.caret)
        link = self.overlay.links.at(low)
        return link if link and high <= link.end else None

    def link_tip(self, link: Reference, how: str) -> str:
        where = "the definition" if link.kind == "term" else "the section"
        return tooltip_html(self.text[link.target_start : link.target_end], f"{how} to go to {where}")

    def caret_point(self) -> QPoint:
        caret = self.sheet.caret(self.caret) if self.sheet else None
        return self.transform().map((caret or QRectF()).bottomLeft()).toPoint()

    def paint_over(self, painter: QPainter) -> None:
        assert self.sheet
        sheet, slabs, transform = self.sheet, self.slabs_seen, self.transform()

        def boxes(start: int, end: int) -> list[QRectF]:
            return [transform.mapRect(box) for box in sheet.boxes(start, end, slabs)]

        seen = sheet.text_within(slabs, self.seen)
        paint_marks(painter, self.overlay, seen, self.selection(), boxes, sheet.paper)
        # A page that is turned or shrunk can have words further left than the sheet expects.
        words_left = min([sheet.blank, *(line.box.left() for n in slabs for line in sheet.slab(n).lines)])
        left, right = transform.dx() - self.gutter + 4, transform.dx() + words_left * self.scale - CLEARANCE
        margin = QRectF(left, 2, right - left, self.viewport().height())
        self.placed_names = place_names(self.overlay.names.touching(*seen), boxes, margin, self.font())
        paint_names(painter, self.placed_names, self.font(), sheet.paper)
        if self.caret_shown and seen[0] <= self.caret <= seen[1] and (caret := sheet.caret(self.caret)):
            painter.fillRect(transform.mapRect(caret).adjusted(-1, -1, 1, 1), sheet.paper.ink)

    def _name_at(self, point: QPointF) -> PlacedName | None:
        return next((each for each in self.placed_names if each.box.contains(point)), None)

    def _under(self, point: QPointF) -> tuple[Sequence[PageMark | MarginLabel], Reference | None]:
        """Returns what a click at a point could mean, likeliest first, and the link there."""
        if placed := self._name_at(point):
            return (placed.name, *placed.left_out), None
        offset = self.sheet.character_at(self.to_sheet(point)) if self.sheet else None
        if offset is None:
            return [], None
        marks = self.overlay.highlights.touching(offset, offset + 1)
        marks.sort(key=lambda each: (each.faint, -each.score))
        names = sorted(self.overlay.names.touching(offset, offset + 1), key=lambda each: each.quiet)
        return marks or names, self.overlay.links.at(offset)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self.sheet:
            return
        offset = self.sheet.offset_at(self.to_sheet(event.position()))
        self.overlay.spot = None
        if self._double.isActive() and self.anchor <= offset <= self.caret:  # A third click.
            self.select(*paragraph_at(self.text, self.anchor))
            return
        self._dragging = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._pressed = event.position()
        self.select(self.anchor if self._dragging else offset, offset)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self.sheet:
            return
        if (offset := self.sheet.character_at(self.to_sheet(event.position()))) is not None:
            self._word, self._pressed, self._dragging = word_at(self.text, offset), event.position(), True
            self.select(*self._word)
            self._double.start()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._pressed is None:
            self._hover()
        elif self._dragging or (self._pointer - self._pressed).manhattanLength() > 4:
            self._dragging = True
            self._drift.start()
            self._drag()

    def _hover(self) -> None:
        _, link = self._under(self._pointer)
        hand = self._name_at(self._pointer) or (link and link.kind == "section")
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if hand else Qt.CursorShape.IBeamCursor)
        hovered = (link.start, link.end) if link else None
        if hovered != self.overlay.hovered:
            self.overlay.hovered = hovered
            self.viewport().update()

    def _drag(self) -> None:
        if not self.sheet:
            return
        y, height = self._pointer.y(), self.viewport().height()
        inside = min(max(y, 0), height)
        if y != inside:
            self.go_to(self.top, max(min(inside - y, 120), -120))
        offset = self.sheet.offset_at(self.to_sheet(QPointF(self._pointer.x(), inside)))
        if not self._word:
            self.select(self.anchor, offset)
        elif offset < self._word[0]:
            self.select(self._word[1], word_at(self.text, offset)[0])
        else:
            self.select(self._word[0], max(word_at(self.text, offset - 1)[1], self._word[1]))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        clicked = self._pressed is not None and not self._dragging
        self._pressed, self._word, self._dragging = None, None, False
        self._drift.stop()
        if not clicked:
            return
        highlights, link = self._under(event.position())
        # Defined terms are in every line, so a plain click on one is taken as a click on the text.
        if link and (link.kind == "section" or event.modifiers() & Qt.KeyboardModifier.ControlModifier):
            self.link_followed.emit(link)
        elif highlights:
            keys, current = [each.key for each in highlights], self.overlay.current_key
            # Names that had no room are reached by clicking again on the one that counts them.
            again = current in keys and self._name_at(event.position())
            self.highlight_clicked.emit(keys[(keys.index(current) + 1) % len(keys) if again else 0])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        key: Hashable = self.overlay.current_key
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            point = event.pos()
            highlights, link = self._under(QPointF(point))
            keys = [highlight.key for highlight in highlights]
            key = key if key in keys else next(iter(keys), None)
        else:
            point = self.caret_point() if self.caret_shown else self.viewport().rect().center()
            link = self.link_at_caret()
        self.menu_requested.emit(self.viewport().mapToGlobal(point), key, link)

    def tip_at(self, point: QPointF) -> str:
        if self.sheet and (note := self.sheet.tip_at(self.to_sheet(point))):
            return tooltip_html(note)
        highlights, link = self._under(point)
        if link:
            control = QKeySequence("Ctrl+K").toString(QKeySequence.SequenceFormat.NativeText)[:-1]
            return self.link_tip(link, "Click" if link.kind == "section" else f"{control}click")
        lines = dict.fromkeys(each.label for each in highlights if each.label)
        return tooltip_html("\n".join(lines)) if lines else ""

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            near = QRectF(event.x() - 20, event.y() - 8, 40, 16).toRect()
            QToolTip.showText(
                event.globalPos(), self.tip_at(QPointF(event.pos())), self.viewport(), near, 60_000
            )
            return True
        return super().viewportEvent(event)

    def _claims(self, event: QKeyEvent) -> bool:
        """Returns whether the page takes a key from the window's shortcuts, as it may Enter and Escape."""
        if event.key() in _ENTER:
            return self.link_at_caret() is not None
        return event.key() == Qt.Key.Key_Escape and bool(self.caret_shown or self.selection())

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self._claims(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move, bar = move_for(event), self.verticalScrollBar()
        if self._claims(event):
            if event.key() in _ENTER:
                self.link_followed.emit(self.link_at_caret())
            else:
                self.select(self.caret, self.caret)
        elif move and (self.caret_shown or move[2] or move[0] in ("character", "word")):
            self._move_caret(*move)
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            bar.setValue(0 if event.key() == Qt.Key.Key_Home else bar.maximum())
        elif event.key() == Qt.Key.Key_Backspace:
            self.back_requested.emit()
        else:
            super().keyPressEvent(event)

    def _move_caret(self, unit: str, step: int, selecting: bool) -> None:
        if not self.sheet:
            return
        anchor, caret, selection = self.anchor, self.caret, self.selection()
        if not (selecting and selection) and not (self.caret_shown and self.on_screen(caret)):
            anchor = caret = self.starting_point()
        column = self._column if self._column is not None else (self.sheet.caret(caret) or QRectF()).x()
        if selection and not selecting and unit == "character" and caret == self.caret:
            caret = selection[step > 0]
        else:
            caret = moved(self.sheet, self.text, caret, unit, step, column)
        self.overlay.spot = None
        self.select(anchor if selecting else caret, caret, caret_shown=True)
        self._column = column if unit == "line" else None
        self.follow(caret)
