"""An export that quotes a contract that has a password."""

import io

import openpyxl
import pytest

from reviewer.app.exporting.export_matter import PasswordImpossible
from reviewer.documents.errors import PasswordNeeded
from reviewer.documents.read import read_document
from reviewer.documents.word.password import decrypt, is_encrypted
from reviewer.files import ReplaceNeeded
from reviewer.matter.storage import encryption
from tests.export.deal import AUDIT


@pytest.fixture
def add_protected(deal, monkeypatch):
    monkeypatch.setattr(encryption, "SCRYPT_COST", 2**4)

    def add(name, password):
        deal.passwords[deal.matter.file(deal.add(name, password=password)).document] = password

    return add


def cells(data):
    return str([list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(data))])


def test_the_workbook_and_the_report_take_the_contracts_password_and_are_known_again(deal, add_protected):
    add_protected("Secret.txt", "pw")
    book, report = deal.out / "a.xlsx", deal.out / "a.docx"
    for _ in range(2):
        outcome = deal.export(workbook=book, report=report)
    assert outcome.notes[0] == "a.xlsx opens with the password of the protected contracts that it quotes."
    words = cells(decrypt(book.read_bytes(), "pw"))
    assert AUDIT in words and "does not protect" not in words
    assert AUDIT in read_document(report.read_bytes(), "a.docx", password="pw").text
    with pytest.raises(PasswordNeeded):
        read_document(report.read_bytes(), "a.docx")
    deal.export(workbook=book, protect=False)
    assert "does not protect" in cells(book.read_bytes())


def test_one_contracts_password_never_opens_anothers_words(deal, add_protected):
    add_protected("Secret.txt", "pw")
    add_protected("Other.txt", "another")
    book = deal.out / "a.xlsx"
    with pytest.raises(PasswordImpossible, match="different passwords"):
        deal.export(workbook=book)
    deal.export(workbook=book, password="ours")
    assert AUDIT in cells(decrypt(book.read_bytes(), "ours"))
    with pytest.raises(ReplaceNeeded):  # It cannot be opened to see whether it was edited.
        deal.export(workbook=book, password="new")


def test_csv_is_refused_and_what_quotes_no_protected_contract_has_no_password(deal, add_protected):
    add_protected("Secret.txt", "pw")
    with pytest.raises(PasswordImpossible, match="CSV"):
        deal.export(workbook=deal.out / "a.xlsx", findings_csv=deal.out / "a.csv")
    assert not list(deal.out.iterdir())
    [book] = deal.export(workbook=deal.out / "a.xlsx", only=frozenset([deal.add("Open.txt")])).written
    assert not is_encrypted(book.read_bytes())
