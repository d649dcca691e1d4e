"""A contract's verdicts, worst first. The list is folded away while clauses are being decided."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QFrame, QLineEdit, QPushButton, QSizePolicy, QWidget

from reviewer.answers.positions.verdict import OUTCOME_WORDS, Outcome, Verdict, count_outcomes
from reviewer.app.views.listing import SUMMARY_KEY
from reviewer.gui.common.icons import icon
from reviewer.gui.common.row_list import ListRow, RowList, Tone
from reviewer.gui.common.widgets import STRETCH, button, column, label, row, show_text, tooltip
from reviewer.gui.document.pane_widgets import set_style
from reviewer.gui.grid.forms import Form
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.verdicts import overrule
from reviewer.matter.wording import excerpt, spelled

OUTCOME_LOOKS: dict[Outcome, tuple[str, Tone]] = {
    "fail": ("failed", "bad"),
    "cannot tell": ("warning", "warning"),
    "not found": ("nothing", "muted"),
    "pass": ("done", "good"),
}
_FEWEST_ROWS, _MOST_ROWS = 3, 5  # In view at once.


class VerdictPanel(QFrame):
    wording_wanted = Signal(object)  # The Verdict.

    def __init__(self, review_state: ReviewState) -> None:
        super().__init__()
        self._review_state = review_state
        self.verdicts: tuple[Verdict, ...] = ()
        self._file_id: int | None = None
        self._opened: bool | None = None  # The lawyer's choice. Until then it is open beside the summary.
        self.setAccessibleName("Verdicts")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.counts = label()
        self.fold = _link("Hide", self._toggle)
        heading = QFrame()
        heading.setObjectName("heading")
        heading.setLayout(
            row(label("Positions", "strong"), self.counts, STRETCH, self.fold, margins=(12, 5, 6, 5))
        )
        self.list = RowList("Verdicts, worst first", self._describe)
        self.detail = label(role="small", wrap=True)
        self.detail.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.propose = _link("Propose wording…", lambda: self.wording_wanted.emit(self.verdict))
        self.overrule = _link("Overrule…", self._overrule)
        self._foot = QFrame()
        self._foot.setObjectName("heading")
        links = row(self.propose, self.overrule, STRETCH)
        self._foot.setLayout(column(self.detail, links, gap=2, margins=(10, 4, 6, 4)))
        self.setLayout(column(heading, self.list, self._foot, gap=0))
        self.list.chosen.connect(self._choose)
        self.list.pressed.connect(self._choose)
        self.list.entered.connect(self._go_to_clause)
        self.list.doubleClicked.connect(self._go_to_clause)
        review_state.contract_changed.connect(self._relist)
        review_state.current_changed.connect(self._arrange)
        self.hide()

    @property
    def verdict(self) -> Verdict | None:
        number = self.list.currentIndex().row()
        return self.verdicts[number] if 0 <= number < len(self.verdicts) else None

    def sizeHint(self) -> QSize:
        return QSize(
            300,
            self.heightForWidth(self.width()) if self.hasHeightForWidth() else super().sizeHint().height(),
        )

    def take_focus(self) -> None:
        """Opens the list, and goes to the current verdict or else the worst."""
        if self.verdicts:
            self._opened = True
            self.list.show_rows(len(self.verdicts), max(self.list.currentIndex().row(), 0))
            self._choose()
            self.list.setFocus()

    def _relist(self) -> None:
        contract, current = self._review_state.contract, self.verdict
        if self._review_state.file_id != self._file_id:
            self._file_id, self._opened, current = self._review_state.file_id, None, None
            self.list.scrollToTop()
        self.verdicts = contract.verdicts if contract and contract.reviewed.scan else ()
        ids = [each.position.id for each in self.verdicts]
        at = ids.index(current.position.id) if current and current.position.id in ids else None
        self.list.show_rows(len(ids), at)
        self.counts.setText(count_outcomes(self.verdicts))
        worst = self.verdicts[0].outcome if self.verdicts else "pass"
        set_style(self.counts, "role", OUTCOME_LOOKS[worst][1])
        self.counts.setToolTip(tooltip(contract.playbook.name, contract.playbook.about) if contract else "")
        self._arrange()
        if at is not None:
            self.list.bring_into_view(at)

    def _arrange(self) -> None:
        is_open = self._review_state.on_summary if self._opened is None else self._opened
        unmet = sum(each.outcome != "pass" for each in self.verdicts)
        rows = min(max(unmet, _FEWEST_ROWS), _MOST_ROWS, len(self.verdicts))
        self.list.setFixedHeight(rows * self.list.verticalHeader().defaultSectionSize())
        self.list.setVisible(is_open)
        self.fold.setText("Hide" if is_open else "Show")
        self.fold.setAccessibleName(f"{self.fold.text()} the verdicts")
        verdict = self.verdict
        self._foot.setVisible(is_open and verdict is not None)
        if verdict:
            lines = _remarks(verdict)
            show_text(self.detail, "\n".join(excerpt(line, 150) for line in lines))
            self.detail.setToolTip(tooltip(*lines))
            self.overrule.setText("Change or restore…" if verdict.overruled else "Overrule…")
            self.propose.setVisible(verdict.outcome != "pass")
        self.setVisible(bool(self.verdicts))
        self.updateGeometry()

    def _describe(self, number: int) -> ListRow:
        if number >= len(self.verdicts):
            return ListRow("")
        verdict = self.verdicts[number]
        picture, tone = OUTCOME_LOOKS[verdict.outcome]
        return ListRow(
            f"{verdict.label if verdict.question else spelled(verdict.label)}: {verdict.found}",
            OUTCOME_WORDS[verdict.outcome],
            f"Overruled by {verdict.overruled.who}" if verdict.overruled else verdict.needed,
            icon(picture),
            trailing_tone=tone,
            more=(verdict.reason, f"Importance: {verdict.position.importance}.", *_remarks(verdict)),
        )

    def _toggle(self) -> None:
        self._opened = self.list.isHidden()
        self._arrange()

    def _choose(self) -> None:
        self._arrange()
        if (verdict := self.verdict) and verdict.evidence:
            self._review_state.words_wanted.emit(*verdict.evidence[0])

    def _go_to_clause(self) -> None:
        """Opens the card, or the summary, on which the verdict's answer can be corrected."""
        verdict, listing = self.verdict, self._review_state.listing
        if not verdict or not listing:
            return
        types = verdict.question.types if verdict.question else (verdict.position.subject,)
        behind = (listing.clause_at(start) for start, _ in verdict.evidence)
        clause = next((x for x in (*behind, *listing.clauses) if x and any(map(x.type, types))), None)
        if clause or (verdict.question and verdict.question.in_summary):
            self._opened = None
            self._review_state.choose(clause.key if clause else SUMMARY_KEY, reveal=clause is not None)

    def _overrule(self) -> None:
        if (verdict := self.verdict) and (file := self._review_state.file):
            OverruleDialog(self, self._review_state, file.id, verdict).open()


