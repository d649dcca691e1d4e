"""Works out the fewest words and paragraphs to delete and insert so that a text reads as proposed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest

from reviewer.answers.proposal import Proposal
from reviewer.matter.drafts.sequence_matching import matches
from reviewer.matter.drafts.text_diff import WORD, differences, keys_of, likeness, traits, wording_of

_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_NUMBER = re.compile(r"(?:[A-Za-z]{1,12} )?\S{1,16}\t")  # As the reader writes an automatic one.
_LAST_COUNTER = re.compile(r"\b\w{1,4}(?=[.)]?$)")
_ALIKE = 0.3  # Paragraphs less alike than this are paired only for want of a better partner.
_LOOK_AHEAD = 30  # Paragraphs among which a partner is sought, which keeps the search linear.
_CONTEXT = 12


@dataclass(frozen=True, slots=True)
class ParagraphSpan:
    start: int
    body: int  # After its automatic number, which is in the text but cannot be edited.
    end: int


@dataclass(frozen=True, slots=True)
class ReplaceWords:
    """Within one paragraph."""

    paragraph: ParagraphSpan
    start: int
    end: int
    words: str


@dataclass(frozen=True, slots=True)
class DeleteParagraph:
    paragraph: ParagraphSpan


@dataclass(frozen=True, slots=True)
class InsertParagraphs:
    paragraph: ParagraphSpan  # One that stays, and whose style they take.
    texts: tuple[str, ...]
    before: bool = False


Step = ReplaceWords | DeleteParagraph | InsertParagraphs


def paragraphs_under(paragraphs: Sequence[ParagraphSpan], proposal: Proposal) -> range:
    """Returns the indexes of the paragraphs that a proposal touches."""
    first = max(bisect_right(paragraphs, proposal.start, key=lambda each: each.start) - 1, 0)
    last = bisect_left(paragraphs, proposal.end, key=lambda each: each.end)
    return range(first, min(max(first, last) + 1, len(paragraphs)))


def plan(text: str, paragraphs: Sequence[ParagraphSpan], proposals: Sequence[Proposal]) -> list[Step]:
    """Returns the steps, in order, for proposals that lie in order and apart within these paragraphs."""
    pieces, at = [], paragraphs[0].start
    for proposal in proposals:
        pieces += [text[at : proposal.start], proposal.wording]
        at = proposal.end
    old = [text[each.start : each.end] for each in paragraphs]
    numbers = [text[each.start : each.body] for each in paragraphs]
    new = _paragraphs_of("".join(pieces) + text[at : paragraphs[-1].end], old)
    # What is left of a numbered paragraph whose words were all struck out.
    bare = {number.strip() for number, each in zip(numbers, paragraphs, strict=True) if each.body < each.end}
    new = [each for each in new if each not in bare]
    steps: list[Step] = []
    waiting: list[str] = []
    kept: ParagraphSpan | None = None

    def insert(beside: ParagraphSpan, before: bool) -> None:
        if waiting:
            number = text[beside.start : beside.body]
            steps.append(InsertParagraphs(beside, tuple(_new_item(x, number) for x in waiting), before))
            waiting.clear()

    for i, j in _pairs(old, new):
        if i is None:
            waiting.append(new[j])  # type: ignore[index]
        elif j is None:
            steps.append(DeleteParagraph(paragraphs[i]))
        else:
            insert(kept or paragraphs[i], before=kept is None)
            kept = paragraphs[i]
            steps += _word_changes(text, kept, _unnumbered(new[j], numbers[i]))
    if kept:
        insert(kept, before=False)
    return steps


def _paragraphs_of(text: str, old: Sequence[str]) -> list[str]:
    """Splits at blank lines, except those that the old paragraphs had inside them as typed line breaks."""
    inner = {side for each in old for gap in _BLANK_LINE.finditer(each) for side in _sides(each, gap)}
    found, at = [], 0
    for gap in _BLANK_LINE.finditer(text):
        if inner.isdisjoint(_sides(text, gap)):
            found.append(text[at : gap.start()])
            at = gap.end()
    return [words for each in (*found, text[at:]) if (words := each.strip())]


def _sides(text: str, gap: re.Match[str]) -> tuple[str, str]:
    return text[max(gap.start() - _CONTEXT, 0) : gap.end()], text[gap.start() : gap.end() + _CONTEXT]


def _unnumbered(words: str, number: str) -> str:
    """Returns a paragraph's words without the number that Word will supply."""
    if not number:
        return words
    if words.startswith(number) or words == number.strip():
        return words[len(number) :].lstrip()
    return words[found.end() :].lstrip() if (found := _NUMBER.match(words)) else words


