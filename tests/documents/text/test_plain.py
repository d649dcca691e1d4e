import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer.documents.errors import Unreadable
from reviewer.documents.text.plain import read_plain

TEXT = "  1. Société’s “Fee” is €5 –\n  not £4.\n \n\n2. See § 1.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_files_as_notepad_saves_them(encoding, ending):
    assert read_plain(TEXT.replace("\n", ending).encode(encoding)).text == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_far_into_the_file(encoding):
    text = "The Supplier shall deliver. " * 20_000 + "Café"
    assert read_plain(text.encode(encoding)).text == text


def test_no_break_spaces_are_spaces():
    assert read_plain("30\xa0days, 5\u202f%".encode()).text == "30 days, 5 %"


def test_paragraphs_keep_their_lines():
    blocks = read_plain(TEXT.encode()).blocks
    assert [TEXT[x.start : x.end] for x in blocks] == [
        "  1. Société’s “Fee” is €5 –\n  not £4.",
        "2. See § 1.",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"\xef\xbb\xbf \r\n", "empty"), (bytes(range(256)) * 4, "not a text")],
)
def test_what_is_not_text(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_plain(data)


@given(st.binary() | st.text().map(str.encode))
def test_any_bytes_give_a_document_or_a_named_error(data):
    with contextlib.suppress(Unreadable):
        document = read_plain(data)
        assert [
            word for x in document.blocks for word in document.text[x.start : x.end].split()
        ] == document.text.split()


PROSE = "The Supplier shall deliver the goods to the Customer within thirty days of each order.\n" * 8


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1250", "Zakłady Mięsne"),
        ("cp1250", "Dvořák s.r.o."),
        ("cp1250", "Győr Kft."),
        ("cp1251", "ООО Ромашка"),
        ("cp1253", "Αθήνα Εταιρεία"),
        ("cp1254", "Yıldız Şirketi"),
        ("gb18030", "北京科技有限公司"),
        ("cp932", "株式会社トヨタ"),
    ],
)
def test_another_code_page_is_refused_with_the_cause(encoding, name):
    with pytest.raises(Unreadable, match=r"code page.* line 9 .*UTF-8"):
        read_plain(f"{PROSE}Signed for {name}".encode(encoding))


def test_western_letters_and_signs_are_not_taken_for_another_code_page():
    text = PROSE + "Société créée, Größe, São João Soluções, Ørsted Næstved, ¿Señor?, 5 m³, US$/£5, ½ © ×××"
    assert read_plain(text.encode("cp1252")).text == text
