import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.answers.answer import Party
from reviewer.answers.questions import QUESTIONS_BY_ID
from reviewer.answers.rights import answer_rights
from reviewer.cascade.findings import Finding
from reviewer.documents.read import read_document

A, B = "Alder Works, Inc.", "Birchway Ltd"
BOTH = (A, B)
PARTIES = (Party(A, ("Supplier",)), Party(B, ("Customer",)))
ASSIGN, CONTROL, COMPETE = "Anti-Assignment", "Change Of Control", "Exclusivity"
END, CAP = "Termination For Convenience", "Cap On Liability"


def read(clause, marked, before="", after="", parties=PARTIES, score=0.9):
    """Returns the answers by question, and the text, given one finding on the `marked` words."""
    document = read_document(f"Supply Agreement\n\n{before}{marked}{after}\n".encode(), "a.txt")
    start = document.text.index(marked)
    findings = [Finding(clause, start, start + len(marked), score, 50)]
    return {a.question: a for a in answer_rights(document, findings, parties)}, document.text


def values(clause, marked, *questions, **options):
    answers, _ = read(clause, marked, **options)
    return tuple(answers[question].value for question in questions)


@pytest.mark.parametrize(
    ("words", "bound", "freed"),
    [
        ("Neither party may assign this Agreement without the other's consent.", BOTH, ()),
        ("Birchway shall not assign its rights without Supplier's consent.", (B,), ()),
        ("Without the consent of Supplier, Customer must not transfer this Agreement.", (B,), ()),
        ("Customer may assign this Agreement only with Supplier's written consent.", (B,), ()),
        ("This Agreement may not be assigned without the consent of Customer.", (A,), ()),
        ("THIS AGREEMENT IS NOT ASSIGNABLE BY CUSTOMER.", (B,), ()),
        ("Supplier may assign this Agreement freely, but Customer may not assign this Agreement.", (B,), ()),
        ("Customer shall not assign this Agreement, whether by merger or otherwise.", (B,), ()),
        ("No party may assign this Agreement, except to an Affiliate.", BOTH, ()),
        ("No party may assign this Agreement, except to a buyer of its business.", BOTH, BOTH),
        ("No party may assign this Agreement. Supplier may, however, assign it in a merger.", BOTH, (A,)),
        ("No party may assign this Agreement. Customer may not assign it even in a merger.", BOTH, ()),
        ("Except on a merger, Customer may not assign this Agreement.", (B,), (B,)),
        ("Except as Section 9 allows, Customer may not assign this Agreement.", (B,), None),
        ("Tenant shall not assign this Agreement.", None, None),
    ],
)
def test_who_may_assign(words, bound, freed):
    assert values(ASSIGN, words, "assignment_consent", "assignment_to_successor") == (bound, freed)


@pytest.mark.parametrize(
    ("words", "whose", "effects"),
    [
        ("Supplier may terminate this Agreement on a change of control of Customer.", (B,), ("termination",)),
        ("Customer may terminate this Agreement if the other party is acquired.", (A,), ("termination",)),
        (
            "Either party may terminate if the other party undergoes a change in control.",
            BOTH,
            ("termination",),
        ),
        ("Supplier shall notify Customer of any change in its ownership.", (A,), ("notice",)),
        ("A merger of Customer is deemed an assignment of this Agreement.", (B,), ("consent",)),
        ("Upon a change of control of Supplier, the prices shall fall by a tenth.", (A,), ("other",)),
        ("Either party may assign this Agreement to its successor in a merger.", (), ()),
        ("Customer may not terminate this Agreement on a change of control of Supplier.", None, None),
        ("A change of control of Supplier does not require Customer's consent.", None, None),
    ],
)
def test_whose_change_of_control_triggers_what(words, whose, effects):
    assert values(CONTROL, words, "change_of_control_of", "change_of_control_effect") == (whose, effects)


@pytest.mark.parametrize(
    ("words", "restricted"),
    [
        ("Supplier appoints Customer as its exclusive distributor in Norway.", (A,)),
        ("Customer shall have the exclusive right to sell the Goods.", (A,)),
        ("Customer shall buy the Goods exclusively from Supplier.", (B,)),
        ("Customer agrees that it will not sell goods that compete with those of Supplier.", (B,)),
        ("Neither Supplier nor its Affiliates will supply a competitor of Customer.", (A,)),
        ("Supplier grants Customer a non-exclusive licence.", None),
        ("Nothing here means that Supplier grants Customer any exclusive right.", None),
    ],
)
def test_the_grantor_of_an_exclusive_right_is_the_one_restricted(words, restricted):
    assert values(COMPETE, words, "restricted_from_competing") == (restricted,)


