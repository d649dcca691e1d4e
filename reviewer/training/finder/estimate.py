"""Estimates the time and memory of training a clause finder, and ranks its held-out marks."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch
from transformers import AutoConfig, AutoModel

from reviewer.cascade.candidates import blend
from reviewer.cascade.quick import sentences_under
from reviewer.errors import Cancelled
from reviewer.training.common.resources import Resources, check_resources
from reviewer.training.data.marked_contracts import MarkedContract
from reviewer.training.finder.ranker_fit import fit_ranker, steps_for
from reviewer.training.finder.ranks import MarkRank, rank_marks
from reviewer.training.finder.train import FinderTraining

_EXPORTING = 600_000_000  # Bytes.
_STEPS, _WARM_UP, _PATIENCE = 14, 2, 15.0  # The last is seconds, after which fewer steps will do.
_RANKERS = 5  # Fitted, at most, to test the slider.
_READING = 0.3  # The time to read a text, against the time to learn from it once.


def check_room(job: FinderTraining, work: Path) -> Resources:
    """Returns the memory and disk that the job needs, and any shortage of them."""
    config = AutoConfig.from_pretrained(job.base)
    with torch.device("meta"):
        weights = 4 * AutoModel.from_config(config).num_parameters()
    tokens = job.recipe.course.batch * job.recipe.window
    memory, disk = 5 * weights + 90 * tokens * config.hidden_size * config.num_hidden_layers, 8 * weights
    return check_resources(0, disk, work, advice="choose Quick", on_device=memory + _EXPORTING)


def measure_seconds(job: FinderTraining, now: Callable[[], float] = time.perf_counter) -> float:
    """Runs the real training for a few steps, and scales them up."""
    start = now()
    steps: list[tuple[float, float]] = []

    def watch(done: float, _loss: float) -> None:
        steps.append((now(), done))
        if len(steps) >= _STEPS or (len(steps) > 2 * _WARM_UP and steps[-1][0] - steps[0][0] > _PATIENCE):
            raise Cancelled

    job.watch = watch
    with suppress(Cancelled):
        job.network(0)
    (began, first), (ended, last) = steps[min(_WARM_UP, len(steps)) - 1], steps[-1]
    recipe, one = job.recipe, (ended - began) / max(last - first, 1e-6)
    everything = one * recipe.folds / (recipe.folds - 1)
    learning = recipe.folds * one + everything if recipe.cross_fit else one
    tested = 1 if recipe.cross_fit else 1 / recipe.folds
    testing = everything / recipe.course.epochs * _READING * tested
    marks, ranking = int(tested * sum(len(x.example.marks) for x in job.encoded)), now()
    fit_ranker(np.zeros((8, 48), np.float32), np.zeros(8, np.int64), np.arange(8) < 4, len(job.grains))
    rankers = (_RANKERS + 1) * steps_for(marks) / steps_for(4) * (now() - ranking)
    # Loading the other networks and exporting the last take about as long as starting did.
    return 2 * (steps[0][0] - start) + learning + testing + rankers


def networks_done(job: FinderTraining, share: float) -> float:
    """Returns the share of all training that is done, given that of the current network."""
    finished = sum(path.is_dir() and not path.suffix for path in job.work.glob("network*"))
    return min((finished + share) / _networks(job), 1)


def held_out_ranks(job: FinderTraining, place_of: Callable[[MarkedContract], int]) -> Iterator[MarkRank]:
    for fold in range(job.recipe.folds if job.recipe.cross_fit else 1):
        for index, evidence in job.evidence(fold).items():
            example, text = job.encoded[index].example, job.encoded[index].text
            spans = np.array([(chunk.start, chunk.end) for chunk in text.chunks])
            for clause, scores in zip(job.grains, blend(evidence).T, strict=True):
                marks = [sentences_under(spans, m.start, m.end) for m in example.marks if m.clause == clause]
                yield from rank_marks(
                    clause, place_of(example), np.where(text.is_heading, -np.inf, scores), spans, marks
                )


def _networks(job: FinderTraining) -> int:
    return job.recipe.folds + 1 if job.recipe.cross_fit else 1
