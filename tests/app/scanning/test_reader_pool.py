import multiprocessing
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import psutil
import pymupdf
import pytest

from reviewer.app.background.child_process import ChildProcess
from reviewer.app.scanning.reader_pool import ReaderPool, Renderer, head_start
from reviewer.documents.errors import PasswordNeeded, Unreadable
from reviewer.documents.read import read_document
from reviewer.documents.serial import dump
from reviewer.errors import Cancelled
from tests.app import chores
from tests.app.chores import QUICK
from tests.documents.pdf.building import CAP, LAW, box_of, contract, read, scanned
from tests.documents.pdf.test_forms import field

pytestmark = pytest.mark.spawned


@pytest.fixture(scope="module")
def workers():
    with closing(ReaderPool(2)) as workers:
        yield workers


def test_files_are_read_from_many_threads(workers):
    texts = [f"Order {n}" for n in range(8)]
    files = [contract([text]).tobytes() for text in texts]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda data: workers.read(data, "a.pdf").text, files)) == texts


def test_errors_keep_their_kind(workers):
    data = contract([CAP]).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="a")
    with pytest.raises(PasswordNeeded):
        workers.read(data, "a.pdf")
    assert workers.glimpse(data) is None
    assert [(page.width, page.height) for page in workers.glimpse(data, "a").pages] == [(612, 792)]


def test_cancelling_stops_ocr_and_spoils_nothing(workers):
    def stop_on_the_second_page(done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        workers.read(
            scanned(contract([CAP], [LAW], [CAP])).tobytes(), "a.pdf", progress=stop_on_the_second_page
        )
    assert workers.read(contract([LAW]).tobytes(), "a.pdf").text == LAW


def test_sharing_a_scan_among_the_children_changes_nothing(workers):
    pdf = scanned(contract([CAP[:60]], [LAW[:60]]), dpi=150)
    pdf.insert_pdf(contract([CAP]), start_at=1)
    data = pdf.tobytes(deflate=True)
    shared = workers.read(data, "a.pdf", share=lambda: 2)
    assert [page.state for page in shared.pages] == ["ocr", "text", "ocr"]
    assert dump(shared) == dump(read_document(data, "a.pdf"))


@pytest.mark.parametrize(
    ("chore", "cause"),
    [(chores.crash, "crash"), (chores.hang, "without progress"), (chores.fail, "KeyError")],
)
def test_a_failure_costs_one_call_and_prints_nothing(chore, cause, capfd):
    with closing(ChildProcess(QUICK)) as child:
        with pytest.raises(Unreadable, match=cause) as caught:
            child.call(chore)
        assert "secret" not in str(caught.value)
        assert child.call(os.getpid) != os.getpid()
    assert capfd.readouterr() == ("", "")


def test_progress_renews_the_time_limit():
    with closing(ChildProcess(QUICK)) as child:
        assert child.call(chores.plod, 25, progress=lambda done, total: None) == 25


def test_closing_ends_a_call_in_flight():
    child, begun = ChildProcess(), threading.Event()
    process = psutil.Process(child.call(os.getpid))
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(child.call, chores.plod, 10_000, progress=lambda done, total: begun.set())
        begun.wait()
        child.close()
        assert isinstance(call.exception(), Cancelled)
    assert not process.is_running()


@pytest.mark.parametrize("chore", ["plod, 10_000", "hang"])
def test_a_child_does_not_outlive_a_killed_parent(chore):
    script = (
        "import os; from reviewer.app.background.child_process import ChildProcess\n"
        "from tests.app import chores; child = ChildProcess(chores.QUICK)\n"
        "pid = child.call(os.getpid)\n"
        f"child.call(chores.{chore}, progress=(say := lambda *_: print(pid, flush=True)), check=say)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    for _ in range(600):
        try:
            if child.status() == psutil.STATUS_ZOMBIE:
                break
        except psutil.NoSuchProcess:
            break
        threading.Event().wait(0.05)
    else:
        child.kill()
        pytest.fail("The child is still running.")


def test_the_parent_never_loads_pymupdf(tmp_path):
    contract([CAP]).save(tmp_path / "a.pdf")
    script = (
        "import sys, pathlib; from reviewer.app.scanning.reader_pool import *\n"
        "data = pathlib.Path(sys.argv[1]).read_bytes()\n"
        "ReaderPool(1).read(data, 'a.pdf'); renderer = Renderer()\n"
        "renderer.open(data); renderer.render(0, 1)\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "a.pdf"], capture_output=True, text=True
    )
    assert "reviewer.documents.picture" in loaded.stdout
    assert not re.search("mupdf|onnx", loaded.stdout)


def ink(picture):
    return (np.frombuffer(picture.rgb, np.uint8) < 128).mean()


def test_the_renderer_draws_words_and_fields_where_they_are_said_to_be():
    pdf = contract([CAP])
    field(pdf[0], pymupdf.PDF_WIDGET_TYPE_TEXT, (72, 300, 200, 315), "Ohio")
    pdf[0].set_rotation(90)
    document = read(pdf)
    others = set(multiprocessing.active_children())
    head_start()
    with closing(ReaderPool(1)), closing(Renderer()) as renderer:
        renderer.open(pdf.tobytes())
        started = set(multiprocessing.active_children()) - others
        assert len(started) == 2
        whole = renderer.render(0, 2)
        assert (whole.width, whole.height, len(whole.rgb)) == (1584, 1224, whole.stride * 1224)
        with pytest.raises(Unreadable, match="Page 8"):
            renderer.render(7, 1)
        for process in started:  # It recovers by itself.
            process.kill()
            process.join()
        for word in ("Supplier", "Ohio"):
            assert ink(renderer.render(0, 3, tuple(box_of(document, word)))) > 0.05
        assert ink(renderer.render(0, 3, (10, 10, 60, 60))) == 0
