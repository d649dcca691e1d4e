"""Asks what to export. Where it goes is asked afterwards."""

from dataclasses import dataclass, field

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QDialogButtonBox,
    QLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QRadioButton,
    QWidget,
)

from reviewer.app.review import Review
from reviewer.app.views.grid_view import Arranged
from reviewer.export.formats import FORMATS, ExportFormat
from reviewer.export.protection import protected_files, shared_password
from reviewer.gui.common import wording
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import STRETCH, Banner, column, label, row, show_text, tooltip
from reviewer.gui.export.memo_fields import MemoFields
from reviewer.gui.export.selection import ExportSelection, SelectionDialog, selection_in
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.contract_view import playbook_of
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.grid import build_grid
from reviewer.matter.proposed_wording import saved_proposals
from reviewer.matter.storage.profile import Profile, read_profile
from reviewer.matter.team.unsettled import is_disputed
from reviewer.matter.wording import count, excerpt, spelled

WORKBOOK, REPORT, CSV, COPIES, OTHER_SIDE = "workbook", "report", "csv", "copies", "other side"
CALENDAR = "calendar"
TO = "report to"  # Its name in what the matter remembers of the window.
MARKUP = "markup"

_KINDS = {
    **{name: (each.label, each.description) for name, each in FORMATS.items() if each.label},
    CSV: (FORMATS[CSV].label, "One table, for another program."),  # The findings, or else the grid.
    COPIES: (
        "&Annotated copies, internal",
        "Highlights and comments, with your notes and a privilege legend.",
    ),
    MARKUP: (
        "&Mark-up for the other side",
        "The wording that you proposed, tracked in their Word file. A PDF gets an issues list.",
    ),
    OTHER_SIDE: (
        "Copy for the &other side",
        "Marks only what you tick. Notes, comments and hidden text are taken out.",
    ),
}
_WITHIN = {"All dates": None, **{f"Within {months} months": months for months in (3, 6, 12, 24)}}
_KEY = Qt.ItemDataRole.UserRole


@dataclass(frozen=True)
class Choice:
    kind: str
    by_clause: bool
    grid: bool  # The CSV file is of the findings otherwise.
    only: int | None  # A file's id, if it is only the open contract.
    selection: ExportSelection
    within: int | None  # Months.
    for_client: bool
    to: str
    profile: Profile
    suggestions: bool
    keys: frozenset[str]  # What the other side may see.
    protect: bool  # Whether a file that quotes a protected contract gets a password.
    password: str = field(repr=False)  # Or else the contracts' own.

    @property
    def format_name(self) -> str:
        return "grid-csv" if self.kind == CSV and self.grid else self.kind

    @property
    def format(self) -> ExportFormat | None:
        """The file to write, or None for copies."""
        return FORMATS.get(self.format_name)


def _combo(name: str, *entries: str) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.addItems(entries)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    return box


