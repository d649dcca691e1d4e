"""The To request schedule: what is mentioned and missing, and what could not be read."""

from collections.abc import Iterator

from reviewer.answers.facts.title import document_relation
from reviewer.documents.document import Document
from reviewer.documents.structure.crossrefs import missing_annexes
from reviewer.documents.structure.gaps import has_redaction
from reviewer.export.diligence.quotes import Quote, cite
from reviewer.export.diligence.rows import NOT_READ, UNCONFIRMED, ScheduleRow, Urgency, row_for
from reviewer.export.scope import IN_PART, LOCKED, ExportedContract, ExportScope
from reviewer.matter.wording import excerpt

COLUMNS = {"Why": 40}
_AROUND = 120  # Characters on either side of a mention.


def remark(scope: ExportScope) -> str:
    return "Check the data room before asking: a schedule may have been filed as a document of its own."


def request_rows(contract: ExportedContract, scope: ExportScope) -> list[ScheduleRow]:
    rows = []
    if contract.warning:
        action = {
            LOCKED: "Request the password.",
            NOT_READ: "Request a readable copy.",
            IN_PART: "Request a legible copy in English, or read it by eye.",
        }.get(contract.reading, "Have it read and searched again.")
        details = {"Why": contract.warning}
        rows.append(
            row_for(contract, contract.reading, Urgency.OPEN, state="", action=action, details=details)
        )
    if contract.document:
        rows += _missing(contract, contract.document)
    return rows


def _missing(contract: ExportedContract, document: Document) -> Iterator[ScheduleRow]:
    def row(result: str, urgency: Urgency, action: str, why: str, quote: Quote) -> ScheduleRow:
        return row_for(
            contract, result, urgency, state=UNCONFIRMED, action=action, details={"Why": why}, quote=quote
        )

    if contract.lacks_base:
        why = "It appears to amend or belong to an agreement that was not found among the files."
        opening = Quote(excerpt(document.text, 400), cite(contract, 0, 1))
        yield row("Base agreement missing", Urgency.OPEN, "Request the base agreement.", why, opening)
    filed = [
        f" {' '.join(name.casefold().replace('.', ' ').replace(':', ' ').split())} "
        for name in contract.members
    ]
    amends = contract.sheet and document_relation(contract.sheet.title) == "amendment"
    missing = {
        name: span
        for name, span in missing_annexes(document).items()
        if not any(f" {name.casefold()} " in each for each in filed)
        # An amendment speaks of its base agreement's schedules too.
        and (not amends or "attached" in _around(document, *span).lower())
    }
    if missing:
        words = "\n".join(_around(document, *span) for span in missing.values())
        where = "; ".join(dict.fromkeys(filter(None, (cite(contract, *span) for span in missing.values()))))
        why = "Mentioned in the contract, and not found in the file."
        yield row(
            "Schedule missing", Urgency.MINOR, f"Request {', '.join(missing)}.", why, Quote(words, where)
        )
    if has_redaction(document.text):
        why = "Some of its words appear to be redacted."
        yield row("Redacted", Urgency.CLEAR, "Request an unredacted copy.", why, Quote())


def _around(document: Document, start: int, end: int) -> str:
    """Returns a mention with the whole words on either side of it."""
    first, last = max(start - _AROUND, 0), end + _AROUND
    words = document.text[first:last].split()
    before, after = first > 0, last < len(document.text)
    return "…" * before + " ".join(words[before : len(words) - after]) + "…" * after
