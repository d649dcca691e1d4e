"""The middle pane: keeps the document view showing the desk's contract and highlights."""

from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from reviewer.app.events import Glimpsed
from reviewer.gui import wording
from reviewer.gui.commands import Commands
from reviewer.gui.decision_bar import DecisionBar
from reviewer.gui.desk import Desk
from reviewer.gui.drafts import Drafts
from reviewer.gui.parts import Banner, button, column
from reviewer.gui.selecting import Selecting
from reviewer.gui.unopened import Unopened
from reviewer.gui.viewer.highlights import Highlight as Painted
from reviewer.gui.viewer.view import DocumentView
from reviewer.matter.files import NOT_ENGLISH
from reviewer.matter.highlights import Highlight


def _painted(highlight: Highlight) -> Painted:
    words = f"{wording.spelled(highlight.clause)} ({wording.standing(highlight)})"
    return Painted(highlight.key, highlight.start, highlight.end, wording.look(highlight), words)


class PagePane(QWidget):
    def __init__(self, desk: Desk, commands: Commands, view: DocumentView) -> None:
        super().__init__()
        self._desk, self._commands, self._view = desk, commands, view
        self._file_id: int | None = None  # Of the document in the view.
        self._original: bytes | None = None
        self._painted: dict[str, tuple[Highlight, Painted]] = {}  # There can be thousands, and few change.
        self._beyond: str | None = None  # A candidate from below the slider, painted while it is current.
        self._locate = button("Locate…", commands.relink.trigger)
        self.notice, self.selecting = Banner(self._locate), Selecting(desk, commands, view)
        self.drafts = Drafts(desk, commands, view)
        self.unopened, self.bar = Unopened(desk, commands), DecisionBar(desk, commands)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.unopened)
        self._stack.addWidget(view)
        self.setLayout(column(self.notice, self.drafts, self.selecting, self._stack, gap=0))
        view.set_action_bar(self.bar)

        desk.contract_changed.connect(self._show_contract)
        desk.glimpsed.connect(self._show_glimpse)
        desk.listing_changed.connect(self._show_highlights)
        desk.current_changed.connect(self._show_current)
        view.highlight_clicked.connect(lambda key: desk.choose(key, reveal=False))
        view.context_menu_requested.connect(self._fill_menu)
        view.position_changed.connect(self.remember_place)

    def _show_contract(self) -> None:
        contract, view = self._desk.contract, self._view
        if not contract:
            self._file_id = self._original = None
            self._painted.clear()
            view.clear()
        elif (contract.file.id, contract.original) != (self._file_id, self._original):
            self._file_id, self._original = contract.file.id, contract.original
            position = (contract.place or {}).get("position", 0)
            view.show_document(
                contract.document, contract.file.name, contract.original, contract.password, position
            )
        elif contract.document is not view.document:
            view.update_document(contract.document)
        notices = [contract.notice, "" if contract.file.english else NOT_ENGLISH] if contract else []
        self.notice.say(" ".join(filter(None, notices)))
        self._locate.setVisible(bool(contract and contract.notice))
        view.commands.find.setEnabled(contract is not None)
        self._bring_forward(view if contract else self.unopened)

    def _show_glimpse(self, glimpse: Glimpsed) -> None:
        self._file_id, self._original = glimpse.file.id, glimpse.original
        self._view.show_document(glimpse.document, glimpse.file.name, glimpse.original)
        self._bring_forward(self._view)

    def _bring_forward(self, front: QWidget) -> None:
        self._stack.setCurrentWidget(front)
        self.setFocusProxy(front)

    def _show_highlights(self) -> None:
        desk, current = self._desk, self._desk.highlight
        if not desk.listing:
            return
        shown = list(desk.listing.highlights)
        self._beyond = current.key if current and current.level > desk.setting else None
        if current and self._beyond:
            shown.append(current)
        painted = self._painted
        for each in shown:
            if each.key not in painted or painted[each.key][0] is not each:
                old, made = painted.get(each.key, (None, None))
                painted[each.key] = each, made if made and old == each else _painted(each)
        self._view.set_highlights([painted[each.key][1] for each in shown if each.start < each.end])
        self._point_at_current(reveal=False)

    def _show_current(self, reveal: bool) -> None:
        current = self._desk.highlight
        if self._beyond or (current and current.level > self._desk.setting):
            self._show_highlights()
        self._point_at_current(reveal)
        self.remember_place()

    def _point_at_current(self, reveal: bool) -> None:
        current = self._desk.highlight
        self.bar.refresh()
        self._view.set_current(current.key if current and current.start < current.end else None, reveal)

    def remember_place(self) -> None:
        desk = self._desk
        if desk.review and desk.contract and self._file_id is not None:
            desk.review.remember_place(self._file_id, {"position": self._view.position(), "key": desk.key})

    def _fill_menu(self, menu: QMenu, key: str | None) -> None:
        menu.addSeparator()
        menu.addAction(self._commands.mark)
        if key is not None and key == self._desk.key:
            menu.addSeparator()
            menu.addActions([action for action in self._commands.for_highlight if action.isEnabled()])
