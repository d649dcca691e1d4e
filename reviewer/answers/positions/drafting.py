"""Turns a verdict into a proposal: which words to replace, or where to insert a missing clause."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from reviewer.answers.answer import Party, Span
from reviewer.answers.phrases.flat_text import FlatText
from reviewer.answers.phrases.options import BOX
from reviewer.answers.phrases.periods import find_periods, read_period
from reviewer.answers.phrases.places import places_in
from reviewer.answers.positions.comparing import BURDENS
from reviewer.answers.positions.position import CAP
from reviewer.answers.positions.verdict import Verdict
from reviewer.answers.positions.wording import fill_wording
from reviewer.answers.proposal import Proposal
from reviewer.answers.rights.caps import Fees, read_cap
from reviewer.documents.document import Document
from reviewer.documents.structure.abbreviations import sentence_goes_on

_REACH = 3000  # Characters from some words to the end of their sentence.
_SENTENCE_BREAK = re.compile(r"\.[\"'”’)]?\s++(?=[A-Z“\"(])|\n\s*+|\t")
_MAIN_VERB = re.compile(r"(?i)\b(?:shall|will|may|must|is|are|agrees?|renews|governs?)\b")
# Replacing a sentence that has one of these would take away more than the position is about.
_SAYS_MORE = re.compile(
    r"(?i)\b(?:except|unless|save|subject to|provided|other than|excluding"
    r"|courts?|jurisdiction|venue|arbitra)"
)
_OPENING_EXCEPTION = re.compile(
    r"(?i)(?:except|save|subject to|other than)\b[^,]{1,200}, (?=each|neither|the|in no)"
)
_MULTIPLE = re.compile(r"(?<![\w.])\d{1,3}(?:\.\d{1,2})?(?= ?(?:x\b|×|%|times\b))")
_STYLE_OF_PLACE = re.compile(r"\bthe (?:(?:state|commonwealth|province|republic) of )?\Z")
_CLOSING = re.compile(r"(?i)miscellaneous|general(?: terms| provisions|$)|definitions|governing law|notices")
_SIGNATURES = re.compile(r"(?im)^(?:in witness|signed (?:by|for)|signatures?\b|by:|executed (?:as|by))")
_ANNEX = re.compile(r"(?i)exhibit|schedule|annex|appendix|attachment")


def draft_proposal(
    verdict: Verdict,
    document: Document,
    parties: Sequence[Party],
    us: Party | None,
    wording: str | None = None,
) -> Proposal | None:
    """Returns the change that would meet a position, or None if the playbook gives nothing to propose.

    It has the preferred wording, unless `wording`, such as a fallback, is given. Only the value is changed
    where the contract gives it on a cover page, or in a sentence that also settles other things.
    """
    position, text = verdict.position, document.text
    filled = fill_wording(position.wording if wording is None else wording, document, parties, us)
    comment = fill_wording(position.comment, document, parties, us)
    if not verdict.evidence or _adds_a_clause(verdict):
        if not filled or position.test == "absent":
            return None
        at = _place_beside(document, verdict.evidence) if verdict.evidence else place_for_clause(document)
        return Proposal(at, at, f"\n\n{filled}", comment)
    start, end = _sentences_around(document, *verdict.evidence[0])
    sentence = text[start:end]
    is_value = not (_MAIN_VERB.search(sentence) and sentence.rstrip("\"'”’)").endswith("."))
    names_renewal = "renew" in text[max(start - 40, 0) : end].lower()
    if filled and is_value and position.subject == "renewal_term" and not names_renewal:
        # The period is that of the first term too, which is no part of the position.
        return Proposal(end, end, f"\n\n{filled}", comment)
    says_more = _SAYS_MORE.search(sentence) or len(find_periods(" ".join(sentence.split()))) > 1
    if wording is None and (is_value or says_more or not filled):
        if change := _changed_value(verdict, sentence):
            return Proposal(start + change[0], start + change[1], change[2], comment)
        if is_value and position.test in ("at least", "at most", "one of") and len(sentence) < 300:
            return Proposal(start, end, position.expected[0], comment)
    if filled and (exception := _OPENING_EXCEPTION.match(sentence)) and position.test != "absent":
        # What the sentence does not apply to is no part of the position.
        opens_with_name = any(filled.startswith((party.name, *party.called)) for party in parties)
        start, filled = start + exception.end(), filled if opens_with_name else filled[0].lower() + filled[1:]
    return Proposal(start, end, filled, comment) if filled or position.test == "absent" else None


def _adds_a_clause(verdict: Verdict) -> bool:
    """Returns whether the contract lacks something, as opposed to having words that must change."""
    position = verdict.position
    if verdict.question and verdict.question.kind == "choices":
        return position.test == "at least"
    if verdict.value == "silent":
        return True
    if position.test == "in our favour":
        return position.subject not in BURDENS
    return position.test == "present" and verdict.outcome != "pass" and not verdict.overruled


def _changed_value(verdict: Verdict, sentence: str) -> tuple[int, int, str] | None:
    """Returns where in a sentence the answer's value stands, and the acceptable one, if that is plain."""
    question, value, expected = verdict.question, verdict.value, verdict.position.expected
    if not question or not isinstance(value, str) or not expected:
        return None
    flat = FlatText(sentence)
    if question.kind == "place":
        return _changed_place(flat, value, expected[0])
    periods = [each for each in find_periods(flat.text) if each.period]
    if question.kind == "period":
        same = [each for each in periods if each.period == read_period(value)]
        if len(same) != 1:
            return None
        return *flat.original(same[0].start, same[0].end), _like(
            flat.text[same[0].start : same[0].end], expected[0]
        )
    cap, wanted = read_cap(value), read_cap(expected[0])
    if question.id != CAP or not cap or not wanted or len(wanted.limbs) > 1 or cap.choice == "lesser":
        return None
    ours, theirs = wanted.limbs[0], next((each for each in cap.limbs if isinstance(each, Fees)), None)
    if not (isinstance(ours, Fees) and theirs) or isinstance(ours.span, str) or isinstance(theirs.span, str):
        return None
    months = ours.span * ours.times
    if theirs.times != 1 and (multiple := _MULTIPLE.search(flat.text)):
        times = months / theirs.span * (100 if flat.text[multiple.end() :].lstrip().startswith("%") else 1)
        return *flat.original(*multiple.span()), f"{times:g}"
    if theirs.times == 1 and len(periods) == 1:
        span = periods[0].start, periods[0].end
        return *flat.original(*span), _like(flat.text[slice(*span)], f"{months:g} months")
    return None


