"""Line icons, drawn in the theme's colours."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from reviewer.gui.common.theme import colours
from reviewer.shipped import RESOURCES

_RING = "M8 1.5a6.5 6.5 0 1 0 .01 0z"

# Each is a path on a 16-unit square, and the name of its colour.
_ICONS = {
    "open": ("M1.5 13V3h4.5l1.5 2h5.5v2M1.5 13l2-6H15l-2 6z", "text"),
    "export": ("M8 10.5V2M5 4.8L8 2l3 2.8M2.5 9v5h11V9", "text"),
    "search": ("M6.8 2a4.8 4.8 0 1 0 .01 0zM10.3 10.3L14.2 14.2", "text"),
    "mark": ("M10.5 2l3.5 3.5-6.5 6H4.5v-3zM2 14.5h12", "text"),
    "teach": ("M1 6l7-3.5L15 6 8 9.5zM4 7.8v3.7c2.4 2 5.6 2 8 0V7.8M15 6v4", "text"),
    "closed": ("M6 4l4 4-4 4", "muted"),
    "opened": ("M4 6l4 4 4-4", "muted"),
    "file": ("M3.5 1.5h6l3 3v10h-9zM6 8h4M6 11h4", "muted"),
    "waiting": (_RING + "M8 4.5V8l2.5 1.5", "muted"),
    "locked": ("M3.5 7h9v7h-9zM5.5 7V4.5a2.5 2.5 0 0 1 5 0V7", "warning"),
    "warning": ("M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1", "warning"),
    "failed": (_RING + "M8 4.5v4.2M8 11.3v.1", "bad"),
    "nothing": ("M4.5 8h7", "muted"),
    "absent": (_RING + "M3.6 12.4l8.8-8.8", "text"),
    "member": ("M3.5 2v7.5h9M9.5 6.5l3 3-3 3", "muted"),
    "done": (_RING + "M5 8.2l2.2 2.2L11 6", "good"),
}


def icon(name: str) -> QIcon:
    path, colour = _ICONS[name]
    return _drawn(path, getattr(colours(), colour))


@cache
def _drawn(path: str, colour: str) -> QIcon:
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="{path}" fill="none" '
        f'stroke="{colour}" stroke-width="1.4" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    renderer = QSvgRenderer(svg.encode())
    drawn = QIcon()
    for size in (16, 32, 96):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        drawn.addPixmap(pixmap)
    return drawn


def application_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "reviewer.svg"))
