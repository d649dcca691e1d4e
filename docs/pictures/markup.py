"""The pictures of proposed wording, for screenshots.py. They go on from the draft in positions.py."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication


def take_pictures(window: Any, wait: Callable[..., None], take: Callable[[str], None]) -> None:
    failed = [each for each in window.review_state.contract.verdicts if each.outcome == "fail"]
    for verdict in reversed(failed):
        window.markup.propose_for(verdict)
        wait(QApplication.activeModalWidget)
        dialog = QApplication.activeModalWidget()
        if verdict.position.subject == "liability_cap":
            dialog.grab().save(str(Path(__file__).parents[1] / "images" / "propose-wording.png"), quality=0)
        dialog.accept()
        wait(lambda: not QApplication.activeModalWidget())
    window.status.clearMessage()
    take("proposed")
