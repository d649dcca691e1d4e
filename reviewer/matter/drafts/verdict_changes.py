"""Which verdicts differ from those on the earlier draft."""

from collections.abc import Iterable

from reviewer.answers.positions.verdict import Verdict

_PAST = {"fail": "Failed", "cannot tell": "Could not tell", "not found": "Not found", "pass": "Passed"}


def changed_verdicts(now: Iterable[Verdict], earlier: Iterable[Verdict]) -> dict[str, Verdict]:
    """Returns the earlier verdict, by position id, wherever the outcome or what was found has changed."""
    before = {each.position.id: each for each in earlier}
    return {
        each.position.id: was
        for each in now
        if (was := before.get(each.position.id)) and (was.outcome, was.found) != (each.outcome, each.found)
    }


def was_words(earlier: Verdict) -> str:
    """Returns words such as "Was: 3 months' fees. Failed."."""
    return f"Was: {earlier.found.rstrip('.')}. {_PAST[earlier.outcome]}."
