"""The dialog in which wording is chosen from the playbook, edited, and previewed as a redline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QPlainTextEdit, QWidget

from reviewer.answers.proposal import Proposal, paragraphs_around
from reviewer.app.views.open_contract import OpenContract
from reviewer.documents.document import Document
from reviewer.gui.common.redline import Redline
from reviewer.gui.common.widgets import button, choice, label, show_text
from reviewer.gui.grid.forms import Form
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.proposed_wording import (
    SavedProposal,
    cite_proposal,
    redline_of,
    save_proposal,
    withdraw_proposal,
)
from reviewer.matter.wording import excerpt

_PARAGRAPH, _LINE = "\u2029", "\u2028"  # As Qt holds the two kinds of break.


@dataclass(frozen=True)
class StartingPoint:
    name: str  # "Preferred wording", "Fallback 1".
    proposal: Proposal
    position: str = ""  # The id of the position that it meets.
    note: str = ""  # The playbook's, for the lawyer alone.


class ProposalDialog(Form):
    """Edits one proposal. It starts from the first of `starts`, and replaces `saved` if that is given."""

    def __init__(
        self,
        parent: QWidget,
        review_state: ReviewState,
        contract: OpenContract,
        subject: str,
        starts: Sequence[StartingPoint],
        saved: SavedProposal | None = None,
    ) -> None:
        self._contract, self._subject, self._starts, self._saved = contract, subject, starts, saved
        self._typed: dict[int, str] = {}  # By starting point, so that looking at another loses nothing.
        self._index = 0
        self.start, self.place = choice("Start from", 30), choice("Insert after", 30)
        self.start.addItems([each.name for each in starts])
        self.wording, self.comment = _field("Our wording", 7), _field("Comment for the other side", 3)
        self.comment.setPlaceholderText("Optional. The other side reads this.")
        self.comment.setPlainText(starts[0].proposal.comment)
        self.preview, self._heading = Redline("Preview"), label(role="strong", wrap=True)
        self._note = label(role="muted", wrap=True)
        paper = self.preview.on_paper()
        paper.setMinimumHeight(7 * self.preview.fontMetrics().lineSpacing())
        self._fields = fields = QFormLayout()
        fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        fields.addRow("&Start from", self.start)
        fields.addRow("Insert &after", self.place)
        fields.addRow("Our &wording", self.wording)
        fields.addRow("They will see", paper)
        fields.addRow("&Comment", self.comment)
        fields.setRowVisible(self.start, len(starts) > 1)
        parts = self._heading, self._note, fields
        super().__init__(parent, review_state, "Propose wording", *parts, verb="Save (Ctrl+Enter)")
        if saved:
            withdraw = button("Withdraw", self._withdraw)
            withdraw.setAutoDefault(False)
            self.buttons.addButton(withdraw, QDialogButtonBox.ButtonRole.ResetRole)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self, self.accept)
        self._pause = QTimer(self, singleShot=True, interval=120)  # A long clause takes a moment to compare.
        self._pause.timeout.connect(self._show_preview)
        self.wording.textChanged.connect(self._pause.start)
        self.start.currentIndexChanged.connect(self._start_from)
        self.place.activated.connect(self._show_preview)
        self._show_start()
        self.wording.setFocus()
        self.resize(760, 560)

    @property
    def proposal(self) -> Proposal:
        start = self._starts[self._index].proposal
        paragraphs = self.wording.document().toRawText().replace(_LINE, "\n").split(_PARAGRAPH)
        wording = "\n\n".join(each for each in paragraphs if each.strip())
        start = replace(start, wording=wording, comment=self.comment.toPlainText().strip())
        if not self._starts[self._index].proposal.adds_paragraphs:
            return start
        at = self.place.currentData()
        return replace(start, start=at, end=at, wording=wording and f"\n\n{wording}")

    def _start_from(self, index: int) -> None:
        self._typed[self._index] = self.proposal.wording
        if self.proposal.comment in ("", self._starts[self._index].proposal.comment):
            self.comment.setPlainText(self._starts[index].proposal.comment)
        self._index = index
        self._show_start()

    def _show_start(self) -> None:
        start = self._starts[self._index]
        proposal = start.proposal
        wording = self._typed.get(self._index, proposal.wording).strip("\n")
        self.wording.setPlainText(wording.replace("\n\n", _PARAGRAPH).replace("\n", _LINE))
        self.wording.moveCursor(QTextCursor.MoveOperation.End)
        self._fields.setRowVisible(self.place, proposal.adds_paragraphs)
        if proposal.adds_paragraphs and not self.place.count():
            for at, name in _places(self._contract.document, proposal.start):
                self.place.addItem(name, at)
            self.place.setCurrentIndex(self.place.findData(proposal.start))
        show_text(self._note, start.note and f"Our note, which is never sent: {start.note}")
        self._show_preview()

    def _show_preview(self) -> None:
        document, proposal = self._contract.document, self.proposal
        place = (
            "" if self._starts[self._index].proposal.adds_paragraphs else cite_proposal(proposal, document)
        )
        self._heading.setText("  ·  ".join(filter(None, (self._subject, place))))
        self.preview.show_runs(redline_of(proposal, document.text))

    def save(self) -> None:
        if review := self._review_state.review:
            contract, position = self._contract, self._starts[self._index].position
            details = self.proposal, self._subject, position, self._saved.id if self._saved else ""
            self.commit(review.edit(contract.file.id, save_proposal, contract.document.text, *details))

    def _withdraw(self) -> None:
        if (review := self._review_state.review) and self._saved:
            self.commit(review.edit(self._contract.file.id, withdraw_proposal, self._saved))


def _field(name: str, lines: int) -> QPlainTextEdit:
    field = QPlainTextEdit()
    field.setAccessibleName(name)
    field.setTabChangesFocus(True)
    field.setFixedHeight(lines * field.fontMetrics().lineSpacing() + 14)
    return field


def _places(document: Document, suggested: int) -> list[tuple[int, str]]:
    """Returns the end of each main section, and the suggested place, named by the paragraph before."""
    text = document.text
    ends = {len(text[: each.end].rstrip()) for each in document.sections if each.level <= 2}
    places = []
    for at in sorted(ends | {suggested}):
        start, _ = paragraphs_around(text, at, at)
        where = cite_proposal(Proposal(at, at, ""), document)
        words = text[start:at].split("\t", 1)[-1] if where else text[start:at]  # Its number is in `where`.
        places.append((at, ": ".join(filter(None, (where, excerpt(words, 60))))))
    return places
