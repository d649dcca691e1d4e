"""How often the models missed a clause in their own tests, in words."""

from collections.abc import Iterable
from math import ceil

from reviewer.answers.playbook import Playbook
from reviewer.cascade.card import ENOUGH_TO_MEASURE, ClauseType, SectionType


def miss_rate(types: Iterable[ClauseType], setting: int, playbook: Playbook | None = None) -> str:
    """Returns words such as "about 1 clause in 8", or "" if too few test clauses were counted.

    It pools the playbook's types, but none that names whole sections, since those were measured another way.
    The fraction is the simplest one that does not flatter the model.
    """
    tested = missed = 0
    for kind in types:
        found = None if isinstance(kind, SectionType) else kind.found.get(str(setting))
        if found is not None and (not playbook or playbook.includes(kind.name)):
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
