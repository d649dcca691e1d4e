"""What the lawyer typed, as a query for FTS5 and as marks on the passages that it finds."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from reviewer.errors import UserError
from reviewer.matter.drafts.text_diff import Run

MOST_WORDS = 200
_TOKEN = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")  # What the index takes for a word.
_PART = re.compile(r'"([^"]*)"?|([^\s"]+)')
_QUOTES = str.maketrans("“”„«»", '"""""')
_ENDING = re.compile(r"(?<=\w{5})(?:ions?|ing|ed|es|e)$|(?<=\w{2}[^s])s$")
_Y = re.compile(r"(?<=\w{2}[^aeiou])(?:y|ies|ied)$")


@dataclass(frozen=True)
class Term:
    """Words that follow one another. With `stems`, one word that starts with any of those."""

    words: tuple[str, ...]
    stems: tuple[str, ...] = ()

    @property
    def expression(self) -> str:
        """Returns the FTS5 query. Only letters and digits are quoted, so nothing typed is an operator."""
        if self.stems:
            return "(" + " OR ".join(f'"{stem}"*' for stem in self.stems) + ")"
        return '"' + " ".join(self.words) + '"'


def folded(word: str) -> str:
    """Returns a word without capitals, accents or ligatures."""
    if word.isascii():
        return word.lower()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word).casefold()))


def tokens(text: str) -> list[str]:
    if text.isascii():
        return re.findall("[a-z0-9]+", text.lower())
    return [word for match in _TOKEN.findall(text) if (word := folded(match))]


def has_quotes(typed: str) -> bool:
    return '"' in typed.translate(_QUOTES)


def terms_of(typed: str) -> tuple[Term, ...]:
    terms = []
    for phrase, loose in _PART.findall(typed.translate(_QUOTES)):
        if words := tuple(tokens(phrase or loose)):
            one_word = loose and len(words) == 1 and len(words[0]) > 2 and words[0].isalpha()
            terms.append(Term(words, _stems(words[0]) if one_word else ()))
    if not terms:
        raise UserError("Type a word or a number. Signs such as § and $ are not searched for.")
    if sum(len(term.words) for term in terms) > MOST_WORDS:
        raise UserError(f"Search for at most {MOST_WORDS} words at a time.")
    return tuple(dict.fromkeys(terms))


def _stems(word: str) -> tuple[str, ...]:
    if ending := _Y.search(word):
        return word[: ending.start()] + "y", word[: ending.start()] + "i"
    return (_ENDING.sub("", word),)


def spans_of(terms: Collection[Term], text: str) -> list[tuple[int, int]]:
    """Returns where the terms stand, in order. Those with only spaces between them are joined."""
    found = list(_TOKEN.finditer(text))
    words = [folded(match[0]) for match in found]
    stems = tuple(stem for term in terms for stem in term.stems)
    phrases = {term.words for term in terms}
    spans = [found[at].span() for at, word in enumerate(words) if word.startswith(stems)]
    for size in set(map(len, phrases)):
        spans += [
            (found[at].start(), found[at + size - 1].end())
            for at in range(len(words) - size + 1)
            if tuple(words[at : at + size]) in phrases
        ]
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def marked(text: str, spans: Iterable[tuple[int, int]]) -> tuple[Run, ...]:
    runs, at = [], 0
    for start, end in spans:
        runs += [Run("plain", text[at:start]), Run("found", text[start:end])]
        at = end
    runs.append(Run("plain", text[at:]))
    return tuple(Run(kind, re.sub(r"\s+", " ", words)) for kind, words in runs if words)
