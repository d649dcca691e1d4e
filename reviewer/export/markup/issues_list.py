"""Lists proposals in a new Word file, for a contract in which changes cannot be tracked."""

import io
from collections.abc import Sequence
from datetime import datetime

from reviewer.answers.proposal import Proposal
from reviewer.documents.document import Document
from reviewer.export.word_writer import TableRow, WordParagraph, WordRun, WordTable, WordWriter, text
from reviewer.export.wording import day
from reviewer.matter.proposed_wording import cite_proposal, redline_of

_STYLES = {"deleted": "Deleted", "inserted": "Inserted"}
_COLUMNS = {"No.": 6, "Where": 16, "Proposed wording": 52, "Comment": 26}


def issues_list(
    name: str, document: Document, proposals: Sequence[Proposal], author: str, when: datetime
) -> bytes:
    """Returns a Word file with a row for each proposal: its place, its redline and its comment."""
    rows = []
    for number, proposal in enumerate(sorted(proposals, key=lambda each: each.start), 1):
        runs = [WordRun(words, _STYLES.get(kind, "")) for kind, words in redline_of(proposal, document.text)]
        cells = (
            text(str(number), "Cell"),
            text(cite_proposal(proposal, document), "Cell"),
            WordParagraph(runs, "Cell"),
            text(proposal.comment, "Cell"),
        )
        rows.append(TableRow([[cell] for cell in cells], on_one_page=False))
    writer = WordWriter("Issues list")
    writer.add(
        [
            text("Issues list", "Title"),
            text(f"{name}  ·  {author}  ·  {day(when)}", "Subtitle"),
            text("Words to be deleted are struck through, and words to be added are underlined.", "Remark"),
            WordTable(_COLUMNS, rows),
        ]
    )
    writer.save(file := io.BytesIO())
    return file.getvalue()
