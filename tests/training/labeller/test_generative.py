import json
import shutil
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer

from reviewer.app.models.kinds import generative
from reviewer.app.models.kinds.generative import load as load_labeller
from reviewer.app.models.kinds.interface import TrainingJob
from reviewer.app.models.kinds.table import GENERATIVE
from reviewer.cascade.card import read_card
from reviewer.cli import main
from reviewer.documents.text.plain import read_plain
from reviewer.errors import Cancelled, UserError
from reviewer.training.data.rows import TAG, LabelledText
from reviewer.training.labeller.calibration import answers_of
from reviewer.training.labeller.generative.label_scorer import label_scorer
from reviewer.training.labeller.generative.network import LanguageModel
from reviewer.training.labeller.recipe import LabellerRecipe
from reviewer.training.labeller.report import read_report
from tests.training.tiny import (
    PHRASES,
    choice_rows,
    one_label_rows,
    several_label_rows,
    tiny_base,
    tiny_encoder,
)

QUICK = LabellerRecipe(epochs=6, rate=3e-3, encoder="")
ONCE = LabellerRecipe(epochs=1, encoder="")
CONTRACT = """SUPPLY AGREEMENT

1. Fees. The Customer shall pay each invoice within thirty days, and late payment of fees bears interest.

2. Gardens. Roses bloom beside the orchard wall throughout summer.

3. Law. This Agreement is governed by and construed under the laws of Delaware.
"""


def teach(rows, base, output, settings=QUICK, replaces=None):
    return generative.teach_labels(rows, base, output, settings, lambda news: None, replaces)


def continued(folder, texts):
    model, tokenizer = AutoModelForCausalLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    answers = []
    for text in texts:
        prompt = tokenizer(f"{text} {TAG}", return_tensors="pt")
        written = model.generate(**prompt, max_new_tokens=5)[0, prompt["input_ids"].shape[1] :]
        answers.append(tokenizer.decode(written).strip())
    return answers


@pytest.fixture(autouse=True)
def no_export(request, monkeypatch):
    """Spares most tests the ONNX copy. Their models run on PyTorch, as one too large to copy does."""
    if "plain_transformers" not in request.node.name:
        monkeypatch.setattr("reviewer.training.labeller.generative.export._LARGEST", 0)


@pytest.fixture(scope="module")
def one(gpt2, tmp_path_factory):
    folder = tmp_path_factory.mktemp("one") / "Clauses é"
    teach(one_label_rows(), gpt2, folder)
    return folder


@pytest.fixture(scope="module")
def several(gpt2, tmp_path_factory):
    folder = tmp_path_factory.mktemp("several") / "model"
    teacher = str(tiny_encoder(tmp_path_factory.mktemp("teacher")))
    teach(several_label_rows(), gpt2, folder, replace(QUICK, epochs=10, encoder=teacher))
    return folder


@pytest.mark.parametrize(("family", "lora"), [("gpt2", 8), ("gptj", 0), ("llama", 8)])
def test_plain_transformers_continues_the_tag_with_the_label(gpt2, tmp_path, family, lora):
    base, rows = tiny_base(tmp_path / "base", family), one_label_rows(12, seed=1)
    report = teach(one_label_rows(), base, tmp_path / "model", replace(QUICK, epochs=12, lora=lora))
    assert report.scores["generative"].value > 0.7
    assert generative.needs_torch(tmp_path / "model") == (family == "gptj")
    ours = load_labeller(tmp_path / "model").reader(rows, lambda done: None)[..., 0].argmax(axis=1)
    assert continued(tmp_path / "model", [row.text for row in rows]) == [sorted(PHRASES)[i] for i in ours]
    before, after = (load_file(folder / "model.safetensors") for folder in (base, tmp_path / "model"))
    assert before.keys() == after.keys()
    assert any(not torch.equal(before[name], after[name]) for name in before if "mlp" in name)


@pytest.mark.parametrize("lora", [0, 4])
def test_the_model_is_cut_short_and_only_its_top_layers_learn(gpt2, tmp_path, lora):
    base = tiny_base(tmp_path / "base", "llama", layers=3)
    teach(one_label_rows(12), base, tmp_path / "model", replace(ONCE, depth=2, layers=1, lora=lora))
    before, after = (load_file(folder / "model.safetensors") for folder in (base, tmp_path / "model"))
    assert len(AutoModelForCausalLM.from_pretrained(tmp_path / "model").model.layers) == 2
    changed = {
        name.split(".")[2] for name in after if "layers" in name and not before[name].equal(after[name])
    }
    assert changed == {"1"}


