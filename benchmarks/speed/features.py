"""Every feature in one sitting, in the real window and then on the command line.

python -m benchmarks.speed.features [CASE...]

Times and stalls are taken as in matter.py. Each time also stands as a ratio to `reviewer scan` of the same
input. No other benchmark uses these inputs: Word files, and ContractNLI's agreements beside real templates.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.inputs import DATA
from benchmarks.speed.matter import measurer
from benchmarks.speed.window import Watch, after

CASES = ("2 pages", "400 pages", "150 files")
CLAUSE = "Return of confidential information"


def made(case: str, folder: Path) -> Path:
    import docx

    from reviewer.training.data.marked_contracts import read_examples

    agreements = [
        example.document.text
        for split in ("train", "validation")
        for example in read_examples(DATA / "contract-nli" / f"{split}.json.gz")
    ]

    def save(texts: list[str], path: Path) -> Path:
        document = docx.Document()
        for line in "\n".join(texts).splitlines():
            document.add_paragraph(re.sub(r"[\x00-\x1f]", " ", line))
        document.save(str(path))
        return path

    if case != CASES[2]:
        short = min(agreements, key=lambda text: abs(len(text) - 6000))
        return save([short] if case == CASES[0] else agreements, folder / "Agreement.docx")
    folder = Path(shutil.copytree(DATA / "contracts", folder / "contracts"))
    for number, text in enumerate(agreements):
        save([text], folder / f"NDA {number}.docx")
    return folder


def in_the_window(path: Path, out: Path) -> dict[str, tuple[float, float]]:
    from reviewer.cli import _one_core_each

    _one_core_each()  # As the real command does, before any library loads.
    from PySide6.QtWidgets import QApplication, QPushButton

    from reviewer.app.exporting.export_matter import ExportRequest
    from reviewer.gui.main import open_window
    from reviewer.gui.window.review_state import DOCUMENT

    window = open_window(QApplication([]), [])
    window.resize(1366, 736)
    review_state, commands, watch, figures = window.review_state, window.commands, Watch(), {}
    watch.longest_stall(lambda: review_state.review)
    watch.longest_stall(after(2.5))
    measure, review = measurer(window, watch, figures, 0.2), review_state.review

    def changes(name, action, value):
        before = value()
        measure(name, action, lambda: value() is not None and value() is not before)

    def in_dialog(name, command):
        measure(name, command.trigger, QApplication.activeModalWidget)
        QApplication.activeModalWidget().reject()

    def idle():
        return not review.progress.running and not review.unfinished and not review_state.contract.caveat

    measure("Show the first contract", lambda: review_state.add([path]), lambda: review_state.contract)
    measure(
        "Find the clauses",
        lambda: None,
        lambda: review_state.listing and review_state.listing.total and idle(),
    )
    measure("Go to a highlight", commands.next_undecided.trigger, lambda: review_state.highlight)
    for name, command in (("Accept", commands.accept), ("Undo", commands.undo), ("Redo", commands.redo)):
        changes(name, command.trigger, lambda: review_state.contract)
    changes("Move the slider", lambda: review_state.set_setting(98), lambda: review_state.listing)
    changes("Move it back", lambda: review_state.set_setting(90), lambda: review_state.listing)
    measure("Outline", commands.outline.trigger, window.outline.isVisible)
    measure("Zoom", window.view.commands.zoom_in.trigger, lambda: True)
    in_dialog("Second look", commands.mark_reviewed)
    in_dialog("History", commands.history)
    commands.search.trigger()
    window.search.field.setText("confidential")
    changes("Search", window.search.field.returnPressed.emit, lambda: window.search.results)
    changes("Passages like this", commands.find_like.trigger, lambda: window.search.results)
    changes("Grid", lambda: review_state.turn_to("Grid"), lambda: window.grid.sheet.cells.arranged)
    changes("Compare", lambda: review_state.turn_to("Compare"), lambda: window.compare.comparison)
    review_state.turn_to(DOCUMENT)
    for name, order in {
        "Workbook": ExportRequest({"workbook": out / "a.xlsx"}),
        "Report": ExportRequest({"report": out / "a.docx"}),
        "Annotated copies": ExportRequest(copies=out / "a"),
    }.items():
        jobs = []
        measure(
            name,
            lambda jobs=jobs, order=order: jobs.append(review.export(order, lambda *_: None)),
            lambda jobs=jobs: jobs[0].done() and jobs[0].result(),
        )

    measure("Open the wizard", commands.teach.trigger, lambda: window.teaching.wizard)
    wizard = window.teaching.wizard
    wizard.next.click()
    step = wizard.finding
    [accept] = [each for each in step.findChildren(QPushButton) if each.text().startswith("Accept")]
    step.name.setEditText(CLAUSE)
    watch.longest_stall(after(0.3))
    measure("First suggestion", step.name.lineEdit().returnPressed.emit, accept.isEnabled)
    for _ in range(3):
        measure("Next suggestion", accept.click, accept.isEnabled)
    wizard.next.click()
    watch.longest_stall(lambda: wizard.step is wizard.effort and wizard.next.isEnabled())
    measure("Teach, Quick", wizard.next.click, lambda: wizard.step is wizard.outcome)
    measure(
        "Use it in review",
        wizard.next.click,
        lambda: CLAUSE in {kind.name for kind in review.card.types} and idle(),
    )
    measure("Close", window.close, lambda: True)
    return figures


def sitting(case: str) -> dict[str, tuple[float, float]]:
    with TemporaryDirectory() as scratch:
        out = Path(scratch).resolve()
        path, environment = made(case, out), os.environ | {"REVIEWER_HOME": str(out / "home")}
        if sys.platform == "linux" and "DISPLAY" not in environment:
            environment |= {"QT_QPA_PLATFORM": "offscreen", "QT_LOGGING_RULES": "default.warning=false"}

        def run(*arguments: object) -> bytes:
            command = [sys.executable, *map(str, arguments)]
            return subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout

        figures = json.loads(run("-m", __spec__.name, "--child", path, out))
        [matter] = (out / "home" / "matters").glob("*.reviewer")
        for name, arguments in {
            "text": ("text", min(path.iterdir()) if path.is_dir() else path),
            "scan": ("scan", path, "-o", out / "b.jsonl"),
            "export --workbook": ("export", path, "--workbook", out / "b.xlsx"),
            "export MATTER --workbook": ("export", matter, "--workbook", out / "c.xlsx"),
            "export MATTER --report": ("export", matter, "--report", out / "c.docx"),
            "export MATTER --annotated": ("export", matter, "--annotated", out / "c"),
        }.items():
            start = time.perf_counter()
            run("-m", "reviewer", *arguments)
            figures[f"`{name}`"] = time.perf_counter() - start, 0
    return figures


def main(cases: list[str]) -> None:
    runs = [sitting(case) for case in cases]
    print("| |", " | ".join(cases), "| Longest stall |\n" + "|---" * (len(cases) + 2) + "|")
    for name in runs[0]:
        times = (f"{run[name][0]:.2f} s ({run[name][0] / run['`scan`'][0]:.2f})" for run in runs)
        stall = max(run[name][1] for run in runs)
        print(f"| {name} |", " | ".join(times), f"| {stall:.0f} ms |" if stall else "| |")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--child", path, out]:
            print(json.dumps(in_the_window(Path(path), Path(out))))
        case chosen:
            main(chosen or list(CASES))
