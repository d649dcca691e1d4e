"""A change that we propose to the other side's wording."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Proposal:
    """Puts `wording` in place of `Document.text[start:end]`. Equal offsets insert, and no wording deletes.

    A blank line in the wording starts a new paragraph, as it does in the text. So a missing clause is
    `Proposal(end, end, "\\n\\n" + wording)`, at the end of the paragraph that it is to follow. Word numbers
    it like that paragraph.
    """

    start: int
    end: int
    wording: str
    comment: str = ""  # The other side reads it.
