"""A short draft from the other side, and a playbook that it fails."""

from reviewer.answers.playbook import Playbook
from reviewer.answers.positions.position import Position
from tests.documents.word import building as b

PARAGRAPHS = (
    "Services Agreement",
    "This Agreement is made between Acme, Inc. (“Supplier”) and Borealis Ltd (“Customer”).",
    "1. Services. Supplier shall provide the services to Customer with reasonable skill and care.",
    "2. Fees. Customer shall pay each invoice within 15 days of its date.",
    "3. Governing Law. This Agreement is governed by the laws of the State of Texas.",
)


def draft(more="", **parts):
    return b.zipped(b.parts("".join(map(b.p, PARAGRAPHS)) + more, **parts))


def playbook():
    law = Position(
        "law",
        "governing_law",
        "one of",
        ("Delaware",),
        wording="This Agreement is governed by the laws of the State of Delaware.",
        fallbacks=("This Agreement is governed by the laws of the State of Vermont.",),
        comment="We prefer a neutral law.",
        note="Concede this for a better cap.",
    )
    insurance = Position(
        "insurance",
        "Insurance",
        "present",
        wording="Each party shall keep ample insurance.",
        fallbacks=("Each party shall keep modest insurance.",),
        comment="We ask this of every supplier.",
        note="Concede this too.",
    )
    renewal = Position("renewal", "renewal_term", "at most", ("12 months",), wording="It renews yearly.")
    return Playbook(
        "Buying", types={"Governing Law": "", "Insurance": "expected"}, positions=(law, insurance, renewal)
    )
