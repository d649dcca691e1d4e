from PySide6.QtWidgets import QPushButton

from reviewer.gui.document.pane_widgets import set_style


def test_a_button_makes_room_for_its_new_style(qtbot):
    button = QPushButton("Mark reviewed (D)")
    qtbot.addWidget(button)
    button.setStyleSheet('QPushButton { border: 0; padding: 0; } QPushButton[due="yes"] { padding: 0 20px; }')
    before = button.sizeHint().width()
    set_style(button, "due", "yes")
    assert button.sizeHint().width() >= before + 40
