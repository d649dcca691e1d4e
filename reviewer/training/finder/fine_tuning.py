"""Fine-tunes an encoder to find the marked clauses, and to agree with its teacher networks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle

import numpy as np
import torch
from torch.nn import functional

from reviewer.cascade.card import Grain
from reviewer.cascade.evidence import word_columns
from reviewer.cascade.tokens import Floats, Ints, Mask, pack
from reviewer.training.common.checkpoints import Checkpoint
from reviewer.training.common.loop import device, fast_arithmetic, fit
from reviewer.training.finder.batches import WindowBatch, WindowDataset
from reviewer.training.finder.network import ClauseEncoder
from reviewer.training.finder.recipe import EncoderRecipe

_TEMPERATURE = 2.0
_SPLICED = 0.3  # The share of a student's windows that are cut and joined into text that has no labels.


@dataclass(frozen=True)
class FinderTeacher:
    network: ClauseEncoder
    ids: torch.Tensor  # The teacher's id for each of the student's.


def train_encoder(
    network: ClauseEncoder,
    dataset: WindowDataset,
    chances: dict[int, Floats],
    grains: list[Grain],
    settings: EncoderRecipe,
    mask: int,
    ids: torch.Tensor,
    teachers: list[FinderTeacher],
    progress: Callable[[float], None],
    checkpoint: Checkpoint | None = None,
    watch: Callable[[float, float], None] | None = None,
) -> None:
    """Trains the network. `ids` maps the dataset's tokens to its own. Teachers take turns."""
    kinds = np.array(grains)
    by_word = torch.from_numpy(word_columns(kinds == "words")).to(device())
    by_sentence = torch.from_numpy(np.r_[kinds == "sentences", True]).to(device())
    by_section = torch.from_numpy(np.r_[kinds == "sections", False]).to(device())
    # A rare type's few examples count for more, or it would hardly be learned before training ends.
    counts = sum((dataset.encoded[index].chunks == 1).sum(axis=0) for index in chances)
    emphasis = torch.from_numpy(np.sqrt(np.median(counts) * 3 / (counts + 1)).clip(1, 4)).float().to(device())
    emphasis[-1] = 1
    projections = torch.nn.ModuleList(
        torch.nn.Linear(network.head.in_features, teacher.network.head.in_features) for teacher in teachers
    ).to(device())
    turns = cycle(zip(teachers, projections, strict=True))

    def loss(batch: WindowBatch) -> torch.Tensor:
        shown, labelled = _spliced(batch) if teachers else (batch.ids, torch.ones_like(batch.headless))
        inside = batch.owners > 0
        draw = torch.rand(shown.shape, device=device())
        shown = torch.where(inside & (draw < settings.noise), mask, shown)
        states = network.states(ids[shown], batch.present)
        same = (batch.owners[:, :, None] == batch.owners[:, None, :]).float()
        # A heading would give away a type that it labelled.
        in_training = by_sentence + 0.4 * by_section * batch.headless[:, None, None]
        weights = (inside / same.sum(2))[:, :, None] * in_training  # Each token is its share of its chunk.

        def pooled(logits: torch.Tensor) -> torch.Tensor:
            with torch.autocast(device().type, enabled=False):
                return same @ logits[:, :, : len(by_sentence)] / same.sum(2, keepdim=True)

        def cost(of_chunks: torch.Tensor, of_words: torch.Tensor) -> torch.Tensor:
            return (
                (of_chunks * weights).sum((1, 2)) + 0.25 * (of_words * inside[:, :, None]).sum((1, 2))
            ) / 5

        logits = network.head(states).float()
        chunks, words = pooled(logits), logits[:, :, by_word]
        hard = cost(_error(chunks, batch.chunk_answers, emphasis), _error(words, batch.word_answers))
        if not teachers:
            return hard.mean()
        teacher, projection = next(turns)
        with torch.no_grad(), torch.autocast(device().type, enabled=False):
            their_states = teacher.network.states(teacher.ids[shown], batch.present)
            theirs = teacher.network.head(their_states).float() / _TEMPERATURE
        soft = cost(
            _error(chunks / _TEMPERATURE, pooled(theirs).sigmoid()),
            _error(words / _TEMPERATURE, theirs[:, :, by_word].sigmoid()),
        )
        apart = 1 - functional.cosine_similarity(projection(states).float(), their_states.float(), dim=2)
        return 0.2 * (hard * labelled).mean() + _TEMPERATURE * soft.mean() + (apart * inside).mean()

    groups = [*network.rates(settings), (list(projections.parameters()), 1e-3)]
    network.train(device().type != "cpu")  # Dropout would take a processor longer than all the rest.
    fit(
        groups,
        dataset.deal(chances, kinds == "sections", settings.epochs, settings.batch),
        loss,
        progress,
        checkpoint,
        watch,
    )
    network.eval()


def _error(logits: torch.Tensor, answers: torch.Tensor, emphasis: torch.Tensor | None = None) -> torch.Tensor:
    error = functional.binary_cross_entropy_with_logits(
        logits, answers.float().clamp(min=0), reduction="none", pos_weight=emphasis
    )
    return error * (answers >= 0)


def _spliced(batch: WindowBatch) -> tuple[torch.Tensor, torch.Tensor]:
    """Swaps phrases between some windows, so that the teacher is asked about text it has not memorised."""
    rows, length = batch.ids.shape
    changed = torch.rand(rows, device=device()) < _SPLICED
    phrases = (torch.rand(rows, length // 8, device=device()) < 0.3).repeat_interleave(8, dim=1)
    inside = batch.owners > 0
    swap = phrases & changed[:, None] & inside & inside.roll(1, 0)
    return torch.where(swap, batch.ids.roll(1, 0), batch.ids), ~changed


@torch.inference_mode()
def score_windows(
    network: ClauseEncoder, dataset: WindowDataset, index: int, chosen: Mask, ids: torch.Tensor
) -> Iterator[tuple[Ints, Floats]]:
    """Scores one contract's windows as the exported model will."""
    windows = list(pack(dataset.encoded[index].text, chosen, dataset.window))
    for start in range(0, len(windows), 32):
        some = windows[start : start + 32]
        batch = dataset.batch([dataset.places(index, window) for window in some], [False] * len(some))
        with fast_arithmetic():
            states = network.states(ids[batch.ids], batch.present)
        for window, logits in zip(some, network.head(states.float()).cpu().numpy(), strict=True):
            yield window, logits[: len(window)]
