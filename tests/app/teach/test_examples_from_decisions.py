"""What decisions teach."""

from dataclasses import replace

from reviewer.answers.playbook import Playbook
from reviewer.app.teach.examples_from_decisions import (
    ContractExamples,
    MatterExamples,
    as_examples,
    as_rows,
    span_labels_in,
)
from reviewer.cascade.findings import Finding, Scan
from reviewer.documents.text.plain import read_plain
from reviewer.matter import edits
from reviewer.matter.conclusions import REVIEWED, SUMMARY, Conclusion
from reviewer.matter.storage.document_store import ReviewedDocument
from tests.papers import CLAUSES, NOTICES, agreement

DOCUMENT = read_plain(agreement(0).encode())


def span(words):
    return DOCUMENT.text.index(words), DOCUMENT.text.index(words) + len(words)


LAW, PAYMENT, STAFF = (span(CLAUSES[name][0]) for name in ("Law", "Payment", "Staff"))


def reviewed(*states, sources=()):
    """The model proposed Law on the right words and on the wrong ones, and Fees once."""
    proposals = (("Law", LAW), ("Law", STAFF), ("Fees", PAYMENT))
    scan = Scan(tuple(Finding(name, *where, 0.9, 60) for name, where in proposals), sources=sources)
    result = ReviewedDocument("hash", DOCUMENT, scan, "model")
    for (name, (start, end)), state in zip(proposals, states, strict=False):
        result = result.with_decisions(edits.decide(result, [f"model/{name}/{start}/{end}"], state).decisions)
    return result


def marks(contract):
    return MatterExamples((ContractExamples("a.txt", DOCUMENT, span_labels_in(contract, 90), "hash"),))


def test_undecided_text_in_a_half_reviewed_contract_is_no_negative():
    half = marks(reviewed("accepted", "rejected"))
    [example] = as_examples(half)
    unsure = [(mark.start, mark.end) for mark in example.unsure]
    assert example.judged == {"Law"}
    assert span(NOTICES) in unsure and PAYMENT in unsure and STAFF not in unsure
    assert [(row.text, row.labels) for row in as_rows(half)] == [
        (CLAUSES["Law"][0], ("Law",)),
        (CLAUSES["Staff"][0], ()),
    ]


def test_in_a_finished_contract_unmarked_text_is_a_negative_and_flagged_text_is_not():
    finished = marks(reviewed("accepted", "flagged", "accepted"))
    [example] = as_examples(finished)
    assert [(mark.start, mark.end) for mark in example.unsure] == [STAFF]
    labels = {row.text: row.labels for row in as_rows(finished)}
    assert labels[NOTICES] == () and CLAUSES["Staff"][0] not in labels


def test_a_type_taught_after_a_contract_was_signed_off_was_not_looked_for_there():
    contract = reviewed("accepted", "rejected", sources=(("Fees", "later"), ("Breach", "later")))
    contract = replace(
        contract, conclusions={REVIEWED: Conclusion({"setting": 90, "checklist": ""}, "alex", "")}
    )
    assert {name for name, said in span_labels_in(contract, 90).items() if said.complete} == {"Law"}


def test_a_type_left_unticked_or_dismissed_teaches_nothing_either_way():
    contract = reviewed("accepted", "rejected", "accepted")
    key = "model/Law/{}/{}".format(*STAFF)
    contract = contract.with_decisions({key: replace(contract.decisions[key], deliberate=False)})
    law = span_labels_in(contract, 90)["Law"]
    assert (law.accepted, law.rejected, law.unsure, law.complete) == ((LAW,), (), (STAFF,), True)
    assert CLAUSES["Staff"][0] not in [row.text for row in as_rows(marks(contract))]


def test_a_type_outside_the_playbook_was_not_looked_for():
    contract, playbook = reviewed("accepted", "rejected"), Playbook("Law only", types={"Law": ""})
    mark = edits.mark_reviewed(contract, 50, playbook).conclusions[REVIEWED]
    assert not any(said.complete for said in span_labels_in(contract, 90, playbook).values())
    for topic, value in ((SUMMARY, True), (REVIEWED, mark)):
        each = replace(contract, conclusions={topic: Conclusion(value, "alex", "")})
        assert {name for name, said in span_labels_in(each, 90, playbook).items() if said.complete} == {"Law"}


def test_changing_a_type_rejects_the_one_proposed():
    contract = reviewed("undecided", "accepted")
    change = edits.change_type(contract, "model/Law/{}/{}".format(*STAFF), "Staff")
    said = span_labels_in(contract.with_decisions(change.decisions), 90)
    assert (said["Law"].rejected, said["Staff"].accepted) == ((STAFF,), (STAFF,))


def test_a_model_that_keeps_words_is_not_taught_from_protected_files():
    [plain] = marks(reviewed("accepted")).contracts
    secret = replace(plain, document=replace(DOCUMENT, protected=True))
    kept = MatterExamples((plain, secret), locked=1).without_protected()
    assert kept.contracts == (plain,)
    assert "2 protected files" in kept.notes[0]
