"""The section classifier, which names sections and paragraphs from their words."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from reviewer.app.models.kinds.interface import Estimate, Progress, Say, TrainingJob, TrainingResult
from reviewer.cascade.candidates import probability
from reviewer.cascade.sections.features import split_words
from reviewer.cascade.sections.model import (
    SectionClassifier,
    load_section_classifier,
    write_section_classifier,
)
from reviewer.errors import UserError
from reviewer.matter.wording import count
from reviewer.training.common.recipes import read_keys, with_keys
from reviewer.training.data.rows import LabelledText
from reviewer.training.sections.examples import section_answers, type_names
from reviewer.training.sections.recipe import SectionRecipe
from reviewer.training.sections.scores import score_types

_REPORT_FILE = "report.json"
_SECONDS_A_FIT = 0.1  # For one type in one fold. The number of examples hardly matters.
_AT_ONCE = 2000  # Rows, which bounds memory.


def read_recipe(file: Path | None, name: str, settings: dict[str, Any], base: str | None) -> SectionRecipe:
    if base:
        raise UserError(f"A section classifier has no base model, so {base} cannot be used.")
    recipe = with_keys(SectionRecipe(), read_keys(file))
    return replace(recipe, name=recipe.name or name, **settings)


def read_examples(paths: Sequence[Path], say: Say) -> list[LabelledText]:
    from reviewer.app.teach.labelled_examples import read_labelled_texts

    everything = read_labelled_texts(paths, say)
    rows = [
        row
        for row in everything
        if row.labels is not None and not row.choices and split_words(row.text[:500])
    ]
    if not rows:
        raise UserError("No example has both a text and a label.")
    if len(rows) < len(everything):
        say(f"Rows left out, as they lack a text or a label: {len(everything) - len(rows):,}.")
    return rows


def train(job: TrainingJob, progress: Progress, say: Say) -> TrainingResult:
    from reviewer.app.teach.model_output import building
    from reviewer.training.sections.train import fit_section_classifier

    model, scores = fit_section_classifier(job.examples, job.recipe, progress)
    with building(job.output) as draft:
        (draft / _REPORT_FILE).write_text(json.dumps([asdict(x) for x in scores]) + "\n", encoding="utf-8")
        write_section_classifier(model, draft)
    if measured := [score.f1 for score in scores if score.measured]:
        types = count(len(measured), "type")
        say(f"On documents kept out of training, mean F1 is {np.mean(measured):.2f} for {types}.")
    if len(measured) < len(scores):
        say(f"Types with too few examples to measure: {len(scores) - len(measured):,}.")
    say(f"Saved in {job.output}. It finds {count(len(scores), 'clause type')}.")
    return TrainingResult()


def estimate(job: TrainingJob) -> Estimate:
    """Returns a rough time, without a trial: it takes minutes at most."""
    return Estimate(_SECONDS_A_FIT * len(type_names(job.examples)) * (job.recipe.folds + 1))


def needs_torch(folder: Path) -> bool:
    return False


def load(folder: Path, runner: object = None) -> SectionClassifier:
    return load_section_classifier(folder)


def evaluate(data: Path, folder: Path, say: Say) -> dict[str, Any]:
    model, rows = load(folder), read_examples([data], say)
    names, seen = [kind.name for kind in model.card.types], set(model.card.trained_on or ())
    fresh = [row for row in rows if row.fingerprint not in seen]
    if not fresh:
        raise UserError("The model was taught on every one of these examples, so a score would mean nothing.")
    if len(fresh) < len(rows):
        say(f"Rows left out, as the model was taught on them: {len(rows) - len(fresh):,}.")
    parts = (fresh[first : first + _AT_ONCE] for first in range(0, len(fresh), _AT_ONCE))
    chances = probability(
        np.concatenate([model.logits([split_words(x.text) for x in part]) for part in parts])
    )
    scores = [each for each in score_types(names, section_answers(fresh, names), chances) if each.sections]
    if not scores:
        raise UserError(f"{data} has no examples of the clause types that the model finds.")
    macro_f1 = float(np.mean([score.f1 for score in scores]))
    return {
        "examples": len(fresh),
        "metric": "macro_f1",
        "macro_f1": macro_f1,
        "per_label": [*map(asdict, scores)],
    }


def describe(folder: Path) -> None:
    """Returns nothing, since the card holds each type's recall."""
