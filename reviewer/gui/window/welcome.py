"""The first screen, and that of any matter with no files."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from reviewer.app.matters.recent import has_other_matters
from reviewer.gui.common.icons import application_icon
from reviewer.gui.common.widgets import STRETCH, button, column, label, row
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.shipped import RESOURCES

SAMPLE = RESOURCES / "sample" / "Sample Supply Agreement.pdf"


class Welcome(QWidget):
    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        picture.setPixmap(application_icon().pixmap(72))
        self.open = button("Open contracts…", commands.open.trigger)
        self.sample = button("Try the sample contract", lambda: review_state.add([SAMPLE]))
        folder = button("Open a folder…", commands.open_folder.trigger)
        self.recent = recent = button("Recent matters", lambda: None)
        recent.setMenu(commands.recent_menu)
        for each in (self.open, folder, self.sample):
            each.setAutoDefault(True)  # Enter presses whichever has the focus.
        self.open.setDefault(True)
        target = QFrame()
        target.setObjectName("target")
        target.setLayout(
            column(
                picture,
                label("Drop contracts here", "title", centred=True),
                label(
                    "Reviewer finds the clauses, and you accept or reject each one.\n"
                    "It reads PDF and Word files, scans, e-mails, folders and ZIP archives.",
                    centred=True,
                ),
                row(STRETCH, self.open, folder, self.sample, STRETCH, gap=10, margins=(0, 10, 0, 10)),
                label(
                    "Nothing leaves this computer. Work is saved as you go. Originals never change.",
                    "muted",
                    centred=True,
                ),
                gap=14,
                margins=(56, 44, 56, 40),
            )
        )
        self.setLayout(
            column(STRETCH, row(STRETCH, target, STRETCH), row(STRETCH, recent, STRETCH), STRETCH, gap=18)
        )
        self.setFocusProxy(self.open)
        self._review_state = review_state
        review_state.matter_changed.connect(self._offer_recent)

    def _offer_recent(self) -> None:
        review = self._review_state.review
        self.recent.setVisible(has_other_matters(review.path if review else None))
