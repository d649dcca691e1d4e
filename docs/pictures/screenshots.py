"""Retakes the pictures in docs/images from the real window, the shipped model and the sample contract.

python docs/pictures/screenshots.py [review] [grid] [compare] [teaching] [negotiation] [team]

With no names it takes them all. exports.py and diligence.py take those that need LibreOffice.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from waiting import waiter

IMAGES = Path(__file__).parents[1] / "images"


def main(scratch: Path, wanted: list[str]) -> None:
    # Decisions are signed with the account's name, and a matter is listed among the user's own.
    os.environ.update(REVIEWER_HOME=str(scratch), LOGNAME="alex", QT_QPA_PLATFORM="offscreen")
    os.environ.update(QT_SCALE_FACTOR="1.5", QT_LOGGING_RULES="default.warning=false")
    import compare
    import grid
    import markup
    import negotiation
    import positions
    import pymupdf
    import teaching
    import team
    from PySide6.QtGui import QFont
    from PySide6.QtWidgets import QApplication

    from reviewer.gui.common import theme
    from reviewer.gui.document.list_entries import NOT_FOUND
    from reviewer.gui.window.main_window import MainWindow
    from reviewer.gui.window.welcome import SAMPLE
    from reviewer.matter.setup import set_acting_for

    application = QApplication([])
    application.setFont(QFont("Liberation Sans", 10))  # As wide as the fonts of Windows and macOS.
    theme.follow_system(application)
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    window.start([])
    review_state, commands, clauses = window.review_state, window.commands, window.clauses.list
    wait = waiter(application, window, 120)

    def take(name: str) -> None:
        wait()
        window.grab().save(str(IMAGES / f"{name}.png"), quality=0)

    def idle() -> bool:
        return bool(
            review_state.file
            and review_state.file.state != "waiting"
            and not review_state.review.progress.running
        )

    def go_to(words: str) -> None:
        """Selects the likeliest highlight on those words."""
        there = [each for each in review_state.listing.highlights if words in each.quote and each.score]
        assert there, f"The model has no highlight on “{words}”. Choose other words for the picture."
        review_state.choose(max(there, key=lambda each: each.score).key)

    def take_review() -> None:
        review_state.when_done(
            review_state.review.rename("Larkfield supply"), "", lambda _: review_state.matter_changed.emit()
        )
        take("first-screen")

        window.welcome.sample.click()
        wait(idle)
        wait(lambda: not review_state.listing.summary.pending)
        review_state.review.arrange(set_acting_for, ["Larkfield Instruments"])
        take("summary")
        for _ in review_state.listing.clauses:  # Accepts the summary and each clause up to the cap.
            if review_state.highlight and "exceed the General Cap" in review_state.highlight.quote:
                break
            flag = review_state.clause and "Most Favored Nation" in review_state.clause.ticked
            wrong = review_state.clause and review_state.clause.section == "6.2"  # Uptime is no warranty.
            (commands.flag if flag else commands.reject if wrong else commands.accept).trigger()
            wait()
        go_to("exceed the General Cap")
        window.status.clearMessage()
        take("review")

        with pymupdf.open(SAMPLE) as pdf:
            pdf.save(scratch / "Signed copy.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sample")
        shutil.copy(SAMPLE, scratch / "Supply (from email).pdf")
        (scratch / "Amendment 1.docx").touch()
        sample = review_state.file_id
        review_state.add(
            [scratch / name for name in ("Supply (from email).pdf", "Signed copy.pdf", "Amendment 1.docx")]
        )
        wait(lambda: len(review_state.files) == 4 and idle())
        review_state.show(sample)
        wait(lambda: review_state.listing)
        theme.apply(application, dark=True)
        missing = next(each for each in review_state.listing.not_found if each.candidates)
        review_state.choose(missing.candidates[0].key)
        top = next(number for number, entry in enumerate(clauses.entries) if entry.key == NOT_FOUND)
        clauses.scrollTo(clauses.rows.index(max(top - 3, 0)), clauses.ScrollHint.PositionAtTop)
        take("not-found")
        theme.apply(application, dark=False)

    def take_negotiation() -> None:
        positions.take_pictures(window, wait, take, scratch)
        markup.take_pictures(window, wait, take)
        negotiation.take_pictures(window, wait, take, scratch)

    groups: dict[str, Callable[[], None]] = {
        "review": take_review,
        "grid": lambda: grid.take_pictures(window, wait, take, scratch),
        "compare": lambda: compare.take_pictures(window, wait, take, scratch),
        "teaching": lambda: teaching.take_pictures(window, wait, IMAGES, scratch),
        "negotiation": take_negotiation,
        "team": lambda: team.take_pictures(window, wait, IMAGES, scratch),
    }
    wait(lambda: review_state.review)
    try:
        for name in wanted or groups:
            groups[name]()
    finally:
        window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), sys.argv[1:])
