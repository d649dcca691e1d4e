"""Finds words however they were typed: in any case, quote style, spacing or ligature."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from reviewer.documents.document import Aside, Document
from reviewer.documents.structure.citations import searchable_asides

_ALIKE = str.maketrans("‘’‚‛`“”„‟«»‐‑‒–—−", '\'\'\'\'\'""""""------')
_STEP = 50_000  # Characters folded at a time, so that the interface's thread gets its turns.


@dataclass(frozen=True, eq=False)
class Matches:
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.starts)

    def span(self, index: int) -> tuple[int, int]:
        return int(self.starts[index]), int(self.ends[index])

    def touching(self, start: int, end: int) -> list[tuple[int, int]]:
        first, last = self.ends.searchsorted(start, side="right"), self.starts.searchsorted(end)
        return [self.span(index) for index in range(first, last)]


NO_MATCHES = Matches(np.zeros(0, np.int64), np.zeros(0, np.int64))


@cache
def _fold(character: str) -> str:
    if character.isspace():
        return " "
    parts = unicodedata.normalize("NFKD", character.casefold()).casefold().translate(_ALIKE)
    return "".join(part for part in parts if unicodedata.category(part) not in ("Cf", "Mn", "Cs"))


class Folded:
    """A text reduced to what a search compares, with the way back to its offsets."""

    def __init__(self, text: str) -> None:
        codes, origins = [np.zeros(0, "<u4")], [np.zeros(0, np.int64)]
        for at in range(0, len(text), _STEP):
            parts = list(map(_fold, text[at : at + _STEP]))
            codes.append(np.frombuffer("".join(parts).encode("utf-32-le"), "<u4"))
            origins.append(np.repeat(np.arange(at, at + len(parts)), list(map(len, parts))))
        folded = np.concatenate(codes)
        keep = folded != ord(" ")
        keep[1:] |= keep[:-1].copy()
        self.text = folded[keep].tobytes().decode("utf-32-le")
        self._origins = np.concatenate(origins)[keep]

    def find(self, query: str) -> Matches:
        wanted = Folded(query).text.strip()
        if not wanted:
            return NO_MATCHES
        found = np.fromiter((match.start() for match in re.finditer(re.escape(wanted), self.text)), np.int64)
        return Matches(self._origins[found], self._origins[found + len(wanted) - 1] + 1)


class Searchable:
    """A document's text, and its headers, footers and comments, ready to be searched."""

    def __init__(self, document: Document) -> None:
        self._text = Folded(document.text)
        self._asides = [(each, Folded(each.text).text) for each in searchable_asides(document).values()]

    def find(self, query: str) -> tuple[Matches, list[Aside]]:
        """Returns the matches in the text, and the asides that hold the words."""
        wanted = Folded(query).text.strip()
        return self._text.find(query), [aside for aside, text in self._asides if wanted and wanted in text]
