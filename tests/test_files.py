"""The rule on what an output may replace, alone and under each command."""

import io
import json
import os
import zipfile
from contextlib import closing, suppress

import pytest

from reviewer import shipped
from reviewer.app.models import model_archive
from reviewer.app.scanning.result_files import PREDICTIONS, SCAN_RESULTS
from reviewer.app.teach.model_output import building, check_model_output, work_folder
from reviewer.cli import main
from reviewer.errors import UserError
from reviewer.files import ReplaceNeeded, atomic_folder, check_output, has_stamp, is_earlier_output, stamp_zip
from reviewer.matter.matter import Matter

LAW = "This Agreement is governed by the laws of the State of Delaware."


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text(LAW)
    return lambda line: (main(line.split()), capsys.readouterr().err)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


COMMANDS = [
    ("scan in -o", ".jsonl"),
    ("predict model in -o", ".jsonl"),
    ("export in --workbook", ".xlsx"),
    ("export in --csv", ".csv"),
    ("export in --grid-csv", ".csv"),
    ("export in --report", ".docx"),
    ("train in --kind document-tagger -o", ""),
    ("train in --kind language-model -o", ""),
]


@pytest.mark.parametrize(("command", "suffix"), COMMANDS)
def test_no_command_replaces_somebodys_file_unasked(run, tmp_path, command, suffix):
    (tmp_path / f"theirs{suffix}").write_text("Name,Fee\nAcme,12\n")
    before = contents(tmp_path)
    status, err = run(f"{command} theirs{suffix}")
    assert (status, "add --replace" in err, contents(tmp_path)) == (1, True, before)


@pytest.mark.parametrize(("command", "suffix"), COMMANDS)
@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize(("name", "cause"), [("Deal.reviewer", "is a matter"), ("in/a.txt", "the inputs")])
def test_no_command_ever_replaces_a_matter_or_an_input(run, tmp_path, command, suffix, link, name, cause):
    with closing(Matter(tmp_path / "Deal.reviewer", create=True)):
        pass
    with suppress(OSError):
        link(tmp_path / name, tmp_path / f"link{suffix}")
    if not (tmp_path / f"link{suffix}").exists():  # Wine says that it has made one.
        pytest.skip("This user may not make links.")
    before = contents(tmp_path)
    status, err = run(f"{command} link{suffix} --replace")
    assert (status, cause in err, contents(tmp_path)) == (1, True, before)


def test_scan_replaces_its_own_results_in_either_format_and_anything_else_when_told(run, tmp_path):
    (output := tmp_path / "out.txt").write_text("My notes")
    assert run("scan in -o out.txt --replace")[0] == 0 and "Governing law" in output.read_text()
    assert run("scan . -o out.txt --format jsonl")[0] == 0
    assert [json.loads(line)["text"] for line in output.read_text().splitlines()] == [LAW]
    assert is_earlier_output(output, SCAN_RESULTS)
    assert "one of the inputs" in run("scan out.txt -o out.txt --replace")[1]


def test_predictions_replace_only_predictions_or_an_empty_file(tmp_path):
    path = tmp_path / "a.jsonl"
    for text in ("", '{"labels": ["A"], "scores": {"A": 0.9}}\n'):
        path.write_text(text)
        check_output(path, PREDICTIONS)
    for text in ('{"text": "x", "labels": ["A"]}\n', '{"path": "a", "text": "", "findings": []}', "{", "[1]"):
        path.write_text(text)
        with pytest.raises(ReplaceNeeded):
            check_output(path, PREDICTIONS)


def test_a_model_replaces_only_a_model_and_none_of_its_own_inputs(tmp_path):
    check_model_output(shipped.CLAUSE_MODEL, "generative", [])
    with pytest.raises(UserError, match="one of the inputs"):
        check_model_output(shipped.CLAUSE_MODEL, "generative", [shipped.CLAUSE_MODEL], replace=True)
    with pytest.raises(ReplaceNeeded):
        check_model_output(shipped.CLAUSE_MODEL, "language-model", [])
    (tmp_path / "model.json").write_text('{"format": "another program"}')
    with pytest.raises(ReplaceNeeded, match="is not a model"):
        check_model_output(tmp_path, "generative", [])
    check_model_output(tmp_path, "generative", [tmp_path / "examples.csv"], replace=True)
    with pytest.raises(UserError, match="one of the inputs"):
        check_model_output(tmp_path, "generative", [tmp_path / "labels.json"], replace=True)


def test_a_new_model_keeps_the_users_files_even_those_that_a_crash_left_aside(tmp_path):
    (output := tmp_path / "model").mkdir()
    (aside := work_folder(output) / "earlier").mkdir(parents=True)
    for path in (output / "notes.txt", output / "old.onnx", aside / "Deal.reviewer"):
        path.touch()
    with building(output) as draft:
        (draft / "model.json").touch()
    assert {path.name for path in tmp_path.rglob("*")} == {
        "model",
        "model.json",
        "notes.txt",
        "Deal.reviewer",
    }


def test_a_model_file_replaces_only_a_model_file(tmp_path):
    (model := tmp_path / "model").mkdir()
    (model / "model.json").write_text("{}")
    for _ in range(2):
        model_archive.pack(model, target := tmp_path / "a.reviewer-model")
    target.write_text(LAW)
    with pytest.raises(ReplaceNeeded):
        model_archive.pack(model, target)
    assert target.read_text() == LAW


def test_a_stamp_survives_no_change_and_leaves_a_sound_archive():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("a.xml", "twelve")
    for least_size in (0, 5000):
        data = stamp_zip(buffer.getvalue(), "report", least_size)
        assert has_stamp(data, "report") and not has_stamp(data, "workbook") and len(data) >= least_size
        assert not has_stamp(data.replace(b"twelve", b"eleven"), "report")
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            assert archive.read("a.xml") == b"twelve"


def test_a_folder_appears_whole_or_not_at_all(tmp_path):
    with pytest.raises(KeyError), atomic_folder(tmp_path / "a") as draft:
        draft.mkdir()
        raise KeyError
    assert not list(tmp_path.iterdir())
    with atomic_folder(tmp_path / "a") as draft:
        draft.mkdir()
        (draft / "b").touch()
    assert list(tmp_path.rglob("*")) == [tmp_path / "a", tmp_path / "a" / "b"]
