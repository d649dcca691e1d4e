"""Draws examples from the open matter, suggests more, and keeps its quick models learning."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from reviewer.app import library
from reviewer.app.keeper import Keeper
from reviewer.app.lane import Lane
from reviewer.app.models import Listed, Models
from reviewer.app.scanners import Scanners
from reviewer.documents.document import Document
from reviewer.errors import Cancelled, UserError
from reviewer.matter.documents import Reviewed
from reviewer.matter.edits import Edit
from reviewer.matter.files import FileEntry
from reviewer.matter.history import signature
from reviewer.matter.matter import Change

if TYPE_CHECKING:
    from reviewer.app.marked import Marks
    from reviewer.app.suggesting import Round, Suggester, Suggestion
    from reviewer.training.labels.rows import Row

T = TypeVar("T")

_USUAL = 8  # Contracts that are enough to show what is usual.
_GROWTH = 1.2  # Each new model means another look at every file, so it waits for this many more decisions.


class Sourcing:
    def __init__(
        self,
        keeper: Keeper,
        scanners: Scanners,
        models: Models,
        setting: Callable[[], int],
        edit: Callable[[int, Callable[[Reviewed], Edit]], "Future[Change]"],
    ) -> None:
        self.scanners = scanners
        self._keeper, self._models, self._setting, self._edit = keeper, models, setting, edit
        self._lane, self._learning, self._aside = Lane("examples"), Lane("learn"), Lane("aside")
        self._suggester: Suggester | None = None
        self._asked = 0  # Reading ahead stops when this changes.
        self._counted: dict[int, tuple[FileEntry, Counter[str]]] = {}

    def close(self) -> None:
        for lane in (self._lane, self._learning, self._aside):
            lane.close()

    def aside(self, job: Callable[[], T]) -> "Future[T]":
        """For whatever else the wizard must not wait for, such as reading a table."""
        return self._aside.ask(job)

    def files(self) -> list[FileEntry]:
        return list(self._keeper.matter.files.copy().values())

    def marks(self) -> "Future[Marks]":
        self._asked += 1
        return self._lane.ask(self._marks)

    def tagged(self) -> "list[Row]":
        """The contracts whose tags the lawyer has settled. It blocks."""
        from reviewer.app.tagging import tagged_in

        return tagged_in(self.files(), self._load)

    def others(self, marks: "Marks") -> list[Document]:
        """Further contracts, where there are too few marked ones to show what is usual. It blocks."""
        marked = {each.hash for each in marks.contracts}
        spare = [] if "" in marked else [file for file in self._readable() if file.document not in marked]
        loaded = (self._load(file.id) for file in spare[: max(_USUAL - len(marks.contracts), 0)])
        return [reviewed.document for reviewed in loaded if reviewed]

    def suggest(self, clause: str, near: int | None, skip: "Suggestion | None" = None) -> "Future[Round]":
        """The search starts from the file `near`."""
        self._asked = turn = self._asked + 1

        def check(_: float = 0) -> None:
            self._lane.check()
            if turn != self._asked:
                raise Cancelled

        def suggest() -> "Round":
            from reviewer.app.suggesting import Suggester

            self._suggester = self._suggester or Suggester(self.scanners, self._load)
            if skip:
                self._suggester.skip(skip)
            files = sorted(self._readable(), key=lambda file: file.id != near)
            examples = {name for name, counts in self._counts().items() if counts[clause]}
            return self._suggester.next(clause, files, examples, self._setting(), check)

        def read_ahead() -> None:
            while self._suggester and self._suggester.widen(self._readable(), self._setting(), check):
                check()

        found = self._lane.ask(suggest)
        self._lane.ask(read_ahead)
        return found

    def rest(self) -> None:
        """No more suggestions are wanted."""
        self._asked += 1
        self._lane.ask(lambda: setattr(self, "_suggester", None))

    def answer(self, suggestion: "Suggestion", accept: bool) -> "Future[Change]":
        from reviewer.app.suggesting import answered

        return self._edit(
            suggestion.file.id,
            lambda reviewed: answered(reviewed, suggestion, "accepted" if accept else "rejected"),
        )

    def keep_learning(self) -> "Future[None]":
        """Call it between contracts, so that no list changes under the lawyer's hands."""

        def learn() -> None:
            for each in self._models.listed:
                if each.on and each.member and each.origin.decisions and not each.shared:
                    counts = sum(self._counts().values(), Counter[str]())
                    adapts = each.member.kind == "adapter"
                    clauses = self.adaptable() if adapts else each.member.clauses
                    if (decided := sum(counts[name] for name in clauses)) >= _GROWTH * each.origin.decisions:
                        self._relearn(each, clauses, decided)

        return self._learning.ask(learn)

    def adaptable(self) -> frozenset[str]:
        """Names and dates are a few words long, and an adapter judges whole sentences."""
        return frozenset(kind.name for kind in self.scanners.encoder.card.types if kind.grain != "words")

    def _relearn(self, old: Listed, clauses: frozenset[str], decided: int) -> None:
        from reviewer.app.quick_teaching import prepare, teach_quick
        from reviewer.cascade.quick import write_quick

        assert old.member
        marks, adapts = self._marks().only(clauses), old.member.kind == "adapter"
        if not adapts and not all(any(said.accepted for said in marks.of(name)) for name in clauses):
            return  # Their examples are locked or gone, and it must not forget those types.
        earlier = self.scanners.loaded(old.member)
        marks, keywords = marks.completed(earlier.declared_complete), not earlier.weights.by_meaning.any()
        material = prepare(self.scanners, marks, self.others(marks), adapts, self._learning.check)
        model, outcome = teach_quick(self.scanners, old.origin.name, material, keywords=keywords)
        who, when = signature()
        news = {"taught_on": marks.description, "results": outcome.for_the_card, "decisions": decided}

        def write(draft: Path) -> None:
            write_quick(model, draft, adapts)
            library.write_origin(replace(old.origin, who=who, when=when, **news), draft)  # type: ignore[arg-type]

        self._models.renew(old, write).result()

    def _counts(self) -> dict[str | None, Counter[str]]:
        """How many passages of each type are accepted or rejected, by document."""
        from reviewer.app.marked import decided_files, said_in

        counted = {}
        for file in decided_files(self.files()):
            known = self._counted.get(file.id)
            if not known or known[0] is not file:
                reviewed = self._load(file.id)
                said = said_in(reviewed, self._setting()) if reviewed else {}
                known = file, Counter({name: each.decided for name, each in said.items()})
            counted[file.id] = known
        self._counted = counted
        return {file.document: counts for file, counts in counted.values()}

    def _marks(self) -> "Marks":
        from reviewer.app.marked import marks_in

        return marks_in(self.files(), self._load, self._setting())

    def _readable(self) -> list[FileEntry]:
        return [file for file in self.files() if file.readable and not file.earlier]

    def _load(self, file_id: int) -> Reviewed | None:
        """It is unpacked here, so that the matter's thread stays free for decisions."""
        with suppress(UserError):  # It has been removed, or is damaged. The list of files says so.
            stored = self._keeper.do(lambda matter: matter.stored(file_id))
            return stored.open() if stored else None
        return None
