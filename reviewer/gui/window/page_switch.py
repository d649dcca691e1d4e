"""The ways of looking at a matter, and the switch between them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QStackedWidget, QToolButton, QWidget

from reviewer.gui.common.widgets import keys_of, row
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState


class PageSwitch(QStackedWidget):
    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self._review_state, self._commands = review_state, commands
        self._pages: dict[str, tuple[QWidget, QAction]] = {}
        self._group = QActionGroup(self)
        self._buttons = row(gap=2, margins=(4, 0, 8, 0))
        self.switch = QWidget()
        self.switch.setObjectName("switch")
        self.switch.setLayout(self._buttons)
        self.switch.hide()
        review_state.page_changed.connect(self._turn)

    def add(self, name: str, page: QWidget) -> None:
        action = QAction(name, self._group, checkable=True, checked=name == self._review_state.page)
        action.setShortcut(QKeySequence(f"Ctrl+{len(self._pages) + 1}"))
        action.setToolTip(f"{name} ({keys_of(action)})")
        action.triggered.connect(lambda: self._review_state.turn_to(name))
        self._commands.add_page(action)
        button = QToolButton()
        button.setDefaultAction(action)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._buttons.addWidget(button)
        self._pages[name] = page, action
        self.addWidget(page)

    def offer(self, offered: bool) -> None:
        """Shows or hides the switch. A matter with no files has no use for it."""
        self.switch.setVisible(offered)
        self._group.setEnabled(offered)

    def _turn(self) -> None:
        page, action = self._pages[self._review_state.page]
        action.setChecked(True)
        self.setCurrentWidget(page)
        page.setFocus()
