import http.server
import multiprocessing
import os
import subprocess
import sys
import tempfile
import threading
import time

import psutil
import pytest

from reviewer.documents import convert
from reviewer.documents.errors import Unreadable
from reviewer.documents.word.read import read_word
from tests.documents.word.building import zipped

needs_libreoffice = pytest.mark.skipif(
    convert.find_libreoffice() is None, reason="LibreOffice is not installed"
)


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "tëmp files"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def server():
    """A web server of the test's own: its address, and what it was asked for."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.requestline)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever, args=(0.05,)).start()
        yield f"http://127.0.0.1:{listening.server_port}", asked
        listening.shutdown()


def linked_rtf(address):
    fields = (f'INCLUDEPICTURE "{address}/a.png" \\\\d', f'INCLUDETEXT "{address}/a.txt"')
    body = "".join(rf"{{\field{{\*\fldinst {code}}}{{\fldrslt }}}}" for code in fields)
    return rf"{{\rtf1\ansi{{\*\template {address}/a.dot}}Caf\'e9 terms\par {body}}}".encode()


def linked_odt(address):
    oasis = "urn:oasis:names:tc:opendocument:xmlns"
    kind = "application/vnd.oasis.opendocument.text"
    content = f"""<office:document-content xmlns:office="{oasis}:office:1.0"
        xmlns:text="{oasis}:text:1.0"
        xmlns:draw="{oasis}:drawing:1.0"
        xmlns:xlink="http://www.w3.org/1999/xlink"><office:body><office:text>
        <text:p>Café terms<draw:frame><draw:image xlink:href="{address}/a.png"/></draw:frame></text:p>
        <text:section text:name="S">
        <text:section-source xlink:href="{address}/a.odt"/><text:p/></text:section>
        </office:text></office:body></office:document-content>"""
    manifest = f"""<m:manifest xmlns:m="{oasis}:manifest:1.0">
        <m:file-entry m:full-path="/" m:media-type="{kind}"/>
        <m:file-entry m:full-path="content.xml" m:media-type="text/xml"/></m:manifest>"""
    return zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": manifest}, 0)


@needs_libreoffice
@pytest.mark.parametrize(("suffix", "build"), [(".rtf", linked_rtf), (".odt", linked_odt)])
def test_converts_without_fetching_links_or_leaving_files(suffix, build, server, temporary):
    address, asked = server
    assert read_word(convert.convert_to_docx(build(address), suffix)).text.startswith("Café terms")
    assert asked == []
    assert list(temporary.iterdir()) == []


@needs_libreoffice
def test_a_picture_that_an_old_word_file_links_to_is_not_fetched(server, tmp_path, monkeypatch):
    address, asked = server
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (odt := tmp_path / "a.odt").write_bytes(linked_odt(address))
    unguarded = [convert.find_libreoffice(), f"-env:UserInstallation={tmp_path.as_uri()}", "--headless"]
    subprocess.run([*unguarded, "--convert-to", "doc", "--outdir", tmp_path, odt], check=True)
    doc = odt.with_suffix(".doc").read_bytes()
    assert f"{address}/a.png".encode("utf-16-le") in doc
    asked.clear()
    assert read_word(convert.convert_to_docx(doc, ".doc")).text.startswith("Café terms")
    assert asked == []


@needs_libreoffice
def test_cross_references_keep_their_words_and_deletions_stay_deleted():
    rtf = rb"{\rtf1 See {\field{\*\fldinst REF _Ref1 \\r \\h}{\fldrslt 4.3(b)}}."
    rtf += rb"\par{\deleted\revauthdel1\tab \tab }{\deleted\revauthdel1 Gone}\par}"
    assert read_word(convert.convert_to_docx(rtf, ".rtf")).text == "See 4.3(b)."


@needs_libreoffice
def test_a_damaged_file():
    with pytest.raises(Unreadable, match="damaged"):
        convert.convert_to_docx(b"\xd0\xcf\x11\xe0 and no more", ".doc")


def test_without_libreoffice_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setattr(convert, "find_libreoffice", lambda: None)
    with pytest.raises(Unreadable, match="save it as DOCX"):
        convert.convert_to_docx(b"", ".doc")


@pytest.fixture
def hanging(tmp_path):
    """A stand-in for LibreOffice that never finishes, and the file in which it names its child."""
    if sys.platform == "win32":
        pytest.skip("the stand-in is a shell script")
    program = tmp_path / "soffice"
    program.write_text(f"#!/bin/sh\nsleep 60 &\necho $! > '{tmp_path}/pid'\nwait\n")
    program.chmod(0o700)
    return tmp_path / "pid"


def wait_until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def has_ended(pid):
    try:
        return psutil.Process(int(pid.read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_hung_conversion_is_stopped(monkeypatch, hanging, temporary):
    monkeypatch.setenv("PATH", str(hanging.parent), prepend=os.pathsep)
    monkeypatch.setattr(convert, "SECONDS", 1)
    with pytest.raises(Unreadable, match="did not open"):
        convert.convert_to_docx(b"", ".doc")
    assert list(temporary.iterdir()) == []
    wait_until(lambda: has_ended(hanging))


def test_a_killed_reader_leaves_no_copy_of_the_contract(monkeypatch, hanging, temporary):
    monkeypatch.setenv("PATH", str(hanging.parent), prepend=os.pathsep)
    monkeypatch.setenv("TMPDIR", str(temporary))
    context = multiprocessing.get_context("spawn")
    reader = context.Process(target=convert.convert_to_docx, args=(b"secret", ".doc"), daemon=True)
    reader.start()
    wait_until(lambda: hanging.exists() and hanging.read_text())
    assert [copy.read_bytes() for copy in temporary.glob("*/*.doc")] == [b"secret"]
    reader.kill()
    reader.join()
    wait_until(lambda: has_ended(hanging) and not list(temporary.iterdir()))


def test_a_program_in_the_current_folder_is_never_taken_for_libreoffice(tmp_path, monkeypatch):
    name = "soffice.exe" if sys.platform == "win32" else "soffice"
    received, installed = tmp_path / "received", tmp_path / "installed"
    for program in (received / name, received / "soffice.bat", installed / name):
        program.parent.mkdir(exist_ok=True)
        program.touch(0o700)
    monkeypatch.chdir(received)
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", str(installed)]))
    assert convert.find_libreoffice() == str(installed / name)
