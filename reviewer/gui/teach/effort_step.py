"""The third step: what will be taught, whether that needs a download, and how long it will take here."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QFormLayout, QLineEdit, QProgressBar

from reviewer.app.models.base_models import local_base
from reviewer.app.models.kinds.interface import Estimate
from reviewer.app.models.kinds.table import CLAUSE_FINDER, ModelKind
from reviewer.app.models.model_library import LONGEST_NAME
from reviewer.app.review import Review
from reviewer.app.teach.examples_from_decisions import MatterExamples, too_few_finished
from reviewer.app.teach.training_plan import Examples, TrainingPlan
from reviewer.app.teach.training_service import EFFORTS, name_with_effort
from reviewer.errors import UserError
from reviewer.gui.common.icons import icon
from reviewer.gui.common.widgets import STRETCH, button, column, label, row, show_text
from reviewer.gui.teach.advanced_pane import AdvancedPane, download_note
from reviewer.gui.teach.steps import Step, WizardChoices, drop_down, duration, indented, option, panel
from reviewer.gui.window.review_state import ReviewState
from reviewer.policy import downloads_forbidden
from reviewer.training.common.torch_install import missing_torch_message

_TYPING = 600  # Milliseconds to wait for the next key before estimating again.
_ESTIMATING = "Working out how long it will take…"
_TWO_MODELS = (
    ("First, a quick model", "It needs no download. You can review with it as soon as it is ready."),
    (
        "Then, a thorough model",
        "This generative model learns while you review. Both sit the same test, and Reviewer recommends the "
        "better one.",
    ),
)


class EffortStep(Step):
    def __init__(self, review_state: ReviewState, review: Review, draft: WizardChoices) -> None:
        super().__init__(review_state, review, draft)
        self._blocked, self._estimating, self._seconds = False, object(), 0.0
        self._base_folder: Path | None = None  # None if the base model has yet to be downloaded.
        self.name, self.replaces = QLineEdit(maxLength=LONGEST_NAME), drop_down("Model to replace")
        self.name.setAccessibleName("Name of the model")
        self._form = QFormLayout()
        self._form.addRow("Name", self.name)
        self._form.addRow("Replaces", self.replaces)
        group = QButtonGroup(self)
        self._no_torch = missing_torch_message()
        self.quick, quick = option(group, "Quick", "Ready in seconds, and goes on learning as you review.")
        self.thorough, thorough = option(
            group,
            "Thorough",
            self._no_torch or "Takes minutes. It needs ten contracts in which every such clause is marked.",
        )
        self.quick.setChecked(True)
        self.thorough.setEnabled(not self._no_torch)
        self.complete = QCheckBox("Wherever I accepted an example, I marked every one in that contract")
        self._efforts = panel(quick, thorough, self.complete, gap=10)
        self._source = label(wrap=True)
        self._two_models = panel(
            *(
                column(label(x, "strong"), label(words, "muted", wrap=True), gap=2)
                for x, words in _TWO_MODELS
            ),
            gap=10,
        )
        self.download = QCheckBox("Download what the thorough model needs")
        self.download.setChecked(True)
        self._download_note = label(role="muted", wrap=True)
        self._downloading = panel(self.download, indented(self._download_note), gap=2)
        self.estimate, self.notes = label(role="strong", wrap=True), label(role="warning", wrap=True)
        self._busy = QProgressBar(maximum=0, textVisible=False)
        self._busy.setAccessibleName("Progress of the estimate")
        self.advanced = AdvancedPane()
        self.advanced.hide()
        self._more = button("Advanced", lambda: self.advanced.setVisible(self.advanced.isHidden()))
        self._more.setFlat(True)
        self._more.setIcon(icon("opened"))
        self._settings = panel(row(self._more, STRETCH), self.advanced)
        self.setLayout(
            column(
                self._form,
                self._source,
                self._efforts,
                self._two_models,
                self._downloading,
                column(self.estimate, self._busy, gap=4),
                self.notes,
                self.problem,
                STRETCH,
                self._settings,
                gap=12,
            )
        )
        for part in (self._efforts, self._two_models, self._downloading):  # Each kind shows only some.
            part.hide()
        self._typing = QTimer(self, singleShot=True, interval=_TYPING)
        self._typing.timeout.connect(self._show_plan)
        self.advanced.settings_changed.connect(self._typing.start)
        for signal in (self.thorough.toggled, self.complete.toggled, self.advanced.base_changed):
            signal.connect(self._find_base)
        self.name.textChanged.connect(self.changed)
        self.download.toggled.connect(self.changed)
        self.changed.connect(self._show_waiting)

    @property
    def title(self) -> str:  # type: ignore[override]
        return "How much effort?" if self.draft.kind.on_encoder else "Ready to teach"

    @property
    def verb(self) -> str:  # type: ignore[override]
        return "Download and teach" if self._downloads else "Teach"

    @property
    def ready(self) -> bool:
        """Whether it has a name, and nothing is known to stand in its way. The estimate is not waited for."""
        return bool(self.name.text().strip()) and not (self._blocked or self.awaits("base"))

    def enter(self) -> None:
        kind = self.draft.kind
        self.name.setText(self.draft.name)
        self.replaces.clear()
        self.replaces.addItem("Nothing: use it beside the others", "")
        namesakes = self.draft.name, *(name_with_effort(self.draft.name, effort) for effort in EFFORTS)
        rows = () if isinstance(self.draft.examples, MatterExamples) else self.draft.examples
        # A multiple-choice model takes no part in review, so it can replace none that does.
        for each in () if any(each.choices for each in rows) else self.review.models.listed:
            if each.on and each.member and each.member.tags == kind.tags_documents:
                self.replaces.addItem(each.origin.name, each.slot)
        self.replaces.setCurrentIndex(max(0, *map(self.replaces.findText, namesakes)))
        self._form.setRowVisible(self.replaces, self.replaces.count() > 1)
        self._efforts.setVisible(kind.on_encoder)
        shipped = self.review.example_source.model_runner.encoder.folder
        self.advanced.offer(CLAUSE_FINDER if kind.on_encoder else kind, shipped)
        self._find_base()
        self.name.setFocus()

    def hideEvent(self, event: Any) -> None:
        if not event.spontaneous():
            self._typing.stop()
            self._estimating = object()

    def leave(self, then: Callable[[], None]) -> None:
        plan = replace(self._plan(), seconds=0 if self._typing.isActive() else self._seconds)
        try:
            self.review.teacher.begin(plan, self._examples(), self._downloads)
        except UserError as error:
            show_text(self.problem, str(error))
        else:
            then()

    @property
    def _kind(self) -> ModelKind:
        return CLAUSE_FINDER if self.draft.kind.on_encoder and self.thorough.isChecked() else self.draft.kind

    @property
    def _downloads(self) -> bool:
        return self.download.isVisibleTo(self) and self.download.isChecked()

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
        if not plan.kind.needs_base:
            return plan
        return replace(
            plan, base=str(self._base_folder or self.advanced.base), settings=self.advanced.settings
        )

    def _find_base(self) -> None:
        """Looks for the base model on this computer, if one is needed, and then shows the plan."""

        def found(folder: Path | None) -> None:
            self._base_folder = folder
            self._show_plan()

        name = self.advanced.base
        self.forget("base")
        if self._kind.needs_base:
            self.await_("base", self.review.example_source.aside(lambda: local_base(name)), found)
        found(None)

    def _show_plan(self) -> None:
        marks = self.draft.examples
        unfinished = isinstance(marks, MatterExamples) and marks.completed().finished > marks.finished
        self.complete.setVisible(unfinished and not self._kind.adapts)
        plan, examples = self._plan(), self._examples()
        self._typing.stop()
        self._estimating, self._seconds = (turn := object()), 0
        self.forget("estimate")
        known = not self.awaits("base")
        needs_base = plan.kind.needs_base and not self._no_torch
        missing = needs_base and known and not self._base_folder
        offline = "" if needs_base else " Nothing is downloaded."
        self._source.setText(f"It will learn from {plan.taught_on}.{offline}")
        self._two_models.setVisible(plan.has_quick_model and needs_base)
        self._settings.setVisible(needs_base)
        self._downloading.setVisible(missing)
        self.download.setVisible(not downloads_forbidden())
        self._download_note.setText(download_note(plan.base) + " See Advanced." * downloads_forbidden())
        notes = examples.notes if isinstance(examples, MatterExamples) else []
        if self._no_torch and plan.has_quick_model:
            notes = [f"Only the quick model can be made here. {self._no_torch}"]
        show_text(self.notes, " ".join(notes))
        show_text(self.estimate, "" if known else _ESTIMATING)
        too_few = (
            plan.is_long and isinstance(examples, MatterExamples) and too_few_finished(examples.finished)
        )
        self._blocked = bool(too_few)
        show_text(self.problem, too_few or "")
        # A clause finder's estimate is a trial of its base model.
        if plan.is_long and known and not too_few and (plan.has_quick_model or not missing):
            show_text(self.estimate, _ESTIMATING)
            estimate = self.review.teacher.estimate(plan, examples, lambda: self._estimating is turn)
            self.await_("estimate", estimate, self._show_estimates)
        self.changed.emit()

    def _show_waiting(self) -> None:
        self._busy.setVisible(self.awaits("base") or self.awaits("estimate"))
        if self.problem.text():
            self.estimate.hide()

    def _show_estimates(self, estimates: list[Estimate]) -> None:
        first, last = estimates[0], estimates[-1]
        self._blocked, self._seconds = bool(first.obstacle), last.seconds
        show_text(self.problem, first.obstacle or "")
        words = f"It will take {duration(first.seconds)} on this computer. You can go on reviewing meanwhile."
        if len(estimates) > 1:
            words = f"On this computer the quick model will take {duration(first.seconds)}"
            words += "." if last.obstacle else f", and the thorough one {duration(last.seconds)}."
            if last.obstacle and not first.obstacle:
                show_text(self.notes, f"The thorough model cannot be taught yet. {last.obstacle}")
        show_text(self.estimate, words)
