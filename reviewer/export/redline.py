"""The comparison of two drafts, as a Word file whose tracked changes turn the earlier into the later."""

import io
from contextlib import suppress
from datetime import datetime

from reviewer.answers.proposal import Proposal
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.word.read import read_word
from reviewer.export.copies.word_strip import strip_word
from reviewer.export.markup.word_markup import mark_up_word
from reviewer.export.word_writer import WordWriter, text
from reviewer.export.wording import legible
from reviewer.matter.drafts.text_edits import differing_stretches, squeezed, without_list_numbers

AUTHOR = "Comparison"  # The changes are not the lawyer's, and need not all be the other side's.


def redline_file(old: Document, new: Document, original: bytes | None, when: datetime) -> tuple[bytes, bool]:
    """Returns the redline, and whether it has the layout of `original`, the earlier draft's Word file.

    It holds the two drafts' words and nothing else, so comments and hidden text are taken out, and a file
    with tracked changes of its own is not used. Raises Unreadable.
    """
    if original and new.kind == "docx" and not any(x.kind in ("inserted", "deleted") for x in old.asides):
        with suppress(Unreadable):
            return _tracked(strip_word(original).data, new.text, when, automatic_numbers=True), True
    writer = WordWriter("Redline")
    writer.add(text(paragraph) for paragraph in old.text.split("\n\n"))
    writer.save(plain := io.BytesIO())
    return _tracked(plain.getvalue(), new.text, when, automatic_numbers=False), False


def _tracked(data: bytes, wanted: str, when: datetime, automatic_numbers: bool) -> bytes:
    """Returns the file with tracked changes that make it read as `wanted`. Raises Unreadable."""
    compared = without_list_numbers if automatic_numbers else str
    had = read_word(data).text
    stretches = differing_stretches(compared(had), compared(wanted))
    proposals = [
        Proposal(*old, wanted[slice(*new)])
        for old, new in stretches
        if squeezed(had[slice(*old)]) != squeezed(wanted[slice(*new)])
    ]
    marked = mark_up_word(data, had, proposals, AUTHOR, when)
    accepted = read_word(marked.data).text
    if marked.unplaced or squeezed(compared(accepted)) != squeezed(compared(legible(wanted))):
        raise Unreadable("Some of the changes could not be written as tracked changes.")
    return marked.data
