"""Who may end the contract early without cause, and on how much notice."""

import re
from collections.abc import Iterator

from reviewer.answers.answer import Answer
from reviewer.answers.phrases.periods import find_periods
from reviewer.answers.rights.actors import ACTOR, MODAL, NOBODY, Cast, Who, subject_before
from reviewer.answers.rights.passages import (
    ContractReader,
    RightsPassage,
    cannot_tell,
    explain_unread_value,
    settled,
)

_LEAST = 0.3
_NO_CAUSE = re.compile(
    r"without (?:any |good |just |giving (?:a|any) )?(?:cause|reason)|convenience|\b(?:any|no) reason"
    r"|any or no\b|\bat will\b"
)
_CAUSE = re.compile(
    r"\b(?:if|in the event|in case|should|for cause|breach(?:es)?|default|insolven\w{1,3}|bankrupt\w{0,2}"
    r"|fails?"
    r"|force majeure)\b"
)
_AT_TERM_END = re.compile(
    r"\b(?:before|prior to|at|on|upon|as of|effective) (?:the )?(?:end|expir\w{1,6}|conclusion"
    r"|anniversary) (?:date )?of\b"
    r"|not to renew|non-?renew"
)
_MUTUAL = re.compile(r"mutual(?:ly)? (?:written )?(?:agree|consent)|(?:agreement|consent) of @\*")
_END = r"(?:terminate|cancel|end|withdraw from|resign)"
_ACTIVE = re.compile(
    rf"\b(?:{MODAL}|has|have|reserves?|retains?|is|are|desires|wishes)\b(?:(?:(?!\b{MODAL}\b"
    rf"|terminated)[^;]){{0,160}}?)\b{_END}\b"
    r"(?! of\b)"
)
_ALLOWED = re.compile(r"^(?:may|can|desires|wishes)\b|\b(?:right|option|entitled|free|permitted)\b")
_PASSIVE = re.compile(r"\b(?:terminated|terminable|cancell?ed|cancell?able|terminat(?:es?|ion))\b")
_BY = re.compile(
    r"(?<!obligation )(?<!responsibility )(?<!breach )(?<!agreement of )(?<!signed )(?<!receipt )"
    r"\b(?:by (?:[a-z ]{0,40}?(?:board|trustees|directors|vote)[a-z ]{0,50}? of )?|from |(?:option"
    rf"|election|discretion) of )({ACTOR})"
)
_GIVES_NOTICE = re.compile(
    rf"({ACTOR}) (?:gives|provides|delivers|informs)\b[^;]{{0,60}}?notice of termination"
)
_BREACH = re.compile(r"breach|default|insolven|bankrupt|for cause")
_NOTICE_AFTER = re.compile(
    r"['’]?s?['’]?,? ?(?:[\w-]{1,12},? ){0,4}?(?:notice|notification)|['’]? (?:in advance|prior|before"
    r"|advance)",
    re.IGNORECASE,
)
_NOTICE_BEFORE = re.compile(
    r"noti(?:ce|fication)(?: period| to [\w ]{1,25}?)? of (?:[a-z]{1,8} ){0,3}$", re.IGNORECASE
)
_AFTER_NOTICE = re.compile(r" (?:after|following|from) [^.;]{0,80}?noti(?:ce|fi)", re.IGNORECASE)


def answer_termination(reader: ContractReader) -> tuple[Answer, Answer]:
    """Returns the answers to `convenience_termination_by` and `convenience_notice`."""
    passages = reader.passages("Termination For Convenience")
    rights = [passage for passage in passages if _is_without_cause(passage)]
    enders = [(NOBODY.union(*filter(None, _enders(p.words, reader.cast))), p) for p in rights]
    found = [(who, passage) for who, passage in enders if who]
    if found and not reader.may_name_more(enders):
        by = reader.naming("convenience_termination_by", found, "may end it early without cause")
    else:
        reason = "The words do not clearly give a party the right to end it without cause."
        by = cannot_tell("convenience_termination_by", passages, reason)
    # A right whose holder is unknown still has its notice. One that is denied or needs cause has none.
    rights = [
        passage
        for passage in rights
        if list(_enders(passage.words, reader.cast))
        or not (_BREACH.search(passage.words) or " not " in passage.words)
    ]
    if not rights:
        return by, cannot_tell("convenience_notice", passages, by.working)
    return by, _notice([passage for _, passage in found] or rights)


