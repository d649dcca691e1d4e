"""PDF file to findings beside the baseline, the cost of each stage, and peak memory.

    python -m benchmarks.speed.scan [--folder 500]

Each run is a whole `reviewer scan` command, start-up included.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pymupdf

from benchmarks.inputs import folder_of, sized_pdf, validation_pdfs
from benchmarks.speed.baseline import Baseline
from reviewer.cascade.chunks import split_into_chunks
from reviewer.cascade.model import load_model
from reviewer.cascade.tokens import tokenise
from reviewer.documents.read import read_document
from reviewer.shipped import CLAUSE_MODEL


def scan(path: Path, output: Path) -> tuple[float, float, list[str]]:
    """Runs `reviewer scan`. Returns seconds, the peak memory of all its processes in MB, and the texts."""
    command = [sys.executable, "-m", "reviewer", "scan", path, "--format", "jsonl", "-o", output]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stderr=subprocess.DEVNULL)
    while True:
        try:
            process.wait(0.25)
            break
        except psutil.TimeoutExpired:
            with suppress(psutil.NoSuchProcess):
                peak = max(
                    peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True)))
                )
    seconds = time.perf_counter() - start
    with output.open(encoding="utf-8") as lines:
        return seconds, peak / 2**20, [json.loads(line)["text"] for line in lines]


def stages(paths: list[Path]) -> Counter[str]:
    """Measures each stage's processor seconds on one core."""
    spent: Counter[str] = Counter()

    def timed(name, work, *arguments):
        start = time.process_time()
        result = work(*arguments)
        spent[name] += time.process_time() - start
        return result

    model = load_model(CLAUSE_MODEL)
    watched = replace(model, fast_scorer=lambda window: timed("Transformer", model.fast_scorer, window))
    for path in paths:
        data = path.read_bytes()
        timed(
            "Bare PyMuPDF words", lambda data: [p.get_text("words") for p in pymupdf.open(stream=data)], data
        )
        document = timed("Reading, without OCR", read_document, data, path.name, None, False)
        text = timed("Tokens", tokenise, timed("Chunks", split_into_chunks, document), model.tokenizer)
        timed("Filter", model.filter.score, text)
        timed("Last stage", watched.scan, document)
    # A document keeps its chunks, so the scan did not cut them again.
    spent["Last stage"] -= sum(spent[name] for name in ("Tokens", "Filter", "Transformer"))
    return spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=int, default=500, help="how many files the large folder has")
    count = parser.parse_args().folder
    pdfs = validation_pdfs()
    baseline = Baseline(read_document(pdfs[0].read_bytes(), "", ocr=False).text)
    print(f"Baseline: {baseline.tokens_per_second:,.0f} tokens a second\n")
    print("| Input | Baseline | Reviewer | Times faster | Peak memory |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        cases = {f"The {len(pdfs)} validation PDFs": pdfs[0].parent}
        cases |= {f"{pages} pages": sized_pdf(pages, scratch) for pages in (2, 17, 500)}
        cases |= {f"A folder of {count}": folder_of(count, scratch)} if count else {}
        for case, path in cases.items():
            seconds, peak, texts = scan(path, scratch / "findings.jsonl")
            plain = sum(baseline.seconds(text) * copies for text, copies in Counter(texts).items())
            print(
                f"| {case} | {plain:,.1f} s | {seconds:.2f} s | {plain / seconds:.1f} | {peak:.0f} MB |",
                flush=True,
            )
    spent = stages(pdfs)
    print("\n| Stage | Per contract | Times the floor |\n|---|---|---|")
    for stage, seconds in spent.items():
        print(
            f"| {stage} | {1000 * seconds / len(pdfs):.0f} ms | {seconds / spent['Bare PyMuPDF words']:.2f} |"
        )


if __name__ == "__main__":
    main()
