"""A document's tags: what the models suggest, as the lawyer has corrected it."""

from collections.abc import Iterable
from typing import NamedTuple

from reviewer.cascade.findings import Tag
from reviewer.matter.conclusions import Conclusion, Conclusions

LONGEST = 80  # Characters in one that is typed.
TOPIC = "tag/"  # Then its name. The conclusion is whether the document has it.


class Tagged(NamedTuple):
    name: str
    score: float | None = None  # None if no model suggests it.
    confirmed: Conclusion | None = None


def said_of_tags(conclusions: Conclusions) -> dict[str, Conclusion]:
    return {topic.removeprefix(TOPIC): each for topic, each in conclusions.items() if topic.startswith(TOPIC)}


def corrected(suggested: Iterable[Tag], conclusions: Conclusions) -> tuple[Tagged, ...]:
    """Returns the lawyer's tags, then the suggested ones that the lawyer has not taken off."""
    tags: dict[str, Tagged] = {}
    for tag in sorted(suggested, key=lambda each: -each.score):
        tags.setdefault(tag.name.casefold(), Tagged(tag.name, tag.score))
    own = []
    for name, conclusion in sorted(said_of_tags(conclusions).items()):
        score = tags.pop(name.casefold(), Tagged(name)).score
        own += [Tagged(name, score, conclusion)] * bool(conclusion.value)
    return (*own, *tags.values())
