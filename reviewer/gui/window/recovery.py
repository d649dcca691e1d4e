"""Recovers a matter that is damaged or cannot be saved, and destroys a matter for good."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QMessageBox, QWidget

from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.matters.backup_and_restore import Backup, copy_home, destroy, last_good_backup, restore
from reviewer.gui.common import dialogs
from reviewer.gui.common.widgets import label
from reviewer.gui.common.wording import moment
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.file_commands import FileCommands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.storage.database import MatterDamaged, MatterReadOnly, MatterTrouble
from reviewer.matter.wording import count

T = TypeVar("T")

_WORD = "destroy"


class Recovery(QObject):
    def __init__(
        self, window: QWidget, review_state: ReviewState, commands: Commands, opening: FileCommands
    ) -> None:
        super().__init__(window)
        self._window, self._review_state, self._opening = window, review_state, opening
        self._offered: set[Path] = set()  # One trouble can be met several times over.
        self._executor = SerialExecutor("recovery")  # A lost network drive can be slow to answer.
        review_state.troubled.connect(self._offer_recovery)
        commands.destroy.triggered.connect(self._ask_to_destroy)
        review_state.matter_changed.connect(
            lambda: commands.destroy.setEnabled(review_state.review is not None)
        )
        commands.destroy.setEnabled(False)

    def _after(
        self, work: Future[T], then: Callable[[T], object], failure: str, otherwise: Callable[[], object]
    ) -> None:
        self._review_state.when_done(work, failure, then, otherwise, self._review_state.window_results)

    def _offer_recovery(self, failure: str, trouble: MatterTrouble) -> None:
        path = trouble.path
        if path in self._offered:
            return
        self._offered.add(path)
        if isinstance(trouble, MatterDamaged):
            self._look_for_backup(failure, trouble)
            return
        if isinstance(trouble, MatterReadOnly):
            verb, then = "Work on a copy", self._copy
            as_it_is = "read and export it as it is, or " * self._is_open(path)
            advice = f"You can {as_it_is}work on a copy in Reviewer's own folder."
        else:
            verb, then = "Open it again", self._open_again
            advice = "Every decision that is shown as made was saved. To go on, open the matter again."
        heading = failure or "Nothing more can be saved."
        later = partial(self._review_state.post, partial(then, path))  # Once this message has gone.
        box = dialogs.confirm(self._window, heading, f"{trouble}\n\n{advice}", verb, later)
        box.setIcon(QMessageBox.Icon.Warning)
        box.finished.connect(lambda: self._offered.discard(path))

    def _is_open(self, path: Path) -> bool:
        return self._review_state.review is not None and self._review_state.review.path == path

    def _put_away(self, path: Path) -> None:
        if self._is_open(path):
            self._review_state.put_away()

    def _open_again(self, path: Path) -> None:
        def reopen(there: bool) -> None:
            if there:
                self._put_away(path)
                self._opening.open_paths([path])
            else:  # What is on the screen stays there meanwhile.
                still = MatterTrouble(path, "cannot be found. Connect its drive, or move it back.")
                self._offer_recovery("The matter was not opened.", still)

        self._review_state.when_done(
            self._executor.ask(os.path.isfile, path), "The matter was not opened.", reopen
        )

    def _copy(self, path: Path) -> None:
        def copied(copy: Path) -> None:
            words = f"This is a copy. Nothing that you do in it reaches {path}."
            self._opening.open_paths([copy], lambda: self._review_state.noticed.emit(words))

        self._put_away(path)
        self._after(copy_home(path), copied, "No copy was made.", lambda: self._opening.open_paths([]))

    def _look_for_backup(self, failure: str, damage: MatterDamaged) -> None:
        def offer(backup: Backup | None) -> None:
            if not backup:
                self._offered.discard(damage.path)
                if failure:
                    self._review_state.refused.emit(failure, f"{damage} No sound backup of it was found.")
                return
            box = dialogs.confirm(
                self._window,
                f"Go back to the backup of {moment(backup.taken.isoformat())}?",
                f"{damage}\n\nThe backup is sound, but lacks whatever was done after that time. "
                f"The damaged file is kept, in {backup.path.parent}.",
                "Use the backup",
                lambda: self._restore(backup),
            )
            box.finished.connect(lambda: self._offered.discard(damage.path))

        self._after(last_good_backup(damage.path), offer, "No backup was found.", lambda: None)

    def _restore(self, backup: Backup) -> None:
        def restored(damaged: Path) -> None:
            when = moment(backup.taken.isoformat())
            words = f"This is the backup of {when}. The damaged matter is kept as {damaged}."
            self._opening.open_paths([backup.matter], lambda: self._review_state.noticed.emit(words))

        self._put_away(backup.matter)
        self._after(
            restore(backup), restored, "The backup was not restored.", lambda: self._opening.open_paths([])
        )

    def _ask_to_destroy(self) -> None:
        review = self._review_state.review
        if not review:
            return
        field = QLineEdit()
        field.setAccessibleName(f"Type {_WORD} to confirm")
        dialog = dialogs.Dialog(
            self._window,
            "Destroy matter",
            label(f"Destroy “{review.name}” for good?", "strong", wrap=True),
            label(
                f"This deletes the text of its {count(len(review.files), 'file')}, every decision and note, "
                "its history, its backups and the models that were taught in it. It cannot be undone.\n\n"
                "Your originals, your exports and the models in the shared library are not deleted.",
                wrap=True,
            ),
            label(f"Type “{_WORD}” to confirm:"),
            field,
            verb="Destroy",
        )
        confirm = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
        confirm.setEnabled(False)
        field.textChanged.connect(lambda typed: confirm.setEnabled(typed.strip().casefold() == _WORD))
        dialog.accepted.connect(lambda: self._destroy(review.path, review.name))
        dialog.open()

    def _destroy(self, path: Path, name: str) -> None:
        def destroyed(_: None) -> None:
            self._opening.start_afresh(lambda: self._review_state.said.emit(f"“{name}” has been destroyed."))

        self._review_state.put_away()
        self._after(
            destroy(path),
            destroyed,
            "The matter was not wholly destroyed.",
            lambda: self._opening.open_paths([path]),
        )
