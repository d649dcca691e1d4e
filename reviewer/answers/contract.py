"""Answers the questions about one contract."""

from collections.abc import Sequence

from reviewer.answers.answer import Answer, ContractAnswers, ScoredSpan
from reviewer.answers.parties.find import find_parties
from reviewer.answers.questions import QUESTIONS, Question
from reviewer.documents.document import Document

# Raise it whenever the same contract and findings would give other answers: matters then make them again.
ANSWERS_VERSION = 1


def answer_contract(
    document: Document, findings: Sequence[ScoredSpan], questions: Sequence[Question] = ()
) -> ContractAnswers:
    """Returns the title, the parties, and one answer for each of `QUESTIONS` and then of `questions`.

    Pass all the candidates, and not only those that the slider shows.
    """
    parties = find_parties(document, findings)
    found: dict[str, Answer] = {}
    asked = dict.fromkeys(question.id for question in (*QUESTIONS, *questions))
    return ContractAnswers("", parties, tuple(found.get(id) or Answer(id, None) for id in asked))
