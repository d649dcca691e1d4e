"""Forks the suite's `ChildProcess`es from a server that has loaded their libraries.

The product spawns each child afresh, and in a short test that is most of the time. A test of how children
start, end or use memory is marked `spawned`, and gets the real thing. Other processes are always
spawned: the one that downloads, for one, must read its hub's address from the test before its library loads.
"""

import os
import tempfile
from multiprocessing import Pipe, context
from pathlib import Path
from types import SimpleNamespace

_ROOT = Path(__file__).parents[1]
_PACKAGES = ("app", "documents", "export", "training")
_LOADED_ON_DEMAND = [
    "transformers.models.auto.modeling_auto",
    "transformers.models.auto.tokenization_auto",
    "transformers.models.bert.modeling_bert",
    "transformers.models.gpt2.modeling_gpt2",
    "torch.onnx",
]


class _ForkedProcess(context.ForkServerProcess):
    """Takes its environment from the test, as a spawned process does, and not from the server."""

    def start(self):
        self.environment = dict(os.environ)
        super().start()

    def run(self):
        os.environ.clear()
        os.environ.update(self.environment)
        tempfile.tempdir = None
        super().run()


def start_server():
    """Returns once the server is ready, so that no test's wait includes its loading."""
    files = (
        path for package in _PACKAGES for path in sorted((_ROOT / "reviewer" / package).rglob("[a-z]*.py"))
    )
    modules = [".".join(path.relative_to(_ROOT).with_suffix("").parts) for path in files]
    context.ForkServerContext().set_forkserver_preload(modules + _LOADED_ON_DEMAND)
    first = _ForkedProcess()
    first.start()
    first.join()


def fork_children(monkeypatch):
    forking = SimpleNamespace(get_context=lambda method: SimpleNamespace(Pipe=Pipe, Process=_ForkedProcess))
    monkeypatch.setattr("reviewer.app.background.child_process.multiprocessing", forking)
