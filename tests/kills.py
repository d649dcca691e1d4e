"""Kills the application at random moments, and checks what is left.

python -m tests.kills NUMBER [SEED]

Each round starts the real window, with the shipped model, in a process of its own. A timer there presses
A, R and F, and prints each decision that the page shows. In two rounds of three a new contract is being
scanned meanwhile, or exports are being written. Every other matter is in a cloud-synced folder.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import time
import zipfile
from collections import Counter
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
ACTIVITIES = ("deciding", "scanning", "exporting")
ROUNDS_TO_A_MATTER = 6
# The longest wait before a kill, as a share of the time that the window took to start, so that a slow or
# busy machine is caught at the same stages as a quick one.
SPANS = {"deciding": 0.6, "scanning": 2.5, "exporting": 2.2}
DECIDED = ("accepted", "rejected", "flagged")
PATIENCE = 120


def say(*news):
    os.write(1, json.dumps(news).encode() + b"\n")


def work(matter, activity, thing, seed):
    """Runs in the process that is killed."""
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QKeySequence
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from reviewer.gui.export.dialog import COPIES, REPORT, WORKBOOK, Choice
    from reviewer.gui.main import open_window

    application = QApplication([])
    window, chance = open_window(application, [matter]), random.Random(seed)
    review_state, seen, ticks = window.review_state, set(), count()
    for complaint in (
        review_state.refused,
        review_state.noticed,
        review_state.crashed,
        review_state.troubled,
    ):
        complaint.connect(lambda *words: say("complained", repr(words)))
    review_state.progressed.connect(
        lambda: say("scanning", bool(review_state.review and review_state.review.progress.running))
    )

    def note_shown():
        for each in window.view.highlights.all if review_state.contract else ():
            if each.state in DECIDED and (shown := (review_state.file_id, each.key, each.state)) not in seen:
                seen.add(shown)
                say("shown", *shown)

    def export():
        kind, suffix = chance.choice([(WORKBOOK, ".xlsx"), (REPORT, ".docx"), (COPIES, "")])
        only = review_state.file_id if kind == COPIES else None
        window.exporting._start(
            Choice(kind, False, False, only, True, frozenset()), thing / f"review{suffix}"
        )
        say("exporting", True)

    def act():
        if not review_state.contract:
            return
        if not (window.isActiveWindow() or QApplication.activeModalWidget()):
            window.activateWindow()
        elif review_state.listing.decided == review_state.listing.total:
            review_state.show(
                chance.choice([file.id for file in review_state.files if file.state == "scanned"])
            )
        else:
            clause, summary = review_state.clause, review_state.listing.summary
            keys = "A" if review_state.on_summary and not summary.confirmed else "S"
            keys = "ARF" if clause and clause.state == "undecided" else keys
            QTest.keySequence(window, QKeySequence(chance.choice(keys)))
        if not next(ticks):
            if activity == "scanning":
                review_state.when_done(review_state.review.intake.add([thing]), "Nothing was added.")
            say("begun")
        progress = window.exporting.progress
        if activity == "exporting" and (not progress or progress._bar.isHidden()):
            if progress:
                progress.reject()
            export()

    review_state.listing_changed.connect(
        note_shown
    )  # After the page's own slot, so it sees what the page holds.
    timer = QTimer(interval=10 if activity == "deciding" else 150)
    timer.timeout.connect(act)
    timer.start()
    application.exec()


def write_contract(folder, number):
    text = (ROOT / "resources" / "sample" / "agreement.txt").read_text(encoding="utf-8")
    path = folder / f"Supply {number}.txt"
    path.write_text(f"{text[: 6000 if number > 0 else None]}\n\nThis is copy {number}.", encoding="utf-8")
    return path


def make_first_matter(folder):
    from reviewer.app.review import open_review

    review = open_review(folder / "first.reviewer", lambda _: None, create=True, name="Kills").result()
    with closing(review):
        review.intake.add(
            [ROOT / "resources" / "sample" / "Sample Supply Agreement.pdf", write_contract(folder, 0)]
        ).result()
        review.view.set_setting(98)
        while review.unfinished or review.progress.running:
            time.sleep(0.05)
    return review.path


def kill_once(matter, activity, thing, chance):
    """What it printed, and the processes that it had started."""
    import psutil

    began = time.monotonic()
    command = [sys.executable, "-m", "tests.kills", "--work", matter, activity, thing, str(chance.random())]
    log = matter.parents[1] / "log"
    with log.open("wb") as out, subprocess.Popen(command, stdout=out, cwd=ROOT) as process:
        try:
            while b'["begun"]' not in log.read_bytes():
                assert process.poll() is None and time.monotonic() - began < PATIENCE, log.read_text()
                time.sleep(0.02)
            time.sleep(chance.uniform(0, SPANS[activity] * (time.monotonic() - began)))
            window = psutil.Process(process.pid)
            window.suspend()  # So that it starts no child between the counting and the kill.
            children = window.children(recursive=True)
        finally:
            process.kill()
    return [json.loads(line) for line in log.read_bytes().split(b"\n")[:-1]], children


def check_ended(children):
    import psutil

    deadline = time.monotonic() + PATIENCE
    for child in children:
        with suppress(psutil.NoSuchProcess):
            while child.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, f"{child} was left running"
                time.sleep(0.02)


def check_matter(path, shown):
    from reviewer.matter.matter import Matter
    from reviewer.matter.storage.backups import is_sound

    with closing(Matter(path)) as matter:
        loaded = {file_id: matter.load(file_id) for file_id in matter.files}
        kept = {(n, x.key, x.state) for n, each in loaded.items() if each for x in each.highlights}
        assert not any(file.problem for file in matter.files.values())
    assert shown <= kept, f"Lost: {shown - kept}"
    assert is_sound(path)
    beside = {each.name for each in path.parent.iterdir()}  # No draft, and no conflicted copy.
    assert beside <= {path.name + ending for ending in ("", "-journal", "-backups")}, beside


def check_exports(folder):
    files = [each for each in folder.rglob("*") if each.is_file()]
    for file in files:
        if file.suffix == ".pdf":
            assert file.read_bytes().rstrip().endswith(b"%%EOF"), file
        else:
            assert file.suffix in (".xlsx", ".docx"), f"{file} was left behind"
            with zipfile.ZipFile(file) as archive:
                assert archive.testzip() is None, file
    shutil.rmtree(folder)
    return len(files)


def run(kills, folder, seed=0, rounds_to_a_matter=ROUNDS_TO_A_MATTER):
    """Raises at the first loss. REVIEWER_HOME must be set."""
    chance, tally, first = random.Random(seed), Counter(), make_first_matter(folder)
    for number in range(kills):
        if number % rounds_to_a_matter == 0:
            place = folder / ("Matters", "Dropbox")[number // rounds_to_a_matter % 2]
            shutil.rmtree(place, ignore_errors=True)
            place.mkdir()
            matter, shown = Path(shutil.copy(first, place / f"Kills {number}.reviewer")), set()
        activity, exports = ACTIVITIES[number % 3], folder / "exports"
        exports.mkdir()
        thing = write_contract(folder, number) if activity == "scanning" else exports
        news, children = kill_once(matter, activity, thing, chance)
        journals = [*place.glob("*-journal"), *Path(os.environ["REVIEWER_HOME"]).glob("working/*/*-journal")]
        tally["kills in the middle of a transaction"] += any(each.stat().st_size for each in journals)
        assert not [each for each in news if each[0] == "complained"], news
        new = {tuple(each[1:]) for each in news if each[0] == "shown"} - shown
        shown |= new
        check_ended(children)
        check_matter(matter, shown)
        tally["finished exports"] += check_exports(exports)
        last = {each[0]: each[-1] for each in news}
        tally.update({f"kills while {name}": bool(last.get(name)) for name in ACTIVITIES[1:]})
        tally.update({"kills": 1, "decisions shown": len(new), "child processes": len(children)})
        yield tally


if __name__ == "__main__":
    import reviewer  # noqa: F401  (switches the network off before any library loads)

    if sys.argv[1] == "--work":
        work(Path(sys.argv[2]), sys.argv[3], Path(sys.argv[4]), sys.argv[5])
    else:
        with TemporaryDirectory() as scratch:
            os.environ["REVIEWER_HOME"] = str(Path(scratch, "home"))
            for so_far in run(int(sys.argv[1]), Path(scratch), *map(int, sys.argv[2:3])):
                print(dict(so_far), flush=True)
