"""The fourth step: how the teaching is going."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from reviewer.app.review import Review
from reviewer.app.teach.training_service import TrainingState
from reviewer.gui.common import dialogs
from reviewer.gui.common.theme import colours
from reviewer.gui.common.widgets import STRETCH, ElidedLabel, button, column, label, row, show_text
from reviewer.gui.teach.steps import Step, WizardChoices, duration
from reviewer.gui.window.review_state import ReviewState


def how_far(state: TrainingState) -> str:
    left = state.progress.seconds_left
    return f"{state.progress.done:.0%}" + (f", {duration(left)} left" if left is not None else "")


class Plot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.curve: tuple[tuple[float, float], ...] = ()
        self.setAccessibleName("Plot of how wrong the model still is")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, height, side = colours(), self.fontMetrics().height(), Qt.AlignmentFlag
        whole = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        box = whole.adjusted(0, height + 6, 0, -height - 4)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.line))
            painter.setBrush(QColor(theme.base))
            painter.drawRoundedRect(box, 4, 4)
            painter.setPen(QColor(theme.muted))
            painter.drawText(whole, side.AlignTop, "How wrong it still is on its examples. Lower is better.")
            painter.drawText(whole, side.AlignBottom, "Start")
            painter.drawText(whole, side.AlignBottom | side.AlignRight, "Finish")
            if len(self.curve) < 2:
                painter.drawText(box, side.AlignCenter, "The line appears once it starts to learn.")
                return
            box.adjust(8, 8, -8, -8)
            top = max(loss for _, loss in self.curve) or 1
            painter.setPen(QPen(QColor(theme.accent), 2))
            painter.drawPolyline(
                [
                    QPointF(box.left() + x * box.width(), box.bottom() - y / top * box.height())
                    for x, y in self.curve
                ]
            )


class TrainingStep(Step):
    title = "Teaching"

    def __init__(self, review_state: ReviewState, review: Review, draft: WizardChoices) -> None:
        super().__init__(review_state, review, draft)
        teacher = review.teacher
        self.stage, self.figures, self.plot = ElidedLabel("strong"), label(), Plot()
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setAccessibleName("Progress of teaching")
        self.advice = label(role="muted", wrap=True)
        self._stop, self._resume = button("Stop", teacher.stop), button("Resume", teacher.resume)
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # So that a stray Space does not press Stop.
        self._discard = button("Discard…", self._confirm)
        top = row(self.stage, self.figures)
        top.setStretch(0, 1)
        buttons = row(self._stop, self._resume, self._discard, STRETCH)
        layout = column(top, self.bar, self.problem, self.plot, self.advice, buttons, gap=10)
        layout.setStretchFactor(self.plot, 100)
        layout.addStretch(1)
        self.setLayout(layout)

    @property
    def ready(self) -> bool:
        return False

    def enter(self) -> None:
        state = self.review.teacher.state
        running, long = state.phase == "running", bool(state.plan and state.plan.is_long)
        name = state.plan.name if state.plan else ""
        self.stage.setText(
            f"{name}: {state.progress.stage}" if running else f"{name} was stopped before it was finished"
        )
        self.figures.setText(how_far(state) if running else "")
        self.bar.setValue(round(1000 * state.progress.done))
        self.plot.curve = state.curve
        stepwise = bool(state.plan and state.plan.kind.needs_base)
        self.plot.setVisible(stepwise)
        self.plot.update()
        show_text(self.problem, state.problem)
        later = "You can close this window and go on reviewing. If Reviewer is closed, you can resume later."
        show_text(
            self.advice,
            later * long if running else "Resuming carries on from the last point saved." * stepwise,
        )
        self._stop.setVisible(running)
        self._resume.setVisible(not running)
        self._discard.setVisible(not running)

    def _confirm(self) -> None:
        def discard() -> None:
            self.await_("discard", self.review.teacher.dismiss(), lambda _: None)

        words = "What it has learned so far is lost. Your examples and decisions stay as they are."
        dialogs.confirm(self, "Discard this unfinished model?", words, "Discard", discard)
