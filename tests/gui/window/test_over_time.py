import pytest
from PySide6.QtWidgets import QFileDialog

from reviewer.app.matters import backup_and_restore, recent
from reviewer.app.models.model_store import folder_of
from reviewer.matter.storage.backups import Backups
from tests.gui.lawyer import button_in, rows_of, words_in

CARRIED = {"Governing Law": "accepted", "Cap On Liability": "undecided", "Uncapped Liability": "undecided"}


@pytest.fixture
def decided(reviewing):
    for clause in ("Governing Law", "Cap On Liability", "Revenue/Profit Sharing"):
        reviewing.go_to(clause)
        reviewing.press("A")
    return reviewing


def choose(lawyer, action, path):
    action.trigger()
    dialog = lawyer.window.findChild(QFileDialog)
    dialog.filesSelected.emit([str(path)])
    dialog.close()


def redrafted(supply):
    text = supply.read_text(encoding="utf-8").replace("in no event", "in no event whatsoever")
    return text.replace("Distributor shall pay Supplier a royalty", "\n\nX.\n\n<gone>").replace(
        text[text.index(" a royalty") + 10 :].partition("\n")[0], ""
    )


def by_clause(lawyer):
    return {
        each.clause: each.state
        for each in lawyer.review_state.listing.highlights
        if each.deliberate and (each.when or each.redrafted)
    }


def test_a_new_draft_takes_the_decisions_on_what_has_not_changed(decided, supply):
    second = supply.with_name("Supply v2.txt")
    second.write_text(redrafted(supply), encoding="utf-8")
    choose(decided, decided.window.commands.new_draft, second)
    button_in(decided.dialog(), "Replace").click()
    decided.wait(
        lambda: (
            decided.review_state.file.name == "Supply v2.txt" and decided.review_state.file.state == "scanned"
        )
    )
    decided.wait(lambda: "1 unchanged, 1 changed, 1 no longer there" in words_in(decided.window.page))
    assert by_clause(decided) == CARRIED
    assert [file.name for file in decided.review_state.files] == [
        "Supply v2.txt",
        "Supply.txt (earlier version)",
    ]

    button_in(decided.window.page, "List changes").click()
    *_, gone, changed = rows_of(decided.window.changes.list)
    assert gone.startswith("Revenue/Profit Sharing, Was accepted, gone")
    assert "[inserted: whatsoever]" in changed
    decided.press("End")
    assert decided.review_state.highlight.clause == "Cap On Liability"
    assert "[inserted: whatsoever]" in decided.window.page.drafts.note.accessibleDescription()


def test_an_original_that_was_saved_over_is_a_new_draft(decided, supply):
    decided.quit()
    supply.write_text(redrafted(supply), encoding="utf-8")
    decided.start()
    decided.wait(lambda: "1 unchanged, 1 changed" in words_in(decided.window.page))
    assert by_clause(decided) == CARRIED


def test_a_draft_that_cannot_be_read_replaces_nothing(decided, supply):
    before = decided.states
    (broken := supply.with_name("Supply v2.docx")).write_bytes(b"PK\x03\x04 and no more")
    choose(decided, decided.window.commands.new_draft, broken)
    button_in(decided.dialog(), "Replace").click()
    decided.wait(lambda: "The draft was not replaced" in decided.dialog().text())
    assert ([file.name for file in decided.review_state.files], decided.states) == (["Supply.txt"], before)


def test_a_review_is_read_without_its_originals_and_finds_them_again(lawyer, supply, tmp_path):
    (tmp_path / "Room" / "Leases").mkdir(parents=True)
    supply.rename(tmp_path / "Room" / "A supply.txt")
    (tmp_path / "Room" / "Leases" / "Lease.txt").write_text("The rent is due monthly.")
    lawyer.open(tmp_path / "Room")
    lawyer.quit()
    moved = (tmp_path / "Room").rename(tmp_path / "Data room")
    lawyer.start()
    lawyer.wait_for_scan()
    assert "The original cannot be shown" in words_in(lawyer.window.page)
    lawyer.go_to("Governing Law")
    lawyer.press("A")

    choose(lawyer, lawyer.window.commands.relink, moved / "Leases" / "Lease.txt")
    assert "is not the same file" in lawyer.dialog().text()
    lawyer.press("Esc")
    choose(lawyer, lawyer.window.commands.relink, moved / "A supply.txt")
    lawyer.wait(lambda: lawyer.review_state.contract.original)
    assert all(file.source.startswith(str(moved)) for file in lawyer.review_state.files)
    assert (len(lawyer.states), lawyer.window.page.notice.isVisible()) == (1, False)


def test_the_history_leads_to_the_clause(decided):
    decided.press("Ctrl+Z", "Ctrl+Shift+H")
    listed = decided.dialog().list
    decided.wait(lambda: (rows := rows_of(listed)) and all(rows))
    assert [row.partition(",")[0] for row in rows_of(listed)] == [
        "Undo Accept Revenue/Profit Sharing",
        "Accept Revenue/Profit Sharing",
        "Accept Cap On Liability",
        "Accept Governing Law",
    ]
    decided.press("End", "Return")
    assert decided.review_state.highlight.clause == "Governing Law"


def test_backups_are_made_unasked_and_offered_when_the_matter_is_damaged(lawyer, supply, monkeypatch):
    monkeypatch.setattr(backup_and_restore, "_LOOK_EVERY", 0.02)
    lawyer.open(supply)
    path = lawyer.review_state.review.path
    lawyer.wait(Backups(path).listed)
    lawyer.quit()
    path.write_bytes(b"damaged" * 1000)
    lawyer.start()
    button_in(lawyer.dialog(), "Use the backup").click()
    lawyer.wait(lambda: lawyer.review_state.review and lawyer.review_state.review.path == path)
    lawyer.wait_for_scan()
    [kept] = Backups(path).folder.glob("*.damaged")
    assert kept.read_bytes() == b"damaged" * 1000
    assert str(kept) in words_in(lawyer.window.trouble)


def test_destroying_a_matter_leaves_nothing_of_it(decided, supply, home):
    review = decided.review_state.review
    review.rename("Project Wombat").result()
    review.backing_up.back_up_if_due()
    folder_of(review.path).mkdir(exist_ok=True)
    (folder_of(review.path) / "keywords.json").write_text("Larkfield")
    decided.window.commands.destroy.trigger()
    decided.press("Return")
    assert review.path.exists() and Backups(review.path).listed()
    decided.type("destroy")
    decided.press("Return", settle=False)
    decided.wait(lambda: decided.review_state.review not in (None, review))
    assert decided.window.welcome.isVisible() and supply.exists()
    assert [each.path for each in recent.recent_matters()] == [decided.review_state.review.path]
    decided.quit()
    left = [each for each in home.rglob("*") if each.is_file()]
    assert not any(review.path.stem in str(each) for each in home.rglob("*"))
    assert not any(
        word in each.read_bytes() for each in left for word in (b"Larkfield", b"Wombat", b"Supply")
    )
