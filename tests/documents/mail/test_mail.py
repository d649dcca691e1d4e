import io
import struct
import zipfile

import docx
import pytest

from reviewer.app.scanning.batch import read_file
from reviewer.documents.errors import Unreadable
from reviewer.documents.read import read_document
from reviewer.documents.sources import Skipped, Source, find_sources
from reviewer.export.copies.annotated_copy import OriginalFile, internal_copy
from tests.documents.mail.building import compound_file, eml, msg_storage

CAP = "The Supplier’s total liability shall not exceed €5,000."
SUBJECT, BODY, RTF, HTML = 0x37, 0x1000, 0x1009, 0x1013


def png(width, height):
    return b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", width, height)


def read(message):
    return read_document(message.as_bytes(), "a.eml")


def listed(folder, name, data):
    """Each file's place, with its bytes or the reason that it was skipped."""
    (folder / name).write_bytes(data)
    return {
        each.source.member if isinstance(each, Skipped) else each.member: (
            each.reason if isinstance(each, Skipped) else Source.parse(str(each)).read_bytes()
        )
        for each in find_sources([folder / name])
    }


def test_an_email_is_read_with_its_heading(tmp_path):
    message = eml(f"{CAP}\n\nIf a <b> is typed, it stays.", [("Lease.pdf", b"1")])
    (tmp_path / "a.eml").write_bytes(message.as_bytes())
    document = read_file(tmp_path / "a.eml", None)
    assert document.text == (
        f"Supply terms\n\nFrom: Zoë Park <zoe@acme.example>\n\n{CAP}\n\nIf a <b> is typed, it stays."
    )
    assert [each.text for each in document.asides] == ["Attachments: Lease.pdf"]
    assert not (document.unread or document.warnings)


def test_attachments_are_files_of_their_own_however_they_are_nested(tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("Annex.txt", "3")
    forwarded = eml(CAP, [("Room.zip", packed.getvalue())], subject="Signed")
    attached = [("A.pdf", b"1"), ("A.pdf", b"2"), ("x//Société.txt", b"4"), ("Fees.xlsx", b"5")]
    found = listed(tmp_path, "a.eml", eml(attached=[*attached, (None, forwarded)]).as_bytes())
    assert (found["A.pdf",], found["2/A.pdf",], found["x--Société.txt",]) == (b"1", b"2", b"4")
    assert "spreadsheet" in found["Fees.xlsx",]
    assert CAP in read_document(found["Signed.eml",], "Signed.eml").text
    assert found["Signed.eml", "Room.zip", "Annex.txt"] == b"3"
    assert len(found) == 7


def test_an_attachment_past_the_limit_of_nesting_is_named(tmp_path):
    message = eml(attached=[("Deep.pdf", b"1")])
    for _ in range(3):
        message = eml(attached=[("a.eml", message)])
    assert "only 3 deep" in listed(tmp_path, "a.eml", message.as_bytes())[*["a.eml"] * 3, "Deep.pdf"]


def test_logos_are_no_alarm_and_a_pasted_picture_is_listed(tmp_path):
    html = f'<p>{CAP}</p><img src="cid:a"><img src="cid:b"><img src="https://x.example/t" width=1 height=1>'
    message = eml("plain", [("logo.png", png(200, 60), "a"), ("clause.png", png(900, 80), "b")], html)
    document = read(message)
    assert document.text.endswith(CAP) and "plain" not in document.text
    assert not (document.unread or document.warnings)
    assert listed(tmp_path, "a.eml", message.as_bytes()).keys() == {(), ("clause.png",)}


@pytest.mark.parametrize("source", ["https://x.example/page.png", "cid:missing"])
def test_a_large_picture_that_is_not_in_the_email_marks_it(source):
    assert read(eml(html=f'<p>{CAP * 9}</p><img src="{source}" width="600" height="800">')).unread


def test_words_after_an_attachment_are_read():
    message = eml("Before.", [("A.pdf", b"1")])
    message.add_attachment(CAP, disposition="inline")
    assert read(message).text.endswith(f"Before.\n\n{CAP}")


def test_an_email_that_is_cut_short_is_marked():
    assert read_document(eml(CAP, [("A.pdf", bytes(900))]).as_bytes()[:-500], "a.eml").unread


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"From: a\nContent-Type: application/pkcs7-mime\n\nAAAA", "encrypted"), (b"\0\1\2", "damaged")],
)
def test_an_email_that_cannot_be_read_says_why(tmp_path, data, cause):
    assert cause in listed(tmp_path, "a.eml", data)[()]
    with pytest.raises(Unreadable, match=cause):
        read_document(data, "a.eml")


def test_an_outlook_message_gives_its_words_attachments_and_copy(tmp_path):
    inner = msg_storage({SUBJECT: "Société", 0xE04: "Park, Zoë; Lee", BODY: CAP}, [("B.pdf", b"2")], 24)
    attached = [("A.pdf", b"1"), ("Earlier", inner), ("Linked.docx", None)]
    data = compound_file(msg_storage({SUBJECT: "Terms", BODY: f"Dear Zoë,\r\n\r\n{CAP}"}, attached))
    document = read_document(data, "a.MSG")
    assert document.text == f"Terms\n\nDear Zoë,\n\n{CAP}" and not document.unread
    found = listed(tmp_path, "a.msg", data)
    assert (found["A.pdf",], found["Earlier.eml", "B.pdf"]) == (b"1", b"2")
    assert "only a link" in found["Linked.docx",]
    text = read_document(found["Earlier.eml",], "Earlier.eml").text
    assert text == f"Société\n\nTo: Park, Zoë; Lee\n\n{CAP}"
    assert listed(tmp_path, "again.msg", data) == found  # Or a matter would take it for a new draft.
    copy = internal_copy(OriginalFile("a.msg", data), document, [], [])
    assert CAP in [each.text for each in docx.Document(io.BytesIO(copy.data)).paragraphs]


def test_an_outlook_message_in_html_or_only_in_rich_text():
    html = compound_file(msg_storage({HTML: b"<p>One</p><p>Two</p>", BODY: "plain"}))
    assert read_document(html, "a.msg").text == "One\n\nTwo"
    assert read_document(compound_file(msg_storage({SUBJECT: "Terms", RTF: b"LZFu"})), "a.msg").unread
