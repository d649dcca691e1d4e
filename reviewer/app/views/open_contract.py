"""The contract on screen, as it stood at one moment."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from reviewer.answers.playbook import Playbook
from reviewer.answers.positions.verdict import Verdict
from reviewer.app.views.listing import Listing, Summary, listing, nearest, summary_of
from reviewer.cascade.card import ModelCard
from reviewer.cascade.findings import BEYOND_SLIDER
from reviewer.documents.document import Document
from reviewer.matter.answering.shown_answers import AnswerSheet
from reviewer.matter.contract_view import AmendedTerm, answer_sheet_of, playbook_of
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.highlights import Highlight
from reviewer.matter.setup import MatterSetup
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.matter.verdicts import verdicts_under


@dataclass(frozen=True, eq=False)
class OpenContract:
    file: FileEntry
    reviewed: ReviewedDocument = field(repr=False)
    card: ModelCard = field(repr=False)
    original: bytes | None = field(default=None, repr=False)  # Only ever the bytes that the text came from.
    password: str | None = field(default=None, repr=False)
    notice: str = ""  # Why there is no original.
    place: Any = None
    setup: MatterSetup = field(default_factory=MatterSetup, repr=False)
    amended: tuple[AmendedTerm, ...] = ()

    @property
    def document(self) -> Document:
        return self.reviewed.document

    @property
    def highlights(self) -> tuple[Highlight, ...]:
        """The highlights of every type, at every level, in reading order."""
        return self.reviewed.highlights

    @cached_property
    def playbook(self) -> Playbook:
        return playbook_of(self.file, self.setup)

    @cached_property
    def sheet(self) -> AnswerSheet:
        return answer_sheet_of(self.reviewed, self.setup, self.playbook)

    @cached_property
    def summary(self) -> Summary:
        return summary_of(self.reviewed, self.file.display_name, self.sheet, self.amended)

    @cached_property
    def verdicts(self) -> tuple[Verdict, ...]:
        """The verdicts on the playbook's positions, worst first."""
        return verdicts_under(self.playbook, self.reviewed, self.sheet, self.caveat)

    @property
    def caveat(self) -> str:
        behind = "The models have changed, and this document has not been searched with them yet."
        return self.file.caveat or (behind if self.reviewed.model != self.card.id else "")

    def highlight(self, key: str) -> Highlight | None:
        """Returns a highlight by its key. One that no setting would list counts as beyond the slider."""
        found = self.reviewed.highlight(key)
        if found and not self.playbook.needs_decision(found.clause) and key not in self.reviewed.decisions:
            return replace(found, level=BEYOND_SLIDER)
        return found

    def at(self, setting: int) -> Listing:
        tags = [tag.name for tag in self.file.tags]
        return listing(
            self.reviewed, self.playbook, self.sheet, self.summary, self.card, setting, self.caveat, tags
        )

    def candidates(self, clause: str, setting: int) -> tuple[Highlight, ...]:
        return nearest((each for each in self.highlights if each.clause == clause), setting)
