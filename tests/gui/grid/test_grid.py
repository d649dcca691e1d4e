"""Due diligence in the window: the grid, checklists, families and the second look."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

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
        return [
            self.sheet.cells.headerData(n, Qt.Orientation.Vertical)
            for n in range(self.sheet.cells.rowCount())
        ]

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
    supply.with_name("Amendment 1.txt").write_text(f"Amendment No. 1\n\nThis is agreed by {parties}.")
    supply.with_name("Zed & Co.txt").write_text(
        text[text.index("Distributor shall pay Supplier a royalty") :], encoding="utf-8"
    )
    supply.with_name("Empty.txt").touch()
    lawyer.open(supply, *(supply.with_name(n) for n in ("Zed & Co.txt", "Empty.txt", "Amendment 1.txt")))
    grid = Grid(lawyer)
    grid.press("Ctrl+2")
    return grid


def test_cells_show_their_state_and_a_click_opens_the_clause(grid, lawyer):
    assert grid.says("Supply", "Governing Law") == "Undecided, very likely, Delaware"
    assert grid.says("Supply", "Cap On Liability").startswith(
        "Undecided, very likely, Subject to Section 8.4, in no event"
    )
    assert grid.says("Supply", "Insurance") == "None found"
    assert grid.says("Empty", "Insurance") == "Not read"
    assert grid.says("Empty", "Progress") == "Not read, The file is empty."
    assert "0 of 4 contracts reviewed" in words_in(grid.page)

    grid.click("Zed", "Cap On Liability")
    lawyer.wait(lambda: lawyer.review_state.highlight)
    assert lawyer.window.view.isVisible() and lawyer.review_state.file.name == "Zed & Co.txt"
    assert "in no event" in lawyer.review_state.highlight.quote
    grid.press("3", "A", "Ctrl+2")
    assert grid.says("Zed", "Cap On Liability").startswith("Accepted, high risk, Subject to")
    assert (grid.sheet.row.file.name, grid.sheet.heading.name) == ("Zed & Co.txt", "Cap On Liability")

    decided = lawyer.states
    grid.press("A", "R", "Del")  # The contract is out of sight.
    assert lawyer.states == decided
    assert "exceed the General Cap Amount. · 1 more passage to decide." in grid.page.reading.text()
    grid.press("1")
    assert "low risk" in grid.says("Zed", "Cap On Liability")
    lawyer.window.top_bar.recall.slider.setValue(55)
    assert grid.says("Supply", "Uncapped Liability") == "None found"


def test_the_cursor_s_contract_is_the_one_that_commands_act_on(grid, lawyer):
    grid.press("Down")
    lawyer.wait(lambda: lawyer.window.windowTitle().startswith("Zed & Co.txt"))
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
    lawyer.wait(lambda: "not found" in lawyer.card)
    assert lawyer.clauses[1:3] == ["Non-Disparagement, not found", "Nearest passages"]
    grid.press("X")
    assert "Confirmed absent by" in lawyer.card
    grid.press("Ctrl+2")
    assert grid.says("Zed", "Non-Disparagement") == "Confirmed absent"


def test_sorting_filtering_and_choosing_columns(grid, lawyer):
    grid.sheet.corner.click()
    assert grid.names == ["Amendment 1.txt", "Empty.txt", "Supply.txt", "Zed & Co.txt"]
    grid.click_heading("Governing Law")
    grid.click_heading("Governing Law")
    assert grid.names == ["Supply.txt", "Zed & Co.txt", "Empty.txt", "Amendment 1.txt"]
    grid.click_heading("Cap On Liability", on_arrow=True)
    grid.pick("Only none found")
    assert grid.names == ["Amendment 1.txt"] and "Showing 1 of 4" in words_in(grid.page)
    button_in(grid.page, "Show all").click()
    grid.page.words.setFocus()
    lawyer.type("delaware larkfield")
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
    assert grid.columns == ["Progress", "Parties"] and len(grid.names) == 4


def test_own_columns_take_picked_and_written_answers(grid, lawyer):
    for name, choices in (("On a sale", "consent / notice / n/a"), ("Remarks", "")):
        button_in(grid.page, "Add a column").click()
        lawyer.dialog()
        grid.submit("Add column")
        assert "needs a name" in words_in(lawyer.dialog())
        QTest.keyClicks(lawyer.dialog().name, name)
        QTest.keyClicks(lawyer.dialog().choices, choices)
        grid.submit("Add column")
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
    assert grid.says("Supply", "Remarks") == "Ask <b>Dana</b> & co, 3 times"
    assert "&lt;b&gt;" in grid.index("Supply", "Remarks").data(Qt.ItemDataRole.ToolTipRole)
    grid.click_heading("On a sale", on_arrow=True)
    grid.pick("Only n/a")
    assert grid.names == ["Zed & Co.txt"]
    grid.click_heading("On a sale", on_arrow=True)
    grid.pick("Delete Column")
    assert "On a sale" not in grid.columns and len(grid.names) == 4
    grid.press("Ctrl+Z")
    assert grid.says("Zed", "On a sale") == "n/a"


def test_a_checklist_is_made_narrows_everything_and_travels_as_a_file(grid, lawyer, tmp_path):
    lawyer.window.top_bar.recall.slider.setValue(50)
    grid.press("Ctrl+K")
    lists = lawyer.dialog()
    button_in(lists, "&New").click()
    editor = lawyer.dialog()
    QTest.keyClicks(editor.name, "Ours")
    editor.items["Parties"].setCheckState(0, Qt.CheckState.Unchecked)
    editor.items["Insurance"].setCheckState(1, TICK)
    editor.items["Uncapped Liability"].setCheckState(1, TICK)
    editor.items["Uncapped Liability"].setCheckState(2, TICK)
    grid.submit("Save and use")
    assert "Ours, in use, 3 types · 1 expected · 1 red flag" in rows_of(lists.list)
    assert grid.columns == [
        "Progress",
        "Checklist",
        "Tags",
        "Uncapped Liability",
        "Insurance",
        "Governing Law",
    ]
    assert grid.says("Supply", "Checklist") == "1 possible red flag, Uncapped Liability, Lacks Insurance"
    assert grid.says("Empty", "Checklist") == "Not fully checked"

    def through_file(words):
        button_in(lists, words).click()
        lawyer.wait(lambda: isinstance(QApplication.activeModalWidget(), QFileDialog))
        lawyer.dialog().findChild(object, "fileNameEdit").setText(str(tmp_path / "ours.checklist"))
        lawyer.dialog().accept()
        grid.settle()

    through_file("E&xport")
    grid.submit("&Delete")
    assert "Cap On Liability" in grid.columns
    through_file("&Import")
    grid.submit("Use this one")
    button_in(grid.page, "2 with a possible red flag").click()
    assert grid.names == ["Supply.txt", "Zed & Co.txt"]
    grid.press("Ctrl+1")
    assert lawyer.clauses == [
        "Key facts",
        "Governing Law, Delaware",
        "Clauses",
        "Uncapped Liability, red flag · 1",
        "Not found, 1 (1 expected)",
    ]
    lawyer.go_to("Uncapped Liability")
    assert "found 98% of 50" in lawyer.card
    assert len(lawyer.painted) == 2 and lawyer.files[0].startswith("Supply.txt, 2, 0 of 2 decided")


def test_a_family_is_proposed_and_counts_only_once_confirmed(grid, lawyer):
    lawyer.wait(lambda: grid.page.families.text() == "Families (1 proposed)…")
    assert grid.says("Supply", "Governing Law") == "Undecided, very likely, Delaware"
    grid.page.families.click()
    dialog = lawyer.dialog()
    lawyer.wait(lambda: dialog.lines)
    assert rows_of(dialog.list) == ["Amendment 1.txt, proposed: the same parties, Amendment to Supply.txt"]
    grid.submit("&Confirm")
    grid.submit("Close")
    assert grid.names[:2] == ["Supply.txt, Has 1 amendment", "Amendment 1.txt, Amendment to Supply.txt"]
    assert grid.says("Supply", "Governing Law") == "Undecided, very likely, Delaware, Possibly superseded"
    lawyer.wait(lambda: grid.page.families.text() == "Families…")
    grid.press("Ctrl+1")
    assert "possibly superseded by Amendment 1.txt" in words_in(lawyer.window.clauses)

    grid.press("Ctrl+2")
    grid.right_click("Amendment", "Progress")
    grid.pick("Family…")
    button_in(lawyer.dialog(), "Is a &schedule").click()
    QTest.keyClicks(lawyer.dialog().words, "zed")
    grid.submit("Save")
    assert grid.names[:3] == ["Supply.txt", "Zed & Co.txt", "Amendment 1.txt, Schedule to Zed & Co.txt"]


def test_a_second_look_catches_a_miss_before_the_contract_is_marked_reviewed(grid, lawyer):
    grid.go_to("Zed", "Progress")
    grid.press("D")
    look = words_in(lawyer.dialog())
    assert "Still undecided: 6 highlights." in look and "shall not at any time contest" in look
    grid.submit("Cancel")
    assert grid.says("Zed", "Progress") == "Not reviewed, 0 of 6 decided"

    grid.press("D")
    buttons = lawyer.dialog().findChildren(type(grid.page.families))
    next(each for each in buttons if each.accessibleName() == "Accept as Non-Disparagement").click()
    grid.submit("Mark reviewed")
    assert grid.says("Zed", "Non-Disparagement").startswith("Accepted")
    assert grid.says("Zed", "Progress") == "Reviewed, 1 of 7 decided"
    assert "1 of 4 contracts reviewed" in words_in(grid.page) and "Reviewed" in lawyer.files[1]
    grid.press("D")
    assert grid.says("Zed", "Progress").startswith("Not reviewed")
