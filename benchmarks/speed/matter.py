"""The real window on a matter of 2,000 contracts, beside one of 20.

python -m benchmarks.speed.matter [STARTS]

Each time runs from the lawyer's action until its result has been painted, and is the median of three starts
of the application. A stall is the longest gap between the beats of a 2 ms timer meanwhile, in the worst
start. It uses the screen if there is one, and otherwise draws into memory. See made_matter.py for the matter.
With BUSY=1, as in window.py, times are the processor's, without any child process.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.speed.window import BUSY, Watch, after

SIZES = (20, 2000)
STARTS = 3
LIMIT = 0.5  # Seconds.


def measurer(window, watch: Watch, figures: dict, settle: float) -> Callable[..., None]:
    """Returns a function that records an action's seconds, and its longest stall until `settle` s later."""

    def measure(name: str, action: Callable[[], object], done: Callable[[], object]) -> None:
        clock = time.process_time if BUSY else time.perf_counter
        began, steps = clock(), [action]
        stall = watch.longest_stall(lambda: not steps and done(), lambda: steps and steps.pop()())
        window.repaint()
        figures[name] = clock() - began, max(stall, watch.longest_stall(after(settle)))
        print(f"{name}: {figures[name][0]:.2f} s, {figures[name][1]:.0f} ms", file=sys.stderr)

    return measure


def use(matter: Path) -> dict[str, tuple[float, float]]:
    """Returns each action's seconds, and its longest stall in milliseconds."""
    from PySide6.QtWidgets import QApplication

    from reviewer.gui.grid.page import GRID
    from reviewer.gui.main import open_window
    from reviewer.matter import edits, setup

    application = QApplication([])
    window = open_window(application, [])
    window.resize(1366, 736)
    review_state, grid, watch, figures = window.review_state, window.grid, Watch(), {}
    cells, slider = grid.sheet.cells, window.top_bar.recall.slider
    watch.longest_stall(lambda: review_state.review)
    watch.longest_stall(after(1))

    measure = measurer(window, watch, figures, 1)

    def in_grid(name: str, action: Callable[[], object]) -> None:
        before = cells.arranged
        measure(name, action, lambda: cells.arranged is not before and not grid.busy)

    measure(
        "Open the matter",
        lambda: window.opening.open_paths([matter]),
        lambda: review_state.review.path == matter and review_state.listing,
    )
    assert not review_state.review.unfinished, "The matter was made for another model."
    measure("Move the slider, in a contract", lambda: slider.setValue(95), lambda: review_state.setting == 95)
    in_grid("Open the grid", lambda: review_state.turn_to(GRID))
    in_grid("Move the slider, in the grid", lambda: slider.setValue(85))
    in_grid("Sort by a key fact", lambda: grid.change(sort="question/expiry_date"))
    in_grid("Choose a playbook", lambda: review_state.review.arrange(setup.choose_playbook, "M&A diligence"))
    in_grid("Move the slider, sorted and with the playbook", lambda: slider.setValue(92))
    in_grid("Mark a contract reviewed", lambda: review_state.review.edit(2, edits.mark_reviewed, 92))
    in_grid("Say who we act for", lambda: review_state.review.arrange(setup.set_acting_for, ["Company"]))
    in_grid("Show notices due in a year", lambda: grid.change(show="Notice or expiry within 12 months"))
    in_grid(
        "Choose a playbook with positions",
        lambda: review_state.review.arrange(setup.choose_playbook, "SaaS agreement"),
    )
    in_grid("Show those that fail a position", lambda: grid.change(show="Fails a position"))
    in_grid("Show all", lambda: grid.change(show=""))
    in_grid("Filter by words", lambda: grid.words.setText("delaware"))
    in_grid("Clear the filter", grid.words.clear)

    bar, settings = grid.sheet.verticalScrollBar(), list(range(slider.minimum(), slider.maximum() + 1))

    def drag() -> None:
        settings.insert(0, settings.pop())
        slider.setValue(settings[0])

    def scroll() -> None:
        bar.setValue((bar.value() + max(bar.maximum() // 200, 40)) % (bar.maximum() + 1))

    figures["Drag the slider for 3 s"] = 0, watch.longest_stall(after(3), drag)
    figures["Scroll the grid for 3 s"] = 0, watch.longest_stall(after(3), scroll)
    window.close()
    return figures


def launch(matter: Path, module: str) -> dict[str, list[float]]:
    with TemporaryDirectory() as home:
        environment = os.environ | {"REVIEWER_HOME": home}
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & environment.keys():
            environment["QT_QPA_PLATFORM"] = "offscreen"
            environment["QT_LOGGING_RULES"] = "default.warning=false"  # That it cannot size windows.
        command = [sys.executable, "-m", module, shutil.copy(matter, Path(home).resolve())]
        return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def print_table(module: str, starts: int) -> dict[str, float]:
    """Runs `module` on both matters and prints its figures. Returns each action's seconds on the larger."""
    from benchmarks.speed.made_matter import made_matter

    small, large = ([launch(made_matter(size), module) for _ in range(starts)] for size in SIZES)
    print(f"| Action | {SIZES[0]} contracts | {SIZES[1]:,} contracts | Ratio | Longest stall |")
    print("|---" * 5 + "|")
    seconds = {}
    for action in large[0]:
        few, many = (median(run[action][0] for run in runs) for runs in (small, large))
        times = f"{few:.2f} s | {many:.2f} s | {many / few:.1f}" if few else " | |"
        print(f"| {action} | {times} | {max(run[action][1] for run in large):.0f} ms |")
        seconds[action] = many
    return seconds


def main(starts: int) -> int:
    slowest = max(print_table(__spec__.name, starts).values())
    print(f"\nThe slowest takes {slowest:.2f} s. The limit is {LIMIT} s.")
    return slowest > LIMIT


if __name__ == "__main__":
    argument = next(iter(sys.argv[1:]), str(STARTS))
    if argument.isdigit():
        sys.exit(main(int(argument)))
    print(json.dumps(use(Path(argument))))
