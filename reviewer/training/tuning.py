"""What a network is trained to do: guess hidden words, find clauses, and agree with a teacher."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from reviewer.cascade.card import Grain
from reviewer.cascade.tokens import Floats, Ints, Mask, pack
from reviewer.training.batches import Batch, Deck
from reviewer.training.loop import device, fast_arithmetic, fit
from reviewer.training.network import Network
from reviewer.training.recipe import Course

_TEMPERATURE = 2.0
_SPLICED = 0.3  # The share of a student's windows that are cut and joined into text that has no labels.


@dataclass(frozen=True)
class Teacher:
    network: Network
    ids: torch.Tensor  # The teacher's id for each of the student's.


def read_text(
    network: Network,
    deck: Deck,
    lessons: list[int],
    course: Course,
    mask: int,
    ids: torch.Tensor,
    progress: Callable[[float], None],
) -> None:
    """Masked-language training on all text of the lessons. `ids` translates to the network's vocabulary."""
    embeddings = network.encoder.get_input_embeddings().weight
    width = embeddings.shape[1]
    decoder = torch.nn.Sequential(
        torch.nn.Linear(network.head.in_features, width), torch.nn.GELU(), torch.nn.LayerNorm(width)
    ).to(device())
    counts = torch.bincount(ids[deck.ids], minlength=len(embeddings)) + 0.1
    prior = torch.nn.Parameter((counts / counts.sum()).log())

    def loss(batch: Batch) -> torch.Tensor:
        draw = torch.rand(batch.ids.shape, device=device()) + (batch.owners == 0)
        hidden = draw.flatten().topk(draw.numel() // 5, largest=False).indices
        shown = batch.ids.flatten().index_fill(0, hidden[: len(hidden) * 9 // 10], mask).view_as(draw)
        states = network.states(ids[shown], batch.present).flatten(0, 1)[hidden]
        logits = functional.linear(decoder(states), embeddings, prior)
        return functional.cross_entropy(logits, ids[batch.ids.flatten()[hidden]])

    everything = {i: np.ones(len(deck.lessons[i].chunks), bool) for i in lessons}
    groups = [(list(network.encoder.parameters()), course.rate * 1.5), ([*decoder.parameters(), prior], 2e-3)]
    network.train()
    fit(groups, deck.deal(everything, course.reading, course.batch * 2), loss, progress)


def learn_clauses(
    network: Network,
    deck: Deck,
    chosen: dict[int, Mask],
    grains: list[Grain],
    course: Course,
    mask: int,
    ids: torch.Tensor,
    teacher: Teacher | None,
    progress: Callable[[float], None],
) -> None:
    by_word = torch.tensor([i for i, grain in enumerate(grains) if grain == "words"], device=device()).long()
    by_sentence = torch.tensor([g == "sentences" for g in grains] + [True], device=device())
    by_section = torch.tensor([g == "sections" for g in grains] + [False], device=device())
    groups = network.rates(course.rate)
    if teacher:
        projection = torch.nn.Linear(network.head.in_features, teacher.network.head.in_features).to(device())
        groups.append((list(projection.parameters()), 1e-3))

    def loss(batch: Batch) -> torch.Tensor:
        shown, labelled = _spliced(batch) if teacher else (batch.ids, torch.ones_like(batch.headless))
        inside = batch.owners > 0
        draw = torch.rand(shown.shape, device=device())
        shown = torch.where(inside & (draw < course.noise), mask, shown)
        states = network.states(ids[shown], batch.present)
        same = (batch.owners[:, :, None] == batch.owners[:, None, :]).float()
        # Each token stands for its share of its chunk. A heading would give away a type that it labelled.
        weights = (inside / same.sum(2))[:, :, None] * (
            by_sentence + 0.5 * by_section * batch.headless[:, None, None]
        )

        def cost(logits: torch.Tensor, chunks: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
            of_chunks = _error(_pooled(logits, same), chunks) * weights
            of_words = _error(logits[:, :, by_word], words) * inside[:, :, None]
            return (of_chunks.sum((1, 2)) + 0.3 * of_words.sum((1, 2))) / 5

        logits = network.head(states).float()
        hard = (cost(logits, batch.chunk_answers, batch.word_answers) * labelled).mean()
        if not teacher:
            return hard
        with torch.no_grad():
            their_states = teacher.network.states(teacher.ids[shown], batch.present)
            theirs = teacher.network.head(their_states).float() / _TEMPERATURE
        soft = cost(logits / _TEMPERATURE, _pooled(theirs, same).sigmoid(), theirs[:, :, by_word].sigmoid())
        apart = 1 - functional.cosine_similarity(projection(states).float(), their_states.float(), dim=2)
        return 0.3 * hard + _TEMPERATURE * soft.mean() + (apart * inside).mean()

    network.train()
    fit(groups, deck.deal(chosen, course.epochs, course.batch), loss, progress)
    network.eval()


def _pooled(logits: torch.Tensor, same: torch.Tensor) -> torch.Tensor:
    """At each token, the mean over its chunk."""
    with torch.autocast(device().type, enabled=False):
        return same @ logits / same.sum(2, keepdim=True)


def _error(logits: torch.Tensor, answers: torch.Tensor) -> torch.Tensor:
    error = functional.binary_cross_entropy_with_logits(
        logits, answers.float().clamp(min=0), reduction="none"
    )
    return error * (answers >= 0)


def _spliced(batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
    """Swaps phrases between some windows, so that the teacher is asked about text that it has not memorised."""
    rows, length = batch.ids.shape
    changed = torch.rand(rows, device=device()) < _SPLICED
    phrases = (torch.rand(rows, length // 8, device=device()) < 0.3).repeat_interleave(8, dim=1)
    inside = batch.owners > 0
    swap = phrases & changed[:, None] & inside & inside.roll(1, 0)
    return torch.where(swap, batch.ids.roll(1, 0), batch.ids), ~changed


@torch.inference_mode()
def score_windows(
    network: Network, deck: Deck, index: int, chosen: Mask, ids: torch.Tensor
) -> Iterator[tuple[Ints, Floats]]:
    """What the exported model will say of one lesson."""
    windows = list(pack(deck.lessons[index].text, chosen, deck.window))
    for start in range(0, len(windows), 32):
        some = windows[start : start + 32]
        batch = deck.batch([deck.places(index, window) for window in some], [False] * len(some))
        with fast_arithmetic():
            states = network.states(ids[batch.ids], batch.present)
        for window, logits in zip(some, network.head(states.float()).cpu().numpy(), strict=True):
            yield window, logits[: len(window)]