def _is_without_cause(passage: RightsPassage) -> bool:
    words = passage.words
    if _NO_CAUSE.search(words):
        return True
    if _AT_TERM_END.search(words) and ("any time" not in words or _MUTUAL.search(words)):
        return False
    doubtful = _CAUSE.search(words) or _MUTUAL.search(words)
    on_notice_alone = (
        not doubtful and "terminate this agreement" in words and any(_notice_periods(passage.text))
    )
    return on_notice_alone or passage.score >= (0.6 if doubtful else _LEAST)


def _enders(words: str, cast: Cast) -> Iterator[Who | None]:
    """Yields who holds each right to terminate. Where some are said to need no cause, only those count."""
    rights: list[tuple[int, str | None]] = [
        (match.start(), subject_before(words, match.start()))
        for match in _ACTIVE.finditer(words)
        if _ALLOWED.search(match[0])
        and not re.search(r"\bnot\b(?! less| fewer| the)", match[0])
        and not re.search(rf"neither {ACTOR} $", words[max(match.start() - 30, 0) : match.start()])
    ]
    if _PASSIVE.search(words) and (
        not rights or ("be terminated by" in words and not any(t for _, t in rights))
    ):
        rights = [(m.start(), m[1]) for m in _BY.finditer(words) if m[1] != "@~"]
    rights = sorted(
        [*rights, *((m.start(), m[1]) for m in _GIVES_NOTICE.finditer(words) if m[1] != "@~")],
        key=lambda right: right[0],
    )
    ends = [start for start, _ in rights[1:]] + [len(words)]
    limbs = [(token, words[start:end]) for (start, token), end in zip(rights, ends, strict=False)]
    free = [
        token
        for token, limb in limbs
        if _NO_CAUSE.search(limb) or not (_CAUSE.search(limb) or _MUTUAL.search(limb))
    ]
    for token in free or [token for token, _ in limbs[:1] if not _BREACH.search(words)]:
        yield cast.who(token)


def _notice(passages: list[RightsPassage]) -> Answer:
    question = "convenience_notice"
    found = [(period, p) for p in passages for period in _notice_periods(_without_breach(p.text))]
    periods = list(dict.fromkeys(period for period, _ in found))
    if not periods:
        return cannot_tell(question, passages, explain_unread_value("The period of notice", passages))
    if None in periods:
        return cannot_tell(question, passages, "The words and the figure of the period disagree.")
    if len(periods) > 1:
        return cannot_tell(question, passages, f"The periods differ: {', '.join(map(str, periods))}.")
    return settled(question, str(periods[0]), [p for _, p in found], f"It takes {periods[0]} of notice.")


def _without_breach(text: str) -> str:
    """Returns a list of grounds without those that need a breach, whose periods are for curing it."""
    limbs = text.split(";")
    return (
        ";".join(limb for limb in limbs if _NO_CAUSE.search(limb.lower()) or not _BREACH.search(limb.lower()))
        if len(limbs) > 1
        else text
    )


def _notice_periods(text: str) -> Iterator[str | None]:
    for mention in find_periods(text):
        before = text[max(mention.start - 70, 0) : mention.start]
        if before.lower().endswith("within "):
            continue
        after = _NOTICE_AFTER.match(text, mention.end) or _AFTER_NOTICE.match(text, mention.end)
        if (after or _NOTICE_BEFORE.search(before)) and not _AT_TERM_END.search(
            text[mention.end : mention.end + 60].lower().partition("any time")[0]
        ):
            yield str(mention.period) if mention.period else None
