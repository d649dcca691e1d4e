"""The team's commands on one open matter. Each returns a future, and none waits."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from reviewer.app.background.db_thread import DbThread
from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.matters.freshness import Progress
from reviewer.app.models.model_library import ModelLibrary
from reviewer.app.team import receiving, sending
from reviewer.app.team.checking import RejectedClause, has_rejections, likely_rejections
from reviewer.app.team.other_copy import OtherCopy, read_other_copy
from reviewer.errors import UserError
from reviewer.matter.contract_view import playbook_of
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Matter
from reviewer.matter.storage import sync_lineage
from reviewer.matter.storage.data_folder import data_folder
from reviewer.matter.team import merge
from reviewer.matter.team.disagreements import Disagreement, Side, disagreements_in
from reviewer.matter.team.exchange import Incoming, MergeResult
from reviewer.matter.team.items import DISPUTED
from reviewer.matter.team.revisions import Revisions
from reviewer.matter.team.share_file import ShareReader
from reviewer.matter.team.share_info import MATTER_ID, ShareInfo


class TeamService:
    def __init__(
        self,
        db_thread: DbThread,
        change: Callable[[Callable[[Matter], Any]], "Future[Any]"],
        models: ModelLibrary,
        passwords: Mapping[str | None, str],
    ) -> None:
        self._db_thread, self._change, self._models, self._passwords = db_thread, change, models, passwords
        self._executor = SerialExecutor("team")
        self._disagreements: dict[str | None, tuple[object, list[Disagreement]]] = {}

    def close(self) -> None:
        self._executor.close()

    @property
    def share(self) -> ShareInfo | None:
        """Where the matter came from, if it is a colleague's share."""
        return self._db_thread.matter.share

    def matter_for(self, path: Path, password: str) -> "Future[Path]":
        def find() -> Path:
            here = self._db_thread.do(lambda matter: (matter.path, matter.settings().get(MATTER_ID, "")))
            return receiving.matter_for_share(path, password, here)

        return self._executor.ask(find)

    def send(self, request: sending.SendRequest, progress: Progress) -> "Future[sending.SendResult]":
        return self._executor.ask(sending.send, self._db_thread.do, request, self._stoppable(progress))

    def merge_share(self, path: Path, password: str, progress: Progress) -> "Future[MergeResult]":
        """Merges a share, or the work sent back from one."""
        return self._executor.ask(self._merge_share, path, password, self._stoppable(progress))

    def _merge_share(self, path: Path, password: str, progress: Progress) -> MergeResult:
        do = self._db_thread.do
        with closing(ShareReader(path, password)) as reader:
            manifest = reader.manifest
            do(lambda matter: receiving.check_belongs(matter, path.name, manifest))
            here = do(receiving.documents_read)
            new = [each for each in manifest.contracts if each.text is not None and each.document not in here]
            notes = self._take_models(reader) if manifest.kind == "share" else []
            saving = _ticker(progress, "Saving the originals", len(new))
            with receiving.originals_saved(self._db_thread.matter.path, new, reader, saving) as files:
                incoming = Incoming(path.name, manifest, reader.part, files, self._passwords)
                result = self._merge(incoming, progress)
        result.notes += notes
        return result

    def _take_models(self, reader: ShareReader) -> list[tuple[str, str]]:
        """Switches on the models that came with a share. Returns notes on those that it could not."""
        notes = []
        for number in reader.manifest.models:
            with TemporaryDirectory(dir=data_folder()) as scratch:
                (archive := Path(scratch, reader.name)).write_bytes(reader.part(number))
                try:
                    self._models.switch(self._models.import_model(archive).result(), True).result()
                except UserError as error:
                    notes.append(("A taught model", str(error)))
        for name in reader.manifest.own_types:
            with suppress(UserError):
                self._models.add_type(self._models.type_called(name)).result()
        return notes

    def read_copy(self, path: Path, progress: Progress) -> "Future[OtherCopy]":
        do, progress = self._db_thread.do, self._stoppable(progress)
        return self._executor.ask(read_other_copy, do, path, dict(self._passwords), progress)

    def merge_copy(self, copy: OtherCopy, add_new: bool, progress: Progress) -> "Future[MergeResult]":
        def note_merged(matter: Matter) -> None:
            merged = matter.settings().get(sync_lineage.MERGED, {})
            matter.remember({sync_lineage.MERGED: sync_lineage.joined(merged, copy.lineage)})

        def run() -> MergeResult:
            incoming = copy.incoming
            if not add_new:
                shared = tuple(each for each in incoming.manifest.contracts if each.text is None)
                incoming = replace(incoming, manifest=replace(incoming.manifest, contracts=shared))
            result = self._merge(incoming, self._stoppable(progress))
            result.left_out += copy.locked
            if not result.left_out:
                self._db_thread.do(note_merged)
            return result

        return self._executor.ask(run)

    def _merge(self, incoming: Incoming, progress: Progress) -> MergeResult:
        tick = _ticker(progress, "Merging", len(incoming.manifest.contracts))
        return self._change(lambda matter: receiving.merge_into(matter, incoming, tick)).result()

    def disagreements(self) -> "Future[list[tuple[FileEntry | None, Disagreement]]]":
        """Returns the open disagreements, each with its file unless it is about the matter's setup."""

        def find(matter: Matter) -> list[tuple[FileEntry | None, Disagreement]]:
            flagged: dict[str | None, FileEntry | None] = {
                file.document: file for file in matter.files.values() if DISPUTED in file.conclusions
            }
            flagged |= {None: None} if DISPUTED in matter.setup.conclusions else {}
            known, self._disagreements = self._disagreements, {}
            for document, file in flagged.items():
                basis = file or matter.setup  # Either is replaced by any change.
                if document not in known or known[document][0] is not basis:
                    own = playbook_of(file, matter.setup).questions if file else ()
                    work, questions = matter.exchange.work(document), (*own, *matter.setup.questions)
                    known[document] = basis, disagreements_in(document, work, questions)
                self._disagreements[document] = known[document]
            return [(flagged[x.document], x) for _, found in self._disagreements.values() for x in found]

        return self._db_thread.ask(find)

    def settle(self, disagreement: Disagreement, side: Side) -> "Future[None]":
        def settled(work: merge.Work) -> dict[str, Revisions]:
            seen = {x.id for each in disagreement.sides for x in each.choices.values()}
            rivals = [work.rivals(item) if item in work.revisions else [] for item in side.choices]
            if not all(each and seen.issuperset(x.id for x in each) for each in rivals):
                raise UserError("That has changed since it was listed. Look at it again.")
            return merge.settled(work, side.choices)

        def settle(matter: Matter) -> None:
            matter.exchange.settle(disagreement.document, settled)
            matter.reload([disagreement.document] if disagreement.document else [])

        return self._change(settle)

    def rejected_clauses(self) -> "Future[list[RejectedClause]]":
        def of_file(matter: Matter, file: FileEntry) -> list[RejectedClause]:
            return likely_rejections(file, matter.exchange.decisions(str(file.document)))

        def find() -> list[RejectedClause]:
            files = {x.document: x for x in self._db_thread.matter.files.copy().values() if not x.earlier}
            wanted = filter(has_rejections, files.values())
            return [each for file in wanted for each in self._db_thread.do(partial(of_file, file=file))]

        return self._executor.ask(find)

    def _stoppable(self, progress: Progress) -> Progress:
        def report(activity: str, share: float) -> None:
            self._executor.check()
            progress(activity, share)

        return report


def _ticker(progress: Progress, activity: str, steps: int) -> Callable[[], None]:
    done = iter(range(steps))
    return lambda: progress(activity, next(done, steps) / max(steps, 1))
