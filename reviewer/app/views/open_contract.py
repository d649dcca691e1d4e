"""The contract on screen, as it stood at one moment."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from reviewer.app.views.listing import Listing, listing, nearest
from reviewer.cascade.card import ModelCard
from reviewer.cascade.findings import BEYOND_SLIDER
from reviewer.documents.document import Document
from reviewer.matter.checklists import Checklist, filter_by_checklist
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.highlights import Highlight
from reviewer.matter.storage.document_store import ReviewedDocument


@dataclass(frozen=True, eq=False)
class OpenContract:
    file: FileEntry
    reviewed: ReviewedDocument = field(repr=False)
    card: ModelCard = field(repr=False)
    original: bytes | None = field(default=None, repr=False)  # Only ever the bytes that the text came from.
    password: str | None = field(default=None, repr=False)
    notice: str = ""  # Why there is no original.
    place: Any = None
    checklist: Checklist | None = None

    @property
    def document(self) -> Document:
        return self.reviewed.document

    @cached_property
    def highlights(self) -> tuple[Highlight, ...]:
        """The highlights of the checklist's types, at every level, in reading order."""
        return filter_by_checklist(self.reviewed.highlights, self.checklist)

    @property
    def caveat(self) -> str:
        behind = "The models have changed, and this document has not been searched with them yet."
        return self.file.caveat or (behind if self.reviewed.model != self.card.id else "")

    def lists(self, clause: str) -> bool:
        return not self.checklist or clause in self.checklist.roles

    def highlight(self, key: str) -> Highlight | None:
        """Returns a highlight by its key. One that the checklist leaves out counts as beyond the slider."""
        found = self.reviewed.highlight(key)
        if found and not self.lists(found.clause):
            return replace(found, level=BEYOND_SLIDER)
        return found and filter_by_checklist([found], self.checklist)[0]

    def at(self, setting: int) -> Listing:
        scanned = self.reviewed.model == self.card.id
        card = replace(self.card, types=tuple(kind for kind in self.card.types if self.lists(kind.name)))
        return listing(self.highlights, card, setting, scanned, self.caveat)

    def candidates(self, clause: str, setting: int) -> tuple[Highlight, ...]:
        return nearest((each for each in self.highlights if each.clause == clause), setting)
