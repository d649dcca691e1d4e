"""Who may do what: the answers about assignment, control, competition, termination, liability and payment.

The clause finder says where to look, and rules read who acts in those sentences.
"""

from collections.abc import Sequence

from reviewer.answers.answer import Answer, Party
from reviewer.answers.rights.assignment import answer_assignment
from reviewer.answers.rights.competition import answer_competition
from reviewer.answers.rights.control import answer_control
from reviewer.answers.rights.indemnity import answer_indemnity
from reviewer.answers.rights.liability import answer_liability
from reviewer.answers.rights.passages import ContractReader
from reviewer.answers.rights.payment import answer_payment
from reviewer.answers.rights.termination import answer_termination
from reviewer.cascade.findings import Finding
from reviewer.documents.document import Document


def answer_rights(
    document: Document, findings: Sequence[Finding], parties: Sequence[Party]
) -> tuple[Answer, ...]:
    """Returns an answer to each question about the parties' rights."""
    reader = ContractReader(document, findings, parties)
    return (
        *answer_assignment(reader),
        *answer_control(reader),
        answer_competition(reader),
        *answer_termination(reader),
        *answer_liability(reader),
        answer_indemnity(reader),
        answer_payment(reader),
    )
