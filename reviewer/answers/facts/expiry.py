"""Works out when a contract's first term ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from reviewer.answers.answer import NOT_FOUND, Span
from reviewer.answers.facts.contract_text import ContractText, Passage
from reviewer.answers.facts.date_phrases import DateResolver, WorkedDate
from reviewer.answers.facts.start_dates import start_in
from reviewer.answers.phrases.blanks import why_missing
from reviewer.answers.phrases.dates import find_dates, format_date
from reviewer.answers.phrases.flat_text import Sentence
from reviewer.answers.phrases.numbers import ORDINAL, read_number
from reviewer.answers.phrases.periods import Period, PeriodMention, find_periods, is_notice
from reviewer.answers.values import PERPETUAL

_PHRASES = (
    *("term of ", "initial term", "initial period", "term shall", "term will", "term is"),
    *("continue", "remain in", "remains in", "expire", "shall terminate", "will terminate", "shall end"),
    *("be effective", "is effective", "term (", "endure", "duration of", "terminates", "remain effective"),
    *(
        "ends on",
        "valid for",
        "valid until",
        "lasts ",
        "runs ",
        "run f",
        "perpetu",
        "fixed term",
        "indefinite",
        "in force",
    ),
)
_CONTRACT = (
    r"(?:this|the) (?:[\w-]{1,20} ){0,3}?(?:agreement|contract|lease|amendment|addendum|nda|mnda|order form)"
)
_SUBJECT = re.compile(
    r"(?:^|[,.:)] |\bterm |\d )(?:(?:the )?(?:initial |original )?(?:term|duration|period) "
    rf"(?:of {_CONTRACT}|hereof)|{_CONTRACT}"
    r"|(?:the )?\"?(?:initial |original |first |lease |subscription )?term\"?)"
    r"(?: ?\([^()]{1,60}\)|,[^,]{1,100},)? (?:(?:shall|will) )?(?:\w{1,14}ly )?"
    r"(?:commenc|begin|start|continu|remain|expir|end|run|last|take|come|become|ha(?:s|ve) (?:an?|no) "
    r"|(?:be|is) (?:for|effective|valid|in |from|deemed|perpetual|\w{1,12} (?:\(\d|year|month))|means?\b"
    r"|terminates? (?:on|\w{1,12} \())"
)
_LOOSE_SUBJECT = re.compile(
    r"(?:^|, )(?:this agreement and the [\w ]{1,40}|the (?:initial )?(?:term|duration)\b[^.;]{0,90}?"
    r"|(?:your|the [\w']{1,12}) employment[\w ]{0,20}|the (?:appointment|engagement|licen[cs]e"
    r"|subscription)) "
    r"(?:shall|will|is|begins|commences|starts|runs|lasts|continues|ends|expires)\b"
)
_HEADING = re.compile(
    r"(?:^|[.\d)] )(?:initial )?(?:term|duration)(?: (?:and|of) [a-z ]{1,20})?[.:]? (?:[\d.]{1,6} )?\Z"
)
_NOT_THE_TERM = re.compile(
    r"surviv|whereas|\b(?:previous|prior|former) (?:\w{1,20} )?agreement|\b(?:if|in the event|should)\b"
    r"|unenforceab|invalid|force majeure|(?:after|following|upon) "
    r"(?:the |any )?(?:termination|expir)"
)
_AFTER_FIRST_TERM = re.compile(
    r"\b(?:(?:automatically|automatic|be|shall|will|and|to) renew|(?:automatically|be) extend|renewable"
    r"|renews"
    r"|may (?:be )?(?:terminat|cancel|end|extend|renew)|(?:after|at) which|option to|right to)"
)
_MAY_END_FIRST_TERM = re.compile(r"\b(?:thereafter|provided|extend|after that|except|but (?!in no event))")
_ON_AN_EVENT = re.compile(r"\b(?:until|so long as|as long as|co-?termin\w{1,4}|expires? (?:on|upon))\b")
_END_OF_SOMETHING_ELSE = re.compile(
    r"\b(?:may|can|(?:right|entitled|option) to|(?:agreement|contract|lease) (?:that|which)|pilot|trial)"
    r"(?:(?! and |shall|will)[^,;]){1,60}\Z"
)
_OTHER_PERIOD = re.compile(r"\b(?:pilot|trial|probation\w{0,3}|notice|warranty|cure) period (?:of|is) \Z")
_YEAR_END = re.compile(
    r"(?:until|through) the end of the (?:current |then[- ]current )?calendar year(?! in| of| foll)"
)
_GAP_FOR_A_TERM = re.compile(
    r"(?:for|of|until|on|through|is|be) ([^a-z]{1,25}(?:\w{1,12}\] ?)?)"
    r"(?:year|month|day|anniv|from|after|\(|\.|\Z)"
)
_ENDS_ON = re.compile(
    r"(?:\b(?:no event later than|until|till|through|thru|to|expir\w{1,5}|end\w{0,3}|terminat\w{1,3}"
    r"|conclud\w{1,3})\b|\d ?-"
    r"|between [^;]{6,30}\d and)"
    r"(?:[ ,:\"]{1,3}(?:on|at|of|as|and|including|midnight|date|means|is|the|automatically|close|business"
    r"|be|shall|day"
    r"|no later than|in no event later than|\d\d?:\d\d|[ap]\.?m\.?|\w{2,9} time|earlier|earliest|to occur"
    r"|\(\w{1,2}\)"
    r"|or)){0,9}[ ,:\"]{0,3}\Z"
)
_ENDLESS = re.compile(
    r"perpetu|indefinite|(?:unlimited|indeterminate) (?:period|term|duration)|no (?:fixed |set )?"
    r"(?:term|end date|expir)"
    r"|until (?:and unless )?(?:such time as )?(?:(?:it|this agreement) (?:is|shall be) )?(?:\w{1,12} )?"
    r"(?:terminated|cancell?ed)"
    r"|until (?:its |the )?termination (?:by|in accordance|pursuant|under|as provided)"
    r"|until (?:either|a|one) party (?:terminates|gives)"
    r"|(?:ends?|expires?) (?:only )?when (?:it is )?terminated"
    r"|until [^;]{0,200}?\bnotice of termination|until [\w ]{0,40}\b(?:terminates|cancels) (?:it|this)"
    r"|(?:continues?|effect|force|thereafter),? unless (?:\w{1,12} )?terminated[^,]{0,200}\Z"
)
# A state of affairs may go on for ever. Work, a patent or another agreement has an end that is not known.
_WHILE_IT_LASTS = re.compile(r"\b(?:(?:so|as) long as|(?:until|if) [^;]{1,80}?\b(?:ceases?|no longer))\b")
_RUNS_OUT = re.compile(
    r"complet|expiration of|expiry of|patent|royalt|outstanding|(?:long as|until) [^;]{0,80}?\b"
    r"(?:agreement|contract|lease|order)"
)
_ANNIVERSARY = re.compile(
    rf"\b(?:(?P<count>{ORDINAL}|\d\d?) ?(?:st|nd|rd|th)?\)?(?: \(\d\d?[\w ]{{0,4}}\))? "
    r"(?:annual |year(?:ly)? )?|the )anniversary(?: date)?"
)
_LASTS = re.compile(
    r"\b(?:for|of|is|be|ends?|ending|expires?|expiring|terminates?|until|through|continues?|means?|date"
    r"|lasts?|runs?|earlier of [^;]{1,55} or)"
    r"[ :,\"]{1,3}(?:(?:on|the|a|an|date|that|which|is|initial|period|term|of|at|least|minimum|exactly"
    r"|last|day|month"
    r"|\(\w{1,2}\)) ){0,7}\Z"
)
_RUNS_FROM = re.compile(
    r"(?:[ -](?:period|term|anniversary|initial term|date))?(?: ?\([^()]{1,40}\))?,? "
    r"(?:(?:immediately|ha(?:ve|s) (?:elapsed|passed)|counted|measured|calculated|running|with effect) )?"
    r"(?P<word>from(?: and after)?|after|following|since|once|of|as of|(?:commenc|beginn|start)ing|effective"
    r"|(?:which|that) (?:shall )?(?:commence|begin)s?)\b ?"
)
_END_TERM = re.compile(
    r"\b(?:(?:Initial|Original|Subscription|Contract|Service|Pilot|Order|Lease|License|MNDA|NDA) "
    r"(?:Term|Period)"
    r"|(?:Expiration|Expiry|End|Termination) Date)\b"
)
_COVER_LABELS = (
    *(
        "Expiration Date",
        "Expiry Date",
        "End Date",
        "Initial Term",
        "Subscription Period",
        "Subscription Term",
    ),
    *("Contract Period", "Contract Term", "Term of NDA", "MNDA Term", "Term"),
)
_CALENDAR_YEAR = re.compile(r"december 31|january 1\b|calendar year")
_LATER_OF = re.compile(
    r"\b(?:later|latest|last|longer) (?:of|to occur)|whichever (?:is|occurs|comes) (?:the )?"
    r"(?:later|last|longer)"
)
_EARLIER_OF = re.compile(r"\b(?:earlier|earliest|first|sooner) (?:of|to occur)|whichever|\bor until\b")


@dataclass(frozen=True, slots=True)
class FirstTerm:
    value: str | None  # The last day, or "perpetual".
    working: str
    spans: tuple[Span, ...] = ()
    support: float = 0.0
    length: Period | None = None


def term_clauses(contract: ContractText) -> list[Passage]:
    """Returns the sentences that may say how long the contract lasts, likeliest first."""
    weighed = [
        (_weight(contract, each), each)
        for each in contract.passages(["Expiration Date"], _PHRASES, ("term. ", "term: ", "duration. "))
    ]
    return [passage for weight, passage in sorted(weighed, key=lambda each: -each[0]) if weight >= 0.15]


def _weight(contract: ContractText, passage: Passage) -> float:
    lower, start = passage.sentence.lower, passage.sentence.start
    headed = bool(_HEADING.search(contract.flat.lower, max(start - 40, 0), start))
    subject = _SUBJECT.search(lower, 0, 400)
    about = subject or _LOOSE_SUBJECT.search(lower, 0, 400)
    if not about or _NOT_THE_TERM.search(lower, 0, about.end() + 50):
        return passage.support + 0.2 * headed
    return passage.support + (0.5 if subject else 0.2) + 0.2 * headed + 0.15 * ("initial term" in lower)


def first_term(dates: DateResolver, clauses: list[Passage]) -> FirstTerm:
    """Returns the end that the likeliest clause gives. One that speaks of an unknown date settles nothing."""
    found = [each for passage in clauses[:5] if (each := read_term(dates, passage))]
    found += [] if found else [each for label in _COVER_LABELS if (each := _of_term(dates, label, 0))]
    if not found:
        spans = tuple(passage.span for passage in clauses[:2])
        return FirstTerm(None, "The clause gives no date or length." if spans else NOT_FOUND, spans)
    return found[0]


def read_term(dates: DateResolver, passage: Passage, depth: int = 0) -> FirstTerm | None:
    """Returns the end of the term that one sentence gives, or None if it does not speak of one."""
    for words in _up_to_each_proviso(passage.sentence):
        if found := _ending(dates, Passage(words, passage.support), depth):
            break
    else:
        on_event = passage.support >= 0.5 and _ON_AN_EVENT.search(passage.sentence.lower)
        working = "It ends on an event, to which the clause puts no date."
        return FirstTerm(None, working, (passage.span,)) if on_event else None
    if found.value and _LATER_OF.search(words.lower):
        found = FirstTerm(
            None, f"It ends on the later of two events. As to one: {found.working}", found.spans
        )
    elif found.value not in (None, PERPETUAL) and _EARLIER_OF.search(words.lower):
        working = f"{found.working} That is the latest, since the clause names an event that ends it sooner."
        found = replace(found, working=working)
    return replace(found, spans=(passage.span, *found.spans), support=passage.support)


def _up_to_each_proviso(sentence: Sentence) -> Iterator[Sentence]:
    """Yields ever more of a sentence, but nothing of what it says about renewing or ending early."""
    for end in (*_MAY_END_FIRST_TERM.finditer(sentence.lower, 25), None):
        length = end.start() if end else len(sentence.text)
        if last := _AFTER_FIRST_TERM.search(sentence.lower, 25, length + 30):
            length = min(length, last.start())
        yield Sentence(
            sentence.start, sentence.start + length, sentence.text[:length], sentence.lower[:length]
        )
        if last:
            return


def _ending(dates: DateResolver, passage: Passage, depth: int) -> FirstTerm | None:
    """`depth` is how many defined terms were followed. Past the first, the words may be a bare value."""
    sentence = passage.sentence
    lower, length = sentence.lower, _length(sentence, depth)
    runs_from = _RUNS_FROM.match(lower, length.end) if length else None
    for mention in find_dates(sentence.text):
        # In "two years after the pilot ending 30 June", the date is where the two years start.
        if runs_from and runs_from["word"] in ("after", "following", "from"):
            between = lower[runs_from.end() : mention.start]
            if len(between) < 60 and re.fullmatch(r"(?:(?! and |date|\d).){3,60}", between):
                continue
        if _END_OF_SOMETHING_ELSE.search(lower, max(mention.start - 90, 0), mention.start):
            continue
        bare = depth and not length and mention.start < 5 and len(lower) - mention.end < 5
        if bare or _ENDS_ON.search(lower, max(mention.start - 90, 0), mention.start):
            end = dates.written(mention, sentence.start)
            value = end.day.isoformat() if end.day else None
            return FirstTerm(value, end.working, length=length.period if length else None)
    endless = _ENDLESS.search(lower)
    if endless and lower.endswith(("not ", "not be ", "not continue "), 0, endless.start()):
        endless = None
    if length and not (endless and endless.start() < length.start and "until" not in endless[0]):
        return _counted(dates, passage, length, runs_from)
    if _YEAR_END.search(lower) and (start := start_in(dates, passage) or _default_start(dates)).day:
        last = date(start.day.year, 12, 31)
        return FirstTerm(last.isoformat(), f"It starts in {last.year}, and ends with that year.", start.spans)
    for term in _END_TERM.finditer(sentence.text) if depth < 2 else ():
        used = re.search(r"(?:for|until|on|through|during|of|upon) the \Z", lower[: term.start()][-14:])
        if used and (defined := _of_term(dates, term[0], depth, sentence.start)):
            return defined
    if endless and re.search(
        r"\b(?:19|20)\d\d,? or \Z", lower[max(endless.start() - 10, 0) : endless.start()]
    ):
        return FirstTerm(None, "It runs to a date that could not be read, unless it is terminated first.")
    if endless:
        return FirstTerm(PERPETUAL, "It has no end date, and runs until it is terminated.")
    if passage.support >= 0.5 and (lasting := _WHILE_IT_LASTS.search(lower)) and not _RUNS_OUT.search(lower):
        condition = re.split(r"[;(]", sentence.text[lasting.start() :])[0][:90].strip(" .,")
        return FirstTerm(PERPETUAL, f"It has no end date, and goes on unless this changes: “{condition}”.")
    gap = _GAP_FOR_A_TERM.search(lower)
    missing = why_missing(f" {gap[1]}" if gap else lower[:25] if depth else "")
    return FirstTerm(None, f"The term is {missing}.") if missing else None


def _length(sentence: Sentence, depth: int) -> PeriodMention | None:
    """Returns the first period for which a sentence says that something lasts. An anniversary is one."""
    lower = sentence.lower
    lengths = [
        each
        for each in find_periods(sentence.text)
        if not (is_notice(lower, each) or _OTHER_PERIOD.search(lower, max(each.start - 40, 0), each.start))
        and (
            (depth and each.start < 8)
            or _LASTS.search(lower, max(each.start - 70, 0), each.start)
            or lower.startswith((" term", " period", " anniversary", " initial"), each.end)
        )
    ]
    anniversary = _ANNIVERSARY.search(lower)
    if anniversary and not (lengths and lengths[0].start <= anniversary.start()):
        years = Period(((read_number(anniversary["count"] or "1"), "year"),))
        return PeriodMention(anniversary.start(), anniversary.end(), years)
    return lengths[0] if lengths else None


def _counted(
    dates: DateResolver, passage: Passage, length: PeriodMention, runs_from: re.Match[str] | None
) -> FirstTerm:
    """Returns the start plus the term."""
    sentence, period = passage.sentence, length.period
    if not period:
        return FirstTerm(
            None, f"The words and the figure in “{sentence.text[length.start : length.end]}” disagree."
        )
    if "contract year" in sentence.lower[length.start : length.end + 15]:
        values = dates.contract.definitions("Contract Year")[:3]
        if any(_CALENDAR_YEAR.search(dates.contract.flat.lower, each.start, each.end) for each in values):
            working = f"The term is {period}, in Contract Years that follow the calendar."
            return FirstTerm(None, working, ((values[0].start, values[0].end),), 0, period)
    if runs_from and not re.match(r"such date|that date|said date|then\b", sentence.lower[runs_from.end() :]):
        start = dates.at(sentence.start + runs_from.end())
        if not start and re.match(
            r"this agreement\b(?! )|this agreement (?:unless|and|or) ", sentence.lower[runs_from.end() :]
        ):
            start = _default_start(dates)
        event = re.split(r"[,;(]| unless ", sentence.text[runs_from.end() :])[0][:70].strip(" .")
        start = start or WorkedDate(None, f"The contract does not put a date to “{event}”.")
    elif event_first := re.match(r"(?:after|following|once) [^,]{1,70}", sentence.lower):
        start = WorkedDate(None, f"It starts {event_first[0]}, which is not dated.")
    else:
        start = start_in(dates, passage) or _default_start(dates)
    if not start.day:
        return FirstTerm(
            None, f"The term is {period}, but its start is not known. {start.working}", start.spans, 0, period
        )
    whole = "anniversary" in sentence.lower[length.start : length.end + 14] or (
        runs_from and runs_from["word"] in ("after", "following")
    )
    if re.search(
        r"day (?:immediately )?(?:before|preceding|prior to) \w{1,5} \Z", sentence.lower[: length.start][-50:]
    ):
        whole = False
    end = period.added_to(start.day)
    if not end:
        return FirstTerm(None, f"The term is {period} from {format_date(start.day)}.", start.spans, 0, period)
    last = _last_day(end if whole else end - timedelta(1), sentence.lower[: length.start])
    counted = f"{period} {'after' if whole else 'from'} {format_date(start.day)}"
    working = f"The term is {counted}, so its last day is {format_date(last)}."
    return FirstTerm(last.isoformat(), working, start.spans, 0, period)


def _default_start(dates: DateResolver) -> WorkedDate:
    return dates.effective or dates.own or WorkedDate(None, "The contract is not dated.")


def _last_day(end: date, before: str) -> date:
    """Returns the end of the month or year instead, where the words before the period say so."""
    rounded = re.search(r"(?:last day|end) of the (?:calendar )?(month|year)|(december 31)", before[-90:])
    if not rounded:
        return end
    if rounded[1] != "month" or end.month == 12:
        return date(end.year, 12, 31)
    return date(end.year, end.month + 1, 1) - timedelta(1)


def _of_term(dates: DateResolver, term: str, depth: int, used_at: int = -1) -> FirstTerm | None:
    """Returns the end that a definition, or a line of a cover page, gives."""
    flat = dates.contract.flat
    for value in dates.contract.definitions(term)[:6]:
        start, end = value.start, value.end
        if start != used_at:
            words = Sentence(start, end, flat.text[start:end], flat.lower[start:end])
            if found := read_term(dates, Passage(words, 0), depth + 1):
                return found
    return None
