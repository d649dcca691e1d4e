"""Answers each question about an NDA with yes, no or silent, its evidence and its working."""

import re
from collections.abc import Sequence

import numpy as np

from reviewer.answers.answer import SURE, Answer, Span
from reviewer.answers.nda.cues import QUESTION_IDS
from reviewer.answers.nda.model import VALUES, Floats, Reading, shipped_nda_model
from reviewer.answers.nda.passages import NdaPassage, cut_passages
from reviewer.answers.phrases.flat_text import FlatText
from reviewer.answers.questions import Question

# By id alone, for asking them all. A playbook gives them their labels.
NDA_QUESTIONS = tuple(Question(id, id, kind="choice", choices=VALUES) for id in QUESTION_IDS)

_NO_WEIGHT = 2  # A "yes" where the NDA says no is the costly error, so "yes" must lead "no" by this much.
_MOST_PASSAGES = 3
_NEAR = 0.15  # From this chance, a passage is worth reading although the answer is silent.
_SECRECY_WORDS = ("confiden", "conﬁden", "proprietary", "secre", "disclos", "evaluation material")
_OPENING = 1_500  # Characters.
_SPARSEST = 1_000  # Characters to each of those words, in an NDA.
_SPARSEST_IF_NAMED = 2_500  # The same, where its opening has one, or speaks of competing.
_NOT = r"\b(?:not|neither|no) (?:\w{1,15} ){0,3}"
_RESIDUALS = re.compile(
    rf"(?:(?P<denied>{_NOT})?\b(?:free to|may|entitled to) use|{_NOT}restricted from using).{{0,120}}"
    r"\b(?:residuals|residual (?:information|knowledge)|unaided memor|retained in the (?:mind|memor))"
)

_NOT_AN_NDA = "It does not read as an NDA in English."
_MEMORY_IS_FREE = "What the recipient's people remember may be used beyond the stated purpose."
_PARTLY_UNREAD = "The text that was read is silent on it, but some of the file was not read."

# What was found for yes, what was found for no, and what was looked for.
_WORKINGS = {
    "nda_must_be_marked": (
        "Information is protected when it is marked or identified as confidential",
        "Information can be protected without being marked",
        "says whether information must be marked",
    ),
    "nda_technical_only": (
        "The information described is technical",
        "The information described goes beyond the technical",
        "limits or lists the kinds of information",
    ),
    "nda_oral_information": (
        "Information given orally is included",
        "Information given orally is left out",
        "speaks of information given orally",
    ),
    "nda_agreement_confidential": (
        "The agreement or the talks must be kept secret",
        "The agreement or the talks may be made known",
        "makes the agreement or the talks secret",
    ),
    "nda_independent_development": (
        "What the recipient develops independently is excepted",
        "Independent development is not excepted",
        "excepts independent development",
    ),
    "nda_third_party_source": (
        "What the recipient gets from a third party is excepted",
        "What comes from a third party is not excepted",
        "excepts what comes from a third party",
    ),
    "nda_limited_use": (
        "Use is confined to the stated purpose",
        "Some use beyond the stated purpose is allowed",
        "confines use to a purpose",
    ),
    "nda_no_reverse_engineering": (
        "Reverse engineering or analysis is forbidden",
        "Reverse engineering is allowed",
        "forbids reverse engineering",
    ),
    "nda_may_copy": (
        "Copies are allowed in some cases",
        "Copying is forbidden, or needs consent",
        "allows or forbids copying",
    ),
    "nda_share_with_employees": (
        "Some employees may be told",
        "Disclosure is forbidden, and no exception for employees was found",
        "says whether employees may be told",
    ),
    "nda_share_with_advisers": (
        "Some advisers, agents or other outsiders may be told",
        "Disclosure is restricted, and no exception for advisers was found",
        "says whether outsiders may be told",
    ),
    "nda_notice_if_compelled": (
        "The discloser must be told of a disclosure that the law requires",
        "A disclosure that the law requires needs no notice",
        "requires notice of a compelled disclosure",
    ),
    "nda_return_or_destroy": (
        "It must be returned or destroyed when the agreement or its purpose ends",
        "It need not be returned at the end",
        "requires its return at the end (a duty to return it on request does not count)",
    ),
    "nda_may_retain": (
        "Something may be kept despite the duty to return or destroy",
        "It must be returned or destroyed, and no leave to keep any was found",
        "says whether any may be kept",
    ),
    "nda_no_licence": (
        "The discloser keeps its rights, or grants none",
        "Some right is granted",
        "rules out a licence",
    ),
    "nda_no_solicitation": (
        "Soliciting the discloser's people is restricted",
        "Soliciting is allowed",
        "restricts soliciting",
    ),
    "nda_survival": (
        "Some duties outlast the agreement",
        "The duties end with the agreement",
        "makes duties outlast the agreement",
    ),
}


