"""Turns findings into whole sentences, each with the lead-in or the list that it needs to be read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reviewer.answers.answer import NOT_FOUND, Answer, Party
from reviewer.answers.rights.actors import Cast, Who
from reviewer.answers.rights.cover import is_drafting_note, is_unticked
from reviewer.cascade.chunks import overlapping, split_into_chunks
from reviewer.cascade.findings import Finding
from reviewer.documents.document import Document
from reviewer.documents.structure.gaps import gaps_in

# Scores are probabilities. Words that plainly say the thing are believed from POSSIBLE, others from LIKELY.
POSSIBLE, LIKELY = 0.1, 0.5
_MOST_PASSAGES = 40  # Of one question, best first.
_MOST_EVIDENCE = 5
_LONGEST_ARTICLE = 8000  # Characters.
_REACH = 12  # Chunks, to a lead-in or to the end of a list.
_OPEN_ENDINGS = (";", ",", ":", " or", " and", " OR", " AND", "-", "—")


@dataclass(frozen=True, slots=True)
class RightsPassage:
    start: int
    end: int
    score: float
    text: str  # As written, after any lead-in.
    words: str  # The same, as `Cast.rewrite` gives it.
    last_chunk: int


class ContractReader:
    """One contract's sentences, findings and parties, as the rules of every question read them."""

    def __init__(self, document: Document, findings: Sequence[Finding], parties: Sequence[Party]) -> None:
        self.document = document
        self.cast = Cast(parties, document.text)
        self._findings = findings
        self._chunks = split_into_chunks(document)
        self._read: dict[int, tuple[int, int, str, str, int]] = {}

    def passages(self, *types: str, least: float = POSSIBLE) -> list[RightsPassage]:
        """Returns the sentences that hold findings of these clause types, best first."""
        scores: dict[int, float] = {}
        for finding in self._findings:
            if finding.clause in types and finding.score >= least:
                for index in overlapping(self._chunks, finding.start, finding.end):
                    if not self._chunks[index].is_heading:
                        first = self._sentence_start(index)
                        scores[first] = max(scores.get(first, 0), finding.score)
        best = sorted(scores, key=lambda index: (-scores[index], index))[:_MOST_PASSAGES]
        return [self._passage(index, scores[index]) for index in best if self._is_agreed(index)]

    def with_following(self, passages: Sequence[RightsPassage], count: int) -> list[RightsPassage]:
        """Returns the passages, and then up to `count` sentences after each under the same section number."""
        found = {passage.start: passage for passage in passages}
        for passage in passages:
            last = passage
            for _ in range(count):
                index = last.last_chunk + 1
                if index == len(self._chunks) or self._chunks[index].is_heading:
                    break
                if self._chunks[index].passage != self._chunks[index - 1].passage:
                    break
                last = self._passage(index, passage.score)
                found.setdefault(last.start, last)
        return list(found.values())

    def sentences_with(self, *cues: str) -> list[RightsPassage]:
        """Returns the sentences that hold every one of some lower-case cues, whatever the model found."""
        holding = (
            self._sentence_start(index)
            for index, chunk in enumerate(self._chunks)
            if not chunk.is_heading and all(map(chunk.words.lower().__contains__, cues))
        )
        firsts = list(dict.fromkeys(holding))[: 2 * _MOST_PASSAGES]
        return [self._passage(index, 0) for index in firsts if self._is_agreed(index)]

    def article_of(self, passage: RightsPassage) -> list[RightsPassage]:
        """Returns the sentences of the largest section around a passage that can be one topic."""
        around = (s for s in self.document.sections if s.start <= passage.start < s.end)
        article = next((s for s in around if s.end - s.start <= _LONGEST_ARTICLE), None)
        indexes = overlapping(self._chunks, article.start, article.end) if article else ()
        firsts = dict.fromkeys(self._sentence_start(i) for i in indexes if not self._chunks[i].is_heading)
        return [self._passage(index, passage.score) for index in list(firsts)[:_MOST_PASSAGES]]

    def naming(self, question: str, found: Sequence[tuple[Who, RightsPassage]], predicate: str) -> Answer:
        """Returns the answer that names all who were found, as in "Acme " + `predicate`."""
        who = frozenset().union(*(who for who, _ in found))
        working = f"{self.cast.in_words(who)} {predicate}."
        return settled(question, self.cast.names(who), [passage for _, passage in found], working)

    def may_name_more(self, read: Sequence[tuple[Who | None, RightsPassage]]) -> bool:
        """Returns whether a party may be missing, since a likely passage has an unknown actor."""
        named = frozenset().union(*(who for who, _ in read if who))
        return named != self.cast.everyone and any(
            not who and passage.score >= LIKELY and "@?" in passage.words for who, passage in read
        )

    def _is_agreed(self, index: int) -> bool:
        """Returns False for a form's unticked option, and for its notes to the drafter."""
        text, start = self.document.text, self._chunks[index].start
        return not (is_unticked(text, start) or is_drafting_note(text, start))

    def _ending(self, index: int) -> str:
        return self._chunks[index].words[-6:].rstrip("\"'”’)] ")

    def _runs_on(self, index: int) -> bool:
        """Returns whether a chunk is only the first piece of an overlong or broken sentence."""
        if index + 1 == len(self._chunks):
            return False
        chunk, following = self._chunks[index], self._chunks[index + 1]
        apart = following.opens_section or following.is_heading or chunk.is_heading
        return not apart and len(chunk.words) > 60 and not self._ending(index).endswith((".", ":"))

    def _sentence_start(self, index: int) -> int:
        first = index
        while first > max(index - 3, 0) and self._runs_on(first - 1):
            first -= 1
        return first

    def _lead_in(self, index: int) -> int | None:
        """Returns the chunk that introduces the list of which a chunk is an item."""
        section = self.document.section_at(self._chunks[index].start)
        for earlier in range(index - 1, max(index - _REACH, -1), -1):
            chunk, ending = self._chunks[earlier], self._ending(earlier)
            above = self.document.section_at(chunk.start)
            is_parent = bool(section and above and above.level < section.level and above.end >= section.end)
            if ending.endswith(":") or (is_parent and not chunk.is_heading and not ending.endswith(".")):
                return earlier if is_parent or above == section else None
            is_sibling = bool(section and above and above != section and above.level >= section.level)
            if not (ending.endswith(_OPEN_ENDINGS) or is_sibling or (chunk.is_heading and not is_parent)):
                break
        return None

    def _passage(self, first: int, score: float) -> RightsPassage:
        if first not in self._read:
            last, listing = first, False
            while last < min(first + _REACH, len(self._chunks) - 1):
                listing = listing or self._ending(last).endswith(":")
                if not (self._runs_on(last) or (listing and not self._ending(last).endswith("."))):
                    break
                last += 1
            lead_in = self._lead_in(first)
            pieces = [*([] if lead_in is None else [lead_in]), *range(first, last + 1)]
            text = " ".join(" ".join(self._chunks[index].words for index in pieces).split())
            start, end = self._chunks[first].start, self._chunks[last].end
            self._read[first] = (start, end, text, self.cast.rewrite(text), last)
        start, end, text, words, last = self._read[first]
        return RightsPassage(start, end, score, text, words, last)


