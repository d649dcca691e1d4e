"""The contract on screen, as it stood at one moment."""

from dataclasses import dataclass, field
from typing import Any

from reviewer.app.listing import Listing, listing, nearest
from reviewer.cascade.card import Card
from reviewer.documents.document import Document
from reviewer.matter.documents import Reviewed
from reviewer.matter.files import FileEntry
from reviewer.matter.highlights import Highlight


@dataclass(frozen=True, eq=False)
class Contract:
    file: FileEntry
    reviewed: Reviewed = field(repr=False)
    card: Card = field(repr=False)
    original: bytes | None = field(default=None, repr=False)  # Only ever the bytes that the text came from.
    password: str | None = field(default=None, repr=False)
    notice: str = ""  # Why there is no original.
    place: Any = None

    @property
    def document(self) -> Document:
        return self.reviewed.document

    @property
    def highlights(self) -> tuple[Highlight, ...]:
        """At every level, in reading order."""
        return self.reviewed.highlights

    def highlight(self, key: str) -> Highlight | None:
        return self.reviewed.highlight(key)

    def at(self, setting: int) -> Listing:
        scanned = self.reviewed.scan is not None
        return listing(self.highlights, self.card, setting, scanned, self.file.caveat)

    def candidates(self, clause: str, setting: int) -> tuple[Highlight, ...]:
        return nearest((each for each in self.highlights if each.clause == clause), setting)
