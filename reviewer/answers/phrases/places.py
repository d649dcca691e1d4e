"""Reads whose law some words choose."""

import json
import re
from functools import cache

from reviewer.shipped import RESOURCES

_LAW_OF = re.compile(
    r"\b(?:laws?|statutes|legislation)\b(?:\s?\([^)]{0,200}\)|,[^,]{0,120},)?"
    r"(?:\s(?:and|regulations|rules|judicial|decisions|applicable|effective|to contracts|to agreements"
    r"|then|in force|in effect|prevailing)){0,6}"
    r"\s(?:of|in)\s(?:the\s)?(?:[\w']{1,20}\s){0,2}?(?:of\s(?:the\s)?)?\[?\Z"
)
_LAW_THEREOF = re.compile(r"\blaws? (?:thereof|of (?:that|such|said) (?:state|province|country))")
_LAW_AFTER = re.compile(r"(?:\s(?:state|internal|substantive|federal|domestic|commercial)){0,3}\slaws?\b")
# What describes a party, is excluded, or is only to be obeyed.
_NOT_CHOSEN = re.compile(
    r"(?:\b(?:organi[sz]ed|incorporated|existing|formed|established|registered|constituted|chartered"
    r"|standing)"
    r"(?: \w{1,12}){0,3} (?:under|of|with|in|to)|excluding|exclusion of|other than|rather than|instead of"
    r"|except(?: for)?"
    r"|\bnot(?: be)?(?: governed| subject)?(?: by| to| under)?|\bnor(?: by)?|compl(?:y|iance) with(?: all)?"
    r"|(?:regard|reference|effect) to|notwithstanding|regardless of)"
    r" (?:the |any )?(?:[\w-]{1,12} ){0,4}?\Z"
)
_DENIED = re.compile(r"(?: laws?)? (?:shall|will|does|do) not (?:apply|govern)")
_WORD = re.compile(r"\w[\w.]{0,30}")


@cache
def _places() -> tuple[dict[str, str], dict[str, list[str]], dict[str, str | None]]:
    """Returns the name behind each spelling, the spellings by first word, and the country of each state."""
    places = json.loads((RESOURCES / "jurisdictions.json").read_text(encoding="utf-8"))
    names = {form.lower(): name for name, place in places.items() for form in (name, *place.get("also", ()))}
    by_first_word: dict[str, list[str]] = {}
    for form in sorted(names, key=len, reverse=True):
        by_first_word.setdefault(re.split("[ ,']", form)[0].rstrip("."), []).append(form)
    return names, by_first_word, {name: place.get("in") for name, place in places.items()}


def place_named(words: str) -> str | None:
    """Returns the usual name of the place, if the words are one and nothing else."""
    return _places()[0].get(words.lower())


def places_in(lower: str) -> list[tuple[int, int, str]]:
    """Returns the start, end and usual name of each known place in some lower-case words."""
    names, by_first_word, _ = _places()
    found: list[tuple[int, int, str]] = []
    for word in _WORD.finditer(lower):
        at = word.start()
        for form in by_first_word.get(word[0].rstrip("."), ()) if not found or at >= found[-1][1] else ():
            if lower.startswith(form, at) and not lower[at + len(form) : at + len(form) + 1].isalnum():
                found.append((at, at + len(form), names[form]))
                break
    return found


def chosen_laws(lower: str) -> list[str]:
    """Returns the known places that lower-case words name as the source of law. A court's seat is not one."""
    countries = _places()[2]
    named, chosen = [], []
    for start, end, name in places_in(lower):
        before = lower[max(0, start - 260) : start]
        law = _LAW_OF.search(before)
        if _NOT_CHOSEN.search(before[: law.start() if law else None][-90:]) or _DENIED.match(lower, end):
            continue
        named.append(name)
        if law or _LAW_AFTER.match(lower, end):
            chosen.append(name)
    if not chosen and len(set(named)) == 1 and _LAW_THEREOF.search(lower):
        chosen = named
    # "The laws of the United States and the State of New York" is New York law.
    states = [name for name in named if countries[name] in chosen]
    chosen = [name for name in chosen if name not in map(countries.get, named)] or states[:1] or chosen
    return list(dict.fromkeys(map(with_country, chosen)))


def with_country(name: str) -> str:
    """Returns a place's name, with its country where lawyers usually add that."""
    country = _places()[2][name]
    return f"{name}, {country}" if country in ("Canada", "Australia") else name
