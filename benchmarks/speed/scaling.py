"""Whether the time and memory that reading takes grow in step with the contract, for PDF and DOCX.

    python -m benchmarks.speed.scaling

1x is a typical contract of about 17 pages. Each size is read in a fresh process. Time is processor time,
the best of three. Memory is the rise in the process's peak during the first reading. Both are also given
per 1x of contract, as ratios to those of the 10x contract: growth is linear where they stay near 1.
"""

import argparse
import io
import multiprocessing
import random
import sys
import textwrap
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from reviewer.documents.read import read_document

CLAUSES = 130  # In a typical contract.
_WORDS = (
    "the Supplier shall not at any time without prior written consent of Customer assign its rights or "
    "obligations under this Agreement including all fees payable for Services and each party may terminate"
)


def clauses(size: int) -> list[str]:
    chance, words = random.Random(0), _WORDS.split()
    return [
        f"{n // 10 + 1}.{n % 10 + 1} The {' '.join(chance.choices(words, k=chance.randint(20, 90)))}."
        for n in range(CLAUSES * size)
    ]


def make_pdf(size: int) -> bytes:
    import pymupdf

    lines = [line for clause in clauses(size) for line in (*textwrap.wrap(clause, 90), "")]
    with pymupdf.open() as pdf:
        for start in range(0, len(lines), 40):
            page = pdf.new_page()
            page.insert_text((72, 40), "Supply Agreement", fontsize=9)
            page.insert_text((72, 100), lines[start : start + 40], fontsize=10.5)
            page.insert_text((290, 810), f"Page {len(pdf)}", fontsize=9)
        return pdf.tobytes(deflate=True)


def make_docx(size: int) -> bytes:
    import docx

    document, buffer = docx.Document(), io.BytesIO()
    last = document.add_paragraph()  # Adding at the end searches the whole body each time.
    for clause in clauses(size):
        last.insert_paragraph_before(clause)
    document.save(buffer)
    return buffer.getvalue()


def peak() -> int:
    """Returns the most memory that this process has held."""
    if sys.platform == "linux":  # There, getrusage counts the parent's peak too.
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def cost(warm_up: bytes, data: bytes) -> tuple[float, int, int]:
    read_document(warm_up, "contract")
    before, times, memory = peak(), [], 0
    for attempt in range(3):
        started = time.process_time()
        pages = len(read_document(data, "contract").pages)
        times.append(time.process_time() - started)
        if not attempt:
            memory = peak() - before
    return min(times), memory, pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 3, 10, 30, 100, 200])
    sizes = sorted({10, *parser.parse_args().sizes})
    print("| File | Size | Pages | Time | Per 1x | Memory | Per 1x |\n|---|---|---|---|---|---|---|")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for kind, make in (("PDF", make_pdf), ("DOCX", make_docx)):
            costs = {size: pool.submit(cost, make(1), make(size)).result() for size in sizes}
            unit_time, unit_memory = costs[10][0] / 10, max(1, costs[10][1] / 10)
            for size, (seconds, memory, pages) in costs.items():
                print(
                    f"| {kind} | {size}x | {pages or ''} | {seconds:.3f} s "
                    f"| {seconds / size / unit_time:.2f} | {memory / 1e6:.0f} MB "
                    f"| {memory / size / unit_memory:.2f} |"
                )


if __name__ == "__main__":
    main()
