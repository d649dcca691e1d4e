import json
import zipfile
import zlib
from contextlib import closing, suppress
from dataclasses import replace

import pytest

from reviewer.answers.playbook import Playbook
from reviewer.documents.errors import PasswordNeeded
from reviewer.errors import UserError
from reviewer.matter import edits, setup
from reviewer.matter.storage.encryption import RecordCipher
from reviewer.matter.team import share_file
from reviewer.matter.team.people import assign
from reviewer.matter.team.received_originals import originals_folder
from reviewer.matter.team.share_file import ShareReader, writing_share
from reviewer.matter.team.share_info import ShareInfo
from tests.matter.samples import correct, decide, do, found
from tests.matter.team.copies import add_original, merge, open_share, send, state

CAP = "Cap On Liability"


def contents(path):
    """Returns the file's bytes with every layer of compression in it undone."""
    seen = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        for data in map(archive.read, archive.namelist()):
            with suppress(zlib.error):
                while True:
                    seen += (data := zlib.decompress(data[6:] if data.startswith(b"RVDOC") else data))
    return seen


def rewrite(path, change_part=lambda data: data, change_manifest=lambda manifest: manifest):
    with closing(ShareReader(path)) as reader:
        parts, manifest = list(map(reader.part, range(len(reader.manifest.checksums)))), reader.manifest
    with writing_share(path) as writer:
        for each in parts:
            writer.add(change_part(each))
        writer.finish(change_manifest(manifest))


def test_a_share_holds_its_contracts_and_nothing_else_of_the_matter(lead, tmp_path):
    other = add_original(lead, "wombat.txt", "Numbat terms")
    do(lead, other, edits.set_note, found(lead, other, CAP).key, "Dingo note")
    decide(lead, 1, CAP)
    for words in ("Deleted bilby note", "Present note"):
        do(lead, 1, edits.set_note, found(lead, 1, CAP).key, words)
    for name in ("Possum rules", "Heron rules"):
        lead.arrange(lambda now, name=name: setup.save_playbook(now, Playbook(name, types={CAP: ""})))
    lead.arrange(lambda now: assign(now, [other], "Kookaburra"))
    lead.arrange(lambda now: setup.link_files(now, {other: setup.FamilyLink(1, "amendment")}))
    path = send(lead, tmp_path / "out", "Bob", [1]).path
    sent = contents(path)
    assert all(each in sent for each in (b"zebrafish", b"Present note", b"original of supply.txt"))
    secrets = "wombat", "Numbat", "Dingo", "bilby", "Possum", "Kookaburra", lead.file(other).document
    assert [each for each in (*secrets, tmp_path.name) if each.encode() in sent] == []
    with closing(open_share(path)) as bob:
        assert (state(bob), bob.file(1).state, bob.setup.playbook.name) == (
            state(lead),
            "scanned",
            "Heron rules",
        )
        assert bob.step_labels() == (None, None)
        bob.remove(1)
        assert not any(originals_folder(bob.path).iterdir())


def test_a_password_hides_everything(lead, tmp_path):
    path = send(lead, tmp_path / "out", "Robert", [1], "sesame").path
    assert not any(each in contents(path) for each in (b"zebrafish", b"supply", b"Heron", b"Robert"))
    for wrong in ("", "Sesame"):
        with pytest.raises(PasswordNeeded):
            ShareReader(path, wrong)
    with closing(open_share(path, "sesame")) as bob:
        assert bob.file(1).state == "scanned"


def test_a_protected_contract_stays_protected_there_and_back(lead, reopen, tmp_path):
    secret = add_original(lead, "secret.txt", password="pw")
    decide(lead, secret, CAP)
    out = send(lead, tmp_path / "out", "Bob", [secret]).path
    with closing(open_share(out)) as bob:
        assert bob.file(1).state == "locked"
        bob.unlock(1, "pw")
        assert (bob.file(1).state, state(bob)) == ("scanned", state(lead, secret))
        do(bob, 1, edits.set_note, found(bob, 1, CAP).key, "Echidna")
        back = send(bob, tmp_path / "back").path
    for data in (contents(out), contents(back), bob.path.read_bytes()):
        assert not any(each in data for each in (b"zebrafish", b"Echidna", CAP.encode()))
    lead = reopen()
    assert "locked" in merge(lead, back).left_out[0][1]
    lead.unlock(secret, "pw")
    merge(lead, back)
    assert (found(lead, secret, CAP).state, found(lead, secret, CAP).note) == ("accepted", "Echidna")


