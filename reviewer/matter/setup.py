"""How the lawyer has arranged the matter: their own columns, the checklists and the families."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple
from uuid import uuid4

from reviewer.errors import UserError
from reviewer.matter.checklists import Checklist, checklist_fields, checklist_from, shipped_checklists
from reviewer.matter.conclusions import Conclusions
from reviewer.matter.records import from_json, to_json
from reviewer.matter.storage import old_rows
from reviewer.matter.wording import count

Relation = Literal["", "amendment", "schedule"]

_CHOSEN = "chosen checklist"


@dataclass(frozen=True)
class Column:
    id: str
    name: str
    choices: tuple[str, ...] = ()  # None are given for free text.
    place: int = 0


class FamilyLink(NamedTuple):
    """A file's place in a family. With no base, the lawyer has said that it stands alone."""

    base: int | None = None
    relation: Relation = ""


@dataclass(frozen=True)
class SetupEdit:
    label: str  # Follows "Undo". It is not encrypted, and outlives a file's removal, so it names no file.
    conclusions: dict[str, Any]  # By topic. None takes one away.


@dataclass(frozen=True, eq=False)
class MatterSetup:
    conclusions: Conclusions = field(default_factory=dict)

    def _under(self, kind: str) -> Iterator[tuple[str, Any]]:
        for topic, conclusion in self.conclusions.items():
            if topic.startswith(f"{kind}/"):
                yield topic.partition("/")[2], conclusion.value

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        columns = (from_json(Column, each) for _, each in self._under("column"))
        return tuple(sorted(columns, key=lambda column: column.place))

    @cached_property
    def own_checklists(self) -> dict[str, Checklist]:
        return {name: checklist_from(fields) for name, fields in self._under("checklist")}

    @cached_property
    def checklists(self) -> dict[str, Checklist]:
        """Returns the checklists by name. One that the lawyer has edited replaces the shipped one."""
        return dict(
            sorted(({each.name: each for each in shipped_checklists()} | self.own_checklists).items())
        )

    @cached_property
    def checklist(self) -> Checklist | None:
        """Returns the checklist in use. The matter holds a copy, so a later version reads it the same."""
        chosen = self.conclusions.get(_CHOSEN)
        return checklist_from(chosen.value) if chosen else None

    @cached_property
    def families(self) -> dict[int, FamilyLink]:
        return {
            int(file_id): from_json(FamilyLink, old_rows.as_fields(link, old_rows.FAMILY_LINK))
            for file_id, link in self._under("family")
        }

    def amendments_to(self, file_id: int) -> list[int]:
        return [each for each, link in self.families.items() if link == (file_id, "amendment")]


def save_column(setup: MatterSetup, name: str, choices: tuple[str, ...], column_id: str = "") -> SetupEdit:
    name = " ".join(name.split())
    others = [each for each in setup.columns if each.id != column_id]
    if not name:
        raise UserError("A column needs a name.")
    if any(each.name.casefold() == name.casefold() for each in others):
        raise UserError(f"There is already a column named {name}.")
    old = next((each for each in setup.columns if each.id == column_id), None)
    place = old.place if old else max((each.place for each in others), default=0) + 1
    column = Column(column_id or uuid4().hex, name, choices, place)
    fields = to_json(column)
    return SetupEdit(f"{'Change' if old else 'Add'} column {name}", {f"column/{column.id}": fields})


def delete_column(setup: MatterSetup, column: Column) -> SetupEdit:
    """Deletes a column. Its answers stay in the contracts' records, so that undo brings them back."""
    return SetupEdit(f"Delete column {column.name}", {f"column/{column.id}": None})


def choose_checklist(setup: MatterSetup, name: str | None) -> SetupEdit:
    if name is None:
        return SetupEdit("Use no checklist", {_CHOSEN: None})
    return SetupEdit(f"Use checklist {name}", {_CHOSEN: checklist_fields(setup.checklists[name])})


def save_checklist(setup: MatterSetup, checklist: Checklist, replaces: str = "") -> SetupEdit:
    """Saves a checklist and makes it the one in use."""
    if not checklist.name or not checklist.items:
        raise UserError("A checklist needs a name and at least one clause type.")
    if checklist.name != replaces and setup.checklists.get(checklist.name, checklist) != checklist:
        raise UserError(f"There is already a checklist named {checklist.name}.")
    fields = checklist_fields(checklist)
    changes = {f"checklist/{replaces}": None, f"checklist/{checklist.name}": fields, _CHOSEN: fields}
    return SetupEdit(f"Save checklist {checklist.name}", changes)


def import_checklist(setup: MatterSetup, checklist: Checklist) -> SetupEdit:
    """Saves a checklist, under a numbered name if a different one has its own."""
    named, number = checklist, 1
    while setup.checklists.get(named.name, named) != named:
        named = Checklist(f"{checklist.name} ({(number := number + 1)})", checklist.items)
    return SetupEdit(f"Import checklist {named.name}", save_checklist(setup, named).conclusions)


def delete_checklist(setup: MatterSetup, name: str) -> SetupEdit:
    in_use = setup.checklist is not None and setup.checklist.name == name
    return SetupEdit(f"Delete checklist {name}", dict.fromkeys([f"checklist/{name}", *[_CHOSEN] * in_use]))


def link_files(setup: MatterSetup, links: Mapping[int, FamilyLink]) -> SetupEdit:
    families = setup.families | dict(links)
    for file_id in links:
        above = families[file_id].base
        for _ in families:
            if above == file_id:
                raise UserError("A document cannot come under itself, or under one of its own amendments.")
            if above not in families:
                break
            above = families[above].base
    grouped = sum(link.base is not None for link in links.values())
    label = (
        f"Group {count(grouped, 'document')}" if grouped else f"Keep {count(len(links), 'document')} apart"
    )
    return SetupEdit(label, {f"family/{file_id}": to_json(link) for file_id, link in links.items()})
