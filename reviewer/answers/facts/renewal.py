"""Works out whether a contract renews by itself, for how long, and on what notice that is stopped."""

import re
from collections.abc import Iterator

from reviewer.answers.answer import NOT_FOUND, Answer
from reviewer.answers.facts.contract_text import ContractText, Passage, confidence
from reviewer.answers.phrases.blanks import why_missing
from reviewer.answers.phrases.flat_text import Sentence
from reviewer.answers.phrases.periods import Period, find_periods, is_notice

RENEWAL, NOTICE = "Renewal Term", "Notice Period To Terminate Renewal"
_PHRASES = (
    "renew",
    "extend",
    "successive",
    "year to year",
    "year-to-year",
    "to-month",
    "to-quarter",
    "to month",
    "evergreen",
    "thereafter",
    "roll",
)

_RENEWS = re.compile(
    r"renew|\bexten[ds]|prolong|successive|evergreen|rolls? over|(?:year|quarter|month)[- ]to[- ]"
    r"(?:year|quarter|month)"
    r"|continu\w{1,3}\b[^.;]{0,60}\b(?:thereafter|additional|further|subsequent)"
    r"|(?:thereafter|after which)[^.;]{0,50} (?:continu|remain)"
)
_OF_THE_CONTRACT = re.compile(r"\b(?:agreement|contract|term|lease|subscription|order form|it)\b")
_OF_SOMETHING_ELSE = re.compile(
    r"insurance|polic(?:y|ies)\b|registration|letter of credit|force majeure|warrant|patent|trademark"
    r"|\bcure\b|credit"
)
_DENIED = re.compile(
    r"\b(?:(?:shall|will|does|is) not|no|not be|never) (?:be )?(?:subject to )?(?:automatic(?:ally)?"
    r"|auto)[ -](?:be )?(?:renew|exten|continue)"
    r"|\b(?:shall|will|does) not (?:be )?(?:renew|extend)(?:ed)?(?: or \w{1,9})?(?: automatically| unless"
    r"| except|[.,])"
    r"|no (?:right|option) (?:of|to) renew"
    r"|\b(?:nothing|neither)\b[^.;]{0,80}(?:renew|extend)\w{0,3} automatically|non-?renewable"
    r"|(?:renewal|extension) is not automatic"
)
_AUTOMATIC = re.compile(
    r"automatic(?:al)?(?:ly)?,? (?:\w{1,12},? ){0,4}?(?:renew|exten|continu|prolong|roll)|auto[- ]?renew"
    r"|evergreen|tacit|self-renew"
    r"|(?:renew|exten|continu|prolong|roll)\w{0,5},? (?:\w{1,12},? ){0,5}?automatic"
)
_BY_CHOICE = re.compile(
    r"\b(?:may|can|option|options|right|entitled|elects?|agree|wish\w{0,3}|desires?"
    r"|negotiat\w{1,4})\b[^.;]{0,130}?\b(?:renew|exten)"
    r"|(?:renew|exten)[^.;]{0,130}?(?:mutual|by (?:written )?agreement|option of|written agreement"
    r"|agreement of|agreed (?:to |upon )?(?:by|in))"
    r"|renewable|(?:renew|extend)(?:ed)? only (?:if|by|on|upon|with)"
)
_WILL_RENEW = re.compile(
    r"\b(?:shall|will|to)(?: \w{1,12},?){0,3} (?:renew(?:ed)?|extend(?:ed)?|continue|remain)\b"
    r"|\b(?:renews|extends|continues|rolls)\b"
    r"|successive|(?:year|quarter|month)[- ]to[- ](?:year|quarter|month)"
)
_UNLESS_STOPPED = re.compile(r"\b(?:unless|until)\b[^.;]{0,120}?(?:notice|notif|terminat|cancel)")
_ROLLING = re.compile(
    r"\b(year|month|quarter|week)[- ]to[- ]\1\b|\b(annual|yearly|monthly|quarterly)(?:ly)?"
    r"(?= (?:renewal )?(?:basis|term|period|renewal|extension))"
    r"|(?:renew\w{0,4}|continue|extended)(?: automatically| tacitly)? (annual|yearly|monthly|quarterly"
    r"|each year"
    r"|every year)"
)
_ROLLING_PERIODS = {"month": (1, "month"), "quarter": (3, "month"), "week": (1, "week")}
_SAME_LENGTH = re.compile(
    r"(?:same|equal|like|equivalent|identical) (?:in )?(?:length|duration|period|term\b(?!s| and))"
    r"|equal to the (?:initial|original)"
)
_STATES_LENGTH = re.compile(
    r"\b(?:each|every|any) renewal (?:term |period )?(?:is|will|shall|lasts)|\brenew(?:s|ing)? for successive"
    r"|\brenewal (?:terms|periods) (?:are|will|shall|last)"
)
_FURTHER_TERM = re.compile(r"(?:additional|successive|further) ([A-Z][a-z]{2,15} (?:Period|Term))s?\b")
_AT_TERM_END = re.compile(
    r"\b(?:prior to|before|at|as of|effective on) the (?:end|expiration|expiry) of [\w -]{0,40}\bterm\b"
)
_STOPS_IT = re.compile(
    r"non-? ?renewal|not (?:\w{1,8} ){0,3}(?:renew|extend)|(?:prior to|before|preceding"
    r"|in advance of) the (?:\w{1,12} ){0,2}"
    r"(?:end|expir|renewal|anniversary|termination date|commencement of)"
)


