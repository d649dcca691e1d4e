"""Answers as a form: each has its value, which can be corrected in place, its state and its working."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QLayout, QLineEdit, QPushButton, QWidget

from reviewer.answers.answer import SURE, Party
from reviewer.answers.values import parse_value
from reviewer.errors import UserError
from reviewer.gui.common import wording
from reviewer.gui.common.widgets import button, column, label, literal, row, show_text, tooltip
from reviewer.gui.document.pane_widgets import FlowLayout, LinkLabel, discard, set_style
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.answering import answer_edits
from reviewer.matter.answering.shown_answers import ShownAnswer
from reviewer.matter.wording import excerpt

Typed = str | tuple[str, ...] | None
Option = tuple[str, str]  # A value, and the words on its button.

STATE_MARKS = {"proposed": "○", "confirmed": "✓", "corrected": "✓", "cannot tell": "?"}
_NOBODY = ""
_FEW_OPTIONS = 4  # Of more than this, only the chosen ones show until the lawyer asks for the rest.


def short_name(party: Party) -> str:
    return excerpt(party.called[0] if party.called else party.name, 22)


def is_close_call(answer: ShownAnswer) -> bool:
    return answer.question.kind == "choice" and answer.state == "proposed" and (answer.score or 0) < SURE


def _options(answer: ShownAnswer, parties: Sequence[Party]) -> tuple[Option, ...]:
    """Returns the values to choose among, or none if the answer is typed."""
    question, value = answer.question, answer.value
    if question.kind == "parties" and parties:
        options = {party.name: short_name(party) for party in parties} | {_NOBODY: "Nobody"}
    elif question.kind in ("yes_no", "choice", "choices"):
        options = {each: each[:1].upper() + each[1:] for each in question.choices or ("yes", "no")}
    else:
        return ()
    given = (value,) if isinstance(value, str) else value or ()
    return tuple((options | {each: each for each in given if each not in options}).items())


class AnswerField(QLineEdit):
    """A typed answer. It is saved by Enter or by leaving it."""

    def __init__(self, save: Callable[[str], bool]) -> None:
        super().__init__(placeholderText="Type it in")
        self._save = save
        self.editingFinished.connect(self.commit)

    def commit(self) -> bool:
        """Saves what was typed, and returns False if it could not be understood."""
        if self.isModified() and not self._save(self.text().strip()):
            return False
        self.setModified(False)
        return True


class _AnswerRow(QWidget):
    def __init__(self, form: "AnswerForm", answer: ShownAnswer, options: tuple[Option, ...]) -> None:
        super().__init__(form)
        self._form, self.answer, self.options = form, answer, options
        self._file_id = form.review_state.file_id
        self._refused = ""  # What was typed and could not be saved.
        name = answer.question.label
        self.name, self.state = LinkLabel(self._show_words), label()
        self.name.setText(name)
        self.seen = self._editing = False
        self.remark, self.value = label(role="small", wrap=True), QWidget()
        self.field: AnswerField | None = None
        self.buttons: dict[str, QPushButton] = {}
        if options:
            flow = FlowLayout(self.value)
            for value, words in options:
                self.buttons[value] = made = QPushButton(literal(excerpt(words, 24)))
                made.setCheckable(True)
                made.setAccessibleName(f"{name}: {value or words}")
                made.setToolTip(tooltip(value))
                made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
                made.clicked.connect(partial(self._pick, value))
                flow.addWidget(made)
            self._others = button("Others…", self.focus)
            self._others.setFlat(True)
            self._others.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            flow.addWidget(self._others)
        else:
            self.field = AnswerField(self._save_typed)
            self.field.setAccessibleName(name)
            self.value.setLayout(column(self.field))
        self.inputs: list[QWidget] = [self.field] if self.field else list(self.buttons.values())
        for each in self.inputs:
            each.setObjectName("answer")
            each.installEventFilter(self)
        self.setLayout(self._lay_out())

    def _lay_out(self) -> QLayout:
        """Puts a short value beside its name, and any other under it."""
        letter, kind = self.fontMetrics().horizontalAdvance("x"), self.answer.question.kind
        short = kind in ("date", "period", "place") or (
            kind in ("yes_no", "choice") and len(self.options) < 3
        )
        if short:
            self.value.setFixedWidth(15 * letter)
            self.state.setMinimumWidth(10 * letter)
        self.state.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        first = row(self.name, *[self.value] * short, self.state, gap=4)
        first.setStretch(0, 1)
        return column(first, *[self.value] * (not short), self.remark, gap=2)

    def focus(self) -> None:
        self._editing = True
        self.show_answer(self.answer)
        self.inputs[0].setFocus(Qt.FocusReason.TabFocusReason)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.show_answer(self.answer)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.seen = self.seen or self.in_view

    @property
    def in_view(self) -> bool:
        return self.value.visibleRegion().boundingRect().height() >= self.value.height() - 2

    def scroll_to_top(self) -> None:
        area = self.parentWidget()
        while area and not isinstance(area, QAbstractScrollArea):
            area = area.parentWidget()
        if isinstance(area, QAbstractScrollArea):
            bar = area.verticalScrollBar()
            bar.setValue(bar.value() + self.mapTo(area.viewport(), QPoint()).y())
        self.seen = True

    def show_answer(self, answer: ShownAnswer) -> None:
        self.answer = answer
        look = "settled" if answer.settled else "proposed" if answer.state == "proposed" else "open"
        if self.field and not self.field.isModified() and self.field.text() != answer.text:
            self.field.setText(answer.text)
            self.field.setCursorPosition(0)
        chosen = self._chosen()
        every = self._editing or len(self.buttons) <= _FEW_OPTIONS
        for value, option in self.buttons.items():
            option.setChecked(value in chosen)
            option.setVisible(every or value in chosen)
        if self.buttons:
            self._others.setText("Others…" if chosen else "Choose…")
            self._others.setVisible(not every)
        for each in self.inputs:
            set_style(each, "look", look)
            each.setAccessibleDescription(f"{answer.state}. {answer.side} {answer.working}")
        self.state.setText(f"{STATE_MARKS[answer.state]} {answer.state}")
        side = answer.side and f": {answer.side}"
        self.name.setText(answer.question.label + side)
        set_style(self.state, "role", "small good" if answer.settled else "small")
        signed = wording.by_whom(answer.state.capitalize(), answer.who, answer.when) if answer.when else ""
        self.state.setToolTip(tooltip(signed))
        self.name.set_linked(bool(answer.evidence))
        self.name.setToolTip(tooltip(answer.question.asks, answer.working))
        if not self._refused:
            self._remark("small", self._explanation())

    def _explanation(self) -> str:
        answer = self.answer
        # All that Accept confirms must be in view.
        width = self.fontMetrics().horizontalAdvance(answer.text)
        too_long = self.field is not None and width > self.field.width() - 18
        worked_out = answer.value is None or answer.question.kind == "date" or is_close_call(answer)
        parts = (
            answer.text * too_long,
            answer.working * (worked_out or self._editing),
            answer.earlier and f"In the earlier draft: {answer.earlier}",
        )
        return " ".join(f"{part[0].upper()}{part[1:].rstrip('.')}." for part in parts if part)

    def _remark(self, role: str, words: str) -> None:
        set_style(self.remark, "role", role)
        show_text(self.remark, words)
        self._form.resized.emit()

    def _chosen(self) -> tuple[str, ...]:
        value = self.answer.value
        return () if value is None else (value,) if isinstance(value, str) else value or (_NOBODY,)

    def _pick(self, value: str, _: bool = False) -> None:
        checked = self.buttons[value].isChecked()
        if self.answer.question.kind not in ("parties", "choices"):
            # Choosing a proposal confirms it, and choosing one's own answer again takes it back.
            self._save(value if checked or not self.answer.settled else "")
        elif value == _NOBODY:
            self._save(() if checked else None)
        else:
            picked = tuple(each for each, option in self.buttons.items() if each and option.isChecked())
            self._save(picked or None)

    def _save_typed(self, typed: str) -> bool:
        try:
            if typed:
                parse_value(self.answer.question, typed)
        except UserError as error:
            self._refused = typed
            self._remark("small bad", str(error))
            return False
        self._refused = ""
        self._save(typed if typed or self.answer.settled else None)
        return True

    def _save(self, typed: Typed) -> None:
        review_state, question = self._form.review_state, self.answer.question
        if not review_state.review or self._file_id is None:
            return
        form, cited = self._form, self._form.cites
        if cited and any(start < cited[1] and cited[0] < end for start, end in self.answer.evidence):
            cited = None  # It already rests on the operative words, which are more exact.
        edit = review_state.review.edit(
            self._file_id, answer_edits.correct_answer, question, typed, cited and [cited]
        )
        review_state.correcting.append(question.id)
        review_state.window_results.expect(edit, lambda _: review_state.correcting.remove(question.id))
        review_state.when_done(
            edit,
            "That answer was not saved.",
            lambda change: form.saved(change.label),
            partial(form.restore, self._file_id, question.id, typed),
        )

    def _show_words(self) -> None:
        if self.answer.evidence:
            self._form.review_state.words_wanted.emit(*self.answer.evidence[0])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._show_words()
            if not self._editing:
                self._editing = True
                self.show_answer(self.answer)
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        key = event.key()
        if key == Qt.Key.Key_Escape:
            self._refused = ""
            if self.field:
                self.field.setModified(False)
            self.show_answer(self.answer)
            self._form.left.emit()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if isinstance(watched, QPushButton) and not event.isAutoRepeat():
                watched.click()
            if not self.field or self.field.commit():
                self._form.left.emit()
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._form.step(self, 1 if key == Qt.Key.Key_Down else -1)
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and isinstance(watched, QPushButton):
            at = self.inputs.index(watched) + (1 if key == Qt.Key.Key_Right else -1)
            self.inputs[at % len(self.inputs)].setFocus(Qt.FocusReason.TabFocusReason)
        else:
            return False
        return True


class AnswerForm(QWidget):
    left = Signal()  # The lawyer has finished with it, and the keys should decide again.
    resized = Signal()

    def __init__(self, review_state: ReviewState) -> None:
        super().__init__()
        self.review_state = review_state
        self.cites: tuple[int, int] | None = None  # The clause that an answer given here rests on.
        self.rows: dict[str, _AnswerRow] = {}
        self._shape: object = None
        self._column = column(gap=5)
        self.setLayout(self._column)

    def show_answers(self, answers: Sequence[ShownAnswer], cites: tuple[int, int] | None = None) -> None:
        """Shows the answers. Rows are kept while they can be, so that typing outlasts a background change."""
        listing = self.review_state.listing
        parties = listing.summary.parties if listing else ()
        options = [_options(each, parties) for each in answers]
        shape = self.review_state.file_id, cites, [each.question for each in answers], options
        if shape != self._shape:
            self._rebuild(answers, options)
            self._shape, self.cites = shape, cites
        for each in answers:
            self.rows[each.question.id].show_answer(each)
        self.setVisible(bool(answers))

    def _rebuild(self, answers: Sequence[ShownAnswer], options: Sequence[tuple[Option, ...]]) -> None:
        if (focus := self.window().focusWidget()) and self.isAncestorOf(focus):
            self.left.emit()  # Which saves what was being typed.
        self.hide()  # Or each new row would be styled twice, and lay the whole pane out again.
        for old in self.rows.values():
            discard(old)
        self.rows = {}
        for answer, offered in zip(answers, options, strict=True):
            self.rows[answer.question.id] = made = _AnswerRow(self, answer, offered)
            self._column.addWidget(made)
            made.show()

    def saved(self, change: str) -> None:
        self.review_state.said.emit(f"Saved: {change}")

    def restore(self, file_id: int, question_id: str, typed: Typed) -> None:
        """Shows the stored answer after a failed save, but keeps words that were typed."""
        if file_id == self.review_state.file_id and (line := self.rows.get(question_id)):
            line.show_answer(line.answer)
            if line.field and isinstance(typed, str):
                line.field.setText(typed)
                line.field.setModified(True)

    def commit(self, confirming: bool) -> list[ShownAnswer] | None:
        """Saves any typing, and returns the answers to confirm.

        Returns None if the lawyer must look first: at typing that is not understood, or at a proposal that
        has not been in view, which is then scrolled to.
        """
        if not all(each.field.commit() for each in self.rows.values() if each.field):
            return None
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        for each in self.rows.values():
            each.seen = each.seen or each.in_view
        unseen = [each for each in self.rows.values() if not each.seen and each.answer.state == "proposed"]
        if confirming and unseen:
            unseen[0].scroll_to_top()
            self.review_state.said.emit("These answers were out of view. Check them, then accept again.")
            return None
        correcting = self.review_state.correcting  # Their old values must not be confirmed over the new.
        return [each.answer for question_id, each in self.rows.items() if question_id not in correcting]

    def focus(self, question_id: str = "") -> None:
        """Moves the focus to an answer, by default the first."""
        if line := self.rows.get(question_id) or next(iter(self.rows.values()), None):
            line.focus()
            if not line.in_view:
                line.scroll_to_top()

    def step(self, line: _AnswerRow, by: int) -> None:
        ids = list(self.rows)
        self.focus(ids[(ids.index(line.answer.question.id) + by) % len(ids)])
