"""The bar above the page that lists what is proposed, and the "Propose wording" command behind it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QSizePolicy

from reviewer.answers.positions.verdict import Verdict
from reviewer.answers.proposal import paragraphs_around
from reviewer.app.views.open_contract import OpenContract
from reviewer.cascade.findings import complete_words
from reviewer.documents.document import Document
from reviewer.gui.common import dialogs
from reviewer.gui.common.redline import condensed
from reviewer.gui.common.widgets import STRETCH, button, label, offer, row
from reviewer.gui.document.clause_pane import ClausePane
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.markup import starting_points
from reviewer.gui.markup.dialog import ProposalDialog, StartingPoint
from reviewer.gui.viewer.layout.typeset import Note
from reviewer.gui.viewer.notes import redline_note
from reviewer.gui.viewer.view import DocumentView
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter.proposed_wording import (
    SavedProposal,
    cite_proposal,
    redline_of,
    saved_proposals,
    withdraw_proposal,
)
from reviewer.matter.wording import count, excerpt, spelled


class ProposalsBar(QFrame):
    export_wanted = Signal()

    def __init__(
        self, review_state: ReviewState, commands: Commands, view: DocumentView, clauses: ClausePane
    ) -> None:
        super().__init__()
        self._review_state, self._command, self._view, self._clauses = (
            review_state,
            commands.propose,
            view,
            clauses,
        )
        self.saved: tuple[SavedProposal, ...] = ()
        self.setObjectName("prompt")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.words, self.menu, listing = label(), QMenu(self), QPushButton("Edit")
        listing.setMenu(self.menu)
        listing.setAccessibleName("Edit proposed wording")
        export = button("Export mark-up…", self.export_wanted.emit)
        for each in (listing, export):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(row(self.words, STRETCH, listing, export, margins=(10, 4, 10, 4)))
        self._command.triggered.connect(self._propose)
        review_state.contract_changed.connect(self._show)
        review_state.page_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        contract = self._review_state.contract
        self._command.setEnabled(contract is not None and self._review_state.page == DOCUMENT)
        self.saved = saved_proposals(contract.reviewed) if contract else ()
        self.setVisible(bool(self.saved))
        self.menu.clear()
        if not contract:
            return
        current = [each for each in self.saved if not each.stale]
        stale = len(self.saved) - len(current)
        self.words.setText(count(len(current), "proposal") + f", and {stale} out of date" * bool(stale))
        for each in self.saved:
            where = "out of date" if each.stale else cite_proposal(each.proposal, contract.document)
            name = "  ·  ".join(filter(None, (excerpt(each.subject, 60), excerpt(where, 60))))
            offer(self.menu, name, partial(self.edit, each))
        self._view.set_proposals([_note(each, contract.document) for each in current])

    def edit(self, saved: SavedProposal) -> None:
        """Opens a saved proposal, or for a stale one offers to withdraw it."""
        state = self._review_state
        if not (contract := state.contract) or not (review := state.review):
            return
        if saved.stale:
            cause = "The words that it changes are no longer in the text, so it is not exported."
            dialogs.confirm(
                self.window(),
                f"Withdraw the wording for {saved.subject}?",
                f"{cause} It was:\n\n{saved.proposal.wording.strip()}\n\n{saved.proposal.comment}".strip(),
                "Withdraw",
                lambda: saving(state, review.edit(contract.file.id, withdraw_proposal, saved)),
            )
            return
        self._view.reveal(
            *paragraphs_around(contract.document.text, saved.proposal.start, saved.proposal.end)
        )
        verdicts = [each for each in contract.verdicts if each.position.id == saved.position]
        own = starting_points.in_context(contract, saved.proposal, saved.id)
        note = verdicts[0].position.note if verdicts else ""
        starts = [StartingPoint("What you proposed", own, saved.position, note)]
        self._open(contract, saved.subject, starts + starting_points.from_playbook(contract, verdicts), saved)

    def propose_for(self, verdict: Verdict) -> None:
        if contract := self._review_state.contract:
            self._start(contract, spelled(verdict.label), [verdict], next(iter(verdict.evidence), None))

    def _propose(self) -> None:
        """Starts from the selection, or else from the chosen verdict, clause or missing clause."""
        state = self._review_state
        if not (contract := state.contract):
            return
        text, current = contract.document.text, state.clause or state.highlight
        if selection := self._view.selection():
            start, end = complete_words(text, *selection)
            subject = f"“{excerpt(text[start:end], 40)}”"
        elif verdict := self._clauses.verdicts.chosen:
            self.propose_for(verdict)
            return
        elif current and current.start < current.end and state.highlight:
            start, end, subject = current.start, current.end, spelled(state.highlight.clause)
        else:
            missing = self._clauses.list.missing
            about = [each for each in contract.verdicts if missing in _types_of(each)]
            self._start(contract, spelled(missing) if missing else "New clause", about, None)
            return
        about = [
            each
            for each in contract.verdicts
            if each.outcome != "pass" and any(low < end and start < high for low, high in each.evidence[:1])
        ]
        self._start(contract, subject, about, (start, end), playbook_first=not selection)

    def _start(
        self,
        contract: OpenContract,
        subject: str,
        verdicts: list[Verdict],
        span: tuple[int, int] | None,
        playbook_first: bool = True,
    ) -> None:
        current = [each for each in self.saved if not each.stale]
        open_ones = [x for x in verdicts if all(x.position.id != each.position for each in current)]
        earlier = [x for x in current if any(x.position == each.position.id for each in verdicts)]
        if span:
            touching = [x for x in current if x.proposal.start <= span[1] and span[0] <= x.proposal.end]
            touching = [each for each in touching if not each.proposal.adds_paragraphs]
            earlier = earlier + touching if playbook_first else touching
        if earlier and not (open_ones and playbook_first):
            self.edit(earlier[0])
            return
        drafts = starting_points.from_playbook(contract, open_ones)
        own = [starting_points.as_it_stands(contract, *span)] if span else []
        starts = drafts + own if playbook_first else own + drafts
        if not any(each.proposal.adds_paragraphs for each in starts):
            starts.append(starting_points.new_clause(contract, span[1] if span else None))
        self._open(contract, subject, starts)

    def _open(
        self,
        contract: OpenContract,
        subject: str,
        starts: list[StartingPoint],
        saved: SavedProposal | None = None,
    ) -> None:
        dialog = ProposalDialog(self.window(), self._review_state, contract, subject, starts, saved)
        dialog.accepted.connect(self._view.clear_selection)
        dialog.open()


def _types_of(verdict: Verdict) -> tuple[str, ...]:
    return verdict.question.types if verdict.question else (verdict.position.subject,)


def _note(saved: SavedProposal, document: Document) -> tuple[int, Note]:
    """Returns the box that shows a proposal on the page, and the offset that it follows."""
    proposal, text = saved.proposal, document.text
    runs = list(condensed(redline_of(proposal, text))) if proposal.changes(text) else []
    title = "Proposed" if runs else f"Our comment on “{excerpt(text[proposal.start : proposal.end], 60)}”"
    if runs and document.pages:  # A PDF's box is under the page, and not under the words.
        title += f" ({cite_proposal(proposal, document)})"
    comment = f"\nComment for them: {proposal.comment}" if runs and proposal.comment else proposal.comment
    return max(proposal.end - 1, 0), redline_note(title, [*runs, ("plain", comment)])
