"""The shipped model's answers about a fictional NDA."""

import gzip
import json
import textwrap

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.answers.contract import answer_contract
from reviewer.answers.nda.answer import choose_value
from reviewer.answers.nda.cues import QUESTION_IDS
from reviewer.answers.nda.model import VALUES, load_nda_model
from reviewer.answers.nda.passages import cut_passages
from reviewer.answers.phrases.flat_text import FlatText
from reviewer.answers.playbook import find_playbook
from reviewer.cascade.catalogue import catalogue
from reviewer.documents.document import Document
from reviewer.training.nda import fit
from reviewer.training.nda.examples import read_examples
from reviewer.training.nda.train import train_nda_model
from tests.answers.nda.made_up import PARTS, nda_text

PLAYBOOK = find_playbook("nda-recipient")


def answered(text, **fields):
    answers = answer_contract(Document("txt", text, **fields), (), PLAYBOOK.questions).answers
    return {each.question[4:]: each for each in answers if each.question in QUESTION_IDS}


def values(text):
    return {question: answer.value for question, answer in answered(text).items()}


def test_the_playbook_asks_the_models_questions_on_types_that_exist():
    assert sorted(each.id for each in PLAYBOOK.questions) == sorted(QUESTION_IDS)
    assert all(each.choices == VALUES and set(each.types) <= set(catalogue()) for each in PLAYBOOK.questions)
    assert not set(answer_contract(Document("txt", nda_text()), ()).values) & set(QUESTION_IDS)


def test_a_plain_nda_is_answered_with_its_words():
    text = nda_text()
    answers = answered(text)
    noes = {"must_be_marked", "technical_only", "may_copy", "may_retain"}
    silent = {"agreement_confidential", "no_solicitation"}
    for question, answer in answers.items():
        assert answer.value == ("no" if question in noes else "silent" if question in silent else "yes"), (
            question
        )
        assert answer.working and (answer.evidence or question in silent)
    for question, words in (("independent_development", "(c) is independently"), ("may_copy", "(b) copy or")):
        assert text[slice(*answers[question].evidence[0])].startswith(words)


@pytest.mark.parametrize(
    ("part", "words", "question", "value"),
    [
        ("compelled", "", "notice_if_compelled", "silent"),
        ("exceptions", "", "independent_development", "silent"),
        (
            "sharing",
            "The Receiving Party shall not disclose Confidential Information to any third party without "
            "consent, and shall restrict it to its employees who need to know it.",
            "share_with_advisers",
            "no",
        ),
        (
            "return",
            PARTS["return"].replace("and shall not retain any", "but may retain one copy"),
            "may_retain",
            "yes",
        ),
        (
            "copies",
            "The Receiving Party shall not copy Confidential Information except as needed for the Purpose.",
            "may_copy",
            "yes",
        ),
        ("copies", "Either party is free to use Residuals for any purpose.", "limited_use", "no"),
        ("copies", "The Receiving Party shall not be free to use Residuals.", "limited_use", "yes"),
        ("copies", "Neither party may use what is kept in unaided memory.", "limited_use", "yes"),
    ],
)
def test_an_answer_follows_its_clause(part, words, question, value):
    assert values(nda_text(**{part: words}))[question] == value


def test_line_breaks_and_ligatures_change_nothing():
    wrapped = textwrap.fill(" ".join(nda_text().split()), 60).replace("fi", "ﬁ")
    assert values(wrapped) == values(nda_text())


def test_text_that_was_not_read_is_never_silent():
    answers = answered(nda_text(), unread=True)
    assert answers["no_solicitation"].value is None and "not read" in answers["no_solicitation"].working
    assert answers["may_copy"].value == "no" and "not read" in answers["may_copy"].working
    assert "silent" not in {each.value for each in answers.values()}


@pytest.mark.parametrize(
    "text",
    ["", "The tenant shall pay the rent. " * 40, "Der Empfänger hält alle Informationen geheim. " * 40],
)
def test_other_paper_cannot_be_told(text):
    assert {(each.value, each.working) for each in answered(text).values()} == {
        (None, "It does not read as an NDA in English.")
    }


def test_yes_needs_a_clear_lead_over_no():
    assert [VALUES[choose_value(np.array(each))] for each in ([0.5, 0.4, 0.1], [0.7, 0.2, 0.1])] == [
        "no",
        "yes",
    ]


def test_a_list_item_has_its_lead_in():
    passages = cut_passages(FlatText("You shall not: (a) copy it; or (b) sell it. All else is free."))
    assert [(" ".join(each.lead_in), each.words[0]) for each in passages[1:3]] == [
        ("you shall not", "copy"),
        ("you shall not", "sell"),
    ]
    assert "not" not in passages[3].lead_in


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Confidential", "(a)", "; or", ":", ".", "\n\n", "ﬁ", "İ", "copy", "1.2"])))
def test_evidence_lies_within_the_text(pieces):
    text = " ".join(pieces)
    assert all(0 <= start < end <= len(text) for x in answered(text).values() for start, end in x.evidence)


def test_a_trained_model_learns_its_labels_and_survives_saving(tmp_path, monkeypatch):
    monkeypatch.setattr(fit, "_TREES", 3)
    rows = [
        {"document": number, "question": question, "value": value, "evidence": evidence}
        for number in range(20)
        for question in QUESTION_IDS
        for value, evidence in [("yes", PARTS["use"]) if number % 2 else ("no", PARTS["licence"])]
    ]
    answers = {question: {"spans": []} for question in QUESTION_IDS}
    texts = [{"document": x, "exact": True, "text": PARTS["law"], "answers": answers} for x in range(10)]
    for name, lines in (("train-evidence", rows), ("train-texts", texts)):
        (tmp_path / f"{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, lines)).encode()))
    train_nda_model(read_examples(tmp_path)).save(tmp_path / "weights.npz")
    model = load_nda_model(tmp_path / "weights.npz")
    for part, value in (("use", 0), ("licence", 1)):
        assert {chances.argmax() for _, chances in model.read(cut_passages(FlatText(PARTS[part])))} == {value}
