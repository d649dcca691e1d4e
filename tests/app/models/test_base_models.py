import hashlib
import json
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from reviewer import policy
from reviewer.app.models.base_models import fetch_base, local_base
from reviewer.errors import Cancelled, UserError

COMMIT = "a" * 40
FILES = {
    "config.json": b"{}",
    "model.safetensors": b"weights",
    "pytorch_model.bin": b"x",
    "modeling.py": b"y",
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.do_HEAD()
        if self.path.endswith(".safetensors"):
            self.server.flowing.wait(60)
        with suppress(ConnectionError):
            self.wfile.write(body)

    def do_HEAD(self):
        self.server.asked.append(self.path)
        path = self.path.partition("?")[0]
        if "/tree/" in path:
            listing = [
                {"type": "file", "path": name, "size": len(x), "oid": COMMIT} for name, x in FILES.items()
            ]
            body = json.dumps(listing).encode()
        elif path.startswith("/api/"):
            about = {"id": "firm/tiny", "sha": COMMIT, "siblings": [{"rfilename": name} for name in FILES]}
            body = json.dumps(about).encode()
        else:
            body = FILES.get(path.rpartition("/")[2], b"")
        self.send_response(200 if "firm/tiny" in path else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha1(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.flowing = [], threading.Event()
        server.flowing.set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.flowing.set()
        server.shutdown()


def test_a_model_is_downloaded_once_and_without_code(hub):
    said = []
    assert local_base("firm/tiny") is None and not hub.asked
    folder = fetch_base("firm/tiny", said.append)
    assert sorted(file.name for file in folder.iterdir()) == ["config.json", "model.safetensors"]
    hub.asked.clear()
    assert fetch_base("firm/tiny", said.append) == folder
    assert len(said) == 1 and not hub.asked


def test_an_unknown_name(hub):
    with pytest.raises(UserError, match="no public model of that name"):
        fetch_base("firm/other", lambda line: None)


def test_a_folder_is_never_looked_up(hub, tmp_path):
    assert fetch_base(str(tmp_path), pytest.fail) == tmp_path
    with pytest.raises(UserError, match="neither a folder nor"):
        fetch_base(str(tmp_path / "Client X"), pytest.fail)
    assert not hub.asked


def test_a_download_can_be_cancelled_and_leaves_no_part(hub, tmp_path):
    hub.flowing.clear()
    weights = hashlib.sha1(FILES["model.safetensors"]).hexdigest()

    def cancel(done, total):
        if any(tmp_path.glob(f"*/blobs/{weights}*.incomplete")):
            raise Cancelled

    with pytest.raises(Cancelled):
        fetch_base("firm/tiny", lambda line: None, cancel)
    assert local_base("firm/tiny") is None and not any(tmp_path.rglob("*.incomplete"))


@pytest.mark.skipif(sys.platform == "win32", reason="the setting is in the registry")
def test_an_administrator_can_forbid_downloads_but_not_what_is_here(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(policy, "SWITCH", tmp_path / "forbid-downloads")
    folder = fetch_base("firm/tiny", lambda line: None)
    hub.asked.clear()
    policy.SWITCH.touch()
    with pytest.raises(UserError, match="administrator has switched off downloads"):
        fetch_base("firm/other", pytest.fail)
    assert fetch_base("firm/tiny", pytest.fail) == folder and not hub.asked
