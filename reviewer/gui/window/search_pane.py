"""Asking a question, or searching the whole matter. Moving through the results shows each on the page."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from reviewer.answers.asking.ask import describe_nearness
from reviewer.answers.asking.free_questions import is_question
from reviewer.app.asking.hits import Hit, Results
from reviewer.app.asking.matter_search import MOST_ALIKE
from reviewer.app.review import Review
from reviewer.errors import UserError
from reviewer.gui.common.card_dialogs import list_files
from reviewer.gui.common.card_list import CardList, PassageCard
from reviewer.gui.common.row_list import ListRow
from reviewer.gui.common.widgets import Banner, button, column, label
from reviewer.gui.viewer.view import DocumentView
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.question_bar import EACH_CONTRACT, THESE_WORDS, THIS_CONTRACT, QuestionBar
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter.storage.highlights_by_type import extent
from reviewer.matter.wording import count, excerpt

_HOW = (
    "Type a question in the box above, such as “Who pays for shipping?”, to see the closest passages.\n\n"
    "Or type words, to find every paragraph, header, footer and comment in the matter that has them all. "
    "Put an exact word or phrase in quotation marks."
)
_FAILED = "The search failed."


class SearchPane(QWidget):
    wanted = Signal()  # It has to be brought forward.
    dismissed = Signal()  # Escape was pressed in the field.

    def __init__(self, review_state: ReviewState, commands: Commands, view: DocumentView) -> None:
        super().__init__()
        self._review_state, self._commands, self._view = review_state, commands, view
        self._search: Callable[[Review], Future[Results]] | None = None
        self._like = self._like_from = ""  # The passage that others are like, and its document.
        self._receiver = review_state.receiver(self)
        self.results: Results | None = None
        self._texts: set[tuple[int, str | None, bool, bool]] = set()
        self._going_to: Hit | None = None
        self._scope = THESE_WORDS  # How the box's words are being looked for.
        self._asked_of: tuple[int, int] | None = None  # The file, and the hash of its text.
        self._embedded = 0  # How many contracts had been embedded when the search began.
        # The top bar shows it.
        self.field = QLineEdit(self, placeholderText="Ask or search…", clearButtonEnabled=True)
        self.field.setAccessibleName("Ask a question, or search the whole matter")
        self.question_bar = QuestionBar(review_state, self.field.text, self._teach)
        self.summary, self.list = label(_HOW, "muted", wrap=True), CardList("Passages found", 3)
        self.unsearched = Banner(button("List", self._list_unsearched))
        top = column(self.summary, margins=(8, 8, 8, 8))
        self.setLayout(column(self.question_bar, top, self.unsearched, self.list, gap=0))
        self.setFocusProxy(self.list)
        self.field.installEventFilter(self)
        self._typing = QTimer(self, singleShot=True, interval=300)
        self._changing = QTimer(self, singleShot=True, interval=1000)
        self._preparing = QTimer(self, interval=1000)

        self.field.textChanged.connect(lambda: self._typing.start())
        self.field.textEdited.connect(self._come_forward)
        self.field.returnPressed.connect(self._enter)
        self._typing.timeout.connect(self._find)
        self.question_bar.scope.activated.connect(self._find)
        self._preparing.timeout.connect(self._follow_embedding)
        review_state.question_asked.connect(self._ask_here)
        review_state.contract_changed.connect(self._follow_contract)
        self._changing.timeout.connect(lambda: self._run(again=True))
        self.list.ready.connect(lambda card: self._go_to(card.subject))
        self.list.pressed.connect(lambda index: self.list.chosen.emit(index.row()))
        self.list.entered.connect(lambda: view.area.setFocus())
        commands.search.triggered.connect(self._offer)
        commands.find_like.triggered.connect(self._find_like)
        view.context_menu_requested.connect(self._fill_menu)
        review_state.matter_changed.connect(self._follow_files)
        review_state.files_changed.connect(self._follow_files)
        review_state.contract_changed.connect(self._arrive)
        for signal in (
            review_state.listing_changed,
            review_state.current_changed,
            review_state.page_changed,
            view.selection_changed,
        ):
            signal.connect(self._enable)
        self._review = review_state.review
        self._enable()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() == Qt.Key.Key_Down:
            self._enter()
        elif event.key() == Qt.Key.Key_Escape:
            self.dismissed.emit()
        return event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Escape)

    def _come_forward(self) -> None:
        self.wanted.emit()
        self.field.setFocus()  # Turning to the document took it.

    def _enable(self) -> None:
        self._commands.search.setEnabled(bool(self._review_state.review and self._texts))
        self._commands.find_like.setEnabled(
            self._review_state.page == DOCUMENT and self._passage() is not None
        )

    def _passage(self) -> tuple[int, int] | None:
        contract, current = self._review_state.contract, self._review_state.highlight
        span = self._view.selection() or (
            extent(contract.document, current) if contract and current else None
        )
        return span if contract and span and span[0] < span[1] else None

    def _fill_menu(self, menu: QMenu) -> None:
        menu.addAction(self._commands.find_like)

    def _offer(self) -> None:
        self._come_forward()
        self.field.selectAll()

    def _enter(self) -> None:
        self._come_forward()
        if self._typing.isActive():
            self._find()
        elif self.results and self.results.passages:
            self.list.setFocus()
            self.list.choose(max(self.list.currentIndex().row(), 0))

    def _find(self) -> None:
        typed, contract = self.field.text(), self._review_state.contract
        self.question_bar.show_question(asks := is_question(typed))
        self._scope = self.question_bar.scope.currentText() if asks else THESE_WORDS
        self._asked_of = self._contract_text()
        if self._scope == THESE_WORDS:
            self._start((lambda review: review.search.find(typed)) if typed.strip() else None)
        elif self._scope == EACH_CONTRACT:
            self._start(lambda review: review.search.ask_each(typed))
        elif contract:
            self._start(lambda review: review.search.ask(typed, contract.file, contract.reviewed))
        else:
            self._start(None)
            self.summary.setText("No contract is on screen to ask.")

    def _contract_text(self) -> tuple[int, int] | None:
        contract = self._review_state.contract
        return (contract.file.id, hash(contract.document.text)) if contract else None

    def _follow_contract(self) -> None:
        """Puts the question to each contract that the lawyer turns to."""
        if self._scope == THIS_CONTRACT and self._asked_of != self._contract_text():
            self._find()

    def _ask_here(self, question: str) -> None:
        self.wanted.emit()
        self.question_bar.scope.setCurrentText(THIS_CONTRACT)
        self.field.setText(question)
        self._find()

    def _follow_embedding(self) -> None:
        """Searches again as contracts become ready, unless the lawyer is going through the list."""
        review = self._review_state.review
        idle = not self._receiver.busy and self.list.currentIndex().row() < 0
        if review and idle and review.search.embedder.saved != self._embedded:
            self._run(again=True)

    def _teach(self) -> None:
        """Opens the wizard for a new type, with the current passage selected as its first example."""
        card = self.list.card(max(self.list.currentIndex().row(), 0)) if self.list.rows.rowCount() else None
        hit = card and card.subject
        if hit and hit.file.id == self._review_state.file_id and hit.aside is None:
            self._view.jump(hit.start, hit.end)
            self._view.select(hit.start, hit.end)
        self._review_state.type_wanted.emit(self.field.text().strip(" ?"))

    def _find_like(self) -> None:
        contract, span = self._review_state.contract, self._passage()
        if contract and span:
            passage, digest = contract.document.text[slice(*span)], contract.reviewed.hash
            self.wanted.emit()
            self._clear()
            self._start(lambda review: review.search.like(passage, digest, span[0]), passage)
            self._like_from = digest
            self.list.setFocus()

    def _clear(self) -> None:
        self.field.clear()
        self.question_bar.hide()
        self._scope = THESE_WORDS

    def _start(self, search: Callable[[Review], Future[Results]] | None, like: str = "") -> None:
        self._typing.stop()
        self._search, self._like, self._like_from = search, like, ""
        self._run()

    def _follow_files(self) -> None:
        """Searches again as files are read or unlocked, and clears the results of one that is removed."""
        files = self._review_state.files
        texts = {(file.id, file.document, file.readable, file.pending) for file in files}
        before, self._texts = self._texts, texts
        self._enable()
        documents = {file.document for file in files}
        if self._review_state.review is not self._review or (self._like and self._like_from not in documents):
            self._review = self._review_state.review
            self._clear()
            self._start(None)
        elif before and {each[1] for each in before if each[1]} - documents:
            self._show(None)
            self._run()
        elif before != texts and self._scope != THIS_CONTRACT and not self._changing.isActive():
            self._changing.start()

    def _run(self, again: bool = False) -> None:
        review_state = self._review_state
        self._receiver.drop()
        if not self._search or not review_state.review:
            self._show(None)
            return

        def answered(asked: Future[Results]) -> None:
            if not (error := asked.exception()):
                self._show(asked.result(), again)
            elif type(error) is UserError:
                self._show(None)
                self.summary.setText(str(error))
            else:
                review_state.report(_FAILED, error)

        if self._scope != THESE_WORDS and not again:
            self._show(None)  # The last question's passages must not pass for this one's.
            self.summary.setText("Looking…")
        self._embedded = review_state.review.search.embedder.saved
        self._receiver.expect(self._search(review_state.review), answered)

    def _show(self, results: Results | None, again: bool = False) -> None:
        def fetch(first: int, end: int, take: Callable[[Sequence[PassageCard]], None]) -> None:
            if results:
                self._review_state.when_done(
                    results.read(first, end),
                    _FAILED,
                    lambda hits: take([_card(each, self._scope == THIS_CONTRACT) for each in hits]),
                    via=self.list.receiver,
                )

        self.results, total = results, results.passages if results else 0
        current = self.list.currentIndex().row()
        self.list.set_lines(6 if self._scope == THIS_CONTRACT else 3)
        self.list.show_cards(total, fetch, current if again and 0 <= current < total else None, again)
        self.summary.setText(_summary(results, self._scope, self._like) if results else _HOW)
        if results and results.preparing:
            self._preparing.start()
        else:
            self._preparing.stop()
        left_out = [file.name for file, _ in results.unsearched] if results else []
        names = ", ".join(excerpt(name, 32) for name in left_out[:2])
        more = f" and {len(left_out) - 2:,} more" if len(left_out) > 2 else ""
        self.unsearched.say(names and f"Not searched in full: {names}{more}")

    def _list_unsearched(self) -> None:
        if self.results:
            about = "These files may hold what you are looking for."
            list_files(self, self._review_state, "Not searched in full", about, self.results.unsearched)

    def _go_to(self, hit: Hit | None) -> None:
        self._going_to = hit
        if hit:
            self._review_state.show(hit.file.id)
            self._arrive()

    def _arrive(self) -> None:
        review_state, hit = self._review_state, self._going_to
        if hit and (review_state.contract or review_state.file_id != hit.file.id):
            self._going_to = None
            if review_state.contract and review_state.contract.reviewed.hash == hit.file.document:
                review_state.choose(
                    None, reveal=False
                )  # A key must not decide a clause that is now out of sight.
                if hit.aside is None:
                    self._view.jump(hit.start, hit.end)
                elif hit.aside < len(
                    asides := review_state.contract.document.asides
                ):  # It may have been read anew.
                    self._view.jump_to_aside(asides[hit.aside])


def _summary(results: Results, scope: str, like: str) -> str:
    found, later = results.passages - results.by_meaning, ""
    where = f"{count(found, 'passage')} in {count(results.contracts, 'contract')}"
    if results.preparing:
        later = f" Still being prepared, and not yet searched: {count(results.preparing, 'contract')}."
    if like:
        like = f"“{excerpt(like, 70)}”."
        if not found:
            return later.strip() or f"No other passage is much like {like}"
        return f"{'The closest ' * (found == MOST_ALIKE)}{where} like {like}{later}"
    if scope == THIS_CONTRACT:
        return describe_nearness(results.best_score)
    if scope == EACH_CONTRACT:
        if not found:
            return later.strip() or describe_nearness(0)
        return f"The closest passage in each of {count(found, 'contract')} that has one near.{later}"
    if not found:
        where = "No paragraph that was searched has all of these words"
    return f"{where}. Then {results.by_meaning} close in meaning." if results.by_meaning else f"{where}."


def _card(hit: Hit | None, in_this_contract: bool) -> PassageCard:
    if not hit:
        return PassageCard(ListRow("This passage has been read anew", tone="muted"))
    if in_this_contract:
        return PassageCard(ListRow(hit.place or "Passage", hit.remark, strong=True), hit.excerpt, hit)
    place = " · ".join(filter(None, (hit.place, hit.remark)))
    heading = ListRow(hit.file.name, place, strong=True, file_name=True, more=(hit.file.source,))
    return PassageCard(heading, hit.excerpt, hit)
