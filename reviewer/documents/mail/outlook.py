"""Parses an Outlook .msg file."""

import io
from email.message import EmailMessage
from email.utils import format_datetime

from olefile import OleFileIO
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from reviewer.documents import limits
from reviewer.documents.errors import Unreadable
from reviewer.documents.mail.message import ENCRYPTED, Attachment, Body, Mail
from reviewer.documents.mail.mime import POLICY

# Property ids, from [MS-OXPROPS].
_SUBJECT, _SENT, _SENDER, _SENDER_ADDRESS, _TO, _CC = 0x0037, 0x0039, 0x0C1A, 0x5D01, 0x0E04, 0x0E03
_BODY, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_DATA, _MIME_TYPE, _CONTENT_ID = 0x3701, 0x370E, 0x3712
_NAMES = (0x3707, 0x3704, 0x3001)  # Long, short and as displayed.
# The bytes before the properties of a message, an attached message and an attachment, from [MS-OXMSG].
_TOP, _ATTACHED, _ATTACHMENT = 32, 24, 8
_ONLY_RTF = "The message itself is stored in a form that is not read. Open it in Outlook and save it as PDF."


def parse_outlook(data: bytes) -> Mail:
    with OleFileIO(io.BytesIO(data)) as container:
        # Streams can be made to share their sectors, and so to unpack without end.
        limits.check_size(sum(container.get_size(path) for path in container.listdir()))
        return _mail(Storage.from_ole(container), _TOP)


def _mail(storage: Storage, offset: int) -> Mail:
    fields = Properties(storage, offset)
    sent, address = fields.date_prop_value(_SENT), _string(fields, _SENDER_ADDRESS)
    headers = {
        "From": _string(fields, _SENDER) + (f" <{address}>" if address else ""),
        "To": _string(fields, _TO),
        "Cc": _string(fields, _CC),
        "Date": format_datetime(sent) if sent else "",
        "Subject": _string(fields, _SUBJECT),
    }
    html = (fields.binary_prop_value(_HTML) or b"").decode(fields.body_encoding, "replace").rstrip("\0")
    body = Body(html, True) if html else Body(_string(fields, _BODY))
    unread = [_ONLY_RTF] if not body.text and fields.binary_prop_value(_RTF) else []
    return Mail(headers, [body], list(map(_attachment, storage.iter_attachment_storages())), unread)


def _attachment(storage: Storage) -> Attachment:
    fields = Properties(storage, _ATTACHMENT)
    name = next(filter(None, (_string(fields, each) for each in _NAMES)), "Attachment")
    for inner in storage.storages:
        if any(stream.name == "__properties_version1.0" for stream in inner.streams):
            return Attachment(name.removesuffix(".msg") + ".eml", _as_mime(_mail(inner, _ATTACHED)))
    data, kind = fields.binary_prop_value(_DATA), _string(fields, _MIME_TYPE)
    if kind.endswith(("pkcs7-mime", "rpmsg-message")):
        raise Unreadable(ENCRYPTED)
    if kind == "multipart/signed":  # The whole message is inside, as it was sent.
        name = "Signed message.eml"
    return Attachment(name, data, _string(fields, _CONTENT_ID))


def _string(fields: Properties, number: int) -> str:
    return (fields.str_prop_value(number) or "").rstrip("\0")


def _as_mime(mail: Mail) -> bytes:
    """Returns an attached message as a file, which Outlook does not store. The bytes never vary."""
    message = EmailMessage(POLICY)
    for name, value in mail.headers.items():
        if value:
            message[name] = " ".join(value.split())
    message.set_content(mail.bodies[0].text, "html" if mail.bodies[0].is_html else "plain", cte="base64")
    missing = [Attachment("Message in rich text", None)] if mail.unread else []
    for each in (*mail.attachments, *missing):
        message.add_attachment(
            each.data or b"",
            "application",
            "octet-stream",
            filename=" ".join(each.name.split()),
            cid=" ".join(each.content_id.split()) or None,
        )
    if message.is_multipart():
        message.set_boundary("=_attachments")  # Otherwise it is random. No line of base64 starts like this.
    return message.as_bytes()
