"""An annotated copy of one contract: what it is called, what it opens with, and which kind it takes."""

import hashlib
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.kinds import kind_of
from reviewer.documents.sources import Source
from reviewer.export import docx, remarks
from reviewer.export.words import LEGEND, SUGGESTIONS
from reviewer.matter.files import FileEntry
from reviewer.matter.highlights import Highlight
from reviewer.matter.wording import count, excerpt, spelled

INTERNAL, MARKED = " (PRIVILEGED - internal)", " (marked)"

_WORD_KINDS = (".docx", ".docm", ".dotx", ".dotm")
_NOT_IN_A_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]+')
_LONGEST_STEM = 150  # Bytes. Windows limits a whole path to 260 characters.


@dataclass(frozen=True)
class Original:
    name: str
    data: bytes = field(repr=False)
    password: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Copy:
    suffix: str
    data: bytes = field(repr=False)
    notes: tuple[str, ...] = ()  # What the lawyer should know of it.


def fetch(file: FileEntry, password: str | None) -> Original:
    """Raises Unreadable unless the original is still the very file that was reviewed."""
    try:
        data = Source.parse(file.source).read_bytes()
    except Unreadable as error:
        raise Unreadable(f"The original could not be opened. {error}") from error
    if hashlib.sha256(data).hexdigest() != file.document:
        raise Unreadable("The original has changed since it was reviewed. Open it in Reviewer again.")
    return Original(file.name, data, password)


def stem_for(name: str, internal: bool) -> str:
    stem = _NOT_IN_A_NAME.sub(" - ", name.removesuffix(PurePath(name).suffix)).strip(".- ")
    return stem.encode()[:_LONGEST_STEM].decode(errors="ignore") + (INTERNAL if internal else MARKED)


def internal_copy(
    original: Original, document: Document, highlights: Sequence[Highlight], limits: Sequence[str]
) -> Copy:
    """`limits` are sentences on what was looked for, and what was not read."""
    lost = [each for each in highlights if each.start == each.end and each.state != "rejected"]
    preface = [
        f"{LEGEND}. This copy shows a lawyer’s review. Do not send it to the other side.",
        *[SUGGESTIONS] * any(each.state == "undecided" for each in highlights),
        *limits,
    ]
    if lost:
        quotes = "; ".join(f"{spelled(each.clause)}, “{excerpt(each.quote, 200)}”" for each in lost)
        preface.append(f"The words of {count(len(lost), 'decision')} are no longer in the text: {quotes}")
    marks = remarks.internal(each for each in highlights if each.start < each.end)
    return _annotated(original, document, marks, "\n\n".join(preface))


def copy_for_the_other_side(original: Original, document: Document, chosen: Sequence[Highlight]) -> Copy:
    marks = remarks.for_the_other_side(each for each in chosen if each.start < each.end)
    copy = _annotated(original, document, marks, "")
    kinds = {"comment": "comments", "inserted": "tracked changes", "deleted": "tracked changes"}
    if held := sorted({kinds[aside.kind] for aside in document.asides if aside.kind in kinds}):
        note = (
            f"The original has {' and '.join(held)} of its own, and so has the copy. Check it before sending."
        )
        return Copy(copy.suffix, copy.data, (*copy.notes, note))
    return copy


def _annotated(original: Original, document: Document, marks: list[remarks.Remark], preface: str) -> Copy:
    """Each format's libraries load only when a file needs them."""
    if document.kind == "pdf":
        from reviewer.export.pdf_copy import annotate_pdf

        data, notes = annotate_pdf(original.data, original.password, document, marks, preface)
        return Copy(".pdf", data, tuple(notes))
    from reviewer.documents.convert import convert_to_docx
    from reviewer.documents.word.password import decrypt, encrypt
    from reviewer.export.word_copy import annotate_word

    kind, suffix, converted = kind_of(original.data), ".docx", []
    if kind == ".docx":
        data = decrypt(original.data, original.password) if document.protected else original.data
        named = PurePath(original.name).suffix.lower()
        suffix = named if named in _WORD_KINDS else suffix
    elif kind:
        data = convert_to_docx(original.data, kind)
        converted = [f"The original is a {kind} file. The copy was converted, so its layout may differ."]
    else:
        data = _as_word(document.text)
    data, notes = annotate_word(data, document.text, marks, preface and "\n".join([preface, *converted]))
    if document.protected:
        data = encrypt(data, str(original.password))
    return Copy(suffix, data, (*notes, *converted))


def _as_word(text: str) -> bytes:
    """A text file cannot hold comments."""
    file = io.BytesIO()
    docx.write_docx(file, map(docx.text, text.split("\n\n")))
    return file.getvalue()
