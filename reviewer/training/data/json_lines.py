"""Parses JSON Lines, for tables of examples, labelled provisions and pre-training corpora alike."""

import json
import re
from collections.abc import Iterator
from typing import Any

from reviewer.documents.errors import Unreadable

_DECODER = json.JSONDecoder(strict=False)
_NEXT_VALUE = re.compile(r"[^\s,\ufeff]")


def parse_json_lines(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields each object with its place, such as "line 12". Objects may span lines, or be in one list.

    Raises Unreadable, naming the line and never quoting it.
    """
    start, end, line = 0, 0, 1
    while found := _NEXT_VALUE.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise Unreadable(f"Line {getattr(error, 'lineno', line)} is not valid JSON.") from None
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, dict) for item in items):
            raise Unreadable(f'Line {line} should look like {{"text": "…", "label": "…"}}.')
        for number, item in enumerate(items, 1):
            yield f"item {number}" if items is value else f"line {line}", item
