"""What a scan of one document gives."""

from dataclasses import dataclass

LOWEST_RECALL, DEFAULT_RECALL, HIGHEST_RECALL = 50, 90, 98
SETTINGS = range(LOWEST_RECALL, HIGHEST_RECALL + 1)
BEYOND_SLIDER = 100

KEY_FACTS = (
    "Document Name",
    "Parties",
    "Agreement Date",
    "Effective Date",
    "Expiration Date",
    "Renewal Term",
    "Notice Period To Terminate Renewal",
    "Governing Law",
)


@dataclass(frozen=True, slots=True)
class Finding:
    clause: str
    start: int
    end: int
    score: float  # A calibrated probability.
    level: int  # The lowest slider setting that shows it, or BEYOND_SLIDER for a mere candidate.
    value: str | None = None  # Only in scans saved by 0.2.0 and earlier. See `answers.facts.finding_value`.


@dataclass(frozen=True, slots=True)
class HeadingMatch:
    """A section whose heading names a clause type. It has no score and shows at every slider setting."""

    clause: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Tag:
    """Said of a whole document."""

    name: str
    score: float
    model: str  # Its id.


@dataclass(frozen=True, slots=True)
class Scan:
    findings: tuple[Finding, ...]  # In order of start. Those of one type never overlap.
    heading_matches: tuple[HeadingMatch, ...] = ()
    english: bool = True
    sources: tuple[tuple[str, str], ...] = ()  # Each type that a taught model looked for, and that model.
    taught: tuple[str, ...] = ()  # The types that the lawyer's own models looked for.
    tags: tuple[Tag, ...] = ()
    taggers: str = ""  # The models that were asked for tags, if any were.


def complete_words(text: str, start: int, end: int) -> tuple[int, int]:
    """Widens a span so that neither end is in the middle of a word."""
    while start < end and start > 0 and text[start - 1 : start + 1].isalnum():
        start -= 1
    while start < end < len(text) and text[end - 1 : end + 1].isalnum():
        end += 1
    return start, end
