"""Cutting a contract into segments, and grouping findings into clauses."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.answers.clauses import clause_key, group_clauses, is_painted
from reviewer.answers.playbook import Playbook, find_playbook
from reviewer.answers.segments import segment
from reviewer.cascade.findings import Finding, HeadingMatch, Scan
from reviewer.documents.read import read_document
from reviewer.matter.highlights import merge

GENERAL, DILIGENCE = find_playbook("general"), find_playbook("diligence")
FILLER = "The parties shall meet each month to discuss the work. "
LEAD_IN, LAST_ITEM = "Either party may terminate this Agreement if:", "the other is wound up."
TEXT = f"""1. Termination

1.1 {LEAD_IN}

(a) the other commits a material breach;

(b) the other undergoes a change of control; or

(c) {LAST_ITEM}

1.2 Accrued rights are not affected.

2. Liability

2.1 Liability is capped at the fees paid.

2.2 That cap does not apply to fraud.

3. Insurance

Supplier shall keep cover in place.

4. Miscellaneous

4.1 Neither party may assign this Agreement.

4.2 Buyer may audit the ledgers.

4.3 English law governs."""


def read(text=TEXT):
    return read_document(text.encode(), "contract.txt")


def found(document, clause, words, score=0.9, level=50):
    start = document.text.index(words)
    return Finding(clause, start, start + len(words), score, level)


def words_of(document, clause):
    return document.text[clause.start : clause.end]


def test_a_list_item_comes_with_its_lead_in_and_the_rest_of_its_list():
    document = read()
    [clause] = group_clauses(
        document, [found(document, "Change Of Control", "change of control")], GENERAL, 90
    )
    assert LEAD_IN in words_of(document, clause) and words_of(document, clause).endswith(LAST_ITEM)
    assert clause.section == "1.1"


def test_a_short_section_is_one_clause_with_its_likely_types_ticked():
    document = read()
    findings = [
        found(document, "Liquidated Damages", "the fees paid", 0.1),
        found(document, "Cap On Liability", "Liability is capped"),
        found(document, "Uncapped Liability", "does not apply", 0.6),
    ]
    [clause] = group_clauses(document, findings, GENERAL, 90)
    assert clause.types == ("Cap On Liability", "Uncapped Liability", "Liquidated Damages")
    assert (clause.ticked, clause.section, clause.weak) == (clause.types[:2], "2", False)
    assert [is_painted(each, GENERAL) for each in findings] == [False, True, True]


def test_the_parts_of_a_miscellaneous_section_are_separate_clauses():
    document = read()
    findings = [
        found(document, "Anti-Assignment", "may assign"),
        found(document, "Audit Rights", "may audit"),
    ]
    assert [each.section for each in group_clauses(document, findings, GENERAL, 90)] == ["4.1", "4.2"]


def test_headed_subsections_are_separate_clauses_unless_they_make_one_indemnity():
    parts = "\n\n".join(
        f"1.{n} {name}. {FILLER}Point {n}." for n, name in enumerate(("Scope", "Notice", "Costs"), 1)
    )
    for heading, sections in (("Termination", ["1.1", "1.3"]), ("Indemnification", ["1"])):
        document = read(f"1. {heading}\n\n{parts}\n\n2. Law\n\nEnglish law governs.")
        findings = [found(document, "Indemnity", f"Point {n}") for n in (1, 3)]
        assert [each.section for each in group_clauses(document, findings, GENERAL, 90)] == sections


def test_a_heading_strengthens_its_clause_and_is_no_second_one():
    document = read()
    finding, heading = found(document, "Insurance", "keep cover", 0.2), found(document, "", "3. Insurance")
    [alone] = group_clauses(document, [finding], GENERAL, 90)
    scan = Scan((finding,), (HeadingMatch("Insurance", heading.start, heading.end),))
    [headed] = group_clauses(document, highlights := merge(document.text, scan, ()), GENERAL, 90)
    assert (alone.weak, alone.ticked, headed.weak, headed.key) == (True, ("Insurance",), False, alone.key)
    assert not any(is_painted(each, GENERAL) for each in highlights)


def test_only_a_playbooks_types_make_work_and_key_facts_never_do():
    document = read()
    findings = [
        found(document, "Governing Law", "English law"),
        found(document, "Notices", "Accrued rights"),
        found(document, "Audit Rights", "may audit"),
        found(document, "Taught by the lawyer", "keep cover"),
        found(document, "Change Of Control", "change of control", level=95),
    ]
    listed = [each.types for each in group_clauses(document, findings, GENERAL, 90)]
    assert listed == [("Taught by the lawyer",), ("Audit Rights",)]
    assert [is_painted(each, GENERAL) for each in findings[:3]] == [False, False, True]
    listed = [each.types for each in group_clauses(document, findings, DILIGENCE, 90)]
    assert listed == [("Taught by the lawyer",)]  # A red flag follows the slider too.


def test_the_slider_widens_a_clause_without_changing_its_key():
    document = read()
    sure = found(document, "Uncapped Liability", "does not apply")
    findings = [found(document, "Cap On Liability", "is capped", 0.05, 95), sure]
    [narrow], [wide] = (group_clauses(document, findings, GENERAL, setting) for setting in (90, 98))
    assert narrow.key == wide.key == clause_key(document, sure.start, sure.end)
    assert (narrow.section, wide.section) == ("2.2", "2")


def test_unnumbered_text_is_cut_at_paragraphs_or_else_at_sentences():
    for joint in ("\n\n", " "):
        parts = ["Buyer may audit the ledgers.", *[FILLER * 8] * 20, "Neither party may assign."]
        document = read(joint.join(parts))
        findings = [
            found(document, "Audit Rights", "may audit"),
            found(document, "Anti-Assignment", "may assign"),
        ]
        first, last = (words_of(document, each) for each in group_clauses(document, findings, GENERAL, 90))
        assert first.startswith("Buyer") and first.endswith(".") and last.endswith("assign.")
        assert len(first) < 600 > len(last)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*TEXT.split("\n\n"), FILLER * 30, "SCHEDULE 1", "(i) one"]), min_size=1),
    st.data(),
)
def test_segments_cover_the_text_and_each_finding_is_in_one_clause(paragraphs, data):
    document = read("\n\n".join(paragraphs))
    segments, size = segment(document), len(document.text)
    assert (segments[0].start, segments[-1].end) == (0, size)
    assert all(one.start < one.end == other.start for one, other in pairwise(segments))
    starts = data.draw(st.sets(st.integers(0, size - 1), max_size=8))
    findings = [Finding("Insurance", start, min(start + 50, size), 0.5, 50) for start in sorted(starts)]
    clauses = group_clauses(document, findings, GENERAL, 90)
    assert [member for clause in clauses for member in clause.members] == findings
    assert all(one.end <= other.start for one, other in pairwise(clauses))


SECRETS = """1. Confidentiality

