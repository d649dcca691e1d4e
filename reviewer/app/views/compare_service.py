"""Comparing a clause type across the matter, and confirming identical wording at once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import asdict
from functools import partial
from typing import Any

from reviewer.app.background.db_thread import DbThread
from reviewer.app.views.comparison import Comparison, Standard, Wording, compare
from reviewer.errors import UserError
from reviewer.matter import edits
from reviewer.matter.drafts.text_diff import Run, redline, wording_of
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Change, Matter
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.matter.storage.highlights_by_type import unnumbered
from reviewer.matter.wording import count


class CompareService:
    def __init__(self, db_thread: DbThread, helper: Executor, change: Callable[..., "Future[Any]"]) -> None:
        self._db_thread, self._helper, self._change = db_thread, helper, change

    def compare(
        self, clause: str, model: str, setting: int, confirmed_only: bool, standing: str = ""
    ) -> "Future[Comparison]":
        def fetch(matter: Matter) -> Any:
            return _contracts(matter), matter.passages_of_type(clause), matter.settings().get("standards", {})

        def work() -> Comparison:
            files, packed, standards = self._db_thread.do(fetch)
            contracts = ((f, packed[f.document].open() if f.document in packed else ()) for f in files)
            chosen = Standard(**standards[clause]) if clause in standards else None
            return compare(clause, contracts, model, setting, confirmed_only, chosen, standing)

        return self._helper.submit(work)

    def redlines(self, standard: Wording, wordings: Sequence[Wording]) -> "Future[list[tuple[Run, ...]]]":
        return self._helper.submit(lambda: [redline(standard.words, each.words) for each in wordings])

    def set_standard(self, clause: str, standard: Standard | None) -> "Future[None]":
        """Saves the standard wording of a clause type. With None, it is the commonest wording again."""

        def save(matter: Matter) -> None:
            standards = matter.settings().get("standards", {})
            standards.pop(clause, None)
            matter.remember({"standards": standards | ({clause: asdict(standard)} if standard else {})})

        return self._db_thread.ask(save)

    def accept_all(self, clause: str, wording: Wording) -> "Future[Change]":
        """Accepts, as one step, every undecided clause of this type that has exactly these words."""
        keys = defaultdict(list)
        for use in wording.undecided:
            keys[use.file.id].append(use.instance.key)

        def accept(wanted: list[str], reviewed: ReviewedDocument) -> edits.Edit:
            same = [
                each.key
                for each in reviewed.highlights
                if each.key in wanted
                and (each.clause, each.state) == (clause, "undecided")
                and wording_of(unnumbered(reviewed.document, each)) == wording.id
            ]
            if len(same) != len(wanted):
                raise UserError(
                    "One of these clauses has changed since it was listed. Look at the list again."
                )
            return edits.decide(reviewed, same, "accepted")

        label = f"Accept {clause} in {count(len(keys), 'contract')} with identical wording"
        makers = {file_id: partial(accept, wanted) for file_id, wanted in keys.items()}
        return self._change(lambda matter: matter.edit_together(label, makers))


def _contracts(matter: Matter) -> list[FileEntry]:
    """Returns each contract once, under its first name, and only in its latest draft."""
    contracts: dict[object, FileEntry] = {}
    for file in matter.files.values():
        if not file.earlier:
            contracts.setdefault(file.document or file.id, file)
    return list(contracts.values())