def settled(
    question: str, value: str | tuple[str, ...], passages: Sequence[RightsPassage], working: str
) -> Answer:
    """Returns an answer that rests on these passages. Its score is that of the best."""
    return Answer(question, value, max(p.score for p in passages), _evidence(passages), working)


def cannot_tell(question: str, passages: Sequence[RightsPassage], reason: str) -> Answer:
    """Returns "cannot tell", with the passages to read. With none, the reason is that none was found."""
    return Answer(question, None, 0.0, _evidence(passages), reason if passages else NOT_FOUND)


def _evidence(passages: Iterable[RightsPassage]) -> tuple[tuple[int, int], ...]:
    spans: list[tuple[int, int]] = []
    for passage in sorted(passages, key=lambda passage: -passage.score):
        if not any(start < passage.end and passage.start < end for start, end in spans):
            spans.append((passage.start, passage.end))
    return tuple(spans[:_MOST_EVIDENCE])


def explain_unread_value(thing: str, passages: Sequence[RightsPassage]) -> str:
    """Returns a sentence on why a value could not be read from these passages."""
    gaps = gaps_in(" ".join(passage.text for passage in passages))
    if "redacted" in gaps:
        return f"{thing} is redacted."
    return (
        f"{thing} is left blank."
        if "unfilled" in gaps
        else f"{thing} is not stated in words that are understood."
    )
