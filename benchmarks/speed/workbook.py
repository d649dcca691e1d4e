"""How long the workbook of a large matter takes, from opening the matter to the file on the disk.

python -m benchmarks.speed.workbook [CONTRACTS ...]

The baseline is openpyxl's quickest way of writing the same cells, given to it ready in memory.
"""

import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl

from benchmarks.speed.made_matter import made_matter
from reviewer import shipped
from reviewer.app.exporting.export_matter import ExportRequest
from reviewer.app.exporting.export_paths import Wishes, export_paths

TARGET = 10  # Seconds, for 2,000 contracts.


def timed_export(matter: Path, workbook: Path) -> tuple[float, float, float]:
    """Returns seconds by the clock and of all processors, and this thread's longest wait."""
    processors, start = sum(os.times()[:4]), time.perf_counter()
    stall, last = 0.0, start
    with ThreadPoolExecutor(1) as thread:
        wishes = Wishes(shipped.CLAUSE_MODEL)
        future = thread.submit(
            export_paths, [matter], ExportRequest({"workbook": workbook}), wishes, lambda *_: None
        )
        while not future.done():
            time.sleep(0.002)
            stall, last = max(stall, time.perf_counter() - last), time.perf_counter()
        future.result()
    return last - start, sum(os.times()[:4]) - processors, stall


def baseline(workbook: Path) -> tuple[int, float]:
    source = openpyxl.load_workbook(workbook, read_only=True)
    sheets = [list(sheet.values) for sheet in source]
    source.close()
    start, book = time.perf_counter(), openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(workbook.with_name("baseline.xlsx"))
    return len(sheets[1]) - 1, time.perf_counter() - start


def main(sizes: list[int]) -> int:
    print("| Contracts | Findings | Size | Time | Processor time | Longest stall | openpyxl | Ratio |")
    print("|---" * 8 + "|")
    slow = False
    for contracts in sizes:
        with TemporaryDirectory() as folder:
            matter = Path(shutil.copy(made_matter(contracts), folder))
            seconds, processors, stall = timed_export(matter, workbook := Path(folder, "review.xlsx"))
            findings, theirs = baseline(workbook)
            print(
                f"| {contracts:,} | {findings:,} | {workbook.stat().st_size / 1e6:.0f} MB | {seconds:.1f} s "
                f"| {processors:.1f} s | {1000 * stall:.0f} ms | {theirs:.1f} s | {seconds / theirs:.2f} |",
                flush=True,
            )
            slow |= contracts <= 2000 and seconds > TARGET
    return int(slow)


if __name__ == "__main__":
    sys.exit(main([int(size) for size in sys.argv[1:]] or [200, 2000]))
