"""The name that a contract is listed under until the lawyer gives it another."""

from reviewer.answers.answer import ContractAnswers, Party, Value
from reviewer.answers.values import value_as_date
from reviewer.matter.wording import excerpt

_LONGEST_TITLE = 60
_SMALL_WORDS = frozenset(("a", "an", "and", "for", "in", "of", "on", "or", "the", "to", "with"))


def proposed_name(proposed: ContractAnswers, values: dict[str, Value]) -> str:
    """Returns a name such as "Supply Agreement: Acme and Borealis, 2024", or "" if no title was found."""
    if not proposed.title:
        return ""
    name = excerpt(_without_capitals(proposed.title), _LONGEST_TITLE)
    parties = [_short_name(party) for party in proposed.parties]
    if parties:
        name += ": " + (
            " and ".join(parties) if len(parties) <= 2 else f"{', '.join(parties[:2])} and others"
        )
    day = value_as_date(values.get("agreement_date")) or value_as_date(values.get("effective_date"))
    return f"{name}, {day.year}" if day else name


def _short_name(party: Party) -> str:
    """Returns the contract's own short form of a party's name. A role, such as "Supplier", is none."""
    words = party.name.casefold().replace(",", " ").split()
    short = (each for each in party.called if (own := each.casefold().split()) == words[: len(own)])
    return next(short, party.name.split(",")[0])


def _without_capitals(title: str) -> str:
    if not title.isupper():
        return title
    words = title.lower().split()
    return " ".join(
        word if at and word in _SMALL_WORDS else word.capitalize() for at, word in enumerate(words)
    )
