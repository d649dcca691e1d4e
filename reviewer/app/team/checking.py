"""The likely clauses that a colleague rejected, which are where a review most often goes wrong."""

from collections.abc import Collection
from dataclasses import dataclass

from reviewer.answers.clauses import LIKELY, TICKED
from reviewer.matter.decisions import Decision
from reviewer.matter.file_entry import FileEntry


@dataclass(frozen=True)
class RejectedClause:
    file: FileEntry
    decisions: tuple[Decision, ...]  # On the same words or adjoining sentences, likeliest first.


def has_rejections(file: FileEntry) -> bool:
    cache = file.grid_cache
    return cache is not None and any(cache.count(clause).rejected for clause in cache.clauses)


def likely_rejections(file: FileEntry, decisions: Collection[Decision]) -> list[RejectedClause]:
    """Returns each person's rejections of what the page would have painted, in reading order."""
    kept = [each.mark for each in decisions if each.state in ("accepted", "flagged")]

    def is_likely(decision: Decision) -> bool:
        is_kept = any(x.start < decision.mark.end and decision.mark.start < x.end for x in kept)
        # A less likely type of a clause that was kept as another is nothing to check.
        return (decision.score or 0) >= (TICKED if is_kept else LIKELY)

    groups: list[list[Decision]] = []
    likely = (each for each in decisions if each.state == "rejected" and is_likely(each))
    for each in sorted(likely, key=lambda each: (each.who, each.mark.start)):
        if groups and any(each.who == x.who and each.mark.start <= x.mark.end + 1 for x in groups[-1]):
            groups[-1].append(each)
        else:
            groups.append([each])
    groups.sort(key=lambda group: group[0].mark.start)
    return [RejectedClause(file, tuple(sorted(x, key=lambda each: -(each.score or 0)))) for x in groups]
