import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer.answers.questions import QUESTIONS_BY_ID
from reviewer.app.matters.freshness import carry_over
from reviewer.documents.document import Document
from reviewer.documents.structure.sections import find_sections
from reviewer.matter import edits
from reviewer.matter.answering import answer_edits
from reviewer.matter.contract_view import answer_sheet
from reviewer.matter.drafts.alignment import Alignment
from reviewer.matter.file_entry import FileInfo
from tests.matter.samples import add_text, do, span
from tests.matter.storage.test_privacy import recoverable

CAP = "be liable for more than the zebrafish fees paid in the last year"
ITEM = "sell competing products in the Territory"
FIRST = f"""1. Liability. Supplier shall not {CAP}. Fraud is excepted.

2. Restraint. Buyer shall not:

(a) hire the staff of Supplier; or

(b) {ITEM}.

3. Law. The laws of Ruritania govern this Agreement.

4. Audit. Buyer may audit the quokka ledgers once a year."""
SECOND = FIRST.replace("last year", "last month").partition("\n\n4.")[0]


def carry(matter, **options):
    carry_over(lambda action: action(matter), **options)


def document(text, **more):
    return Document("txt", text, find_sections(text), **more)


def fate(words, new):
    found = Alignment(document(FIRST), document(new)).follow(*span(words, FIRST))
    return found.kind, new[slice(*found.span)]


@pytest.mark.parametrize(
    ("old", "new", "words", "kind"),
    [
        ("Ruritania", "Elbonia", CAP, "unchanged"),
        ("shall not be", "shall be", CAP, "changed"),
        ("last year.", "last year, unless Buyer says otherwise.", CAP, "changed"),
        (" Fraud is excepted.", "", CAP, "changed"),
        ("is excepted.", "is excepted. None of this binds Buyer.", CAP, "changed"),
        ("Buyer shall not:", "Buyer may:", ITEM, "changed"),
        ("2. Restraint", "2. Notices. They are in writing.\n\n3. Restraint", ITEM, "unchanged"),
    ],
)
def test_a_clause_is_unchanged_only_if_its_whole_paragraph_is(old, new, words, kind):
    assert fate(words, FIRST.replace(old, new)) == (kind, words)


def test_a_clause_is_followed_when_it_is_moved_rewrapped_or_reworded():
    head, _, audit = FIRST.partition("\n\n4. ")
    assert fate("audit the quokka", f"1. {audit}\n\n{head}") == ("unchanged", "audit the quokka")
    assert fate(CAP, FIRST.replace("than the", "than\nthe"))[0] == "unchanged"
    assert fate(CAP, SECOND) == ("changed", CAP.replace("year", "month"))
    assert fate("audit the quokka", SECOND) == ("gone", "")


@pytest.mark.parametrize(("old", "kind"), [("Ruritania", "unchanged"), ("competing", "changed")])
def test_a_heading_has_changed_if_anything_under_it_has(old, kind):
    first, second = document(FIRST), document(FIRST.replace(old, "other"))
    restraint = next(each for each in first.sections if each.heading == "Restraint")
    found = Alignment(first, second).follow(restraint.start, restraint.body, heading=True)
    assert (found.kind, found.span) == (kind, (restraint.start, restraint.body))


LIMIT = "liability is limited to the Cap"
DEFINED = f"""Base Amount: $5,000,000
Support Hours: 9 to 5

This Agreement is made on 1 May 2024 between Acme Ltd ("Supplier") and Bolt Ltd ("Buyer").

1. Definitions

1.1 "Cap" means twice the Annual Sum.

1.2 "Annual Sum" means the Base Amount, or the Cap if that is less.

1.3 "Territory" means Ruritania.

2. Liability

2.1 Subject to Section 3, under this Agreement Supplier's {LIMIT}.

2.2 That applies to negligence too.

3. Fraud. Nothing limits claims for fraud.

4. Sales. Buyer sells only in the Territory, during Support Hours."""
RENUMBERED = {"4. Sales": "5. Sales", "3. Fraud": "3. Notices. They are written.\n\n4. Fraud"}


@pytest.mark.parametrize(
    ("changes", "kind", "cause"),
    [
        ({"twice": "half"}, "changed", "“Cap”"),
        ({"is less": "is more"}, "changed", "“Annual Sum”"),
        ({"$5,000,000": "$50"}, "changed", "“Base Amount”"),
        ({"Base Amount: $5,000,000\n": ""}, "changed", "“Base Amount”"),
        ({"Acme Ltd": "Acme Shell Ltd"}, "changed", "“Supplier”"),
        ({"for fraud": "for anything"}, "changed", "§3"),
        ({"applies to": "does not apply to"}, "changed", ""),
        ({"Section 3": "Section 4"}, "changed", "§4"),
        (RENUMBERED, "changed", "§3"),
        (RENUMBERED | {"Section 3": "Section 4"}, "unchanged", ""),
        ({"Ruritania": "Elbonia", "9 to 5": "8 to 6", "1 May": "2 June"}, "unchanged", ""),
    ],
)
def test_a_clause_changes_with_the_definitions_and_sections_that_it_depends_on(changes, kind, cause):
    new = DEFINED
    for old_words, new_words in changes.items():
        new = new.replace(old_words, new_words)
    found = Alignment(document(DEFINED), document(new)).follow(*span(LIMIT, DEFINED))
    assert (found.kind, bool(found.cause)) == (kind, bool(cause))
    assert cause in (found.cause.name if found.cause else "")


