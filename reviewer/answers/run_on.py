"""Keeps a subject that runs over several provisions from costing a stop at each of them.

The general playbook's types are particular rights, and each provision that gives one is decided. The other
types are subjects, such as Confidentiality or Service Level, which fill whole sections and their definitions.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Protocol

from reviewer.answers.playbook import general_playbook
from reviewer.answers.segments import Segment, segment, segment_holding
from reviewer.cascade.findings import KEY_FACTS, LOWEST_RECALL
from reviewer.documents.document import Document
from reviewer.documents.structure.citations import whereabouts

_SURE = 0.4  # The score from which a provision is taken to be on a subject.
_LONGEST_RUN = 6000  # Characters.
_DEFINITION = re.compile(
    r"\s{0,9}(?:[\w.()]{1,9}\s{1,9})?[\"“‘'][^\"“”\n]{1,60}[\"”’']\s{1,3}"
    r"(?:or [\"“][^\"“”\n]{1,60}[\"”] )?"
    r"(?:(?:shall|will) )?(?:means?|ha(?:s|ve) the (?:same )?meanings?|includes|refers to)\b"
)
# The definition is where these are negotiated.
_DEFINED_SUBJECTS = ("Definition Of Confidential Information", "Good Reason", "Events Of Default", "Premises")


class ClauseEvidence(Protocol):
    """A Finding or a Highlight. One without a score is the lawyer's, unless its `origin` is "heading"."""

    @property
    def clause(self) -> str: ...
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def score(self) -> float | None: ...
    @property
    def level(self) -> int: ...


def is_heading(evidence: ClauseEvidence) -> bool:
    return getattr(evidence, "origin", "") == "heading"


def home_finder(
    document: Document, evidence: Iterable[ClauseEvidence]
) -> Callable[[ClauseEvidence], Segment | None]:
    """Returns a function that gives the segment in which a piece of evidence is decided.

    Neighbouring segments on one subject are joined. It gives None for a mere mention of a subject in a
    definition, unless the lawyer has marked it. Pass all the evidence, whatever the slider and the playbook.
    """
    is_right = general_playbook().includes
    subjects: defaultdict[Segment, set[str]] = defaultdict(set)
    with_rights, spoken_of = set(), set()
    for each in evidence:
        if each.start < each.end and (is_heading(each) or (each.score or 0) >= _SURE):
            home = segment_holding(document, each.start, each.end)
            if is_right(each.clause):
                with_rights |= {home} if each.clause not in KEY_FACTS else set()
            elif not _is_definition(document, home):
                subjects[home].add(each.clause)
                spoken_of |= set() if is_heading(each) else {(home, each.clause)}
    # "Warranties and Support" heads the warranty too, but does not join it to the support that follows.
    own = {
        home: {x for x in subjects[home] if (home, x) in spoken_of}
        for home in with_rights
        if home in subjects
    }
    runs = _runs(document, subjects | own, with_rights)
    provided = set().union(*subjects.values()).difference(_DEFINED_SUBJECTS)

    def home_of(each: ClauseEvidence) -> Segment | None:
        home = segment_holding(document, each.start, each.end)
        if each.clause in provided and each.level >= LOWEST_RECALL and _is_definition(document, home):
            return None
        return runs.get(home, home)

    return home_of


def _is_definition(document: Document, home: Segment) -> bool:
    """Returns whether every provision of a segment opens by defining a term."""
    return all(_DEFINITION.match(document.text, start, home.end) for start in home.provisions)


def _runs(
    document: Document, subjects: dict[Segment, set[str]], with_rights: set[Segment]
) -> dict[Segment, Segment]:
    """Returns the joined segment for each segment that is in a run."""
    runs: list[list[Segment]] = []
    for before, after in pairwise(segment(document) if subjects else ()):
        earlier, later = subjects.get(before, set()), subjects.get(after, set())
        if after in with_rights or earlier.isdisjoint(later):
            continue
        run = runs[-1] if runs and runs[-1][-1] is before else [before]
        if after.end - run[0].start <= _LONGEST_RUN and (
            earlier == later or _in_one_section(document, before, after)
        ):
            runs += [run] * (len(run) == 1)
            run.append(after)
    joined: dict[Segment, Segment] = {}
    for run in runs:
        provisions = tuple(start for each in run for start in each.provisions)
        joined |= dict.fromkeys(run, Segment(run[0].start, run[-1].end, provisions))
    return joined


def _in_one_section(document: Document, before: Segment, after: Segment) -> bool:
    """Returns whether two neighbours are numbered as parts of one section, as 10.1 and 10.2 are."""
    middles = ((each.start + each.end) // 2 for each in (before, after))
    first, second = (whereabouts(document, at, at).number.split("(")[0].rstrip(".") for at in middles)
    return bool(first) and (first.rpartition(".")[0] or first) == (second.rpartition(".")[0] or second)
