"""How many clauses a document has under any playbook and slider setting, without loading it.

Each type keeps a row for each clause that it is in: the clause's number, the lowest setting that lists it
there, and its state. A row is three characters, since a string is much quicker to unpack than a list.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from reviewer.answers.playbook import Playbook
from reviewer.answers.run_on import home_finder
from reviewer.cascade.findings import HIGHEST_RECALL, KEY_FACTS
from reviewer.documents.document import Document
from reviewer.matter.highlights import ALWAYS, Highlight, state_of_type

_UNDECIDED, _FLAGGED = "u", "f"  # A state's first letter.
_BEYOND = chr(HIGHEST_RECALL + 1)


@dataclass(frozen=True, slots=True)
class Tally:
    """Counts of a contract's clauses, and its summary as one more."""

    levels: str = ""  # For each, the lowest setting that lists it, as a character. In rising order.
    undecided_levels: str = ""  # Likewise, the lowest at which it has something to decide.
    flagged: int = 0

    def shown(self, setting: int) -> int:
        return bisect_right(self.levels, chr(setting))

    def undecided(self, setting: int) -> int:
        return bisect_right(self.undecided_levels, chr(setting))

    def decided(self, setting: int) -> int:
        return self.shown(setting) - self.undecided(setting)

    def with_summary(self, confirmed: bool) -> "Tally":
        first = chr(ALWAYS)
        return Tally(first + self.levels, first * (not confirmed) + self.undecided_levels, self.flagged)


def rows_by_type(document: Document, highlights: Sequence[Highlight]) -> dict[str, str]:
    """Returns each type's rows, for highlights within the slider's reach."""
    clauses: defaultdict[int | str, list[Highlight]] = defaultdict(list)
    home_of = home_finder(document, highlights)
    for each in highlights:
        if each.clause not in KEY_FACTS and each.start < each.end:
            if home := home_of(each):
                clauses[home.start].append(each)
        elif each.clause not in KEY_FACTS or each.state == "flagged":
            clauses[each.key].append(each)  # Words that have gone, and a flagged key fact, stand alone.
    rows: defaultdict[str, str] = defaultdict(str)
    for number, members in enumerate(clauses.values()):
        by_type = defaultdict(list)
        for each in members:
            by_type[each.clause].append(each)
        for name, of_type in by_type.items():
            state = state_of_type(of_type)
            if state != "undecided" or any(each.state == "rejected" for each in of_type):
                rows[name] += chr(number) + chr(ALWAYS) + ("r" if state == "undecided" else state[0])
            if state == "undecided":
                level = min(each.level for each in of_type if each.state == state)
                rows[name] += chr(number) + chr(level) + _UNDECIDED
    return rows


def tally_rows(rows: Iterable[tuple[str, str]], playbook: Playbook) -> Tally:
    """Returns the counts under a playbook, given each type's name and rows. Any type's flag counts."""
    listed: dict[str, str] = {}
    undecided: dict[str, str] = {}
    flagged, set_aside = set(), set()
    needs_decision = _decision_test(playbook)
    for name, of_type in rows:
        if not (needed := needs_decision(name)) and _FLAGGED not in of_type:
            continue
        states = of_type[2::3]
        if _FLAGGED in states:
            numbers = {
                number for number, state in zip(of_type[::3], states, strict=True) if state == _FLAGGED
            }
            flagged |= numbers
            set_aside |= numbers if needed else set()
        if needed:
            for number, level, state in zip(of_type[::3], of_type[1::3], states, strict=True):
                if level < listed.get(number, _BEYOND):
                    listed[number] = level
                if state == _UNDECIDED and level < undecided.get(number, _BEYOND):
                    undecided[number] = level
    open_levels = (level for number, level in undecided.items() if number not in set_aside)
    return Tally("".join(sorted(listed.values())), "".join(sorted(open_levels)), len(flagged))


@lru_cache(maxsize=64)
def _decision_test(playbook: Playbook) -> Callable[[str], bool]:
    """Returns `playbook.needs_decision` with a memory, since every row of the grid asks the same."""
    return cache(playbook.needs_decision)


def rows_for_old_counts(levels: str, decided: int, flagged: int, first_number: int) -> str:
    """Returns rows for a type in format 2's cache, which knew no clauses, with each passage as one.

    That can only overstate the work, and lasts until the cache is rebuilt.
    """
    states = [(level, _UNDECIDED) for level in levels]
    states += [(chr(ALWAYS), state) for state in "a" * decided + _FLAGGED * flagged]
    return "".join(chr(number) + level + state for number, (level, state) in enumerate(states, first_number))
