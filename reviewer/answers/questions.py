"""The questions that are asked of every contract."""

from dataclasses import dataclass
from typing import Literal

QuestionKind = Literal["date", "period", "place", "yes_no", "parties", "choice", "choices", "text"]


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    label: str  # A few words, for a column or a form.
    asks: str = ""
    kind: QuestionKind = "text"
    choices: tuple[str, ...] = ()
    types: tuple[str, ...] = ()  # The clause types on whose cards it is shown.
    in_summary: bool = False


def _fact(id: str, label: str, asks: str, kind: QuestionKind, clause_type: str) -> Question:
    return Question(id, label, asks, kind, types=(clause_type,), in_summary=True)


_ASSIGNMENT = ("Anti-Assignment",)
_CONTROL = ("Change Of Control",)
_CONVENIENCE = ("Termination For Convenience",)
_CAP = ("Cap On Liability",)

QUESTIONS: tuple[Question, ...] = (
    _fact("agreement_date", "Dated", "What is this document's own date?", "date", "Agreement Date"),
    _fact("effective_date", "Effective", "When does it take effect?", "date", "Effective Date"),
    _fact("expiry_date", "First term ends", "When does the first term end?", "date", "Expiration Date"),
    _fact(
        "renews_automatically",
        "Renews automatically",
        "Does it renew unless someone acts?",
        "yes_no",
        "Renewal Term",
    ),
    _fact("renewal_term", "Renewal term", "For how long does it renew?", "period", "Renewal Term"),
    _fact(
        "renewal_notice",
        "Notice to stop renewal",
        "On how much notice is a renewal stopped?",
        "period",
        "Notice Period To Terminate Renewal",
    ),
    _fact("governing_law", "Governing law", "Whose law governs it?", "place", "Governing Law"),
    Question(
        "assignment_consent",
        "Needs consent to assign",
        "Who needs consent to assign it, or may not assign at all?",
        "parties",
        types=_ASSIGNMENT,
    ),
    Question(
        "assignment_to_successor",
        "May assign to a successor",
        "Which of those may still assign, without consent, in a merger or to a buyer of the business?",
        "parties",
        types=_ASSIGNMENT,
    ),
    Question(
        "change_of_control_of",
        "Change of control of",
        "Whose change of control triggers something?",
        "parties",
        types=_CONTROL,
    ),
    Question(
        "change_of_control_effect",
        "Change of control triggers",
        "What does a change of control trigger?",
        "choices",
        ("consent", "notice", "termination", "other"),
        _CONTROL,
    ),
    Question(
        "restricted_from_competing",
        "May not compete",
        "Who may not compete, or must deal exclusively?",
        "parties",
        types=("Non-Compete", "Exclusivity"),
    ),
    Question(
        "convenience_termination_by",
        "May end without cause",
        "Who may end it early without cause?",
        "parties",
        types=_CONVENIENCE,
    ),
    Question(
        "convenience_notice",
        "Notice to end without cause",
        "On how much notice may it be ended without cause?",
        "period",
        types=_CONVENIENCE,
    ),
    Question(
        "liability_capped_for",
        "Liability capped for",
        "Whose liability is capped at a sum or by a formula?",
        "parties",
        types=_CAP,
    ),
    Question("liability_cap", "Cap", "At what sum or by what formula is liability capped?", types=_CAP),
    Question(
        "liability_carve_outs",
        "Outside the cap",
        "What does the cap not apply to?",
        "choices",
        (
            *(
                "death or personal injury",
                "fraud",
                "gross negligence",
                "wilful misconduct",
                "confidentiality",
            ),
            *("data protection", "indemnities", "intellectual property", "payment obligations", "other"),
        ),
        (*_CAP, "Uncapped Liability"),
    ),
    Question("indemnity_from", "Gives an indemnity", "Who indemnifies?", "parties", types=("Indemnity",)),
    Question(
        "payment_days",
        "Time to pay",
        "How long is allowed for paying an invoice?",
        "period",
        types=("Payment",),
    ),
)
QUESTIONS_BY_ID = {question.id: question for question in QUESTIONS}
