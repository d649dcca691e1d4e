"""The bar across the top: the commonest commands, with the recall slider between them."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QToolBar, QToolButton

from reviewer.gui.common.icons import icon
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.recall_slider import RecallSlider
from reviewer.gui.window.review_state import ReviewState

_ROOMY = 1340  # Pixels, before scaling.


class TopBar(QToolBar):
    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__("Commands")
        self._icons: list[tuple[QAction, str]] = []
        self.setMovable(False)
        self.setIconSize(QSize(16, 16))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.recall = RecallSlider(review_state, commands)
        self._offer(commands.open, "Open…", "open")
        self._offer(commands.export, "Export…", "export")
        self._offer(commands.teach, "Teach…", "teach")
        self._offer(commands.undo, "Undo", "undo")
        self._offer(commands.redo, "Redo", "redo")
        self.addWidget(self.recall)
        self._offer(commands.mark, "Mark a clause", "mark")
        self._offer(commands.search, "Search", "search")
        self._offer(commands.shortcuts, "Keys", "keys")
        self._spare = (commands.undo, commands.redo, commands.search, commands.shortcuts)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Hides the best-known icons' labels on a small screen, so that the slider keeps its own."""
        narrow = event.size().width() < _ROOMY
        for button in map(self.widgetForAction, self._spare):
            if isinstance(button, QToolButton):
                style = Qt.ToolButtonStyle.ToolButtonIconOnly if narrow else self.toolButtonStyle()
                button.setToolButtonStyle(style)
        super().resizeEvent(event)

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
