"""Labels windows, and fits the filter to them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.special import entr
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

from reviewer.cascade.chunks import overlapping
from reviewer.cascade.tokens import Floats, Ints, Mask, Tokenised
from reviewer.cascade.windows import TokensAndWords, WindowFilter, cut, read_words, sentences, stride_for
from reviewer.errors import UserError
from reviewer.training.data.marked_contracts import MarkedContract, MarkedSpan

WORDS = 100
POSITIVE_WEIGHT = 1000


@dataclass(frozen=True)
class Windows:
    """One contract's windows for one clause type. Spans and marks are in tokens."""

    text: Tokenised
    wording: TokensAndWords
    marks: Ints
    spans: Ints
    positive: Mask
    sentences: Ints
    marked: Mask  # For each of the sentences.


def in_tokens(spans: list[tuple[int, int]], wording: TokensAndWords) -> Ints:
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    return np.c_[
        np.searchsorted(wording.offsets[:, 1], starts, side="right"),
        np.searchsorted(wording.offsets[:, 0], ends),
    ]


def shared(windows: Ints, spans: Ints) -> Ints:
    """Returns how many tokens each window (a row) shares with each span (a column)."""
    return (np.minimum(windows[:, 1:], spans[:, 1]) - np.maximum(windows[:, :1], spans[:, 0])).clip(0)


def holds(windows: Ints, spans: Ints) -> Mask:
    """Returns whether each window holds over half of each span."""
    return 2 * shared(windows, spans) > np.diff(spans)[:, 0]


def label_windows(
    contracts: list[tuple[MarkedContract, Tokenised]],
    tokenizer: Tokenizer,
    clause: str,
    size: int,
    stride: int = 0,
) -> tuple[list[Windows], int]:
    """Returns labelled windows and the stride, which comes from the longest mark unless it is given."""

    def of_clause(marks: tuple[MarkedSpan, ...], wording: TokensAndWords) -> Ints:
        return in_tokens([(mark.start, mark.end) for mark in marks if mark.clause == clause], wording)

    def touching(text: Tokenised, marks: tuple[MarkedSpan, ...]) -> Mask:
        touched = (i for m in marks if m.clause == clause for i in overlapping(text.chunks, m.start, m.end))
        return np.isin(np.arange(len(text.chunks)), list(touched))

    wordings = [read_words(text, tokenizer) for _, text in contracts]
    marks = [of_clause(x.marks, wording) for (x, _), wording in zip(contracts, wordings, strict=True)]
    stride = stride or stride_for(size, int(np.diff(np.concatenate(marks)).max(initial=1)))
    labelled = []
    for (example, text), wording, own in zip(contracts, wordings, marks, strict=True):
        spans = cut(len(wording.offsets), size, stride)
        positive = holds(spans, own).sum(axis=1) > 0
        marked = touching(text, example.marks)
        # Text that nobody has decided on is no negative.
        known = positive | ~shared(spans, of_clause(example.unsure, wording)).any(axis=1)
        sure = marked | ~touching(text, example.unsure)
        labelled.append(
            Windows(text, wording, own, spans[known], positive[known], sentences(text)[sure], marked[sure])
        )
    return labelled, stride


def informative_words(contracts: list[Windows]) -> list[str]:
    """Returns the words whose presence in a window has the highest information gain about its label."""
    seen: tuple[Counter[str], Counter[str]] = Counter(), Counter()
    for each in contracts:
        ranges = np.searchsorted(each.wording.places, each.spans).tolist()
        for (first, after), positive in zip(ranges, each.positive.tolist(), strict=True):
            seen[positive].update(set(each.wording.words[first:after]))
    words = sorted(seen[0].keys() | seen[1].keys())
    present = np.array([[counts[word] for word in words] for counts in seen])
    absent = np.bincount(np.concatenate([each.positive for each in contracts]))[:, None] - present
    # The label's own entropy is the same for every word, so the least that is left is the highest gain.
    left = sum(entr(table).sum(axis=0) - entr(table.sum(axis=0)) for table in (present, absent))
    return [words[place] for place in np.argsort(left, kind="stable")[:WORDS]]


def fit_window_filter(contracts: list[Windows], stride: int) -> WindowFilter:
    positive = np.concatenate([each.positive for each in contracts])
    marked = np.concatenate([each.marked for each in contracts])
    if positive.all() or marked.all() or not positive.any():
        raise UserError(
            "The published method needs windows that hold the clause and windows that do not, in the "
            'contracts that it learns from. Mark more or, if they are short, set a smaller "window".'
        )
    words = informative_words(contracts)

    def regress(spans: list[Ints], answers: Mask, weight: float) -> Floats:
        present = [each.wording.presence(words, own) for each, own in zip(contracts, spans, strict=True)]
        model = LogisticRegression(class_weight={0: 1, 1: weight}, solver="liblinear", max_iter=1000)
        model.fit(np.concatenate(present), answers.astype(int))
        return np.r_[model.coef_[0], model.intercept_]

    by_window = regress([each.spans for each in contracts], positive, POSITIVE_WEIGHT)
    by_sentence = regress([each.sentences for each in contracts], marked, 1)
    return WindowFilter(np.array(words), by_window, by_sentence, np.array(stride))


def filter_scores(fitted: WindowFilter, contracts: list[Windows]) -> Floats:
    return np.concatenate([fitted.score(each.wording, each.spans) for each in contracts])


def draw(positive: Mask, positives: int, negatives: int) -> Mask:
    """Samples at most so many positive and negative windows, the same ones every time."""
    order, drawn = np.random.default_rng(0).permutation(len(positive)), np.zeros(len(positive), bool)
    drawn[order[positive[order]][:positives]] = drawn[order[~positive[order]][:negatives]] = True
    return drawn
