"""The history of a matter or of one contract, read a few entries at a time."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass

from reviewer.answers.questions import QUESTIONS_BY_ID, Question
from reviewer.answers.values import format_value
from reviewer.app.background.db_thread import DbThread
from reviewer.matter.answering.answer_records import record_from
from reviewer.matter.answering.corrected_parties import PARTIES, parties_from
from reviewer.matter.conclusions import (
    LAPSED_REVIEW,
    NAME,
    OTHER_PARTS,
    OUR_PARTY,
    Conclusion,
    answer_to,
    page_read_in,
)
from reviewer.matter.decisions import Decision
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Matter
from reviewer.matter.storage.history import HistoryEntry
from reviewer.matter.tags import TOPIC
from reviewer.matter.wording import spelled


@dataclass(frozen=True)
class HistoryItem:
    file: FileEntry | None  # None for a change to the whole matter.
    entry: HistoryEntry | None  # None while its file is locked.


@dataclass(frozen=True)
class HistoryPages:
    length: int
    read: Callable[[int, int], "Future[list[HistoryItem]]"]  # From one number up to another, latest first.


def history_pages(db_thread: DbThread, file_id: int | None) -> "Future[HistoryPages]":
    def start(matter: Matter) -> HistoryPages:
        numbers = matter.entry_numbers(file_id)
        files = {file.document: file for file in reversed(matter.files.values()) if file.document}

        def read(first: int, end: int) -> list[HistoryItem]:
            entries = matter.entries(numbers[first:end])
            return [HistoryItem(files.get(document or ""), entry) for document, entry in entries]

        return HistoryPages(len(numbers), lambda first, end: db_thread.ask(lambda _: read(first, end)))

    return db_thread.ask(start)


def particulars(entry: HistoryEntry) -> Iterator[tuple[str, str]]:
    """Yields a description of each change in an entry, with the words that it was made on."""
    for before, after in entry.changes:
        if decision := after or before:
            yield "; ".join(_differences(decision, before, after)), decision.mark.quote
    for topic, was, now in entry.conclusions:
        if topic.startswith(answer_to("")):
            question = QUESTIONS_BY_ID.get(topic.removeprefix(answer_to("")), Question("", "Answer"))
            marks = record_from(now.value).rests_on if now else ()
            change = f"{question.label}: {_answer(question, was)} → {_answer(question, now)}"
            yield change, marks[0].quote if marks else ""
        elif topic in (NAME, OUR_PARTY):
            what = "Name" if topic == NAME else "We act for"
            yield f"{what}: {_quoted(was and was.value)} → {_quoted(now and now.value)}", ""
        elif topic == PARTIES:
            yield f"Parties: {_parties(was)} → {_parties(now)}", ""
        elif topic == LAPSED_REVIEW and now:
            yield "No longer marked reviewed", ""
        elif (page := page_read_in(topic)) is not None:
            what = "Other unread parts" if page == OTHER_PARTS else f"Page {page}"
            yield f"{what}: {'read by eye' if now else 'not read'}", ""
        elif topic.startswith(TOPIC):
            state = ("confirmed" if now.value else "taken off") if now else "undecided again"
            yield f"Tag {_quoted(spelled(topic.removeprefix(TOPIC)))}: {state}", ""


def _parties(said: Conclusion | None) -> str:
    return ("; ".join(party.name for party in parties_from(said.value)) or "none") if said else "as read"


def _differences(decision: Decision, before: Decision | None, after: Decision | None) -> Iterator[str]:
    blank = Decision("", "", "", decision.origin, "", decision.proposed, decision.proposed)
    old, new = before or blank, after or blank
    if decision.origin == "lawyer" and not (before and after):
        yield f"{spelled(decision.mark.clause)}: {f'added, {after.state}' if after else 'deleted'}"
    elif old.mark.clause != new.mark.clause:
        yield f"{spelled(old.mark.clause)} → {spelled(new.mark.clause)}, {new.state}"
    else:
        states = dict.fromkeys(each.state if each.deliberate else "dismissed" for each in (old, new))
        yield f"{spelled(new.mark.clause)}: {' → '.join(states)}"
    if new.redrafted and not before:
        yield "its words changed in this draft"
    if before and after and old.mark.quote != new.mark.quote:
        yield f"it covered {_quoted(old.mark.quote)}"
    for name in ("note", "value", "risk"):
        if (was := getattr(old, name)) != (now := getattr(new, name)):
            yield f"{name}: {_quoted(was)} → {_quoted(now)}"


def _answer(question: Question, conclusion: Conclusion | None) -> str:
    return _quoted(conclusion and format_value(question, record_from(conclusion.value).value))


def _quoted(words: object) -> str:
    return f"“{words}”" if words else "none"
