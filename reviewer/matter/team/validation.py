"""Checks work that came from elsewhere, since the window and the exports take what is stored on trust."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from datetime import datetime
from functools import cache
from operator import call
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from reviewer.answers.playbook import playbook_from
from reviewer.documents.errors import Unreadable
from reviewer.errors import UserError
from reviewer.matter import conclusions as topics
from reviewer.matter import proposed_wording
from reviewer.matter.answering.answer_records import AnswerRecord, record_from
from reviewer.matter.answering.corrected_parties import PARTIES, parties_from, tidied
from reviewer.matter.decisions import Decision
from reviewer.matter.records import from_json
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.matter.storage.history import HistoryEntry
from reviewer.matter.team import items
from reviewer.matter.team.merge import unpacked
from reviewer.matter.team.revisions import Revision, Revisions, heads

MOST_REVISIONS, MOST_SIDES = 5_000, 50  # Of one item.
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError, Unreadable)


@contextmanager
def refusing_malformed(subject: str, advice: str = "Ask for it again.") -> Iterator[None]:
    try:
        yield
    except _MALFORMED as error:
        raise UserError(f"{subject} is damaged, or was not made by Reviewer. {advice}") from error


def checked_revisions(entry: HistoryEntry) -> dict[str, Revisions]:
    """Returns an entry's revisions by item. Raises one of the errors of `refusing_malformed`."""
    require(HistoryEntry, entry)
    _check_time(entry.when)
    for _, decision in entry.changes:
        _check_decision(decision)
    for topic, _, said in entry.conclusions:
        if said and topic != items.DISPUTED:
            _check_conclusion(topic, said.value, said.when)
    found = {item: unpacked(stored) for item, _, stored in entry.revisions}
    for item, revisions in found.items():
        aspect, name = items.split(item)
        standing = heads(revisions)
        if len(revisions) > MOST_REVISIONS or not 0 < len(standing) <= MOST_SIDES or name == items.DISPUTED:
            raise ValueError
        require(tuple[Revision, ...], tuple(revisions.values()))
        for each in standing:
            _check_time(each.when)
            if each.value is None:
                if each.meaning:
                    raise ValueError
            elif aspect == items.CONCLUSION:
                _check_conclusion(name, each.value, each.when)
            elif aspect not in items.ASPECTS or _check_decision(from_json(Decision, each.value)).key != name:
                raise ValueError
    return found


def check_document(reviewed: ReviewedDocument, protected: bool) -> None:
    """Checks a contract's text and work. Raises one of the errors of `refusing_malformed`."""
    require(str, reviewed.document.text)
    if reviewed.document.protected != protected:
        raise ValueError
    for decision in reviewed.decisions.values():
        _check_decision(decision)
    for topic, said in reviewed.conclusions.items():
        require(topics.Conclusion, said)
        if topic != items.DISPUTED:
            _check_conclusion(topic, said.value, said.when)


def require(kind: Any, value: object) -> None:
    """Raises TypeError unless the value is all that the annotation says."""
    if not _test_for(kind)(value):
        raise TypeError


def _check_time(when: str) -> None:
    datetime.fromisoformat(when).astimezone()


def _check_decision(decision: Any) -> Decision:
    require(Decision, decision)
    if not all(0 <= mark.start <= mark.end for mark in (decision.mark, decision.proposed)):
        raise ValueError
    if decision.when:
        _check_time(decision.when)
    return decision


def _check_conclusion(topic: str, value: Any, when: str) -> None:
    _check_time(when)
    topics.page_read_in(topic)
    if topic.startswith(topics.answer_to("")):
        require(AnswerRecord, record_from(value))
    elif topic in (topics.NAME, topics.OUR_PARTY):
        require(str, value)
    elif topic == PARTIES:
        tidied(parties_from(value))
    elif topic.startswith(proposed_wording.TOPIC):
        require(proposed_wording.ProposalRecord, from_json(proposed_wording.ProposalRecord, value))
    elif topic.startswith("verdict/"):
        require(tuple[str, str], (value["outcome"], value["why"]))
    elif topic == topics.PLAYBOOK:
        playbook_from(value)
    elif topic == topics.REVIEWED:
        require(int, value["setting"])
    elif topic == topics.LAPSED_REVIEW:
        require(str, value["who"])
        _check_conclusion(topics.REVIEWED, value["value"], value["when"])


@cache
def _test_for(kind: Any) -> Callable[[Any], bool]:
    """Returns a test of a value against an annotation. Reading annotations is slow, so it is done once."""
    if kind is Any:
        return lambda _: True
    if isinstance(kind, type) and not is_dataclass(kind):
        kinds = (int, float) if kind is float else kind
        return lambda value: isinstance(value, kinds)
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Literal:
        return parts.__contains__
    tests = [_test_for(part) for part in parts if part is not ...]
    if origin in (Union, UnionType):
        return lambda value: any(test(value) for test in tests)
    if origin is tuple and parts[-1] is ...:
        return lambda value: isinstance(value, tuple) and all(map(tests[0], value))
    if origin is tuple:
        return lambda value: (
            isinstance(value, tuple) and len(value) == len(tests) and all(map(call, tests, value))
        )
    if origin is dict:
        return lambda value: isinstance(value, dict) and all(map(tests[1], value.values()))
    fields = {name: _test_for(each) for name, each in get_type_hints(kind).items()}
    return lambda value: (
        isinstance(value, kind) and all(test(getattr(value, x)) for x, test in fields.items())
    )
