"""A named set of clause types, which narrows a review to them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, get_args

from reviewer.cascade.findings import HIGHEST_RECALL, LOWEST_RECALL
from reviewer.errors import UserError, refuse_newer_format
from reviewer.matter.highlights import Highlight, visible
from reviewer.shipped import RESOURCES

Role = Literal["", "expected", "red flag"]

SUFFIX = ".checklist"
FORMAT = 1
MOST_BYTES = 200_000  # Some thousands of types.


@dataclass(frozen=True)
class Checklist:
    name: str
    items: tuple[tuple[str, Role], ...]  # Each clause type and its role.

    @cached_property
    def roles(self) -> dict[str, Role]:
        return dict(self.items)

    def having(self, role: Role) -> tuple[str, ...]:
        return tuple(clause for clause, its in self.items if its == role)


def setting_for(checklist: Checklist | None, clause: str, setting: int) -> int | None:
    """Returns the recall that a type runs at, or None if it is left out."""
    role = checklist.roles.get(clause) if checklist else ""
    return None if role is None else HIGHEST_RECALL if role == "red flag" else setting


def level_under(checklist: Checklist, clause: str, level: int) -> int:
    """Returns a highlight's level under a checklist, where red flags show at every setting."""
    red = checklist.roles[clause] == "red flag"
    return min(level, LOWEST_RECALL) if red and level <= HIGHEST_RECALL else level


def filter_by_checklist(
    highlights: Iterable[Highlight], checklist: Checklist | None
) -> tuple[Highlight, ...]:
    """Returns the highlights of the checklist's types, at the levels that it gives them."""
    if not checklist:
        return tuple(highlights)
    return tuple(
        each
        if (level := level_under(checklist, each.clause, each.level)) == each.level
        else replace(each, level=level)
        for each in highlights
        if each.clause in checklist.roles
    )


def shown(
    highlights: Iterable[Highlight], checklist: Checklist | None, setting: int
) -> tuple[Highlight, ...]:
    return visible(filter_by_checklist(highlights, checklist), setting)


def checklist_fields(checklist: Checklist) -> dict[str, Any]:
    return {"format": FORMAT, "name": checklist.name, "types": checklist.roles}


def checklist_from(fields: dict[str, Any]) -> Checklist:
    return Checklist(fields["name"], tuple(fields["types"].items()))


def checklist_text(checklist: Checklist) -> str:
    return json.dumps(checklist_fields(checklist), indent=1, ensure_ascii=False) + "\n"


def read_checklist(path: Path) -> Checklist:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise UserError(f"{path.name} is too large to be a checklist.")
        fields = json.loads(path.read_bytes())
        refuse_newer_format(fields["format"], FORMAT, path.name)
        name = fields["name"].strip()
        items = tuple((clause.strip(), role.strip().lower()) for clause, role in fields["types"].items())
        json.dumps([name, items], ensure_ascii=False).encode()  # JSON can spell half of a character.
    except OSError as error:
        raise UserError(f"{path.name} could not be read: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(f"{path.name} is not a checklist exported from Reviewer, or is damaged.") from error
    for clause, role in items:
        if role not in get_args(Role):
            raise UserError(f"{path.name} marks {clause} as “{role}”. Use “expected”, “red flag” or nothing.")
    return Checklist(name, items)


@cache
def shipped_checklists() -> tuple[Checklist, ...]:
    return tuple(map(read_checklist, sorted((RESOURCES / "checklists").glob(f"*{SUFFIX}"))))
