"""A contract made ready for working out its facts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from reviewer.answers.answer import Answer, Span
from reviewer.answers.parties.preamble import Preamble, find_preamble
from reviewer.answers.phrases.flat_text import FlatText, Sentence
from reviewer.answers.phrases.options import without_unticked
from reviewer.answers.phrases.terms import TermValue, definitions_of
from reviewer.cascade.findings import KEY_FACTS, Finding

_FAINTEST = 0.02  # A finding that scores less is no evidence.
_MOST_SENTENCES = 300
_ATTACHMENT = re.compile(
    r"(?:EXHIBIT|SCHEDULE|ANNEX|APPENDIX|ATTACHMENT|Exhibit|Schedule|Annex|Appendix|Attachment) "
    r"\"?(?:[A-Z]|[IVX]{1,4}|\d\d?)(?:[-.]\d)?\"?(?=[\n\r\t]|\.?:? ?-? ?[A-Z—])"
)
_OWN_INSTRUMENT = re.compile(
    r"\W{1,4}(?:(?:agreed )?form of\b|(?!to\b)(?:(?!this\b|the\b)[\w-]{1,20} ){0,5}"
    r"(?<!service level )(?:agreement|guarant(?:y|ee)|note|deed|warrant|clauses)[\n\r])"
)


@dataclass(frozen=True, slots=True)
class Passage:
    sentence: Sentence
    support: float  # The score of the best finding in it, of the types that were asked for.

    @property
    def span(self) -> Span:
        return self.sentence.start, self.sentence.end


class ContractText:
    """Offsets here are in `flat`, which leaves out unticked options."""

    def __init__(self, text: str, findings: Sequence[Finding] = ()) -> None:
        self.flat = FlatText(without_unticked(text))
        self._found: defaultdict[str, list[tuple[float, int, int]]] = defaultdict(list)
        for each in findings:
            if each.clause in KEY_FACTS and each.score >= _FAINTEST:
                self._found[each.clause].append(
                    (each.score, self.flat.flat(each.start), self.flat.flat(each.end))
                )
        self._definitions: dict[str, list[TermValue]] = {}

    @cached_property
    def preamble(self) -> Preamble | None:
        return find_preamble(self.flat)

    @cached_property
    def _attached_forms(self) -> list[Span]:
        """Returns the exhibits that are instruments of their own, with their own dates and law."""
        flat, first = self.flat, self.preamble.end if self.preamble else 300
        starts = flat.occurrences("exhibit ", "schedule ", "annex ", "appendix ", "attachment ")
        headings = [
            heading
            for at in starts
            if at > first and flat.lines[at - 1] in "\n\r" and (heading := _ATTACHMENT.match(flat.lines, at))
        ]
        edges = [0, *(heading.start() for heading in headings), len(flat.text)]
        return [
            (heading.start(), edges[index + 2])
            for index, heading in enumerate(headings)
            # One that comes hard on another is in a list of exhibits.
            if heading.start() - edges[index] > 150
            and _OWN_INSTRUMENT.match(flat.lines[heading.end() : heading.end() + 150].lower())
        ]

    def is_own(self, offset: int) -> bool:
        """Returns whether words are the contract's own, and not those of a form that is attached to it."""
        return not any(start <= offset < end for start, end in self._attached_forms)

    def findings(self, clause: str) -> list[tuple[float, int, int]]:
        """Returns the score, start and end of a type's findings, best first."""
        return sorted(
            (each for each in self._found[clause] if self.is_own(each[1])), key=lambda each: -each[0]
        )

    def support(self, start: int, end: int, *clauses: str) -> float:
        """Returns the best score of the findings that overlap a span."""
        found = (each for clause in clauses for each in self._found[clause])
        return max((score for score, first, last in found if first < end and last > start), default=0.0)

    def passages(
        self, clauses: Sequence[str], phrases: Sequence[str], headings: Sequence[str] = ()
    ) -> list[Passage]:
        """Returns, in order, the sentences that hold a finding or a phrase, or that follow a heading."""
        offsets = self.flat.occurrences(*phrases)[:_MOST_SENTENCES]
        for heading in headings:
            starts = (at for at in self.flat.occurrences(heading) if self.flat.text[at].isupper())
            offsets += (at + len(heading) for at in islice(starts, 10))
        for clause in clauses:
            for _, start, end in self.findings(clause)[:8]:
                offsets += range(start + min(5, (end - start) // 2), min(end, start + 2_000), 60)
        sentences = self.flat.sentences_at(sorted(offsets))
        return [
            Passage(each, self.support(each.start + 3, each.end - 3, *clauses))
            for each in sentences
            if self.is_own(each.start)
        ]

    def definitions(self, term: str) -> list[TermValue]:
        if term not in self._definitions:
            self._definitions[term] = [
                each for each in definitions_of(self.flat, term) if self.is_own(each.start)
            ]
        return self._definitions[term]

    def answer(
        self, question: str, value: str | None, score: float, spans: Sequence[Span], working: str
    ) -> Answer:
        """Returns an answer whose evidence is in the contract's own offsets."""
        evidence = dict.fromkeys(self.flat.original(*span) for span in spans if span[0] < span[1])
        return Answer(question, value, round(score, 3) if value else 0.0, tuple(evidence), working)


def confidence(support: float) -> float:
    """Returns the score of a value that the words settle. A finding on the same words raises it."""
    return 0.7 + 0.28 * min(support, 1.0)
