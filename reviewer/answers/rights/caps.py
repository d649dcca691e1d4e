"""Reads the sum or formula of a liability cap into a normal form, and compares two of them.

The normal forms are "$1,000,000", "12 months' fees", "2 × 12 months' fees", "all fees paid",
"fees for the item concerned", and "the greater of" or "the lesser of" two of those. `read_cap` reads
them back, so a value that a lawyer types or a playbook holds is read as a contract's words are.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from reviewer.answers.phrases.numbers import CARDINAL, read_number
from reviewer.answers.phrases.periods import find_periods
from reviewer.documents.structure.gaps import gaps_in

_LONGEST = 700  # Characters of a formula.
_CURRENCIES = {
    **dict.fromkeys(("$", "us$", "u.s.$", "usd", "dollars", "us dollars", "u.s. dollars"), "$"),
    **dict.fromkeys(("£", "gbp", "pounds", "(pounds)"), "£"),
    **dict.fromkeys(("€", "eur", "euro", "euros"), "€"),
    **dict.fromkeys(("c$", "ca$", "cdn$", "cad", "canadian dollars"), "CAD "),
    **dict.fromkeys(("a$", "au$", "aud", "australian dollars"), "AUD "),
    **{"hk$": "HKD ", "s$": "SGD ", "nz$": "NZD ", "rmb": "CNY "},
    **{code: f"{code.upper()} " for code in ("hkd", "sgd", "nzd", "cny", "chf", "jpy", "inr", "sek")},
}
_CURRENCY = "|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "mm": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9}
_FIGURE = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(?:\.\d{1,2})?(?![.,]?\d|[.,]\d| \d{3}\b)"
_SCALE = rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?"
_SUMS = (
    re.compile(rf"(?<![a-z])(?P<currency>{_CURRENCY}) ?\$?(?P<figure>{_FIGURE}){_SCALE}(?![a-z])"),
    re.compile(rf"(?<![\w.,$£€])(?P<figure>{_FIGURE}){_SCALE} ?(?P<currency>{_CURRENCY})(?![a-z])"),
    re.compile(rf"\b(?P<figure>{CARDINAL}){_SCALE} (?P<currency>{_CURRENCY})(?![a-z])"),
)
_FEES = re.compile(
    r"\b(?:fees?|charges|paid|payable|payments?|price|royalties|commissions?|compensation|received"
    r"|remuneration"
    r"|contract value|contractual value|revenues?|earned|pays|consideration)\b"
)
_MULTIPLE = re.compile(
    rf"(?<![\w.])(?:(?P<figure>\d{{1,3}}(?:\.\d{{1,2}})?)|(?P<words>{CARDINAL}))\)? ?"
    r"(?:(?P<times>x\b|×|times\b)|%|percent\b|per cent\b)|\b(?P<named>twice|double|half)\b"
    r"|\b(?P<count>an?|one|two|three)[- ](?P<part>quarter|fourth|third|fifth|sixth|tenth|twelfth)s?"
    r"(?: \([^()]{1,8}\))? of (?!fees|charges)"
)
_PARTS = {"quarter": 4, "fourth": 4, "third": 3, "fifth": 5, "sixth": 6, "tenth": 10, "twelfth": 12}
_YEARLY = re.compile(
    r"\b(?:annual|yearly|(?:contract|calendar|fiscal|preceding|contractual|prior|previous|last|that|such)"
    r" year|the year (?:before|preceding|prior))\b"
)
_QUARTERLY = re.compile(r"\bquarter(?:ly)?\b")
_FOR_ITEM = re.compile(
    r"\b(?:for|of|under) (?:the |such |that |any )?(?:item concerned|particular|specific|applicable|affected"
    r"|defective"
    r"|relevant|products?|goods|batch|order|statement of work)|giv(?:ing|es?) rise|gave rise|subject of"
    r"|concerning such|\bspecific\b"
)
_CHOICE = re.compile(
    r"\b(?:(greater|higher|larger)|lesser|lower|smaller) of\b|whichever (?:amount )?is (?:the )?(?:(greater"
    r"|higher|more)|less|lower)"
)
_NOT_UNDERSTOOD = re.compile(
    r"\b(?:plus|minus|portion|replacement|(?<! is )less(?! than)|multiplied|divided|average|insurance"
    r"|sum of:?\s\("
    r"|per (?:unit|user"
    r"|day))\b|\*"
)
_LARGER_PART = re.compile(r"(?:illion|thousand|hundred|half),?(?: and)? $")
_LIST = re.compile(r"(?<![\w)])(?:\((?:a|i|ii|b)\)|[ab]\.) ")


@dataclass(frozen=True, slots=True)
class Money:
    currency: str  # As it is written before a figure.
    amount: float

    def __str__(self) -> str:
        return f"{self.currency}{self.amount:,.2f}".removesuffix(".00")


@dataclass(frozen=True, slots=True)
class Fees:
    span: float | Literal["all", "item"]  # Months, or the whole contract, or the item that caused the claim.
    times: float = 1

    def __str__(self) -> str:
        if isinstance(self.span, str):
            fees = "all fees paid" if self.span == "all" else "fees for the item concerned"
        else:
            fees = "1 month's fees" if self.span == 1 else f"{self.span:g} months' fees"
        return fees if self.times == 1 else f"{self.times:g} × {fees}"


@dataclass(frozen=True, slots=True)
class Cap:
    limbs: tuple[Money | Fees, ...]
    choice: Literal["", "greater", "lesser"] = ""

    def __str__(self) -> str:
        limbs = " and ".join(map(str, self.limbs))
        return f"the {self.choice} of {limbs}" if self.choice else limbs


@lru_cache(maxsize=256)  # Each row of the grid compares with the same few positions.
def read_cap(text: str) -> Cap | None:
    """Returns the cap that some words state, or None unless they are wholly understood."""
    words = " ".join(text[:_LONGEST].lower().replace("’", "'").split())
    if gaps_in(text[:_LONGEST]) or _NOT_UNDERSTOOD.search(words):
        return None
    sums = _sums(words)
    choice = _CHOICE.search(words)
    if not choice:
        if _LIST.search(words):
            return None
        if not sums:
            return Cap((fees,)) if (fees := _fees(words)) else None
        # "The fees paid, up to $5,000" is a choice in other words.
        first_digit = re.search(r"[\d$£€]", words)
        mixed = _FEES.search(words, 0, first_digit.start() if first_digit else len(words))
        return Cap(sums) if len(sums) == 1 and not mixed and not _MULTIPLE.search(words) else None
    limbs: tuple[Money | Fees, ...] = (*sums, *([fees] if (fees := _fees(words)) else []))
    return Cap(limbs, "greater" if choice[1] or choice[2] else "lesser") if len(limbs) == 2 else None


def is_at_least(cap: Cap, floor: Cap) -> bool | None:
    """Returns whether a cap is sure to reach a floor or sure not to, or None if that depends on the fees."""
    if len(floor.limbs) > 1:
        reached = [is_at_least(cap, Cap((limb,))) for limb in floor.limbs]
        return _any_or_all(reached, needs_all=floor.choice == "greater")
    return _any_or_all(
        [_reaches(limb, floor.limbs[0]) for limb in cap.limbs], needs_all=cap.choice == "lesser"
    )


def _any_or_all(results: list[bool | None], needs_all: bool) -> bool | None:
    if (not needs_all) in results:
        return not needs_all
    return None if None in results else needs_all


def _reaches(limb: Money | Fees, floor: Money | Fees) -> bool | None:
    if isinstance(limb, Money) and isinstance(floor, Money):
        return limb.amount >= floor.amount if limb.currency == floor.currency else None
    if isinstance(limb, Fees) and isinstance(floor, Fees):
        if not isinstance(limb.span, str) and not isinstance(floor.span, str):
            return limb.span * limb.times >= floor.span * floor.times
        if limb.span == floor.span:
            return limb.times >= floor.times
        if limb.span == "all" and limb.times >= floor.times:
            return True
    return None


def _sums(words: str) -> tuple[Money, ...]:
    """Returns each sum once, so words and a figure that agree are one sum."""
    found: list[Money] = []
    for pattern in _SUMS:
        for match in pattern.finditer(words):
            figure = match["figure"]
            if not figure[0].isdigit() and _LARGER_PART.search(
                words[max(match.start() - 16, 0) : match.start()]
            ):
                continue
            amount = float(figure.replace(",", "")) if figure[0].isdigit() else read_number(figure)
            currency = _CURRENCIES[match["currency"]]
            if currency == "$" and (
                other := re.search(r"canadian dollars|australian dollars|\b(?:cad|aud)\b", words)
            ):
                currency = _CURRENCIES[other[0]]
            found.append(Money(currency, amount * _SCALES.get(match["scale"], 1)))
    return tuple(dict.fromkeys(found))


def _fees(words: str) -> Fees | None:
    multiples = {_times(match) for match in _MULTIPLE.finditer(words)} or {1.0}
    periods = {mention.period for mention in find_periods(words)}
    if not _FEES.search(words) or len(multiples) > 1 or len(periods) > 1 or None in periods:
        return None
    times = multiples.pop()
    if period := next(iter(periods), None):
        in_days = period.parts[0][1] in ("day", "week")
        return Fees(
            round(period.rough_days * 12 / 365, 0 if in_days and period.rough_days > 27 else 1), times
        )
    if times % 1 == 0 and re.search(r"\bmonthly (?:[a-z]{1,20} ){0,2}(?:fee|charge|payment)", words):
        return Fees(times)
    yearly, quarterly = _YEARLY.search(words), _QUARTERLY.search(_MULTIPLE.sub(" ", words))
    if yearly or quarterly:
        return None if yearly and quarterly else Fees(12 if yearly else 3, times)
    if re.search(r"\b(?:day|week|month|year|period)", words):
        return None
    return Fees("item" if _FOR_ITEM.search(words) else "all", times)


def _times(match: re.Match[str]) -> float:
    if match["part"]:
        return {"two": 2, "three": 3}.get(match["count"], 1) / _PARTS[match["part"]]
    if match["named"]:
        return 0.5 if match["named"] == "half" else 2
    number = float(match["figure"]) if match["figure"] else read_number(match["words"])
    return number if match["times"] else number / 100