def answer_renewal(contract: ContractText, first_length: Period | None) -> Iterator[Answer]:
    """Yields the three answers about renewal. `first_length` is that of the first term, if it is known."""
    passages = contract.passages([RENEWAL, NOTICE], _PHRASES)
    clauses = sorted(
        (each for each in passages if _weight(contract, each) >= 0.3),
        key=lambda each: -_weight(contract, each),
    )[:4]
    decided = next(((each, way) for each in clauses if (way := _renews_by_itself(each.sentence.lower))), None)
    # An order form or an override can switch off the renewal in the standard terms.
    for each in clauses:
        overrides = re.search(r"modifying|notwithstanding|despite", each.sentence.lower)
        if _is_denied(each.sentence.lower) and decided and (overrides or each.span < decided[0].span):
            decided, clauses = (each, "no"), [each]
            break
    if decided:
        passage, way = decided
        working = "It renews unless someone stops it." if way == "yes" else "It goes on only if someone acts."
        yield contract.answer(
            "renews_automatically", way, confidence(passage.support), [passage.span], working
        )
        clauses.sort(key=lambda each: each is not passage)
    else:
        yield _unsettled(
            contract, "renews_automatically", clauses, "The clause does not say whether anyone must act."
        )
    yield _term(contract, [*_special_terms(passages, clauses), *clauses], first_length)
    yield _notice(contract, clauses, passages)


def _weight(contract: ContractText, passage: Passage) -> float:
    lower = passage.sentence.lower
    if not _RENEWS.search(lower):
        return 0
    support = contract.support(*passage.span, RENEWAL)
    if not _OF_THE_CONTRACT.search(lower) or _OF_SOMETHING_ELSE.search(lower):
        return support
    if _AUTOMATIC.search(lower) or _DENIED.search(lower):
        return support + 0.5
    plain = "renew" in lower or re.search(
        r"(?:term|agreement) (?:may|shall|will) be extended|extend (?:the term|this)"
        r"|to[- ](?:year|quarter|month)",
        lower,
    )
    return support + 0.3 * bool(
        plain
        and _renews_by_itself(lower)
        and (renewal_length(passage.sentence) or "mutual" in lower or " only " in lower)
    )


def _is_denied(lower: str) -> bool:
    """Returns whether words say that there is no renewal, and not just that notice can stop one."""
    denied = _DENIED.search(lower)
    return bool(
        denied and not re.search(r"\b(?:if|notice|notif\w{1,5}|case|event)\b", lower[: denied.start()])
    )


