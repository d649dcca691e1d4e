"""How the lawyer has arranged the matter: its side and date, own questions, playbooks and families."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any, Literal, NamedTuple
from uuid import uuid4

from reviewer.answers.playbook import Playbook, builtin_playbooks, playbook_fields, playbook_from
from reviewer.answers.questions import QUESTIONS, Question, QuestionKind
from reviewer.errors import UserError
from reviewer.matter.conclusions import STORED_PLAYBOOK, Conclusions
from reviewer.matter.records import from_json, to_json
from reviewer.matter.storage import old_rows
from reviewer.matter.storage.playbook_library import kept_playbooks
from reviewer.matter.wording import count

Relation = Literal["", "amendment", "schedule"]
Deal = Literal["", "shares", "assets", "merger"]

# These topics keep format 2's names, since its undo steps refer to them.
CHOSEN_PLAYBOOK, QUESTION = f"chosen {STORED_PLAYBOOK}", "column"
ACTING_FOR, AS_OF, DEAL = "acting for", "as of", "deal"


@dataclass(frozen=True)
class _StoredQuestion:
    """One of the lawyer's own questions. In format 2 it was a column, with no kind or types."""

    id: str
    name: str
    choices: tuple[str, ...] = ()
    place: int = 0
    kind: QuestionKind | None = None
    types: tuple[str, ...] = ()

    @property
    def question(self) -> Question:
        kind = self.kind or ("choice" if self.choices else "text")
        return Question(self.id, self.name, kind=kind, choices=self.choices, types=self.types)


class FamilyLink(NamedTuple):
    """A file's place in a family. With no base, the lawyer has said that it stands alone."""

    base: int | None = None
    relation: Relation = ""


@dataclass(frozen=True)
class SetupEdit:
    label: str  # Follows "Undo". It is not encrypted, and outlives a file's removal, so it names no file.
    conclusions: dict[str, Any]  # By topic. None takes one away.


@dataclass(frozen=True, eq=False)
class MatterSetup:
    conclusions: Conclusions = field(default_factory=dict)

    def _under(self, kind: str) -> Iterator[tuple[str, Any]]:
        for topic, conclusion in self.conclusions.items():
            if topic.startswith(f"{kind}/"):
                yield topic.partition("/")[2], conclusion.value

    @cached_property
    def _stored_questions(self) -> dict[str, _StoredQuestion]:
        stored = (from_json(_StoredQuestion, each) for _, each in self._under(QUESTION))
        return {each.id: each for each in sorted(stored, key=lambda each: each.place)}

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        """The lawyer's own questions, in the order that they were added."""
        return tuple(each.question for each in self._stored_questions.values())

    @cached_property
    def own_playbooks(self) -> dict[str, Playbook]:
        return {name: playbook_from(fields) for name, fields in self._under(STORED_PLAYBOOK)}

    @cached_property
    def playbooks(self) -> dict[str, Playbook]:
        """The playbooks by name. One that the lawyer has edited replaces the built-in one."""
        return {each.name: each for each in builtin_playbooks()} | dict(sorted(self.edited_playbooks.items()))

    @cached_property
    def edited_playbooks(self) -> dict[str, Playbook]:
        """The matter's own and those kept for every matter. Of two with one name, the kept one is later."""
        return self.own_playbooks | kept_playbooks()

    @cached_property
    def playbook(self) -> Playbook | None:
        """The matter's playbook, or None to go by kind. It is a copy, so later versions read it the same."""
        chosen = self.conclusions.get(CHOSEN_PLAYBOOK)
        return playbook_from(chosen.value) if chosen else None

    @cached_property
    def acting_for(self) -> tuple[str, ...]:
        """The client's or target's name, and its other names."""
        return tuple(self.conclusions[ACTING_FOR].value) if ACTING_FOR in self.conclusions else ()

    @cached_property
    def as_of(self) -> date | None:
        """The date that renewals are rolled forward to. None is today."""
        return date.fromisoformat(self.conclusions[AS_OF].value) if AS_OF in self.conclusions else None

    @cached_property
    def deal(self) -> Deal:
        """How the target is being bought, or "" until that is recorded."""
        return self.conclusions[DEAL].value if DEAL in self.conclusions else ""

    @cached_property
    def families(self) -> dict[int, FamilyLink]:
        return {
            int(file_id): from_json(FamilyLink, old_rows.as_fields(link, old_rows.FAMILY_LINK))
            for file_id, link in self._under("family")
        }

    def amendments_to(self, file_id: int) -> list[int]:
        return [each for each, link in self.families.items() if link == (file_id, "amendment")]


def set_acting_for(setup: MatterSetup, names: Iterable[str]) -> SetupEdit:
    tidy = dict.fromkeys(" ".join(name.split()) for name in names if name.strip())
    return SetupEdit("Change who we act for", {ACTING_FOR: list(tidy) or None})


