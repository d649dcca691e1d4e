"""LexGPT's classifier with nothing added."""

import json
import shutil
from dataclasses import replace

import pytest
from transformers import AutoModelForCausalLM, AutoTokenizer

from reviewer.app.models.kinds.generative import load as load_labeller
from reviewer.app.models.kinds.generative import teach_labels
from reviewer.cli import main
from reviewer.documents.text.plain import read_plain
from reviewer.errors import Cancelled, UserError
from reviewer.training.common import causal_lm
from reviewer.training.data.rows import TAG, LabelledText
from reviewer.training.labeller.recipe import PUBLISHED, LabellerRecipe
from tests.training.tiny import PHRASES, choice_rows, one_label_rows, several_label_rows, tiny_base

KEYS = {"method": PUBLISHED, "epochs": 25, "rate": 0.01}


def table(path, rows):
    path.write_text("".join(json.dumps({"text": row.text, "label": row.labels[0]}) + "\n" for row in rows))
    return str(path)


def teach(rows, base, output, progress=lambda news: None, **keys):
    return teach_labels(rows, base, output, LabellerRecipe(**KEYS | keys), progress)


@pytest.fixture(scope="module")
def model(gpt2, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagged")
    (folder / "recipe.json").write_text(json.dumps(KEYS))
    options = ["--base", str(gpt2), "--recipe", str(folder / "recipe.json"), "-o", str(folder / "model")]
    assert main(["train", table(folder / "a.jsonl", one_label_rows()), "--kind", "generative", *options]) == 0
    return folder / "model"


def test_it_gains_no_token_and_answers_as_plain_transformers_does(model, gpt2, tmp_path, capsys):
    plain, tokenizer = AutoModelForCausalLM.from_pretrained(model), AutoTokenizer.from_pretrained(model)
    assert tokenizer.get_vocab() == AutoTokenizer.from_pretrained(gpt2).get_vocab()
    rows = one_label_rows(18, seed=1)
    assert main(["predict", str(model), table(tmp_path / "new.jsonl", rows)]) == 0
    for row, line in zip(rows, capsys.readouterr().out.splitlines(), strict=True):
        prompt, answer = tokenizer(f"{row.text} {TAG}", return_tensors="pt"), json.loads(line)
        written = plain.generate(**prompt, max_new_tokens=20)[0, prompt["input_ids"].shape[1] : -1]
        assert answer["labels"] == [tokenizer.decode(written).strip()]
        assert 0 < answer["scores"][answer["labels"][0]] <= 1
    assert main(["evaluate", str(tmp_path / "new.jsonl"), "--model", str(model)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["accuracy"] > 0.7 and result["invented"] == 0


def test_invented_labels_are_shown_and_count_as_wrong(gpt2, tmp_path, capsys):
    report = teach(one_label_rows(), gpt2, tmp_path / "model", epochs=1, rate=1e-9)
    assert "In 100% of its answers it invented a label." in report.summary
    new = table(tmp_path / "new.jsonl", one_label_rows(6, seed=1))
    assert main(["evaluate", new, "--model", str(tmp_path / "model")]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["accuracy"], result["invented"]) == (0, 1)


def test_it_writes_several_labels_or_none(gpt2, tmp_path):
    rows = [replace(row, labels=tuple(sorted(row.labels))) for row in several_label_rows()]
    teach(rows, tiny_base(tmp_path / "base", "llama"), tmp_path / "model", epochs=30)
    given = [answer.labels for answer in load_labeller(tmp_path / "model").predict(rows)]
    right = {len(row.labels) for row, labels in zip(rows, given, strict=True) if row.labels == labels}
    assert right >= {0, 1}


def test_empty_and_overlong_texts_are_answered(model):
    empty, long = load_labeller(model).predict(
        [LabelledText(" ", None), LabelledText(PHRASES["Payment"][0] * 500, None)]
    )
    assert empty.labels == () and long.labels


def test_it_resumes_to_the_same_model(gpt2, tmp_path, monkeypatch):
    monkeypatch.setattr(causal_lm, "checkpoint_seconds", lambda model: 0)

    def stop(news):
        if news.stage == "Testing":
            raise Cancelled

    rows, told = one_label_rows(), []
    with pytest.raises(Cancelled):
        teach(rows, gpt2, tmp_path / "cut", stop, epochs=1)
    teach(rows, gpt2, tmp_path / "cut", told.append, epochs=1)
    teach(rows, gpt2, tmp_path / "whole", epochs=1)
    assert min(news.done for news in told if news.loss) > 0.5
    assert len({(tmp_path / name / "model.safetensors").read_bytes() for name in ("cut", "whole")}) == 1


def test_what_it_cannot_do_is_refused_in_words(model, gpt2, tmp_path):
    with pytest.raises(UserError, match="cannot label a contract"):
        load_labeller(model).scan(read_plain(b"The Customer shall pay."))
    with pytest.raises(UserError, match="choices"):
        teach(choice_rows(), gpt2, tmp_path / "model")
    with pytest.raises(UserError, match="every weight"):
        LabellerRecipe(method=PUBLISHED, lora=4)
    with pytest.raises(UserError, match="“method” must be"):
        LabellerRecipe(method="paper")
    newer = shutil.copytree(model, tmp_path / "newer") / "labels.json"
    newer.write_text(json.dumps(json.loads(newer.read_text()) | {"format": 99}))
    with pytest.raises(UserError, match="newer version"):
        load_labeller(newer.parent)
