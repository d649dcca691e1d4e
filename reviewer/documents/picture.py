"""A drawn page."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Picture:
    width: int
    height: int
    stride: int  # Bytes from one row to the next.
    rgb: bytes = field(repr=False)
