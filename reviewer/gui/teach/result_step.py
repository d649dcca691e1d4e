"""The last step: how far to trust the new model, and which to use if there are two."""

from collections.abc import Callable
from itertools import zip_longest

from PySide6.QtWidgets import QButtonGroup, QPlainTextEdit, QRadioButton, QTabWidget

from reviewer.app.review import Review
from reviewer.app.teach.training_state import TaughtModel, TrainingState
from reviewer.gui.common.widgets import STRETCH, button, column, label, row, show_text
from reviewer.gui.teach.plot import Plot
from reviewer.gui.teach.progress_panel import ProgressPanel
from reviewer.gui.teach.steps import ReadOnlyTable, Step, WizardChoices, indented, panel, reading_box
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.wording import POSSIBLE, spelled

_SHOWN = 5
_PARAGRAPHS = 4
_LONGEST_TRIED = 20_000  # Characters.
_MISTAKES_TAB, _TRY_TAB, _PLOT_TAB = 1, 2, 3
_TITLES = ("Quick model", "Thorough model")


def answer_in_words(found: list[tuple[str, float, bool]], noun: str) -> str:
    """Returns what a model said of a text, from each name with its probability and whether it was given."""
    if given := [f"“{spelled(name)}”" for name, _, on in found if on]:
        return f"It says {', '.join(given if noun == 'tag' else given[:_SHOWN])}."
    if noun == "type":
        return "It would not suggest this passage."
    if found and found[0][1] >= POSSIBLE:
        return f"It gives no {noun}. “{spelled(found[0][0])}” came nearest, but not near enough."
    return f"It gives no {noun}."


