"""Every public test file and real contract, through the one door that the application uses."""

import json
import re
import unicodedata
from collections import Counter

import pymupdf
import pytest

from reviewer.documents.errors import PasswordNeeded
from reviewer.documents.read import read_document
from tests.documents.pdf.building import box_of, check_positions


def comparable(text):
    return " ".join(unicodedata.normalize("NFKC", text).replace("\xad", "").split())


def check(path, wanted):
    if wanted["password"]:
        with pytest.raises(PasswordNeeded):
            read_document(path.read_bytes(), path.name)
    scanned = "with_ocr" in wanted
    document = read_document(path.read_bytes(), path.name, wanted["password"], ocr=scanned)
    for words, label in wanted.get("labels", {}).items():
        assert re.search(rf"(?m)^{re.escape(label)}\W?\t{re.escape(words)}", document.text)
    text = comparable(re.sub(r"(?m)^\(?\w{1,4}[.)]\t", "", document.text))
    for key in ("must", "with_ocr", "after_dehyphenation"):
        assert [phrase for phrase in wanted.get(key, ()) if comparable(phrase) not in text] == []
    assert [phrase for phrase in wanted["must_not"] if comparable(phrase) in text] == []
    assert all(text.count(phrase) == 1 for phrase in wanted.get("exactly_once", ()))
    apart = " ".join(aside.text for aside in document.asides)
    for phrase in wanted.get("comments", []) + wanted.get("headers_footers", []):
        assert phrase in apart and phrase not in text
    for number in wanted.get("pages_without_text", ()):
        assert document.pages[number - 1].state in ("ocr", "unread")
    if box := wanted.get("displayed_rect_of_Bundesministerium"):
        assert list(box_of(document, "Bundesministerium")) == pytest.approx(box, abs=1.5)
    if document.kind == "pdf":
        check_positions(document)


def test_every_public_test_file_yields_what_is_expected(data, subtests):
    expected = json.loads((data / "formats" / "expected.json").read_text(encoding="utf-8"))
    for path in sorted((data / "formats").iterdir()):
        if path.name != "expected.json":
            with subtests.test(path.name):
                check(path, expected[path.name])


def test_no_letter_of_a_real_pdf_contract_is_lost(data, subtests):
    for path in (data / "contracts").glob("*.pdf"):
        with subtests.test(path.name):
            document = read_document(path.read_bytes(), path.name)
            check_positions(document)
            assert not document.unread
            with pymupdf.open(path) as pdf:
                # An empty signature field shows a "SIGN" tag, which is no part of the contract.
                stored = re.sub(r"(?m)^SIGN$", "", "".join(page.get_text() for page in pdf))
            apart = "".join(aside.text for aside in document.asides)
            assert not Counter(re.findall(r"[A-Za-z\d]", stored)) - Counter(document.text + apart)
            assert len(apart) < 0.06 * len(document.text)
