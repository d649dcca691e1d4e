"""Turns the characters that a PDF stores into those that a person would type."""

import re
import unicodedata

import numpy as np

from reviewer.documents.pdf.words import PageWords

TICKED, UNTICKED = "☒", "☐"
SOFT_HYPHEN = "\xad"

# Symbol fonts keep their pictures at the codes of letters, or at those codes plus F000.
PICTURES = {
    "wingdings2": {**dict.fromkeys("QRST", TICKED), **dict.fromkeys("£*", UNTICKED)},
    "wingdings": {**dict.fromkeys("xýþ", TICKED), **dict.fromkeys("opqr¨", UNTICKED), "ü": "✓", "§": "•"},
    "zapfdingbats": {**dict.fromkeys("opqr", UNTICKED), "3": "✓", "4": "✓"},
}
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"),
        **dict.fromkeys(map(chr, range(0x7F, 0xA0)), "\ufffd"),
        **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
        **dict.fromkeys("\u2010\u2011", "-"),
        **dict.fromkeys("☑🗹🗷⊠", TICKED),
        **dict.fromkeys("❏❐❑❒◻□", UNTICKED),
        **dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf076\uf02d", "•"),
    }
)
_ALONE = {"þ": TICKED, "ý": TICKED, "¨": UNTICKED}  # No language has these as words, whatever the font.
_ODD = re.compile("[^ -~‘’“”–—•§£€®™é]")
_ESCAPE = re.compile(r"\\ud[89a-f][0-9a-f]{2}|[\ud800-\udfff]")  # PyMuPDF spells out half a character.


def cleaned(words: PageWords) -> PageWords:
    """Returns the words in plain characters.

    Soft hyphens stay, since it takes the whole document to tell which of them are real.
    """
    text = words.text
    if not _ODD.search(text) and "\\ud" not in text:
        return words
    texts = [word if word.isascii() and "\\" not in word else _plain(word) for word in words.texts]
    words = PageWords(texts, words.boxes, words.starts, words.angles)
    return words if all(texts) else words.only(np.array(list(map(bool, texts))))


def _plain(word: str) -> str:
    word = unicodedata.normalize("NFC", _ESCAPE.sub("\ufffd", word).translate(_PLAIN)).strip()
    return _ALONE.get(word, word)
