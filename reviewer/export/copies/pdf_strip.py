"""Rewrites a PDF without what cannot be seen on its pages, or only without its redacted words."""

import re
from collections.abc import Collection
from contextlib import suppress

import pymupdf
from pymupdf import mupdf

from reviewer.documents.errors import Unreadable
from reviewer.documents.pdf.annotations import string_at
from reviewer.documents.pdf.hidden.visibility import Unseen, unseen_text
from reviewer.documents.pdf.opening import DAMAGE, open_pdf
from reviewer.export.copies import pdf_pictures
from reviewer.export.copies import removals as kinds
from reviewer.export.copies.pdf_characters import rewrite_content
from reviewer.export.copies.pdf_saving import is_signed, to_bytes
from reviewer.export.copies.removals import Removals, Stripped

REVISIONS = "earlier versions of the file"
_FIELDS = "form fields, whose visible entries stay on the page"
_DRAWN_ON = (
    "Text boxes, stamps or drawings had been added to the pages. They can be seen, so they are in the copy. "
    "Check them before sending."
)
# What is not listed here is dropped, so that a kind of entry that nobody thought of is dropped too.
_TRAILER = {"Root", "Size", "ID", "Encrypt"}
_CATALOG = {"Type", "Version", "Pages", "PageLabels", "PageLayout", "Lang", "OutputIntents", "Dests", "Names"}
_PAGE_TREE = {"Type", "Parent", "Kids", "Count"}
_PAGE = {"Type", "Parent", "Resources", "Contents", "Annots", "Group", "MediaBox", "CropBox"}
_PAGE |= {"Rotate", "UserUnit"}
_LINK = {"Type", "Subtype", "Rect", "QuadPoints", "Border", "BS", "C", "F", "Dest", "A"}
_ON_ANY_OBJECT = ("Metadata", "PieceInfo", "AF", "Alternates", "OPI", "PTEX.FileName", "PTEX.InfoDict")
# These may repeat the words of a page.
_ECHOES = ("StructTreeRoot", "Thumb", "PieceInfo")
_NAMED = {
    "Metadata": kinds.PROPERTIES,
    "Outlines": "bookmarks",
    "StructTreeRoot": "tags and descriptions for screen readers",
    "OCProperties": "layers",
    "Thumb": "page previews",
    **dict.fromkeys(("EmbeddedFiles", "AF", "Collection"), kinds.ATTACHMENTS),
    **dict.fromkeys(("JavaScript", "AA"), "scripts"),
    **dict.fromkeys(("PieceInfo", "Alternates", "OPI", "PTEX.FileName", "Templates"), kinds.PRIVATE_DATA),
}
# Annotations that are part of how the page reads: typed-on words, signatures, strike-outs and boxes.
_DRAWN = {"FreeText", "Stamp", "Watermark", "Ink", "StrikeOut", "Square", "Circle", "Line", "Polygon"}
_DRAWN |= {"PolyLine", "Widget", "Redact"}
_SHOWS_TEXT = re.compile(rb"[)>\]]\s?T[jJ]\s")
_NOT_SHOWN = mupdf.PDF_ANNOT_IS_HIDDEN | mupdf.PDF_ANNOT_IS_NO_VIEW | mupdf.PDF_ANNOT_IS_INVISIBLE


def strip_pdf(data: bytes, password: str | None) -> Stripped:
    """Returns the PDF with nothing but what its pages show. Raises Unreadable."""
    return _PdfStripper(password, only_redacted=False).strip(data)


def strip_redacted(data: bytes, password: str | None) -> Stripped:
    """Returns the PDF without the words under its redactions, or unchanged if it has none."""
    return _PdfStripper(password, only_redacted=True).strip(data)


