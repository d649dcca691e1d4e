"""The summary of a contract: a few lines at rest, and a form to confirm while it is the current stop."""

from datetime import date
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from reviewer.answers.answer import Party
from reviewer.answers.phrases.dates import format_date
from reviewer.answers.values import PERPETUAL
from reviewer.app.views.listing import SUMMARY_KEY, Summary
from reviewer.gui.common.widgets import (
    STRETCH,
    ElidedLabel,
    button,
    button_for,
    column,
    keys_of,
    label,
    row,
    scrolled,
    show_text,
    tooltip,
)
from reviewer.gui.document.answer_form import AnswerForm
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.document.entry_rows import remarks_on
from reviewer.gui.document.pane_widgets import LinkLabel, discard, link_for, set_style
from reviewer.gui.document.summary.playbook_answers import PlaybookAnswers
from reviewer.gui.document.tags import in_brief, in_full
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.answering import answer_edits
from reviewer.matter.answering.shown_answers import ShownAnswer
from reviewer.matter.wording import count, excerpt, spelled

_PARTIES_AT_REST, _PARTIES_WHEN_OPEN = 3, 10


def party_line(party: Party) -> str:
    role = next((each for each in party.called if each.casefold() not in party.name.casefold()), "")
    return f"{party.name} ({role})" if role else party.name


def term_line(summary: Summary) -> str:
    """Returns when the contract ends, and the last day for notice, in one line."""
    dates, values = summary.key_dates, {each.question.id: each.value for each in summary.answers}
    if values.get("expiry_date") == PERPETUAL:
        return "No end date"
    if not dates.term_end:
        return "Cannot tell when it ends"
    line = f"Term {'ended' if dates.term_end < date.today() else 'ends'} {format_date(dates.term_end)}"
    if dates.notice_deadline:
        return f"{line} · notice by {format_date(dates.notice_deadline)}"
    return line + ", then renews" * (values.get("renews_automatically") == "yes")


