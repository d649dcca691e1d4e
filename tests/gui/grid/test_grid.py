"""Due diligence in the window: the grid, playbooks, families and the second look."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from reviewer.answers.questions import QUESTIONS_BY_ID
from reviewer.gui.grid.cell_content import operative_words
from reviewer.matter.answering import answer_edits
from tests.gui.lawyer import button_in, rows_of, words_in

LEFT, TICK = Qt.MouseButton.LeftButton, Qt.CheckState.Checked


class Grid:
    def __init__(self, lawyer):
        self.lawyer = lawyer

    @property
    def page(self):
        return self.lawyer.window.grid

    @property
    def sheet(self):
        return self.page.sheet

    def settle(self):
        self.lawyer.settle()
        self.lawyer.wait(lambda: not self.page.busy)

    def press(self, *keys):
        for key in keys:
            self.lawyer.press(key)
            self.settle()

    @property
    def names(self):
        self.settle()
        return [row.file.name for row in self.sheet.cells.rows]

    def heading_of(self, name):
        return self.sheet.cells.headerData(self.names.index(name), Qt.Orientation.Vertical)

    @property
    def columns(self):
        self.settle()
        return [each.name for each in self.sheet.cells.headings]

    def index(self, name, column):
        across = self.columns.index(column)
        return self.sheet.cells.index(
            next(n for n, each in enumerate(self.names) if each.startswith(name)), across
        )

    def says(self, name, column):
        return self.index(name, column).data()

    def _point(self, name, column):
        self.sheet.scrollTo(index := self.index(name, column))
        return self.sheet.visualRect(index).center()

    def click(self, name, column):
        QTest.mouseClick(self.sheet.viewport(), LEFT, pos=self._point(name, column))

    def go_to(self, name, column):
        self.sheet.setCurrentIndex(self.index(name, column))

    def right_click(self, name, column):
        point, view = self._point(name, column), self.sheet.viewport()
        QApplication.sendEvent(
            view, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, view.mapToGlobal(point))
        )

    def click_heading(self, column, on_arrow=False):
        header, number = self.sheet.horizontalHeader(), self.columns.index(column)
        self.sheet.scrollTo(self.sheet.cells.index(0, number))
        x = header.sectionViewportPosition(number) + (header.sectionSize(number) - 12 if on_arrow else 30)
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(x, 10))

    def pick(self, words):
        menu = QApplication.activePopupWidget()
        [action] = [each for each in menu.actions() if each.text().replace("&", "") == words]
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        self.settle()

    def submit(self, words):
        button_in(self.lawyer.dialog(), words).click()
        self.settle()


@pytest.fixture
def grid(lawyer, supply):
    text = supply.read_text(encoding="utf-8")
    parties = "Larkfield Instruments, Inc., a maker, and Orrin Valley Medical Ltd., a distributor"
    recital = "It amends their agreement of March 14, 2025."
    supply.with_name("Amendment 1.txt").write_text(
        f"Amendment No. 1\n\nThis is agreed by {parties}. {recital}"
    )
    supply.with_name("Zed & Co.txt").write_text(
        text[text.index("Distributor shall pay Supplier a royalty") :], encoding="utf-8"
    )
    supply.with_name("Empty.txt").touch()
    lawyer.open(supply, *(supply.with_name(n) for n in ("Zed & Co.txt", "Empty.txt", "Amendment 1.txt")))
    grid = Grid(lawyer)
    grid.press("Ctrl+2")
    return grid


def test_cells_show_their_state_and_a_click_opens_the_clause(grid, lawyer):
    assert grid.says("Supply", "Governing law") == "Delaware, proposed"
    assert grid.says("Supply", "Cap On Liability").startswith("…in no event")
    assert grid.says("Supply", "Cap On Liability").endswith(", undecided")
    assert "Larkfield" in grid.heading_of("Supply.txt") and grid.heading_of("Supply.txt").endswith(
        "Supply.txt"
    )
    assert grid.says("Supply", "Insurance") == "None found"
    assert grid.says("Empty", "Insurance") == "Not read"
    assert grid.says("Empty", "Progress") == "Not read, The file is empty."
    assert "0 of 4 contracts reviewed" in words_in(grid.page)

    grid.click("Zed", "Cap On Liability")
    lawyer.wait(lambda: lawyer.review_state.highlight)
    assert lawyer.window.view.isVisible() and lawyer.review_state.file.name == "Zed & Co.txt"
    assert "in no event" in lawyer.review_state.highlight.quote
    grid.press("Shift+H", "A", "Ctrl+2")
    assert grid.says("Zed", "Cap On Liability").endswith("accepted, high risk")
    assert grid.says("Zed", "Stands out") == "Cap On Liability, high risk"
    assert (grid.sheet.row.file.name, grid.sheet.heading.name) == ("Zed & Co.txt", "Cap On Liability")

    decided = lawyer.states
    grid.press("A", "R", "Del")  # The contract is out of sight.
    assert lawyer.states == decided
    assert "accepted · Subject to Section 8.4" in grid.page.reading.text()
    grid.press("Shift+L")
    assert "low risk" in grid.says("Zed", "Cap On Liability")
    lawyer.window.top_bar.recall.slider.setValue(55)
    assert grid.says("Supply", "Uncapped Liability") == "None found"


def test_the_cursor_s_contract_is_the_one_that_commands_act_on(grid, lawyer):
    grid.press("Down")
    lawyer.wait(lambda: lawyer.review_state.file.name == "Zed & Co.txt")
    assert lawyer.review_state.page == "Grid" and grid.sheet.hasFocus()
    grid.press("Ctrl+Up")
    assert grid.sheet.row.file.name == "Supply.txt"


def test_absence_is_confirmed_from_the_grid_or_after_seeing_the_nearest_passages(grid, lawyer):
    grid.right_click("Supply", "Insurance")
    grid.pick("Confirm Absent")
    assert grid.says("Supply", "Insurance") == "Confirmed absent"
    grid.press("Ctrl+Z")
    assert grid.says("Supply", "Insurance") == "None found"
    for spot in (("Empty", "Insurance"), ("Supply", "Cap On Liability")):
        grid.go_to(*spot)
        assert not lawyer.window.commands.confirm_absent.isEnabled()

    grid.click("Zed", "Non-Disparagement")
    lawyer.wait(lambda: lawyer.review_state.highlight)
    assert lawyer.review_state.highlight.clause == "Non-Disparagement" and not lawyer.review_state.clause
    grid.press("X", "Ctrl+2")
    assert grid.says("Zed", "Non-Disparagement") == "Confirmed absent"


def test_sorting_filtering_and_choosing_columns(grid, lawyer):
    grid.sheet.corner.click()
    headings = list(map(grid.heading_of, grid.names))
    assert headings == sorted(headings, key=str.casefold)
    grid.click_heading("Governing law")
    grid.click_heading("Governing law")
    assert grid.names == ["Supply.txt", "Zed & Co.txt", "Empty.txt", "Amendment 1.txt"]
    grid.click_heading("Cap On Liability", on_arrow=True)
    grid.pick("Only none found")
    assert grid.names == ["Amendment 1.txt"] and "Showing 1 of 4" in words_in(grid.page)
    button_in(grid.page, "Show all").click()
    grid.page.words.setFocus()
    lawyer.type("delaware supply.txt")
    assert grid.names == ["Supply.txt"]
    grid.page.words.clear()
    button_in(grid.page, "1 not wholly read").click()
    assert grid.names == ["Empty.txt"]

    button_in(grid.page, "Columns").click()
    button_in(lawyer.dialog(), "None").click()
    lawyer.dialog().list.item(1).setCheckState(TICK)
    grid.submit("Show these")
    lawyer.restart()
    grid.press("Ctrl+2")
    assert grid.columns == ["Progress", "Current term ends"] and len(grid.names) == 4


def test_own_questions_take_picked_and_written_answers(grid, lawyer):
    for name, choices in (("On a sale", "consent / notice / n/a"), ("Remarks", "")):
        button_in(grid.page, "Add a question").click()
        lawyer.dialog()
        grid.submit("Add question")
        assert "needs a name" in words_in(lawyer.dialog())
        QTest.keyClicks(lawyer.dialog().name, name)
        QTest.keyClicks(lawyer.dialog().choices, choices)
        grid.submit("Add question")
    grid.click("Zed", "On a sale")
    grid.pick("n/a")
    grid.go_to("Supply", "Remarks")
    grid.sheet.setFocus()
    grid.press("Return")
    lawyer.dialog()
    lawyer.type("Ask <b>Dana</b> & co, 3 times")
    grid.submit("Save answer")
    lawyer.restart()
    grid.press("Ctrl+2")
    assert grid.says("Supply", "Remarks") == "Ask <b>Dana</b> & co, 3 times, answered"
    assert "&lt;b&gt;" in grid.index("Supply", "Remarks").data(Qt.ItemDataRole.ToolTipRole)
    grid.click_heading("On a sale", on_arrow=True)
    grid.pick("Only n/a")
    assert grid.names == ["Zed & Co.txt"]
    grid.click_heading("On a sale", on_arrow=True)
    grid.pick("Delete Question")
    assert "On a sale" not in grid.columns and len(grid.names) == 4
    grid.press("Ctrl+Z")
    assert grid.says("Zed", "On a sale") == "n/a, answered"


def test_a_date_is_corrected_in_its_cell_and_an_ambiguous_one_is_asked_about(grid, lawyer):
    grid.right_click("Amendment", "First term ends")
    grid.pick("Answer…")
    lawyer.dialog().field.setText("3/4/2031")
    grid.submit("Save answer")
    assert "4 Mar 2031" in words_in(lawyer.dialog()) and "3 Apr 2031" in words_in(lawyer.dialog())
    lawyer.dialog().field.setText("April 3, 2031")
    grid.submit("Save answer")
    assert grid.says("Amendment", "First term ends") == "3 Apr 2031, corrected"


@pytest.mark.parametrize(
    ("quote", "words"),
    [
        ("Subject to Section 8, during the Term, Buyer shall not compete.", "…Buyer shall not compete."),
        ("During the Term Buyer shall not sell, or it will pay.", None),
        ("Except for fraud, theft and death", None),
    ],
)
def test_a_cell_skips_only_opening_phrases_that_hold_no_promise(quote, words):
    assert operative_words(quote) == (words or quote)


def test_a_playbook_is_made_narrows_everything_and_travels_as_a_file(grid, lawyer, tmp_path):
    grid.press("Ctrl+K")
    lists = lawyer.dialog()
    button_in(lists, "&New").click()
    editor = lawyer.dialog()
    QTest.keyClicks(editor.name, "Ours")
    editor.types_tab.items["Insurance"].setCheckState(1, TICK)
    editor.types_tab.items["Uncapped Liability"].setCheckState(1, TICK)
    editor.types_tab.items["Uncapped Liability"].setCheckState(2, TICK)
    editor.tabs.setCurrentWidget(editor.questions_tab)
    button_in(editor, "&Add a question").click()
    QTest.keyClicks(lawyer.dialog().name, "Who signs")
    grid.submit("Add question")
    grid.submit("Save and use")
    assert "Ours, in use, 2 types · 1 expected clause · 1 red flag · 1 added question" in rows_of(lists.list)
    assert {"Uncapped Liability", "Insurance", "Who signs"} <= set(grid.columns)
    assert "Cap On Liability" not in grid.columns
    assert grid.says("Supply", "Stands out") == "Uncapped Liability, possible red flag · 1 more"
    assert grid.says("Empty", "Stands out") == "Not fully checked"

    def through_file(words, name="ours.playbook"):
        button_in(lists, words).click()
        lawyer.wait(lambda: isinstance(QApplication.activeModalWidget(), QFileDialog))
        lawyer.dialog().findChild(object, "fileNameEdit").setText(str(tmp_path / name))
        lawyer.dialog().accept()
        grid.settle()

    through_file("E&xport")
    button_in(lists, "&Delete").click()
    grid.submit("Delete")
    assert "Cap On Liability" in grid.columns
    through_file("&Import")
    grid.submit("Use this one")
    button_in(grid.page, "2 with a possible red flag").click()
    assert grid.names == ["Supply.txt", "Zed & Co.txt"]
    assert "Who signs" in grid.columns and lawyer.window.top_bar.playbook.box.currentText() == "Ours"

    old = '{"format": 1, "name": "Old", "types": {"Insurance": "expected"}}'
    (tmp_path / "old.checklist").write_text(old)
    grid.press("Ctrl+K")
    lists = lawyer.dialog()
    through_file("&Import", "old.checklist")
    assert "Old, in use, 1 type · 1 expected clause" in rows_of(lists.list)


def test_a_family_is_proposed_and_counts_only_once_confirmed(grid, lawyer):
    lawyer.wait(lambda: grid.page.families.text() == "Families (1 proposed)…")
    assert "mended" not in grid.says("Supply", "First term ends")
    grid.page.families.click()
    dialog = lawyer.dialog()
    lawyer.wait(lambda: dialog.lines)
    assert rows_of(dialog.list) == [
        "Amendment 1.txt, proposed: the same parties, cites its date, Amendment to Supply.txt"
    ]
    grid.submit("&Confirm")
    grid.submit("Close")
    assert grid.names[:2] == ["Supply.txt", "Amendment 1.txt"]
    assert grid.heading_of("Amendment 1.txt").endswith("Amendment to Supply.txt")
    assert grid.says("Supply", "First term ends").endswith("May be amended")
    amendment = grid.sheet.cells.rows[1].file.id
    lawyer.review_state.review.edit(
        amendment, answer_edits.correct_answer, QUESTIONS_BY_ID["expiry_date"], "1 May 2040"
    )
    assert grid.says("Supply", "First term ends").endswith("Amended: 1 May 2040")
    lawyer.wait(lambda: grid.page.families.text() == "Families…")

    grid.right_click("Amendment", "Progress")
    grid.pick("Family…")
    button_in(lawyer.dialog(), "Is a &schedule").click()
    QTest.keyClicks(lawyer.dialog().words, "zed")
    grid.submit("Save")
    assert grid.names[:3] == ["Supply.txt", "Zed & Co.txt", "Amendment 1.txt"]
    assert grid.heading_of("Amendment 1.txt").endswith("Schedule to Zed & Co.txt")


def test_a_second_look_catches_a_miss_before_the_contract_is_marked_reviewed(grid, lawyer):
    grid.go_to("Zed", "Progress")
    grid.press("D")
    look = words_in(lawyer.dialog())
    assert "Still undecided" in look and "shall not at any time contest" in look
    grid.submit("Cancel")
    assert grid.says("Zed", "Progress").endswith("decided, not reviewed")

    grid.press("D")
    buttons = lawyer.dialog().findChildren(type(grid.page.families))
    next(each for each in buttons if each.accessibleName() == "Accept as Non-Disparagement").click()
    grid.submit("Mark reviewed")
    assert grid.says("Zed", "Non-Disparagement").endswith("accepted")
    assert grid.says("Zed", "Progress").startswith("Reviewed, 1 of")
    assert "1 of 4 contracts reviewed" in words_in(grid.page) and "Reviewed" in lawyer.files[1]
    grid.press("D")
    assert grid.says("Zed", "Progress").endswith("not reviewed")