class _PdfStripper:
    def __init__(self, password: str | None, only_redacted: bool) -> None:
        self._password, self._only_redacted = password, only_redacted
        self._removals = Removals()
        self._notes: dict[str, None] = {}

    def strip(self, data: bytes) -> Stripped:
        try:
            return self._strip(data)
        except DAMAGE as error:
            raise Unreadable("The PDF is too damaged for what is hidden in it to be taken out.") from error

    def _open(self, data: bytes) -> pymupdf.Document:
        return open_pdf(data, self._password)[0]

    def _strip(self, data: bytes) -> Stripped:
        with self._open(data) as pdf:
            signed = is_signed(pdf)
            # A redaction that was saved as an update leaves its words in the version before.
            if not (signed and self._only_redacted) and self._has_earlier_versions(pdf, data):
                self._removals.add(REVISIONS)
            pages = [n for n in range(pdf.page_count) if not self._only_redacted or _is_redacted(pdf, n)]
            if not pages:
                return self._with_pages_untouched(data)
            self._draw_annotations(pdf)
            model = to_bytes(pdf, rewrite=True)
        stripped = self._strip_pages(model, pages)
        if self._only_redacted and self._removals.examples.keys() <= {REVISIONS}:
            return self._with_pages_untouched(data)  # What looked like a redaction was part of a form field.
        if signed and not self._removals:
            return Stripped(data)
        return Stripped(stripped, self._removals, tuple(self._notes), broke_signature=signed)

    def _with_pages_untouched(self, data: bytes) -> Stripped:
        with self._open(data) as pdf:
            return Stripped(to_bytes(pdf, rewrite=True) if self._removals else data, self._removals)

    def _has_earlier_versions(self, pdf: pymupdf.Document, data: bytes) -> bool:
        """Returns whether the file was saved as an update, or still holds page text that nothing uses."""
        last_update = data[data.rfind(b"%%EOF", 0, data.rfind(b"%%EOF")) :]
        if pdf.version_count > 2 or (pdf.version_count == 2 and b"endobj" in last_update):
            return True  # Word ends every PDF with one empty update.
        with self._open(data) as scrap, self._open(to_bytes(scrap, rewrite=True)) as tidy:
            return _count_text_streams(pdf) > _count_text_streams(tidy)

    def _draw_annotations(self, pdf: pymupdf.Document) -> None:
        """Makes visible annotations part of the page, so that no box can be lifted off what it covers."""
        source = pymupdf._as_pdf_document(pdf)
        pages = [mupdf.pdf_lookup_page_obj(source, n) for n in range(pdf.page_count)]
        kept = [self._sort_annotations(source, page) for page in pages]
        for number, page in enumerate(pages):
            if any(_name(each, "Subtype") == "Redact" for each in _items(page, "Annots")):
                options = mupdf.PdfRedactOptions()
                options.black_boxes, options.image_method = 1, mupdf.PDF_REDACT_IMAGE_PIXELS
                options.line_art = mupdf.PDF_REDACT_LINE_ART_REMOVE_IF_COVERED
                mupdf.pdf_redact_page(source, mupdf.pdf_load_page(source, number), options)
                self._removals.add(kinds.REDACTED)
        pdf.bake()
        for page, annotations in zip(pages, kept, strict=True):
            mupdf.pdf_dict_puts(page, "Annots", annotations)
        mupdf.pdf_dict_dels(_catalog(pdf), "AcroForm")

    def _sort_annotations(self, source: mupdf.PdfDocument, page: mupdf.PdfObj) -> mupdf.PdfObj:
        """Leaves on the page those to be drawn into it, and returns those that stay annotations."""
        drawn, kept = mupdf.pdf_new_array(source, 1), mupdf.pdf_new_array(source, 1)
        for each in _items(page, "Annots"):
            kind, hidden = _name(each, "Subtype"), mupdf.pdf_to_int(_at(each, "F")) & _NOT_SHOWN
            is_drawn = (kind in _DRAWN and _name(each, "IT") != "FreeTextCallout") or _is_black_marker(each)
            if self._only_redacted:
                mupdf.pdf_array_push(drawn if is_drawn and not hidden else kept, each)
            elif kind == "Link":
                if _keep_link(each):
                    mupdf.pdf_array_push(kept, each)
                else:
                    self._removals.add("links to files and scripts")
            else:
                self._record(each, kind, shown=is_drawn and not hidden)
                if is_drawn and not hidden:
                    mupdf.pdf_array_push(drawn, each)
        mupdf.pdf_dict_puts(page, "Annots", drawn)
        return kept

    def _record(self, annotation: mupdf.PdfObj, kind: str, shown: bool) -> None:
        contents = string_at(annotation, "Contents")
        if kind == "FileAttachment":
            self._removals.add(kinds.ATTACHMENTS, string_at(annotation, "FS/F"))
        elif kind == "Widget":
            if mupdf.pdf_to_name(mupdf.pdf_dict_gets_inheritable(annotation, "FT")) != "Sig":
                self._removals.add(_FIELDS if shown else "hidden form fields")
        elif kind != "Redact":
            if not shown or (contents and kind not in ("FreeText", "Watermark")):
                self._removals.add(kinds.COMMENTS, contents)
            if shown:
                self._notes[_DRAWN_ON] = None

    def _unseen(self, page: pymupdf.Page) -> list[Unseen]:
        return [run for run in unseen_text(page) if run.reason == "redacted" or not self._only_redacted]

    def _strip_pages(self, data: bytes, pages: list[int]) -> bytes:
        """Removes unseen text, and makes a picture of any page where that cannot be done cleanly."""
        with self._open(data) as model, self._open(data) as pdf:
            pictured = set()
            for number in pages:
                unseen = self._unseen(model[number])
                for run in unseen:
                    self._removals.add(
                        kinds.REDACTED if run.reason == "redacted" else kinds.HIDDEN_TEXT, run.text
                    )
                rewrite_content(pdf[number], unseen)
                if pdf_pictures.hides_pictures(model[number], self._only_redacted):
                    self._removals.add(kinds.PICTURE_PARTS)
                    pictured.add(number)
                elif unseen and _has_replacement_text(pdf[number]):
                    pictured.add(number)
            self._drop_entries(pdf)
            with self._open(to_bytes(pdf, rewrite=True)) as result:
                for number in pages:
                    left = self._unseen(page := result[number])
                    if left or number in pictured or not pdf_pictures.looks_the_same(page, model[number]):
                        pdf_pictures.replace_with_picture(page, model[number], left)
                        pictured.add(number)
                if pictured:
                    listed = ", ".join(str(number + 1) for number in sorted(pictured))
                    self._notes[f"So that they hide nothing, these pages are now pictures: {listed}."] = None
                return to_bytes(result, rewrite=True)

    def _drop_entries(self, pdf: pymupdf.Document) -> None:
        """Drops all that is not needed to draw the pages, from the catalog down."""
        source, catalog = pymupdf._as_pdf_document(pdf), _catalog(pdf)
        pages = {pdf.page_xref(number) for number in range(pdf.page_count)}
        objects = [mupdf.pdf_new_indirect(source, number, 0) for number in range(1, pdf.xref_length())]
        for number in pages:
            mupdf.pdf_flatten_inheritable_page_items(objects[number - 1])
        for each in objects:  # Their resources would keep the forms that the words were taken out of.
            if _name(each, "Type") == "Pages":
                _keep_only(each, _PAGE_TREE)
        if self._only_redacted:
            for each in objects:
                for key in _ECHOES:
                    _drop(each, key)
            return
        for name in pdf.embfile_names():
            self._removals.add(kinds.ATTACHMENTS, name)
        trailer = mupdf.pdf_trailer(source)
        for key in _keys(_at(trailer, "Info")):
            self._removals.add(
                kinds.PROPERTIES, string_at(trailer, f"Info/{key}") * (key in ("Title", "Author"))
            )
        dropped = _keep_only(trailer, _TRAILER) + _keep_only(catalog, _CATALOG)
        dropped += _keep_only(_at(catalog, "Names"), {"Dests"})
        for number, each in enumerate(objects, 1):
            if number in pages:
                dropped += _keep_only(each, _PAGE)
            elif _name(each, "Type") == "Page":  # A deleted page, kept by a link to it.
                _keep_only(each, ())
            elif _name(each, "Type") == "OCG":  # A layer must have a name, but not the one it was given.
                _keep_only(each, {"Type"})
                mupdf.pdf_dict_puts(each, "Name", mupdf.pdf_new_text_string("Layer"))
            else:
                dropped += [key for key in _ON_ANY_OBJECT if _drop(each, key)]
        for key in dropped:
            if key in _NAMED:
                self._removals.add(_NAMED[key])


