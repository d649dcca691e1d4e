"""Reads whose law a governing-law clause chooses."""

import json
import re
from functools import cache

from reviewer.shipped import RESOURCES

_LAW_OF = re.compile(
    r"\b(?:laws?|statutes|legislation)\b(?:\s*\([^)]{0,200}\)|,[^,]{0,120},)?"
    r"(?:\s(?:and|regulations|rules|judicial|decisions|applicable|effective"
    r"|then|in force|in effect|prevailing))*"
    r"\s(?:of|in)\s(?:the\s)?(?:[\w’']+\s){0,2}?(?:of\s(?:the\s)?)?$",
    re.IGNORECASE,
)
_LAW_THEREOF = re.compile(r"\blaws? (?:thereof|of (?:that|such|said) (?:state|province|country))")
_LAW_AFTER = re.compile(r"(?:\s(?:state|internal|substantive|federal|domestic))*\slaws?\b", re.IGNORECASE)


@cache
def _places() -> tuple[re.Pattern[str], dict[str, str], dict[str, str | None]]:
    """Returns a pattern for any place, the name behind each spelling, and the country of each state."""
    places = json.loads((RESOURCES / "jurisdictions.json").read_text(encoding="utf-8"))
    names = {form.lower(): name for name, place in places.items() for form in (name, *place.get("also", ()))}
    forms = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return (
        re.compile(rf"\b(?:{forms})(?!\w)"),
        names,
        {name: place.get("in") for name, place in places.items()},
    )


def governing_law(words: str) -> str | None:
    """Returns the known place that is named as the source of law, or None. A court's seat is not one."""
    pattern, names, countries = _places()
    plain = words.lower().replace("’", "'")
    named, chosen = [], []
    for match in pattern.finditer(plain):
        named.append(names[match.group()])
        if _LAW_OF.search(plain[max(0, match.start() - 260) : match.start()]) or _LAW_AFTER.match(
            plain, match.end()
        ):
            chosen.append(named[-1])
    if not chosen and len(set(named)) == 1 and _LAW_THEREOF.search(plain):
        chosen = named
    # "The laws of the United States and the State of New York" is New York law.
    states = [name for name in named if countries[name] in chosen]
    chosen = [name for name in chosen if name not in map(countries.get, named)] or states[:1] or chosen
    full = (
        f"{name}, {countries[name]}" if countries[name] in ("Canada", "Australia") else name
        for name in chosen
    )
    return "; ".join(dict.fromkeys(full)) or None


def place_named(words: str) -> str | None:
    """Returns the usual name of the place, if the words are one and nothing else."""
    return _places()[1].get(words.lower())
