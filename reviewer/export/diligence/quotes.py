"""Quotes whole provisions with their lead-ins, and cites them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from reviewer.answers.answer import Span
from reviewer.answers.segments import segment_at
from reviewer.documents.document import Document
from reviewer.export.scope import ExportedContract
from reviewer.matter.wording import excerpt

GAP = "[…]"
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_EXTRACT = 280  # Characters.
_LEADS_IN = (":", "—", "–", ":-")


@dataclass(frozen=True)
class Quote:
    words: str = ""  # A paragraph to a line.
    section: str = ""  # With its page: "§ 9.2, p. 7". Several are parted by semicolons.
    extract: str = ""  # The start of the first passage itself, where there is no room for more.


def cite(contract: ExportedContract, start: int, end: int) -> str:
    """Returns a passage's section and pages: "§ 9.2, p. 7"."""
    section, first, last = contract.where_is(start, end)
    pages = "" if first is None else f"p. {first}" if first == last else f"pp. {first}–{last}"
    if section.startswith("“"):  # An unnumbered heading, which is often the contract's own long title.
        section = "" if pages else f"{excerpt(section[:-1], 24)}”"
    return ", ".join(filter(None, [section, pages]))


def quote_of(contract: ExportedContract, spans: Iterable[Span]) -> Quote:
    """Returns the whole provisions that hold these spans, in reading order, and where the spans are."""
    document, ordered = contract.document, sorted({span for span in spans if span[0] < span[1]})
    if document is None:
        return Quote()
    stretches: list[Span] = []
    for start, end in sorted(each for span in ordered for each in _with_lead_in(document, *span)):
        if stretches and start <= stretches[-1][1]:
            stretches[-1] = stretches[-1][0], max(end, stretches[-1][1])
        else:
            stretches.append((start, end))
    words = f"\n{GAP}\n".join(_tidy(document.text[start:end]) for start, end in stretches)
    places = dict.fromkeys(filter(None, (cite(contract, *span) for span in ordered)))
    extract = excerpt(document.text[ordered[0][0] : ordered[0][1]], _EXTRACT) if ordered else ""
    return Quote(words, "; ".join(places), extract)


def _with_lead_in(document: Document, start: int, end: int) -> list[Span]:
    """Returns a span's provisions, and the lead-in of each list that was too long to be one provision."""
    first, last = _provision_at(document, start)[0], _provision_at(document, end - 1)[1]
    spans, sections = [(first, last)], document.sections
    for section, following in pairwise(sections):
        if section.start >= first:
            break
        own_words = document.text[section.body : following.start].rstrip() if start < section.end else ""
        if following.start <= first and own_words.endswith(_LEADS_IN):
            spans.append((_provision_at(document, section.body + len(own_words) - 1)[0], following.start))
    return spans


def _provision_at(document: Document, offset: int) -> Span:
    return segment_at(document, offset).provisions_around(offset, offset + 1)


def _tidy(words: str) -> str:
    return "\n".join(filter(None, (" ".join(each.split()) for each in _BLANK_LINE.split(words))))
