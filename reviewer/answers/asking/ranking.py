"""Ranks passages by meaning and words together. The weights were chosen on questions about CUAD's contracts.

A quick score, from stored vectors, covers every passage. The best few are then read again beside the query.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from reviewer.answers.answer import Span
from reviewer.answers.asking.embedding import SCALE, DocumentEmbedding
from reviewer.answers.asking.everyday_words import with_drafters_words
from reviewer.answers.asking.free_questions import is_question
from reviewer.answers.asking.model import Floats, search_model, unit
from reviewer.answers.asking.words import stem_id
from reviewer.errors import UserError

# Quick scores run from about 0 to 1.
NEAR = 0.2  # A passage under this is not shown.
CLOSE = 0.3  # One under this is called a loose match.
_PASSAGE, _SENTENCE, _WORDS = 0.31, 0.62, 0.07
_ANYWHERE, _TOGETHER = 0.6, 0.9  # For the query's words: anywhere in a passage, and in one run of it.
_RUN = 36  # Tokens.
_LONGEST_QUESTION = 300  # Characters. Anything longer is a passage, and in a drafter's words already.
_SMOOTHING = 3  # Passages added to a document's count, so that in a short one no word seems to be everywhere.


@dataclass(frozen=True, eq=False)
class Query:
    states: Floats  # A vector for each token.
    stems: NDArray[np.uint32]  # Each of its stems once.
    token_stems: NDArray[np.intp]  # Each token's place in `stems`, or one past the end if it has none.
    token_shares: Floats  # Each token's share of its word, or 0 if that word says nothing.


@dataclass(frozen=True, eq=False)
class PassageScores:
    """The quick scores of one document's passages."""

    embedding: DocumentEmbedding
    scores: Floats
    sentence_scores: Floats
    token_weights: Floats

    def best(self, most: int) -> list[int]:
        return np.argsort(-self.scores, kind="stable")[:most].tolist()

    def match(self, number: int, sentences: range | None = None) -> "PassageMatch":
        """Returns a passage's match. `sentences` are those to quote, if not just its own."""
        quoted, spans = sentences or self.embedding.sentences_of(number), self.embedding.sentences
        start, end = spans[quoted.start + self.sentence_scores[quoted.start : quoted.stop].argmax()].tolist()
        span = int(spans[quoted[0], 0]), int(spans[quoted[-1], 1])
        return PassageMatch(span, (start, end), float(self.scores[number]))


@dataclass(frozen=True, eq=False)
class PassageMatch:
    span: Span
    sentence: Span  # The closest one in it.
    score: float


def encode_query(text: str) -> Query:
    if not any(map(str.isalnum, text)):
        raise UserError("Ask the question in words.")
    if len(text) <= _LONGEST_QUESTION and is_question(text):
        text = with_drafters_words(text)
    states, tokens = search_model().encode(text)
    pieces = Counter(tokens.word_ids)
    spans = [None if n is None else tokens.word_to_chars(n) for n in tokens.word_ids]
    stems = [stem_id(text[slice(*span)]) if span else 0 for span in spans]
    distinct = sorted(set(stems) - {0})
    return Query(
        states,
        np.array(distinct, np.uint32),
        np.array([distinct.index(stem) if stem else len(distinct) for stem in stems]),
        np.array([bool(stem) / pieces[n] for stem, n in zip(stems, tokens.word_ids, strict=True)], "f4"),
    )


def score_passages(query: Query, embedding: DocumentEmbedding) -> PassageScores:
    count = embedding.passages
    firsts, afters = (
        embedding.stems.searchsorted(query.stems),
        embedding.stems.searchsorted(query.stems, "right"),
    )
    having = afters - firsts
    # A party's name, or any word that is all over this contract, says little of where to look.
    weights = np.ones(len(having) + 1, np.float32)
    weights[:-1] -= having / (count + _SMOOTHING)
    weights = weights[query.token_stems] ** 2
    vector = weights @ query.states
    cosines = embedding.vectors.astype(np.float32) @ (vector / (np.sqrt(vector @ vector) * SCALE))
    scores = _PASSAGE * cosines[:count]
    if count:
        scores += _SENTENCE * np.maximum.reduceat(cosines[count:], embedding.firsts[:-1])
    if len(having):
        idf = np.log((count + 1) / (having + 0.5))
        shares = np.repeat(idf * (_WORDS / idf.sum()), having)
        postings = np.arange(len(shares)) + np.repeat(afters - having.cumsum(), having)
        scores += np.bincount(embedding.stem_passages[postings], shares, count)
    return PassageScores(embedding, scores, cosines[count:], weights)


def rescore(query: Query, scores: PassageScores, number: int, text: str) -> float:
    """Returns a better score for one passage, given its text. It takes a run of the network."""
    weights = scores.token_weights * query.token_shares
    weights /= weights.sum() + 1e-9
    likeness = unit(search_model().encode(text)[0]) @ unit(query.states).T
    runs = sliding_window_view(likeness, min(_RUN, len(likeness)), axis=0).max(-1)
    anywhere, together = likeness.max(0) @ weights, (runs @ weights).max()
    return float(scores.scores[number] + _ANYWHERE * anywhere + _TOGETHER * together)
