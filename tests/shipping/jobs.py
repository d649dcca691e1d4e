"""A day's work on the command line, for whichever program is to be tried: built, installed or watched."""

import csv
import json
import shutil

import openpyxl

from reviewer.shipped import CLAUSE_MODEL
from tests.documents.pdf.building import CAP, LAW, contract, scanned
from tests.papers import PROVIDERS, agreement, write_table
from tests.training.finder.test_clause_finder import write_marked
from tests.training.tiny import tiny_base

GENERATIVE = ("gpt2", "gptj", "llama")


def write_contracts(folder):
    import docx

    folder.mkdir()
    contract([CAP, LAW]).save(folder / "Lieferverträge.pdf")
    scanned(contract([LAW])).save(folder / "Scan 契約.pdf", deflate=True)
    word = docx.Document()
    for paragraph in agreement(0).split("\n\n"):
        word.add_paragraph(paragraph)
    word.save(folder / "Services.docx")
    return folder


def tiny_encoder(folder, family):
    from transformers import AutoConfig, AutoModel

    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    shape |= {"vocab_size": 30522, "max_position_embeddings": 1026, "pad_token_id": 0}
    shape |= {"attention_window": 16} if family == "longformer" else {}
    AutoModel.from_config(AutoConfig.for_model(family, **shape)).save_pretrained(folder)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(CLAUSE_MODEL / name, folder)
    return folder


def review(run, contracts, out):
    """`run` takes the program's arguments, and returns what it printed."""
    results = [json.loads(line) for line in run("scan", contracts, "--format", "jsonl").splitlines()]
    assert len(results) == len(list(contracts.iterdir()))
    for each in results:
        assert "Governing Law" in {found["clause"] for found in each["findings"]}, each["path"]
    workbook, report, copies = out / "Grid é.xlsx", out / "Report.docx", out / "Copies"
    run("export", contracts, "--workbook", workbook, "--report", report, "--annotated", copies)
    assert "Delaware" in {
        cell for sheet in openpyxl.load_workbook(workbook) for row in sheet.values for cell in row
    }
    assert report.stat().st_size and len(list(copies.iterdir())) == len(results)


def _train(run, folder, data, kind, base, recipe):
    (folder / "recipe.json").write_text(json.dumps(recipe), encoding="utf-8")
    options = ("--recipe", folder / "recipe.json", *(("--base", base) if base else ()))
    run("train", data, "--kind", kind, *options, "-o", folder / "model")
    return folder / "model"


def teach_labels(run, folder, family, use=True, **recipe):
    table, base = write_table(folder / "Topics.csv"), tiny_base(folder / "base", family)
    model = _train(run, folder, table, "generative", base, {"epochs": 1} | recipe)
    assert list(model.glob("*.safetensors"))
    if use:
        assert json.loads(run("predict", model, table).splitlines()[0])["labels"]


def teach_clauses(run, folder, family, use=True, **recipe):
    marked, base = write_marked(folder / "marked.json", range(12)), tiny_encoder(folder / "base", family)
    model = _train(run, folder, marked, "clause-finder", base, {"folds": 2, "course": {"epochs": 1}} | recipe)
    assert (model / "scorer.onnx").is_file()
    if use:
        (paper := folder / "paper.txt").write_text(agreement(1), encoding="utf-8")
        assert json.loads(run("scan", paper, "--model", model, "--all", "--format", "jsonl"))["findings"]


def teach_quickly(run, folder):
    """Needs no PyTorch, but reads the shipped models that a plain scan does not."""
    marked, table = write_marked(folder / "marked.json", range(6)), write_table(folder / "Topics.csv")
    run("train", marked, "--kind", "quick-finder", "-o", finder := folder / "finder")
    (paper := folder / "paper.txt").write_text(agreement(1), encoding="utf-8")
    assert json.loads(run("scan", paper, "--model", finder, "--all", "--format", "jsonl"))["findings"]
    assert question_evidence(run, paper, "Who must be told of a data breach?")
    labeller = _train(run, folder, table, "generative", None, {"quick": True})
    assert json.loads(run("predict", labeller, table).splitlines()[0])["labels"]


def question_evidence(run, paper, question):
    answers = json.loads(run("scan", paper, "--ask", question, "--format", "jsonl"))["answers"]
    return next(each["evidence"] for each in answers if each["question"] == question)


def teach_tags(run, folder, family=None, use=True, **recipe):
    with (table := folder / "Kinds.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [
            (agreement(n % len(PROVIDERS)).replace("SERVICES", kind.upper()) + f"Copy {n}.", kind)
            for n, kind in enumerate(("Services", "Licence") * 15)
        ]
        csv.writer(file).writerows([("text", "label"), *rows])
    base = family and tiny_encoder(folder / "base", family)
    model = _train(run, folder, table, "document-tagger", base, recipe)
    assert (model / "model.json").is_file()
    if use:
        assert json.loads(run("predict", model, table).splitlines()[0])["scores"]


def pretrain(run, folder):
    lines = [json.dumps({"text": f"{agreement(n % len(PROVIDERS))} Copy {n}."}) for n in range(30)]
    (corpus := folder / "corpus.jsonl").write_text("\n".join(lines), encoding="utf-8")
    recipe = {"layers": 1, "width": 32, "heads": 2, "vocabulary": 500, "length": 32, "steps": 5}
    assert (_train(run, folder, corpus, "language-model", None, recipe) / "model.safetensors").is_file()
