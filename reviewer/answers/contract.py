"""Answers the questions about one contract."""

from collections.abc import Sequence

from reviewer.answers.answer import Answer, ContractAnswers, Party
from reviewer.answers.facts.contract_text import ContractText
from reviewer.answers.facts.key_facts import answer_key_facts
from reviewer.answers.facts.title import find_title
from reviewer.answers.nda.answer import answer_nda
from reviewer.answers.nda.cues import QUESTION_IDS
from reviewer.answers.parties.find import parties_in
from reviewer.answers.positions.mentions import unmentioned_types
from reviewer.answers.questions import QUESTIONS, Question
from reviewer.answers.rights import answer_rights
from reviewer.cascade.findings import Finding
from reviewer.documents.document import Document

# Raise it whenever the same contract and findings would give other answers: matters then make them again.
ANSWERS_VERSION = 5


def answer_contract(
    document: Document,
    findings: Sequence[Finding],
    questions: Sequence[Question] = (),
    parties: tuple[Party, ...] | None = None,
) -> ContractAnswers:
    """Returns the title, the parties, and one answer for each of `QUESTIONS` and then of `questions`.

    Pass all the candidates, and not only those that the slider shows. `parties`, if given, take the
    place of those that would be read.
    """
    contract = ContractText(document.text, findings)
    title = find_title(contract)
    if parties is None:
        parties = parties_in(contract.flat, contract.preamble, findings)
    answers = (*answer_key_facts(contract, title), *answer_rights(document, findings, parties))
    if any(question.id in QUESTION_IDS for question in questions):
        answers += answer_nda(contract.flat, document.unread)
    found = {answer.question: answer for answer in answers}
    asked = dict.fromkeys(question.id for question in (*QUESTIONS, *questions))
    in_order = tuple(found.get(id) or Answer(id, None) for id in asked)
    return ContractAnswers(title, parties, in_order, unmentioned_types(document.text))
