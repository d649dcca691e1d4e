"""The edits that turn one whole text into another: found by sentence, then by paragraph, then by word."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviewer.matter.drafts.alignment import DraftSentence, Span, sentences_of, unshared
from reviewer.matter.drafts.sequence_matching import matches
from reviewer.matter.drafts.text_diff import WORD, differences, keys_of, likeness, traits, words_of

_AUTOMATIC_NUMBER = re.compile(
    r"^(?:\(?(?:\d{1,3}(?:\.\d{1,3}){0,8}|[a-zA-Z]|[ivx]{1,6})[.)]|\d{1,3}(?:\.\d{1,3}){2,8}|[•●○◦▪■‣·–o-])\t",
    re.MULTILINE,
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_ALIKE = 0.35
_LOOK_AHEAD = 30  # Paragraphs among which a partner is sought, which keeps the search linear.


class TextEdit(NamedTuple):
    """Words that differ. A span is empty in the text that has none, and stands after the words before."""

    old: Span
    new: Span


def without_list_numbers(text: str) -> str:
    """Returns the text with spaces for the numbers and bullets that Word gives to the items of a list."""
    return _AUTOMATIC_NUMBER.sub(lambda number: " " * len(number[0]), text)


def squeezed(text: str) -> str:
    """Returns what two texts share if they differ only in spacing and typography."""
    return "".join(words_of(text))


def differing_stretches(old: str, new: str) -> Iterator[TextEdit]:
    """Yields what lies between the sentences that both texts have, wherever that holds any words."""
    before, after = list(sentences_of(old)), list(sentences_of(new))
    shared = matches([each.words for each in before], [each.words for each in after])
    for i, i_end, j, j_end in unshared(shared, len(before), len(after)):
        yield TextEdit(_gap(before, i, i_end, len(old)), _gap(after, j, j_end, len(new)))


def edits_between(old: str, new: str) -> list[TextEdit]:
    """Returns the edits in order. Spacing, paragraph breaks and typography do not count."""
    edits = []
    for stretch in differing_stretches(old, new):
        found = _word_edits(old, new, stretch)
        if found and len(pairs := list(_paragraph_pairs(old, new, stretch))) > 1:
            paired = [edit for pair in pairs for edit in _word_edits(old, new, pair)]
            # Pairing keeps a new paragraph apart from its neighbour, but misleads where one was only split.
            if _size(paired) <= 1.3 * _size(found) + 10:
                found = paired
        edits += found
    return edits


def _gap(sentences: Sequence[DraftSentence], first: int, end: int, length: int) -> Span:
    return sentences[first - 1].end if first else 0, sentences[end].start if end < len(sentences) else length


def _size(edits: Sequence[TextEdit]) -> int:
    return sum(end - start for edit in edits for start, end in edit)


def _word_edits(old: str, new: str, within: TextEdit) -> list[TextEdit]:
    before, after = list(WORD.finditer(old, *within.old)), list(WORD.finditer(new, *within.new))
    return [
        TextEdit(_span(before, i, i_end, within.old[0]), _span(after, j, j_end, within.new[0]))
        for same, i, i_end, j, j_end in differences(keys_of(before), keys_of(after))
        if not same
    ]


def _span(words: Sequence[re.Match[str]], first: int, end: int, start: int) -> Span:
    if first < end:
        return words[first].start(), words[end - 1].end()
    at = words[first - 1].end() if first else words[0].start() if words else start
    return at, at


def _paragraphs(text: str, span: Span) -> list[Span]:
    edges = [span[0], *(edge for gap in _BLANK_LINE.finditer(text, *span) for edge in gap.span()), span[1]]
    return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if text[a:b].strip()]


def _paragraph_pairs(old: str, new: str, stretch: TextEdit) -> Iterator[TextEdit]:
    """Yields each paragraph with its new form, or with an empty span if it was added or deleted."""
    before, after = _paragraphs(old, stretch.old), _paragraphs(new, stretch.new)
    alike = _alike([traits(old[a:b]) for a, b in before], [traits(new[a:b]) for a, b in after])
    i = j = 0
    for i_end, j_end in (*alike, (len(before), len(after))):
        if i_end - i == j_end - j:  # Such as the cells of a table, which share no words once changed.
            yield from map(TextEdit, before[i:i_end], after[j:j_end])
        else:
            new_at = after[j - 1][1] if j else stretch.new[0]
            yield from (TextEdit(each, (new_at, new_at)) for each in before[i:i_end])
            old_at = before[i_end - 1][1] if i_end else stretch.old[0]
            yield from (TextEdit((old_at, old_at), each) for each in after[j:j_end])
        if i_end < len(before):
            yield TextEdit(before[i_end], after[j_end])
        i, j = i_end + 1, j_end + 1


def _alike(old: Sequence[frozenset[object]], new: Sequence[frozenset[object]]) -> Iterator[tuple[int, int]]:
    """Yields the numbers of paragraphs, in order, that are more like each other than like any later one."""
    free = 0
    for i, mine in enumerate(old):
        near = range(free, min(free + _LOOK_AHEAD, len(new)))
        score, back = max(((likeness(mine, new[j]), -j) for j in near), default=(0, 0))
        if score >= _ALIKE and all(likeness(x, new[-back]) <= score for x in old[i + 1 : i + _LOOK_AHEAD]):
            yield i, -back
            free = 1 - back
