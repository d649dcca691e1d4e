"""Every feature in one sitting, in the real window and then on the command line.

python -m benchmarks.speed.features [CASE...] [negotiate] [ask] [diligence] [teach]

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
from email.message import EmailMessage
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.inputs import DATA
from benchmarks.speed.matter import measurer
from benchmarks.speed.window import Watch, after

CASES = ("2 pages", "400 pages", "150 files")
DRAFTS = "Agreement.docx", "NDA 0.docx"  # The one that is reviewed and negotiated.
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


def as_email(files: list[Path], path: Path) -> Path:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "ann@example.com", "bob@example.com", "Drafts"
    message.set_content("Please find the drafts attached.")
    for file in files:
        message.add_attachment(file.read_bytes(), "application", "octet-stream", filename=file.name)
    path.write_bytes(message.as_bytes())
    return path


def redrafted(draft: Path, path: Path) -> Path:
    """Saves a Word file with every tenth paragraph changed."""
    import docx

    document = docx.Document(str(draft))
    for paragraph in document.paragraphs[3::10]:
        paragraph.text = paragraph.text.replace(" the ", " any ", 1)
    document.save(str(path))
    return path


class Sitting:
    """The real window, and the figures for what has been done in it."""

    def __init__(self, path: Path, out: Path) -> None:
        from PySide6.QtWidgets import QApplication

        from reviewer.gui.main import open_window

        self.path, self.out, self.figures, self.watch = path, out, {}, Watch()
        self.window = open_window(QApplication([]), [])
        self.window.resize(1366, 736)
        self.state, self.commands = self.window.review_state, self.window.commands
        self.watch.longest_stall(lambda: self.state.review)
        self.watch.longest_stall(after(2.5))
        self.measure, self.review = measurer(self.window, self.watch, self.figures, 0.2), self.state.review
        self.dialog = QApplication.activeModalWidget

    def changes(self, name, action, value=None):
        """Measures an action until a value, by default the contract on screen, is another."""
        value = value or (lambda: self.state.contract)
        before = value()
        self.measure(name, action, lambda: value() is not None and value() is not before)

    def decides(self, name, command):
        """Measures a decision. Its key only scrolls while answers that it would confirm are out of view."""
        said = []
        self.state.said.connect(said.append)

        def press():
            command.trigger()
            if said:
                said.clear()
                press()

        self.changes(name, press)
        self.state.said.disconnect(said.append)

    def finishes(self, name, start):
        """Measures background work, and returns its result."""
        jobs = []
        self.measure(name, lambda: jobs.append(start()), lambda: jobs[0].done())
        return jobs[0].result()

    def exports(self, name, **request):
        from reviewer.app.exporting.export_matter import ExportRequest

        result = self.finishes(name, lambda: self.review.export(ExportRequest(**request), lambda *_: None))
        assert result.written, f"{name}: nothing was written."

    def in_dialog(self, name, command):
        self.measure(name, command.trigger, self.dialog)
        self.dialog().reject()

    def idle(self):
        review, contract = self.review, self.state.contract
        return not review.progress.running and not review.unfinished and contract and not contract.caveat


def review_a_contract(s: Sitting) -> None:
    from reviewer.matter import setup
    from reviewer.matter.answering import answer_edits

    state, commands = s.state, s.commands
    s.measure("Show the first contract", lambda: state.add([s.path]), lambda: state.contract)
    s.measure("Find the clauses", lambda: None, s.idle)
    state.show(next(file.id for file in state.files if file.name in DRAFTS))
    s.watch.longest_stall(s.idle)
    s.changes(
        "Change the playbook", lambda: s.review.arrange(setup.choose_playbook, "NDA, for the recipient")
    )
    s.changes("Change the side", lambda: s.review.edit(state.file_id, answer_edits.set_our_party, ""))
    s.decides("Confirm the summary", commands.accept)
    s.decides("Accept a clause", commands.accept)
    s.changes("Undo", commands.undo.trigger)
    s.decides("Reject a clause", commands.reject)
    s.measure("Go to a clause", commands.next.trigger, lambda: True)
    s.changes("Move the slider", lambda: state.set_setting(98), lambda: state.listing)
    s.changes("Move it back", lambda: state.set_setting(90), lambda: state.listing)
    s.measure("Outline", commands.outline.trigger, s.window.outline.isVisible)
    s.measure("Zoom", s.window.view.commands.zoom_in.trigger, lambda: True)
    s.in_dialog("Second look", commands.mark_reviewed)
    s.in_dialog("History", commands.history)
    s.in_dialog("Playbooks", commands.playbooks)


def negotiate(s: Sitting) -> None:
    state, window, verdicts = s.state, s.window, s.window.clauses.verdicts
    s.measure("Verdicts", s.commands.verdicts.trigger, verdicts.list.isVisible)
    wanted = next(each for each in verdicts.verdicts if each.position.id == "law")
    s.measure("Propose wording", lambda: window.markup.propose_for(wanted), s.dialog)
    s.changes("Save it", s.dialog().accept)
    s.exports("Mark-up", markup=s.out / "markup", only=frozenset([state.file_id]))
    reply = redrafted(Path(state.file.source), s.out / "Reply.docx")
    s.measure(
        "Read their next draft, and compare",
        lambda: s.review.versions.replace(state.file_id, reply),
        lambda: state.file.name == reply.name and s.idle() and window.changes.list.rows.rowCount(),
    )
    s.measure("Show the changes", s.commands.draft_changes.trigger, window.changes.isVisible)
    s.finishes("Redline", lambda: s.review.versions.export_redline(state.file_id, s.out / "redline.docx"))


def ask(s: Sitting) -> None:
    search = s.window.search

    def enter(name, typed):
        search.field.setText(typed)
        s.changes(name, search.field.returnPressed.emit, lambda: search.results)

    s.commands.search.trigger()
    enter("Search", "confidential")
    enter("Ask, the first time", "Who may be told?")
    enter("Ask again", "What must be given back?")
    s.commands.next.trigger()
    s.changes("Passages like this", s.commands.find_like.trigger, lambda: search.results)


def do_diligence(s: Sitting) -> None:
    from reviewer.app.team.sending import SendRequest
    from reviewer.gui.window.review_state import DOCUMENT
    from reviewer.matter import edits, setup

    state, review, out = s.state, s.review, s.out
    review.arrange(setup.set_deal, "shares").result()
    s.changes("Grid, with answers", lambda: state.turn_to("Grid"), lambda: s.window.grid.sheet.cells.arranged)
    s.changes("Compare", lambda: state.turn_to("Compare"), lambda: s.window.compare.comparison)
    state.turn_to(DOCUMENT)
    s.in_dialog("Export dialog", s.commands.export)
    s.exports("Workbook, with schedules", files={"workbook": out / "a.xlsx"})
    s.exports("Report", files={"report": out / "a.docx"})
    s.exports("Calendar", files={"calendar": out / "a.ics"})
    s.exports("Annotated copies", copies=out / "a")
    request = SendRequest(out / "share", "Bob", [file.id for file in state.files if not file.earlier])
    share = s.finishes("Send a share", lambda: review.team.send(request, lambda *_: None)).path
    email = as_email(sorted(s.path.iterdir()) if s.path.is_dir() else [s.path], out / "Drafts.eml")
    listed = len(state.files)
    s.measure(
        "Add an e-mail with it all attached",
        lambda: state.add([email]),
        lambda: len(state.files) > listed and s.idle(),
    )
    lead = review.path
    s.measure(
        "Open the share",
        lambda: s.window.opening.open_paths([share]),
        lambda: state.review.path != lead and len(state.files) == len(request.file_ids) and state.contract,
    )
    s.review = state.review
    s.changes("Work on it", lambda: s.review.edit(state.file_id, edits.mark_reviewed, state.setting))
    back = s.finishes(
        "Send the work back", lambda: s.review.team.send(SendRequest(out / "back"), lambda *_: None)
    )
    s.window.opening.open_paths([lead])
    s.watch.longest_stall(lambda: state.review.path == lead and state.contract)
    s.review = state.review
    assert s.finishes("Merge", lambda: s.review.team.merge_share(back.path, "", lambda *_: None)).changed


def teach(s: Sitting) -> None:
    from PySide6.QtWidgets import QPushButton

    window, commands, measure, watch, review, idle = (
        s.window,
        s.commands,
        s.measure,
        s.watch,
        s.review,
        s.idle,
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


JOBS = {"negotiate": negotiate, "ask": ask, "diligence": do_diligence, "teach": teach}


def in_the_window(path: Path, out: Path, jobs: list[str]) -> dict[str, tuple[float, float]]:
    from reviewer.cli import _one_core_each

    _one_core_each()  # As the real command does, before any library loads.
    review_a_contract(sitting := Sitting(path, out))
    (out / "matter").write_text(str(sitting.review.path), encoding="utf-8")
    for job in jobs:
        JOBS[job](sitting)
    sitting.measure("Close", sitting.window.close, lambda: True)
    return sitting.figures


def figures_for(case: str, jobs: list[str]) -> dict[str, tuple[float, float]]:
    with TemporaryDirectory() as scratch:
        out = Path(scratch).resolve()
        path, environment = made(case, out), os.environ | {"REVIEWER_HOME": str(out / "home")}
        if sys.platform == "linux" and "DISPLAY" not in environment:
            environment |= {"QT_QPA_PLATFORM": "offscreen", "QT_LOGGING_RULES": "default.warning=false"}

        def run(*arguments: object) -> bytes:
            command = [sys.executable, *map(str, arguments)]
            return subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout

        figures = json.loads(run("-m", __spec__.name, "--child", path, out, *jobs))
        matter = (out / "matter").read_text(encoding="utf-8")
        for name, arguments in {
            "text": ("text", min(path.iterdir()) if path.is_dir() else path),
            "scan": ("scan", path, "-o", out / "b.jsonl"),
            "export MATTER --workbook": ("export", matter, "--workbook", out / "c.xlsx"),
            "export MATTER --report": ("export", matter, "--report", out / "c.docx"),
            "export MATTER --calendar": ("export", matter, "--calendar", out / "c.ics"),
            "export MATTER --markup": ("export", matter, "--markup", out / "c", "--send-as-is"),
        }.items():
            start = time.perf_counter()
            run("-m", "reviewer", *arguments)
            figures[f"`{name}`"] = time.perf_counter() - start, 0
    return figures


def main(chosen: list[str]) -> None:
    cases = [each for each in chosen if each not in JOBS] or list(CASES)
    jobs = [each for each in JOBS if each in chosen] or list(JOBS)
    runs = [figures_for(case, jobs) for case in cases]
    print("| |", " | ".join(cases), "| Longest stall |\n" + "|---" * (len(cases) + 2) + "|")
    for name in runs[0]:
        times = (f"{run[name][0]:.2f} s ({run[name][0] / run['`scan`'][0]:.2f})" for run in runs)
        stall = max(run[name][1] for run in runs)
        print(f"| {name} |", " | ".join(times), f"| {stall:.0f} ms |" if stall else "| |")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--child", path, out, *jobs]:
            print(json.dumps(in_the_window(Path(path), Path(out), jobs)))
        case chosen:
            main(chosen)
