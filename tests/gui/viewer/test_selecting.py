import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QShortcut
from PySide6.QtWidgets import QApplication

from reviewer.gui.viewer.highlights import PageMark

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
LINES = [
    "1. Liability",
    "",
    "1.1 The supplier is never liable for any loss of profit,",
    "however that loss is caused.",
]


@pytest.fixture(params=["pdf", "text"])
def page(request, screen):
    if request.param == "pdf":
        screen.show_pdf(LINES)
    else:
        screen.show_text("\n".join(LINES))
    return screen


def test_the_mouse_selects_by_dragging_and_by_double_click(page, qtbot):
    viewport = page.area.viewport()
    first, last = (page.area.boxes(*page.span(words))[0].toRect() for words in ("never", "that"))
    qtbot.mousePress(viewport, LEFT, pos=QPoint(last.right(), last.center().y()))
    with qtbot.waitSignal(page.view.selection_changed):
        qtbot.mouseMove(viewport, QPoint(first.left(), first.center().y()))
    qtbot.mouseRelease(viewport, LEFT, pos=QPoint(first.left(), first.center().y()))
    assert " ".join(page.selected().split()) == "never liable for any loss of profit, however that"
    qtbot.mouseDClick(viewport, LEFT, pos=page.point("supplier"))
    assert page.selected() == "supplier"


def test_the_keyboard_alone_selects_a_passage(page, qtbot):
    qtbot.keyClick(page.area, Key.Key_F7)
    qtbot.keyClick(page.area, Key.Key_Down)
    qtbot.keyClick(page.area, Key.Key_Right, CONTROL)
    qtbot.keyClick(page.area, Key.Key_Down, SHIFT)
    qtbot.keyClick(page.area, Key.Key_End, SHIFT)
    assert page.selected().startswith("The supplier") and page.selected().endswith("is caused.")
    qtbot.keyClick(page.area, Key.Key_Escape)
    assert page.view.selection() is None


def test_the_keyboard_moves_either_end_of_a_selection(page, qtbot):
    page.view.select(*page.span("never liable"))
    qtbot.keyClick(page.area, Key.Key_Right, CONTROL | SHIFT)
    qtbot.keyClick(page.area, Key.Key_F7)
    qtbot.keyClick(page.area, Key.Key_Left, CONTROL | SHIFT)
    assert page.selected() == "is never liable for"


def test_copy_gives_the_quote_with_its_citation(page, qtbot):
    page.view.select(*page.span("never liable"))
    qtbot.keyClick(page.area, Key.Key_C, CONTROL)
    cited = "Supply.pdf, § 1.1, p. 1" if page.view.document.pages else "Supply.docx, § 1.1"
    assert QApplication.clipboard().text() == f"“never liable”\n{cited}"


def test_escape_belongs_to_the_window_unless_there_is_a_selection(screen, qtbot, contract):
    screen.show_text(contract)
    heard = []
    QShortcut(Key.Key_Escape, screen.view).activated.connect(lambda: heard.append("window"))
    screen.view.select(0, 5)
    qtbot.keyClick(screen.area, Key.Key_Escape)
    assert not heard and screen.view.selection() is None
    qtbot.keyClick(screen.area, Key.Key_Escape)
    assert heard == ["window"]


def test_the_view_follows_the_caret_down_the_document(screen, qtbot, contract):
    screen.show_text(contract)
    for _ in range(260):  # More lines than it has in any font.
        qtbot.keyClick(screen.area, Key.Key_Down, SHIFT)
    assert screen.selected() == contract and screen.sees("fraud")


def test_the_context_menu_names_the_highlight_under_the_pointer(screen, qtbot, contract):
    screen.show_text(contract)
    screen.view.set_highlights([PageMark("cap", *screen.span("Liability is limited"))])
    point = screen.point("limited")
    with qtbot.waitSignal(screen.view.context_menu_requested) as signal:
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, screen.area.mapToGlobal(point))
        QApplication.sendEvent(screen.area.viewport(), event)
    menu, key = signal.args
    assert key == "cap" and screen.view.commands.copy in menu.actions()
    menu.close()
