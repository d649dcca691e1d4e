"""An e-mail's parts, whichever kind of file it came in."""

from dataclasses import dataclass, field

from reviewer.documents.picture_size import picture_size

DAMAGED = "The e-mail is damaged or incomplete."
ENCRYPTED = "The e-mail is encrypted or sealed. Save it and its attachments from your mail program."

LOGO_PIXELS = 288  # A picture no wider or higher than this has no room for a line of a contract.


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    data: bytes | None = field(repr=False)  # None if the e-mail only links to it.
    content_id: str = ""  # By which the body shows it as a picture.

    @property
    def is_logo(self) -> bool:
        size = picture_size(self.data or b"")
        return bool(self.content_id and size and max(size) <= LOGO_PIXELS)


@dataclass(frozen=True, slots=True)
class Body:
    text: str
    is_html: bool = False


@dataclass(frozen=True, slots=True)
class Mail:
    headers: dict[str, str]
    bodies: list[Body]  # Some programs start another after each attachment.
    attachments: list[Attachment]
    unread: list[str]  # A sentence on each thing that could not be read.
