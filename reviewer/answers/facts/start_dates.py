"""Works out a document's own date, and when it takes effect."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reviewer.answers.facts.contract_text import ContractText, Passage
from reviewer.answers.facts.date_phrases import DateResolver, WorkedDate
from reviewer.answers.phrases.blanks import why_missing
from reviewer.answers.phrases.dates import find_dates

_OPENING = 1_500
_MADE = re.compile(
    r"\b(?:made|entered|executed|signed|dated?|concluded|into|agreed)\b"
    r"(?:(?!effective|commenc|begin)[^.;]){0,45}\Z"
    r"|\b(?:made|entered into|dated),? (?:and (?:is |shall be )?)?effective[\w ]{0,12}\Z|\bthis \Z"
    r"|\) (?:as of|on) (?:the )?\Z"
)
_EFFECTIVE = re.compile(r"\b(?:effective|with effect|takes? effect|in force)\b[^.;]{0,55}\Z")
# The date of an agreement that this one amends or mentions.
_OTHER_DOCUMENT = re.compile(
    r"\b(?:to|amends?|amending|under|into|of|certain|supersedes|replaces|supplements|restates|with|in) "
    r"(?:the|that|an?|their|certain) (?:(?!\bthis\b|\bis\b)[^.;]){0,110}"
    r"\b(?:agreement|contract|lease|order|plan|letter|terms)\b(?:(?!\bis\b|\bthis (?![\d_]))[^;]){0,150}\Z"
    r"|\b(?:amendment|addendum)(?: (?:no\.|number) \w{1,5})? to [^.;()]{0,80}(?:agreement|contract"
    r"|lease),? dated[\w ]{0,12}\Z"
    r"|\b(?:as amended|act of|\" means|filed|expir\w{1,5}|until|through|ending|source:)[^.;]{0,60}\Z"
)
_AMENDED = re.compile(
    r"\bthe (?:[\w&-]{1,20} ){0,8}(?:agreement|contract|lease),? (?:dated|of|made)[\w ]{0,12}\Z"
)
_SIGNED = re.compile(r"(?:\bdated?(?: signed)?|executed|signed|witness whereof)\b[^.]{0,70}\Z")
_NOT_SIGNED = re.compile(r"(?:agreement dated|effective date:?)[\w ]{0,8}\Z|source:[^:]{0,70}\Z")
_TAKES_EFFECT = (
    *("take effect", "takes effect", "come effective", "comes effective", "be effective", "is effective"),
    *("into force", "into effect", "commence", " starts", " begins"),
)
_SPEAKS_OF_A_START = (*_TAKES_EFFECT, "effective date", "effective on", "effective upon", "commencing")
_THIS_CONTRACT = re.compile(
    r"(?:^it|this (?:\w{1,20} )?(?:agreement|contract|amendment)) (?:shall|will|takes|is|comes|commences"
    r"|begins"
    r"|starts)"
)
_ON_AN_EVENT = re.compile(
    r"(?:on|upon|when|once|after|[\w() -]{1,20} days (?:after|from)) (?:(?! and )[^,;.(]){3,70}"
)
_STARTS = re.compile(
    r"\b(?:commenc(?:e|es|ing)|begin(?:s|ning)?|start(?:s|ing)?|effective(?! date)|takes? effect"
    r"|(?:into|in) (?:full )?"
    r"(?:force(?: and effect)?|effect)|(?:is|be|runs?|period|term|valid)(?= from))\b,? ?"
)


def agreement_date(dates: DateResolver) -> WorkedDate | None:
    """Returns the date that the opening gives the document or else the date of its last signature."""
    contract = dates.contract
    made, effective, bare = _dates_in_opening(dates)
    if made:
        return made[0]
    signed = _last_signature(dates)
    if blank := _blank_in_opening(contract):
        return signed or blank
    found = [each for each in _found_by_model(dates, "Agreement Date") if each.support >= 0.4]
    choices = [each for each in (*effective[:1], *bare[:1], signed, *found[:1]) if each]
    if not choices and contract.flat.occurrences("as of the effective date"):
        choices = [each for each in [dates.of_term("Effective Date")] if each.day]
    return choices[0] if choices else None


def effective_date(dates: DateResolver, term_clauses: list[Passage]) -> WorkedDate | None:
    """Returns the defined Effective Date, or else the day on which the opening or the term says it starts."""
    contract = dates.contract
    unsettled = None
    for term in ("Amendment Effective Date",) * dates.amendment + ("Effective Date",):
        if contract.definitions(term):
            defined = dates.of_term(term)
            if defined.day:
                return defined
            unsettled = unsettled or defined
    passages = [
        each
        for each in contract.passages(["Effective Date"], _TAKES_EFFECT)
        if each.support >= 0.3 or _THIS_CONTRACT.search(each.sentence.lower)
    ]
    stated = _dates_in_opening(dates)[1][:1]
    stated += (start for passage in (*term_clauses[:3], *passages[:4]) if (start := start_in(dates, passage)))
    if not unsettled:
        terms = ("Commencement Date", "Start Date", "Order Date")
        stated += (dates.of_term(term) for term in terms if contract.definitions(term))
    if dated := [each for each in stated if each.day]:
        return min(dated, key=lambda each: each.assumed)
    if unsettled or stated:
        return unsettled or stated[0]
    return _unstated_start(dates, term_clauses)


def _unstated_start(dates: DateResolver, term_clauses: list[Passage]) -> WorkedDate | None:
    """Returns the date that the model takes for the start, or the document's own if it speaks of no other."""
    for passage in term_clauses[:1]:
        for word in re.finditer(r"\bfrom ", passage.sentence.lower):
            if (start := dates.at(passage.sentence.start + word.end())) and start.day:
                return replace(start, working=f"The term runs from then. {start.working}")
    if found := next(
        (each for each in _found_by_model(dates, "Effective Date") if each.support >= 0.4), None
    ):
        return found
    if dates.own and dates.own.day and not dates.contract.flat.occurrences(*_SPEAKS_OF_A_START):
        return replace(dates.own, working="It names no other start, so its own date is taken.", assumed=True)
    return None


