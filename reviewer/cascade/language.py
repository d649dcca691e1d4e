"""Notices text that the models, which know only English, cannot judge."""

import re
from functools import lru_cache

from reviewer.documents.pdf.english import is_english as is_english_word

_PIECE = 1500
_WORD = re.compile(r"[A-Za-zÀ-ɏ]{2,}|[^\W\d_A-Za-zÀ-ɏ]{1,5}")
_ENGLISH = frozenset(
    "the of and to or any shall with this that such for be is are which from by not will".split()  # noqa: SIM905
)
_OTHER = frozenset(
    "de la le les des du et el los las del que por para con una der die das und von zu den mit il di che "  # noqa: SIM905
    "della não uma da em het van een och att av og til som na się nie ve bir bu ja että yang dan".split()
)


def is_english(text: str) -> bool:
    """Returns False when a third or more of the text is in another language.

    Names, figures and lists of goods are in none.
    """
    starts = range(0, len(text), max(_PIECE, len(text) // 12))
    verdicts = [_is_foreign(text[start : start + _PIECE]) for start in starts]
    return 3 * sum(verdicts) < max(len(verdicts), 1)


@lru_cache(maxsize=128)  # Each model asks about the same text.
def _is_foreign(piece: str) -> bool:
    words = _WORD.findall(piece)
    english = sum(word.lower() in _ENGLISH for word in words)
    other = [word for word in words if word in _OTHER or (word[0] > "ɏ" and word not in "μΩ")]
    # Prose uses several such words. A table repeats one, as in "cargo van" or "die casting".
    if len(other) >= 5 and len(other) > 2 * english and len(set(other)) >= 3:
        return True
    running = [word for word in words if word.islower()]
    if len(running) < 60 or english >= 0.04 * len(running):
        return False
    # An English table has no "the" or "of" either, so its words are looked up. Short ones may be units.
    distinct = {word for word in running if len(word) > 4}
    return len(distinct) >= 8 and 2 * sum(map(is_english_word, distinct)) < len(distinct)
