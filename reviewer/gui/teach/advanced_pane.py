"""The base model and the training settings: the only place in the window that names them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QFileDialog, QGridLayout, QWidget

from reviewer.app.models.base_models import BASES, FORBIDDEN
from reviewer.app.models.kinds.table import CLAUSE_FINDER, ModelKind
from reviewer.gui.common import dialogs
from reviewer.gui.common.widgets import button, column, label, row
from reviewer.gui.teach.steps import drop_down
from reviewer.policy import downloads_forbidden

# Its name in the settings, its name here, its least and greatest value, and its decimals.
_SETTINGS = (
    ("epochs", "Epochs", 1, 100, 0),
    ("rate", "Learning rate", 1e-6, 0.01, 6),
    ("batch", "Batch size", 1, 256, 0),
    ("length", "Tokens read at once", 32, 4096, 0),
    ("layers", "Top layers taught", 1, 200, 0),
    ("lora", "LoRA rank", 1, 256, 0),
)
_FOR_BOTH = 3  # The rest are only for a model that labels.


def download_note(base: str) -> str:
    """Returns what a lawyer needs to know before agreeing to download a base model."""
    if downloads_forbidden():
        return FORBIDDEN
    size = "".join(f"{each.megabytes} MB, " for each in BASES if each.name == base)
    return f"The download is {size}from Hugging Face, and is made only once. Nothing of yours is sent."


def choose_base_folder(parent: QWidget, then: Callable[[Path], object]) -> None:
    mode = QFileDialog.FileMode.Directory
    dialogs.choose_paths(parent, "The folder of a base model", mode, "", lambda paths: then(paths[0]))


class AdvancedPane(QWidget):
    base_changed = Signal()
    settings_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._kind: ModelKind | None = None
        self.bases = drop_down("Base model")
        self.bases.activated.connect(self.base_changed)
        folder = button("A folder…", lambda: choose_base_folder(self, self.use_folder))
        choice = row(label("Base model", "muted"), self.bases, folder)
        choice.setStretch(1, 1)
        self.numbers: dict[str, QDoubleSpinBox] = {}
        self._for_labels: list[QWidget] = []
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        for place, (key, words, least, most, decimals) in enumerate(_SETTINGS):
            box = self.numbers[key] = QDoubleSpinBox(decimals=decimals, maximum=most, singleStep=least)
            box.setSpecialValueText("Automatic")
            box.setAccessibleName(words)
            box.valueChanged.connect(lambda: self.settings_changed.emit())
            grid.addWidget(name := label(words, "muted"), 0, place)
            grid.addWidget(box, 1, place)
            self._for_labels += [name, box] * (place >= _FOR_BOTH)
        self.setLayout(column(choice, grid, gap=8))

    @property
    def base(self) -> str:
        """A folder, or a name on Hugging Face."""
        return self.bases.currentData()

    @property
    def settings(self) -> dict[str, Any]:
        boxes = {key: box for key, box in self.numbers.items() if box.value() and not box.isHidden()}
        return {key: box.value() if box.decimals() else int(box.value()) for key, box in boxes.items()}

    def offer(self, kind: ModelKind, shipped: Path) -> None:
        if kind == self._kind:
            return
        self._kind = kind
        for part in self._for_labels:
            part.setVisible(kind.labels_rows)
        self.bases.clear()
        if kind == CLAUSE_FINDER:
            self.bases.addItem("Reviewer's own clause finder", str(shipped))
        for base in BASES:
            if base.kind == kind.name:
                name = base.name.partition("/")[2]
                self.bases.addItem(f"{name} ({base.megabytes} MB, {base.licence}). {base.note}", base.name)

    def use_folder(self, folder: Path) -> None:
        self.bases.addItem(str(folder), str(folder))
        self.bases.setCurrentIndex(self.bases.count() - 1)
        self.base_changed.emit()
