"""Which parties give an indemnity."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reviewer.answers.answer import Answer
from reviewer.answers.rights.actors import ACTOR, MODAL, NOBODY, Cast, Who, subject_before
from reviewer.answers.rights.cover import switched_off
from reviewer.answers.rights.passages import LIKELY, ContractReader, RightsPassage, cannot_tell, settled

_PROMISE = re.compile(
    rf"\b(?:shall|will|must|agrees?|undertakes?|covenants?)\b(?:(?!\b{MODAL}\b|\bagrees?\b)[^;]){{0,160}}?"
    r"\b(?:indemnify|hold\b[^;]{0,120}?\bharmless|keep\b[^;]{0,80}?\bindemnified"
    r"|defend\b(?=[^;]{0,300}?\b(?:and|will|shall) (?:pay|reimburse)\b))|\bindemnifies\b"
)
_PASSIVE = re.compile(
    rf"\b(?:shall|will) be (?:[a-z,]{{1,12}} ){{0,2}}indemnified\b[^;]{{0,40}}?\bby ({ACTOR})"
)
_NO_PROMISE = re.compile(r"\b(?:not|no|neither|obligations?|required|entitled|right|failure|duty)\b")
_DENIAL = re.compile(
    r"\b(?:(?:shall|will|does) not|no (?:obligation|duty) to|not (?:be )?(?:obliged|obligated|required) to)"
    r" (?:defend,? (?:or )?)?indemnify|\b(?:gives?|provides?|offers?|there (?:is|are)) no indemni"
    r"|\bnot (?:give|provide|offer) (?:any |an )?indemni|\bdisclaims (?:all|any) indemni"
)
_DEFENCE = re.compile(r"\b(?:shall|will|must)\b(?:,[^,;]{1,40},)? defend\b")
_SCOPE = re.compile(r"\b[A-Z][a-z]{1,20} (?:Covered|Indemnified) Claims\b")
_PROCEDURE = re.compile(r"(?:indemnifying party|indemnitor)\b", re.IGNORECASE)


def answer_indemnity(reader: ContractReader) -> Answer:
    """Returns the answer to `indemnity_from`."""
    question = "indemnity_from"
    passages = reader.passages("Indemnity", least=LIKELY)
    # A missed indemnity would make a mutual one look one-sided, so every sentence with the word is read.
    known = {passage.start for passage in passages}
    cues = (("indemni",), ("harmless",), ("defend",))
    others = list(
        {p.start: p for cue in cues for p in reader.sentences_with(*cue) if p.start not in known}.values()
    )
    promises = [(who, p) for p in passages + others for who in _indemnifiers(p.words, p.text, reader.cast)]
    voided = {p: reason for _, p in promises if (reason := _why_void(reader, p))}
    promises = [(who, passage) for who, passage in promises if passage not in voided]
    void_evidence = tuple(
        dict.fromkeys(span for p, why in voided.items() for span in (why, (p.start, p.end)))
    )
    void_working = " An indemnity in the standard terms is switched off." * bool(voided)
    sentences = passages + others
    if not promises and sentences and (voided or all(_DENIAL.search(p.words) for p in sentences)):
        nobody = settled(question, (), sentences, f"No party gives an indemnity.{void_working}")
        return replace(nobody, score=max(nobody.score, LIKELY), evidence=void_evidence or nobody.evidence)
    found = [(who, passage) for who, passage in promises if who]
    named = NOBODY.union(*(who for who, _ in found))
    unclear = [passage for who, passage in promises if not who]
    unclear += [p for p in sentences if p not in voided and _defends(p, reader.cast) - named]
    if not found or (unclear and named != reader.cast.everyone):
        return cannot_tell(question, unclear + passages, "The words do not say clearly who indemnifies.")
    answer = reader.naming(question, found, "gives an indemnity")
    evidence = void_evidence + answer.evidence
    return Answer(question, answer.value, max(answer.score, LIKELY), evidence, answer.working + void_working)


def _defends(passage: RightsPassage, cast: Cast) -> Who:
    """Returns who promises a defence, which may or may not come with payment."""
    promise = _DEFENCE.search(passage.words)
    subject = subject_before(passage.words, promise.start()) if promise else None
    return (subject not in ("@*", "@~") and cast.who(subject)) or NOBODY


def _why_void(reader: ContractReader, promise: RightsPassage) -> tuple[int, int] | None:
    """Returns the words by which a cover page takes away an indemnity in its standard terms."""
    scope = _SCOPE.search(promise.text)
    return switched_off(reader.document, promise.start, scope[0] if scope else "")


def _indemnifiers(words: str, text: str, cast: Cast) -> Iterator[Who | None]:
    for promise in _PROMISE.finditer(words):
        # In "Acme shall defend Borealis and shall indemnify it", the second verb has the first one's subject.
        joined = words.endswith(" and ", 0, promise.start()) and re.search(
            rf"\b{MODAL}\b", words[: promise.start()]
        )
        subject = subject_before(words, (joined or promise).start())
        negated = re.search(rf"neither {ACTOR} $", words[max(promise.start() - 30, 0) : promise.start()])
        # "The Indemnifying Party shall ..." says how an indemnity works, and not who gives one.
        is_procedure = (
            subject in ("@*", "@~", "@?")
            and _PROCEDURE.search(text)
            and not re.search(r"(?i)\beach\b|\beither\b", text)
        )
        if not (negated or is_procedure or _NO_PROMISE.search(promise[0])):
            yield cast.who(subject)
    for passive in _PASSIVE.finditer(words):
        yield cast.who(passive[1])
