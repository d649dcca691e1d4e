"""Characters of picture fonts, in which the letter þ is a ticked box."""

import re

TICKED = "☒"
UNTICKED = "☐"

_FONTS = {
    "wingdings": {
        **dict.fromkeys("opqr¨", UNTICKED),
        **dict.fromkeys("xýþ", TICKED),
        **dict(zip('ûülnu§vØàèßá¡¢¤\x9f(*J"', "✗✓●■◆▪❖➢→➔←↑○○◉•☎✉☺✂", strict=True)),
    },
    "wingdings 2": {**dict.fromkeys("£*05", UNTICKED), **dict.fromkeys("QRSTUV", TICKED), "P": "✓", "O": "✗"},
    "wingdings 3": {},
    "webdings": {"c": UNTICKED, "a": "✓", "r": "✗"},
    "symbol": {
        **{sign: sign for sign in "!#%&()+,./0123456789:;<=>?[]_{|}"},
        **dict(zip("abcdefghijklmnopqrstuvwxyz", "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)),
        **dict(zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)),
        **dict(
            zip("*-~\xa0¢£¤¥¨«¬®°±²³´·¸¹º»¼¾ÒÓÔÕÖ×Þâãäå", "*−~€′≤⁄∞♦↔←→°±″≥×•÷≠≡≈…—®©™∏√⋅⇒®©™∑", strict=True)
        ),
        **dict.fromkeys(
            "\x7f\x80\x81\x82\x8e\x8f\x90\x92\x93\x94\x95\x96\x97\x98\x99\x9a\x9b\x9c\x9dðÿ", UNTICKED
        ),
    },
}
_PRIVATE = re.compile("[\uf020-\uf0ff]")  # Where Word keeps a picture font's characters.
_LONGEST = 3


def picture_font(name: str | None) -> str:
    """Returns the font's name if it is one of the picture fonts, and otherwise nothing."""
    name = (name or "").lower()
    return name if name in _FONTS else ""


def symbol(code: int, font: str) -> str:
    """Returns a character of a font, by the number that Word stores for it."""
    if 0xF020 <= code <= 0xF0FF or (font and 0x20 <= code <= 0xFF):
        sign = chr(code & 0xFF)
        # Without its font, a character is most often a Symbol bullet or a Wingdings box.
        return " " if sign == " " else _FONTS[font or "wingdings"].get(sign, "•")
    return chr(code) if 0x20 <= code < 0xD800 or 0xE000 <= code < 0x110000 else ""


def readable(text: str, font: str) -> str:
    if font and len(text.strip()) <= _LONGEST:  # Whole words are worth more to a reader as they were typed.
        return "".join(symbol(ord(character), font) for character in text)
    return _PRIVATE.sub(lambda found: symbol(ord(found[0]), font), text)
