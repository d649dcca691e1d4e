"""Notices text that the models, which know only English, cannot judge."""

import re

_PIECE = 1500
_WORD = re.compile(r"[A-Za-zÀ-ɏ]{2,}|[^\W\d_A-Za-zÀ-ɏ]{1,5}")
_ENGLISH = frozenset(
    "the of and to or any shall with this that such for be is are which from by not will".split()  # noqa: SIM905
)
_OTHER = frozenset(
    "de la le les des du et el los las del que por para con una der die das und von zu den mit il di che per "  # noqa: SIM905
    "della não uma da em het van een och att av og til som na się nie ve bir bu ja että yang dan".split()
)


def is_english(text: str) -> bool:
    """False when a third or more of the text is in another language. Names and figures are in none."""
    starts = range(0, len(text), max(_PIECE, len(text) // 12))
    verdicts = [_foreign(text[start : start + _PIECE]) for start in starts]
    return 3 * sum(verdicts) < max(len(verdicts), 1)


def _foreign(piece: str) -> bool:
    words = _WORD.findall(piece)
    english = sum(word.lower() in _ENGLISH for word in words)
    other = sum(word in _OTHER or word[0] > "ɏ" for word in words)
    running = sum(map(str.islower, words))
    return (other >= 5 and other > 2 * english) or (running >= 60 and english < 0.04 * running)
