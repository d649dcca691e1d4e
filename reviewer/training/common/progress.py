"""How far training has got, and how long is left."""

import time
from collections import deque
from dataclasses import dataclass

_RECENT = 200  # Steps. The pace changes when the lawyer's other work starts or stops.
_SETTLED = 8
_ASLEEP = 120.0  # Seconds. A longer step means that the computer slept.


@dataclass(frozen=True)
class TrainingProgress:
    stage: str  # In the lawyer's words.
    done: float  # Of the whole job, from 0 to 1.
    seconds_left: float | None = None
    loss: float | None = None  # Smoothed, and given only while the model is learning.


class TimeEstimator:
    """Estimates the time left from the share of work done, at the recent pace."""

    def __init__(self) -> None:
        self._last: tuple[float, float] | None = None
        self._steps: deque[tuple[float, float]] = deque(maxlen=_RECENT)

    def seconds_left(self, done: float) -> float | None:
        now = time.monotonic()
        if self._last and now - self._last[0] < _ASLEEP:
            self._steps.append((now - self._last[0], done - self._last[1]))
        self._last = now, done
        gained = sum(share for _, share in self._steps)
        if len(self._steps) < _SETTLED or gained <= 0:
            return None
        return (1 - done) * sum(seconds for seconds, _ in self._steps) / gained
