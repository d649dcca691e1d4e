"""Matches findings to marked clauses, and computes precision and recall."""

import re

import numpy as np

from reviewer.cascade.tokens import Floats, Mask

_DROPPED = str.maketrans("/", " ", ".,;:")
_LETTERS = re.compile(r"\w")


def matches(found: list[str], marked: list[str], separator: str | None = None) -> Mask:
    """Returns whether each finding (a row) shares half of all its words with each mark: CUAD's rule."""
    ours, theirs = (
        [set(q.lower().translate(_DROPPED).split(separator)) for q in quotes] for quotes in (found, marked)
    )
    table = [[2 * len(a & b) >= len(a | b) for b in theirs] for a in ours]
    return np.array(table, bool).reshape(len(found), len(marked))


def found_at(text: str, spans: list[tuple[int, int]], scores: Floats, marks: list[tuple[int, int]]) -> Floats:
    """Returns each mark's highest threshold at which half of it, or of a repeat of it, is highlighted."""
    same = matches([text[a:b] for a, b in spans], [text[a:b] for a, b in marks])
    thresholds = np.zeros(len(marks), np.float32)
    for place, (start, end) in enumerate(marks):
        letters = np.array([m.start() for m in _LETTERS.finditer(text, start, end)] or [start])
        cover = np.zeros(len(letters), np.float32)
        for (low, high), score in zip(spans, scores, strict=True):
            if low < end and high > start:
                cover[(letters >= low) & (letters < high)] = score
        quote = text[start:end].lower()
        repeats = [
            s
            for (a, b), s, hit in zip(spans, scores, same[:, place], strict=True)
            if hit and _within(quote, text[a:b].lower())
        ]
        thresholds[place] = max([np.sort(cover)[len(cover) // 2], *repeats])
    return thresholds


def _within(one: str, other: str) -> bool:
    shorter, longer = sorted(("".join(_LETTERS.findall(quote)) for quote in (one, other)), key=len)
    return shorter in longer


def curve(right: Floats, wrong: Floats) -> tuple[np.ndarray, np.ndarray]:
    """Returns each recall, and the best precision at that recall or above.

    `right` has each mark's best matching score, 0 if it has none. `wrong` has the scores that match no mark.
    """
    hits = np.sort(right[right > 0])[::-1]
    true = np.arange(1, len(hits) + 1)
    false = len(wrong) - np.searchsorted(np.sort(wrong), hits)
    return true / max(len(right), 1), np.maximum.accumulate((true / (true + false))[::-1])[::-1]


def summary(right: Floats, wrong: Floats) -> dict[str, float]:
    recall, precision = curve(right, wrong)
    return {
        "aupr_strict": float(precision.sum() / max(len(right), 1)),
        **{f"p{level}_strict": float(precision[recall >= level / 100].max(initial=0)) for level in (80, 90)},
    }
