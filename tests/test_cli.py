"""The real command, with the shipped model."""

import json
import os
import queue
import shutil
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pymupdf
import pytest

from reviewer import shipped
from reviewer.app.events import FileShown
from reviewer.app.review import open_review
from reviewer.cli import main
from tests.answers.asking.contracts import SUPPLY

SAMPLE = shipped.RESOURCES / "sample" / "Sample Supply Agreement.pdf"
LAW = "This Agreement shall be governed by the laws of the State of Delaware."
COMMAND = [sys.executable, "-m", "reviewer"]
ROOT = Path(__file__).parents[1]


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())

    def run(*arguments):
        status = main([str(each) for each in arguments])
        return status, *capsys.readouterr()

    return run


def records(out):
    return [json.loads(line) for line in out.splitlines()]


def test_scan_prints_what_the_window_shows(run):
    status, out, err = run("scan", SAMPLE, "--format", "jsonl", "--recall", "80")
    [result] = records(out)
    assert (status, err, result["path"], result["warnings"]) == (0, "", str(SAMPLE), [])
    assert all(result["text"][each["start"] : each["end"]] == each["text"] for each in result["findings"])
    law = max((f for f in result["findings"] if f["clause"] == "Governing Law"), key=lambda f: f["score"])
    assert law["value"] in law["text"] and law["page"] and law["section"]

    events = queue.Queue()
    with closing(open_review(None, events.put).result()) as review:
        review.show(review.intake.add([SAMPLE]).result()[0])
        while not (isinstance(event := events.get(timeout=120), FileShown) and event.file.state == "scanned"):
            pass
    printed = [(f["clause"], f["start"], f["end"]) for f in result["findings"] + result["heading_matches"]]
    shown = [(h.clause, h.start, h.end) for h in event.contract.highlights if h.level <= 80]
    assert sorted(printed) == sorted(shown)
    listed = sorted((c.start, c.end, [t.name for t in c.types]) for c in event.contract.at(80).clauses)
    assert [(c["start"], c["end"], c["types"]) for c in result["clauses"]] == listed
    [everything] = records(run("scan", SAMPLE, "--format", "jsonl", "--all")[1])
    assert len(everything["findings"]) > len(result["findings"])


def test_a_playbook_narrows_the_clauses_but_not_the_findings_or_the_answers(run, tmp_path):
    [general] = records(run("scan", SAMPLE, "--format", "jsonl", "--playbook", "general")[1])
    (path := tmp_path / "a.playbook").write_text('{"format": 2, "name": "A", "types": {"Insurance": ""}}')
    party = general["parties"][0]["name"]
    [narrow] = records(run("scan", SAMPLE, "--format", "jsonl", "--playbook", path, "--acting-for", party)[1])
    assert {tuple(each["types"]) for each in narrow["clauses"]} == {("Insurance",)}
    assert {each["clause"] for each in narrow["findings"] if each["painted"]} == {"Insurance"}
    assert len(narrow["findings"]) == len(general["findings"]) and narrow["answers"] == general["answers"]
    assert (general["acting_for"], narrow["acting_for"]) == (None, party)
    assert {each["question"]: each["value"] for each in narrow["answers"]}["governing_law"] == "Delaware"
    assert run("scan", SAMPLE, "--playbook", path, "-o", path, "--replace")[0] == 1


def test_results_keep_the_order_given_and_failures_spoil_only_the_status(run, tmp_path):
    (tmp_path / "empty.pdf").touch()
    with zipfile.ZipFile(tmp_path / "room.zip", "w") as archive:
        for number in range(34):
            archive.writestr(f"{number:02}.txt", f"{number} {LAW}")
    output = tmp_path / "out.jsonl"
    for _ in range(2):  # The second time, the folder holds the first results.
        status, out, err = run("scan", SAMPLE, tmp_path / "absent.pdf", tmp_path, "-o", output)
        first, absent, empty, *rest = records(output.read_text())
        assert (status, out, err.splitlines()[-1]) == (1, "", "2 of 37 files could not be read.")
        assert first["findings"] and "error" not in first
        assert "not found" in absent["error"] and "empty" in empty["error"] and empty["findings"] == []
        assert empty["clauses"] == empty["parties"] == empty["answers"] == []
        assert [int(each["text"].split()[0]) for each in rest] == list(range(34))


