"""Nothing leaves the machine, and contracts' words go only where they are sent."""

import os
import shutil
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from email.message import EmailMessage
from functools import partial
from pathlib import Path

import pymupdf
import pytest

from reviewer.documents.convert import find_libreoffice
from tests.app.test_inner_files import portfolio
from tests.documents.mail.building import compound_file, eml, msg_storage
from tests.documents.pdf.building import LAW, contract
from tests.documents.test_convert import linked_rtf
from tests.documents.test_pictures import page, saved
from tests.documents.word import building as word
from tests.shipping import jobs
from tests.shipping.watching import Watcher
from tests.training.tiny import tiny_base

ROOT = Path(__file__).parents[2]
SYSTEMS_OWN = {"dev", "proc", "__pycache__", "fontconfig", "libuuid", "uno_packages"}  # Devices and caches.

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not (shutil.which("strace") or os.environ.get("CI")), reason="it needs strace"
)


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.setblocking(False)
        yield listening


@pytest.fixture
def watcher(tmp_path):
    """With a new user's home, and none of the switches that this process has set on the libraries."""
    places = {"HOME": tmp_path / "home", "TMPDIR": tmp_path / "temporary", "DAY": tmp_path / "work"}
    for folder in places.values():
        folder.mkdir()
    kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    quick = {"QT_QPA_PLATFORM": "offscreen", "OMP_NUM_THREADS": "1", "LANG": "C.UTF-8"}
    return Watcher(tmp_path, kept | quick | {name: str(folder) for name, folder in places.items()})


def with_outside_links(parts, address):
    outside = "".join(
        f'<Relationship Id="{kind}" Target="{address}/{kind}" TargetMode="External" '
        f'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"/>'
        for kind in ("attachedTemplate", "image", "hyperlink", "subDocument")
    )
    [links] = [name for name in parts if name.endswith("document.xml.rels")]
    return word.zipped(
        parts | {links: parts[links].replace("</Relationships>", f"{outside}</Relationships>")}
    )


def write_linked(folder, address):
    """A contract of each kind that points at whatever its kind can."""
    pdf = contract([LAW])
    pdf[0].insert_link({"kind": pymupdf.LINK_URI, "from": pymupdf.Rect(72, 99, 300, 120), "uri": address})
    pdf.xref_set_key(pdf.pdf_catalog(), "OpenAction", f"<</S/URI/URI({address}/open)>>")
    pdf.save(folder / "Linked.pdf")

    fetching = word.field(f'INCLUDEPICTURE "{address}/a.png" \\d', word.r("Logo"))
    fetching += word.picture(90, 90).replace('r:embed="x"', 'r:link="image"')
    parts = word.parts(
        word.p(word.r(LAW)) + word.p(fetching) + word.p(word.r(f'&lt;img src="{address}"&gt;'))
    )
    (folder / "Linked.docx").write_bytes(with_outside_links(parts, address))

    if find_libreoffice():
        (folder / "Linked.rtf").write_bytes(linked_rtf(address).replace(b"terms", b"terms. " + LAW.encode()))


