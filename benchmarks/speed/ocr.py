"""Reading scans, beside the `tesseract` command with the same language data, pages and cores.

    python -m benchmarks.speed.ocr [speed] [dirty]

It needs Linux and `tesseract`. Tesseract is handed the pages as pictures, and has a process for each core,
which is faster than its own threads. Reviewer's time is that of the whole command, from the PDF. Words kept
is the share of the original's runs of letters and digits, in any case, that are in what was read.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pymupdf
from scipy.ndimage import gaussian_filter

from benchmarks.inputs import DATA, validation_pdfs
from reviewer.documents.read import read_document
from reviewer.shipped import RESOURCES

DPI = 200
UNSEEN = slice(30, None)  # The reader's settings were chosen on pages of the contracts before these.
RANDOM = np.random.default_rng(1)
Spoil = Callable[[np.ndarray], np.ndarray]


def grainy(pixels: np.ndarray) -> np.ndarray:
    return gaussian_filter(pixels, 0.8) * 0.7 + 30 + RANDOM.normal(0, 14, pixels.shape)


def faxed(pixels: np.ndarray) -> np.ndarray:
    paper = gaussian_filter(pixels, 0.6) + RANDOM.normal(0, 20, pixels.shape) > 150
    return 255 * (paper & (RANDOM.random(pixels.shape) > 0.001))


def shadowed(pixels: np.ndarray) -> np.ndarray:
    light = np.linspace(0.2, 3, pixels.shape[1]).clip(0, 1) * np.linspace(0.95, 0.6, len(pixels))[:, None]
    return gaussian_filter(pixels, 0.6) * light + RANDOM.normal(0, 3, pixels.shape)


def partly_pale(pixels: np.ndarray) -> np.ndarray:
    band = slice(len(pixels) // 3, len(pixels) // 3 + 160)
    pixels[band] = 255 - (255 - pixels[band]) * 0.25
    return pixels


def write_scan(
    pages: list[pymupdf.Page], folder: Path, angle: float = 0, spoil: Spoil = np.array, dpi: int = DPI
) -> list[Path]:
    """Writes the pages as scan.pdf, and returns a picture of each."""
    pictures = [folder / f"{number}.png" for number in range(len(pages))]
    with pymupdf.open() as scan:
        for page, path in zip(pages, pictures, strict=True):
            drawn = page.get_pixmap(
                matrix=pymupdf.Matrix(dpi / 72, dpi / 72).prerotate(angle), colorspace="gray"
            )
            pixels = (
                np.frombuffer(drawn.samples, np.uint8).reshape(drawn.height, drawn.width).astype(np.float32)
            )
            samples = spoil(pixels).clip(0, 255).astype(np.uint8).tobytes()
            picture = pymupdf.Pixmap(pymupdf.csGRAY, drawn.width, drawn.height, samples, False)
            picture.set_dpi(dpi, dpi)
            picture.save(path)
            sheet = scan.new_page(width=drawn.width * 72 / dpi, height=drawn.height * 72 / dpi)
            sheet.insert_image(sheet.rect, pixmap=picture)
        scan.save(folder / "scan.pdf", deflate=True)
    return pictures


def run(commands: list[list], cores: int) -> tuple[float, float]:
    """Runs the commands at once on so many cores. Returns the seconds, and those of processor time."""
    every = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(every)[:cores])
    start, used = time.perf_counter(), sum(os.times()[2:4])
    options = {"env": os.environ | {"OMP_THREAD_LIMIT": "1"}, "stdout": subprocess.DEVNULL}
    for process in [subprocess.Popen(each, stderr=subprocess.DEVNULL, **options) for each in commands]:
        if process.wait():
            raise SystemExit(f"{process.args[0]} failed.")
    os.sched_setaffinity(0, every)
    return time.perf_counter() - start, sum(os.times()[2:4]) - used


def tesseract(pictures: list[Path], cores: int) -> tuple[tuple[float, float], str]:
    lists = [pictures[0].with_name(f"list{core}") for core in range(cores)]
    for core, path in enumerate(lists):
        path.write_text("".join(f"{picture}\n" for picture in pictures[core::cores]))
    times = run(
        [["tesseract", path, path, "--tessdata-dir", RESOURCES / "tessdata"] for path in lists], cores
    )
    return times, " ".join(path.with_suffix(".txt").read_text() for path in lists)


def reviewer_reading(scan: Path) -> tuple[str, int]:
    """Returns the text, and how many pages are marked as not read."""
    document = read_document(scan.read_bytes(), scan.name)
    text = " ".join([document.text, *(aside.text for aside in document.asides)])
    return text, sum(page.state == "unread" for page in document.pages)


def kept(pages: list[pymupdf.Page], text: str) -> str:
    original, read = (
        Counter(re.findall(r"[^\W_]+", re.sub(r"[-–]\n*", "", each).lower()))
        for each in (" ".join(page.get_text() for page in pages), text)
    )
    return f"{(original & read).total() / original.total():.2%}"


def speed(folder: Path) -> None:
    contracts = map(pymupdf.open, validation_pdfs()[UNSEEN])
    pages = list(next(each for each in contracts if len(each) >= 12).pages(0, 12))
    pictures, scan = write_scan(pages, folder), folder / "scan.pdf"
    print("| Cores | Command | Time | Processor time | Times faster |\n|---|---|---|---|---|")
    for cores in (1, 2):
        baseline, text = tesseract(pictures, cores)
        times = {"tesseract": baseline} | {
            f"reviewer {each}": run([[sys.executable, "-m", "reviewer", each, scan]], cores)
            for each in ("text", "scan")
        }
        for name, (seconds, used) in times.items():
            print(
                f"| {cores} | `{name}` | {seconds:.1f} s | {used:.1f} s | {baseline[0] / seconds:.1f} |",
                flush=True,
            )
    ours, _ = reviewer_reading(scan)
    print(f"\nWords kept: {kept(pages, text)} by Tesseract, {kept(pages, ours)} by Reviewer.")


def in_two_columns(text: str) -> pymupdf.Page:
    """Returns a page whose two columns' lines are out of step."""
    page, words = pymupdf.open().new_page(), [word for word in text.split() if word.isascii()]
    for column, box in enumerate([(50, 60, 290, 800), (310, 65, 550, 800)]):
        page.insert_textbox(box, " ".join(words[250 * column :][:250]), fontsize=10, fontname="tiro", align=3)
    return page