def test_a_name_in_a_share_is_never_a_path(lead, tmp_path, home):
    path = send(lead, tmp_path / "out", "../Bob", [1]).path
    renamed = lambda m: replace(m, contracts=(replace(m.contracts[0], files=((1, "../../../x.txt"),)),))  # noqa: E731
    rewrite(path, change_manifest=renamed)
    with closing(open_share(path)) as bob:
        [saved] = home.rglob("*.txt")
        assert saved.is_relative_to(originals_folder(bob.path))
    assert not list(home.parent.glob("x.txt"))


@pytest.mark.parametrize(
    ("old", "new"),
    [('"accepted"', '"approved"'), ('"note":""', '"note":7'), ("2027-01-04T", "soon"), ("{", "[")],
)
def test_malformed_work_is_refused_and_changes_nothing(lead, tmp_path, old, new):
    def spoil(data):
        return RecordCipher().close(zlib.decompress(data).replace(old.encode(), new.encode()))

    with closing(open_share(send(lead, tmp_path / "out", "Bob", [1]).path)) as bob:
        decide(bob, 1, CAP)
        rewrite(back := send(bob, tmp_path / "back").path, spoil)
    with pytest.raises(UserError, match="is damaged"):
        merge(lead, back)
    assert (state(lead), lead.entry_numbers()) == (({}, {}), [])


def test_a_cut_newer_or_oversized_file_is_refused(lead, tmp_path, monkeypatch):
    path = send(lead, tmp_path / "out", "Bob", [1]).path
    whole = path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(share_file, "MOST_BYTES", 100)
        with pytest.raises(UserError, match="over the limit"):
            ShareReader(path)
    path.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(UserError, match="is damaged"):
        ShareReader(path)
    for header, message in (
        ({"format": share_file.FORMAT + 1}, "newer version"),
        ({"format": 1, "lock": json.dumps({"salt": "00", "check": "00", "cost": 2**30})}, "is damaged"),
    ):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("reviewer-share.json", json.dumps(header))
        with pytest.raises(UserError, match=message):
            ShareReader(path)


def test_a_received_scan_is_kept_until_there_is_a_model_here_that_it_lacks():
    share = ShareInfo("", "", "", "", scans=(("shipped+taught", "tagger"),))
    assert share.keeps_scan(("shipped+taught", "tagger"), ("shipped", "tagger"))
    assert not share.keeps_scan(("shipped+taught", "tagger"), ("shipped+mine", "tagger"))


@pytest.mark.parametrize("record", ["text", "scan", "proposals", "decisions", "conclusions", "work"])
def test_a_protected_contract_with_a_bad_record_stays_locked_and_harms_nothing(lead, tmp_path, record):
    secret = add_original(lead, "secret.txt", password="pw")
    decide(lead, secret, CAP)
    correct(lead, secret, "governing_law", "France")
    path, cipher = send(lead, tmp_path / "out", "Bob", [1, secret]).path, lead.stored(secret).cipher
    with closing(ShareReader(path)) as reader:
        good = reader.part(getattr(reader.manifest.contracts[1], record))
    if record == "decisions":
        [(key, body)] = json.loads(good).items()
        bad = json.dumps({key: cipher.pack(cipher.unpack(bytes.fromhex(body)) | {"note": 7}).hex()}).encode()
    elif record in ("conclusions", "work"):
        bad = cipher.close(cipher.open(good).replace(b"2027-01-04T", b"soon"))
    else:
        bad = cipher.pack({"unknown": 1})
    rewrite(path, lambda data: bad if data == good else data)
    with closing(open_share(path)) as bob:
        with pytest.raises(UserError, match=r"secret\.txt is damaged.*Remove it"):
            bob.unlock(2, "pw")
        decide(bob, 1, CAP)
        assert [file.state for file in bob.files.values()] == ["scanned", "locked"]
        bob.remove(2)
        merge(bob, send(lead, tmp_path / "again", "Bob", [secret]).path)
        bob.unlock(again := max(bob.files), "pw")
        assert state(bob, again) == state(lead, secret)
