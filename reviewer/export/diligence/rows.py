"""The row that every schedule is made of, and the wording that they share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import IntEnum
from typing import Any

from reviewer.export.diligence.quotes import Quote
from reviewer.export.scope import COMPLETE, ExportedContract
from reviewer.export.wording import ANSWER_STATES, CELLS, CellValue

CONFIRMED, UNCONFIRMED = ANSWER_STATES["confirmed"], ANSWER_STATES["proposed"]
CANNOT_TELL, NONE_FOUND, NOT_READ = ANSWER_STATES["cannot tell"], CELLS["none found"], CELLS["not read"]
NOT_CHECKED = "Not confirmed"  # The state of a row that proposes nothing.
WITHHELD = "Awaiting review"  # The result of a row whose proposed answers were left out of the export.
_MOST_NAMES = 4  # Of counterparties. The Grid sheet has them all.


class Urgency(IntEnum):
    """How much a row matters, worst first."""

    CRITICAL = 0
    SERIOUS = 1
    NOTABLE = 2
    OPEN = 3  # Somebody must read the contract to find out.
    MINOR = 4
    CLEAR = 5


@dataclass(frozen=True)
class ScheduleRow:
    document: str
    contract: str
    counterparty: str
    result: str  # A few words, the same for every row of its kind, so that it can be filtered and counted.
    urgency: Urgency
    state: str = NOT_CHECKED
    action: str = ""
    checks: str = ""  # Lesser things to do, for which the summary page has no room.
    reason: str = ""  # One sentence, for the summary page.
    details: Mapping[str, CellValue] = field(default_factory=dict)  # By the schedule's own columns.
    quote: Quote = field(default_factory=Quote)
    due: date | None = None
    reason_section: str = ""  # Where the reason's own words are, if the quote holds others too.

    @property
    def confirmed(self) -> bool:
        return self.state == CONFIRMED

    @property
    def all_actions(self) -> str:
        return sentences([self.action, self.checks])

    @property
    def needs_action(self) -> bool:
        return self.urgency <= Urgency.NOTABLE


def row_for(contract: ExportedContract, result: str, urgency: Urgency, **fields: Any) -> ScheduleRow:
    """Returns a row about a contract, with its names filled in."""
    sheet = contract.sheet
    others = [party.name for party in sheet.parties if party != sheet.us] if sheet else []
    if len(others) > _MOST_NAMES + 1:
        others[_MOST_NAMES:] = [f"and {len(others) - _MOST_NAMES} others"]
    counterparty = "; ".join(others)
    if others and sheet and sheet.us is None and sheet.our_names:
        counterparty = f"Our side not identified: {counterparty}"
    return ScheduleRow(contract.name, contract.label, counterparty, result, urgency, **fields)


def unread_row(contract: ExportedContract) -> ScheduleRow:
    """Returns the row for a contract in which finding nothing shows nothing."""
    action = "Read it by eye, or obtain a readable copy."
    return row_for(contract, NOT_READ, Urgency.OPEN, action=action, checks=contract.warning)


def withheld_row(contract: ExportedContract) -> ScheduleRow:
    return row_for(contract, WITHHELD, Urgency.OPEN, action="Review the contract and confirm its answers.")


def state_of(confirmed: bool) -> str:
    return CONFIRMED if confirmed else UNCONFIRMED


def cautions(contract: ExportedContract) -> str:
    """Returns what could change a row: the rest of its family, unread pages or a disagreement."""
    said = [f"{contract.family}: read them together."] * bool(contract.family)
    return sentences([*said, f"{contract.reading}." * (contract.reading not in COMPLETE), contract.disputes])


def sentences(parts: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, parts)))


def full_stop(words: str) -> str:
    """Returns words as a sentence. A company's name may end in a full stop already."""
    return words.removesuffix(".") + "."


def order_of(row: ScheduleRow) -> tuple[Urgency, date, str, bool]:
    """Returns a sort key that puts the worst first."""
    return row.urgency, row.due or date.max, row.result, not row.confirmed
