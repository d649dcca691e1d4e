"""Trains the heading model on sections and the headings that their drafters gave them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch.nn import functional

from reviewer.cascade.sections.features import SectionVocabulary, count_features, split_words
from reviewer.training.common.loop import fit
from reviewer.training.labeller.headings import (
    LONGEST,
    HeadingModel,
    heading_features,
    heading_terms,
    text_features,
)

_FEATURES, _WIDTH = 50_000, 192
_VOCABULARY_FROM = 4  # Every so many sections.
_FEWEST_FILERS = 4  # That use a heading's term. This also keeps parties' names out of the model.
_MOST_OF_A_FILER = 4  # Sections under one heading.
_SHORTEST = 60  # Characters.
_EPOCHS, _BATCH, _RATE = 7, 1024, 0.006
_HIDDEN = 0.5  # The share of a text's features that is left out each time.
_SHARPNESS = 20.0
_LEVELS = 31  # Of a weight, either side of 0. More only makes the file larger.


@dataclass(frozen=True)
class HeadedText:
    filer: str
    heading: str
    text: str


def choose_sections(sections: Iterable[HeadedText]) -> list[HeadedText]:
    """Returns distinct sections, with few of one heading from any one filer."""
    taken: Counter[tuple[str, str]] = Counter()
    chosen: dict[tuple[str, str], HeadedText] = {}
    for section in sections:
        if len(section.text) >= _SHORTEST and (terms := heading_terms(section.heading)):
            taken[section.filer, terms[0]] += 1
            if taken[section.filer, terms[0]] <= _MOST_OF_A_FILER:
                chosen[terms[0], section.text[:200].lower()] = section
    return list(chosen.values())


def fit_heading_model(sections: Sequence[HeadedText], progress: Callable[[float], None]) -> HeadingModel:
    sample = sections[::_VOCABULARY_FROM]
    keys, counts = np.unique(
        count_features([split_words(x.text[:LONGEST]) for x in sample]).keys, return_counts=True
    )
    common = np.sort(np.argsort(-counts, kind="stable")[:_FEATURES])
    vocabulary = SectionVocabulary(keys[common], (1 + np.log(len(sample) / counts[common])).astype("f"))
    parts = (sections[start : start + _BATCH] for start in range(0, len(sections), _BATCH))
    texts = sparse.vstack([text_features(vocabulary, [x.text for x in part]) for part in parts], "csr")
    users = Counter(term for _, term in {(x.filer, t) for x in sections for t in heading_terms(x.heading)})
    terms = {x: i for i, x in enumerate(sorted(x for x, count in users.items() if count >= _FEWEST_FILERS))}
    headings = heading_features(terms, [section.heading for section in sections])
    words, rows = fit_towers(texts, headings, progress)
    scales = np.abs(words).max(axis=1).clip(1e-9) / _LEVELS
    return HeadingModel(vocabulary, np.rint(words / scales[:, None]).astype(np.int8), scales, terms, rows)


def fit_towers(
    texts: sparse.csr_matrix, headings: sparse.csr_matrix, progress: Callable[[float], None]
) -> tuple[np.ndarray, np.ndarray]:
    """Returns a vector for each column of each matrix, so that each text is nearest its own heading.

    A text is scored against the other headings of its batch. So a score says how much likelier the text makes
    a heading, and not how common that heading was in the corpus.
    """
    torch.manual_seed(0)
    random, usable = np.random.default_rng(0), np.flatnonzero(headings.getnnz(axis=1))
    words, terms = (torch.nn.Parameter(0.02 * torch.randn(x.shape[1], _WIDTH)) for x in (texts, headings))

    def embed(rows: sparse.csr_matrix, table: torch.Tensor, hidden: float) -> torch.Tensor:
        rows.data *= random.random(rows.nnz) >= hidden
        rows.eliminate_zeros()
        columns, starts, values = map(torch.from_numpy, (rows.indices, rows.indptr[:-1], rows.data))
        sums = functional.embedding_bag(columns, table, starts, mode="sum", per_sample_weights=values)
        return functional.normalize(sums)

    def loss(batch: np.ndarray) -> torch.Tensor:
        scores = embed(texts[batch], words, _HIDDEN) @ embed(headings[batch], terms, _HIDDEN / 3).T
        return functional.cross_entropy(_SHARPNESS * scores, torch.arange(len(batch)))

    count = -(-len(usable) // _BATCH)
    batches = [x for _ in range(_EPOCHS) for x in np.array_split(random.permutation(usable), count)]
    fit([([words, terms], _RATE)], ((n / len(batches), x) for n, x in enumerate(batches)), loss, progress)
    return words.detach().numpy(), terms.detach().numpy()
