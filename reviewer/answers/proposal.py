"""A change that we propose to the other side's wording."""

import re
from dataclasses import dataclass
from itertools import takewhile

_PIECE = re.compile(r"\w+|\s+|.")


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

    @property
    def adds_paragraphs(self) -> bool:
        return self.start == self.end and self.wording.startswith("\n\n")

    def changes(self, text: str) -> bool:
        """Returns whether it is more than a comment."""
        return self.wording != text[self.start : self.end]

    def conflicts_with(self, other: "Proposal", text: str) -> bool:
        """Returns whether both change the same words."""
        overlap = self.start < other.end and other.start < self.end
        return overlap and self.changes(text) and other.changes(text)


def paragraphs_around(text: str, start: int, end: int) -> tuple[int, int]:
    """Returns the span of the whole paragraphs that hold a span."""
    before, after = text.rfind("\n\n", 0, start), text.find("\n\n", end)
    return before + 2 if before >= 0 else 0, after if after >= 0 else len(text)


def widened(proposal: Proposal, text: str, start: int, end: int) -> Proposal:
    """Returns the same change as one to a wider span."""
    start, end = min(start, proposal.start), max(end, proposal.end)
    wording = text[start : proposal.start] + proposal.wording + text[proposal.end : end]
    return Proposal(start, end, wording, proposal.comment)


def trimmed(proposal: Proposal, text: str) -> Proposal:
    """Returns the same change without the words at each end that it leaves as they are."""
    if not proposal.changes(text):
        return proposal
    old, new = (_PIECE.findall(each) for each in (text[proposal.start : proposal.end], proposal.wording))
    head = _shared(old, new)
    tail = _shared(old[len(head) :][::-1], new[len(head) :][::-1])
    left, right = len("".join(head)), len("".join(tail))
    wording = proposal.wording[left : len(proposal.wording) - right]
    return Proposal(proposal.start + left, proposal.end - right, wording, proposal.comment)


def _shared(one: list[str], other: list[str]) -> list[str]:
    return [x for x, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))]
