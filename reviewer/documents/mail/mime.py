"""Parses an .eml file."""

import base64
import email
import email.policy
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import Message

from reviewer.documents.errors import Unreadable
from reviewer.documents.mail.message import DAMAGED, ENCRYPTED, Attachment, Body, Mail

HEADERS = ("From", "To", "Cc", "Date", "Subject")

# Senders and dates stay as they were written, and an attached e-mail keeps its own lines.
_HEADER_TYPES = HeaderRegistry()
for _name in HEADERS:
    _HEADER_TYPES.map_to_type(_name, UnstructuredHeader)  # type: ignore[arg-type]
POLICY = email.policy.default.clone(refold_source="none", header_factory=_HEADER_TYPES)

_SIGNATURES = ("pkcs7-signature", "pgp-signature")
_SEALED = ("pkcs7-mime", "multipart/encrypted", "rpmsg-message")
_BROKEN = "Part of the e-mail is damaged or missing, so words or attachments may be too. Ask for it again."
_MISREAD = "Some letters of the e-mail could not be made out. Check the original."


def parse_mime(data: bytes) -> Mail:
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=POLICY)
    if not any(name in message for name in (*HEADERS, "Content-Type")):
        raise Unreadable(DAMAGED)
    mail = Mail({name: str(message.get(name, "")) for name in HEADERS}, [], [], [])
    _collect(message, mail, True)
    return mail


def _collect(part: Message, mail: Mail, is_shown: bool) -> None:
    """Adds a part to `mail`. Of alternatives only one is shown, but any may hold attachments."""
    kind = part.get_content_type()
    if kind.endswith(_SEALED):
        raise Unreadable(ENCRYPTED)
    if any("Boundary" in type(defect).__name__ for defect in part.defects):
        mail.unread.append(_BROKEN)
    if kind.startswith("multipart/"):
        children = _children(part)
        shown = max(reversed(children), key=_richness, default=None)
        for child in children:
            _collect(child, mail, is_shown and (kind != "multipart/alternative" or child is shown))
    elif kind == "message/rfc822":
        for child in _children(part):
            is_encoded = str(part.get("Content-Transfer-Encoding", "")).lower() == "base64"
            data = base64.b64decode(str(child.get_payload())) if is_encoded else child.as_bytes()
            name = part.get_filename() or str(child.get("Subject", "")) or "Attached e-mail"
            mail.attachments.append(Attachment(name.removesuffix(".eml") + ".eml", data))
    elif _is_body(part):
        if is_shown:
            mail.bodies.append(Body(text := _text(part), kind == "text/html"))
            mail.unread.extend([_MISREAD] * ("\ufffd" in text))
    elif not kind.endswith(_SIGNATURES):
        name = part.get_filename() or f"Attachment.{part.get_content_subtype()}"
        content_id = str(part.get("Content-ID", "")).strip("<> ")
        mail.attachments.append(Attachment(name, _content(part), content_id))


def _children(part: Message) -> list[Message]:
    payload = part.get_payload()
    return [each for each in payload if isinstance(each, Message)] if isinstance(payload, list) else []


def _richness(alternative: Message) -> int:
    """Ranks HTML above plain text, since only it shows which words are struck through."""
    kinds = {part.get_content_type() for part in alternative.walk()}
    return 2 if "text/html" in kinds else int("text/plain" in kinds)


def _is_body(part: Message) -> bool:
    is_attached = part.get_filename() or part.get_content_disposition() == "attachment"
    return part.get_content_type() in ("text/plain", "text/html") and not is_attached


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(part: Message) -> str:
    charset = part.get_content_charset("utf-8")
    # As in a browser, since mail programs put Windows' quotation marks under this name.
    charset = {"iso-8859-1": "cp1252", "us-ascii": "utf-8"}.get(charset, charset)
    try:
        return _content(part).decode(charset, "replace")
    except LookupError:
        return _content(part).decode("utf-8", "replace")
