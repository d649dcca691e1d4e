"""A PDF's own pages, one below another."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import ceil
from statistics import median_high

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen, QTransform

from reviewer.documents.document import Aside, Document
from reviewer.gui.viewer.colours import LIGHT
from reviewer.gui.viewer.layout.page_tiles import Tile, TileCache
from reviewer.gui.viewer.layout.pdf_lines import lines_of, turned, upright
from reviewer.gui.viewer.layout.sheet import Place, Sheet, Slab
from reviewer.gui.viewer.layout.typeset import Note, Typesetter
from reviewer.gui.viewer.notes import notes_for, page_note

PAGE_GAP = 10.0
NARROW = 0.8  # Where the words keep to this much of the width, they are fitted in place of the paper.
TILE = 1536  # Device pixels. A magnified page is drawn in parts, and only those on screen.


class PdfSheet(Sheet):
    """A PDF's pages. One wider than most is shrunk to match, so that none of it is out of sight."""

    def __init__(
        self, document: Document, pictures: TileCache, proposals: Sequence[tuple[int, Note]] = ()
    ) -> None:
        self._document, self._pictures = document, pictures
        self._upright = cache(lambda index: upright(document.pages[index]))
        self._frames: dict[int, QRectF] = {}
        self._wanted: list[Tile] = []
        self._next: list[Tile] = []
        self._notes: dict[int, list[Note]] = defaultdict(list)
        for aside in document.asides:
            if aside.kind in ("comment", "hidden"):
                self._notes[(document.page_at(aside.start) or 1) - 1] += notes_for(aside)
        for at, note in proposals:
            self._notes[(document.page_at(at) or 1) - 1].append(note)
        pages = document.pages
        width = median_high(page.width for page in pages)
        heights = [page.height * min(1, width / page.width) + PAGE_GAP for page in pages]
        super().__init__(width, [page.start for page in pages], heights, len(document.text), LIGHT)
        self.unread = [i for i, page in enumerate(pages) if page.state in ("unread", "pending")]
        self.gap = PAGE_GAP
        # A scan's margin can hold handwriting, so the names keep off it.
        if 2 * sum(page.state == "text" for page in pages) > len(pages):
            lefts = (float(page.boxes[:, 0].min()) for page in pages if len(page.boxes))
            self.blank = min(max(min(lefts, default=0), 0), width / 4)
        if all(page.state == "text" and page.width == width for page in pages):
            rights = (float(page.boxes[:, 2].max()) for page in pages if len(page.boxes))
            if width / 2 < (right := max(rights, default=width)) < NARROW * width:
                self.used = right + 2 * PAGE_GAP

    def page_number(self, index: int) -> int:
        return index + 1

    def aside_place(self, aside: Aside) -> Place:
        index = (self._document.page_at(aside.start) or 1) - 1
        self.slab(index)  # Lays the page out. Its comments are shown below it.
        frame = self._frames[index]
        return Place(index, frame.top() if aside.kind == "header" else frame.bottom())

    def lay_out(self, index: int) -> Slab:
        page, _ = self._upright(index)
        setter = Typesetter("", self.paper)
        alarm = page_note(page, index + 1)
        top = setter.block(alarm, 0, 0, self.width) if alarm else 0
        shrink = min(1, self.width / page.width)
        frame = QRectF((self.width - page.width * shrink) / 2, top, page.width * shrink, page.height * shrink)
        self._frames[index] = frame
        bottom = frame.bottom()
        for note in self._notes.get(index, ()):
            bottom = setter.block(note, 0, bottom + 2, self.used)
        lines = lines_of(page, self._document.text, shrink, (frame.left(), top))
        return Slab(bottom + PAGE_GAP, lines, setter.drawings)

    def begin(self, painter: QPainter, seen: QRectF) -> None:
        self._wanted, self._next = [], []

    def finish(self) -> None:
        self._pictures.want(self._wanted + self._next)

    def _tiles(self, index: int, pixels: float, part: QRectF) -> list[Tile]:
        """Returns the tiles that cover part of a slab, at `pixels` device pixels to a point of the sheet."""
        page, turns = self._upright(index)
        shrink = min(1, self.width / page.width)
        scale = round(pixels * shrink, 6)
        width, height = ceil(page.width * scale - 0.01), ceil(page.height * scale - 0.01)
        left, top, right, bottom = (int(edge * pixels) for edge in part.getCoords())  # type: ignore[attr-defined]
        tiles = []
        for y in range(max(top, 0) // TILE * TILE, min(bottom, height), TILE):
            for x in range(max(left, 0) // TILE * TILE, min(right, width), TILE):
                shown = np.array([[x, y, min(x + TILE, width), min(y + TILE, height)]])
                stored = turned(shown, width, height, -turns % 4)[0].tolist()
                tiles.append(Tile(index, scale, x, y, tuple(stored), turns))
        return tiles

    def draw(self, painter: QPainter, index: int, seen: QRectF) -> None:
        super().draw(painter, index, seen)
        frame = self._frames[index]
        painter.fillRect(frame, self.paper.fill)
        ratio = painter.device().devicePixelRatioF()
        pixels = painter.worldTransform().m11() * ratio
        part = seen.translated(-frame.topLeft())
        tiles = self._tiles(index, pixels, part)
        self._wanted += tiles
        self._next += self._tiles(index, pixels, part.adjusted(0, -seen.height(), 0, seen.height()))
        if part.bottom() + seen.height() > frame.height() and index + 1 < len(self):
            self._next += self._tiles(index + 1, pixels, QRectF(part.left(), 0, part.width(), seen.height()))
        if tiles:
            self._draw_pictures(painter, tiles, painter.worldTransform().map(frame.topLeft()), ratio)
        if index in self._pictures.failed:
            setter = Typesetter("", self.paper)
            note = Note(f"Page {index + 1} could not be drawn.", "Open the file itself to see it.", "alarm")
            setter.block(note, frame.left(), frame.top(), frame.width())
            for drawing in setter.drawings:
                drawing.draw(painter, self.paper)
        if self._document.pages[index].state in ("unread", "pending"):
            painter.setPen(QPen(self.paper.deleted, 2))
            painter.drawRect(frame.adjusted(1, 1, -1, -1))

    def _draw_pictures(self, painter: QPainter, tiles: list[Tile], corner: QPointF, ratio: float) -> None:
        """Draws tiles unscaled, to keep them sharp. Those of the last zoom stand in for missing ones."""
        drawn = self._pictures.of_page(tiles[0].page)
        kept = {tile: image for tile, image in drawn.items() if tile.turns == tiles[0].turns}
        shown = [tile for tile in tiles if tile in kept]
        if len(shown) < len(tiles):
            others = [tile for tile in kept if tile.scale != tiles[0].scale]
            shown = [tile for tile in others if tile.scale == others[-1].scale] + shown
        painter.save()
        painter.setWorldTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
        x, y = round(corner.x() * ratio), round(corner.y() * ratio)
        for tile in shown:
            image, grow = kept[tile], tiles[0].scale / tile.scale
            box = QRectF(
                x + tile.left * grow, y + tile.top * grow, image.width() * grow, image.height() * grow
            )
            painter.drawImage(box, image)
        painter.restore()
