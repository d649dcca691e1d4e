import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.answers.contract import answer_contract
from reviewer.answers.facts.finding_value import finding_value
from reviewer.answers.facts.title import document_relation
from reviewer.answers.questions import QUESTIONS, Question
from reviewer.cascade.findings import Finding
from reviewer.documents.document import Document
from reviewer.documents.read import read_document

PARTIES = 'between Osprey Tools, Inc. ("Seller") and Vell GmbH ("Buyer").'
OPENING = f"PARTS AGREEMENT\n\nThis Parts Agreement is made on 10 February 2022 {PARTIES}\n\n"
NOTICE = "Notice Period To Terminate Renewal"


def answered(text):
    """Without findings, so that only the words count."""
    return answer_contract(read_document(text.encode(), "a.txt"), ())


def answer(question, clauses, opening=OPENING):
    return next(each for each in answered(opening + clauses).answers if each.question == question)


@pytest.mark.parametrize(
    ("clause", "value"),
    [
        ("This Agreement starts on 1 July 2022 and runs for thirty-six (36) months.", "2025-06-30"),
        ("The term of this Agreement is five years from the date hereof.", "2027-02-09"),
        (
            "This Agreement shall end on the third (3rd) anniversary of the date of this Agreement.",
            "2025-02-10",
        ),
        ("The initial term is 2½ years, beginning January 1, 2023.", "2025-06-30"),
        ("The term of this Agreement is January 1, 2023 – June 30, 2024.", "2024-06-30"),
        ("This Agreement runs from 1 March 2022 until 28 February 2025.", "2025-02-28"),
        ("This Agreement lasts for one year and six months from 1 March 2022.", "2023-08-31"),
        ("Unless ended earlier on 90 days' notice, this Agreement expires on 5 May 2026.", "2026-05-05"),
        ("This Agreement continues until terminated on sixty days' notice.", "perpetual"),
        ("This Agreement is perpetual. Buyer may end it on 31 December 2024.", "perpetual"),
        ("This Agreement has no fixed term, although Buyer may cancel it on 1 May 2024.", "perpetual"),
        ("This Agreement continues indefinitely, with a break option on 1 May 2024.", "perpetual"),
        ("This Agreement continues for two years and thereafter until terminated.", "2024-02-09"),
        ('This Agreement continues for the Initial Term.\n\n"Initial Term" means 4 years.', "2026-02-09"),
        ("This Agreement ends on the End Date.\n\nOrder Form\n\nEnd Date: 30 June 2027", "2027-06-30"),
        (
            "This Agreement continues for 12 months from the Go-Live Date.\n\nGo-Live Date: 1 April 2022",
            "2023-03-31",
        ),
        ("This Agreement shall continue for:\n\n☐ one (1) year\n\n☒ three (3) years", "2025-02-09"),
        ("This Agreement shall continue for [ ] 1 year [x] 2 years.", "2024-02-09"),
        ("Buyer may terminate on 1 May 2024, but otherwise this Agreement is perpetual.", "perpetual"),
        ("This Agreement replaces the lease that ends on 1 May 2022, and lasts two years.", "2024-02-09"),
        ("This Agreement is effective between 1 May 2022 and 30 April 2025.", "2025-04-30"),
        ("This Agreement ends on the day before its fifth anniversary.", "2027-02-09"),
        ("After a trial period of two months, this Agreement continues for two years.", None),
        ("This Agreement becomes effective ten days after signature and lasts two years.", None),
        ("This Agreement continues for three years from first delivery.", None),
        ("This Agreement continues for a year after the trial, which ends on 1 May 2022.", None),
        ("This Agreement starts on first delivery and continues for three years.", None),
        ("This Agreement continues until the later of 1 May 2024 and final payment.", None),
        ("This Agreement continues until the Works are complete.", None),
        ("This Agreement shall not be perpetual.", None),
        ("This Agreement continues for three (4) years.", None),
        ("This Agreement continues for two or three years, as Buyer chooses.", None),
        ("This Agreement expires on 04/05/2026.", None),
        ("This Agreement expires 30 days before 1 May 2026.", None),
        ("Clause 9 shall continue for five years after this Agreement ends.", None),
    ],
)
def test_expiry(clause, value):
    assert answer("expiry_date", f"2. Term. {clause}").value == value


