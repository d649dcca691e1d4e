"""A Document as bytes, for matters and for passing between processes.

Matters keep these bytes for good. A record is stored as the list of its fields, so a new field goes
last and has a default; any other change needs a new VERSION, and a way to load the old one.

After the signature and version comes one zlib stream: the length of some JSON, the JSON, the spans
of all pages (each offset as the step from the one before), and the boxes of all pages.
"""

import json
import struct
import zlib
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import Any

import numpy as np

from reviewer.documents.document import Aside, Document, Section
from reviewer.documents.errors import Unreadable
from reviewer.documents.flow import Block, Cell, Emphasis, Paragraph, Table
from reviewer.documents.pages import Page

SIGNATURE = b"RVDOC"
VERSION = 1
_LENGTH = struct.Struct("<I")
_DAMAGED = "The saved text of this document is damaged."


def dump(document: Document) -> bytes:
    record = {field.name: getattr(document, field.name) for field in fields(document)}
    record["pages"] = [(p.start, p.end, p.width, p.height, p.state, len(p.spans)) for p in document.pages]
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
    if data[len(SIGNATURE)] > VERSION:
        raise Unreadable(
            "This document was saved by a newer version of Reviewer. Update Reviewer to open it."
        )
    try:
        body = zlib.decompress(data[len(SIGNATURE) + 1 :])
        end = _LENGTH.size + _LENGTH.unpack_from(body)[0]
        record = json.loads(body[_LENGTH.size : end].decode("utf-8", "surrogatepass"))
        record.update(
            sections=tuple(Section(*row) for row in record["sections"]),
            pages=_pages(record["pages"], body[end:]),
            blocks=_blocks(record["blocks"]),
            asides=tuple(Aside(*row) for row in record["asides"]),
            warnings=tuple(record["warnings"]),
        )
        return Document(**record)
    except (zlib.error, struct.error, ValueError, TypeError, LookupError, AttributeError) as error:
        raise Unreadable(_DAMAGED) from error


@cache
def _getter(kind: Any) -> Any:
    return attrgetter(*(field.name for field in fields(kind)))


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else _getter(value.__class__)(value)


def _pages(rows: list[Any], arrays: bytes) -> tuple[Page, ...]:
    words = sum(row[-1] for row in rows)
    spans = np.frombuffer(arrays, "<i4", 2 * words).cumsum(dtype=np.int32).reshape(-1, 2)
    boxes = np.frombuffer(arrays, "<f4", 4 * words, 8 * words).reshape(4, -1).T.astype(np.float32, order="C")
    pages, at = [], 0
    for start, end, width, height, state, count in rows:
        pages.append(Page(start, end, width, height, state, spans[at : at + count], boxes[at : at + count]))
        at += count
    return tuple(pages)


def _blocks(rows: list[Any]) -> tuple[Block, ...]:
    return tuple(_table(row) if isinstance(row[0], list) else _paragraph(row) for row in rows)


def _paragraph(row: list[Any]) -> Paragraph:
    row[8] = tuple(Emphasis(*emphasis) for emphasis in row[8])
    return Paragraph(*row)


def _table(row: list[Any]) -> Table:
    cells = tuple(Cell(cell[0], cell[1], _blocks(cell[2]), *cell[3:]) for cell in row[0])
    return Table(cells, tuple(row[1]), *row[2:])
