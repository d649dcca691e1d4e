"""Plans a labeller's training, and estimates its time, memory and disk without loading any large model."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from reviewer.errors import UserError
from reviewer.training.common.resources import GB, Resources, check_resources
from reviewer.training.data.survey import Survey
from reviewer.training.labeller import embeddings
from reviewer.training.labeller.calibration import answers_of
from reviewer.training.labeller.cross_validation import FOLDS, hold_out
from reviewer.training.labeller.generative import schedule
from reviewer.training.labeller.networks import thread_count
from reviewer.training.labeller.recipe import PUBLISHED, LabellerRecipe

_LIBRARIES = 0.8 * GB  # With the encoders.
_TEACHER_WEIGHTS = 10.6e6  # In the shipped encoder's layers.
_TOKENS_A_WORD = 1.25
_STARTING = 25.0  # Seconds, to load the libraries and the base, and to save.
_TRIED = 60  # Examples.


@dataclass(frozen=True)
class ModelShape:
    layers: int
    width: int
    vocabulary: int = 50_000

    @property
    def layer_weights(self) -> float:
        return 11.5 * self.width**2  # GPT-2 has 12 times the square, and SmolLM2 under 11.


def read_shape(folder: Path) -> ModelShape:
    """Returns a language model's size. Raises UserError if the folder holds none."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        causal = any(name.endswith(("CausalLM", "LMHeadModel")) for name in config.get("architectures") or ())
        sizes = config.get("text_config") or config
        layers = sizes.get("num_hidden_layers") or sizes.get("n_layer") or sizes.get("num_layers") or 12
        width = sizes.get("hidden_size") or sizes.get("n_embd") or sizes.get("d_model") or 768
        shape = ModelShape(int(layers), int(width), int(sizes.get("vocab_size") or ModelShape.vocabulary))
    except (OSError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(
            f"{folder} does not hold a model that can be used without running its code."
        ) from error
    if not causal:
        raise UserError(f"{folder} is not a causal language model such as GPT-2 or SmolLM2.")
    return shape


@dataclass(frozen=True)
class TrainingWork:
    shape: ModelShape  # As it is trained, after any cut.
    learning: int  # Layers.
    epochs: int
    teacher: Path | None
    teacher_epochs: int
    costs: dict[str, float]  # Of each stage, in order: the weights that a token passes, times the tokens.


def plan_work(found: Survey, base: Path | ModelShape, settings: LabellerRecipe) -> TrainingWork:
    shape, task = read_shape(base) if isinstance(base, Path) else base, found.task
    if settings.method != PUBLISHED:
        shape = replace(shape, layers=min(shape.layers, settings.kept_layers(task) or shape.layers))
    learning = (
        shape.layers if settings.method == PUBLISHED else min(shape.layers, settings.learning_layers(task))
    )
    words, labelled = _words(found), np.array([bool(row.labels) for row in found.rows])
    tokens = schedule.epoch_tokens(task, words, labelled, settings.length)
    most = np.inf if task == "several" else settings.length
    read = float(np.minimum(_TOKENS_A_WORD * words, most).sum()) / FOLDS
    if task == "choice":
        choices = _TOKENS_A_WORD * np.array([len(" ".join(row.choices).split()) for row in found.rows])
        read += 5 * choices.sum() / FOLDS
        tokens *= 1 if settings.epochs else min(1, schedule.CHOICES_SEEN / len(found.rows))
    epochs = settings.epochs or schedule.usual_epochs(task, tokens)
    teacher = settings.encoder_folder if schedule.has_teacher(task, tokens) else None
    teacher_epochs = min(settings.epochs or schedule.TEACHER_EPOCHS, schedule.TEACHER_EPOCHS)

    def stages(prefix: str, epochs: int, learned: float, reading: float) -> dict[str, float]:
        first, last = epochs * (1 - 1 / FOLDS), -(-epochs // 2) * 1.5 / FOLDS
        costs = {"first": first * tokens * learned, "test": reading, "last": last * tokens * learned}
        return {prefix + name: cost for name, cost in costs.items()}

    costs = {}
    if teacher:
        costs = stages("teacher-", teacher_epochs, 3 * _TEACHER_WEIGHTS, 2.5 * tokens * _TEACHER_WEIGHTS)
    layers = shape.layers + 2 * learning - (0 if task == "choice" else 2)  # The last reads only the tag.
    costs |= stages("", epochs, layers * shape.layer_weights, read * shape.layers * shape.layer_weights)
    return TrainingWork(shape, learning, epochs, teacher, teacher_epochs, costs)


def check_room(
    found: Survey, base: Path | ModelShape | None, settings: LabellerRecipe, work: Path
) -> Resources:
    """Returns the memory and disk that the generative model needs, or with no base the quick one."""
    examples = 60 * sum(len(row.text) for row in found.rows) + 150 * len(found.rows) * len(found.counts)
    if base is None:
        return check_resources(
            0.4 * GB + examples, 0.2 * GB, work, advice="use fewer examples", loaded=0.2 * GB
        )
    plan = plan_work(found, base, settings)
    shape, layers = plan.shape, 4 * plan.shape.layers * plan.shape.layer_weights
    weights = layers + 4 * shape.vocabulary * shape.width
    share = plan.learning / shape.layers
    learning = share * layers * (min(1, 3 * settings.lora / shape.width) if settings.lora else 1)
    passing = settings.batch * settings.length * (70 * shape.width * plan.learning + 4 * shape.vocabulary)
    # Each weight that learns has a gradient and two averages. Exporting makes two more copies of them all.
    network = weights + max(3 * learning + layers / 2 + passing, 3 * weights * bool(found.counts))
    disk = 2 * weights + 7 * learning + 0.5 * GB  # The model, its copy, and a checkpoint beside its next.
    advice = "choose a smaller base model" + ("" if settings.lora else " or LoRA")
    return check_resources(
        _LIBRARIES + examples, disk, work, advice=advice, on_device=network, loaded=_LIBRARIES
    )


def quick_seconds(
    found: Survey, settings: LabellerRecipe, now: Callable[[], float] = time.perf_counter
) -> float:
    """Returns the quick model's time, from fitting the keyword model to a few examples and encoding some."""
    some, start = found.rows[:: -(-len(found.rows) // _TRIED)], now()
    counts = {label: 1 for row in some for label in row.labels or ()} if found.counts else {}
    if found.counts and not counts:
        counts = found.counts
    hold_out(replace(found, rows=some, counts=counts), replace(settings, encoder=""), lambda done: None)
    seconds = 2 + 0.4 * (now() - start) * len(found.rows) / len(some)
    if found.counts and settings.encoder:
        encoder, texts = embeddings.shipped_encoder(found.task), [row.text[:2000] for row in some[::5]]
        encoder(texts[:1], lambda done: None, map)
        start = now()
        encoder(texts, lambda done: None, map)
        answers = answers_of(found.rows, sorted(found.counts))
        count = len(embeddings.exemplars_among(answers, np.zeros(len(answers)))) + len(answers) / FOLDS
        threads = thread_count() if now is time.perf_counter else 1
        seconds += (now() - start) / len(texts) * min(count, len(answers)) / threads
    return seconds


def generative_seconds(
    found: Survey,
    base: Path | ModelShape,
    settings: LabellerRecipe,
    now: Callable[[], float] = time.perf_counter,
) -> float:
    """Returns the generative model's time, from its work and this computer's pace on one layer."""
    work = sum(plan_work(found, base, settings).costs.values())
    return _STARTING + quick_seconds(found, settings, now) + work * _seconds_a_weight(now)


def _seconds_a_weight(now: Callable[[], float]) -> float:
    import torch

    from reviewer.training.common.loop import device, fast_arithmetic

    layer = torch.nn.TransformerEncoderLayer(512, 8, 2048, dropout=0, batch_first=True, device=device())
    states, times = torch.randn(16, 40, 512, device=device(), requires_grad=True), []
    for _ in range(3):
        start = now()
        with fast_arithmetic():
            total = layer(states).square().mean()
        total.backward()
        total.item()  # Waits for a GPU.
        times.append(now() - start)
    return min(times) / (3 * 16 * 40 * sum(parameter.numel() for parameter in layer.parameters()))


def _words(found: Survey) -> np.ndarray:
    return np.array([len(row.text.split()) for row in found.rows])