def _is_redacted(pdf: pymupdf.Document, number: int) -> bool:
    try:
        page = pdf[number]
    except DAMAGE:  # It was not read either, and the copy says so.
        return False
    return (
        any(_name(each, "Subtype") == "Redact" for each in _items(pymupdf._as_pdf_page(page).obj(), "Annots"))
        or any(run.reason == "redacted" for run in unseen_text(page))
        or pdf_pictures.hides_pictures(page, only_redacted=True)
    )


def _count_text_streams(pdf: pymupdf.Document) -> int:
    count = 0
    for number in range(1, pdf.xref_length()):
        with suppress(*DAMAGE):
            if pdf.xref_is_stream(number) and not pdf.xref_is_image(number):
                count += bool(_SHOWS_TEXT.search(pdf.xref_stream(number) or b""))
    return count


def _is_black_marker(annotation: mupdf.PdfObj) -> bool:
    """Returns whether a highlight is dark enough to hide words, which removing it would show."""
    colour = [mupdf.pdf_to_real(each) for each in _items(annotation, "C")]
    if _name(annotation, "Subtype") != "Highlight" or not colour:
        return False
    return colour[3] > 0.7 if len(colour) == 4 else max(colour) < 0.3


def _has_replacement_text(page: pymupdf.Page) -> bool:
    """Returns whether marked content spells its words out a second time."""
    forms = (page.parent.xref_stream(each[0]) or b"" for each in page.get_xobjects())
    return any(b"/ActualText" in each or b"/Alt" in each for each in (page.read_contents(), *forms))


