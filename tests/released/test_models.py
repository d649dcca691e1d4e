"""Models saved by a release give the answers that they gave then. See make_models.py."""

import json
from pathlib import Path

import pytest

from reviewer.app.models.active_models import read_model_info
from reviewer.app.models.kinds.document_tagger import load as open_tagger
from reviewer.app.models.kinds.generative import load as load_labeller
from reviewer.cascade.model import load_model
from reviewer.cascade.quick import encoder_id, load_quick, read_with
from reviewer.cascade.tagger.model import tags_of
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.data.rows import LabelledText
from tests.cascade.texts import document

MODELS, FORMAT_2 = (Path(__file__).with_name(f"format-{number}") for number in (1, 2))
THEN = {folder: json.loads((folder / "answers.json").read_bytes()) for folder in (MODELS, FORMAT_2)}
NEAR = 0.02  # Processors differ in their int8 and bf16 arithmetic.


def each_saved(*names):
    saved = [(folder, name) for folder in THEN for name in names if name in THEN[folder]]
    assert {name for _, name in saved} == set(names)
    return pytest.mark.parametrize(("folder", "name"), saved, ids=[f"{x.name}/{name}" for x, name in saved])


@each_saved("finder", "published", "quick", "adapter")
def test_it_finds_what_it_found(folder, name):
    contract = document(THEN[folder]["contract"])
    if name in ("finder", "published"):
        scan = load_model(folder / name).scan(contract)
    else:
        encoder = encoder_id(folder / "finder")
        reading = read_with(load_model(folder / "finder"), contract, lambda _: None, map)
        scan = load_quick(folder / "quick", encoder).scan(contract, reading)
        if name == "adapter":
            scan = load_quick(folder / name, encoder).adapt(scan, reading)
    found = {(each.clause, each.start, each.end): each.score for each in scan.findings}
    assert found and found == pytest.approx({tuple(at): score for *at, score in THEN[folder][name]}, abs=NEAR)


KINDS = {
    "finder": "clause-finder",
    "published": "clause-finder",
    "quick": "quick-finder",
    "adapter": "adapter",
    "labeller": "generative",
    "labeller/keywords": "generative",
    "published-labeller": "generative",
    "tagger": "document-tagger",
    "encoder-tagger": "document-tagger",
}


@each_saved(*KINDS)
def test_its_card_gains_its_kind_and_its_examples(folder, name):
    model = read_model_info(folder / name)
    assert model.kind.name == KINDS[name]
    assert model.needs_torch == name.endswith(("labeller", "encoder-tagger"))
    assert model.kind.on_encoder or model.card.trained_on


@each_saved("labeller", "labeller/keywords", "published-labeller")
def test_it_labels_as_it_labelled(folder, name, monkeypatch):
    # One text is a near tie for the published model, whose answers were recorded without bf16.
    monkeypatch.setattr("torch.cpu._is_avx512_bf16_supported", lambda: False)
    answers = load_labeller(folder / name).predict(
        [LabelledText(text, None) for text in THEN[folder]["texts"]]
    )
    for answer, (labels, scores) in zip(answers, THEN[folder][name], strict=True):
        assert list(answer.labels) == labels
        assert answer.scores == pytest.approx(scores, rel=0.25)


@each_saved("tagger", "encoder-tagger")
def test_it_tags_as_it_tagged(folder, name):
    tagger = open_tagger(folder / name)
    for text, (tags, scores) in zip(THEN[folder]["documents"], THEN[folder][name], strict=True):
        given, now = tags_of(tagger, text)
        assert set(given) == set(tags) and now == pytest.approx(scores, abs=NEAR)


@each_saved("language-model")
def test_a_language_model_still_serves_as_a_base(folder, name):
    import torch

    from reviewer.training.papers.lexgpt.classifier import load_generator

    model, _ = load_generator(folder / name)
    logits = model.eval()(torch.arange(8, device=model.device)[None]).logits[0, -1, :8]
    # The loader centres the output layer, which moves every logit alike and changes no probability.
    assert logits.diff().tolist() == pytest.approx(torch.tensor(THEN[folder][name]).diff().tolist(), abs=NEAR)


@pytest.mark.parametrize("folder", THEN, ids=lambda folder: folder.name)
def test_the_encoder_that_lawyers_quick_models_are_built_on_is_still_shipped(folder):
    assert encoder_id(CLAUSE_MODEL) == THEN[folder]["shipped encoder"]
