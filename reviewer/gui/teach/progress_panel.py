"""How far teaching has got or why it stopped, with the buttons that stop, resume and discard it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from reviewer.app.teach.training_state import TrainingState
from reviewer.gui.common import dialogs
from reviewer.gui.common.widgets import STRETCH, ElidedLabel, button, column, label, row, show_text
from reviewer.gui.teach.advanced_pane import choose_base_folder, download_note
from reviewer.gui.teach.steps import Step, duration, panel
from reviewer.policy import downloads_forbidden


def how_far(state: TrainingState) -> str:
    left = state.seconds_left
    return f"{state.progress.done:.0%}" + (f", {duration(left)} left" if left is not None else "")


class ProgressPanel(QWidget):
    def __init__(self, step: Step) -> None:
        super().__init__()
        self._step, teacher = step, step.review.teacher
        self.stage, self.figures = ElidedLabel(), label()
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setAccessibleName("Progress of teaching")
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # So that a stray Space does not press Stop.
        self.problem, self.advice = label(role="bad", wrap=True), label(role="muted", wrap=True)
        self._stop, self._resume = button("Stop", teacher.stop), button("Resume", teacher.resume)
        self._download = button("Download and resume", lambda: teacher.resume(download=True))
        self._folder = button(
            "Use a copy in a folder…", lambda: choose_base_folder(self, lambda x: teacher.resume(base=x))
        )
        discard = button("Discard…", self._confirm_discarding)
        self._choices = panel(row(self._resume, self._download, self._folder, discard, STRETCH))
        words = row(self.stage, self.figures)
        words.setStretch(0, 1)
        top = row(column(words, self.bar, gap=4), self._stop, gap=12)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.problem, self.advice, self._choices, gap=6))

    def show_state(self, state: TrainingState) -> None:
        if not state.plan:
            return
        running, missing = state.phase == "running", state.needs_download
        self.stage.setText(f"{state.progress.stage}…" if running else _why_stopped(state))
        self.figures.setText(how_far(state) if running else "")
        self.bar.setValue(round(1000 * state.progress.done))
        show_text(self.problem, state.problem)
        show_text(self.advice, " ".join(_advice(state)))
        self.bar.setVisible(running)
        self._stop.setVisible(running)
        self._choices.setVisible(not running)
        self._resume.setVisible(not missing)
        self._download.setVisible(missing and not downloads_forbidden())
        self._folder.setVisible(missing or bool(state.problem and state.plan.kind.needs_base))

    def _confirm_discarding(self) -> None:
        teacher = self._step.review.teacher
        kept = "The quick model, your examples" if teacher.state.models else "Your examples"
        dialogs.confirm(
            self,
            "Discard the unfinished model?",
            f"What it has learned so far is lost. {kept} and your decisions stay as they are.",
            "Discard",
            lambda: self._step.await_("discard", teacher.dismiss(), lambda _: None),
        )


def _why_stopped(state: TrainingState) -> str:
    if state.problem:
        return "It could not be finished."
    if state.needs_download:
        return "It has not started, because it needs a download."
    return f"{'Reviewer was closed' if state.interrupted else 'You stopped it'} before it had finished."


def _advice(state: TrainingState) -> list[str]:
    assert state.plan
    if state.phase == "running":
        meanwhile = "Use the quick model" if state.models else "Close this window and review"
        return [f"{meanwhile} meanwhile. If Reviewer is closed, you can resume later."] * state.plan.is_long
    lines = ["The quick model works without it."] * bool(state.models)
    if state.needs_download and not state.problem:
        lines.append(download_note(state.plan.base))
    elif state.plan.kind.needs_base and not state.problem:
        lines.append("Resuming carries on from the last point saved.")
    return lines
