"""The grid, the answers and the checklists, on a real matter."""

import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reviewer.matter.checklists import Checklist

from reviewer.cascade.card import ClauseType, ModelCard
from reviewer.cascade.catalogue import catalogue
from reviewer.cascade.findings import SETTINGS, Scan
from reviewer.documents.document import Document
from reviewer.errors import UserError
from reviewer.matter import checklists, edits, setup
from reviewer.matter.decisions import RISKS
from reviewer.matter.file_entry import FileEntry, FileInfo
from reviewer.matter.grid import GridRow, GridScope, build_grid
from reviewer.matter.highlights import Highlight, likeliest_first, tally
from reviewer.matter.setup import FamilyLink, MatterSetup
from reviewer.matter.storage.encryption import RecordCipher
from reviewer.matter.storage.grid_cache import GridCache, pack_grid_cache
from tests.matter.samples import AUDIT, CAP, TEXT, add_scanned, decide, do, found, span
from tests.matter.storage.test_privacy import recoverable

TYPES = ("Insurance", "Cap On Liability", "Audit Rights", "Governing Law")
CARD = ModelCard("model-1", "", "", tuple(ClauseType(name, "", "sentences", 0, {}) for name in TYPES))


def table(matter, setting=90, card=CARD):
    return build_grid(matter.files.values(), card, matter.setup, setting)


def cell(matter, clause, setting=90):
    return table(matter, setting).rows[0].cell(clause)


def arrange(matter, make, *details):
    return matter.arrange(lambda now: make(now, *details))


def test_a_cell_shows_the_words_or_the_value_and_follows_slider_and_decisions(matter, reopen):
    file = add_scanned(matter)
    assert table(matter).clauses == ("Governing Law", "Audit Rights", "Cap On Liability", "Insurance")
    law = cell(matter, "Governing Law")
    assert (law.state, law.words) == ("undecided", "Ruritania")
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
    assert cells[0].absent.who and table(matter).progress == (1, 0, 3, 4)
    assert pickle.loads(pickle.dumps(table(matter).rows[0])).cell("Cap On Liability") == cells[1]


def test_a_suggested_party_is_not_shown_among_accepted_ones(matter):
    file = add_scanned(matter)
    for words in ("Buyer", "Ruritania"):
        key = do(matter, file, edits.add_clause, "Parties", *span(words)).keys[0]
    do(matter, file, edits.decide, [key], "undecided")
    parties = cell(matter, "Parties")
    assert (parties.state, parties.values, parties.undecided) == ("accepted", ("Buyer",), 1)


def test_a_type_that_only_the_lawyer_has_marked_has_a_column(matter):
    first, _ = add_scanned(matter), add_scanned(matter, "b.txt", "b" * 64)
    do(matter, first, edits.add_clause, "Pets", *span("quokka"))
    assert "Pets" in table(matter).clauses
    assert [row.state("Pets") for row in table(matter).rows] == ["accepted", "not read"]


def test_what_was_not_searched_never_says_none_found(matter, reopen):
    add_scanned(matter, "locked.txt", password="sesame")
    _, _, unscanned, partly, foreign = matter.add(
        [FileInfo("bad", "/bad", "It is empty."), *(FileInfo(name, f"/{name}") for name in "wxyz")]
    )
    for file, document, scan in (
        (unscanned, Document("txt", TEXT), None),
        (partly, Document("txt", TEXT, unread=True), Scan(())),
        (foreign, Document("txt", TEXT), Scan((), english=False)),
    ):
        matter.link(file, str(file))
        reviewed = matter.keep_text(str(file), document)
        if scan:
            matter.keep_scan(reviewed, CARD.id, scan)
    matter = reopen()
    arrange(
        matter, setup.save_checklist, Checklist("List", (("Insurance", "expected"), ("Pets", "expected")))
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
        lambda: arrange(matter, setup.save_column, "Consent", ("yes", "no")),
        lambda: do(matter, first, edits.answer, matter.setup.columns[0], "yes"),
        lambda: do(matter, first, edits.rate_risk, found(matter, first, "Governing Law").key, "low"),
        lambda: do(matter, first, edits.confirm_absent, "Insurance", True),
        lambda: do(matter, second, edits.mark_reviewed, 90),
        lambda: arrange(matter, setup.link_files, {first: FamilyLink(second, "amendment")}),
        lambda: arrange(matter, setup.choose_checklist, "Licence"),
        lambda: arrange(matter, setup.delete_column, matter.setup.columns[0]),
    ]

    def picture():
        now = table(matter)
        answers = [row.answer(column) for row in now.rows for column in now.columns]
        return now.columns, answers, [(r.file, [r.cell(each) for each in now.clauses]) for r in now.rows]

    pictures = [picture()]
    for step in steps:
        step()
        assert picture() != pictures[-1]
        pictures.append(picture())
    matter = reopen()
    for wanted in reversed(pictures[:-1]):
        matter.step(back=True)
        assert picture() == wanted
    assert matter.step_labels() == (None, "Add column Consent")
    for wanted in pictures[1:]:
        matter.step(back=False)
        assert picture() == wanted
    labels = [entry.label for entry in matter.history(second)]
    assert labels == ["Mark reviewed", "Undo Mark reviewed", "Redo Mark reviewed"]


