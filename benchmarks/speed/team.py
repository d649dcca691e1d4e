"""Sending 200 of 2,000 contracts to a colleague, and merging their work back.

python -m benchmarks.speed.team [MATTER]

Each original is half a megabyte that does not compress. The colleague decides every clause that the default
setting lists, and the sender has meanwhile decided some in one contract in ten.
See made_matter.py for the matter.
"""

import hashlib
import os
import random
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.made_matter import made_matter
from reviewer.answers.playbook import general_playbook
from reviewer.app.team import receiving, sending
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.matter import edits
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.matter import Matter
from reviewer.matter.team.exchange import Incoming, MergeResult
from reviewer.matter.team.share_file import ShareReader

SENT, ORIGINAL_BYTES, LIMIT = 200, 500_000, 10
PASSWORD = "a password"


def give_originals(path: Path, folder: Path) -> dict[int, FileInfo]:
    """Writes originals for the first contracts, which are made with none, and files them by their hashes."""
    abouts, chance = {}, random.Random(0)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DROP TRIGGER history_is_not_rewritten")
        find = "SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE c.name = 'document'"
        tables = [name for (name,) in database.execute(find)]
        for file_id, old in database.execute(
            "SELECT id, document FROM files WHERE id <= ?", (SENT,)
        ).fetchall():
            (original := folder / f"{file_id}.pdf").write_bytes(data := chance.randbytes(ORIGINAL_BYTES))
            hashes = hashlib.sha256(data).hexdigest(), old
            database.execute("UPDATE documents SET hash = ? WHERE hash = ?", hashes)
            for table in tables:
                database.execute(f"UPDATE {table} SET document = ? WHERE document = ?", hashes)
            abouts[file_id] = FileInfo(original.name, str(original))
    return abouts


def merge(matter: Matter, path: Path) -> MergeResult:
    with closing(ShareReader(path, PASSWORD)) as reader:
        new = [each for each in reader.manifest.contracts if each.text is not None]
        with receiving.originals_saved(matter.path, new, reader, lambda: None) as files:
            incoming = Incoming(path.name, reader.manifest, reader.part, files)
            return receiving.merge_into(matter, incoming, lambda: None)


def decide_all(matter: Matter, file_id: int, state: str, every: int = 1) -> int:
    reviewed, playbook = matter.load(file_id), general_playbook()
    listed = (
        x for x in reviewed.highlights if x.level <= DEFAULT_RECALL and playbook.needs_decision(x.clause)
    )
    if keys := [each.key for each in listed][::every]:
        matter.edit(file_id, lambda now: edits.decide(now, keys, state))
    return len(keys)


def main() -> None:
    seconds = {}

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        began, processor = time.perf_counter(), time.process_time()
        yield
        seconds[name] = time.process_time() - processor
        print(
            f"{name:24}{seconds[name]:6.1f} s of processor time, {time.perf_counter() - began:.1f} s in all"
        )

    def send(matter: Matter, request: sending.SendRequest) -> Path:
        result = sending.send(lambda action: action(matter), request, lambda *_: None)
        assert (result.contracts, result.notes) == (SENT, ())
        return result.path

    with TemporaryDirectory() as scratch:
        os.environ["REVIEWER_HOME"] = scratch
        folder = Path(scratch)
        path = Path(shutil.copy(sys.argv[1] if sys.argv[1:] else made_matter(), folder / "lead.reviewer"))
        abouts = give_originals(path, folder)
        request = sending.SendRequest(folder / "out", "Colleague", list(abouts), PASSWORD)
        with closing(Matter(path)) as lead:
            lead.file_list.relink(abouts)
            with timed("Send"):
                out = send(lead, request)
            with closing(Matter(receiving.matter_for_share(out, PASSWORD, None))) as colleague:
                with timed("Open the share"):
                    merge(colleague, out)
                decided = sum(decide_all(colleague, each, "accepted") for each in list(colleague.files))
                with timed("Send the work back"):
                    back = send(colleague, replace(request, target=folder / "back", recipient=""))
            for file_id in range(1, SENT, 10):
                decide_all(lead, file_id, "flagged", every=5)
            with timed("Merge"):
                result = merge(lead, back)
            with timed("Merge again"):
                assert not merge(lead, back).changed
            sizes = f"{out.stat().st_size / 1e6:.0f} MB out, {back.stat().st_size / 1e6:.1f} MB back"
            print(
                f"{decided:,} decisions in {len(result.changed)} of {len(lead.files):,} contracts. {sizes}."
            )
    if max(seconds["Send"], seconds["Merge"]) > LIMIT:
        raise SystemExit(f"Sending or merging took over {LIMIT} s.")


if __name__ == "__main__":
    main()
