"""Whose change of control triggers something, and what it triggers."""

import re
from dataclasses import replace

from reviewer.answers.answer import Answer
from reviewer.answers.rights.actors import ACTOR, NOBODY, Cast, Who, subject_before
from reviewer.answers.rights.assignment import gives_leave_to_successor
from reviewer.answers.rights.passages import LIKELY, ContractReader, RightsPassage, cannot_tell, settled
from reviewer.documents.document import Document

_LEAST = 0.3
_CHANGE = r"changes? (?:of|in) (?:[a-z,]{1,12} ){0,5}?(?:control|ownership)(?: or [a-z ]{1,24}?)?"
_STAKE = (
    r"(?:stock|shares|equity|securities|assets|ownership|control|voting (?:power|rights|interests?)|interest)"
)
_EVENT = re.compile(
    rf"{_CHANGE}|change-(?:of|in)-control|\bmerg|\bacqui[rs]|\bconsolidat|substantially all|ownership"
    r"|controlling interest|\bcontrol(?:led)?\b|voting|\b(?:stock|shares|equity)\b|\bsold\b"
)
# From the plainest way of saying whose change it is to the loosest. The first that matches decides.
_WHOSE = (
    re.compile(
        rf"(?:{_CHANGE}|change-(?:of|in)-control)[\"”']?(?: event| transaction)?(?: (?:shall )?occurs?)?"
        rf" (?:of|in|by|with respect to|involving|affecting|as to) ({ACTOR})(?!'s)"
        rf"|({ACTOR})(?:'s)? (?:[a-z]{{1,12}} ){{0,4}}?(?:undergo|experienc|subject (?:to|of)|has a|have a"
        r"|effects|suffers)"
        rf"[a-z]{{0,4}} (?:an? |any )?(?:[a-z]{{1,12}} )?[\"“]?change"
        rf"|({ACTOR})(?:'s change (?:of|in)| change (?:of|in)| changes its (?:legal|owner|control))"
    ),
    re.compile(
        rf"(?<!consent of )({ACTOR}),? (?:(?:is|are|shall|will|be|becomes?|has|been|was|should|ever|may"
        r"|not|no longer"
        r"|being) ){0,3}"
        r"(?:acquired|merge[sd]?|enters? into an? (?:merger|consolidation)|sold|sells|consolidate[sd]?"
        r"|controlled|taken over|purchased"
        r"|ceases to be (?:an? )?"
        r"(?:controlled|owned|wholly|subsidiary|affiliate))\b"
        rf"|\b(?:merger|consolidation|acquisition|sale|reorgani[sz]ation|takeover|{_STAKE}|business)\"?"
        rf" (?:of|in|involving) ({ACTOR})(?!'s)"
        rf"|({ACTOR})'s (?:[a-z-]{{1,15}} ){{0,4}}?(?:{_STAKE}|merger|acquisition)\b"
        rf"|\b(?:merges with|acquires) ({ACTOR})"
    ),
)
_TERMINATES = re.compile(
    r"\bterminat(?:e|es|able)\b|\bbe terminated|(?:right|option) of (?:immediate )?termination"
    r"|termination (?:to|shall|will) be effective|\bcancel|event of default"
)
_CONSENTS = re.compile(
    r"\b(?:without|requires?|subject to|unless|obtain|with)\b[^;]{0,60}?\b(?:consent|approv)"
    r"|\b(?:deemed|considered|constitutes?|treated as)\b[^;]{0,40}?\b(?:assignment|transfer)"
    r"|\b(?:assignment|transfer)[\"”]? (?:under this \w{1,12} )?(?:shall )?(?:also )?(?:be deemed to )?"
    r"(?:includes?|means?)\b"
)
_NOTIFIES = re.compile(
    r"\b(?:shall|will|must|agrees to)\b,? (?:[a-z,]{1,12} ){0,3}?"
    r"(?:notify|be notified|inform|advise|(?:give|provide|deliver|send)\b[^;]{0,70}?\b(?:notice"
    r"|notification))"
)
_CONDITION = re.compile(
    rf"\b(?:if|in the event|upon|following)\b[^;]{{0,80}}?(?:{_CHANGE}|merger)[^;]{{0,300}}?\b(?:shall|will"
    r"|may)\b"
)
_NO_TRIGGER = re.compile(
    r"change of control of (?:an?|any) (?:key )?sub-?contractor|^no [^;]{0,250}be (?:deemed"
    r"|considered) an assignment"
    rf"|^{ACTOR} (?:may|shall) not terminate|^a {_CHANGE} of {ACTOR} (?:does|shall|will) not"
)
_PLAINLY = re.compile(_CHANGE)
_IF_CHANGE = re.compile(rf"\b(?:if|in the event|upon|following|after|in case)\b[^;]{{0,80}}?{_CHANGE}")
_DEEMED = re.compile(r"(?<!not )\bbe (?:deemed|considered|treated as) (?:to be )?an? [\"“]?assignment")
_ACTS = re.compile(r"\b(?:ceases|sells|merges|enters into|agrees to|undergoes)\b")
_EFFECTS = {
    "consent": "needs consent",
    "notice": "must be notified",
    "termination": "can end the contract",
    "other": "has a consequence other than consent, notice or termination",
}


