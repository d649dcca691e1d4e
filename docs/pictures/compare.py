"""The pictures of Compare, Search and a new draft, for screenshots.py. Its contracts are the sample's kin."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import docx

from reviewer.gui.window.welcome import SAMPLE

CAP = "exceed the General Cap Amount."
LAW = "laws of the State of Delaware"
# Each distributor, and what it got changed in the supplier's form.
DISTRIBUTORS = {
    "Ashgrove Clinical": {},
    "Bellweather Labs": {},
    "Corrigan Diagnostics": {LAW: "laws of the State of New York"},
    "Dunmore Health": {},
    "Eastlake Surgical": {"without regard to its": "with regard to its"},
    "Fenwright Medical": {},
    "Galloway Scientific": {
        f"the {LAW}, without regard to its conflict of laws principles": "the laws of England and Wales"
    },
    "Harrowgate Care": {LAW: "laws of the State of New York"},
    "Ivers Pharmacy": {"laws principles": "laws principles, and the Vienna Sales Convention does not apply"},
    "Juniper Bay Hospitals": {
        "Agreement is governed": "Agreement, other than its pricing terms, is governed"
    },
}
SECOND_DRAFT = {
    "either party's total liability": "Supplier's total liability",
    CAP: "exceed one half of the General Cap Amount.",
    "$5,000,000": "$2,000,000",
}


def written(path: Path, distributor: str, changes: dict[str, str]) -> Path:
    text = SAMPLE.with_name("agreement.txt").read_text(encoding="utf-8")
    for old, new in {"Orrin Valley Medical": distributor, **changes}.items():
        assert old in text, old
        text = text.replace(old, new)
    document = docx.Document()
    for words in text.strip().split("\n\n"):
        paragraph = document.add_paragraph()
        for number, part in enumerate(re.split(r"\*\*(\w.*?)\*\*", words.lstrip("# "))):
            paragraph.add_run(part).bold = bool(number % 2) or words.startswith("#")
    document.save(str(path))
    return path


def take_pictures(window: Any, wait: Callable[..., None], take: Callable[[str], None], scratch: Path) -> None:
    review_state, commands = window.review_state, window.commands

    def idle() -> bool:
        return bool(
            review_state.listing
            and review_state.file.state == "scanned"
            and not review_state.review.progress.running
        )

    def go_to(words: str) -> None:
        there = [each for each in review_state.contract.highlights if words in each.quote and each.score]
        review_state.choose(max(there, key=lambda each: each.score).key)

    paths = [
        written(scratch / f"{name} supply.docx", name, changes) for name, changes in DISTRIBUTORS.items()
    ]
    (scratch / "Kestrel supply.docx").touch()
    window.opening.start_afresh(lambda: review_state.add([*paths, scratch / "Kestrel supply.docx"]))
    wait(lambda: len(review_state.files) > len(paths) and idle())
    review_state.when_done(
        review_state.review.rename("Larkfield distributors"), "", lambda _: review_state.matter_changed.emit()
    )
    for words in ("in no event", "lost profits", "laws of the State"):
        go_to(words)
        commands.accept.trigger()
        wait()
    go_to("laws of the State")
    review_state.turn_to("Compare")
    wait(lambda: window.compare.comparison)
    window.status.clearMessage()
    take("compare")

    commands.search.trigger()
    window.search.field.setText('"new york" laws')
    wait(lambda: window.search.results)
    window.search.field.returnPressed.emit()
    wait(idle)
    take("search")
    window.search.field.setText("What if an order arrives late?")
    wait(lambda: "closest" in window.search.summary.text())
    window.search.field.returnPressed.emit()
    wait(idle)
    take("ask")
    window.search.field.clear()

    window.tabs.setCurrentWidget(window.files)
    review_state.show(review_state.files[0].id)
    second = written(scratch / "Ashgrove Clinical supply v2.docx", "Ashgrove Clinical", SECOND_DRAFT)
    review_state.review.versions.replace(review_state.files[0].id, second)
    wait(lambda: idle() and window.page.drafts.redraft)
    review_state.choose(window.page.drafts.redraft.changed[0].was.key)
    take("new-draft")
