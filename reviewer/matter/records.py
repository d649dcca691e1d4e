"""Turns dataclasses and named tuples into JSON values and back, by field name.

Their annotations say how. A field that is added needs a default, which earlier records then get. A
`tuple[Record, ...]` is stored as a list for each field, which is as small and quick as bare rows.
"""

import inspect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from functools import cache
from itertools import starmap
from operator import attrgetter
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar, Union, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")
Columns = dict[str, Sequence[Any]]

# What became of stored fields that no longer exist: the new name, or None if it was dropped. Any other
# unknown name is an error, so that renaming a field can never silently lose what it held.
FORMER_NAMES: dict[str, str | None] = {"verdicts": "conclusions", "tally": None}


def to_json(value: object, kind: Any = None) -> Any:
    """Returns a record, or a value of the annotation `kind`, as JSON can hold it."""
    kind = kind or type(value)
    return _codec(kind).encode(value)


def from_json(kind: type[T], stored: Any) -> T:
    """Returns the value that `to_json` was given. Raises TypeError if `stored` is of another kind."""
    return _codec(cast(Any, kind)).decode(stored)


def to_columns(kind: type, records: Collection[Any], names: Iterable[str] = ()) -> Columns:
    """Returns a list of values for each field of the records, or for each of `names`."""
    codecs = _field_codecs(kind)
    return {
        name: list(_each(codecs[name].encode, map(attrgetter(name), records))) for name in names or codecs
    }


def from_columns(kind: type[T], columns: Columns) -> tuple[T, ...]:
    return tuple(starmap(kind, rows_in(kind, columns)))


def rows_in(kind: type, columns: Columns) -> Iterator[tuple[Any, ...]]:
    """Returns each record's values as a plain tuple, in the order that `kind` takes them today."""
    codecs = _field_codecs(kind)
    if not columns.keys() <= codecs.keys():
        columns = _with_current_names(kind, columns)
    length = max(map(len, columns.values()), default=0)
    if not length:
        return iter(())
    ordered = [
        _each(codec.decode, columns[name] if name in columns else [_default(kind, name)] * length)
        for name, codec in codecs.items()
    ]
    return zip(*ordered, strict=True)


def _same(value: Any) -> Any:
    return value


class _Codec(NamedTuple):
    encode: Callable[[Any], Any] = _same
    decode: Callable[[Any], Any] = _same


def _each(convert: Callable[[Any], Any], values: Iterable[Any]) -> Iterable[Any]:
    return values if convert is _same else map(convert, values)


def _is_record(kind: Any) -> bool:
    return is_dataclass(kind) or hasattr(kind, "_fields")


@cache
def _field_codecs(kind: type) -> dict[str, _Codec]:
    hints = get_type_hints(kind)
    return {name: _codec(hints[name]) for name in inspect.signature(kind).parameters}


@cache
def _default(kind: type, name: str) -> Any:
    """Returns a field's default, as it would be stored."""
    default = inspect.signature(kind).parameters[name].default
    if default is inspect.Parameter.empty:
        raise TypeError(f"A stored {kind.__name__} has no {name}.")
    field = getattr(kind, "__dataclass_fields__", {}).get(name)
    if field and callable(field.default_factory):
        default = field.default_factory()
    return _field_codecs(kind)[name].encode(default)


def _with_current_names(kind: type, stored: Mapping[str, Any]) -> dict[str, Any]:
    codecs = _field_codecs(kind)
    renamed = {key if key in codecs else FORMER_NAMES.get(key, key): stored[key] for key in stored}
    if unknown := renamed.keys() - codecs.keys() - {None}:
        raise TypeError(f"A stored {kind.__name__} has {len(unknown)} unknown fields.")
    return {name: value for name, value in renamed.items() if name}


@cache
def _codec(kind: Any) -> _Codec:
    origin, parts = get_origin(kind), get_args(kind)
    if _is_record(kind):
        return _record_codec(kind)
    if origin in (Union, UnionType):
        present = [_codec(part) for part in parts if part is not NoneType]
        if all(each == _Codec() for each in present):
            return _Codec()
        if str in parts and len(present) == 2:  # Text, or else the other kind.
            [other] = (each for each in present if each != _Codec())
            return _Codec(
                lambda value: value if isinstance(value, str | NoneType) else other.encode(value),
                lambda stored: stored if isinstance(stored, str | NoneType) else other.decode(stored),
            )
        [one] = present  # Nothing that is stored would say which of several kinds it is.
        return _Codec(
            lambda value: None if value is None else one.encode(value),
            lambda stored: None if stored is None else one.decode(stored),
        )
    if origin in (dict, Mapping):
        item = _codec(parts[1])
        return _Codec(
            lambda value: {key: item.encode(each) for key, each in value.items()},
            lambda stored: {key: item.decode(stored[key]) for key in stored},
        )
    if origin is tuple:
        return _sequence_codec(parts[0]) if parts[-1] is ... else _pair_codec(list(map(_codec, parts)))
    return _Codec()


def _record_codec(kind: type) -> _Codec:
    codecs = _field_codecs(kind)

    def decode(stored: dict[str, Any]) -> Any:
        if not codecs.keys() >= set(stored):
            stored = _with_current_names(kind, stored)
        return kind(**{name: codecs[name].decode(stored[name]) for name in stored})

    return _Codec(lambda value: {name: c.encode(getattr(value, name)) for name, c in codecs.items()}, decode)


def _sequence_codec(kind: Any) -> _Codec:
    item = _codec(kind)

    def encode(values: Collection[Any]) -> Any:
        return to_columns(kind, values) if values and _is_record(kind) else list(_each(item.encode, values))

    def decode(stored: Any) -> tuple[Any, ...]:
        return from_columns(kind, stored) if isinstance(stored, dict) else tuple(_each(item.decode, stored))

    return _Codec(encode, decode)


def _pair_codec(items: list[_Codec]) -> _Codec:
    """Returns the codec for a tuple of fixed length, such as a value before and after a change."""
    if all(item == _Codec() for item in items):
        return _Codec(list, tuple)
    return _Codec(
        lambda values: [item.encode(each) for item, each in zip(items, values, strict=True)],
        lambda stored: tuple(item.decode(each) for item, each in zip(items, stored, strict=True)),
    )
