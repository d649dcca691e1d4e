from types import SimpleNamespace

import numpy as np
import pytest

from reviewer import shipped
from reviewer.cascade import scorer
from reviewer.cascade.known_outputs import answers_as_known
from reviewer.cascade.model import load_model
from reviewer.cascade.scorer import new_session

NETWORKS = sorted(shipped.CLAUSE_MODEL.parent.glob("*/*.onnx"))


def faulty(session, spoil=np.zeros_like):
    def run(names, inputs):
        return [spoil(each) for each in session.run(names, inputs)]

    return SimpleNamespace(run=run, get_inputs=session.get_inputs)


@pytest.mark.parametrize("path", NETWORKS, ids=lambda path: path.name)
def test_every_shipped_network_has_a_stored_answer_that_both_kinds_of_kernel_give(path):
    network = path.read_bytes()
    for plain in (False, True):
        session = scorer.new_session(network, plain)
        assert answers_as_known(session, network)
    for spoil in (np.zeros_like, np.negative, lambda output: output * np.nan):
        assert not answers_as_known(faulty(session, spoil), network)


def test_wrong_kernels_give_way_to_plain_ones_or_else_the_model_is_refused(monkeypatch):
    sound = scorer.open_session(path := shipped.CLAUSE_MODEL / "scorer.onnx")
    monkeypatch.setattr(scorer, "new_session", lambda _, plain: sound if plain else faulty(sound))
    assert scorer.open_session(path) is sound
    monkeypatch.setattr(scorer, "new_session", lambda *given: faulty(new_session(*given)))
    with pytest.raises(scorer.ProcessorUnsupported, match="processor"):
        load_model(shipped.CLAUSE_MODEL)