@pytest.mark.parametrize("password", [None, "sesame"])
def test_a_protected_file_s_cells_and_answers_stay_encrypted(matter, path, password):
    file = add_scanned(matter, password=password)
    arrange(matter, setup.save_column, "Remarks", ())
    do(matter, file, edits.answer, matter.setup.columns[0], "pangolin")
    do(matter, file, edits.confirm_absent, "Insurance", True)
    matter.close()
    secrets = [b"pangolin", b"Insurance", b"zebrafish", b"Ruritania"]
    assert [each for each in secrets if each in recoverable(path.read_bytes())] == (
        [] if password else secrets
    )


def test_a_checklist_narrows_and_runs_red_flags_at_the_highest_recall(matter):
    file = add_scanned(matter)
    do(matter, file, edits.decide, [found(matter, file, "Audit Rights", "heading").key], "rejected")
    assert cell(matter, "Audit Rights", 50).state == "none found"
    mine = Checklist("Mine", (("Audit Rights", "red flag"), ("Insurance", "expected")))
    arrange(matter, setup.save_checklist, mine)
    [row] = table(matter, 50).rows
    assert table(matter).clauses == ("Audit Rights", "Insurance")
    assert (row.red_flags, row.missing, row.decided, row.total) == (("Audit Rights",), ("Insurance",), 1, 2)
    assert row.cell("Audit Rights").words == AUDIT and row.cell("Insurance").alert
    decide(matter, file, "Audit Rights", "rejected")
    assert table(matter, 50).rows[0].red_flags == ()


def test_a_family_is_listed_together_and_an_amendment_marks_key_facts(matter, reopen):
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
    assert [row.cell("Governing Law").superseded for row in rows] == [False, False, True, False]
    assert not rows[2].cell("Cap On Liability").superseded
    for links in ({base: FamilyLink(amendment, "amendment")}, {base: FamilyLink(base, "schedule")}):
        with pytest.raises(UserError, match="under itself"):
            arrange(matter, setup.link_files, links)
    matter.remove(base)
    assert [(row.file.name, row.relation) for row in table(matter).rows] == [
        ("a", ""),
        ("b", ""),
        ("d", "schedule"),
    ]


def test_shipped_checklists_name_real_types_and_an_import_replaces_nothing(matter, tmp_path):
    shipped = MatterSetup().checklists
    assert list(shipped) == ["Licence", "M&A diligence", "Vendor contract"]
    assert all(set(each.roles) <= set(catalogue()) and each.having("red flag") for each in shipped.values())
    theirs = Checklist("Licence", (("Geheimhaltungspflicht ü", "expected"),))
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        (path := tmp_path / "a.checklist").write_text(checklists.checklist_text(theirs), encoding=encoding)
        arrange(matter, setup.import_checklist, checklists.read_checklist(path))
    assert matter.setup.checklist == Checklist("Licence (2)", theirs.items)
    assert matter.setup.checklists == shipped | {"Licence (2)": matter.setup.checklist}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a checklist"),
        ("[" * 100_000, "not a checklist"),
        ("x" * 300_000, "too large"),
        (json.dumps({"format": 1, "name": "\ud800", "types": {}}), "not a checklist"),
        (json.dumps({"format": 1, "name": "A", "types": ["Insurance"]}), "not a checklist"),
        (
            json.dumps({"format": 1, "name": "A", "types": {"Insurance": "vital"}}),
            "marks Insurance as “vital”",
        ),
        (json.dumps({"format": 2}), "newer version"),
    ],
    ids=range(7),
)
def test_a_bad_checklist_is_refused_with_its_cause(tmp_path, content, cause):
    (path := tmp_path / "a.checklist").write_text(content)
    with pytest.raises(UserError, match=cause):
        checklists.read_checklist(path)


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
    st.sampled_from([None, Checklist("", (("Insurance", "red flag"), ("Audit Rights", "")))]),
)
def test_what_is_stored_for_the_grid_agrees_with_the_list_at_any_setting(drawn, setting, checklist):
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
    grid_cache = GridCache(RecordCipher(), *pack_grid_cache(RecordCipher(), "", highlights))
    file = FileEntry(1, "", "", "scanned", model="m", tally=tally(highlights), grid_cache=grid_cache)
    row = GridRow(file, GridScope("m", frozenset(TYPES), checklist, setting))
    listed = checklists.shown(highlights, checklist, setting)
    assert (row.decided, row.total) == (sum(each.state != "undecided" for each in listed), len(listed))
    for clause in checklist.roles if checklist else TYPES:
        standing = sorted(
            (h for h in listed if h.clause == clause and h.state != "rejected"), key=likeliest_first
        )
        standing.sort(key=lambda h: -RISKS.index(h.risk))
        best = min(standing, key=lambda h: ("flagged", "accepted", "undecided").index(h.state), default=None)
        got = row.cell(clause)
        assert (got.state, got.words) == ((best.state, best.quote) if best else ("none found", ""))
        assert got.count == len(standing)
