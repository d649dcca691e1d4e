"""Reduces text to the stems of its telling words."""

import re
import unicodedata
import zlib
from functools import lru_cache

WORD = re.compile(r"[^\W_]+")
_COMMON = frozenset(
    "a an the of to in on for and or is are be been do does did can may must we us our they them their he "  # noqa: SIM905
    "his it its i you what who when how which where whom if there any have has had get gets will would shall "
    "should with by at as that this from much many long happens up out own still s t".split()
)
_Y = re.compile(r"(?<=\w{3})(?:ies|ied|y)$")
_ENDING = re.compile(r"(?<=\w{3})(?:ments?|ations?|ions?|ings?|ed|es|e|able|al|ance|(?<!s)s)$")
_STEM_LETTERS = 7


@lru_cache(maxsize=50_000)
def stem_id(word: str) -> int:
    """Returns a number that a word shares with its other forms, or 0 for a word that says nothing."""
    word = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word[:40]).casefold()))
    if not word or word in _COMMON:
        return 0
    stem = _ENDING.sub("", _Y.sub("i", word))[:_STEM_LETTERS] if word.isalpha() else word
    return zlib.crc32(stem.encode()) or 1


def stem_ids(text: str) -> list[int]:
    return [stem for word in WORD.findall(text) if (stem := stem_id(word))]
