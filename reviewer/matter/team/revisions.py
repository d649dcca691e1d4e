"""Which changes to one thing were made in knowledge of which others, whatever the clocks say.

Each change is a revision that names those which it replaced. Two copies are merged by taking the union of
their revisions, so the order of merges, and repeating one, cannot matter.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

BLANK = ""  # The meaning of having said nothing.


@dataclass(frozen=True, slots=True)
class Revision:
    id: str
    parents: tuple[str, ...]
    meaning: str  # A digest, equal for two revisions that agree.
    who: str
    when: str
    value: Any = None  # Dropped once it has been replaced, so that a deleted note does not travel.
    vouches_for: str = ""  # Of a "reviewed" or "checked" mark: a digest of the work as it then stood.


Revisions = dict[str, Revision]  # Of one thing, by id.


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


def revise(
    revisions: Revisions,
    replaced: Iterable[Revision],
    meaning: str,
    who: str,
    when: str,
    value: Any,
    vouches_for: str = "",
) -> Revisions:
    """Returns the revisions with one more, which has the same id in every copy that shares the change."""
    parents = tuple(sorted(each.id for each in replaced))
    name = digest_of([parents, meaning, who, when, value, vouches_for])
    return union(revisions, {name: Revision(name, parents, meaning, who, when, value, vouches_for)})


def union(ours: Revisions, theirs: Revisions) -> Revisions:
    joined = theirs | ours
    replaced = {parent for each in joined.values() for parent in each.parents}
    return {
        name: replace(each, value=None) if name in replaced and each.value is not None else each
        for name, each in joined.items()
    }


def heads(revisions: Revisions) -> list[Revision]:
    """Returns the revisions that nothing has replaced, earliest first."""
    replaced = {parent for each in revisions.values() for parent in each.parents}
    return sorted((x for x in revisions.values() if x.id not in replaced), key=lambda x: (x.when, x.id))


def contenders(revisions: Revisions) -> list[Revision]:
    """Returns the heads, but for any that only went back to what it was when another parted from it."""
    standing = heads(revisions)
    if len({each.meaning for each in standing}) < 2:
        return standing
    ancestors = {each.id: _ancestors(revisions, each) for each in standing}

    def gives_way(one: Revision, other: Revision) -> bool:
        shared = {name: revisions[name] for name in ancestors[one.id] & ancestors[other.id]}
        at_parting = {each.meaning for each in heads(shared)} or {BLANK}
        return one.meaning != other.meaning and at_parting == {one.meaning}

    return [one for one in standing if not any(gives_way(one, other) for other in standing)] or standing


def _ancestors(revisions: Revisions, revision: Revision) -> set[str]:
    found, waiting = set(), list(revision.parents)
    while waiting:
        if (name := waiting.pop()) not in found and name in revisions:
            found.add(name)
            waiting += revisions[name].parents
    return found
