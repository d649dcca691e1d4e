"""The outcome of scanning one file, as a line of JSON or as a table to read."""

import json
import re
from typing import Any

from reviewer.app.scanning.batch import Scanned
from reviewer.documents.document import Document
from reviewer.documents.sources import Skipped
from reviewer.documents.structure.citations import whereabouts
from reviewer.matter.file_entry import NOT_ENGLISH
from reviewer.matter.highlights import Highlight, merge, visible
from reviewer.matter.tags import corrected

Record = dict[str, Any]

_WORDS = 70  # Characters of a quote that a row has room for.


def record(outcome: Scanned | Skipped, setting: int) -> Record:
    """Returns a file's JSON record, which holds exactly what the window shows at that slider setting."""
    if isinstance(outcome, Skipped):
        nothing: Record = {"text": "", "warnings": [], "findings": [], "heading_matches": [], "tags": []}
        return {"path": str(outcome.source), "error": outcome.reason} | nothing
    document = outcome.document
    shown = visible(merge(document.text, outcome.scan, ()), setting)
    return {
        "path": str(outcome.source),
        "text": document.text,
        "warnings": [*document.warnings, *([] if outcome.scan.english else [NOT_ENGLISH])],
        "findings": [_finding(document, each) for each in shown if each.origin == "model"],
        "heading_matches": [_finding(document, each) for each in shown if each.origin == "heading"],
        "tags": [{"tag": tag.name, "score": tag.score} for tag in corrected(outcome.scan.tags, {})],
    }


def _finding(document: Document, highlight: Highlight) -> Record:
    cited = whereabouts(document, highlight.start, highlight.end)
    optional = {"score": highlight.score, "value": highlight.value}
    return {
        "clause": highlight.clause,
        "start": highlight.start,
        "end": highlight.end,
        "text": highlight.quote,
        "page": cited.first_page,
        "section": cited.number or None,
    } | {name: value for name, value in optional.items() if value is not None}


def as_json(result: Record) -> str:
    # Escaped to ASCII, so that no reader splits a line at U+2028 or mistakes its encoding.
    return json.dumps(result) + "\n"


def as_table(result: Record) -> str:
    notes = [f"Not read. {result['error']}"] if "error" in result else result["warnings"]
    lines = [result["path"], *(f"  ! {note}" for note in notes)]
    if tags := [f"{each['tag']} ({each['score']:.2f})" for each in result["tags"]]:
        lines.append(f"  Tags: {', '.join(tags)}")
    if found := result["findings"] + result["heading_matches"]:
        found.sort(key=lambda each: (each["clause"], -each.get("score", 0)))
        rows = [("Clause", "Score", "Page", "Section", "Words"), *map(_row, found)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines += ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    elif "error" not in result:
        lines.append("  No clause was found in the text that was read.")
    return "\n".join(map(printable, lines)) + "\n\n"


def _row(finding: Record) -> tuple[str, str, str, str, str]:
    words = " ".join((finding.get("value") or finding["text"]).split())
    return (
        finding["clause"],
        f"{finding['score']:.2f}" if "score" in finding else "heading",
        str(finding["page"] or ""),
        finding["section"] or "",
        words if len(words) <= _WORDS else words[: _WORDS - 1] + "…",
    )


def printable(line: str) -> str:
    """Blanks control characters, with which a contract or a file's name could command the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line)
