"""What becomes of a review when a better reader reads the same file again. Nothing here touches the disk."""

from dataclasses import dataclass, replace

from reviewer.answers.facts.finding_value import finding_value
from reviewer.documents.document import REDACTED, Document
from reviewer.matter.decisions import Decision, Mark, carried_to, mark_in
from reviewer.matter.drafts.alignment import Alignment, Span
from reviewer.matter.drafts.text_diff import words_of
from reviewer.matter.storage.document_store import ReviewedDocument


@dataclass(frozen=True)
class Rereading:
    old: ReviewedDocument
    document: Document
    moved: tuple[Decision, ...]  # Those whose words now read differently, on their new words.
    gained_words: bool  # Words that nobody can have reviewed.
    lost_words: bool

    @property
    def keeps_scan(self) -> bool:
        return (self.old.document.text, self.old.document.sections) == (
            self.document.text,
            self.document.sections,
        )


def _redaction_of(mark: Mark, changes: list[tuple[Span, Span]], text: str) -> Span | None:
    """Returns the redaction that has taken a mark's place. Its old words must reach no export."""
    for (start, end), new in changes:
        if start < mark.end and mark.start < end and (at := text.find(REDACTED, *new)) >= 0:
            return at, at + len(REDACTED)
    return None


def compare_readings(old: ReviewedDocument, document: Document) -> Rereading:
    """Returns how the new reading bears on the review. It is too slow for the matter's thread."""
    if old.document.text == document.text:
        return Rereading(old, document, (), False, False)
    found = carried_to(document.text, list(old.decisions.values()))
    lost = [each for each in found if each.mark.start == each.mark.end]
    moved = []
    if lost:
        alignment = Alignment(old.document, document)
        changes = list(alignment.changes()) if REDACTED in document.text else []
        for each in lost:
            was = old.decisions[each.key].mark
            fate = alignment.follow(was.start, was.end, each.origin == "heading")
            if span := _redaction_of(was, changes, document.text) if fate.kind == "gone" else fate.span:
                mark = mark_in(document.text, was.clause, *span)
                proposed = replace(mark, clause=each.proposed.clause)
                value = finding_value(proposed.clause, proposed.quote)
                moved.append(replace(each, mark=mark, proposed=proposed, proposed_value=value))
    before, after = set(words_of(old.document.text)), set(words_of(document.text))
    return Rereading(old, document, tuple(moved), bool(after - before), bool(before - after))
