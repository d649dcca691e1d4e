"""How often the models missed a clause in their own tests, in words."""

from collections.abc import Iterable
from math import ceil

from reviewer.cascade.card import ENOUGH_TO_MEASURE, ClauseType
from reviewer.matter.checklists import Checklist, setting_for


def miss_rate(types: Iterable[ClauseType], setting: int, checklist: Checklist | None = None) -> str:
    """Returns words such as "about 1 clause in 8", or "" if too few test clauses were counted.

    It pools the types that the checklist shows, each at the setting that it runs at. The fraction is the
    simplest one that does not flatter the model.
    """
    tested = missed = 0
    for kind in types:
        own_setting = setting_for(checklist, kind.name, setting)
        if (found := kind.found.get(str(own_setting))) is not None:
            tested += kind.examples
            missed += kind.examples - found
    if tested < ENOUGH_TO_MEASURE:
        return ""
    if not missed:
        return f"none of {tested:,} clauses"
    if 4 * missed <= tested or (missed < tested and tested % missed == 0):
        return f"about 1 clause in {tested // missed:,}"
    percent = ceil(100 * missed / tested)
    return f"about {percent // 10} clauses in 10" if percent % 10 == 0 else f"about {percent} clauses in 100"
