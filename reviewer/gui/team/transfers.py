"""Sends shares, opens them, and merges what comes back, each behind a dialog that shows its progress."""

import re
from collections.abc import Callable, Sized
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QStandardPaths, Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QWidget

from reviewer.app.background.serial_executor import run_in_thread
from reviewer.app.matters.freshness import Progress
from reviewer.app.matters.recent import SUFFIX as MATTER_SUFFIX
from reviewer.app.review import Review
from reviewer.app.team.other_copy import OtherCopy
from reviewer.app.team.receiving import matter_for_share
from reviewer.app.team.sending import SendRequest, SendResult
from reviewer.documents.errors import PasswordNeeded
from reviewer.errors import UserError
from reviewer.gui.common import dialogs
from reviewer.gui.common.desktop import open_in_desktop
from reviewer.gui.common.widgets import label
from reviewer.gui.team.progress_dialog import TeamProgress
from reviewer.gui.team.send_dialog import SendDialog
from reviewer.gui.window.file_commands import FileCommands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.storage.profile import read_profile, save_profile
from reviewer.matter.team.exchange import MergeResult
from reviewer.matter.team.share_file import SUFFIX
from reviewer.matter.wording import count, excerpt

T = TypeVar("T")
_NOT_MERGED = "Nothing was merged."


