"""What an annotated copy says, and on which words."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from reviewer.export.wording import SOFTWARE, STATES, likelihood, short_value
from reviewer.matter.highlights import Highlight, likeliest_first
from reviewer.matter.wording import spelled

Tone = Literal["accepted", "flagged", "undecided", "plain"]


@dataclass(frozen=True)
class Annotation:
    start: int
    end: int
    tone: Tone
    text: str
    author: str = ""
    when: datetime | None = None


def internal(highlights: Iterable[Highlight]) -> list[Annotation]:
    """Returns one annotation for each span, author and state."""
    alike: defaultdict[tuple[int, int, Tone, str], list[Highlight]] = defaultdict(list)
    for each in highlights:
        if each.state != "rejected":
            author = SOFTWARE if each.state == "undecided" else each.who
            alike[each.start, each.end, each.state, author].append(each)
    remarks = []
    for (start, end, tone, author), group in alike.items():
        latest = None if tone == "undecided" else max(each.when for each in group)
        text = f"{STATES[group[0].state]}: " + "\n".join(map(_about, sorted(group, key=likeliest_first)))
        remarks.append(
            Annotation(start, end, tone, text, author, datetime.fromisoformat(latest) if latest else None)
        )
    return remarks


def for_the_other_side(highlights: Iterable[Highlight]) -> list[Annotation]:
    """Returns annotations that give only the type of clause. Not even the colour shows a decision."""
    return [Annotation(each.start, each.end, "plain", spelled(each.clause)) for each in highlights]


def _about(highlight: Highlight) -> str:
    lines = [spelled(highlight.clause)]
    if value := short_value(highlight):
        lines[0] += f" – {value}"
    if chance := likelihood(highlight):
        lines[0] += f" ({chance})"
    if highlight.risk:
        lines.append(f"Risk: {highlight.risk}")
    if highlight.note:
        by = f" by {highlight.who}" if highlight.state == "undecided" else ""
        lines.append(f"Note{by}: {highlight.note}")
    return "\n".join(lines)
