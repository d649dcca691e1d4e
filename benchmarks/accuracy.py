"""The shipped model on CUAD's validation contracts, on which it was not trained.

    python -m benchmarks.accuracy [--filter-off] [--plot FILE.png]

Headline figures come from ../shared/tools/score_cuad.py.
`reviewer evaluate` prints the same aupr, p80 and p90.
"""

import argparse
import json
import runpy
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from benchmarks.inputs import DATA, validation_pdfs
from reviewer.app.background.process_pool import cores
from reviewer.app.scanning.batch import files_to_scan, scan_files
from reviewer.cascade.findings import BEYOND_SLIDER
from reviewer.cascade.model import load_model
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.data.marked_contracts import read_examples
from reviewer.training.finder.heading_labels import label_by_heading
from reviewer.training.finder.matching import curve
from reviewer.training.finder.metrics import score_scans, tally

GOLD = DATA / "cuad" / "validation.json.gz"
SETTINGS = (50, 60, 70, 75, 80, 90, 95, 98)


def scan_all(model, documents):
    with ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(model.scan, documents))


def yardstick(names, documents, scans, setting=BEYOND_SLIDER, gold=GOLD):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scan.jsonl"
        with path.open("w", encoding="utf-8") as file:
            for name, document, scan in zip(names, documents, scans, strict=True):
                shown = [f for f in scan.findings if f.level <= setting]
                findings = [asdict(f) | {"text": document.text[f.start : f.end]} for f in shown]
                print(json.dumps({"path": name, "text": document.text, "findings": findings}), file=file)
        return runpy.run_path(str(DATA.parent / "tools" / "score_cuad.py"))["score"](gold, path)


def headline(title, names, documents, scans, settings, gold=GOLD):
    whole = yardstick(names, documents, scans, gold=gold)
    print(f"\n{title}:", {key: whole[key] for key in ("aupr", "p80", "p90", "aupr_strict")})
    for setting in settings:
        at = yardstick(names, documents, scans, setting, gold)
        shown = ("recall", "macro_recall", "precision", "presence_f1", "highlighted")
        count = sum(f.level <= setting for scan in scans for f in scan.findings) / len(scans)
        print(f"| {setting} |", " | ".join(f"{at[key]:.3f}" for key in shown), f"| {count:.0f} |")


def without_headings(document):
    letters = list(document.text)
    for section in document.sections:
        if section.heading:
            letters[section.start : section.body] = " " * (section.body - section.start)
    return replace(document, text="".join(letters))


def everyday(model, examples):
    """By section, at a score of 0.5. Sections whose headings do not settle the answer are counted apart."""
    names = tuple(kind.name for kind in model.card.types if kind.grain == "sections")
    labelled = [label_by_heading(example, names) for example in examples]
    counts = {name: np.zeros(4, int) for name in names}  # Right, wrong, unsettled, marked.
    scans = scan_all(model, [without_headings(example.document) for example in examples])
    for example, scan in zip(labelled, scans, strict=True):
        for name, count in counts.items():
            found = [f for f in scan.findings if f.clause == name and f.score >= 0.5]
            right, unsettled = (
                sum(
                    any(m.clause == name and m.start < f.end and f.start < m.end for m in marks)
                    for f in found
                )
                for marks in (example.marks, example.unsure)
            )
            count += (
                right,
                len(found) - right - unsettled,
                unsettled,
                sum(m.clause == name for m in example.marks),
            )
    print("\n| Provision | Sections | F1 | F1 if unsettled sections count as wrong |")
    for name, (right, wrong, unsettled, marked) in (counts | {"All": sum(counts.values())}).items():
        f1 = [2 * right / max(right + false + marked, 1) for false in (wrong, wrong + unsettled)]
        print(f"| {name} | {marked} | {f1[0]:.2f} | {f1[1]:.2f} |")


def by_type(model, examples, scans):
    clauses = sorted(examples[0].judged)
    scores = score_scans(examples, scans, clauses)["types"]
    print("\n| Type | Cross-validated clauses | Recall at 90 | Validation: found at 90 | AUPR |")
    for kind in sorted(model.card.types, key=lambda kind: (kind.grain == "sections", kind.name)):
        recall, own = kind.recall(90), scores.get(kind.name)
        tested = f"{own['found']['90']} of {own['marks']} | {own['aupr_strict']:.2f}" if own else " | "
        found = f"{recall.found:.0%} ({recall.low:.0%} to {recall.high:.0%})"
        print(f"| {kind.name} | {kind.examples} | {found} | {tested} |")


def plot(examples, scans, path):
    from matplotlib.figure import Figure

    tallies = [tally(examples, scans, clause) for clause in examples[0].judged]
    recall, precision = curve(
        *(np.concatenate([getattr(t, side) for t in tallies]) for side in ("right", "wrong"))
    )
    figure = Figure((5.5, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(recall, precision)
    axes.set(
        xlabel="Recall",
        ylabel="Precision",
        xlim=(0, 1),
        ylim=(0, 1.02),
        title="41 types, 68 validation contracts",
    )
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--filter-off", action="store_true", help="also send all text to the plain scorer")
    parser.add_argument("--plot", type=Path, help="where to save the precision-recall plot")
    options = parser.parse_args()
    model, examples = load_model(CLAUSE_MODEL), read_examples(GOLD)
    names, documents = [f"{x.name}.txt" for x in examples], [x.document for x in examples]
    start = time.process_time()
    scans = scan_all(model, documents)
    filtered = time.process_time() - start
    headline("From text", names, documents, scans, SETTINGS)
    by_type(model, examples, scans)
    if options.plot:
        plot(examples, scans, options.plot)
    pdfs = list(scan_files(files_to_scan(validation_pdfs(), None), CLAUSE_MODEL))
    headline("From PDF", *zip(*((x.source.name, x.document, x.scan) for x in pdfs), strict=True), (80, 90))
    everyday(model, examples)
    if options.filter_off:
        start = time.process_time()
        whole = replace(model, fast_scorer=None, settings=replace(model.settings, gate=-np.inf))
        scans = scan_all(whole, documents)
        headline(
            f"Filter off, {(time.process_time() - start) / filtered:.2f} times the time",
            names,
            documents,
            scans,
            (90,),
        )


if __name__ == "__main__":
    main()
