"""The last step: how far to trust the new model."""

from collections.abc import Callable

from PySide6.QtWidgets import QPlainTextEdit, QTabWidget

from reviewer.app.review import Review
from reviewer.gui.common.widgets import STRETCH, button, column, label, row, show_text
from reviewer.gui.teach.steps import ReadOnlyTable, Step, WizardChoices, panel, reading_box
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.wording import spelled

_SHOWN = 5
_LONGEST_TRIED = 20_000  # Characters.


class ResultStep(Step):
    title = "How well it did"
    verb = "Use in review"

    def __init__(self, review_state: ReviewState, review: Review, draft: WizardChoices) -> None:
        super().__init__(review_state, review, draft)
        self.summary, self.table = label(wrap=True), ReadOnlyTable("Results for each label")
        self.confusions, self.answer = reading_box("Commonest mistakes"), label(wrap=True)
        self.text = QPlainTextEdit()
        self.text.setAccessibleName("Text to try")
        self.text.setTabChangesFocus(True)
        self.simple = button("Take the keyword model instead", self._take_simple)
        asking = row(button("Try it", self._try), self.answer, gap=12)
        asking.setStretch(1, 1)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.table, "Each label")
        self.tabs.addTab(self.confusions, "Commonest mistakes")
        self.tabs.addTab(panel(self.text, asking), "Try any text")
        kept = label("It is saved among this matter's models, and is switched off until you use it.", "muted")
        self.setLayout(column(self.summary, row(self.simple, STRETCH), self.tabs, self.problem, kept, gap=8))

    @property
    def ready(self) -> bool:
        return not self.awaits("change")

    @property
    def _tags(self) -> bool:
        plan = self.review.teacher.state.plan
        return bool(plan and plan.kind.tags_documents)

    def enter(self) -> None:
        state = self.review.teacher.state
        if not (outcome := state.outcome):
            return
        self.summary.setText("\n".join(f"•  {line}" for line in outcome.lines))
        self.simple.setVisible(outcome.simple_won)
        self.table.fill(outcome.header, outcome.rows)
        self.tabs.setTabText(0, f"Each {outcome.header[0].lower()}")
        mistakes = ("\n".join([title, *(f"    • {x}" for x in texts)]) for title, texts in outcome.confusions)
        self.confusions.setPlainText("\n\n".join(mistakes) or "There are no mistakes to show.")
        self.tabs.setTabVisible(1, bool(outcome.confusions))
        self.text.setPlaceholderText(
            "Paste the text of a document" if self._tags else "Type or paste any clause"
        )
        self.answer.clear()
        self.tabs.setFocus()

    def leave(self, then: Callable[[], None]) -> None:
        self.await_("change", self.review.teacher.use(), lambda _: then())

    def _take_simple(self) -> None:
        self.simple.hide()
        self.await_("change", self.review.teacher.take_keyword_model(), lambda _: self.enter())

    def _try(self) -> None:
        def show(found: list[tuple[str, float, bool]]) -> None:
            shown = found if self._tags else found[:_SHOWN]
            given = ", ".join(f"{spelled(name)} ({chance:.0%})" for name, chance, on in shown if on)
            near = ", ".join(f"{spelled(name)} ({chance:.0%})" for name, chance, on in found[:3] if not on)
            nothing = f"no {'tag' if self._tags else 'label'} fits"
            self.answer.setText(f"It says: {given or nothing}." + (f" Less likely: {near}." if near else ""))

        text, slot = self.text.toPlainText(), self.review.teacher.state.slot
        if len(text) > _LONGEST_TRIED and not self._tags:
            show_text(self.problem, f"Try one clause at a time, of up to {_LONGEST_TRIED:,} characters.")
        elif text.strip():
            self.answer.setText("Reading…")
            self.await_("try", self.review.models.try_text(slot, text, self.review_state.setting), show)
