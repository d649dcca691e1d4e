"""The checks that every kind of model must pass."""

import json
import shutil
from contextlib import closing
from dataclasses import dataclass

import pytest

from reviewer.app.models import model_archive
from reviewer.app.models.active_models import read_model_info
from reviewer.app.models.kinds.interface import TrainingJob
from reviewer.app.models.kinds.table import KINDS
from reviewer.app.scanning.pipeline import Pipeline
from reviewer.app.teach.training_plan import saved_plan
from reviewer.cascade.card import CARD_FILE, FORMAT
from reviewer.cli import main
from reviewer.errors import UserError
from reviewer.shipped import CLAUSE_MODEL
from tests.papers import BREACH, agreement, write_cuad
from tests.tagged import tagged_rows
from tests.training.tiny import one_label_rows, tiny_base


def contracts(path, seed):
    marked = {n: (f"{agreement(n % 6)}\nCopy {seed}.{n}.", {"Breach": BREACH[n % 6]}) for n in range(6)}
    return write_cuad(path.with_suffix(".json"), marked)


def table(rows):
    def write(path, seed):
        lines = (json.dumps({"text": row.text, "labels": row.labels}) + "\n" for row in rows(seed))
        (path := path.with_suffix(".jsonl")).write_text("".join(lines))
        return path

    return write


def tiny_encoder(folder):
    from transformers import BertConfig, BertModel

    shape = BertConfig(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32)
    BertModel(shape).save_pretrained(folder)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(CLAUSE_MODEL / name, folder)
    return folder


@dataclass(frozen=True)
class Case:
    write_examples: object
    recipe: dict | None = None
    bad_values: tuple = ()
    make_base: object = None


clauses = table(lambda seed: one_label_rows(60, seed))
CASES = {
    "generative": Case(clauses, {"epochs": 1, "encoder": ""}, ({"batch": 0}, {"epochs": "2"}), tiny_base),
    "clause-finder": Case(
        contracts,
        {"folds": 2, "cross_fit": False, "course": {"epochs": 2}},
        ({"folds": 1}, {"kept": 2}, {"course": {"batch": 0}}),
        tiny_encoder,
    ),
    "document-tagger": Case(
        table(lambda seed: tagged_rows(16, seed, sentences=4)), {}, ({"sure": 2}, {"strategy": "last"})
    ),
    "language-model": Case(
        table(lambda seed: tagged_rows(30, seed, sentences=8)),
        {"layers": 1, "width": 16, "heads": 2, "vocabulary": 400, "length": 32, "steps": 3},
        ({"layers": 0},),
    ),
    "quick-finder": Case(contracts),
    "adapter": Case(contracts),
    "section-classifier": Case(clauses, {"folds": 2}, ({"folds": 1}, {"cost": 0})),
}
each_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


@pytest.fixture(scope="module")
def runner():
    import torch

    torch.set_num_threads(1)
    with closing(Pipeline(CLAUSE_MODEL)) as pipeline:
        yield pipeline.model_runner


def train(kind, data, output, runner):
    case, module = CASES[kind.name], kind.module
    if kind.adapts:  # Only the wizard trains it.
        recipe, examples = module.read_recipe(None, "Ours", {}, None), module.read_examples([data], print)
        module.train(TrainingJob(kind, examples, recipe, output, runner=runner), lambda _: None, print)
        return
    (recipe := output.with_name("recipe.json")).write_text(json.dumps(case.recipe))
    base = ["--base", case.make_base(output.with_name("base"))] if case.make_base else []
    settings = [] if case.recipe is None else ["--recipe", recipe]
    assert main([*map(str, ["train", data, "--kind", kind.name, *settings, "-o", output, *base])]) == 0


@each_kind
def test_it_trains_saves_exports_loads_and_evaluates(kind, runner, tmp_path):
    seen, unseen = (CASES[kind.name].write_examples(tmp_path / f"data{seed}", seed) for seed in (0, 1))
    train(kind, seen, trained := tmp_path / "Ours", runner)
    assert not list(tmp_path.glob("*.unfinished"))
    if kind.is_base:
        from transformers import AutoModelForCausalLM

        assert AutoModelForCausalLM.from_pretrained(trained).config.num_hidden_layers == 1
        return
    saved = json.loads((trained / CARD_FILE).read_bytes())
    assert (saved["format"], saved["kind"], saved["name"]) == (FORMAT, kind.name, "Ours")

    model_archive.pack(trained, archive := tmp_path / "ours.reviewer-model")
    model_archive.unpack(archive, imported := tmp_path / "imported")
    model = read_model_info(imported)
    assert model.kind == kind and kind.module.load(imported, runner).card == read_model_info(trained).card
    assert bool(kind.module.describe(imported)) == kind.labels_rows

    with pytest.raises(UserError, match="taught on every one"):
        kind.module.evaluate(seen, imported, print)
    scores = kind.module.evaluate(unseen, imported, print)
    assert scores.get("examples", scores.get("contracts")) >= 6


@each_kind
def test_a_bad_recipe_is_refused(kind, tmp_path):
    texts = ("", "{", "[1]", '{"unheard_of": 1}', *map(json.dumps, CASES[kind.name].bad_values))
    for number, text in enumerate(texts):
        (file := tmp_path / f"{number}.json").write_text(text)
        with pytest.raises(UserError):
            kind.module.read_recipe(file, "Ours", {}, None)
    with pytest.raises(UserError, match=r"missing\.json"):
        kind.module.read_recipe(tmp_path / "missing.json", "Ours", {}, None)


@pytest.mark.parametrize("name", ["from the future", "language-model", "", None])
def test_a_card_of_an_unknown_kind_is_refused(name, tmp_path):
    card = {"format": FORMAT, "id": "a", "name": "", "measured_on": "", "types": [], "trained_on": []}
    (tmp_path / CARD_FILE).write_text(json.dumps(card | {"kind": name}))
    with pytest.raises(UserError, match="of a kind that this version"):
        read_model_info(tmp_path)


@pytest.mark.parametrize(
    ("method", "name"), [("thorough", "clause-finder"), ("labels", "generative"), ("tags", "document-tagger")]
)
def test_training_that_an_earlier_release_left_unfinished_keeps_its_kind(method, name, tmp_path):
    (tmp_path / "plan.json").write_text(json.dumps({"method": method, "name": "Ours", "taught_on": ""}))
    assert saved_plan(tmp_path).kind == KINDS[name]
