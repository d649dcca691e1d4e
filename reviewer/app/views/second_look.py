"""What is put to the lawyer before a contract is marked reviewed."""

from concurrent.futures import Future
from dataclasses import dataclass

from reviewer.app.review import Review
from reviewer.cascade.findings import KEY_FACTS
from reviewer.documents.document import Document
from reviewer.matter.checklists import Checklist, filter_by_checklist
from reviewer.matter.conclusions import absence_of
from reviewer.matter.highlights import Highlight, likeliest_first, visible
from reviewer.matter.matter import Matter, Removed
from reviewer.matter.storage.document_store import ReviewedDocument

CANDIDATES = 5


@dataclass(frozen=True)
class SecondLook:
    document: Document
    candidates: tuple[Highlight, ...]
    undecided: int
    flagged: int
    missing: tuple[str, ...]  # Expected, and neither found nor confirmed absent.


def second_look_at(review: Review, file_id: int) -> "Future[SecondLook]":
    def look(matter: Matter) -> SecondLook:
        if not (reviewed := matter.load(file_id)):
            raise Removed
        return second_look(reviewed, matter.setup.checklist, review.setting)

    return review.ask(look)


def second_look(reviewed: ReviewedDocument, checklist: Checklist | None, setting: int) -> SecondLook:
    """Returns what is left undecided, and a few likely hidden passages, those of missing types first."""
    highlights = filter_by_checklist(reviewed.highlights, checklist)
    standing = [each for each in visible(highlights, setting) if each.state != "rejected"]
    found = {each.clause for each in standing}
    expected = checklist.having("expected") if checklist else ()
    concluded = reviewed.conclusions
    missing = [each for each in expected if each not in found and absence_of(each) not in concluded]
    best: dict[str, Highlight] = {}
    for each in sorted((each for each in highlights if each.level > setting), key=likeliest_first):
        # A contract repeats its title, parties and dates, and one more mention is no miss.
        if not (each.clause in KEY_FACTS and each.clause in found):
            best.setdefault(each.clause, each)
    return SecondLook(
        document=reviewed.document,
        candidates=tuple(sorted(best.values(), key=lambda each: each.clause not in missing)[:CANDIDATES]),
        undecided=sum(each.state == "undecided" for each in standing),
        flagged=sum(each.state == "flagged" for each in standing),
        missing=tuple(missing),
    )