def test_a_computed_date_shows_its_working_and_its_words():
    text = OPENING + "2. Term.   This Agreement continues for two years."
    found = answer("expiry_date", text, "")
    assert found.working == "The term is 2 years from 10 Feb 2022, so its last day is 9 Feb 2024."
    document = read_document(text.encode(), "a.txt")
    words = [document.text[start:end] for start, end in found.evidence]
    assert words == ["This Agreement continues for two years.", "10 February 2022"]


@pytest.mark.parametrize(
    ("question", "clause", "why"),
    [
        ("expiry_date", "This Agreement continues for [***] years.", "redacted"),
        ("expiry_date", "This Agreement expires on ____________.", "left blank"),
        ("expiry_date", "This Agreement expires on 04/05/2026.", "5 Apr 2026 or 4 May 2026"),
        ("governing_law", "This Agreement is governed by the laws of [redacted].", "redacted"),
        ("renews_automatically", "Buyer shall pay on time.", "No such clause was found"),
    ],
)
def test_what_cannot_be_told_says_why(question, clause, why):
    found = answer(question, clause)
    assert found.value is None
    assert why in found.working


@pytest.mark.parametrize(
    ("clause", "values"),
    [
        (
            "Unless a party gives 120 days' notice, this Agreement renews for a further 18 months.",
            ("yes", "18 months", "120 days"),
        ),
        (
            "This Agreement continues from year to year until ended on three months' notice.",
            ("yes", "1 year", "3 months"),
        ),
        (
            "This Agreement renews automatically for two (2) further terms of 1.5 years. Notice of "
            "non-renewal must be given not more than 120 nor less than ninety (90) days before the end.",
            ("yes", "1.5 years", "90 days"),
        ),
        (
            "This Agreement lasts three years and renews automatically for terms of the same length, "
            "unless a party objects at least one hundred and eighty days before the end.",
            ("yes", "3 years", "180 days"),
        ),
        (
            "This Agreement renews automatically unless a party gives ten (10) Business Days' notice.",
            ("yes", None, "10 business days"),
        ),
        (
            "This Agreement renews automatically each year unless notice is given within 30 days of the end.",
            ("yes", "1 year", None),
        ),
        (
            "This Agreement renews automatically for one year each time, unless a party gives notice "
            "between 60 and 90 days before it.",
            ("yes", "1 year", "60 days"),
        ),
        ("Buyer may renew this Agreement for one further year.", ("no", "1 year", None)),
        ("This Agreement does not automatically renew.", ("no", None, None)),
        ("This Agreement will not be renewed or extended automatically.", ("no", None, None)),
        ("There is no automatic renewal of this Agreement.", ("no", None, None)),
        ("Nothing in this Agreement causes it to renew automatically.", ("no", None, None)),
        ("This Agreement will renew only if both parties so agree in writing.", ("no", None, None)),
        (
            "☐ This Agreement renews automatically for one year.\n\n☒ This Agreement does not renew.",
            ("no", None, None),
        ),
        (
            "This Agreement renews automatically for further Order Periods.\n\nOrder Period\n\n6 months",
            ("yes", "6 months", None),
        ),
        (
            "This Agreement renews automatically for one year. Despite that, this Agreement will not renew.",
            ("no", None, None),
        ),
        ("Seller's insurance policy shall renew automatically each year.", (None, None, None)),
    ],
)
def test_renewal(clause, values):
    found = answered(f"{OPENING}3. Renewal. {clause}").values
    assert (found["renews_automatically"], found["renewal_term"], found["renewal_notice"]) == values


FORM = "\n\nEXHIBIT B\n\nFORM OF GUARANTY\n\nThis Agreement is governed by the laws of Texas."


