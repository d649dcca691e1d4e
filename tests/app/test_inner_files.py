"""A portfolio's files and a Word file's pictures, which are listed once the outer file has been read."""

import pymupdf
import pytest

from reviewer.app.exporting.export_matter import ExportRequest
from reviewer.app.exporting.export_paths import Wishes, export_paths
from reviewer.documents import limits
from reviewer.documents.errors import Unreadable
from reviewer.documents.pdf.portfolio import unpack_portfolio
from reviewer.documents.read import read_document
from reviewer.shipped import CLAUSE_MODEL
from tests.app import test_review
from tests.app.test_review import LAW, pdf_of
from tests.documents.test_pictures import CAP, page, saved
from tests.documents.word import building as word

window = test_review.window


def portfolio(files, **options):
    with pymupdf.open(stream=pdf_of("Open this portfolio in Acrobat.")) as pdf:
        for name, content in files.items():
            pdf.embfile_add(name, content)
        pdf.xref_set_key(pdf.pdf_catalog(), "Collection", "<</Type/Collection>>")
        return pdf.tobytes(deflate=True, use_objstms=True, **options)


def word_file(picture, more=""):
    body = word.p(word.r(LAW * 5)) + word.p(picture.replace('"x"', '"image1.png"')) + more
    return word.zipped(word.parts(body, {"image1.png": saved(page(CAP, 200, (60, 60, 540, 120)), "PNG")}))


def test_a_portfolios_files_join_the_matter(window, tmp_path):
    (tmp_path / "Room.pdf").write_bytes(portfolio({"Lease.pdf": pdf_of(LAW), "Fees.xlsx": b"1"}))
    window.add(tmp_path / "Room.pdf")
    files = window.finish()
    assert files.keys() == {"Room.pdf", "Lease.pdf", "Fees.xlsx"}
    assert "spreadsheet" in files["Fees.xlsx"].problem
    assert not window.show(files["Room.pdf"].id).document.unread
    assert window.show(files["Lease.pdf"].id).document.text == LAW
    window.review.intake.retry(files["Fees.xlsx"].id)
    window.add(tmp_path / "Room.pdf")
    assert window.finish().keys() == files.keys()


def test_the_command_line_copies_a_portfolios_files(tmp_path):
    (tmp_path / "Room.pdf").write_bytes(portfolio({"Lease.pdf": pdf_of(LAW)}))
    request = ExportRequest({}, copies=tmp_path / "out")
    export_paths([tmp_path / "Room.pdf"], request, Wishes(CLAUSE_MODEL), lambda *_: None)
    (copy,) = (tmp_path / "out").glob("Lease*.pdf")
    assert LAW in read_document(copy.read_bytes(), copy.name).text


def test_a_portfolio_is_marked_until_its_files_are_listed():
    assert read_document(portfolio({"Lease.pdf": b"1"}), "a.pdf").unread
    locked = portfolio({"Lease.pdf": b"1"}, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")
    document = read_document(locked, "a.pdf", "sesame")
    assert document.unread and not document.inner_files


def test_a_portfolio_that_unpacks_past_the_limit_is_refused(monkeypatch):
    data = portfolio({"a.pdf": bytes(60_000), "b.pdf": bytes(60_000)})
    monkeypatch.setattr(limits, "FILE_BYTES", 100_000)
    with pytest.raises(Unreadable, match="larger than the limit"):
        unpack_portfolio(data)


def test_a_picture_of_text_in_a_word_file_is_read_as_a_file_of_its_own(window, tmp_path):
    (tmp_path / "Lease.docx").write_bytes(word_file(word.picture(480, 60)))
    window.add(tmp_path / "Lease.docx")
    files = window.finish()
    assert window.show(files["Lease.docx, image1.png"].id).document.text == CAP
    assert window.show(files["Lease.docx"].id).document.unread


@pytest.mark.parametrize(
    ("picture", "more"),
    [
        (word.picture(90, 30), ""),
        (word.picture(480, 60).replace("</a:graphic>", '<a:srcRect b="50000"/></a:graphic>'), ""),
        (word.picture(480, 60), word.p('<w:r><w:pict><v:rect fillcolor="black"/></w:pict></w:r>')),
    ],
    ids=["signature", "cropped", "covered"],
)
def test_a_small_or_partly_hidden_picture_is_not_listed(picture, more):
    assert read_document(word_file(picture, more), "a.docx").inner_files == ()
