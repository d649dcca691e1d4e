"""Links within a contract: defined terms and mentions of its sections."""

from dataclasses import dataclass
from typing import Literal

from reviewer.documents.document import Document
from reviewer.documents.structure.crossrefs import find_mentions
from reviewer.documents.structure.defined_terms import find_terms


@dataclass(frozen=True, slots=True)
class Reference:
    start: int
    end: int
    kind: Literal["term", "section"]
    target_start: int  # The term's definition, or the whole section.
    target_end: int


def find_references(document: Document) -> tuple[Reference, ...]:
    """Returns the document's references, in order and never overlapping."""
    found = [Reference(a, b, "section", to.start, to.end) for a, b, to in find_mentions(document)]
    found += [Reference(a, b, "term", to.start, to.end) for a, b, to in find_terms(document)]
    kept: list[Reference] = []
    for reference in sorted(found, key=lambda reference: (reference.start, -reference.end)):
        if not kept or kept[-1].end <= reference.start:
            kept.append(reference)
    return tuple(kept)
