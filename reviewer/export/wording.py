"""What every export calls things."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from datetime import date, datetime
from functools import lru_cache

from reviewer.cascade.card import ModelCard, SectionType, TaughtType
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.grid import GridCell
from reviewer.matter.highlights import Highlight
from reviewer.matter.miss_rate import miss_rate
from reviewer.matter.wording import count, spelled, status_word

CellValue = str | int | date | datetime | None

CLIENT_LEGEND = "PRIVILEGED AND CONFIDENTIAL – LAWYER’S WORK PRODUCT"
LEGEND = f"{CLIENT_LEGEND} – INTERNAL"
SOFTWARE = "Reviewer (software)"
ABSENT = "Confirmed absent"
SUPERSEDED = "possibly superseded"
STATES = {
    "accepted": "Accepted",
    "flagged": "Flagged",
    "rejected": "Rejected",
    "undecided": "Undecided suggestion",
}
CELLS = STATES | {"none found": "None found", "confirmed absent": ABSENT, "not read": "Not read"}
ANSWER_STATES = {
    "confirmed": "Confirmed",
    "corrected": "Entered by a lawyer",
    "proposed": "Proposed, not confirmed",
    "cannot tell": "Cannot tell",
}
ANSWER_KEY = {
    "confirmed": "A lawyer confirmed the software's answer, or the answers that a date is worked out from.",
    "corrected": "A lawyer gave the answer, or corrected the software's.",
    "proposed": "The software proposed the answer. No lawyer has confirmed it.",
    "cannot tell": "The software found no words that settle the question. That does not mean “no”.",
}
SUGGESTIONS = "An undecided suggestion was made by software, and no lawyer has confirmed it."
KEY = {
    "accepted": "A lawyer confirmed that the words are this type of clause.",
    "flagged": "A lawyer marked the words for a second look.",
    "undecided": "The software proposed the words. No lawyer has confirmed them.",
    "none found": "The software found nothing, or a lawyer rejected all that it found. It can miss clauses.",
    "confirmed absent": "A lawyer confirmed that the contract has no such clause.",
    "not read": "The file, or part of it, was not read or not searched. It may hold such a clause.",
}

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_DOUBTS = dict.fromkeys(STATES, "") | {"heading": "named in the heading"}
_ALERTS = {
    "flagged": (True, "Red flag"),
    "accepted": (True, "Red flag"),
    "confirmed absent": (True, "Expected, but confirmed absent"),
    "undecided": (False, "Possible red flag, undecided"),
    "none found": (False, "Expected, but none found"),
}


def legible(text: str) -> str:
    """Returns text that XML can hold: each control character becomes a line break or a visible mark."""
    if text.isprintable():
        return text
    return _NOT_XML.sub(lambda found: "\n" if found[0].isspace() else "\ufffd", text.replace("\r\n", "\n"))


def recall_basis(card: ModelCard, clauses: Collection[str], setting: int) -> str:
    """Returns the slider's setting, and what each model missed of the exported types in its own tests."""
    by_test = defaultdict(list)
    for kind in card.types:
        if kind.name in clauses:
            taught = kind if isinstance(kind, TaughtType) and kind.new else None
            by_test[(taught.model, taught.measured_on) if taught else ("", card.measured_on)].append(kind)
    lines, unmeasured = [f"{setting}%."], []
    for (model, measured_on), types in by_test.items():
        rate = miss_rate(types, setting)
        counted = {
            kind.name for kind in types if rate and kind.examples and not isinstance(kind, SectionType)
        }
        unmeasured += [kind.name for kind in types if kind.name not in counted]
        if rate:
            adapted = ", before it was adapted" * (
                not model and any(isinstance(x, TaughtType) for x in types)
            )
            lines.append(f"In tests {f'the model “{model}”' if model else 'it'} missed {rate}{adapted}.")
            lines += [f"Measured on {measured_on}."] * bool(measured_on)
    if unmeasured:
        lines.append(f"Not measured for: {spelled(', '.join(unmeasured))}.")
    return " ".join(lines)


def short_value(highlight: Highlight) -> str:
    """Returns a key fact's value, unless it only repeats the quote."""
    value = highlight.value or ""
    return value if value and value.split() != highlight.quote.split() else ""


def likelihood(highlight: Highlight) -> str:
    """Returns how likely an undecided suggestion is, in words."""
    return _DOUBTS.get(word := status_word(highlight), word)


def cell_likelihood(cell: GridCell) -> str:
    return _DOUBTS.get(cell.status_word, cell.status_word) if cell.state == "undecided" else ""


def alerts(cells: Iterable[GridCell], likelihoods: bool = True) -> dict[tuple[bool, str], str]:
    """Returns the clause types that raise a playbook alert, by whether that is confirmed and its reason."""
    found = defaultdict(list)
    for cell in cells:
        if cell.alert:
            doubt = cell_likelihood(cell) * likelihoods
            found[_ALERTS[cell.state]].append(spelled(cell.clause) + (doubt and f" ({doubt})"))
    return {why: "; ".join(found[why]) for why in _ALERTS.values() if why in found}


def tag_lines(file: FileEntry, suggestions: bool) -> list[str]:
    """Returns a line of the lawyer's tags, then one of the software's."""
    own, suggested = (
        [spelled(x.name) for x in file.tags if bool(x.confirmed) == side] for side in (True, False)
    )
    lines = [f"Confirmed: {'; '.join(own)}"] * bool(own)
    if suggested and suggestions:
        lines.append(f"{STATES['undecided']}: {'; '.join(suggested)}")
    elif suggested:
        lines.append(f"{count(len(suggested), 'undecided suggestion')}, not quoted")
    return lines


@lru_cache(maxsize=1024)
def moment(when: str) -> datetime | None:
    """Returns a stored time in the time zone of this computer."""
    return datetime.fromisoformat(when).astimezone() if when else None


def day(when: date) -> str:
    return f"{when.day} {when:%B} {when.year}"


def tally(readings: Counter[str]) -> str:
    """Returns how many files were read, and how far: "3 read in full, 1 not read"."""
    return ", ".join(f"{number:,} {reading.lower()}" for reading, number in readings.most_common())