@pytest.mark.parametrize(
    ("words", "by", "notice"),
    [
        ("Customer may end this Agreement for any reason on sixty (60) days' notice.", (B,), "60 days"),
        ("This Agreement may be terminated by either party on three months' notice.", BOTH, "3 months"),
        (
            "After two years, Supplier may terminate at will by notice of 10 business days.",
            (A,),
            "10 business days",
        ),
        ("Customer may terminate without cause on [***] days' notice.", (B,), None),
        ("Customer may terminate without cause on thirty (60) days' notice.", (B,), None),
        (
            "Supplier may end it on 5 days' notice of breach; Customer may end it on 9 days' notice.",
            (B,),
            "9 days",
        ),
        ("Either party may terminate on notice given 90 days before the end of the Term.", None, None),
        ("Supplier may not terminate this Agreement for convenience on 30 days' notice.", None, None),
        ("Supplier may terminate on 30 days' notice if Customer is in breach.", None, None),
    ],
)
def test_who_may_end_it_without_cause(words, by, notice):
    assert values(END, words, "convenience_termination_by", "convenience_notice") == (by, notice)


def test_a_list_item_is_read_with_its_lead_in():
    before = (
        "7. Ending\n\n7.1 Customer may terminate this Agreement:\n\n(a) on 5 days' notice of breach;\n\n(b) "
    )
    found = values(
        END,
        "for convenience on 45 days' notice.",
        "convenience_termination_by",
        "convenience_notice",
        before=before,
    )
    assert found == ((B,), "45 days")


@pytest.mark.parametrize(
    ("words", "capped", "cap"),
    [
        ("Supplier's total liability to Customer shall not exceed $40,000.", (A,), "$40,000"),
        (
            "IN NO EVENT WILL EITHER PARTY BE LIABLE FOR MORE THAN THE FEES PAID IN THE PRIOR 6 MONTHS.",
            BOTH,
            "6 months' fees",
        ),
        ("The liability of Customer is limited to, and will not exceed, £900.", (B,), "£900"),
        ("Supplier's liability is capped at $5,000 and Customer's liability is capped at $100.", BOTH, None),
        ("Supplier's liability shall not exceed [***].", (A,), None),
        ("Neither party is liable for indirect loss, including but not limited to lost revenue.", (), None),
        ("Supplier's liability is not limited to the fees paid.", None, None),
    ],
)
def test_whose_liability_is_capped_and_at_what(words, capped, cap):
    assert values(CAP, words, "liability_capped_for", "liability_cap") == (capped, cap)


def test_a_cap_that_the_model_missed_does_not_read_as_no_cap():
    after = "\n\n20. Other\n\nSupplier's liability shall not exceed $10."
    answers, text = read(CAP, "Neither party is liable for indirect loss.", after=after)
    assert answers["liability_capped_for"].value is None
    assert "$10" in text[slice(*answers["liability_capped_for"].evidence[0])]


def cover(first, second):
    return (
        f"General Cap Amount\n\nThe limit for most claims\n\n{first} $250,000\n\n"
        f"{second} 2x the Fees paid in the 12 month period before the claim\n\n"
        "Unlimited Claims\n\n[ x ] Breach of confidentiality\n\n[   ] Fraud\n\n8. Liability\n\n8.1 "
    )


@pytest.mark.parametrize(
    ("first", "second", "cap"),
    [("[   ]", "[ x ]", "2 × 12 months' fees"), ("☒", "☐", "$250,000"), ("☐", "☐", None), ("☒", "☒", None)],
)
def test_a_cap_is_followed_to_the_ticked_option_on_the_cover_page(first, second, cap):
    marked = "Each party's total liability will not be more than the General Cap Amount."
    after = "\n\n8.2 Section 8.1 (Liability Caps) does not apply to any Unlimited Claims."
    answers, text = read(CAP, marked, cover(first, second), after)
    assert answers["liability_cap"].value == cap
    assert answers["liability_cap"].evidence[0][1] < text.index(marked)
    assert answers["liability_carve_outs"].value == ("confidentiality",)


def test_carve_outs_are_read_from_the_words_and_from_the_sections_that_they_cite():
    before = "4. Indemnity\n\nSee the schedule.\n\n5. Liability\n\n"
    marked = "Except for fraud or under Section 4, the total liability of Supplier shall not exceed $1,000."
    after = " Nothing in this Agreement limits liability for death."
    (found,) = values(CAP, marked, "liability_carve_outs", before=before, after=after)
    assert found == ("death or personal injury", "fraud", "indemnities")
    assert set(found) <= set(QUESTIONS_BY_ID["liability_carve_outs"].choices)


@pytest.mark.parametrize(
    ("words", "days"),
    [
        ("Customer shall pay each invoice within forty-five (45) days of its date.", "45 days"),
        ("Payment terms are net 60.", "60 days"),
        ("Fees are due 30 days after receipt of an invoice.", "30 days"),
        ("Customer must dispute a payment within 10 days of the invoice.", None),
        ("Customer shall pay within 30 days of the end of the month of the invoice.", None),
        ("Goods are payable within 30 days of invoice. Services are payable within 7 days of invoice.", None),
    ],
)
def test_the_time_to_pay(words, days):
    assert values("Payment", words, "payment_days") == (days,)


