"""Everything that was decided, in order, and the steps that can be undone.

The history only grows: undoing a step adds an entry that reverses it.
"""

import getpass
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime

from reviewer.documents.errors import PasswordNeeded
from reviewer.matter.database import Database
from reviewer.matter.decisions import Decision, decision_from
from reviewer.matter.documents import Documents, Reviewed
from reviewer.matter.edits import Edit


@dataclass(frozen=True)
class Entry:
    label: str
    who: str
    when: str
    changes: tuple[tuple[Decision | None, Decision | None], ...]  # Each decision before and after.

    @property
    def outcome(self) -> dict[str, Decision | None]:
        return {either.key: after for before, after in self.changes if (either := before or after)}


class History:
    def __init__(self, database: Database, documents: Documents) -> None:
        self._database, self._documents = database, documents

    def do(self, reviewed: Reviewed, edit: Edit) -> tuple[Reviewed, Entry] | None:
        """None if the edit changes nothing, and so is no step."""
        who, when = _signature()
        changes = tuple(
            (reviewed.decisions.get(key), new and replace(new, who=who, when=when))
            for key, new in edit.decisions.items()
            if new != reviewed.decisions.get(key)
        )
        if not changes:
            return None
        entry = Entry(edit.label, who, when, changes)
        with self._database.transaction():
            reviewed = self._apply(reviewed, entry)
            self._database.run("INSERT INTO steps VALUES (last_insert_rowid(), FALSE)")
            self._database.run("DELETE FROM steps WHERE undone = TRUE")
        return self._documents.hold(reviewed), entry

    def step(self, back: bool) -> tuple[Reviewed, Entry] | None:
        """Undoes or redoes one step, if there is one."""
        if not (step := self._next(back)):
            return None
        number, document, done = step
        changes = tuple((after, before) for before, after in done.changes) if back else done.changes
        entry = Entry(f"{'Undo' if back else 'Redo'} {done.label}", *_signature(), changes)
        reviewed = self._documents.load(document)
        assert reviewed
        with self._database.transaction():
            reviewed = self._apply(reviewed, entry)
            self._database.run("UPDATE steps SET undone = ? WHERE entry = ?", back, number)
        return self._documents.hold(reviewed), entry

    def label(self, back: bool) -> str | None:
        """What undo or redo would do."""
        try:
            step = self._next(back)
        except PasswordNeeded:
            return "a change in a locked file"
        return step[2].label if step else None

    def of(self, document: str) -> list[Entry]:
        rows = self._database.run("SELECT body FROM history WHERE document = ? ORDER BY id", document)
        return [self._entry(document, body) for (body,) in rows]

    def mentions(self, document: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM history WHERE document = ? LIMIT 1", document))

    def _next(self, back: bool) -> tuple[int, str, Entry] | None:
        which = "max(entry) FROM steps WHERE undone = 0" if back else "min(entry) FROM steps WHERE undone = 1"
        rows = self._database.run(f"SELECT id, document, body FROM history WHERE id = (SELECT {which})")
        return next(
            ((number, document, self._entry(document, body)) for number, document, body in rows), None
        )

    def _apply(self, reviewed: Reviewed, entry: Entry) -> Reviewed:
        reviewed = reviewed.with_decisions(entry.outcome)
        self._documents.write_decisions(reviewed, entry.outcome)
        body = self._documents.seal(reviewed.hash).pack(asdict(entry))
        self._database.run("INSERT INTO history (document, body) VALUES (?, ?)", reviewed.hash, body)
        return reviewed

    def _entry(self, document: str, body: bytes) -> Entry:
        fields = self._documents.seal(document).unpack(body)
        changes = tuple(
            (before and decision_from(before), after and decision_from(after))
            for before, after in fields["changes"]
        )
        return Entry(**fields | {"changes": changes})


def _signature() -> tuple[str, str]:
    try:
        who = getpass.getuser()
    except (KeyError, OSError):  # An account with no name, as in some containers.
        who = "unknown"
    return who, datetime.now(UTC).isoformat(timespec="seconds")
