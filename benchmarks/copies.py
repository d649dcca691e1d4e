"""Do annotated copies of real contracts open, with the text of their originals? Other programs judge.

Do the pages still look the same once all that cannot be seen is taken out, as it is for the other side?

python -m benchmarks.copies [FOLDER]

It needs LibreOffice, and Poppler's pdftotext and pdftoppm.
"""

import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pymupdf

from benchmarks.inputs import DATA
from reviewer import shipped
from reviewer.app.exporting.export_matter import ExportRequest
from reviewer.app.exporting.export_paths import Wishes, export_paths
from reviewer.documents.convert import find_libreoffice
from reviewer.documents.read import read_document
from reviewer.export.copies.pdf_strip import strip_pdf
from reviewer.export.copies.word_strip import strip_word


def convert(paths: list[Path], kind: str, folder: Path) -> None:
    if paths:  # With none, LibreOffice would wait for ever.
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = [str(find_libreoffice()), profile, "--headless", "--convert-to", kind, "--outdir", folder]
        subprocess.run([*command, *paths], capture_output=True, check=True)


def foreign_texts(paths: list[Path], folder: Path) -> list[list[str]]:
    """Returns the words of each file, or none if it does not open."""
    word_files = [path for path in paths if path.suffix != ".pdf"]
    convert(word_files, "txt:Text (encoded):UTF8", folder)
    for path in set(paths) - set(word_files):
        subprocess.run(["pdftotext", path, folder / f"{path.stem}.pdf.txt"], check=False)
    texts = [folder / f"{path.stem}{'.pdf' * (path.suffix == '.pdf')}.txt" for path in paths]
    return [text.read_text(encoding="utf-8-sig").split() if text.exists() else [] for text in texts]


def foreign_pages(paths: list[Path], folder: Path) -> Iterator[np.ndarray]:
    """Yields the pixels of each file's pages, end to end, or none if it does not open."""
    convert([path for path in paths if path.suffix != ".pdf"], "pdf", folder)
    for path in paths:
        pdf = path if path.suffix == ".pdf" else folder / f"{path.stem}.pdf"
        drawn = subprocess.run(["pdftoppm", "-gray", "-r", "40", pdf], capture_output=True, check=False)
        yield np.frombuffer(drawn.stdout, np.uint8).astype(np.int16)


def compare_stripped(originals: list[Path], folder: Path) -> tuple[int, int]:
    """Returns how many files look the same once stripped, and how many only keep their number of pages.

    The same means that no pixel changes by half its range. Taking out white words can move those after them.
    """
    folder.mkdir()
    for path in originals:
        data = path.read_bytes()
        (folder / path.name).write_bytes(
            (strip_pdf(data, None) if path.suffix == ".pdf" else strip_word(data)).data
        )
    before = foreign_pages(originals, folder / "before")
    after = foreign_pages([folder / path.name for path in originals], folder / "after")
    same = moved = 0
    for path, old, new in zip(originals, before, after, strict=True):
        if not (len(new) and len(new) == len(old)):
            print(f"{path.name} has other pages once stripped.")
        elif changed := int((abs(new - old) > 127).sum()):
            print(f"{path.name} differs in {changed:,} of {len(old):,} pixels once stripped.")
            moved += 1
        else:
            same += 1
    return same, moved


def marks_in(path: Path) -> int:
    if path.suffix == ".pdf":
        with pymupdf.open(path) as pdf:
            return sum(len(list(page.annots([pymupdf.PDF_ANNOT_HIGHLIGHT]))) for page in pdf)
    with zipfile.ZipFile(path) as archive:
        return archive.read("word/comments.xml").count(b"<w:comment ")


def main(contracts: Path, folder: Path) -> int:
    originals = sorted(path for path in contracts.iterdir() if path.suffix in (".pdf", ".docx"))
    start = time.perf_counter()
    outcome = export_paths(
        originals, ExportRequest(copies=folder), Wishes(shipped.CLAUSE_MODEL), lambda *_: None
    )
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
    alike, moved = compare_stripped(originals, folder / "stripped")
    print(f"{alike} of {len(originals)} look the same once stripped for the other side.")
    return int(same < len(originals) or alike + moved < len(originals))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else DATA / "contracts", Path(scratch)))
