"""The Dates schedule's deadlines as an iCalendar file. It quotes no contract, since calendars are synced."""

import hashlib
from collections.abc import Iterable
from datetime import UTC, date, timedelta
from typing import BinaryIO, NamedTuple

from icalendar import Calendar, Event

from reviewer.export.diligence.dates import DEADLINE, TERM_END, date_rows
from reviewer.export.diligence.rows import sentences
from reviewer.export.scope import ExportedContract, ExportScope
from reviewer.export.wording import legible

_UNCONFIRMED = "No lawyer has confirmed this date. Check it against the contract before relying on it."


class Deadline(NamedTuple):
    uid: str  # The same in each export, so that importing again updates the event and does not double it.
    day: date
    title: str
    description: str
    confirmed: bool


def render(contract: ExportedContract, scope: ExportScope) -> list[Deadline]:
    deadlines = []
    for row in date_rows(contract, scope):
        for column, what in ((DEADLINE, "Last day to give notice"), (TERM_END, "Term ends")):
            day = row.details.get(column)
            if isinstance(day, date) and min(scope.as_of, scope.made.date()) <= day < date.max:
                source = ", ".join(filter(None, [row.document, row.quote.section]))
                about = [_UNCONFIRMED * (not row.confirmed), str(row.details["Working"]), row.action]
                uid = hashlib.sha256(
                    f"{scope.matter}/{contract.file.document}/{column}".encode(errors="replace")
                )
                deadlines.append(
                    Deadline(
                        f"{uid.hexdigest()[:32]}@reviewer",
                        day,
                        f"{'[Unconfirmed] ' * (not row.confirmed)}{what}: {row.contract}",
                        f"{sentences(about)}\n\n{source}\nMatter: {scope.matter}",
                        row.confirmed,
                    )
                )
    return deadlines


def write(file: BinaryIO, scope: ExportScope, contracts: Iterable[list[Deadline]]) -> None:
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Reviewer//Deadlines//EN")
    # Two files with the same contents are one contract.
    deadlines = {each.uid: each for deadlines in contracts for each in deadlines}
    for deadline in sorted(deadlines.values(), key=lambda each: each.day):
        event = Event()
        for name, value in {
            "uid": deadline.uid,
            "dtstamp": scope.made.astimezone(UTC),
            "dtstart": deadline.day,
            "dtend": deadline.day + timedelta(1),
            "summary": legible(deadline.title),
            "description": legible(deadline.description),
            "status": "CONFIRMED" if deadline.confirmed else "TENTATIVE",
            "class": "PRIVATE",
            "transp": "TRANSPARENT",
        }.items():
            event.add(name, value)
        calendar.add_component(event)
    file.write(calendar.to_ical())
