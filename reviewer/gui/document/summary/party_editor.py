"""The dialog in which the lawyer corrects a contract's parties."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from reviewer.answers.answer import Party
from reviewer.app.review import Review
from reviewer.errors import UserError
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import STRETCH, button, column, label, row, scrolled, show_text
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.document.pane_widgets import discard
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.answering import answer_edits
from reviewer.matter.answering.corrected_parties import PARTIES, tidied
from reviewer.matter.contract_view import parties_of
from reviewer.matter.file_entry import FileEntry


@dataclass(frozen=True, eq=False)
class PartyRow:
    widget: QWidget
    name: QLineEdit
    called: QLineEdit
    was: str  # The party's name when the dialog opened, or "" for one that was added.


class PartyEditor(Dialog):
    def __init__(self, parent: QWidget, review_state: ReviewState, review: Review, file: FileEntry) -> None:
        self._review_state, self._review, self._file_id = review_state, review, file.id
        self.rows: list[PartyRow] = []
        self._list, body = column(gap=4), QWidget()
        body.setLayout(column(self._list, STRETCH))
        self._scroller = scrolled(body, "Parties")
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        about = label(
            "Give each party’s legal name and what the clauses call it, with “;” between short names. "
            "The proposed answers are then worked out again.",
            wrap=True,
        )
        self.problem = label(role="warning", wrap=True)
        add = button("Add a party", self._add_blank)
        add.setAutoDefault(False)
        parts = about, self._scroller, row(add, STRETCH), self.problem
        super().__init__(parent, "Correct the parties", *parts, verb="Save")
        self.problem.hide()
        if PARTIES in file.conclusions:
            reset = button("Use those that were read", lambda: self._save(None, {}))
            reset.setAutoDefault(False)
            self.buttons.addButton(reset, QDialogButtonBox.ButtonRole.ResetRole)
        for party in parties_of(file) or (Party(""),):
            self._add(party)
        self.rows[0].name.setFocus()
        self.resize(660, 330)

    def accept(self) -> None:
        rows = [each for each in self.rows if (each.name.text() + each.called.text()).strip()]
        try:
            parties = tidied([Party(x.name.text(), tuple(x.called.text().split(";"))) for x in rows])
        except UserError as error:
            show_text(self.problem, str(error))
            return
        self._save(parties, {x.was: party.name for x, party in zip(rows, parties, strict=True) if x.was})

    def _save(self, parties: tuple[Party, ...] | None, renamed: dict[str, str]) -> None:
        edit = self._review.edit(self._file_id, answer_edits.correct_parties, parties, renamed)
        saving(self._review_state, edit)
        super().accept()

    def _add(self, party: Party) -> None:
        made = PartyRow(QWidget(), QLineEdit(party.name), QLineEdit("; ".join(party.called)), party.name)
        for field, words in ((made.name, "Legal name"), (made.called, "Also called")):
            field.setPlaceholderText(words)
            field.setAccessibleName(words)
            field.setCursorPosition(0)
        remove = button("Remove", partial(self._remove, made))
        remove.setAutoDefault(False)
        remove.setAccessibleName(f"Remove {party.name or 'this party'}")
        layout = row(made.name, made.called, remove)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        made.widget.setLayout(layout)
        self._list.addWidget(made.widget)
        made.widget.show()
        self.rows.append(made)

    def _add_blank(self) -> None:
        self._add(Party(""))
        self.rows[-1].name.setFocus()
        bar = self._scroller.verticalScrollBar()
        # The list is longer only once it has been laid out.
        bar.rangeChanged.connect(lambda _, last: bar.setValue(last), Qt.ConnectionType.SingleShotConnection)

    def _remove(self, going: PartyRow) -> None:
        self.rows.remove(going)
        discard(going.widget)
