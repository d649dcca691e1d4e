"""Each refusal comes from a process that has little memory and little processor time."""

import subprocess
import sys
import zipfile
import zlib
from contextlib import closing
from dataclasses import replace

import pymupdf
import pytest

from reviewer.app.background.child_process import READING, ChildProcess
from reviewer.documents import limits
from reviewer.documents.errors import Unreadable
from reviewer.documents.read import read_document
from tests.documents.pdf.building import contract
from tests.documents.test_sources import archive

CAPPED = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_DATA, (400_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from reviewer.documents.errors import Unreadable
from reviewer.documents.read import read_document
from reviewer.documents.sources import Skipped, find_sources
for source in find_sources(sys.argv[1:]):
    try:
        if isinstance(source, Skipped):
            print(source.reason)
        else:
            print(read_document(source.read_bytes(), source.name).warnings)
    except Unreadable as error:
        print(error)
"""


def outcome(path):
    pytest.importorskip("resource")
    return subprocess.run(
        [sys.executable, "-c", CAPPED, path], check=True, capture_output=True, text=True
    ).stdout


def many_pages(count):
    kids = b"".join(b"%d 0 R " % (n + 3) for n in range(count))
    pages = b"".join(b"%d 0 obj<</Type/Page/Parent 2 0 R>>endobj\n" % (n + 3) for n in range(count))
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/MediaBox[0 0 612 792]/Count %d/Kids[%s]>>endobj\n%s"
        b"trailer<</Root 1 0 R>>\n%%%%EOF"
    ) % (count, kids, pages)


def test_a_huge_file(tmp_path):
    with (tmp_path / "a.pdf").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert "limit of 500 MB" in outcome(tmp_path)


def test_too_many_pages(tmp_path):
    (tmp_path / "a.pdf").write_bytes(many_pages(200_000))
    assert "200,000 pages, and the limit is 5,000" in outcome(tmp_path)


def test_as_many_pages_as_are_allowed():
    assert len(read_document(many_pages(limits.PAGES), "a.pdf").pages) == limits.PAGES >= 3000


@pytest.mark.spawned
def test_a_page_that_unpacks_to_gigabytes(tmp_path):
    pdf = contract(["Terms"])
    packer = zlib.compressobj(1)
    piece = packer.compress(b"BT /helv 1 Tf 9 9 Td (terms and conditions) Tj ET\n" * 200_000)
    piece += packer.flush(zlib.Z_FULL_FLUSH)
    stream = pdf[0].get_contents()[0]
    pdf.update_stream(stream, piece + piece[2:] * 200, compress=False)
    pdf.xref_set_key(stream, "Filter", "/FlateDecode")
    pdf.save(tmp_path / "a.pdf")
    assert "Page 1 could not be read" in outcome(tmp_path)
    # Few systems cap memory, so the parent watches it.
    with (
        closing(ChildProcess(replace(READING, memory=300 * limits.MB))) as child,
        pytest.raises(Unreadable, match="limit of 300 MB"),
    ):
        child.call(read_document, pdf.tobytes(), "a.pdf")


def test_a_page_the_size_of_a_field(tmp_path):
    pdf = pymupdf.open()
    pdf.new_page(width=200_000, height=200_000).draw_circle((9000, 9000), 5000)
    pdf.save(tmp_path / "a.pdf")
    assert outcome(tmp_path).startswith("('Page 1 could not be read. Check it by eye.',)")


@pytest.mark.parametrize(("listed", "cause"), [(2**32 - 2, "limit of 500 MB"), (100, "damaged")])
def test_an_archive_that_unpacks_to_more_than_it_should(tmp_path, listed, cause):
    data = bytearray(archive({"a.pdf": bytes(5_000_000)}))
    place = data.index(b"PK\1\2") + 24
    data[place : place + 4] = listed.to_bytes(4, "little")
    (tmp_path / "a.zip").write_bytes(data)
    assert cause in outcome(tmp_path)


def test_archives_within_archives(tmp_path):
    data = b"terms"
    for _ in range(30):
        data = archive({"a.zip": data})
    (tmp_path / "a.zip").write_bytes(data)
    assert "only 3 deep" in outcome(tmp_path)


def test_an_archive_of_too_many_files(tmp_path):
    files = dict.fromkeys((f"{n}.pdf" for n in range(limits.ARCHIVE_FILES + 1)), b"")
    (tmp_path / "a.zip").write_bytes(archive(files, zipfile.ZIP_STORED))
    assert outcome(tmp_path).count("limit of 50,000 files") == 1
