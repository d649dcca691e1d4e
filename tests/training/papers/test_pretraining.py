import gzip
import json
import lzma
import math
import os
import socket
import subprocess
import sys
import tempfile
from dataclasses import replace

import docx
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer

from reviewer.app.models.kinds.generative import teach_labels
from reviewer.app.models.kinds.language_model import pretrain, read_texts
from reviewer.cli import main
from reviewer.errors import Cancelled, UserError
from reviewer.training.common import causal_lm, loop
from reviewer.training.labeller.recipe import LabellerRecipe
from reviewer.training.papers.lexgpt import corpus
from reviewer.training.papers.lexgpt.new_model import new_config
from reviewer.training.papers.lexgpt.recipe import recipe_of
from tests.training.tiny import one_label_rows, tiny_base

KEYS = {"layers": 1, "width": 32, "heads": 2, "vocabulary": 500, "length": 32, "rate": 0.01, "steps": 40}
TINY = recipe_of(KEYS, False)
TEXTS = [" ".join(row.text for row in one_label_rows(8, seed)) for seed in range(30)]
LINES = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS)

pytestmark = pytest.mark.usefixtures("gpt2")  # For its single thread.


def quiet(news):
    pass


def command(folder, *data, keys=KEYS):
    (folder / "recipe.json").write_text(json.dumps(keys))
    options = ["--kind", "language-model", "--recipe", folder / "recipe.json", "-o", folder / "model"]
    return ["train", *map(str, (*data, *options))]


def weights(folder):
    return torch.cat([tensor.flatten() for tensor in load_file(folder / "model.safetensors").values()])


def read(*paths):
    faults = {}
    texts = list(read_texts(paths, lambda source, why: faults.update({source.name: why}), paths[0] / "model"))
    return texts, faults


@pytest.fixture(scope="module")
def made(gpt2, tmp_path_factory):
    folder = tmp_path_factory.mktemp("made") / "Modèle"
    return folder, pretrain(TEXTS, None, folder, TINY, quiet)


def test_a_new_model_learns_and_loads_in_plain_transformers(made):
    folder, result = made
    model, tokenizer = AutoModelForCausalLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    assert model.config.model_type == "gptj"
    assert len(tokenizer.tokenize(" Agreement")) == 1
    assert tokenizer.decode(tokenizer.encode("§ 3 naïve 合同")) == "§ 3 naïve 合同"
    assert result.after < result.before / 10
    ids = tokenizer(one_label_rows(1, seed=99)[0].text, return_tensors="pt")["input_ids"]
    assert model(ids, labels=ids).loss.exp() < result.before / 5
    assert (result.documents, result.held_documents) == (28, 2)
    assert list(folder.parent.iterdir()) == [folder]


def test_it_serves_as_a_classifiers_base(made, tmp_path):
    report = teach_labels(
        one_label_rows(), made[0], tmp_path / "m", LabellerRecipe(epochs=8, rate=3e-3), quiet
    )
    assert report.scores["generative"].value > 0.7


@pytest.mark.parametrize("family", ["gpt2", "llama"])
def test_continuing_reports_the_perplexity_of_the_held_out_document(tmp_path, family):
    base, texts = tiny_base(tmp_path / "base", family), [text[:120].strip() for text in TEXTS[:2]]
    result = pretrain(texts, base, tmp_path / "model", recipe_of({"steps": 10, "rate": 3e-3}, True), quiet)
    assert result.after < result.before

    def plainly(folder, text):
        model, tokenizer = AutoModelForCausalLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
        ids = torch.tensor([[*tokenizer.encode(text, add_special_tokens=False), tokenizer.eos_token_id]])
        return model(ids, labels=ids).loss.exp().item()

    # The one that it did not learn is the harder.
    held = max(texts, key=lambda text: plainly(tmp_path / "model", text))
    expected = plainly(base, held), plainly(tmp_path / "model", held)
    assert (result.before, result.after) == pytest.approx(expected, rel=0.005)