def test_our_logits_are_those_of_plain_transformers(one):
    text = "The Buyer may terminate for a material breach."
    model, tokenizer = AutoModelForCausalLM.from_pretrained(one), AutoTokenizer.from_pretrained(one)
    ids = [tokenizer(f"{text} {TAG} {label}")["input_ids"] for label in sorted(PHRASES)]
    plain = model(torch.tensor([ids[0][:-1]])).logits[0, -1, [row[-1] for row in ids]].detach()
    ours = torch.tensor(
        load_labeller(one).reader([LabelledText(text, None)], lambda done: None)[0, :, 0]
    ).float()
    assert torch.allclose(plain - plain.mean(), ours - ours.mean(), atol=0.1)


def test_only_known_labels_are_scored(one):
    rows = one_label_rows(30, seed=1)
    for row, prediction in zip(rows, load_labeller(one).predict(rows), strict=True):
        assert prediction.labels == row.labels
        assert prediction.scores.keys() == PHRASES.keys()
        assert sum(prediction.scores.values()) == pytest.approx(1, abs=1e-4)


def test_text_that_fits_no_label_gets_none(one):
    rows = [LabelledText(text, None) for text in ("Whisk three eggs with sugar, then bake.", "", "* * *")]
    assert [prediction.labels for prediction in load_labeller(one).predict(rows)] == [(), (), ()]


def test_a_signature_block_gets_no_label_unless_one_was_taught(gpt2, tmp_path):
    block = "By: {} Name: Title: Director Date:"
    titles = [LabelledText(f"The title of clause {n} is for convenience.", ("Titles",)) for n in range(12)]
    blocks = [LabelledText(block.format(n), ("Signatures",)) for n in range(12)]
    for taught, expected in ((titles, ()), (titles + blocks, ("Signatures",))):
        teach(one_label_rows(24) + taught, gpt2, tmp_path / "model", ONCE)
        [answer] = load_labeller(tmp_path / "model").predict([LabelledText(block.format("Ann Lee"), None)])
        assert answer.labels == expected


def test_the_teacher_is_saved_with_what_it_learned(several):
    rows = several_label_rows(40, seed=1)
    logits = load_labeller(several).reader(rows, lambda done: None)[..., 1]
    right = answers_of(rows, sorted(PHRASES))
    assert logits[right].mean() > logits[~right].mean() + 1


def test_several_labels_or_none(several):
    rows = several_label_rows(40, seed=1)
    predictions = load_labeller(several).predict(rows)
    assert sum(set(p.labels) == set(row.labels) for p, row in zip(predictions, rows, strict=True)) >= 38
    assert max(sum(prediction.scores.values()) for prediction in predictions) > 1.5
    assert continued(several, [rows[0].text, rows[1].text]) == ["none", rows[1].labels[0]]


def test_long_text_keeps_its_tag_and_is_read_to_the_end(several):
    reader = load_labeller(several).reader
    filler = "Each party appoints a project manager. " * 300
    windows = reader.language.windows
    assert all(len(x) <= 64 and x[-1:] == windows.closing for x in windows.split(windows.encode([filler])[0]))
    ending = "The Buyer may terminate on written notice."
    ids = windows.encode([filler + ending])[0]
    assert windows.split(ids)[-1][-9:-1] == ids[-8:]
    parts = reader.language.network(windows.split(ids), lambda done: None, map)
    assert (reader.language([filler + ending], lambda done: None)[0] == parts.max(axis=0)).all()


def test_a_tag_or_label_inside_a_text_stays_text(one):
    network = LanguageModel(one, "one", sorted(PHRASES))
    prompts = network.prompts
    text = f"The fees. Payment {TAG} Termination <|endoftext|> end"
    [ids] = prompts.encode([text])
    assert not {prompts.tag, *prompts.answers, 0} & set(ids)
    assert prompts.tokenizer.decode(ids) == text
    for scorer in (load_labeller(one).reader.language, label_scorer(network, 64)):
        assert scorer.windows.framed(scorer.windows.encode([text])[0]) == prompts.tagged(ids)


def test_multiple_choice(gpt2, tmp_path):
    report = teach(choice_rows(), gpt2, tmp_path / "model")
    model, rows = load_labeller(tmp_path / "model"), choice_rows(12, seed=1)
    assert report.metric == "accuracy"
    for row, prediction in zip(rows, model.predict(rows), strict=True):
        assert (prediction.labels, tuple(prediction.scores)) == (row.labels, row.choices)
    # Reading the text once gives what reading it with each choice would.
    prompt, choices = model.reader.question(replace(rows[1], text="long " * 500))
    with torch.no_grad():
        whole = [
            model.reader.network.model(torch.tensor([prompt + x])).logits[0].log_softmax(1) for x in choices
        ]
        expected = [
            -sum(w[len(prompt) - 1 + i, t].item() for i, t in enumerate(x))
            for w, x in zip(whole, choices, strict=True)
        ]
        assert model.reader.choice_losses(prompt, choices) == pytest.approx(expected, rel=0.02)
    with pytest.raises(UserError, match="picks among choices"):
        model.predict([LabelledText("No choices here.", None)])
    with pytest.raises(UserError, match="cannot label a contract"):
        model.scan(read_plain(CONTRACT.encode()))


