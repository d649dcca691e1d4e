"""Teaches one model at a time for a matter, in the background, while its review goes on."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.background.torch_process import TorchProcess
from reviewer.app.events import Crashed, Event, TrainingChanged
from reviewer.app.models import model_store
from reviewer.app.models.active_models import ModelInfo, read_model_info
from reviewer.app.models.model_library import ModelLibrary, tidy_name
from reviewer.app.models.model_store import Origin
from reviewer.app.teach.example_source import ExampleSource
from reviewer.errors import Cancelled, UserError
from reviewer.files import rename
from reviewer.matter.storage.history import signature
from reviewer.training.common.progress import TrainingProgress

if TYPE_CHECKING:
    from reviewer.app.teach.result_summary import ResultSummary
    from reviewer.app.teach.training_plan import Examples, Plan

_POINTS = 400  # Of the plot.


@dataclass(frozen=True)
class TrainingState:
    phase: Literal["idle", "running", "stopped", "done"] = "idle"
    plan: "Plan | None" = None
    progress: TrainingProgress = field(default_factory=lambda: TrainingProgress("Getting ready", 0))
    curve: tuple[tuple[float, float], ...] = ()  # The share done, and the loss there.
    problem: str = ""  # Why it stopped, unless the lawyer stopped it.
    slot: str = ""  # Once it is done, the model is in the library, switched off.
    outcome: "ResultSummary | None" = None


class TrainingService:
    def __init__(
        self, matter: Path, models: ModelLibrary, example_source: ExampleSource, tell: Callable[[Event], None]
    ) -> None:
        self.state = TrainingState()
        self._matter, self._models, self._example_source, self._tell = matter, models, example_source, tell
        self._model_runner = example_source.model_runner
        self._lane, self._forecasts = SerialExecutor("teach"), SerialExecutor("forecast")
        self._stop = threading.Event()
        self._children: set[TorchProcess] = set()
        self._examples: Examples | None = None

    def start(self) -> "Future[None]":
        """Finds teaching that was cut short."""

        def look() -> None:
            if model_store.folder_of(self._matter).is_dir() and self.state.phase == "idle":
                from reviewer.app.teach.training_plan import saved_plan

                if plan := saved_plan(self._folder):
                    self._set(TrainingState("stopped", plan, TrainingProgress("It was interrupted", 0)))
                else:
                    model_store.discard(self._folder)

        return self._lane.ask(look)

    def close(self) -> None:
        """Long teaching can be resumed when the matter is next opened."""
        self.stop()
        self._forecasts.close()
        for child in self._children.copy():
            child.close()
        self._lane.close(wait=True)

    def forecast(self, plan: "Plan", examples: "Examples", wanted: Callable[[], bool]) -> "Future[Any]":
        from reviewer.app.teach import training_plan

        def check(_: object = None) -> None:
            if not wanted():
                raise Cancelled

        def measure() -> Any:
            check()
            return self._apart(training_plan.forecast, plan, examples, self._folder, progress=check)

        return self._forecasts.ask(measure)

    def begin(self, plan: "Plan", examples: "Examples") -> None:
        """Takes the place of any teaching that was stopped."""
        plan = replace(plan, name=tidy_name(plan.name))
        if self.state.phase == "running":
            raise UserError("Another model is being taught. Wait for it, or stop it.")
        self._examples = examples
        self._launch(TrainingState("running", plan), fresh=True)

    def resume(self) -> None:
        if self.state.phase == "stopped":
            self._launch(replace(self.state, phase="running", problem=""), fresh=False)

    def stop(self) -> None:
        self._stop.set()

    def dismiss(self) -> "Future[None]":
        """Stops, and throws away whatever is unfinished. A finished model stays in the library."""

        def dismiss() -> None:
            self._examples = None
            model_store.discard(self._folder)
            self._set(TrainingState())

        self.stop()
        return self._lane.ask(dismiss)

    def forget_removed(self) -> "Future[None] | None":
        """A contract's text must not outlive it in the examples of unfinished teaching."""
        plan = self.state.plan
        if plan and not set(plan.documents) <= {file.document for file in self._example_source.files()}:
            return self.dismiss()
        return None

    def use(self) -> "Future[None]":
        plan = self.state.plan
        return self._models.switch(self.state.slot, True, plan.replaces if plan else "")

    def take_simple(self) -> "Future[None]":
        """Puts the keyword model in the place of the one that it beat."""

        def take() -> None:
            from reviewer.app.teach.training_plan import keyword_model

            beaten, plan = self._models.find(self.state.slot), self.state.plan
            if not (plan and beaten and beaten.member):
                raise UserError("That model is no longer in the library.")
            folder = beaten.member.folder
            if plan.method in ("labels", "tags"):
                self._finish(plan, lambda draft: keyword_model(folder, draft))
            else:
                self._quick(plan, keywords=True)
            self._models.delete(beaten.slot).result()

        return self._lane.ask(take)

    @property
    def _folder(self) -> Path:
        from reviewer.app.teach.training_plan import folder_for

        return folder_for(self._matter)

    def _set(self, state: TrainingState) -> None:
        self.state = state
        self._tell(TrainingChanged())

    def _launch(self, state: TrainingState, fresh: bool) -> None:
        def run() -> None:
            assert state.plan
            self._set(state)
            try:
                self._long(state.plan, fresh) if state.plan.is_long else self._quick(state.plan)
            except Exception as error:
                problem = str(error) if isinstance(error, UserError) else ""
                if not isinstance(error, UserError | Cancelled):
                    problem = "Reviewer met a fault of its own."
                    self._tell(Crashed(error))
                self._set(replace(self.state, phase="stopped", problem=problem))

        self._stop = threading.Event()
        self._set(state)
        self._lane.ask(run)

    def _hear(self, news: TrainingProgress | None) -> None:
        if self._stop.is_set():
            raise Cancelled
        if news and news != self.state.progress:
            curve = tuple(point for point in self.state.curve if point[0] < news.done)
            if news.loss is not None and (not curve or news.done - curve[-1][0] >= 1 / _POINTS):
                curve += ((news.done, news.loss),)
            self._set(replace(self.state, progress=news, curve=curve))

    def _replaced(self, plan: "Plan") -> ModelInfo | None:
        found = self._models.find(plan.replaces)
        return found.member if found else None

    def _quick(self, plan: "Plan", keywords: bool = False) -> None:
        from reviewer.app.teach.examples_from_decisions import MatterExamples
        from reviewer.app.teach.train_quick import prepare, teach_quick
        from reviewer.cascade.quick import write_quick

        marks, adapts = self._examples, plan.method == "adapt"
        assert isinstance(marks, MatterExamples)

        def reading(share: float) -> None:
            if not keywords:
                self._hear(TrainingProgress("Reading the contracts", 0.9 * share))

        material = prepare(self._model_runner, marks, self._example_source.others(marks), adapts, reading)
        replaced = self._replaced(plan)
        comparable = replaced if replaced and replaced.kind != "labeller" else None
        model, outcome = teach_quick(self._model_runner, plan.name, material, comparable, keywords)

        def write(draft: Path) -> "ResultSummary":
            write_quick(model, draft, adapts)
            return outcome

        said = (each for kind in model.card.types for each in marks.of(kind.name))
        self._finish(plan, write, sum(each.decided for each in said) if plan.documents else 0)

    def _long(self, plan: "Plan", fresh: bool) -> None:
        from reviewer.app.teach import training_plan
        from reviewer.app.teach.examples_from_decisions import MatterExamples
        from reviewer.app.teach.train_quick import compare

        folder, replaced = self._folder, self._replaced(plan)
        if self._examples is None:
            self._examples = training_plan.saved_examples(folder, plan)
        elif fresh or not training_plan.saved_plan(folder):
            training_plan.save(folder, plan, self._examples)
        alike = "tagger" if plan.method == "tags" else "labeller"
        earlier = replaced.folder if replaced and replaced.kind == alike else None
        outcome = self._apart(training_plan.teach, folder, plan, earlier, progress=self._hear)
        output = training_plan.output_in(folder)
        if isinstance(self._examples, MatterExamples):
            testing = TrainingProgress("Testing it against a keyword model", 0.99)
            card, rival = read_model_info(output).card, None if earlier else replaced
            outcome = compare(
                self._model_runner, card, self._examples, outcome, rival, lambda _: self._hear(testing)
            )

        def move(draft: Path) -> "ResultSummary":
            rename(output, draft)
            return outcome

        self._finish(plan, move)
        model_store.discard(folder)

    def _finish(self, plan: "Plan", make: Callable[[Path], "ResultSummary"], decisions: int = 0) -> None:
        made = []

        def with_card(draft: Path) -> None:
            made.append(make(draft))
            who, when = signature()
            model_store.write_origin(
                Origin(plan.name, when, who, plan.taught_on, made[0].for_the_card, decisions), draft
            )

        slot = self._models.add(with_card).result()
        self._set(replace(self.state, phase="done", slot=slot, outcome=made[0]))

    def _apart(self, function: Callable[..., Any], *arguments: Any, progress: Callable[[Any], None]) -> Any:
        """A process to each job, so that its memory is given back."""
        self._children.add(child := TorchProcess())
        try:
            return child.call(function, *arguments, progress=progress)
        finally:
            child.close()
            self._children.discard(child)
