"""Playbooks: which clause types a review decides, which questions it asks, and what is acceptable."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from dataclasses import fields as dataclass_fields
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, get_args

from reviewer.answers.positions.position import Position, position_fields, positions_from
from reviewer.answers.questions import Question
from reviewer.cascade.catalogue import catalogue
from reviewer.cascade.findings import KEY_FACTS
from reviewer.errors import UserError, refuse_newer_format
from reviewer.shipped import RESOURCES

TypeRole = Literal["", "expected", "red flag"]

SUFFIX = ".playbook"
SUFFIXES = (SUFFIX, ".checklist")  # A checklist, which 0.2.0 wrote, is a playbook of format 1.
FORMAT = 2
MOST_BYTES = 200_000  # Some thousands of types.
GENERAL = "general"

_SUPPLEMENTS = ("amendment", "order form")
_QUESTION_KINDS = ("date", "period", "place", "yes_no", "parties", "choice", "choices", "text")


@dataclass(frozen=True)
class Playbook:
    name: str
    key: str = ""  # What `--playbook` calls a built-in one. The lawyer's own have none.
    types: Mapping[str, TypeRole] = field(default_factory=dict, hash=False)
    questions: tuple[Question, ...] = field(default=(), hash=False)  # Besides those that every scan answers.
    role: str = ""  # The side that it is written for, such as "Receiving Party".
    kinds: tuple[str, ...] = ()  # Contracts with one of these tags get it when none is chosen.
    taught_types: bool = False  # It also has every type that the lawyer has added to the built-in ones.
    positions: tuple[Position, ...] = field(default=(), hash=False)
    about: str = ""  # A sentence or two for whoever uses it.
    # It is applied to a document that leaves most terms to another. This is never saved.
    for_supplement: bool = field(default=False, compare=False)

    def includes(self, clause_type: str) -> bool:
        return clause_type in self.types or (self.taught_types and clause_type not in catalogue())

    def needs_decision(self, clause_type: str) -> bool:
        """Returns whether the type makes clauses. Key facts never do: they belong to the summary."""
        return self.includes(clause_type) and clause_type not in KEY_FACTS

    def having(self, role: TypeRole) -> tuple[str, ...]:
        """Returns the types that are expected, or that are red flags."""
        if role == "expected" and self.for_supplement:
            return ()
        return tuple(name for name, its_role in self.types.items() if its_role == role)


@lru_cache(maxsize=256)
def with_taught_types(playbook: Playbook, taught: tuple[str, ...]) -> Playbook:
    """Adds the taught types that have a built-in type's name, to a playbook that takes taught types."""
    missing = [name for name in taught if playbook.taught_types and not playbook.includes(name)]
    return replace(playbook, types={**playbook.types, **dict.fromkeys(missing, "")}) if missing else playbook


def is_supplement(tags: Iterable[str]) -> bool:
    """Returns whether a contract's kind is one that leaves most terms to a main agreement."""
    return _is_for_supplements(playbook_for_kind(tags))


@lru_cache(maxsize=256)
def for_supplement(playbook: Playbook) -> Playbook:
    """Returns a playbook for an amendment or order form, in which a clause that is lacking is no fault."""
    return playbook if _is_for_supplements(playbook) else replace(playbook, for_supplement=True)


def _is_for_supplements(playbook: Playbook) -> bool:
    return any(kind.casefold() in _SUPPLEMENTS for kind in playbook.kinds)


@cache
def builtin_playbooks() -> tuple[Playbook, ...]:
    """Returns the playbooks that come with Reviewer: `general`, `diligence`, then the rest by name."""
    playbooks = map(read_playbook, (RESOURCES / "playbooks").glob(f"*{SUFFIX}"))
    return tuple(
        sorted(playbooks, key=lambda each: (each.key != GENERAL, each.key != "diligence", each.name))
    )


def general_playbook() -> Playbook:
    return builtin_playbooks()[0]


def playbook_for_kind(tags: Iterable[str]) -> Playbook:
    """Returns the built-in playbook for the first of a contract's tags that has one, or else `general`."""
    by_kind = {kind.casefold(): each for each in builtin_playbooks() for kind in each.kinds}
    return next((by_kind[tag.casefold()] for tag in tags if tag.casefold() in by_kind), general_playbook())


