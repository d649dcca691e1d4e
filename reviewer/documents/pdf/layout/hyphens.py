"""Tells a hyphen that belongs to a word from one that only breaks it. The document's own spelling decides."""

import re
from collections.abc import Iterable
from functools import cached_property

from reviewer.documents.pdf.glyphs import SOFT_HYPHEN

_EDGES = "\"'“”‘’()[].,;:!?"
_HYPHENS = ("-", SOFT_HYPHEN)
_HEAD = re.compile(r"[^\W_]*$")
_TAIL = re.compile(r"[^\W_]*")
_PREFIXES = {
    "non",
    "self",
    "third",
    "cross",
    "well",
    "know",
    "then",
    "one",
    "two",
    "three",
    "twenty",
    "thirty",
    "forty",
}
_SUFFIXES = {
    "free",
    "party",
    "based",
    "up",
    "off",
    "term",
    "time",
    "day",
    "month",
    "year",
    "owned",
    "specific",
    "related",
}


class Spelling:
    def __init__(self, pages: Iterable[list[str]]) -> None:
        self._pages = list(pages)

    @cached_property
    def _known(self) -> set[str]:
        known: set[str] = set()
        for texts in self._pages:
            words = set(texts)
            # The two ends of a broken word are no evidence of anything.
            if any(word.endswith(_HYPHENS) for word in words):
                words = {
                    word
                    for before, word in zip([" ", *texts], texts, strict=False)
                    if not before.endswith(_HYPHENS)
                }
            known |= words
        return {word.strip(_EDGES).lower() for word in known}

    def keeps_hyphen(self, before: str, after: str) -> bool:
        head, tail = _HEAD.search(before[-40:])[0], _TAIL.match(after)[0]  # type: ignore[index]
        if not (head.isalpha() and tail.isalpha()) or (tail[0].isupper() and not head.isupper()):
            return bool(head and tail)
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self._known or head + tail in self._known:
            return f"{head}-{tail}" in self._known
        if head in _PREFIXES or tail in _SUFFIXES or len(head) == 1 or "-" in before + after[:-1]:
            return True
        return len(head) > 2 and len(tail) > 2 and head in self._known and tail in self._known

    def mend(self, word: str) -> str:
        """Returns the word with its soft hyphens resolved. Some fonts call every hyphen soft."""
        mended, *parts = word.split(SOFT_HYPHEN)
        for part in parts:
            mended += ("-" if self.keeps_hyphen(mended, part) else "") + part
        return mended or "-"

    def wrap(self, before: str, after: str) -> tuple[str, str]:
        """Returns what a line's last word becomes, and what goes between it and the next line's first."""
        if len(before) > 1 and before[-1] == "–" and before[-2].isdigit():
            return before, ""
        if len(before) < 2 or not before.endswith(_HYPHENS) or not before[-2].isalnum():
            return before, " "
        if after in ("and", "or", "and/or", "to"):  # As in "pre- and post-closing".
            return before[:-1] + "-", " "
        hyphen = self.keeps_hyphen(before[:-1], after) or not after[0].isalnum()
        return before[:-1] + ("-" if hyphen else ""), ""
