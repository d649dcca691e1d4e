"""Scores a model that labels rows, and writes its predictions."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TextIO

from reviewer.app.models.active_models import ModelInfo, read_model_info
from reviewer.app.models.kinds.interface import Say
from reviewer.cascade.checksums import check_files
from reviewer.errors import UserError
from reviewer.training.data.rows import LabelledText, Prediction, Task, folded, tidy
from reviewer.training.labeller.report import REPORT_FILE, Confusion


@dataclass(frozen=True)
class RowPredictor:
    """A loaded model that labels clauses or tags documents."""

    model: ModelInfo
    task: Task
    labels: Sequence[str]
    predict: Callable[[Sequence[LabelledText], Callable[[float], None]], list[Prediction]]


def evaluate_rows(
    data: Path,
    everything: list[LabelledText],
    predictor: RowPredictor,
    mistakes: Callable[[Sequence[LabelledText], Sequence[tuple[str, ...]]], Sequence[Confusion]],
    report: Say,
    merge_repeats: Callable[[list[LabelledText]], list[LabelledText]] = list,
) -> dict[str, Any]:
    """Returns the scores on those rows, read from `data`, that the model was not trained on."""
    from reviewer.training.labeller.metrics import METRICS, per_label, score
    from reviewer.training.papers.lexgpt.classifier_folder import invented_label_share

    rows = [row for row in everything if row.labels is not None and tidy(row.text)]
    if not rows:
        raise UserError(f"No row of {data} has both a text and a label.")
    if len(rows) < len(everything):
        report(f"Rows left out, as they lack a text or a label: {len(everything) - len(rows):,}.")
    rows, model = merge_repeats(rows), predictor.model.folder
    seen, task = set(predictor.model.card.trained_on or ()), predictor.task
    fresh = [row for row in rows if row.fingerprint not in seen]
    if not fresh:
        own = f" The result of its own test is in {model / REPORT_FILE}." * (model / REPORT_FILE).exists()
        raise UserError(
            f"The model was taught on every one of these examples, so a score would mean nothing.{own}"
        )
    if len(fresh) < len(rows):
        report(f"Rows left out, as the model was taught on them: {len(rows) - len(fresh):,}.")
    known = set(map(folded, predictor.labels))
    if task != "choice" and (new := {x for row in fresh for x in row.labels or () if folded(x) not in known}):
        report(f"The model does not know these labels, so they count as misses: {', '.join(sorted(new))}.")
    given = [prediction.labels for prediction in predictor.predict(fresh, _in_tenths("Testing", report))]
    metrics = ("accuracy",) if task == "choice" else ("micro_f1", "macro_f1", "accuracy")
    scores = {metric: score(metric, task, fresh, given) for metric in metrics}
    wrong = () if task == "choice" else mistakes(fresh, given)
    return {
        "examples": len(fresh),
        "left_out": len(everything) - len(fresh),
        "metric": METRICS[task],
        **{metric: result.value for metric, result in scores.items()},
        **({} if task == "choice" else {"invented": invented_label_share(predictor.labels, given)}),
        "intervals": {metric: [result.low, result.high] for metric, result in scores.items()},
        "per_label": [asdict(result) for result in per_label(task, fresh, given)],
        "confusions": [asdict(each) for each in wrong],
    }


def predict(folder: Path, data: Path, out: TextIO, report: Say) -> None:
    """Writes a line of JSON for each row, in order."""
    kind = read_model_info(folder).kind
    if not kind.labels_rows:
        check_files(folder)
        raise UserError(f"The model in {folder} finds clauses in contracts. Use it with “reviewer scan”.")
    rows = kind.module.read_examples([data], report)
    for prediction in kind.module.row_predictor(folder).predict(rows, _in_tenths("Labelling", report)):
        out.write(json.dumps(asdict(prediction), ensure_ascii=False) + "\n")


def _in_tenths(doing: str, report: Callable[[str], None]) -> Callable[[float], None]:
    told = 0

    def progress(done: float) -> None:
        nonlocal told
        if int(done * 10) > told:
            told = int(done * 10)
            report(f"{doing}: {told}0%")

    return progress
