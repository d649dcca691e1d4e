"""Colours and style, following the system's light or dark theme."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Colours:
    window: str
    base: str
    button: str
    hover: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    chosen: str  # Behind the current row of a list.
    good: str
    bad: str
    warning: str
    warning_fill: str


LIGHT = Colours(
    window="#f3f4f6",
    base="#ffffff",
    button="#ffffff",
    hover="#e8ebf0",
    line="#d0d4db",
    text="#1b1f27",
    muted="#5a6270",
    accent="#1f5fb4",
    on_accent="#ffffff",
    chosen="#dce9fb",
    good="#17713d",
    bad="#b3261e",
    warning="#875200",
    warning_fill="#fff3d6",
)
DARK = Colours(
    window="#26292f",
    base="#1c1e23",
    button="#33373f",
    hover="#3b404a",
    line="#464b56",
    text="#e8eaee",
    muted="#a5acb9",
    accent="#7db1f7",
    on_accent="#10151c",
    chosen="#27405f",
    good="#62cd8e",
    bad="#ff9289",
    warning="#f2c261",
    warning_fill="#413417",
)

_STYLE = """
QLabel[role~="small"] {{ color: {c.muted}; font-size: {small}pt; }}
QLabel[role~="muted"] {{ color: {c.muted}; }}
QLabel[role~="warning"] {{ color: {c.warning}; }}
QLabel[role~="bad"] {{ color: {c.bad}; }}
QLabel[role~="good"] {{ color: {c.good}; }}
QLabel[role="link"] {{ color: {c.accent}; }}
QLabel[role="strong"], QCheckBox[role="strong"] {{ font-weight: 600; }}
QLabel[role="keycap"] {{
    color: {c.muted}; font-size: {small}pt; border: 1px solid {c.line}; border-radius: 3px; }}
QLabel[role="key"] {{ color: {c.accent}; font-weight: 600; }}
QLabel[role="title"] {{ font-size: {title}pt; font-weight: 600; }}
QPushButton {{ background: {c.button}; border: 1px solid {c.line}; border-radius: 5px; padding: 4px 10px; }}
QPushButton:hover {{ background: {c.hover}; }}
QPushButton:focus {{ border-color: {c.accent}; }}
QPushButton:flat {{ background: transparent; color: {c.accent}; padding: 0 4px; }}
QPushButton:flat:!focus {{ border-color: transparent; }}
QPushButton:checked {{ background: {c.chosen}; border-color: {c.accent}; }}
QPushButton:disabled {{ background: transparent; }}
QPushButton:default {{ background: {c.accent}; border-color: {c.accent}; color: {c.on_accent}; }}
QPushButton:default:focus {{ border-color: {c.text}; }}
QPushButton:default:disabled {{ background: transparent; border-color: {c.line}; color: {c.muted}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QDialogButtonBox QPushButton {{ min-width: 64px; }}
QToolBar {{ border: 0; border-bottom: 1px solid {c.line}; padding: 2px 6px; spacing: 2px; }}
QToolBar > QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 5px 6px; }}
QToolBar > QToolButton:hover {{ background: {c.hover}; }}
QToolBar > QToolButton:focus {{ border-color: {c.accent}; }}
QStatusBar {{ border-top: 1px solid {c.line}; }}
QStatusBar::item {{ border: 0; }}
QStatusBar QPushButton {{ padding: 1px 10px; }}
#switch QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 1px 8px; }}
#switch QToolButton:hover {{ background: {c.hover}; }}
#switch QToolButton:checked {{ background: {c.chosen}; border-color: {c.line}; }}
#switch QToolButton:focus {{ border-color: {c.accent}; }}
QProgressBar {{ background: {c.line}; border: 0; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {c.accent}; border-radius: 3px; }}
QSplitter::handle {{ background: {c.line}; }}
QTabWidget::pane {{ border: 0; border-top: 1px solid {c.line}; }}
QTabBar::tab {{ border: 0; border-bottom: 2px solid transparent; padding: 7px 12px; color: {c.muted}; }}
QTabBar::tab:selected {{ border-bottom-color: {c.accent}; color: {c.text}; }}
#banner {{ background: {c.warning_fill}; border-bottom: 1px solid {c.line}; }}
#paper {{ border: 1px solid {c.line}; }}
#paper QLabel {{ background: {c.base}; }}
#prompt {{ background: {c.chosen}; border-bottom: 1px solid {c.line}; }}
#card QPushButton {{ padding: 3px 8px; }}
#ticks::item {{ padding: 3px 2px; }}
#card {{ border-top: 1px solid {c.line}; }}
#summary, #facts {{ background: {c.base}; }}
#summary {{ border-left: 3px solid {c.base}; }}
#summary[current="yes"] {{ border-left-color: {c.accent}; }}
#heading {{ border-top: 1px solid {c.line}; border-bottom: 1px solid {c.line}; }}
#heading QPushButton[due="yes"] {{ background: {c.accent}; color: {c.on_accent}; }}
#heading QPushButton {{ padding: 2px 9px; }}
#clause {{ background: {c.base}; border-top: 1px solid {c.line}; border-bottom: 1px solid {c.line};
    border-left: 3px solid {c.accent}; }}
