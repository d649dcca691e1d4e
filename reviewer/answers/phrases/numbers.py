"""Reads numbers that are spelled out."""

import re

_SMALL = (  # noqa: SIM905
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_SMALL_ORDINALS = (  # noqa: SIM905
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
).split()
_VALUES = {
    **{word: number for number, word in enumerate(_SMALL, 1)},
    **{word: number for number, word in enumerate(_SMALL_ORDINALS, 1)},
    **{word: 10 * number for number, word in enumerate(_TENS, 2)},
    **{word[:-1] + "ieth": 10 * number for number, word in enumerate(_TENS, 2)},
}
_WORD = re.compile("|".join(sorted([*_VALUES, "hundred", "thousand"], key=len, reverse=True)))

_ANY_TEN = "|".join(_TENS)
# Parts of larger patterns, which must ignore case.
UNDER_HUNDRED = rf"(?:(?:{_ANY_TEN})(?:[- ]{{0,3}}(?:{'|'.join(_SMALL[:9])}))?|{'|'.join(reversed(_SMALL))})"
CARDINAL = (
    rf"(?:(?:(?:{'|'.join(_SMALL[:9])}|a)[- ])?hundred(?:[- ](?:and[- ])?{UNDER_HUNDRED})?|{UNDER_HUNDRED})"
)
ORDINAL = (
    rf"(?:(?:{_ANY_TEN})[- ]?(?:{'|'.join(_SMALL_ORDINALS[:9])})|{'|'.join(_SMALL_ORDINALS)}"
    rf"|{'|'.join(word[:-1] + 'ieth' for word in _TENS)})"
)


def read_number(words: str) -> int:
    """Returns the value of figures, or of words such as "one hundred and eighty" or "twenty-first"."""
    if words.isdigit():
        return int(words)
    thousands = rest = 0
    for word in _WORD.findall(words.lower()):
        if word == "thousand":
            thousands, rest = 1000 * rest, 0
        else:
            rest = 100 * (rest or 1) if word == "hundred" else rest + _VALUES[word]
    return thousands + rest
