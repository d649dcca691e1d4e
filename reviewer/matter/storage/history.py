"""Everything that was decided, in order, and the steps that can be undone.

The history only grows: undoing a step adds an entry that reverses it.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from reviewer.documents.errors import PasswordNeeded
from reviewer.matter.conclusions import REVIEWED, Conclusion, Conclusions, amended, is_signed_off, lapsing
from reviewer.matter.decisions import Decision
from reviewer.matter.edits import Edit
from reviewer.matter.records import from_json, to_json
from reviewer.matter.setup import MatterSetup, SetupEdit
from reviewer.matter.storage.database import Database
from reviewer.matter.storage.document_store import DocumentStore, ReviewedDocument
from reviewer.matter.storage.encryption import RecordCipher
from reviewer.matter.storage.profile import lawyer_name

ConclusionChanges = tuple[tuple[str, Conclusion | None, Conclusion | None], ...]  # Topic, before and after.

SETUP = "setup"  # Its name among the settings.


@dataclass(frozen=True)
class HistoryEntry:
    label: str
    who: str
    when: str
    changes: tuple[tuple[Decision | None, Decision | None], ...]  # Each decision before and after.
    conclusions: ConclusionChanges = ()
    bulk: int = 0  # In how many contracts it was decided at once, without each being opened.
    revisions: tuple[tuple[str, Any, Any], ...] = ()  # Of a merge: each item's, before and after. See team/.

    @property
    def outcome(self) -> dict[str, Decision | None]:
        return {either.key: after for before, after in self.changes if (either := before or after)}

    def amend(self, conclusions: Conclusions) -> Conclusions:
        return amended(conclusions, {topic: after for topic, _, after in self.conclusions})

    def undo_or_redo(self, back: bool) -> "HistoryEntry":
        """Returns the entry that undoes or redoes this one."""
        who, when = signature()
        if not back:
            return replace(self, label=f"Redo {self.label}", who=who, when=when)
        changes = tuple((after, before) for before, after in self.changes)
        conclusions = tuple((topic, after, before) for topic, before, after in self.conclusions)
        revisions = tuple((item, after, before) for item, before, after in self.revisions)
        return HistoryEntry(f"Undo {self.label}", who, when, changes, conclusions, self.bulk, revisions)


class History:
    def __init__(self, database: Database, documents: DocumentStore) -> None:
        self._database, self._documents = database, documents

    def setup(self) -> MatterSetup:
        fields = self._database.value("SELECT value FROM settings WHERE name = ?", SETUP)
        return MatterSetup(from_json(Conclusions, json.loads(fields or "{}")))

    def do(self, reviewed: ReviewedDocument, edit: Edit) -> tuple[ReviewedDocument, HistoryEntry] | None:
        """Saves an edit as one undo step. Returns None if it changes nothing."""
        if not (entry := _entry_for(reviewed, edit, *signature())):
            return None
        with self._database.transaction():
            reviewed = self._apply(reviewed, entry)
            self._make_step()
        return self._documents.cache(reviewed), entry

    def do_together(self, label: str, makers: Mapping[str, Callable[[ReviewedDocument], Edit]]) -> None:
        """Saves one undo step with an entry for each document, without keeping them all in memory."""
        signed, step = signature(), None
        with self._database.transaction():
            for document, make in makers.items():
                reviewed = self._documents.load(document)
                if reviewed and (entry := _entry_for(reviewed, make(reviewed), *signed)):
                    self._apply(reviewed, replace(entry, label=label, bulk=len(makers)))
                    step = self._make_step(step)
                self._documents.uncache(document)

    def record_together(
        self, entries: Iterable[tuple[ReviewedDocument | None, HistoryEntry]], undoable: bool
    ) -> None:
        """Saves entries as they are, in documents or with None in the setup. Callers hold a transaction."""
        step = None
        for reviewed, entry in entries:
            if reviewed:
                self._documents.uncache(reviewed.hash)
                self._apply(reviewed, entry)
            else:
                self._apply_to_setup(entry)
            if undoable:
                step = self._make_step(step)

    def inherit(
        self, reviewed: ReviewedDocument, decisions: Sequence[Decision], conclusions: Conclusions
    ) -> ReviewedDocument:
        """Saves an earlier draft's decisions with their own names and times. Callers hold a transaction."""
        if not decisions and not conclusions:
            return reviewed
        changes = tuple((None, each) for each in decisions)
        lapsed = _differences(reviewed.conclusions, lapsing(reviewed.conclusions), *signature())
        said = (*((topic, None, each) for topic, each in conclusions.items()), *lapsed)
        return self._apply(
            reviewed, HistoryEntry("Carry over from the earlier draft", *signature(), changes, said)
        )

    def adjust(
        self, reviewed: ReviewedDocument, label: str, moved: Sequence[Decision], lapse: bool
    ) -> ReviewedDocument:
        """Records a change that Reviewer makes by itself, and so is no step. Callers hold a transaction.

        With `lapse`, the "reviewed" mark comes off. Undo cannot reach behind it, to words that have gone.
        """
        changes = tuple((reviewed.decisions[each.key], each) for each in moved)
        said = (
            _differences(reviewed.conclusions, lapsing(reviewed.conclusions), *signature()) if lapse else ()
        )
        if not changes and not said:
            return reviewed
        self.drop_steps(reviewed.hash)
        return self._apply(reviewed, HistoryEntry(label, *signature(), changes, said))

    def changed_since_review(self, document: str) -> bool:
        """Returns whether any decision has changed since the "reviewed" mark was last put on."""
        then: dict[str, object] = {}
        now: dict[str, object] = {}
        for entry in reversed(self.of(document)):
            if any(topic == REVIEWED for topic, _, _ in entry.conclusions):
                break
            decisions = [(either.key, old, new) for old, new in entry.changes if (either := old or new)]
            for name, before, after in (*decisions, *entry.conclusions):
                if is_signed_off(name):
                    then[name] = before
                    now.setdefault(name, after)
        return then != now

    def drop_steps(self, document: str) -> None:
        """Puts a document's changes beyond the reach of undo. Callers hold a transaction."""
        entries = "SELECT id FROM history WHERE document = ?"
        self._database.run(f"DELETE FROM steps WHERE entry IN ({entries})", document)

    def arrange(self, arrangement: SetupEdit) -> None:
        who, when = signature()
        if conclusions := _differences(self.setup().conclusions, arrangement.conclusions, who, when):
            with self._database.transaction():
                self._apply_to_setup(HistoryEntry(arrangement.label, who, when, (), conclusions))
                self._make_step()

    def _make_step(self, step: int | None = None) -> int:
        """Makes the entry just written an undo step, or part of `step`, and returns the step."""
        entry = self._database.value("SELECT last_insert_rowid()")
        self._database.run("INSERT INTO steps VALUES (?, FALSE, ?)", entry, step or entry)
        self._database.run("DELETE FROM steps WHERE undone = TRUE")
        return step or entry

    def step(self, back: bool) -> tuple[list[str], HistoryEntry] | None:
        """Undoes or redoes one step, if there is one, and returns its documents and last entry."""
        if not (rows := self._next(back)):
            return None
        with self._database.transaction():
            for number, document, body in rows:
                entry = self._entry(document, body).undo_or_redo(back)
                if reviewed := document and self._documents.load(document):
                    reviewed = self._apply(reviewed, entry)
                    if entry.bulk or entry.revisions:
                        self._documents.uncache(document)
                else:
                    self._apply_to_setup(entry)
                self._database.run("UPDATE steps SET undone = ? WHERE entry = ?", back, number)
        if reviewed:
            self._documents.cache(reviewed)
        return [document for _, document, _ in rows if document], entry

    def label(self, back: bool) -> str | None:
        """Returns what undo or redo would do."""
        try:
            return next((self._entry(document, body).label for _, document, body in self._next(back)), None)
        except PasswordNeeded:
            return "a change in a locked file"

    def numbers(self, document: str | None = None) -> list[int]:
        """Returns the numbers of a document's entries, or with None the whole matter's, latest first."""
        rows = self._database.run("SELECT id FROM history WHERE ?1 IS NULL OR document = ?1", document)
        return sorted((number for (number,) in rows), reverse=True)

    def read(self, number: int) -> tuple[str | None, HistoryEntry | None]:
        """Returns an entry's document, and the entry unless that is locked or has been removed."""
        for document, body in self._database.run("SELECT document, body FROM history WHERE id = ?", number):
            try:
                return document, self._entry(document, body)
            except PasswordNeeded:
                return document, None
        return None, None

    def of(self, document: str | None) -> list[HistoryEntry]:
        """Returns a document's entries, or with None the changes to the setup."""
        rows = self._database.run("SELECT body FROM history WHERE document IS ? ORDER BY id", document)
        return [self._entry(document, body) for (body,) in rows]

    def mentions(self, document: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM history WHERE document = ? LIMIT 1", document))

    def _next(self, back: bool) -> list[tuple[int, str | None, bytes]]:
        which = "max(entry) FROM steps WHERE undone = 0" if back else "min(entry) FROM steps WHERE undone = 1"
        step = self._database.value(f"SELECT step FROM steps WHERE entry = (SELECT {which})")
        entries = "SELECT id, document, body FROM steps JOIN history ON id = entry WHERE step = ? ORDER BY id"
        return self._database.run(entries, step)

    def _apply(self, reviewed: ReviewedDocument, entry: HistoryEntry) -> ReviewedDocument:
        reviewed = replace(
            reviewed.with_decisions(entry.outcome), conclusions=entry.amend(reviewed.conclusions)
        )
        decisions = [each for pair in entry.changes for each in pair if each]
        clauses = {mark.clause for each in decisions for mark in (each.mark, each.proposed)}
        self._documents.write_decisions(reviewed, entry.outcome, clauses)
        self._record(reviewed.hash, entry)
        return reviewed

    def _apply_to_setup(self, entry: HistoryEntry) -> None:
        fields = to_json(entry.amend(self.setup().conclusions), Conclusions)
        self._database.run("REPLACE INTO settings VALUES (?, ?)", SETUP, json.dumps(fields))
        self._record(None, entry)

    def _record(self, document: str | None, entry: HistoryEntry) -> None:
        body = self._cipher(document).pack(to_json(entry))
        self._database.run("INSERT INTO history (document, body) VALUES (?, ?)", document, body)

    def _cipher(self, document: str | None) -> RecordCipher:
        return self._documents.cipher(document) if document else RecordCipher()

    def _entry(self, document: str | None, body: bytes) -> HistoryEntry:
        return self._cipher(document).unpack_as(HistoryEntry, body)


def _entry_for(reviewed: ReviewedDocument, edit: Edit, who: str, when: str) -> HistoryEntry | None:
    changes = tuple(
        (reviewed.decisions.get(key), new and replace(new, who=who, when=when))
        for key, new in edit.decisions.items()
        if new != reviewed.decisions.get(key)
    )
    conclusions = _differences(reviewed.conclusions, edit.conclusions, who, when)
    if REVIEWED not in edit.conclusions and (
        changes or any(is_signed_off(topic) for topic, *_ in conclusions)
    ):
        conclusions += _differences(reviewed.conclusions, lapsing(reviewed.conclusions), who, when)
    return HistoryEntry(edit.label, who, when, changes, conclusions) if changes or conclusions else None


def _differences(old: Conclusions, values: dict[str, Any], who: str, when: str) -> ConclusionChanges:
    def signed(value: Any) -> Conclusion | None:
        return value if value is None or isinstance(value, Conclusion) else Conclusion(value, who, when)

    return tuple(
        (topic, old.get(topic), signed(value))
        for topic, value in values.items()
        if value != (old[topic].value if topic in old else None)
    )


def signature() -> tuple[str, str]:
    return lawyer_name(), datetime.now(UTC).isoformat(timespec="seconds")
