from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.answers.asking.ask import answer_question
from reviewer.answers.asking.embedding import embed_document, unpack_embedding
from reviewer.answers.asking.everyday_words import with_drafters_words
from reviewer.answers.asking.free_questions import is_free_question, is_question
from reviewer.answers.asking.passages import LONGEST_PASSAGE, quotable_passages
from reviewer.answers.playbook import builtin_playbooks
from reviewer.documents.document import Document
from reviewer.documents.structure.sections import find_sections
from reviewer.errors import Cancelled, UserError
from tests.answers.asking.contracts import SUPPLY


def document_of(text):
    return Document("txt", text, find_sections(text))


@pytest.fixture(scope="module")
def ask():
    document = document_of(SUPPLY)
    embedding = unpack_embedding(embed_document(document).pack())
    return lambda question: answer_question(document, embedding, question)


@pytest.mark.parametrize(
    ("question", "section"),
    [
        ("Who pays for shipping?", "1. Delivery"),
        ("What if the Customer is late paying the Supplier?", "2. Payment"),
        ("can we put out a press release", "3. Publicity"),
        ("Which \ud800 court hears a dispute?", "4. Governing Law"),
    ],
)
def test_a_question_in_other_words_is_answered_by_quoting_its_section(ask, question, section):
    answer = ask(question)
    assert (answer.question, answer.value, len(answer.evidence)) == (question, None, 3)
    assert SUPPLY[slice(*answer.evidence[0])].startswith(section)


def test_everyday_words_are_followed_by_a_drafters():
    assert with_drafters_words("Who Foots the bill if they're poaching?") == (
        "Who Foots the bill (bear the costs and expenses) if they're poaching (solicit, hire)?"
    )


def test_a_quote_runs_on_within_its_section_and_no_words_are_quoted_twice():
    more = "It shall keep a written record of what it has done, and show that on request. " * 7
    duties = f"(a) The Supplier shall pack the Products in crates. {more}\n\n(b) It shall label them. {more}"
    document = document_of(f"{SUPPLY}\n5. Duties\n\n{duties}")
    assert document.text[quotable_passages(document)[-1].start :].startswith("(b)")
    spans = answer_question(document, embed_document(document), "Who packs the crates?").evidence
    best = document.text[slice(*spans[0])]
    assert best.startswith("5. Duties") and "label" in best and len(best) <= LONGEST_PASSAGE
    assert all(before[1] <= after[0] for before, after in pairwise(sorted(spans)))


def test_it_says_when_nothing_comes_near(ask):
    answer = ask("Which planet has the most moons?")
    assert (answer.evidence, answer.score) == ((), 0) and answer.working.startswith("Nothing")


def test_signs_alone_are_refused_and_an_empty_text_has_no_answer(ask):
    with pytest.raises(UserError, match="in words"):
        ask("??")
    empty = document_of(" ")
    embedding = unpack_embedding(embed_document(empty).pack())
    assert answer_question(empty, embedding, "Who pays?").evidence == ()
    assert embedding.passages_at(np.array([0])).tolist() == [-1]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["\n\n", "2. Fees. ", "It pays. ", "a, " * 90, "x" * 700, "(a) b; ", " "])))
def test_passages_are_short_and_hold_every_word_once(pieces):
    text = "".join(pieces)
    passages = quotable_passages(document_of(text))
    assert all(0 < each.end - each.start <= LONGEST_PASSAGE for each in passages)
    kept = "".join(text[start:end] for each in passages for start, end in each.sentences)
    assert "".join(kept.split()) == "".join(text.split())


def test_a_question_is_told_from_a_search():
    assert all(map(is_question, ["Shipping?", "who pays for shipping", "Can we assign it"]))
    assert not any(map(is_question, ["may not assign", '"who pays?"', "is not assignable", "when due"]))


def test_no_built_in_playbook_makes_a_plain_scan_embed():
    assert not any(is_free_question(x) for playbook in builtin_playbooks() for x in playbook.questions)


def test_a_stopped_embedding_is_taken_up_on_two_threads_with_the_same_result():
    document, known = document_of(SUPPLY), {}

    def stop_once_begun():
        if known:
            raise Cancelled

    with pytest.raises(Cancelled):
        embed_document(document, stop_once_begun, known=known)
    begun = dict(known)
    assert embed_document(document, threads=2, known=known).pack() == embed_document(document).pack()
    assert len(known) > len(begun) and all(known[text] is vector for text, vector in begun.items())
