"""What people call their columns. In each list the likelier name comes first."""

import re

TEXT = (
    *("text", "clausetext", "provisiontext", "sentence", "passage", "excerpt", "extract", "quote", "wording"),
    *("paragraph", "context", "content", "body", "example", "input", "question", "provision", "clause"),
)
SEVERAL_LABELS = ("labels", "clausetypes", "categories", "tags", "types", "classes", "topics")
LABEL = (
    *("label", *SEVERAL_LABELS, "clausetype", "category", "class", "classification", "type", "tag", "topic"),
    *("answer", "target", "heading", "provision", "clause"),
)
DOCUMENT = (
    *("document", "documentname", "documentid", "doc", "docid", "contract", "contractname", "agreement"),
    *("file", "filename", "source"),
)
CHOICES = ("choices", "options", "endings", "choice", "option", "ending", "holding")
_KNOWN = frozenset(TEXT + LABEL + DOCUMENT + CHOICES)


def plain(name: str) -> str:
    """Normalises a column's name: “Label 2”, “LABEL” and “label (required)” are all “label”."""
    return re.sub(r"\(.*\)|[\W\d_]|(?<=\s)[a-h]$", "", name.strip().casefold()) if len(name) < 80 else ""


def is_known(name: str) -> bool:
    return plain(name) in _KNOWN


def is_header(cells: list[str]) -> bool:
    return any(plain(cell) in (*TEXT, "label", "labels") for cell in cells) and max(map(len, cells)) < 80