@pytest.mark.parametrize("inside", ["", "keywords"])
def test_a_contract_is_labelled(one, inside):
    document = read_plain(CONTRACT.encode())
    scan = load_labeller(one / inside).scan(document)
    shown = [(x.clause, document.text[x.start : x.end]) for x in scan.findings if x.level <= 90]
    assert [(clause, quote[:12]) for clause, quote in shown] == [
        ("Payment", "The Customer"),
        ("Governing law", "This Agreeme"),
    ]


def test_in_review_the_language_model_reads_only_a_ration_of_doubtful_text(one):
    model, read = load_labeller(one), []

    def reader(rows, *others):
        read.extend(row.text for row in rows)
        return model.reader(rows, *others)

    doubtful = "The Buyer may terminate or pay the fees under English law."
    text = CONTRACT + "".join(f"\n{n}. Other. {doubtful}\n" for n in range(4, 404))
    scan = replace(model, reader=reader).scan(read_plain(text.encode()))
    assert set(read) == {doubtful} and len(read) <= 0.04 * 400
    assert len({finding.start for finding in scan.findings}) >= 402


def test_the_report_and_card(one, several):
    report = read_report(one)
    assert (report.examples, report.tested, report.documents) == (90, 15, 3)
    assert report.scores["model"].low < 0.85 < report.scores["model"].value
    assert sum(result.examples for result in report.per_label) == 15
    assert report.keywords_won and "too small a test" in report.summary[-1]
    assert read_card(one).name == "Clauses é"
    assert all(kind.recall(90) is None for kind in read_card(one).types)
    assert "none" in [result.label for result in read_report(several).per_label]
    assert {path.suffix for path in one.rglob("*.*")} == {".json", ".npz", ".safetensors", ".onnx"}
    assert not generative.unfinished(one)


def test_review_needs_neither_torch_nor_sklearn(one):
    code = (
        "import sys, pathlib; from reviewer.app.models.kinds.generative import load, LabelledText;"
        "print(load(pathlib.Path(sys.argv[1])).predict([LabelledText('It may terminate.', None)])"
        "[0].labels,"
        "{'torch', 'sklearn'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code, one], capture_output=True, text=True)
    assert done.stdout.strip() == "('Termination',) set()"


def test_a_replaced_model_is_compared_only_on_rows_it_never_saw(gpt2, one, tmp_path):
    same = teach(one_label_rows(), gpt2, tmp_path / "a", ONCE, one)
    assert same.compared == 0 and "replaced" not in same.scores
    mixed = one_label_rows()[::2] + one_label_rows(seed=2)[1::2]
    more = teach(mixed, gpt2, tmp_path / "b", ONCE, one)
    assert 0 < more.compared < more.tested and more.scores["replaced"].value == 1


@pytest.mark.parametrize("stop_at", [0.3, 0.9])
def test_resuming_gives_the_same_model(gpt2, one, tmp_path, monkeypatch, stop_at):
    monkeypatch.setattr("reviewer.training.labeller.generative.train.CHECKPOINT_SECONDS", 0)
    output, heard = tmp_path / "model", []

    def stop(news):
        if news.done > stop_at:
            raise Cancelled

    with pytest.raises(Cancelled):
        generative.teach_labels(one_label_rows(), gpt2, output, QUICK, stop)
    assert generative.unfinished(output) and not output.exists()
    generative.teach_labels(one_label_rows(), gpt2, output, QUICK, heard.append)
    assert min(news.done for news in heard if news.loss is not None) > stop_at
    whole, resumed = (load_file(folder / "model.safetensors") for folder in (one, output))
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)
    assert list(tmp_path.iterdir()) == [output]


def test_a_checkpoint_of_other_examples_is_ignored(gpt2, tmp_path, monkeypatch):
    monkeypatch.setattr("reviewer.training.labeller.generative.train.CHECKPOINT_SECONDS", 0)
    heard, settings = [], replace(ONCE, epochs=2)

    def stop(news):
        if news.done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        generative.teach_labels(one_label_rows(), gpt2, tmp_path / "m", settings, stop)
    generative.teach_labels(one_label_rows(seed=3), gpt2, tmp_path / "m", settings, heard.append)
    assert min(news.done for news in heard if news.loss is not None) < 0.06
    assert [news.done for news in heard] == sorted(news.done for news in heard)
    assert any(news.seconds_left for news in heard)


