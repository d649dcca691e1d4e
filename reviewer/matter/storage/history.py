"""Everything that was decided, in order, and the steps that can be undone.

The history only grows: undoing a step adds an entry that reverses it.
"""

import getpass
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import Any

from reviewer.documents.errors import PasswordNeeded
from reviewer.matter.conclusions import (
    REVIEWED,
    Conclusion,
    Conclusions,
    amended,
    conclusion_fields,
    conclusions_from,
    lapsing,
)
from reviewer.matter.decisions import Decision, decision_from
from reviewer.matter.edits import Edit
from reviewer.matter.setup import Arrangement, Setup
from reviewer.matter.storage.database import Database
from reviewer.matter.storage.document_store import DocumentStore, Reviewed
from reviewer.matter.storage.encryption import RecordCipher
from reviewer.matter.tags import TOPIC

SETUP = "setup"  # Its name among the settings.


@dataclass(frozen=True)
class HistoryEntry:
    label: str
    who: str
    when: str
    changes: tuple[tuple[Decision | None, Decision | None], ...]  # Each decision before and after.
    verdicts: tuple[
        tuple[str, Conclusion | None, Conclusion | None], ...
    ] = ()  # Each topic, before and after.
    bulk: int = 0  # In how many contracts it was decided at once, without each being opened.

    @property
    def outcome(self) -> dict[str, Decision | None]:
        return {either.key: after for before, after in self.changes if (either := before or after)}

    def amend(self, verdicts: Conclusions) -> Conclusions:
        return amended(verdicts, {topic: after for topic, _, after in self.verdicts})

    def again(self, back: bool) -> "HistoryEntry":
        """The entry that undoes or redoes this one."""
        if not back:
            return HistoryEntry(f"Redo {self.label}", *signature(), self.changes, self.verdicts, self.bulk)
        changes = tuple((after, before) for before, after in self.changes)
        verdicts = tuple((topic, after, before) for topic, before, after in self.verdicts)
        return HistoryEntry(f"Undo {self.label}", *signature(), changes, verdicts, self.bulk)