def start_in(dates: DateResolver, passage: Passage) -> WorkedDate | None:
    """Returns the day on which a sentence says that the contract starts."""
    sentence = passage.sentence
    undated = None
    for verb in _STARTS.finditer(sentence.lower):
        if re.search(r"renew|terminat\w{1,3} (?:shall|will)", sentence.lower[: verb.start()][-60:]):
            break
        if found := dates.at(sentence.start + verb.end()):
            return replace(found, spans=(*found.spans, passage.span), support=passage.support)
        if event := _ON_AN_EVENT.match(sentence.lower, verb.end()):
            undated = undated or WorkedDate(
                None, f"It starts {event[0].strip()}, which is not dated.", (passage.span,)
            )
    return undated


def _opening(contract: ContractText) -> list[tuple[int, int]]:
    """Returns the preamble's sentence, and then the cover page."""
    preamble = contract.preamble
    if not preamble:
        return [(0, _OPENING)]
    start = max(min(contract.flat.sentence_at(preamble.start).start, preamble.start - 200), 0)
    end = preamble.end
    following = contract.flat.sentence_at(min(end + 2, len(contract.flat.text)))
    if following.lower.startswith(("this ", "dated", "date:")):
        end = following.end
    return [(start, end), (0, min(start, _OPENING))]


def _dates_in_opening(dates: DateResolver) -> tuple[list[WorkedDate], list[WorkedDate], list[WorkedDate]]:
    """Returns the dates on which the document says it is made, those when it is effective, and bare ones."""
    contract, flat = dates.contract, dates.contract.flat
    made, effective, bare = [], [], []
    for start, end in _opening(contract):
        for mention in find_dates(flat.text[start : end + 30]):
            at, stop = start + mention.start, start + mention.end
            before = flat.lower[max(at - 260, 0) : at]
            if at > end or _OTHER_DOCUMENT.search(
                before[flat.lines[max(at - 260, 0) : at].rfind("\n") + 1 :]
            ):
                continue
            if dates.amendment and _AMENDED.search(before):
                continue
            support = contract.support(at, stop, "Agreement Date", "Effective Date")
            found = replace(dates.written(mention, start), support=support)
            if _EFFECTIVE.search(before[-70:]):
                effective.append(found)
            if _MADE.search(before[-70:]) and not before.rstrip(" :").endswith(
                ("effective date", "start date", "end date", "expiration date", "expiry date")
            ):
                made.append(found)
            elif support >= 0.1 or (flat.lines[at - 1] in "\n\r" and flat.lines[stop : stop + 1] in "\n\r"):
                bare.append(found)
    return made, effective, bare


def _blank_in_opening(contract: ContractText) -> WorkedDate | None:
    start, end = _opening(contract)[0]
    for lead in re.finditer(
        r"\b(?:made|dated|into|effective)(?: as of| on| this| the|:){0,3} ?", contract.flat.lower[start:end]
    ):
        words = re.split(
            r"\b(?:between|among|by)\b", contract.flat.text[start + lead.start() :][: len(lead[0]) + 35]
        )[0]
        if missing := why_missing(words):
            return WorkedDate(
                None, f"The date is {missing}.", ((start + lead.start(), start + lead.start() + len(words)),)
            )
    return None


def _last_signature(dates: DateResolver) -> WorkedDate | None:
    flat = dates.contract.flat
    marks = flat.occurrences("witness whereof", "/s/", "by:", "signature", "signed by", "signed for")
    marks = [at for at in marks if dates.contract.is_own(at) and (not flat.text[at].islower())]
    found: list[WorkedDate] = []
    done = 0
    for mark in marks[:40]:
        if found and mark > done + 600:
            break
        start, done = max(mark - 120, done - 30, 0), mark + 350
        for mention in find_dates(flat.text[start:done]):
            before = flat.lower[max(start + mention.start - 160, 0) : start + mention.start]
            if _SIGNED.search(before) and not _NOT_SIGNED.search(before):
                found.append(dates.written(mention, start))
    if unsure := next((each for each in found if not each.day), None):
        return unsure
    last = max(found, key=lambda each: str(each.day), default=None)
    return last and replace(last, working=f"It is the date of the last signature. {last.working}")


def _found_by_model(dates: DateResolver, clause: str) -> Iterator[WorkedDate]:
    flat = dates.contract.flat
    for score, start, end in dates.contract.findings(clause)[:3]:
        first = max(start - 15, 0)
        mentions = find_dates(flat.text[first : end + 25]) if end - start < 60 else []
        if len(mentions) == 1 and not _OTHER_DOCUMENT.search(flat.lower[max(start - 120, 0) : start]):
            yield replace(dates.written(mentions[0], first), support=score)