def dirty(folder: Path) -> None:
    contracts = [each for each in map(pymupdf.open, validation_pdfs()[UNSEEN]) if len(each) > 3]
    prose = [contract[2] for contract in contracts[1:]]
    full = [page for page in prose[9:] if len(page.get_text().split()) > 500]
    columns = pymupdf.open(DATA / "formats" / "pdfplumber-three-column-signed.pdf")[0]
    ruled = (max(each, key=lambda page: len(page.get_cdrawings())) for each in contracts)
    tables = sorted(ruled, key=lambda page: -len(page.get_cdrawings()))[:3]
    two_columns = [in_two_columns(page.get_text()) for page in full[:2]]
    print("| Three pages | Tesseract | Reviewer | Marked as not read | Processor time, to Tesseract's |")
    print("|---|---|---|---|---|")
    for name, pages, *how in (
        ("Skewed by 3 degrees", prose[:3], 3),
        ("Sideways", prose[9:12], 270.5),
        ("150 dpi", prose[12:15], 0.4, np.array, 150),
        ("Blurred, grey and grainy", prose[3:6], -0.8, grainy),
        ("Faxed: black and white, ragged and speckled", prose[6:9], 0.5, faxed),
        ("In shadow", prose[:3], 0.6, shadowed),
        ("Some lines pale", prose[3:6], 0.3, partly_pale),
        ("Two and three columns", [*two_columns, columns]),
        ("Tables", tables, 0.4),
    ):
        (_, baseline), text = tesseract(write_scan(pages, folder, *how), 1)
        start = time.process_time()
        ours, marked = reviewer_reading(folder / "scan.pdf")
        ratio = (time.process_time() - start) / baseline
        print(f"| {name} | {kept(pages, text)} | {kept(pages, ours)} | {marked} | {ratio:.2f} |", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("speed", "dirty"):
        with tempfile.TemporaryDirectory() as scratch:
            {"speed": speed, "dirty": dirty}[part](Path(scratch))
