"""Who needs consent to assign the contract, and who of them may still assign to a successor."""

import re
from collections.abc import Iterator
from itertools import islice

from reviewer.answers.answer import Answer
from reviewer.answers.rights.actors import ACTOR, MODAL, NOBODY, Cast, Who, subject_before
from reviewer.answers.rights.passages import LIKELY, ContractReader, RightsPassage, cannot_tell, settled

_MOST_EVENTS = 8  # Mentions of a merger or sale in one sentence.
_CONSENT = r"(?:consent|approval|permission|authori[sz]ation|agreement of)"
_ACTIVE = re.compile(
    rf"\b(?P<modal>{MODAL}|agrees?|undertakes?|covenants?|has|have|is|are)\b"
    rf"(?P<gap>(?:(?!\b{MODAL}\b|\bagrees?\b|\bbe (?!entitled|permitted|allowed|able|free))[^;]){{0,220}}?)"
    r"\b(?:assign|transfer|novate|delegate|make any (?:assignment|transfer))\b"
)
_PASSIVE = re.compile(
    rf"\b(?:{MODAL}|is|are)\b(?P<gap>(?:(?!\b{MODAL}\b)[^;]){{0,120}}?)"
    r"\b(?:assigned|assignable|transferred|transferr?able)\b"
)
_NOUN = re.compile(
    rf"\b(?:no|any|an|the) (?:[a-z]{{1,12}},? ){{0,3}}(?:assignment|transfer)\b[^;]{{0,250}}?"
    rf"\b(?:without|requires?|subject to|unless)\b[^;]{{0,50}}?{_CONSENT}"
)
_THE_CONTRACT = re.compile(
    r"\b(?:agreement|contract|rights?|obligations?|duties|interests?|hereunder|licen[cs]es?|lease|terms"
    r"|benefits?)\b"
)
_NOT = re.compile(r"\b(?:not|no|never|neither|cannot|nor|non)\b")
_NEITHER = re.compile(r"\b(?:neither|nor|no|none|not|nothing)\b")
_ONLY_WITH = re.compile(
    rf"\b(?:with|upon|subject to|after|provided|unless|requires?)\b(?:(?!without)[^;]){{0,50}}?{_CONSENT}"
)
_BY = re.compile(rf"\bby (?:either )?({ACTOR})")
_OWNER = re.compile(rf"\b(?:of|to) ({ACTOR})|({ACTOR})'s (?:rights|obligations|interest|duties)")
_GIVER = re.compile(rf"{_CONSENT}[^@;]{{0,25}}({ACTOR})|({ACTOR})'s [a-z, ]{{0,35}}{_CONSENT}")
_SUCCESSOR = re.compile(
    r"\bmerg|substantially all|\bsuccessor(?!s? (?:and|or) (?:permitted )?assign|s\b)|\bsucceed"
    r"|\bacquir(?!e (?:any|the right))"
    r"|acquisition|change (?:of|in) control|\bconsolidat|amalgamat|surviving"
    r"|\b(?:sale|purchaser?|buyer|transfer|sells|assignee)\b[^;]{0,60}\b(?:business|assets|stock|shares)\b"
)
_LEAVE = re.compile(
    r"\b(?:except|other than|save|unless|provided|however|but(?! not)|excluding|notwithstanding)\b"
    rf"|\bno (?:such )?{_CONSENT}|\bnot (?:be )?(?:required?|needed|necessary|apply|deemed|constitute"
    r"|considered)"
)
_NO_CONSENT = re.compile(
    r"\bno (?:such )?consent|consent [^;]{0,40}?not (?:be )?(?:required|needed|necessary)"
    r"|\bnot (?:be )?(?:required?|deemed|constitute|considered)\b[^;]{0,40}?(?:consent|assignment)"
)
_NO_LEAVE = re.compile(
    r"(?<!not )\b(?:be deemed|be considered|constitutes?|is deemed|be treated as)\b[^;]{0,30}\b(?:assignment"
    r"|transfer)"
    r"|\bterminate\b|\b(?:shall|will) consent\b|name change|change of name"
)
_ELSEWHERE = re.compile(
    r"\b(?:except|subject to|other than)\b[^,;]{0,50}?(?<!this )\b(?:section|clause|article) \d|\*\*"
)
_SALE_EXCEPTED = re.compile(
    r"\b(?:except|other than)\b(?:(?!\b(?:neither|not|no)\b)[^;]){0,120}?\b(?:sale|sells)\b"
)
_WHOSE_BUSINESS = re.compile(rf"({ACTOR})'s (?:assets|business|stock)|(?:assets|business|stock) of ({ACTOR})")


