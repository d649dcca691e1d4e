"""The grid's filters by person, which are offered only once a matter has more than one."""

from collections.abc import Callable, Sequence

from reviewer.matter.conclusions import CHECKED
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.grid import GridRow
from reviewer.matter.setup import MatterSetup
from reviewer.matter.team.people import assignments, reviewer_of

_ASSIGNED, _REVIEWED, _UNASSIGNED, _UNCHECKED = (
    "Assigned to ",
    "Reviewed by ",
    "Unassigned",
    "Not yet checked",
)


def team_filters(files: Sequence[FileEntry], setup: MatterSetup) -> list[str]:
    assigned = sorted({assignments(setup).get(file.id, "") for file in files} - {""})
    reviewers = sorted(set(map(reviewer_of, files)) - {""})
    if not assigned and len(reviewers) < 2:
        return []
    by_person = [_ASSIGNED + name for name in assigned] + [_REVIEWED + name for name in reviewers]
    return [*by_person, *[_UNASSIGNED] * bool(assigned), _UNCHECKED]


def team_filter(name: str) -> Callable[[GridRow], object]:
    """Returns the test for one of `team_filters`."""
    if name == _UNCHECKED:
        return lambda row: reviewer_of(row.file) and CHECKED not in row.file.conclusions
    if name.startswith(_REVIEWED):
        return lambda row: reviewer_of(row.file) == name.removeprefix(_REVIEWED)
    person = name.removeprefix(_ASSIGNED) if name != _UNASSIGNED else None
    return lambda row: assignments(row.scope.setup).get(row.file.id) == person
