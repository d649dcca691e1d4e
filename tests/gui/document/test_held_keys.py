"""A key that is held down decides once. Only keys that move about repeat."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from reviewer.gui.common import dialogs
from reviewer.gui.common.row_list import RowList
from reviewer.gui.common.widgets import button


def repeat(target, keys):
    chord = QKeySequence(keys)[0]
    for _ in range(3):
        event = QKeyEvent(QEvent.Type.KeyPress, chord.key(), chord.keyboardModifiers(), autorep=True)
        QApplication.sendEvent(target, event)


def test_no_repeat_of_a_key_changes_the_matter(reviewing):
    def history():
        reviewing.settle()
        return reviewing.review_state.review.history(reviewing.review_state.file_id).result(60)

    reviewing.press("S", "A", "K")
    before = history()
    for keys in (
        "A",
        "R",
        "F",
        "W",
        "Shift+H",
        "Shift+R",
        "U",
        "Del",
        "1",
        "2",
        "3",
        "X",
        "D",
        "T",
        "Ctrl+Z",
    ):
        repeat(reviewing.window.windowHandle(), keys)
        assert history() == before and not QApplication.activeModalWidget(), keys


def test_a_key_that_moves_still_repeats(reviewing):
    first = reviewing.review_state.key
    repeat(reviewing.window.windowHandle(), "J")
    assert reviewing.review_state.key != first


def test_the_enter_that_opened_the_list_of_types_does_not_choose_one(reviewing):
    reviewing.press("S", "T")
    picker = QApplication.activeModalWidget()
    for target in (picker.focusWidget() or picker, picker.findChild(RowList)):
        repeat(target, "Return")
    assert picker.isVisible()
    reviewing.press("Return")
    assert not QApplication.activeModalWidget()


@pytest.mark.parametrize("own", [True, False])
def test_a_button_with_the_focus_ignores_a_held_enter(qtbot, own):
    pressed = []
    accept = button("Accept", lambda: pressed.append("accept"))
    dialog = dialogs.Dialog(None, "A second look", accept, verb="Mark reviewed")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
    qtbot.addWidget(dialog)
    dialog.accepted.connect(lambda: pressed.append("reviewed"))
    dialog.show()
    target = accept if own else dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
    repeat(target, "Return")
    assert not pressed
    qtbot.keyClick(target, Qt.Key.Key_Return)
    assert len(pressed) == 1