def answer_assignment(reader: ContractReader) -> tuple[Answer, Answer]:
    """Returns the answers to `assignment_consent` and `assignment_to_successor`."""
    passages = reader.passages("Anti-Assignment")
    likely = [passage for passage in passages if passage.score >= LIKELY]
    bars = [(who, p) for p in likely or passages for who in _restricted(p.words, reader.cast)]
    found = [(who, passage) for who, passage in bars if who]
    bound = NOBODY.union(*(who for who, _ in found))
    if not found or reader.may_name_more(bars):
        reason = "The words do not say clearly which party needs consent to assign."
        return (
            cannot_tell("assignment_consent", passages, reason),
            cannot_tell("assignment_to_successor", passages, reason),
        )
    consent = reader.naming("assignment_consent", found, "needs consent to assign, or may not assign")
    return consent, _to_successor(reader, bound, [passage for _, passage in found], passages)


def gives_leave_to_successor(words: str, cast: Cast) -> bool:
    """Returns whether a sentence lets someone assign in a merger or a sale of the business."""
    return bool(re.search("assign|transfer", words)) and bool(list(_freed(words, cast, cast.everyone)))


def _to_successor(
    reader: ContractReader, bound: Who, bars: list[RightsPassage], passages: list[RightsPassage]
) -> Answer:
    question = "assignment_to_successor"
    nearby = reader.with_following([*bars, *passages], 3)
    nearby += [p for p in reader.passages("Change Of Control") if "assign" in p.words]
    leaves = [(who, p) for p in nearby for who in _freed(p.words, reader.cast, bound)]
    found = [(who & bound, passage) for who, passage in leaves if who and who & bound]
    if found:
        return reader.naming(question, found, "may still assign without consent in a merger or a sale")
    if unclear := [passage for who, passage in leaves if who is None]:
        return cannot_tell(
            question, unclear, "There is an exception for a successor, but whose is not clear."
        )
    if unclear := [passage for passage in bars if _SALE_EXCEPTED.search(passage.words)]:
        return cannot_tell(question, unclear, "There is an exception that may cover a sale of the business.")
    if unclear := [passage for passage in bars if _ELSEWHERE.search(passage.words)]:
        return cannot_tell(question, unclear, "The clause has exceptions that are elsewhere, or redacted.")
    return settled(question, (), bars, "The clause makes them no exception for a merger or a sale.")


def _restricted(words: str, cast: Cast) -> Iterator[Who | None]:
    """Yields who is bound by each restriction in a sentence, or None where that is not known."""
    stated = False
    for match in _ACTIVE.finditer(words):
        if _is_bar(words, match) and _THE_CONTRACT.search(words, match.end(), match.end() + 200):
            stated = True
            yield cast.who(subject_before(words, match.start())) or _needing_consent(
                words[match.start() :], cast
            )
    for match in _PASSIVE.finditer(words):
        before = words[max(match.start() - 250, 0) : match.start()].rpartition(";")[2]
        after = words[match.end() : match.end() + 250].partition(";")[0]
        negative = _NOT.search(match[0]) or _NEITHER.search(before)
        if _THE_CONTRACT.search(before) and (negative or _ONLY_WITH.search(after)):
            stated = True
            yield _bound_in_passive(before, match["gap"] + after, cast)
    if (
        not stated
        and (noun := _NOUN.search(words))
        and ("assignment" in noun[0] or _THE_CONTRACT.search(words))
    ):
        by = _BY.search(noun[0])
        if by or _GIVER.search(words) or words.startswith("no "):
            yield _bound_in_passive("", words[noun.start() :], cast)


