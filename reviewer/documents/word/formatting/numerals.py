"""A count, written in one of Word's number formats."""

from collections.abc import Callable
from string import ascii_lowercase

_ROMAN = tuple(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"),
        strict=True,
    )
)
_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINALS = {
    **{"one": "first", "two": "second", "three": "third", "five": "fifth"},
    **{"eight": "eighth", "nine": "ninth", "twelve": "twelfth", "ty": "tieth", "": "th"},
}
_LARGEST = 32_767  # Word counts no further.


def numeral(count: int, form: str) -> str:
    """Returns the count in a format, or in plain digits if the format is unknown or cannot show it."""
    if form in ("none", "bullet"):
        return ""
    if form == "decimalZero":
        return f"{count:02}"
    write = _FORMS.get(form)
    return write(count) if write and 0 < count <= _LARGEST else str(count)


def _roman(count: int) -> str:
    letters = ""
    for worth, letter in _ROMAN:
        times, count = divmod(count, worth)
        letters += letter * times
    return letters


def _repeating(alphabet: str) -> Callable[[int], str]:
    """Returns a format in which aa, bb and cc come after z, not aa, ab and ac."""
    return lambda count: alphabet[(count - 1) % len(alphabet)] * ((count - 1) // len(alphabet) % 30 + 1)


def _listed(signs: str) -> Callable[[int], str]:
    return lambda count: signs[count - 1] if count <= len(signs) else str(count)


def _digits(signs: str) -> Callable[[int], str]:
    return lambda count: "".join(signs[int(digit)] for digit in str(count))


def _words(count: int) -> str:
    for worth, name in ((1000, "thousand"), (100, "hundred")):
        if count >= worth:
            return f"{_words(count // worth)} {name}" + (f" {_words(count % worth)}" if count % worth else "")
    if count < 20:
        return _SMALL[count]
    return _TENS[count // 10] + (f"-{_SMALL[count % 10]}" if count % 10 else "")


def _ordinal_words(count: int) -> str:
    words = _words(count)
    ending = next(ending for ending in _ORDINALS if words.endswith(ending))
    return words.removesuffix(ending) + _ORDINALS[ending]


def _ordinal(count: int) -> str:
    return str(count) + ("th" if 10 < count % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(count % 10, "th"))


def _chinese(count: int) -> str:
    if count > 99:
        return _digits("〇一二三四五六七八九")(count)
    tens, units = divmod(count, 10)
    return ("  二三四五六七八九"[tens] + "十" * (tens > 0) + " 一二三四五六七八九"[units]).replace(" ", "")


_RUSSIAN = "абвгдежзиклмнопрстуфхцчшщыэюя"
_CIRCLED = _listed("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳")
_FORMS: dict[str, Callable[[int], str]] = {
    "lowerLetter": _repeating(ascii_lowercase),
    "upperLetter": _repeating(ascii_lowercase.upper()),
    "lowerRoman": _roman,
    "upperRoman": lambda count: _roman(count).upper(),
    "ordinal": _ordinal,
    "cardinalText": lambda count: _words(count).capitalize(),
    "ordinalText": lambda count: _ordinal_words(count).capitalize(),
    "001, 002, 003, ...": "{:03}".format,
    "0001, 0002, 0003, ...": "{:04}".format,
    "00001, 00002, 00003, ...": "{:05}".format,
    "α, β, γ, ...": _repeating("αβγδεζηθικλμνξοπρστυφχψω"),
    "hex": "{:X}".format,
    "numberInDash": "- {} -".format,
    "chicago": _repeating("*†‡§"),
    "russianLower": _repeating(_RUSSIAN),
    "russianUpper": _repeating(_RUSSIAN.upper()),
    "hebrew2": _repeating("אבגדהוזחטיכלמנסעפצקרשת"),
    "hebrew1": _listed("אבגדהוזחטי"),
    "arabicAlpha": _repeating("أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
    "arabicAbjad": _repeating("أبجدهوزحطيكلمنسعفصقرشتثخذضظغ"),
    "ganada": _listed("가나다라마바사아자차카타파하"),
    "aiueoFullWidth": _listed("アイウエオカキクケコサシスセソタチツテトナニヌネノ"),
    "ideographTraditional": _listed("甲乙丙丁戊己庚辛壬癸"),
    "ideographDigital": _digits("〇一二三四五六七八九"),
    "decimalFullWidth": _digits("０１２３４５６７８９"),
    "decimalEnclosedCircle": _CIRCLED,
    "decimalEnclosedCircleChinese": _CIRCLED,
    "decimalEnclosedParen": "({})".format,
    "decimalEnclosedFullstop": "{}.".format,
    "chineseCounting": _chinese,
    "chineseCountingThousand": _chinese,
    "japaneseCounting": _chinese,
    "taiwaneseCountingThousand": _chinese,
}
