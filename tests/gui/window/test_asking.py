import pytest

from reviewer.answers.asking.free_questions import is_free_question
from reviewer.gui.teach.wizard import Wizard
from reviewer.gui.window.question_bar import EACH_CONTRACT
from tests.answers.asking.contracts import HAULAGE, SUPPLY
from tests.gui.lawyer import rows_of
from tests.gui.window.test_search import results, search

SHIPPING = "Who pays for shipping?"


@pytest.fixture
def asking(lawyer, tmp_path):
    (tmp_path / "Acme.txt").write_text(SUPPLY)
    (tmp_path / "Cedar.txt").write_text(HAULAGE)
    lawyer.open(tmp_path)
    return lawyer


def test_a_question_is_put_to_the_contract_on_screen_and_then_to_each(asking):
    pane, review_state = asking.window.search, asking.review_state
    assert "freight" in search(asking, SHIPPING, "closest passages")[0]
    asking.press("Down")
    assert SUPPLY[slice(*asking.window.view.area.overlay.spot)].startswith("1. Delivery")
    review_state.show(review_state.files[1].id)
    asking.wait(lambda: "warehouse" in "".join(rows_of(pane.list)[:1]))
    pane.question_bar.scope.setCurrentText(EACH_CONTRACT)
    pane.question_bar.scope.activated.emit(1)
    assert all("freight" in row for row in results(asking, "each of 2 contracts"))
    assert search(asking, "Which planet has the most moons?", "Nothing in the text") == []


def test_a_search_lists_every_hit_closest_first_and_then_what_means_the_same(asking):
    embedder = asking.review_state.review.search.embedder
    embedder.wake(hurry=True)
    asking.wait(lambda: embedder.saved == 2)
    assert "Governing Law" in search(asking, "agreement governed", "1 passage")[0]
    assert len(search(asking, "agreement", "7 passages in 2")) >= 7
    [row] = search(asking, "late payment interest", "Then 1 close in meaning")
    assert "by meaning" in row and "Overdue" in row
    assert search(asking, '"late payment interest"', "these words.") == []


def test_a_question_is_kept_as_a_column_in_a_playbook_and_as_a_type(asking):
    bar, review_state = asking.window.search.question_bar, asking.review_state
    search(asking, "who pays for shipping", "closest passages")
    bar.in_playbook.trigger()
    asking.wait(lambda: any(map(is_free_question, review_state.contract.playbook.questions)))
    assert review_state.review.setup.playbook is None  # Other kinds of contract keep theirs.

    search(asking, SHIPPING, "closest passages")
    bar.as_column.trigger()
    cells = asking.window.grid.sheet.cells

    def column():
        numbers = [n for n, each in enumerate(cells.headings) if each.name == SHIPPING]
        return [cells.index(row, n) for n in numbers for row in range(2)]

    asking.wait(lambda: len(column()) == 4)  # The matter's column and the playbook's.
    asking.wait(lambda: all("freight" in cells.look(each).words for each in column()))
    asking.window.grid.sheet.setCurrentIndex(column()[1])
    asking.window.grid.open_cell()
    asking.wait(lambda: "warehouse" in "".join(rows_of(asking.window.search.list)[:1]))

    bar.as_type.trigger()
    wizard = asking.window.findChild(Wizard)
    assert wizard.step.name.currentText() == "Who pays for shipping"
    assert HAULAGE[slice(*asking.window.view.selection())].startswith("1. Carriage")
    wizard.close()
