"""What start.py asks pip for, and what is said where PyTorch is missing."""

import sys
from types import SimpleNamespace

import pytest

import start
from reviewer import cli
from reviewer.training.common import torch_install
from tests.papers import write_table


@pytest.fixture
def linux(tmp_path, monkeypatch):
    """A Linux whose pip has no CPU build of torch. It lists the commands that succeed, and runs none."""
    commands = []

    def run(*command, quiet=False):
        words = [str(word) for word in command]
        if "--torch-backend=cpu" not in words and any(word.endswith("+cpu") for word in words):
            return False
        commands.append(words)
        return True

    monkeypatch.setattr(start, "run", run)
    monkeypatch.setattr(start, "sys", SimpleNamespace(**vars(sys) | {"platform": "linux"}))
    monkeypatch.setattr(start, "VENV", tmp_path)
    monkeypatch.setattr(start, "STAMP", tmp_path / "installed.txt")
    for name in ("PYTHON", "PIP"):
        monkeypatch.setattr(start, name, tmp_path)
    return commands


def test_nothing_that_would_bring_cuda_is_installed_unasked(linux):
    start.install_project(development=False, torch_build="")
    asked = " ".join(word for command in linux if "install" in command for word in command[1:])
    assert "PySide6" in asked and "onnxruntime" in asked
    assert not any(f" {name}" in asked for name in ("torch", "accelerate", "peft", "uv"))
    assert all("--no-deps" in command for command in linux if "--editable" in command)
    assert linux[-1][-1] == start.SAY_TORCH_IS_MISSING

    linux.clear()
    start.install_project(development=False, torch_build="")
    assert not linux  # No network after the first time.


def test_the_cpu_build_is_in_place_before_what_depends_on_torch(linux):
    start.install_project(development=False, torch_build="cpu")
    assert "--torch-backend=cpu" in linux[-2] and any(word.startswith("peft") for word in linux[-1])


def test_a_torch_that_is_installed_is_kept(linux, tmp_path):
    torch = start.requirements(development=False)[1][0]
    (tmp_path / f"lib/python3/site-packages/{torch.replace('==', '-')}.dist-info").mkdir(parents=True)
    start.install_project(development=True, torch_build="")
    assert torch in linux[-1]


def test_training_without_torch_says_why(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(torch_install, "find_spec", lambda name: None)
    table = write_table(tmp_path / "Topics.csv")
    options = ["--kind", "generative", "--base", str(tmp_path), "-o", str(tmp_path / "model")]
    assert cli.main(["train", str(table), *options]) == 1
    assert "need PyTorch, which is not installed" in capsys.readouterr().err
