"""What a search or a question returns, and how a passage is excerpted."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from reviewer.answers.answer import Span
from reviewer.answers.asking.words import WORD, stem_id, stem_ids
from reviewer.matter.drafts.text_diff import Run
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.search.index import IndexedParagraph
from reviewer.matter.search.query import Term, marked, spans_of

_LEAD = 50  # Characters shown ahead of the match.
_SHOWN = 600
_TERMS_WEIGHED = 8


@dataclass(frozen=True)
class Hit:
    file: FileEntry
    start: int  # Of the most telling words that match, or of the passage that is near in meaning.
    end: int
    place: str
    excerpt: tuple[Run, ...]
    aside: int | None = None  # Its number in `Document.asides`. Then the offsets are into that.
    remark: str = ""  # Such as "loose match".


Reader = Callable[[int, int], Future[list[Hit | None]]]


@dataclass(frozen=True)
class Results:
    passages: int
    contracts: int
    unsearched: tuple[tuple[FileEntry, str], ...]  # With the reason.
    # Those from one number up to another. There can be far too many to read at once.
    read: Reader
    by_meaning: int = 0  # How many of a search's passages, at the end, lack some of its words.
    preparing: int = 0  # Contracts that cannot be searched by meaning yet.
    best_score: float = 0


def word_hit(file: FileEntry, paragraph: IndexedParagraph, terms: Sequence[Term]) -> Hit:
    """Returns the hit for a paragraph, shown from the term that it has least often."""
    text = paragraph.text
    by_term = filter(None, (spans_of([term], text) for term in terms[:_TERMS_WEIGHED]))
    rarest = min(by_term, key=lambda spans: (len(spans), spans[0][0] - spans[0][1]), default=[(0, len(text))])
    first, end = rarest[0]
    start = (text.find(" ", first - _LEAD, first) + 1 or first) if first > _LEAD else 0
    excerpt = _excerpt(text, spans_of(terms, text), start, cut=start > 0)
    return Hit(
        file, paragraph.start + first, paragraph.start + end, paragraph.place, excerpt, paragraph.aside
    )


def meaning_hit(file: FileEntry, passage: IndexedParagraph, sentence: Span, query: str, remark: str) -> Hit:
    """Returns the hit for a passage, shown from its closest sentence, with the query's words marked."""
    wanted, text = set(stem_ids(query)), passage.text
    spans = [word.span() for word in WORD.finditer(text) if stem_id(word[0]) in wanted]
    start = sentence[0] - passage.start
    excerpt = _excerpt(text, spans, start, cut=text[start : start + 1].islower())
    return Hit(file, passage.start, passage.start + len(text), passage.place, excerpt, None, remark)


def _excerpt(text: str, spans: Sequence[Span], start: int, cut: bool) -> tuple[Run, ...]:
    shown = [(max(a - start, 0), b - start) for a, b in spans if start < b and a < start + _SHOWN]
    return (Run("plain", "…"),) * cut + marked(text[start : start + _SHOWN], shown)
