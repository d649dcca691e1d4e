"""Rating a risk, confirming an absence, tagging and marking reviewed, from the document or the grid."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from reviewer.app.second_look import SecondLook, second_look_at
from reviewer.gui.clause_list import ClauseList
from reviewer.gui.commands import Commands
from reviewer.gui.deciding import saving
from reviewer.gui.desk import DOCUMENT, Desk
from reviewer.gui.grid.checklists import Checklists
from reviewer.gui.grid.families import Families
from reviewer.gui.grid.page import GRID
from reviewer.gui.grid.sheet import Sheet
from reviewer.gui.read_myself import ReadMyselfDialog
from reviewer.gui.second_look import SecondLookDialog
from reviewer.gui.tags import TagEditor
from reviewer.matter import edits
from reviewer.matter.decisions import Risk
from reviewer.matter.files import FileEntry
from reviewer.matter.verdicts import REVIEWED, absence_of


class Spot(NamedTuple):
    """What the cursor is on."""

    file: FileEntry | None = None
    clause: str = ""
    key: str | None = None
    found: bool = False  # Some passage of the type shows, and is not rejected.


class Concluding(QObject):
    def __init__(
        self, window: QWidget, desk: Desk, commands: Commands, clauses: ClauseList, sheet: Sheet
    ) -> None:
        super().__init__(window)
        self._window, self._desk, self._commands = window, desk, commands
        self._clauses, self._sheet = clauses, sheet
        for risk, action in commands.risks.items():
            action.triggered.connect(partial(self._rate, risk))
        commands.confirm_absent.triggered.connect(self._confirm_absent)
        commands.mark_reviewed.triggered.connect(self._mark_reviewed)
        commands.read_myself.triggered.connect(self._read_myself)
        commands.tags.triggered.connect(self._tag)
        commands.checklists.triggered.connect(lambda: Checklists(window, desk).open())
        commands.families.triggered.connect(lambda: Families(window, desk).open())
        for signal in (desk.page_changed, desk.files_changed, clauses.looked_at, sheet.moved):
            signal.connect(self._enable)
        self._enable()

    def _spot(self) -> Spot:
        desk, row, heading = self._desk, self._sheet.row, self._sheet.heading
        if desk.page == GRID and row and heading and desk.review:
            file = desk.review.file(row.file.id)
            if heading.kind != "clause":
                return Spot(file)
            cell = row.cell(heading.name)
            return Spot(file, heading.name, next(iter(cell.keys), None), cell.count > 0)
        if desk.page != DOCUMENT or not desk.listing:
            return Spot()
        clause = current.clause if (current := desk.highlight) else self._clauses.missing
        found = any(each.clause == clause and each.state != "rejected" for each in desk.listing.highlights)
        return Spot(desk.file, clause, desk.key, found)

    def _enable(self) -> None:
        c, (file, clause, key, found) = self._commands, self._spot()
        verdicts, scanned = file.verdicts if file else {}, file is not None and file.state == "scanned"
        for action in c.risks.values():
            action.setEnabled(key is not None)
        absent = absence_of(clause) in verdicts
        c.confirm_absent.setChecked(absent)
        c.confirm_absent.setEnabled(absent or (scanned and bool(clause) and not found))
        c.tags.setEnabled(file is not None and file.readable)
        c.read_myself.setEnabled(scanned and bool(file and file.unread_pages))
        c.mark_reviewed.setEnabled(scanned)
        c.mark_reviewed.setText(
            "Mark Contract Not &Reviewed" if REVIEWED in verdicts else "Mark Contract &Reviewed…"
        )
        for action in (c.checklists, c.families, c.choose_columns, c.add_column):
            action.setEnabled(bool(self._desk.review and self._desk.review.files))

    def _rate(self, risk: Risk, _: bool = False) -> None:
        spot, review = self._spot(), self._desk.review
        if review and spot.file and spot.key:
            saving(self._desk, review.edit(spot.file.id, edits.rate_risk, spot.key, risk))

    def _confirm_absent(self, absent: bool) -> None:
        spot, review = self._spot(), self._desk.review
        if review and spot.file:
            saving(self._desk, review.edit(spot.file.id, edits.confirm_absent, spot.clause, absent))
        self._enable()  # The tick follows what is saved.

    def _tag(self) -> None:
        if (review := self._desk.review) and (file := self._spot().file):
            TagEditor(self._window, self._desk, review, file).open()

    def _read_myself(self) -> None:
        if (review := self._desk.review) and (file := self._spot().file):
            ReadMyselfDialog(self._window, self._desk, review, file).open()

    def _mark_reviewed(self) -> None:
        desk, review, file = self._desk, self._desk.review, self._spot().file
        if not review or not file:
            return

        def offer(look: SecondLook) -> None:
            if not any(each.isVisible() for each in self._window.findChildren(SecondLookDialog)):
                SecondLookDialog(self._window, desk, review, file, look).open()

        if REVIEWED in file.verdicts:
            saving(desk, review.edit(file.id, edits.mark_reviewed, None))
        else:
            desk.when_done(second_look_at(review, file.id), "The contract was not marked reviewed.", offer)