class OverruleDialog(Form):
    def __init__(self, parent: QWidget, review_state: ReviewState, file_id: int, verdict: Verdict) -> None:
        self._file_id, self._verdict = file_id, verdict
        self.outcome = QComboBox()
        self.outcome.setAccessibleName("Your verdict")
        self.outcome.addItem("Passes", "pass")
        self.outcome.addItem("Fails", "fail")
        if verdict.overruled:
            self.outcome.addItem(f"Restore Reviewer’s: {OUTCOME_WORDS[verdict.overruled.outcome]}", None)
        self.outcome.setCurrentIndex(int((verdict.outcome == "pass") != bool(verdict.overruled)))
        self.why = QLineEdit(verdict.overruled.why if verdict.overruled else "", maxLength=500)
        self.why.setPlaceholderText("Optional. The other side never sees this.")
        self.why.setAccessibleName("Why")
        fields = QFormLayout()
        fields.addRow("Your &verdict", self.outcome)
        fields.addRow("&Why", self.why)
        hint = label("It stands until this answer or this position changes.", "muted", wrap=True)
        parts = label(verdict.reason, "strong", wrap=True), fields, hint
        super().__init__(parent, review_state, "Overrule the verdict", *parts, verb="Save")

    def save(self) -> None:
        if review := self._review_state.review:
            details = self._verdict, self.outcome.currentData(), self.why.text()
            self.commit(review.edit(self._file_id, overrule, *details))


def _remarks(verdict: Verdict) -> list[str]:
    """Returns the lawyer's reason or else what is in doubt, and the playbook's note."""
    why = verdict.overruled.why if verdict.overruled else verdict.working
    return [line for line in (why, verdict.position.note and f"Note: {verdict.position.note}") if line]


def _link(text: str, pressed: Callable[[], object]) -> QPushButton:
    made = button(text, pressed)
    made.setFlat(True)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made
