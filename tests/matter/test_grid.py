"""The grid, the answers and the playbooks, on a real matter."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer.answers.answer import ContractAnswers
from reviewer.answers.playbook import Playbook
from reviewer.answers.positions.position import Position
from reviewer.answers.questions import QUESTIONS_BY_ID
from reviewer.app.views.grid_view import GridOptions
from reviewer.app.views.grid_view import arrange as arrange_grid
from reviewer.cascade.card import ClauseType, ModelCard
from reviewer.cascade.findings import SETTINGS, Finding, Scan
from reviewer.documents.document import Document
from reviewer.errors import UserError
from reviewer.matter import edits, setup
from reviewer.matter.answering import answer_edits
from reviewer.matter.decisions import RISKS
from reviewer.matter.file_entry import FileEntry, FileInfo
from reviewer.matter.grid import GridRow, GridScope, build_grid
from reviewer.matter.highlights import Highlight, likeliest_first
from reviewer.matter.setup import FamilyLink, MatterSetup
from reviewer.matter.storage.encryption import RecordCipher
from reviewer.matter.storage.grid_cache import GridCache, pack_grid_cache
from tests.matter.samples import AUDIT, CAP, TEXT, add_scanned, add_text, correct, decide, do, found, span
from tests.matter.storage.test_privacy import recoverable

TYPES = ("Insurance", "Cap On Liability", "Audit Rights", "Governing Law")
CARD = ModelCard("model-1", "", "", tuple(ClauseType(name, "", "sentences", 0, {}) for name in TYPES))


def table(matter, setting=90, card=CARD):
    return build_grid(matter.files.values(), card, matter.setup, setting)


def cell(matter, clause, setting=90):
    return table(matter, setting).rows[0].cell(clause)


def arrange(matter, make, *details):
    return matter.arrange(lambda now: make(now, *details))


def test_a_cell_shows_the_words_and_follows_slider_and_decisions(matter, reopen):
    file = add_scanned(matter)
    assert {"Audit Rights", "Insurance"} <= set(table(matter).clauses) and "Parties" not in table(
        matter
    ).clauses
    law = cell(matter, "Governing Law")
    assert (law.state, table(matter).rows[0].answer("governing_law").settled) == ("undecided", False)
    assert law.keys == (found(matter, file, "Governing Law").key,)
    assert cell(matter, "Governing Law", 60).state == "none found"
    assert (cell(matter, "Audit Rights", 95).words, cell(matter, "Audit Rights", 95).count) == (AUDIT, 2)

    decide(matter, file, "Cap On Liability")
    decide(matter, file, "Audit Rights", "flagged")
    decide(matter, file, "Governing Law", "rejected")
    do(matter, file, edits.rate_risk, found(matter, file, "Cap On Liability").key, "high")
    do(matter, file, edits.confirm_absent, "Insurance", True)
    matter = reopen()
    cells = [cell(matter, clause, 50) for clause in TYPES]
    assert [each.state for each in cells] == ["confirmed absent", "accepted", "flagged", "none found"]
    assert (cells[1].words, cells[1].risk, cells[2].undecided, cells[3].rejected) == (CAP, "high", 1, 1)
    assert cells[0].absent.who and table(matter).rows[0].concerns == ("Cap On Liability", "Audit Rights")
    assert pickle.loads(pickle.dumps(table(matter).rows[0])).cell("Cap On Liability") == cells[1]


@pytest.mark.parametrize(
    ("state", "risk", "stands_out"),
    [("undecided", "", True), ("undecided", "low", False), ("accepted", "", False)],
)
def test_a_reopened_clause_that_was_a_high_risk_stands_out_until_it_is_seen_to(state, risk, stands_out):
    cap = Highlight(
        "k", "Cap On Liability", *span(CAP), CAP, "model", 0, state=state, risk=risk, earlier_risk="high"
    )
    cipher = RecordCipher()
    cache = GridCache(cipher, *pack_grid_cache(cipher, Document("txt", TEXT), (cap,), ContractAnswers()))
    grid = build_grid([FileEntry(1, "a", "a", "scanned", grid_cache=cache)], CARD, MatterSetup(), 90)
    assert grid.rows[0].concerns == ("Cap On Liability",) * stands_out
    assert len(arrange_grid(grid, GridOptions(show="High risk")).rows) == stands_out


def test_only_what_is_against_us_is_a_red_flag(matter):
    words = "Buyer shall not compete with Supplier."
    text = f'This Agreement is between Acme Ltd ("Supplier") and Bolt Ltd ("Buyer").\n\n1. Restraint. {words}'
    file = add_text(matter, text)
    matter.readings.keep_scan(
        matter.load(file), CARD.id, Scan((Finding("Non-Compete", *span(words, text), 0.9, 50),))
    )
    correct(matter, file, "restricted_from_competing", "Buyer")
    arrange(matter, setup.choose_playbook, "M&A diligence")
    for client, side, red in (("", "", True), ("Acme", "binds them", False), ("Bolt", "binds us", True)):
        arrange(matter, setup.set_acting_for, [client])
        [row] = table(matter).rows
        restraint = row.cell("Non-Compete")
        assert (restraint.side, restraint.alert, bool(row.red_flags)) == (side, red, red)


def test_typed_dates_sort_as_dates_and_unanswered_ones_come_last(matter):
    for name, typed in (("a", "1 April 2030"), ("b", ""), ("c", "December 31, 2026"), ("d", "2027-02-03")):
        correct(matter, add_scanned(matter, name, name * 64), "expiry_date", typed)
    for column in ("question/expiry_date", "date/Current term ends"):
        for descending, order in ((False, "cdab"), (True, "adcb")):
            rows = arrange_grid(table(matter), GridOptions(column, descending)).rows
            assert "".join(row.file.name for row in rows) == order


def test_rows_may_have_different_playbooks(matter):
    first, _ = add_scanned(matter), add_scanned(matter, "b.txt", "b" * 64)
    do(matter, first, answer_edits.set_contract_playbook, Playbook("Mine", types={"Insurance": "expected"}))
    assert [row.missing for row in table(matter).rows] == [("Insurance",), ()]
    assert table(matter).clauses[0] == "Insurance" and "Audit Rights" in table(matter).clauses


def test_a_type_that_only_the_lawyer_has_marked_has_a_column(matter):
    first, _ = add_scanned(matter), add_scanned(matter, "b.txt", "b" * 64)
    do(matter, first, edits.add_clause, "Pets", *span("quokka"))
    assert "Pets" in table(matter).clauses
    assert [row.state("Pets") for row in table(matter).rows] == ["accepted", "not read"]


def test_what_was_not_searched_never_says_none_found(matter, reopen):
    add_scanned(matter, "locked.txt", password="sesame")
    _, _, unscanned, partly, foreign = matter.file_list.add(
        [FileInfo("bad", "/bad", "It is empty."), *(FileInfo(name, f"/{name}") for name in "wxyz")]
    )
    for file, document, scan in (
        (unscanned, Document("txt", TEXT), None),
        (partly, Document("txt", TEXT, unread=True), Scan(())),
        (foreign, Document("txt", TEXT), Scan((), english=False)),
    ):
        matter.drafts.link(file, str(file))
        reviewed = matter.readings.keep_text(str(file), document)
        if scan:
            matter.readings.keep_scan(reviewed, CARD.id, scan)
    matter = reopen()
    arrange(
        matter, setup.save_playbook, Playbook("List", types={"Insurance": "expected", "Pets": "expected"})
    )
    for row in table(matter).rows:
        assert (row.cell("Insurance").state, row.missing) == ("not read", ())
        assert row.cell("Insurance").words == row.file.caveat != ""
    with pytest.raises(UserError, match="not been searched"):
        do(matter, unscanned, edits.mark_reviewed, 90)

    matter.unlock(1, "sesame")
    assert [cell(matter, each).state for each in ("Insurance", "Pets")] == ["none found", "not read"]
    assert (
        table(matter, card=ModelCard("model-2", "", "", CARD.types)).rows[0].state("Insurance") == "not read"
    )


def test_a_type_is_never_both_accepted_and_confirmed_absent(matter):
    file = add_scanned(matter)
    do(matter, file, edits.confirm_absent, "Insurance", True)
    key = do(matter, file, edits.add_clause, "Insurance", *span("quokka")).keys[0]
    assert (cell(matter, "Insurance").state, matter.file(file).conclusions) == ("accepted", {})
    with pytest.raises(UserError, match="Reject that first"):
        do(matter, file, edits.confirm_absent, "Insurance", True)
    matter.step(back=True)
    assert cell(matter, "Insurance").state == "confirmed absent" and not matter.load(file).highlight(key)


def test_every_edit_is_one_step_that_survives_a_restart(matter, reopen):
    first, second = add_scanned(matter), add_scanned(matter, "b.txt", "b" * 64)
    steps = [
        lambda: arrange(matter, setup.save_question, "Consent", ("yes", "no")),
        lambda: do(matter, first, answer_edits.correct_answer, matter.setup.questions[0], "yes"),
        lambda: do(matter, first, edits.rate_risk, found(matter, first, "Cap On Liability").key, "low"),
        lambda: do(matter, first, edits.confirm_absent, "Insurance", True),
        lambda: do(matter, second, edits.mark_reviewed, 90),
        lambda: arrange(matter, setup.link_files, {first: FamilyLink(second, "amendment")}),
        lambda: arrange(matter, setup.choose_playbook, "Licence"),
        lambda: arrange(matter, setup.delete_question, matter.setup.questions[0]),
    ]

    def picture():
        now = table(matter)
        answers = [row.answer(each.id) for row in now.rows for each in now.questions]
        return now.questions, answers, [(r.file, [r.cell(each) for each in now.clauses]) for r in now.rows]

    pictures = [picture()]
    for step in steps:
        step()
        assert picture() != pictures[-1]
        pictures.append(picture())
    matter = reopen()
    for wanted in reversed(pictures[:-1]):
        matter.step(back=True)
        assert picture() == wanted
    assert matter.step_labels() == (None, "Add question Consent")
    for wanted in pictures[1:]:
        matter.step(back=False)
        assert picture() == wanted
    labels = [entry.label for entry in matter.history(second)]
    assert labels == ["Mark reviewed", "Undo Mark reviewed", "Redo Mark reviewed"]


@pytest.mark.parametrize("password", [None, "sesame"])
def test_a_protected_file_s_cells_and_answers_stay_encrypted(matter, path, password):
    file = add_scanned(matter, password=password)
    arrange(matter, setup.save_question, "Remarks", ())
    do(matter, file, answer_edits.correct_answer, matter.setup.questions[0], "pangolin")
    do(matter, file, edits.confirm_absent, "Insurance", True)
    matter.close()
    secrets = [b"pangolin", b"Insurance", b"zebrafish", b"Ruritania"]
    assert [each for each in secrets if each in recoverable(path.read_bytes())] == (
        [] if password else secrets
    )


def test_a_playbook_narrows_and_its_red_flags_follow_the_slider(matter):
    file = add_scanned(matter)
    do(matter, file, edits.decide, [found(matter, file, "Audit Rights", "heading").key], "rejected")
    mine = Playbook("Mine", types={"Audit Rights": "red flag", "Insurance": "expected"})
    arrange(matter, setup.save_playbook, mine)
    assert table(matter, 50).rows[0].red_flags == ()
    [row] = table(matter, 95).rows
    assert table(matter).clauses == ("Audit Rights", "Insurance")
    assert QUESTIONS_BY_ID["governing_law"] in table(matter).questions
    assert QUESTIONS_BY_ID["liability_cap"] not in table(matter).questions
    assert (row.red_flags, row.missing, row.total) == (("Audit Rights",), ("Insurance",), 2)
    assert row.cell("Audit Rights").words == AUDIT and row.cell("Insurance").alert


def test_a_family_is_listed_together_and_shows_an_amended_term(matter, reopen):
    amendment, other, base, schedule = (
        add_scanned(matter, n, n * 64, n if n == "a" else None) for n in "abcd"
    )
    arrange(
        matter,
        setup.link_files,
        {amendment: FamilyLink(base, "amendment"), schedule: FamilyLink(other, "schedule")},
    )
    matter = reopen()  # The amendment is locked again.
    rows = table(matter).rows
    assert [(row.file.name, row.relation) for row in rows] == [
        ("b", ""), ("d", "schedule"), ("c", ""), ("a", "amendment")
    ]  # fmt: skip
    matter.unlock(amendment, "a")
    correct(matter, base, "expiry_date", "1 May 2026")
    correct(matter, amendment, "expiry_date", "1 May 2030")
    row = table(matter).rows[2]
    [amended] = row.amendments("expiry_date")
    assert (row.answer("expiry_date").text, amended.answer.text) == ("1 May 2026", "1 May 2030")
    for links in ({base: FamilyLink(amendment, "amendment")}, {base: FamilyLink(base, "schedule")}):
        with pytest.raises(UserError, match="under itself"):
            arrange(matter, setup.link_files, links)
    matter.remove(base)
    assert [(row.file.name, row.relation) for row in table(matter).rows] == [
        ("a", ""),
        ("b", ""),
        ("d", "schedule"),
    ]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(TYPES[:3]),
            st.sampled_from([0, 50, 70, 90, 98, 100]),
            st.floats(0.01, 1),
            st.sampled_from(["undecided"] * 4 + ["accepted", "rejected", "flagged"]),
            st.sampled_from([""] * 6 + list(RISKS)),
        ),
        max_size=20,
    ),
    st.sampled_from(SETTINGS),
)
def test_what_is_stored_for_the_grid_agrees_with_the_list_at_any_setting(drawn, setting):
    highlights = tuple(
        Highlight(
            str(n),
            c,
            n,
            n + 1,
            f"words {n}",
            "model",
            level * (s == "undecided" and not r),
            p,
            state=s,
            risk=r,
        )
        for n, (c, level, p, s, r) in enumerate(drawn)
    )
    packed = pack_grid_cache(RecordCipher(), Document("txt", "x" * 30), highlights, ContractAnswers())
    file = FileEntry(1, "", "", "scanned", model="m", grid_cache=GridCache(RecordCipher(), *packed))
    row = GridRow(file, GridScope("m", frozenset(TYPES), MatterSetup(), setting))
    listed = [each for each in highlights if each.level <= setting]
    for clause in TYPES:
        standing = sorted(
            (h for h in listed if h.clause == clause and h.state != "rejected"), key=likeliest_first
        )
        standing.sort(key=lambda h: -RISKS.index(h.risk))
        best = min(standing, key=lambda h: ("flagged", "accepted", "undecided").index(h.state), default=None)
        got = row.cell(clause)
        assert (got.state, got.words) == ((best.state, best.quote) if best else ("none found", ""))
        assert got.count == len(standing)


@pytest.mark.parametrize("tag", ["Amendment", "Order Form", None])
def test_a_document_that_leaves_its_terms_to_another_is_not_expected_to_have_them(matter, tag):
    base, file = add_scanned(matter), add_scanned(matter, "b.txt", "b" * 64)
    insured = Position("cover", "Insurance", "present")
    arrange(
        matter, setup.save_playbook, Playbook("Deal", types={"Insurance": "expected"}, positions=(insured,))
    )
    if tag:
        do(matter, file, edits.set_tags, [tag], [])
    else:
        arrange(matter, setup.link_files, {file: FamilyLink(base, "schedule")})
    rows = table(matter).rows
    assert [(row.missing, row.verdicts[0].outcome) for row in rows] == [
        (("Insurance",), "fail"),
        ((), "not found"),
    ]
    assert rows[1].cell("Insurance").state == "none found"
    arrange(matter, setup.link_files, {file: FamilyLink()})
    assert table(matter).rows[1].missing == ("Insurance",)


def test_a_covering_email_is_not_expected_to_have_a_contracts_clauses(matter):
    add_scanned(matter), add_scanned(matter, "Cover.EML", "b" * 64)
    arrange(matter, setup.save_playbook, Playbook("Deal", types={"Insurance": "expected"}))
    assert [row.missing for row in table(matter).rows] == [("Insurance",), ()]
