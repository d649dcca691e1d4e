"""Form fields and typed-on text, which are contract text, and comments, which are not."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import pymupdf
from pymupdf import mupdf

from reviewer.documents.pdf import glyphs
from reviewer.documents.pdf.layer import read_layer, text_page
from reviewer.documents.pdf.words import NO_WORDS, Box, PageWords, Remark, centred_in

_NOT_SHOWN = mupdf.PDF_ANNOT_IS_HIDDEN | mupdf.PDF_ANNOT_IS_NO_VIEW


@dataclass(slots=True)
class Annotations:
    words: PageWords = NO_WORDS
    remarks: list[Remark] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    empty_fields: list[Box] = field(default_factory=list)
    pictures: list[tuple[mupdf.PdfAnnot, Box]] = field(default_factory=list)  # Stamps with no text.


def read_annotations(page: pymupdf.Page, area: Box) -> Annotations:
    found = Annotations()
    for annotation in _each(page):
        entry = mupdf.pdf_annot_obj(annotation)
        kind, bounds = _name(entry, "Subtype"), mupdf.pdf_bound_annot(annotation)
        box = (bounds.x0, bounds.y0, bounds.x1, bounds.y1)
        contents = _tidy(string_at(entry, "Contents"))
        hidden = mupdf.pdf_annot_flags(annotation) & _NOT_SHOWN
        if kind == "FileAttachment":
            found.attachments.append(string_at(entry, "FS/UF") or string_at(entry, "FS/F"))
        elif kind == "Widget":
            if not hidden:
                found.words += (filled := _field(annotation, box, area))
                if not filled and mupdf.pdf_widget_type(annotation) == mupdf.PDF_WIDGET_TYPE_TEXT:
                    found.empty_fields.append(box)
            elif value := _value(annotation):
                found.remarks.append(Remark("hidden", value, [box]))
        elif kind in ("FreeText", "Stamp", "Watermark") and _name(entry, "IT") != "FreeTextCallout":
            shown = read_layer(text_page(mupdf.pdf_run_annot, annotation, area))
            if kind == "Watermark" or hidden:
                found.remarks.append(Remark("hidden" if hidden else "header", shown.words.text or contents))
            elif kind == "FreeText":
                found.words += _whole(shown.words, contents, box)
            else:
                found.words += shown.words
                found.pictures += [] if shown.words else [(annotation, box)]
                found.remarks.append(Remark("comment", contents, [box], string_at(entry, "T")))
        elif kind not in ("Popup", "Redact"):  # A redaction's comment often repeats the words under it.
            found.remarks.append(Remark("comment", contents, marked_boxes(annotation), string_at(entry, "T")))
    return found


def blanks(fields: list[Box], words: PageWords) -> PageWords:
    """Returns a blank, as a word, for each empty field in the middle of a sentence."""
    found = []
    for left, top, right, bottom in fields:
        before = words.only(centred_in(words.boxes, [(0, top, left, bottom)]))
        after = words.only(centred_in(words.boxes, [(right, top, right + 60, bottom)]))
        if bottom - top < 30 and before and after and before.texts[-1].islower():
            found.append([("_____", (left, top, right, bottom))])
    return PageWords.of(found)


def shown_annotations(page: pymupdf.Page) -> Iterator[tuple[str, mupdf.PdfAnnot]]:
    """Yields each annotation and field that a viewer shows, after its subtype."""
    for annotation in _each(page):
        if not mupdf.pdf_annot_flags(annotation) & _NOT_SHOWN:
            yield _name(mupdf.pdf_annot_obj(annotation), "Subtype"), annotation


def _each(page: pymupdf.Page) -> Iterator[mupdf.PdfAnnot]:
    """Yields the page's annotations. `Page.annots` misses those that are not objects of their own."""
    source = mupdf.pdf_page_from_fz_page(page.this)
    for first, following in (
        (mupdf.pdf_first_annot, mupdf.pdf_next_annot),
        (mupdf.pdf_first_widget, mupdf.pdf_next_widget),
    ):
        annotation = first(source)
        while annotation.m_internal:
            yield annotation
            annotation = following(annotation)


