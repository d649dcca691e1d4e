"""Whether one copy of a synced matter holds all the changes of another, whatever the clocks say."""

import json
import sqlite3
from pathlib import Path

from reviewer.matter.storage.database import open_read_only

Version = dict[str, int]  # How many changes it holds from each time that it was opened.

MERGED = "merged lineage"  # The setting that joins the versions of the copies that were merged into this one.
_SETTING = "SELECT value FROM settings WHERE name = ?"


def read(connection: sqlite3.Connection) -> Version:
    row = connection.execute(_SETTING, ("lineage",)).fetchone()
    return json.loads(row[0]) if row else {}


def advance(connection: sqlite3.Connection, session: str) -> None:
    version = read(connection)
    version[session] = version.get(session, 0) + 1
    connection.execute("REPLACE INTO settings VALUES ('lineage', ?)", (json.dumps(version),))


def includes(whole: Version, part: Version) -> bool:
    return all(whole.get(session, 0) >= changes for session, changes in part.items())


def joined(one: Version, other: Version) -> Version:
    return {session: max(one.get(session, 0), other.get(session, 0)) for session in one | other}


def of_file(path: Path) -> Version:
    """Returns a file's version, which is empty if it is missing or cannot be read."""
    return _about(path)[1]


def rivals(path: Path, name: str, version: Version) -> list[Path]:
    """Returns conflicted copies with changes that `version` lacks. Clients add to the end of the name."""
    try:
        beside = sorted(path.parent.iterdir())
    except OSError:
        return []
    alike = (x for x in beside if x != path and x.suffix == path.suffix and x.name.startswith(path.stem))
    return [
        each
        for each, (its_name, its) in ((each, _about(each)) for each in alike)
        if (its_name == name or its.keys() & version.keys()) and not includes(version, its)
    ]


def _about(path: Path) -> tuple[str | None, Version]:
    try:
        with open_read_only(path) as file:
            name = file.execute(_SETTING, ("name",)).fetchone()
            return name and name[0], read(file)
    except (sqlite3.Error, ValueError):
        return None, {}
