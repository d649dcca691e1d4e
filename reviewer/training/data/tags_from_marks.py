"""Contracts in CUAD's JSON format as examples: a contract's tags are the types of clause marked in it."""

from pathlib import Path

from reviewer.training.data.marked_contracts import read_examples
from reviewer.training.data.rows import LabelledText

_LOOKED_AT = 100_000  # Bytes. A table's rows have no key of this name, and a contract has it before its text.


def is_marked(path: Path) -> bool:
    if path.suffix.lower() != ".json" or not path.is_file():
        return path.suffix.lower() == ".gz"
    with path.open("rb") as file:
        start = file.read(_LOOKED_AT)
    return b'"data"' in start and b'"paragraphs"' in start


def marked_rows(path: Path) -> list[LabelledText]:
    """Returns each contract as a text, tagged with the types of its marks."""
    return [
        LabelledText(each.document.text, tuple(sorted({mark.clause for mark in each.marks})), place=each.name)
        for each in read_examples(path)
    ]
