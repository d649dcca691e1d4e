"""The value of a key fact. Whatever cannot be read with certainty is given as written."""

import re

from reviewer.cascade.dates import dates_in
from reviewer.cascade.findings import KEY_FACTS
from reviewer.cascade.jurisdictions import governing_law

_NUMBERS = {
    word: number
    for number, word in enumerate("one two three four five six seven eight nine ten eleven twelve".split(), 1)  # noqa: SIM905
} | {"fifteen": 15, "eighteen": 18, "twenty": 20, "thirty": 30, "sixty": 60, "ninety": 90}
_PERIOD = re.compile(
    rf"(?:(?<![\d.,])(?P<figure>\d{{1,3}})\)?"
    rf"|(?<!ty[- ])(?<!hundred )(?<!hundred and )\b(?P<word>{'|'.join(_NUMBERS)}))"
    r"[- ]{0,2}(?:(?:additional|successive|consecutive|further|full|calendar|contract) )*"
    r"(?P<unit>(?:business |working )?day|week|month|year)s?\b(?! (?:terms?|periods?) of)",
    re.IGNORECASE,
)
_NOTICE_AFTER = re.compile(
    r"['’]?s?['’]? ?(?:(?:written|advance|prior) )*(?:notice|prior to|before|in advance|preceding)",
    re.IGNORECASE,
)
_RENEWING = re.compile(r"renew|exten|successive|additional|thereafter|further", re.IGNORECASE)
_STARTING = re.compile(
    r"^.{0,6}$|(?:commenc|begin|start|effect)\w{0,12}(?: date\W*)?(?: (?:on|as|of|from|means|is|the))* $",
    re.IGNORECASE,
)
_ENDING = re.compile(
    r"\b(?:until|through|thru|expir\w+|end\w*|terminat\w+|conclud\w+)\b"
    r"(?: (?:on|at|of|as|and|including|midnight|date|means|is))* $",
    re.IGNORECASE,
)
_CONDITIONAL = re.compile(
    r"\b(?:(?:earlier|earliest|later|latest|first|last) (?:of|to occur)|whichever)\b", re.IGNORECASE
)


def fact_value(clause: str, quote: str) -> str | None:
    """Returns the value that a key fact's words give, or None for any other clause type."""
    if clause not in KEY_FACTS:
        return None
    words = " ".join(quote.split())
    return _normalised(clause, words) or words


def _normalised(clause: str, words: str) -> str | None:
    match clause:
        case "Governing Law":
            return governing_law(words)
        case "Agreement Date":
            return _only([value for _, value in dates_in(words)])
        case "Effective Date" if not _CONDITIONAL.search(words):
            return _only([v for at, v in dates_in(words) if _STARTING.search(_before(words, at))])
        case "Expiration Date" if not _CONDITIONAL.search(words):
            return _only(
                [
                    v
                    for at, v in dates_in(words)
                    if not at or _ENDING.search(_before(words, at).replace('"', ""))
                ]
            )
        case "Renewal Term" if renewing := _RENEWING.search(words):
            periods = _PERIOD.finditer(words, renewing.start())
            return _only([_period(m) for m in periods if not _NOTICE_AFTER.match(words, m.end())])
        case "Notice Period To Terminate Renewal":
            periods = _PERIOD.finditer(words)
            notices = [m for m in periods if _NOTICE_AFTER.match(words, m.end())]
            if not re.search(r"\b(?:more|earlier) than|within|between", words, re.IGNORECASE):
                return _only([_period(m) for m in notices])
    return None


def _before(words: str, at: int) -> str:
    """Returns only the nearest words, so that a quote of many dates is not read again for each."""
    return words[max(at - 120, 0) : at]


def _only(values: list[str]) -> str | None:
    return values[0] if len(set(values)) == 1 else None


def _period(match: re.Match[str]) -> str:
    count = int(match["figure"] or _NUMBERS[match["word"].lower()])
    return f"{count} {match['unit'].lower()}{'s' * (count != 1)}"
