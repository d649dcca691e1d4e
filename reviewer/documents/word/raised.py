"""Raised figures and letters that were typed by hand: note marks, powers and ordinals.

Read as ordinary digits they would change the figure before them: "60² days" would be 602 days. A mark
whose note is found leaves the text, as Word's own marks do. Other raised digits become ¹, ² and so on.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from reviewer.documents.raised_marks import superscript, takes_exponent
from reviewer.documents.word.formatting.styles import RunFormat
from reviewer.documents.word.parsed import Citation, Item, ParsedParagraph, ParsedTable, RunText, is_shown

_FIGURES = re.compile(r"[\d\s,.()\[\]+−–-]*")
_MARK = re.compile(r"[(\[]?([1-9]\d{0,2}|[a-z])[)\]]?")
_NOTE_LENGTH = 2_000  # Characters of a note that are kept to be shown at its mark.


@dataclass(frozen=True, slots=True)
class _Raised:
    """Neighbouring raised words in a paragraph."""

    draft: ParsedParagraph
    indices: list[int]  # Into its pieces.
    text: str
    before: str  # The last few characters on the line before them.
    after: str


def mend_raised(items: list[Item]) -> None:
    """Rewrites the raised pieces of these paragraphs in place."""
    waiting: dict[str, list[int]] = {}  # The indices of marks whose note has not come yet.
    marks: list[_Raised] = []
    notes: dict[int, str] = {}  # By the index of their mark.
    for draft in _drafts(items):
        for raised in list(_raised_in(draft)):
            if _FIGURES.fullmatch(raised.text) or raised.before[-1:].isdigit():
                _use_raised_digits(raised)
            if not (mark := _MARK.fullmatch(raised.text.strip())):
                continue
            if not raised.before.strip():
                if cited := waiting.pop(mark[1], None):
                    notes |= dict.fromkeys(cited, f"{superscript(mark[1])} {_note_text(raised)}")
            elif not (takes_exponent(raised.before) or raised.after.startswith(("/", "⁄"))):
                waiting.setdefault(mark[1], []).append(len(marks))
                marks.append(raised)
    for index in sorted(notes, reverse=True):  # From the end, since a space may be inserted.
        _cite(marks[index], notes[index])


def _drafts(items: list[Item]) -> Iterator[ParsedParagraph]:
    for item in items:
        if isinstance(item, ParsedTable):
            for box in item.boxes:
                yield from _drafts(box.items)
        elif any(type(x) is RunText and (x.look.superscript or x.look.lifted) for x in item.pieces):
            yield item


def _raised_in(draft: ParsedParagraph) -> Iterator[_Raised]:
    shown = [(at, x) for at, x in enumerate(draft.pieces) if type(x) is RunText and is_shown(x.status)]
    largest = max((words.look.size for _, words in shown), default=0)
    indices: list[int] = []
    text = before = ""
    for at, words in shown:
        # Files converted from PDF lift whole lines, so lifted words must also be smaller than the rest.
        if words.look.superscript or (words.look.lifted and words.look.size < largest):
            indices.append(at)
            text += words.text
            continue
        if indices:
            yield _Raised(draft, indices, text, before, words.text)
            indices, text = [], ""
        if before.strip() or words.text.strip():
            before = (before + words.text)[-12:] if words.text.strip() else before[-11:] + " "
    if indices and before:  # A paragraph that is all raised is only small print.
        yield _Raised(draft, indices, text, before, "")


def _use_raised_digits(raised: _Raised) -> None:
    for at in raised.indices:
        words = raised.draft.pieces[at]
        if type(words) is RunText:
            text = re.sub("[0-9]+", lambda digits: superscript(digits[0]), words.text)
            if text != words.text:  # These characters are already raised.
                look = words.look._replace(superscript=False)
                raised.draft.pieces[at] = words._replace(text=text, look=look)


def _note_text(mark: _Raised) -> str:
    rest = mark.draft.pieces[mark.indices[-1] + 1 :]
    return "".join(x.text for x in rest if type(x) is RunText and is_shown(x.status)).strip()[:_NOTE_LENGTH]


def _cite(mark: _Raised, note: str) -> None:
    """Puts a citation of the note in the mark's place, and keeps the words either side apart."""
    needs_space = (mark.text[-1].isspace() or mark.after[:1].isalnum()) and not mark.before[-1].isspace()
    pieces = mark.draft.pieces
    for at in mark.indices:
        pieces[at] = RunText("", RunFormat())
    pieces[mark.indices[0]] = Citation("", None, note=note)
    if needs_space:
        pieces.insert(mark.indices[0] + 1, RunText(" ", RunFormat()))
