"""Suggests the next passage to decide for one type of clause, learning from each answer."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from reviewer.answers.segments import segment_holding
from reviewer.app.models.model_runner import ModelRunner
from reviewer.app.teach.examples_from_decisions import ContractExamples, span_labels_in
from reviewer.app.teach.train_quick import MOST_CONTRACTS, subject_for
from reviewer.cascade.quick import EncodedDocument, Placed, Space
from reviewer.documents.document import Document
from reviewer.errors import UserError
from reviewer.matter.decisions import Decision, State, fingerprint, mark_in
from reviewer.matter.edits import Edit, decide
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.training.data.span_labels import SpanLabels
from reviewer.training.quick.questions import PLAIN_EXAMPLES, rank_questions
from reviewer.training.quick.ridge import fit_space, rows_under

AT_FIRST = 4  # Contracts that are read before the first suggestion. More are read while the lawyer thinks.
GOOD_START = 5  # Accepted examples.
_NEAR_MISSES = 5  # Answers, beyond the plain examples, before there are enough.
_MOST_AROUND = 1500  # Characters of a clause that are shown on either side of the suggested words.
_DRAFT = "suggestion"  # What a decision records as its model, since a draft has no id.


@dataclass(frozen=True)
class Suggestion:
    clause: str
    file: FileEntry
    start: int
    end: int
    before: str = field(repr=False)  # With `after`, the rest of its clause: heading, lead-in and list.
    quote: str = field(repr=False)
    after: str = field(repr=False)


@dataclass(frozen=True)
class SuggestionRound:
    suggestion: Suggestion | None  # None when nothing is left to decide.
    accepted: int
    rejected: int
    contracts: int  # That have an accepted example.
    searched: int

    @property
    def near_miss(self) -> bool:
        """Whether the suggestion is one that the model is in doubt about, and not its likeliest."""
        return self.accepted >= PLAIN_EXAMPLES

    @property
    def astray(self) -> bool:
        """Whether the name alone has led to nothing."""
        return not self.accepted and self.rejected >= GOOD_START

    @property
    def enough(self) -> bool:
        """Whether the lawyer has given a fair start, and answered some near misses if any are left."""
        asked = self.accepted + self.rejected >= PLAIN_EXAMPLES + _NEAR_MISSES and self.rejected > 0
        return self.accepted >= GOOD_START and (
            asked or self.accepted >= 3 * GOOD_START or not self.suggestion
        )


@dataclass
class _EncodedContract:
    file: FileEntry
    marked: ContractExamples
    reading: EncodedDocument
    placed: Placed | None = None


class Suggester:
    """Ranks undecided passages by a model of the answers so far. For one thread at a time."""

    def __init__(self, model_runner: ModelRunner, load: Callable[[int], ReviewedDocument | None]) -> None:
        self._model_runner, self._load = model_runner, load
        self._pool: dict[str | None, _EncodedContract] = {}  # By document.
        self._space: tuple[Space, int] | None = None  # And how many contracts it came from.
        self._skipped: set[tuple[str, str]] = set()

    def skip(self, suggestion: Suggestion) -> None:
        self._skipped.add((suggestion.clause, _plain(suggestion.quote)))

    def widen(self, files: Sequence[FileEntry], setting: int, check: Callable[[float], None]) -> bool:
        """Reads one more contract, if there is one and room for it."""
        new = next((file for file in files if file.document not in self._pool), None)
        return bool(new and len(self._pool) < MOST_CONTRACTS and self._read(new, setting, check))

    def next(
        self,
        clause: str,
        files: Sequence[FileEntry],
        examples: Collection[str | None],
        setting: int,
        check: Callable[[float], None],
    ) -> SuggestionRound:
        """Returns the best suggestion. `files` are nearest first, and `examples` have decisions."""
        present = {file.document: file for file in files}
        self._pool = {name: each for name, each in self._pool.items() if name in present}
        for place, (name, file) in enumerate(present.items()):
            pooled = self._pool.get(name)
            if pooled.file is not file if pooled else place < AT_FIRST or name in examples:
                self._read(file, setting, check)
        # An answer stops the reading ahead, so quick rejections could otherwise drain the first contracts.
        decided = (each.marked.said.get(clause, SpanLabels()) for each in self._pool.values())
        if len(self._pool) < AT_FIRST + sum(len(each.rejected) for each in decided):
            self.widen(files, setting, check)
        pool = [each for each in self._pool.values() if len(each.reading)]
        said = [each.marked.said.get(clause, SpanLabels()) for each in pool]
        counts = sum(len(x.accepted) for x in said), sum(len(x.rejected) for x in said)
        best = self._best(clause, pool, said) if pool else None
        return SuggestionRound(best, *counts, sum(bool(x.accepted) for x in said), len(pool))

    def _best(self, clause: str, pool: list[_EncodedContract], said: list[SpanLabels]) -> Suggestion | None:
        if not self._space or len(pool) >= 2 * self._space[1]:
            self._space = fit_space([each.reading for each in pool]), len(pool)
            for each in pool:
                each.placed = None
        space, placed = self._space[0], []
        for each in pool:
            each.placed = each.placed or space.place(each.reading)
            placed.append(each.placed)
        # The same words again would teach nothing.
        seen = {words for name, words in self._skipped if name == clause}
        for each, own in zip(pool, said, strict=True):
            decided = each.reading.spans[rows_under(each.reading, own.accepted + own.rejected)]
            seen.update(_plain(each.marked.document.text[start:end]) for start, end in decided.tolist())
        subject = subject_for(self._model_runner, clause, [each.marked for each in pool])
        for n, row in rank_questions(subject, placed, space):
            document, (start, end) = pool[n].marked.document, pool[n].reading.spans[row].tolist()
            if _plain(document.text[start:end]) not in seen:
                return Suggestion(clause, pool[n].file, start, end, *_in_its_clause(document, start, end))
        return None

    def _read(self, file: FileEntry, setting: int, check: Callable[[float], None]) -> bool:
        if not (reviewed := self._load(file.id)):
            return False
        whole, old = reviewed.document, self._pool.get(file.document)
        document = Document(whole.kind, whole.text, whole.sections)
        marked = ContractExamples(file.name, document, span_labels_in(reviewed, setting), reviewed.hash)
        if old and old.marked.document.text == document.text:
            self._pool[file.document] = replace(old, file=file, marked=marked)
        else:
            self._pool[file.document] = _EncodedContract(
                file, marked, self._model_runner.reading(document, check)
            )
        return True


def answered(reviewed: ReviewedDocument, suggestion: Suggestion, state: State) -> Edit:
    """Returns the edit that records an answer as a decision, so that it can be undone."""
    text, clause, start, end = reviewed.document.text, suggestion.clause, suggestion.start, suggestion.end
    if text[start:end] != suggestion.quote:
        raise UserError("More of that file has been read since the passage was suggested. Try again.")
    key = f"model/{clause}/{start}/{end}"
    if not reviewed.highlight(key):
        mark = mark_in(text, clause, start, end)
        proposal = Decision(key, reviewed.hash, fingerprint(text), "model", _DRAFT, mark, mark)
        reviewed = reviewed.with_decisions({key: proposal})
    return decide(reviewed, [key], state)


def _in_its_clause(document: Document, start: int, end: int) -> tuple[str, str, str]:
    """Returns the words of a span's clause that come before it, its own, and those that come after."""
    first, last = segment_holding(document, start, end).provisions_around(start, end)
    before, after = document.text[first:start], document.text[end:last]
    if len(before) > _MOST_AROUND:
        before = "…" + before[-_MOST_AROUND:].partition(" ")[2]
    if len(after) > _MOST_AROUND:
        after = after[:_MOST_AROUND].rpartition(" ")[0] + "…"
    return before, document.text[start:end], after


def _plain(words: str) -> str:
    return "".join(filter(str.isalnum, words)).casefold()
