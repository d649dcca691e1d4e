"""Two drafts of a contract, lined up sentence by sentence. Nothing here touches the disk.

A clause counts as unchanged only if the whole of its paragraph is, since a "not" or a proviso just
outside the highlighted words can reverse them. Spacing, typography and section numbers do not count.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from reviewer.cascade.facts import fact_value
from reviewer.documents.document import Document
from reviewer.documents.structure.abbreviations import sentence_goes_on
from reviewer.matter.decisions import Decision, fingerprint, mark_in
from reviewer.matter.drafts.sequence_matching import Match, matches
from reviewer.matter.drafts.text_diff import (
    WORD,
    after_number,
    differences,
    keys_of,
    likeness,
    traits,
    words_of,
)
from reviewer.matter.storage.highlights_by_type import with_section

Span = tuple[int, int]

_BREAK = re.compile(
    r"(?P<stop>[.!?][\"”’)]*)\s+(?=[\"“(\[]?[A-Z0-9])|(?<![^\S\n])[^\S\n]*+\n[^\S\n]*+\n\s*|\n"
)
_RUNS_ON = re.compile(r"(?:[,;:—–-]|\b(?:and|or))\s*$")  # The lead-in to a list governs its items.
_ALIKE = 0.35
_NEIGHBOURS = 4  # How far, in sentences, a clause's paragraph is taken to reach on each side.
_LOOKED_AT = 200  # How many of the nearest new sentences may be a rewritten one's successor.


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    words: tuple[str, ...]


@dataclass(frozen=True)
class Fate:
    kind: Literal["unchanged", "changed", "gone"]
    span: Span  # In the new draft.
    old: Span  # With the rest of its paragraph, in each draft.
    new: Span


class Draft:
    def __init__(self, document: Document) -> None:
        # With the section numbers blanked out, so that offsets still index the document.
        pieces, at = [], 0
        for section in document.sections:
            if section.start >= at:
                body = after_number(document.text, section)
                pieces += [document.text[at : section.start], " " * (body - section.start)]
                at = body
        self.text = "".join(pieces) + document.text[at:]
        self.sentences = list(_sentences(self.text))

    def holding(self, start: int, end: int) -> range:
        first = bisect_right(self.sentences, start, key=lambda each: each.end)
        return range(first, bisect_right(self.sentences, end - 1, key=lambda each: each.start))

    def widened(self, first: int, last: int, may: Callable[[int], bool] = lambda _: True) -> tuple[int, int]:
        """Returns the range of sentences with their neighbours in the same paragraph."""

        def joined(one: int) -> bool:
            return "\n" not in self.text[self.sentences[one].end : self.sentences[one + 1].start]

        for _ in range(_NEIGHBOURS):
            first -= first > 0 and joined(first - 1) and may(first - 1)
            last += last + 1 < len(self.sentences) and joined(last) and may(last + 1)
        return first, last

    def span(self, first: int, last: int) -> Span:
        return self.sentences[first].start, self.sentences[last].end

    def words(self, span: Span) -> tuple[list[re.Match[str]], list[str]]:
        found = list(WORD.finditer(self.text, *span))
        return found, keys_of(found)


class Alignment:
    def __init__(self, old: Document, new: Document) -> None:
        self._documents = old, new
        self._old, self._new = Draft(old), Draft(new)
        before, after = ([each.words for each in draft.sentences] for draft in (self._old, self._new))
        shared = matches(before, after)
        self._same = {i + n: j + n for i, j, size in shared for n in range(size)}
        self._differing = list(_between(shared, len(before), len(after)))
        # A sentence that stands once in each draft has only moved.
        counts = Counter(before), Counter(after)
        once = {words: j for j, words in enumerate(after) if counts[0][words] == counts[1][words] == 1}
        self._same |= {i: once[words] for i, words in enumerate(before) if words in once}

    def changes(self) -> Iterator[tuple[Span, Span]]:
        """Yields each stretch that differs, in the old draft and the new. One of the two may be empty."""
        for i, i_end, j, j_end in self._differing:
            old, new = _extent(self._old, i, i_end), _extent(self._new, j, j_end)
            if self._old.words(old)[1] != self._new.words(new)[1]:
                yield old, new

    def follow(self, start: int, end: int, heading: bool = False) -> Fate:
        held = self._old.holding(start, end)
        if not held or start == end:
            return Fate("gone", (0, 0), (start, end), (0, 0))
        old = self._old.span(held[0], held[-1])
        heirs = self._heirs(held[0], held[-1])
        if not heirs:
            return Fate("gone", (0, 0), old, (0, 0))
        (before, old_keys), (after, new_keys) = self._old.words(old), self._new.words(self._new.span(*heirs))
        inside = [n for n, word in enumerate(before) if word.start() < end and start < word.end()] or [0]
        first, last = _carried(inside[0], inside[-1], old_keys, new_keys)
        span = after[first].start(), after[last].end()
        if heading and (section := self._documents[1].section_at(span[0])) and span[1] <= section.body:
            span = section.start, section.body  # With its number, as a scan would have it.

        around = self._old.widened(held[0], held[-1])
        lowest, highest = self._heirs(*around) or heirs
        # A sentence that was added to the paragraph has no forebear, and may be the proviso.
        reach = self._new.widened(min(lowest, heirs[0]), max(highest, heirs[1]), self._fresh.__contains__)
        old, new = self._old.span(*around), self._new.span(*reach)
        if heading:
            old, new = with_section(self._documents[0], start, end), with_section(self._documents[1], *span)
        same = self._old.words(old)[1] == self._new.words(new)[1]
        return Fate("unchanged" if same else "changed", span, old, new)

    def _heirs(self, first: int, last: int) -> tuple[int, int] | None:
        heirs = sorted(heir for each in range(first, last + 1) if (heir := self._heir(each)) is not None)
        # One sentence of several may have been moved far off, and must not drag the highlight with it.
        near = [each for each in heirs if abs(each - heirs[len(heirs) // 2]) <= 2 * (last - first) + 10]
        return (near[0], near[-1]) if near else None

    def _heir(self, old: int) -> int | None:
        if old in self._same:
            return self._same[old]
        i, _, j, j_end = self._differing[bisect_right(self._differing, old, key=lambda each: each[1])]
        near = min(j + old - i, j_end)
        sentence = self._old.sentences[old]
        mine = traits(self._old.text[sentence.start : sentence.end])
        at = bisect_left(self._fresh_numbers, near)
        around = self._fresh_numbers[max(at - _LOOKED_AT, 0) : at + _LOOKED_AT]
        nearest = sorted(around, key=lambda each: abs(each - near))[:_LOOKED_AT]

        def alike(each: int) -> float:
            """Returns a similarity that allows for a proviso much longer than its sentence."""
            theirs = self._fresh[each]
            kept = len(mine & theirs) / len(mine) if len(mine) > 8 else 0
            return max(likeness(mine, theirs), (kept + likeness(mine, theirs)) / 2)

        best = max(nearest, key=alike, default=None)
        return best if best is not None and alike(best) >= _ALIKE else None

    @cached_property
    def _fresh_numbers(self) -> list[int]:
        return list(self._fresh)

    @cached_property
    def _fresh(self) -> dict[int, frozenset[object]]:
        taken = set(self._same.values())
        sentences = enumerate(self._new.sentences)
        return {n: traits(self._new.text[s.start : s.end]) for n, s in sentences if n not in taken}


def carried(decision: Decision, alignment: Alignment, digest: str, text: str) -> Decision | None:
    """Returns the decision in the new draft. Of a changed clause only the type and note are kept."""
    old = decision.mark
    fate = alignment.follow(old.start, old.end, decision.origin == "heading")
    if fate.kind == "gone":
        return None
    mark = mark_in(text, old.clause, *fate.span)
    proposal = alignment.follow(decision.proposed.start, decision.proposed.end)
    proposed = mark_in(text, decision.proposed.clause, *(fate if proposal.kind == "gone" else proposal).span)
    if fate.kind == "unchanged":
        return replace(decision, document=digest, text=fingerprint(text), proposed=proposed, mark=mark)
    known = decision.key, digest, fingerprint(text), decision.origin, decision.model, proposed, mark
    value = fact_value(proposed.clause, proposed.quote)
    return Decision(*known, proposed_value=value, note=decision.note, redrafted=True)


def _between(shared: list[Match], old_length: int, new_length: int) -> Iterator[tuple[int, int, int, int]]:
    """Yields the stretches that are not shared: the start and end of each in the old, then in the new."""
    i = j = 0
    for i_end, j_end, size in [*shared, (old_length, new_length, 0)]:
        if (i, j) != (i_end, j_end):
            yield i, i_end, j, j_end
        i, j = i_end + size, j_end + size


def _extent(draft: Draft, first: int, end: int) -> Span:
    if first < end:
        return draft.span(first, end - 1)
    at = draft.sentences[first - 1].end if first else 0
    return at, at


def _carried(first: int, last: int, old: list[str], new: list[str]) -> tuple[int, int]:
    """Returns the numbers of a highlight's first and last word, in the new words."""
    start, end = 0, len(new) - 1
    for same, i, i_end, j, j_end in differences(old, new):
        if first and i <= first < i_end:
            start = j + first - i if same else j
        if last < len(old) - 1 and i <= last < i_end:
            end = j + last - i if same else j_end - 1
    return (start, end) if start <= end else (0, len(new) - 1)


def _sentences(text: str) -> Iterator[Sentence]:
    start = 0
    for match in (*_BREAK.finditer(text), None):
        end = match.end("stop") if match and match["stop"] else match.start() if match else len(text)
        if match and _goes_on(text, match):
            continue
        words = text[start:end]
        if words.strip():
            start += len(words) - len(words.lstrip())
            yield Sentence(start, start + len(words.strip()), tuple(words_of(words)))
        start = match.end() if match else end


def _goes_on(text: str, match: re.Match[str]) -> bool:
    ahead = text[max(match.start() - 12, 0) : match.start()]
    if match["stop"]:
        return "\n" not in match[0] and match["stop"][0] == "." and sentence_goes_on(text, *match.span())
    # A single break may only be where a line of a text file was wrapped.
    return match[0] == "\n" or bool(_RUNS_ON.search(ahead))
