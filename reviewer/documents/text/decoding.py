"""Turns the bytes of a text file into text."""

import re

import chardet

from reviewer.documents.errors import Unreadable

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")  # What Notepad saves.
# Any bytes pass for cp1252, and among English words chardet cannot tell the other code pages from it.
# Their letters then come out as no Western language writes: "Spó³ka" for "Spółka", "Ìîñêâà" for "Москва".
_NOT_WESTERN = re.compile(
    r"[a-zà-öø-ÿ][£¥¹³¼¾¿¡¯¤¦¨¸ˆ˜ƒ‚„Ÿ][a-zà-öø-ÿ]"  # A sign inside a word.
    r"|[À-ÖØ-öø-ÿ]{4}|[¡-¶¸-ÿ]{3}(?<=[À-ÿ][¡-¶¸-¿])[À-ÿ]|[ƒ‚].[ƒ‚]"  # Another alphabet.
    r"|[Øø][áéí]|[a-z]õ(?!e)|[a-z]ý[a-z]|\bÝ"  # Czech ř, Hungarian ő and Turkish ı.
)


def decode(data: bytes) -> str:
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise Unreadable("It is not a text file.")
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise Unreadable("The text is damaged or in an unknown encoding. Save it as UTF-8.") from None
    if encoding == "Windows-1252" and (garbled := _NOT_WESTERN.search(text)):
        line = text.count("\n", 0, garbled.start()) + 1
        raise Unreadable(
            f"The text is in a code page other than Western European, so letters on line {line:,} would be "
            "misread. Open it in Word, choose its encoding, and save it as UTF-8 or DOCX."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")
