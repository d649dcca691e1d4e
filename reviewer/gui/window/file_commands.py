"""Getting files and matters in and out: the File menu, drops, and paths from the command line."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from reviewer.app.matters.recent import SUFFIX, new_matter_path, recent_matters, told_apart
from reviewer.app.review import open_review
from reviewer.documents.kinds import SUFFIXES
from reviewer.gui.common import dialogs
from reviewer.gui.common.desktop import open_in_desktop
from reviewer.gui.common.widgets import literal, tooltip
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.team.share_file import SUFFIX as SHARE_SUFFIX
from reviewer.matter.wording import count

_Mode = QFileDialog.FileMode


class FileCommands(QObject):
    shares_opened = Signal(list)

    def __init__(self, window: QWidget, review_state: ReviewState, commands: Commands, model: Path) -> None:
        super().__init__(window)
        self._window, self._review_state, self._commands = window, review_state, commands
        self._open_review = partial(open_review, model=model)
        patterns = " ".join(f"*{suffix}" for suffix in sorted({*SUFFIXES, ".zip", SUFFIX, SHARE_SUFFIX}))
        contracts = f"Contracts, archives and matters ({patterns});;All files (*)"
        choose = partial(dialogs.choose_paths, window, then=self.open_paths)
        c = commands
        c.open.triggered.connect(lambda: choose("Open contracts", _Mode.ExistingFiles, contracts))
        c.open_folder.triggered.connect(lambda: choose("Open a folder", _Mode.Directory, ""))
        c.open_matter.triggered.connect(
            lambda: choose("Open a matter", _Mode.ExistingFile, f"Matters (*{SUFFIX})", folder=self._folder())
        )
        c.new_matter.triggered.connect(self._ask_new)
        c.rename_matter.triggered.connect(self._ask_name)
        c.locate_matter.triggered.connect(lambda: open_in_desktop(self._folder()))
        c.retry.triggered.connect(self._retry)
        c.remove.triggered.connect(self._ask_remove)
        c.recent_menu.aboutToShow.connect(self._list_recent)
        c.recent_menu.setToolTipsVisible(True)
        review_state.matter_changed.connect(self._enable)
        review_state.contract_changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        c, file = self._commands, self._review_state.file
        for action in (c.rename_matter, c.locate_matter, c.accuracy, c.history):
            action.setEnabled(self._review_state.review is not None)
        c.remove.setEnabled(file is not None)
        c.retry.setEnabled(file is not None and (bool(file.problem) or file.unread))

    def _folder(self) -> str:
        return str(self._review_state.review.path.parent) if self._review_state.review else ""

    def open_paths(self, paths: list[Path], then: Callable[[], object] = lambda: None) -> None:
        """Opens the matter among them, if there is one, and adds the rest to whichever is then open."""
        review_state = self._review_state
        if review_state.opening:
            review_state.window_results.expect(review_state.opening, lambda _: self.open_paths(paths, then))
            return
        if shares := [path.absolute() for path in paths if path.suffix.lower() == SHARE_SUFFIX]:
            if len(shares) < len(paths):  # A share chooses its own matter, where the others may not belong.
                review_state.refused.emit(
                    "Only the shares are opened.", "Open the other files by themselves."
                )
            self.shares_opened.emit(shares)
            return
        matters = [path.absolute() for path in paths if path.suffix.lower() == SUFFIX]
        files = [path.absolute() for path in paths if path.suffix.lower() != SUFFIX]

        def add() -> None:
            if len(matters) > 1:
                review_state.noticed.emit(
                    f"One matter is open at a time, so only {matters[0].name} was opened."
                )
            review_state.add(files)
            then()

        if matters and not (
            review_state.review and review_state.review.path.resolve() == matters[0].resolve()
        ):
            # If it will not open, the files that were meant for it go nowhere else.
            review_state.open_matter(partial(self._open_review, matters[0]), add, lambda: self.open_paths([]))
        elif review_state.review:
            add()
        else:
            review_state.open_matter(partial(self._open_review, None, paths=files), add)

    def start_afresh(self, then: Callable[[], object]) -> None:
        self._review_state.open_matter(partial(self._open_review, new_matter_path(), create=True), then)

    def _ask_new(self) -> None:
        def create(name: str) -> None:
            self._review_state.open_matter(
                partial(self._open_review, new_matter_path(), create=True, name=name or None)
            )

        prompt = "Name the new matter. The one that is open stays saved, under Recent Matters."
        dialogs.ask_line(self._window, "New matter", prompt, "", "Create", create)

    def _ask_name(self) -> None:
        review_state, review = self._review_state, self._review_state.review
        if not review:
            return

        def rename(name: str) -> None:
            if name:
                review_state.when_done(
                    review.rename(name), "It was not renamed.", lambda _: review_state.matter_changed.emit()
                )

        dialogs.ask_line(
            self._window, "Name this matter", "Name of the matter:", review.name, "Rename", rename
        )

    def _retry(self) -> None:
        if self._review_state.review and self._review_state.file:
            self._review_state.review.intake.retry(self._review_state.file.id)

    def _ask_remove(self) -> None:
        review_state, review, file = self._review_state, self._review_state.review, self._review_state.file
        if not review or not file:
            return
        if file.copies:
            loss = f"Its decisions stay with {file.copies[0]}, which is the same file."
        else:
            earlier = len(review.versions.earlier_versions(file.id))
            also = f", with those of {count(earlier, 'earlier version')}," * bool(earlier)
            loss = (
                f"Its text, decisions, notes and history{also} are erased from the matter and its search "
                "index. The matter's backups and any damaged copy are deleted, but a copy kept for an "
                "earlier version of Reviewer only loses this contract. This cannot be undone."
            )
            if any(not model.shared for model in review.models.listed):
                loss += " A model that was taught from it may keep some of its words until you delete that."
            loss = loss if file.document else "It was never read, so the matter holds only its name."
        dialogs.confirm(
            self._window,
            f"Remove {file.name} from this matter?",
            f"{loss} The file itself is not deleted.",
            "Remove",
            lambda: review_state.when_done(review.intake.remove(file.id), f"{file.name} was not removed."),
        )

    def _list_recent(self) -> None:
        menu, review = self._commands.recent_menu, self._review_state.review
        menu.clear()
        for recent in (listed := recent_matters()):
            if not review or recent.path != review.path:
                action = menu.addAction(literal(told_apart(recent.name, recent.path, listed)))
                action.setToolTip(tooltip(str(recent.path)))
                action.triggered.connect(lambda _=False, path=recent.path: self.open_paths([path]))
        if menu.isEmpty():
            menu.addAction("No other matters").setEnabled(False)
