"""The longest time that the page holds up the interface, on a PDF and a Word file of 500 pages.

    python -m benchmarks.speed.viewer [--pages 500]

The baseline is Qt's own text view, given the same text and sent to its end. Run it on a quiet machine.
"""

import argparse
import gc
import io
import random
import time
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtWidgets import QApplication, QTextBrowser

from reviewer import shipped
from reviewer.app.background.interpreter import tune_interpreter
from reviewer.app.scanning.reader_pool import ReaderPool
from reviewer.documents.document import Document
from reviewer.gui.viewer.highlights import RANK, MarginLabel, PageMark
from reviewer.gui.viewer.outline import Outline
from reviewer.gui.viewer.view import DocumentView

SAMPLE = shipped.RESOURCES / "sample"


def long_pdf(pages: int) -> bytes:
    import pymupdf

    sample, pdf = pymupdf.open(next(SAMPLE.glob("*.pdf"))), pymupdf.open()
    while len(pdf) < pages:
        pdf.insert_pdf(sample)
    return pdf.tobytes()


def long_docx(text: str) -> bytes:
    import docx

    word, file = docx.Document(), io.BytesIO()
    last = word.add_paragraph()
    for paragraph in text.split("\n\n"):
        last.insert_paragraph_before(paragraph)
    word.save(file)
    return file.getvalue()


def longest_stall(steps: Iterable[Callable[[], object]], view: DocumentView) -> tuple[float, float]:
    """Returns the longest stall in seconds, by the clock and of this thread's work, with painting."""
    clock = work = 0.0
    for step in steps:
        while step or view.busy:
            began, worked = time.perf_counter(), time.thread_time()
            if step:
                step()
            QApplication.processEvents()
            clock, work = max(clock, time.perf_counter() - began), max(work, time.thread_time() - worked)
            step = None
            time.sleep(0.001)
    return clock, work


def baseline(text: str) -> float:
    browser = QTextBrowser()
    browser.resize(760, 640)
    browser.show()
    began = time.perf_counter()
    browser.setPlainText(text)
    browser.moveCursor(browser.textCursor().MoveOperation.End)
    QApplication.processEvents()
    return time.perf_counter() - began


def measure(view: DocumentView, document: Document, data: bytes, plain: float) -> None:
    chance, length, bar = random.Random(0), len(document.text), view.area.verticalScrollBar()
    starts = sorted(chance.sample(range(length - 500), min(5000, length // 300)))
    states = list(RANK)
    highlights = [PageMark(at, at, at + chance.randrange(20, 500), chance.choice(states)) for at in starts]
    names = [
        MarginLabel(mark.key, mark.start, mark.end, "Cap On Liability", mark.state) for mark in highlights
    ]
    jobs = {
        "open": [partial(view.show_document, document, "long", data, position=length // 2)],
        "move the slider": [
            partial(view.set_highlights, highlights[::step], names[::step]) for step in range(20, 0, -1)
        ],
        "scroll": [lambda: bar.setValue(bar.value() + 120)] * 60,
        "drag the scroll bar": [lambda: bar.setValue(chance.randrange(bar.maximum()))] * 30,
        "go to a highlight": [partial(view.set_current, key) for key in chance.sample(starts, 30)],
        "zoom": [view.commands.zoom_in.trigger] * 10 + [view.commands.zoom_out.trigger] * 14,
        "find": [view.commands.fit_width.trigger, view.commands.find.trigger]
        + [partial(view.find_bar.field.setText, "the Supplier"[:count]) for count in range(1, 13)],
    }
    for name, steps in jobs.items():
        clock, work = longest_stall(steps, view)
        print(f"{document.kind:5}{name:22}{clock * 1000:6.0f} ms{work * 1000:6.0f} ms{clock / plain:9.3f}")
    view.find_bar.dismiss()


def first_page(view: DocumentView, document: Document, data: bytes) -> float:
    began = time.perf_counter()
    view.show_document(document, "long", data)
    while not view.pictures.of_page(0):
        QApplication.processEvents()
        time.sleep(0.001)
    QApplication.processEvents()
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=500)
    pdf = long_pdf(parser.parse_args().pages)
    application = QApplication([])
    view = DocumentView()
    outline = Outline(view)
    view.resize(760, 640)
    view.show()
    outline.show()
    view.warm_up()
    tune_interpreter()  # As the window does, with the next line.
    gc.freeze()
    workers = ReaderPool(1)
    paged = workers.read(pdf, "long.pdf")
    word = long_docx(paged.text)
    flowing = workers.read(word, "long.docx")
    workers.close()
    plain = baseline(paged.text)
    print(f"{len(paged.pages)} pages, {len(paged.text):,} characters. Baseline: {plain * 1000:.0f} ms")
    print(f"First page of the PDF: {first_page(view, paged, pdf) * 1000:.0f} ms")
    print(f"{'Longest stall':27}{'clock':>9}{'work':>9}{'ratio':>9}")
    measure(view, paged, pdf, plain)
    measure(view, flowing, word, plain)
    view.shut_down()
    application.quit()


if __name__ == "__main__":
    main()
