"""Starts the program, for the `reviewer` command, `python -m reviewer` and the built application alike."""

import logging
import os
import sys
import threading


def start() -> int:
    # A windowed program on Windows has no streams, and libraries write to them all the same.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    _leave_no_dumps()
    _quote_no_errors()
    from reviewer.cli import main

    return main()


def _leave_no_dumps() -> None:
    """Turns off crash dumps, here and in children: they hold contracts, and systems keep or send them."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetErrorMode(0x0003)  # No error reporting, and no box for a missing drive.
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _quote_no_errors() -> None:
    """Keeps the messages of unexpected errors, which can quote a contract, out of the system's logs."""

    def tell(error: BaseException | None) -> None:
        from reviewer.faults import details

        if error:
            print("Reviewer met a fault of its own.", details(error), sep="\n", file=sys.stderr)

    class Unquoted(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            tell(record.exc_info[1] if record.exc_info else None)

    sys.excepthook = lambda kind, error, trace: tell(error)
    sys.unraisablehook = lambda raised: tell(raised.exc_value)
    threading.excepthook = lambda raised: tell(raised.exc_value)
    logging.lastResort = Unquoted(logging.WARNING)


if __name__ == "__main__":
    sys.exit(start())
