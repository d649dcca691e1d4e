"""Makes a Document of composed paragraphs, with warnings about what was not read."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from reviewer.documents.document import HIDDEN_TEXT_NOTICE, Document
from reviewer.documents.structure.citations import whereabouts
from reviewer.documents.structure.sections import find_sections
from reviewer.documents.word.compose import Composition
from reviewer.documents.word.parsed import Unread

# In points. A seal, signature or formula is smaller than both; a pasted line of a contract is not.
_LINE = (216, 9)
_BLOCK = (144, 144)
_LETTERHEAD_HEIGHT = 100
_OPENING = 300  # Characters. A logo stands within them, and a letterhead before the first.
_TEXT_PER_PICTURE = 200  # With less, the pictures may be the contract, whatever their size.
_MOST_PLACES = 5
_SMALL = "small picture"
_NO_TEXT = "The file has no text apart from headers, comments, or hidden or deleted words."
_STRUCK = "Some words are struck through, but not as tracked changes. They are read as part of the contract."
_INVISIBLE = (
    "Some words cannot be seen on the page: they are the colour of their background, or too small. "
    f"{HIDDEN_TEXT_NOTICE}"
)


def to_document(written: Composition, kind: Literal["docx", "txt"]) -> Document:
    """Returns composed paragraphs as a Document, with warnings about what was left out."""
    text, asides = written.text, written.asides()
    document = Document(kind, text, find_sections(text), blocks=written.blocks, asides=asides)
    warnings, unread = _unread_warnings(document, written.unread)
    if not (text or unread):
        warnings.append(_NO_TEXT)
    if written.struck:
        warnings.append(_STRUCK)
    if written.has_invisible_words:
        warnings.append(_INVISIBLE)
    return replace(document, warnings=tuple(warnings), unread=unread or not text)


def _unread_warnings(document: Document, things: list[tuple[int, Unread]]) -> tuple[list[str], bool]:
    """Returns a warning for each kind of thing, and whether any could hold a clause."""
    places: dict[str, list[int]] = {}
    for at, thing in notable_things(document, things):
        places.setdefault(thing.what, []).append(at)
    return [_warning(document, *kind) for kind in places.items()], bool(places.keys() - {_SMALL})


def notable_things(document: Document, things: list[tuple[int, Unread]]) -> Iterator[tuple[int, Unread]]:
    """Yields the unread things but for logos. Those too small to hold a clause are renamed."""
    mostly_text = len(document.text) >= _TEXT_PER_PICTURE * len(things)
    for at, thing in things:
        what = thing.what
        if mostly_text and (thing.width or thing.height):
            small = not any(thing.width >= wide and thing.height >= high for wide, high in (_LINE, _BLOCK))
            if (small and at < _OPENING) or (at == 0 and thing.height < _LETTERHEAD_HEIGHT):
                continue
            what = _SMALL if small else what
        yield at, thing._replace(what=what)


def _warning(document: Document, what: str, places: list[int]) -> str:
    numbers = [whereabouts(document, max(at - 1, 0), at).number for at in places[:_MOST_PLACES]]
    known = all(numbers) and len(places) <= _MOST_PLACES
    where = f" (near {', '.join(dict.fromkeys(numbers))})" if known else ""
    subject = f"One {what}{where} was" if len(places) == 1 else f"{len(places):,} {what}s{where} were"
    advice = ", or save it as a PDF and add that" if what == "picture" else ""
    program = " in Word" if document.kind == "docx" else ""
    return f"{subject} not read, and may hold words. Check the original{program}{advice}."
