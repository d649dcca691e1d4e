import io
import os
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer.documents.archives import Archive
from reviewer.documents.errors import Unreadable
from reviewer.documents.sources import Skipped, Source, find_sources


def archive(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as zipped:
        for name, content in files.items():
            zipped.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def found(*paths):
    """Each name, with the file's bytes or the reason that it was skipped."""
    return [
        (one.name, one.reason if isinstance(one, Skipped) else one.read_bytes())
        for one in find_sources(paths)
    ]


def test_folders_and_archives_are_opened_to_any_reasonable_depth(tmp_path):
    inner = archive({"Договор.docx": b"4", "__MACOSX/._a.pdf": b"", "empty/": b""})
    lay_out(
        tmp_path,
        {
            "A.PDF": b"1",
            "b/c/契約書.docx": b"2",
            "b/Room.ZIP": archive({"x\\y.txt": b"3", "z/inner.zip": inner}),
            "Lease v2.1": b"%PDF-5",
            **dict.fromkeys(["~$A.docx", ".DS_Store", "b/Thumbs.db", ".~lock.a.odt#"], b""),
        },
    )
    assert found(tmp_path) == [
        ("A.PDF", b"1"),
        ("契約書.docx", b"2"),
        ("y.txt", b"3"),
        ("Договор.docx", b"4"),
        ("Lease v2.1", b"%PDF-5"),
    ]
    for source in find_sources([tmp_path]):
        assert Source.parse(str(source)) == source


def test_every_other_file_is_listed_with_its_reason(tmp_path):
    locked = bytearray(archive({"locked.pdf": b"1"}))
    locked[locked.index(b"PK\1\2") + 8] |= 1
    lay_out(
        tmp_path,
        {
            "fees.xlsx": archive({"a": b""}),
            "page.heic": b"\xff\xd8",
            "Acme.reviewer": b"%PDF-1.7\n",
            "broken.zip": b"PK\3\4",
            "empty.zip": archive({}),
            "1.zip": bytes(locked),
            "2.zip": archive({"odd.pdf": b"1"}, zipfile.ZIP_BZIP2),
        },
    )
    reasons = dict(found(tmp_path, tmp_path / "gone.pdf", tmp_path / "~$open.docx"))
    causes = {
        "fees.xlsx": "spreadsheet",
        "page.heic": "picture",
        "Acme.reviewer": "matter",
        "broken.zip": "damaged",
        "empty.zip": "empty",
        "locked.pdf": "password",
        "odd.pdf": "unusual",
        "gone.pdf": "not found",
        "~$open.docx": "lock file",
    }
    assert reasons.keys() == causes.keys()
    assert all(cause in reasons[name] for name, cause in causes.items())


def test_names_in_an_archive_made_on_a_mac(tmp_path):
    name = "Société.pdf".encode()
    lay_out(tmp_path, {"a.zip": archive({"x" * len(name): b"1"}).replace(b"x" * len(name), name)})
    assert found(tmp_path) == [("Société.pdf", b"1")]


def test_two_files_of_one_name_in_an_archive_are_both_read(tmp_path):
    lay_out(tmp_path, {"a.zip": archive({"one.pdf": b"1", "two.pdf": b"2"}).replace(b"two.pdf", b"one.pdf")})
    assert sorted(found(tmp_path)) == [("one.pdf", b"1"), ("one.pdf", b"2")]


def test_a_changed_or_missing_archive_is_noticed(tmp_path):
    lay_out(tmp_path, {"a.zip": archive({"a.pdf": b"old"})})
    [source] = find_sources([tmp_path])
    lay_out(tmp_path, {"a.zip": archive({"a.pdf": b"newer"})})
    assert source.read_bytes() == b"newer"
    source.path.unlink()
    with pytest.raises(Unreadable, match="not found"):
        source.read_bytes()


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_a_loop_of_links_ends_and_a_pipe_is_not_opened(tmp_path):
    lay_out(tmp_path, {"a/b.pdf": b"1"})
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    (tmp_path / "self.pdf").symlink_to(tmp_path / "self.pdf")
    os.mkfifo(tmp_path / "pipe.pdf")
    files = dict(found(tmp_path))
    assert files.keys() == {"b.pdf", "pipe.pdf", "self.pdf"}
    assert "not an ordinary file" in files["pipe.pdf"]
    assert "could not be opened" in files["self.pdf"]


def test_a_folder_that_may_not_be_read_is_listed(tmp_path, monkeypatch):
    lay_out(tmp_path, {"private/a.pdf": b"1", "z.pdf": b"2"})
    listing = Path.iterdir

    def iterdir(path):  # Permissions would not stop an administrator.
        if path.name == "private":
            raise PermissionError
        return listing(path)

    monkeypatch.setattr(Path, "iterdir", iterdir)
    (name, reason), readable = found(tmp_path)
    assert (name, "permission" in reason, readable) == ("private", True, ("z.pdf", b"2"))


@given(st.lists(st.tuples(st.integers(0, 1000), st.integers(0, 255)), min_size=1, max_size=5))
def test_a_mutated_archive_gives_its_file_or_a_named_error(changes):
    data = bytearray(archive({"é.pdf": b"terms " * 20}))
    for place, byte in changes:
        data[place % len(data)] = byte
    with suppress(Unreadable):
        opened = Archive(bytes(data))
        assert all(opened.read(name) in (b"terms " * 20, b"") for name in opened.entries)
