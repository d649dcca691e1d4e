"""Retakes the pictures of docs/diligence.md from the window and fictional contracts. It needs LibreOffice.

python docs/pictures/diligence.py
"""

import os
import subprocess
import tempfile
from datetime import date
from pathlib import Path

import pymupdf
from waiting import waiter

IMAGES = Path(__file__).parents[1] / "images"


def save_first_pages(report: Path) -> None:
    from reviewer.documents.convert import find_libreoffice

    profile = f"-env:UserInstallation={report.with_name('profile').as_uri()}"
    command = [find_libreoffice(), profile, "--headless", "--convert-to", "pdf", "--outdir", report.parent]
    subprocess.run([*command, report], capture_output=True, check=True)
    with pymupdf.open(report.with_suffix(".pdf")) as pages, pymupdf.open() as sheet:
        width, height = pages[0].rect.br
        spread = sheet.new_page(width=2 * width + 24, height=height + 16)
        spread.draw_rect(spread.rect, color=None, fill=(0.87, 0.87, 0.87))
        for number in range(2):
            place = pymupdf.Rect(0, 0, width, height) + (8 + number * (width + 8), 8) * 2
            spread.draw_rect(place, color=None, fill=(1, 1, 1))
            spread.show_pdf_page(place, pages, number)
        spread.get_pixmap(dpi=96).save(IMAGES / "diligence-report.png")


def main(scratch: Path) -> None:
    os.environ.update(REVIEWER_HOME=str(scratch), LOGNAME="alex", QT_QPA_PLATFORM="offscreen")
    os.environ.update(QT_LOGGING_RULES="default.warning=false")
    from compare import written
    from grid import DISTRIBUTORS
    from PySide6.QtGui import QFont, QPainter
    from PySide6.QtWidgets import QApplication

    from reviewer.app.exporting.export_matter import ExportRequest
    from reviewer.export.scope import Memo
    from reviewer.gui.common import theme
    from reviewer.gui.team.assign_dialog import AssignDialog
    from reviewer.gui.team.check_dialog import CheckDialog
    from reviewer.gui.window.main_window import MainWindow
    from reviewer.matter import clause_edits, edits, setup
    from reviewer.matter.answering import answer_edits
    from reviewer.matter.storage.profile import Profile, save_profile
    from reviewer.matter.team.people import assign, mark_checked

    (folder := scratch / "Data room").mkdir()
    for year, (name, changes) in enumerate(list(DISTRIBUTORS.items())[:5]):
        written(folder / f"{name} supply.docx", name, changes | {"14, 2025": f"14, {2025 - year}"})
    application = QApplication([])
    application.setFont(QFont("Liberation Sans", 10))
    theme.follow_system(application)
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    window.start([folder])
    state, commands = window.review_state, window.commands
    wait = waiter(application, window, 240)

    wait(lambda: [file.state for file in state.files] == ["scanned"] * 5)
    review, ids = state.review, [file.id for file in state.files]
    state.when_done(review.rename("Project Heron"), "", lambda _: state.matter_changed.emit())
    review.arrange(setup.choose_playbook, "M&A diligence")
    review.arrange(setup.set_acting_for_and_date, ["Larkfield Instruments"], date(2027, 6, 30), "assets")
    review.arrange(assign, ids[:3], "Sam Okafor").result()
    wait()
    commands.assign.trigger()
    dialog = window.findChild(AssignDialog)
    dialog.resize(680, 400)
    wait()
    dialog.grab().save(str(IMAGES / "assign.png"), quality=0)
    dialog.close()

    save_profile(Profile("Sam Okafor"))
    for file_id in ids[:3]:
        state.show(file_id)
        wait(lambda: state.listing and not state.listing.summary.pending)
        review.edit(file_id, answer_edits.confirm_summary, state.listing.summary.answers)
        for clause in (each for each in state.listing.clauses if not each.weak):
            slip = file_id != ids[0] and "Anti-Assignment" in clause.ticked
            verdict = "rejected" if slip else "accepted"
            review.edit(
                file_id, clause_edits.decide_clause, clause, verdict, clause.ticked, confirm=clause.answers
            ).result()
        review.edit(file_id, edits.mark_reviewed, state.setting, review.setup.playbook).result()
    save_profile(Profile("Alex Reyes"))
    commands.check_work.trigger()
    wait(lambda: window.findChild(CheckDialog))
    dialog = window.findChild(CheckDialog)
    dialog.list.setCurrentIndex(dialog.list.rows.index(0))
    wait(lambda: state.highlight)
    window.status.clearMessage()
    picture, place = window.grab(), dialog.geometry().translated(-window.geometry().topLeft())
    with QPainter(picture) as painter:
        painter.drawPixmap(place, dialog.grab())
        painter.drawRect(place)
    picture.save(str(IMAGES / "check-their-work.png"), quality=0)
    dialog.close()
    for file_id in ids[1:3]:  # Accepting brings the answers back, and accepting again confirms them.
        for _ in range(2):
            state.show(file_id)
            wait(lambda: state.listing and not state.file.answers_stale)
            clause = next(each for each in state.listing.clauses if "Anti-Assignment" in each.ticked)
            review.edit(
                file_id, clause_edits.decide_clause, clause, "accepted", clause.ticked, confirm=clause.answers
            ).result()
        review.edit(file_id, mark_checked).result()

    request = ExportRequest({"report": scratch / "report.docx"}, memo=Memo("Priya Nair"))
    save_first_pages(review.export(request, lambda *_: None).result().written[0])
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
