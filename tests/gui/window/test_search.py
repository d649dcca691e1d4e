import pymupdf
import pytest

from reviewer.app.asking import embedder
from reviewer.matter.storage import encryption
from tests.gui.lawyer import button_in, rows_of, words_in

LAW = "This Agreement is governed by the laws of Delaware, without regard to its rules on conflicts."


@pytest.fixture
def searching(lawyer, tmp_path, monkeypatch):
    monkeypatch.setattr(embedder, "QUIET_SECONDS", 60)  # Or the order of hits would depend on timing.
    monkeypatch.setattr(encryption, "SCRYPT_COST", 2**10)
    (tmp_path / "Acme.txt").write_text(f"Acme may terminate <i>at will</i>.\n\n{LAW}")
    (tmp_path / "Birch.txt").write_text(
        "Birch pays for the laws.\n\n" * 60
        + "Termination is by notice.\n\n"
        + LAW.replace("Delaware", "Ohio")
    )
    (tmp_path / "Empty.txt").touch()
    with pymupdf.open() as pdf:
        pdf.new_page().insert_text((72, 72), "Either party may terminate this secret agreement at any time.")
        pdf.save(tmp_path / "Signed.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")
    lawyer.open(tmp_path)
    return lawyer


def results(lawyer, summary):
    pane = lawyer.window.search
    lawyer.wait(lambda: summary in pane.summary.text() and all(rows_of(pane.list)))
    return rows_of(pane.list)


def search(lawyer, typed, summary):
    lawyer.press("Ctrl+Shift+F")
    lawyer.type(typed)
    lawyer.press("Return")
    return results(lawyer, summary)


def test_a_result_is_shown_in_its_contract(searching):
    searching.go_to("Governing Law")
    first, second = search(searching, "terminate", "2 passages in 2 contracts")
    assert (first, second) == (
        "Acme.txt, Acme may terminate <i>at will</i>.",
        "Birch.txt, Termination is by notice.",
    )
    searching.press("Down", "Down")
    searching.wait(
        lambda: searching.review_state.contract and searching.review_state.file.name == "Birch.txt"
    )
    assert (
        searching.review_state.contract.document.text[slice(*searching.window.view.area.overlay.spot)]
        == "Termination"
    )
    assert not any(
        file.has_decisions for file in searching.review_state.files
    )  # Its letters are also commands.


def test_a_long_list_is_read_to_its_end_and_signs_are_explained(searching):
    assert "Ohio" in search(searching, '"laws"', "62 passages")[-1]
    assert search(searching, "§*", "Type a word") == []


def test_files_that_were_not_searched_are_named_until_they_can_be(searching):
    assert search(searching, "secret", "No paragraph") == []
    assert "Not searched in full: Empty.txt, Signed.pdf" in words_in(searching.window.search)
    button_in(searching.window.search, "List").click()
    assert "Locked" in rows_of(searching.dialog().focusWidget())[1]
    searching.press("Down", "Return", settle=False)
    searching.wait(searching.window.page.unopened.password.isVisible)
    searching.type("sesame")
    searching.press("Return")
    assert results(searching, "1 passage")[0].startswith("Signed.pdf, p. 1")
    assert "Signed.pdf" not in words_in(searching.window.search)


def test_passages_like_this_one_leave_it_out(searching):
    searching.go_to("Governing Law")
    searching.press("L")
    assert results(searching, "contract like")[0] == f"Birch.txt, {LAW.replace('Delaware', 'Ohio')}"
    assert not any(row.startswith("Acme") for row in rows_of(searching.window.search.list))


def test_a_removed_contract_leaves_the_results(searching):
    search(searching, "terminate", "2 passages")
    searching.window.commands.remove.trigger()
    button_in(searching.dialog(), "Remove").click()
    assert results(searching, "1 passage") == ["Birch.txt, Termination is by notice."]


def test_a_hit_in_a_footer_says_so_and_is_shown(lawyer, tmp_path):
    with pymupdf.open() as pdf:
        for number, words in enumerate(["Buyer pays monthly.", LAW[:50], "Seller ships weekly."], 1):
            page = pdf.new_page()
            page.insert_text((72, 200), words)
            page.insert_text((72, 815), f"Project Heron reference {number}")
        pdf.save(tmp_path / "Supply.pdf")
    lawyer.open(tmp_path / "Supply.pdf")
    [row] = search(lawyer, "heron", "1 passage in 1 contract")
    assert "Footer, p. 1" in row
    lawyer.press("Down")
    area = lawyer.window.view.area
    lawyer.wait(lambda: area.seen.top() > 200)
    assert area.seen.top() < 815 < area.seen.bottom()
