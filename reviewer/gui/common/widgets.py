"""Small pieces that the panes are built from. Whatever they are given to show stays plain text."""

import html
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from reviewer.gui.common.icons import icon

STRETCH = None


def label(text: str = "", role: str = "", *, wrap: bool = False, centred: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def show_text(target: QLabel, text: str) -> None:
    """Sets a label's text, and hides the label if that is empty."""
    target.setText(text)
    target.setVisible(bool(text))


def tooltip(*lines: str) -> str:
    """Returns tooltip markup with the words escaped, since Qt would otherwise guess whether it is markup."""
    return "".join(f"<p>{html.escape(line)}</p>" for line in lines if line)


def literal(text: str) -> str:
    """Escapes ampersands, which would mark a shortcut key in a button or menu."""
    return text.replace("&", "&&")


def keys_of(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


class _HeldEnterFilter(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return (
            isinstance(event, QKeyEvent)
            and event.isAutoRepeat()
            and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        )


def ignore_held_enter(*widgets: QWidget) -> None:
    """Drops the repeats of a held Enter, which would otherwise answer the next question unread."""
    for widget in widgets:
        widget.installEventFilter(_HeldEnterFilter(widget))


def button(text: str, pressed: Callable[[], object]) -> QPushButton:
    made = QPushButton(text)
    ignore_held_enter(made)
    made.clicked.connect(lambda: pressed())
    return made


def button_for(action: QAction, text: str) -> QPushButton:
    """Returns a button that triggers an action and shows its key, without taking the focus."""
    made = button(f"{text} ({keys_of(action)})", action.trigger)
    made.setAccessibleName(text)
    made.setToolTip(tooltip(action.statusTip()))
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setEnabled(action.isEnabled())
    action.enabledChanged.connect(made.setEnabled)
    return made


def choice(name: str, letters: int) -> QComboBox:
    """Returns a combo box that does not take the focus when clicked."""
    box = QComboBox()
    box.setAccessibleName(name)
    box.setToolTip(name)
    box.setMaxVisibleItems(24)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(letters)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return box


def offer(menu: QMenu, words: str, then: Callable[[], object], ticked: bool | None = None) -> None:
    action = menu.addAction(literal(words))
    if ticked is not None:
        action.setCheckable(True)
        action.setChecked(ticked)
        QActionGroup(menu).addAction(action)  # Which draws it as one of several, and not as a box to tick.
    action.triggered.connect(lambda: then())


def scrolled(body: QWidget, name: str) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(body)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setAccessibleName(name)
    return area


Margins = tuple[int, int, int, int]


def row(*items: QWidget | QLayout | None, gap: int = 6, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, gap, margins)


def column(*items: QWidget | QLayout | None, gap: int = 6, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margins)


def _filled(
    layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], gap: int, margins: Margins
) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


class ElidedLabel(QLabel):
    """One line that is cut short, and never widens the window, however long its text."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)


class IconLabel(QLabel):
    """An icon on its own, which changes colour with the theme."""

    def __init__(self, name: str, size: int = 16) -> None:
        super().__init__()
        self.name = name
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icon(self.name).paint(painter, self.rect())


class Banner(QFrame):
    """A warning across the top of a pane, hidden while there is none."""

    def __init__(self, action: QPushButton | None = None) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.words = label(wrap=True)
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.words.setWordWrap(True)
        layout = row(IconLabel("warning"), gap=8, margins=(10, 6, 10, 6))
        layout.addWidget(self.words, 1)
        if action:
            layout.addWidget(action)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str) -> None:
        self.words.setText(text)
        self.setVisible(bool(text))
