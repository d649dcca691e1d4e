"""Imitates what Windows does differently, as far as another system can."""

import ctypes
import errno
import os
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from reviewer import dll_folder, files
from reviewer.app.exporting.destinations import private_folder
from reviewer.errors import UserError
from reviewer.export.copies.annotated_copy import INTERNAL
from reviewer.matter.storage.backups import Backups


def refuse(*_, **__):
    raise PermissionError(errno.EACCES, "Access is denied")


def test_a_folder_that_refuses_is_asked_once(tmp_path, monkeypatch):
    tries = []
    with monkeypatch.context() as patch:
        # There, tempfile would go on trying other names.
        patch.setattr(
            "tempfile._os", SimpleNamespace(**vars(os) | {"open": pytest.fail, "mkdir": pytest.fail})
        )
        for name in ("open", "mkdir"):
            patch.setattr(os, name, lambda *_: refuse(tries.append(1)))
        with pytest.raises(UserError, match="Access is denied"), files.atomic_file(tmp_path / "a.csv"):
            pass
        with pytest.raises(UserError, match="Access is denied"), private_folder(tmp_path):
            pass
    assert len(tries) == 2


def test_long_names_are_cut_to_fit_and_keep_their_label(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_PATH", limit := len(str(tmp_path.resolve())) + 50)
    for ending in (".pdf", " (2).pdf"):
        path = files.free_name(tmp_path, "Lease (old) 𠮷" + "x" * 100 + INTERNAL, ".pdf")
        assert path.name.startswith("Lease (old) 𠮷") and path.name.endswith(INTERNAL + ending)
        assert len(str(path.resolve())) == limit - 1  # One character takes two units.
        path.touch()
    assert files.free_name(tmp_path, "Lease", ".pdf").name == "Lease.pdf"


def test_a_path_that_is_too_long_is_called_so(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_PATH", 5)  # Windows says of such a path that it is not there.
    with pytest.raises(files.PathTooLong, match="too long"), files.atomic_file(tmp_path / "gone" / "a"):
        pass


def test_backups_wait_for_a_virus_scanner(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "RETRY_PAUSES", (0, 0))
    (matter := tmp_path / "Deal.reviewer").write_text("damaged")
    backups, held = Backups(matter), iter([True, True, False] * 2)
    unlink = os.unlink
    monkeypatch.setattr(os, "rename", refuse)
    monkeypatch.setattr(os, "unlink", lambda path: refuse() if next(held) else unlink(path))
    assert backups.set_aside(matter).read_text() == "damaged" and not matter.exists()
    backups.erase()
    assert not backups.folder.exists()


def test_other_programs_start_without_the_builds_dll_folder(monkeypatch):
    set_to = []
    kernel = SimpleNamespace(SetDllDirectoryW=set_to.append)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(dll_folder, "sys", SimpleNamespace(platform="win32", _MEIPASS="_internal"))
    with dll_folder.without_dll_folder():
        assert set_to == [None]
    assert set_to == [None, "_internal"]


def test_a_network_is_rounded_where_onnx_cannot_write_by_path(tmp_path, monkeypatch):
    import numpy as np
    import onnx

    from reviewer.training.common.quantize import quantize

    network = onnx.parser.parse_model(
        '<ir_version: 8, opset_import: ["": 17]> g (float[1, 64] x) => (float[1, 64] y) {y = MatMul(x, w)}'
    )
    network.graph.initializer.append(onnx.numpy_helper.from_array(np.eye(64, dtype=np.float32), "w"))
    (folder := tmp_path / "Müller").mkdir()
    onnx.save(network, folder / "full.onnx")
    monkeypatch.setattr(onnx.shape_inference, "infer_shapes_path", lambda *_: None)  # As it does there.
    quantize(folder / "full.onnx", folder / "small.onnx")
    assert "MatMulInteger" in {node.op_type for node in onnx.load(folder / "small.onnx").graph.node}


def test_a_signing_service_needs_no_certificate_file(monkeypatch):
    monkeypatch.setitem(sys.modules, "contents", SimpleNamespace(ROOT=None, VERSION="1"))
    sign_command = runpy.run_path(Path(__file__).parents[1] / "packaging/build.py")["windows_sign_command"]
    for name in ("WINDOWS_SIGNING_DLIB", "WINDOWS_THUMBPRINT"):
        monkeypatch.delenv(name, raising=False)
    assert not sign_command()
    monkeypatch.setenv("WINDOWS_SIGNING_DLIB", "a.dll")
    monkeypatch.setenv("WINDOWS_SIGNING_METADATA", "a.json")
    assert sign_command()[:6] == ["signtool", "sign", "/dlib", "a.dll", "/dmdf", "a.json"]
