"""A contract's parties as the lawyer has corrected them. They take the place of those that were read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from reviewer.answers.answer import Answer, ContractAnswers, Party
from reviewer.answers.parties.find import MOST_PARTIES
from reviewer.answers.questions import QUESTIONS
from reviewer.errors import UserError
from reviewer.matter.conclusions import Conclusions
from reviewer.matter.records import from_json, to_json
from reviewer.matter.wording import excerpt

PARTIES = "parties"  # The conclusion's topic. Its value is the whole list.
LONGEST_NAME = 300  # Characters.
_NAMING_PARTIES = frozenset(question.id for question in QUESTIONS if question.kind == "parties")


def corrected_parties(conclusions: Conclusions) -> tuple[Party, ...] | None:
    """Returns the lawyer's list of parties, or None if they have not corrected it."""
    return parties_from(conclusions[PARTIES].value) if PARTIES in conclusions else None


def parties_from(stored: Any) -> tuple[Party, ...]:
    return tuple(from_json(Party, each) for each in stored)


def stored_parties(parties: Sequence[Party]) -> list[Any]:
    return [to_json(party) for party in parties]


def tidied(parties: Sequence[Party]) -> tuple[Party, ...]:
    """Returns typed parties with plain spacing and no offsets. Raises UserError if they cannot be used."""
    made: dict[str, Party] = {}
    for party in parties:
        name, *called = (" ".join(each.split()) for each in (party.name, *party.called))
        if not name:
            raise UserError("Each party needs a name. If the contract leaves it blank, type its role.")
        if max(map(len, (name, *called))) > LONGEST_NAME:
            raise UserError(f"A party’s name can have at most {LONGEST_NAME} characters.")
        if name.casefold() in made:
            raise UserError(f"“{excerpt(name, 60)}” is listed twice.")
        made[name.casefold()] = Party(name, tuple(dict.fromkeys(filter(None, called))))
    if len(made) > MOST_PARTIES:
        raise UserError(f"A contract can have at most {MOST_PARTIES} parties.")
    return tuple(made.values())


def with_parties(proposed: ContractAnswers, parties: tuple[Party, ...] | None) -> ContractAnswers:
    """Returns the proposals with the lawyer's parties, and with no answer that was made for other ones."""
    if parties is None or parties == proposed.parties:
        return proposed
    working = "It is being worked out again for the corrected parties."
    answers = (
        Answer(each.question, None, 0, each.evidence, working) if each.question in _NAMING_PARTIES else each
        for each in proposed.answers
    )
    return replace(proposed, parties=parties, answers=tuple(answers))