@pytest.mark.parametrize(
    ("clause", "value"),
    [
        ("This Agreement is governed by the laws of Maine. The courts of Texas hear disputes.", "Maine"),
        ("Maine law governs this Agreement, except that Swiss law governs its patents.", "Maine"),
        ("Swiss law governs this Agreement.", "Switzerland"),
        ("This Agreement is governed by the laws of England and Wales.", "England and Wales"),
        ("This Agreement is governed by the laws of the Republic of Estonia.", "Estonia"),
        ("This Agreement is governed by Iowa law, and not by the laws of Utah.", "Iowa"),
        ("Utah law does not apply, and this Agreement is governed by Iowa law.", "Iowa"),
        ("This Agreement is governed by the laws of the United States and the State of Ohio.", "Ohio"),
        ("This Agreement is governed by the laws of Ontario and the laws of Canada.", "Ontario, Canada"),
        ("The Governing Law governs this Agreement.\n\nGoverning Law\n\nThe State of Oregon", "Oregon"),
        ("This Agreement is governed by the laws of ☐ Texas ☒ Nevada.", "Nevada"),
        ("This Agreement is governed by the laws of Maine." + FORM, "Maine"),
        ("Buyer shall pay on time." + FORM, None),
        ("This Agreement is governed by the law of the place where Vell, formed under Irish law, is.", None),
        ("Seller shall comply with the laws of Texas that govern this Agreement's goods.", None),
        ("This Agreement is governed by the laws of Texas if Buyer sues, and else by German law.", None),
    ],
)
def test_governing_law(clause, value):
    assert answer("governing_law", f"9. General. {clause}").value == value


@pytest.mark.parametrize(
    ("text", "dated", "effective"),
    [
        (f'This Agreement is dated 3 May 2021 (the "Effective Date") {PARTIES}', "2021-05-03", "2021-05-03"),
        (
            f"This Agreement is made on 3 May 2021, effective as of 1 June 2021, {PARTIES}",
            "2021-05-03",
            "2021-06-01",
        ),
        (
            f"This Agreement is signed on 3 May 2021 {PARTIES}\n\nIt comes into force on 1 August 2021.",
            "2021-05-03",
            "2021-08-01",
        ),
        (
            f'This Agreement is made on the date of last signature (the "Effective Date") {PARTIES}\n\n'
            "By: /s/ Ida Lund\nDate: 3 May 2021\n\nBy: /s/ Al Roe\nDate: 7 May 2021",
            "2021-05-07",
            "2021-05-07",
        ),
        (f'This Agreement is made on ____ May 2021 (the "Effective Date") {PARTIES}', None, None),
        (
            f"This Agreement is made on 3 May 2021 {PARTIES}\n\nThis Agreement takes effect on closing.",
            "2021-05-03",
            None,
        ),
        (
            f"This Agreement is made on 3 May 2021 {PARTIES}\n\n"
            '"Effective Date" means the day 30 days after signature of this Agreement.',
            "2021-05-03",
            None,
        ),
    ],
)
def test_own_date_and_start(text, dated, effective):
    values = answered(text).values
    assert (values["agreement_date"], values["effective_date"]) == (dated, effective)


@pytest.mark.parametrize(
    "opening",
    [
        f"This Amendment, dated 9 June 2023, amends the Parts Agreement dated 10 February 2022 {PARTIES}",
        f"This Amendment to the Parts Agreement of 10 February 2022 is made on 9 June 2023 {PARTIES}",
        f"The Parts Agreement dated 10 February 2022 {PARTIES[:-1]} "
        "is amended by this Amendment, made on 9 June 2023.",
        f"Reference is made to the Parts Agreement dated as of 10 February 2022 {PARTIES}\n\n"
        "By: Al Roe\nDate: 9 June 2023",
    ],
)
def test_an_amendment_has_its_own_date_and_title(opening):
    found = answered(f"AMENDMENT NO. 2\n\n{opening}")
    assert (found.title, found.values["agreement_date"]) == ("AMENDMENT NO. 2", "2023-06-09")
    assert document_relation(found.title) == "amendment"


