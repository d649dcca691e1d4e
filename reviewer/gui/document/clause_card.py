"""The card of the current clause: its types to tick, its answers, and the buttons that decide it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QLabel, QWidget

from reviewer.documents.structure.gaps import gaps_in
from reviewer.gui.common import wording
from reviewer.gui.common.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    button_for,
    column,
    keys_of,
    label,
    literal,
    row,
    show_text,
    tooltip,
)
from reviewer.gui.document.answer_form import AnswerForm
from reviewer.gui.document.entry_rows import TONES, badge, place_of_clause, remarks_on, state_word
from reviewer.gui.document.list_entries import answers_beside
from reviewer.gui.document.pane_widgets import LinkLabel, link_for, set_style
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.answering.shown_answers import ShownAnswer
from reviewer.matter.conclusions import absence_of
from reviewer.matter.decisions import State
from reviewer.matter.highlights import Highlight
from reviewer.matter.listed_clauses import ListedClause, ListedType
from reviewer.matter.wording import excerpt, spelled, status_word

_MEANING = "Accept means “this is such a clause”, not “I agree to it”."


def _standing(kind: ListedType, ticked: bool) -> str:
    """Returns how likely a type is, or what the lawyer made of it."""
    word = status_word(kind.members[0]) if kind.state == "undecided" else kind.state
    if kind.state == "rejected" and not kind.deliberate:
        word = "dismissed" if ticked else "not ticked"
    word = "decisions differ" if kind.mixed else word
    flag = "red flag" * (kind.red_flag and kind.state != "rejected")
    return " · ".join(filter(None, (word, kind.risk and f"{kind.risk} risk", flag)))


def _remarks(kind: ListedType) -> list[str]:
    """Returns the notes on a type, each passage's own decision where they differ, and an earlier draft's."""
    if kind.mixed:
        lines = [f"“{excerpt(each.quote, 40)}”: {remarks_on(each)}" for each in kind.members]
    else:
        lines = [f"Note: {note}" for note in dict.fromkeys(each.note for each in kind.members) if note]
    if kind.redrafted and kind.state == "undecided":
        state = kind.earlier_state * (kind.earlier_state != "undecided")
        before = ", ".join(filter(None, (state, kind.earlier_risk and f"{kind.earlier_risk} risk")))
        lines.append("Changed in this draft." + f" Before: {before}." * bool(before))
    return lines


def _signed(clause: ListedClause | None, current: Highlight) -> str:
    """Returns who decided the type in focus, and when."""
    if clause and state_word(clause) == "dismissed":
        return wording.by_whom("Dismissed", current.who, current.when)
    return wording.signed(current) if current.deliberate else ""


class _TypeRow(QWidget):
    def __init__(self, number: int, card: "ClauseCard") -> None:
        super().__init__()
        self.key, self.box = label(str(number + 1) * (number < 9), "keycap", centred=True), QCheckBox()
        self.key.setFixedWidth(16)
        self.box.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Its number is its key.
        self.box.clicked.connect(lambda: card.tick_wanted.emit(number))
        self.box.setMinimumWidth(120)
        self.standing = LinkLabel(partial(card.focus_type, number))
        self.standing.setWordWrap(False)
        self.about, self.remarks = label(role="small", wrap=True), label(wrap=True)
        below = column(self.about, self.remarks, gap=1, margins=(42, 0, 0, 0))
        self.setLayout(column(row(self.key, self.box, STRETCH, self.standing), below, gap=1))

    def show_type(self, kind: ListedType, ticked: bool, in_focus: bool, description: str) -> None:
        self.box.setText(literal(spelled(kind.name)))
        self.box.setChecked(ticked)
        self.box.setToolTip(tooltip(description))
        self.box.setAccessibleDescription(_standing(kind, ticked))
        set_style(self.box, "role", "strong" if in_focus else "")
        self.standing.setText(_standing(kind, ticked))
        tone = "warning" if kind.red_flag and kind.state == "undecided" else TONES[kind.state]
        set_style(self.standing, "role", f"small {'bad' if kind.risk == 'high' else tone}")
        show_text(self.about, description * in_focus)
        show_text(self.remarks, "\n".join(_remarks(kind)))


class ClauseCard(QFrame):
    tick_wanted = Signal(int)

    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("clause")
        self.setAccessibleName("The current clause")
        self._review_state, self._commands = review_state, commands
        self._asking_in: str | None = None  # The clause on which the lawyer's own questions are open.
        self._shown_state: State = "undecided"
        self._badge, self.title, self.state = QLabel(), ElidedLabel("strong"), label()
        self.types: list[_TypeRow] = []
        self._types = column(gap=2)
        self.about, self.cautions = label(wrap=True), label(role="warning", wrap=True)
        self.form, self.foot = AnswerForm(review_state), label(role="small", wrap=True)
        self.extra = column(gap=0)
        accept = button_for(commands.accept, "Accept")
        accept.setObjectName("main")
        more = button("More", lambda: commands.more_menu.popup(more.mapToGlobal(QPoint(0, more.height()))))
        more.setFlat(True)
        more.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._buttons, self.absent = QWidget(), button_for(commands.confirm_absent, "Confirm absent")
        decide = accept, button_for(commands.reject, "Reject"), button_for(commands.flag, "Flag")
        self._buttons.setLayout(
            row(*decide, STRETCH, link_for(commands.note, "Note"), more, gap=4, margins=(0, 2, 0, 0))
        )
        self.own = link_for(commands.own_questions, "Answer my questions here")
        top = row(self._badge, self.title, self.state)
        top.setStretch(1, 1)
        middle = self._types, self.about, self.cautions, self.extra, self.form, row(self.own, STRETCH)
        bottom = self._buttons, row(self.absent, STRETCH), self.foot
        self.setLayout(column(top, *middle, *bottom, gap=6, margins=(9, 8, 10, 8)))
        for each in (*decide, self.absent):
            each.installEventFilter(self)
        commands.own_questions.triggered.connect(self._ask_own_questions)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Keeps a click from the row beneath."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Drops the second half of a double click, which may land on a card that has only just opened."""
        return event.type() == QEvent.Type.MouseButtonDblClick

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._badge.setPixmap(badge(self._shown_state).pixmap(16))

    def focus_type(self, number: int) -> None:
        if clause := self._review_state.clause:
            self._review_state.choose(clause.types[number].members[0].key)

    def show_current(self, missing: str = "") -> None:
        """Shows the current clause or passage, or else the `missing` type, which was not found."""
        review_state = self._review_state
        clause, current, contract = review_state.clause, review_state.highlight, review_state.contract
        self._show_types(clause, current)
        own = self._own_answers()
        self.own.setVisible(bool(clause and own and self._asking_in != clause.key))
        cites = (clause.start, clause.end) if clause and clause.start < clause.end else None
        self.form.show_answers(self._answers(clause, own) if clause else (), cites)
        self._buttons.setVisible(current is not None)
        self.absent.setVisible(bool(missing))
        kind = review_state.kind(current.clause if current else missing)
        description = kind.description if kind and not clause else ""
        # By itself, a description would read as a statement about this contract.
        show_text(self.about, description and f"This type means: {description}")
        if contract and current:
            if clause:
                place, word = place_of_clause(contract.document, clause), state_word(clause)
                self._head(clause.state, place, word)
            else:
                place = wording.place(contract.document, current)
                self._head(current.state, f"{place}  {spelled(current.clause)}", status_word(current))
            show_text(self.cautions, self._cautions(clause, current))
            undecided = (clause or current).state == "undecided"
            note = f"Note: {current.note}\n" * bool(current.note and not clause)
            show_text(self.foot, note + (_MEANING if undecided else _signed(clause, current)))
        elif contract and missing:
            absent = contract.file.conclusions.get(absence_of(missing))
            self._head(None, spelled(missing), "✓ confirmed absent" if absent else "not found")
            doubt = "Nothing was found at this setting, which does not show that there is no such clause."
            show_text(self.cautions, "" if absent else contract.file.caveat or doubt)
            near = "Enter shows or hides the nearest passages." if review_state.nearest(missing) else ""
            show_text(
                self.foot, wording.by_whom("Confirmed absent", absent.who, absent.when) if absent else near
            )
            verb = "Take back" if absent else "Confirm absent"
            self.absent.setText(f"{verb} ({keys_of(self._commands.confirm_absent)})")

    def _head(self, state: State | None, title: str, word: str) -> None:
        self._badge.setVisible(state is not None)
        self._shown_state = state or "undecided"
        self._badge.setPixmap(badge(self._shown_state).pixmap(16))
        self.title.setText(title.strip())
        self.state.setText(word)
        set_style(self.state, "role", TONES[self._shown_state])

    def _show_types(self, clause: ListedClause | None, current: Highlight | None) -> None:
        types = clause.types if clause else ()
        while len(self.types) < len(types):
            self.types.append(_TypeRow(len(self.types), self))
            self._types.addWidget(self.types[-1])
        ticked = self._review_state.ticked(clause) if clause else ()
        for made, kind in zip(self.types, types, strict=False):
            known, in_focus = (
                self._review_state.kind(kind.name),
                bool(current and current.clause == kind.name),
            )
            made.show_type(kind, kind.name in ticked, in_focus, known.description if known else "")
        for number, made in enumerate(self.types):
            made.setVisible(number < len(types))

    def _own_answers(self) -> list[ShownAnswer]:
        review, contract = self._review_state.review, self._review_state.contract
        answers = contract.sheet.answers if contract else {}
        return [answers[each.id] for each in review.setup.questions if each.id in answers] if review else []

    def _answers(self, clause: ListedClause, own: Sequence[ShownAnswer]) -> list[ShownAnswer]:
        """Returns the answers for the ticked types, and the lawyer's own that are asked or cited here."""
        listing, ticked = self._review_state.listing, self._review_state.ticked(clause)
        shown = (
            {each.question.id: each for each in answers_beside(listing, clause, ticked)} if listing else {}
        )
        for each in own:
            if self._asking_in == clause.key or any(
                clause.start <= at < clause.end for at, _ in each.evidence
            ):
                shown.setdefault(each.question.id, each)
        return list(shown.values())

    def _ask_own_questions(self) -> None:
        if (clause := self._review_state.clause) and (own := self._own_answers()):
            self._asking_in = clause.key
            self._review_state.ticks_changed.emit()
            self.form.focus(next((each for each in own if each.value is None), own[0]).question.id)

    def _cautions(self, clause: ListedClause | None, current: Highlight) -> str:
        review_state = self._review_state
        cautions = [wording.GAPS[gap][1] for gap in gaps_in(current.quote)]
        if current.start == current.end:
            cautions.append(f"These words are no longer in the text: “{excerpt(current.quote, 400)}”")
        elif not clause and current.level > review_state.setting:
            cautions.append("This is only a near passage: it falls below the recall setting.")
        elif clause and all(each.origin == "heading" for each in clause.members):
            cautions.append("It is listed because of its heading, whatever its text says.")
        return " ".join(cautions)
