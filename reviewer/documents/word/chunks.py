"""Web pages and text that a program pasted into a Word file, for Word to convert when it opens it."""

import email
import email.policy
import re

from lxml import etree, html

from reviewer.documents.errors import Unreadable
from reviewer.documents.plain import decode

_BLOCKS = (
    "p",
    "div",
    "br",
    "li",
    "td",
    "th",
    "dt",
    "dd",
    "pre",
    "blockquote",
    *(f"h{n}" for n in range(1, 7)),
)
_BREAK = "\u2029"
_HIDDEN = re.compile(r"display\s*:\s*none|mso-hide\s*:\s*all", re.IGNORECASE)


def chunk_lines(data: bytes, part: str) -> tuple[list[str], bool]:
    """Its paragraphs, and whether it also has pictures. Raises Unreadable for any other kind of file."""
    if part.endswith((".mht", ".mhtml")) or data.lstrip()[:13].lower() == b"mime-version:":
        page = email.message_from_bytes(data, policy=email.policy.default).get_body(("html",))
        data = b"" if page is None else bytes(page.get_payload(decode=True))
    elif part.endswith(".txt"):
        return decode(data).splitlines(), False
    elif not part.endswith((".htm", ".html", ".xhtml")) and b"<html" not in data[:2000].lower():
        raise Unreadable("This is not a web page.")
    parser = html.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True)
    try:
        root = html.document_fromstring(decode(data).encode(), parser)
    except etree.LxmlError:
        raise Unreadable("The web page is damaged.") from None
    if any(entry.level == etree.ErrorLevels.FATAL for entry in parser.error_log):  # It gave up part way.
        raise Unreadable("The web page is damaged.")
    etree.strip_elements(root, "head", "script", "style", "del", with_tail=False)
    for element in list(root.iter(etree.Element)):
        if _HIDDEN.search(element.get("style", "")):
            element.clear(keep_tail=True)
    texts = []
    for event, element in etree.iterwalk(root, ("start", "end")):
        texts += [
            _BREAK * (element.tag in _BLOCKS),
            (element.text if event == "start" else element.tail) or "",
        ]
    return [" ".join(line.split()) for line in "".join(texts).split(_BREAK)], root.find(".//img") is not None