def _renews_by_itself(lower: str) -> str | None:
    if _is_denied(lower):
        return "no"
    if _AUTOMATIC.search(lower):
        return "yes"
    will, choice = _WILL_RENEW.search(lower), _BY_CHOICE.search(lower)
    if _UNLESS_STOPPED.search(lower) and will and not (choice and choice.start() < will.start()):
        return "yes"
    if choice:
        # "May be renewed unless a party objects" points both ways.
        return (
            None if re.search(r"unless[^.;]{0,60}(?:non-? ?renewal|objects)", lower[choice.end() :]) else "no"
        )
    conditional = re.search(
        r"\b(?:if|provid(?:ed|ing)|upon(?! (?:the )?(?:expir|end))|subject to|event)\b", lower
    )
    return "yes" if will and not conditional else None


def renewal_length(sentence: Sentence) -> Period | None:
    """Returns the length of a renewal that a sentence gives. Notice and the first term are not that."""
    lower = sentence.lower
    verbs = [
        verb.start()
        for verb in _RENEWS.finditer(lower)
        if not lower.endswith(("non-", "non", "earlier ", "unless "), 0, verb.start())
    ]
    if not verbs:
        return None
    marked, others = [], []
    for mention in find_periods(sentence.text):
        before, after = (
            lower[max(mention.start - 60, 0) : mention.start],
            lower[mention.end : mention.end + 40],
        )
        if is_notice(lower, mention) or re.search(
            r"(?:initial|original|first|total|maximum|exceed|aggregate|beyond|within)[\w ]{0,16} \Z", before
        ):
            continue
        if re.match(r" (?:terms?|periods?) of ", after) and find_periods(after):
            continue
        renewing = re.search(
            r"additional|successive|further|another|subsequent|consecutive|renewal",
            before[-40:] + lower[mention.start : mention.end] + after[:9],
        )
        if renewing and (mention.start > verbs[0] or after.startswith((" renewal", " extension"))):
            marked.append(mention.period)
        elif mention.start > verbs[0] and (
            re.search(r"\b(?:for|of|by|be|is|are|to|every) (?:an? |up to )?\Z", before)
            or after.startswith(" at a time")
        ):
            others.append(mention.period)
    if marked:
        return marked[0]
    if rolling := _ROLLING.search(lower):
        unit = (rolling[rolling.lastindex or 0]).removesuffix("ly")
        return Period((_ROLLING_PERIODS.get(unit, (1, "year")),))
    return others[0] if others else None


def notice_period(sentence: Sentence) -> Period | None:
    """Returns the least notice that a sentence asks for. Of a window for notice, that is its nearer edge."""
    lower = sentence.lower
    found: list[Period | None] = []
    first_end = 0
    for mention in find_periods(sentence.text):
        before = lower[max(mention.start - 30, 0) : mention.start]
        least = re.search(r"(?:at least|less than|later than|fewer than|minimum of) \Z", before)
        # "Within 60 days of the end" is when notice may start, and not when it must be in.
        if (is_notice(lower, mention) or (least and "noti" in lower)) and not re.search(
            r"(?:within(?: the)?(?: last)?|(?:not?|nor) (?:more|earlier|sooner|greater) than) \Z", before
        ):
            found.append(_nearer_edge(before, mention.period))
            first_end = first_end or mention.end
    if len(found) > 1 and "between" not in lower and _STOPS_IT.search(lower, 0, first_end + 40):
        return found[0]
    if re.search(r"\bbetween\b", lower) and len(found) == 2 and all(found):
        return min((each for each in found if each), key=lambda each: each.rough_days)
    return found[0] if found and len({each and each.rough_days for each in found}) == 1 else None


def _nearer_edge(before: str, period: Period | None) -> Period | None:
    """Returns the first of two counts that share a unit, as in "between 60 and 90 days"."""
    other = re.search(r"(\d{1,3})\)?(?: and | to | or | ?- ?)\Z", before)
    if not (other and period):
        return period
    return Period(((min(int(other[1]), period.parts[0][0]), period.parts[0][1]),))


def _special_terms(passages: list[Passage], clauses: list[Passage]) -> list[Passage]:
    """Returns sentences whose length of renewal overrides the main clause's, or is one that it lacks."""
    lacks_length = bool(clauses) and not renewal_length(clauses[0].sentence)
    return [
        each
        for each in passages
        if _STATES_LENGTH.search(lower := each.sentence.lower)
        and (
            lacks_length
            or re.match(r"\W{0,3}(?:modifying|notwithstanding|despite) (?:section|clause)", lower)
        )
        and not _OF_SOMETHING_ELSE.search(lower)
        and renewal_length(each.sentence)
    ]


