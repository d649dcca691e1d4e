"""The colours of the page, on light and on dark paper."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QPalette


@dataclass(frozen=True)
class Paper:
    dark: bool
    fill: QColor
    ink: QColor
    faint: QColor
    rule: QColor
    link: QColor
    inserted: QColor
    deleted: QColor
    note: QColor
    comment: QColor
    alarm: QColor


def _paper(dark: bool, names: str) -> Paper:
    return Paper(dark, *(QColor(name) for name in names.split()))


LIGHT = _paper(False, "#ffffff #16181c #5b616b #b4b9c1 #1558c0 #0b6b36 #b3261e #f1f2f5 #e8f0fb #fde3df")
DARK = _paper(True, "#1e2024 #e4e6ea #a4aab4 #555b65 #8ab4f8 #7fd69f #f2998f #2b2e34 #223047 #55231f")


def is_dark(palette: QPalette) -> bool:
    return palette.color(QPalette.ColorRole.Window).lightness() < 128


def paper_for(palette: QPalette) -> Paper:
    return DARK if is_dark(palette) else LIGHT


def backdrop_colour(palette: QPalette) -> QColor:
    """Returns the colour around the paper."""
    return QColor("#121315" if is_dark(palette) else "#dfe2e7")


# The strong colour of a mark, then its wash over the words: on light paper, and on dark.
_MARKS = {
    "undecided": ("#8f5a00", "#fff2b8", "#f0b840", "#3a2f08"),
    "accepted": ("#1a7f45", "#d3f2dc", "#5ccb8a", "#0b3319"),
    "rejected": ("#6b717b", "#eeeff1", "#9aa0aa", "#141516"),
    "flagged": ("#c5301f", "#ffdcd3", "#ff8a78", "#45160e"),
    "extent": ("#1558c0", "#f5f8fe", "#8ab4f8", "#06090f"),
    "selection": ("#1558c0", "#b3d3ff", "#8ab4f8", "#143c78"),
    "match": ("#00798a", "#a8eef5", "#55d6e6", "#05454d"),
}


def strong(mark: str, dark: bool) -> QColor:
    return QColor(_MARKS[mark][2 * dark])


def wash(mark: str, dark: bool) -> QColor:
    return QColor(_MARKS[mark][2 * dark + 1])
