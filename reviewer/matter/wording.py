"""Words that the window and the exports share."""

import re
from functools import lru_cache

from reviewer.matter.highlights import Highlight

POSSIBLE = 0.15  # A suggestion that is less likely than this is a long shot.
DEALS = {"shares": "Sale of shares", "assets": "Sale of assets", "merger": "Merger"}
_INITIALS = re.compile(r"\b(?:Ip|Rofr|Rofo|Rofn)\b")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@lru_cache(maxsize=1024)
def spelled(text: str) -> str:
    """Returns text with CUAD's type names as a lawyer writes them, such as "IP" for "Ip"."""
    return _INITIALS.sub(lambda match: match[0].upper(), text)


def status_word(highlight: Highlight) -> str:
    """Returns a word for the decision if there is one, and otherwise for how likely it is."""
    if highlight.state != "undecided":
        return highlight.state
    if highlight.score is None:
        return "heading" if highlight.origin == "heading" else "undecided"
    steps = ((0.85, "very likely"), (0.5, "likely"), (POSSIBLE, "possible"), (0, "long shot"))
    return next(word for floor, word in steps if highlight.score >= floor)


def excerpt(text: str, length: int) -> str:
    words = " ".join(text[: 2 * length].split())
    return words if len(words) <= length else words[: length - 1].rstrip() + "…"
