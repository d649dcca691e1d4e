"""The report's To and From, and the firm's Word template."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from reviewer.gui.common.widgets import button, label, literal, row, tooltip
from reviewer.matter.storage.profile import Profile
from reviewer.matter.wording import excerpt


class MemoFields(QWidget):
    def __init__(self, to: str, profile: Profile) -> None:
        super().__init__()
        self._template = profile.template
        self.to = QLineEdit(to, placeholderText="Partner or client")
        self.to.setAccessibleName("To")
        self.name = QLineEdit(profile.name, placeholderText="Your full name")
        self.name.setAccessibleName("From: your full name")
        self.name.setToolTip(
            tooltip("It is remembered, and signs your decisions in place of your login name.")
        )
        self.template = button("", self._choose_or_drop_template)
        fields = label("To"), self.to, label("From"), self.name, self.template
        self.setLayout(row(*fields, margins=(22, 0, 0, 0)))
        self._set_template(profile.template)

    @property
    def profile(self) -> Profile:
        return Profile(" ".join(self.name.text().split()), self._template)

    def _set_template(self, path: str) -> None:
        self._template = path
        self.template.setText(literal(f"Remove {excerpt(Path(path).name, 18)}") if path else "Word Template…")
        self.template.setToolTip(tooltip(path or "Use your firm's styles, page set-up and letterhead."))

    def _choose_or_drop_template(self) -> None:
        if self._template:
            self._set_template("")
            return
        dialog = QFileDialog(self, "Choose your firm's Word template", "", "Word templates (*.dotx *.docx)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(self._set_template)
        dialog.open()
