"""A contract's text with plain spaces and quotation marks, so that patterns need know only one of each."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from reviewer.answers.answer import Span
from reviewer.answers.phrases.dates import MONTH
from reviewer.documents.structure.abbreviations import sentence_goes_on

LONGEST_SENTENCE = 1_600

# Anything but one plain space. Old filings underline words with a row of hyphens.
_GAP = re.compile(r"[\s\u200b-](?:(?<=[^ -])|(?<= )(?=[\s\u200b]|---)|(?<=-)--+)(?:[\s\u200b]|-{3,})*")
_PLAIN = {"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "‑": "-", "‐": "-", "–": "-", "İ": "I"}
_STOP = re.compile(r"""\.["')]?\s(?=[A-Z("\[\d☐☒☑])|\n""")
_DATE_SO_FAR = re.compile(rf"\b{MONTH}(?: \d\d?)?\Z")
_GOES_ON = re.compile(r"[a-z]|\((?:[a-z]|[ivx]{1,4})\) [a-z]|\(")


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int  # In the flat text.
    end: int
    text: str
    lower: str


class FlatText:
    """`text`, `lower` and `lines` share their offsets, which `original` turns into the contract's."""

    def __init__(self, source: str) -> None:
        pieces: list[str] = []
        self._flat, self._source = [0], [0]
        done = length = 0
        for gap in _GAP.finditer(source):
            space = gap[0]
            breaks = space.count("\n")
            kept = "\n" if breaks > 1 else "\r" if breaks else "\t" if "\t" in space else " "
            pieces += source[done : gap.start()], kept
            length += gap.start() - done + 1
            done = gap.end()
            self._flat.append(length)
            self._source.append(done)
        lines = "".join((*pieces, source[done:]))
        for fancy, plain in _PLAIN.items():
            lines = lines.replace(fancy, plain)
        self.lines = lines  # With "\n" between paragraphs, "\r" between lines and "\t" between cells.
        self.text = lines.replace("\n", " ").replace("\r", " ").replace("\t", " ")
        self.lower = self.text.lower()

    def original(self, start: int, end: int) -> Span:
        return self._original(start), self._original(max(end - 1, start)) + (end > start)

    def _original(self, offset: int) -> int:
        index = bisect_right(self._flat, offset) - 1
        return self._source[index] + offset - self._flat[index]

    def flat(self, offset: int) -> int:
        """Returns the place in the flat text of an offset in the contract."""
        index = bisect_right(self._source, offset) - 1
        following = self._flat[index + 1] - 1 if index + 1 < len(self._flat) else len(self.text)
        return min(self._flat[index] + offset - self._source[index], following)

    def occurrences(self, *phrases: str) -> list[int]:
        """Returns where any of some lower-case phrases starts. It is much faster than a pattern."""
        found = []
        for phrase in phrases:
            at = self.lower.find(phrase)
            while at >= 0:
                found.append(at)
                at = self.lower.find(phrase, at + 1)
        return sorted(found)

    def sentence_at(self, offset: int) -> Sentence:
        first = max(offset - LONGEST_SENTENCE // 2, 0)
        last = min(offset + LONGEST_SENTENCE, len(self.text))
        # Most sentences are short, so the nearest words are tried first.
        before = list(self._stops(max(offset - 250, 0), offset + 1)) or [
            first,
            *self._stops(first, offset + 1),
        ]
        start = before[bisect_left(before, offset + 1) - 1]
        end = next(self._stops(offset, last), last + 1) - 1
        return Sentence(start, end, self.text[start:end], self.lower[start:end])

    def sentences_at(self, offsets: list[int]) -> Iterator[Sentence]:
        """Yields, once each, the sentences that hold some offsets, which must be in order."""
        done = -1
        for offset in offsets:
            if offset > done:
                sentence = self.sentence_at(offset)
                done = sentence.end
                yield sentence

    def _in_date(self, stop: int) -> bool:
        return self.text[stop + 2 : stop + 3].isdigit() and bool(
            _DATE_SO_FAR.search(self.lower, max(stop - 14, 0), stop)
        )

    def _stops(self, start: int, end: int) -> Iterator[int]:
        """Yields where each sentence starts."""
        for stop in _STOP.finditer(self.lines, start, end):
            at, following = stop.span()
            if stop[0] == "\n":
                # A list, or a sentence that a page's end has cut, runs on.
                last = self.text[at - 1 : at]
                if last == "." or not (last in ":;," or _GOES_ON.match(self.text, following)):
                    yield following
            elif "\n" in stop[0] or not (self._in_date(at) or sentence_goes_on(self.text, at, following)):
                yield following
