"""Cuts an NDA into sentences and list items, each with the words that lead in to it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from reviewer.answers.phrases.flat_text import LONGEST_SENTENCE, FlatText
from reviewer.documents.structure.abbreviations import sentence_goes_on

_HEADING_WORDS = 6
_LEAD_IN_WORDS = 40

_LABEL = r"(?:\(?(?:[a-zA-Z]|[ivx]{2,4}|\d\d?)\)|(?:[a-zA-Z]|[ivx]{2,4})\.|\d\d?(?:\.\d\d?){1,3}\.?|[•●▪·-])"
_ITEM = re.compile(rf"(?:and |or )?{_LABEL} ?")
# Line breaks are no guide, so that a PDF, a Word file and plain text are all cut alike.
_CUT = re.compile(
    rf""" (?:(?<=[.] )(?=[A-Z("\d•●▪·]|{_LABEL} )|(?<=[.]["')] )(?=[A-Z("\d])|(?<=: )|(?<=:- )"""
    rf"""|(?<=; )(?!and |or )|(?<=; and )|(?<=; or )|(?=[•●▪]|\((?:[a-z]|[ivx]{{2,4}})\) ))"""
)
_CITATION = re.compile(r"(?:section|clause|paragraph|article)s? (?:[\d.]{1,6} )?\Z")
_WORD = re.compile(r"[a-z]{2,}")


@dataclass(frozen=True, slots=True)
class NdaPassage:
    start: int  # In the flat text.
    end: int
    words: tuple[str, ...]
    lead_in: tuple[str, ...] = ()  # Of the list that it is in, or else the heading just before it.


def words_of(text: str) -> tuple[str, ...]:
    """Returns the words in lower case, with ligatures spelled out."""
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).lower()))


def cut_passages(flat: FlatText) -> list[NdaPassage]:
    """Returns the passages in reading order."""
    passages: list[NdaPassage] = []
    lead_in: tuple[str, ...] = ()
    heading: tuple[str, ...] = ()
    runs_on = labelled = False
    for start, end in _pieces(flat):
        piece = flat.text[start:end].rstrip()
        item = _ITEM.match(piece)
        words = words_of(piece[item.end() :] if item else piece)
        if not words:
            labelled = labelled or bool(item)
            continue
        in_list = runs_on or bool(lead_in and (item or labelled))
        passages.append(NdaPassage(start, start + len(piece), words, lead_in if in_list else heading))
        runs_on = not piece.rstrip("\"')").endswith(".")
        if piece.endswith((":", ":-")) or (runs_on and not in_list):
            lead_in = (passages[-1].lead_in + words)[-_LEAD_IN_WORDS:]
        elif not in_list:
            lead_in = ()
        heading, labelled = words if len(words) <= _HEADING_WORDS else (), False
    return passages


def _pieces(flat: FlatText) -> Iterator[tuple[int, int]]:
    cuts = (found.end() for found in _CUT.finditer(flat.text) if _is_boundary(flat, found.end()))
    for start, end in pairwise((0, *cuts, len(flat.text))):
        for part in range(start, end, LONGEST_SENTENCE):
            yield part, min(part + LONGEST_SENTENCE, end)


def _is_boundary(flat: FlatText, at: int) -> bool:
    if flat.text[at - 2 : at] == ". ":
        return not sentence_goes_on(flat.text, at - 2, at)
    return not _CITATION.search(flat.lower, max(at - 20, 0), at)
