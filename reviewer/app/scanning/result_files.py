"""Recognises the files that `scan -o` and `predict -o` write."""

import json
import re
from pathlib import Path

from reviewer.files import OutputKind

_LONGEST_LINE = 200_000_000  # Bytes. A line of a scan holds a contract's whole text.
# After the path and any notes. The first two forms are those of release 0.2.0.
_TABLE_LINE = re.compile(
    rb"  (Clause +Score +Page +Section +Words$|No clause was found in|! Not read\. |Playbook: )"
)
_TABLE_NOTE = (b"  ! ", b"  Tags: ")


def _first_record_fields(path: Path) -> set[str]:
    with path.open("rb") as file:
        return set(json.loads(file.readline(_LONGEST_LINE))) if file.peek(1).startswith(b"{") else set()


def _is_scan_table(path: Path) -> bool:
    with path.open("rb") as file:
        for line in file.read(100_000).splitlines()[1:]:
            if _TABLE_LINE.match(line):
                return True
            if not line.startswith(_TABLE_NOTE):
                break
    return False


SCAN_RESULTS = OutputKind(
    "the results of an earlier scan",
    lambda path: _is_scan_table(path) or {"path", "text", "findings"} <= _first_record_fields(path),
)
PREDICTIONS = OutputKind(
    "a file of earlier predictions", lambda path: _first_record_fields(path) == {"labels", "scores"}
)
