"""A line of the matter's list of files."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from reviewer.answers.contract import ANSWERS_VERSION
from reviewer.answers.playbook import Playbook
from reviewer.cascade.findings import Tag
from reviewer.matter.answering.shown_answers import AnswerSheet
from reviewer.matter.conclusions import (
    LAPSED_REVIEW,
    NAME,
    OTHER_PARTS,
    SUMMARY,
    Conclusions,
    day_of,
    reading_of,
)
from reviewer.matter.storage.clause_counts import Tally
from reviewer.matter.storage.grid_cache import GridCache
from reviewer.matter.tags import Tagged, corrected

NOT_ENGLISH = "This document does not seem to be in English, so its clauses may not be found."
PARTLY_UNREAD = "Part of this document could not be read, and may hold clauses."
PAGES_PENDING = "Some scanned pages have not been read yet, and may hold clauses."
CHANGED = "The original has changed since it was read, so these words may no longer be in it."
OLD_READER = (
    "An earlier version of Reviewer read this file, and may have missed or misread words. "
    "It is read again when the original is at hand."
)


@dataclass(frozen=True, slots=True)
class FileInfo:
    """What is known of a file whether or not it has been read."""

    name: str
    source: str  # Where the original is.
    problem: str = ""  # Why it was not read, or not scanned.
    needs_password: bool = False
    earlier: bool = False  # The original has since changed. This version is kept for its decisions.
    stamp: str = ""  # Size and modification time of the original when it was last hashed.


@dataclass(frozen=True, slots=True)
class DocumentSummary:
    """What the list shows of a document, kept apart so that the document need not be loaded."""

    warnings: tuple[str, ...] = ()
    unread: bool = False
    pending: bool = False  # Some pages are waiting for OCR.
    model: str | None = None  # The one that scanned it.
    english: bool = True
    tags: tuple[Tag, ...] = ()
    taggers: str = ""
    taught: tuple[str, ...] = ()
    unread_pages: tuple[int, ...] = ()  # Their numbers, and perhaps OTHER_PARTS.
    name: str = ""  # From its title, parties and year.
    answers_version: int = 0  # The ANSWERS_VERSION that made its proposals, or 0 if they are stale.
    key_fact_conclusions: Conclusions = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class FileEntry:
    id: int
    name: str
    source: str
    state: Literal["waiting", "read", "scanned", "locked", "failed"]
    problem: str = ""
    earlier: bool = False
    document: str | None = None  # The hash of its contents.
    twins: tuple[tuple[int, str], ...] = ()  # The id and name of every file with those contents.
    warnings: tuple[str, ...] = ()
    unread: bool = False
    pending: bool = False
    model: str | None = None
    english: bool = True
    conclusions: Conclusions = field(default_factory=dict, repr=False, hash=False)
    grid_cache: GridCache | None = field(default=None, repr=False, compare=False)
    tags: tuple[Tagged, ...] = field(default=(), repr=False, hash=False)
    taggers: str = ""  # The models that were asked for its tags, if any have been.
    taught: tuple[str, ...] = ()  # The types that the lawyer's own models looked for in it.
    unread_pages: tuple[int, ...] = ()  # Their numbers, and perhaps OTHER_PARTS.
    old_reader: bool = False  # Its text was made by a reader that has since been improved.
    changed: bool = False  # The original is no longer this document, and the matter has yet to follow it.
    stamp: str = ""  # As in FileInfo.
    proposed_name: str = ""
    answers_stale: bool = False  # Its proposed answers have yet to be made, or made again.
    key_fact_conclusions: Conclusions = field(default_factory=dict, repr=False, hash=False)
    # The last sheet that `answer_sheet` made, by what it was made under. Each move of the slider asks again.
    sheets: dict[object, AnswerSheet] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def display_name(self) -> str:
        """The lawyer's name for the contract, or else its title, parties and year, or else the file's."""
        name = self.conclusions[NAME].value if NAME in self.conclusions else self.proposed_name
        return f"{name} (earlier version)" if name and self.earlier else name or self.name

    @property
    def all_conclusions(self) -> Conclusions:
        """Its conclusions, with those that key facts decided in an earlier format amount to."""
        return self.key_fact_conclusions | self.conclusions

    @property
    def has_decisions(self) -> bool:
        counts = map(self.grid_cache.count, self.grid_cache.clauses) if self.grid_cache else ()
        return any(each.accepted or each.flagged or each.rejected for each in counts)

    def tally_under(self, playbook: Playbook) -> Tally:
        """Returns the counts of its clauses, with its summary as one more once it has been scanned."""
        tally = self.grid_cache.tally(playbook) if self.grid_cache else Tally()
        summary = self.all_conclusions.get(SUMMARY)
        return tally.with_summary(bool(summary and summary.value)) if self.state == "scanned" else tally

    @property
    def copies(self) -> tuple[str, ...]:
        return tuple(name for file_id, name in self.twins if file_id != self.id)

    @property
    def readable(self) -> bool:
        return self.state in ("read", "scanned")

    @property
    def unchecked(self) -> bool:
        """Returns whether some of it has been read neither by Reviewer nor by a lawyer."""
        checked = all(reading_of(page) in self.conclusions for page in self.unread_pages)
        return self.unread and (self.pending or not self.unread_pages or not checked)

    @property
    def lapsed_review(self) -> str:
        """Says that a change has taken its "reviewed" mark off, or is "" if none has."""
        lapsed = self.conclusions.get(LAPSED_REVIEW)
        return f"Changed since {lapsed.value['who']} marked it reviewed" if lapsed else ""

    @property
    def caveat(self) -> str:
        """Returns why the lack of a highlight says nothing here, or "" if the whole text was scanned."""
        if self.state == "locked":
            return "This file is locked. Give its password to review it."
        if self.state == "failed":
            return f"This file was not read. {self.problem}"
        if self.state != "scanned":
            return f"This document has not been searched for clauses yet. {self.problem}".strip()
        reasons = [PAGES_PENDING if self.pending else PARTLY_UNREAD] * self.unchecked
        reasons += [CHANGED] * self.changed + [OLD_READER] * self.old_reader
        return " ".join(reasons + [NOT_ENGLISH] * (not self.english))


def _read_by_lawyers(pages: tuple[int, ...], conclusions: Conclusions) -> Iterator[str]:
    """Yields sentences that say who read the pages that Reviewer could not, and when."""
    signed = defaultdict(list)
    for page in pages:
        if conclusion := conclusions.get(reading_of(page)):
            signed[conclusion.who, day_of(conclusion)].append(page)
    for (who, day), read in signed.items():
        numbers = [str(page) for page in read if page != OTHER_PARTS]
        parts = [f"page{'s' * (len(numbers) > 1)} {', '.join(numbers)}"] * bool(numbers)
        parts += ["the unread parts"] * (OTHER_PARTS in read)
        yield f"On {day}, {who} read {' and '.join(parts)} by eye."


def entry_for(
    file_id: int,
    about: FileInfo,
    document: str | None,
    twins: tuple[tuple[int, str], ...],
    summary: DocumentSummary | None,
    locked: bool,
    conclusions: Conclusions,
    grid_cache: GridCache | None,
    old_reader: bool,
    changed: bool,
) -> FileEntry:
    state: Literal["waiting", "read", "scanned", "locked", "failed"]
    if summary:
        state = "scanned" if summary.model else "read"
    elif locked or about.needs_password:
        state = "locked"
    else:
        state = "failed" if about.problem else "waiting"
    known = summary or DocumentSummary()
    return FileEntry(
        id=file_id,
        name=about.name,
        source=about.source,
        state=state,
        problem=about.problem,
        earlier=about.earlier,
        document=document,
        twins=twins,
        warnings=(*known.warnings, *_read_by_lawyers(known.unread_pages, conclusions)),
        unread=known.unread,
        pending=known.pending,
        model=known.model,
        english=known.english,
        conclusions=conclusions,
        grid_cache=grid_cache,
        tags=corrected(known.tags, conclusions),
        taggers=known.taggers,
        taught=known.taught,
        unread_pages=known.unread_pages,
        old_reader=old_reader and summary is not None,
        changed=changed,
        stamp=about.stamp,
        proposed_name=known.name,
        answers_stale=state == "scanned" and known.answers_version != ANSWERS_VERSION,
        key_fact_conclusions=known.key_fact_conclusions,
    )
