"""Teaches one model at a time for a matter, in the background, while its review goes on."""

import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reviewer.app.background.child_process import TORCH, ChildProcess
from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.events import Crashed, Event, TrainingChanged
from reviewer.app.models import model_store
from reviewer.app.models.active_models import ModelInfo, read_model_info
from reviewer.app.models.kinds.table import QUICK_FINDER
from reviewer.app.models.model_library import LONGEST_NAME, ModelLibrary, tidy_name
from reviewer.app.models.model_store import Origin
from reviewer.app.teach.example_source import ExampleSource
from reviewer.app.teach.training_state import DOWNLOADING, TaughtModel, TrainingState
from reviewer.errors import Cancelled, UserError
from reviewer.files import rename
from reviewer.matter.storage.history import signature
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.common.torch_install import missing_torch_message, require_torch
from reviewer.training.labeller.folder import KEYWORD_MODEL

if TYPE_CHECKING:
    from reviewer.app.models.kinds.interface import Estimate, TrainingJob, TrainingResult
    from reviewer.app.teach.result_summary import ResultSummary
    from reviewer.app.teach.training_plan import Examples, TrainingPlan

EFFORTS = ("quick", "thorough")  # Of the two models that one plan can make, in the order made.


def name_with_effort(name: str, effort: str) -> str:
    ending = f" ({effort})"
    return name[: LONGEST_NAME - len(ending)] + ending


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
        """Finds teaching that was cut short, or that ended with a choice which the lawyer has yet to make."""

        def look() -> None:
            if model_store.folder_of(self._matter).is_dir() and self.state.phase == "idle":
                from reviewer.app.teach.training_plan import saved_plan

                plan = saved_plan(self._folder)
                models = self._saved_models(plan) if plan else ()
                if plan and not plan.is_finished:
                    self._set_stopped(TrainingState(plan=plan, models=models, interrupted=True))
                elif plan and len(models) == len(plan.slots):
                    self._set(TrainingState("done", plan, models=models))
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
    ) -> "Future[list[Estimate]]":
        """Estimates each model that the plan makes, in order."""
        from reviewer.app.teach import training_plan

        def check(_: object = None) -> None:
            if not wanted():
                raise Cancelled

        def measure() -> Any:
            check()
            jobs = [plan.quick_job(examples, self._folder)] if plan.has_quick_model else []
            if not (jobs and missing_torch_message()):
                jobs.append(plan.job(examples, self._folder))
            with self._child() as child:
                return child.call(training_plan.estimate, jobs, progress=check, check=check)

        return self._forecasts.ask(measure)

    def begin(self, plan: "TrainingPlan", examples: "Examples", download: bool = False) -> None:
        """Starts training, in place of any that was stopped. Without `download`, it stops short of one."""
        plan = replace(plan, name=tidy_name(plan.name))
        if self.state.phase == "running":
            raise UserError("Another model is being taught. Wait for it, or stop it.")
        self._examples = examples
        self._launch(TrainingState("running", plan), fresh=True, download=download)

    def resume(self, download: bool = False, base: Path | None = None) -> None:
        """Carries on with stopped training. `base` is a folder to start from, in place of a download."""
        state = self.state
        if state.phase == "stopped" and state.plan:
            plan = replace(state.plan, base=str(base or state.plan.base))
            self._launch(TrainingState("running", plan, models=state.models), fresh=False, download=download)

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

    def use(self, slot: str = "") -> "Future[None]":
        """Switches on one of the new models: by default, the recommended one."""
        plan = self.state.plan
        return self._models.switch(slot or self.state.recommended.slot, True, plan.replaces if plan else "")

    def take_keyword_model(self) -> "Future[None]":
        """Puts the keyword model in the place of the clause finder or tagger that it beat."""

        def take() -> None:
            beaten, plan = self._models.find(self.state.models[-1].slot), self.state.plan
            if not (plan and beaten and beaten.member):
                raise UserError("That model is no longer in the library.")
            if plan.kind.tags_documents:  # Its keyword model was trained beside it.
                keywords = beaten.member.folder / KEYWORD_MODEL
                summary = plan.kind.module.describe(keywords)
                assert summary
                model = self._add_to_library(plan, partial(shutil.copytree, keywords), summary)
            else:
                kind = plan.kind if plan.kind.on_encoder else QUICK_FINDER
                self._stop = threading.Event()
                model = self._train_on_thread(replace(plan, kind=kind, settings={"keywords": True}))
                model_store.discard(self._folder)
            self._set(replace(self.state, models=(model,)))
            self._models.delete(beaten.slot).result()

        return self._executor.ask(take)

    @property
    def _folder(self) -> Path:
        from reviewer.app.teach.training_plan import folder_for

        return folder_for(self._matter)

    def _set(self, state: TrainingState) -> None:
        self.state = state
        self._tell(TrainingChanged())

    def _set_stopped(self, state: TrainingState) -> None:
        from reviewer.app.models.base_models import local_base

        plan, missing = state.plan, False
        if plan and plan.kind.needs_base and not plan.quick_model_is_next:
            with suppress(UserError):  # It was a folder, which has gone. Resuming says so.
                missing = not local_base(plan.base)
        self._set(replace(state, phase="stopped", needs_download=missing))

    def _saved_models(self, plan: "TrainingPlan") -> tuple[TaughtModel, ...]:
        """Returns the models that the plan has made, but for any that has since been deleted or damaged."""
        models = []
        for slot in plan.slots:
            with suppress(UserError):
                found = self._models.find(slot)
                if found and found.member and (summary := plan.kind.module.describe(found.member.folder)):
                    models.append(TaughtModel(slot, summary))
        return tuple(models)

    def _launch(self, state: TrainingState, fresh: bool, download: bool) -> None:
        def run() -> None:
            assert state.plan
            self._set(state)
            try:
                self._train(state.plan, fresh, download)
            except Exception as error:
                problem = str(error) if isinstance(error, UserError) else ""
                if not isinstance(error, UserError | Cancelled):
                    problem = "Reviewer met a fault of its own."
                    self._tell(Crashed(error))
                self._set_stopped(replace(self.state, problem=problem))

        self._stop = threading.Event()
        self._set(state)
        self._executor.ask(run)

    def _on_progress(self, news: TrainingProgress | None = None) -> None:
        if self._stop.is_set():
            raise Cancelled
        if news and news != self.state.progress:
            self._set(self.state.with_progress(news))

    def _replaced(self, plan: "TrainingPlan") -> ModelInfo | None:
        found = self._models.find(plan.replaces)
        return found.member if found else None

    def _train(self, plan: "TrainingPlan", fresh: bool, download: bool) -> None:
        from reviewer.app.teach import training_plan

        folder = self._folder
        if self._examples is None:
            self._examples = training_plan.saved_examples(folder, plan)
        if not plan.is_long:
            model = self._train_on_thread(plan)
        else:
            if fresh or not training_plan.saved_plan(folder):
                training_plan.save(folder, plan, self._examples)
            with self._child() as child:
                if plan.quick_model_is_next:
                    plan = self._train_quick_model(child, plan, self._examples)
                    if no_torch := missing_torch_message():  # Then nothing is left waiting to be resumed.
                        model_store.discard(folder)
                        self._set(replace(self.state, phase="done", problem=no_torch))
                        return
                if plan.kind.needs_base:
                    require_torch()
                    plan = replace(plan, base=str(self._fetch_base(plan.base, download)))
                    training_plan.save_plan(folder, plan)
                model = self._train_in_child(child, plan, self._examples)
        model_store.discard(folder)
        if plan.has_quick_model:  # So that the choice between the two is still offered after a restart.
            training_plan.make_empty(folder)
            training_plan.save_plan(folder, plan := replace(plan, slots=(*plan.slots, model.slot)))
        self._set(replace(self.state, phase="done", plan=plan, models=(*self.state.models, model)))

    def _train_on_thread(self, plan: "TrainingPlan") -> TaughtModel:
        """Trains a model that takes seconds, on the encoder that is already loaded."""
        from reviewer.app.teach import training_plan

        assert self._examples
        job = plan.job(self._examples, self._folder, self._replaced(plan))
        training_plan.make_empty(self._folder)
        job = replace(job, runner=self._model_runner, unmarked=self._example_source.others(job.examples))
        with model_store.disk_errors():
            summary = training_plan.train(job, self._on_progress).summary
        assert summary
        types = read_model_info(job.output).card.types if plan.documents else ()
        decisions = sum(each.decided for kind in types for each in job.examples.of(kind.name))
        return self._add_to_library(plan, partial(rename, job.output), summary, decisions=decisions)

    def _train_quick_model(
        self, child: ChildProcess, plan: "TrainingPlan", examples: "Examples"
    ) -> "TrainingPlan":
        """Puts the plan's quick model in the library, and returns the plan with that step done."""
        from reviewer.app.teach import training_plan

        job = plan.quick_job(examples, self._folder, self._replaced(plan))
        summary = self._run(child, job).summary
        assert summary
        named = replace(plan, name=name_with_effort(plan.name, EFFORTS[0]))
        model = self._add_to_library(named, partial(rename, job.output), summary)
        self._set(TrainingState("running", plan := replace(plan, slots=(model.slot,)), models=(model,)))
        training_plan.save_plan(self._folder, plan)
        return plan

    def _train_in_child(self, child: ChildProcess, plan: "TrainingPlan", examples: "Examples") -> TaughtModel:
        from reviewer.app.teach.train_quick import compare

        job = plan.job(examples, self._folder, self._replaced(plan))
        result = self._run(child, job)
        child.close()
        if not (summary := result.summary):
            card, testing = read_model_info(job.output).card, TrainingProgress("Testing", 0.99)
            rival = job.replaces if job.replaces and not job.replaces.needs_torch else None
            summary = compare(
                self._model_runner,
                card,
                job.examples,
                list(result.placings),
                rival,
                lambda _: self._on_progress(testing),
            )
        if not plan.has_quick_model:
            return self._add_to_library(plan, partial(rename, job.output), summary)
        named = replace(plan, name=name_with_effort(plan.name, EFFORTS[1]))
        quick = self._models.find(plan.slots[0])
        verdict = (
            "The quick model did at least as well." if summary.simple_won else "It beat the quick model."
        )
        for_card = replace(summary, lines=(f"{summary.lines[0]} {verdict}", *summary.lines[1:]))
        model = self._add_to_library(
            named, partial(rename, job.output), for_card, quick_model=quick.pair_id if quick else ""
        )
        return replace(model, summary=summary)

    def _fetch_base(self, name: str, download: bool) -> Path:
        """Returns the base model's folder. Teaching stops here if that takes a download not agreed to."""
        from reviewer.app.models import base_models

        def progress(done: int, total: int) -> None:
            self._on_progress(TrainingProgress(DOWNLOADING, done / max(total, 1)))

        if folder := base_models.local_base(name):
            return folder
        if not download:
            raise Cancelled
        try:
            folder = base_models.fetch_base(name, lambda _: None, progress)
        except UserError as error:  # The name means nothing to a lawyer.
            words = str(error).replace(name, "the base model")
            raise UserError(words[0].upper() + words[1:]) from error
        self._on_progress(TrainingState().progress)
        return folder

    def _add_to_library(
        self, plan: "TrainingPlan", make: Callable[[Path], object], summary: "ResultSummary", **origin: Any
    ) -> TaughtModel:
        def with_origin(draft: Path) -> None:
            make(draft)
            who, when = signature()
            model_store.write_origin(
                Origin(plan.name, when, who, plan.taught_on, summary.as_lines, **origin), draft
            )

        return TaughtModel(self._models.add(with_origin).result(), summary)

    def _run(self, child: ChildProcess, job: "TrainingJob") -> "TrainingResult":
        from reviewer.app.teach import training_plan

        return child.call(training_plan.train, job, progress=self._on_progress, check=self._on_progress)

    @contextmanager
    def _child(self) -> Iterator[ChildProcess]:
        """Yields a process for training, which ends with the block so that its memory is given back."""
        self._children.add(child := ChildProcess(TORCH))
        try:
            yield child
        finally:
            child.close()
            self._children.discard(child)