class ExportDialog(Dialog):
    def __init__(
        self, parent: QWidget, review_state: ReviewState, review: Review, grid: Arranged | None = None
    ) -> None:
        self._review = review
        self._files = [file for file in review.files if not file.earlier]
        self._current = review_state.file if review_state.file and not review_state.file.earlier else None
        self._setting, self._setup = review_state.setting, review.setup
        self.kinds = {kind: QRadioButton(name) for kind, (name, _) in _KINDS.items()}
        self.chapters = _combo("The report's chapters", "By contract", "By clause type")
        self.table = _combo("Which table", "Findings", "Grid")
        self.contracts = _combo("Which contracts", f"The whole matter ({count(len(self._files), 'file')})")
        self._selections = [ExportSelection()]  # One for each entry of `contracts` but the last.
        if self._current and len(self._files) > 1:
            self._offer(
                f"Only {excerpt(self._current.display_name, 44)}", ExportSelection((self._current.id,))
            )
        if grid and grid.rows and (grid.view.narrows or grid.view.hidden or grid.view.sort):
            shown = selection_in(grid)
            self._offer(f"As the grid shows ({shown.size})", shown)
        self.contracts.addItem("Choose contracts and columns…")
        self._selection = self._selections[0]
        self.within = _combo("Which dates", *_WITHIN)
        self.memo = MemoFields(review.view.values.get(TO, ""), read_profile())
        self.for_client = QCheckBox("For the cl&ient: no rejections, notes or details of the software")
        self.suggestions = QCheckBox()
        self.suggestions.setChecked(True)
        self._passwords = review.passwords
        self.protect = QCheckBox("&Protect the export with a password")
        self.protect.setChecked(True)
        self.password = QLineEdit()
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self.password.setAccessibleName("Password for the export")
        self._protection_hint = label(role="muted", wrap=True)
        self.passages = self._passages(review_state)
        self._hint, self._unread = label(role="muted", wrap=True), Banner()
        options = {REPORT: self.chapters, CALENDAR: self.within, CSV: self.table}
        kinds = column(*(self._option(kind, options.get(kind)) for kind in _KINDS), gap=8)
        super().__init__(
            parent,
            "Export",
            kinds,
            self.passages,
            row(self.contracts, STRETCH, margins=(0, 6, 0, 0)),
            self.suggestions,
            self.for_client,
            row(self.protect, self.password),
            self._protection_hint,
            self._hint,
            self._unread,
            verb="Export…",
        )
        self.setMinimumWidth(620)
        self._group = QButtonGroup(self)
        for each in self.kinds.values():
            self._group.addButton(each)
        self.kinds[WORKBOOK].setChecked(True)
        self.kinds[WORKBOOK].setFocus()
        if not (self._current and review_state.contract and saved_proposals(review_state.contract.reviewed)):
            self.kinds[MARKUP].setEnabled(False)
            self.kinds[MARKUP].setToolTip("Propose wording in the open contract first.")
        self._group.buttonToggled.connect(self._refresh)
        self.contracts.currentIndexChanged.connect(self._select)
        self.passages.itemChanged.connect(self._refresh)
        self.protect.toggled.connect(self._refresh)
        self.password.textChanged.connect(self._refresh)
        self._refresh()

    def _option(self, kind: str, detail: QComboBox | None) -> QLayout:
        self.kinds[kind].setAccessibleDescription(_KINDS[kind][1])
        words = column(self.kinds[kind], row(label(_KINDS[kind][1], "muted"), margins=(22, 0, 0, 0)), gap=0)
        option = row(words, STRETCH, *([detail] if detail else []))
        return column(option, self.memo) if kind == REPORT else option

    def _offer(self, words: str, selection: ExportSelection) -> None:
        self._selections.append(selection)
        self.contracts.insertItem(len(self._selections) - 1, words)

    def _select(self, index: int) -> None:
        if index < len(self._selections):
            self._selection = self._selections[index]
            self._refresh()
            return
        self.contracts.setCurrentIndex(self._selections.index(self._selection))
        review = self._review
        table = build_grid(review.files, review.card, review.setup, self._setting)
        dialog = SelectionDialog(self, table, self._selection)

        def chosen() -> None:
            self._offer(f"As chosen ({dialog.selection.size})", dialog.selection)
            self.contracts.setCurrentIndex(len(self._selections) - 1)

        dialog.accepted.connect(chosen)
        dialog.open()

    def _passages(self, review_state: ReviewState) -> QListWidget:
        """Returns the open contract's accepted and flagged passages as a list, with none ticked."""
        passages = QListWidget()
        passages.setAccessibleName("Passages that the other side may see")
        passages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        passages.setFixedHeight(140)
        contract = review_state.contract if self._current else None
        for each in contract.highlights if contract else ():
            if contract and each.state in ("accepted", "flagged") and each.start < each.end:
                where, words = wording.place(contract.document, each), excerpt(each.quote, 400)
                item = QListWidgetItem(f"{spelled(each.clause)}, {where}: {words}", passages)
                item.setData(_KEY, each.key)
                item.setToolTip(tooltip(words))
                item.setCheckState(Qt.CheckState.Unchecked)
        return passages

    @property
    def choice(self) -> Choice:
        kind = next((kind for kind, button in self.kinds.items() if button.isChecked()), WORKBOOK)
        items = (self.passages.item(number) for number in range(self.passages.count()))
        one = kind in (OTHER_SIDE, MARKUP) or bool(
            self._current and self._selection.files == (self._current.id,)
        )
        return Choice(
            kind,
            by_clause=self.chapters.currentIndex() == 1,
            grid=self.table.currentIndex() == 1,
            only=self._current.id if one and self._current else None,
            selection=self._selection,
            within=_WITHIN[self.within.currentText()] if kind == CALENDAR else None,
            for_client=self.for_client.isChecked() and kind in (WORKBOOK, REPORT, CSV),
            to=self.memo.to.text().strip(),
            profile=self.memo.profile,
            suggestions=self.suggestions.isChecked(),
            keys=frozenset(x.data(_KEY) for x in items if x.checkState() == Qt.CheckState.Checked),
            protect=self.protect.isChecked(),
            password=self.password.text(),
        )

    def _show_protection(self, choice: Choice, files: list[FileEntry]) -> bool:
        """Offers a password where a protected contract is quoted. Returns whether the export can go ahead."""
        # A copy always has its original's password.
        protected = protected_files(files) if choice.format else []
        plain = bool(choice.format and not choice.format.is_office)
        self.protect.setVisible(bool(protected))
        self.password.setVisible(bool(protected) and not plain)
        self.password.setEnabled(choice.protect)
        if not protected:
            show_text(self._protection_hint, "")
            return True
        shared, one = shared_password(protected, self._passwords), len(protected) == 1
        own = "Same as the contract’s" if one else "Same as the contracts’"
        self.password.setPlaceholderText(own if shared else "Type a password")
        hint = (
            f"It quotes {excerpt(protected[0].name, 44)}, which has a password."
            if one
            else f"It quotes {len(protected):,} contracts that have passwords."
        )
        if not choice.protect:
            hint += " Anyone who gets the export will be able to read those words."
        elif plain:
            hint += " A CSV file or a calendar cannot have one: choose the workbook, or untick the box."
        show_text(self._protection_hint, hint)
        return not choice.protect or (not plain and bool(shared or choice.password))

    def _refresh(self) -> None:
        choice = self.choice
        outside = choice.kind in (OTHER_SIDE, MARKUP)
        chosen_ids = None if choice.selection.files is None else set(choice.selection.files)
        files = [file for file in self._files if chosen_ids is None or file.id in chosen_ids]
        self.memo.setVisible(choice.kind == REPORT)
        self.within.setVisible(choice.kind == CALENDAR)
        self.for_client.setVisible(choice.kind in (WORKBOOK, REPORT, CSV))
        self.chapters.setVisible(choice.kind == REPORT)
        self.table.setVisible(choice.kind == CSV)
        self.passages.setVisible(choice.kind == OTHER_SIDE and self.passages.count() > 0)
        self.contracts.setVisible(not outside)
        undecided = sum(x.tally_under(playbook_of(x, self._setup)).undecided(self._setting) for x in files)
        self.suggestions.setText("Quote undecided &suggestions and proposed answers, marked as such")
        self.suggestions.setVisible(not outside and undecided > 0)
        if not outside:
            chosen = self._setup.playbook
            hint = f"Only the types in the playbook “{chosen.name}”, and what you decided." if chosen else ""
        elif choice.kind == MARKUP:
            hint = "It holds your wording and your comments for them: never a note, a verdict or a fallback."
        elif self._current and self.passages.count():
            hint = f"From {self._current.name}. Even a highlight tells them what interests you."
        else:
            hint = "Open a contract and accept or flag its passages. They are then listed here."
        show_text(self._hint, hint)
        doubtful = 0 if outside else sum(bool(file.caveat) for file in files)
        locked = any(file.state == "locked" for file in files)
        warning = f"Not read or not searched in full: {count(doubtful, 'file')}. The export will say so."
        if locked:
            warning += " A locked file is left out until you open it and give its password."
        disputed = len({file.document for file in files if is_disputed(file)}) * (not outside)
        unsettled = f"Reviewers disagree in {count(disputed, 'contract')}. Those points go as undecided."
        self._unread.say(" ".join([warning] * bool(doubtful) + [unsettled] * bool(disputed)))
        ready = self._show_protection(choice, files) and (choice.kind != OTHER_SIDE or bool(choice.keys))
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(ready)
        if layout := self.layout():
            layout.activate()
        self.setFixedHeight(max(self.heightForWidth(self.width()), self.minimumSizeHint().height()))
