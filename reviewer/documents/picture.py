"""A drawn page. It has a module to itself so that the process that draws need not load NumPy."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Picture:
    width: int
    height: int
    stride: int  # Bytes from one row to the next.
    rgb: bytes = field(repr=False)