class SummaryPanel(QFrame):
    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("summary")
        self.setAccessibleName("Summary")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._review_state, self._commands = review_state, commands
        self._listed: object = None  # What the rows of parties and passages were made from.
        self._made: list[QWidget] = []
        self._every_party_of: int | None = None  # The file whose long list of parties has been opened.
        self.state, self.ask = label(), label(role="link", wrap=True)
        self.term, self.law = ElidedLabel(), ElidedLabel()
        self.working, self.amended = label(role="small", wrap=True), label(role="warning", wrap=True)
        self.form = AnswerForm(review_state)
        self.playbook_answers = PlaybookAnswers()
        self.playbook_answers.picked.connect(self._open_answer)
        self._opened: tuple[int | None, str] = None, ""  # The file, and its answer that is in the form.
        self._parties, self._marks = column(gap=1), column(gap=1)
        self.tags, self.playbook = (
            LinkLabel(commands.tags.trigger),
            LinkLabel(commands.contract_playbook.trigger),
        )
        for link in (self.tags, self.playbook):
            link.setProperty("role", "small")
            link.setCursor(Qt.CursorShape.PointingHandCursor)
        self.playbook.setWordWrap(False)
        self.playbook.setMinimumWidth(1)
        self.tags.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.playbook.setToolTip(f"Click, or press {keys_of(commands.contract_playbook)}, to change it here.")
        self.correct_parties = LinkLabel(commands.correct_parties.trigger)
        self.correct_parties.setText(f"Correct the parties ({keys_of(commands.correct_parties)})")
        self.correct_parties.set_linked(True)
        self._details = QWidget()
        details = self.playbook_answers, self.working, self.form, self._marks
        self._details.setLayout(column(*details, row(self.playbook, self.tags)))
        self._body = QWidget()
        self._body.setObjectName("facts")
        parts = (
            self._parties,
            self.ask,
            self.correct_parties,
            self.term,
            self.law,
            self.amended,
            self._details,
        )
        self._body.setLayout(column(*parts, STRETCH, gap=3, margins=(9, 0, 10, 0)))
        self._scroller = scrolled(self._body, "Parties, dates and law")
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setMinimumHeight(1)
        self.confirm = button_for(commands.accept, "Confirm")
        self.confirm.setObjectName("main")
        self._reopen = button_for(commands.undecide, "Reopen")
        self._buttons = QWidget()
        correct = link_for(commands.correct_value, "Correct")
        self._buttons.setLayout(row(self.confirm, self._reopen, STRETCH, correct, margins=(9, 2, 6, 0)))
        self._heading = row(label("Summary", "strong"), STRETCH, self.state, margins=(9, 0, 10, 0))
        self.setLayout(column(self._heading, self._scroller, self._buttons, gap=5, margins=(3, 8, 0, 8)))
        for signal in (review_state.listing_changed, review_state.current_changed):
            signal.connect(self._show)
        self.form.resized.connect(self.updateGeometry)
        self.hide()

    def sizeHint(self) -> QSize:
        """Asks for room to show everything, which a scroll area does not do by itself."""
        buttons = 0 if self._buttons.isHidden() else self._buttons.sizeHint().height() + 5
        body = self._body.heightForWidth(self.width() - 3)
        body = body if body > 0 else self._body.sizeHint().height()
        return QSize(300, self._heading.sizeHint().height() + body + buttons + 24)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._review_state.choose(SUMMARY_KEY, reveal=False)

    def _show(self) -> None:
        review_state, listing = self._review_state, self._review_state.listing
        self.setVisible(listing is not None)
        if not listing or not (file := review_state.file):
            self.form.show_answers(())
            return
        summary, is_open = listing.summary, review_state.on_summary
        waiting = not listing.scanned or (summary.pending and not any(x.value for x in summary.answers))
        set_style(self, "current", "yes" if is_open else "no")
        self.state.setText("✓ confirmed" if summary.confirmed else "reading…" if waiting else "○ proposed")
        set_style(self.state, "role", "good" if summary.confirmed else "muted")
        self._list(summary, is_open)
        key = keys_of(self._commands.our_party)
        ask = f"No name matches. Which is us? Click, or press {key}." * summary.asks_side
        show_text(self.ask, ask if summary.parties or waiting else "No party’s name could be read.")
        law = next((each.text for each in summary.answers if each.question.id == "governing_law"), "")
        show_text(self.term, "" if waiting else term_line(summary))
        show_text(self.law, f"Governing law: {law or 'cannot tell'}" * (not is_open and not waiting))
        show_text(self.working, summary.key_dates.working if summary.key_dates.term_end else "")
        show_text(self.amended, self._amendments(summary))
        asked = self._asked_by_playbook() if is_open and not waiting else []
        opened = [each for each in asked if (file.id, each.question.id) == self._opened]
        self._opened = self._opened if opened else (None, "")
        self.form.show_answers((*opened, *summary.answers) if is_open and not waiting else ())
        self.playbook_answers.show_answers(asked)
        self.playbook.setText(f"Playbook: {listing.playbook.name}")
        self.tags.setText(f"Tags: {in_brief(file.tags) or ('none' if file.taggers else 'not tagged')}")
        self.tags.setToolTip(tooltip(*in_full(file)))
        self.correct_parties.setVisible(is_open and not waiting)
        self._details.setVisible(is_open)
        self._buttons.setVisible(is_open)
        self._reopen.setVisible(summary.confirmed)
        self.confirm.setVisible(not summary.confirmed)
        self.updateGeometry()

    def _asked_by_playbook(self) -> list[ShownAnswer]:
        """Returns the answers to those of the playbook's choices that are otherwise only on cards."""
        if not (contract := self._review_state.contract):
            return []
        asked = (each for each in contract.playbook.questions if each.types and not each.in_summary)
        return [contract.sheet.answers[each.id] for each in asked if each.kind == "choice"]

    def _open_answer(self, question_id: str) -> None:
        self._opened = self._review_state.file_id, question_id
        self._show()
        self.form.focus(question_id)
        QTimer.singleShot(0, self, partial(self._reveal, question_id))  # Once the new row has its place.

    def _reveal(self, question_id: str) -> None:
        if line := self.form.rows.get(question_id):
            self._scroller.ensureWidgetVisible(line.remark)

    def _amendments(self, summary: Summary) -> str:
        review, file = self._review_state.review, self._review_state.file
        if summary.amended:
            return "\n".join(
                f"{each.answer.question.label}, by {excerpt(each.file.display_name, 60)}: {each.answer.text}"
                for each in summary.amended
            )
        amendments = map(review.file, review.setup.amendments_to(file.id)) if review and file else ()
        names = [each.name for each in amendments if each]
        by = excerpt(names[0], 60) if len(names) == 1 else count(len(names), "amendment")
        return f"This summary is possibly superseded by {by}." if names else ""

    def _list(self, summary: Summary, is_open: bool) -> None:
        """Makes the rows of parties, and of the summary's passages that have a note, flag or risk."""
        marks = [each for each in summary.marks if is_open or each.state == "flagged"]
        every = self._every_party_of == self._review_state.file_id
        most = (
            len(summary.parties) if is_open and every else _PARTIES_WHEN_OPEN if is_open else _PARTIES_AT_REST
        )
        shown = [each for number, each in enumerate(summary.parties) if number < most or each == summary.us]
        if self._listed == (listed := (summary.parties, shown, summary.us, marks, is_open)):
            return
        self._listed = listed
        for old in self._made:
            discard(old)
        self._made = []
        self._made += [self._party_row(party, summary.us) for party in shown]
        if is_open and len(shown) < len(summary.parties):
            self._made.append(rest := LinkLabel(self._show_every_party))
            rest.setText(f"Show all {len(summary.parties)} parties")
            rest.set_linked(True)
        for each in self._made:
            self._parties.addWidget(each)
        for mark in marks:
            line = LinkLabel(partial(self._review_state.choose, mark.key))
            line.setText(f"{spelled(mark.clause)} “{excerpt(mark.quote, 30)}”: {remarks_on(mark)}")
            line.set_linked(True)
            self._made.append(line)
            self._marks.addWidget(line)
        for each in self._made:
            each.show()

    def _show_every_party(self) -> None:
        self._every_party_of = self._review_state.file_id
        self._show()

    def _party_row(self, party: Party, us: Party | None) -> QWidget:
        name, made = ElidedLabel("strong" if party == us else ""), QWidget()
        name.setText(party_line(party))
        name.setToolTip(tooltip(party.name, ", ".join(party.called)))
        words = "✓ us" if party == us else "them" if us else "us?"
        choose = button(words, partial(self._set_us, "" if party == us else party.name))
        choose.setObjectName("answer")
        choose.setProperty("look", "settled" if party == us else "open")
        choose.setCheckable(True)
        choose.setChecked(party == us)
        choose.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        choose.setFixedWidth(self.fontMetrics().horizontalAdvance("them") + 22)
        choose.setAccessibleName(f"We act for {party.name}")
        choose.setToolTip(
            tooltip(f"Click, or press {keys_of(self._commands.our_party)}, to say which is us.")
        )
        choose.clicked.connect(lambda: choose.setChecked(party == us))  # It shows only what is saved.
        layout = row(name, choose)
        layout.setStretch(0, 1)
        made.setLayout(layout)
        return made

    def _set_us(self, name: str) -> None:
        review_state = self._review_state
        if review_state.review and review_state.file:
            saving(
                review_state, review_state.review.edit(review_state.file.id, answer_edits.set_our_party, name)
            )
