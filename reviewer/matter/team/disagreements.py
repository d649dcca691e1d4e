"""What two lawyers changed differently, grouped and put into words for a choice."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from reviewer.answers.questions import QUESTIONS, Question
from reviewer.answers.values import format_value
from reviewer.matter.answering.answer_records import record_from
from reviewer.matter.conclusions import STORED_PLAYBOOK
from reviewer.matter.decisions import Decision, Mark
from reviewer.matter.records import from_json
from reviewer.matter.setup import CHOSEN_PLAYBOOK, QUESTION
from reviewer.matter.team import items
from reviewer.matter.team.merge import Work
from reviewer.matter.team.revisions import Revision
from reviewer.matter.wording import spelled

_TOPICS = {
    "name": "The contract's name",
    "our party": "Which party is us",
    CHOSEN_PLAYBOOK: "Playbook",
    STORED_PLAYBOOK: "Playbook",
    QUESTION: "Question",
    "assigned": "Who a contract is assigned to",
    "family": "A contract's family",
    "absent": "Confirmed absent",
    "proposal": "Proposed wording",
}


@dataclass(frozen=True)
class Side:
    who: str  # Empty for the side that keeps both notes.
    when: str
    words: str
    choices: Mapping[str, Revision]  # By item.
    standing: bool  # It is what the matter shows meanwhile.


@dataclass(frozen=True)
class Disagreement:
    document: str | None  # None for the matter's setup.
    about: str
    quote: str
    key: str | None  # A highlight to show.
    sides: tuple[Side, ...]


def disagreements_in(document: str | None, work: Work, questions: Sequence[Question]) -> list[Disagreement]:
    """Returns the disagreements. What each side did to one clause with one key press makes one."""
    found = []
    by_action: defaultdict[object, list[tuple[Mark, str]]] = defaultdict(list)
    rivals = {item: sides for item in sorted(work.revisions) if (sides := work.rivals(item))}
    for item, sides in rivals.items():
        if items.split(item)[0] == items.CONCLUSION:
            found.append(_over_conclusion(document, work, item, sides, questions))
        else:
            sides.sort(key=lambda each: (each.when, each.who))
            action = items.split(item)[0], *((each.who, each.when) for each in sides)
            by_action[action].append((_decision_in(sides).mark, item))
    for marked in by_action.values():
        for group in _overlapping(marked):
            found.append(_over_clause(document, work, {item: rivals[item] for item in group}))
    return found


def _overlapping(marked: list[tuple[Mark, str]]) -> Iterator[list[str]]:
    group: list[str] = []
    end = 0
    for mark, item in sorted(marked, key=lambda pair: pair[0].start):
        if group and mark.start >= end:
            yield group
            group = []
        group.append(item)
        end = max(end, mark.end)
    yield group


def _decision_in(sides: Sequence[Revision]) -> Decision:
    return from_json(Decision, next(each.value for each in sides if each.value))


def _over_clause(document: str | None, work: Work, rivals: Mapping[str, list[Revision]]) -> Disagreement:
    decisions = {item: _decision_in(sides) for item, sides in rivals.items()}
    types = {item: spelled(each.mark.clause) for item, each in decisions.items()}
    aspect, names = items.split(next(iter(rivals)))[0], dict.fromkeys(types.values())

    def side(choices: dict[str, Revision], who: str) -> Side:
        said = {item: _decision_words(aspect, each.value) for item, each in choices.items()}
        if len(set(said.values())) > 1:
            said = {item: f"{types[item]}: {words}" for item, words in said.items()}
        standing = all(work.shown.get(item, "") == each.meaning for item, each in choices.items())
        when = next(iter(choices.values())).when
        return Side(who, when, "; ".join(dict.fromkeys(said.values())), choices, standing)

    sides = [side(dict(zip(rivals, x, strict=True)), x[0].who) for x in zip(*rivals.values(), strict=True)]
    if aspect == items.NOTE:
        both = {item: items.shown_of(item, each) for item, each in rivals.items()}
        if not any(each.id for each in both.values()):
            sides.append(replace(side(both, ""), words="Both notes"))
    longest = max(decisions.values(), key=lambda each: len(each.mark.quote))
    about = ", ".join(names) if aspect == items.STATE else f"{', '.join(names)}: {aspect}"
    return Disagreement(document, about, longest.mark.quote, longest.key, tuple(sides))


def _decision_words(aspect: str, value: Any) -> str:
    decision = from_json(Decision, value) if value else None
    if aspect == items.STATE:
        return decision.state.capitalize() if decision else "Undecided"
    if aspect == items.RISK:
        return f"{(decision and decision.risk) or 'no'} risk".capitalize()
    if aspect == items.NOTE:
        return f"“{decision.note}”" if decision and decision.note else "No note"
    return f"{spelled(decision.mark.clause)}: “{decision.mark.quote}”" if decision else "Taken back"


def _over_conclusion(
    document: str | None, work: Work, item: str, rivals: list[Revision], questions: Sequence[Question]
) -> Disagreement:
    kind, _, name = items.split(item)[1].partition("/")
    about, quote = _TOPICS.get(kind, kind.capitalize()), ""
    said = [_value_words(each.value) for each in rivals]
    if kind == "answer":
        question = next((x for x in (*QUESTIONS, *questions) if x.id == name), Question(name, "An answer"))
        records = [record_from(each.value) if each.value else None for each in rivals]
        said = [(format_value(question, x.value) or "Cannot tell") if x else "Taken back" for x in records]
        about, quote = question.label, next((x.rests_on[0].quote for x in records if x and x.rests_on), "")
    elif kind == "proposal":
        drafts = [each.value["proposal"] if each.value else None for each in rivals]
        said = [f"“{each['wording']}” {each['comment']}".strip() if each else "Taken back" for each in drafts]
    elif kind == "verdict":
        said = [
            f"{x.value['outcome']}. {x.value['why']}".strip() if x.value else "Taken back" for x in rivals
        ]
    elif kind in ("tag", "absent"):
        about = f"{about}: {spelled(name)}"
    sides = (
        Side(each.who, each.when, words, {item: each}, work.shown.get(item, "") == each.meaning)
        for each, words in zip(rivals, said, strict=True)
    )
    return Disagreement(document, about, quote, None, tuple(sides))


def _value_words(value: Any) -> str:
    """Returns the readable part of any conclusion's value, since each feature has topics of its own."""
    if isinstance(value, dict):
        parts = (
            [value["name"]] if "name" in value else [x for x in value.values() if isinstance(x, str) and x]
        )
        return " · ".join(map(str, parts)) or "Changed"
    if isinstance(value, list):
        return ", ".join(map(_value_words, value))
    return "Taken back" if value is None else {True: "Yes", False: "No"}.get(value, str(value) or "None")
