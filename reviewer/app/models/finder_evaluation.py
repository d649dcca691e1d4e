"""Tests a clause finder on marked contracts, through the pipeline that the window uses."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from reviewer.app.scanning.pipeline import Pipeline
from reviewer.app.teach.examples_from_decisions import marked_examples
from reviewer.cascade.card import read_card
from reviewer.errors import UserError
from reviewer.training.finder.metrics import score_scans


def _trained_on(pipeline: Pipeline) -> set[str]:
    """Returns the fingerprints of the contracts that taught the model, or the encoder that it is built on."""
    runner = pipeline.model_runner
    own = runner.active_models.members[0].card.trained_on
    if own is None:
        raise UserError(
            "This quick model was saved with no record of the contracts that taught it, so a score might be "
            "taken on those. Teach it again, and test the new one."
        )
    return {*own, *(runner.encoder.card.trained_on or ())}


def evaluate(data: Path, model: Path, report: Callable[[str], None]) -> dict[str, Any]:
    examples = [example for example in marked_examples(data, report) if example.judged and example.finished]
    known = {kind.name for kind in read_card(model).types}
    judged = {name for example in examples for name in example.judged}
    if not judged & known:
        raise UserError(f"{data} marks none of the clause types that the model finds.")
    if judged - known:
        report(f"Left out, as the model does not know them: {', '.join(sorted(judged - known))}.")
    with closing(Pipeline(model)) as pipeline, ThreadPoolExecutor(pipeline.parallel_files) as parallel_files:
        seen = _trained_on(pipeline)
        fresh = [example for example in examples if example.fingerprint not in seen]
        if not fresh:
            raise UserError(
                "The model was taught on every one of these contracts, so a score would mean nothing."
            )
        if len(fresh) < len(examples):
            report(f"Contracts left out, as the model was taught on them: {len(examples) - len(fresh):,}.")
        report(f"Testing on {len(fresh):,} contracts.")
        scans = list(
            parallel_files.map(lambda example: pipeline.scan(example.document, lambda done: None), fresh)
        )
    return {"contracts": len(fresh), **score_scans(fresh, scans, sorted(judged & known))}
