"""Whether text of one colour can be seen on another, for Word files and web pages."""

import re

Colour = tuple[int, int, int]  # Red, green and blue, from 0 to 255.

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
SMALLEST_LEGIBLE = 2  # Points. Smaller print looks like a speck or a faint rule.

_TOLERANCE = 20  # In each channel. White cannot be read on Word's palest grey, which is 13 away.
_HEX = re.compile(r"#?([0-9a-f]{6})|#([0-9a-f]{3})")
_RGB = re.compile(r"rgb\(\s*(\d{1,3})[\s,]+(\d{1,3})[\s,]+(\d{1,3})\s*\)")
# Word's highlighters, with the names that it shares with the web.
_NAMES = {
    "black": "000000", "white": "ffffff", "red": "ff0000", "blue": "0000ff", "yellow": "ffff00",
    "cyan": "00ffff", "magenta": "ff00ff", "green": "00ff00", "darkblue": "000080", "darkcyan": "008080",
    "darkgreen": "008000", "darkmagenta": "800080", "darkred": "800000", "darkyellow": "808000",
    "darkgray": "808080", "lightgray": "c0c0c0",
}  # fmt: skip


def parse_colour(text: str | None) -> Colour | None:
    """Returns the colour written as "FFFFFF", "#fff", "rgb(255, 255, 255)" or "white", or else None."""
    text = (text or "").strip().lower()
    if found := _HEX.fullmatch(_NAMES.get(text, text)):
        red, green, blue = bytes.fromhex(found[1] or "".join(digit * 2 for digit in found[2]))
        return red, green, blue
    found = _RGB.fullmatch(text)
    return (int(found[1]), int(found[2]), int(found[3])) if found else None


def blends_in(ink: Colour | None, background: Colour | None) -> bool:
    """Returns whether ink cannot be told from its background. A colour that is not known (None) can."""
    if ink is None or background is None:
        return False
    return all(abs(a - b) <= _TOLERANCE for a, b in zip(ink, background, strict=True))
