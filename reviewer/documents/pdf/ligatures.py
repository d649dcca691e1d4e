"""Mends words in which a font gives the wrong character for a ligature, as in "noOce" for "notice"."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from reviewer.documents.pdf.english import is_english

_LIGATURES = ("ti", "tt", "fi", "ft", "tf", "ff", "fl", "tti", "ffi", "ffl")
_EDGES = "\"'“”‘’()[].,;:!?"
# One character, among small letters, that no word has there.
_ODD = re.compile(r"[A-Za-z][a-z]*([^a-zß-ÿ\s'’./\xad–—-])[a-z]+")
_PARTS = re.compile(r"[^-–—/'’]+")
_LONGEST = 30
_AFTER_TI = ("me", "mes", "mely", "ming", "tle", "tles", "tled")  # Too short for the list of words to judge.


def mend_ligatures(pages: Sequence[list[str]]) -> None:
    """Rewrites the words of each page. A character is replaced only if that turns its words into English."""
    distinct = set[str]().union(*pages)
    words = {part for word in distinct for part in _PARTS.findall(word.strip(_EDGES)) if len(part) < _LONGEST}
    stand_ins = _odd_stand_ins(words) or _stand_in_for_ti(words)
    if not stand_ins:
        return
    mended = {}
    for word in distinct:
        if any(wrong in word for wrong in stand_ins):
            bare = word.strip(_EDGES)
            if word[0] in stand_ins and word[1:].rstrip(_EDGES) in _AFTER_TI:
                bare = word.rstrip(_EDGES)
            mended[word] = word.replace(bare, _PARTS.sub(lambda part: _mended(part[0], stand_ins), bare), 1)
    for texts in pages:
        texts[:] = [mended.get(word, word) for word in texts]


def _odd_stand_ins(words: set[str]) -> dict[str, str]:
    """Returns the ligature that each misplaced character stands for."""
    holders = defaultdict(list)
    for word in words:
        if found := _ODD.fullmatch(word):
            holders[found[1]].append(word)
    stand_ins = {}
    for wrong, spoilt in holders.items():
        cured = {
            each: [w for w in spoilt if is_english(w[0] + w[1:].replace(wrong, each))] for each in _LIGATURES
        }
        best = max(_LIGATURES, key=lambda each: len(cured[each]))
        # Short words match by chance.
        left = [w for w in spoilt if w not in cured[best] and not _is_compound(w, w.index(wrong, 1))]
        if len(cured[best]) > len(left) and sum(map(len, cured[best])) >= 7:
            stand_ins[wrong] = best
    return stand_ins


def _stand_in_for_ti(words: set[str]) -> dict[str, str]:
    """Returns the small letter, or the nothing, that stands for "ti" in a text with next to no "ti"."""
    if sum("ti" in word for word in words) > len(words) / 100:
        return {}
    votes = Counter(
        wrong
        for word in sorted(words)[:5000]
        if len(word) > 4 and word.isalpha() and not is_english(word)
        for i in range(1, len(word))
        for wrong in ("", word[i])
        if is_english(word[:i] + "ti" + word[i + len(wrong) :])
    )
    return {wrong: "ti" for wrong, count in votes.most_common(1) if count >= max(3, len(words) / 50)}


def _is_compound(word: str, at: int) -> bool:
    """Returns whether it is two words run together, as in "PayOut" or "fees,and"."""
    head, tail = word[:at], word[at:] if word[at].isalpha() else word[at + 1 :]
    return len(head) > 2 and len(tail) > 2 and is_english(head) and is_english(tail)


def _mended(word: str, stand_ins: dict[str, str]) -> str:
    if len(word) >= _LONGEST or not any(map(str.islower, word)):
        return word
    inside = word[:1] + "".join(stand_ins.get(letter, letter) for letter in word[1:])
    odd = [i for i, letter in enumerate(word) if i and letter in stand_ins and not "a" <= letter <= "z"]
    if odd and is_english(inside):
        return inside
    if word[0] in stand_ins and word[1:] in _AFTER_TI and stand_ins[word[0]] == "ti":
        return "ti" + word[1:]
    if not odd and (len(word) < 4 or is_english(word)):
        return word
    choices = [stand_ins.get(word[0], word[0]) + inside[1:]] + [
        word[:i] + ligature + word[i + len(wrong) :]
        for wrong, ligature in stand_ins.items()
        for i in range(len(word))
        if word.startswith(wrong, i)
    ]
    if better := next(
        (each for each in choices if each != word and len(each) > 3 and is_english(each)), None
    ):
        return better
    # A name that is in no list, such as "NovarOs".
    lone = odd and all(word[i - 1].islower() and word[i + 1 : i + 2].islower() for i in odd)
    return inside if lone and not is_english(word[odd[0] :].ljust(3, "#")) else word
