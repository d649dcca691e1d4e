"""Tells a heading from the start of a sentence."""

import re

from reviewer.documents.structure.abbreviations import sentence_goes_on

_LONGEST = 140
_MINOR = frozenset(
    "a after against an and as at be before between by during etc for from in into is not of on or over "  # noqa: SIM905
    "per re the this to under upon vs with within without".split()
)
_OPENERS = frozenset(
    "The This Each Either Neither If In During Subject Except Upon Unless Any All Notwithstanding For As "  # noqa: SIM905
    "You We Nothing At On".split()
)
_STOP = re.compile(
    r"(?![^\s.:—]| \w)"  # It only saves time, by ruling out most places at once.
    r"(?:(?<![A-Z]\.[A-Z])(?<!\b[A-Z])\s?[.:](?=\s|$)|\s[-–—]\s|—|\s{3}|\n\s*\n|$)"
)
_WORD = re.compile(r"\S+")
_PROMISE = re.compile(r"\b(?:shall|will|means?|agrees?|hereby)\b", re.IGNORECASE)
_VERB = re.compile(r"\b(?:shall|will|must|means?|agrees?|hereby|may|are|has|have)\b", re.IGNORECASE)


def _titled(word: str) -> bool:
    letters = word.strip("()[],;\"'“”.")
    return not letters[:1].islower() or letters in _MINOR


def heading_end(text: str, start: int, limit: int, numbered: bool) -> tuple[int, int]:
    """Returns where a heading at `start` ends, and where its closing punctuation does.

    Both are `start` if none.
    """
    if not text[start : start + 1].isupper():
        return start, start
    opening = text[start : min(limit, start + _LONGEST + 20)]
    stop = next(each for each in _STOP.finditer(opening) if not _within_name(opening, each))
    phrase = opening[: stop.start()].rstrip()
    if not phrase:
        return start, start
    words = phrase.split()
    if len(phrase) <= _LONGEST and len(words) <= 14 and phrase[-1] not in ",;" and words[-1] not in _MINOR:
        alone = not stop.group().strip()
        plain = not _VERB.search(phrase)
        # Headings in sentence case are taken only after a number, where little else is so short.
        if (plain and all(map(_titled, words))) or (
            numbered
            and len(words) <= (10 if alone else 4)
            and (plain or (stop.group().count("\n") > 1 and not _PROMISE.search(phrase)))
        ):
            return start + len(phrase), start + len(opening[: stop.end()].rstrip())
    end = start + _run_in(phrase) if numbered else start
    return end, end


def _within_name(opening: str, stop: re.Match[str]) -> bool:
    """Returns whether a stop is that of an abbreviation in a name, as in "Ardent Bros. Mfg. shall"."""
    return (
        opening.startswith(". ", stop.start())
        and opening[stop.end() + 1 : stop.end() + 2].isalpha()
        and not opening[: stop.start()].lower().endswith("etc")  # As in the heading "Notices, Etc."
        and not opening[max(stop.start() - 2, 0) : stop.start() - 1].isspace()
        and sentence_goes_on(opening, stop.start(), stop.end() + 1)
    )


def _run_in(phrase: str) -> int:
    """Returns the length of a heading that nothing but letter case parts from its first sentence."""
    words = list(_WORD.finditer(phrase))[:12]
    for count in range(1, len(words)):
        last, following = words[count - 1].group(), words[count].group()
        if not _titled(last):
            break
        heading = phrase[: words[count - 1].end()]
        capitals_end = heading.isupper() and len(heading) > 5 and following.istitle()
        if last[-1].isalpha() and last not in _MINOR and (capitals_end or following in _OPENERS):
            return len(heading)
    return 0
