"""A Word file becomes a Document."""

from dataclasses import replace

from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.sections import find_sections
from reviewer.documents.word.compose import Composition
from reviewer.documents.word.file import WordFile
from reviewer.documents.word.package import TOO_DEEP, Allowance
from reviewer.documents.word.password import decrypt, is_encrypted

_MOST_PLACES = 5
_FEW_WORDS = (
    200  # Characters. With fewer to each picture, the pictures may be the contract, whatever their size.
)
_STRUCK = "Some words are struck through, but not as tracked changes. They are read as part of the contract."


def read_word(data: bytes, password: str | None = None) -> Document:
    """Tracked changes are read as if accepted. Raises Unreadable or PasswordNeeded."""
    protected = is_encrypted(data)
    try:
        written = Composition(WordFile(decrypt(data, password) if protected else data, Allowance()).read())
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    text, unread = written.text, written.unread
    small = unread.pop("small picture", [])
    if len(text) < _FEW_WORDS * len(small):
        unread["picture"] = sorted(small + unread.get("picture", []))
    asides = written.asides()
    if not (text or unread or asides):
        raise Unreadable("The Word file is empty.")
    document = Document("docx", text, find_sections(text), blocks=written.blocks, asides=asides)
    warnings = [_not_read(document, what, places) for what, places in unread.items()]
    if not (text or unread):
        warnings.append("The file has no text apart from headers, comments, or hidden or deleted words.")
    if written.struck:
        warnings.append(_STRUCK)
    return replace(document, warnings=tuple(warnings), unread=bool(unread) or not text, protected=protected)


def _not_read(document: Document, what: str, places: list[int]) -> str:
    sections = (document.section_at(max(place - 1, 0)) for place in places[:_MOST_PLACES])
    numbers = [section.number if section else "" for section in sections]
    where = ""
    if all(numbers) and len(places) <= _MOST_PLACES:
        where = f" (near {', '.join(dict.fromkeys(numbers))})"
    advice = "Check the original in Word"
    if what == "picture":
        advice += ", or save it as a PDF and add that"
    if len(places) == 1:
        return f"One {what}{where} was not read, and may hold words. {advice}."
    return f"{len(places):,} {what}s{where} were not read, and may hold words. {advice}."