#clause QPushButton:!flat {{ padding: 3px 7px; }}
#clause QPushButton:flat {{ padding: 1px 4px; }}
QPushButton#main:enabled {{ background: {c.accent}; border-color: {c.accent}; color: {c.on_accent}; }}
#answer, #clause QPushButton#answer {{
    background: {c.base}; border: 1px solid {c.hover}; border-radius: 4px; padding: 1px 5px; }}
QPushButton#answer:!checked {{ color: {c.muted}; }}
QPushButton#answer:checked {{ color: {c.text}; }}
QLineEdit#answer[look="proposed"] {{ border: 1px dashed {c.muted}; }}
QPushButton#answer[look="proposed"]:checked, #clause QPushButton#answer[look="proposed"]:checked {{
    background: {c.hover}; border: 1px dashed {c.muted}; }}
QLineEdit#answer[look="settled"], QPushButton#answer[look="settled"]:checked,
#clause QPushButton#answer[look="settled"]:checked {{ background: {c.chosen}; border: 1px solid {c.chosen}; }}
#summary #answer[look]:focus, #clause QWidget#answer[look]:focus:enabled:!flat {{
    border: 2px solid {c.accent}; padding: 0 4px; }}
#target {{ background: {c.base}; border: 2px dashed {c.line}; border-radius: 14px; }}
#target QPushButton {{ padding: 8px 16px; }}
"""
# Fusion outlines these in a darker shade of the window, which cannot be seen in the dark.
_DARK_STYLE = """
QRadioButton::indicator, QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {{
    width: 12px; height: 12px; background: {c.base}; border: 1px solid {c.muted}; }}
QRadioButton::indicator {{ border-radius: 7px; }}
QRadioButton::indicator:checked {{ background: {c.accent}; border-color: {c.text}; }}
"""


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def follow_system(application: QApplication) -> None:
    application.setStyle("Fusion")
    hints = application.styleHints()
    hints.colorSchemeChanged.connect(lambda scheme: apply(application, scheme == Qt.ColorScheme.Dark))
    apply(application, hints.colorScheme() == Qt.ColorScheme.Dark)


def apply(application: QApplication, dark: bool) -> None:
    c = DARK if dark else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.button), QColor(c.window))
    for colour, roles in (
        (c.base, (role.Base, role.ToolTipBase)),
        (c.window, (role.AlternateBase,)),
        (c.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (c.muted, (role.PlaceholderText,)),
        (c.accent, (role.Highlight, role.Accent, role.Link)),
        (c.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(c.muted)
    faded.setAlpha(150)
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    application.setPalette(palette)
    style = _STYLE + _DARK_STYLE * dark
    points = application.font().pointSize()
    application.setStyleSheet(style.format(c=c, title=round(points * 1.6), small=round(points * 0.9)))
