import pytest

from reviewer.documents.errors import Unreadable
from reviewer.documents.read import read_document
from tests.documents.pdf.building import CAP, contract
from tests.documents.word.building import p, parts, zipped


@pytest.mark.parametrize("name", ["a.pdf", "a.DOCX", "a.doc", "a.txt", "Lease v2.1", "a"])
def test_the_content_decides_the_reader(name):
    for kind, data in (("pdf", contract([CAP]).tobytes()), ("docx", zipped(parts(p(CAP))))):
        document = read_document(data, name)
        assert (document.kind, document.text) == (kind, CAP)


def test_a_pdf_may_follow_a_mail_header():
    assert (
        read_document(b"Content-Type: application/pdf\r\n\r\n" + contract([CAP]).tobytes(), "a.pdf").text
        == CAP
    )


def test_a_text_file_may_speak_of_pdf():
    text = "Reports shall be delivered as %PDF-1.7 files."
    assert read_document(text.encode(), "a.TXT").text == text


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.pdf", "empty"),
        (b"<html>Sign in</html>", "a.pdf", "named as a PDF but is not one"),
        (b"plain words", "a.docx", "named as a Word file but is not one"),
        (b"%PDF-1.7\nnothing more", "a.pdf", "damaged"),
        (b"\xff\xd8\xff\xe0", "a.JPG", "picture"),
        (b"\xd0\xcf\x11\xe0" + "__substg1.0_ WordDocument".encode("utf-16-le"), "a.msg", "damaged"),
        (b"\xd0\xcf\x11\xe0" + "__substg1.0_".encode("utf-16-le"), "a.pdf", "End its name with .msg"),
        (b"\0\1\2", "a.bin", "not a PDF, Word or text file"),
    ],
)
def test_what_cannot_be_read_says_why(data, name, cause):
    with pytest.raises(Unreadable, match=cause):
        read_document(data, name)


def test_progress_counts_pages():
    steps = []
    read_document(contract([CAP], [CAP]).tobytes(), "a.pdf", progress=lambda *step: steps.append(step))
    assert steps == [(0, 2), (1, 2), (2, 2)]


def test_a_pdf_with_nothing_on_it_does_not_look_read():
    import pymupdf

    with pymupdf.open() as pdf:
        pdf.new_page()
        document = read_document(pdf.tobytes(), "blank.pdf")
    assert document.unread and "every page seems to be blank" in document.warnings[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_web_page_is_read_as_a_browser_shows_it(encoding):
    page = f"<title>Terms</title><h1>Société’s terms</h1><script>run()</script><p>{CAP}"
    assert read_document(page.encode(encoding), "terms.HTM").text == f"Société’s terms\n\n{CAP}"
