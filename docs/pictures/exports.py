"""Retakes docs/images/exports.png from real exports of the sample contract. It needs LibreOffice.

python docs/pictures/exports.py
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import pymupdf

from reviewer import shipped
from reviewer.app.events import FileShown
from reviewer.app.exporting.export_matter import ExportRequest
from reviewer.app.review import open_review
from reviewer.documents.convert import find_libreoffice
from reviewer.matter import edits

SAMPLE = shipped.RESOURCES / "sample" / "Sample Supply Agreement.pdf"
DECISIONS = (
    ("Parties", "Larkfield", "accepted", ""),
    ("Parties", "Orrin", "accepted", ""),
    ("Governing Law", "laws of the State", "accepted", ""),
    ("Revenue/Profit Sharing", "a royalty of", "accepted", "The rate is redacted. Ask for it."),
    ("Cap On Liability", "lost profits", "accepted", ""),
    ("Cap On Liability", "exceed the General Cap", "flagged", "Ask for a separate cap for product recalls."),
    ("Insurance", "liability insurance", "accepted", ""),
)


def export(scratch: Path) -> list[Path]:
    events: list[object] = []
    review = open_review(scratch / "a.reviewer", events.append, create=True, name="Larkfield supply").result()
    review.start()
    [file_id] = review.intake.add([SAMPLE], show=True).result()
    while not (shown := [x for x in events if isinstance(x, FileShown) and x.file.state == "scanned"]):
        assert review.file(file_id).state != "failed"
        time.sleep(0.1)
    for clause, words, state, note in DECISIONS:
        found = [x for x in shown[-1].contract.highlights if x.clause == clause and words in x.quote]
        for each in found[:1]:
            review.edit(file_id, edits.decide, [each.key], state).result()
            review.edit(file_id, edits.set_note, each.key, note).result()
    review.view.set_setting(70)
    outcome = review.export(
        ExportRequest({"report": scratch / "report.docx"}, copies=scratch), lambda *_: None
    ).result()
    review.close()
    return outcome.written


def main(scratch: Path) -> None:
    os.environ.update(REVIEWER_HOME=str(scratch), LOGNAME="alex")
    report, copy = export(scratch)
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    command = [find_libreoffice(), profile, "--headless", "--convert-to", "pdf", "--outdir", scratch, report]
    subprocess.run(command, capture_output=True, check=True)
    pages = pymupdf.open(report.with_suffix(".pdf"))[2], pymupdf.open(copy)[3]
    height, left = 1100, 12
    pictures = [page.get_pixmap(matrix=pymupdf.Matrix(*[height / page.rect.height] * 2)) for page in pages]
    sheet = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, sum(x.width for x in pictures) + 36, height + 24), False)
    sheet.clear_with(222)
    for picture in pictures:
        picture.set_origin(left, 12)
        sheet.copy(picture, picture.irect)
        left += picture.width + 12
    sheet.save(Path(__file__).parents[1] / "images" / "exports.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