def _term(contract: ContractText, clauses: list[Passage], first_length: Period | None) -> Answer:
    # An order form's own figure overrides standard terms that renew "for additional Subscription Periods".
    stated = any(_AUTOMATIC.search(x.sentence.lower) and renewal_length(x.sentence) for x in clauses)
    for passage in clauses:
        length, working = renewal_length(passage.sentence), "Each renewal is for {}."
        if not length and _SAME_LENGTH.search(passage.sentence.lower):
            length, working = first_length, "Each renewal is as long as the first term, which is {}."
        further = None if length or stated else _FURTHER_TERM.search(passage.sentence.text)
        if further and (defined := _on_cover_page(contract, "renewal_term", (further[1],))):
            return defined
        if length:
            return contract.answer(
                "renewal_term",
                str(length),
                confidence(passage.support),
                [passage.span],
                working.format(length),
            )
        if why_missing(passage.sentence.text) and passage.support >= 0.5:
            break
    return _on_cover_page(contract, "renewal_term", ("Renewal Term", "Renewal Period")) or _unsettled(
        contract, "renewal_term", clauses, "The clause gives no length for a renewal."
    )


def _notice(contract: ContractText, clauses: list[Passage], passages: list[Passage]) -> Answer:
    flat = contract.flat
    candidates = [*clauses[:1], *(each for each in clauses[1:] if _AUTOMATIC.search(each.sentence.lower))]
    if clauses:
        end = clauses[0].sentence.end
        for _ in range(2):
            following = flat.sentence_at(min(end + 1, len(flat.text)))
            end = following.end
            if _STOPS_IT.search(following.lower):
                candidates.append(Passage(following, 0))
    found = sorted(passages, key=lambda each: -contract.support(*each.span, NOTICE))
    candidates += (each for each in found[:2] if contract.support(*each.span, NOTICE) >= 0.15)
    candidates += (
        each for each in passages if re.search(r"non-? ?renewal|not to renew", each.sentence.lower)
    )
    if clauses and _AUTOMATIC.search(clauses[0].sentence.lower):
        # The right to stop it is often in the next clause, about termination.
        nearby = (at for at in flat.occurrences("notice") if 0 < at - clauses[0].sentence.end < 2_000)
        sentences = flat.sentences_at(list(nearby))
        candidates += (Passage(each, 0) for each in sentences if _AT_TERM_END.search(each.lower))
    for passage in candidates:
        if period := notice_period(passage.sentence):
            working = f"The clause asks for notice of {period}."
            return contract.answer(
                "renewal_notice", str(period), confidence(passage.support), [passage.span], working
            )
        if "noti" in passage.sentence.lower and why_missing(passage.sentence.text):
            break
    labels = (
        "Non-Renewal Notice Date",
        "Non-Renewal Notice Period",
        "Non-Renewal Notice",
        "Renewal Notice Period",
        "Renewal Notice",
    )
    return _on_cover_page(contract, "renewal_notice", labels) or _unsettled(
        contract, "renewal_notice", candidates, "The clause gives no one period of notice."
    )


def _on_cover_page(contract: ContractText, question: str, terms: tuple[str, ...]) -> Answer | None:
    for term in terms:
        for value in contract.definitions(term):
            periods = [] if value.in_passing else find_periods(contract.flat.text[value.start : value.end])
            if len(periods) == 1 and periods[0].start < 40 and (period := periods[0].period):
                working = f"The {term} is given as {period}."
                return contract.answer(
                    question, str(period), confidence(0), [(value.start, value.end)], working
                )
    return None


def _unsettled(contract: ContractText, question: str, clauses: list[Passage], otherwise: str) -> Answer:
    missing = why_missing(clauses[0].sentence.text) if clauses else ""
    working = f"Part of the clause is {missing}." if missing else otherwise if clauses else NOT_FOUND
    return contract.answer(question, None, 0, [each.span for each in clauses[:3]], working)
