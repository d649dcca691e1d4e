"""Defined terms and references to sections, as the page uses them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from reviewer.documents.structure.references import Reference

LONGEST_TIP = 700


@dataclass(frozen=True)
class Links:
    all: Sequence[Reference] = ()

    def touching(self, start: int, end: int) -> Sequence[Reference]:
        first = bisect_right(self.all, start, key=lambda link: link.end)
        return self.all[first : bisect_left(self.all, end, key=lambda link: link.start)]

    def at(self, offset: int) -> Reference | None:
        return next(iter(self.touching(offset, offset + 1)), None)

    def beyond(self, offset: int, step: int) -> Reference | None:
        """Returns the first link from an offset on, or with a step of -1 the last before it. Wraps around."""
        if not self.all:
            return None
        index = bisect_left(self.all, offset, key=lambda link: link.start)
        return self.all[(index if step > 0 else index - 1) % len(self.all)]


def tooltip_html(words: str, hint: str = "") -> str:
    """Returns a tooltip's HTML, with the contract's words escaped."""
    cut = words[:LONGEST_TIP].strip() + ("…" if len(words) > LONGEST_TIP else "")
    body = "<br>".join(escape(line) for line in cut.splitlines() if line.strip())
    return f"<qt>{body}" + (f"<p><i>{escape(hint)}</i></p></qt>" if hint else "</qt>")