def _new_item(words: str, number: str) -> str:
    """Returns a new paragraph's words, without a typed number such as "(c)" beside Word's own "(b)"."""
    typed, _, rest = words.partition(" ")
    own, other = (_LAST_COUNTER.sub("", each.strip()) for each in (number, typed[:_CONTEXT]))
    counts_alike = any(map(str.isdigit, number)) == any(map(str.isdigit, typed))  # "(12)" is no "(c)".
    is_number = counts_alike and own == other != "" and (own != "." or typed[:-1].isdigit())
    return rest.lstrip() if rest and is_number else _unnumbered(words, number)


def _pairs(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int | None, int | None]]:
    """Yields each old paragraph's index with its new form's, in order. None is a deletion or insertion."""
    keys = [[wording_of(_unnumbered(each, "\t")) for each in side] for side in (old, new)]
    i = j = 0
    for a, b, size in (*matches(*keys), (len(old), len(new), 0)):
        for x, y in (*_alike(old, new, range(i, a), range(j, b)), (a, b)):
            yield from zip_longest(range(i, x), range(j, y))
            if x < a:
                yield x, y
            i, j = x + 1, y + 1
        yield from zip(range(a, a + size), range(b, b + size), strict=True)
        i, j = a + size, b + size


def _alike(old: Sequence[str], new: Sequence[str], rows: range, columns: range) -> Iterator[tuple[int, int]]:
    """Yields pairs of paragraphs, in order, each of which is more like the other than any later one."""
    ours, theirs = {i: traits(old[i]) for i in rows}, {j: traits(new[j]) for j in columns}
    free = columns.start
    for i in rows:
        near = range(free, min(free + _LOOK_AHEAD, columns.stop))
        score, back = max(((likeness(ours[i], theirs[j]), -j) for j in near), default=(0, 0))
        rivals = range(i + 1, min(i + _LOOK_AHEAD, rows.stop))
        if score >= _ALIKE and all(likeness(ours[k], theirs[-back]) <= score for k in rivals):
            yield i, -back
            free = 1 - back


def _word_changes(text: str, paragraph: ParagraphSpan, new: str) -> Iterator[ReplaceWords]:
    """Yields what differs. Words that differ only in their quotes, dashes or kind of space are left alone."""
    before, after = list(WORD.finditer(text, paragraph.body, paragraph.end)), list(WORD.finditer(new))
    at, new_at = paragraph.body, 0
    shared = [
        (before[i + n].span(), after[j + n].span())
        for same, i, i_end, j, _ in differences(keys_of(before), keys_of(after))
        if same
        for n in range(i_end - i)
    ]
    for (start, end), (new_start, new_end) in (*shared, ((paragraph.end,) * 2, (len(new),) * 2)):
        gone, come = text[at:start], new[new_at:new_start]
        if gone != come and not (gone.isspace() and come.isspace()):
            head = _shared_space(gone, come)
            tail = _shared_space(gone[head:][::-1], come[head:][::-1])
            yield ReplaceWords(paragraph, at + head, start - tail, come[head : len(come) - tail])
        at, new_at = end, new_end


def _shared_space(one: str, other: str) -> int:
    pairs = zip(one, other, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1] and pair[0].isspace(), pairs))
