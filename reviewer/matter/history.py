"""Everything that was decided, in order, and the steps that can be undone.

The history only grows: undoing a step adds an entry that reverses it.
"""

import getpass
import json
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import Any

from reviewer.documents.errors import PasswordNeeded
from reviewer.matter.database import Database
from reviewer.matter.decisions import Decision, decision_from
from reviewer.matter.documents import Documents, Reviewed
from reviewer.matter.edits import Edit
from reviewer.matter.seals import Seal
from reviewer.matter.setup import Arrangement, Setup
from reviewer.matter.verdicts import Verdict, Verdicts, amended, verdict_fields, verdicts_from

SETUP = "setup"  # Its name among the settings.


@dataclass(frozen=True)
class Entry:
    label: str
    who: str
    when: str
    changes: tuple[tuple[Decision | None, Decision | None], ...]  # Each decision before and after.
    verdicts: tuple[tuple[str, Verdict | None, Verdict | None], ...] = ()  # Each topic, before and after.

    @property
    def outcome(self) -> dict[str, Decision | None]:
        return {either.key: after for before, after in self.changes if (either := before or after)}

    def amend(self, verdicts: Verdicts) -> Verdicts:
        return amended(verdicts, {topic: after for topic, _, after in self.verdicts})

    def again(self, back: bool) -> "Entry":
        """The entry that undoes or redoes this one."""
        if not back:
            return Entry(f"Redo {self.label}", *_signature(), self.changes, self.verdicts)
        changes = tuple((after, before) for before, after in self.changes)
        verdicts = tuple((topic, after, before) for topic, before, after in self.verdicts)
        return Entry(f"Undo {self.label}", *_signature(), changes, verdicts)


class History:
    def __init__(self, database: Database, documents: Documents) -> None:
        self._database, self._documents = database, documents

    def setup(self) -> Setup:
        fields = self._database.value("SELECT value FROM settings WHERE name = ?", SETUP)
        return Setup(verdicts_from(json.loads(fields or "{}")))

    def do(self, reviewed: Reviewed, edit: Edit) -> tuple[Reviewed, Entry] | None:
        """None if the edit changes nothing, and so is no step."""
        who, when = _signature()
        changes = tuple(
            (reviewed.decisions.get(key), new and replace(new, who=who, when=when))
            for key, new in edit.decisions.items()
            if new != reviewed.decisions.get(key)
        )
        verdicts = _differences(reviewed.verdicts, edit.verdicts, who, when)
        if not changes and not verdicts:
            return None
        entry = Entry(edit.label, who, when, changes, verdicts)
        with self._database.transaction():
            reviewed = self._apply(reviewed, entry)
            self._make_step()
        return self._documents.hold(reviewed), entry

    def arrange(self, arrangement: Arrangement) -> None:
        who, when = _signature()
        if verdicts := _differences(self.setup().verdicts, arrangement.verdicts, who, when):
            with self._database.transaction():
                self._apply_to_setup(Entry(arrangement.label, who, when, (), verdicts))
                self._make_step()

    def _make_step(self) -> None:
        """Of the entry that has just been written."""
        self._database.run("INSERT INTO steps VALUES (last_insert_rowid(), FALSE)")
        self._database.run("DELETE FROM steps WHERE undone = TRUE")

    def step(self, back: bool) -> tuple[Reviewed | None, Entry] | None:
        """Undoes or redoes one step, if there is one. A step that changed the setup has no document."""
        if not (step := self._next(back)):
            return None
        number, document, done = step
        entry = done.again(back)
        reviewed = self._documents.load(document) if document else None
        with self._database.transaction():
            if reviewed:
                reviewed = self._apply(reviewed, entry)
            else:
                self._apply_to_setup(entry)
            self._database.run("UPDATE steps SET undone = ? WHERE entry = ?", back, number)
        return reviewed and self._documents.hold(reviewed), entry

    def label(self, back: bool) -> str | None:
        """What undo or redo would do."""
        try:
            step = self._next(back)
        except PasswordNeeded:
            return "a change in a locked file"
        return step[2].label if step else None

    def of(self, document: str | None) -> list[Entry]:
        """With no document, the changes to the setup."""
        rows = self._database.run("SELECT body FROM history WHERE document IS ? ORDER BY id", document)
        return [self._entry(document, body) for (body,) in rows]

    def mentions(self, document: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM history WHERE document = ? LIMIT 1", document))

    def _next(self, back: bool) -> tuple[int, str | None, Entry] | None:
        which = "max(entry) FROM steps WHERE undone = 0" if back else "min(entry) FROM steps WHERE undone = 1"
        rows = self._database.run(f"SELECT id, document, body FROM history WHERE id = (SELECT {which})")
        return next(
            ((number, document, self._entry(document, body)) for number, document, body in rows), None
        )

    def _apply(self, reviewed: Reviewed, entry: Entry) -> Reviewed:
        reviewed = replace(reviewed.with_decisions(entry.outcome), verdicts=entry.amend(reviewed.verdicts))
        self._documents.write_decisions(reviewed, entry.outcome)
        self._record(reviewed.hash, entry)
        return reviewed

    def _apply_to_setup(self, entry: Entry) -> None:
        fields = verdict_fields(entry.amend(self.setup().verdicts))
        self._database.run("REPLACE INTO settings VALUES (?, ?)", SETUP, json.dumps(fields))
        self._record(None, entry)

    def _record(self, document: str | None, entry: Entry) -> None:
        body = self._seal(document).pack(asdict(entry))
        self._database.run("INSERT INTO history (document, body) VALUES (?, ?)", document, body)

    def _seal(self, document: str | None) -> Seal:
        return self._documents.seal(document) if document else Seal()

    def _entry(self, document: str | None, body: bytes) -> Entry:
        fields = self._seal(document).unpack(body)
        changes = tuple(
            (before and decision_from(before), after and decision_from(after))
            for before, after in fields["changes"]
        )
        verdicts = tuple(
            (topic, before and Verdict(**before), after and Verdict(**after))
            for topic, before, after in fields["verdicts"]
        )
        return Entry(**fields | {"changes": changes, "verdicts": verdicts})


def _differences(
    old: Verdicts, values: dict[str, Any], who: str, when: str
) -> tuple[tuple[str, Verdict | None, Verdict | None], ...]:
    return tuple(
        (topic, old.get(topic), None if value is None else Verdict(value, who, when))
        for topic, value in values.items()
        if value != (old[topic].value if topic in old else None)
    )


def _signature() -> tuple[str, str]:
    try:
        who = getpass.getuser()
    except (KeyError, OSError):  # An account with no name, as in some containers.
        who = "unknown"
    return who, datetime.now(UTC).isoformat(timespec="seconds")
