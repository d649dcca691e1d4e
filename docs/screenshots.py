"""Retakes the pictures in docs/images from the real window, the shipped model and the sample contract.

python docs/screenshots.py
"""

import os
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

IMAGES = Path(__file__).parent / "images"


def main(scratch: Path) -> None:
    # Decisions are signed with the account's name, and a matter is listed among the user's own.
    os.environ.update(REVIEWER_HOME=str(scratch), LOGNAME="alex", QT_QPA_PLATFORM="offscreen")
    os.environ.update(QT_SCALE_FACTOR="1.5", QT_LOGGING_RULES="default.warning=false")
    import pictures_across
    import pictures_grid
    import pictures_teaching
    import pymupdf
    from PySide6.QtGui import QFont
    from PySide6.QtWidgets import QApplication

    from reviewer.gui import theme
    from reviewer.gui.entries import NOT_FOUND
    from reviewer.gui.welcome import SAMPLE
    from reviewer.gui.window import MainWindow

    application = QApplication([])
    application.setFont(QFont("Liberation Sans", 10))  # As wide as the fonts of Windows and macOS.
    theme.follow_system(application)
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    window.start([])
    desk, commands, clauses = window.desk, window.commands, window.clauses.list

    def wait(condition: Callable[[], object] = lambda: True) -> None:
        """Until the condition has held for half a second."""
        since = began = time.monotonic()
        while time.monotonic() - since < 0.5:
            application.processEvents()
            time.sleep(0.005)
            if not condition() or window.view.pictures.busy:
                since = time.monotonic()
            assert since - began < 120, "The window did not get there."

    def take(name: str) -> None:
        wait()
        window.grab().save(str(IMAGES / f"{name}.png"), quality=0)

    def idle() -> bool:
        return bool(desk.file and desk.file.state != "waiting" and not desk.review.progress.running)

    def go_to(words: str) -> None:
        """The likeliest highlight on them."""
        there = [each for each in desk.listing.highlights if words in each.quote and each.score]
        assert there, f"The model has no highlight on “{words}”. Choose other words for the picture."
        desk.choose(max(there, key=lambda each: each.score).key)

    wait(lambda: desk.review)
    desk.when_done(desk.review.rename("Larkfield supply"), "", lambda _: desk.matter_changed.emit())
    take("first-screen")

    window.welcome.sample.click()
    wait(idle)
    for words, action in (
        ("Larkfield", commands.accept),
        ("laws of the State", commands.accept),
        ("lost profits", commands.accept),
        ("do not apply to a party", commands.flag),
        ("liability insurance", commands.accept),
    ):
        go_to(words)
        action.trigger()
        wait()
    go_to("exceed the General Cap")
    clauses.scrollToTop()
    clauses.bring_into_view(clauses.currentIndex().row())
    window.status.clearMessage()
    take("review")

    with pymupdf.open(SAMPLE) as pdf:
        pdf.save(scratch / "Signed copy.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sample")
    shutil.copy(SAMPLE, scratch / "Supply (from email).pdf")
    (scratch / "Amendment 1.docx").touch()
    sample = desk.file_id
    desk.add([scratch / name for name in ("Supply (from email).pdf", "Signed copy.pdf", "Amendment 1.docx")])
    wait(lambda: len(desk.files) == 4 and idle())
    desk.show(sample)
    wait(lambda: desk.listing)
    theme.apply(application, dark=True)
    missing = next(each for each in desk.listing.not_found if each.candidates)
    desk.choose(missing.candidates[0].key)
    top = next(number for number, entry in enumerate(clauses.entries) if entry.fold == NOT_FOUND)
    clauses.scrollTo(clauses.rows.index(max(top - 3, 0)), clauses.ScrollHint.PositionAtTop)
    take("not-found")
    theme.apply(application, dark=False)
    pictures_grid.take_pictures(window, wait, take, scratch)
    pictures_across.take_pictures(window, wait, take, scratch)
    pictures_teaching.take_pictures(window, wait, IMAGES, scratch)
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