def write_received(folder, address):
    """E-mails, a web page, a picture, a portfolio and a Word file's picture, each linking to all it can."""
    folder.mkdir()
    html = (
        f'<!DOCTYPE html SYSTEM "{address}/a.dtd"><html><head><base href="{address}/">'
        f'<link rel="stylesheet" href="{address}/a.css"><meta http-equiv="refresh" content="0;url={address}">'
        f'<style>@import url({address}/b.css);</style><script src="{address}/a.js"></script></head>'
        f'<body background="{address}/a.gif"><p>{LAW}</p><img src="{address}/a.png" width="1" height="1">'
        f'<iframe src="{address}/frame"></iframe><object data="{address}/a.pdf"></object></body></html>'
    )
    (folder / "Page.html").write_text(html, encoding="utf-8")

    message = eml(LAW, html=html, attached=[("Attached.html", html.encode() + b" ")])
    message["Disposition-Notification-To"] = message["Content-Location"] = address
    (outside := EmailMessage())["Content-Type"] = (
        f'message/external-body; access-type=URL; URL="{address}/a.pdf"'
    )
    outside.set_payload([EmailMessage()])
    message.attach(outside)
    (folder / "Mail.eml").write_bytes(message.as_bytes())
    storage = msg_storage({0x37: "Terms", 0x1013: html.encode()})
    by_reference = msg_storage({0x3707: "Linked.docx", 0x370D: f"{address}/a.docx"}, offset=8)
    (folder / "Mail.msg").write_bytes(
        compound_file(storage | {"__attach_version1.0_#00000000": by_reference})
    )

    line, xmp = page(LAW, 150, (60, 60, 540, 120)), f'<!DOCTYPE x SYSTEM "{address}/x.dtd"><x/>'.encode()
    (folder / "Photo.jpg").write_bytes(saved(line, "JPEG", xmp=xmp))
    (folder / "Fax.tif").write_bytes(saved(line, "TIFF", tiffinfo={700: xmp}, dpi=(150, 150)))
    linked = (folder.with_name("contracts") / "Linked.pdf").read_bytes()
    (folder / "Portfolio.pdf").write_bytes(portfolio({"Inner.pdf": linked + b"\n"}))
    pasted = word.picture(480, 60).replace('r:embed="x"', 'r:embed="image1.png" r:link="image"')
    parts = word.parts(word.p(word.r(LAW * 5)) + word.p(pasted), {"image1.png": saved(line, "PNG")})
    (folder / "Pasted.docx").write_bytes(with_outside_links(parts, address))
    return folder


def test_the_watcher_sees_a_grandchild_look_up_a_name_connect_and_write(watcher, listener, tmp_path):
    port, file = listener.getsockname()[1], tmp_path / "Notiz é"
    child = f"import socket; socket.socket().connect(('localhost', {port})); open({str(file)!r}, 'w')"
    watcher.run(
        sys.executable, "-c", f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    )
    listener.accept()[0].close()
    assert any(f"htons({port})" in line for line in watcher.contacts)
    assert watcher.look_ups and file in watcher.written


def test_a_days_work_contacts_nobody_and_leaves_no_words_about(watcher, listener, tmp_path):
    work, home = tmp_path / "work", tmp_path / "home"
    contracts = jobs.write_contracts(work / "contracts")
    write_linked(contracts, address := f"http://127.0.0.1:{listener.getsockname()[1]}")
    received = write_received(work / "received", address)
    tiny_base(work / "base")
    run = partial(watcher.run, sys.executable, "-m", "reviewer")
    pytest_itself = (sys.executable, "-m", "pytest", "-sq", "-pno:cacheprovider", f"--basetemp={work}/window")
    with ThreadPoolExecutor(1) as beside:
        window = beside.submit(watcher.run, *pytest_itself, ROOT / "tests/shipping/window_day.py")
        jobs.review(run, contracts, work)
        run("export", received, "--annotated", work / "Received", status=1)  # Links are listed as not read.
        assert len(list((work / "Received").glob("*.[pd]*"))) == 10
        for teach in (partial(jobs.teach_clauses, family="bert"), jobs.teach_tags):
            (folder := work / str(len(list(work.iterdir())))).mkdir()
            teach(run, folder, use=False)
    assert "1 passed" in window.result()

    assert len({line.split()[0] for line in watcher.calls}) > 10  # It did follow the children.
    assert watcher.contacts == [] and watcher.look_ups == []
    with pytest.raises(BlockingIOError):
        listener.accept()

    elsewhere = {path for path in watcher.written if not path.is_relative_to(tmp_path)}
    assert {path for path in elsewhere if not SYSTEMS_OWN & set(path.parts)} == set()
    assert [path for path in (tmp_path / "temporary").rglob("*") if path.is_file()] == []
    assert list(work.rglob(".reviewer-*")) == []
    logs = [watcher.said, window.result(), *(x.read_text("latin-1") for x in home.rglob("*") if x.is_file())]
    assert not [words for words in ("Delaware", "Quillon", "personal data") for log in logs if words in log]