def test_it_resumes_to_the_same_model_and_no_text_ever_has_a_name_on_disk(made, tmp_path, monkeypatch):
    monkeypatch.setattr(causal_lm, "checkpoint_seconds", lambda model: 0)
    output, work, steps = tmp_path / "model", tmp_path / "model.unfinished", []

    def stop(news):
        if news.done > 0.5:
            if os.name == "posix":
                assert work.stat().st_mode & 0o077 == 0
                assert {file.suffix for file in work.rglob("*") if file.is_file()} == {
                    ".json",
                    ".safetensors",
                }
            raise Cancelled

    for recipe in (TINY, replace(TINY, rate=0.02, steps=4)):  # The mistaken run must not cost the first.
        with pytest.raises(Cancelled):
            pretrain(TEXTS, None, output, recipe, stop)
    assert pretrain(TEXTS, None, output, TINY, steps.append) == made[1]
    assert 0 < sum(news.loss is not None for news in steps) <= TINY.steps / 2
    assert torch.equal(weights(output), weights(made[0]))
    assert not work.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="It names the loopback interface.")
def test_two_processes_learn_what_one_does(made, tmp_path):
    (tmp_path / "texts.jsonl").write_text(LINES)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    # What a launcher gives each process.
    shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "GLOO_SOCKET_IFNAME": "lo"}
    shared |= {"WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2", "OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}
    line = [sys.executable, "-m", "reviewer", *command(tmp_path, tmp_path / "texts.jsonl")]
    ranks = [os.environ | shared | {"RANK": rank, "LOCAL_RANK": rank} for rank in "01"]
    team = [subprocess.Popen(line, env=env, stderr=subprocess.PIPE, text=True) for env in ranks]
    try:
        said = [process.communicate(timeout=300)[1] for process in team]
    finally:
        for process in team:
            process.kill()
    assert [process.returncode for process in team] == [0, 0], said
    assert ["Saved in" in words for words in said] == [True, False]
    result = json.loads((tmp_path / "model" / "pretraining.json").read_text())
    assert result["learned"] == made[1].learned
    assert result["after"] == pytest.approx(made[1].after, rel=0.02)
    assert (weights(tmp_path / "model") - weights(made[0])).norm() < 0.05 * weights(made[0]).norm()


def test_a_firms_folder_is_read_and_every_file_left_out_is_named(tmp_path, capsys):
    firm = tmp_path / "firm"
    (firm / "old").mkdir(parents=True)
    (firm / "old" / "one.txt").write_text(TEXTS[0], encoding="utf-16")
    word = docx.Document()
    word.add_paragraph(TEXTS[1])
    word.save(firm / "two.docx")
    (firm / "more.jsonl").write_text(json.dumps({"text": TEXTS[2]}))
    (firm / "broken.pdf").write_bytes(b"%PDF-1.4\nnothing")
    (firm / "photo.png").write_bytes(b"\x89PNG")
    assert main(command(tmp_path, firm, keys=KEYS | {"steps": 2})) == 1
    said = capsys.readouterr().err
    assert all(words in said for words in ("broken.pdf: ", "photo.png: ", "not in full: 2.", "perplexity"))
    result = json.loads((tmp_path / "model" / "pretraining.json").read_text())
    assert result["documents"] + result["held_documents"] == 3


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl.xz", lzma.compress(LINES.encode())),
        ("a.JSONL.GZ", gzip.compress(LINES.encode())),
        ("a.jsonl", LINES.replace("\n", "\r\n\r\n").replace('"text"', '"Text"').encode("utf-8-sig")),
        ("a.json", LINES.encode("utf-8-sig")),
        ("a.json", json.dumps([{"text": text} for text in TEXTS]).encode()),
        (
            "cuad.json.gz",
            gzip.compress(json.dumps({"data": [{"paragraphs": [{"context": x}]} for x in TEXTS]}).encode()),
        ),
    ],
    ids=range(6),
)
def test_each_form_of_records_gives_the_same_texts(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read(tmp_path / name) == read(tmp_path) == (TEXTS, {})


def test_damage_in_records_is_named_and_the_rest_is_read(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "One"}\nSecret\n{"body": "Secret"}\n[]\n{"text": "Two"}\n')
    (tmp_path / "b.json").write_text('[{"text": "Three"}, {"text": "Secret')
    (tmp_path / "c.jsonl.xz").write_bytes(lzma.compress(LINES.encode())[:100])
    (tmp_path / "d.json").write_text("{}")
    texts, faults = read(tmp_path)
    assert texts == ["One", "Two", "Three"]
    assert faults["a.jsonl"].endswith("2; 3; 4.")
    assert "cut short" in faults["b.json"] and "cut short" in faults["c.jsonl.xz"]
    assert "no texts" in faults["d.json"]
    assert "Secret" not in str(faults)


def test_copies_of_a_held_out_document_are_not_learned_and_its_words_make_no_tokens():
    with tempfile.TemporaryFile() as file:
        gathered = corpus.gather([*TEXTS, *(text.upper().replace(" ", "\n") for text in TEXTS)], 0.2, file)
        held = [is_held for is_held, _ in gathered.read()]
        assert held[:30] == held[30:] and sum(held) == 12
        assert set(TEXTS) & set(gathered.sample(10**9)) == {x for i, x in enumerate(TEXTS) if not held[i]}


def test_a_long_document_keeps_every_character_and_an_end_mark_in_it_stays_text(made):
    tokenizer, texts = AutoTokenizer.from_pretrained(made[0]), ["<|endoftext|> " + "pay é " * 9000 + "x", "y"]
    with tempfile.TemporaryFile() as file, tempfile.TemporaryFile() as numbers:
        tokens = corpus.TokenFile(numbers, len(tokenizer))
        list(corpus.tokenise(corpus.gather(texts, 0.5, file), tokenizer, tokens, tokens))
        [ids] = tokens.dealt(range(1), tokens.count).tolist()
    assert tokenizer.decode(ids) == "".join(text + tokenizer.eos_token for text in texts)
    assert ids.count(tokenizer.eos_token_id) == 2


@given(st.integers(1, 200), st.integers(0, 9))
def test_each_pass_deals_every_window_once(count, seed):
    with tempfile.TemporaryFile() as file:
        tokens = corpus.TokenFile(file, 70_000)
        tokens.add(list(range(69_000, 69_001 + 2 * count)))
        for turns in (range(count), range(count, 2 * count)):
            assert sorted(tokens.dealt(turns, 2, seed).ravel()) == list(range(69_000, 69_000 + 2 * count))


@pytest.mark.parametrize(("size", "count"), [("456M", 456e6), ("1.6b", 1.6e9), ("6B", 6e9)])
def test_the_published_sizes(size, count):
    recipe = recipe_of({"size": size}, False)
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(new_config(recipe, recipe.vocabulary))
    assert model.num_parameters() == pytest.approx(count, rel=0.011)
    assert (recipe.vocabulary, model.config.n_positions) == (50_257, 2048)
    assert (recipe.rate, recipe.rate * recipe.floor) == pytest.approx((0.6e-4, 0.6e-5))


def test_the_rate_falls_to_its_floor():
    weight, seen = torch.nn.Parameter(torch.zeros(1)), [0.0]
    steps = [(0.06, None), (1, None)]  # With a constant gradient, Adam moves by the rate.
    loop.fit(
        [([weight], 0.5)], steps, lambda _: -weight.sum(), lambda _: seen.append(weight.item()), floor=0.1
    )
    assert np.diff(seen) == pytest.approx([0.5, 0.05], rel=1e-3)


@pytest.mark.parametrize(
    ("keys", "texts", "words"),
    [
        ({"size": "7B"}, LINES, "one of small, 456M"),
        ({"layer": 2}, LINES, "no key “layer”"),
        ({"rate": "fast"}, LINES, "“rate” must be a number"),
        ({"rate": math.nan}, LINES, "“rate” must be a number"),
        ({"batch": 0}, LINES, "“batch” must be a whole number"),
        ({"heads": 5}, LINES, "multiple of 8"),
        ([1], LINES, "cannot be read"),
        ({"size": "6B", "width": 65536, "layers": 2}, LINES, "GB of"),
        (KEYS, '{"text": "Same"}\n{"text": "same."}', "two different documents"),
        (KEYS | {"rate": 1e30}, LINES, "unstable"),
    ],
    ids=range(10),
)
def test_a_mistake_is_explained_and_leaves_nothing(tmp_path, capsys, keys, texts, words):
    (tmp_path / "texts.jsonl").write_text(texts)
    assert main(command(tmp_path, tmp_path / "texts.jsonl", keys=keys)) == 1
    assert words in capsys.readouterr().err
    assert not list(tmp_path.glob("model*"))


def test_training_again_keeps_other_files_in_the_folder(made, tmp_path):
    recipe, output = recipe_of({"steps": 1}, True), tmp_path / "model"
    first = pretrain(TEXTS, made[0], output, recipe, quiet)
    (output / "notes.txt").write_text("Mine")
    assert pretrain(TEXTS, output, output, recipe, quiet).before == first.after
    assert (output / "notes.txt").read_text() == "Mine"
    with pytest.raises(UserError, match="keeps its own shape"):
        recipe_of({"size": "6B"}, True)
