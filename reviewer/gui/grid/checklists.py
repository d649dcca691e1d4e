"""Choosing, editing, exporting and importing checklists."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from reviewer.app.matters.checklist_files import export_checklist, import_checklist
from reviewer.cascade.findings import HIGHEST_RECALL, KEY_FACTS
from reviewer.gui.common import dialogs
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import STRETCH, button, choice, label, row, tooltip
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.grid.forms import Form
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import setup
from reviewer.matter.checklists import SUFFIX, Checklist, Role, shipped_checklists
from reviewer.matter.wording import count, spelled

_KINDS = f"Checklists (*{SUFFIX})"
_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_ROLES: dict[int, Role] = {1: "expected", 2: "red flag"}  # By column.


class ChecklistChoice(QWidget):
    def __init__(self, review_state: ReviewState, commands: Commands, prefix: str = "Checklist: ") -> None:
        super().__init__()
        self._prefix = prefix
        self._review_state, self._commands = review_state, commands
        self._shown: setup.MatterSetup | None = None
        self.box: QComboBox = choice("Checklist", 20)
        self.setLayout(row(self.box))
        self.box.activated.connect(self._choose)
        review_state.files_changed.connect(self._show)

    def _show(self) -> None:
        review = self._review_state.review
        if review and review.setup is not self._shown:
            self._shown, chosen = review.setup, review.setup.checklist
            self.box.clear()
            self.box.addItem("No checklist")
            for name in dict.fromkeys([*review.setup.checklists, *([chosen.name] if chosen else [])]):
                self.box.addItem(self._prefix + name, name)
            self.box.insertSeparator(self.box.count())
            self.box.addItem("Edit checklists…")
            self.box.setCurrentIndex(self.box.findData(chosen.name) if chosen else 0)
            self.box.view().setMinimumWidth(min(self.box.view().sizeHintForColumn(0) + 40, 600))

    def _choose(self, number: int) -> None:
        review, name = self._review_state.review, self.box.itemData(number)
        self._shown = None
        self._show()  # It changes once the choice is saved.
        if number == self.box.count() - 1:
            self._commands.checklists.trigger()
        elif review and (name is None or name in review.setup.checklists):
            saving(self._review_state, review.arrange(setup.choose_checklist, name))


class Checklists(dialogs.Dialog):
    def __init__(self, parent: QWidget, review_state: ReviewState) -> None:
        self._review_state = review_state
        self._all: list[Checklist | None] = []
        self.list = RowList("Checklists", self._describe)
        self.list.setFrameShape(RowList.Shape.StyledPanel)
        self.edit, self.export = (
            button("&Edit…", lambda: self._edit(self.chosen)),
            button("E&xport…", self._export),
        )
        self.delete = button("&Delete", self._delete)
        tools = (
            button("&New…", lambda: self._edit(None)),
            self.edit,
            self.delete,
            STRETCH,
            button("&Import…", self._import),
            self.export,
        )
        hint = label(
            "A checklist narrows the list, the grid and the exports to its clause types. Those that you make "
            "are kept in this matter: export one to use it in another.", "muted", wrap=True,
        )  # fmt: skip
        super().__init__(parent, "Checklists", hint, self.list, row(*tools), verb="Use this one")
        self.list.chosen.connect(self._enable)
        self.list.entered.connect(self.accept)
        self.list.doubleClicked.connect(self.accept)
        self.accepted.connect(self._use)
        review_state.files_changed.connect(self._show)
        self._setup: setup.MatterSetup | None = None
        self._show()
        self.resize(620, 430)

    @property
    def chosen(self) -> Checklist | None:
        return self._all[max(self.list.currentIndex().row(), 0)]

    def _show(self) -> None:
        if (review := self._review_state.review) and review.setup is not self._setup:
            self._setup, in_use = review.setup, review.setup.checklist
            self._all = [None, *review.setup.checklists.values()]
            names = [each and each.name for each in self._all]
            self.list.show_rows(
                len(names), names.index(in_use.name) if in_use and in_use.name in names else 0
            )
            self._enable()

    def _describe(self, number: int) -> ListRow:
        each, in_use = self._all[number], self._setup and self._setup.checklist
        trailing = "in use" if (each and each.name) == (in_use and in_use.name) else ""
        if not each:
            return ListRow("No checklist", trailing, "Every clause type", strong=True)
        red = count(len(each.having("red flag")), "red flag")
        detail = f"{count(len(each.items), 'type')} · {len(each.having('expected'))} expected · {red}"
        return ListRow(each.name, trailing, detail, strong=True)

    def _enable(self) -> None:
        chosen = self.chosen
        self.edit.setEnabled(chosen is not None)
        self.export.setEnabled(chosen is not None)
        self.delete.setEnabled(bool(chosen and self._setup and chosen.name in self._setup.own_checklists))
        shipped = chosen is not None and any(each.name == chosen.name for each in shipped_checklists())
        self.delete.setText("&Restore" if shipped else "&Delete")

    def _arrange(self, make: Callable[..., setup.SetupEdit], *details: object) -> None:
        if review := self._review_state.review:
            saving(self._review_state, review.arrange(make, *details))

    def _use(self) -> None:
        self._arrange(setup.choose_checklist, self.chosen and self.chosen.name)

    def _delete(self) -> None:
        self._arrange(setup.delete_checklist, self.chosen and self.chosen.name)

    def _edit(self, checklist: Checklist | None) -> None:
        editor = ChecklistEditor(self, self._review_state, checklist)
        editor.open()

    def _import(self) -> None:
        def take(paths: list[Path]) -> None:
            if review := self._review_state.review:
                saving(
                    self._review_state,
                    import_checklist(review, paths[0]),
                    failure="The checklist was not imported.",
                )

        dialogs.choose_paths(self, "Import a checklist", QFileDialog.FileMode.ExistingFile, _KINDS, take)

    def _export(self) -> None:
        review_state, checklist = self._review_state, self.chosen
        if not checklist or not (review := review_state.review):
            return

        def write(name: str) -> None:
            written = export_checklist(review, checklist, Path(name))
            review_state.when_done(
                written, "The checklist was not exported.", lambda _: review_state.said.emit(f"Saved {name}")
            )

        dialog = QFileDialog(self, "Export the checklist", "", _KINDS)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(SUFFIX)
        dialog.selectFile(re.sub(r'[\\/:*?"<>|]', " ", checklist.name) + SUFFIX)
        dialog.fileSelected.connect(write)
        dialog.open()


class ChecklistEditor(Form):
    def __init__(self, parent: QWidget, review_state: ReviewState, old: Checklist | None) -> None:
        self._replaces = old.name if old else ""
        self.name = QLineEdit(self._replaces, placeholderText="Name of the checklist", maxLength=80)
        self.name.setAccessibleName("Name of the checklist")
        self.tree = QTreeWidget()
        self.tree.setRootIsDecorated(False)
        self.tree.setAlternatingRowColors(True)
        self.tree.setObjectName("ticks")
        self.tree.setAccessibleName("Clause types")
        self.tree.setHeaderLabels(["Clause type", "Expected", "Red flag"])
        self.tree.setSelectionBehavior(QTreeWidget.SelectionBehavior.SelectItems)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        known = (
            {kind.name: kind.description for kind in review_state.review.models.types}
            if review_state.review
            else {}
        )
        roles: dict[str, Role] = old.roles if old else {fact: "" for fact in KEY_FACTS if fact in known}
        self.items: dict[str, QTreeWidgetItem] = {}
        for clause in dict.fromkeys([*roles, *sorted(known)]):
            name = spelled(clause) + ("" if clause in known else " (no model here looks for it)")
            self.items[clause] = item = QTreeWidgetItem(self.tree, [name])
            item.setToolTip(0, tooltip(known.get(clause, "")))
            item.setCheckState(0, _ON if clause in roles else _OFF)
            for number, role in _ROLES.items():
                item.setCheckState(number, _ON if roles.get(clause) == role else _OFF)
                item.setData(number, Qt.ItemDataRole.AccessibleTextRole, f"{name}, {role}")
        self.tree.itemChanged.connect(self._keep_consistent)
        hint = label(
            "Tick the types to review. A contract stands out when an expected type is not found in it, or a "
            f"red flag is. Red flags are looked for at {HIGHEST_RECALL}% recall, wherever the slider is.",
            "muted",
            wrap=True,
        )
        super().__init__(parent, review_state, "Checklist", self.name, hint, self.tree, verb="Save and use")
        self.resize(620, 600)

    def _keep_consistent(self, item: QTreeWidgetItem, changed: int) -> None:
        ticked = item.checkState(changed) == _ON
        if changed and ticked:
            item.setCheckState(0, _ON)
        if ticked == bool(changed):
            for other in _ROLES.keys() - {changed}:
                item.setCheckState(other, _OFF)

    def save(self) -> None:
        items: tuple[tuple[str, Role], ...] = tuple(
            (clause, next((role for n, role in _ROLES.items() if item.checkState(n) == _ON), ""))
            for clause, item in self.items.items()
            if item.checkState(0) == _ON
        )
        self.arrange(
            setup.save_checklist, Checklist(" ".join(self.name.text().split()), items), self._replaces
        )
