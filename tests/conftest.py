import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import reviewer  # noqa: F401  (switches the network off before any library loads)

if sys.platform == "linux":  # Windows cannot even import it.
    from tests.forked_children import fork_children, start_server

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# The whole suite runs on every core, where a library's own threads would only wait for each other.
WHOLE_SUITE = "PYTEST_XDIST_WORKER" in os.environ
if WHOLE_SUITE:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The public data sets, which are not part of the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the user's own matters and settings."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("REVIEWER_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def fork_server():
    start_server()


@pytest.fixture(autouse=True)
def forked_children(request, monkeypatch):
    """Saves the whole suite the time of spawning. Only on Linux is it safe to fork."""
    if WHOLE_SUITE and sys.platform == "linux" and not request.node.get_closest_marker("spawned"):
        request.getfixturevalue("fork_server")
        fork_children(monkeypatch)
