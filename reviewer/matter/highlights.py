"""A scan and the lawyer's decisions, merged into what is shown."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace

from reviewer.answers.facts.finding_value import finding_value
from reviewer.cascade.findings import HIGHEST_RECALL, Scan
from reviewer.matter.decisions import Decision, Mark, Origin, Risk, State

ALWAYS = 0  # The level of what shows wherever the slider stands.

# A decision stands for a later model's finding only if the lawyer saw nearly all of its words.
_SEEN = 0.9


@dataclass(frozen=True, slots=True)
class Highlight:
    """One type of clause on one stretch of text."""

    key: str  # Stays the same through every change that the lawyer makes to it.
    clause: str
    start: int  # Equal to `end` when a decision's words are not in the present text.
    end: int
    quote: str
    origin: Origin
    level: int  # The lowest slider setting that shows it.
    score: float | None = None  # Only the model's findings have one.
    value: str | None = None
    corrected: bool = False  # The value is the lawyer's.
    state: State = "undecided"
    note: str = ""
    who: str = ""
    when: str = ""
    risk: Risk = ""
    redrafted: bool = False
    earlier_state: State = "undecided"
    earlier_risk: Risk = ""
    deliberate: bool = True
    value_seen: bool = False


# A field that a Highlight shares with a Decision is copied from it, unless `_decided` works it out.
_COPIED = ({f.name for f in fields(Highlight)} & {f.name for f in fields(Decision)}) - {"score", "value"}


def state_of_type(members: Iterable[Highlight]) -> State:
    """Returns the state of one type in a clause. It is kept if any of its passages is."""
    states = {each.state for each in members}
    order: tuple[State, ...] = ("flagged", "accepted", "undecided", "rejected")
    return next(each for each in order if each in states)


def merge(text: str, scan: Scan | None, decisions: Iterable[Decision]) -> tuple[Highlight, ...]:
    """Returns every highlight of a document, at any level, in reading order."""
    highlights = []
    seen: defaultdict[tuple[str, bool], list[Mark]] = defaultdict(list)
    for decision in decisions:
        highlights.append(_decided(decision))
        for mark in (decision.proposed, decision.mark):
            seen[mark.clause, decision.origin == "heading"].append(mark)
    taken = {each.key for each in highlights}
    for each in _proposals(text, scan or Scan(())):
        if any(_stands_for(mark, each) for mark in seen[each.clause, each.origin == "heading"]):
            continue
        highlights.append(_with_free_key(each, taken))
    return tuple(sorted(highlights, key=lambda each: (each.start, each.end, each.key)))


def visible(highlights: Iterable[Highlight], setting: int) -> tuple[Highlight, ...]:
    return tuple(each for each in highlights if each.level <= setting)


def likeliest_first(highlight: Highlight) -> tuple[float, int]:
    """Returns a sort key, likeliest first. No decision changes it, so the list holds still."""
    if highlight.score is not None:
        return -highlight.score, highlight.start
    return 0 if highlight.origin == "heading" else -1, highlight.start


def _stands_for(mark: Mark, proposal: Highlight) -> bool:
    shared = min(mark.end, proposal.end) - max(mark.start, proposal.start)
    return shared >= _SEEN * (proposal.end - proposal.start)


def _with_free_key(proposal: Highlight, taken: set[str]) -> Highlight:
    """Returns it with an unused key: in a changed text, a decision's key may fit other words."""
    while proposal.key in taken:
        proposal = replace(proposal, key=proposal.key + "+")
    return proposal


def _proposals(text: str, scan: Scan) -> Iterator[Highlight]:
    for f in scan.findings:
        key = f"model/{f.clause}/{f.start}/{f.end}"
        quote = text[f.start : f.end]
        value = finding_value(f.clause, quote) if f.level <= HIGHEST_RECALL else None
        yield Highlight(key, f.clause, f.start, f.end, quote, "model", f.level, f.score, value)
    for m in scan.heading_matches:
        key = f"heading/{m.clause}/{m.start}/{m.end}"
        yield Highlight(key, m.clause, m.start, m.end, text[m.start : m.end], "heading", ALWAYS)


def _decided(decision: Decision) -> Highlight:
    mark = decision.mark
    if decision.value is not None:
        value: str | None = decision.value
    elif mark == decision.proposed and decision.proposed_value:
        value = decision.proposed_value
    else:
        value = finding_value(mark.clause, mark.quote)
    return Highlight(
        **{name: getattr(decision, name) for name in _COPIED},
        clause=mark.clause,
        start=mark.start,
        end=mark.end,
        quote=mark.quote,
        level=ALWAYS,
        score=decision.score if mark.clause == decision.proposed.clause else None,
        value=value,
        corrected=decision.value is not None,
    )
