"""Estimates the time, memory and disk that training will take on this machine."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForCausalLM

from reviewer.training.common.loop import device, fit
from reviewer.training.common.resources import GB, Resources, check_resources
from reviewer.training.data.folds import deal_folds
from reviewer.training.data.survey import Survey
from reviewer.training.labeller.cross_validation import FOLDS
from reviewer.training.labeller.generative.embeddings import TextEncoder, exemplars_among
from reviewer.training.labeller.generative.label_scorer import LabelScorer
from reviewer.training.labeller.generative.network import LanguageModel, read_config
from reviewer.training.labeller.generative.schedule import TrainingSchedule
from reviewer.training.labeller.keywords import fit_keywords
from reviewer.training.labeller.recipe import LabellerRecipe

_LIBRARIES = 0.8 * GB  # With the encoder.
_TRIED = 6  # Batches.
_PATIENCE = 20.0  # Seconds, after which fewer will do.


def check_room(found: Survey, base: Path, settings: LabellerRecipe, work: Path) -> Resources:
    """Returns the memory and disk needed, from the model's shape alone, so that nothing large is loaded."""
    config = read_config(base)
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(config)
    weights = 4 * model.num_parameters()
    layers = 4 * model.num_parameters(exclude_embeddings=True)
    share = min(1, settings.layers / config.num_hidden_layers)
    learning = share * layers * (min(1, 3 * settings.lora / config.hidden_size) if settings.lora else 1)
    tokens = settings.batch * settings.length
    passing = tokens * (70 * config.hidden_size * config.num_hidden_layers * share + 4 * config.vocab_size)
    # Each weight that learns has a gradient and two averages, and every layer has a copy in bf16.
    network = weights + 3 * learning + layers / 2 + passing
    examples = 60 * sum(len(row.text) for row in found.rows) + 100 * len(found.rows) * len(found.counts)
    disk = weights + 7 * learning + 0.2 * GB  # The model, and a checkpoint beside its replacement.
    memory = _LIBRARIES + examples + (0 if device().type == "cpu" else weights)
    advice = "choose a smaller base model" + ("" if settings.lora else " or LoRA")
    return check_resources(memory, disk, work, advice=advice, on_device=network, loaded=_LIBRARIES)


def measure_seconds(
    found: Survey, base: Path, settings: LabellerRecipe, now: Callable[[], float] = time.perf_counter
) -> float:
    """Runs a few of the real steps of each kind, and scales them up."""
    start, rows, labels = now(), found.rows, sorted(found.counts)
    reader = LabelScorer(LanguageModel(base, found.task, labels), settings.length)
    schedule = TrainingSchedule(reader, rows, labels, settings)
    held = np.flatnonzero(deal_folds(rows, FOLDS, settings.seed)[0] == 0)
    first, last = schedule.plan(held, np.zeros(len(rows)))
    opening = now() - start

    batches = sorted(first + last, key=lambda batch: batch.tokens)
    # The middle of each sixth, after two steps that warm the machine up.
    tried = [batches[len(batches) * n // (2 * _TRIED)] for n in (7, 5, 5, 7, 3, 9, 1, 11)]
    times: list[float] = []
    steps = ((0.5, batch) for n, batch in enumerate(tried) if n < 3 or times[-1] - times[0] < _PATIENCE)
    fit(schedule.groups(1), steps, schedule.loss, lambda done: times.append(now()))
    pace = (times[-1] - times[1]) / sum(batch.tokens for batch in tried[2 : len(times)])
    learning = pace * sum(batch.tokens for batch in batches)

    tested = [rows[i] for i in held]
    some = tested[: 3 if found.task == "choice" else 24]
    start = now()
    reader(some, lambda done: None)
    testing = (now() - start) * reader.cost(tested) / reader.cost(some)

    some = list(rows[:: -(-len(rows) // 300)])
    fit_keywords(some[:2], labels[:2])  # Loads the library, which is not to be multiplied.
    start = now()
    fit_keywords(some, labels)
    keywords = (now() - start) * (FOLDS + 1) * len(rows) / len(some)

    meaning = 0.0
    if labels and settings.encoder_folder:
        encoder, start = TextEncoder(settings.encoder_folder), now()
        encoder([row.text for row in some[::4]], False, lambda done: None)
        count = len(exemplars_among(schedule.answers, np.zeros(len(rows)))) + len(held)
        meaning = (now() - start) * count / len(some[::4])
    # Saving takes about as long as loading.
    return 2 * opening + learning + testing + keywords + meaning
