"""Which parts of a matter's setup travel with a share, and how the files that they name are found again."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from reviewer.matter.conclusions import STORED_PLAYBOOK
from reviewer.matter.setup import ACTING_FOR, AS_OF, CHOSEN_PLAYBOOK, DEAL, QUESTION, FamilyLink, MatterSetup
from reviewer.matter.team import items
from reviewer.matter.team.people import ASSIGNED, assignments
from reviewer.matter.team.revisions import Revision, Revisions, heads
from reviewer.matter.team.validation import require

_FAMILY = "family"
# A topic that is not named here stays at home.
_SHARED = (CHOSEN_PLAYBOOK, ACTING_FOR, AS_OF, DEAL, QUESTION)
# A colleague's choice of playbook, side or date does not change the whole matter.
_RETURNED = (QUESTION, _FAMILY)


def for_sending(
    revisions: Mapping[str, Revisions], file_ids: Collection[int], playbooks: Collection[str]
) -> dict[str, Revisions]:
    """Returns the revisions that a share of these files, which use these playbooks, needs."""

    def is_needed(item: str) -> bool:
        kind, _, name = items.split(item)[1].partition("/")
        if kind in (_FAMILY, ASSIGNED):
            return int(name) in file_ids
        return kind in _SHARED or (kind == STORED_PLAYBOOK and name in playbooks)

    return {item: each for item, each in revisions.items() if is_needed(item)}


def for_receiver(
    revisions: Mapping[str, Revisions], kind: str, ids: Mapping[int, int]
) -> dict[str, Revisions]:
    """Returns the revisions that the receiver takes, with its own ids for the sender's files."""
    taken = {}
    for item, each in revisions.items():
        aspect, topic = items.split(item)
        about, _, name = topic.partition("/")
        if aspect != items.CONCLUSION or (kind == "work" and about not in _RETURNED):
            continue
        if about not in (_FAMILY, ASSIGNED):
            taken[item] = each
        elif int(name) in ids and all(_base_of(x) in (None, *ids) for x in heads(each)):
            item = f"{aspect}/{about}/{ids[int(name)]}"
            taken[item] = {key: _renumbered(item, x, ids) for key, x in each.items()}
    return taken


def check_setup(setup: MatterSetup) -> None:
    """Raises ValueError or the like unless the setup can be read."""
    _ = setup.playbook, setup.playbooks, setup.as_of
    labels = (each.label for each in setup.questions)
    require(tuple[str, ...], (setup.deal, *setup.acting_for, *labels, *assignments(setup).values()))
    families: dict[int, FamilyLink] = setup.families
    require(tuple[int | None, ...], tuple(link.base for link in families.values()))


def _base_of(revision: Revision) -> int | None:
    value = revision.value  # Format 2 stored a family's link as a list.
    return value.get("base") if isinstance(value, dict) else value[0] if isinstance(value, list) else None


def _renumbered(item: str, revision: Revision, ids: Mapping[int, int]) -> Revision:
    if (base := _base_of(revision)) is None or ids[base] == base:
        return revision
    relation = revision.value["relation" if isinstance(revision.value, dict) else 1]
    value = {"base": ids[base], "relation": relation}
    return replace(revision, value=value, meaning=items.meaning_of(item, value))
