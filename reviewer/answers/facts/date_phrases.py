"""Turns a phrase such as "the Effective Date" or "the date hereof" into a day."""

import re
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from reviewer.answers.answer import Span
from reviewer.answers.facts.contract_text import ContractText
from reviewer.answers.phrases.blanks import why_missing
from reviewer.answers.phrases.dates import DateMention, find_dates, format_date
from reviewer.answers.phrases.periods import find_periods
from reviewer.answers.phrases.terms import TermValue

_DEEPEST = 3  # Definitions that lead to definitions.
_FILLER = re.compile(
    r"(?:(?:on|upon|as|of|from|between|at|with|and|including|effect|the|this|that|midnight|noon"
    r"|close of business|be|means"
    r"|\d\d?[:.]\d\d(?::\d\d)?|[ap]\.?m\b\.?|(?:eastern|central|pacific|local|standard|daylight) ?"
    r"(?:time)?|[ecp][sd]?t"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:date|day) of(?= [A-Z][a-z]{2,8} \d)|\( ?x ?\)"
    r"|\[ ?x ?\])(?![a-z]),? ?"
    r"|[:,\"☒☑] ?){0,12}",
    re.IGNORECASE,
)
_OWN_DATE = re.compile(
    r"(?:day and year|dates?|day) (?:hereof|of (?:this|the) (?:\w{1,20} )?(?:agreement|contract|amendment"
    r"|letter|lease|deed)"
    r"|(?:first|set forth|set out|written|stated|shown|noted|indicated|appearing|above)[\w ]{0,30}"
    r"(?:above|written|below|herein|page|preamble))"
    r"|(?:(?:date|day)s? (?:of|on which|upon which|that|when|this|it|both|the) (?:[\w']{1,12} ){0,6})?"
    r"(?:its |last |full |mutual |being )?(?:execut(?:ion|ed)|sign(?:ing|ed|ature|s)\b)"
    r"(?! (?:and delivery )?of (?:an? |the (?!agreement|contract|part|last)))"
    r"|(?:later|last|latest) (?:of the (?:two )?(?:signature )?)?dates?\b[^.]{0,60}(?:sign|execut|below)"
    r"|agreement date|date signed|date above|when (?:fully )?(?:executed|signed)"
)
_TERM = re.compile(
    r"(?:[A-Z][\w-]{1,20} ){1,4}(?:Date|DATE|Time)\b|(?:[Ee]ffective|[Cc]ommencement|[Ss]tart) date\b",
    re.ASCII,
)
_SAME_DAY_AS_START = ("effective date", "commencement date", "start date")
_CONDITIONAL = re.compile(r"(?:earlier|earliest|later|latest|first|last) (?:of|to occur)|whichever")


@dataclass(frozen=True, slots=True)
class WorkedDate:
    day: date | None
    working: str  # A sentence on where it comes from, or on why there is none.
    spans: tuple[Span, ...] = ()
    support: float = 0.0
    assumed: bool = False  # It holds only because no other date is stated.