def _keep_link(link: mupdf.PdfObj) -> bool:
    """Trims a link to its target, and returns whether that is in the document or on the web."""
    _keep_only(link, _LINK)
    _keep_only(action := _at(link, "A"), {"S", "D", "URI"})
    on_the_web = string_at(action, "URI").lower().startswith(("http:", "https:", "mailto:", "www."))
    return on_the_web or _name(action, "S") in ("", "GoTo")


def _keep_only(dictionary: mupdf.PdfObj, keys: Collection[str]) -> list[str]:
    """Drops a dictionary's other keys, and returns those that held anything."""
    return [key for key in _keys(dictionary) if key not in keys and _drop(dictionary, key)]


def _drop(dictionary: mupdf.PdfObj, key: str) -> bool:
    held = _at(dictionary, key)
    if held.m_internal:
        mupdf.pdf_dict_dels(dictionary, key)
    return bool(held.m_internal) and not mupdf.pdf_is_null(held)


def _keys(dictionary: mupdf.PdfObj) -> list[str]:
    return [
        mupdf.pdf_to_name(mupdf.pdf_dict_get_key(dictionary, n))
        for n in range(mupdf.pdf_dict_len(dictionary))
    ]


def _catalog(pdf: pymupdf.Document) -> mupdf.PdfObj:
    return _at(mupdf.pdf_trailer(pymupdf._as_pdf_document(pdf)), "Root")


def _at(dictionary: mupdf.PdfObj, key: str) -> mupdf.PdfObj:
    return mupdf.pdf_dict_gets(dictionary, key)


def _name(dictionary: mupdf.PdfObj, key: str) -> str:
    return mupdf.pdf_to_name(_at(dictionary, key))


def _items(dictionary: mupdf.PdfObj, key: str) -> list[mupdf.PdfObj]:
    array = _at(dictionary, key)
    return [mupdf.pdf_array_get(array, n) for n in range(mupdf.pdf_array_len(array))]
