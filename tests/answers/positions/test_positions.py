"""Positions: reading them from a file, judging a contract, and drafting what to propose."""

import json
from dataclasses import replace

import pytest

from reviewer.answers.contract import answer_contract
from reviewer.answers.playbook import builtin_playbooks, find_playbook, playbook_text, read_playbook
from reviewer.answers.positions.drafting import draft_proposal
from reviewer.answers.positions.judge import judge, presence_by_type
from reviewer.answers.positions.position import Position, questions_by_id
from reviewer.answers.positions.verdict import ContractTerms, Presence
from reviewer.answers.positions.wording import fill_wording
from reviewer.answers.sides import find_our_party
from reviewer.cascade.findings import Finding, Scan
from reviewer.documents.read import read_document
from reviewer.errors import UserError
from reviewer.matter.highlights import merge

FORM = """SUBSCRIPTION AGREEMENT

{cover}This Agreement is made on 1 March 2027 between Tern Systems, Inc. (the "Vendor") and Osprey Foods LLC
(the "Customer").

1. Charges

1.1 The Customer shall pay the Vendor the sums in the order (the "Charges").

2. Term

2.1 {term}

3. Claims

3.1 {indemnity}

3.2 Each party shall tell the other of any claim.

4. Liability

4.1 {cap}

5. General

5.1 {law}
"""
OURS = "The Customer shall indemnify the Vendor against claims about its data."
SOUND = {
    "cover": "",
    "term": "This Agreement renews automatically for successive one-year terms unless either party gives 30 "
    "days' notice.",
    "indemnity": f"The Vendor shall indemnify the Customer against claims of infringement. {OURS}",
    "cap": "Each party's liability shall not exceed the Charges paid in the previous twelve (12) months.",
    "law": "This Agreement is governed by the laws of Delaware.",
}
TYPES = {"term": "Renewal Term", "indemnity": "Indemnity", "cap": "Cap On Liability", "law": "Governing Law"}
FOUR = tuple(x for x in find_playbook("saas").positions if x.id in ("cap", "indemnity", "renewal", "law"))
SCOPED = f"The Vendor will indemnify the Customer against all Vendor Covered Claims. {OURS}"


class Draft:
    def __init__(self, positions=FOUR, role="Customer", caveat="", text="", **clauses):
        clauses = SOUND | clauses
        self.document = read_document((text or FORM.format(**clauses)).encode(), "draft.txt")
        text = self.document.text
        spans = {name: text.find(clauses[part]) for part, name in TYPES.items()}
        findings = [
            Finding(name, spans[name], spans[name] + len(clauses[part]), 0.9, 50)
            for part, name in TYPES.items()
            if spans[name] >= 0 and "as is" not in clauses[part]
        ]
        answers = answer_contract(self.document, findings)
        self.sides = answers.parties, find_our_party(answers.parties, (), role)
        self.terms = ContractTerms(
            questions_by_id(),
            {each.question: each for each in answers.answers},
            presence_by_type(merge(text, Scan(tuple(findings)), ())),
            *self.sides,
            unmentioned=answers.unmentioned,
            caveat=caveat,
        )
        self.verdicts = judge(positions, self.terms)
        self.outcomes = {each.position.id: each.outcome for each in self.verdicts}

    @property
    def proposals(self):
        return [draft_proposal(x, self.document, *self.sides) for x in self.verdicts if x.outcome == "fail"]

    def redrafted(self):
        text = self.document.text
        for each in sorted(self.proposals, key=lambda each: -each.start):
            text = text[: each.start] + each.wording + text[each.end :]
        return text


def test_a_sound_draft_passes_and_nothing_is_drafted():
    draft = Draft()
    assert set(draft.outcomes.values()) == {"pass"} and draft.redrafted() == draft.document.text


