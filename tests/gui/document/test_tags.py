"""Tags in the window: teaching them, correcting them, and where they show."""

import csv

from PySide6.QtCore import Qt

from reviewer.app.models.kinds.document_tagger import read_examples
from reviewer.app.views.history_pages import particulars
from reviewer.cli import main
from reviewer.gui.grid.page import GRID
from tests.gui.lawyer import button_in, words_in
from tests.gui.teach.test_teaching import choose_file, go_on, open_wizard
from tests.tagged import agreement, tagged_rows, write_folders

DISTRIBUTION = (
    "DISTRIBUTION AGREEMENT\n\nThis Distribution Agreement is between Acme and the Distributor.\n\n"
)


def write(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def tags(lawyer):
    return lawyer.window.clauses.summary.tags.text().removeprefix("Tags: ")


def correct(lawyer, tick=(), untick=(), new=""):
    lawyer.press("G", settle=False)
    dialog = lawyer.dialog()
    for names, state in ((tick, Qt.CheckState.Checked), (untick, Qt.CheckState.Unchecked)):
        for name in names:
            dialog.list.findItems(name, Qt.MatchFlag.MatchStartsWith)[0].setCheckState(state)
    dialog.new.setText(new)
    button_in(dialog, "Save tags").click()
    lawyer.settle()


def test_a_correction_is_undone_recorded_carried_and_exported(lawyer, tmp_path):
    paper = write(tmp_path, "a.txt", DISTRIBUTION + agreement([], 0))
    lawyer.open(paper, write(tmp_path, "b.txt", agreement([], 1)))
    assert tags(lawyer) == "Distributor?"
    assert "Distributor (suggested" in lawyer.window.files.list.rows.index(0).data(
        Qt.ItemDataRole.ToolTipRole
    )
    correct(lawyer, tick=["Supply"], untick=["Distributor"], new="=<b>Key  account")
    assert tags(lawyer) == "=<b>Key account, Supply"
    [entry] = lawyer.review_state.review.history(lawyer.review_state.file_id).result()
    assert ("Tag “Distributor”: taken off", "") in particulars(entry)
    lawyer.press("Ctrl+Z")
    assert tags(lawyer) == "Distributor?"
    lawyer.press("Ctrl+Y")

    write(tmp_path, "a.txt", DISTRIBUTION + agreement([], 2))
    lawyer.restart()
    lawyer.wait(lambda: len(lawyer.review_state.files) == 3 and not lawyer.review_state.review.unfinished)
    lawyer.wait_for_scan()
    assert tags(lawyer) == "=<b>Key account, Supply"

    grid = lawyer.window.grid
    lawyer.review_state.turn_to(GRID)
    for wanted, name in (("Supply", "a.txt"), ("without a tag", "b.txt")):
        grid.change(only=(("tags/Tags", wanted),))
        lawyer.wait(lambda: not grid.busy)
        assert [row.file.name for row in grid.sheet.cells.rows] == [name]

    matter = lawyer.review_state.review.path
    lawyer.quit()
    assert main(["export", str(matter), "--grid-csv", str(tmp_path / "grid.csv")]) == 0
    with (tmp_path / "grid.csv").open(encoding="utf-8-sig") as file:
        assert [row["Tags"] for row in csv.DictReader(file)] == [
            "Confirmed: =<b>Key account; Supply",
            "No tag",
        ]
    assert [(row.place, set(row.labels)) for row in read_examples([matter])] == [
        ("a.txt", {"=<b>Key account", "Supply"})
    ]


def test_from_folders_to_tags_in_review_and_through_a_file(lawyer, tmp_path):
    lawyer.open(write(tmp_path, "a.txt", agreement(["Staff", "Inspection"], 0)))
    correct(lawyer, new="Urgent")
    review, searched_by = lawyer.review_state.review, lawyer.review_state.file.model
    wizard = open_wizard(lawyer)
    wizard.goal.choices["document-tagger"].click()
    go_on(lawyer, wizard, wizard.tags)
    button_in(wizard, "This matter").click()
    lawyer.wait(wizard.tags.problem.isVisible)
    assert "Tags: Urgent" in wizard.tags.preview.toPlainText() and not wizard.next.isEnabled()
    button_in(wizard, "A folder per tag").click()
    choose_file(lawyer, write_folders(tmp_path / "Topics", tagged_rows()))
    go_on(lawyer, wizard, wizard.effort)
    lawyer.wait(lambda: "It will take" in words_in(wizard))
    go_on(lawyer, wizard, wizard.training)
    lawyer.wait(lambda: wizard.step is wizard.outcome or wizard.training.problem.isVisible())
    assert "in 32 documents." in words_in(wizard) and wizard.outcome.table.rowCount() == 4
    wizard.outcome.tabs.setCurrentIndex(2)
    wizard.outcome.text.setPlainText(agreement(["Safekeeping"], 1, 400))
    button_in(wizard, "Try it").click()
    lawyer.wait(lambda: not wizard.outcome.awaits("try"))
    assert "It says “Safekeeping”" in words_in(wizard)
    wizard.next.click()
    lawyer.wait(lambda: "Staff?" in tags(lawyer))
    assert lawyer.review_state.file.model == searched_by
    correct(lawyer, untick=["Staff"])
    assert tags(lawyer) == "Inspection, Urgent"

    [model], bundle = review.models.listed, tmp_path / "Topics.reviewer-model"
    review.models.export(model.slot, bundle).result()
    review.models.delete(model.slot).result()
    lawyer.wait(lambda: not review.unfinished)
    assert [tag.score for tag in review.files[0].tags] == [None, None]
    review.models.switch(review.models.import_model(bundle).result(), True).result()
    lawyer.wait(lambda: not review.unfinished)
    assert [(tag.name, bool(tag.score)) for tag in review.files[0].tags] == [
        ("Inspection", True),
        ("Urgent", False),
    ]
