"""Whether a word is English, by the list of words inside Tesseract's language file."""

import struct
from functools import cache, lru_cache

from reviewer import shipped

_WORDS, _ALPHABET = 19, 21  # Places in the file's table of parts.
_LAST_OF_NODE, _ENDS_WORD, _FLAG_BITS = 1, 4, 3


@lru_cache(maxsize=20_000)
def is_english(word: str) -> bool:
    return _is_listed(word.lower()) or _is_listed(word.capitalize())


def _is_listed(word: str) -> bool:
    """Returns whether the word list holds this spelling.

    The list is a graph. Each edge packs a letter, its flags and the place of the next node's edges.
    """
    edges, letters, bits = _graph()
    place, flags = 0, 0
    for depth, letter in enumerate(word):
        if letter not in letters or (depth and not place):
            return False
        while edges[place] & ((1 << bits) - 1) != letters[letter]:
            if edges[place] >> bits & _LAST_OF_NODE:
                return False
            place += 1
        flags, place = edges[place] >> bits, edges[place] >> (bits + _FLAG_BITS)
    return bool(flags & _ENDS_WORD)


@cache
def _graph() -> tuple[memoryview, dict[str, int], int]:
    data = (shipped.RESOURCES / "tessdata" / "eng.traineddata").read_bytes()
    starts = struct.unpack_from(f"<{_ALPHABET + 2}q", data, 4)
    _, size, count = struct.unpack_from("<hii", data, starts[_WORDS])
    first = starts[_WORDS] + struct.calcsize("<hii")
    entries = data[starts[_ALPHABET] : starts[_ALPHABET + 1]].decode().splitlines()[1:]
    letters = {entry.partition(" ")[0]: number for number, entry in enumerate(entries)}
    return memoryview(data[first : first + 8 * count]).cast("Q"), letters, size.bit_length()