def _changed_place(flat: FlatText, old: str, new: str) -> tuple[int, int, str] | None:
    """Returns the first mention of a place, with its style and its country, and the place to put there."""
    mentions = [(start, end) for start, end, name in places_in(flat.lower) if name in old.split(", ")]
    if not mentions:
        return None
    start, end = mentions[0]
    if len(mentions) > 1 and flat.text[end : mentions[1][0]] == ", ":
        end = mentions[1][1]
    style = _STYLE_OF_PLACE.search(flat.lower, max(start - 30, 0), start)
    return *flat.original(style.start() if style else start, end), new


def _like(old: str, period: str) -> str:
    """Returns a period in the grammar of the one that it replaces: "36-month terms", "12-month terms"."""
    if old.lower().endswith(("s", "(s)")):
        return period
    return period.removesuffix("s").replace(" ", "-" if re.search(r"-[a-z]{3,5}$", old) else " ", 1)


def _sentences_around(document: Document, start: int, end: int) -> Span:
    """Returns the whole sentences that hold a span, without their number, heading or tick box."""
    text = document.text
    end = start + len(text[start:end].rstrip())
    section = document.section_at(max(end - 1, start))
    first = max(start - _REACH, section.body if section and section.body < end else 0)
    last = min(end + _REACH, len(text))
    for stop in _SENTENCE_BREAK.finditer(text, first, last):
        is_full_stop = stop[0].startswith(".")
        if is_full_stop and "\n" not in stop[0] and sentence_goes_on(text, *stop.span()):
            continue
        if stop.end() <= start:
            first = stop.end()
        elif (at := stop.start() + len(stop[0].rstrip())) >= end:
            last = at
            break
    if box := BOX.match(text[first:last]):
        first += box.end()
    words = text[first:last]
    return last - len(words.lstrip()), first + len(words.rstrip())


def _place_beside(document: Document, evidence: Sequence[Span]) -> int:
    """Returns where to add to some words' topic: last in their article if it can, so that no number moves."""
    text = document.text
    placed = [(document.section_at(start), end) for start, end in evidence]
    numbered = [(section, end) for section, end in placed if section and section.number[:1].isdigit()]
    # A cover page or a definition may be among them, so the article with most of them is taken.
    articles = Counter(section.number.partition(".")[0] for section, _ in numbered)
    article = max(articles, key=articles.__getitem__, default="")
    section, offset = next((x for x in numbered if x[0].number.partition(".")[0] == article), placed[0])
    if section and article:
        later = (each for each in document.sections if each.start >= section.start)
        last = list(takewhile(lambda each: each.number.partition(".")[0] == article, later))[-1:]
        if last and last[0].level == section.level:
            return len(text[: last[0].end].rstrip())
    end = text.find("\n\n", max(offset - 1, 0))
    return len(text[: end if end >= 0 else None].rstrip())


def place_for_clause(document: Document) -> int:
    """Returns the end of the last operative paragraph: before the boilerplate, signatures and schedules."""
    text = document.text
    numbered = [each for each in document.sections if each.number[:1].isdigit()]
    top = [each for each in numbered if each.number.isdigit()]
    later = top[max(len(top) // 2, 1) :]
    annexes = (
        x.start
        for x in document.sections
        if _ANNEX.match(x.number) and numbered and x.start > numbered[0].start
    )
    signatures = _SIGNATURES.search(text, top[-1].start if top else len(text) // 2)
    end = min(
        *(each.start for each in later if _CLOSING.match(each.heading)),
        *annexes,
        signatures.start() if signatures else len(text),
        top[-1].end if top else len(text),
    )
    return len(text[:end].rstrip())
