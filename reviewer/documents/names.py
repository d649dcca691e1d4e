"""The order of names."""

import re


def naturally(words: str) -> list[str]:
    """Returns a key by which Amendment 2 comes before Amendment 10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", words.casefold())]