def test_an_unticked_option_and_a_drafting_note_give_no_answer():
    words = "Customer will pay each invoice within 15 days from its receipt."
    assert values("Payment", words, "payment_days", before="( x ) Pay by invoice\n\n") == ("15 days",)
    assert values("Payment", words, "payment_days", before="(   ) Pay by invoice\n\n") == (None,)
    note = {"before": "[Drafting note: Some add this.\n\n", "after": "]"}
    assert values(
        END, "Either party may terminate for any reason.", "convenience_termination_by", **note
    ) == (None,)


@pytest.mark.parametrize(
    ("words", "after", "who"),
    [
        ("Supplier shall defend and indemnify Customer.", "", (A,)),
        ("Supplier shall indemnify Customer.", "\n\nCustomer will hold Supplier harmless.", BOTH),
        ("Customer shall be indemnified by Supplier.", " Customer has no duty to indemnify Supplier.", (A,)),
        ("Each party agrees to indemnify the other.", "", BOTH),
        ("Supplier shall not be required to indemnify Customer.", "", ()),
    ],
)
def test_who_indemnifies(words, after, who):
    assert values("Indemnity", words, "indemnity_from", after=after) == (who,)


def test_we_and_you_are_tied_to_the_parties():
    parties = (Party(A, ("we",)), Party(B))
    assert values(
        ASSIGN, "You may not assign your rights without our consent.", "assignment_consent", parties=parties
    ) == ((B,),)


def test_a_role_that_is_never_defined_belongs_to_the_party_with_no_other_duties():
    parties = (Party(A, ("Supplier",)), Party(B))
    before = "Supplier shall ship. Reseller shall sell. " * 4
    found = values(
        ASSIGN,
        "Reseller shall not assign this Agreement.",
        "assignment_consent",
        before=before,
        parties=parties,
    )
    assert found == ((B,),)


def test_each_party_is_not_named_when_only_one_was_found():
    words = "Neither party may assign this Agreement."
    assert values(ASSIGN, words, "assignment_consent", parties=PARTIES[:1]) == (None,)


def test_a_clause_that_was_not_found_is_never_nobody():
    answers, _ = read(ASSIGN, "Neither party may assign this Agreement.", score=0.01)
    assert {(a.value, a.working) for a in answers.values()} == {(None, "No such clause was found.")}


PIECES = [
    "Supplier",
    "Customer",
    "either party",
    "the other party",
    "@0",
    "İ",
    "shall not",
    "may",
    "assign",
    "this Agreement",
    "liability",
    "terminate",
    "exceed",
    "$5",
    "(",
    ")",
    ":",
    ";",
    ".",
    "\n\n",
    "(a)",
    "[ x ]",
    "merger",
    "except",
    "exclusive",
    "grants",
    "30 days",
    "notice",
    "invoice",
    "pay",
    "of",
    "by",
    "indemnify",
]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=60), st.integers(0, 2))
def test_any_words_give_answers_with_real_evidence_and_a_working(pieces, count):
    document = read_document(f"Agreement {' '.join(pieces)}".encode(), "a.txt")
    findings = [Finding(t, 0, len(document.text), 0.9, 50) for t in (ASSIGN, CONTROL, COMPETE, END, CAP)]
    for answer in answer_rights(document, findings, PARTIES[:count]):
        assert answer.working and answer.question in QUESTIONS_BY_ID
        assert answer.value is None or answer.evidence
        assert all(0 <= start < end <= len(document.text) for start, end in answer.evidence)


def test_a_plain_trigger_counts_though_the_finder_marked_only_the_other_partys():
    marked = "Customer may terminate this Agreement if Supplier undergoes a change of control."
    after = "\n\nSupplier may terminate this Agreement upon a change of control of Customer."
    assert values(CONTROL, marked, "change_of_control_of", after=after) == (BOTH,)


@pytest.mark.parametrize(
    ("unmarked", "restricted"),
    [
        ("Customer shall not sell any goods that compete with the Products.", (B,)),
        ("Supplier hereby grants to Customer an exclusive right to sell the Products.", (A,)),
        ("Supplier hereby grants to Customer a non-exclusive right to sell the Products.", None),
        ("Customer shall not be barred from making goods that compete with the Products.", None),
    ],
)
def test_only_the_plainest_restrictions_need_no_finding(unmarked, restricted):
    found = values(CAP, "Liability is capped.", "restricted_from_competing", after=f"\n\n{unmarked}")
    assert found == (restricted,)


def test_every_party_in_a_list_is_bound():
    parties = (*PARTIES, Party("Cedar LLC", ("Agent",)), Party("Dunlin plc", ("Bank",)))
    words = "Supplier, Customer and Agent shall not compete with Bank."
    assert values(COMPETE, words, "restricted_from_competing", parties=parties) == ((A, B, "Cedar LLC"),)