class ResultStep(Step):
    def __init__(self, review_state: ReviewState, review: Review, draft: WizardChoices) -> None:
        super().__init__(review_state, review, draft)
        self._state = TrainingState()  # As it was last shown.
        self._shown: TaughtModel | None = None
        self.result = label(role="strong", wrap=True)
        self._details = [label(role="muted", wrap=True) for _ in range(_PARAGRAPHS)]
        self.progress, self.plot = ProgressPanel(self), Plot()
        group = QButtonGroup(self)
        self.choices, self._results = [QRadioButton(x) for x in _TITLES], [label(wrap=True) for _ in _TITLES]
        for place, choice in enumerate(self.choices):
            choice.setStyleSheet("font-weight: 600")
            group.addButton(choice, place)
        group.idClicked.connect(self._choose)
        self._pair = panel(
            column(self.choices[0], indented(self._results[0]), gap=2),
            column(self.choices[1], indented(self._results[1]), indented(self.progress), gap=2),
        )
        self.simple = button("Take the simpler model instead", self._take_simple)
        self.table, self.confusions = ReadOnlyTable("Results for each label"), reading_box("Mistakes")
        self.text, self.answer = QPlainTextEdit(), label(wrap=True)
        self.text.setAccessibleName("Text to try")
        self.text.setTabChangesFocus(True)
        asking = row(button("Try it", self._try), self.answer, gap=12)
        asking.setStretch(1, 1)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.table, "Each label")
        self.tabs.addTab(self.confusions, "Commonest mistakes")
        self.tabs.addTab(panel(self.text, asking), "Try any text")
        self.tabs.addTab(self.plot, "The thorough model's progress")
        self._kept = label(role="muted", wrap=True)
        parts = self.result, self._pair, column(*self._details, gap=4), row(self.simple, STRETCH), self.tabs
        layout = column(*parts, self.problem, self._kept, gap=8)
        layout.setStretchFactor(self.tabs, 1)
        self.setLayout(layout)
        for part in (self._pair, self.simple, *self._details):  # Or the wizard would grow to hold them all.
            part.hide()

    @property
    def title(self) -> str:  # type: ignore[override]
        if self._state.phase != "done":
            return "The quick model is ready"
        if len(self._state.models) == 1:
            return "How well it did"
        better = self._state.recommended is self._state.models[-1]
        return "The thorough model did better" if better else "The quick model did at least as well"

    @property
    def verb(self) -> str:  # type: ignore[override]
        if self._picks_among_choices:
            return "Finish"
        return "Keep using it" if self._shown and self._is_on(self._shown) else "Use in review"

    @property
    def ready(self) -> bool:
        return not self.awaits("change")

    def enter(self) -> None:
        before, state = self._state, self.review.teacher.state
        if not (state.models and state.plan):
            return
        self._state, paired = state, state.plan.has_quick_model
        self._pair.setVisible(paired)
        self.result.setVisible(not paired)
        self.progress.show_state(state)
        self.progress.setVisible(state.phase != "done")
        self.plot.show_state(state)
        if state.phase != "running" and self.tabs.currentWidget() is self.plot:
            self.tabs.setCurrentIndex(0 if self.tabs.isTabVisible(0) else _TRY_TAB)
        self.tabs.setTabVisible(_PLOT_TAB, state.phase == "running")
        if (state.models, state.phase == "done") != (before.models, before.phase == "done"):
            if paired:
                self._show_pair()
            self.simple.setVisible(state.recommended.summary.simple_won and not paired)
            self._show(state.recommended)
            if state.models[0] not in before.models:  # Otherwise the lawyer may be typing here.
                self.tabs.setCurrentIndex(0 if state.recommended.summary.rows else _TRY_TAB)
                self.tabs.setFocus()

    def leave(self, then: Callable[[], None]) -> None:
        model, finished = self._shown, self._state.phase == "done"

        def close(_: object = None) -> None:
            if finished:
                self.review.teacher.dismiss()
            then()

        def tell(_: object) -> None:
            if model and (found := self.review.models.find(model.slot)):
                self.review_state.said.emit(f"Now using “{found.origin.name}”")
            close()

        if model and not self._picks_among_choices:
            self.await_("change", self.review.teacher.use(model.slot), tell)
        else:
            close()

    @property
    def _noun(self) -> str:
        return self._shown.summary.header[0].lower() if self._shown else ""

    @property
    def _picks_among_choices(self) -> bool:
        """Whether it is a multiple-choice model, which has nothing to find in a contract."""
        found = self._shown and self.review.models.find(self._shown.slot)
        return bool(found and found.member and not found.member.clauses)

    def _is_on(self, model: TaughtModel) -> bool:
        return bool((found := self.review.models.find(model.slot)) and found.on)

    def _model_at(self, place: int) -> TaughtModel | None:
        slots = self._state.plan.slots if self._state.plan else ()
        return next((x for x in self._state.models if x.slot in slots[place : place + 1]), None)

    def _show_pair(self) -> None:
        for place, (choice, result) in enumerate(zip(self.choices, self._results, strict=True)):
            model = self._model_at(place)
            recommended = model is self._state.recommended
            notes = ["recommended"] * (recommended and len(self._state.models) > 1)
            notes += ["in use"] * bool(model and self._is_on(model))
            choice.setText(_TITLES[place] + (f" ({', '.join(notes)})" if notes else ""))
            choice.setEnabled(model is not None)
            choice.setChecked(recommended)
            never_made = self._state.problem if self._state.phase == "done" else ""
            show_text(result, model.summary.lines[0] if model else never_made)
            choice.setAccessibleDescription(result.text())

    def _choose(self, place: int) -> None:
        if model := self._model_at(place):
            self._show(model)

    def _show(self, model: TaughtModel) -> None:
        self._shown, summary = model, model.summary
        self.result.setText(summary.lines[0])
        lines = summary.lines[1:]
        last = 0 if self._pair.isVisibleTo(self) else _PARAGRAPHS - 1  # Two models leave room for only one.
        for paragraph, words in zip_longest(self._details, (*lines[:last], " ".join(lines[last:]))):
            show_text(paragraph, words or "")
        self.table.fill(summary.header, summary.rows)
        self.tabs.setTabText(0, f"Each {self._noun}")
        self.tabs.setTabVisible(0, bool(summary.rows))
        mistakes = ("\n".join([title, *(f"    • {x}" for x in texts)]) for title, texts in summary.confusions)
        self.confusions.setPlainText("\n\n".join(mistakes))
        self.tabs.setTabVisible(_MISTAKES_TAB, bool(summary.confusions))
        hint = "Paste the text of a document" if self._noun == "tag" else "Type or paste any clause"
        subject = "The quick model" if self._pair.isVisibleTo(self) else "It"
        kept = f"{subject} is saved among this matter's models, and is switched off until you use it."
        if self._picks_among_choices:
            hint = "Type the text on the first line, and each choice on a line of its own"
            kept = "It is saved among this matter's models. It picks among choices, so it is not for review."
        elif len(self._state.models) > 1:
            kept = "Both are saved. Using one switches the other off, and your decisions stay as they are."
        elif self._is_on(model):
            kept = ""
        self.text.setPlaceholderText(hint)
        show_text(self._kept, kept)
        self.forget("try")
        self.answer.clear()
        self.changed.emit()

    def _take_simple(self) -> None:
        self.simple.hide()
        self.await_("change", self.review.teacher.take_keyword_model(), lambda _: self.enter())

    def _try(self) -> None:
        text = self.text.toPlainText()
        if len(text) > _LONGEST_TRIED and self._noun != "tag":
            show_text(self.problem, f"Try one clause at a time, of up to {_LONGEST_TRIED:,} characters.")
        elif text.strip() and self._shown:
            self.answer.setText("Reading…")
            answer = self.review.models.try_text(self._shown.slot, text, self.review_state.setting)
            self.await_("try", answer, lambda found: self.answer.setText(answer_in_words(found, self._noun)))
