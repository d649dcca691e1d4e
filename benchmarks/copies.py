"""Do annotated copies of real contracts open, with the text of their originals? Other programs judge.

python benchmarks/copies.py [FOLDER]

It needs LibreOffice, and Poppler's pdftotext.
"""

import subprocess
import sys
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pymupdf
from inputs import DATA

from reviewer import shipped
from reviewer.app.exporting import Order
from reviewer.app.exporting_paths import Wishes, export_paths
from reviewer.documents.convert import find_libreoffice
from reviewer.documents.read import read_document


def foreign_texts(paths: list[Path], folder: Path) -> list[list[str]]:
    """The words of each file, or none if it does not open."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    convert = [str(find_libreoffice()), profile, "--headless", "--convert-to", "txt:Text (encoded):UTF8"]
    word_files = [path for path in paths if path.suffix != ".pdf"]
    if word_files:  # With none, LibreOffice would wait for ever.
        subprocess.run([*convert, "--outdir", folder, *word_files], capture_output=True, check=True)
    for path in set(paths) - set(word_files):
        subprocess.run(["pdftotext", path, folder / f"{path.stem}.pdf.txt"], check=False)
    texts = [folder / f"{path.stem}{'.pdf' * (path.suffix == '.pdf')}.txt" for path in paths]
    return [text.read_text(encoding="utf-8-sig").split() if text.exists() else [] for text in texts]


def marks_in(path: Path) -> int:
    if path.suffix == ".pdf":
        with pymupdf.open(path) as pdf:
            return sum(len(list(page.annots([pymupdf.PDF_ANNOT_HIGHLIGHT]))) for page in pdf)
    with zipfile.ZipFile(path) as archive:
        return archive.read("word/comments.xml").count(b"<w:comment ")


def main(contracts: Path, folder: Path) -> int:
    originals = sorted(path for path in contracts.iterdir() if path.suffix in (".pdf", ".docx"))
    start = time.perf_counter()
    outcome = export_paths(originals, Order(copies=folder), Wishes(shipped.CLAUSE_MODEL), lambda *_: None)
    seconds = time.perf_counter() - start
    for name, reason in outcome.missed.items():
        print(f"{name} has no copy. {reason}")
    copied = [path for path in originals if path.name not in outcome.missed]
    before, after = foreign_texts(copied, folder / "before"), foreign_texts(outcome.written, folder / "after")
    same = 0
    for original, copy, old, new in zip(copied, outcome.written, before, after, strict=True):
        ours = {read_document(path.read_bytes(), path.name).text for path in (original, copy)}
        if len(ours) == 1 and new and new == old:
            same += 1
        else:
            print(f"{original.name} differs: in Reviewer {len(ours) > 1}, in the other program {new != old}.")
    marks = sum(map(marks_in, outcome.written))
    print(
        f"{same} of {len(originals)} copies open and have the text of their originals. They hold "
        f"{marks:,} highlights and comments, and took {seconds:.0f} s with the scan."
    )
    return int(same < len(originals))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else DATA / "contracts", Path(scratch)))
