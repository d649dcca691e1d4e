"""Pictures of PDF pages, drawn by another process as they are asked for."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage, QTransform

from reviewer.app.scanning.reader_pool import Renderer
from reviewer.errors import UserError
from reviewer.gui.common.background import LatestJob

KEPT_BYTES = 96 * 2**20


class Tile(NamedTuple):
    """Part of a page. At an ordinary size, the whole of it."""

    page: int
    scale: float  # Device pixels to a point.
    left: int  # In device pixels, on the page as it is shown.
    top: int
    edges: tuple[int, ...]  # Its left, top, right and bottom in device pixels, on the page as it is stored.
    turns: int  # Quarter turns clockwise, from stored to shown.


class _File(NamedTuple):
    data: bytes
    password: str | None


class _TileRenderer:
    """The renderer and the file that it has open. Its calls block."""

    def __init__(self) -> None:
        self.renderer = Renderer()
        self._file: _File | None = None

    def draw(self, file: _File, tile: Tile) -> QImage | UserError:
        try:
            if self._file is not file:
                self._file = None
                self.renderer.open(*file)
                self._file = file
            # The clip stops just short of the tile's edges, since the renderer rounds it outward.
            left, top, right, bottom = (
                (edge + nudge) / tile.scale
                for edge, nudge in zip(tile.edges, (0.1, 0.1, -0.1, -0.1), strict=True)
            )
            picture = self.renderer.render(tile.page, tile.scale, (left, top, right, bottom))
        except UserError as error:
            return error
        image = QImage(
            picture.rgb, picture.width, picture.height, picture.stride, QImage.Format.Format_RGB888
        )
        return image.convertToFormat(QImage.Format.Format_RGB32).transformed(
            QTransform().rotate(90 * tile.turns)
        )

    def has_open(self, file: _File) -> bool:
        return self._file is file


class TileCache(QObject):
    arrived = Signal()
    refused = Signal()  # The file would not open, so no page of it can be drawn.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.failed: set[int] = set()
        self._tiles = _TileRenderer()
        self._job = LatestJob(self, "page-tiles")
        self._file: _File | None = None
        self._kept: dict[Tile, QImage] = {}  # The oldest come first.
        self._wanted: Sequence[Tile] = ()

    @property
    def busy(self) -> bool:
        return self._job.busy

    def warm_up(self) -> None:
        if not self.busy:
            self._job.run(self._tiles.renderer.start, lambda _: self._next())

    def open(self, data: bytes | None, password: str | None = None) -> None:
        self._job.drop()
        self._file = None if data is None else _File(data, password)
        self._kept, self._wanted, self.failed = {}, (), set()

    def shut_down(self) -> None:
        self.open(None)
        self._tiles.renderer.close()
        self._tiles = _TileRenderer()

    def of_page(self, page: int) -> dict[Tile, QImage]:
        return {tile: image for tile, image in self._kept.items() if tile.page == page}

    def want(self, tiles: Sequence[Tile]) -> None:
        """Sets the tiles to draw in place of the last ones, so that pages scrolled past are never drawn."""
        self._wanted = tiles
        if not self.busy:
            self._next()

    def _next(self) -> None:
        missing = (tile for tile in self._wanted if tile not in self._kept and tile.page not in self.failed)
        if (file := self._file) and (tile := next(missing, None)):
            tiles = self._tiles
            self._job.run(lambda: tiles.draw(file, tile), lambda image: self._keep(file, tile, image))

    def _keep(self, file: _File, tile: Tile, image: QImage | UserError) -> None:
        if isinstance(image, QImage):
            self._kept[tile] = image
            self._trim()
        elif self._tiles.has_open(file):
            self.failed.add(tile.page)
        else:
            self.open(None)
            self.refused.emit()
        self.arrived.emit()
        self._next()

    def _trim(self) -> None:
        size = sum(image.sizeInBytes() for image in self._kept.values())
        for tile in [tile for tile in self._kept if tile not in self._wanted]:
            if size > KEPT_BYTES:
                size -= self._kept.pop(tile).sizeInBytes()
