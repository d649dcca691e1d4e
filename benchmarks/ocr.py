"""How well scans are read: the CUAD validation PDFs, rasterised at 200 dpi, beside the originals.

    python -m benchmarks.ocr ../shared/data/cuad --contracts 12 --keep /tmp/ocr

Words read is the share of the original's words (runs of letters and digits, in any case) that are in
the scan's text, counted page by page. With --scorer, it also gives the clause recall of both.
"""

import argparse
import gzip
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from reviewer.app.scanning.reader_pool import ReaderPool
from reviewer.documents import serial
from reviewer.documents.document import Document

DPI = 200


def rasterise(original: Path, scan: Path) -> None:
    import pymupdf

    with pymupdf.open(original) as source, pymupdf.open() as target:
        for page in source:
            copy = target.new_page(width=page.rect.width, height=page.rect.height)
            copy.insert_image(copy.rect, stream=page.get_pixmap(dpi=DPI, colorspace="gray").tobytes())
        target.save(scan, deflate=True)


def words_by_page(document: Document) -> list[Counter[str]]:
    return [
        Counter(re.findall(r"[^\W_]+", document.text[page.start : page.end].lower()))
        for page in document.pages
    ]


def read_scan(workers: ReaderPool, scan: Path) -> Document:
    kept = scan.with_suffix(".read")
    if not kept.exists():
        kept.write_bytes(serial.dump(workers.read(scan.read_bytes(), scan.name)))
    return serial.load(kept.read_bytes())


def clause_recall(scorer: Path, labels: Path, texts: dict[str, Document], folder: Path) -> float:
    """Returns the recall of `reviewer scan` on each file's text, which spares a second OCR."""
    folder.mkdir(exist_ok=True)
    files = [folder / f"{name}.txt" for name in texts]
    for file, document in zip(files, texts.values(), strict=True):
        file.write_text(document.text, encoding="utf-8")
    findings = folder / "findings.jsonl"
    subprocess.run(
        [sys.executable, "-m", "reviewer", "scan", *files, "--format", "jsonl", "-o", findings], check=True
    )
    scored = subprocess.run([sys.executable, scorer, labels, findings], check=True, capture_output=True)
    return json.loads(scored.stdout)["recall"]


def measure(cuad: Path, contracts: int | None, longest: int, scorer: Path | None, folder: Path) -> None:
    workers = ReaderPool(os.cpu_count() or 1)
    files = sorted((cuad / "validation-pdf").iterdir())
    random.Random(0).shuffle(files)
    originals: dict[str, Document] = {}
    for file in files:
        document = workers.read(file.read_bytes(), file.name, ocr=False)
        if len(document.pages) <= longest and len(originals) != contracts:
            originals[file.stem] = document
            if not (folder / f"{file.stem}.pdf").exists():
                rasterise(file, folder / f"{file.stem}.pdf")
    started = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        read = pool.map(lambda name: read_scan(workers, folder / f"{name}.pdf"), originals)
        scans = dict(zip(originals, read, strict=True))
    seconds = time.perf_counter() - started
    workers.close()

    pairs = [
        pair
        for name in originals
        for pair in zip(words_by_page(originals[name]), words_by_page(scans[name]), strict=True)
    ]
    total = sum(original.total() for original, _ in pairs)
    found = sum((original & scan).total() for original, scan in pairs)
    unread = sum(page.state == "unread" for scan in scans.values() for page in scan.pages)
    print(f"{len(originals)} contracts, {len(pairs)} pages, {total:,} words, {seconds:.0f} s")
    print(f"Words read: {found / total:.2%}. Pages marked unread: {unread}.")
    if scorer:
        labels = json.loads(gzip.decompress((cuad / "validation.json.gz").read_bytes()))
        labels["data"] = [contract for contract in labels["data"] if contract["title"] in originals]
        chosen = folder / "labels.json.gz"
        chosen.write_bytes(gzip.compress(json.dumps(labels).encode()))
        for kind, texts in (("originals", originals), ("scans", scans)):
            print(f"Clause recall of the {kind}: {clause_recall(scorer, chosen, texts, folder / kind):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cuad", type=Path, help="the folder with validation-pdf and validation.json.gz")
    parser.add_argument("--contracts", type=int, help="only so many, drawn with a fixed seed")
    parser.add_argument("--longest", type=int, default=sys.maxsize, help="leave out contracts of more pages")
    parser.add_argument("--scorer", type=Path, help="score_cuad.py")
    parser.add_argument(
        "--keep", type=Path, help="a folder for the scans and their text, reused by later runs"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        measure(options.cuad, options.contracts, options.longest, options.scorer, folder)


if __name__ == "__main__":
    main()
