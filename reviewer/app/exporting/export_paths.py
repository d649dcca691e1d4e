"""Exports a matter, or files and folders that are in none, for the command line."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from reviewer.answers.playbook import Playbook
from reviewer.app.exporting.destinations import check_targets, make_folder, private_folder
from reviewer.app.exporting.export_matter import ExportContext, ExportRequest, ExportResult, Progress, export
from reviewer.app.matters.freshness import refresh_matter
from reviewer.app.matters.recent import SUFFIX, absolute
from reviewer.app.models.model_store import active_models_of
from reviewer.app.scanning.batch import Scanned, files_to_scan, scan_files
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.documents.errors import PasswordNeeded, Unreadable
from reviewer.documents.sources import Skipped, Source, source_of
from reviewer.errors import UserError
from reviewer.export.copies.annotated_copy import INTERNAL, MARKED
from reviewer.export.markup.contract_markup import is_markup_name
from reviewer.files import is_earlier_output
from reviewer.matter.conclusions import Conclusion, amended
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.matter import Matter
from reviewer.matter.setup import Deal, MatterSetup, import_playbook, set_acting_for, set_as_of, set_deal
from reviewer.matter.wording import count


@dataclass(frozen=True)
class Wishes:
    model: Path
    setting: int | None = None  # Otherwise the matter's own.
    password: str | None = None
    other_side: tuple[str, ...] = ()  # The clause types whose accepted findings that side may see.
    # Each of these stands in for the matter's own, which is not changed.
    playbook: Playbook | None = None
    acting_for: tuple[str, ...] = ()
    as_of: date | None = None
    deal: Deal = ""


def export_paths(
    paths: Sequence[Path], request: ExportRequest, wishes: Wishes, progress: Progress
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
            return _export(matter, matter.settings().get("name", paths[0].stem), request, wishes, progress)
    if wishes.other_side:
        raise UserError("A copy for the other side holds only accepted findings, so it needs a matter.")
    found = _contracts_in([absolute(path) for path in paths], request, wishes.password)
    with _temporary_matter(request) as matter:
        _fill(matter, found, wishes, progress)
        name = absolute(paths[0]).name if len(paths) == 1 else count(len(found), "file")
        return _export(matter, name, request, wishes, progress)


def _export(
    matter: Matter, name: str, request: ExportRequest, wishes: Wishes, progress: Progress
) -> ExportResult:
    setting = wishes.setting or matter.settings().get("setting", DEFAULT_RECALL)
    passwords = {file.document: wishes.password for file in matter.files.values() if wishes.password}
    card = active_models_of(matter, wishes.model).card
    context = ExportContext(name, card, setting, passwords, _wished_setup(matter.setup, wishes))
    if wishes.other_side:
        request = replace(request, chosen=_accepted(matter, wishes.other_side))
    return export(lambda action: action(matter), context, request, progress)


def _wished_setup(setup: MatterSetup, wishes: Wishes) -> MatterSetup:
    """Returns the setup as it would be with the command's options, without saving anything."""
    edits = []
    if wishes.playbook:
        edits.append(import_playbook(setup, wishes.playbook))
    if wishes.acting_for:
        edits.append(set_acting_for(setup, wishes.acting_for))
    if wishes.as_of:
        edits.append(set_as_of(setup, wishes.as_of))
    if wishes.deal:
        edits.append(set_deal(setup, wishes.deal))
    changes = {
        topic: None if value is None else Conclusion(value, "", "")
        for edit in edits
        for topic, value in edit.conclusions.items()
    }
    return MatterSetup(amended(setup.conclusions, changes))


def _accepted(matter: Matter, clauses: Sequence[str]) -> dict[int, frozenset[str]]:
    wanted, chosen = {clause.casefold(): clause for clause in clauses}, {}
    unused = dict(wanted)
    for file in matter.files.values():
        if file.has_decisions and not file.earlier and (reviewed := matter.load(file.id)):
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
    paths: Sequence[Path], request: ExportRequest, password: str | None
) -> list[Source | Skipped]:
    """Returns the contracts at these paths, without an earlier run's exports unless those are named."""
    targets = request.targets([password])
    earlier = {absolute(each.path) for each in targets if is_earlier_output(each.path, each.kind)}
    earlier |= {absolute(request.memo.template)} if request.memo.template else set()

    def is_ours(path: Path) -> bool:
        if request.markup and path.parent == absolute(request.markup) and is_markup_name(path.name):
            return True
        a_copy = request.copies and path.parent == absolute(request.copies)
        return path in earlier or bool(a_copy and (INTERNAL in path.name or MARKED in path.name))

    found = [
        x for x in files_to_scan(paths, None) if source_of(x).path in paths or not is_ours(source_of(x).path)
    ]
    check_targets(targets, [source_of(each).path for each in found], request.replace)
    return found


@contextmanager
def _temporary_matter(request: ExportRequest) -> Iterator[Matter]:
    """Yields an empty matter that lasts as long as the export."""
    if copies := request.copies or request.markup:
        make_folder(copies)
    beside = copies or request.targets()[0].path.parent
    with private_folder(beside) as folder, closing(Matter(folder / f"export{SUFFIX}", create=True)) as matter:
        yield matter


def _fill(matter: Matter, found: Sequence[Source | Skipped], wishes: Wishes, progress: Progress) -> None:
    model = active_models_of(matter, wishes.model).card.id
    with closing(scan_files(found, wishes.model, wishes.password)) as outcomes:
        for number, outcome in enumerate(outcomes, 1):
            [file_id] = matter.file_list.add([FileInfo(outcome.source.name, str(outcome.source))])
            try:
                if not isinstance(outcome, Scanned):
                    raise Unreadable(outcome.reason)
                matter.drafts.link(file_id, digest := hashlib.sha256(outcome.source.read_bytes()).hexdigest())
                if not matter.file(file_id).readable:  # Or else it is a copy of an earlier one.
                    reviewed = matter.readings.keep_text(digest, outcome.document, wishes.password)
                    matter.readings.keep_scan(reviewed, model, outcome.scan)
            except Unreadable as error:
                matter.file_list.note_problem(file_id, str(error))
            progress("Finding clauses", min(number / len(found), 1))  # A portfolio adds to them.
