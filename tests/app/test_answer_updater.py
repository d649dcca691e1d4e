"""Proposed answers follow the decisions in the background."""

import threading

from reviewer.answers.answer import Answer, ContractAnswers
from reviewer.app.events import Crashed, FileShown
from reviewer.matter import edits, file_entry
from reviewer.matter.answering import proposed_answers
from reviewer.matter.storage import document_store
from tests.app import test_review
from tests.app.test_review import WAIT, write

window = test_review.window


def answered(window, value):
    def has_it(event):
        sheet = event.contract and event.contract.sheet
        return sheet and not sheet.pending and sheet.values["governing_law"] == value

    return window.wait(FileShown, has_it).contract


def count_findings(_, findings, *rest):
    return ContractAnswers(answers=(Answer("governing_law", f"{len(findings)} found"),))


def test_a_decision_is_saved_without_waiting_for_the_answers_that_it_changes(window, tmp_path, monkeypatch):
    go = threading.Event()
    monkeypatch.setattr(proposed_answers, "answer_contract", count_findings)
    [file] = window.add(write(tmp_path, "a.txt"))
    window.review.show(file)
    [law] = answered(window, "1 found").highlights
    monkeypatch.setattr(
        proposed_answers, "answer_contract", lambda *given: go.wait(WAIT) and count_findings(*given)
    )
    window.review.edit(file, edits.decide, [law.key], "rejected").result(WAIT)
    assert window.review.file(file).answers_stale
    window.review.undo().result(WAIT)
    window.review.redo().result(WAIT)
    go.set()
    assert not answered(window, "0 found").file.answers_stale


def test_a_new_version_of_the_answers_makes_them_again_without_a_scan(window, tmp_path, monkeypatch):
    [file] = window.add(write(tmp_path, "a.txt"))
    window.finish()
    window.close()
    monkeypatch.setattr(proposed_answers, "answer_contract", count_findings)
    for module in (proposed_answers, file_entry, document_store):
        monkeypatch.setattr(module, "ANSWERS_VERSION", -1)
    window.open().show(file)
    assert not answered(window, "1 found").file.answers_stale and len(window.model.scanned) == 1


def test_a_matter_that_cannot_be_saved_still_shows_fresh_answers(window, tmp_path, monkeypatch):
    [file] = window.add(write(tmp_path, "a.txt"))
    window.finish()
    monkeypatch.setattr(proposed_answers, "answer_contract", count_findings)
    for module in (proposed_answers, file_entry, document_store):
        monkeypatch.setattr(module, "ANSWERS_VERSION", -1)
    window.review.ask(lambda matter: matter._database.run("PRAGMA query_only = ON")).result(WAIT)
    window.review.ask(lambda matter: matter.file_list.refresh([file])).result(WAIT)
    window.review.show(file)
    assert answered(window, "1 found").file.answers_stale


def test_a_bug_in_the_answers_is_reported_and_loses_no_scan(window, tmp_path, monkeypatch):
    monkeypatch.setattr(proposed_answers, "answer_contract", lambda *_: 1 / 0)
    [file] = window.add(write(tmp_path, "a.txt"))
    assert len(window.show(file).highlights) == 1
    [crash] = [event for event in window.heard if isinstance(event, Crashed)]
    window.heard.remove(crash)
