"""A playbook's clause types, and which of them are expected or red flags."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from reviewer.answers.playbook import Playbook, TypeRole
from reviewer.cascade.findings import KEY_FACTS
from reviewer.gui.common.widgets import column, label, tooltip
from reviewer.matter.wording import spelled

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_ROLES: dict[int, TypeRole] = {1: "expected", 2: "red flag"}  # By column.


class TypesTab(QWidget):
    def __init__(self, playbook: Playbook, descriptions: Mapping[str, str]) -> None:
        """`descriptions` has each type that the matter's models look for."""
        super().__init__()
        self.tree = QTreeWidget()
        self.tree.setRootIsDecorated(False)
        self.tree.setAlternatingRowColors(True)
        self.tree.setObjectName("ticks")
        self.tree.setAccessibleName("Clause types")
        self.tree.setHeaderLabels(["Clause type", "Expected", "Red flag"])
        self.tree.setSelectionBehavior(QTreeWidget.SelectionBehavior.SelectItems)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.items: dict[str, QTreeWidgetItem] = {}
        # Key facts are in every summary, so they come last: all that they can be is expected.
        for clause in sorted(
            dict.fromkeys([*playbook.types, *sorted(descriptions)]), key=KEY_FACTS.__contains__
        ):
            name = spelled(clause) + ("" if clause in descriptions else " (no model here looks for it)")
            self.items[clause] = item = QTreeWidgetItem(self.tree, [name])
            item.setToolTip(0, tooltip(descriptions.get(clause, "")))
            item.setCheckState(0, _ON if playbook.includes(clause) else _OFF)
            for number, role in _ROLES.items():
                item.setCheckState(number, _ON if playbook.types.get(clause) == role else _OFF)
                item.setData(number, Qt.ItemDataRole.AccessibleTextRole, f"{name}, {role}")
        self.tree.itemChanged.connect(self._keep_consistent)
        hint = label(
            "Tick the types to review. A contract stands out when an expected type is not found in it, "
            "or when it has a red flag that may be against us.",
            "muted",
            wrap=True,
        )
        self.setLayout(column(hint, self.tree, margins=(8, 8, 8, 8)))

    def _keep_consistent(self, item: QTreeWidgetItem, changed: int) -> None:
        ticked = item.checkState(changed) == _ON
        if changed and ticked:
            item.setCheckState(0, _ON)
        if ticked == bool(changed):
            for other in _ROLES.keys() - {changed}:
                item.setCheckState(other, _OFF)

    @property
    def types(self) -> dict[str, TypeRole]:
        return {
            clause: next((role for number, role in _ROLES.items() if item.checkState(number) == _ON), "")
            for clause, item in self.items.items()
            if item.checkState(0) == _ON
        }
