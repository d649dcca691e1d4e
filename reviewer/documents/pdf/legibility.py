"""Tells language from the nonsense of a broken font or of failed OCR."""

import re
from collections.abc import Sequence

from reviewer.documents.pdf.english import is_english

_COMMON = frozenset(
    """
    a about after against agreement all also an and any are as at be been before between but by can company
    contract date day days do each for from had has have he her here his i if in including into is it its
    law made may more must name no not of on one only or other our out page party parties per said section
    services shall she should so such term terms than that the their them then there these they this time
    title to under up upon us use was we were when where which who will with within without would written
    you your
    """.split()  # noqa: SIM905
)
_EDGES = "\"'“”‘’„«»()[]{}.,;:!?*_-–—…•/"
_NUMBER = re.compile(r"[$£€#§]?\d[\d.,:/–-]*(\(\w{1,4}\)?)*(%|st|nd|rd|th|[A-Za-z])?")
_LETTERS = re.compile(r"[^\W\d_]+")
_LONG = re.compile(r"[^\W\d_]{5,}")
_PARTS = re.compile(r"[-–—/'’.@&_\xad]+|(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_VOWEL = re.compile("[aeiouyà-ɏḀ-ỿ]")
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u1f00-\u1fff\u3000-\ud7ff\ufb1d-\uffef]")
_UNSPEAKABLE = re.compile(r"[b-df-hj-np-tv-xz]{6}|(.)\1\1|q[^u]|[jvqx][bdfgjkmqvwxz]")
UNKNOWN = re.compile("[\ufffd\ue000-\uf8ff]")  # What stands for a glyph with no known meaning.


def is_legible(word: str) -> bool:
    """Returns whether it has the shape of a number or of a word, in any language."""
    word = word.strip(_EDGES)
    if word.lower() in _COMMON or _NUMBER.fullmatch(word):
        return True
    if not word.isascii() and 2 * len(_OTHER_SCRIPT.findall(word)) > len(word):
        return True
    parts = _PARTS.split(word)
    letters = "".join(parts).lower()
    return (
        len(letters) > 2
        and letters.isalpha()
        and all(part[1:] == part[1:].lower() or part.isupper() for part in parts)
        and bool(_VOWEL.search(letters))
        and not _UNSPEAKABLE.search(letters)
    )


def legible_share(words: Sequence[str]) -> float:
    """Returns the share of characters that are in legible words. Rules and leaders do not count."""
    sizes = [len(word.strip(_EDGES + "☐☒=$&|")) for word in words]
    good = sum(size for size, word in zip(sizes, words, strict=True) if size and is_legible(word))
    return good / sum(sizes) if any(sizes) else 1.0


def makes_sense(line: Sequence[str]) -> bool:
    """Returns whether OCR's words are real. The test is strict, for places that may have none."""
    return legible_share(line) > 0.75 and any(
        is_legible(word) and (len(word) > 3 or (_NUMBER.fullmatch(word) and len(word) > 2)) for word in line
    )


def common_share(words: Sequence[str]) -> float:
    """Returns the share of common English words: about 0.45 in prose, and next to nothing in nonsense."""
    return sum(map(_COMMON.__contains__, words)) / max(1, len(words))


def english_share(words: Sequence[str]) -> float:
    """Returns the share of the longer words that are English. Most short runs of letters spell something."""
    long = _LONG.findall(" ".join(words))
    return sum(map(is_english, long)) / max(1, len(long))


def is_often_misspelt(words: Sequence[str]) -> bool:
    """Returns whether more words are misspelt than on a clean page, as under a streak or a watermark.

    Only those in lower case count, since names are in no dictionary.
    """
    long = _LONG.findall(" ".join(word for word in words if word[:1].islower()))
    return sum(not is_english(word) for word in long) > max(6, 0.05 * len(long))


def is_foreign(words: Sequence[str]) -> bool:
    """Returns whether the words are in another language, or badly misread.

    A few names can make up much of a line, but not of a page.
    """
    count = len(_LONG.findall(" ".join(words)))
    if count > 2 and english_share(words) < (0.5 if count < 12 else 0.75):
        return True
    # What OCR makes of a blur is mostly scraps.
    runs = _LETTERS.findall(" ".join(words).lower())
    sound = sum(
        len(run) for run in runs if (len(run) > 1 and run in _COMMON) or (len(run) > 4 and is_english(run))
    )
    return len(runs) > 5 and sound < 0.4 * sum(map(len, runs))


def merit(words: Sequence[str]) -> float:
    """Returns a score by which to choose between two readings of the same page."""
    total = 0.0
    for word in words:
        bare = word.strip(_EDGES)
        if not is_legible(word):
            total -= len(bare) / 2
        elif (len(bare) > 1 and bare.lower() in _COMMON) or english_share([bare]) == 1:
            total += 3 * len(bare)
        else:
            total += len(bare) if len(bare) > 2 else 0
    return total
