"""Teaches a generative model with the default settings, and scores it on rows that it never saw.

python -m benchmarks.teaching.labeller ledgar|unfair-tos|casehold [--quick] [--cpu-time] [--keep FOLDER]

--cpu-time counts processor time, for a busy machine. Use it with OMP_NUM_THREADS=1.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from benchmarks.inputs import DATA
from reviewer.app.models.base_models import default_base, fetch_base
from reviewer.app.models.kinds.generative import load as load_labeller
from reviewer.app.models.kinds.generative import teach_labels
from reviewer.training.data.read_rows import read_rows
from reviewer.training.data.rows import LabelledText
from reviewer.training.data.survey import survey
from reviewer.training.labeller.calibration import answers_of
from reviewer.training.labeller.estimate import check_room, generative_seconds, quick_seconds
from reviewer.training.labeller.folder import KEYWORD_MODEL
from reviewer.training.labeller.metrics import METRICS, score
from reviewer.training.labeller.model import Labeller
from reviewer.training.labeller.networks import on_all_cores
from reviewer.training.labeller.recipe import LabellerRecipe

# The shipped teacher was trained on LEDGAR's rows, so the model that it started from stands in for it there.
_STAND_IN = "sentence-transformers/all-MiniLM-L6-v2"


def splits(name: str) -> tuple[list[LabelledText], list[LabelledText]]:
    """Returns rows to train and to test on, with no text in both. LEDGAR's test is every fifth row."""
    taught = read_rows([DATA / name / "train.jsonl"])
    if name == "ledgar":
        taught, tested = [row for i, row in enumerate(taught) if i % 5], taught[::5]
    else:
        tested = read_rows([DATA / name / "validation.jsonl"])
    seen = {row.fingerprint for row in taught}
    return taught, [row for row in tested if row.fingerprint not in seen]


def plain_svm(taught: list[LabelledText], tested: list[LabelledText], several: bool) -> list[tuple[str, ...]]:
    """Returns the usual baseline's answers: TF-IDF of words and word pairs, and a linear SVM."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.svm import LinearSVC

    labels = sorted({label for row in taught for label in row.labels or ()})
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    svm = OneVsRestClassifier(LinearSVC(class_weight="balanced" if several else None, max_iter=10_000))
    svm.fit(words.fit_transform([row.text for row in taught]), answers_of(taught, labels))
    margins = svm.decision_function(words.transform([row.text for row in tested]))
    return [tuple(labels[i] for i in (np.flatnonzero(x > 0) if several else [x.argmax()])) for x in margins]


def alone(model: Labeller, rows: Sequence[LabelledText], evidence: np.ndarray) -> list[tuple[str, ...]]:
    """Returns the language model's own answers, uncalibrated and without the quick model."""
    logits, labels = evidence[..., 0], model.labels
    if model.task == "several":
        return [tuple(labels[i] for i in np.flatnonzero(x > 0)) for x in logits]
    return [((labels or row.choices)[x.argmax()],) for row, x in zip(rows, logits, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", choices=("ledgar", "unfair-tos", "casehold"))
    parser.add_argument("--base", default=default_base("generative"))
    parser.add_argument("--quick", action="store_true", help="teach only the quick model")
    parser.add_argument("--cpu-time", action="store_true")
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    now = time.process_time if options.cpu_time else time.perf_counter
    base = None if options.quick else fetch_base(options.base, print)
    (taught, tested), settings = splits(options.data), LabellerRecipe(quick=options.quick)
    if base and options.data == "ledgar":
        settings = replace(settings, encoder=str(fetch_base(_STAND_IN, print)))
    found, process, peak = survey(taught), psutil.Process(), 0

    def watch(_: object) -> None:
        nonlocal peak
        peak = max(peak, process.memory_info().rss)

    with tempfile.TemporaryDirectory() as scratch:
        output = options.keep or Path(scratch, "model")
        start, memory = now(), check_room(found, base, settings, output).memory
        due = generative_seconds(found, base, settings, now) if base else quick_seconds(found, settings, now)
        print(f"Forecast: {due:.0f} s and {memory / 1e9:.1f} GB, which took {now() - start:.1f} s")
        start = now()
        report = teach_labels(taught, base, output, settings, watch)
        print(
            f"Taken: {now() - start:.0f} s and {peak / 1e9:.1f} GB between steps", *report.summary, sep="\n"
        )
        model, given = load_labeller(output), {}
        if model.reader:
            with on_all_cores() as each:
                evidence = model.reader(tested, watch, each)
            places = {row: i for i, row in enumerate(tested)}  # So that it is read only once.
            model = replace(model, reader=lambda rows, *_: evidence[[places[row] for row in rows]])
            given["Language model alone"] = alone(model, tested, evidence)
            quick = load_labeller(output / KEYWORD_MODEL)
            given["Quick model alone"] = [answer.labels for answer in quick.predict(tested)]
        given["Saved model"] = [answer.labels for answer in model.predict(tested)]
    if found.task != "choice":
        given["Plain TF-IDF and SVM"] = plain_svm(taught, tested, found.task == "several")
    print(f"{METRICS[found.task]} on {len(tested):,} rows, after teaching on {len(found.rows):,}:")
    for name, labels in given.items():
        result = score(METRICS[found.task], found.task, tested, labels)
        print(f"  {name:22} {result.value:.3f} ({result.low:.3f} to {result.high:.3f})")


if __name__ == "__main__":
    main()
