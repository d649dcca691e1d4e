"""One contract under the matter's setup: its playbook, its answers, and the amendments to its term."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from reviewer.answers.answer import ContractAnswers, Party
from reviewer.answers.playbook import (
    Playbook,
    for_supplement,
    is_supplement,
    playbook_for_kind,
    playbook_from,
    with_taught_types,
)
from reviewer.answers.questions import QUESTIONS
from reviewer.documents.kinds import MAIL_SUFFIXES
from reviewer.matter.answering.shown_answers import AnswerSheet, ShownAnswer
from reviewer.matter.conclusions import PLAYBOOK, Conclusions
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.setup import MatterSetup
from reviewer.matter.storage.document_store import ReviewedDocument, waits_for_ocr

_TERM_QUESTIONS = ("expiry_date", "renews_automatically", "renewal_term", "renewal_notice")


@dataclass(frozen=True)
class AmendedTerm:
    file: FileEntry  # The amendment.
    answer: ShownAnswer


def playbook_of(file: FileEntry, setup: MatterSetup) -> Playbook:
    """Returns the contract's own playbook, or else the matter's, or else the one for its kind."""
    chosen = _chosen_playbook(file, setup)
    chosen = with_taught_types(chosen, file.taught) if file.taught else chosen
    return chosen if _stands_alone(file, setup) else for_supplement(chosen)


def _stands_alone(file: FileEntry, setup: MatterSetup) -> bool:
    """Returns whether a contract should hold all its own terms. The lawyer's word comes before its kind."""
    if PLAYBOOK in file.conclusions:
        return True
    if link := setup.families.get(file.id):
        return link.base is None
    is_email = file.name[-4:].lower() in MAIL_SUFFIXES
    return not is_email and not _is_supplement(tuple(tag.name for tag in file.tags))


def _chosen_playbook(file: FileEntry, setup: MatterSetup) -> Playbook:
    if own := file.conclusions.get(PLAYBOOK):
        return _playbook_in(json.dumps(own.value))
    if setup.playbook:
        return setup.playbook
    built_in = _playbook_for_tags(tuple(tag.name for tag in file.tags))
    return setup.edited_playbooks.get(built_in.name, built_in)


def parties_of(file: FileEntry) -> tuple[Party, ...]:
    """Returns a contract's parties from the grid's cache."""
    return file.grid_cache.proposed.parties if file.grid_cache else ()


def answer_sheet(file: FileEntry, setup: MatterSetup) -> AnswerSheet:
    """Returns a contract's answers from the grid's cache, without loading its document."""
    key = setup, date.today()
    if not (sheet := file.sheets.get(key)):
        proposed = file.grid_cache.proposed if file.grid_cache else ContractAnswers()
        sheet = _sheet(
            proposed,
            file.all_conclusions,
            setup,
            playbook_of(file, setup),
            file.answers_stale or file.pending,
            None,
        )
        file.sheets.clear()
        file.sheets[key] = sheet
    return sheet


def answer_sheet_of(reviewed: ReviewedDocument, setup: MatterSetup, playbook: Playbook) -> AnswerSheet:
    """Returns the answers of a document that is loaded."""
    conclusions = reviewed.key_fact_conclusions | reviewed.conclusions
    text = reviewed.document.text
    return _sheet(
        reviewed.proposed,
        conclusions,
        setup,
        playbook,
        reviewed.answers_stale or waits_for_ocr(reviewed.document),
        text,
    )


def amended_terms(
    file: FileEntry, files: Mapping[int, FileEntry], setup: MatterSetup
) -> tuple[AmendedTerm, ...]:
    """Returns what the lawyer has confirmed about the term in each of a contract's amendments."""
    amendments = (files[each] for each in sorted(setup.amendments_to(file.id)) if each in files)
    return tuple(
        AmendedTerm(amendment, answer)
        for amendment in amendments
        for answer in answer_sheet(amendment, setup).answers.values()
        if answer.question.id in _TERM_QUESTIONS and answer.settled and answer.value is not None
    )


def _sheet(
    proposed: ContractAnswers,
    conclusions: Conclusions,
    setup: MatterSetup,
    playbook: Playbook,
    pending: bool,
    text: str | None,
) -> AnswerSheet:
    questions = (*QUESTIONS, *playbook.questions, *setup.questions)
    as_of = setup.as_of or date.today()
    return AnswerSheet(
        proposed, conclusions, questions, setup.acting_for, playbook.role, as_of, pending, text
    )


# Thousands of rows ask for the same few playbooks.
_playbook_for_tags = lru_cache(maxsize=1024)(playbook_for_kind)
_is_supplement = lru_cache(maxsize=1024)(is_supplement)


@lru_cache(maxsize=64)
def _playbook_in(fields: str) -> Playbook:
    return playbook_from(json.loads(fields))
