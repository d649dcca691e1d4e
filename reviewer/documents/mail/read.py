"""Reads an e-mail's own words into a Document. Its attachments are files of their own."""

import re
from dataclasses import replace
from functools import partial
from html import escape

from reviewer.documents import limits
from reviewer.documents.document import Aside, Document
from reviewer.documents.mail.message import LOGO_PIXELS, Mail
from reviewer.documents.mail.parse import parse_mail
from reviewer.documents.text.web_page import read_html
from reviewer.documents.word.compose import Composition
from reviewer.documents.word.parsed import ParsedParagraph
from reviewer.documents.word.raised import mend_raised
from reviewer.documents.word.to_document import to_document

_PICTURE = re.compile(r"<img\s[^<>]*+>", re.IGNORECASE)
_CONTENT_ID = re.compile(r"cid:([^\"'\s>]++)", re.IGNORECASE)
_SIDE = re.compile(r"(?<![\w-])(width|height)[=:][\"' ]{0,2}(\d{1,5})(?![\d.%]|in|cm|em)", re.IGNORECASE)


def read_mail(data: bytes) -> Document:
    mail = parse_mail(data)
    limits.check_length(sum(len(body.text) for body in mail.bodies))
    items = read_html(_heading(mail))
    # Apart from the text, where an attachment's name would be taken for the e-mail's title.
    if attached := ", ".join(each.name for each in mail.attachments if not each.is_logo):
        items.append(ParsedParagraph([Aside("header", f"Attachments: {attached}")]))
    unless_harmless = partial(_unless_harmless, {each.content_id for each in mail.attachments})
    for body in mail.bodies:
        text = body.text.replace("\r\n", "\n")
        markup = _PICTURE.sub(unless_harmless, text) if body.is_html else f"<pre>{escape(text)}</pre>"
        items += read_html(f"<html><body>{markup}" if "<body" not in markup.lower() else markup)
    mend_raised(items)
    document = to_document(Composition(items), "txt")
    warnings = (*dict.fromkeys(mail.unread), *document.warnings)
    return replace(document, warnings=warnings, unread=document.unread or bool(mail.unread))


def _heading(mail: Mail) -> str:
    headers = {name: escape(value) for name, value in mail.headers.items() if value}
    subject = headers.pop("Subject", "")
    lines = "<br>".join(f"<b>{name}:</b> {value}" for name, value in headers.items())
    return f"<p><b>{subject}</b></p><p>{lines}</p>"


def _unless_harmless(attached: set[str], tag: re.Match[str]) -> str:
    """Returns a picture's tag, or "" if the picture is an attachment, or has a logo's size."""
    content_id = _CONTENT_ID.search(tag[0])
    sides = {side.lower(): int(pixels) for side, pixels in _SIDE.findall(tag[0])}
    is_logo = "width" in sides and max(sides.values()) <= LOGO_PIXELS
    return "" if is_logo or (content_id and content_id[1] in attached) else tag[0]
