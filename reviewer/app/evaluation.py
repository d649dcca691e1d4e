"""Tests a model on examples, and writes its answers for rows."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO

from reviewer.app.labelling import in_tenths, load_labeller, read_examples
from reviewer.errors import UserError
from reviewer.training.labels.folder import is_labeller
from reviewer.training.labels.rows import folded, tidy


def evaluate(data: Path, model: Path, report: Callable[[str], None]) -> dict[str, Any]:
    if not is_labeller(model):
        from reviewer.app import clause_evaluation

        return clause_evaluation.evaluate(data, model, report)
    from reviewer.training.labels.scoring import METRICS, confusions, per_label, score

    everything = read_examples([data], report)
    rows = [row for row in everything if row.labels is not None and tidy(row.text)]
    if not rows:
        raise UserError(f"No row of {data} has both a text and a label.")
    labeller = load_labeller(model)
    seen, task = set(labeller.trained_on), labeller.judge.task
    fresh = [row for row in rows if row.fingerprint not in seen]
    if not fresh:
        raise UserError(
            "The model was taught on every one of these examples, so a score would mean nothing. "
            f"The result of its own test is in {model / 'report.json'}."
        )
    if len(rows) < len(everything):
        report(f"Rows left out, as they lack a text or a label: {len(everything) - len(rows):,}.")
    if len(fresh) < len(rows):
        report(f"Rows left out, as the model was taught on them: {len(rows) - len(fresh):,}.")
    known = set(map(folded, labeller.judge.labels))
    if task != "choice" and (new := {x for row in fresh for x in row.labels or () if folded(x) not in known}):
        report(f"The model does not know these labels, so they count as misses: {', '.join(sorted(new))}.")
    given = [prediction.labels for prediction in labeller.predict(fresh, in_tenths("Testing", report))]
    metrics = ("accuracy",) if task == "choice" else ("micro_f1", "macro_f1", "accuracy")
    scores = {metric: score(metric, task, fresh, given) for metric in metrics}
    return {
        "examples": len(fresh),
        "left_out": len(everything) - len(fresh),
        "metric": METRICS[task],
        **{metric: result.value for metric, result in scores.items()},
        "intervals": {metric: [result.low, result.high] for metric, result in scores.items()},
        "per_label": [asdict(result) for result in per_label(task, fresh, given)],
        "confusions": [] if task == "choice" else [asdict(each) for each in confusions(fresh, given)],
    }


def predict(model: Path, data: Path, out: TextIO, report: Callable[[str], None]) -> None:
    """A line of JSON for each row, in order."""
    rows = read_examples([data], report)
    for prediction in load_labeller(model).predict(rows, in_tenths("Labelling", report)):
        out.write(json.dumps(asdict(prediction), ensure_ascii=False) + "\n")
