"""The files attached to an e-mail, offered as a ZIP archive's are. They stay in memory."""

from collections.abc import Iterable

from reviewer.documents import limits
from reviewer.documents.errors import Unreadable


class AttachedFiles:
    def __init__(self, files: Iterable[tuple[str, bytes | None]]) -> None:
        self._files: dict[str, bytes | None] = {}
        for number, (given, data) in enumerate(files, 1):
            name = given.encode(errors="replace").decode().replace("/", "-").replace("\\", "-")
            name = " ".join(name.split()) or "unnamed"
            self._files[f"{number}/{name}" if name in self._files else name] = data
        self.sizes = {name: len(data or b"") for name, data in self._files.items()}

    def check(self, name: str) -> None:
        """Raises Unreadable if a file cannot be had."""
        if name not in self._files:
            raise Unreadable("The file is no longer attached.")
        if not self._files[name]:
            raise Unreadable("The attachment is empty, or only a link or an object. Open it and save it.")

    def read(self, name: str, at_most: int = limits.FILE_BYTES) -> bytes:
        self.check(name)
        return (self._files[name] or b"")[:at_most]


def attached_files(data: bytes) -> AttachedFiles:
    """Returns an e-mail's attachments, but for the small pictures in its body. Raises Unreadable."""
    from reviewer.documents.mail.parse import parse_mail

    return AttachedFiles((each.name, each.data) for each in parse_mail(data).attachments if not each.is_logo)
