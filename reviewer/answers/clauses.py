"""Groups findings into the clauses that a lawyer decides, one key each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Generic, TypeVar

from reviewer.answers.playbook import Playbook
from reviewer.answers.run_on import ClauseEvidence, home_finder, is_heading
from reviewer.answers.segments import Segment, segment_holding
from reviewer.documents.document import Document
from reviewer.documents.structure.citations import whereabouts

# Scores. They were chosen on CUAD's validation split.
LIKELY = 0.3  # From here words are painted, and their clause is not weak.
TICKED = 0.6  # For a second type. From 0.5 to here, it was wrong more often than right.
_HEADING_WEIGHT = 0.25  # What a heading that names a type adds to the type's best score.
_MOST_PAINTED = 1000  # Characters. Colour on a longer passage points at nothing, and makes it hard to read.

_NUMBER_PART = re.compile(r"[.(]?[^.(]++")  # "9", ".2" and "(a)".


E = TypeVar("E", bound=ClauseEvidence)


@dataclass(frozen=True)
class Clause(Generic[E]):
    """What a lawyer reads and decides as one."""

    key: str  # No slider setting, playbook or decision changes it.
    start: int
    end: int
    section: str  # The bare number, such as "9.1". May be empty.
    types: tuple[str, ...]  # All that its card offers, likeliest first.
    ticked: tuple[str, ...]  # The likely ones, and always the first.
    weak: bool  # No type is likely.
    members: tuple[E, ...]  # In reading order.
    score: float = 0  # Of its likeliest type.
    level: int = 0  # The lowest slider setting that lists it.


def group_clauses(
    document: Document, evidence: Iterable[E], playbook: Playbook, setting: int
) -> tuple[Clause[E], ...]:
    """Returns the clauses to decide at a slider setting, in reading order. They never overlap.

    Pass the evidence that the slider hides too, so that a clause is the same at every setting.
    """
    evidence = tuple(evidence)
    home_of = home_finder(document, evidence)
    members: defaultdict[Segment, list[E]] = defaultdict(list)
    for each in evidence:
        listed = each.level <= setting and each.start < each.end and playbook.needs_decision(each.clause)
        if listed and (home := home_of(each)):
            members[home].append(each)
    clauses = (_clause(document, home, its_members) for home, its_members in members.items())
    return tuple(sorted(clauses, key=lambda clause: clause.start))


def clause_key(document: Document, start: int, end: int) -> str:
    """Returns the key of a clause that starts in the segment which holds this span."""
    return f"clause/{segment_holding(document, start, end).start}"


def is_painted(finding: ClauseEvidence, playbook: Playbook) -> bool:
    """Returns whether the page shows these words in full colour before anything is selected."""
    if is_heading(finding) or not playbook.needs_decision(finding.clause):
        return False
    return finding.score is None or (finding.score >= LIKELY and finding.end - finding.start <= _MOST_PAINTED)


def _score(evidence: ClauseEvidence) -> float:
    return 1 if evidence.score is None else evidence.score


def _clause(document: Document, home: Segment, members: list[E]) -> Clause[E]:
    members.sort(key=lambda each: (each.start, each.end, each.clause))
    scores = _type_scores(members)
    types = tuple(sorted(scores, key=lambda name: (-scores[name], name)))
    start, end = home.provisions_around(members[0].start, max(each.end for each in members))
    words = document.text[start:end]
    if words.strip():
        start, end = end - len(words.lstrip()), start + len(words.rstrip())
    return Clause(
        key=clause_key(document, home.start, home.start),
        start=start,
        end=end,
        section=_section_number(document, members, end),
        types=types,
        ticked=tuple(name for name in types if name == types[0] or scores[name] >= TICKED),
        weak=scores[types[0]] < LIKELY,
        members=tuple(members),
        score=min(scores[types[0]], 1),
        level=min(each.level for each in members),
    )


def _section_number(document: Document, members: Sequence[ClauseEvidence], end: int) -> str:
    """Returns the number that covers a clause's words: "9" for those of 9.1 and 9.2."""
    start = next((each for each in members if not is_heading(each)), members[0]).start
    first, last = (_NUMBER_PART.findall(whereabouts(document, at, at).number) for at in (start, end - 1))
    shared = [part for part, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))]
    return "".join(shared or first)


def _type_scores(members: Sequence[ClauseEvidence]) -> dict[str, float]:
    scores: defaultdict[str, float] = defaultdict(float)
    for each in members:
        if not is_heading(each):
            scores[each.clause] = max(scores[each.clause], _score(each))
    for name in {each.clause for each in members if is_heading(each)}:
        scores[name] += _HEADING_WEIGHT
    return scores
