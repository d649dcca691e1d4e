import json
import shutil
from dataclasses import replace
from functools import partial

import pytest

from reviewer.app.models.finder_evaluation import evaluate
from reviewer.app.teach.train_from_files import train_from_files
from reviewer.cascade.model import load_model
from reviewer.errors import Cancelled, UserError
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.common.checkpoints import Checkpoint
from reviewer.training.data.marked_contracts import read_examples
from reviewer.training.finder.recipe import EncoderRecipe, FinderRecipe
from reviewer.training.finder.train import FinderTraining
from tests.cascade.texts import document
from tests.papers import CLAUSES, PROVIDERS, agreement, write_cuad


def write_marked(path, numbers):
    marked = {}
    for number in numbers:
        paper = number % len(PROVIDERS)
        quotes = {"Provider": f"{PROVIDERS[paper]} Ltd", "Data breach": CLAUSES["Data breach"][paper]}
        marked[number] = f"{agreement(paper)}\nThis is copy {number}.", quotes
    return write_cuad(path, marked)


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """The shipped model's own recipe in small: cross-fitted, with teachers."""
    import torch
    from transformers import BertConfig, BertModel

    torch.set_num_threads(1)
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("clause finder")
    base = folder / "base"
    shape = BertConfig(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32)
    BertModel(shape).save_pretrained(base)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(CLAUSE_MODEL / name, base)
    course = {"epochs": 25, "rate": 0.02, "batch": 4}
    teacher = str(shutil.copytree(base, folder / "teacher"))
    recipe = {"folds": 2, "cross_fit": True, "course": course, "teacher": teacher, "teacher_course": course}
    recipe |= {"low_lift": 0.5, "length_penalty": 0.5, "split_at_footers": True}
    (folder / "recipe.json").write_text(json.dumps(recipe))
    data = write_marked(folder / "train.json", range(12))
    train_from_files("clause-finder", [data], folder / "model", str(base), folder / "recipe.json", print)
    return folder


def test_a_taught_model_finds_its_types(taught):
    model, text = load_model(taught / "model"), agreement(2)
    assert {kind.name: kind.grain for kind in model.card.types} == {
        "Provider": "words",
        "Data breach": "sentences",
    }
    assert (model.settings.length_penalty, model.settings.split_at_footers) == (0.5, True)
    best = {
        f.clause: text[f.start : f.end]
        for f in sorted(model.scan(document(text)).findings, key=lambda f: f.score)
    }
    assert best["Data breach"] == CLAUSES["Data breach"][2]
    assert sorted(path.name for path in taught.glob("model*")) == ["model"]


def test_no_score_is_given_on_contracts_it_was_taught_on(taught):
    with pytest.raises(UserError, match="taught on every one"):
        evaluate(taught / "train.json", taught / "model", print)
    scores = evaluate(write_marked(taught / "mixed.json", range(9, 15)), taught / "model", print)
    assert scores["contracts"] == 3
    assert scores["types"]["Data breach"]["aupr_strict"] == 1


def test_nor_on_those_that_its_base_was_taught_on(taught, tmp_path):
    (tmp_path / "recipe.json").write_text(json.dumps({"folds": 2, "course": {"epochs": 1}}))
    data = write_marked(tmp_path / "more.json", range(12, 18))
    train_from_files(
        "clause-finder", [data], tmp_path / "model", str(taught / "model"), tmp_path / "recipe.json", print
    )
    with pytest.raises(UserError, match="taught on every one"):
        evaluate(taught / "train.json", tmp_path / "model", print)


def test_an_interrupted_network_resumes_from_its_checkpoint(taught, tmp_path, monkeypatch):
    monkeypatch.setattr("reviewer.training.finder.train.Checkpoint", partial(Checkpoint, seconds=0))
    recipe = FinderRecipe(folds=2, course=EncoderRecipe(epochs=4))
    examples, shares = read_examples(taught / "train.json"), []

    def stop_half_way(doing, done):
        if doing.startswith("Learning clauses") and done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        FinderTraining(examples, recipe, taught / "base", None, tmp_path, stop_half_way).network(0)
    FinderTraining(
        examples, recipe, taught / "base", None, tmp_path, lambda _, at: shares.append(at)
    ).network(0)
    assert min(shares) > 0.5


def test_focused_training_keeps_the_lowest_layers_and_ends_from_the_folds_mean(taught, tmp_path):
    from safetensors.numpy import load_file

    examples, recipe = read_examples(taught / "train.json"), FinderRecipe(course=EncoderRecipe(1, rate=0.01))
    job = FinderTraining(examples, recipe, taught / "model", None, tmp_path, lambda *_: None)
    folds = [load_file(job.network(fold) / "model.safetensors") for fold in range(3)]
    job.recipe = replace(job.recipe, course=EncoderRecipe(1, rate=1e-9))
    base, last = (load_file(folder / "model.safetensors") for folder in (taught / "model", job.network(-1)))
    low, high = "embeddings.word_embeddings.weight", "encoder.layer.0.output.dense.weight"
    assert (folds[0][low] == base[low]).all() and (folds[0][high] != folds[1][high]).any()
    assert last[high] == pytest.approx(sum(each[high].astype(float) for each in folds) / 3, abs=1e-3)


def test_a_window_longer_than_the_encoder_reads_is_refused(taught, tmp_path):
    examples, recipe = read_examples(taught / "train.json"), FinderRecipe(folds=2, window=513)
    with pytest.raises(UserError, match="“window” must be at most 512"):
        FinderTraining(examples, recipe, taught / "base", None, tmp_path, print).network(0)


def test_too_few_contracts_and_misplaced_marks_are_refused(taught, tmp_path):
    few = write_marked(tmp_path / "few.json", range(3))
    with pytest.raises(UserError, match="at least 10 different contracts"):
        train_from_files("clause-finder", [few], tmp_path / "model", str(taught / "base"), None, print)
    few.write_text(few.read_text().replace("SERVICES AGREEMENT", "AGREEMENT"))
    with pytest.raises(UserError, match="does not match the text"):
        train_from_files("clause-finder", [few], tmp_path / "model", str(taught / "base"), None, print)
    assert [path.name for path in tmp_path.iterdir()] == ["few.json"]
