"""Asks where to save the redline of two drafts, and for a password if it needs one of its own."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QLineEdit, QWidget

from reviewer.app.matters.redline_export import RedlineNeedsPassword, redline_path
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import label
from reviewer.gui.window.review_state import ReviewState

_TITLE = "Export the redline"


def export_redline(parent: QWidget, review_state: ReviewState) -> None:
    if not (review := review_state.review) or not (file := review_state.file):
        return

    def write(path: Path, password: str | None = None) -> None:
        review_state.said.emit("Writing the redline…")
        future = review.versions.export_redline(file.id, path, password)

        def finished(_: object) -> None:
            review_state.said.emit("")
            if isinstance(error := future.exception(), RedlineNeedsPassword):
                ask_password(path, str(error))
            else:
                review_state.when_done(future, "The redline was not written.", review_state.said.emit)

        review_state.window_results.expect(future, finished)

    def ask_password(path: Path, why: str) -> None:
        field = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        field.setAccessibleName("The redline’s password")
        dialog = Dialog(parent, _TITLE, label(why, wrap=True), field, verb="Export")
        export = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
        export.setEnabled(False)
        field.textChanged.connect(lambda typed: export.setEnabled(bool(typed)))
        dialog.accepted.connect(lambda: write(path, field.text()))
        dialog.open()

    chooser = QFileDialog(parent, _TITLE, str(redline_path(file)), "Word (*.docx)")
    chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    chooser.setDefaultSuffix("docx")
    chooser.setOption(QFileDialog.Option.ReadOnly)  # Qt's own dialog could otherwise delete a contract.
    chooser.fileSelected.connect(lambda name: write(Path(name)))
    chooser.open()
