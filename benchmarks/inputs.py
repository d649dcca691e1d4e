"""Inputs of any size, made from CUAD's validation PDFs."""

import shutil
from itertools import cycle, islice
from pathlib import Path

DATA = Path(__file__).parents[2] / "shared" / "data"


def validation_pdfs() -> list[Path]:
    found = sorted(
        path for path in (DATA / "cuad" / "validation-pdf").glob("*") if path.suffix.lower() == ".pdf"
    )
    if not found:
        raise SystemExit("The benchmarks need CUAD's validation PDFs in ../shared/data/cuad/validation-pdf.")
    return found


def sized_pdf(pages: int, folder: Path) -> Path:
    """Writes a PDF of that many pages: the longest contract that fits, followed by others."""
    import pymupdf

    sources = sorted(map(pymupdf.open, validation_pdfs()), key=lambda source: -len(source))
    joined = pymupdf.open()
    for source in cycle(source for source in sources if len(source) <= pages):
        if len(joined) == pages:
            break
        joined.insert_pdf(source, to_page=min(len(source), pages - len(joined)) - 1)
    path = folder / f"{pages} pages.pdf"
    joined.save(path)
    return path


def folder_of(count: int, folder: Path) -> Path:
    """Writes a folder of PDFs. Copies differ by a closing comment, so none is skipped as a duplicate."""
    target = folder / f"{count} contracts"
    target.mkdir()
    for number, source in enumerate(islice(cycle(validation_pdfs()), count)):
        with Path(shutil.copyfile(source, target / f"{number:04} {source.name}")).open("ab") as copy:
            copy.write(b"\n%%%d\n" % number)
    return target
