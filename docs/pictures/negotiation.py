"""The picture of the other side's reply, for screenshots.py. It goes on from the proposals in markup.py."""

import io
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import docx

from reviewer.answers.proposal import Proposal
from reviewer.documents.word.read import read_word
from reviewer.export.markup.word_markup import mark_up_word
from reviewer.matter.drafts.sent_draft import apply_proposals

UNTRACKED = "thirty (30) days of each invoice", "ten (10) days of each invoice"


def take_pictures(window: Any, wait: Callable[..., None], take: Callable[[str], None], scratch: Path) -> None:
    review_state, document = window.review_state, docx.Document()
    accepted = [each for each in window.markup.saved if each.subject != "Governing law"]
    text, _ = apply_proposals(review_state.contract.document.text, accepted, ())
    for paragraph in text.replace(*UNTRACKED).split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(clean := io.BytesIO())
    text = read_word(clean.getvalue()).text
    start = text.index("12", text.index("Limitation of Liability"))
    cap = Proposal(start, start + len("12"), "6")
    reply = scratch / "Tern draft 2.docx"
    reply.write_bytes(mark_up_word(clean.getvalue(), text, [cap], "Tern Legal", datetime.now(UTC)).data)
    review_state.review.versions.replace(review_state.file_id, reply)
    wait(lambda: "verdicts changed" in window.page.drafts.words.text() and window.page.drafts.redraft)
    window.commands.draft_changes.trigger()
    window.status.clearMessage()
    take("reply")
