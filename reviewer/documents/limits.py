"""How much is read. Each limit is far above any real contract, and past it a file is refused at once."""

import zlib

from reviewer.documents.errors import Unreadable

MB = 1_000_000

FILE_BYTES = 500 * MB
PAGES = 5_000
PIXELS = 250_000_000  # Of one picture.
CHARACTERS = 30_000_000  # Of text in one document: 5,000 pages of small print.
MEMORY_BYTES = 2_500 * MB  # Of the process that reads one file.
UNPACKED_BYTES = 200 * MB  # Of the XML in a Word file.
RECORD_BYTES = 500 * MB  # Of one saved record once it is unpacked, since it may have come from elsewhere.
NESTING = 40  # Tables within tables, and the like.

FOLDER_NESTING = 100
ARCHIVE_NESTING = 3  # A ZIP in a ZIP in a ZIP. An e-mail with attachments counts as one.
ARCHIVE_FILES = 50_000  # In one ZIP and those inside it, as is the next.
ARCHIVE_BYTES = 50_000 * MB


def inflate(data: bytes, limit: int = RECORD_BYTES) -> bytes:
    """Returns a zlib stream's contents. Raises zlib.error if it is damaged, or holds more than `limit`."""
    stream = zlib.decompressobj()
    contents = stream.decompress(data, limit + 1)
    if not stream.eof:
        raise zlib.error
    return contents


def check_size(size: int) -> None:
    if size > FILE_BYTES:
        raise Unreadable(
            f"The file is larger than the limit of {FILE_BYTES // MB} MB. Split it into smaller files."
        )


def check_length(characters: int) -> None:
    if characters > CHARACTERS:
        raise Unreadable(
            f"The file holds more text than the limit of {CHARACTERS:,} characters. "
            "Split it into smaller files."
        )
