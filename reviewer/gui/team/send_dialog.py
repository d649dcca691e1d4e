"""Chooses what goes into a colleague's share, or into the work that is sent back."""

from collections import Counter
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from reviewer.app.review import Review
from reviewer.app.team.sending import SendRequest
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import label, literal, show_text
from reviewer.matter.storage.profile import read_profile
from reviewer.matter.team.people import assignments
from reviewer.matter.team.share_info import ShareInfo
from reviewer.matter.wording import count

_SHARE = (
    "The file holds these contracts with their originals, findings, decisions and notes, and the matter's "
    "name, playbook, questions, side and date. It holds nothing of any other contract."
)


class SendDialog(Dialog):
    """With `share`, it sends the work back to whoever sent that."""

    def __init__(self, parent: QWidget, review: Review, share: ShareInfo | None) -> None:
        listed = {file.id for file in review.files if not file.earlier}
        self._people = {key: name for key, name in assignments(review.setup).items() if key in listed}
        self._share = share
        self.person, self.name = QComboBox(), QLineEdit(read_profile().name)
        for name, number in sorted(Counter(self._people.values()).items()):
            self.person.addItem(f"{name} ({count(number, 'contract')})", name)
        self.password, self.again = (QLineEdit(echoMode=QLineEdit.EchoMode.Password) for _ in range(2))
        self.password.setPlaceholderText("Optional. Give it to them by another route")
        form = QFormLayout()
        fields: dict[str, QWidget] = {} if share else {"To": self.person}
        fields |= {"Your name": self.name, "Password": self.password, "Password again": self.again}
        for words, field in fields.items():
            field.setAccessibleName(words)
            form.addRow(f"{words}:", field)
        self._problem = label(role="warning", wrap=True)
        taught = [] if share else [each for each in review.models.listed if each.on and each.member]
        self.models = {
            QCheckBox(literal(f"Include the model “{each.origin.name}”")): each.member.folder
            for each in taught
            if each.member
        }
        risk = label(
            "A taught model can reveal words of any contract that it learned from.", "muted", wrap=True
        )
        holds = _SHARE
        if share:
            added = sum(file.document not in share.documents for file in review.files)
            also = f", and the {count(added, 'file')} that you added" * bool(added)
            holds = f"The file holds your decisions, answers and notes for {share.sender} to merge{also}."
        parts: tuple[QWidget | QFormLayout, ...] = (
            form,
            self._problem,
            label(holds, "muted", wrap=True),
            *self.models,
            *[risk] * bool(taught),
        )
        super().__init__(parent, "Send work back" if share else "Send a share", *parts, verb="Save As…")
        for each in (self.name, self.password, self.again):
            each.textChanged.connect(self._check)
        self._check()
        if not self.name.text():
            self.name.setFocus()

    def _check(self) -> None:
        differ = self.password.text() != self.again.text()
        show_text(self._problem, "The two passwords differ." * (differ and bool(self.again.text())))
        ready = not differ and bool(self.name.text().strip())
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(ready)

    def request(self) -> SendRequest:
        """Returns what was chosen, with no target yet."""
        person = "" if self._share else self.person.currentData()
        file_ids = sorted(key for key, name in self._people.items() if name == person)
        models = [folder for box, folder in self.models.items() if box.isChecked()]
        return SendRequest(Path(), person, file_ids, self.password.text(), models)
