"""Tests a model on examples, and writes its answers for rows."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TextIO

from reviewer.app.models.labeller_loading import in_tenths, load_labeller, read_examples
from reviewer.cascade.tagger.folder import is_tagger
from reviewer.errors import UserError
from reviewer.training.data.rows import LabelledText, Prediction, Task, folded, tidy
from reviewer.training.labeller.folder import is_labeller
from reviewer.training.labeller.report import REPORT_FILE

Report = Callable[[str], None]


@dataclass(frozen=True)
class _Answering:
    """A model that labels clauses, or one that tags documents."""

    task: Task
    labels: Sequence[str]
    trained_on: Sequence[str]
    predict: Callable[[Sequence[LabelledText], Callable[[float], None]], list[Prediction]]


def _load(model: Path) -> _Answering:
    if not is_tagger(model):
        labeller = load_labeller(model)
        return _Answering(labeller.judge.task, labeller.judge.labels, labeller.trained_on, labeller.predict)
    from reviewer.app.teach.train_tagger import open_tagger
    from reviewer.cascade.tagger.model import tags_of

    tagger = open_tagger(model)

    def tag(rows: Sequence[LabelledText], progress: Callable[[float], None]) -> list[Prediction]:
        answers = []
        for row in rows:
            answers.append(Prediction(*tags_of(tagger, tidy(row.text))))
            progress(len(answers) / len(rows))
        return answers

    names = [kind.name for kind in tagger.card.types]
    return _Answering("several" if tagger.rules.several else "one", names, tagger.rules.trained_on, tag)


def _read(data: Path, model: Path, report: Report) -> list[LabelledText]:
    if not is_tagger(model):
        return read_examples([data], report)
    from reviewer.app.teach.train_tagger import read_documents

    return read_documents([data], report)


def evaluate(data: Path, model: Path, report: Report) -> dict[str, Any]:
    tags = is_tagger(model)
    if not tags and not is_labeller(model):
        from reviewer.app.models import finder_evaluation

        return finder_evaluation.evaluate(data, model, report)
    from reviewer.app.teach.train_tagger import survey_documents
    from reviewer.training.labeller.metrics import METRICS, confusions, per_label, score
    from reviewer.training.papers.lexgpt.classifier_folder import invented
    from reviewer.training.tagger.report import mistakes

    everything = _read(data, model, report)
    rows = [row for row in everything if row.labels is not None and tidy(row.text)]
    if not rows:
        raise UserError(f"No row of {data} has both a text and a label.")
    if len(rows) < len(everything):
        report(f"Rows left out, as they lack a text or a label: {len(everything) - len(rows):,}.")
    if tags and len(distinct := survey_documents(rows).rows) < len(rows):
        report(f"Repeats of a document, which counts once with all its tags: {len(rows) - len(distinct):,}.")
    rows = list(distinct) if tags else rows
    answering = _load(model)
    seen, task = set(answering.trained_on), answering.task
    fresh = [row for row in rows if row.fingerprint not in seen]
    if not fresh:
        own = f" The result of its own test is in {model / REPORT_FILE}." * (model / REPORT_FILE).exists()
        raise UserError(
            f"The model was taught on every one of these examples, so a score would mean nothing.{own}"
        )
    if len(fresh) < len(rows):
        report(f"Rows left out, as the model was taught on them: {len(rows) - len(fresh):,}.")
    known = set(map(folded, answering.labels))
    if task != "choice" and (new := {x for row in fresh for x in row.labels or () if folded(x) not in known}):
        report(f"The model does not know these labels, so they count as misses: {', '.join(sorted(new))}.")
    given = [prediction.labels for prediction in answering.predict(fresh, in_tenths("Testing", report))]
    metrics = ("accuracy",) if task == "choice" else ("micro_f1", "macro_f1", "accuracy")
    scores = {metric: score(metric, task, fresh, given) for metric in metrics}
    wrong = () if task == "choice" else (mistakes if tags else confusions)(fresh, given)
    return {
        "examples": len(fresh),
        "left_out": len(everything) - len(fresh),
        "metric": "micro_f1" if tags else METRICS[task],
        **{metric: result.value for metric, result in scores.items()},
        **({} if tags or task == "choice" else {"invented": invented(answering.labels, given)}),
        "intervals": {metric: [result.low, result.high] for metric, result in scores.items()},
        "per_label": [asdict(result) for result in per_label(task, fresh, given)],
        "confusions": [asdict(each) for each in wrong],
    }


def predict(model: Path, data: Path, out: TextIO, report: Report) -> None:
    """A line of JSON for each row, in order."""
    rows = _read(data, model, report)
    for prediction in _load(model).predict(rows, in_tenths("Labelling", report)):
        out.write(json.dumps(asdict(prediction), ensure_ascii=False) + "\n")