def test_the_table_gives_answers_and_sends_no_commands_to_the_terminal(run, tmp_path):
    (tmp_path / "a.txt").write_text(f"14. Governing Law\n\n{LAW[:-1]} \x9b2J.", encoding="utf-8")
    status, out, _ = run("scan", tmp_path / "a.txt")
    assert (status, "Governing law" in out, "\x9b" in out) == (0, True, False)
    assert [run("scan", tmp_path / "a.txt", "-o", tmp_path / "out")[0] for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(("given", "output"), [("a.txt", "a.txt"), (".", "a.txt"), ("a.txt", "b.pdf")])
def test_results_never_overwrite_a_contract(run, tmp_path, given, output):
    (tmp_path / "a.txt").write_text(LAW)
    shutil.copy(SAMPLE, tmp_path / "b.pdf")
    before = (tmp_path / output).read_bytes()
    status, _, err = run("scan", tmp_path / given, "-o", tmp_path / output)
    assert (status, "would overwrite" in err, (tmp_path / output).read_bytes()) == (1, True, before)


def test_a_run_that_fails_leaves_the_last_results(run, tmp_path):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier")
    status, _, err = run("scan", SAMPLE, "--model", tmp_path / "absent", "-o", output, "--replace")
    assert (status, "is not a model" in err) == (1, True)
    assert (output.read_text(), list(tmp_path.iterdir())) == ("earlier", [output])


def test_mistakes_get_a_sentence(run, tmp_path):
    assert "no files to scan" in run("scan", tmp_path)[2]
    assert "could not be written" in run("scan", SAMPLE, "-o", tmp_path / "absent" / "out.jsonl")[2]
    assert "no playbook named" in run("scan", SAMPLE, "--playbook", "absent")[2]
    assert "not found" in run("text", tmp_path / "absent.pdf")[2]
    with pytest.raises(SystemExit):
        run("scan", SAMPLE, "--recall", "0.9")


def test_text_of_a_protected_file_needs_its_password(run, tmp_path):
    with pymupdf.open(SAMPLE) as pdf:
        pdf.save(tmp_path / "a.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame", owner_pw="x")
    status, out, err = run("text", tmp_path / "a.pdf")
    assert (status, out, "a.pdf" in err, "password" in err) == (1, "", True, True)
    assert run("text", tmp_path / "a.pdf", "--password", "sesame") == run("text", SAMPLE)


def test_text_is_utf_8_on_any_console_and_a_closed_pipe_is_no_crash(tmp_path):
    (tmp_path / "契約.txt").write_text("Müller 株式会社 pays.\n\n" * 20_000, encoding="utf-8")
    with subprocess.Popen(
        [*COMMAND, "text", tmp_path / "契約.txt"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        cwd=ROOT,
    ) as process:
        assert process.stdout.readline().decode() == "Müller 株式会社 pays.\n"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_scan_quotes_the_passages_closest_to_a_question(run, tmp_path):
    (contract := tmp_path / "supply.txt").write_text(SUPPLY)
    asks = "--ask", "Who pays for shipping?", "--ask", "Which planet has the most moons?"
    [result] = records(run("scan", contract, "--format", "jsonl", *asks)[1])
    evidence = {each["question"]: each["evidence"] for each in result["answers"]}
    assert "freight" in result["text"][slice(*evidence[asks[1]][0])] and evidence[asks[3]] == []
    table = run("scan", contract, *asks)[1]
    assert "1. § 1" in table and "Nothing in the text that was read comes near" in table
