"""Kills the application at random moments, and checks what is left.

python -m tests.kills NUMBER [SEED]

Each round starts the real window, with the shipped model, in a process of its own. A timer there presses
A, R and F, and prints each decision that the page shows. In four rounds of five there is other work
meanwhile: a contract is scanned, exports are written, a colleague's work is merged, or wording is proposed
and exported as a mark-up. Every other matter is in a cloud-synced folder.
"""

import json
import os
import random
import re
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
ACTIVITIES = ("scanning", "exporting", "merging", "marking up", "deciding")
ROUNDS_TO_A_MATTER = 5
RETURNS = 25  # How often the colleague sends work back, each time with another note on two contracts.
# The longest wait before a kill, as a share of the time that the window took to start, so that a slow or
# busy machine is caught at the same stages as a quick one.
SPANS = {"deciding": 0.4, "scanning": 1, "exporting": 2, "merging": 0.5, "marking up": 1.5}
DECIDED = ("accepted", "rejected", "flagged")
DRAFT = "Draft.docx"
PATIENCE = 120


def say(*news):
    os.write(1, json.dumps(news).encode() + b"\n")


def work(matter, activity, thing, seed):
    """Runs in the process that is killed. Keys come at a pace that suits how long it took to start."""
    began = time.monotonic()
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QKeySequence
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from reviewer.answers.proposal import Proposal
    from reviewer.app.exporting.export_matter import ExportRequest
    from reviewer.gui.main import open_window
    from reviewer.matter.proposed_wording import save_proposal, saved_proposals

    application = QApplication([])
    window, chance = open_window(application, [matter]), random.Random(seed)
    review_state, seen, pressed = window.review_state, set(), set()
    ticks, places = count(), count(chance.randrange(50))
    for complaint in (
        review_state.refused,
        review_state.noticed,
        window.crashes._raised,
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
        for each in saved_proposals(review_state.contract.reviewed) if review_state.contract else ():
            if (shown := (review_state.file_id, each.id, "proposed")) not in seen:
                seen.add(shown)
                say("shown", *shown)

    def export():
        only = frozenset([review_state.file_id])
        requests = [
            ExportRequest({"workbook": thing / "review.xlsx"}),
            ExportRequest({"report": thing / "review.docx"}),
            ExportRequest(copies=thing / "review", only=only),
        ]
        markup = ExportRequest(markup=thing, only=only)
        window.exporting._run(markup if activity == "marking up" else chance.choice(requests))
        say(activity, True)

    def propose():
        text = review_state.contract.document.text
        starts = [found.end() for found in re.finditer("\n\n", text)]
        start = starts[next(places) % len(starts)]
        saving = review_state.review.edit(
            review_state.file_id, save_proposal, text, Proposal(start, start, "Subject to law, "), "Law"
        )
        review_state.when_done(saving, "Nothing was proposed.")

    def merge(number):
        def merged(_):
            say("merged", number)
            merge(number + 1)

        say("merging", (path := thing / f"{number}.reviewer-share").exists())
        if path.exists():
            merging = review_state.review.team.merge_share(path, "", lambda *_: None)
            review_state.when_done(merging, "Nothing was merged.", merged)

    def act():
        if not review_state.contract:
            return
        if activity == "marking up" and review_state.file.name != DRAFT:
            review_state.show(next(file.id for file in review_state.files if file.name == DRAFT))
            return
        if not (window.isActiveWindow() or QApplication.activeModalWidget()):
            window.activateWindow()
        elif review_state.listing.decided == review_state.listing.total and activity != "marking up":
            review_state.show(
                chance.choice([file.id for file in review_state.files if file.state == "scanned"])
            )
        else:
            clause, summary = review_state.clause, review_state.listing.summary
            keys = "A" if review_state.on_summary and not summary.confirmed else "S"
            keys = "ARF" if clause and clause.state == "undecided" else keys
            if keys == "ARF" and (stop := (review_state.file_id, clause.key)) in pressed:
                keys = "S"  # It is on its way to the disk, and a second key would rightly overrule the first.
            elif keys == "ARF":
                pressed.add(stop)
            QTest.keySequence(window, QKeySequence(chance.choice(keys)))
        if not next(ticks):
            if activity == "scanning":
                review_state.when_done(review_state.review.intake.add([thing]), "Nothing was added.")
            if activity == "merging":
                merge(1)
            say("begun")
        if activity == "marking up":
            propose()
        progress = window.exporting.progress
        if activity in ("exporting", "marking up") and (not progress or progress._bar.isHidden()):
            if progress:
                say("exported", progress._heading.text())
                progress.reject()
            export()

    review_state.listing_changed.connect(
        note_shown
    )  # After the page's own slot, so it sees what the page holds.
    timer = QTimer(interval=round((time.monotonic() - began) * (10 if activity == "deciding" else 100)))
    timer.timeout.connect(act)
    timer.start()
    application.exec()


def write_contract(folder, number):
    path = folder / f"Supply {number}.txt"
    path.write_text(f"{agreement()[:6000]}\n\nThis is copy {number}.", encoding="utf-8")
    return path


def agreement():
    return (ROOT / "resources" / "sample" / "agreement.txt").read_text(encoding="utf-8")


def add_and_scan(review, *paths):
    review.intake.add(paths).result()
    while review.unfinished or review.progress.running:
        time.sleep(0.05)


def make_first_matter(folder):
    """Returns a matter of a PDF and a Word file. A colleague's work on them is put in `returns`."""
    import docx

    from reviewer.app.review import open_review
    from reviewer.app.team.receiving import matter_for_share
    from reviewer.app.team.sending import SendRequest
    from reviewer.matter import edits

    def send(review, *request):
        return review.team.send(SendRequest(*request), lambda *_: None).result().path

    def note(reviewed, words):
        return edits.set_note(reviewed, reviewed.highlights[0].key, words)

    draft = docx.Document()
    for paragraph in agreement().split("\n\n"):
        draft.add_paragraph(paragraph)
    draft.save(folder / DRAFT)
    lead = open_review(folder / "first.reviewer", lambda _: None, create=True, name="Kills").result()
    with closing(lead):
        add_and_scan(lead, ROOT / "resources" / "sample" / "Sample Supply Agreement.pdf", folder / DRAFT)
        lead.view.set_setting(98)
        share = send(lead, folder / "share", "Sam", [1, 2])
    (folder / "returns").mkdir()
    with closing(open_review(matter_for_share(share, "", None), lambda _: None).result()) as colleague:
        colleague.team.merge_share(share, "", lambda *_: None).result()
        add_and_scan(colleague, write_contract(folder, 0))
        for number in range(1, RETURNS + 1):
            for file_id in (1, 2):
                colleague.edit(file_id, note, str(number)).result()
            send(colleague, folder / "returns" / str(number))
    return lead.path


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


def check_matter(path, shown, merged):
    from reviewer.matter.matter import Matter
    from reviewer.matter.proposed_wording import saved_proposals
    from reviewer.matter.storage.backups import is_sound

    with closing(Matter(path)) as matter:
        loaded = {file_id: matter.load(file_id) for file_id in matter.files}
        loaded = {file_id: each for file_id, each in loaded.items() if each}
        kept = {(n, x.key, x.state) for n, each in loaded.items() for x in each.highlights}
        kept |= {(n, x.id, "proposed") for n, each in loaded.items() for x in saved_proposals(each)}
        notes = [[x.note for x in loaded[file_id].highlights if x.note] for file_id in (1, 2)]
        added = [Path(file.source) for file in matter.files.values() if file.name == "Supply 0.txt"]
        assert not any(file.problem for file in matter.files.values())
    assert shown <= kept, f"Lost: {shown - kept}. Kept: {kept}"
    assert notes[0] == notes[1], f"Half a merge: {notes}"
    assert int(next(iter(notes[0]), 0)) >= merged, f"Merge {merged} was lost"
    assert len(added) == bool(notes[0]) and all(each.is_file() for each in added), added
    assert is_sound(path)
    beside = {each.name for each in path.parent.iterdir()}  # No draft, and no conflicted copy.
    assert beside <= {path.name + ending for ending in ("", "-journal", "-backups", "-originals")}, beside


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
            matter, shown, merged = Path(shutil.copy(first, place / f"Kills {number}.reviewer")), set(), 0
        activity, exports = ACTIVITIES[number % len(ACTIVITIES)], folder / "exports"
        exports.mkdir()
        thing = write_contract(folder, number + 1) if activity == "scanning" else exports
        thing = folder / "returns" if activity == "merging" else thing
        news, children = kill_once(matter, activity, thing, chance)
        journals = [*place.glob("*-journal"), *Path(os.environ["REVIEWER_HOME"]).glob("working/*/*-journal")]
        tally["kills in the middle of a transaction"] += any(each.stat().st_size for each in journals)
        assert not [each for each in news if each[0] == "complained"], news
        new = {tuple(each[1:]) for each in news if each[0] == "shown"} - shown
        shown |= new
        last = {each[0]: each[-1] for each in news}
        assert last.get("exported", "Saved").startswith("Saved"), news
        merged = max(merged, last.get("merged", 0))
        check_ended(children)
        check_matter(matter, shown, merged)
        tally["finished mark-ups" if activity == "marking up" else "finished exports"] += check_exports(
            exports
        )
        tally.update({f"kills while {name}": bool(last.get(name)) for name in ACTIVITIES[:-1]})
        tally.update({"kills": 1, "finished merges": last.get("merged", 0), "child processes": len(children)})
        tally.update("proposals shown" if each[-1] == "proposed" else "decisions shown" for each in new)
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