class Transfers(QObject):
    def __init__(
        self, window: QWidget, review_state: ReviewState, opening: FileCommands, settle: Callable[[], object]
    ) -> None:
        super().__init__(window)
        self._window, self._review_state, self._opening, self._settle = window, review_state, opening, settle
        opening.shares_opened.connect(self.open_shares)

    def _run(
        self,
        title: str,
        failure: str,
        start: Callable[[Progress], Future[T]],
        then: Callable[[TeamProgress, T], object],
    ) -> None:
        dialog = TeamProgress(self._window, title)
        stopped = dialog.state.stop.is_set  # The dialog is gone once it is.
        dialog.open()
        self._review_state.when_done(
            start(dialog.state),
            failure,
            lambda result: then(self._reopened(title) if stopped() else dialog, result),
            lambda: None if stopped() else dialog.reject(),
        )

    def _reopened(self, title: str) -> TeamProgress:
        """Returns a new dialog, for work that was too far on to be cancelled."""
        (dialog := TeamProgress(self._window, title)).open()
        return dialog

    def _sign_as(self, name: str) -> None:
        try:
            if name and name != (profile := read_profile()).name:
                save_profile(replace(profile, name=name))
        except UserError as error:
            self._review_state.noticed.emit(str(error))

    # Sending

    def ask_to_send(self, review: Review, back: bool) -> None:
        share = review.team.share if back else None
        dialog = SendDialog(self._window, review, share)

        def choose_place() -> None:
            request, name = dialog.request(), dialog.name.text().strip()
            self._sign_as(name)
            stem = (
                f"{share.matter_name} - from {name}" if share else f"{review.name} - for {request.recipient}"
            )
            folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
            chooser = QFileDialog(self._window, "Save the file to send", folder, f"Shares (*{SUFFIX})")
            chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            chooser.setDefaultSuffix(SUFFIX[1:])
            chooser.selectFile(re.sub(r'[\\/:*?"<>|]', "_", stem)[:150] + SUFFIX)
            chooser.fileSelected.connect(lambda path: self._send(review, replace(request, target=Path(path))))
            chooser.open()

        dialog.accepted.connect(choose_place)
        dialog.open()

    def _send(self, review: Review, request: SendRequest) -> None:
        def sent(dialog: TeamProgress, result: SendResult) -> None:
            words = (
                f"It covers {count(result.contracts, 'contract')}. Send it as you would any privileged file."
            )
            dialog.tell(f"Saved {result.path.name}", words, result.notes)
            dialog.offer("Show Folder", lambda: open_in_desktop(result.path.parent))

        self._run("Send", "Nothing was saved.", partial(review.team.send, request), sent)

    # Receiving

    def ask_to_merge(self, review: Review) -> None:
        def merge(paths: list[Path]) -> None:
            if paths[0].suffix.lower() == MATTER_SUFFIX:
                start = partial(review.team.read_copy, paths[0])
                self._run("Merge", _NOT_MERGED, start, partial(self._confirm_copy, review))
            else:
                self.open_shares(paths)

        kinds = f"Work sent back, and copies of this matter (*{SUFFIX} *{MATTER_SUFFIX})"
        mode, folder = QFileDialog.FileMode.ExistingFile, str(review.path.parent)
        dialogs.choose_paths(self._window, "Merge", mode, kinds, merge, folder)

    def open_shares(self, paths: list[Path], password: str = "") -> None:
        """Opens the matter that the first file belongs in and merges it, and then does so for the rest."""
        review_state, path = self._review_state, paths[0]

        def found(work: Future[Path]) -> None:
            if not (error := work.exception()):
                self._opening.open_paths([work.result()], lambda: self._merge_share(paths, password))
                return
            if not review_state.review:  # The window was started on this file, and is still blank.
                self._opening.open_paths([])
            if isinstance(error, PasswordNeeded):
                self._ask_password(str(error), partial(self.open_shares, paths))
            else:
                review_state.report(f"{path.name} was not opened.", error)

        if review := review_state.review:
            work = review.team.matter_for(path, password)
        else:
            work = run_in_thread("team", lambda: matter_for_share(path, password, None))
        review_state.window_results.expect(work, found)

    def _ask_password(self, why: str, then: Callable[[str], object]) -> None:
        field = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        field.setAccessibleName("Password")
        dialog = dialogs.Dialog(self._window, "Password", label(why, wrap=True), field, verb="Open")
        dialog.accepted.connect(lambda: then(field.text()))
        dialog.open()

    def _merge_share(self, paths: list[Path], password: str) -> None:
        if not (review := self._review_state.review):
            return
        first = not review.files

        def merged(dialog: TeamProgress, result: MergeResult) -> None:
            if paths[1:]:
                dialog.finished.connect(lambda: self.open_shares(paths[1:]))
            if not first or not (share := review.team.share) or result.left_out or result.notes:
                self._tell_merged(review, dialog, result)
                return
            self._show_new_files(review)
            dialog.accept()
            if not read_profile().name:
                prompt = (
                    f"{share.sender} has sent you {count(len(review.files), 'contract')}. Sign your work as:"
                )
                dialogs.ask_line(self._window, "Your name", prompt, share.recipient, "Start", self._sign_as)

        start = partial(review.team.merge_share, paths[0], password)
        self._run("Open a share" if first else "Merge", _NOT_MERGED, start, merged)

    def _confirm_copy(self, review: Review, reading: TeamProgress, copy: OtherCopy) -> None:
        reading.accept()
        names = [each.name for each in copy.incoming.new_files.values()]
        add = QCheckBox(f"Add the {count(len(names), 'contract')} that only it has")
        add.setChecked(True)

        def merge(add_new: bool) -> None:
            start = partial(review.team.merge_copy, copy, add_new)
            self._run("Merge", _NOT_MERGED, start, partial(self._tell_merged, review))

        if not names:
            merge(False)
            return
        heading = label(f"Merge {copy.incoming.name} into this matter?", "strong", wrap=True)
        listed = label(excerpt(", ".join(names), 500), "muted", wrap=True)
        dialog = dialogs.Dialog(self._window, "Merge", heading, add, listed, verb="Merge")
        dialog.accepted.connect(lambda: merge(add.isChecked()))
        dialog.open()

    def _show_new_files(self, review: Review) -> None:
        review.resume()
        if self._review_state.file is None and review.files:
            self._review_state.show(review.files[0].id)

    def _tell_merged(self, review: Review, dialog: TeamProgress, result: MergeResult) -> None:
        def tell(disagreements: Sized) -> None:
            if dialog.state.stop.is_set():
                return
            done = [f"Merged work on {count(len(result.changed), 'contract')}."] * bool(result.changed)
            done += [f"Added {count(len(result.added), 'contract')}."] * bool(result.added)
            done += ["Updated the matter's setup."] * result.setup_changed
            done += [f"Left out {count(len(result.left_out), 'contract')}."] * bool(result.left_out)
            words = ["Undo takes the merge back."] * bool(result.changed)
            if disagreements:
                words.insert(
                    0, f"{count(len(disagreements), 'disagreement')} to settle. Both sides are kept."
                )
                dialog.offer("Settle Them…", self._settle)
            heading = " ".join(done) or "There was nothing new to merge."
            dialog.tell(heading, " ".join(words), [*result.left_out, *result.notes])

        self._show_new_files(review)
        self._review_state.when_done(review.team.disagreements(), "The merge could not be listed.", tell)
