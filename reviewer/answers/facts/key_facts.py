"""Answers the questions about a contract's dates, term and law."""

from collections.abc import Iterator

from reviewer.answers.answer import Answer
from reviewer.answers.facts.contract_text import ContractText, confidence
from reviewer.answers.facts.date_phrases import DateResolver, WorkedDate
from reviewer.answers.facts.expiry import first_term, term_clauses
from reviewer.answers.facts.law import answer_law
from reviewer.answers.facts.renewal import answer_renewal
from reviewer.answers.facts.start_dates import agreement_date, effective_date
from reviewer.answers.facts.title import document_relation


def answer_key_facts(contract: ContractText, title: str) -> Iterator[Answer]:
    """Yields the answers, each of which may build on those before it."""
    dates = DateResolver(contract, amendment=document_relation(title) == "amendment")
    clauses = term_clauses(contract)
    dates.own = agreement_date(dates)
    yield _dated(contract, "agreement_date", dates.own, "No date of its own was found.")
    dates.effective = effective_date(dates, clauses)
    yield _dated(
        contract, "effective_date", dates.effective, "No words were found that say when it takes effect."
    )
    term = first_term(dates, clauses)
    yield contract.answer("expiry_date", term.value, confidence(term.support), term.spans, term.working)
    yield from answer_renewal(contract, term.length)
    yield answer_law(contract)


def _dated(contract: ContractText, question: str, found: WorkedDate | None, otherwise: str) -> Answer:
    found = found or WorkedDate(None, otherwise)
    value = found.day.isoformat() if found.day else None
    return contract.answer(question, value, confidence(found.support), found.spans, found.working)
