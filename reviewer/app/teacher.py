"""Teaches one model at a time for a matter, in the background, while its review goes on."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from reviewer.app import library
from reviewer.app.apart import Apart
from reviewer.app.events import Crashed, Event, Taught
from reviewer.app.lane import Lane
from reviewer.app.library import Origin
from reviewer.app.lineup import Member, read_member
from reviewer.app.models import Models, tidy_name
from reviewer.app.sourcing import Sourcing
from reviewer.errors import Cancelled, UserError
from reviewer.files import rename
from reviewer.matter.history import signature
from reviewer.training.progress import Progress

if TYPE_CHECKING:
    from reviewer.app.lessons import Examples, Plan
    from reviewer.app.outcomes import Outcome

_POINTS = 400  # Of the plot.


@dataclass(frozen=True)
class State:
    phase: Literal["idle", "running", "stopped", "done"] = "idle"
    plan: "Plan | None" = None
    progress: Progress = field(default_factory=lambda: Progress("Getting ready", 0))
    curve: tuple[tuple[float, float], ...] = ()  # The share done, and the loss there.
    problem: str = ""  # Why it stopped, unless the lawyer stopped it.
    slot: str = ""  # Once it is done, the model is in the library, switched off.
    outcome: "Outcome | None" = None


class Teacher:
    def __init__(
        self, matter: Path, models: Models, sourcing: Sourcing, tell: Callable[[Event], None]
    ) -> None:
        self.state = State()
        self._matter, self._models, self._sourcing, self._tell = matter, models, sourcing, tell
        self._scanners = sourcing.scanners
        self._lane, self._forecasts = Lane("teach"), Lane("forecast")
        self._stop = threading.Event()
        self._children: set[Apart] = set()
        self._examples: Examples | None = None

    def start(self) -> "Future[None]":
        """Finds teaching that was cut short."""

        def look() -> None:
            if library.folder_of(self._matter).is_dir() and self.state.phase == "idle":
                from reviewer.app.lessons import saved_plan

                if plan := saved_plan(self._folder):
                    self._set(State("stopped", plan, Progress("It was interrupted", 0)))
                else:
                    library.discard(self._folder)

        return self._lane.ask(look)

    def close(self) -> None:
        """Long teaching can be resumed when the matter is next opened."""
        self.stop()
        self._forecasts.close()
        for child in self._children.copy():
            child.close()
        self._lane.close(wait=True)

    def forecast(self, plan: "Plan", examples: "Examples", wanted: Callable[[], bool]) -> "Future[Any]":
        from reviewer.app import lessons

        def check(_: object = None) -> None:
            if not wanted():
                raise Cancelled

        def measure() -> Any:
            check()
            return self._apart(lessons.forecast, plan, examples, self._folder, progress=check)

        return self._forecasts.ask(measure)

    def begin(self, plan: "Plan", examples: "Examples") -> None:
        """Takes the place of any teaching that was stopped."""
        plan = replace(plan, name=tidy_name(plan.name))
        if self.state.phase == "running":
            raise UserError("Another model is being taught. Wait for it, or stop it.")
        self._examples = examples
        self._launch(State("running", plan), fresh=True)

    def resume(self) -> None:
        if self.state.phase == "stopped":
            self._launch(replace(self.state, phase="running", problem=""), fresh=False)

    def stop(self) -> None:
        self._stop.set()

    def dismiss(self) -> "Future[None]":
        """Stops, and throws away whatever is unfinished. A finished model stays in the library."""

        def dismiss() -> None:
            self._examples = None
            library.discard(self._folder)
            self._set(State())

        self.stop()
        return self._lane.ask(dismiss)

    def forget_removed(self) -> "Future[None] | None":
        """A contract's text must not outlive it in the examples of unfinished teaching."""
        plan = self.state.plan
        if plan and not set(plan.documents) <= {file.document for file in self._sourcing.files()}:
            return self.dismiss()
        return None

    def use(self) -> "Future[None]":
        plan = self.state.plan
        return self._models.switch(self.state.slot, True, plan.replaces if plan else "")

    def take_simple(self) -> "Future[None]":
        """Puts the keyword model in the place of the one that it beat."""

        def take() -> None:
            from reviewer.app.lessons import keyword_model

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
        from reviewer.app.lessons import folder_for

        return folder_for(self._matter)

    def _set(self, state: State) -> None:
        self.state = state
        self._tell(Taught())

    def _launch(self, state: State, fresh: bool) -> None:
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

    def _hear(self, news: Progress | None) -> None:
        if self._stop.is_set():
            raise Cancelled
        if news and news != self.state.progress:
            curve = tuple(point for point in self.state.curve if point[0] < news.done)
            if news.loss is not None and (not curve or news.done - curve[-1][0] >= 1 / _POINTS):
                curve += ((news.done, news.loss),)
            self._set(replace(self.state, progress=news, curve=curve))

    def _replaced(self, plan: "Plan") -> Member | None:
        found = self._models.find(plan.replaces)
        return found.member if found else None

    def _quick(self, plan: "Plan", keywords: bool = False) -> None:
        from reviewer.app.marked import Marks
        from reviewer.app.quick_teaching import prepare, teach_quick
        from reviewer.cascade.quick import write_quick

        marks, adapts = self._examples, plan.method == "adapt"
        assert isinstance(marks, Marks)

        def reading(share: float) -> None:
            if not keywords:
                self._hear(Progress("Reading the contracts", 0.9 * share))

        material = prepare(self._scanners, marks, self._sourcing.others(marks), adapts, reading)
        replaced = self._replaced(plan)
        comparable = replaced if replaced and replaced.kind != "labeller" else None
        model, outcome = teach_quick(self._scanners, plan.name, material, comparable, keywords)

        def write(draft: Path) -> "Outcome":
            write_quick(model, draft, adapts)
            return outcome

        said = (each for kind in model.card.types for each in marks.of(kind.name))
        self._finish(plan, write, sum(each.decided for each in said) if plan.documents else 0)

    def _long(self, plan: "Plan", fresh: bool) -> None:
        from reviewer.app import lessons
        from reviewer.app.marked import Marks
        from reviewer.app.quick_teaching import compare

        folder, replaced = self._folder, self._replaced(plan)
        if self._examples is None:
            self._examples = lessons.saved_examples(folder, plan)
        elif fresh or not lessons.saved_plan(folder):
            lessons.save(folder, plan, self._examples)
        alike = "tagger" if plan.method == "tags" else "labeller"
        earlier = replaced.folder if replaced and replaced.kind == alike else None
        outcome = self._apart(lessons.teach, folder, plan, earlier, progress=self._hear)
        output = lessons.output_in(folder)
        if isinstance(self._examples, Marks):
            testing = Progress("Testing it against a keyword model", 0.99)
            card, rival = read_member(output).card, None if earlier else replaced
            outcome = compare(
                self._scanners, card, self._examples, outcome, rival, lambda _: self._hear(testing)
            )

        def move(draft: Path) -> "Outcome":
            rename(output, draft)
            return outcome

        self._finish(plan, move)
        library.discard(folder)

    def _finish(self, plan: "Plan", make: Callable[[Path], "Outcome"], decisions: int = 0) -> None:
        made = []

        def with_card(draft: Path) -> None:
            made.append(make(draft))
            who, when = signature()
            library.write_origin(
                Origin(plan.name, when, who, plan.taught_on, made[0].for_the_card, decisions), draft
            )

        slot = self._models.add(with_card).result()
        self._set(replace(self.state, phase="done", slot=slot, outcome=made[0]))

    def _apart(self, function: Callable[..., Any], *arguments: Any, progress: Callable[[Any], None]) -> Any:
        """A process to each job, so that its memory is given back."""
        self._children.add(child := Apart())
        try:
            return child.call(function, *arguments, progress=progress)
        finally:
            child.close()
            self._children.discard(child)
