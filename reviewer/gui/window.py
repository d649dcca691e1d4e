"""The main window: lays the panes out, and passes the focus among them."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QMainWindow,
    QMessageBox,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from reviewer.app.matters import data_folder
from reviewer.gui import dialogs, help
from reviewer.gui.answers import Answers
from reviewer.gui.clause_pane import ClausePane
from reviewer.gui.commands import Commands
from reviewer.gui.compare_page import ComparePage
from reviewer.gui.concluding import Concluding
from reviewer.gui.contract_bar import ContractBar
from reviewer.gui.crashes import CrashReporter
from reviewer.gui.deciding import Deciding
from reviewer.gui.desk import DOCUMENT, Desk
from reviewer.gui.exporting import Exporting
from reviewer.gui.file_pane import FilePane
from reviewer.gui.grid.page import GRID, GridPage
from reviewer.gui.history_view import HistoryView
from reviewer.gui.icons import application_icon
from reviewer.gui.opening import Opening
from reviewer.gui.page_pane import PagePane
from reviewer.gui.pages import Pages
from reviewer.gui.parts import Banner, button, column
from reviewer.gui.safekeeping import Safekeeping
from reviewer.gui.search_pane import SearchPane
from reviewer.gui.status import Status
from reviewer.gui.teach.teaching import Teaching
from reviewer.gui.top_bar import TopBar
from reviewer.gui.viewer.outline import Outline
from reviewer.gui.viewer.view import DocumentView
from reviewer.gui.welcome import Welcome
from reviewer.shipped import CLAUSE_MODEL

_SEARCH_WIDTH = 340


class MainWindow(QMainWindow):
    def __init__(self, model: Path = CLAUSE_MODEL) -> None:
        super().__init__()
        self._settings = QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)
        self.setWindowTitle("Reviewer")
        self.setWindowIcon(application_icon())
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # Qt's own would hide the top bar.
        self.crashes = CrashReporter(self)
        self.desk = desk = Desk(self)
        self.view = DocumentView(self)
        self.commands = commands = Commands(self, self.view)
        # These come first, so that the panes find the commands already switched on or off.
        self.opening = Opening(self, desk, commands, model)
        self._deciding = Deciding(self, desk, commands)
        self.exporting = Exporting(self, desk, commands)

        self.pages = Pages(desk, commands)
        self.top_bar = TopBar(desk, commands)
        self.status = Status(desk, commands, self.pages.switch)
        self.teaching = Teaching(self, desk, commands, self.view)
        self.status.insertPermanentWidget(2, self.teaching)
        self.teaching.hide()
        self.welcome, self.files = Welcome(desk, commands), FilePane(desk, commands)
        self.outline = Outline(self.view)
        answers = Answers(self, desk)
        self.grid, self.contract_bar = GridPage(desk, commands, answers), ContractBar(desk, commands, answers)
        self.page = PagePane(desk, commands, self.view)
        self.clauses = ClausePane(desk, commands, self.contract_bar)
        self._concluding = Concluding(self, desk, commands, self.clauses.list, self.grid.sheet)
        self.clauses.card.body.insertWidget(0, self.page.drafts.note)
        self.search, self.compare = SearchPane(desk, commands, self.view), ComparePage(desk)
        self._safekeeping = Safekeeping(self, desk, commands, self.opening)
        self.trouble = Banner(button("Dismiss", lambda: self.trouble.say("")))
        self._noticed_in: object = None
        self._borrowed = 0  # The width that the search has taken from the page.
        self._lay_out()
        self._connect()
        self._restore()

    def _lay_out(self) -> None:
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Files, outline or search")
        self.tabs.addTab(self.files, "Matter")
        self.tabs.addTab(self.outline, "Outline")
        self.tabs.addTab(self.search, "Search")
        self.panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        for pane in (self.tabs, self.page, self.clauses):
            self.panes.addWidget(pane)
        self.panes.setStretchFactor(1, 1)
        self.panes.setFocusProxy(self.clauses)
        self.pages.add(DOCUMENT, self.panes)
        self.pages.add(GRID, self.grid)
        self.pages.add("Compare", self.compare)
        self.screens = QStackedWidget()
        for screen in (QWidget(), self.welcome, self.pages):  # Blank until it is known which is wanted.
            self.screens.addWidget(screen)
        middle = QWidget()
        middle.setLayout(column(self.trouble, self.screens, gap=0))
        self.setCentralWidget(middle)
        self.addToolBar(self.top_bar)
        self.top_bar.hide()
        self.setStatusBar(self.status)

    def _connect(self) -> None:
        desk, c = self.desk, self.commands
        desk.matter_changed.connect(self._show_screen)
        desk.files_changed.connect(self._show_screen)
        desk.matter_changed.connect(self._show_title)
        desk.contract_changed.connect(self._show_title)
        desk.contract_changed.connect(self._offer_password)
        desk.page_changed.connect(self._offer_password)
        desk.added.connect(self._focus_contract)
        desk.noticed.connect(self._notice)
        desk.refused.connect(self._refuse)
        desk.matter_changed.connect(self._forget_notices)
        desk.crashed.connect(self.crashes.report)
        self.files.entered.connect(self._focus_contract)
        for action in (c.next_pane, c.outline, c.by_page, self.view.commands.find):
            action.triggered.connect(lambda: desk.turn_to(DOCUMENT))
        self.search.wanted.connect(lambda: desk.turn_to(DOCUMENT))
        self.search.wanted.connect(lambda: self.tabs.setCurrentWidget(self.search))
        self.tabs.currentChanged.connect(self._make_room)
        c.history.triggered.connect(lambda: HistoryView(self, desk).open())
        c.quit.triggered.connect(self.close)
        c.next_pane.triggered.connect(self._focus_next_pane)
        c.outline.triggered.connect(self._turn_outline)
        c.shortcuts.triggered.connect(lambda: help.show_shortcuts(self, c))
        c.accuracy.triggered.connect(
            lambda: help.show_accuracy(self, desk.review.card, desk.setting) if desk.review else None
        )
        c.about.triggered.connect(lambda: help.show_about(self))

    def start(self, paths: list[Path]) -> None:
        """Call it once the window is showing."""
        self.opening.open_paths(paths)
        self.view.warm_up()

    def _show_screen(self) -> None:
        screen = self.pages if self.desk.files else self.welcome
        if screen is not self.screens.currentWidget():
            self.top_bar.setVisible(screen is self.pages)
            self.pages.offer(screen is self.pages)
            self.desk.turn_to(DOCUMENT)
            self.screens.setCurrentWidget(screen)
            (self.clauses if screen is self.pages else screen).setFocus()

    def _refuse(self, heading: str, cause: str) -> None:
        self._show_screen()  # Still blank if it was the first matter that would not open.
        # Keys pressed ahead of a full disk all fail alike, and one message tells of them all.
        if not any(box.isVisible() and box.text().endswith(cause) for box in self.findChildren(QMessageBox)):
            dialogs.tell(self, heading, cause)

    def _notice(self, message: str) -> None:
        earlier = [line for line in self.trouble.words.text().splitlines() if line != message]
        self.trouble.say("\n".join([*earlier[-2:], message]))

    def _forget_notices(self) -> None:
        """They were about the matter that has been put away."""
        if self._noticed_in is not self.desk.review:
            self._noticed_in = self.desk.review
            self.trouble.say("")

    def _show_title(self) -> None:
        review, file = self.desk.review, self.desk.file
        names = [*(each.name for each in (file, review) if each), "Reviewer"]
        self.setWindowTitle(" – ".join(names).replace("[*]", "[*][*]"))  # Qt reads a single one as a marker.

    def _focus_contract(self) -> None:
        file = self.desk.file
        if self.desk.page == DOCUMENT:
            (self.page if file and file.state in ("locked", "failed") else self.clauses).setFocus()

    def _offer_password(self) -> None:
        """Typing a password must never reach the one-letter commands, nor they the password box."""
        file, focus = self.desk.file, self.focusWidget()
        if file and file.state == "locked" and self.desk.page == DOCUMENT:
            if focus is not self.files.list:
                self.page.setFocus()
        elif focus and self.page.unopened.isAncestorOf(focus):
            self.clauses.setFocus()

    def _focus_next_pane(self) -> None:
        panes, focus = [self.tabs.currentWidget(), self.page, self.clauses], self.focusWidget()
        here = next(
            (n for n, pane in enumerate(panes) if focus and (pane is focus or pane.isAncestorOf(focus))), -1
        )
        panes[(here + 1) % len(panes)].setFocus()

    def _make_room(self) -> None:
        """Search results need a wider pane than names do."""
        searching = self.tabs.currentWidget() is self.search
        left, middle, right = self.panes.sizes()
        extra = max(_SEARCH_WIDTH - left, 0) if searching else -self._borrowed
        self._borrowed = max(extra, 0)
        if extra:
            self.panes.setSizes([left + extra, middle - extra, right])

    def _turn_outline(self) -> None:
        opening = self.tabs.currentWidget() is not self.outline
        self.tabs.setCurrentWidget(self.outline if opening else self.files)
        (self.outline if opening else self.clauses).setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            # Taking the proposed action could be a move, after which the file manager deletes the original.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.opening.open_paths(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        )

    def _restore(self) -> None:
        saved: Any = self._settings  # Its values have the type of their defaults.
        if not self.restoreGeometry(saved.value("geometry", b"")):
            self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize() - QSize(0, 32)))
        self.panes.setSizes([240, self.width() - 240 - 400, 400])
        self.panes.restoreState(saved.value("panes", b""))
        self.clauses.restoreState(saved.value("clauses", b""))
        self.tabs.setCurrentIndex(saved.value("tab", 0, int))
        self.view.zoom = saved.value("zoom", 0, float) or None

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.exporting.busy:
            event.ignore()
            self.exporting.ask_to_stop(self.close)
            return
        saved = self._settings
        if self.tabs.currentWidget() is self.search:  # A search is not kept.
            self.tabs.setCurrentWidget(self.files)
        saved.setValue("geometry", self.saveGeometry())
        if self.screens.currentWidget() is self.pages:
            saved.setValue("panes", self.panes.saveState())
            saved.setValue("clauses", self.clauses.saveState())
        saved.setValue("tab", self.tabs.currentIndex())
        saved.setValue("zoom", self.view.zoom or 0)
        saved.sync()
        self.page.remember_place()
        earlier = self.findChildren(QMessageBox)
        self.desk.close()
        for box in set(self.findChildren(QMessageBox)).difference(earlier):
            box.exec()  # What closing had to say would otherwise go with the window.
        self.view.shut_down()
        super().closeEvent(event)