def test_title():
    assert answered("Exhibit 10.4\n\n" + OPENING).title == "PARTS AGREEMENT"
    assert document_relation("PARTS AGREEMENT") == document_relation("Exhibit 10.4") == ""
    assert document_relation("sow_3.docx") == "schedule"


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("SOFTWARE AS A SERVICE AGREEMENT\n\nThis Service Agreement", "SOFTWARE AS A SERVICE AGREEMENT"),
        ("This Software as a Service Agreement", "Software as a Service Agreement"),
    ],
)
def test_a_title_is_whole_though_only_its_end_was_found(opening, title):
    document = read_document(f"{opening} is made {PARTIES}".encode(), "a.txt")
    start = document.text.index("Service Agreement")
    assert answer_contract(document, [Finding("Document Name", start, start + 17, 0.9, 50)]).title == title


def test_every_question_is_answered_once_and_in_order():
    answers = answer_contract(Document("txt", ""), (), [Question("mine", "Mine"), QUESTIONS[0]]).answers
    assert [each.question for each in answers] == [*(each.id for each in QUESTIONS), "mine"]
    assert {each.value for each in answers} == {None}


PIECES = [
    *(
        OPENING,
        "This Agreement continues for ",
        "the Effective Date",
        '("Effective Date")',
        "Term: ",
        "☐ ",
        "☒ ",
    ),
    *("999 years", "0 days", "31 December 2099", "renews automatically ", "between ", "Osprey Ltd", " and "),
    *("By: ", "\n\n", ". ", "İ", "---", "____", "(", "governed by the laws of ", "Ohio", "Effective Date: "),
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_evidence_is_within_the_text(text):
    found = answer_contract(Document("txt", text), ())
    spans = [span for each in found.answers for span in each.evidence]
    assert all(0 <= start <= end <= len(text) for start, end in spans)
    assert all(0 <= each.start <= each.end <= len(text) for each in found.parties)


RENEWAL = "It renews for successive one (1) year terms unless a party gives ninety (90) days' prior notice."
RANGE = "It takes effect on 1 April 2025 and ends on 31 March 2028."


@pytest.mark.parametrize(
    ("clause", "quote", "value"),
    [
        ("Agreement Date", "4th day of  MARCH,\n2021", "2021-03-04"),
        ("Effective Date", RANGE, "2025-04-01"),
        ("Expiration Date", RANGE, "2028-03-31"),
        ("Expiration Date", "March 4, 2021", "2021-03-04"),
        ("Expiration Date", "It starts on March 4, 2021 and lasts five years.", "2026-03-03"),
        ("Renewal Term", RENEWAL, "1 year"),
        (NOTICE, RENEWAL, "90 days"),
        (NOTICE, "Give notice no more than 120 days and at least 60 days before the end.", "60 days"),
        ("Governing Law", "It is made in Nevada and governed by the laws thereof.", "Nevada"),
        ("Insurance", "It starts on March 4, 2021.", None),
    ],
)
def test_a_findings_value(clause, quote, value):
    assert finding_value(clause, quote) == value


@pytest.mark.parametrize(
    ("clause", "quote"),
    [
        ("Agreement Date", "03/04/2021"),
        ("Agreement Date", "___ day of March, 2021"),
        ("Agreement Date", "February 30, 2021"),
        ("Expiration Date", "It lasts for five years."),
        ("Renewal Term", "It renews unless a party gives thirty days' notice."),
        ("Governing Law", "The laws of [***] apply, in the courts of Texas."),
    ],
)
def test_a_finding_that_settles_nothing_is_given_as_written(clause, quote):
    assert finding_value(clause, quote) == quote


def test_an_order_forms_own_renewal_overrides_the_standard_terms():
    standard = "The Agreement will automatically renew for additional Subscription Periods."
    order = "This Order Form renews automatically for successive 36-month terms."
    cover = "Order Form\n\nSubscription Period: 12 months"
    assert answer("renewal_term", f"{standard}\n\n{cover}").value == "12 months"
    assert answer("renewal_term", f"{standard}\n\n{cover}\n\n{order}").value == "36 months"
