"""Turns the network's probabilities for a line into words, preferring English ones where it is in doubt."""

import re
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from reviewer.documents.pdf.english import is_english
from reviewer.documents.pdf.legibility import common_share

_SURE = 0.9  # A word whose every step is likelier than this is taken as it stands.
_POSSIBLE, _CHOICES = 0.01, 4  # The characters that are tried at each step.
_SPELLINGS = 10  # That are kept at each step.
_PREFERENCE = 30  # An English word beats a spelling that is up to so many times as likely.
_ITEM = re.compile(r"\(?(?:[a-z]|[ivx]{2,5})\)|[a-z]\.")
_PLAIN = re.compile(r"[\"'“‘(\[]*([^\W\d_]{2,40})(?:['’]s)?[\"'”’)\].,;:]*")


def spell(answer: NDArray[np.float32], alphabet: list[str]) -> list[tuple[str, int]]:
    """Returns each word with the step of the space after it, or none if the line is not writing.

    `answer` has a row for each step. A character may last for several, and "" parts it from its double.
    """
    best = answer.argmax(axis=1)
    doubts = np.cumsum(answer[np.arange(len(best)), best] < _SURE).tolist()
    steps = np.flatnonzero((np.diff(best, prepend=-1) != 0) & (best != alphabet.index(""))).tolist()
    letters = "".join([alphabet[code] for code in best[steps].tolist()])
    if not letters.strip() or _is_guesswork(answer, alphabet, letters.replace(" ", "")):
        return []
    words = []
    for word in re.finditer(r"\S+", letters):
        text, (first, end) = word[0], word.span()
        start, stop = steps[first - 1] if first else 0, steps[end] if end < len(steps) else len(best)
        if doubts[stop - 1] > doubts[start] and _is_wordlike(text) and not _is_word(text):
            text = _likeliest(answer[start:stop], alphabet) or text
        words.append((text, stop))
    return words


def _is_guesswork(answer: NDArray[np.float32], alphabet: list[str], text: str) -> bool:
    """Returns whether a line is likelier to be a tick box, a scrawl or a letter on its side than writing."""
    nothing = alphabet.index("")
    written = answer[~np.isin(answer.argmax(axis=1), (nothing, alphabet.index(" ")))]
    confidence = (written.max(axis=1) / (1 - written[:, nothing])).mean()
    return bool(confidence < (0.8 if len(text) < 4 and not any(map(str.isdigit, text)) else 0.5))


def _is_word(text: str) -> bool:
    """Returns whether it is an English word, with any punctuation, or the label of an item in a list."""
    if _ITEM.fullmatch(text):
        return True
    if not (plain := _PLAIN.fullmatch(text)) or not (plain[1][1:].islower() or plain[1].isupper()):
        return False
    # The list of words has nearly every pair of letters.
    return is_english(plain[1]) if len(plain[1]) > 2 else bool(common_share([plain[1].lower()]))


def _is_wordlike(text: str) -> bool:
    """Returns whether it may be a misread word. A figure is never respelt."""
    return any(map(str.isalpha, text)) and sum(map(str.isdigit, text)) < 2


def _likeliest(answer: NDArray[np.float32], alphabet: list[str]) -> str:
    """Returns the best spelling of one word, by a beam search."""
    paths = {("", ""): 1.0}  # By the text so far, and the character of the last step.
    for row, codes in zip(answer, answer.argsort(axis=1)[:, -_CHOICES:].tolist(), strict=True):
        choices = [(alphabet[code].strip(), float(row[code])) for code in codes if row[code] > _POSSIBLE]
        longer: dict[tuple[str, str], float] = defaultdict(float)
        for (text, last), chance in paths.items():
            for character, likelihood in choices:
                longer[text if character == last else text + character, character] += chance * likelihood
        paths = dict(sorted(longer.items(), key=lambda path: -path[1])[:_SPELLINGS]) or paths
    totals: dict[str, float] = defaultdict(float)
    for (text, _), chance in paths.items():
        totals[text] += chance
    return max(totals, key=lambda text: totals[text] * (_PREFERENCE if _is_word(text) else 1))
