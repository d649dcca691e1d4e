"""A model with a file missing, cut short or swapped, or from a newer version, is refused with the reason."""

import json
import re
import shutil
from contextlib import closing

import pytest

from reviewer.app.models import model_store
from reviewer.app.models.kinds.generative import load as load_labeller
from reviewer.cascade.card import CARD_FILE, read_card, write_card
from reviewer.cascade.checksums import CHECKSUMS_FILE
from reviewer.cascade.model import load_model
from reviewer.cascade.quick import encoder_id, load_quick
from reviewer.cli import main
from reviewer.errors import UserError
from reviewer.matter.matter import Matter
from reviewer.shipped import CLAUSE_MODEL
from tests.gui.conftest import finder, lawyer, supply  # noqa: F401
from tests.gui.lawyer import words_in
from tests.released.test_models import MODELS

LOADERS = {
    "finder": lambda folder: load_model(folder),
    "quick": lambda folder: load_quick(folder, encoder_id(MODELS / "finder")),
    "labeller": load_labeller,
}
NEEDED = {
    "finder": ("cascade.json", "filter.npz", "ranker.npz", "scorer.onnx", "thresholds.npz", "tokenizer.json"),
    "quick": ("quick.npz",),
    "labeller": ("config.json", "keywords.npz", "labels.json", "model.safetensors", "tokenizer.json"),
}
HARMS = {
    "missing": lambda file: file.unlink(),
    "empty": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:-9]),
    "another kind of file": lambda file: shutil.copyfile(MODELS / "answers.json", file),
}


def copy_of(kind, folder, checksums=True):
    """With checksums it is as this version saves it, and without as the first release did."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(MODELS / kind, folder)
    if checksums:
        write_card(read_card(folder), folder)
    return folder


def from_the_future(file):
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"format": 99, "unheard of": True}))


@pytest.mark.parametrize("checksums", [True, False])
@pytest.mark.parametrize("kind", LOADERS)
def test_any_harm_to_a_file_that_it_needs(kind, checksums, tmp_path):
    assert LOADERS[kind](copy_of(kind, tmp_path / "model", checksums))
    for name in (CARD_FILE, *NEEDED[kind]):
        for harm in HARMS.values():
            harm((folder := copy_of(kind, tmp_path / "model", checksums)) / name)
            with pytest.raises(UserError, match=re.escape(name if checksums else str(folder))):
                LOADERS[kind](folder)


@pytest.mark.parametrize("kind", LOADERS)
def test_a_file_that_would_load_but_is_not_the_one_that_was_saved(kind, tmp_path):
    for name in (CARD_FILE, *NEEDED[kind]):
        with ((folder := copy_of(kind, tmp_path / "model")) / name).open("ab") as file:
            file.write(b" ")
        with pytest.raises(UserError, match=f"{name} is cut short, changed or from another model"):
            LOADERS[kind](folder)
    (folder / CHECKSUMS_FILE).write_text('{"model.js')
    with pytest.raises(UserError, match=f"{CHECKSUMS_FILE} cannot be read"):
        LOADERS[kind](folder)


@pytest.mark.parametrize(
    ("kind", "other", "names"),
    [
        ("finder", CLAUSE_MODEL, (CARD_FILE, *NEEDED["finder"][1:])),
        ("finder", MODELS / "labeller", (CARD_FILE, "tokenizer.json")),
        ("labeller", MODELS / "finder", (CARD_FILE, "config.json", "model.safetensors", "tokenizer.json")),
    ],
)
def test_a_released_model_with_a_file_of_another(kind, other, names, tmp_path):
    for name in names:
        shutil.copyfile(other / name, (folder := copy_of(kind, tmp_path / "model", checksums=False)) / name)
        with pytest.raises(UserError, match=re.escape(str(folder))):
            LOADERS[kind](folder)


@pytest.mark.parametrize("kind", LOADERS)
def test_the_command_line_says_why_and_writes_nothing(kind, tmp_path, capsys):
    (table := tmp_path / "texts.csv").write_text("text\nThe fees are payable monthly.\n")
    (contract := tmp_path / "contract.txt").write_text("The fees are payable monthly.")
    folder, name, output = tmp_path / "model", NEEDED[kind][-1], tmp_path / "out.jsonl"
    job = ["predict", folder, table] if kind == "labeller" else ["scan", contract, "--model", folder]
    for harm, file, reason in ((HARMS["missing"], name, name), (from_the_future, CARD_FILE, "newer version")):
        harm(copy_of(kind, folder) / file)
        assert main([*map(str, job), "-o", str(output)]) != 0
        assert reason in capsys.readouterr().err
        assert not output.exists()


@pytest.mark.qt_log_ignore("^This plugin does not support ")
@pytest.mark.parametrize(
    ("kind", "harm", "file", "reason"),
    [
        ("quick", HARMS["cut short"], "quick.npz", "quick.npz is cut short"),
        ("labeller", HARMS["missing"], "model.safetensors", "model.safetensors is missing"),
        ("finder", from_the_future, CARD_FILE, "newer version"),
    ],
)
def test_the_window_says_why_and_scans_without_it(lawyer, supply, kind, harm, file, reason):  # noqa: F811
    with closing(Matter(path := supply.with_name("Acme.reviewer"), create=True)) as matter:
        matter.remember({model_store.IN_USE: {"model-1": "Ours"}})
    harm(copy_of(kind, model_store.folder_of(path) / "model-1") / file)
    (lawyer._model / "scorer.onnx").touch()
    lawyer.open(path, supply)
    lawyer.wait(lambda: "“Ours” is not being used" in words_in(lawyer.window.trouble))
    assert reason in words_in(lawyer.window.trouble)
    assert lawyer.review_state.listing.highlights
