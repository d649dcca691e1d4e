"""A scan and the lawyer's decisions, merged into what is shown."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace

from reviewer.cascade.facts import fact_value
from reviewer.cascade.findings import Scan
from reviewer.matter.decisions import Decision, Mark, Origin, Risk, State

ALWAYS = 0  # The level of what shows wherever the slider stands.

_FACT_SCORE = 0.3  # A longer shot is listed as a suggestion, but never stated as a key fact.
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


# A field that a Highlight shares with a Decision is copied from it, unless `_decided` works it out.
_COPIED = ({f.name for f in fields(Highlight)} & {f.name for f in fields(Decision)}) - {"score", "value"}


@dataclass(frozen=True, slots=True)
class Tally:
    """Counts from which a document's highlights at any slider setting are known without loading them."""

    levels: tuple[tuple[int, int], ...] = ()  # Pairs of a level and how many highlights have it.
    decided: int = 0
    flagged: int = 0

    def shown(self, setting: int) -> int:
        return sum(count for level, count in self.levels if level <= setting)

    def undecided(self, setting: int) -> int:
        return self.shown(setting) - self.decided


def tally(highlights: tuple[Highlight, ...]) -> Tally:
    states = Counter(each.state for each in highlights)
    levels = Counter(each.level for each in highlights)
    return Tally(tuple(sorted(levels.items())), len(highlights) - states["undecided"], states["flagged"])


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


def fact_sources(clause: str, highlights: Iterable[Highlight]) -> tuple[Highlight, ...]:
    """Returns the highlights that give a key fact's values, from all of them, likeliest first."""
    candidates = [each for each in highlights if each.state != "rejected" and each.value]
    confirmed = [each for each in candidates if each.corrected]
    confirmed += [each for each in candidates if each.state == "accepted" and not each.corrected]
    candidates = [each for each in candidates if (each.score or 1) >= _FACT_SCORE]
    chosen = confirmed + candidates if clause == "Parties" else confirmed or candidates[:1]
    by_value: dict[str, Highlight] = {}
    for each in chosen:
        by_value.setdefault(str(each.value).casefold(), each)
    return tuple(by_value.values())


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
        yield Highlight(
            key, f.clause, f.start, f.end, text[f.start : f.end], "model", f.level, f.score, f.value
        )
    for m in scan.heading_matches:
        key = f"heading/{m.clause}/{m.start}/{m.end}"
        yield Highlight(key, m.clause, m.start, m.end, text[m.start : m.end], "heading", ALWAYS)


def _decided(decision: Decision) -> Highlight:
    mark = decision.mark
    if decision.value is not None:
        value: str | None = decision.value
    elif mark == decision.proposed and decision.origin == "model":
        value = decision.proposed_value
    else:
        value = fact_value(mark.clause, mark.quote)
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
