"""When two passages say the same, how alike they are, and the redline from one to the other."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from reviewer.documents.document import Section
from reviewer.matter.drafts.sequence_matching import matches

WORD = re.compile(r"[\w\u0300-\u036f]+(?:[.,][0-9]+|['’]\w+)*|\S")

# What differs between two typesettings of the same words. Capitals do not: they mark defined terms.
_TYPOGRAPHY = str.maketrans(
    dict(zip("“”„‘’‐‑–—", '"""\'\'----', strict=True)) | {"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff"}
)
_NUMBER = re.compile(r"(?:(?:section|article|clause)\s+|§\s*)?\(?\w+(?:\.\w+)*[.):]?\s+", re.IGNORECASE)
_LONG = 20_000  # Characters.


class Run(NamedTuple):
    kind: Literal["plain", "deleted", "inserted", "found"]
    text: str


def words_of(text: str) -> list[str]:
    """Returns the words of a text, with each punctuation mark as a word of its own."""
    if len(text) > _LONG and "\n" in text:  # One search of it all would hold the GIL, and stall the window.
        return [word for line in text.split("\n") for word in words_of(line)]
    return WORD.findall(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY))


def wording_of(text: str) -> str:
    """Returns a key that two passages share if they differ only in spacing and typography."""
    joined = " ".join(words_of(text))
    return hashlib.sha256(joined.encode("utf-8", "surrogatepass")).hexdigest()[:32]


def after_number(text: str, section: Section) -> int:
    """Returns where a section's words start, after its number, which changes between drafts."""
    number = _NUMBER.match(text, section.start, section.body) if section.number else None
    return number.end() if number else section.start


def traits(text: str) -> frozenset[object]:
    words = re.findall(r"\w+", text.casefold())
    return frozenset((*words, *pairwise(words)))


def likeness(one: frozenset[object], other: frozenset[object]) -> float:
    """Returns a similarity from 0 to 1. It orders passages, and never shows that two are the same."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def redline(old: str, new: str) -> tuple[Run, ...]:
    before, after = list(WORD.finditer(old)), list(WORD.finditer(new))
    runs = []
    for same, i, i_end, j, j_end in differences(keys_of(before), keys_of(after)):
        if not same and i < i_end:
            runs.append(Run("deleted", _spaced(old, before[i:i_end])))
        if j < j_end:
            runs.append(Run("plain" if same else "inserted", _spaced(new, after[j:j_end])))
    return tuple(runs)


def differences(old: Sequence[str], new: Sequence[str]) -> list[tuple[bool, int, int, int, int]]:
    """Returns stretches that are the same or not, with their starts and ends in the old and new words."""
    stretches: list[tuple[bool, int, int, int, int]] = []
    i = j = 0
    for a, b, size in matches(old, new):
        changed = (a, b) != (i, j)
        # A stray "the" or comma between two changes would cut them into confetti.
        stray = len("".join(old[a : a + size])) <= 6 and (a + size, b + size) != (len(old), len(new))
        if changed and stray:
            continue
        if changed:
            stretches.append((False, i, a, j, b))
        i, j = a + size, b + size
        stretches.append((True, a, i, b, j))
    if (i, j) != (len(old), len(new)):
        stretches.append((False, i, len(old), j, len(new)))
    return stretches


def keys_of(words: list[re.Match[str]]) -> list[str]:
    """Returns each word as it is compared."""
    return [word[0] if word[0].isascii() else "".join(words_of(word[0])) for word in words]


def _spaced(text: str, words: list[re.Match[str]]) -> str:
    """Returns the words on one line, with any space that stands ahead of them."""
    start = words[0].start()
    return " " * text[max(start - 1, 0) : start].isspace() + " ".join(text[start : words[-1].end()].split())