@pytest.mark.parametrize(("old", "kind"), [("$9", "changed"), ("$7", "unchanged")])
def test_a_value_may_stand_some_paragraphs_under_its_label(old, kind):
    cover = "Base Amount\n\nTick one.\n\n[ ] The fees paid.\n\n[x] $9\n\nLate Fee\n\n$7\n\n"
    first = cover + DEFINED.partition("\n\n")[2]
    alignment = Alignment(document(first), document(first.replace(old, "$1")))
    assert alignment.follow(*span(LIMIT, first)).kind == kind


texts = st.lists(st.sampled_from(["A b", "c", ". ", "\n\n", "\n", "1. ", ";", " ", "D e f g."])).map("".join)


@given(texts, texts, st.integers(0, 40), st.integers(0, 20))
def test_words_are_only_ever_followed_into_the_new_text(old, new, start, length):
    alignment = Alignment(document(old), document(new))
    found = alignment.follow(min(start, len(old)), min(start + length, len(old)))
    assert found.kind == "gone" or new[slice(*found.span)].strip()
    assert list(Alignment(document(old), document(old)).changes()) == []


@pytest.fixture
def file(matter):
    file = add_text(matter, FIRST)
    for clause, words in (("Cap", CAP), ("Restraint", ITEM), ("Audit", "audit the quokka")):
        [key] = do(matter, file, edits.add_clause, clause, *span(words, FIRST)).keys
        do(matter, file, edits.set_note, key, f"On {clause}")
        do(matter, file, edits.rate_risk, key, "high")
    for question, typed, words in (
        ("liability_cap", "a year's fees", [CAP]),
        ("governing_law", "Ruritania", ["laws of Ruritania"]),
        ("payment_days", "30 days", []),
    ):
        evidence = [span(each, FIRST) for each in words]
        do(matter, file, answer_edits.correct_answer, QUESTIONS_BY_ID[question], typed, evidence)
    do(matter, file, answer_edits.rename_contract, "Our supply")
    return file


def standing(matter, file):
    return {h.clause: (h.state, h.note, h.risk, h.redrafted) for h in matter.load(file).highlights}


CARRIED = {"Cap": ("undecided", "On Cap", "", True), "Restraint": ("accepted", "On Restraint", "high", False)}


def test_decisions_carry_to_unchanged_clauses_and_changed_ones_are_undecided(matter, file, reopen):
    earlier = matter.drafts.link(file, "second", FileInfo("b.txt", "/contracts/b.txt"))
    matter = reopen()  # Before the new draft has been read.
    matter.readings.keep_text("second", document(SECOND))
    carry(matter)
    matter = reopen()
    assert standing(matter, file) == CARRIED
    [cap] = [each for each in matter.load(file).highlights if each.redrafted]
    assert (cap.earlier_state, cap.earlier_risk) == ("accepted", "high")
    answers = answer_sheet(matter.file(file), matter.setup).answers
    assert (answers["governing_law"].state, matter.file(file).display_name) == ("corrected", "Our supply")
    assert answers["governing_law"].evidence == (span("laws of Ruritania", SECOND),)
    reopened = {id: (each.settled, each.earlier) for id, each in answers.items() if each.earlier}
    assert reopened == {"liability_cap": (False, "a year's fees"), "payment_days": (False, "30 days")}
    assert [entry.label for entry in matter.history(file)] == ["Carry over from the earlier draft"]
    assert {state for state, *_ in standing(matter, earlier.id).values()} == {"accepted"}


def test_a_draft_that_was_never_read_is_passed_over(matter, file):
    matter.drafts.link(file, "second")
    matter.drafts.link(file, "third")
    matter.readings.keep_text("third", document(SECOND))
    carry(matter)
    assert (standing(matter, file), len(matter.files)) == (CARRIED, 2)


def test_decisions_wait_for_the_password_of_the_earlier_draft(matter, reopen):
    file = add_text(matter, FIRST, password="sesame")
    do(matter, file, edits.add_clause, "Restraint", *span(ITEM, FIRST))
    matter = reopen()
    earlier = matter.drafts.link(file, "second")
    matter.readings.keep_text("second", document(SECOND))
    carry(matter)
    assert standing(matter, file) == {}
    matter.unlock(earlier.id, "sesame")
    carry(matter, may_decrypt=True)
    assert standing(matter, file) == {"Restraint": ("accepted", "", "", False)}


def test_an_earlier_draft_leaves_no_words_in_the_new_one(matter, file, path):
    earlier = matter.drafts.link(file, "second")
    matter.readings.keep_text("second", document(SECOND))
    carry(matter)
    matter.remove(earlier.id)
    assert standing(matter, file) == CARRIED
    matter.close()
    assert not any(words in recoverable(path.read_bytes()) for words in (b"quokka", b"last year"))


def test_earlier_drafts_are_removed_with_the_contract(matter, file, path):
    for digest, text in (("second", SECOND), ("third", SECOND + " More.")):
        matter.drafts.link(file, digest)
        matter.readings.keep_text(digest, document(text))
        carry(matter)
    assert len(matter.drafts.earlier_versions(file)) == 2
    matter.remove(file)
    matter.close()
    assert (matter.files, b"brafish" in path.read_bytes()) == ({}, False)