def answer_control(reader: ContractReader) -> tuple[Answer, Answer]:
    """Returns the answers to `change_of_control_of` and `change_of_control_effect`."""
    passages = reader.passages("Change Of Control")
    # The finder often marks one party's trigger and misses the other's.
    marked = {p.start for p in passages}
    unmarked = [
        p
        for p in reader.sentences_with("change", "control")
        if p.start not in marked and _is_sure_trigger(p.words)
    ]
    believed = [
        p
        for p in (*passages, *unmarked)
        if (p.score >= _LEAST or _is_plain_trigger(p.words))
        and _EVENT.search(p.words)
        and not _NO_TRIGGER.search(p.words)
    ]
    leaves = [p for p in believed if _is_only_leave(p.words, reader.cast)]
    triggers = [p for p in believed if p not in leaves]
    triggers = [p for p in triggers if p.score >= LIKELY or _is_sure_trigger(p.words)] or triggers
    if not triggers:
        return _without_trigger(reader, passages, leaves)
    found = [(who, p) for p in triggers if (who := _named(p.words, reader.cast))]
    found = found or [(who, p) for p in believed if p not in leaves and (who := _named(p.words, reader.cast))]
    found = found or [(who, p) for p in triggers if (who := _implied(p.words, reader.cast))]
    if found:
        whose = reader.naming("change_of_control_of", found, "triggers the clause by a change of its control")
    else:
        whose = cannot_tell("change_of_control_of", triggers, "The words do not say whose change of control.")
    return whose, _effect(triggers, reader.document)


def _is_plain_trigger(words: str) -> bool:
    return bool(
        (_PLAINLY.search(words) or "merge" in words)
        and (_TERMINATES.search(words) or _NOTIFIES.search(words))
    )


def _is_sure_trigger(words: str) -> bool:
    """Returns whether a sentence says whose change of control, and that it can end the contract."""
    return bool(_WHOSE[0].search(words) and _TERMINATES.search(words) and _IF_CHANGE.search(words))


def _is_only_leave(words: str, cast: Cast) -> bool:
    return gives_leave_to_successor(words, cast) and not (_TERMINATES.search(words) or _DEEMED.search(words))


def _without_trigger(
    reader: ContractReader, passages: list[RightsPassage], leaves: list[RightsPassage]
) -> tuple[Answer, Answer]:
    """Nobody's change triggers anything only if leave was found, and no other sentence speaks of one."""
    reason = "The words found do not clearly make a change of control trigger anything."
    whose = cannot_tell("change_of_control_of", passages, reason)
    if leaves and leaves[0].score >= LIKELY and len(leaves) == len(passages):
        read = {passage.start for passage in leaves}
        if all(
            p.start in read or not _PLAINLY.search(p.words)
            for p in reader.sentences_with("change", "control")
        ):
            reason = "The clause only gives leave to assign to a successor, which is no trigger."
            whose = settled("change_of_control_of", (), leaves, reason)
    return whose, replace(whose, question="change_of_control_effect")


def _named(words: str, cast: Cast) -> Who:
    """Returns the parties whose change of control a sentence speaks of."""
    for pattern in _WHOSE:
        tokens = [match[match.lastindex or 0] for match in pattern.finditer(words)]
        if who := NOBODY.union(*filter(None, (_party(token, words, cast) for token in tokens))):
            return who
    return NOBODY


def _implied(words: str, cast: Cast) -> Who:
    """Returns whose change of control is meant, going by who is bound or who may terminate."""
    if by := re.search(rf"\bbe (?:assigned|transferred)\b[^;]{{0,80}}?\bby ({ACTOR})", words):
        return cast.who(by[1]) or NOBODY
    if verb := re.search(
        r"\b(?:shall|may|will) (?:not|(?:promptly )?notify)\b|\b(?:may|shall) assign", words
    ) or _ACTS.search(words):
        return cast.who(subject_before(words, verb.start())) or NOBODY
    if right := re.search(r"\b(?:may|right to|entitled to) (?:immediately )?terminate", words):
        ender = cast.who(subject_before(words, right.start()))
        return (ender if ender == cast.everyone else cast.others(ender)) or NOBODY
    return NOBODY


def _party(token: str, words: str, cast: Cast) -> Who | None:
    """In "Acme may terminate if the other party merges", the other party is not everyone."""
    if token == "@~" and "@*" not in words and (named := set(re.findall(r"@\d[\d_]{0,40}", words))):
        return cast.others(cast.who(named.pop())) if len(named) == 1 else cast.everyone
    return cast.who(token)


def _effect(triggers: list[RightsPassage], document: Document) -> Answer:
    question = "change_of_control_effect"
    found: dict[str, list[RightsPassage]] = {"consent": [], "notice": [], "termination": [], "other": []}
    for passage in triggers:
        words = passage.words
        ends = _TERMINATES.search(words) or (
            not _has_main_clause(words) and _under_termination(passage, document)
        )
        if _CONSENTS.search(words) and not (ends and "consent" not in words and "approv" not in words):
            found["consent"].append(passage)
        if _NOTIFIES.search(words) and not re.search(r"notice of (?:such )?termination", words):
            found["notice"].append(passage)
        if ends:
            found["termination"].append(passage)
    if not any(found.values()) and not any(re.search("terminat|consent|approv", p.words) for p in triggers):
        found["other"] = [p for p in triggers if p.score >= LIKELY and _CONDITION.search(p.words)]
    effects = tuple(effect for effect, passages in found.items() if passages)
    if not effects:
        return cannot_tell(question, triggers, "The words name no consent, notice or termination.")
    working = f"A change of control {' and '.join(_EFFECTS[effect] for effect in effects)}."
    return settled(question, effects, [p for passages in found.values() for p in passages], working)


def _has_main_clause(words: str) -> bool:
    return re.search(r"\b(?:shall|will|may|must|means|agrees? (?:that|not))\b", words) is not None


def _under_termination(passage: RightsPassage, document: Document) -> bool:
    """Returns whether a list's item is in a section on termination."""
    return any(
        s.start <= passage.start < s.end and "terminat" in s.heading.lower() for s in document.sections
    )
