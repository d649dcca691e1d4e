"""Reads and validates recipes: the JSON files of training settings that every kind of model takes."""

import json
import math
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

from reviewer.documents import limits
from reviewer.documents.text.decoding import decode
from reviewer.errors import UserError


@dataclass(frozen=True)
class NumberRange:
    """The numbers that a key may hold. Bounds are inclusive unless `above` or `under` is set."""

    least: float
    most: float = math.inf
    above: bool = False
    under: bool = False
    or_zero: bool = False  # For a key where 0 means "automatic".

    def __contains__(self, value: float) -> bool:
        low = value > self.least if self.above else value >= self.least
        high = value < self.most if self.under or self.most == math.inf else value <= self.most
        return (low and high) or (self.or_zero and value == 0)

    def __str__(self) -> str:
        low = f"{'above' if self.above else 'at least'} {self.least}"
        high = "" if self.most == math.inf else f" and {'under' if self.under else 'at most'} {self.most}"
        return low + high + ", or 0" * self.or_zero


Count = Annotated[int, NumberRange(1)]
CountOrZero = Annotated[int, NumberRange(0)]
Rate = Annotated[float, NumberRange(0, above=True)]
Share = Annotated[float, NumberRange(0, 1, under=True)]
Seed = Annotated[int, NumberRange(0, 2**63 - 1)]


@dataclass(frozen=True)
class Recipe:
    """Checks each field against its annotation: a type, with a NumberRange or a tuple of choices."""

    def __post_init__(self) -> None:
        for field in fields(self):
            if expected := _expected(field.type, getattr(self, field.name)):
                raise UserError(f"“{field.name}” must be {expected}.")


AnyRecipe = TypeVar("AnyRecipe", bound=Recipe)


def _expected(annotation: Any, value: Any) -> str | None:
    """Returns a description of the values that the annotation allows, or None if `value` is one."""
    kind, allowed = get_args(annotation) if get_origin(annotation) is Annotated else (annotation, None)
    if kind in (int, float):
        valid = isinstance(value, int | kind) and not isinstance(value, bool) and value in allowed
        return None if valid else f"a {'whole ' * (kind is int)}number, {allowed}"
    if allowed:
        return None if value in allowed else f"one of: {', '.join(allowed)}"
    if kind == tuple[str, ...]:
        valid = isinstance(value, tuple) and all(isinstance(item, str) for item in value)
        return None if valid else "a list of names"
    if isinstance(value, kind):
        return None
    return "text" if kind is str else "true or false" if issubclass(bool, kind) else "a JSON object"


def read_keys(path: Path | None) -> dict[str, Any]:
    """Returns the keys of a recipe file, or none if there is no file."""
    if path is None:
        return {}
    try:
        limits.check_size(path.stat().st_size)
        keys = json.loads(decode(path.read_bytes()))
    except (OSError, ValueError, RecursionError, UserError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UserError(f"The recipe {path} cannot be read: {cause}") from error
    if not isinstance(keys, dict):
        raise UserError(f'The recipe {path} cannot be read: it should look like {{"key": value}}.')
    return keys


def with_keys(defaults: AnyRecipe, keys: dict[str, Any]) -> AnyRecipe:
    """Returns `defaults` with the given keys replaced. Raises UserError for an unknown key or a bad value."""
    known = [field.name for field in fields(defaults)]
    values: dict[str, Any] = {}
    for key, value in keys.items():
        if key not in known:
            raise UserError(f"The recipe has no key “{key}”. Its keys are: {', '.join(known)}.")
        if isinstance(nested := getattr(defaults, key), Recipe) and isinstance(value, dict):
            try:
                value = with_keys(nested, value)
            except UserError as error:
                raise UserError(f"In “{key}”: {error}") from error
        values[key] = tuple(value) if isinstance(value, list) else value
    return replace(defaults, **values)