def set_acting_for_and_date(
    setup: MatterSetup, names: Iterable[str], day: date | None, deal: Deal | None = None
) -> SetupEdit:
    """Sets the side, the date and, unless it is None, the type of deal, as one undo step."""
    side, dated = set_acting_for(setup, names), set_as_of(setup, day)
    dealt = set_deal(setup, setup.deal if deal is None else deal)
    same_side = tuple(side.conclusions[ACTING_FOR] or ()) == setup.acting_for
    label = (side if not same_side else dated if day != setup.as_of else dealt).label
    return SetupEdit(label, side.conclusions | dated.conclusions | dealt.conclusions)


def set_as_of(setup: MatterSetup, day: date | None) -> SetupEdit:
    return SetupEdit("Change the date for renewals", {AS_OF: day.isoformat() if day else None})


def set_deal(setup: MatterSetup, deal: Deal) -> SetupEdit:
    return SetupEdit("Change the type of deal", {DEAL: deal or None})


def save_question(
    setup: MatterSetup,
    label: str,
    choices: tuple[str, ...] = (),
    question_id: str = "",
    kind: QuestionKind | Literal[""] = "",
    types: tuple[str, ...] = (),
) -> SetupEdit:
    """Adds a question of the lawyer's own, or changes the one with `question_id`."""
    label, stored = " ".join(label.split()), setup._stored_questions
    if not label:
        raise UserError("A question needs a name.")
    old = stored.get(question_id)
    others = (each for each in (*QUESTIONS, *setup.questions) if each.id != question_id)
    if not (old and old.name == label) and any(x.label.casefold() == label.casefold() for x in others):
        raise UserError(f"There is already a question named {label}.")
    if kind in ("choice", "choices") and not choices:
        raise UserError("Give the choices that the question offers.")
    place = old.place if old else max((each.place for each in stored.values()), default=0) + 1
    new = _StoredQuestion(question_id or uuid4().hex, label, choices, place, kind or None, types)
    return SetupEdit(f"{'Change' if old else 'Add'} question {label}", {f"{QUESTION}/{new.id}": to_json(new)})


def delete_question(setup: MatterSetup, question: Question) -> SetupEdit:
    """Deletes a question. Its answers stay in the contracts' records, so that undo brings them back."""
    return SetupEdit(f"Delete question {question.label}", {f"{QUESTION}/{question.id}": None})


def choose_playbook(setup: MatterSetup, name: str | None) -> SetupEdit:
    if name is None:
        return SetupEdit("Use each contract's own kind of playbook", {CHOSEN_PLAYBOOK: None})
    return SetupEdit(f"Use playbook {name}", {CHOSEN_PLAYBOOK: playbook_fields(setup.playbooks[name])})


def save_playbook(setup: MatterSetup, playbook: Playbook, replaces: str = "", use: bool = True) -> SetupEdit:
    """Saves a playbook and, with `use`, makes it the matter's."""
    if not playbook.name or not playbook.types:
        raise UserError("A playbook needs a name and at least one clause type.")
    if playbook.name != replaces and setup.playbooks.get(playbook.name, playbook) != playbook:
        raise UserError(f"There is already a playbook named {playbook.name}.")
    fields = playbook_fields(playbook)
    changes = {f"{STORED_PLAYBOOK}/{replaces}": None, f"{STORED_PLAYBOOK}/{playbook.name}": fields}
    return SetupEdit(f"Save playbook {playbook.name}", changes | ({CHOSEN_PLAYBOOK: fields} if use else {}))


def with_free_name(setup: MatterSetup, playbook: Playbook) -> Playbook:
    """Returns a playbook, under a numbered name if a different one has its own."""
    named, number = playbook, 1
    while setup.playbooks.get(named.name, named) != named:
        named = replace(playbook, name=f"{playbook.name} ({(number := number + 1)})")
    return named


def import_playbook(setup: MatterSetup, playbook: Playbook) -> SetupEdit:
    named = with_free_name(setup, playbook)
    return SetupEdit(f"Import playbook {named.name}", save_playbook(setup, named).conclusions)


def delete_playbook(setup: MatterSetup, name: str) -> SetupEdit:
    in_use = setup.playbook is not None and setup.playbook.name == name
    return SetupEdit(
        f"Delete playbook {name}", dict.fromkeys([f"{STORED_PLAYBOOK}/{name}", *[CHOSEN_PLAYBOOK] * in_use])
    )


def link_files(setup: MatterSetup, links: Mapping[int, FamilyLink]) -> SetupEdit:
    families = setup.families | dict(links)
    for file_id in links:
        above = families[file_id].base
        for _ in families:
            if above == file_id:
                raise UserError("A document cannot come under itself, or under one of its own amendments.")
            if above not in families:
                break
            above = families[above].base
    grouped = sum(link.base is not None for link in links.values())
    label = (
        f"Group {count(grouped, 'document')}" if grouped else f"Keep {count(len(links), 'document')} apart"
    )
    return SetupEdit(label, {f"family/{file_id}": to_json(link) for file_id, link in links.items()})
