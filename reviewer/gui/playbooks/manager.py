"""The list of playbooks, from which they are chosen, edited, imported and exported."""

import re
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from reviewer.answers.playbook import SUFFIX, SUFFIXES, Playbook, builtin_playbooks
from reviewer.app.matters.playbook_files import delete_playbook, export_playbook, import_playbook
from reviewer.gui.common import dialogs
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import STRETCH, button, label, row
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.playbooks.editor import PlaybookEditor
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import setup
from reviewer.matter.wording import count

_IMPORTED = f"Playbooks and checklists ({' '.join(f'*{each}' for each in SUFFIXES)})"


class PlaybookManager(dialogs.Dialog):
    def __init__(self, parent: QWidget, review_state: ReviewState) -> None:
        self._review_state = review_state
        self._all: list[Playbook | None] = []
        self.list = RowList("Playbooks", self._describe)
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
            "A playbook says which clause types to review, which questions to ask and what you can accept. "
            "Yours are offered in every matter. Export one to share it.", "muted", wrap=True,
        )  # fmt: skip
        super().__init__(parent, "Playbooks", hint, self.list, row(*tools), verb="Use this one")
        self.list.chosen.connect(self._enable)
        self.list.entered.connect(self.accept)
        self.list.doubleClicked.connect(self.accept)
        self.accepted.connect(self._use)
        review_state.files_changed.connect(self._show)
        self._setup: setup.MatterSetup | None = None
        self._show()
        self.resize(620, 600)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.list.bring_into_view(self.list.currentIndex().row())

    @property
    def chosen(self) -> Playbook | None:
        return self._all[max(self.list.currentIndex().row(), 0)]

    def _show(self) -> None:
        if (review := self._review_state.review) and review.setup is not self._setup:
            self._setup, in_use = review.setup, review.setup.playbook
            self._all = [None, *review.setup.playbooks.values()]
            names = [each and each.name for each in self._all]
            self.list.show_rows(
                len(names), names.index(in_use.name) if in_use and in_use.name in names else 0
            )
            self._enable()

    def _describe(self, number: int) -> ListRow:
        each, in_use = self._all[number], self._setup and self._setup.playbook
        trailing = "in use" if (each and each.name) == (in_use and in_use.name) else ""
        if each and trailing and each != in_use:
            trailing = "an earlier version is in use"
        if not each:
            return ListRow(
                "By kind of contract",
                trailing,
                "Each gets the one for its kind, or the general one",
                strong=True,
            )
        counts = {
            "type": sum(map(each.needs_decision, each.types)),
            "expected clause": len(each.having("expected")),
            "red flag": len(each.having("red flag")),
            "added question": len(each.questions),
            "position": len(each.positions),
        }
        detail = " · ".join(count(number, noun) for noun, number in counts.items() if number)
        return ListRow(each.name, trailing, detail, strong=True, more=(each.about,))

    def _enable(self) -> None:
        chosen = self.chosen
        self.edit.setEnabled(chosen is not None)
        self.export.setEnabled(chosen is not None)
        self.delete.setEnabled(bool(chosen and self._setup and chosen.name in self._setup.edited_playbooks))
        shipped = chosen is not None and any(each.name == chosen.name for each in builtin_playbooks())
        self.delete.setText("&Restore" if shipped else "&Delete")

    def _use(self) -> None:
        if review := self._review_state.review:
            saving(
                self._review_state, review.arrange(setup.choose_playbook, self.chosen and self.chosen.name)
            )

    def _delete(self) -> None:
        review_state, playbook = self._review_state, self.chosen
        if playbook and (review := review_state.review):
            dialogs.confirm(
                self,
                f"Delete your playbook {playbook.name}?",
                "It will no longer be offered to other matters. Those that use it keep their copies.",
                "Delete",
                lambda: saving(review_state, delete_playbook(review, playbook.name)),
            )

    def _edit(self, playbook: Playbook | None) -> None:
        PlaybookEditor(self, self._review_state, playbook).open()

    def _import(self) -> None:
        def take(paths: list[Path]) -> None:
            if review := self._review_state.review:
                saving(
                    self._review_state,
                    import_playbook(review, paths[0]),
                    failure="The playbook was not imported.",
                )

        dialogs.choose_paths(self, "Import a playbook", QFileDialog.FileMode.ExistingFile, _IMPORTED, take)

    def _export(self) -> None:
        review_state, playbook = self._review_state, self.chosen
        if not playbook or not (review := review_state.review):
            return

        def write(name: str) -> None:
            written = export_playbook(review, playbook, Path(name))
            review_state.when_done(
                written, "The playbook was not exported.", lambda _: review_state.said.emit(f"Saved {name}")
            )

        dialog = QFileDialog(self, "Export the playbook", "", f"Playbooks (*{SUFFIX})")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(SUFFIX)
        dialog.selectFile(re.sub(r'[\\/:*?"<>|]', " ", playbook.name) + SUFFIX)
        dialog.fileSelected.connect(write)
        dialog.open()
