"""The form that makes or changes a playbook, with a tab for each of its parts."""

from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QLineEdit, QTabWidget, QWidget

from reviewer.answers.playbook import Playbook
from reviewer.app.matters.playbook_files import save_playbook
from reviewer.gui.common.widgets import label
from reviewer.gui.grid.forms import Form
from reviewer.gui.playbooks.positions_tab import PositionsTab
from reviewer.gui.playbooks.questions_tab import QuestionsTab
from reviewer.gui.playbooks.types_tab import TypesTab
from reviewer.gui.window.review_state import ReviewState


class PlaybookEditor(Form):
    def __init__(
        self, parent: QWidget, review_state: ReviewState, old: Playbook | None, use: bool = True
    ) -> None:
        """Without `use`, saving does not make it the whole matter's playbook, unless it is renamed."""
        self._use = use
        self._old = old = old or Playbook("")
        self.name = QLineEdit(old.name, maxLength=80)
        self.name.setAccessibleName("Name of the playbook")
        self.role = QLineEdit(old.role, placeholderText="Optional: a role, such as Customer", maxLength=80)
        self.role.setAccessibleName("The role that it is written for")
        fields = QFormLayout()
        fields.addRow("&Name", self.name)
        fields.addRow("&Written for", self.role)
        known = review_state.review.models.types if review_state.review else ()
        self.types_tab = TypesTab(old, {kind.name: kind.description for kind in known})
        self.questions_tab = QuestionsTab(review_state, old.questions)
        self.positions_tab = PositionsTab(
            review_state, old.positions, lambda: self.questions_tab.questions, self.types_tab.items
        )
        if old.about:
            fields.addRow(label(old.about, "muted", wrap=True))
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Parts of the playbook")
        self.tabs.addTab(self.types_tab, "Clause &types")
        self.tabs.addTab(self.questions_tab, "&Questions")
        self.tabs.addTab(self.positions_tab, "&Positions")
        self.tabs.setCurrentWidget(self.positions_tab if old.positions else self.types_tab)
        super().__init__(
            parent, review_state, "Playbook", fields, self.tabs, verb="Save and use" if use else "Save"
        )
        self.resize(640, 620)

    @property
    def edited(self) -> Playbook:
        name, types = " ".join(self.name.text().split()), self.types_tab.types
        positions = tuple(self.positions_tab.positions)
        unticked = self.types_tab.items.keys() - types.keys() - self._old.types.keys()
        return replace(
            self._old,
            name=name,
            key=self._old.key if name == self._old.name else "",
            types=types,
            questions=tuple(self.questions_tab.questions),
            positions=positions,
            role=self.role.text().strip(),
            # Otherwise a taught type that was unticked would come straight back.
            taught_types=self._old.taught_types and not any(map(self._old.includes, unticked)),
        )

    def save(self) -> None:
        playbook, old_name = self.edited, self._old.name
        if review := self._review_state.review:
            self.commit(save_playbook(review, playbook, old_name, self._use or playbook.name != old_name))
