"""Names the values that formats 1 and 2 stored by position. These orders never change."""

from typing import Any

from reviewer.matter.records import Columns

FINDING = "clause", "start", "end", "score", "level", "value"
HEADING_MATCH = "clause", "start", "end"
TYPE_COUNTS = "levels", "accepted", "flagged", "rejected", "risk", "score"
CELL_HIGHLIGHT = "key", "start", "end", "quote", "origin", "level", "score", "value", "corrected", "state"
PASSAGE = "key", "start", "end", "words", "place", "origin", "level", "state"
FAMILY_LINK = "base", "relation"


def as_columns(stored: Any, order: tuple[str, ...]) -> Columns:
    """Returns stored columns as they are, and old rows as columns with the names in `order`."""
    if isinstance(stored, dict):
        return stored
    return dict(zip(order, zip(*stored, strict=True), strict=False)) or dict.fromkeys(order, ())


def as_fields(stored: Any, order: tuple[str, ...]) -> dict[str, Any]:
    """Returns stored fields as they are, and an old row as fields with the names in `order`."""
    return stored if isinstance(stored, dict) else dict(zip(order, stored, strict=True))
