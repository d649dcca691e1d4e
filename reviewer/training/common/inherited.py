"""What a base model has already been taught, and so passes on to any model that starts from it."""

from pathlib import Path

from reviewer.cascade.card import has_card, read_card
from reviewer.errors import UserError


def inherited_examples(*bases: Path | None) -> set[str]:
    """Returns the fingerprints of the examples of those bases that Reviewer taught. Others record none."""
    fingerprints: set[str] = set()
    for base in filter(has_card, filter(None, bases)):
        if (own := read_card(base).trained_on) is None:
            raise UserError(f"The model in {base} is damaged: what it was trained on cannot be read.")
        fingerprints.update(own)
    return fingerprints
