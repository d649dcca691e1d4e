"""Compares the labels that a model gave with the right ones."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.stats import binomtest

from reviewer.training.data.rows import NO_LABEL, LabelledText, Task, folded
from reviewer.training.labeller.report import Confusion, LabelResult, Score

METRICS: dict[Task, str] = {"one": "micro_f1", "several": "macro_f1", "choice": "accuracy"}
_RESAMPLES = 400
_FEWEST_DOCUMENTS = 5  # To resample by. With fewer, examples are resampled.
_CONFUSIONS, _TEXTS, _QUOTED = 10, 3, 600

Given = Sequence[tuple[str, ...]]


def score(metric: str, task: Task, rows: Sequence[LabelledText], given: Given) -> Score:
    """Returns the metric with a bootstrap interval, widened to Wilson's, as a perfect test has no spread."""
    _, expected, found = _tables(task, rows, given)
    documents = [row.document or str(i) for i, row in enumerate(rows)]
    by_document = len(set(documents)) >= _FEWEST_DOCUMENTS
    groups = np.unique(documents, return_inverse=True)[1] if by_document else np.arange(len(rows))
    exact = (expected == found).all(axis=1)
    hits, claims = (expected & found).astype("f"), expected.astype("f") + found

    def measure(weights: np.ndarray) -> float:
        if metric == "accuracy":
            return float(weights @ exact / weights.sum())
        right, total = 2 * weights @ hits, weights @ claims
        if metric == "micro_f1":
            return float(right.sum() / max(total.sum(), 1))
        return float((right[total > 0] / total[total > 0]).mean()) if total.any() else 0.0

    random, count = np.random.default_rng(0), groups.max() + 1
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(_RESAMPLES))
    low, high = np.quantile([measure(draw[groups].astype("f")) for draw in draws], [0.025, 0.975])
    value = measure(np.ones(len(rows), "f"))
    telling = max(sum(bool(row.labels) for row in rows), 1) if metric == "macro_f1" else len(rows)
    least, most = binomtest(round(value * telling), telling).proportion_ci(method="wilson")
    return Score(*(round(float(x), 4) for x in (value, min(low, least, value), max(high, most, value))))


def per_label(task: Task, rows: Sequence[LabelledText], given: Given) -> tuple[LabelResult, ...]:
    if task == "choice":
        return ()
    names, expected, found = _tables(task, rows, given)
    counts = zip(names, *(x.sum(axis=0).tolist() for x in (expected & found, expected, found)), strict=True)
    results = (
        LabelResult(name, due, _share(hit, said), _share(hit, due), round(2 * hit / (due + said), 4), said)
        for name, hit, due, said in counts
    )
    return tuple(sorted(results, key=lambda result: (-result.examples, result.label)))


def confusions(rows: Sequence[LabelledText], given: Given) -> tuple[Confusion, ...]:
    texts = defaultdict(list)
    for row, labels in zip(rows, given, strict=True):
        missed = [x for x in row.labels or () if folded(x) not in map(folded, labels)]
        extra = [x for x in labels if folded(x) not in map(folded, row.labels or ())]
        if missed or extra:
            pair = (" + ".join(sorted(missed)) or NO_LABEL, " + ".join(sorted(extra)) or NO_LABEL)
            texts[pair].append(row.text if len(row.text) <= _QUOTED else row.text[:_QUOTED] + "…")
    commonest = sorted(texts.items(), key=lambda item: -len(item[1]))[:_CONFUSIONS]
    return tuple(Confusion(*pair, len(found), tuple(found[:_TEXTS])) for pair, found in commonest)


def _tables(
    task: Task, rows: Sequence[LabelledText], given: Given
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Returns the labels that occur, and which rows should have them and do. "No label" may be one."""
    if task == "choice":
        right = np.array([[row.labels == labels] for row, labels in zip(rows, given, strict=True)])
        return ["right"], np.ones_like(right), right
    blank = (NO_LABEL,) if task == "several" or not all(row.labels for row in rows) else ()
    sides = [[labels or blank for labels in side] for side in ([row.labels or () for row in rows], given)]
    spelt = {label: folded(label) for side in sides for labels in side for label in labels}
    names = {key: label for label, key in spelt.items()}
    columns = {key: i for i, key in enumerate(names)}
    tables = np.zeros((2, len(rows), len(names)), bool)
    for table, side in zip(tables, sides, strict=True):
        for cells, labels in zip(table, side, strict=True):
            cells[[columns[spelt[label]] for label in labels]] = True
    return list(names.values()), tables[0], tables[1]


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