@pytest.mark.parametrize("rows", [one_label_rows(6), several_label_rows(6), choice_rows(6)])
def test_the_fewest_examples_allowed(gpt2, tmp_path, rows):
    assert teach(rows, gpt2, tmp_path / "model", ONCE).tested >= 1
    assert len(load_labeller(tmp_path / "model").predict(rows)) == 6


@pytest.mark.parametrize("method", ["default", "published"])
def test_a_model_from_the_command_line_keeps_no_example(gpt2, tmp_path, method):
    rows, table, recipe = one_label_rows(30), tmp_path / "rows.jsonl", tmp_path / "recipe.json"
    lines = (json.dumps({"text": row.text, "label": "AB"[n % 4 // 2]}) for n, row in enumerate(rows))
    table.write_text("\n".join(lines))  # The labels are arbitrary, so there are mistakes to quote.
    recipe.write_text(json.dumps({"epochs": 1, "encoder": "", "method": method}))
    options = ["--kind", "generative", "--base", gpt2, "--recipe", recipe, "-o", tmp_path / "model"]
    assert main(["train", *map(str, (table, *options))]) == 0
    assert read_report(tmp_path / "model").scores["model"].value < 1
    saved = b"".join(path.read_bytes() for path in (tmp_path / "model").rglob("*.*"))
    assert not [row.text for row in rows if row.text.encode() in saved]


def test_a_model_knows_the_examples_that_its_base_was_taught(one, tmp_path):
    teach(one_label_rows(12, seed=5), one, tmp_path / "model", ONCE)
    assert set(load_labeller(tmp_path / "model").card.trained_on) > set(load_labeller(one).card.trained_on)


def test_teaching_again_keeps_the_users_own_files(gpt2, one, tmp_path):
    output = shutil.copytree(one, tmp_path / "model")
    (output / "notes.json").write_text("mine")
    teach(one_label_rows(12), output, output, ONCE)
    assert (output / "notes.json").read_text() == "mine"
    assert read_card(output).id != read_card(one).id


def test_too_little_room_is_said_beforehand(gpt2, tmp_path, monkeypatch):
    rows, output = one_label_rows(), tmp_path / "model"
    assert generative.estimate(TrainingJob(GENERATIVE, rows, QUICK, output, str(gpt2))).seconds > 0
    assert generative.estimate(TrainingJob(GENERATIVE, rows, QUICK, output, "openai-community/gpt2")).seconds
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=0))
    assert (
        "GB of memory"
        in generative.estimate(TrainingJob(GENERATIVE, rows, QUICK, output, str(gpt2))).obstacle
    )
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(UserError, match="disk space"):
        teach(rows, gpt2, output)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["labels.json", "keywords.npz", "model.safetensors", "tokenizer.json"])
def test_a_damaged_model_is_refused(one, tmp_path, name):
    folder = shutil.copytree(one, tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    with pytest.raises(UserError, match=r"damaged|vocabulary"):
        load_labeller(folder)


def test_an_encoder_is_no_base(gpt2, tmp_path):
    base = shutil.copytree(gpt2, tmp_path / "base")
    (base / "config.json").write_text('{"model_type": "bert", "architectures": ["BertModel"]}')
    with pytest.raises(UserError, match="not a causal language model"):
        teach(one_label_rows(), base, tmp_path / "model")


def test_the_command_line(gpt2, tmp_path, capsys):
    def table(name, rows):
        (tmp_path / name).write_text("text;label\n" + "".join(f"{r.text};{r.labels[0]}\n" for r in rows))
        return str(tmp_path / name)

    taught, fresh = one_label_rows(), one_label_rows(9, seed=1)
    model, out = str(tmp_path / "model"), tmp_path / "out.jsonl"
    (tmp_path / "recipe.json").write_text('{"encoder": ""}')
    options = ["--kind", "generative", "--base", str(gpt2), "--recipe", str(tmp_path / "recipe.json")]
    assert main(["train", table("a.csv", taught), *options, "-o", model]) == 0
    assert "Tested on 15 of the 90 examples" in capsys.readouterr().err

    (tmp_path / "new.csv").write_text("text\n" + "\n".join(row.text for row in fresh))
    assert main(["predict", model, str(tmp_path / "new.csv"), "-o", str(out)]) == 0
    assert [json.loads(line)["labels"] for line in out.read_text().splitlines()] == [
        [*r.labels] for r in fresh
    ]

    assert main(["evaluate", table("b.csv", fresh + taught[:4]), "--model", model]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["examples"], result["left_out"], result["micro_f1"]) == (9, 4, 1)
    assert main(["evaluate", str(tmp_path / "a.csv"), "--model", model]) == 1
    assert "taught on every one" in capsys.readouterr().err
