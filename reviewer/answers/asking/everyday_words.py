"""Adds a drafter's words to a question in everyday ones, which the encoder does not know to be the same."""

import re
from collections.abc import Iterator
from functools import cache

from reviewer.shipped import RESOURCES

_WORD = re.compile(r"\w+(?:['’-]\w+)?")
_LONGEST_PHRASE = 6  # Words.


def with_drafters_words(question: str) -> str:
    """Returns "Can we poach (solicit, hire) them?" for "Can we poach them?". The longest phrase wins."""
    words, glossary = list(_WORD.finditer(question)), _glossary()
    plain = tuple(word[0].casefold().replace("’", "'") for word in words)
    pieces, copied, at = [], 0, 0
    while at < len(words):
        ends = range(min(at + _LONGEST_PHRASE, len(words)), at, -1)
        if end := next((end for end in ends if plain[at:end] in glossary), 0):
            pieces.append(f"{question[copied : words[end - 1].end()]} ({glossary[plain[at:end]]})")
            copied = words[end - 1].end()
        at = end or at + 1
    return "".join(pieces) + question[copied:]


@cache
def _glossary() -> dict[tuple[str, ...], str]:
    lines = (RESOURCES / "everyday-words.txt").read_text(encoding="utf-8").splitlines()
    entries = (line.split(" = ") for line in lines if not line.startswith("#"))
    listed = {
        tuple(phrase.split()): meaning for phrases, meaning in entries for phrase in phrases.split(", ")
    }
    return {form: meaning for phrase, meaning in listed.items() for form in _inflected(phrase)} | listed


def _inflected(phrase: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for place, word in enumerate(phrase):
        stem = word.removesuffix("e")
        for form in (f"{word}s", f"{stem}es", f"{stem}ed", f"{stem}ing"):
            yield (*phrase[:place], form, *phrase[place + 1 :])
