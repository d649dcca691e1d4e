import re
from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QWidget,
)

from reviewer.gui.common import theme
from reviewer.gui.common.widgets import tooltip
from reviewer.matter import clause_edits
from tests.gui.lawyer import button_in, rows_of, words_in
from tests.gui.standin import TYPES


def test_it_fits_a_small_screen_names_its_controls_and_shows_text_as_text(reviewing):
    window = reviewing.window
    reviewing.go_to("Governing Law")
    assert window.minimumSizeHint().width() <= 1024
    assert window.minimumSizeHint().height() <= 600
    controls = [
        each
        for each in window.findChildren(QWidget)
        if isinstance(each, QAbstractItemView | QAbstractSlider | QComboBox | QLineEdit)
        and not isinstance(each, QHeaderView | QScrollBar)
        and each.window() is window
    ]
    assert len(controls) >= 8
    assert [each for each in controls if not each.accessibleName()] == []
    guessing = [each for each in window.findChildren(QLabel) if each.textFormat() == Qt.TextFormat.AutoText]
    assert not any("Delaware" in each.text() or "Supply" in each.text() for each in guessing)
    assert tooltip("<img src='x'>") == "<p>&lt;img src=&#x27;x&#x27;&gt;</p>"


def test_no_key_has_two_meanings_and_the_sheet_lists_them_all(reviewing):
    actions = [action for action in reviewing.window.findChildren(QAction) if action.shortcuts()]
    uses = Counter(keys.toString() for action in actions for keys in action.shortcuts())
    assert [keys for keys, count in uses.items() if count > 1] == []
    reviewing.press("F1")
    listed = words_in(reviewing.dialog()).split("\n")
    assert {a.shortcut().toString(a.shortcut().SequenceFormat.NativeText) for a in actions} <= {
        *listed,
        *"123456789",
    }
    assert any(line.startswith("1 to 9 ") for line in listed)


def test_f6_goes_round_the_panes(reviewing):
    window = reviewing.window
    for pane in (window.files.list, window.view.area, window.clauses.list):
        reviewing.press("F6")
        assert pane.hasFocus()


def test_help_gives_the_licence_and_every_types_measured_recall(reviewing):
    reviewing.window.commands.about.trigger()
    assert "AGPL-3.0" in words_in(reviewing.dialog())
    reviewing.press("Escape")
    reviewing.window.commands.accuracy.trigger()
    rows = rows_of(reviewing.dialog().findChild(QAbstractItemView))
    assert len(rows) == len(TYPES)
    assert rows[0].startswith("Cap On Liability, 90% of 50 (79% to 96%)")


def test_a_bug_gives_a_dialog_with_no_contract_text_and_work_goes_on(reviewing, monkeypatch):
    def faulty(reviewed, *_):
        raise KeyError(reviewed.document.text)

    with monkeypatch.context() as patch:
        patch.setattr(clause_edits, "decide_clause", faulty)
        reviewing.press("S", "A")
    details = reviewing.dialog().findChild(QPlainTextEdit).toPlainText()
    assert re.search(r"KeyError.*in faulty", details, re.DOTALL)
    assert "Larkfield" not in details
    button_in(reviewing.dialog(), "Copy").click()
    assert QApplication.clipboard().text() == details
    reviewing.press("Escape", "A")
    assert len(reviewing.states) == 1


def contrast(one, other):
    def light(name):
        parts = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(name).getRgbF()]
        return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05

    return max(light(one), light(other)) / min(light(one), light(other))


def test_words_can_be_read_in_both_themes():
    for c in (theme.LIGHT, theme.DARK):
        for ink in (c.text, c.muted, c.good, c.bad, c.warning):
            assert min(contrast(ink, paper) for paper in (c.base, c.window, c.chosen)) >= 4.5, ink