BREACHES = [
    ("cap", {"cap": "Each party's liability shall not exceed the Charges paid in the last three months."}),
    ("cap", {"cap": "Neither party's liability will exceed one quarter of the annual Charges."}),
    ("cap", {"cap": "Save for fraud, each party's liability is limited to 25% of the annual Charges."}),
    ("cap", {"cap": "The most that either party can recover from the other is 90 days of Charges."}),
    (
        "renewal",
        {"term": "This Agreement auto-renews for 3-year periods unless a party gives 30 days' notice."},
    ),
    (
        "renewal",
        {
            "cover": "[Drafting note: If you tick this, the contract does not automatically renew.]\n\n"
            "Each renewal will be for 36 months.\n\n",
            "term": "This Agreement will automatically renew for additional periods unless a party objects.",
        },
    ),
    ("indemnity", {"indemnity": OURS}),
    ("indemnity", {"indemnity": "The service is supplied as is."}),
    ("indemnity", {"indemnity": "The Vendor shall have no obligation to indemnify the Customer."}),
    ("indemnity", {"cover": "[  ] Vendor Covered Claims: Infringement.\n\n", "indemnity": SCOPED}),
    ("indemnity", {"cover": "Vendor Covered Claims: None.\n\n", "indemnity": SCOPED}),
    ("indemnity", {"cover": "Section 3.1 is deleted.\n\n"}),
    ("renewal", {"term": "This Agreement automatically renews every 36 months."}),
    ("renewal", {"term": "This Agreement renews automatically. Renewal terms are three years long."}),
    ("law", {"law": "The laws of the Province of Ontario, Canada apply, and its courts have jurisdiction."}),
]


@pytest.mark.parametrize(("breached", "clauses"), BREACHES)
def test_a_breach_fails_alone_and_first_and_is_drafted(breached, clauses):
    draft = Draft(**clauses)
    assert [each.outcome for each in draft.verdicts] == ["fail", "pass", "pass", "pass"]
    assert draft.verdicts[0].position.id == breached
    assert draft.proposals[0].wording and draft.proposals[0].comment


@pytest.mark.parametrize(
    "clauses",
    [
        {"cover": "[ x ] Vendor Covered Claims: Infringement.\n\n", "indemnity": SCOPED},
        {"indemnity": f"The Vendor will defend the Customer against claims and will pay any award. {OURS}"},
        {"indemnity": "The Vendor shall defend the Customer, and shall indemnify the Customer for its loss."},
        {"cap": "Each party's liability is capped at the Charges paid in the year before the claim."},
        {"term": "This Agreement lasts 36 months and does not renew automatically."},
        {"term": "This Agreement renews automatically for successive periods of 365 days."},
    ],
)
def test_other_sound_wordings_pass(clauses):
    assert set(Draft(**clauses).outcomes.values()) == {"pass"}


def test_a_verdict_says_what_was_found_and_what_is_needed_and_points_at_its_words():
    draft = Draft(**BREACHES[2][1])
    verdict = draft.verdicts[0]
    assert verdict.reason == "Liability cap: 3 months' fees. You need at least 12 months' fees. Fails."
    assert "25% of the annual" in draft.document.text[slice(*verdict.evidence[0])]


def test_drafting_keeps_what_else_a_sentence_settles_and_uses_the_contracts_terms():
    text = Draft(**BREACHES[2][1] | BREACHES[4][1] | BREACHES[6][1] | BREACHES[-1][1]).redrafted()
    assert "Save for fraud, each party's liability is limited to 100% of the annual Charges." in text
    assert "auto-renews for 12-month periods unless a party gives 30 days' notice." in text
    assert "The laws of New York apply, and its courts" in text
    assert "of any claim.\n\nThe Vendor shall defend and indemnify the Customer against" in text
    assert Draft(text=text).outcomes["indemnity"] == "pass"


def test_the_preferred_wording_or_a_fallback_replaces_a_plain_sentence():
    draft = Draft(**BREACHES[0][1])
    assert (
        "4.1 Each party's total liability under this Agreement shall not exceed the Charges"
        in draft.redrafted()
    )
    verdict = draft.verdicts[0]
    proposal = draft_proposal(verdict, draft.document, *draft.sides, verdict.position.fallbacks[0])
    assert draft.document.text[proposal.start : proposal.end] == BREACHES[0][1]["cap"]
    assert "9 months" in proposal.wording and proposal.comment == verdict.position.comment


def test_brackets_that_cannot_be_filled_are_left_for_the_lawyer():
    draft = Draft(role="")
    assert fill_wording("[us] pays the [Fees] by [date].", draft.document, *draft.sides) == (
        "[us] pays the Charges by [date]."
    )


@pytest.mark.parametrize(
    ("position", "clauses"),
    [
        ("cap", {"cap": "Each party's liability shall not exceed $50,000."}),
        ("cap", {"cap": "Each party's liability shall not exceed [***] of the Charges."}),
        ("indemnity", {"indemnity": OURS, "role": ""}),
        ("indemnity", {"indemnity": f"The Vendor shall defend the Customer against claims. {OURS}"}),
        ("indemnity", {"indemnity": OURS, "caveat": "Page 2 was not read."}),
        ("indemnity", {"indemnity": "The service is supplied as is.", "caveat": "Page 2 was not read."}),
        ("law", {"caveat": "Page 2 was not read."}),
    ],
)
def test_what_the_words_do_not_settle_neither_passes_nor_is_drafted(position, clauses):
    draft = Draft(**clauses)
    assert draft.outcomes[position] == "cannot tell" and draft.redrafted() == draft.document.text


