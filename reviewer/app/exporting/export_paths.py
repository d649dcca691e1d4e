"""Exports a matter, or files and folders that are in none, for the command line."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from reviewer.app.exporting.destinations import check_targets, make_folder
from reviewer.app.exporting.export_matter import ExportContext, ExportRequest, ExportResult, Progress, export
from reviewer.app.matters.freshness import refresh_matter
from reviewer.app.matters.recent import SUFFIX, absolute
from reviewer.app.models.model_store import active_models_of
from reviewer.app.scanning.batch import Scanned, files_to_scan, scan_files, source_of
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.documents.errors import PasswordNeeded, Unreadable
from reviewer.documents.sources import Skipped, Source
from reviewer.errors import UserError
from reviewer.export.copies.annotated_copy import INTERNAL, MARKED
from reviewer.files import is_earlier_output
from reviewer.leftovers import removed_if_killed
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.matter import Matter
from reviewer.matter.wording import count


@dataclass(frozen=True)
class Wishes:
    model: Path
    setting: int | None = None  # Otherwise the matter's own.
    password: str | None = None
    other_side: tuple[str, ...] = ()  # The clause types whose accepted findings that side may see.


def export_paths(
    paths: Sequence[Path], order: ExportRequest, wishes: Wishes, progress: Progress
) -> ExportResult:
    if any(path.suffix.lower() == SUFFIX for path in paths):
        if len(paths) > 1:
            raise UserError("A matter is exported on its own. Name one matter, or else files and folders.")
        with closing(Matter(absolute(paths[0]))) as matter:
            for file in list(matter.files.values()):
                if wishes.password and matter.file(file.id).state == "locked":
                    with suppress(PasswordNeeded):  # It stays locked, and is listed as such.
                        matter.unlock(file.id, wishes.password)
            refresh_matter(matter, wishes.model, wishes.password, progress)
            return _export(matter, matter.settings().get("name", paths[0].stem), order, wishes, progress)
    if wishes.other_side:
        raise UserError("A copy for the other side holds only accepted findings, so it needs a matter.")
    found = _contracts_in([absolute(path) for path in paths], order, wishes.password)
    with _passing_matter(order) as matter:
        _fill(matter, found, wishes, progress)
        name = absolute(paths[0]).name if len(paths) == 1 else count(len(found), "file")
        return _export(matter, name, order, wishes, progress)


def _export(
    matter: Matter, name: str, order: ExportRequest, wishes: Wishes, progress: Progress
) -> ExportResult:
    setting = wishes.setting or matter.settings().get("setting", DEFAULT_RECALL)
    passwords = {file.document: wishes.password for file in matter.files.values() if wishes.password}
    basis = ExportContext(name, active_models_of(matter, wishes.model).card, setting, passwords)
    if wishes.other_side:
        order = replace(order, chosen=_accepted(matter, wishes.other_side))
    return export(lambda action: action(matter), basis, order, progress)


def _accepted(matter: Matter, clauses: Sequence[str]) -> dict[int, frozenset[str]]:
    wanted, chosen = {clause.casefold(): clause for clause in clauses}, {}
    unused = dict(wanted)
    for file in matter.files.values():
        if file.tally.decided and not file.earlier and (reviewed := matter.load(file.id)):
            found = [
                x for x in reviewed.highlights if x.state == "accepted" and x.clause.casefold() in wanted
            ]
            chosen[file.id] = frozenset(each.key for each in found)
            for each in found:
                unused.pop(each.clause.casefold(), None)
    if unused:
        raise UserError(f"The matter has no accepted finding of this type: {', '.join(unused.values())}.")
    return chosen


def _contracts_in(
    paths: Sequence[Path], order: ExportRequest, password: str | None
) -> list[Source | Skipped]:
    """What an earlier run wrote among the contracts is not taken for one, unless it is asked for by name."""
    targets = order.targets([password])
    earlier = {absolute(each.path) for each in targets if is_earlier_output(each.path, each.kind)}

    def is_ours(path: Path) -> bool:
        a_copy = order.copies and path.parent == absolute(order.copies)
        return path in earlier or bool(a_copy and (INTERNAL in path.name or MARKED in path.name))

    found = [
        x for x in files_to_scan(paths, None) if source_of(x).path in paths or not is_ours(source_of(x).path)
    ]
    check_targets(targets, [source_of(each).path for each in found], order.replace)
    return found


@contextmanager
def _passing_matter(order: ExportRequest) -> Iterator[Matter]:
    """It is kept beside the export, so that the contracts' words go nowhere that they were not sent."""
    if order.copies:
        make_folder(order.copies)
    beside = order.copies or order.targets()[0].path.parent
    try:
        folder = TemporaryDirectory(prefix=".reviewer-", dir=beside)
    except OSError as error:
        raise UserError(f"Nothing can be written in {beside}: {error.strerror}.") from error
    path = Path(folder.name, f"export{SUFFIX}")
    with removed_if_killed(path.parent), folder, closing(Matter(path, create=True)) as matter:
        yield matter


def _fill(matter: Matter, found: Sequence[Source | Skipped], wishes: Wishes, progress: Progress) -> None:
    model = active_models_of(matter, wishes.model).card.id
    with closing(scan_files(found, wishes.model, wishes.password)) as outcomes:
        for number, outcome in enumerate(outcomes, 1):
            [file_id] = matter.add([FileInfo(outcome.source.name, str(outcome.source))])
            try:
                if not isinstance(outcome, Scanned):
                    raise Unreadable(outcome.reason)
                matter.link(file_id, digest := hashlib.sha256(outcome.source.read_bytes()).hexdigest())
                if not matter.file(file_id).readable:  # Or else it is a copy of an earlier one.
                    reviewed = matter.keep_text(digest, outcome.document, wishes.password)
                    matter.keep_scan(reviewed, model, outcome.scan)
            except Unreadable as error:
                matter.note_problem(file_id, str(error))
            progress("Finding clauses", number / len(found))