def answer_nda(flat: FlatText, partly_unread: bool = False) -> tuple[Answer, ...]:
    """Returns an answer to each of `QUESTION_IDS`."""
    passages = cut_passages(flat) if reads_as_nda(flat) else []
    if not passages:
        return tuple(Answer(question, None, working=_NOT_AN_NDA) for question in QUESTION_IDS)
    answers = []
    for question, (reading, chances) in zip(QUESTION_IDS, shipped_nda_model().read(passages), strict=True):
        value = choose_value(chances)
        cited = (passages[each] for each in _evidence(reading, value))
        evidence = tuple(flat.original(each.start, each.end) for each in cited)
        answers.append(_answer(question, value, chances, evidence, partly_unread))
    return tuple(_unless_residuals(each, flat, passages) for each in answers)


def reads_as_nda(flat: FlatText) -> bool:
    """Returns whether the text is about secrecy. The model knows nothing else, and would call it silent."""
    named = any(word in flat.lower[:_OPENING] for word in (*_SECRECY_WORDS, "compet"))
    count = sum(map(flat.lower.count, _SECRECY_WORDS))
    return count * (_SPARSEST_IF_NAMED if named else _SPARSEST) >= len(flat.text)


def choose_value(chances: Floats) -> int:
    """Returns the place in VALUES of the answer to give."""
    best = int(chances.argmax())
    return 1 if best == 0 and chances[0] < chances[1] * _NO_WEIGHT else best


def _unless_residuals(answer: Answer, flat: FlatText, passages: Sequence[NdaPassage]) -> Answer:
    """Returns "no" to limited use where what is remembered may be used. Training has too few such NDAs."""
    if answer.question == "nda_limited_use":
        for each in passages:
            if (found := _RESIDUALS.search(" ".join(each.words))) and not found["denied"]:
                evidence = (flat.original(each.start, each.end), *answer.evidence[:1])
                return Answer(answer.question, "no", SURE, tuple(dict.fromkeys(evidence)), _MEMORY_IS_FREE)
    return answer


def _evidence(reading: Reading, value: int) -> list[int]:
    """Returns the numbers of the passages to cite, best first."""
    either = 1 - reading.chances[:, 2]
    if VALUES[value] == "silent":
        return list(reading.best[:1]) if either[0] >= _NEAR else []
    support = either + reading.chances[:, value]
    order = np.argsort(-support, kind="stable")[:_MOST_PASSAGES]
    return [reading.best[each] for each in order if support[each] >= support[order[0]] / 2]


def _answer(question: str, value: int, chances: Floats, evidence: tuple[Span, ...], unread: bool) -> Answer:
    working, score = _WORKINGS[question][value], round(float(chances[value]), 3)
    if VALUES[value] == "silent":
        if unread:
            return Answer(question, None, 0, evidence, _PARTLY_UNREAD)
        working = f"Nothing was found that {working}" + ". The nearest words are linked" * bool(evidence)
    elif unread:
        working += ". Some of the file was not read, and may say otherwise"
    if score < SURE:
        other = max((each for each in range(len(VALUES)) if each != value), key=lambda each: chances[each])
        working += f". It is a close call: “{VALUES[other]}” is possible"
    return Answer(question, VALUES[value], score, evidence, f"{working}.")
