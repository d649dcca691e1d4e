"""Two drafts of a contract, lined up sentence by sentence. Nothing here touches the disk.

A clause counts as unchanged only if the whole of it is, since a "not" or a proviso just outside the
highlighted words can reverse them, and so is all that it depends on. Spacing, typography and section
numbers do not count.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Literal

from reviewer.answers.facts.finding_value import finding_value
from reviewer.answers.segments import segment
from reviewer.documents.document import Document
from reviewer.documents.structure.abbreviations import sentence_goes_on
from reviewer.matter.answering.answer_records import AnswerRecord
from reviewer.matter.decisions import Decision, Mark, find_again, fingerprint, mark_in
from reviewer.matter.drafts.dependencies import ChangedDependencies, ChangedDependency, Dependencies, Span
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

_BREAK = re.compile(
    r"(?P<stop>[.!?][\"”’)]*)\s+(?=[\"“(\[]?[A-Z0-9])|(?<![^\S\n])[^\S\n]*+\n[^\S\n]*+\n\s*|\n"
)
_RUNS_ON = re.compile(r"(?:[,;:—–-]|\b(?:and|or))\s*$")  # The lead-in to a list governs its items.
_ALIKE = 0.35
_NEIGHBOURS = 4  # How far, in sentences, a clause's paragraph is taken to reach on each side.
_LOOKED_AT = 200  # How many of the nearest new sentences may be a rewritten one's successor.


@dataclass(frozen=True)
class DraftSentence:
    start: int
    end: int
    words: tuple[str, ...]


@dataclass(frozen=True)
class Fate:
    kind: Literal["unchanged", "changed", "gone"]
    span: Span  # In the new draft.
    old: Span  # With the rest of its clause, in each draft.
    new: Span
    cause: ChangedDependency | None = None  # What changed, if the clause's own words did not.


def unnumbered(document: Document) -> str:
    """Returns the text with its section numbers blanked out, so that offsets still index the document."""
    pieces, at = [], 0
    for section in document.sections:
        if section.start >= at:
            body = after_number(document.text, section)
            pieces += [document.text[at : section.start], " " * (body - section.start)]
            at = body
    return "".join(pieces) + document.text[at:]


class Draft:
    def __init__(self, document: Document) -> None:
        self.text = unnumbered(document)
        self.sentences = list(sentences_of(self.text))
        self._document = document

    @cached_property
    def dependencies(self) -> Dependencies:
        return Dependencies(self._document, self.text)

    @cached_property
    def _segments(self) -> list[Span]:
        return [(each.start, each.end) for each in segment(self._document)]

    def whole_clause(self, start: int, end: int) -> Span:
        """Returns a span widened to the clauses that it touches."""
        first = bisect_right(self._segments, start, key=lambda each: each[1])
        touched = self._segments[first : bisect_left(self._segments, end, key=lambda each: each[0])]
        return (min(start, touched[0][0]), max(end, touched[-1][1])) if touched else (start, end)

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
        self._differing = list(unshared(shared, len(before), len(after)))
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

    @cached_property
    def same_text(self) -> bool:
        return next(self.changes(), None) is None

    def place_of(self, mark: Mark) -> Span:
        """Returns where a mark's words are in the old draft, which a better reader may have moved."""
        text = self._documents[0].text
        found = mark if text[mark.start : mark.end] == mark.quote else find_again(mark, text)
        return found.start, found.end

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
        whole = self._old.whole_clause(start, end), self._new.whole_clause(*span)
        for before_span, after_span in ((old, new), whole):
            if self._old.dependencies.wording(before_span) != self._new.dependencies.wording(after_span):
                return Fate("changed", span, before_span, after_span)
        for pair in ((old, new), whole):
            if cause := self._changed_dependencies.behind(*pair):
                return Fate("changed", span, old, new, cause)
        return Fate("unchanged", span, old, new)

    @cached_property
    def _changed_dependencies(self) -> ChangedDependencies:
        return ChangedDependencies(self._old.dependencies, self._new.dependencies)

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
    """Returns the decision in the new draft. A changed clause is reopened, and says what it was before."""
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
    value = finding_value(proposed.clause, proposed.quote)
    # One that was reopened and never decided again still shows the last word that a lawyer said on it.
    return Decision(
        *known,
        proposed_value=value,
        note=decision.note,
        redrafted=True,
        earlier_state=decision.earlier_state if decision.state == "undecided" else decision.state,
        earlier_risk=decision.risk or (decision.earlier_risk if decision.state == "undecided" else ""),
    )


def carried_answer(record: AnswerRecord, alignment: Alignment, text: str) -> AnswerRecord:
    """Returns a settled answer in the new draft, reopened if any clause that it rests on has changed.

    One that cites no clause rests on the whole contract.
    """
    fates = [alignment.follow(*alignment.place_of(mark)) for mark in record.rests_on]
    unchanged = all(fate.kind == "unchanged" for fate in fates) if fates else alignment.same_text
    if record.redrafted or not unchanged:
        return AnswerRecord(record.value, record.state, redrafted=True)
    marks = (mark_in(text, old.clause, *fate.span) for old, fate in zip(record.rests_on, fates, strict=True))
    return replace(record, rests_on=tuple(marks), text=fingerprint(text))


def unshared(shared: list[Match], old_length: int, new_length: int) -> Iterator[tuple[int, int, int, int]]:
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


def sentences_of(text: str) -> Iterator[DraftSentence]:
    start = 0
    for match in chain(_BREAK.finditer(text), [None]):  # Unpacking them all would hold the GIL throughout.
        end = match.end("stop") if match and match["stop"] else match.start() if match else len(text)
        if match and _goes_on(text, match):
            continue
        words = text[start:end]
        if words.strip():
            start += len(words) - len(words.lstrip())
            yield DraftSentence(start, start + len(words.strip()), tuple(words_of(words)))
        start = match.end() if match else end


def _goes_on(text: str, match: re.Match[str]) -> bool:
    ahead = text[max(match.start() - 12, 0) : match.start()]
    if match["stop"]:
        return "\n" not in match[0] and match["stop"][0] == "." and sentence_goes_on(text, *match.span())
    # A single break may only be where a line of a text file was wrapped.
    return match[0] == "\n" or bool(_RUNS_ON.search(ahead))
