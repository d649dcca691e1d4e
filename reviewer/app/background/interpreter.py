"""Sets Python up for a process in which several threads scan."""

import gc
import sys

# While one thread is in Python, another that comes back from Qt or ONNX Runtime waits this long. The default
# of 5 ms would stall the window and leave cores idle. On Windows, CPython cuts the wait to whole
# milliseconds, and with none left every waiting thread spins.
_SWITCH_INTERVAL = 0.001 if sys.platform == "win32" else 0.0002


def tune_interpreter() -> None:
    sys.setswitchinterval(_SWITCH_INTERVAL)
    # A full collection stops every thread. By default a long contract's findings set one off again and again,
    # though they hold no cycles.
    gc.set_threshold(20_000, 10, 100)
