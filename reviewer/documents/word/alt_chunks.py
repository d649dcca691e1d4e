"""Web pages and text that a program pasted into a Word file, for Word to convert when it opens it."""

import email
import email.policy

from reviewer.documents.errors import Unreadable
from reviewer.documents.text.decoding import decode
from reviewer.documents.text.web_page import read_html
from reviewer.documents.word.formatting.styles import RunFormat
from reviewer.documents.word.parsed import Item, ParsedParagraph, RunStatus, RunText


def read_chunk(data: bytes, part: str, status: RunStatus | None) -> list[Item]:
    """Returns its paragraphs and tables. Raises Unreadable for any other kind of file."""
    if part.endswith((".mht", ".mhtml")) or data.lstrip()[:13].lower() == b"mime-version:":
        page = email.message_from_bytes(data, policy=email.policy.default).get_body(("html",))
        data = b"" if page is None else bytes(page.get_payload(decode=True))
    elif part.endswith(".txt"):
        return [
            ParsedParagraph([RunText(line, RunFormat(size=11), status)])
            for line in decode(data).splitlines()
            if line
        ]
    elif not part.endswith((".htm", ".html", ".xhtml")) and b"<html" not in data[:2000].lower():
        raise Unreadable("This is not a web page.")
    return read_html(decode(data), status)
