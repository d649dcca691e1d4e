"""A contract's verdicts, worst first. The list is folded away while clauses are being decided."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QFrame, QLineEdit, QPushButton, QSizePolicy, QWidget

from reviewer.answers.playbook import builtin_playbooks
from reviewer.answers.positions.verdict import OUTCOME_WORDS, Verdict, count_outcomes
from reviewer.app.views.listing import SUMMARY_KEY
from reviewer.gui.common.icons import icon
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import STRETCH, ElidedLabel, button, column, label, row, show_text, tooltip
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.document.pane_widgets import set_style
from reviewer.gui.grid.answer_editor import AnswerEditor
from reviewer.gui.grid.cell_content import OUTCOME_LOOKS
from reviewer.gui.grid.forms import Form
from reviewer.gui.playbooks.editor import PlaybookEditor
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.answering import answer_edits
from reviewer.matter.conclusions import PLAYBOOK
from reviewer.matter.drafts.verdict_changes import changed_verdicts, was_words
from reviewer.matter.proposed_wording import saved_proposals
from reviewer.matter.verdicts import overrule
from reviewer.matter.wording import excerpt, spelled

_FEWEST_ROWS, _MOST_ROWS = 3, 5  # In view at once.


class VerdictPanel(QFrame):
    wording_wanted = Signal(object)  # The Verdict.

    def __init__(self, review_state: ReviewState) -> None:
        super().__init__()
        self._review_state = review_state
        self.verdicts: tuple[Verdict, ...] = ()
        self._earlier: tuple[Verdict, ...] = ()  # The earlier draft's.
        self._changed: dict[str, Verdict] = {}
        self._proposed: set[str] = set()  # The ids of the positions for which wording is proposed.
        self._file_id: int | None = None
        self._opened: bool | None = None  # The lawyer's choice. Until then it is open beside the summary.
        self.setAccessibleName("Verdicts")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.title, self.counts = label("Positions", "strong"), ElidedLabel()
        self.edit = _link("Edit…", self._edit_playbook)
        self.edit.setAccessibleName("Edit the positions")
        self.fold = _link("Hide", self._toggle)
        heading = QFrame()
        heading.setObjectName("heading")
        parts = row(self.title, self.counts, self.edit, self.fold, gap=5, margins=(12, 5, 6, 5))
        parts.setStretch(1, 1)
        heading.setLayout(parts)
        for link in (self.edit, self.fold):
            link.setFixedWidth(self.fontMetrics().horizontalAdvance("Show") + 20)
        self.list = RowList("Verdicts, worst first", self._describe)
        self.detail = label(role="small", wrap=True)
        self.detail.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.propose = _link("Propose wording (C)", lambda: self.wording_wanted.emit(self.verdict))
        self.overrule = _link("Overrule…", self._overrule)
        self.correct = _link("Correct…", self._correct)
        self._foot = QFrame()
        self._foot.setObjectName("heading")
        links = row(self.propose, self.correct, self.overrule, STRETCH)
        self._foot.setLayout(column(self.detail, links, gap=2, margins=(10, 4, 6, 4)))
        self._source, self._rule = ElidedLabel("small"), QFrame()
        self._rule.setObjectName("heading")
        self._rule.setLayout(row(self._source, margins=(12, 3, 6, 3)))
        self.setLayout(column(heading, self.list, self._rule, self._foot, gap=0))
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

    @property
    def chosen(self) -> Verdict | None:
        """The current verdict, unless the lawyer has gone on to a clause."""
        in_hand = self.list.isVisible() and (self.list.hasFocus() or self._review_state.on_summary)
        return self.verdict if in_hand else None

    def sizeHint(self) -> QSize:
        return QSize(
            300,
            self.heightForWidth(self.width()) if self.hasHeightForWidth() else super().sizeHint().height(),
        )

    def set_earlier(self, verdicts: tuple[Verdict, ...]) -> None:
        """Lists first the verdicts that differ from these, which are on this contract's earlier draft."""
        self._relist()  # In case the contract has only just changed.
        self._earlier = verdicts
        self._relist()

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
            self._earlier = ()
            self.list.scrollToTop()
        verdicts = contract.verdicts if contract and contract.reviewed.scan else ()
        self._changed = changed_verdicts(verdicts, self._earlier)
        proposals = saved_proposals(contract.reviewed) if contract and verdicts else ()
        self._proposed = {each.position for each in proposals if not each.stale}
        self.verdicts = tuple(sorted(verdicts, key=lambda each: each.position.id not in self._changed))
        ids = [each.position.id for each in self.verdicts]
        at = ids.index(current.position.id) if current and current.position.id in ids else None
        self.list.show_rows(len(ids), at)
        self.counts.setText(count_outcomes(self.verdicts))
        worst = verdicts[0].outcome if verdicts else "pass"
        set_style(self.counts, "role", OUTCOME_LOOKS[worst][1])
        if contract:
            is_starter = contract.playbook in builtin_playbooks()
            starter = "These positions are starting points. Edit them to suit you."
            self._source.setText(starter if is_starter else f"Playbook: {contract.playbook.name}")
            self.title.setToolTip(tooltip(contract.playbook.name, contract.playbook.about))
        self._arrange()
        if at is not None:
            self.list.bring_into_view(at)

    def _arrange(self) -> None:
        is_open = self._review_state.on_summary if self._opened is None else self._opened
        unmet = sum(x.outcome != "pass" or x.position.id in self._changed for x in self.verdicts)
        rows = min(max(unmet, _FEWEST_ROWS), _MOST_ROWS, len(self.verdicts))
        self.list.setFixedHeight(rows * self.list.verticalHeader().defaultSectionSize())
        self.list.setVisible(is_open)
        self.fold.setText("Hide" if is_open else "Show")
        self.fold.setAccessibleName(f"{self.fold.text()} the verdicts")
        verdict = self.verdict
        self._foot.setVisible(is_open and verdict is not None)
        self._rule.setVisible(is_open and verdict is None)
        if verdict:
            self.correct.setVisible(verdict.question is not None)
            lines = _remarks(verdict)
            show_text(self.detail, "\n".join(excerpt(line, 150) for line in lines))
            self.detail.setToolTip(tooltip(*lines))
            self.overrule.setText("Restore…" if verdict.overruled else "Overrule…")
            self.propose.setVisible(verdict.outcome != "pass")
        self.setVisible(bool(self.verdicts))
        self.updateGeometry()

    def _describe(self, number: int) -> ListRow:
        if number >= len(self.verdicts):
            return ListRow("")
        verdict = self.verdicts[number]
        picture, tone = OUTCOME_LOOKS[verdict.outcome]
        detail = f"Overruled by {verdict.overruled.who}" if verdict.overruled else verdict.needed
        detail = f"Wording proposed. {detail}" if verdict.position.id in self._proposed else detail
        earlier = self._changed.get(verdict.position.id)
        return ListRow(
            f"{verdict.label if verdict.question else spelled(verdict.label)}: {verdict.found}",
            OUTCOME_WORDS[verdict.outcome],
            f"{was_words(earlier)} {detail}" if earlier else detail,
            icon(picture),
            strong=earlier is not None,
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
        question = verdict.question
        if clause or (question and (question.in_summary or question in listing.playbook.questions)):
            self._opened = None
            self._review_state.choose(clause.key if clause else SUMMARY_KEY, reveal=clause is not None)
        elif not question and (contract := self._review_state.contract):
            # A type that is only checked for has no clause, but its words can still be accepted or rejected.
            behind_it = (
                x for x in contract.highlights if x.clause in types and (x.start, x.end) in verdict.evidence
            )
            if passage := next(behind_it, None):
                self._opened = None
                self._review_state.choose(passage.key)

    def _correct(self) -> None:
        verdict, contract = self.verdict, self._review_state.contract
        if verdict and verdict.question and contract:
            answer = contract.sheet.answers[verdict.question.id]
            AnswerEditor(self, self._review_state, contract.file, answer).open()

    def _edit_playbook(self) -> None:
        """Edits the latest version of the contract's playbook, and uses the result wherever that was used."""
        review_state = self._review_state
        review, contract = review_state.review, review_state.contract
        if not review or not contract:
            return
        name, chosen = contract.playbook.name, review.setup.playbook
        latest = review.setup.playbooks.get(name, contract.playbook)
        editor = PlaybookEditor(self, review_state, latest, use=chosen is not None and chosen.name == name)
        if PLAYBOOK in contract.file.conclusions:
            editor.accepted.connect(
                lambda: saving(
                    review_state,
                    review.edit(contract.file.id, answer_edits.set_contract_playbook, editor.edited),
                )
            )
        editor.open()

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
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made
