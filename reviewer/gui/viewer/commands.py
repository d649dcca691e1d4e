"""The document view's actions and their shortcuts."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QToolButton, QWidget

_Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class ViewerCommands:
    copy: QAction
    find: QAction
    find_next: QAction
    find_previous: QAction
    zoom_in: QAction
    zoom_out: QAction
    fit_width: QAction
    back: QAction
    next_link: QAction
    previous_link: QAction
    show_changes: QAction
    select_with_keys: QAction


def make_commands(owner: QWidget) -> ViewerCommands:
    def action(text: str, *keys: str | QKeySequence.StandardKey) -> QAction:
        made = QAction(text, owner)
        sequences = {(sequence := QKeySequence(key)).toString(): sequence for key in keys}
        made.setShortcuts(list(sequences.values()))
        if keys:
            made.setToolTip(
                f"{made.toolTip()} ({made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        owner.addAction(made)
        return made

    commands = ViewerCommands(
        copy=action("&Copy with Citation", "Ctrl+C"),
        find=action("&Find…", "Ctrl+F"),
        find_next=action("Find &Next", "F3", _Key.FindNext),
        find_previous=action("Find &Previous", "Shift+F3", _Key.FindPrevious),
        zoom_in=action("Zoom &In", "Ctrl++", "Ctrl+="),
        zoom_out=action("Zoom &Out", "Ctrl+-"),
        fit_width=action("Fit &Width", "Ctrl+0"),
        back=action("&Back", _Key.Back),
        next_link=action("Next Term or &Link", "Ctrl+L"),
        previous_link=action("Previous Term or Lin&k", "Ctrl+Shift+L"),
        show_changes=action("Show &Tracked Changes"),
        select_with_keys=action("Select with the &Keyboard", "F7"),
    )
    commands.show_changes.setCheckable(True)
    return commands


def button(action: QAction | None, text: str) -> QToolButton:
    made = QToolButton(autoRaise=True)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Each has a key of its own.
    made.setText(text)
    made.setAccessibleName(action.text().replace("&", "") if action else text)
    if action:
        action.setIconText(text)
        made.setDefaultAction(action)
    return made
