import numpy as np
import pytest

from reviewer.cascade.candidates import propose
from reviewer.cascade.chunks import split_into_chunks
from reviewer.cascade.evidence import Evidence
from reviewer.cascade.tokens import tokenise
from tests.cascade.texts import document

SENTENCES = "Supplier shall insure the goods. It shall name Buyer as “loss payee.” It shall pay the premiums."
LIST = "Supplier shall insure:\n\n(a) the goods;\n\n(b) the premises."


@pytest.mark.parametrize(
    ("words", "join", "spans"),
    [
        (SENTENCES, 0.8, [(0, 0), (1, 1), (2, 2)]),
        (SENTENCES, 0.95, [(0, 2)]),
        (LIST, 0.5, [(0, 2)]),
        (LIST.replace("the", "all the other" * 50), 0.5, [(0, 1), (2, 2)]),
        (LIST, 0.1, [(0, 0), (1, 1), (2, 2)]),
    ],
)
def test_a_finding_runs_on_through_a_list_more_readily_than_past_a_full_stop(model, words, join, spans):
    text = tokenise(split_into_chunks(document(words)), model.tokenizer)
    logits = np.tile(np.float32([2, np.log(join / (1 - join))]), (len(text.chunks), 1))
    evidence = Evidence(logits, np.ones(len(logits), bool), logits, np.zeros((0, 0), np.float32))
    found = propose(text, evidence, ["sentences"], model.tokenizer)
    assert sorted((each.first, each.last) for each in found) == spans
