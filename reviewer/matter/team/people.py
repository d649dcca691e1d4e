"""Who each contract is assigned to, and who has checked its review."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from reviewer.errors import UserError
from reviewer.matter.conclusions import CHECKED, LAPSED_REVIEW, REVIEWED, Conclusion
from reviewer.matter.edits import Edit
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.setup import MatterSetup, SetupEdit
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.matter.wording import count

ASSIGNED = "assigned"  # The setup's topics are this, a slash and a file's id.
LONGEST_NAME = 80


@lru_cache(maxsize=2)  # Each of the grid's rows asks.
def assignments(setup: MatterSetup) -> dict[int, str]:
    """Returns the person that each file is assigned to, by its id."""
    topics = ((topic.partition("/"), each.value) for topic, each in setup.conclusions.items())
    return {int(file_id): name for (kind, _, file_id), name in topics if kind == ASSIGNED}


def assign(setup: MatterSetup, file_ids: Collection[int], person: str) -> SetupEdit:
    """Assigns files to a person, spelt as they were before. No name takes the assignment away."""
    person = " ".join(person.split())
    if len(person) > LONGEST_NAME:
        raise UserError(f"A name can have up to {LONGEST_NAME} characters.")
    person = next((x for x in assignments(setup).values() if x.casefold() == person.casefold()), person)
    what = count(len(file_ids), "contract")
    label = f"Assign {what} to {person}" if person else f"Unassign {what}"
    return SetupEdit(label, {f"{ASSIGNED}/{each}": person or None for each in file_ids})


def reviewer_of(file: FileEntry) -> str:
    """Returns who marked a contract reviewed, even if it has changed since, or ""."""
    if mark := file.conclusions.get(REVIEWED):
        return mark.who
    return lapsed.value["who"] if (lapsed := file.conclusions.get(LAPSED_REVIEW)) else ""


def people_on(file: FileEntry, setup: MatterSetup) -> set[str]:
    """Returns the person that a contract is assigned to, and the one who reviewed it."""
    return {assignments(setup).get(file.id, ""), reviewer_of(file)} - {""}


def people_in(files: Iterable[FileEntry], setup: MatterSetup) -> list[str]:
    return sorted({name for file in files for name in people_on(file, setup)}, key=str.casefold)


def mark_checked(reviewed: ReviewedDocument, checked: bool = True) -> Edit:
    """Marks a review checked. If the checker's own changes took the "reviewed" mark off, it goes back on."""
    if not checked:
        return Edit("Mark not checked", {}, {CHECKED: None})
    if REVIEWED in reviewed.conclusions:
        return Edit("Mark checked", {}, {CHECKED: True})
    if not (lapsed := reviewed.conclusions.get(LAPSED_REVIEW)):
        raise UserError("Nobody has marked this contract reviewed yet, so there is no review to check.")
    return Edit(
        "Mark checked", {}, {CHECKED: True, REVIEWED: Conclusion(**lapsed.value), LAPSED_REVIEW: None}
    )
