"""The bar across the top: the commonest commands, the slider, the playbook, the client and the search box."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QToolBar, QWidget

from reviewer.gui.common.icons import icon
from reviewer.gui.common.widgets import row
from reviewer.gui.playbooks.chooser import PlaybookChoice
from reviewer.gui.window.acting_for import ActingForButton
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.recall_slider import RecallSlider
from reviewer.gui.window.review_state import ReviewState


class TopBar(QToolBar):
    def __init__(self, review_state: ReviewState, commands: Commands, search: QLineEdit) -> None:
        super().__init__("Commands")
        self._icons: list[tuple[QAction, str]] = []
        self.setMovable(False)
        self.setIconSize(QSize(16, 16))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.recall = RecallSlider(review_state, commands)
        self._offer(commands.open, "Open…", "open")
        self._offer(commands.export, "Export…", "export")
        self._offer(commands.teach, "Teach…", "teach")
        self.addWidget(self.recall)
        search.setMinimumWidth(12 * self.fontMetrics().averageCharWidth())
        search.setMaximumWidth(30 * self.fontMetrics().averageCharWidth())
        self._icons.append(
            (search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition), "search")
        )
        self.playbook = PlaybookChoice(review_state, commands)
        self.acting_for = ActingForButton(review_state, commands)
        matter = QWidget()
        matter.setLayout(row(self.playbook, self.acting_for, search, gap=8, margins=(0, 2, 2, 2)))
        matter.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.addWidget(matter)

    def _offer(self, action: QAction, words: str, picture: str) -> None:
        action.setIconText(f" {words}")  # The style leaves no gap after the icon.
        action.setIcon(icon(picture))
        action.setIconVisibleInMenu(False)
        self._icons.append((action, picture))
        self.addAction(action)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            for action, picture in self._icons:
                action.setIcon(icon(picture))
        super().changeEvent(event)
