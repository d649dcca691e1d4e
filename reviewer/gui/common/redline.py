"""Words with their changes or matches marked, by line and weight as well as by colour."""

import html
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea

from reviewer.gui.common.theme import DARK, colours
from reviewer.gui.viewer.colours import wash
from reviewer.matter.drafts.text_diff import Run

_SHORT = 240  # Characters, which a card has room for.
_CONTEXT = 6  # Words kept on each side of a change, where room is short.


def markup(runs: Iterable[Run]) -> str:
    theme, dark = colours(), colours() is DARK
    styles = {
        "deleted": f"color: {theme.bad}; text-decoration: line-through",
        "inserted": f"color: {theme.good}; background: {wash('accepted', dark).name()}; "
        "text-decoration: underline",
        "found": f"font-weight: 600; background: {wash('match', dark).name()}",
    }
    parts, last = [], "plain"
    for kind, text in runs:
        words = html.escape(text if kind == "plain" else text.lstrip()).replace("\n", "<br>")
        gap = " " * (text[:1] == " " or (last, kind) == ("deleted", "inserted"))
        parts.append(words if kind == "plain" else f'{gap}<span style="{styles[kind]}">{words}</span>')
        last = kind
    return f'<span style="color: {theme.text}">{"".join(parts)}</span>'


def spoken(runs: Iterable[Run]) -> str:
    said = (f" [{kind}: {text.strip()}]" if kind in ("deleted", "inserted") else text for kind, text in runs)
    return "".join(said).strip()


def plain(text: str) -> tuple[Run, ...]:
    return (Run("plain", " ".join(text.split())),)


def condensed(runs: Sequence[Run]) -> tuple[Run, ...]:
    """Returns the runs with long unchanged stretches cut short, so that the changes show."""
    if sum(len(run.text) for run in runs) <= _SHORT:
        return tuple(runs)
    kept = []
    for number, run in enumerate(runs):
        words = run.text.split(" ")
        head, tail = _CONTEXT + 1 if number else 0, _CONTEXT
        if run.kind == "plain" and number + 1 < len(runs) and len(words) > head + tail + 8:
            run = Run("plain", " ".join([*words[:head], "…", *words[-tail:]]))
        kept.append(run)
    return tuple(kept)


class Redline(QLabel):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.runs: Sequence[Run] = ()
        self.setAccessibleName(name)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_runs(self, runs: Sequence[Run]) -> None:
        self.runs = runs
        self.setText(markup(runs))
        self.setAccessibleDescription(spoken(runs))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self.show_runs(self.runs)
        super().changeEvent(event)

    def on_paper(self) -> QScrollArea:
        area = QScrollArea(widgetResizable=True)
        area.setObjectName("paper")
        area.setWidget(self)
        area.setAccessibleName(self.accessibleName())
        area.setFrameShape(QFrame.Shape.NoFrame)
        self.setMargin(10)
        return area
