"""What the grid needs of a document at any slider setting, so that it never loads one.

It stays packed until it is looked at, which keeps a matter of thousands quick to open.
"""

import json
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, KeysView
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from reviewer.answers.answer import ContractAnswers
from reviewer.answers.playbook import Playbook
from reviewer.cascade.findings import HIGHEST_RECALL, KEY_FACTS
from reviewer.documents.document import Document
from reviewer.matter.decisions import RISKS, Risk
from reviewer.matter.highlights import Highlight, likeliest_first
from reviewer.matter.records import from_columns, rows_in, to_columns, to_json
from reviewer.matter.storage import old_rows
from reviewer.matter.storage.clause_counts import Tally, rows_by_type, rows_for_old_counts, tally_rows
from reviewer.matter.storage.encryption import RecordCipher
from reviewer.matter.wording import POSSIBLE, excerpt

WORDS = 240
OPENING = 1500  # Enough for a title, the parties and the recital that names an earlier agreement.
_CELL_FIELDS = "key", "start", "end", "quote", "origin", "level", "score", "value", "corrected", "state"


class TypeCounts(NamedTuple):
    """Counts of one type's highlights in a document."""

    levels: str = ""  # Of the undecided ones, in rising order. A character to each is quick to unpack.
    accepted: int = 0
    flagged: int = 0
    rejected: int = 0
    risk: Risk = ""  # The highest.
    score: float = 0  # Of the likeliest undecided one.
    clauses: str = ""  # See clause_counts.py.
    earlier_risk: Risk = ""  # The highest in the last draft, of those reopened and not yet decided or rated.

    @property
    def high_risk(self) -> bool:
        return "high" in (self.risk, self.earlier_risk)

    def undecided(self, setting: int) -> int:
        return bisect_right(self.levels, chr(setting))


# For loops over every type of every contract, where making each TypeCounts would take most of the time.
_ACCEPTED, _FLAGGED, _CLAUSES = map(TypeCounts._fields.index, ("accepted", "flagged", "clauses"))


@dataclass(frozen=True)
class GridCache:
    cipher: RecordCipher = field(repr=False)
    # Every row needs the first record, sorting and families the second, and only rows on screen the third.
    counts: bytes = field(repr=False)
    facts: bytes = field(repr=False)
    words: bytes = field(repr=False)
    answers: bytes | None = field(default=None, repr=False)  # Format 2's cache has none.
    _tallies: dict[Playbook, Tally] = field(default_factory=dict, compare=False, repr=False)

    # What is unpacked holds only text and tuples. The garbage collector would stop the window to walk lists.

    @cached_property
    def _counts(self) -> dict[str, tuple[Any, ...]]:
        stored = self.cipher.unpack(self.counts)
        if not isinstance(stored.get("counts"), dict):  # Format 2 had a row under each type's name.
            stored = {"types": stored, "counts": old_rows.as_columns(stored.values(), old_rows.TYPE_COUNTS)}
        return dict(zip(stored["types"], rows_in(TypeCounts, stored["counts"]), strict=True))

    @cached_property
    def _facts(self) -> dict[str, str]:
        return self.cipher.unpack(self.facts)

    @cached_property
    def _words(self) -> dict[str, str]:
        return self.cipher.unpack(self.words)

    @cached_property
    def proposed(self) -> ContractAnswers:
        return self.cipher.unpack_as(ContractAnswers, self.answers) if self.answers else ContractAnswers()

    @property
    def clauses(self) -> KeysView[str]:
        return self._counts.keys()

    @property
    def opening(self) -> str:
        return self._facts["opening"]

    def count(self, clause: str) -> TypeCounts:
        return TypeCounts(*self._counts.get(clause, ()))

    @property
    def kept_types(self) -> list[str]:
        """The types that have an accepted or flagged highlight."""
        return [name for name, row in self._counts.items() if row[_ACCEPTED] or row[_FLAGGED]]

    def cell_highlights(self, clause: str, setting: int) -> list[Highlight]:
        """Returns the highlights that a cell could show, best first, with their quotes cut short."""
        stored = json.loads((self._facts if clause in KEY_FACTS else self._words).get(clause, "[]"))
        columns = old_rows.as_columns(stored, old_rows.CELL_HIGHLIGHT)
        highlights = from_columns(Highlight, columns | {"clause": [clause] * len(columns["key"])})
        return [each for each in highlights if each.level <= setting]

    def tally(self, playbook: Playbook) -> Tally:
        """Returns the counts of the playbook's clauses."""
        if (known := self._tallies.get(playbook)) is None:
            rows = [(name, row[_CLAUSES]) for name, row in self._counts.items()]
            known = tally_rows(rows if self.answers else self._old_clause_rows(), playbook)
            self._tallies.clear()
            self._tallies[playbook] = known
        return known

    def _old_clause_rows(self) -> Iterator[tuple[str, str]]:
        numbered = 0
        for name in self._counts:
            count = self.count(name)
            rows = rows_for_old_counts(count.levels, count.accepted + count.rejected, count.flagged, numbered)
            numbered += len(rows) // 3
            yield name, rows