class History:
    def __init__(self, database: Database, documents: DocumentStore) -> None:
        self._database, self._documents = database, documents

    def setup(self) -> Setup:
        fields = self._database.value("SELECT value FROM settings WHERE name = ?", SETUP)
        return Setup(conclusions_from(json.loads(fields or "{}")))

    def do(self, reviewed: Reviewed, edit: Edit) -> tuple[Reviewed, HistoryEntry] | None:
        """None if the edit changes nothing, and so is no step."""
        if not (entry := _entry_for(reviewed, edit, *signature())):
            return None
        with self._database.transaction():
            reviewed = self._apply(reviewed, entry)
            self._make_step()
        return self._documents.hold(reviewed), entry

    def do_together(self, label: str, makers: Mapping[str, Callable[[Reviewed], Edit]]) -> None:
        """One step, with an entry for each document. Thousands are not kept in memory for it."""
        signed, step = signature(), None
        with self._database.transaction():
            for document, make in makers.items():
                reviewed = self._documents.load(document)
                if reviewed and (entry := _entry_for(reviewed, make(reviewed), *signed)):
                    self._apply(reviewed, replace(entry, label=label, bulk=len(makers)))
                    step = self._make_step(step)
                self._documents.let_go(document)

    def inherit(self, reviewed: Reviewed, decisions: Sequence[Decision], verdicts: Conclusions) -> Reviewed:
        """They keep the name and time that they were made with. Callers hold a transaction."""
        if not decisions and not verdicts:
            return reviewed
        changes = tuple((None, each) for each in decisions)
        lapsed = _differences(reviewed.verdicts, lapsing(reviewed.verdicts), *signature())
        said = (*((topic, None, each) for topic, each in verdicts.items()), *lapsed)
        return self._apply(
            reviewed, HistoryEntry("Carry over from the earlier draft", *signature(), changes, said)
        )

    def adjust(self, reviewed: Reviewed, label: str, moved: Sequence[Decision], lapse: bool) -> Reviewed:
        """Records a change that Reviewer makes by itself, and so is no step. Callers hold a transaction.

        With `lapse`, the "reviewed" mark comes off. Undo cannot reach behind it, to words that have gone.
        """
        changes = tuple((reviewed.decisions[each.key], each) for each in moved)
        said = _differences(reviewed.verdicts, lapsing(reviewed.verdicts), *signature()) if lapse else ()
        if not changes and not said:
            return reviewed
        self.drop_steps(reviewed.hash)
        return self._apply(reviewed, HistoryEntry(label, *signature(), changes, said))

    def changed_since_review(self, document: str) -> bool:
        """Whether any decision now differs from what it was when the "reviewed" mark was last put on."""
        then: dict[str, object] = {}
        now: dict[str, object] = {}
        for entry in reversed(self.of(document)):
            if any(topic == REVIEWED for topic, _, _ in entry.verdicts):
                break
            decisions = [(either.key, old, new) for old, new in entry.changes if (either := old or new)]
            for name, before, after in (*decisions, *entry.verdicts):
                if _is_signed_off(name):
                    then[name] = before
                    now.setdefault(name, after)
        return then != now

    def drop_steps(self, document: str) -> None:
        """Undo must not reach back into a draft that has been replaced. Callers hold a transaction."""
        entries = "SELECT id FROM history WHERE document = ?"
        self._database.run(f"DELETE FROM steps WHERE entry IN ({entries})", document)

    def arrange(self, arrangement: Arrangement) -> None:
        who, when = signature()
        if verdicts := _differences(self.setup().verdicts, arrangement.verdicts, who, when):
            with self._database.transaction():
                self._apply_to_setup(HistoryEntry(arrangement.label, who, when, (), verdicts))
                self._make_step()

    def _make_step(self, step: int | None = None) -> int:
        """Of the entry that has just been written, which may join an earlier one's `step`."""
        entry = self._database.value("SELECT last_insert_rowid()")
        self._database.run("INSERT INTO steps VALUES (?, FALSE, ?)", entry, step or entry)
        self._database.run("DELETE FROM steps WHERE undone = TRUE")
        return step or entry

    def step(self, back: bool) -> tuple[list[str], HistoryEntry] | None:
        """Undoes or redoes one step, if there is one, and gives its documents. The setup is none of them."""
        if not (rows := self._next(back)):
            return None
        with self._database.transaction():
            for number, document, body in rows:
                entry = self._entry(document, body).again(back)
                if reviewed := document and self._documents.load(document):
                    reviewed = self._apply(reviewed, entry)
                    if entry.bulk:
                        self._documents.let_go(document)
                else:
                    self._apply_to_setup(entry)
                self._database.run("UPDATE steps SET undone = ? WHERE entry = ?", back, number)
        if reviewed:
            self._documents.hold(reviewed)
        return [document for _, document, _ in rows if document], entry

    def label(self, back: bool) -> str | None:
        """What undo or redo would do."""
        try:
            return next((self._entry(document, body).label for _, document, body in self._next(back)), None)
        except PasswordNeeded:
            return "a change in a locked file"

    def numbers(self, document: str | None = None) -> list[int]:
        """Of a document's entries, or with none of every entry in the matter. Latest first."""
        rows = self._database.run("SELECT id FROM history WHERE ?1 IS NULL OR document = ?1", document)
        return sorted((number for (number,) in rows), reverse=True)

    def read(self, number: int) -> tuple[str | None, HistoryEntry | None]:
        """Its document, and the entry unless that is locked or has been removed."""
        for document, body in self._database.run("SELECT document, body FROM history WHERE id = ?", number):
            try:
                return document, self._entry(document, body)
            except PasswordNeeded:
                return document, None
        return None, None

    def of(self, document: str | None) -> list[HistoryEntry]:
        """With no document, the changes to the setup."""
        rows = self._database.run("SELECT body FROM history WHERE document IS ? ORDER BY id", document)
        return [self._entry(document, body) for (body,) in rows]

    def mentions(self, document: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM history WHERE document = ? LIMIT 1", document))

    def _next(self, back: bool) -> list[tuple[int, str | None, bytes]]:
        which = "max(entry) FROM steps WHERE undone = 0" if back else "min(entry) FROM steps WHERE undone = 1"
        step = self._database.value(f"SELECT step FROM steps WHERE entry = (SELECT {which})")
        entries = "SELECT id, document, body FROM steps JOIN history ON id = entry WHERE step = ? ORDER BY id"
        return self._database.run(entries, step)

    def _apply(self, reviewed: Reviewed, entry: HistoryEntry) -> Reviewed:
        reviewed = replace(reviewed.with_decisions(entry.outcome), verdicts=entry.amend(reviewed.verdicts))
        decisions = [each for pair in entry.changes for each in pair if each]
        clauses = {mark.clause for each in decisions for mark in (each.mark, each.proposed)}
        self._documents.write_decisions(reviewed, entry.outcome, clauses)
        self._record(reviewed.hash, entry)
        return reviewed

    def _apply_to_setup(self, entry: HistoryEntry) -> None:
        fields = conclusion_fields(entry.amend(self.setup().verdicts))
        self._database.run("REPLACE INTO settings VALUES (?, ?)", SETUP, json.dumps(fields))
        self._record(None, entry)

    def _record(self, document: str | None, entry: HistoryEntry) -> None:
        body = self._cipher(document).pack(asdict(entry))
        self._database.run("INSERT INTO history (document, body) VALUES (?, ?)", document, body)

    def _cipher(self, document: str | None) -> RecordCipher:
        return self._documents.cipher(document) if document else RecordCipher()

    def _entry(self, document: str | None, body: bytes) -> HistoryEntry:
        fields = self._cipher(document).unpack(body)
        changes = tuple(
            (before and decision_from(before), after and decision_from(after))
            for before, after in fields["changes"]
        )
        verdicts = tuple(
            (topic, before and Conclusion(**before), after and Conclusion(**after))
            for topic, before, after in fields["verdicts"]
        )
        return HistoryEntry(**fields | {"changes": changes, "verdicts": verdicts})


def _entry_for(reviewed: Reviewed, edit: Edit, who: str, when: str) -> HistoryEntry | None:
    changes = tuple(
        (reviewed.decisions.get(key), new and replace(new, who=who, when=when))
        for key, new in edit.decisions.items()
        if new != reviewed.decisions.get(key)
    )
    verdicts = _differences(reviewed.verdicts, edit.verdicts, who, when)
    if REVIEWED not in edit.verdicts and (changes or any(_is_signed_off(topic) for topic, *_ in verdicts)):
        verdicts += _differences(reviewed.verdicts, lapsing(reviewed.verdicts), who, when)
    return HistoryEntry(edit.label, who, when, changes, verdicts) if changes or verdicts else None


def _is_signed_off(topic: str) -> bool:
    """Whether a "reviewed" mark vouches for it. Tags only file a contract."""
    return not topic.startswith(TOPIC)


def _differences(
    old: Conclusions, values: dict[str, Any], who: str, when: str
) -> tuple[tuple[str, Conclusion | None, Conclusion | None], ...]:
    return tuple(
        (topic, old.get(topic), None if value is None else Conclusion(value, who, when))
        for topic, value in values.items()
        if value != (old[topic].value if topic in old else None)
    )


def signature() -> tuple[str, str]:
    try:
        who = getpass.getuser()
    except (KeyError, OSError):  # An account with no name, as in some containers.
        who = "unknown"
    return who, datetime.now(UTC).isoformat(timespec="seconds")
