"""A supply agreement with its scan and its proposed answers, all made by hand."""

from reviewer.answers.answer import Answer, ContractAnswers, Party
from reviewer.cascade.findings import Finding, HeadingMatch, Scan
from reviewer.matter.answering.proposed_answers import Proposals, basis_of
from tests.matter.samples import add_text

ACME, BOREALIS = "Acme, Inc.", "Borealis Ltd"
TERM = "This Agreement expires on 31 March 2027."
ASSIGN = "Supplier may not assign this Agreement without the consent of Customer."
MERGER = "A merger counts as an assignment."
CAP = "Supplier's total liability shall not exceed the fees paid."
BOOKS = "Supplier shall keep its books for six years."
COVER = "Supplier shall look after the goods."
NOTICES = "Any notice shall be in writing."
TEXT = (
    f"SUPPLY AGREEMENT\n\nThis Agreement is made on 3 March 2024 between {ACME} (“Supplier”) and {BOREALIS} "
    f"(“Customer”).\n\n1. Term\n\n{TERM}\n\n2. Books\n\n{BOOKS}\n\n3. Assignment\n\n{ASSIGN} {MERGER}\n\n"
    f"4. Liability\n\n{CAP}\n\n5. Goods\n\n{COVER}\n\n6. Notices\n\n{NOTICES}"
)


def span(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


SCAN = Scan(
    (
        Finding("Expiration Date", *span(TERM), 0.9, 50),
        Finding("Audit Rights", *span(BOOKS), 0.05, 85),
        Finding("Anti-Assignment", *span(ASSIGN), 0.95, 50),
        Finding("Anti-Assignment", *span(MERGER), 0.4, 70),
        Finding("Change Of Control", *span(MERGER), 0.2, 80),
        Finding("Cap On Liability", *span(CAP), 0.9, 50),
        Finding("Insurance", *span(COVER), 0.01, 96),
        Finding("Notices", *span(NOTICES), 0.9, 50),
    ),
    (HeadingMatch("Anti-Assignment", *span("3. Assignment")),),
)
PROPOSED = ContractAnswers(
    "SUPPLY AGREEMENT",
    (Party(ACME, ("Supplier",), *span(ACME)), Party(BOREALIS, ("Borealis", "Customer"), *span(BOREALIS))),
    (
        Answer("agreement_date", "2024-03-03", 0.9, (span("3 March 2024"),)),
        Answer("expiry_date", "2027-03-31", 0.9, (span(TERM),), "It is stated."),
        Answer("governing_law", None, working="No such clause was found."),
        Answer("assignment_consent", (ACME,), 0.9, (span(ASSIGN),)),
        Answer("change_of_control_of", (ACME,), 0.6, (span(MERGER),)),
        Answer("liability_capped_for", (ACME,), 0.9, (span(CAP),)),
    ),
)


def add_supply(matter, name="supply.txt", password=None):
    file_id = add_text(matter, TEXT, name, password)
    matter.readings.keep_scan(
        matter.load(file_id), "model-1", SCAN, Proposals(PROPOSED, basis_of("model-1", ()))
    )
    return file_id
