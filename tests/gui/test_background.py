import threading
from concurrent.futures import Future

import pytest
from PySide6.QtCore import QObject
from shiboken6 import delete

from reviewer.errors import UserError
from reviewer.gui.common.background import LatestJob, Receiver, main_thread
from reviewer.gui.window.review_state import ReviewState


@pytest.fixture
def parent(qapp):
    return QObject()


@pytest.fixture
def settle(qtbot):
    def wait_for_what_is_posted():
        reached = []
        main_thread().post(lambda: reached.append(True))
        qtbot.waitUntil(lambda: bool(reached))

    return wait_for_what_is_posted


def test_a_result_from_another_thread_arrives_in_the_windows(parent, settle):
    receiver, future, seen = Receiver(parent), Future(), []
    receiver.expect(future, lambda done: seen.append((done.result(), threading.current_thread())))
    worker = threading.Thread(target=future.set_result, args=[7])
    worker.start()
    worker.join()
    assert receiver.busy
    settle()
    assert seen == [(7, threading.main_thread())]
    assert not receiver.busy


@pytest.mark.parametrize("how", ["dropped", "parent deleted", "matter closed"])
def test_a_stale_result_never_lands_but_its_error_is_told(parent, settle, how):
    state, pane, landed, told = ReviewState(parent), QObject(), [], []
    state.refused.connect(lambda *words: told.append(words))
    receiver, good, bad = state.receiver(pane), Future(), Future()
    for future in (good, bad):
        state.when_done(future, "Not saved.", landed.append, lambda: landed.append("otherwise"), receiver)
    good.set_result(1)
    bad.set_exception(UserError("The disk is full."))
    {"dropped": receiver.drop, "parent deleted": lambda: delete(pane), "matter closed": state.put_away}[how]()
    settle()
    assert landed == []
    assert told == [("Not saved.", "The disk is full.")]


def test_only_the_latest_job_lands_and_one_that_was_overtaken_never_starts(parent, qtbot):
    job, gate, started, landed = LatestJob(parent, "test"), threading.Event(), [], []
    running = threading.Event()
    job.run(lambda: (running.set(), gate.wait(10)), landed.append)
    assert running.wait(10)
    job.run(lambda: started.append("overtaken"), landed.append)
    job.run(lambda: "latest", landed.append)
    gate.set()
    qtbot.waitUntil(lambda: not job.busy)
    assert (started, landed) == ([], ["latest"])
