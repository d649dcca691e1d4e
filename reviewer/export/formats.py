"""The table of files that can be exported. The command line, the dialog and the export itself all read it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExportFormat:
    """One kind of exported file. Its functions are named, not imported, so only child processes load them."""

    suffix: str
    noun: str  # In messages, and in the stamp by which an earlier Office file is recognised.
    file_stem: str  # Ends the name that the save dialog proposes.
    description: str
    render: str  # (ExportedContract, ExportScope) -> that contract's part, which must pickle.
    write: str  # (binary file, ExportScope, the parts in order) -> None.
    label: str = ""  # Of its button in the dialog, if it has its own.
    opening: bytes = b""  # How a plain file begins. One that has none is an Office file.

    @property
    def is_office(self) -> bool:
        """Whether it is stamped, and can have a password."""
        return not self.opening


# By the name of the command line's option.
FORMATS = {
    "workbook": ExportFormat(
        ".xlsx",
        "workbook",
        "review",
        "Schedules of consents and dates, the grid, and each finding and answer.",
        "reviewer.export.workbook:render",
        "reviewer.export.workbook:write",
        label="Excel &workbook",
    ),
    "report": ExportFormat(
        ".docx",
        "report",
        "report",
        "A one-page summary, then schedules and findings.",
        "reviewer.export.report:render",
        "reviewer.export.report:write",
        label="Word &report",
    ),
    "calendar": ExportFormat(
        ".ics",
        "calendar",
        "deadlines",
        "Notice deadlines and expiries, for Outlook or the like.",
        "reviewer.export.diligence.calendar_file:render",
        "reviewer.export.diligence.calendar_file:write",
        label="Ca&lendar",
        opening=b"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Reviewer//",
    ),
    "csv": ExportFormat(
        ".csv",
        "table of findings",
        "findings",
        "A row for each finding, for another program.",
        "reviewer.export.csv_files:render_findings",
        "reviewer.export.csv_files:write_findings",
        label="CS&V file",
        opening="\ufeffDocument,Clause type,State,".encode(),
    ),
    "grid-csv": ExportFormat(
        ".csv",
        "grid",
        "grid",
        "The grid as one table, for another program.",
        "reviewer.export.csv_files:render_grid",
        "reviewer.export.csv_files:write_grid",
        opening="\ufeffDocument,Review,Family,".encode(),
    ),
}
