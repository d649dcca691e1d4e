"""Text files that are really markup: a web page, or an SEC filing, which wraps one or more documents."""

import re
from collections.abc import Iterator
from html import escape

from reviewer.documents.document import Aside, Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.text.web_page import read_html
from reviewer.documents.word.compose import Composition
from reviewer.documents.word.parsed import Item, ParsedParagraph, Unread
from reviewer.documents.word.raised import mend_raised
from reviewer.documents.word.to_document import to_document

_TEXT_EDGE = re.compile(r"^[ \t]*+<TEXT>|</TEXT>(?=\s*+(?:</DOCUMENT>|\Z))", re.MULTILINE | re.IGNORECASE)
_HTML = re.compile(r"<(?:html|body|p|div|font|br)[\s/>]|</td>", re.IGNORECASE)
_ENCODED_FILE = re.compile(r"\s*+(?:<PDF>\s*+)?begin [0-7]{3} (.*)")
_PICTURES = (".jpg", ".jpeg", ".gif", ".png")
# The tags that EDGAR allows in a document that is plain text.
_LAYOUT_TAG = re.compile(r"<PAGE>[ \t]*+(?:\d++[ \t]*+$)?|</?(?:TABLE|CAPTION|S|C|FN|R)>", re.MULTILINE)


def read_markup(markup: str) -> Document:
    """Returns what a browser shows of a web page or of each document in a filing. Raises Unreadable."""
    items = list(_items(markup))
    mend_raised(items)
    written = Composition(items)
    if not (written.text or written.asides()):
        raise Unreadable("The file is empty.")
    return to_document(written, "txt")


def _items(markup: str) -> Iterator[Item]:
    cover, *parts = _TEXT_EDGE.split(markup)
    if not parts or _HTML.search(cover):
        yield from read_html(markup)
        return
    for part in (cover, *parts):
        if part is cover or part.lstrip()[:11].upper() == "</DOCUMENT>":  # What EDGAR says of the next one.
            if header := " ".join(re.sub(r"<[^<>]*+>", " ", part).split()):
                yield ParsedParagraph([Aside("header", header)])
        elif encoded := _ENCODED_FILE.match(part):
            is_picture = encoded[1].strip().lower().endswith(_PICTURES)
            yield ParsedParagraph([Unread("picture" if is_picture else "embedded file")])
        elif _HTML.search(part):
            yield from read_html(part)
        elif part.strip():
            yield from read_html(f"<pre>{escape(_LAYOUT_TAG.sub('', part))}</pre>")
