"""What is said of a contract from the document or the grid: its name, parties, playbook, risks and tags."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from reviewer.app.views.second_look import SecondLook, second_look_at
from reviewer.gui.common import dialogs
from reviewer.gui.document.clause_list import ClauseList
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.document.read_myself import ReadMyselfDialog
from reviewer.gui.document.second_look import SecondLookDialog
from reviewer.gui.document.summary.contract_playbook import ContractPlaybookDialog
from reviewer.gui.document.summary.party_editor import PartyEditor
from reviewer.gui.document.tags import TagEditor
from reviewer.gui.grid.families import Families
from reviewer.gui.grid.page import GRID
from reviewer.gui.grid.table_view import GridTableView
from reviewer.gui.playbooks.manager import PlaybookManager
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter import clause_edits, edits
from reviewer.matter.answering import answer_edits
from reviewer.matter.conclusions import REVIEWED, absence_of
from reviewer.matter.decisions import Risk
from reviewer.matter.file_entry import FileEntry


class Spot(NamedTuple):
    """What the cursor is on."""

    file: FileEntry | None = None
    clause: str = ""
    key: str | None = None
    found: bool = False  # Some passage of the type shows, and is not rejected.


class ContractActions(QObject):
    def __init__(
        self,
        window: QWidget,
        review_state: ReviewState,
        commands: Commands,
        clauses: ClauseList,
        sheet: GridTableView,
    ) -> None:
        super().__init__(window)
        self._window, self._review_state, self._commands = window, review_state, commands
        self._clauses, self._sheet = clauses, sheet
        self._party_asked: tuple[int, str] | None = None  # The last choice of side, until it is saved.
        for risk, action in commands.risks.items():
            action.triggered.connect(partial(self._rate, risk))
        commands.confirm_absent.triggered.connect(self._confirm_absent)
        commands.mark_reviewed.triggered.connect(self._mark_reviewed)
        commands.read_myself.triggered.connect(self._read_myself)
        commands.tags.triggered.connect(self._tag)
        commands.our_party.triggered.connect(self._next_party)
        commands.correct_parties.triggered.connect(self._correct_parties)
        commands.rename_contract.triggered.connect(self._rename)
        commands.contract_playbook.triggered.connect(self._choose_playbook)
        commands.playbooks.triggered.connect(lambda: PlaybookManager(window, review_state).open())
        commands.families.triggered.connect(lambda: Families(window, review_state).open())
        for signal in (review_state.page_changed, review_state.files_changed, clauses.looked_at, sheet.moved):
            signal.connect(self._enable)
        self._enable()

    def _spot(self) -> Spot:
        review_state, row, heading = self._review_state, self._sheet.row, self._sheet.heading
        if review_state.page == GRID and row and heading and review_state.review:
            file = review_state.review.file(row.file.id)
            if heading.kind != "clause":
                return Spot(file)
            cell = row.cell(heading.name)
            return Spot(file, heading.name, next(iter(cell.keys), None), cell.count > 0)
        if review_state.page != DOCUMENT or not review_state.listing:
            return Spot()
        clause = current.clause if (current := review_state.highlight) else self._clauses.missing
        found = any(
            each.clause == clause and each.state != "rejected" for each in review_state.listing.highlights
        )
        return Spot(review_state.file, clause, current.key if current else None, found)

    def _enable(self) -> None:
        c, (file, clause, key, found) = self._commands, self._spot()
        conclusions, scanned = file.conclusions if file else {}, file is not None and file.state == "scanned"
        for action in c.risks.values():
            action.setEnabled(key is not None)
        absent = absence_of(clause) in conclusions
        c.confirm_absent.setChecked(absent)
        c.confirm_absent.setEnabled(absent or (scanned and bool(clause) and not found))
        for action in (c.tags, c.rename_contract, c.contract_playbook):
            action.setEnabled(file is not None and file.readable)
        listing = self._review_state.listing if self._review_state.page == DOCUMENT else None
        c.our_party.setEnabled(bool(listing and listing.summary.parties))
        c.correct_parties.setEnabled(scanned)
        c.read_myself.setEnabled(scanned and bool(file and file.unread_pages))
        c.mark_reviewed.setEnabled(scanned)
        c.mark_reviewed.setText(
            "Mark Contract Not &Reviewed" if REVIEWED in conclusions else "Mark Contract &Reviewed…"
        )
        for action in (c.playbooks, c.acting_for, c.families, c.choose_columns, c.add_column):
            action.setEnabled(bool(self._review_state.review and self._review_state.review.files))

    def _rate(self, risk: Risk, _: bool = False) -> None:
        spot, review = self._spot(), self._review_state.review
        if not review or not spot.file or not spot.key:
            return
        if self._review_state.page == DOCUMENT and (clause := self._review_state.clause):
            saving(
                self._review_state,
                review.edit(spot.file.id, clause_edits.rate_clause, clause, spot.clause, risk),
            )
        else:
            saving(self._review_state, review.edit(spot.file.id, edits.rate_risk, spot.key, risk))

    def _next_party(self) -> None:
        """Makes the next party us. After the last comes none of them."""
        review_state = self._review_state
        review, file_id, listing = review_state.review, review_state.file_id, review_state.listing
        if not review or file_id is None or not listing:
            return
        names = ["", *(party.name for party in listing.summary.parties)]
        now = listing.summary.us.name if listing.summary.us else ""
        if self._party_asked and self._party_asked[0] == file_id and self._party_asked[1] in names:
            now = self._party_asked[1]
        asked = self._party_asked = file_id, names[(names.index(now) + 1) % len(names)]

        def settle(_: object) -> None:
            if self._party_asked is asked:
                self._party_asked = None

        edit = review.edit(asked[0], answer_edits.set_our_party, asked[1])
        review_state.window_results.expect(edit, settle)
        saving(review_state, edit)

    def _correct_parties(self) -> None:
        if (review := self._review_state.review) and (file := self._spot().file):
            PartyEditor(self._window, self._review_state, review, file).open()

    def _rename(self) -> None:
        review, file = self._review_state.review, self._spot().file
        if not review or not file:
            return

        def rename(name: str) -> None:
            if name != file.display_name:
                saving(self._review_state, review.edit(file.id, answer_edits.rename_contract, name))

        prompt = (
            f"The file keeps its own name, {file.name}. Leave the box empty for the name that was proposed."
        )
        dialogs.ask_line(self._window, "Rename this contract", prompt, file.display_name, "Rename", rename)

    def _choose_playbook(self) -> None:
        if (review := self._review_state.review) and (file := self._spot().file):
            ContractPlaybookDialog(self._window, self._review_state, review, file).open()

    def _confirm_absent(self, absent: bool) -> None:
        spot, review = self._spot(), self._review_state.review
        if review and spot.file:
            saving(self._review_state, review.edit(spot.file.id, edits.confirm_absent, spot.clause, absent))
        self._enable()  # The tick follows what is saved.

    def _tag(self) -> None:
        if (review := self._review_state.review) and (file := self._spot().file):
            TagEditor(self._window, self._review_state, review, file).open()

    def _read_myself(self) -> None:
        if (review := self._review_state.review) and (file := self._spot().file):
            ReadMyselfDialog(self._window, self._review_state, review, file).open()

    def _mark_reviewed(self) -> None:
        review_state, review, file = self._review_state, self._review_state.review, self._spot().file
        if not review or not file:
            return

        def offer(look: SecondLook) -> None:
            if not any(each.isVisible() for each in self._window.findChildren(SecondLookDialog)):
                SecondLookDialog(self._window, review_state, review, file, look).open()

        if REVIEWED in file.conclusions:
            saving(review_state, review.edit(file.id, edits.mark_reviewed, None))
        else:
            review_state.when_done(
                second_look_at(review, file.id), "The contract was not marked reviewed.", offer
            )
