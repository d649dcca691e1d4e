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

from reviewer.app.matters.recent import data_folder, told_apart
from reviewer.gui.common import dialogs
from reviewer.gui.common.icons import application_icon
from reviewer.gui.common.widgets import Banner, button, column
from reviewer.gui.compare.page import ComparePage
from reviewer.gui.document.clause_pane import ClausePane
from reviewer.gui.document.contract_actions import ContractActions
from reviewer.gui.document.page_pane import PagePane
from reviewer.gui.drafts.changes_pane import ChangesPane
from reviewer.gui.export.command import ExportCommand
from reviewer.gui.grid.page import GRID, GridPage
from reviewer.gui.markup.proposals_bar import ProposalsBar
from reviewer.gui.teach.status_button import TrainingButton
from reviewer.gui.team.team_bar import TeamBar
from reviewer.gui.viewer.outline import Outline
from reviewer.gui.viewer.view import DocumentView
from reviewer.gui.window import help
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.crash_dialog import CrashReporter
from reviewer.gui.window.file_commands import FileCommands
from reviewer.gui.window.file_pane import FilePane
from reviewer.gui.window.history_view import HistoryView
from reviewer.gui.window.page_switch import PageSwitch
from reviewer.gui.window.recovery import Recovery
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.gui.window.search_pane import SearchPane
from reviewer.gui.window.status_bar import StatusBar
from reviewer.gui.window.top_bar import TopBar
from reviewer.gui.window.welcome import Welcome
from reviewer.shipped import CLAUSE_MODEL

_SEARCH_WIDTH, _OUTLINE_WIDTH = 340, 290