def _field(widget: mupdf.PdfAnnot, box: Box, area: Box) -> PageWords:
    kind, entry = mupdf.pdf_widget_type(widget), mupdf.pdf_annot_obj(widget)
    if kind in (mupdf.PDF_WIDGET_TYPE_CHECKBOX, mupdf.PDF_WIDGET_TYPE_RADIOBUTTON):
        state = _name(entry, "AS")
        if not state:  # Then the field's value says which of its boxes is ticked.
            state, faces = mupdf.pdf_field_value(entry), mupdf.pdf_dict_getp(entry, "AP/N")
            if mupdf.pdf_is_dict(faces) and not mupdf.pdf_dict_gets(faces, state).m_internal:
                state = ""
        return PageWords.of([[(glyphs.UNTICKED if state in ("", "Off") else glyphs.TICKED, box)]])
    value = _value(widget)
    if kind == mupdf.PDF_WIDGET_TYPE_SIGNATURE:
        if not mupdf.pdf_is_dict(mupdf.pdf_dict_gets_inheritable(entry, "V")):
            return NO_WORDS
    elif not value:
        return NO_WORDS
    shown = read_layer(text_page(mupdf.pdf_run_annot, widget, area)).words
    # A list shows a label for its value, and a formatted field shows 1500 as $1,500.00.
    formatted = kind == mupdf.PDF_WIDGET_TYPE_COMBOBOX or mupdf.pdf_dict_getp(entry, "AA/F").m_internal
    if kind == mupdf.PDF_WIDGET_TYPE_LISTBOX:
        shown = NO_WORDS  # It shows every choice, and not only the one that was made.
    return shown if shown and formatted else _whole(shown, value, box)


def _value(widget: mupdf.PdfAnnot) -> str:
    kind, entry = mupdf.pdf_widget_type(widget), mupdf.pdf_annot_obj(widget)
    typed = (mupdf.PDF_WIDGET_TYPE_TEXT, mupdf.PDF_WIDGET_TYPE_COMBOBOX, mupdf.PDF_WIDGET_TYPE_LISTBOX)
    if kind not in typed or mupdf.pdf_field_flags(entry) & mupdf.PDF_TX_FIELD_IS_PASSWORD:
        return ""
    value = mupdf.pdf_dict_gets_inheritable(entry, "V")
    if mupdf.pdf_is_array(value):
        choices = (mupdf.pdf_array_get_text_string(value, i) for i in range(mupdf.pdf_array_len(value)))
        return _tidy(", ".join(choices))
    return _tidy(mupdf.pdf_field_value(entry))


def _whole(shown: PageWords, value: str, box: Box) -> PageWords:
    """Returns the words as drawn, unless some of the value is missing from them: it may overflow its box."""
    spaced_out = len(shown) > 2 * len(value.split())  # A letter to a box.
    if not value or (not spaced_out and _letters(shown.text) == _letters(value)):
        return shown
    left, top, right, bottom = box
    if shown:  # Keep to the line that the drawn words start on.
        top, bottom = shown.boxes[0, 1], shown.boxes[0, 3]
    step, at, line = min((right - left) / len(value), (bottom - top) / 2), 0, []
    for word in value.split():
        line.append((word, (left + at * step, top, left + (at + len(word)) * step, bottom)))
        at += len(word) + 1
    return glyphs.cleaned(PageWords.of([line], shown.angles[0] if shown else 0))


def _letters(text: str) -> list[str]:
    return [character for character in text if character.isalnum()]


def marked_boxes(annotation: mupdf.PdfAnnot) -> list[Box]:
    """Returns the stretches of text that an annotation marks, or else its own box."""
    count = mupdf.pdf_annot_has_quad_points(annotation) and mupdf.pdf_annot_quad_point_count(annotation)
    boxes = [mupdf.fz_rect_from_quad(mupdf.pdf_annot_quad_point(annotation, i)) for i in range(count)]
    return [(box.x0, box.y0, box.x1, box.y1) for box in boxes or [mupdf.pdf_bound_annot(annotation)]]


def _name(entry: mupdf.PdfObj, path: str) -> str:
    return mupdf.pdf_to_name(mupdf.pdf_dict_getp(entry, path))


def string_at(entry: mupdf.PdfObj, path: str) -> str:
    return _tidy(mupdf.pdf_to_text_string(mupdf.pdf_dict_getp(entry, path)))


def _tidy(text: str | None) -> str:
    return " ".join((text or "").encode(errors="replace").decode().replace("\0", " ").split())
