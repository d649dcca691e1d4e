"""Questions and messages. None of them runs an event loop of its own: each calls back with its answer."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

from reviewer.cascade.card import ClauseType
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import column, ignore_held_enter, label
from reviewer.matter.wording import spelled

_Button = QDialogButtonBox.StandardButton


class Dialog(QDialog):
    """A column of parts above a button that says `verb` and Cancel, or else only Close."""

    def __init__(self, parent: QWidget | None, title: str, *parts: QWidget | QLayout, verb: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel if verb else _Button.Close)
        if verb:
            self.buttons.button(_Button.Ok).setText(verb)
        ignore_held_enter(self, *self.buttons.buttons())
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(column(*parts, self.buttons, gap=10, margins=(16, 16, 16, 14)))
        self.setMinimumWidth(460)


def _message(parent: QWidget | None, kind: QMessageBox.Icon, heading: str, text: str) -> QMessageBox:
    box = QMessageBox(kind, "Reviewer", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{heading}\n\n{text}")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(parent: QWidget | None, heading: str, text: str) -> QMessageBox:
    box = _message(parent, QMessageBox.Icon.Warning, heading, text)
    box.open()
    return box


def confirm(parent: QWidget, question: str, text: str, verb: str, then: Callable[[], object]) -> QMessageBox:
    box = _message(parent, QMessageBox.Icon.Question, question, text)
    box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: then())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()
    return box


def ask_line(
    parent: QWidget, title: str, prompt: str, text: str, verb: str, then: Callable[[str], object]
) -> None:
    field = QLineEdit(text)
    field.setAccessibleName(title)
    field.selectAll()
    dialog = Dialog(parent, title, label(prompt, wrap=True), field, verb=verb)
    dialog.accepted.connect(lambda: then(field.text().strip()))
    dialog.open()


class _NoteField(QPlainTextEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                event.ignore()  # It passes to the dialog's default button.
                return
            self.insertPlainText("\n")
        else:
            super().keyPressEvent(event)


def ask_note(
    parent: QWidget, about: str, text: str, then: Callable[[str], object], noun: str = "note", quote: str = ""
) -> None:
    field = _NoteField()
    field.setPlainText(text)
    field.setAccessibleName(noun.capitalize())
    field.setTabChangesFocus(True)
    field.moveCursor(QTextCursor.MoveOperation.End)
    hint = label(f"Enter saves the {noun}. Shift+Enter starts a new line.", "muted")
    above = [label(about, "strong", wrap=True), *([label(quote, "muted", wrap=True)] if quote else [])]
    dialog = Dialog(parent, noun.capitalize(), *above, field, hint, verb=f"Save {noun}")
    dialog.accepted.connect(lambda: then(field.toPlainText().strip()))
    dialog.open()


class TypePicker(Dialog):
    """A dialog for choosing a clause type. Typing narrows the list, and Enter takes the marked one."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        quote: str,
        types: Sequence[ClauseType],
        then: Callable[[str], object],
    ) -> None:
        self._types = sorted(types, key=lambda kind: kind.name)
        self._shown = self._types
        self._field = QLineEdit(placeholderText="Type part of a name or description")
        self._field.setAccessibleName("Find a clause type")
        self._list = RowList("Clause types", self._describe)
        super().__init__(
            parent, title, label(quote, "muted", wrap=True), self._field, self._list, verb="Choose"
        )
        self._list.setFrameShape(RowList.Shape.StyledPanel)
        self._list.entered.connect(self.accept)
        self._list.doubleClicked.connect(self.accept)
        self._field.textChanged.connect(self._narrow)
        self._field.installEventFilter(self)
        self.accepted.connect(lambda: then(self._shown[self._list.currentIndex().row()].name))
        self._narrow("")
        self.resize(600, 500)

    def _describe(self, number: int) -> ListRow:
        kind = self._shown[number]
        return ListRow(spelled(kind.name), detail=kind.description, strong=True, more=(kind.description,))

    def _narrow(self, typed: str) -> None:
        typed = typed.casefold().strip()

        def holds(text: str) -> bool:
            return all(word in text.casefold() for word in typed.split())

        self._shown = sorted(
            (kind for kind in self._types if holds(f"{kind.name} {kind.description}")),
            key=lambda kind: (not kind.name.casefold().startswith(typed), not holds(kind.name)),
        )
        self._list.show_rows(len(self._shown), 0 if self._shown else None)
        self._list.scrollToTop()
        self.buttons.button(_Button.Ok).setEnabled(bool(self._shown))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        moves = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in moves:
            return QApplication.sendEvent(self._list, event)
        return False


def choose_paths(
    parent: QWidget,
    title: str,
    mode: QFileDialog.FileMode,
    kinds: str,
    then: Callable[[list[Path]], object],
    folder: str = "",
) -> None:
    dialog = QFileDialog(parent, title, folder, kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.setOption(QFileDialog.Option.ReadOnly)  # Qt's own dialog could otherwise delete a contract.
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, mode == QFileDialog.FileMode.Directory)
    dialog.filesSelected.connect(lambda names: then([Path(name) for name in names]))
    dialog.open()
