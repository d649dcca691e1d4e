"""A scan that is cut off with no warning, as by a flat battery."""

import subprocess
import sys

from reviewer.cascade.card import ClauseType, ModelCard, write_card

SESSION = """
import os, sys, time
from pathlib import Path
from reviewer.app.scanning import pipeline
from reviewer.app.review import open_review
from reviewer.cascade.findings import Scan

folder, first = Path(sys.argv[1]), sys.argv[2] == "first"
began = []

def finished():
    return sorted(file.name for file in review.files if file.state == "scanned")

class Model:
    def scan(self, document, progress, each):
        began.append(document.text)
        while first and began.index(document.text) >= 5:
            time.sleep(1)
        return Scan(())

pipeline.load = lambda *_: Model()
review = open_review(folder / "m.reviewer", lambda _: None, create=first, model=folder).result()
review.start()
if first:
    review.intake.add([folder / "contracts"]).result()
while len(finished()) < (5 if first else 12):
    time.sleep(0.01)
print(*(finished() if first else sorted(began)), flush=True)
os._exit(0) if first else review.close()
"""


def test_an_interrupted_scan_resumes_without_redoing_finished_files(tmp_path):
    write_card(
        ModelCard("one", "", "", (ClauseType("Insurance", "", "sentences", 0, {}),), "clause-finder"),
        tmp_path,
    )
    (tmp_path / "contracts").mkdir()
    names = [f"{number:02}.txt" for number in range(12)]
    for name in names:
        (tmp_path / "contracts" / name).write_text(name)

    def run(which):
        command = [sys.executable, "-c", SESSION, tmp_path, which]
        return subprocess.run(
            command, stdout=subprocess.PIPE, text=True, check=True, timeout=120
        ).stdout.split()

    finished = run("first")
    assert len(finished) == 5
    assert run("second") == [name for name in names if name not in finished]
