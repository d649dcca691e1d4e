"""Searching, comparing and removing in the real window, on 2,000 contracts beside 20.

python -m benchmarks.speed.search [STARTS]

Times and stalls are taken as in matter.py. A search's time includes its first page of results. These
contracts are not embedded: asking.py times what ranking by meaning adds.
"""

import json
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from benchmarks.speed.matter import LIMIT, STARTS, measurer, print_table
from benchmarks.speed.window import Watch, after

SEARCHES = ("escrow", "assign consent", '"change of control"', "agreement", "the", '"of the"')
CLAUSES = ("Governing Law", "License Grant")


def use(matter: Path) -> dict[str, tuple[float, float]]:
    """Returns each action's seconds, and its longest stall in milliseconds."""
    from PySide6.QtWidgets import QApplication

    from reviewer.gui.main import open_window

    window = open_window(QApplication([]), [matter])
    window.resize(1366, 736)
    review_state, search, compare, watch, figures = (
        window.review_state,
        window.search,
        window.compare,
        Watch(),
        {},
    )
    watch.longest_stall(lambda: review_state.listing)
    review_state.review.backing_up.close()  # A backup is measured on its own.
    review_state.review.search.embedder.close()
    watch.longest_stall(after(1))

    measure = measurer(window, watch, figures, 0.5)

    def in_search(name: str, action: Callable[[], object]) -> None:
        before = search.results
        measure(
            name,
            action,
            lambda: (
                search.results not in (None, before) and (not search.results.passages or search.list.card(0))
            ),
        )

    def in_compare(name: str, action: Callable[[], object]) -> None:
        before = compare.comparison
        measure(
            name,
            action,
            lambda: compare.comparison and compare.comparison is not before and compare.list.card(0),
        )

    def enter(typed: str) -> None:
        search.field.setText(typed)
        search.field.returnPressed.emit()

    def choose(clause: str) -> None:
        compare.types.setCurrentIndex(number := compare.types.findData(clause))
        compare.types.activated.emit(number)

    def scroll() -> None:
        bar = compare.list.verticalScrollBar()
        bar.setValue((bar.value() + 60) % (bar.maximum() + 1))

    window.commands.search.trigger()
    for typed in SEARCHES:
        in_search(f"Search for {typed}", lambda typed=typed: enter(typed))

    in_compare("Open Compare", lambda: review_state.turn_to("Compare"))
    for clause in CLAUSES:
        in_compare(f"Compare {clause}", lambda clause=clause: choose(clause))
    figures["Scroll the wordings for 3 s"] = 0, watch.longest_stall(after(3), scroll)
    commonest = max(compare.comparison.in_order("commonest"), key=lambda each: len(each.undecided))
    in_compare(
        "Accept the commonest wording", lambda: review_state.review.compare.accept_all(CLAUSES[-1], commonest)
    )

    backup = threading.Thread(target=review_state.review.backing_up.back_up_if_due)
    measure("Back up", backup.start, lambda: not backup.is_alive())
    measure(
        "Remove a contract",
        lambda: review_state.review.intake.remove(2),
        lambda: not review_state.review.file(2),
    )
    window.close()
    return figures


def main(starts: int) -> int:
    seconds = print_table(__spec__.name, starts)
    slowest = max(each for action, each in seconds.items() if action.startswith("Search"))
    print(f"\nThe slowest search takes {slowest:.2f} s. The limit is {LIMIT} s.")
    return slowest > LIMIT


if __name__ == "__main__":
    argument = next(iter(sys.argv[1:]), str(STARTS))
    if argument.isdigit():
        sys.exit(main(int(argument)))
    print(json.dumps(use(Path(argument))))
