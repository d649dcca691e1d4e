"""Draws examples from the open matter, suggests more, and keeps its quick models learning."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from reviewer.app.background.db_thread import DbThread
from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.models import model_store
from reviewer.app.models.model_library import LibraryModel, ModelLibrary
from reviewer.app.models.model_runner import ModelRunner
from reviewer.documents.document import Document
from reviewer.errors import Cancelled, UserError
from reviewer.matter.edits import Edit
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Change
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.matter.storage.history import signature

if TYPE_CHECKING:
    from reviewer.app.teach.examples_from_decisions import MatterExamples
    from reviewer.app.teach.suggestions import Suggester, Suggestion, SuggestionRound
    from reviewer.training.data.rows import LabelledText

T = TypeVar("T")

_USUAL = 8  # Contracts that are enough to show what is usual.
# More are learned from too, up to so many and so many characters, which take only seconds to read.
_MOST_OTHERS, _MOST_OTHER_TEXT = 30, 400_000
_GROWTH = 1.2  # Each new model means another look at every file, so it waits for this many more decisions.


class ExampleSource:
    def __init__(
        self,
        db_thread: DbThread,
        model_runner: ModelRunner,
        models: ModelLibrary,
        setting: Callable[[], int],
        edit: Callable[[int, Callable[[ReviewedDocument], Edit]], "Future[Change]"],
    ) -> None:
        self.model_runner = model_runner
        self._db_thread, self._models, self._setting, self._edit = db_thread, models, setting, edit
        self._executor, self._retraining, self._aside = (
            SerialExecutor("examples"),
            SerialExecutor("learn"),
            SerialExecutor("aside"),
        )
        self._suggester: Suggester | None = None
        self._asked = 0  # Reading ahead stops when this changes.
        self._counted: dict[int, tuple[FileEntry, Counter[str]]] = {}

    def close(self) -> None:
        for executor in (self._executor, self._retraining, self._aside):
            executor.close()

    def aside(self, job: Callable[[], T]) -> "Future[T]":
        """Runs any other slow job of the wizard's, such as reading a table, in the background."""
        return self._aside.ask(job)

    def files(self) -> list[FileEntry]:
        return list(self._db_thread.matter.files.copy().values())

    def marks(self) -> "Future[MatterExamples]":
        self._asked += 1
        return self._executor.ask(self._marks)

    def tagged(self) -> "list[LabelledText]":
        """Returns the contracts whose tags the lawyer has settled. It blocks."""
        from reviewer.app.models.kinds.document_tagger import tagged_in

        return tagged_in(self.files(), self._load)

    def others(self, marks: "MatterExamples") -> list[Document]:
        """Returns unmarked contracts, which show what is usual and may hold more examples. It blocks."""
        marked = {each.hash for each in marks.contracts}
        spare = [] if "" in marked else [file for file in self._readable() if file.document not in marked]
        others: list[Document] = []
        for file in spare[: max(_MOST_OTHERS - len(marks.contracts), 0)]:
            if reviewed := self._load(file.id):
                characters = sum(len(each.text) for each in (*others, reviewed.document))
                if len(marks.contracts) + len(others) >= _USUAL and characters > _MOST_OTHER_TEXT:
                    break
                others.append(reviewed.document)
        return others

    def suggest(
        self, clause: str, near: int | None, skip: "Suggestion | None" = None
    ) -> "Future[SuggestionRound]":
        """Finds the next passage to decide, starting from the file `near`."""
        self._asked = turn = self._asked + 1

        def check(_: float = 0) -> None:
            self._executor.check()
            if turn != self._asked:
                raise Cancelled

        def suggest() -> "SuggestionRound":
            from reviewer.app.teach.suggestions import Suggester

            self._suggester = self._suggester or Suggester(self.model_runner, self._load)
            if skip:
                self._suggester.skip(skip)
            files = sorted(self._readable(), key=lambda file: file.id != near)
            examples = {name for name, counts in self._counts().items() if counts[clause]}
            return self._suggester.next(clause, files, examples, self._setting(), check)

        def read_ahead() -> None:
            while self._suggester and self._suggester.widen(self._readable(), self._setting(), check):
                check()

        found = self._executor.ask(suggest)
        self._executor.ask(read_ahead)
        return found

    def rest(self) -> None:
        """Stops suggesting, and frees the contracts that were read for it."""
        self._asked += 1
        self._executor.ask(lambda: setattr(self, "_suggester", None))

    def answer(self, suggestion: "Suggestion", accept: bool) -> "Future[Change]":
        from reviewer.app.teach.suggestions import answered

        return self._edit(
            suggestion.file.id,
            lambda reviewed: answered(reviewed, suggestion, "accepted" if accept else "rejected"),
        )

    def keep_learning(self) -> "Future[None]":
        """Retrains quick models on new decisions. Call it between contracts, since it changes the list."""

        def learn() -> None:
            for each in self._models.listed:
                if each.on and each.member and each.origin.decisions and not each.shared:
                    counts = sum(self._counts().values(), Counter[str]())
                    adapts = each.member.kind.adapts
                    clauses = self.adaptable() if adapts else each.member.clauses
                    if (decided := sum(counts[name] for name in clauses)) >= _GROWTH * each.origin.decisions:
                        self._relearn(each, clauses, decided)

        return self._retraining.ask(learn)

    def adaptable(self) -> frozenset[str]:
        """Returns the types that can be adapted. An adapter judges sentences, so not names or dates."""
        return frozenset(kind.name for kind in self.model_runner.encoder.card.types if kind.grain != "words")

    def _relearn(self, old: LibraryModel, clauses: frozenset[str], decided: int) -> None:
        from reviewer.app.teach.train_quick import prepare, teach_quick
        from reviewer.cascade.quick import write_quick

        assert old.member
        marks, adapts = self._marks().only(clauses), old.member.kind.adapts
        if not adapts and not all(any(said.accepted for said in marks.of(name)) for name in clauses):
            return  # Their examples are locked or gone, and it must not forget those types.
        earlier = self.model_runner.loaded(old.member)
        marks, keywords = marks.completed(earlier.declared_complete), not earlier.weights.by_meaning.any()
        material = prepare(self.model_runner, marks, self.others(marks), adapts, self._retraining.check)
        model, outcome = teach_quick(self.model_runner, old.origin.name, material, keywords=keywords)
        who, when = signature()
        news = {"taught_on": marks.description, "results": outcome.as_lines, "decisions": decided}

        def write(draft: Path) -> None:
            write_quick(model, draft, adapts)
            model_store.write_origin(replace(old.origin, who=who, when=when, **news), draft)  # type: ignore[arg-type]

        self._models.renew(old, write).result()

    def _counts(self) -> dict[str | None, Counter[str]]:
        """Returns how many passages of each type are accepted or rejected, by document."""
        from reviewer.app.teach.examples_from_decisions import decided_files, span_labels_in

        counted = {}
        for file in decided_files(self.files()):
            known = self._counted.get(file.id)
            if not known or known[0] is not file:
                reviewed = self._load(file.id)
                said = span_labels_in(reviewed, self._setting()) if reviewed else {}
                known = file, Counter({name: each.decided for name, each in said.items()})
            counted[file.id] = known
        self._counted = counted
        return {file.document: counts for file, counts in counted.values()}

    def _marks(self) -> "MatterExamples":
        from reviewer.app.teach.examples_from_decisions import examples_in

        return examples_in(self.files(), self._load, self._setting(), self._db_thread.matter.setup)

    def _readable(self) -> list[FileEntry]:
        return [file for file in self.files() if file.readable and not file.earlier]

    def _load(self, file_id: int) -> ReviewedDocument | None:
        """Loads a file, unpacking it here so that the database thread stays free for decisions."""
        with suppress(UserError):  # It has been removed, or is damaged. The list of files says so.
            stored = self._db_thread.do(lambda matter: matter.stored(file_id))
            return stored.open() if stored else None
        return None
