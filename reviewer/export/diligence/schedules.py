"""The table of schedules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from reviewer.export.diligence import attention, consents, dates, positions, requests, restrictions
from reviewer.export.diligence.rows import ScheduleRow
from reviewer.export.scope import ExportedContract, ExportScope


@dataclass(frozen=True, eq=False)
class Schedule:
    name: str  # Of its sheet and its chapter.
    columns: Mapping[str, int]  # Those that it adds to every schedule's, with their widths in a sheet.
    make_rows: Callable[[ExportedContract, ExportScope], list[ScheduleRow]]
    remark: Callable[[ExportScope], str]

    def rows(self, contract: ExportedContract, scope: ExportScope) -> list[ScheduleRow]:
        """Returns a contract's rows. One file under two names has them only once."""
        return [] if contract.duplicate_of else self.make_rows(contract, scope)


CONSENTS = Schedule("Consents", consents.COLUMNS, consents.consent_rows, consents.remark)
DATES = Schedule("Dates", dates.COLUMNS, dates.date_rows, dates.remark)
RESTRICTIONS = Schedule(
    "Restrictions and liability", restrictions.COLUMNS, restrictions.restriction_rows, restrictions.remark
)
TO_REQUEST = Schedule("To request", requests.COLUMNS, requests.request_rows, requests.remark)
ATTENTION = Schedule("For attention", attention.COLUMNS, attention.attention_rows, attention.remark)
POSITIONS = Schedule("Positions", positions.COLUMNS, positions.position_rows, positions.remark)


def sheet_schedules(scope: ExportScope) -> tuple[Schedule, ...]:
    return CONSENTS, DATES, RESTRICTIONS, TO_REQUEST, *[POSITIONS] * scope.has_positions


def report_schedules(scope: ExportScope) -> tuple[Schedule, ...]:
    """Returns the report's schedules. Outside diligence, nothing is closing and no consent is sought."""
    return *(CONSENTS, DATES, RESTRICTIONS) * scope.diligence, POSITIONS, ATTENTION, TO_REQUEST
