"""How soon the window is up, and the longest that it stops answering, beside a bare Qt window.

python -m benchmarks.speed.window [CASE...]

Each case starts the application afresh, on an empty matter. It uses the screen if there is one (on a server,
`xvfb-run -a` gives it one), and otherwise draws into memory. A stall is the longest gap between the beats of
a 2 ms timer. Scrolling and dragging are measured after a contract's scan, and during the folder's.

On a busy machine, set BUSY=1. A stall is then the processor time that the window's thread spends between two
beats, which leaves out any wait for another thread.
"""

import compileall
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

CASES = {"2 pages": 2, "typical": 20, "500 pages": 500, "folder of 500": 0}
STARTS = 5
FOLDER_SECONDS = 20  # The whole folder would take minutes, and be more of the same.
FRAME_MS = 16
PATIENCE = 600  # Seconds.
BUSY = bool(os.environ.get("BUSY"))


class Watch:
    """Runs the event loop and notes how long it stops."""

    def __init__(self) -> None:
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        self._loop = QEventLoop()
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)

    def longest_stall(self, until: Callable[[], object], step: Callable[[], object] = lambda: None) -> float:
        """Returns the longest stall in milliseconds. `step` is called once a frame, as by a mouse."""
        clock = time.thread_time if BUSY else time.perf_counter
        last, stepped, longest = clock(), time.perf_counter(), 0.0

        def beat() -> None:
            nonlocal last, stepped, longest
            now, beat_at = time.perf_counter(), clock()
            longest, last = max(longest, beat_at - last), beat_at
            if until() or overdue():
                self._loop.quit()
            elif now - stepped >= FRAME_MS / 1000:
                stepped = now
                step()

        overdue = after(PATIENCE)
        self._timer.timeout.connect(beat)
        self._timer.start()
        self._loop.exec()
        self._timer.stop()
        self._timer.timeout.disconnect(beat)
        if overdue():
            raise TimeoutError("The window never got there.")
        return 1000 * longest


def after(seconds: float) -> Callable[[], bool]:
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def first_paint(window: Any) -> list[float]:
    """Returns a list that gets the time of the window's first painting."""
    from PySide6.QtCore import QEvent, QObject

    painted: list[float] = []

    class Witness(QObject):
        def eventFilter(self, watched: QObject, event: QEvent) -> bool:
            if event.type() == QEvent.Type.Paint:
                painted.append(time.time())
                watched.removeEventFilter(self)
            return False

    window.installEventFilter(Witness(window))
    return painted


def bare_window(began: float) -> dict[str, float]:
    from PySide6.QtWidgets import QApplication, QLabel

    application = QApplication([])
    window = QLabel("Reviewer")
    window.resize(1366, 736)
    painted = first_paint(window)
    window.show()
    watch = Watch()
    watch.longest_stall(lambda: painted)
    figures = {"window": painted[0] - began, "scanning": watch.longest_stall(after(0.5))}
    application.quit()
    return figures


def real_window(began: float, path: Path, whole: bool) -> dict[str, float]:
    from PySide6.QtWidgets import QApplication

    from reviewer import cli

    figures: dict[str, float] = {}

    def measure(application: QApplication) -> int:
        [window] = [each for each in application.topLevelWidgets() if hasattr(each, "review_state")]
        figures.update(use(window, began, path.is_dir(), whole))
        return 0

    # Everything else is the real command, so that whatever it does to start is counted.
    QApplication.exec = measure  # type: ignore[assignment, method-assign]
    cli.main([str(path)])
    return figures


def use(window: Any, began: float, folder: bool, whole: bool) -> dict[str, float]:
    painted, review_state, watch = first_paint(window), window.review_state, Watch()
    drawn: list[float] = []
    window.view.pictures.arrived.connect(lambda: drawn.append(time.time()))
    watch.longest_stall(lambda: painted)
    opening = watch.longest_stall(lambda: drawn)
    figures = {"window": painted[0] - began, "first page": drawn[0] - painted[0]}
    if not whole:
        return figures
    scanning = watch.longest_stall(
        after(FOLDER_SECONDS) if folder else lambda: review_state.file.state == "scanned"
    )
    figures |= {"opening": opening, "scanning": max(scanning, watch.longest_stall(after(0.5)))}
    assert review_state.listing.total, "There are no highlights to measure with."

    bars = [window.view.area.verticalScrollBar(), window.files.list.verticalScrollBar()]

    def scroll() -> None:
        for bar in bars:
            bar.setValue((bar.value() + max(bar.maximum() // 400, 40)) % (bar.maximum() + 1))

    slider = window.top_bar.recall.slider
    settings = list(range(slider.minimum(), slider.maximum() + 1))

    def drag() -> None:
        settings.insert(0, settings.pop())
        slider.setValue(settings[0])

    figures["scrolling"] = watch.longest_stall(after(4), scroll)
    figures["dragging"] = watch.longest_stall(after(4), drag)
    slider.setValue(90)
    window.commands.next_undecided.trigger()
    pause = after(0)

    def decide() -> None:
        nonlocal pause
        if pause():
            window.commands.accept.trigger()
            pause = after(0.2)

    figures["deciding"] = watch.longest_stall(after(3), decide)
    return figures


def launch(*arguments: object) -> dict[str, float]:
    with TemporaryDirectory() as home:
        environment = os.environ | {"REVIEWER_HOME": home}
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & environment.keys():
            environment["QT_QPA_PLATFORM"] = "offscreen"
        command = [sys.executable, "-m", __spec__.name, "--child", str(time.time()), *map(str, arguments)]
        return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def main(cases: list[str]) -> None:
    from benchmarks.inputs import folder_of, sized_pdf

    compileall.compile_dir(Path(__file__).parents[2] / "reviewer", quiet=1)  # As installing it does.
    bare = [launch() for _ in range(STARTS)]
    floor = median(run["window"] for run in bare)
    idle = max(run["scanning"] for run in bare)
    print(f"A bare Qt window is up in {floor:.2f} s, and stalls for up to {idle:.0f} ms when idle.")
    print(f"Start-up is the median of {STARTS} starts. The last five columns are the longest stall.\n")
    stalls = ("opening", "scanning", "scrolling", "dragging", "deciding")
    print("| Case | Window | Ratio to bare | First page, after that |", " | ".join(stalls).title(), "|")
    print("|---" * 9 + "|")
    for case in cases:
        with TemporaryDirectory() as folder:
            path = sized_pdf(CASES[case], Path(folder)) if CASES[case] else folder_of(500, Path(folder))
            runs = [launch(path, "whole"), *(launch(path, "start") for _ in range(STARTS - 1))]
        window, page = (median(run[name] for run in runs) for name in ("window", "first page"))
        longest = " | ".join(f"{runs[0][name]:.0f} ms" for name in stalls)
        print(f"| {case} | {window:.2f} s | {window / floor:.1f} | {page:.2f} s | {longest} |", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--child", began]:
            print(json.dumps(bare_window(float(began))))
        case ["--child", began, path, extent]:
            print(json.dumps(real_window(float(began), Path(path), extent == "whole")))
        case chosen:
            main(chosen or list(CASES))
