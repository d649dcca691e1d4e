"""Lets the window settle before its picture is taken."""

import time
from collections.abc import Callable


def waiter(application, window, seconds: float) -> Callable[..., None]:
    """Returns a function that waits, for at most `seconds`, until a condition has held for half a second."""

    def wait(condition: Callable[[], object] = lambda: True) -> None:
        since = began = time.monotonic()
        while time.monotonic() - since < 0.5:
            application.processEvents()
            time.sleep(0.005)
            if not condition() or window.view.pictures.busy:
                since = time.monotonic()
            assert since - began < seconds, "The window did not get there."

    return wait
