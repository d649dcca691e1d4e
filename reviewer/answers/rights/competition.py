"""Who may not compete, or must deal exclusively. The grantor of an exclusive right is the one restricted."""

import re
from collections.abc import Iterator

from reviewer.answers.answer import Answer
from reviewer.answers.rights.actors import ACTOR, MODAL, NOBODY, Cast, Who, subject_before
from reviewer.answers.rights.passages import ContractReader, RightsPassage, cannot_tell

_LEAST = 0.15
_LEAST_WITHOUT_CUE = 0.4
_EXCLUSIVE = (
    r"(?<!non-)(?<!non- )(?<!non )(?<!not )(?<!not be )(?<!not an )\b(?:exclusive|sole|only(?= distributor"
    r"| reseller| supplier| provider))\b"
    r"(?! (?:remed|discretion|jurisdiction|property|owner|cost|expense|respons|purpose|risk|option|of\b))"
)
_GRANT = re.compile(
    r"(?<!not )\b(?:grants?|appoints?|engages?|designates?|gives?|licenses(?= to| @)"
    rf"|hereby provides)\b(?=[^;]{{0,260}}?{_EXCLUSIVE})"
)
_GRANTED_TO = re.compile(rf"\b(?:grants?|granted|appoints?)(?: to| unto)? ({ACTOR})")
_HOLDS = re.compile(
    r"\b(?:(?:shall|will) (?:have|be|become|remain|act as|serve as|retain)|is|has|are|have)\b"
    r"(?: hereby)?(?: granted| appointed(?: as)?| designated(?: as)?)? (?:(?:the|an?"
    rf"|{ACTOR}'s) )?(?:(?:official|proud|worldwide|and),? ){{0,2}}{_EXCLUSIVE}"
)
_BAR = re.compile(
    rf"\b(?:{MODAL}(?:,[^,;]{{0,150}},)? (?:not|neither|never|refrain|(?:handle|sell|carry|have|make) no"
    r"|be (?:prohibited|restricted|precluded))|cannot"
    r"|(?:agrees?|undertakes?|covenants?)(?:,[^,;]{0,150},)? (?:not to|to not|to refrain)"
    r"|(?:is|are) (?:prohibited|restricted|not (?:permitted|allowed|entitled)))\b"
    r"(?! (?:apply|be (?:deemed|construed|unreasonably|liable|required|obligated|considered|in breach)"
    r"|unreasonably|constitute"
    r"|prevent|prohibit|restrict|preclude|limit|include|affect|exceed))"
)
_NEITHER = re.compile(rf"\b(?:neither|nor) ({ACTOR})[^;@]{{0,100}}?\b{MODAL}\b(?! be (?:liable|deemed))")
_DEALS_ONLY = re.compile(
    rf"\b(?:{MODAL}|agrees? to|undertakes? to)\b(?:(?!\b{MODAL}\b)[^;]){{0,200}}?"
    rf"(?:(?<!non-)\bexclusively\b|\b(?:solely|only) (?:from|to|with|through) @\d|on an exclusive basis"
    r"|\b(?:all|100%|one hundred percent|of its) (?:of )?[^;]{0,30}?requirements)"
)
_RIGHT_OF = re.compile(rf"({ACTOR})'s [^;@]{{0,120}}?\b(?:is|are|be) exclusive|\bexclusive to ({ACTOR})")
_UNMISTAKABLE = re.compile(
    rf"({ACTOR}) (?:shall not|will not|agrees not to),? (?:directly or indirectly,? )?(?:compete\b"
    r"|(?:sell|market|distribute|promote|manufacture|develop|engage in|offer)\b[^;]{0,120}?\bcompet"
    r"(?:es?|ing|itive)\b)"
    rf"|({ACTOR}) hereby (?:grants|appoints)(?: to)? {ACTOR}[^;]{{0,60}}?\b(?:an|the|its) (?:sole and )?"
    r"exclusive,? (?:[a-z,-]{1,20} ){0,3}?(?:right|licen[cs]e|distributor|reseller)"
)
_PLAIN = re.compile(r"compet|exclusiv")


def answer_competition(reader: ContractReader) -> Answer:
    """Returns the answer to `restricted_from_competing`."""
    question = "restricted_from_competing"
    passages = reader.passages("Non-Compete", "Exclusivity")
    believed = [p for p in passages if p.score >= (_LEAST if _PLAIN.search(p.words) else _LEAST_WITHOUT_CUE)]
    read = [(NOBODY.union(*filter(None, _restricted(p.words, reader.cast))), p) for p in believed]
    found = [(who, passage) for who, passage in read if who]
    if not found:
        found = list(_unmarked(reader))
    if not found or reader.may_name_more(read):
        return cannot_tell(question, passages, "The words do not say clearly who is restricted.")
    return reader.naming(
        question, found, "may not compete, must deal exclusively or has granted an exclusive right"
    )


def _unmarked(reader: ContractReader) -> Iterator[tuple[Who, RightsPassage]]:
    """Yields who is restricted by sentences so plain that they need no finding."""
    for passage in (*reader.sentences_with("compet", " not "), *reader.sentences_with("exclusive", "hereby")):
        plain = _UNMISTAKABLE.search(passage.words)
        if plain and (who := reader.cast.who(plain[1] or plain[2])):
            yield who, passage


def _restricted(words: str, cast: Cast) -> Iterator[Who | None]:
    if words.startswith("nothing "):
        return
    for grant in _GRANT.finditer(words):
        receiver = _GRANTED_TO.match(words, grant.start())
        granter = cast.who(subject_before(words, grant.start()))
        yield granter or cast.others(cast.who(receiver[1]) if receiver else None)
        break
    else:
        for held in _HOLDS.finditer(words):
            owner = re.search(ACTOR, held[0])
            yield cast.who(owner[0]) if owner else cast.others(cast.who(subject_before(words, held.start())))
        for right in _RIGHT_OF.finditer(words):
            yield cast.others(cast.who(right[1] or right[2]))
    for bar in _BAR.finditer(words):
        yield cast.who(subject_before(words, bar.start()))
    for neither in _NEITHER.finditer(words):
        yield cast.who(neither[1])
    deal = _DEALS_ONLY.search(words)
    if deal and not _HOLDS.match(words, deal.start()) and not re.search("entitled|right to|^may", deal[0]):
        yield cast.who(subject_before(words, deal.start()))
