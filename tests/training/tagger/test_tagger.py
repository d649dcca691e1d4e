"""The default tagger, through the command line."""

import csv
import gzip
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer import shipped
from reviewer.cascade.card import has_card
from reviewer.cascade.tagger.model import load_tagger, tags_of
from reviewer.cascade.tagger.phrases import phrases_of, sentences
from reviewer.cli import main
from tests.tagged import EARNS, agreement, tagged_rows, write_folders


def run(*words):
    return main(list(map(str, words)))


def train(data, output, *more):
    return run("train", data, "--kind", "document-tagger", "-o", output, *more)


def as_lines(path, rows):
    path.write_text("".join(json.dumps({"text": x.text, "labels": x.labels}) + "\n" for x in rows))
    return path


def as_cuad(path, rows):
    def question(row, tag):
        answers = [{"text": x, "answer_start": row.text.index(x)} for x in EARNS[tag] if x in row.text]
        return {"id": f"{row.place}__{tag}", "answers": answers}

    contracts = [
        {"title": x.place, "paragraphs": [{"qas": [question(x, tag) for tag in EARNS], "context": x.text}]}
        for x in rows
    ]
    data = json.dumps({"version": "1", "data": contracts}).encode()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def as_csv(path, rows):
    with path.open("w", encoding="utf-16", newline="") as file:
        lines = [(x.text, " | ".join(x.labels)) for x in rows]
        csv.writer(file, delimiter=";").writerows([("Our agreements",), (), ("Text", "Tags"), *lines])
    return path


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger")
    assert train(write_folders(folder / "examples", tagged_rows()), folder / "model") == 0
    return folder / "model"


@pytest.mark.parametrize(
    ("write", "name"), [(as_lines, "a.jsonl"), (as_cuad, "a.json"), (as_cuad, "a.json.gz"), (as_csv, "a.csv")]
)
def test_it_learns_which_sentence_matters_from_tags_alone(model, tmp_path, capsys, write, name):
    rows = tagged_rows(8, seed=1)
    assert run("predict", model, data := write(tmp_path / name, rows), "-o", tmp_path / "out.jsonl") == 0
    answers = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [set(each["labels"]) for each in answers] == [set(row.labels) for row in rows]
    assert all(each["scores"].keys() == EARNS.keys() for each in answers)
    capsys.readouterr()
    assert run("evaluate", data, "--model", model) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["examples"], result["metric"], result["micro_f1"]) == (8, "micro_f1", 1)


def test_length_layout_and_punctuation_do_not_hide_a_tag(model):
    tagger, text = load_tagger(model), agreement(["Staff"], 5)
    assert tags_of(tagger, agreement([], 6, 3000) + " " + text)[0] == ("Staff",)
    assert tags_of(tagger, text.replace(" ", "\n")) == tags_of(tagger, text)
    assert tags_of(tagger, text.replace(".", "").lower())[0] == ("Staff",)
    assert tags_of(tagger, "")[0] == tags_of(tagger, "契約 … ???")[0] == ()


def test_no_score_is_given_on_what_it_was_taught(model, capsys):
    assert run("evaluate", model.parent / "examples", "--model", model) == 1
    assert "taught on every one" in capsys.readouterr().err


def test_one_tag_each_from_a_handful_and_an_earlier_model_is_compared(model, tmp_path, capsys):
    rows = [row for row in tagged_rows(24, seed=2) if len(row.labels) == 1]
    output = shutil.copytree(model, tmp_path / "model")
    assert train(as_lines(tmp_path / "few.jsonl", rows), output) == 0
    assert "9 documents that the earlier model had not seen" in capsys.readouterr().err
    for tag in EARNS:
        assert tags_of(load_tagger(output), agreement([tag], tag))[0] == (tag,)
    assert len(tags_of(load_tagger(output), agreement(EARNS, 0))[0]) == 1


@pytest.mark.parametrize(
    ("table", "recipe", "cause"),
    [
        ("text,label\n" + "".join(f"deal {n}.pdf,{'AB'[n % 2]}\n" for n in range(8)), {}, "names of files"),
        ("text,label\n" + "".join(f"Words {n},A\n" for n in range(8)), {}, "same label"),
        ("text,label\nWords,A\n", {"strategy": "last"}, "must be one of"),
        ("text,label\nWords,A\n", {"epochs": 0.5}, "whole number"),
    ],
)
def test_what_cannot_be_taught_says_why(tmp_path, capsys, table, recipe, cause):
    (tmp_path / "a.csv").write_text(table)
    (tmp_path / "r.json").write_text(json.dumps(recipe))
    assert train(tmp_path / "a.csv", tmp_path / "model", "--recipe", tmp_path / "r.json") == 1
    assert cause in capsys.readouterr().err and not has_card(tmp_path / "model")


def test_a_damaged_or_newer_tagger_is_refused(model, tmp_path, capsys):
    data, copy = as_lines(tmp_path / "a.jsonl", tagged_rows(1)), shutil.copytree(model, tmp_path / "model")
    shutil.copy(shipped.TYPE_TAGGER / "tagger.npz", copy)
    assert run("predict", copy, data) == 1 and "damaged" in capsys.readouterr().err
    (copy / "tags.json").write_text('{"format": 2}')
    assert run("predict", copy, data) == 1 and "newer version" in capsys.readouterr().err


def test_scan_gives_tags_beside_the_clauses(model, tmp_path, capsys):
    (tmp_path / "a.txt").write_text(agreement(["Inspection"], 9, 8))
    sample = shipped.RESOURCES / "sample" / "agreement.txt"
    assert run("scan", tmp_path / "a.txt", sample, "--model", model, "--format", "jsonl") == 0
    invented, supply = map(json.loads, capsys.readouterr().out.splitlines())
    assert [each["tag"] for each in invented["tags"]] == ["Inspection"]
    assert {"Supply", "License"} & {each["tag"] for each in supply["tags"]} and supply["findings"]


def test_the_shipped_tagger_names_only_the_kinds_that_it_knows():
    tagger, body = load_tagger(shipped.TYPE_TAGGER), agreement([], 0)
    opening = "DISTRIBUTION AGREEMENT This Distribution Agreement is made between Acme and the Distributor."
    assert tags_of(tagger, f"{opening} {body}")[0] == ("Distributor",)
    for opening, tags in {
        "SHOP LEASE. This Lease is between Acme, as Landlord, and Birch, as Tenant.": ("Lease",),
        "EMPLOYMENT AGREEMENT. This Employment Agreement is between Acme and the Executive.": ("Employment",),
        "MUTUAL NON-DISCLOSURE AGREEMENT. Each party will share Confidential Information.": ("NDA",),
        "Board minutes": (),
    }.items():
        assert tags_of(tagger, f"{opening} {body}")[0] == tags


@given(st.lists(st.sampled_from(["Aa", "b", ".", ". ", "”", " ", "\n", "7", "é", "word " * 60]), max_size=60))
def test_every_word_is_in_one_sentence_of_bounded_length(pieces):
    text = "".join(pieces)
    found = sentences(text)
    assert "".join("".join(found).split()).replace("”", "") == "".join(text.split()).replace("”", "")
    assert all(0 < len(each.split()) <= 90 for each in found)
    assert (phrases_of(text).owners < max(len(found), 1)).all()
