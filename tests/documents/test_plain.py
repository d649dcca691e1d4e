import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer.documents.errors import Unreadable
from reviewer.documents.plain import read_plain

TEXT = "  1. Société’s “Fee” is €5 –\n  not £4.\n \n\n2. See § 1.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_files_as_notepad_saves_them(encoding, ending):
    assert read_plain(TEXT.replace("\n", ending).encode(encoding)).text == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_far_into_the_file(encoding):
    text = "The Supplier shall deliver. " * 20_000 + "Café"
    assert read_plain(text.encode(encoding)).text == text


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
