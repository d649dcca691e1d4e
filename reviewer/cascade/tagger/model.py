"""Tags a whole document, at any length, by its most telling sentences, its vocabulary and its opening."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from reviewer.cascade.card import ModelCard, read_card, write_card
from reviewer.cascade.checksums import check_files
from reviewer.cascade.keywords import array_name, named_arrays
from reviewer.cascade.tagger.folder import WEIGHTS_FILE, Rules, read_rules, write_rules
from reviewer.cascade.tagger.phrases import Ints, Phrases, phrases_of
from reviewer.errors import UserError

Floats = NDArray[np.floating]

# The sets of weights: for a sentence, the whole text, a phrase's presence, the opening and a tag's name.
SENTENCE, WHOLE, PRESENT, OPENING, NAME = range(5)
EVIDENCE = ("best sentence", "name", "whole", "present", "opening", "title", "length")
_FADING = 40  # Words into the opening, by which a word counts half.
_AT_ONCE = 500  # Sentences, which bounds memory.


class TagsDocuments(Protocol):
    @property
    def card(self) -> ModelCard: ...

    @property
    def rules(self) -> Rules: ...

    def chances(self, text: str) -> list[float]:
        """Returns a probability for each of the card's types."""


def tags_of(model: TagsDocuments, text: str) -> tuple[tuple[str, ...], dict[str, float]]:
    """Returns the tags that the document gets, likeliest first, and the probability of every tag."""
    names, chances = [kind.name for kind in model.card.types], model.chances(text)
    scores = {name: round(chance, 6) for name, chance in zip(names, chances, strict=True)}
    return tuple(names[place] for place in model.rules.given(chances) if chances[place]), scores


@dataclass(frozen=True)
class Weighed:
    """A document in a vocabulary's columns."""

    bounds: Ints  # Sentence i has the columns and values from bounds[i] up to bounds[i + 1].
    columns: NDArray[np.int32]
    values: Floats
    whole: tuple[Ints, Floats]
    opening: tuple[Ints, Floats]


@dataclass(frozen=True)
class PhraseVocabulary:
    keys: Ints  # Sorted.
    idf: Floats  # A row for sentences, and one for documents.

    def weigh(self, text: Phrases) -> Weighed:
        columns, known = self._find(text.keys)
        owners, values = text.owners[known], self.idf[0, columns]
        # A long sentence holds more by chance, but it is only partly discounted for that.
        values = values / (6 * (1 + np.bincount(owners, values**2)[owners]) ** 0.25)
        distinct, counts = np.unique(columns, return_counts=True)
        first, known = self._find(text.opening)
        return Weighed(
            np.searchsorted(owners, np.arange(text.sentences + 1)),
            columns.astype(np.int32),
            values.astype(np.float32),
            (distinct, _unit((1 + np.log(counts)) * self.idf[1, distinct])),
            (first, 1 / (1 + text.places[known] / _FADING)),
        )

    def _find(self, keys: Ints) -> tuple[Ints, NDArray[np.bool_]]:
        columns = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        known = self.keys[columns] == keys
        return columns[known], known


def evidence(text: Weighed, weights: Floats) -> Floats:
    """Returns a row for each tag, and a column for each of EVIDENCE."""
    scores = _by_sentence(text, weights[SENTENCE], text.values)
    named = _by_sentence(text, weights[NAME], np.ones_like(text.values))
    (columns, values), (first, early) = text.whole, text.opening
    return np.column_stack(
        [
            scores.max(axis=0),
            named.max(axis=0),
            values @ weights[WHOLE, columns],
            weights[PRESENT, columns].sum(axis=0, dtype=np.float32),
            early @ weights[OPENING, first],
            early @ weights[NAME, first],
            np.full(scores.shape[1], np.log(len(scores))),
        ]
    )


def _by_sentence(text: Weighed, weights: Floats, values: Floats) -> Floats:
    scores = np.zeros((len(text.bounds) - 1, weights.shape[1]), np.float32)
    filled = np.flatnonzero(np.diff(text.bounds))
    for first in range(0, len(filled), _AT_ONCE):
        some = filled[first : first + _AT_ONCE]
        part = slice(text.bounds[some[0]], text.bounds[some[-1] + 1])
        products = weights[text.columns[part]] * values[part, None]
        scores[some] = np.add.reduceat(products, text.bounds[some] - part.start)
    return scores


def _unit(values: Floats) -> Floats:
    return values / max(float(np.linalg.norm(values)), 1e-9)


def mixed(found: Floats, mix: Floats) -> Floats:
    """Chances from evidence. `mix` has a weight for each piece of it, and then a bias."""
    return 0.5 + 0.5 * np.tanh(((found * mix[:, :-1]).sum(axis=-1) + mix[:, -1]) / 2)


@dataclass(frozen=True)
class Tagger:
    """Safe to share between threads."""

    card: ModelCard
    rules: Rules
    vocabulary: PhraseVocabulary
    weights: Floats  # By set, phrase and tag.
    mix: Floats

    def chances(self, text: str) -> list[float]:
        weighed = self.vocabulary.weigh(phrases_of(text))
        # A text with no word that it knows is no evidence for anything.
        return (mixed(evidence(weighed, self.weights), self.mix) * bool(len(weighed.columns))).tolist()


def write_tagger(model: Tagger, folder: Path) -> None:
    weights = model.weights.astype(np.float16)
    np.savez_compressed(
        folder / WEIGHTS_FILE, weights=weights, mix=model.mix, **named_arrays(model.vocabulary)
    )
    write_rules(model.rules, folder)
    write_card(model.card, folder)


def load_tagger(folder: Path) -> Tagger:
    card, rules = read_card(folder), read_rules(folder)
    check_files(folder)
    try:
        with (folder / WEIGHTS_FILE).open("rb") as stream, np.load(stream) as file:
            vocabulary = PhraseVocabulary(file["keys"], file[array_name("idf")])
            model = Tagger(card, rules, vocabulary, file["weights"].astype(np.float32), file["mix"])
    except Exception as error:  # NumPy, zipfile and zlib share no narrower class.
        raise UserError(f"The model in {folder} is damaged or incomplete: {error}") from error
    phrases, tags = vocabulary.keys.size, len(card.types)
    shapes = model.weights.shape, model.mix.shape, vocabulary.idf.shape
    if not phrases or shapes != ((NAME + 1, phrases, tags), (tags, len(EVIDENCE) + 1), (2, phrases)):
        raise UserError(f"The model in {folder} is damaged: its files come from different models.")
    return model
