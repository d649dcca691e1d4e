"""The model library: this matter's models and the shared ones."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QPushButton, QWidget

from reviewer.app.models.active_models import ModelInfo
from reviewer.app.models.model_archive import SUFFIX
from reviewer.app.models.model_library import LibraryModel
from reviewer.app.review import Review
from reviewer.cascade.card import CARD_FILE
from reviewer.gui.common import dialogs
from reviewer.gui.common.icons import icon
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import STRETCH, button, column, label, row
from reviewer.gui.teach.steps import reading_box
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.wording import count, spelled

REVEALS = (
    "A model can reveal the text that it was taught on, including names and figures. "
    "Treat it as you would treat those documents."
)
_NONE = "No model has been taught or imported yet. The built-in ones are always in use."


def card_of(model: LibraryModel) -> str:
    origin, member = model.origin, model.member
    if not member:
        return f"{origin.name}\n\n{model.problem}"
    taught = f"Taught on {origin.taught_on}" if origin.taught_on else "Taught on the command line"
    with suppress(ValueError, OverflowError):
        when = datetime.fromisoformat(origin.when).astimezone()
        taught += f", by {origin.who} on {when.day} {when:%B %Y}"
    learning = " It goes on learning from this matter." if origin.decisions and not model.shared else ""
    names = ", ".join(spelled(kind.name) for kind in member.card.types) or "none, as it picks among choices"
    about = f"{origin.name}\n{member.kind.description}. {taught}.{learning}"
    # Sentences are set apart, and the rows of the table of results stay together.
    results = "".join(line + ("\n\n" if line.endswith(".") else "\n") for line in origin.results)
    return "\n\n".join([about, f"{_noun(member).capitalize()}s: {names}.", results.strip()])


def _noun(member: ModelInfo) -> str:
    return "tag" if member.tags else "label" if member.kind.labels_rows else "type"


class Library(dialogs.Dialog):
    def __init__(self, parent: QWidget, review_state: ReviewState, review: Review) -> None:
        self._review_state, self._models = review_state, review.models
        self._listed: tuple[LibraryModel, ...] = ()
        self._wanted, self._busy = "", False
        self.list, self.card = RowList("Models", self._describe), reading_box("The model's card")
        self._switch, self._share = button("Switch on", self._turn), button("Share…", self._confirm_sharing)
        self._delete, self._import = (
            button("Delete…", self._confirm_deletion),
            button("Import…", self._choose),
        )
        self._changes = [self._switch, button("Rename…", self._rename), self._share]
        self._changes.append(button("Export…", self._warn))
        self._working = label("Working…", "muted")
        both = row(self.list, self.card, gap=10)
        both.setStretch(0, 2)
        both.setStretch(1, 3)
        actions = row(*self._changes, self._delete, STRETCH, self._working, self._import)
        rule = label("Switching models changes what is suggested. It never changes a decision.", "muted")
        super().__init__(parent, "Models", column(both, actions, gap=10), rule)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.list.setFrameShape(RowList.Shape.StyledPanel)
        self.list.chosen.connect(self._show_card)
        self.list.entered.connect(self._switch.click)
        review_state.models_changed.connect(self._show)
        self.resize(860, 500)
        self._show()
        self._models.refresh()

    @property
    def _current(self) -> LibraryModel | None:
        number = self.list.currentIndex().row()
        return self._listed[number] if 0 <= number < len(self._listed) else None

    def _describe(self, number: int) -> ListRow:
        model = self._listed[number]
        where = "Shared" if model.shared else "This matter only"
        if not model.member:
            return ListRow(
                model.origin.name, "Cannot be used", where, icon("failed"), strong=True, trailing_tone="bad"
            )
        detail = f"{where} · {count(len(model.member.clauses), _noun(model.member))}"
        picture = icon("done" if model.on else "file")
        return ListRow(model.origin.name, "On" if model.on else "Off", detail, picture, strong=True)

    def _show(self) -> None:
        slot = self._wanted or (self._current.slot if self._current else "")
        self._listed, self._wanted = self._models.listed, ""
        number = next((n for n, each in enumerate(self._listed) if each.slot == slot), 0)
        self.list.show_rows(len(self._listed), number if self._listed else None)
        self._show_card()

    def _show_card(self) -> None:
        model, free = self._current, not self._busy
        self.card.setPlainText(card_of(model) if model else _NONE)
        for each in self._changes:
            each.setEnabled(free and bool(model and model.member))
        self._share.setEnabled(free and bool(model and model.member and not model.shared))
        self._delete.setEnabled(free and model is not None)
        self._import.setEnabled(free)
        self._working.setVisible(self._busy)
        self._switch.setText("Switch off" if model and model.on else "Switch on")

    def _do(self, change: Future[Any], failure: str, then: Callable[[Any], object] = lambda _: None) -> None:
        def finish() -> None:
            self._busy = False
            self._show()

        def done(result: object) -> None:
            then(result)
            finish()

        self._busy = True
        self._show_card()
        self._review_state.when_done(change, failure, done, finish, via=self._review_state.receiver(self))

    def _turn(self) -> None:
        if model := self._current:
            self._do(self._models.switch(model.slot, not model.on), "The model was not switched.")

    def _rename(self) -> None:
        def rename(name: str) -> None:
            self._do(self._models.rename(slot, name), "It was not renamed.")

        if model := self._current:
            slot = model.slot
            dialogs.ask_line(self, "Rename", "The model's name", model.origin.name, "Rename", rename)

    def _confirm_sharing(self) -> None:
        if model := self._current:
            dialogs.confirm(
                self,
                f"Share “{model.origin.name}” with your other matters?",
                f"{REVEALS} It will be switched off in each matter until you switch it on, and will stay on "
                "this computer if this matter is moved or destroyed.",
                "Share",
                lambda: self._do(self._models.share(model.slot), "It was not shared."),
            )

    def _confirm_deletion(self) -> None:
        if model := self._current:
            dialogs.confirm(
                self,
                f"Delete “{model.origin.name}”{' from every matter' * model.shared}?",
                "This cannot be undone. Its undecided suggestions go, and your decisions stay.",
                "Delete",
                lambda: self._do(self._models.delete(model.slot), "It was not deleted."),
            )

    def _warn(self) -> None:
        if model := self._current:
            dialogs.confirm(
                self, f"Export “{model.origin.name}”?", REVEALS, "Export", lambda: self._save(model)
            )

    def _save(self, model: LibraryModel) -> None:
        def export(name: str) -> None:
            said = lambda _: self._review_state.said.emit(f"Exported {Path(name).name}")  # noqa: E731
            self._do(self._models.export(model.slot, Path(name)), "It was not exported.", said)

        dialog = QFileDialog(self, "Export the model", "", f"Reviewer model (*{SUFFIX})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(SUFFIX)
        dialog.selectFile("".join(c if c.isalnum() else " " for c in model.origin.name).strip() + SUFFIX)
        dialog.fileSelected.connect(export)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _choose(self) -> None:
        def import_model(paths: list[Path]) -> None:
            self._do(
                self._models.import_model(paths[0]),
                "It was not imported.",
                lambda x: setattr(self, "_wanted", x),
            )

        kinds = f"Reviewer model (*{SUFFIX} {CARD_FILE})"
        dialogs.choose_paths(self, "Import a model", QFileDialog.FileMode.ExistingFile, kinds, import_model)
