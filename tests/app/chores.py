"""Work for a child process, apart from the tests so that the child has little to import."""

import os
import re
import time
from dataclasses import replace

from reviewer.app.background.child_process import READING

QUICK = replace(READING, patience=2)


def crash():
    os.write(2, b"secret")
    os._exit(139)


def hang(progress=None):
    re.fullmatch("(a+)+", "a" * 80 + "b")  # It holds the GIL, as native code does.


def fail(progress=None):
    print("secret")
    raise KeyError("secret")


def plod(steps, progress):
    for step in range(steps):
        time.sleep(0.1)
        progress(step, steps)
    return steps