1.1 Use. The recipient shall keep the information secret.

1.2 Exclusions. Public information is not covered.

1.3 Compulsion. The recipient may obey a court.

1.4 Inspection. The discloser may inspect how it is kept.

2. Definitions

2.1 Recipient. Either party may be one.

2.2 Discloser. So may either party.

2.3 Names. These are for convenience.

2.4 “Secret” means marked as such."""


SECRECY = Playbook("Secrecy", types={"Confidentiality": "", "Audit Rights": ""})


def secrets():
    document = read(SECRETS)
    words = "keep the information", "Public information", "obey a court", "inspect how", "marked as such"
    evidence = [found(document, "Confidentiality", x, level=50 + 5 * n) for n, x in enumerate(words)]
    return document, [*evidence, found(document, "Audit Rights", "may inspect")]


def test_a_subject_that_runs_on_is_one_clause_until_a_particular_right_and_its_definitions_are_none():
    document, evidence = secrets()
    run, audit = group_clauses(document, evidence, SECRECY, 90)
    assert (run.section, len(run.members), audit.section) == ("1", 3, "1.4") and run.end <= audit.start
    assert group_clauses(document, evidence, SECRECY, 50)[0].key == run.key


def test_a_definition_is_a_clause_if_the_lawyer_marked_it_or_nothing_else_is_on_its_subject():
    document, evidence = secrets()
    marked = found(document, "Confidentiality", "marked as such", None, 0)
    for each in ([*evidence, marked], [evidence[4]]):
        assert group_clauses(document, each, SECRECY, 90)[-1].section == "2.4"


def test_a_heading_alone_does_not_join_a_particular_right_to_the_subject_that_follows():
    document = read(SECRETS)
    findings = found(document, "Audit Rights", "keep the"), found(document, "Confidentiality", "Public inf")
    heading = HeadingMatch("Confidentiality", 0, len("1. Confidentiality"))
    evidence = merge(document.text, Scan(findings, (heading,)), ())
    assert [each.section for each in group_clauses(document, evidence, SECRECY, 90)] == ["1.1", "1.2"]