class MainWindow(QMainWindow):
    def __init__(self, model: Path = CLAUSE_MODEL) -> None:
        super().__init__()
        self._settings = QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)
        self.setWindowTitle("Reviewer")
        self.setWindowIcon(application_icon())
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # Qt's own would hide the top bar.
        self.crashes = CrashReporter(self)
        self.review_state = review_state = ReviewState(self)
        self.view = DocumentView(self)
        self.commands = commands = Commands(self, self.view)
        # These come first, so that the panes find the commands already switched on or off.
        self.opening = FileCommands(self, review_state, commands, model)
        self.clauses = ClausePane(review_state, commands)
        self.exporting = ExportCommand(
            self,
            review_state,
            commands,
            lambda: self.grid.sheet.cells.arranged if review_state.page == GRID else None,
        )

        self.pages = PageSwitch(review_state, commands)
        self.status = StatusBar(review_state, commands, self.pages.switch)
        self.teaching = TrainingButton(self, review_state, commands, self.view)
        self.status.insertPermanentWidget(2, self.teaching)
        self.teaching.hide()
        self.welcome, self.files = Welcome(review_state, commands), FilePane(review_state, commands)
        self.outline = Outline(self.view)
        self.grid = GridPage(review_state, commands)
        self.page = PagePane(review_state, commands, self.view)
        self.changes = ChangesPane(review_state, self.view)
        self.markup = ProposalsBar(review_state, commands, self.view, self.clauses)
        self.page.bars.addWidget(self.markup)
        self.markup.export_wanted.connect(self.exporting.export_markup)
        self.clauses.verdicts.wording_wanted.connect(self.markup.propose_for)
        self._contract_actions = ContractActions(
            self, review_state, commands, self.clauses.list, self.grid.sheet
        )
        self.clauses.add_to_card(self.page.drafts.note)
        # After the page, which must show a contract before the search can point into it.
        self.search = SearchPane(review_state, commands, self.view)
        self.top_bar = TopBar(review_state, commands, self.search.field)
        self.compare = ComparePage(review_state)
        self._recovery = Recovery(self, review_state, commands, self.opening)
        self.team = TeamBar(self, review_state, commands, self.opening)
        self._matter_title = ""
        self.trouble = Banner(button("Dismiss", lambda: self.trouble.say("")))
        self._noticed_in: object = None
        self._borrowed = 0  # The width that the search or the outline has taken from the page.
        self._lay_out()
        self._connect()
        self._restore()

    def _lay_out(self) -> None:
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Files, outline, search or changes")
        self.tabs.addTab(self.files, "Matter")
        self.tabs.addTab(self.outline, "Outline")
        self.tabs.addTab(self.search, "Search")
        self.tabs.setTabVisible(self.tabs.addTab(self.changes, "Changes"), False)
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
        middle.setLayout(column(self.trouble, self.team, self.screens, gap=0))
        self.setCentralWidget(middle)
        self.addToolBar(self.top_bar)
        self.top_bar.hide()
        self.setStatusBar(self.status)

    def _connect(self) -> None:
        review_state, c = self.review_state, self.commands
        review_state.matter_changed.connect(self._show_screen)
        review_state.files_changed.connect(self._show_screen)
        review_state.matter_changed.connect(self._name_matter)
        review_state.contract_changed.connect(self._show_title)
        review_state.contract_changed.connect(self._offer_password)
        review_state.page_changed.connect(self._offer_password)
        review_state.added.connect(self._focus_contract)
        review_state.noticed.connect(self._notice)
        review_state.refused.connect(self._refuse)
        review_state.matter_changed.connect(self._forget_notices)
        review_state.crashed.connect(self.crashes.report)
        self.files.entered.connect(self._focus_contract)
        for action in (c.next_pane, c.outline, self.view.commands.find):
            action.triggered.connect(lambda: review_state.turn_to(DOCUMENT))
        self.search.wanted.connect(lambda: review_state.turn_to(DOCUMENT))
        self.search.wanted.connect(lambda: self.tabs.setCurrentWidget(self.search))
        self.search.dismissed.connect(self._leave_search)
        self.tabs.currentChanged.connect(self._make_room)
        self.page.drafts.compared.connect(self.changes.show_redraft)
        self.page.drafts.earlier_judged.connect(self.clauses.verdicts.set_earlier)
        self.changes.offered.connect(self._offer_changes)
        c.draft_changes.triggered.connect(self._show_changes)
        c.history.triggered.connect(lambda: HistoryView(self, review_state).open())
        c.quit.triggered.connect(self.close)
        c.next_pane.triggered.connect(self._focus_next_pane)
        c.outline.triggered.connect(self._turn_outline)
        c.shortcuts.triggered.connect(lambda: help.show_shortcuts(self, c))
        c.accuracy.triggered.connect(
            lambda: (
                help.show_accuracy(self, review_state.review.card, review_state.setting)
                if review_state.review
                else None
            )
        )
        c.about.triggered.connect(lambda: help.show_about(self))

    def start(self, paths: list[Path]) -> None:
        """Opens the first paths. Call it once the window is showing."""
        self.opening.open_paths(paths)
        self.view.warm_up()

    def _show_screen(self) -> None:
        screen = self.pages if self.review_state.files else self.welcome
        if screen is not self.screens.currentWidget():
            self.top_bar.setVisible(screen is self.pages)
            self.pages.offer(screen is self.pages)
            self.review_state.turn_to(DOCUMENT)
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
        """Clears the notices, which were about the matter that has been closed."""
        if self._noticed_in is not self.review_state.review:
            self._noticed_in = self.review_state.review
            self.trouble.say("")

    def _name_matter(self) -> None:
        review = self.review_state.review
        self._matter_title = told_apart(review.name, review.path) if review else ""
        self._show_title()

    def _show_title(self) -> None:
        file = self.review_state.file
        names = filter(None, (file.name if file else "", self._matter_title, "Reviewer"))
        self.setWindowTitle(" – ".join(names).replace("[*]", "[*][*]"))  # Qt reads a single one as a marker.

    def _focus_contract(self) -> None:
        file = self.review_state.file
        if self.review_state.page == DOCUMENT:
            (self.page if file and file.state in ("locked", "failed") else self.clauses).setFocus()

    def _offer_password(self) -> None:
        """Moves the focus so that a password never reaches the one-letter commands, nor they its box."""
        file, focus = self.review_state.file, self.focusWidget()
        if file and file.state == "locked" and self.review_state.page == DOCUMENT:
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

    def _leave_search(self) -> None:
        if self.tabs.currentWidget() is self.search:
            self.tabs.setCurrentWidget(self.files)
        if page := self.pages.currentWidget():
            page.setFocus()

    def _offer_changes(self, offered: bool) -> None:
        if not offered and self.tabs.currentWidget() is self.changes:
            self.tabs.setCurrentWidget(self.files)

    def _show_changes(self) -> None:
        self.review_state.turn_to(DOCUMENT)
        self.tabs.setTabVisible(self.tabs.indexOf(self.changes), True)
        self.tabs.setCurrentWidget(self.changes)
        self.changes.start()

    def _make_room(self) -> None:
        """Resizes the left pane, since search results and the outline need more width than names do."""
        front = self.tabs.currentWidget()
        if front is not self.changes:  # A fourth tab does not fit the narrow pane.
            self.tabs.setTabVisible(self.tabs.indexOf(self.changes), False)
        is_wide = front in (self.search, self.changes)
        wanted = _SEARCH_WIDTH if is_wide else _OUTLINE_WIDTH if front is self.outline else 0
        left, middle, right = self.panes.sizes()
        extra = max(wanted - left, -self._borrowed)
        self._borrowed += extra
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
        self.tabs.setCurrentIndex(saved.value("tab", 0, int))
        self.view.zoom = saved.value("zoom", 0, float) or None

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.exporting.busy:
            event.ignore()
            self.exporting.ask_to_stop(self.close)
            return
        saved = self._settings
        outlining = self.tabs.currentWidget() is self.outline  # A search is not kept.
        self.tabs.setCurrentWidget(self.files)  # Gives back the width that was borrowed.
        saved.setValue("geometry", self.saveGeometry())
        if self.screens.currentWidget() is self.pages:
            saved.setValue("panes", self.panes.saveState())
        saved.setValue("tab", self.tabs.indexOf(self.outline if outlining else self.files))
        saved.setValue("zoom", self.view.zoom or 0)
        saved.sync()
        self.page.remember_place()
        earlier = self.findChildren(QMessageBox)
        self.review_state.close()
        for box in set(self.findChildren(QMessageBox)).difference(earlier):
            box.exec()  # What closing had to say would otherwise go with the window.
        self.view.shut_down()
        super().closeEvent(event)
