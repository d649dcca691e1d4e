"""What the system and its administrator ask of the window."""

import sys

import pytest

from reviewer import policy
from reviewer.gui.window.file_open_events import FileOpenEvents
from reviewer.gui.window.main_window import MainWindow
from tests.gui.lawyer import words_in
from tests.gui.teach.test_teaching import go_on, open_labels, with_no_base_model
from tests.papers import write_agreements, write_table


def test_files_from_the_finder_never_fall_into_a_named_matter(lawyer, tmp_path):
    first, second, third, fourth = write_agreements(tmp_path / "papers", 4)

    def arrive(*paths, expecting):
        for path in paths:
            arrivals.take(path)
        lawyer.wait(
            lambda: [file.name for file in lawyer.review_state.files] == [path.name for path in expecting]
        )
        lawyer.wait_for_scan()

    lawyer.open(first)
    lawyer.review_state.review.rename("Client A").result()
    client = lawyer.review_state.review.path
    lawyer.quit()

    lawyer.window = MainWindow(lawyer._model)
    lawyer.window.show()
    arrivals = FileOpenEvents(lawyer.window, [second])
    arrive(second, third, expecting=[second, third])
    arrive(client, expecting=[first])
    arrive(fourth, expecting=[fourth])
    arrive(second, expecting=[fourth, second])


@pytest.mark.skipif(sys.platform == "win32", reason="the setting is in the registry")
def test_the_wizard_offers_no_download_where_they_are_forbidden(lawyer, tmp_path, monkeypatch):
    monkeypatch.setattr(policy, "SWITCH", tmp_path)
    with_no_base_model(monkeypatch, tmp_path)
    lawyer.start()
    wizard = open_labels(lawyer)
    wizard.labels.use(write_table(tmp_path / "Topics.csv"))
    go_on(lawyer, wizard, wizard.effort)
    lawyer.wait(lambda: "administrator has switched off downloads" in words_in(wizard))
    assert not wizard.effort.download.isVisible() and wizard.next.text() == "Teach"
