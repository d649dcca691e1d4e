"""The Export command: what, then where, then its progress. All of that loads when it is first wanted."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QStandardPaths, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from reviewer.errors import UserError
from reviewer.files import ReplaceNeeded
from reviewer.gui.common import dialogs
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.storage.profile import Profile, read_profile, save_profile

if TYPE_CHECKING:
    from reviewer.app.exporting.export_matter import ExportRequest, ExportResult
    from reviewer.app.views.grid_view import Arranged
    from reviewer.gui.export.dialog import Choice
    from reviewer.gui.export.progress import ExportProgress

_FOR_CLIENT = " (PRIVILEGED)"
_FOLDER = "export folder"  # Kept with the matter, so that one client's work is not offered another's folder.


class ExportCommand(QObject):
    def __init__(
        self,
        window: QWidget,
        review_state: ReviewState,
        commands: Commands,
        grid_in_view: Callable[[], "Arranged | None"] = lambda: None,
    ) -> None:
        super().__init__(window)
        self._grid_in_view = grid_in_view
        self._window, self._review_state, self._command = window, review_state, commands.export
        self.progress: ExportProgress | None = None
        self._under_way: set[ExportProgress] = set()
        if application := QApplication.instance():  # When the system ends the session, nobody can be asked.
            application.aboutToQuit.connect(self._cancel_all)
        self._command.triggered.connect(self._ask_what)
        review_state.files_changed.connect(self._enable)
        self._enable()

    @property
    def busy(self) -> bool:
        return bool(self._under_way)

    def ask_to_stop(self, then: Callable[[], object]) -> None:
        """Asks whether to give up the exports under way, and calls `then` if they are."""

        def stop() -> None:
            self._cancel_all()
            self._review_state.post(then)  # Once the question has gone.

        dialogs.confirm(
            self._window,
            "An export is still being written. Close anyway?",
            "What is not finished will not be saved. Your decisions are saved already.",
            "Stop the Export and Close",
            stop,
        )

    def _cancel_all(self) -> None:
        for progress in list(self._under_way):
            progress.reject()

    def _enable(self) -> None:
        self._command.setEnabled(bool(self._review_state.files))

    def export_markup(self) -> None:
        """Exports the open contract's proposed wording, asking only where."""
        from reviewer.gui.export.dialog import MARKUP, ExportDialog

        if self._review_state.review:
            dialog = ExportDialog(self._window, self._review_state, self._review_state.review)
            dialog.kinds[MARKUP].setChecked(True)
            self._ask_where(dialog.choice)
            dialog.deleteLater()

    def _ask_what(self) -> None:
        from reviewer.gui.export.dialog import ExportDialog

        if self._review_state.review:
            dialog = ExportDialog(
                self._window, self._review_state, self._review_state.review, self._grid_in_view()
            )
            dialog.accepted.connect(lambda: self._ask_where(dialog.choice))
            dialog.open()

    def _ask_where(self, choice: "Choice") -> None:
        from reviewer.export.copies.annotated_copy import INTERNAL, stem_for
        from reviewer.gui.export.dialog import MARKUP

        if not (review := self._review_state.review):
            return
        if choice.kind == MARKUP and not choice.profile.name:

            def named(name: str) -> None:
                if name:
                    self._remember(profile := replace(choice.profile, name=name))
                    self._ask_where(replace(choice, profile=profile))

            prompt = "Your full name, as the other side will see it on each tracked change:"
            dialogs.ask_line(self._window, "Your name", prompt, "", "Continue", named)
            return
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        dialog = QFileDialog(self._window, "Export", review.view.values.get(_FOLDER, documents))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if kind := choice.format:
            file = None if choice.only is None else review.file(choice.only)
            subject = Path(file.name).stem if file else review.name
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setNameFilter(f"{kind.suffix[1:].upper()} files (*{kind.suffix})")
            dialog.setDefaultSuffix(kind.suffix[1:])
            stem = stem_for(f"{subject} {kind.file_stem}{kind.suffix}", internal=True)
            dialog.selectFile(
                (stem.replace(INTERNAL, _FOR_CLIENT) if choice.for_client else stem) + kind.suffix
            )
        else:
            dialog.setWindowTitle("Choose a folder to export to")
            dialog.setFileMode(QFileDialog.FileMode.Directory)
            dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.fileSelected.connect(lambda name: self._start(choice, Path(name)))
        dialog.open()

    def _start(self, choice: "Choice", path: Path) -> None:
        from reviewer.app.exporting.export_matter import ExportRequest
        from reviewer.export.scope import Memo
        from reviewer.gui.export.dialog import MARKUP, OTHER_SIDE, REPORT, TO

        if not (review := self._review_state.review):
            return
        kind, only, a_file = choice.kind, choice.only, choice.format is not None
        ids = choice.selection.files if only is None else (only,)
        template = Path(choice.profile.template) if choice.profile.template and kind == REPORT else None
        if kind == REPORT:
            review.view.remember(**{TO: choice.to})
        self._remember(choice.profile)
        request = ExportRequest(
            files={choice.format_name: path} if a_file else {},
            by_clause=choice.by_clause,
            copies=None if a_file or kind == MARKUP else path,
            markup=path if kind == MARKUP else None,
            chosen={only or 0: choice.keys} if kind == OTHER_SIDE else None,
            only=None if ids is None else frozenset(ids),
            order=ids or (),
            hidden=choice.selection.hidden if kind != OTHER_SIDE else frozenset(),
            for_client=choice.for_client,
            within=choice.within,
            memo=Memo(choice.to, choice.profile.name, template),
            suggestions=choice.suggestions,
            protect=choice.protect,
            password=choice.password or None,
        )
        if kind not in (
            OTHER_SIDE,
            MARKUP,
        ):  # What is privileged is not next offered the folder that goes to them.
            review.view.remember(**{_FOLDER: str(path.parent if a_file else path)})
        self._run(request)

    def _remember(self, profile: Profile) -> None:
        try:
            if profile != read_profile():
                save_profile(profile)
        except UserError as error:
            self._review_state.said.emit(f"Your name was not remembered. {error}")

    def _run(self, request: "ExportRequest") -> None:
        from reviewer.gui.export.progress import ExportProgress, ProgressState

        if not (review := self._review_state.review):
            return
        watch = ProgressState()
        self.progress = progress = ExportProgress(self._window, watch)
        future = review.export(request, watch)
        self._under_way.add(progress)

        def closed() -> None:
            watch.stop.set()
            self._under_way.discard(progress)
            self._review_state.matter_changed.disconnect(close_if_left)
            if not future.done():
                self._review_state.said.emit("The export was cancelled. No file was left half-written.")

        def close_if_left() -> None:
            if self._review_state.review is not review:
                progress.reject()

        def finished(outcome: "ExportResult | None" = None) -> None:
            if watch.stop.is_set():  # Its window has gone.
                return
            self._under_way.discard(progress)
            if outcome and outcome.held:
                progress.reject()
                held = "\n\n".join(outcome.missed[name] for name in outcome.held)
                advice = f"{held}\n\nTo take it out, edit the draft in Word and open it again."
                as_is = replace(request, send_as_is=True)
                dialogs.confirm(
                    self._window, "Send it as it is?", advice, "Leave It In", lambda: self._run(as_is)
                )
                return
            if outcome and not outcome.signed:
                progress.tell(outcome)
                return
            progress.reject()
            if outcome:
                reasons = "\n\n".join(outcome.missed[name] for name in outcome.signed)
                verb, again = "Make the Copy Without the Signature", replace(request, remove_signature=True)
                dialogs.confirm(
                    self._window, "Remove the signature?", reasons, verb, lambda: self._run(again)
                )

        def ended() -> None:
            # A save dialog asks alike about any name that is taken, and not always once it adds the suffix.
            if isinstance(error := future.exception(), ReplaceNeeded) and not watch.stop.is_set():
                progress.reject()
                again = replace(request, replace=True)
                dialogs.confirm(
                    self._window, "Replace the file?", str(error), "Replace", lambda: self._run(again)
                )
            else:
                self._review_state.when_done(future, "The export was not finished.", finished, finished)

        progress.finished.connect(closed)
        self._review_state.matter_changed.connect(close_if_left)
        progress.show()
        self._review_state.window_results.expect(future, lambda _: ended())
