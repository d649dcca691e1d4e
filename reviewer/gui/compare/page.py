"""One type of clause across the whole matter: each wording once, with its redline against the standard."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import groupby

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QSplitter, QStackedWidget, QWidget

from reviewer.app.views.comparison import Comparison, Wording
from reviewer.cascade.findings import KEY_FACTS
from reviewer.gui.common.card_dialogs import list_files
from reviewer.gui.common.card_list import CardList, PassageCard
from reviewer.gui.common.redline import condensed, plain
from reviewer.gui.common.row_list import ListRow, Tone
from reviewer.gui.common.widgets import Banner, ElidedLabel, button, column, label, row
from reviewer.gui.compare.detail import UNLIKE, CompareDetail
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.drafts.text_diff import Run, words_of
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.wording import count, spelled

_FAILED = "The clauses could not be compared."


class ComparePage(QWidget):
    def __init__(self, review_state: ReviewState) -> None:
        super().__init__()
        self._review_state = review_state
        self.comparison: Comparison | None = None
        self._wordings: list[Wording] = []
        self._receiver = review_state.receiver(self)
        self._stale = False
        self._followed: tuple[int | None, str | None] = (None, None)  # The highlight that it was opened from.
        self._seeking = False
        self._left_at = ""  # The wording that a contract was opened from.
        self._offered: object = None
        self.types, self.states, self.order = QComboBox(maxVisibleItems=24), QComboBox(), QComboBox()
        self.types.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.types.setMinimumContentsLength(26)
        self.states.addItem("All but rejected", False)
        self.states.addItem("Accepted or flagged", True)
        for order in ("outliers", "closest", "commonest"):
            self.order.addItem(f"{order.capitalize()} first", order)
        for box, name in ((self.types, "Clause type"), (self.states, "Decisions"), (self.order, "Order")):
            box.setAccessibleName(name)
        self.summary, self.lacking = ElidedLabel("muted"), button("", self._list_lacking)
        self.lacking.setFlat(True)
        self.unchecked = Banner(button("List", self._list_unchecked))
        self.list, self.detail = CardList("Wordings", 3), CompareDetail(review_state)
        self.empty = label(role="muted", wrap=True, centred=True)
        self._panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._panes.addWidget(self.list)
        self._panes.addWidget(self.detail)
        self._panes.setSizes([660, 700])
        self._stack = QStackedWidget()
        self._stack.setObjectName("card")
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self._panes)
        top = row(
            self.types, self.states, self.order, self.summary, self.lacking, gap=8, margins=(8, 6, 8, 6)
        )
        top.setStretch(3, 1)
        self.setLayout(column(top, self.unchecked, self._stack, gap=0))
        self.setFocusProxy(self.list)
        self._soon = QTimer(self, singleShot=True, interval=150)

        self._soon.timeout.connect(self._ask)
        self.types.activated.connect(self._choose_type)
        self.states.activated.connect(self._ask)
        self.order.activated.connect(lambda: self.comparison and self._show(self.comparison, again=False))
        self.list.chosen.connect(self._show_detail)
        self.list.entered.connect(self.detail.open)
        self.list.doubleClicked.connect(self.detail.open)
        self.detail.changed.connect(self._ask)
        self.detail.opened.connect(self._leave)
        review_state.matter_changed.connect(self._offer_types)
        review_state.files_changed.connect(self._follow_files)
        review_state.setting_changed.connect(self._follow_files)

    def showEvent(self, event: QShowEvent) -> None:
        """Opens on the clause that the lawyer was reading, unless they are coming back from one."""
        super().showEvent(event)
        review_state, current = self._review_state, self._review_state.highlight
        if event.spontaneous():
            return
        self._offer_types()
        self._ask()
        if self._left_at:
            self._followed = review_state.file_id, review_state.key
        elif (
            current
            and (review_state.file_id, review_state.key) != self._followed
            and self.types.findData(current.clause) >= 0
        ):
            self._followed, self._seeking = (review_state.file_id, review_state.key), True
            self.types.setCurrentIndex(self.types.findData(current.clause))
            self._choose_type()

    def _leave(self) -> None:
        self._left_at = self.detail.wording.id if self.detail.wording else ""

    def _offer_types(self) -> None:
        review = self._review_state.review
        names = sorted((kind.name for kind in review.models.types), key=str.casefold) if review else []
        # A model may only have learnt more, which must not lose the lawyer's place.
        if (review, names) == self._offered:
            self._follow_files()
            return
        self._offered = review, names
        self.types.clear()
        for name in names:
            self.types.addItem(spelled(name), name)
        usual = next((name for name in names if name not in KEY_FACTS and "Liability" in name), "")
        self.types.setCurrentIndex(
            max(self.types.findData(review and review.view.values.get("compare", usual)), 0)
        )
        self._clear()
        self._ask()

    def _choose_type(self) -> None:
        if self._review_state.review:
            self._review_state.review.view.remember(compare=self.types.currentData())
        self._clear()
        self._ask()

    def _clear(self) -> None:
        self.comparison, self._wordings = None, []
        self.list.show_cards(0, lambda *_: None)
        self.detail.clear()
        self.summary.setText("Comparing…")
        self.lacking.hide()
        self.unchecked.say("")

    def _follow_files(self) -> None:
        if not self.isVisible():
            if self.comparison:
                self._clear()
        elif not self._soon.isActive():
            review = self._review_state.review
            self._soon.start(2000 if review and review.progress.running else 150)

    def _ask(self) -> None:
        """Starts a comparison. If one is under way, its result is discarded and another follows it."""
        review_state, review, clause = self._review_state, self._review_state.review, self.types.currentData()
        self._soon.stop()
        self._stale = self._receiver.busy
        if not review or not clause or not self.isVisible() or self._stale:
            return
        setting = review_state.setting
        standing = self._wordings[0].id if self._wordings else ""
        asked = review.compare.compare(clause, review.card.id, setting, self.states.currentData(), standing)
        self._receiver.expect(asked, self._take)

    def _take(self, done: Future[Comparison]) -> None:
        if self._stale:
            self._ask()
        elif error := done.exception():
            self._review_state.report(_FAILED, error)
        else:
            self._show(done.result(), again=self.comparison is not None)

    def _show(self, comparison: Comparison, again: bool) -> None:
        was = self.detail.wording.id if again and self.detail.wording else self._left_at
        number, self._left_at = self.list.currentIndex().row() if again else 1, ""
        self.comparison = comparison
        wordings = self._wordings = comparison.in_order(self.order.currentData())
        if self._seeking:
            number = self._sought()
        else:
            number = next((n for n, each in enumerate(wordings) if each.id == was), number)
        self._seeking, number = False, min(max(number, 0), len(wordings) - 1)

        def fetch(first: int, end: int, take: Callable[[Sequence[PassageCard]], None]) -> None:
            def made(redlines: list[tuple[Run, ...]]) -> None:
                take([_card(w, runs, w is wordings[0]) for w, runs in zip(some, redlines, strict=True)])

            if review := self._review_state.review:
                some = wordings[first:end]
                work = review.compare.redlines(wordings[0], some)
                self._review_state.when_done(work, _FAILED, made, via=self.list.receiver)

        self.list.show_cards(len(wordings), fetch, number if wordings else None, again)
        self._sum_up(comparison)
        self._stack.setCurrentWidget(self._panes if wordings else self.empty)
        if not wordings:
            self.detail.clear()
            return
        self.detail.show_wording(comparison, wordings[number], fresh=True)
        if not again:
            self.list.bring_into_view(number)
            if not any(box.hasFocus() for box in (self.types, self.states, self.order)):
                self.list.setFocus()

    def _sought(self) -> int:
        file_id, key = self._followed
        for number, wording in enumerate(self._wordings):
            if any((use.file.id, use.instance.key) == (file_id, key) for use in wording.uses):
                return number
        return 1

    def _sum_up(self, comparison: Comparison) -> None:
        wordings = count(sum(bool(each.uses) for each in self._wordings), "wording")
        where = f"{count(comparison.clauses, 'clause')} in {count(comparison.contracts, 'contract')}"
        self.summary.setText(f"{where}, in {wordings}" if comparison.clauses else "")
        self.lacking.setText(f"None listed in {count(len(comparison.lacking), 'contract')}")
        self.lacking.setVisible(bool(comparison.lacking))
        unchecked = len(comparison.unchecked)
        self.unchecked.say(
            f"{count(unchecked, 'file')} could not be checked in full, and may hold other wordings."
            * bool(unchecked)
        )
        self.empty.setText(
            f"No {spelled(comparison.clause)} clause is listed at these settings, "
            "which does not show that there is none."
        )

    def _show_detail(self, number: int) -> None:
        if self.comparison:
            self.detail.show_wording(self.comparison, self._wordings[number])

    def _list_lacking(self) -> None:
        if self.comparison:
            files = [(file, file.source) for file in self.comparison.lacking]
            about = (
                f"No {spelled(self.comparison.clause)} clause is listed for these contracts at present. "
                "That does not show that they have none."
            )
            list_files(self, self._review_state, "None listed", about, files)

    def _list_unchecked(self) -> None:
        if self.comparison:
            waiting = "It has not been searched with the present models yet."
            files = [(file, file.caveat or waiting) for file in self.comparison.unchecked]
            about = "These files may hold wordings that are not listed."
            list_files(self, self._review_state, "Not checked in full", about, files)


def _extent(redline: tuple[Run, ...]) -> str:
    """Says how many words a redline changes. A word that replaces another counts once."""
    changes = (list(runs) for same, runs in groupby(redline, lambda run: run.kind == "plain") if not same)
    changed = sum(
        max(sum(word[0].isalnum() for word in words_of(run.text)) for run in each) for each in changes
    )
    return f"{count(changed, 'word')} changed" if changed else "Signs or punctuation changed"


def _parties_first(file: FileEntry) -> str:
    """Returns a contract's name for a line that may cut it short. The parties tell contracts apart."""
    title, _, parties = file.display_name.partition(": ")
    renamed = file.display_name != file.proposed_name
    return file.display_name if renamed or not parties else f"{parties} · {title}"


def _card(wording: Wording, redline: tuple[Run, ...], standard: bool) -> PassageCard:
    uses, left = wording.uses, len(wording.undecided)
    names = (
        count(wording.contracts, "contract")
        if wording.contracts > 1
        else uses and _parties_first(uses[0].file)
    )
    title = " · ".join(filter(None, ["Standard" * standard, names or "your own wording"]))
    states = {use.instance.state for use in uses}
    state = states.pop() if len(states) == 1 else f"{left} undecided" if left else "decided" * bool(uses)
    if standard or wording.likeness < UNLIKE:
        difference, body = "" if standard else "Little in common", plain(wording.words)
    else:
        difference, body = _extent(redline), condensed(redline)
    trailing = " · ".join(filter(None, (difference, "less likely" if uses and not wording.likely else state)))
    tone: Tone = "good" if state == "accepted" else "bad" if state == "flagged" else "muted"
    only_file = uses[0].file if wording.contracts == 1 else None
    file_name = only_file is not None and only_file.display_name == only_file.name
    more = tuple(dict.fromkeys((only_file.display_name, only_file.name))) if only_file else ()
    return PassageCard(
        ListRow(title, trailing, strong=True, file_name=file_name, trailing_tone=tone, more=more), body
    )
