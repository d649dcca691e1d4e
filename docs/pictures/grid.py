"""The pictures of the grid and the second look, for screenshots.py. Its contracts are fictional."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

from compare import LAW, written
from PySide6.QtWidgets import QApplication

from reviewer.answers.questions import QUESTIONS_BY_ID
from reviewer.gui.window.welcome import SAMPLE
from reviewer.matter import edits, setup
from reviewer.matter.answering import answer_edits
from reviewer.matter.families import propose_families

_PARAGRAPHS = SAMPLE.with_name("agreement.txt").read_text(encoding="utf-8").split("\n\n")
AMENDMENT = """AMENDMENT NO. 1 TO SUPPLY AND LICENSE AGREEMENT

This Amendment No. 1 is made on June 2, 2026 between Larkfield Instruments, Inc. ("Supplier") and Ashgrove \
Clinical Ltd. ("Distributor"), and amends their Supply and License Agreement dated March 14, 2025.

1. Term. The Agreement continues until March 31, 2030.

2. Governing Law. This Amendment is governed by the laws of the State of Delaware.
"""


def without(*numbers: str) -> dict[str, str]:
    return {each: f"{each.split()[0]} Not used." for each in _PARAGRAPHS if each.split()[0] in numbers}


DISTRIBUTORS = {
    "Ashgrove Clinical": without("4.2"),
    "Bellweather Labs": without("2.1", "2.2", "3.3", "4.2", "9.5") | {LAW: "laws of the State of New York"},
    "Corrigan Diagnostics": without("2.2", "8.2", "8.3", "8.4", "1.4"),
    "Dunmore Health": without("2.1", "3.3", "4.2"),
    "Eastlake Surgical": without("9.5", "4.2"),
    "Fenwright Medical": without("2.1", "2.2", "3.3"),
}


def take_pictures(window: Any, wait: Callable[..., None], take: Callable[[str], None], scratch: Path) -> None:
    review_state, folder = window.review_state, scratch / "diligence"
    folder.mkdir()
    for year, (name, changes) in enumerate(DISTRIBUTORS.items()):
        written(folder / f"{name} supply.docx", name, changes | {"14, 2025": f"14, {2025 - year}"})
    (folder / "Ashgrove first amendment.txt").write_text(AMENDMENT, encoding="utf-8")
    (folder / "Delmar side letter.docx").touch()
    window.opening.start_afresh(lambda: review_state.add([folder]))
    wait(
        lambda: (
            len(review_state.files) == 8 and review_state.listing and not review_state.review.progress.running
        )
    )
    review, ids = review_state.review, {file.name: file.id for file in review_state.files}
    ashgrove, bellweather, corrigan, dunmore, *_ = (ids[f"{name} supply.docx"] for name in DISTRIBUTORS)

    review_state.when_done(
        review.rename("Larkfield acquisition"), "", lambda _: review_state.matter_changed.emit()
    )
    review.arrange(setup.choose_playbook, "M&A diligence")
    links = {
        each.file.id: each.link for each in propose_families(review.files, review.setup) if each.link.base
    }
    assert [link.base for link in links.values()] == [ashgrove]
    review.arrange(setup.link_files, links)
    review.arrange(setup.set_acting_for_and_date, ["Larkfield Instruments"], date(2026, 9, 1)).result()
    review.edit(
        ids["Ashgrove first amendment.txt"],
        answer_edits.correct_answer,
        QUESTIONS_BY_ID["expiry_date"],
        "31 Mar 2030",
    )

    def decide(file_id: int, state: str, wanted: Callable[[Any], bool]) -> list[str]:
        review_state.show(file_id)
        wait(lambda: review_state.listing)
        keys = [
            each.key for each in review_state.listing.highlights if each.state == "undecided" and wanted(each)
        ]
        review.edit(file_id, edits.decide, keys, state).result()
        return keys

    for file_id in (ashgrove, bellweather):
        decide(file_id, "accepted", lambda each: (each.score or 0) > 0.5)
        decide(file_id, "rejected", lambda each: True)
        review.edit(file_id, answer_edits.confirm_summary, review_state.listing.summary.answers)
        review.edit(file_id, edits.set_tags, ["Supply", "License"], [])
        if file_id == bellweather:
            review.edit(file_id, edits.confirm_absent, "Change Of Control", True)
        review.edit(file_id, edits.mark_reviewed, review_state.setting, review.setup.playbook)
    [key, *_] = decide(corrigan, "flagged", lambda h: h.clause == "Change Of Control" and "merges" in h.quote)
    review.edit(corrigan, edits.rate_risk, key, "high")
    review_state.show(dunmore)
    review_state.turn_to("Grid")
    wait(lambda: window.grid.sheet.row and not window.grid.busy)
    window.status.clearMessage()
    take("grid")

    for name, action in (("second-look", window.commands.mark_reviewed), ("tags", window.commands.tags)):
        action.trigger()
        wait(QApplication.activeModalWidget)
        dialog = QApplication.activeModalWidget()
        dialog.grab().save(str(Path(__file__).parents[1] / "images" / f"{name}.png"), quality=0)
        dialog.close()
    review_state.turn_to("Document")