def pack_grid_cache(
    cipher: RecordCipher, document: Document, highlights: tuple[Highlight, ...], proposed: ContractAnswers
) -> tuple[bytes, bytes, bytes, bytes]:
    by_clause = defaultdict(list)
    for each in highlights:
        if each.level <= HIGHEST_RECALL:
            by_clause[each.clause].append(each)
    words = {
        clause: json.dumps(to_columns(Highlight, list(_cell_highlights(clause, found)), _CELL_FIELDS))
        for clause, found in by_clause.items()
    }
    facts = {"opening": document.text[:OPENING]} | {
        clause: words.pop(clause) for clause in KEY_FACTS if clause in words
    }
    rows = rows_by_type(document, [each for found in by_clause.values() for each in found])
    counts = to_columns(TypeCounts, [_count(found, rows.get(name, "")) for name, found in by_clause.items()])
    return (
        cipher.pack({"types": list(by_clause), "counts": counts}),
        cipher.pack(facts),
        cipher.pack(words),
        cipher.pack(to_json(proposed)),
    )


def _count(highlights: list[Highlight], clause_rows: str) -> TypeCounts:
    states = Counter(each.state for each in highlights)
    levels = "".join(sorted(chr(each.level) for each in highlights if each.state == "undecided"))
    risk = RISKS[max((RISKS.index(each.risk) for each in highlights if each.state != "rejected"), default=0)]
    # What has no score is there for its heading, or by the lawyer's hand.
    scores = (POSSIBLE if h.score is None else h.score for h in highlights if h.state == "undecided")
    score = round(max(scores, default=0), 3)
    reopened = (each.earlier_risk for each in highlights if each.state == "undecided" and not each.risk)
    earlier = RISKS[max(map(RISKS.index, reopened), default=0)]
    return TypeCounts(
        levels, states["accepted"], states["flagged"], states["rejected"], risk, score, clause_rows, earlier
    )


def _cell_highlights(clause: str, highlights: list[Highlight]) -> Iterator[Highlight]:
    """Yields those that a cell could show at some setting, best first."""
    lowest = HIGHEST_RECALL + 1
    highlights = sorted(highlights, key=likeliest_first)
    if clause not in KEY_FACTS:  # A cell gives the highest risk, and should give the words that have it.
        highlights.sort(key=lambda each: -RISKS.index(each.risk))
    for h in highlights:
        if h.state == "undecided" and not h.corrected and clause != "Parties":
            if h.level >= lowest:  # Wherever it shows, so does a likelier one.
                continue
            lowest = h.level
        if h.state != "rejected":
            yield replace(h, quote=excerpt(h.quote, WORDS), score=h.score and round(h.score, 3))