def find_playbook(name_or_file: str | Path) -> Playbook:
    """Returns the built-in playbook with this key or name, or else the one in this file."""
    wanted, path = str(name_or_file).strip().casefold(), Path(name_or_file)
    for playbook in builtin_playbooks():
        if wanted in (playbook.key, playbook.name.casefold()):
            return playbook
    if path.suffix.lower() in SUFFIXES or path.is_file():
        return read_playbook(path)
    keys = ", ".join(each.key for each in builtin_playbooks())
    raise UserError(f"There is no playbook named {name_or_file}. Give a {SUFFIX} file, or one of: {keys}.")


def read_playbook(path: Path) -> Playbook:
    """Returns the playbook in a .playbook or .checklist file. Raises UserError if it cannot be used."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise UserError(f"{path.name} is too large to be a playbook.")
        fields = json.loads(path.read_bytes())
        refuse_newer_format(fields["format"], FORMAT, path.name)
        playbook = _named_in_errors(fields, path)
        playbook_text(playbook).encode()  # JSON can spell half of a character.
    except OSError as error:
        raise UserError(f"{path.name} could not be read: {error.strerror}.") from error
    except json.JSONDecodeError as error:
        raise UserError(f"{path.name} is not a playbook, or is damaged at line {error.lineno}.") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(f"{path.name} is not a playbook, or is damaged.") from error
    for name, role in playbook.types.items():
        if role not in get_args(TypeRole):
            raise UserError(f"{path.name} marks {name} as “{role}”. Use “expected”, “red flag” or nothing.")
    for question in playbook.questions:
        if question.kind not in _QUESTION_KINDS:
            kinds = ", ".join(_QUESTION_KINDS)
            raise UserError(f"{path.name} has a question of the kind “{question.kind}”. Use one of: {kinds}.")
    return playbook


def _named_in_errors(fields: Mapping[str, Any], path: Path) -> Playbook:
    known = [each.name for each in dataclass_fields(Playbook) if each.compare]
    # Positions under a mistyped name would otherwise be dropped, and the contract would look acceptable.
    if fields["format"] > 1 and (unknown := [name for name in fields if name not in ("format", *known)]):
        raise UserError(f"{path.name} has a field “{unknown[0]}”. Use only: format, {', '.join(known)}.")
    try:
        return playbook_from(fields)
    except UserError as error:
        raise UserError(f"{path.name} has a mistake. {error}") from error


def playbook_from(fields: Mapping[str, Any]) -> Playbook:
    """Returns the playbook that `playbook_fields` gave these fields for. A checklist's will do too."""
    # A type that was typed in another case would otherwise match nothing, and look like "not found".
    known = {name.casefold(): name for name in catalogue()}
    types = {
        known.get(name.strip().casefold(), name.strip()): role.strip().lower()
        for name, role in fields["types"].items()
    }
    questions = tuple(map(_question_from, fields.get("questions", ())))
    return Playbook(
        name=fields["name"].strip(),
        key=fields.get("key", "").strip(),
        types=types,
        questions=questions,
        role=fields.get("role", "").strip(),
        kinds=_strings(fields.get("kinds", ())),
        taught_types=bool(fields.get("taught_types")),
        positions=positions_from(fields.get("positions", ()), questions, types),
        about=fields.get("about", "").strip(),
    )


def playbook_fields(playbook: Playbook) -> dict[str, Any]:
    """Returns a playbook as JSON can hold it, without its empty fields."""
    optional = {
        "key": playbook.key,
        "about": playbook.about,
        "role": playbook.role,
        "kinds": list(playbook.kinds),
        "taught_types": playbook.taught_types,
        "questions": list(map(_question_fields, playbook.questions)),
        "positions": list(map(position_fields, playbook.positions)),
    }
    required = {"format": FORMAT, "name": playbook.name, "types": dict(playbook.types)}
    return required | {name: value for name, value in optional.items() if value}


def playbook_text(playbook: Playbook) -> str:
    """Returns the contents of a playbook's file."""
    return json.dumps(playbook_fields(playbook), indent=1, ensure_ascii=False) + "\n"


def _question_from(fields: Mapping[str, Any]) -> Question:
    return Question(
        id=fields["id"].strip(),
        label=fields["label"].strip(),
        asks=fields.get("asks", "").strip(),
        kind=fields.get("kind", "text"),
        choices=_strings(fields.get("choices", ())),
        types=_strings(fields.get("types", ())),
        in_summary=bool(fields.get("in_summary")),
    )


def _question_fields(question: Question) -> dict[str, Any]:
    return {
        "id": question.id,
        "label": question.label,
        "asks": question.asks,
        "kind": question.kind,
        "choices": list(question.choices),
        "types": list(question.types),
        "in_summary": question.in_summary,
    }


def _strings(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(each.strip() for each in ([values] if isinstance(values, str) else values))
