"""Edits to a contract's answers, parties, name, side and playbook. Nothing here touches the disk."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from reviewer.answers.answer import Party, Span, Value
from reviewer.answers.parties.find import find_parties
from reviewer.answers.playbook import Playbook, playbook_fields
from reviewer.answers.questions import Question
from reviewer.answers.values import parse_value
from reviewer.matter.answering.answer_records import AnswerRecord, record_from
from reviewer.matter.answering.corrected_parties import PARTIES, stored_parties, tidied
from reviewer.matter.answering.shown_answers import ShownAnswer
from reviewer.matter.conclusions import NAME, OUR_PARTY, PLAYBOOK, SUMMARY, answer_to
from reviewer.matter.decisions import Mark, fingerprint, mark_in
from reviewer.matter.edits import Edit, require_scan
from reviewer.matter.records import to_json
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.matter.wording import count


def confirm_answers(reviewed: ReviewedDocument, answers: Sequence[ShownAnswer]) -> Edit:
    what = answers[0].question.label if len(answers) == 1 else count(len(answers), "answer")
    return Edit(f"Confirm {what}", {}, confirmations(reviewed, answers))


def confirm_summary(
    reviewed: ReviewedDocument, answers: Sequence[ShownAnswer], confirmed: bool = True
) -> Edit:
    """Confirms the summary with the answers that were in view, or reopens it and them."""
    if not confirmed:
        # False, unlike no conclusion, also overrules key facts that were all decided in an earlier format.
        mark = False if SUMMARY in reviewed.key_fact_conclusions else None
        return Edit("Reopen the summary", {}, withdrawn_confirmations(reviewed, answers) | {SUMMARY: mark})
    require_scan(reviewed)
    return Edit("Confirm the summary", {}, confirmations(reviewed, answers) | {SUMMARY: True})


def correct_answer(
    reviewed: ReviewedDocument, question: Question, typed: Value, evidence: Sequence[Span] | None = None
) -> Edit:
    """Sets an answer to what was typed or chosen. None is "cannot tell", and no words take it back.

    Without `evidence`, it rests on the same words as before.
    """
    topic = answer_to(question.id)
    if isinstance(typed, str) and not typed.strip():
        return Edit(f"Take back {question.label}", {}, {topic: None})
    value = parse_value(question, typed, reviewed.proposed.parties) if isinstance(typed, str) else typed
    said = (reviewed.key_fact_conclusions | reviewed.conclusions).get(topic)
    old = record_from(said.value) if said else None
    if evidence is None and old and not old.redrafted:
        record = AnswerRecord(value, "corrected", old.rests_on, old.text)
    else:
        if evidence is None:
            evidence = next((x.evidence for x in reviewed.proposed.answers if x.question == question.id), ())
        marks = _marks(reviewed, question, evidence)
        record = AnswerRecord(value, "corrected", marks, fingerprint(reviewed.document.text))
    return Edit(f"Answer {question.label}", {}, {topic: to_json(record)})


def correct_parties(
    reviewed: ReviewedDocument, parties: Sequence[Party] | None, renamed: Mapping[str, str]
) -> Edit:
    """Replaces the list of parties, or with None goes back to those that were read.

    `renamed` gives new names by old. Our side and the settled answers follow a party to its new name, and
    are open again if they name one that has gone.
    """
    shown = reviewed.proposed.parties
    if parties is None:
        listed = find_parties(reviewed.document, reviewed.scan.findings if reviewed.scan else ())
        roles = Counter(party.called for party in listed)
        by_role = {each.called: each.name for each in listed if each.called and roles[each.called] == 1}
        renamed = {old.name: by_role[old.called] for old in shown if old.called in by_role}
    elif (listed := tidied(parties)) == tuple(Party(each.name, each.called) for each in shown):
        return Edit("Correct the parties", {}, {})
    names = {party.name for party in listed}
    new_names = {old.name: renamed.get(old.name, old.name if old.name in names else None) for old in shown}
    changes: dict[str, Any] = {PARTIES: None if parties is None else stored_parties(listed)}
    for topic, said in reviewed.conclusions.items():
        if topic == OUR_PARTY and new_names.get(said.value, said.value) != said.value:
            changes[topic] = new_names[said.value]
        elif topic.startswith(answer_to("")) and isinstance((record := record_from(said.value)).value, tuple):
            value = tuple(new_names.get(name, name) for name in record.value)
            if value != record.value:
                kept = tuple(filter(None, value))
                changes[topic] = to_json(replace(record, value=kept, working="")) if kept == value else None
    return Edit("Correct the parties", {}, changes)


def set_our_party(reviewed: ReviewedDocument, name: str | None) -> Edit:
    """Says which party we act for: "" is none of them, and None leaves it to the matter's names."""
    return Edit("Change who we act for", {}, {OUR_PARTY: name})


def rename_contract(reviewed: ReviewedDocument, name: str) -> Edit:
    return Edit("Rename the contract", {}, {NAME: " ".join(name.split()) or None})


def set_contract_playbook(reviewed: ReviewedDocument, playbook: Playbook | None) -> Edit:
    label = f"Use playbook {playbook.name} here" if playbook else "Use the matter's playbook here"
    return Edit(label, {}, {PLAYBOOK: playbook_fields(playbook) if playbook else None})


def confirmations(reviewed: ReviewedDocument, answers: Iterable[ShownAnswer]) -> dict[str, Any]:
    """Returns the conclusions that confirm proposals just as they were shown. "Cannot tell" stays open."""
    text = fingerprint(reviewed.document.text)
    return {
        answer_to(each.question.id): to_json(
            AnswerRecord(
                each.value, "confirmed", _marks(reviewed, each.question, each.evidence), text, each.working
            )
        )
        for each in answers
        # A correction may have been saved since the proposal was drawn.
        if each.state == "proposed" and _settled_state(reviewed, each.question) != "corrected"
    }


def withdrawn_confirmations(reviewed: ReviewedDocument, answers: Iterable[ShownAnswer]) -> dict[str, Any]:
    """Returns the changes that make confirmed answers proposals again. What the lawyer typed stays."""
    confirmed = (each for each in answers if _settled_state(reviewed, each.question) == "confirmed")
    return dict.fromkeys(answer_to(each.question.id) for each in confirmed)


def _settled_state(reviewed: ReviewedDocument, question: Question) -> str:
    said = reviewed.conclusions.get(answer_to(question.id))
    record = record_from(said.value) if said else None
    return record.state if record and not record.redrafted else ""


def _marks(reviewed: ReviewedDocument, question: Question, evidence: Iterable[Span]) -> tuple[Mark, ...]:
    clause_type = question.types[0] if question.types else ""
    return tuple(mark_in(reviewed.document.text, clause_type, *span) for span in evidence)
