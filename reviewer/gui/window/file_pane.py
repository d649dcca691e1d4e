"""The matter's files, each with how far it has got or why it was not read."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from reviewer.answers.playbook import Playbook
from reviewer.gui.common.icons import icon
from reviewer.gui.common.row_list import ListRow, RowList, Tone
from reviewer.gui.common.widgets import ElidedLabel, button, column, label, row, tooltip
from reviewer.gui.document.tags import in_full
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.conclusions import REVIEWED
from reviewer.matter.contract_view import playbook_of
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.wording import count


def file_row(file: FileEntry, playbook: Playbook, setting: int, working: bool) -> ListRow:
    left = file.tally_under(playbook).undecided(setting) if file.state == "scanned" else 0
    picture, words, tone = standing_of(file, playbook, setting, working)
    same = file.copies and f"Same as {', '.join(file.copies)}"
    version = "Earlier version" if file.earlier else ""
    named, is_searched = file.display_name != file.name, file.state == "scanned" and not file.pending
    # Progress has its number on the right, so the last line is left to the file's name, unless in trouble.
    progress = "" if named and tone == "muted" and is_searched and "flagged" not in words else words
    name = file.name * named
    # Trouble comes first, since a narrow pane cuts the line short.
    parts = (version, same, progress, name) if tone in ("muted", "good") else (words, version, same, name)
    detail = " · ".join(part for part in parts if part)
    more = (
        file.display_name * named,
        file.source,
        same or "",
        file.caveat or words,
        *file.warnings,
        *in_full(file),
    )
    title, _, parties = file.display_name.partition(": ") if named else (file.name, "", "")
    return ListRow(
        title,
        str(left or ""),
        detail,
        icon(picture),
        file_name=not named,
        detail_tone=tone,
        more=more,
        subtitle=parties,
    )


def standing_of(file: FileEntry, playbook: Playbook, setting: int, working: bool) -> tuple[str, str, Tone]:
    if file.state == "locked":
        return "locked", "Locked: needs its password", "warning"
    if file.state == "failed":
        return "failed", f"Not read: {file.problem}", "bad"
    if file.state == "waiting":
        return (
            ("waiting", "Waiting to be read", "muted") if working else ("waiting", "Not read yet", "warning")
        )
    if file.state == "read":
        if file.problem:
            return "failed", f"Not searched: {file.problem}", "bad"
        return ("waiting", "Reading…", "muted") if working else ("waiting", "Not searched yet", "warning")
    if file.pending:
        return ("waiting", "Reading…", "muted") if working else ("waiting", "Not wholly read yet", "warning")
    if file.changed:
        return "warning", "The original has changed", "warning"
    if file.old_reader and not file.earlier:
        if working:
            return "waiting", "Waiting to be read again", "muted"
        return "warning", "Read by an earlier version", "warning"
    if file.unchecked:
        return "warning", _unread(file), "warning"
    if not file.english:
        return "warning", "Not in English", "warning"
    tally = file.tally_under(playbook)
    shown, decided = tally.shown(setting), tally.decided(setting)
    flagged = f" · {tally.flagged} flagged" if tally.flagged else ""
    if REVIEWED in file.conclusions:
        return "done", f"Reviewed{flagged}", "good"
    if file.lapsed_review:
        return "warning", f"Changed since reviewed{flagged}", "warning"
    if not shown:
        return "file", "No clauses at this setting", "muted"
    if decided == shown:
        return "file", f"All {shown} decided{flagged}", "good"
    return "file", f"{decided} of {shown} decided{flagged}", "muted"


def _unread(file: FileEntry) -> str:
    """Says what was not read. A warning names the pages, but only a lone one is surely about them."""
    return file.warnings[0] if len(file.warnings) == 1 else "Part could not be read"


class FilePane(QWidget):
    entered = Signal()

    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self._review_state, self._commands = review_state, commands
        self._files: Sequence[FileEntry] = ()
        self._followed: int | None = None
        self.list = RowList("Files in this matter", self._describe, lines=3)
        self.name, self.summary = ElidedLabel("strong"), label(role="muted", wrap=True)
        self._name_it = button("Name…", commands.rename_matter.trigger)
        self._name_it.setAccessibleName("Name this matter")
        self._name_it.setFlat(True)
        heading = row(self.name, self._name_it)
        heading.setStretch(0, 1)
        self.setLayout(column(column(heading, self.summary, gap=1, margins=(10, 6, 6, 6)), self.list, gap=0))
        self.setFocusProxy(self.list)

        self.list.chosen.connect(lambda number: review_state.show(self._files[number].id))
        self.list.entered.connect(self.entered)
        self.list.clicked.connect(self.entered)
        self.list.customContextMenuRequested.connect(
            lambda point: commands.file_menu.popup(self.list.viewport().mapToGlobal(point))
        )
        commands.next_file.triggered.connect(lambda: self._step(1))
        commands.previous_file.triggered.connect(lambda: self._step(-1))
        review_state.matter_changed.connect(self._show)
        review_state.files_changed.connect(self._show)
        review_state.contract_changed.connect(self._show)
        review_state.setting_changed.connect(self._repaint)
        review_state.progressed.connect(self._repaint)

    def _describe(self, number: int) -> ListRow:
        review = self._review_state.review
        assert review  # It has rows only while a matter is open.
        file = self._files[number]
        return file_row(
            file, playbook_of(file, review.setup), self._review_state.setting, review.progress.running
        )

    def _repaint(self) -> None:
        self.list.viewport().update()

    def _show(self) -> None:
        review_state = self._review_state
        files = review_state.files
        current = next((n for n, file in enumerate(files) if file.id == review_state.file_id), None)
        if len(files) < len(self._files):
            self.list.show_rows(len(files), None)
        self._files = files
        self.list.show_rows(len(files), current)
        if current is not None and review_state.file_id != self._followed:
            self.list.bring_into_view(current)
        self._followed = review_state.file_id
        self._commands.previous_file.setEnabled(bool(current))
        self._commands.next_file.setEnabled(current is not None and current + 1 < len(files))
        self.name.setText(review_state.review.name if review_state.review else "")
        self.name.setToolTip(tooltip(self.name.text()))
        self._name_it.setVisible(review_state.review is not None and review_state.review.untitled)
        troubles = {
            "reviewed": sum(REVIEWED in file.conclusions for file in files),
            "changed since reviewed": sum(bool(file.lapsed_review) for file in files),
            "not read": sum(file.state == "failed" for file in files),
            "locked": sum(file.state == "locked" for file in files),
            "partly read": sum(file.unchecked and not file.pending for file in files),
        }
        counts = [f"{number} {trouble}" for trouble, number in troubles.items() if number]
        self.summary.setText(" · ".join([count(len(files), "file"), *counts]))

    def _step(self, by: int) -> None:
        self._review_state.show(self._files[self.list.currentIndex().row() + by].id)
