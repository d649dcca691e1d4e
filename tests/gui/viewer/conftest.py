import numpy as np
import pymupdf
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from reviewer.documents.read import read_document
from reviewer.gui.viewer.view import DocumentView


class Screen:
    """Drives a view, and looks at its page by the pixels."""

    def __init__(self, view, qtbot):
        self.view, self.area, self._qtbot = view, view.area, qtbot

    def show(self, document, data=None, **options):
        self.view.show_document(document, "Supply.pdf" if document.pages else "Supply.docx", data, **options)
        self.settle()
        return document

    def show_text(self, text):
        return self.show(read_document(text.encode(), "a.txt"))

    def show_pdf(self, *pages, rotation=0, crop=None):
        """A page is its lines. Words between stars are printed in red, so that a test can find them."""
        pdf = pymupdf.open()
        for lines in pages:
            page = pdf.new_page(width=400, height=300)
            for row, line in enumerate(lines):
                x = 50
                for number, part in enumerate(line.split("*")):
                    colour = (1, 0, 0) if number % 2 else (0, 0, 0)
                    page.insert_text((x, 90 + 22 * row), part, fontsize=12, fontname="tiro", color=colour)
                    x += pymupdf.get_text_length(part, "tiro", 12)
            if crop:
                page.set_cropbox(crop)
            page.set_rotation(rotation)
        data = pdf.tobytes()
        return self.show(read_document(data, "a.pdf", ocr=False), data)

    def settle(self):
        QApplication.processEvents()
        self.area.viewport().repaint()
        self._qtbot.waitUntil(lambda: not self.view.busy, timeout=30_000)

    def pixels(self, widget=None):
        self.settle()
        image = (
            (widget or self.area.viewport()).grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        )
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)

    def where(self, colour):
        return (self.pixels() == colour.getRgb()[:3]).all(axis=2)

    def span(self, words):
        start = self.view.document.text.index(words)
        return start, start + len(words)

    def point(self, words):
        return self.area.boxes(*self.span(words))[0].center().toPoint()

    def selected(self):
        start, end = self.view.selection() or (0, 0)
        return self.view.document.text[start:end]

    def sees(self, words):
        return self.area.on_screen(self.span(words)[0] + 2)


@pytest.fixture
def screen(qtbot):
    view = DocumentView()
    qtbot.addWidget(view)
    view.resize(700, 700)
    with qtbot.waitActive(view):
        view.show()
        view.activateWindow()
    view.setFocus()
    yield Screen(view, qtbot)
    view.shut_down()


@pytest.fixture
def contract():
    filler = "The parties shall meet each quarter to review how the work is going and what it costs."
    parts = ["1. Definitions", '1.1 "General Cap" means <b>one million</b> dollars.', "2. Liability"]
    parts.append("2.1 Liability is limited to the General Cap, except as Section 40.1 provides.")
    for number in range(3, 40):
        parts += [f"{number}. Meetings", f"{number}.1 {filler} {filler} Item {number} ends."]
    parts += ["40. Exceptions", "40.1 Nothing limits liability for fraud."]
    return "\n\n".join(parts)