class DateResolver:
    """Reads the dates that phrases stand for. Set `own` and `effective` as they become known."""

    def __init__(self, contract: ContractText, amendment: bool = False) -> None:
        self.contract, self.amendment = contract, amendment
        self.own: WorkedDate | None = None
        self.effective: WorkedDate | None = None

    def written(self, mention: DateMention, offset: int = 0) -> WorkedDate:
        """Returns a date that is written out. `offset` is where the words that held it start."""
        start, end = mention.start + offset, mention.end + offset
        words = self.contract.flat.text[start:end]
        if mention.day:
            return WorkedDate(mention.day, f"It says “{words}”.", ((start, end),))
        if not mention.readings:
            return WorkedDate(None, f"“{words}” is not a day in the calendar.", ((start, end),))
        if "/" in words and (order := self._order_of_figures):
            working = f"It says “{words}”, and writes other dates with the {order} first."
            return WorkedDate(mention.readings[order == "day"], working, ((start, end),))
        either = " or ".join(map(format_date, mention.readings))
        return WorkedDate(None, f"“{words}” could be {either}.", ((start, end),))

    @cached_property
    def _order_of_figures(self) -> str:
        """Returns "day" or "month" if the contract's other dates in figures all put that first."""
        pairs = re.findall(r"(?<![\d/.-])(\d\d?)/(\d\d?)/\d\d", self.contract.flat.text)
        orders = {
            "day" if int(one) > 12 else "month"
            for one, other in pairs
            if (int(one) > 12) != (int(other) > 12)
        }
        return orders.pop() if len(orders) == 1 else ""

    def at(self, start: int, depth: int = 0) -> WorkedDate | None:
        """Returns the date that the phrase at an offset stands for, or None if it is not about a date."""
        flat = self.contract.flat
        filler = _FILLER.match(flat.text, start)
        assert filler  # It can match nothing.
        at = filler.end()
        words = flat.text[start : at + 120]
        dates = find_dates(words)
        if dates and start + dates[0].start <= at + 1:
            return self.written(dates[0], start)
        if _OWN_DATE.match(flat.lower, at):
            return self.own and replace(
                self.own, working=f"It is the contract's own date. {self.own.working}"
            )
        if term := _TERM.match(flat.text, at):
            # 'The Effective Date, 1 May 2024' needs no looking up.
            if dates and re.fullmatch(
                r"\W{0,4}(?:(?:of|on|being) )?", flat.text[term.end() : start + dates[0].start]
            ):
                return self.written(dates[0], start)
            return self.of_term(term[0], depth + 1)
        if missing := why_missing(flat.text[start : at + 22]):
            return WorkedDate(None, f"The date is {missing}.", ((start, at + 22),))
        return None

    def of_term(self, term: str, depth: int = 0) -> WorkedDate:
        """Returns the date that a defined term stands for."""
        term = term.title()
        if term == "Effective Date" and self.effective and self.effective.day:
            return self.effective
        values = self.contract.definitions(term)[:6] if depth <= _DEEPEST else []
        found = [each for value in values if (each := self.of_value(value, depth))]
        if dated := next((each for each in found if each.day), None):
            assert dated.day
            return replace(dated, working=f"The {term} is {format_date(dated.day)}.")
        if found:
            return replace(found[0], working=found[0].working.replace("The date is", f"The {term} is"))
        if not values and term.lower() in _SAME_DAY_AS_START and (start := self.effective or self.own):
            pointed_to = re.search(rf'"{term}"', self.contract.flat.text)
            if start.day and not pointed_to:
                return replace(
                    start,
                    working=f"The {term} is not defined, so the contract's date is taken.",
                    assumed=True,
                )
        spans = tuple((value.start, value.end) for value in values[:1])
        return WorkedDate(None, f"The contract does not put a date to the {term}.", spans)

    def of_value(self, value: TermValue, depth: int = 0) -> WorkedDate | None:
        flat = self.contract.flat
        if not value.in_passing:
            return self.at(value.start, depth)
        start = max(value.start, value.end - 450)
        words, lower = flat.text[start : value.end], flat.lower[start : value.end]
        dates = find_dates(words)
        if _CONDITIONAL.search(lower[-160:]) and not _OWN_DATE.search(lower[-160:]):
            return None
        if dates and len(words) - dates[-1].end < 30:
            periods = find_periods(words[max(dates[-1].start - 50, 0) : dates[-1].start])
            return None if periods else self.written(dates[-1], start)
        if missing := why_missing(words[-45:]):
            return WorkedDate(None, f"The date is {missing}.", ((max(value.end - 45, start), value.end),))
        leads = list(re.finditer(r"\b(?:as of|on|upon|from|effective) ", lower))
        return next((each for lead in leads[::-1][:4] if (each := self.at(start + lead.end(), depth))), None)
