"""Teaches one model at a time for a matter, in the background, while its review goes on."""

import shutil
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from reviewer.app.background.child_process import TORCH, ChildProcess
from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.events import Crashed, Event, TrainingChanged
from reviewer.app.models import model_store
from reviewer.app.models.active_models import ModelInfo, read_model_info
from reviewer.app.models.kinds.table import QUICK_FINDER
from reviewer.app.models.model_library import ModelLibrary, tidy_name
from reviewer.app.models.model_store import Origin
from reviewer.app.teach.example_source import ExampleSource
from reviewer.errors import Cancelled, UserError
from reviewer.files import rename
from reviewer.matter.storage.history import signature
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.labeller.folder import KEYWORD_MODEL

if TYPE_CHECKING:
    from reviewer.app.models.kinds.interface import Estimate
    from reviewer.app.teach.result_summary import ResultSummary
    from reviewer.app.teach.training_plan import Examples, TrainingPlan

_POINTS = 400  # Of the plot.


@dataclass(frozen=True)
class TrainingState:
    phase: Literal["idle", "running", "stopped", "done"] = "idle"
    plan: "TrainingPlan | None" = None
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
        self._executor, self._forecasts = SerialExecutor("teach"), SerialExecutor("forecast")
        self._stop = threading.Event()
        self._children: set[ChildProcess] = set()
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

        return self._executor.ask(look)

    def close(self) -> None:
        """Stops all work. Long training can be resumed when the matter is next opened."""
        self.stop()
        self._forecasts.close()
        for child in self._children.copy():
            child.close()
        self._executor.close(wait=True)

    def estimate(
        self, plan: "TrainingPlan", examples: "Examples", wanted: Callable[[], bool]
    ) -> "Future[Estimate]":
        from reviewer.app.teach import training_plan

        def check(_: object = None) -> None:
            if not wanted():
                raise Cancelled

        def measure() -> Any:
            check()
            return self._in_child(training_plan.estimate, plan.job(examples, self._folder), progress=check)

        return self._forecasts.ask(measure)

    def begin(self, plan: "TrainingPlan", examples: "Examples") -> None:
        """Starts training, in place of any that was stopped."""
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
        return self._executor.ask(dismiss)

    def forget_removed(self) -> "Future[None] | None":
        """Discards unfinished training whose examples hold the text of a removed contract."""
        plan = self.state.plan
        if plan and not set(plan.documents) <= {file.document for file in self._example_source.files()}:
            return self.dismiss()
        return None

    def use(self) -> "Future[None]":
        plan = self.state.plan
        return self._models.switch(self.state.slot, True, plan.replaces if plan else "")

    def take_keyword_model(self) -> "Future[None]":
        """Puts the keyword model in the place of the one that it beat."""

        def take() -> None:
            beaten, plan = self._models.find(self.state.slot), self.state.plan
            if not (plan and beaten and beaten.member):
                raise UserError("That model is no longer in the library.")
            if plan.kind.labels_rows:  # Its keyword model was trained beside it.
                keywords = beaten.member.folder / KEYWORD_MODEL
                self._add_to_library(
                    plan, partial(shutil.copytree, keywords), plan.kind.module.describe(keywords)
                )
            else:
                kind = plan.kind if plan.kind.on_encoder else QUICK_FINDER
                self._stop = threading.Event()
                self._train(replace(plan, kind=kind, settings={"keywords": True}), fresh=True)
            self._models.delete(beaten.slot).result()

        return self._executor.ask(take)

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
                self._train(state.plan, fresh)
            except Exception as error:
                problem = str(error) if isinstance(error, UserError) else ""
                if not isinstance(error, UserError | Cancelled):
                    problem = "Reviewer met a fault of its own."
                    self._tell(Crashed(error))
                self._set(replace(self.state, phase="stopped", problem=problem))

        self._stop = threading.Event()
        self._set(state)
        self._executor.ask(run)

    def _on_progress(self, news: TrainingProgress | None) -> None:
        if self._stop.is_set():
            raise Cancelled
        if news and news != self.state.progress:
            curve = tuple(point for point in self.state.curve if point[0] < news.done)
            if news.loss is not None and (not curve or news.done - curve[-1][0] >= 1 / _POINTS):
                curve += ((news.done, news.loss),)
            self._set(replace(self.state, progress=news, curve=curve))

    def _replaced(self, plan: "TrainingPlan") -> ModelInfo | None:
        found = self._models.find(plan.replaces)
        return found.member if found else None

    def _train(self, plan: "TrainingPlan", fresh: bool) -> None:
        from reviewer.app.teach import training_plan
        from reviewer.app.teach.train_quick import compare

        folder, runner, decisions = self._folder, self._model_runner, 0
        if self._examples is None:
            self._examples = training_plan.saved_examples(folder, plan)
        elif plan.is_long and (fresh or not training_plan.saved_plan(folder)):
            training_plan.save(folder, plan, self._examples)
        job = plan.job(self._examples, folder, self._replaced(plan))
        if plan.is_long:
            result = self._in_child(training_plan.train, job, progress=self._on_progress)
        else:
            training_plan.make_empty(folder)
            job = replace(job, runner=runner, unmarked=self._example_source.others(job.examples))
            with model_store.disk_errors():
                result = training_plan.train(job, self._on_progress)
        card, summary = read_model_info(job.output).card, result.summary
        if not plan.is_long and plan.documents:
            decisions = sum(each.decided for kind in card.types for each in job.examples.of(kind.name))
        if not summary:
            testing = TrainingProgress("Testing it against a keyword model", 0.99)
            rival = job.replaces if job.replaces and not job.replaces.needs_torch else None
            summary = compare(
                runner, card, job.examples, result.placings, rival, lambda _: self._on_progress(testing)
            )
        self._add_to_library(plan, partial(rename, job.output), summary, decisions)
        model_store.discard(folder)

    def _add_to_library(
        self,
        plan: "TrainingPlan",
        make: Callable[[Path], object],
        summary: "ResultSummary | None",
        decisions: int = 0,
    ) -> None:
        def with_origin(draft: Path) -> None:
            make(draft)
            who, when = signature()
            results = summary.as_lines if summary else ()
            model_store.write_origin(Origin(plan.name, when, who, plan.taught_on, results, decisions), draft)

        slot = self._models.add(with_origin).result()
        self._set(replace(self.state, phase="done", slot=slot, outcome=summary))

    def _in_child(
        self, function: Callable[..., Any], *arguments: Any, progress: Callable[[Any], None]
    ) -> Any:
        """Runs `function` in a process of its own, so that its memory is given back."""
        self._children.add(child := ChildProcess(TORCH))
        try:
            return child.call(function, *arguments, progress=progress, check=lambda: progress(None))
        finally:
            child.close()
            self._children.discard(child)
