"""A contract's tags: how they read, and the dialog that corrects them."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from reviewer.app.review import Review
from reviewer.gui.common import wording
from reviewer.gui.common.widgets import column, label
from reviewer.gui.grid.forms import Form
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import edits
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.tags import LONGEST, Tagged
from reviewer.matter.wording import excerpt, spelled

_ON, _OFF, _NAME = Qt.CheckState.Checked, Qt.CheckState.Unchecked, Qt.ItemDataRole.UserRole


def in_brief(tags: Iterable[Tagged]) -> str:
    """Returns the tags in short form, with a question mark on each suggestion."""
    return ", ".join(spelled(tag.name) + "?" * (not tag.confirmed) for tag in tags)


def in_full(file: FileEntry) -> tuple[str, ...]:
    return tuple(f"{spelled(tag.name)} ({_standing(tag)})" for tag in file.tags)


def _standing(tag: Tagged) -> str:
    if tag.confirmed:
        return wording.by_whom("confirmed", tag.confirmed.who, tag.confirmed.when).removesuffix(".")
    return f"suggested, {min(tag.score or 0, 0.99):.0%} likely"


class TagEditor(Form):
    def __init__(self, parent: QWidget, review_state: ReviewState, review: Review, file: FileEntry) -> None:
        self._review, self._file = review, file
        self.list = QListWidget()
        self.list.setObjectName("ticks")
        self.list.setAccessibleName("Tags")
        for tag, words in zip(file.tags, in_full(file), strict=True):
            self._offer(tag.name, words, _ON)
        known = (*(tag.name for each in review.files for tag in each.tags), *review.models.tags)
        others = {name.casefold(): name for name in known}
        for key in sorted(others.keys() - {tag.name.casefold() for tag in file.tags}):
            self._offer(others[key], spelled(others[key]), _OFF)
        self.new = QLineEdit(placeholderText="A tag that is not in the list", maxLength=LONGEST)
        self.new.setAccessibleName("New tag")
        about = label(f"Tick the tags of {excerpt(file.name, 60)}", "strong", wrap=True)
        hint = label(
            "Saving confirms them. One that you untick is not suggested here again.", "muted", wrap=True
        )
        super().__init__(
            parent, review_state, "Tags", about, self.list, column(self.new, hint), verb="Save tags"
        )
        self.resize(500, 500)

    def _offer(self, name: str, words: str, state: Qt.CheckState) -> None:
        item = QListWidgetItem(words, self.list)
        item.setData(_NAME, name)
        item.setCheckState(state)

    def save(self) -> None:
        items = [self.list.item(number) for number in range(self.list.count())]
        names, typed = [item.data(_NAME) for item in items], " ".join(self.new.text().split())
        ticked = [name for name, item in zip(names, items, strict=True) if item.checkState() == _ON]
        ticked += [next((name for name in names if name.casefold() == typed.casefold()), typed)] * bool(typed)
        shown = [tag.name for tag in self._file.tags]
        self.commit(self._review.edit(self._file.id, edits.set_tags, ticked, shown))
