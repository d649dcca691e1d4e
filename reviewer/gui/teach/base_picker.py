"""The choice of a base model. Nothing is downloaded without a click."""

from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QProgressBar, QWidget

from reviewer.app.models.base_models import BASES, FORBIDDEN, fetch_base, local_base
from reviewer.errors import Cancelled
from reviewer.gui.common import dialogs
from reviewer.gui.common.widgets import button, column, label, row, show_text
from reviewer.gui.teach.steps import Step, drop_down
from reviewer.policy import downloads_forbidden


class BasePicker(QWidget):
    changed = Signal()

    def __init__(self, step: Step) -> None:
        super().__init__()
        self.folder: Path | None = None  # None until the chosen one is on this computer.
        self._step, self._kind = step, ""
        self._download: list[int] | None = None  # Bytes done and in all, which the download's thread writes.
        self.list, self.note = drop_down("Base model"), label(role="muted", wrap=True)
        self.fetch, self._cancel = button("Download", self._fetch), button("Cancel download", self._look)
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setAccessibleName("Progress of the download")
        self._ticker = QTimer(self, interval=200)
        self._ticker.timeout.connect(self._tick)
        self.list.activated.connect(self._look)
        choice = row(
            label("Start from"), self.list, self.fetch, self._cancel, button("A folder…", self._choose)
        )
        choice.setStretch(1, 1)
        self.setLayout(column(choice, self._bar, self.note, gap=4))

    def offer(self, kind: str, shipped: Path) -> None:
        if kind != self._kind:
            self._kind = kind
            self.list.clear()
            if kind == "clause-finder":
                self.list.addItem("Reviewer's own clause finder", str(shipped))
            for base in BASES:
                if base.kind == kind:
                    words = f"{base.name.partition('/')[2]} ({base.megabytes} MB, {base.licence} licence)"
                    self.list.addItem(words, base.name)
        self._look()

    def use_folder(self, folder: Path) -> None:
        self.list.addItem(str(folder), str(folder))
        self.list.setCurrentIndex(self.list.count() - 1)
        self._look()

    def stop(self) -> None:
        self._download = None

    def _choose(self) -> None:
        mode = QFileDialog.FileMode.Directory
        dialogs.choose_paths(
            self, "The folder of a base model", mode, "", lambda paths: self.use_folder(paths[0])
        )

    def _look(self) -> None:
        name = self.list.currentData()
        self._found(None, looking=True)
        self._step.await_(
            "base", self._step.review.example_source.aside(lambda: local_base(name)), self._found
        )

    def _found(self, folder: Path | None, looking: bool = False) -> None:
        self.folder, self._download = folder, None
        missing = folder is None and not looking
        notes = [base.note for base in BASES if base.name == self.list.currentData()]
        forbidden = downloads_forbidden()
        how = FORBIDDEN if forbidden else "Downloading it from Hugging Face sends only its name."
        show_text(self.note, " ".join(notes + [f"It is not on this computer yet. {how}"] * missing))
        self._show_download(False)
        self.fetch.setVisible(missing and not forbidden)
        self.changed.emit()

    def _fetch(self) -> None:
        name, self._download = self.list.currentData(), (state := [0, 1])

        def progress(done: int, total: int) -> None:
            if self._download is not state:
                raise Cancelled
            state[:] = done, total

        self._show_download(True)
        download = self._step.review.example_source.aside(lambda: fetch_base(name, lambda _: None, progress))
        self._step.await_("base", download, self._found)

    def _show_download(self, running: bool) -> None:
        self.fetch.setVisible(not running)
        self._bar.setVisible(running)
        self._cancel.setVisible(running)
        self._ticker.start() if running else self._ticker.stop()

    def _tick(self) -> None:
        if self._download and self._step.awaits("base"):
            self._bar.setValue(1000 * self._download[0] // max(self._download[1], 1))
        else:
            self._show_download(False)  # It failed, and the step says why.
