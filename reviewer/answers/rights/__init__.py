"""Who may do what: the answers about assignment, control, competition, termination and liability."""

from collections.abc import Sequence

from reviewer.answers.answer import Answer, Party
from reviewer.cascade.findings import Finding
from reviewer.documents.document import Document


def answer_rights(
    document: Document, findings: Sequence[Finding], parties: Sequence[Party]
) -> tuple[Answer, ...]:
    """Returns an answer to each question about the parties' rights."""
    return ()
