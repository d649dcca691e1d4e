"""A Document as bytes, for matters and for passing between processes.

Matters keep these bytes for good. Records are stored by field name, so a new field needs only
a default. Any other change needs a new VERSION, and a way to load the old one.

After the signature and version comes one zlib stream: the length of some JSON, the JSON, the spans
of all pages (each offset as the step from the one before), and the boxes of all pages.
"""

import json
import struct
import zlib
from typing import Any

import numpy as np

from reviewer.documents.document import Aside, Document, Section
from reviewer.documents.errors import Unreadable
from reviewer.documents.flow import Block, Cell, Emphasis, Paragraph, Table
from reviewer.documents.limits import inflate
from reviewer.documents.pages import Page
from reviewer.errors import refuse_newer_format

SIGNATURE = b"RVDOC"
VERSION = 2
_VERSION_1_FIELDS: dict[type, str] = {
    Section: "start body end number heading level",
    Aside: "kind text start end author",
    Page: "start end width height state words",
    Paragraph: "start end heading indent first_line size align role emphasis",
    Emphasis: "start end bold italic underline superscript struck caps",
    Table: "cells widths",
    Cell: "row column blocks rows columns",
}
_LENGTH = struct.Struct("<I")
_DAMAGED = "The saved text of this document is damaged."


def dump(document: Document) -> bytes:
    record = _plain(document)
    record["pages"] = [_plain(page) for page in document.pages]
    for page in record["pages"]:
        page["words"] = len(page.pop("spans"))
        del page["boxes"]
    head = json.dumps(record, ensure_ascii=False, separators=(",", ":"), default=_plain).encode(
        "utf-8", "surrogatepass"
    )
    spans = np.concatenate([np.empty(0, "<i4"), *(page.spans.ravel() for page in document.pages)])
    boxes = np.concatenate([np.empty(0, "<f4"), *(page.boxes.ravel() for page in document.pages)])
    steps = np.diff(spans, prepend=0).astype("<i4")
    # By column, since the words of a line share their tops and bottoms, and that compresses well.
    columns = boxes.astype("<f4").reshape(-1, 4).T
    body = _LENGTH.pack(len(head)) + head + steps.tobytes() + columns.tobytes()
    return SIGNATURE + bytes([VERSION]) + zlib.compress(body, 3)


def load(data: bytes) -> Document:
    if not data.startswith(SIGNATURE) or len(data) == len(SIGNATURE):
        raise Unreadable(_DAMAGED)
    refuse_newer_format(data[len(SIGNATURE)], VERSION, "This document", Unreadable)
    try:
        body = inflate(data[len(SIGNATURE) + 1 :])
        end = _LENGTH.size + _LENGTH.unpack_from(body)[0]
        record = json.loads(body[_LENGTH.size : end].decode("utf-8", "surrogatepass"))
        record.update(
            sections=_records(Section, record["sections"]),
            pages=_pages(record["pages"], body[end:]),
            blocks=tuple(map(_block, record["blocks"])),
            asides=_records(Aside, record["asides"]),
            warnings=tuple(record["warnings"]),
            inner_files=tuple(record.get("inner_files", ())),
        )
        return Document(**record)
    except (zlib.error, struct.error, ValueError, TypeError, LookupError, AttributeError) as error:
        raise Unreadable(_DAMAGED) from error


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def _named(kind: type, record: Any) -> dict[str, Any]:
    """Returns a stored record's fields by name. Version 1 stored a list, which may stop short."""
    if isinstance(record, dict):
        return record
    return dict(zip(_VERSION_1_FIELDS[kind].split(), record, strict=False))


def _records(kind: type, records: list[Any]) -> tuple[Any, ...]:
    return tuple(kind(**_named(kind, record)) for record in records)


def _pages(records: list[Any], arrays: bytes) -> tuple[Page, ...]:
    records = [_named(Page, record) for record in records]
    words = sum(record["words"] for record in records)
    spans = np.frombuffer(arrays, "<i4", 2 * words).cumsum(dtype=np.int32).reshape(-1, 2)
    boxes = np.frombuffer(arrays, "<f4", 4 * words, 8 * words).reshape(4, -1).T.astype(np.float32, order="C")
    pages, end = [], 0
    for record in records:
        start, end = end, end + record.pop("words")
        pages.append(Page(**record, spans=spans[start:end], boxes=boxes[start:end]))
    return tuple(pages)


def _block(record: Any) -> Block:
    is_table = "cells" in record if isinstance(record, dict) else isinstance(record[0], list)
    record = _named(Table if is_table else Paragraph, record)
    if is_table:
        return Table(
            **record | {"cells": tuple(map(_cell, record["cells"])), "widths": tuple(record["widths"])}
        )
    return Paragraph(**record | {"emphasis": _records(Emphasis, record["emphasis"])})


def _cell(record: Any) -> Cell:
    record = _named(Cell, record)
    return Cell(**record | {"blocks": tuple(map(_block, record["blocks"]))})
