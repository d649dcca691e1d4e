"""The third step: how hard to work, from which base model, and how long that will take here."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QDoubleSpinBox, QFormLayout, QGridLayout, QLineEdit

from reviewer.app.models.kinds.interface import Estimate
from reviewer.app.models.kinds.table import CLAUSE_FINDER, ModelKind
from reviewer.app.models.model_library import LONGEST_NAME
from reviewer.app.review import Review
from reviewer.app.teach.examples_from_decisions import MatterExamples, too_few_finished
from reviewer.app.teach.training_plan import Examples, TrainingPlan
from reviewer.errors import UserError
from reviewer.gui.common.icons import icon
from reviewer.gui.common.widgets import STRETCH, button, column, label, row, show_text
from reviewer.gui.teach.base_picker import BasePicker
from reviewer.gui.teach.steps import Step, WizardChoices, drop_down, duration, option, panel
from reviewer.gui.window.review_state import ReviewState

# Its name in the settings, its name here, its least and greatest value, and its decimals.
_ADVANCED = (
    ("epochs", "Epochs", 1, 100, 0),
    ("rate", "Learning rate", 1e-6, 0.01, 6),
    ("batch", "Batch size", 1, 256, 0),
    ("length", "Tokens read at once", 32, 4096, 0),
    ("layers", "Top layers taught", 1, 200, 0),
    ("lora", "LoRA rank", 1, 256, 0),
)
_FOR_BOTH = 3  # The rest are only for a model that labels.
_TYPING = 600  # Milliseconds to wait for the next key before measuring again.


class EffortStep(Step):
    title = "How much effort?"
    verb = "Teach"

    def __init__(self, review_state: ReviewState, review: Review, draft: WizardChoices) -> None:
        super().__init__(review_state, review, draft)
        self._blocked, self._measuring = False, object()
        self.name, self.replaces = QLineEdit(maxLength=LONGEST_NAME), drop_down("Model to replace")
        self.name.setAccessibleName("Name of the model")
        group = QButtonGroup(self)
        self.quick, quick = option(group, "Quick", "Ready in seconds, and goes on learning as you review.")
        self.thorough, thorough = option(
            group, "Thorough", "Teaches a whole clause finder. It needs contracts that are fully marked."
        )
        self.quick.setChecked(True)
        self.complete = QCheckBox("Wherever I accepted an example, I marked every one in that contract")
        self._efforts = panel(quick, thorough, self.complete, gap=10)
        self.base, self.estimate = BasePicker(self), label(role="strong", wrap=True)
        self.notes = label(role="warning", wrap=True)
        self._retime = QTimer(self, singleShot=True, interval=_TYPING)
        self._retime.timeout.connect(self._measure)
        self.numbers: dict[str, QDoubleSpinBox] = {}
        self._advanced = panel(self._numbers())
        self._advanced.hide()
        more = button("Advanced", lambda: self._advanced.setVisible(self._advanced.isHidden()))
        more.setFlat(True)
        more.setIcon(icon("opened"))
        self._long = panel(self.base, row(more, STRETCH), self._advanced)
        self._form = QFormLayout()
        self._form.addRow("Name", self.name)
        self._form.addRow("Replaces", self.replaces)
        self._baseless = label("It needs no base model, so nothing is downloaded.", "muted")
        parts = (
            self._form,
            self._efforts,
            self._long,
            self._baseless,
            self.estimate,
            self.notes,
            self.problem,
            STRETCH,
        )
        self.setLayout(column(*parts, gap=12))
        for signal in (self.thorough.toggled, self.complete.toggled, self.base.changed):
            signal.connect(self._measure)
        self.name.textChanged.connect(self.changed)
        self.changed.connect(lambda: self.estimate.hide() if self.problem.text() else None)

    def _numbers(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        for place, (key, words, least, most, decimals) in enumerate(_ADVANCED):
            box = self.numbers[key] = QDoubleSpinBox(decimals=decimals, maximum=most, singleStep=least)
            box.setSpecialValueText("Automatic")
            box.setAccessibleName(words)
            box.valueChanged.connect(lambda: self._retime.start())
            grid.addWidget(label(words, "muted"), 0, place)
            grid.addWidget(box, 1, place)
        self._grid = grid
        return grid

    @property
    def ready(self) -> bool:
        """Whether it has a name, and the estimate has found enough memory and disk."""
        unsure = self._retime.isActive() or self.awaits("estimate") or self._blocked
        return bool(self.name.text().strip()) and not unsure

    def enter(self) -> None:
        kind = self.draft.kind
        self.name.setText(self.draft.name)
        self.replaces.clear()
        self.replaces.addItem("Nothing: use it beside the others", "")
        for each in self.review.models.listed:
            if each.on and each.member and each.member.tags == kind.tags_documents:
                self.replaces.addItem(each.origin.name, each.slot)
        self.replaces.setCurrentIndex(max(self.replaces.findText(self.draft.name), 0))
        self._form.setRowVisible(self.replaces, self.replaces.count() > 1)
        self._efforts.setVisible(kind.on_encoder)
        for place in range(_FOR_BOTH, len(_ADVANCED)):
            for line in (0, 1):
                if (item := self._grid.itemAtPosition(line, place)) and (part := item.widget()):
                    part.setVisible(kind.labels_rows)
        if not (kind.on_encoder or kind.needs_base):
            self._measure()
        else:
            self.base.offer(
                (CLAUSE_FINDER if kind.on_encoder else kind).name,
                self.review.example_source.model_runner.encoder.folder,
            )
        self.name.setFocus()

    def hideEvent(self, event: Any) -> None:
        if not event.spontaneous():
            self._measuring = object()

    def leave(self, then: Callable[[], None]) -> None:
        try:
            self.review.teacher.begin(self._plan(), self._examples())
        except UserError as error:
            show_text(self.problem, str(error))
        else:
            then()

    @property
    def _kind(self) -> ModelKind:
        return CLAUSE_FINDER if self.draft.kind.on_encoder and self.thorough.isChecked() else self.draft.kind

    def _examples(self) -> Examples:
        marks = self.draft.examples
        if not isinstance(marks, MatterExamples):
            return marks
        marks = marks.completed() if self.complete.isChecked() and not self.complete.isHidden() else marks
        return marks.without_protected() if self._kind == CLAUSE_FINDER else marks

    def _plan(self) -> TrainingPlan:
        examples, taught_on = self._examples(), self.draft.taught_on
        if isinstance(examples, MatterExamples):
            sources, taught_on = {each.hash for each in examples.contracts}, examples.description
        else:
            sources = {each.document for each in examples}
        documents = tuple(sorted(sources & {file.document for file in self.review.files}))
        plan = TrainingPlan(
            self._kind,
            self.name.text(),
            taught_on,
            replaces=self.replaces.currentData(),
            documents=documents,
        )
        boxes = {key: box for key, box in self.numbers.items() if box.value() and not box.isHidden()}
        settings = {key: box.value() if box.decimals() else int(box.value()) for key, box in boxes.items()}
        return (
            replace(plan, base=str(self.base.folder or Path()), settings=settings)
            if plan.kind.needs_base
            else plan
        )

    def _measure(self) -> None:
        marks = self.draft.examples
        unfinished = isinstance(marks, MatterExamples) and marks.completed().finished > marks.finished
        self.complete.setVisible(unfinished and not self._kind.adapts)
        plan, examples = self._plan(), self._examples()
        self._retime.stop()
        self._measuring = turn = object()
        self.forget("estimate")
        self._long.setVisible(plan.kind.needs_base)
        self._baseless.setVisible(plan.is_long and not plan.kind.needs_base)
        self._blocked = plan.is_long
        show_text(self.notes, " ".join(examples.notes) if isinstance(examples, MatterExamples) else "")
        show_text(self.problem, "")
        show_text(self.estimate, "")
        if obstacle := self._too_few(plan, examples):
            show_text(self.problem, obstacle)
        elif plan.is_long and (self.base.folder or not plan.kind.needs_base):
            show_text(self.estimate, "Timing a short trial on this computer…")
            estimate = self.review.teacher.estimate(plan, examples, lambda: self._measuring is turn)
            self.await_("estimate", estimate, self._show)
        self.changed.emit()

    def _too_few(self, plan: TrainingPlan, examples: Examples) -> str:
        return (
            too_few_finished(examples.finished)
            if plan.is_long and isinstance(examples, MatterExamples)
            else ""
        )

    def _show(self, estimate: Estimate) -> None:
        self._blocked = bool(estimate.obstacle)
        show_text(self.problem, estimate.obstacle or "")
        words = (
            f"It will take {duration(estimate.seconds)} on this computer. You can go on reviewing meanwhile."
        )
        show_text(self.estimate, "" if self._blocked else words)