def _is_bar(words: str, match: re.Match[str]) -> bool:
    """Returns whether "may ... assign" forbids it or asks for consent, and does not allow it."""
    if match["modal"] in ("is", "are", "has", "have") and not re.search(r"(?:to|from) $", match["gap"]):
        return False
    before = words[max(match.start() - 90, 0) : match.start()]
    subject = re.split(r"[;:]|provided|except|however|\bbut\b", before)[-1]
    if _NOT.search(match[0]) or re.search(
        rf"\b(?:neither|nor|no|none of) {ACTOR}|\bnor $|no event $", subject
    ):
        return True
    rest = words[match.start() : match.end() + 200].partition(";")[0]
    return bool(_ONLY_WITH.search(rest)) and "without" not in rest


def _bound_in_passive(before: str, after: str, cast: Cast) -> Who | None:
    if by := _BY.search(re.split(r"without|except|unless|provided", after)[0]):
        return cast.who(by[1]) or _needing_consent(after, cast)
    if owners := list(_OWNER.finditer(before)):
        return _needing_consent(after, cast) or cast.who(owners[-1][1] or owners[-1][2])
    if _GIVER.search(before + after):
        return _needing_consent(before + after, cast)
    return cast.everyone or None


def _needing_consent(words: str, cast: Cast) -> Who | None:
    """Returns who needs consent, going by who is to give it."""
    giver = _GIVER.search(words)
    who = cast.who(giver[1] or giver[2]) if giver else None
    return who if who == cast.everyone else cast.others(who)


def _freed(words: str, cast: Cast, bound: Who) -> Iterator[Who | None]:
    """Yields who may assign to a successor under a sentence, or None where that is not known."""
    if not re.search(r"assign|consent|transfer\b", words):
        return
    verbs = [*_ACTIVE.finditer(words), *_PASSIVE.finditer(words)]
    for event in islice(_SUCCESSOR.finditer(words), _MOST_EVENTS):
        verb = max((v for v in verbs if v.end() <= event.start()), key=re.Match.end, default=None)
        verb = verb or min(verbs, key=re.Match.end, default=None)
        if verb and not _forbids(words, verb):
            if not re.search(r"\b(?:may|can|right|entitled|free|permitted)\b", verb[0]):
                if _NO_CONSENT.search(words, event.end()):
                    yield cast.who(subject_before(words, verb.start()))
            elif "without" not in words and _ONLY_WITH.search(words):
                continue
            elif verb.re is _ACTIVE:
                yield cast.who(subject_before(words, verb.start()))
            else:
                by = _BY.search(words, verb.end(), verb.end() + 60)
                yield cast.who(by[1]) if by else _by_business(words[verb.end() :], cast, bound)
        elif verb and verb.end() <= event.start():
            leaves = list(_LEAVE.finditer(words, verb.end(), event.start()))
            if leaves and not _NO_LEAVE.search(words, leaves[-1].start(), event.end() + 150):
                barred = NOBODY.union(*filter(None, _restricted(words[: event.start()], cast)))
                yield _by_business(words[leaves[0].start() :], cast, barred or bound)
        elif re.search(r"^(?:except|other than|save)\b", words) and verb:
            yield _by_business(words[: verb.start()], cast, bound)
        elif _NO_CONSENT.search(words):
            yield _by_business(words, cast, bound)


def _forbids(words: str, verb: re.Match[str]) -> bool:
    if verb.re is _ACTIVE:
        return _is_bar(words, verb)
    before = words[max(verb.start() - 150, 0) : verb.start()]
    return bool(_NOT.search(verb[0]) or _NEITHER.search(re.split(r";|provided|except|\bbut\b", before)[-1]))


def _by_business(words: str, cast: Cast, otherwise: Who) -> Who | None:
    """Returns the party whose sale an exception names, if it names one."""
    named = _WHOSE_BUSINESS.search(words) or _BY.search(words)
    return cast.who(named[named.lastindex or 0]) if named else otherwise
