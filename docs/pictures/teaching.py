"""The pictures in teaching.md, from the tests' invented agreements. screenshots.py calls this."""

import sys
from pathlib import Path
from unittest.mock import patch

from huggingface_hub import constants
from PySide6.QtWidgets import QPushButton

from reviewer.app.review import open_review

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.papers import BREACH, write_agreements, write_table
from tests.tagged import tagged_rows, write_folders


def take_pictures(window, wait, images, scratch):
    def press(words):
        button = next(
            x for x in wizard.findChildren(QPushButton) if x.isVisible() and x.text().startswith(words)
        )
        wait(button.isEnabled)
        button.click()
        wait()

    def take(name):
        wait()
        wizard.grab().save(str(images / f"{name}.png"), quality=0)

    review_state, papers = window.review_state, write_agreements(scratch / "services")
    review_state.open_matter(
        lambda listener: open_review(scratch / "Quillon.reviewer", listener, create=True, name="Quillon"),
        lambda: review_state.add(papers),
    )
    wait(
        lambda: (
            len(review_state.files) == len(papers)
            and review_state.review.name == "Quillon"
            and not review_state.review.unfinished
        )
    )
    window.commands.teach.trigger()
    wizard = window.teaching.wizard
    wizard.resize(860, 480)
    wizard.goal.choices["generative"].click()
    press("Next")
    wizard.labels.use(write_table(scratch / "Clause library.csv"))
    wait(wizard.next.isEnabled)
    take("teach-table")

    with patch.object(constants, "HF_HUB_CACHE", str(scratch)):  # As on a computer that has no base model.
        press("Next")
        wait(lambda: not wizard.effort.awaits("base") and not wizard.effort.awaits("estimate"))
    take("teach-two-models")

    press("Back")
    press("Back")
    wizard.goal.choices["document-tagger"].click()
    press("Next")
    wizard.tags.use(write_folders(scratch / "Precedents", tagged_rows()))
    wait(wizard.next.isEnabled)
    take("teach-tags")

    press("Back")
    wizard.goal.choices["quick-finder"].click()
    press("Next")
    wizard.finding.name.setEditText("Personal data breach notice")
    press("Suggest")
    accepted = 0
    while accepted < 5:
        wait(lambda: not wizard.finding.awaits("round"))
        right = wizard.finding.passage.accessibleDescription() in BREACH
        if right and accepted == 2:
            take("teach-examples")
        press("Accept" if right else "Reject")
        accepted += right
    press("Next")
    wait(lambda: wizard.step is wizard.effort)
    press("Teach")
    wait(lambda: wizard.step is wizard.outcome)
    wizard.resize(860, 400)
    take("teach-result")
    wizard.close()
