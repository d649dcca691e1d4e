"""Which parties give an indemnity."""

import re
from collections.abc import Iterator

from reviewer.answers.answer import Answer
from reviewer.answers.rights.actors import ACTOR, MODAL, NOBODY, Cast, Who, subject_before
from reviewer.answers.rights.passages import LIKELY, ContractReader, cannot_tell

_PROMISE = re.compile(
    rf"\b(?:shall|will|must|agrees?|undertakes?|covenants?)\b(?:(?!\b{MODAL}\b|\bagrees?\b)[^;]){{0,160}}?"
    r"\b(?:indemnify|hold\b[^;]{0,120}?\bharmless|keep\b[^;]{0,80}?\bindemnified)|\bindemnifies\b"
)
_PASSIVE = re.compile(
    rf"\b(?:shall|will) be (?:[a-z,]{{1,12}} ){{0,2}}indemnified\b[^;]{{0,40}}?\bby ({ACTOR})"
)
_NO_PROMISE = re.compile(r"\b(?:not|no|neither|obligations?|required|entitled|right|failure|duty)\b")
_PROCEDURE = re.compile(r"(?:indemnifying party|indemnitor)\b", re.IGNORECASE)


def answer_indemnity(reader: ContractReader) -> Answer:
    """Returns the answer to `indemnity_from`."""
    question = "indemnity_from"
    passages = reader.passages("Indemnity", least=LIKELY)
    # A missed indemnity would make a mutual one look one-sided, so every sentence with the word is read.
    known = {passage.start for passage in passages}
    others = [
        p for cue in ("indemnif", "harmless") for p in reader.sentences_with(cue) if p.start not in known
    ]
    promises = [(who, p) for p in passages + others for who in _indemnifiers(p.words, p.text, reader.cast)]
    found = [(who, passage) for who, passage in promises if who]
    named = NOBODY.union(*(who for who, _ in found))
    unclear = [passage for who, passage in promises if not who]
    if not found or (unclear and named != reader.cast.everyone):
        return cannot_tell(question, unclear + passages, "The words do not say clearly who indemnifies.")
    answer = reader.naming(question, found, "gives an indemnity")
    return Answer(question, answer.value, max(answer.score, LIKELY), answer.evidence, answer.working)


def _indemnifiers(words: str, text: str, cast: Cast) -> Iterator[Who | None]:
    for promise in _PROMISE.finditer(words):
        subject = subject_before(words, promise.start())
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
