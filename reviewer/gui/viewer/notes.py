"""What the page says about words that are not the contract's, or that were not read."""

from collections.abc import Iterable, Sequence

from reviewer.documents.document import Aside
from reviewer.documents.pages import Page
from reviewer.gui.viewer.layout.typeset import Note

LONGEST_NOTE = 3000  # Characters. A longer one is split, so that laying it out cannot stall the window.


def gathered(asides: Sequence[Aside]) -> list[Aside]:
    """Returns the asides with the headers merged, and the footers: each schedule can have its own."""
    found = [aside for aside in asides if aside.kind not in ("header", "footer")]
    for kind in ("header", "footer"):
        if texts := [" ".join(aside.text.split()) for aside in asides if aside.kind == kind]:
            found.append(Aside(kind, "  |  ".join(texts)))
    return found


def notes_for(aside: Aside) -> list[Note]:
    if aside.kind == "unread":
        return [Note(f"{aside.text.capitalize()} not shown.", "Any words in it were not read.")]
    by = f" by {aside.author}" if aside.author else ""
    note = {
        "header": Note("Header"),
        "footer": Note("Footer"),
        "note": Note("Note"),
        "comment": Note(f"Comment{by}", tone="comment"),
        "hidden": Note("Hidden text, not reviewed"),
        "deleted": Note(f"Deleted{by}", tone="deleted"),
    }[aside.kind]
    text = aside.text.strip().replace("\n\n", "\n")
    return [
        Note("" if at else note.title, text[at : at + LONGEST_NOTE], note.tone)
        for at in range(0, len(text), LONGEST_NOTE)
    ]


def redline_note(title: str, runs: Iterable[tuple[str, str]]) -> Note:
    """Returns a note that shows runs of "plain", "deleted" and "inserted" words. A long one is cut short."""
    text, changes = "", []
    for kind, words in runs:
        text += words
        if kind != "plain" and (start := len(text) - len(words.lstrip(" "))) < LONGEST_NOTE:
            changes.append((start, min(len(text), LONGEST_NOTE), kind))
    return Note(title, text[:LONGEST_NOTE] + "…" * (len(text) > LONGEST_NOTE), "comment", tuple(changes))


def page_note(page: Page, number: int) -> Note | None:
    if page.lined_through:
        return Note(
            f"Page {number} has lines through some words.",
            "They may have been read as if they still stood: check it yourself.",
            "alarm",
        )
    if page.state == "unread":
        return Note(
            f"Page {number} could not be read.",
            "Words on it may have been missed: read it yourself.",
            "alarm",
        )
    if page.state == "pending":
        return Note(f"Page {number} is a scan, waiting to be read.", "It has not been searched yet.", "alarm")
    return None
