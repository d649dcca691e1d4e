"""Streams the texts out of JSON Lines and CUAD's JSON, plain or compressed."""

import codecs
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import ijson

from reviewer.documents import limits
from reviewer.documents.errors import Unreadable
from reviewer.training.data.json_lines import parse_json_lines

_NAME = re.compile(r"\.(jsonl|ndjson|json)(\.gz|\.xz)?$", re.IGNORECASE)
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
# In CUAD's format, in a list of rows, and in JSON Lines that are named .json.
_TEXT_AT = ("data.item.paragraphs.item.context", "item.text", "text")
_LINE_BYTES = 200 * limits.MB
_NAMED = 5  # Lines.

Fault = Callable[[str], None]


def holds_records(path: Path) -> bool:
    return bool(_NAME.search(path.name))


def read_records(path: Path, fault: Fault) -> Iterator[str]:
    """Yields the texts in a file, and tells `fault` of whatever is left out."""
    count, read = 0, _tree if re.search(r"\.json(\.\w+)?$", path.name.lower()) else _lines
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            file.seek(3 if file.read(3) == codecs.BOM_UTF8 else 0)
            for text in read(file, fault):
                count += 1
                yield text
        if not count:
            fault("It holds no texts. It should be JSON Lines with a “text” in each line, or CUAD's JSON.")
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, ijson.JSONError) as error:
        # A parser's own message can quote the text.
        cause = getattr(error, "strerror", None) or "it is damaged, cut short, or not JSON in UTF-8"
        fault(f"Reading stopped after {count:,} texts: {cause}.")


def _tree(file: Any, fault: Fault) -> Iterator[str]:
    events = ijson.parse(file, multiple_values=True)
    return (value for place, kind, value in events if kind == "string" and place.lower() in _TEXT_AT)


def _lines(file: Any, fault: Fault) -> Iterator[str]:
    named: list[str] = []
    bad = 0
    for number, line in enumerate(iter(lambda: file.readline(_LINE_BYTES), b""), 1):
        if len(line) == _LINE_BYTES:
            fault(f"Reading stopped at line {number:,}, which is over {_LINE_BYTES // limits.MB} MB long.")
            break
        if texts := _texts(line):
            yield from texts
        elif line.strip():
            bad += 1
            named = [*named, f"{number:,}"][:_NAMED]
    if bad:
        more = f" and {bad - _NAMED:,} more" if bad > _NAMED else ""
        fault(f"Lines left out, as they are not JSON in UTF-8 with a “text”: {'; '.join(named)}{more}.")


def _texts(line: bytes) -> list[str]:
    try:
        rows = [row for _, row in parse_json_lines(line.decode())]
    except (UnicodeDecodeError, Unreadable):
        return []
    texts = (next((row[key] for key in row if key.strip().lower() == "text"), None) for row in rows)
    return [text for text in texts if isinstance(text, str)]
