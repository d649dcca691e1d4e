from types import SimpleNamespace

import pytest

from reviewer.cascade.findings import Finding
from reviewer.cascade.model import load_model
from reviewer.documents.document import Document
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.data.marked_contracts import MarkedContract, MarkedSpan, read_examples
from reviewer.training.finder.cuad_metric import cuad_scores
from reviewer.training.finder.metrics import score_scans

TEXT = "Acme Ltd of Leeds in England sells. Fees are due. Law is English. Fees are due."


def scores(clause, marked, found):
    marks = tuple(MarkedSpan(clause, start, end) for start, end in marked)
    contract = MarkedContract("a", Document("txt", TEXT), marks, frozenset({clause}))
    scan = SimpleNamespace(findings=[Finding(clause, start, end, score, 50) for start, end, score in found])
    return cuad_scores([contract], [scan], [clause])


def test_a_false_alarm_between_two_hits_counts_once_however_often_it_is_repeated():
    found = [(0, 35, 0.905), (36, 49, 0.705), (66, 79, 0.605), (50, 65, 0.505)]
    expected = {"aupr": 1 / 2 + 1 / 3, "p80": 2 / 3, "p90": 2 / 3}
    assert scores("Other", [(0, 35), (50, 65)], found) == pytest.approx(expected)


def test_only_a_party_is_found_by_a_long_passage_that_holds_it():
    assert scores("Parties", [(0, 8)], [(0, 35, 0.9)])["aupr"] == 1
    assert scores("Other", [(0, 8)], [(0, 35, 0.9)])["aupr"] == 0
    assert scores("Parties", [(0, 8)], []) == {"aupr": 0, "p80": 0, "p90": 0}


def test_the_shipped_model_keeps_its_accuracy_on_cuad_validation(data):
    examples, model = read_examples(data / "cuad" / "validation.json.gz")[::4], load_model(CLAUSE_MODEL)
    assert not {example.fingerprint for example in examples} & set(model.card.trained_on)
    result = score_scans(examples, [model.scan(x.document) for x in examples], sorted(examples[0].judged))
    assert result["aupr"] >= 0.78
    assert result["slider"]["90"]["recall"] >= 0.89
