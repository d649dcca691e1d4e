"""The size of a picture, read from its header, so that the window's process decodes no picture."""

import struct
from contextlib import suppress

_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


def picture_size(data: bytes) -> tuple[int, int] | None:
    """Returns the width and height in pixels of a PNG, GIF or JPEG file, or None for anything else."""
    with suppress(struct.error):
        if data.startswith(b"\x89PNG"):
            return struct.unpack_from(">II", data, 16)
        if data.startswith(b"GIF8"):
            return struct.unpack_from("<HH", data, 6)
        at = 2
        while data.startswith(b"\xff\xd8") and data[at : at + 1] == b"\xff":
            marker, length = struct.unpack_from(">BH", data, at + 1)
            if marker in _JPEG_FRAMES:
                height, width = struct.unpack_from(">HH", data, at + 5)
                return width, height
            at += 2 + length
    return None