@pytest.mark.parametrize(
    ("state", "present", "absent"),
    [
        ("found", "pass", "fail"),
        ("possible", "cannot tell", "cannot tell"),
        ("not found", "not found", "not found"),
        ("absent", "fail", "pass"),
    ],
)
def test_finding_nothing_settles_nothing_until_the_lawyer_confirms_it(state, present, absent):
    terms = replace(Draft().terms, presence=lambda _: Presence(state))
    positions = [Position(test, "Non-Compete", test) for test in ("present", "absent")]
    outcomes = {each.position.id: each.outcome for each in judge(positions, terms)}
    assert outcomes == {"present": present, "absent": absent}


def test_a_clause_is_clearly_missing_only_if_its_words_are():
    needed = [Position("insurance", "Insurance", "present", wording="[them] shall stay insured.")]
    assert "12) months.\n\nThe Vendor shall stay insured.\n\n5. General" in Draft(needed).redrafted()
    assert Draft(needed, cover="Ask our insurer.\n\n").outcomes == {"insurance": "not found"}
    elsewhere = "This page incorporates the terms at www.example.com/terms.\n\n"
    assert Draft(needed, cover=elsewhere).outcomes == {"insurance": "not found"}


def test_mutual_needs_both_parties_but_no_side():
    mutual = [Position("it", "indemnity_from", "mutual")]
    assert Draft(mutual, role="").outcomes == {"it": "pass"}
    assert Draft(mutual, role="", indemnity=OURS).outcomes == {"it": "fail"}


def written(tmp_path, *positions, field="positions"):
    path = tmp_path / "ours.playbook"
    path.write_text(json.dumps({"format": 2, "name": "Ours", "types": {"Indemnity": ""}, field: positions}))
    return path


def test_a_file_can_be_typed_in_the_windows_words(tmp_path):
    path = written(
        tmp_path,
        {"subject": "liability cap", "test": "At Least", "expected": "twelve months"},
        {"subject": "Governing Law", "test": "one_of", "expected": ["new york"], "importance": "Minor"},
        {"subject": "indemnity_from", "test": "in our favor"},
    )
    assert [(x.subject, x.test, x.expected) for x in read_playbook(path).positions] == [
        ("liability_cap", "at least", ("12 months' fees",)),
        ("governing_law", "one of", ("New York",)),
        ("indemnity_from", "in our favour", ()),
    ]


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"subject": "Indemnety", "test": "present"}, "Did you mean “Indemnity”"),
        ({"subject": "Indemnity", "test": "at least"}, "Use “present” or “absent”"),
        ({"subject": "renewal_term", "test": "at most", "expected": "12"}, "not a period"),
        ({"subject": "renewal_term", "test": "at most", "expected": 12}, "words in quotation marks"),
        ({"subject": "renewal_term", "test": "at most"}, "at most what"),
        ({"subject": "liability_cap", "test": "at least", "expected": "lots"}, "not a limit"),
        ({"subject": "Indemnity", "test": "present", "notes": "Ours"}, "Did you mean “note”"),
        ({"subject": "Indemnity", "test": "present", "importance": "huge"}, "not an importance"),
        ({"subject": "Insurance", "test": "present"}, "also has the id"),
        ("Indemnity", "needs a “subject”"),
    ],
)
def test_a_mistyped_position_is_named(tmp_path, position, message):
    with pytest.raises(UserError, match=f"ours.playbook has a mistake. Position 2: .*{message}"):
        read_playbook(written(tmp_path, {"subject": "Insurance", "test": "present"}, position))


def test_positions_under_a_mistyped_name_are_not_dropped(tmp_path):
    with pytest.raises(UserError, match="has a field “postions”"):
        read_playbook(written(tmp_path, field="postions"))


def test_the_starters_say_what_they_are_and_survive_a_file(tmp_path):
    starters = [each for each in builtin_playbooks() if each.positions]
    assert {each.key for each in starters} == {"saas", "dpa", "nda-recipient"}
    for starter in starters:
        (tmp_path / "copy.playbook").write_text(playbook_text(starter), encoding="utf-8")
        assert "starting points" in starter.about and read_playbook(tmp_path / "copy.playbook") == starter
        assert all(x.subject in starter.types for x in starter.positions if x.test == "absent")
