"""An annotated copy of one contract: what it is called, what it opens with, and which kind it takes."""

import hashlib
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.kinds import PICTURE_SUFFIXES, kind_of
from reviewer.documents.sources import Source
from reviewer.export.copies import annotations
from reviewer.export.copies.removals import SIGNATURE, Stripped
from reviewer.export.wording import LEGEND, SUGGESTIONS
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.highlights import Highlight
from reviewer.matter.wording import count, excerpt, spelled

INTERNAL, MARKED = " (PRIVILEGED - internal)", " (marked)"

WORD_KINDS = (".docx", ".docm", ".dotx", ".dotm")
_NOT_IN_A_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]+')
_LONGEST_STEM = 150  # Bytes. Windows limits a whole path to 260 characters.


class SignatureWouldBreak(Unreadable):
    """A copy for the other side cannot keep the original's digital signature, so the lawyer is asked."""


@dataclass(frozen=True)
class OriginalFile:
    name: str
    data: bytes = field(repr=False)
    password: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Copy:
    suffix: str
    data: bytes = field(repr=False)
    notes: tuple[str, ...] = ()  # What the lawyer should know of it.


def read_original(file: FileEntry, password: str | None) -> OriginalFile:
    """Returns the original file. Raises Unreadable unless it is still the one that was reviewed."""
    try:
        data = Source.parse(file.source).read_bytes()
    except Unreadable as error:
        raise Unreadable(f"The original could not be opened. {error}") from error
    if hashlib.sha256(data).hexdigest() != file.document:
        raise Unreadable("The original has changed since it was reviewed. Open it in Reviewer again.")
    return OriginalFile(file.name, data, password)


def stem_for(name: str, internal: bool) -> str:
    stem = _NOT_IN_A_NAME.sub(" - ", name.removesuffix(PurePath(name).suffix)).strip(".- ")
    return stem.encode()[:_LONGEST_STEM].decode(errors="ignore") + (INTERNAL if internal else MARKED)


def internal_copy(
    original: OriginalFile, document: Document, highlights: Sequence[Highlight], limits: Sequence[str]
) -> Copy:
    """Returns a privileged copy with the review on it. `limits` say what was searched and not read."""
    lost = [each for each in highlights if each.start == each.end and each.state != "rejected"]
    preface = [
        f"{LEGEND}. This copy shows a lawyer’s review. Do not send it to the other side.",
        *[SUGGESTIONS] * any(each.state == "undecided" for each in highlights),
        *limits,
    ]
    if lost:
        quotes = "; ".join(f"{spelled(each.clause)}, “{excerpt(each.quote, 200)}”" for each in lost)
        preface.append(f"The words of {count(len(lost), 'decision')} are no longer in the text: {quotes}")
    marks = annotations.internal(each for each in highlights if each.start < each.end)
    source = _source(original, document)
    stripped = source.strip_redacted(source.data)
    notes = [_taken_out(stripped)] if stripped.removals else []
    return _annotated(source, stripped, notes, marks, "\n\n".join(preface))


def copy_for_the_other_side(
    original: OriginalFile, document: Document, chosen: Sequence[Highlight], remove_signature: bool = False
) -> Copy:
    """Returns a copy with the chosen highlights, and nothing else that its pages do not show.

    Raises Unreadable, or SignatureWouldBreak for a signed file unless `remove_signature` is given.
    """
    if is_privileged(original.name, document):
        raise Unreadable(
            "It is marked as privileged and internal, as Reviewer’s own copies and reports are. "
            "Make the other side’s copy from the original contract."
        )
    source = _source(original, document)
    stripped = source.strip(source.data)
    if stripped.broke_signature and not remove_signature:
        raise SignatureWouldBreak(
            "It is digitally signed, and a copy for the other side cannot keep the signature. "
            f"These would be taken out: {_removed(stripped)}."
        )
    notes = [_taken_out(stripped)] if stripped.removals else []
    if any(aside.kind in ("inserted", "deleted") for aside in document.asides):
        notes.append("The original shows tracked changes, and so does the copy. Check them before sending.")
    marks = annotations.for_the_other_side(each for each in chosen if each.start < each.end)
    return _annotated(source, stripped, notes, marks, "")


