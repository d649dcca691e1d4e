"""A contract as it is exported while reviewers disagree: with only the work that nobody disputes."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from reviewer.matter.answering.answer_records import rests_on_any
from reviewer.matter.conclusions import CHECKED, REVIEWED, Conclusions
from reviewer.matter.contract_view import playbook_of
from reviewer.matter.decisions import Decision
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Matter
from reviewer.matter.records import to_json
from reviewer.matter.storage.document_store import PackedDocument
from reviewer.matter.storage.grid_cache import GridCache, pack_grid_cache
from reviewer.matter.team import items
from reviewer.matter.team.disagreements import Disagreement, disagreements_in


@dataclass(frozen=True)
class UndisputedWork:
    file: FileEntry
    stored: PackedDocument | None = field(repr=False)
    disagreements: tuple[Disagreement, ...] = ()


def is_disputed(file: FileEntry) -> bool:
    return items.DISPUTED in file.conclusions


def undisputed_work(matter: Matter, file: FileEntry) -> UndisputedWork:
    """Returns a contract with each disputed clause undecided, and each disputed answer unconfirmed."""
    stored = matter.stored(file.id) if file.readable else None
    if not (stored and is_disputed(file) and (reviewed := matter.load(file.id))):
        return UndisputedWork(file, stored)
    questions = (*playbook_of(file, matter.setup).questions, *matter.setup.questions)
    found = disagreements_in(reviewed.hash, matter.exchange.work(reviewed.hash), questions)
    if not found:
        return UndisputedWork(file, stored)
    disputed = {items.split(item) for each in found for item in each.sides[0].choices}
    decisions = {key: _without(each, disputed) for key, each in reviewed.decisions.items()}
    reopened = [each.mark for key, each in reviewed.decisions.items() if each.state != decisions[key].state]
    conclusions = {
        topic: said
        for topic, said in reviewed.conclusions.items()
        if topic not in (REVIEWED, CHECKED) and (items.CONCLUSION, topic) not in disputed
        if not rests_on_any(topic, said.value, reopened)
    }
    reviewed, cipher = replace(reviewed, decisions=decisions, conclusions=conclusions), stored.cipher
    cache = GridCache(
        cipher, *pack_grid_cache(cipher, reviewed.document, reviewed.highlights, reviewed.proposed)
    )
    stored = replace(
        stored,
        decisions=tuple(cipher.pack(to_json(each)) for each in decisions.values()),
        conclusions=cipher.pack(to_json(conclusions, Conclusions)),
    )
    return UndisputedWork(replace(file, conclusions=conclusions, grid_cache=cache), stored, tuple(found))


def _without(decision: Decision, disputed: Iterable[tuple[str, str]]) -> Decision:
    """Returns a decision without its disputed aspects. Two notes both stay, since each is signed."""
    aspects = {aspect for aspect, key in disputed if key == decision.key}
    if aspects & {items.STATE, items.WORDS}:
        decision = replace(decision, state="undecided", deliberate=True)
    return replace(decision, risk="") if items.RISK in aspects else decision