def is_privileged(name: str, document: Document) -> bool:
    texts = (document.text, *(aside.text for aside in document.asides))
    return INTERNAL in name or any(LEGEND in " ".join(text.split()) for text in texts)


def _removed(stripped: Stripped) -> str:
    if stripped.broke_signature:
        stripped.removals.add(SIGNATURE)
    return stripped.removals.describe()


def _taken_out(stripped: Stripped) -> str:
    return f"Taken out of the copy: {_removed(stripped)}."


@dataclass(frozen=True)
class _Source:
    """The original as a PDF or a Word file, with that format's functions."""

    suffix: str
    data: bytes = field(repr=False)
    strip: Callable[[bytes], Stripped]
    strip_redacted: Callable[[bytes], Stripped]
    annotate: Callable[[bytes, Sequence[annotations.Annotation], str], tuple[bytes, list[str]]]
    notes: tuple[str, ...] = ()


def _source(original: OriginalFile, document: Document) -> _Source:
    """Returns the original in a format that holds comments, loading only that format's libraries."""
    password = original.password
    if document.kind == "pdf":
        from reviewer.documents.pdf.pictures import PictureFile
        from reviewer.export.copies import pdf_copy, pdf_strip

        is_picture = kind_of(original.data) in PICTURE_SUFFIXES
        return _Source(
            ".pdf",
            PictureFile(original.data).to_pdf() if is_picture else original.data,
            lambda data: pdf_strip.strip_pdf(data, password),
            lambda data: pdf_strip.strip_redacted(data, password),
            lambda data, marks, preface: pdf_copy.annotate_pdf(data, password, document, marks, preface),
        )
    from reviewer.documents.convert import convert_to_docx
    from reviewer.documents.word.password import decrypt, encrypt
    from reviewer.export.copies import word_copy, word_strip

    def annotate(
        data: bytes, marks: Sequence[annotations.Annotation], preface: str
    ) -> tuple[bytes, list[str]]:
        data, notes = word_copy.annotate_word(data, document.text, marks, preface)
        return encrypt(data, str(password)) if document.protected else data, notes

    kind, suffix, converted = kind_of(original.data), ".docx", []
    strip = word_strip.strip_word
    if kind == ".docx":
        data = decrypt(original.data, password) if document.protected else original.data
        named = PurePath(original.name).suffix.lower()
        suffix = named if named in WORD_KINDS else suffix
    elif kind and document.kind == "docx":
        data = convert_to_docx(original.data, kind)
        converted = [f"The original is a {kind} file. The copy was converted, so its layout may differ."]
    else:
        data = _as_word(document.text)
        strip = _strip_unlisted
    return _Source(suffix, data, strip, word_strip.strip_redacted, annotate, tuple(converted))


def _strip_unlisted(data: bytes) -> Stripped:
    """Strips a Word file that Reviewer made, listing no removals since none was in the original."""
    from reviewer.export.copies.word_strip import strip_word

    return Stripped(strip_word(data).data)


def _annotated(
    source: _Source, stripped: Stripped, notes: list[str], marks: list[annotations.Annotation], preface: str
) -> Copy:
    notes = [*notes, *stripped.notes, *source.notes]
    data, more = source.annotate(stripped.data, marks, preface and "\n\n".join([preface, *notes]))
    return Copy(source.suffix, data, (*more, *notes))


def _as_word(content: str) -> bytes:
    """Returns plain text as a Word file, which can hold comments."""
    from reviewer.export.word_writer import WordWriter, text

    writer = WordWriter()
    writer.add(map(text, content.split("\n\n")))
    writer.save(file := io.BytesIO())
    return file.getvalue()
