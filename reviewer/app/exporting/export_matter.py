"""Exports a matter: the workbook, CSV, the report and annotated copies."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from reviewer.app.background.child_process import READING, ChildProcess
from reviewer.app.background.process_pool import ProcessPool
from reviewer.app.exporting.closest_sentences import ClosestSentences
from reviewer.app.exporting.destinations import Target, check_targets, make_folder, names_of, private_folder
from reviewer.cascade.card import ModelCard
from reviewer.cascade.catalogue import unmeasured_kind
from reviewer.documents.errors import Unreadable
from reviewer.documents.sources import Source
from reviewer.errors import UserError
from reviewer.export import tasks
from reviewer.export.copies.annotated_copy import INTERNAL, SignatureWouldBreak, stem_for
from reviewer.export.formats import FORMATS
from reviewer.export.markup.contract_markup import MarkupOptions, NeedsConsent, markup_of
from reviewer.export.protection import protected_files, shared_password
from reviewer.export.scope import (
    IN_PART,
    OLD_READING,
    OUTDATED,
    SETUP_DISPUTED,
    ExportScope,
    Memo,
    PackedContract,
)
from reviewer.export.wording import LEGEND
from reviewer.files import PathTooLong, atomic_file, atomic_text_file, free_name
from reviewer.matter.families import propose_families
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.grid import GridRow, build_grid
from reviewer.matter.matter import Matter
from reviewer.matter.proposed_wording import ProposalRecord, proposal_records
from reviewer.matter.search.embedding_store import StoredEmbedding
from reviewer.matter.setup import MatterSetup
from reviewer.matter.storage.history import signature
from reviewer.matter.storage.profile import login_name, read_profile
from reviewer.matter.team.items import DISPUTED
from reviewer.matter.team.unsettled import is_disputed, undisputed_work
from reviewer.matter.wording import count

OnMatterThread = Callable[
    [Callable[[Matter], Any]], Any
]  # Runs an action on the matter's thread, and waits for it.
# Takes what is being done, and the share of it all. It may raise Cancelled.
Progress = Callable[[str, float], None]

LEFT_OUT = f"Files with no copy{INTERNAL}"
_OUTDATED = (
    "Some contracts were searched by another model, and are marked so. "
    "The window searches them again when the matter is open."
)
_DISPUTED = (
    "What its reviewers disagree on is exported as undecided, and disputed wording is left out. "
    "Settle it under Matter → Team, and export again."
)
_CALENDAR = "The calendar has only the dates that could be worked out. The Dates sheet lists the others."
MOST_SUGGESTIONS = (
    5_000  # Undecided clauses in a report, of a few quotes each. Word would not open many more.
)
_WRITING = replace(READING, patience=inf, memory=inf)  # Those limits are for one file, not a whole matter.
_ASSEMBLING = 3  # How much longer a contract's rows take to write than to render.
_BATCH = 25  # Contracts to a task.
_COPYING = 20  # How much longer a contract's copy takes than its rows.


@dataclass(frozen=True)
class ExportRequest:
    """What to write, and where."""

    files: Mapping[str, Path] = field(default_factory=dict)  # By their names in FORMATS.
    by_clause: bool = False  # The report's chapters are otherwise contracts.
    copies: Path | None = None  # A folder.
    # The keys of highlights, by file id. With these, the copies are for the other side and hold no more.
    chosen: Mapping[int, frozenset[str]] | None = None
    markup: Path | None = None  # A folder for the proposed wording, which goes to the other side.
    draft_failures: bool = False  # Whether a mark-up adds the playbook's wording for positions that fail.
    send_as_is: bool = False  # A mark-up, even of a draft with hidden text or our own comments.
    only: frozenset[int] | None = None  # File ids, if not the whole matter.
    order: tuple[int, ...] = ()  # File ids, if the grid was sorted.
    hidden: frozenset[str] = frozenset()  # The clause types and question ids to leave out.
    suggestions: bool = True
    for_client: bool = False  # No rejections, notes or details of the models.
    within: int | None = None  # Months. Later dates are left out of Dates and the calendar.
    memo: Memo = field(default_factory=Memo)
    remove_signature: bool = False  # From a copy for the other side, if cleaning it would break that.
    replace: bool = False  # Even what is no earlier export of the kind. Never an input or a matter.
    protect: bool = True  # Whether a file that quotes a protected contract must have a password.
    password: str | None = field(default=None, repr=False)  # For that, in place of the contracts' own.

    def targets(self, passwords: Iterable[str | None] = ()) -> list[Target]:
        """Returns the files to write. `passwords` may open the ones that an earlier export left."""
        known = set(filter(None, (self.password, *passwords)))
        return [Target(path, FORMATS[name], known) for name, path in self.files.items()]


class PasswordImpossible(UserError):
    """The export would quote a protected contract, and cannot be given a password."""


@dataclass
class ExportResult:
    written: list[Path] = field(default_factory=list)
    missed: dict[str, str] = field(default_factory=dict)  # Why a file was not read or has no copy, by name.
    notes: list[str] = field(default_factory=list)  # Whatever else the lawyer should know.
    held: list[str] = field(default_factory=list)  # Those missed because a mark-up needs `send_as_is`.
    signed: list[str] = field(default_factory=list)  # Those missed because a signature would have broken.


@dataclass(frozen=True)
class ExportContext:
    """What the matter is being reviewed with."""

    name: str
    card: ModelCard
    setting: int
    passwords: Mapping[str | None, str] = field(repr=False)  # By document.
    setup: MatterSetup | None = None  # In place of the matter's own, for this export alone.


def export(
    do: OnMatterThread, context: ExportContext, request: ExportRequest, progress: Progress
) -> ExportResult:
    """Writes what is requested. Each file appears whole or not at all, and stays if a later one fails."""
    return _Export(do, context, request, progress).run()


def _undisputed_files(matter: Matter) -> list[FileEntry]:
    """Returns the matter's files. A disputed answer in an amendment must not change its agreement's row."""
    return [undisputed_work(matter, x).file if is_disputed(x) else x for x in matter.files.values()]


def _is_diligence(setup: MatterSetup, rows: Sequence[GridRow]) -> bool:
    """Returns whether the review is for a deal. A firm's own playbook shows it by watching for control."""
    watched = setup.playbook and setup.playbook.types.get("Change Of Control")
    return bool(setup.deal or watched) or any(row.playbook.key == "diligence" for row in rows)


class _Export:
    def __init__(
        self, do: OnMatterThread, context: ExportContext, request: ExportRequest, progress: Progress
    ) -> None:
        self._do, self._request, self._passwords, self._progress = do, request, context.passwords, progress
        files, setup, matter_path = do(lambda matter: (_undisputed_files(matter), matter.setup, matter.path))
        self._inputs = {matter_path, *(Source.parse(file.source).path for file in files)}
        self._inputs |= {request.memo.template} if request.memo.template else set()
        if request.for_client and request.copies:
            raise UserError("Annotated copies have no version for the client. Export them separately.")
        targets = request.targets(context.passwords.values())
        check_targets(targets, self._inputs, request.replace)
        self._targets, self._quotes_protected = targets, False
        setup = context.setup or setup
        table = build_grid(files, context.card, setup, context.setting)
        self._rows = [row for row in table.rows if request.only is None or row.file.id in request.only]
        if not self._rows:
            raise UserError("There are no contracts to export.")
        places = {file_id: place for place, file_id in enumerate(request.order)}
        self._rows.sort(key=lambda row: places.get(row.file.id, len(places)))
        self._titles = Counter(row.name for row in self._rows)
        proposals = propose_families(files, setup) if targets else []
        self._lacking_base = {each.file.id for each in proposals if each.link.base is None}
        self._members: dict[int, list[str]] = defaultdict(list)
        members = [(row.base.id, row.file) for row in table.rows if row.base]
        for base, file in members + [(each.link.base, each.file) for each in proposals if each.link.base]:
            self._members[base] += [file.name, file.display_name]
        name = read_profile().name
        kinds = {unmeasured_kind(tag.name for tag in row.file.tags) for row in self._rows}
        self._password = self._choose_password()
        self._names = names_of([row.file for row in self._rows])
        self._scope = ExportScope(
            matter=context.name,
            card=context.card,
            setting=context.setting,
            setup=setup,
            playbooks=tuple(dict.fromkeys(row.playbook.name for row in self._rows)),
            clauses=tuple(each for each in table.clauses if each not in request.hidden),
            questions=tuple(each for each in table.questions if each.id not in request.hidden),
            suggestions=request.suggestions and not request.for_client,
            proposals=request.suggestions,
            diligence=_is_diligence(setup, self._rows),
            unmeasured=tuple(sorted(kinds - {""})),
            measured="" in kinds,
            has_positions=any(row.playbook.positions for row in self._rows),
            for_client=request.for_client,
            within=request.within,
            hidden=request.hidden,
            left_out=len(table.rows) - len(self._rows),
            memo=replace(request.memo, sender=request.memo.sender or name),
            setup_disputed=DISPUTED in setup.conclusions,
            real_names={login_name(): name} if name else {},
            made=datetime.now().astimezone(),
            encrypted=bool(self._password),
            by_clause=request.by_clause,
        )
        self._closest = ClosestSentences(self._scope.questions * self._scope.suggestions, self._advance)
        self._first_with: dict[str, int] = {}  # The first file of each document.
        for row in self._rows:
            self._first_with.setdefault(row.file.document or "", row.file.id)
        self._result = ExportResult()
        if self._password:
            whose = "that you gave" if request.password else "of the protected contracts that it quotes"
            self._result.notes += [f"{each.path.name} opens with the password {whose}." for each in targets]
        self._result.notes += [_CALENDAR] * ("calendar" in request.files)
        self._result.notes += [SETUP_DISPUTED] * self._scope.setup_disputed
        self._activity, self._done = "", 0
        self._total = len(self._rows) * (len(targets) * (1 + _ASSEMBLING) + _COPYING * bool(request.copies))
        self._total += len(self._rows) * _COPYING * bool(request.markup)
        self._progress_lock = threading.Lock()
        self._pool = ProcessPool()

    def run(self) -> ExportResult:
        request = self._request
        if request.copies:
            make_folder(request.copies)
        with closing(self._pool):
            for target in self._targets:
                self._write(target)
            if request.copies:
                self._copy(request.copies)
            if request.markup:
                self._mark_up(request.markup)
        return replace(self._result, notes=list(dict.fromkeys(self._result.notes)))

    def _choose_password(self) -> str | None:
        """Returns the password for the workbook and the report, if they quote a protected contract."""
        protected = protected_files(row.file for row in self._rows)
        if not (protected and self._targets and self._request.protect):
            return None
        if plain := [target.path for target in self._targets if not target.format.is_office]:
            raise PasswordImpossible(
                f"{plain[0].name} would quote {protected[0].name}, which has a password, and a CSV file "
                "or a calendar cannot have one. A workbook can."
            )
        if password := self._request.password or shared_password(protected, self._passwords):
            return password
        raise PasswordImpossible("The protected contracts have different passwords. Give the export its own.")

    def _advance(self, more: int = 0) -> None:
        with self._progress_lock:
            self._done += more
            self._progress(self._activity, self._done / self._total)

    def _for_report(self) -> ExportScope:
        if self._scope.diligence and not self._scope.by_clause:  # Its schedules stand for the suggestions.
            return replace(self._scope, suggestions=False)
        undecided = sum(row.total - row.decided for row in self._rows)
        if not self._scope.suggestions or undecided <= MOST_SUGGESTIONS:
            return self._scope
        self._result.notes.append(
            f"The report counts the {undecided:,} undecided clauses without quoting them, since it has "
            f"room for {MOST_SUGGESTIONS:,}. The workbook quotes them all."
        )
        return replace(self._scope, suggestions=False)

    def _pack(self, rows: Sequence[GridRow], matter: Matter) -> list[PackedContract]:
        """Returns each contract's cells and findings as of one moment, since the lawyer may go on working."""
        packed = []
        for row in rows:
            if (file := matter.files.get(row.file.id)) is None:
                raise UserError(f"{row.file.name} was removed during the export. Export again.")
            work = undisputed_work(matter, file)
            stored = work.stored
            if work.disagreements:
                self._result.notes.append(f"{row.name}: {_DISPUTED}")
            self._quotes_protected |= bool(stored and stored.cipher.key)
            if self._quotes_protected and self._targets and self._request.protect and not self._password:
                raise UserError(f"{file.name} was unlocked during the export. Export again.")
            first = self._first_with.get(file.document, file.id) if file.document else file.id
            packed.append(
                PackedContract(
                    self._names[file.id],
                    replace(row, file=work.file),
                    stored,
                    shares_title=self._titles[row.name] > 1,
                    duplicate_of=self._names[first] if first != file.id else "",
                    lacks_base=file.id in self._lacking_base,
                    members=tuple(self._members.get(file.id, ())),
                    disagreements=work.disagreements,
                )
            )
        return packed

    def _each_packed(self, rows: Sequence[GridRow]) -> Iterator[PackedContract]:
        for row in rows:
            yield from self._do(partial(self._pack, [row]))

    def _with_closest_sentences(self, rows: Sequence[GridRow]) -> list[PackedContract]:
        def pack(matter: Matter) -> tuple[list[PackedContract], dict[str, StoredEmbedding]]:
            batch = self._pack(rows, matter)
            return batch, self._closest.stored(matter, (each.row.file.document for each in batch))

        batch, stored = self._do(pack)
        return [replace(each, closest=self._closest.find(each.stored, stored)) for each in batch]

    def _write(self, target: Target) -> None:
        self._activity = f"Writing {target.path.name}"
        scope = self._for_report() if target.format is FORMATS["report"] else self._scope
        with atomic_file(target.path) as file:
            try:
                file.write(self._make_file(target, scope))
            except Unreadable as fault:  # No file is being read here.
                raise RuntimeError("An export's child process failed.") from fault
            # The earlier one may have been edited while this was being made.
            check_targets([target], self._inputs, self._request.replace)
        self._result.written.append(target.path)

    def _make_file(self, target: Target, scope: ExportScope) -> bytes:
        """Renders the contracts in the pool, and puts their parts together in one more child process."""
        parts = []
        batches = (self._rows[at : at + _BATCH] for at in range(0, len(self._rows), _BATCH))
        work = ((target.format, scope, self._with_closest_sentences(rows)) for rows in batches)
        for future in self._pool.each(tasks.render_batch, work, self._advance):
            for name, reading, warning, part in future.result():
                if reading in (IN_PART, OLD_READING):
                    self._result.notes.append(f"{name}: {reading}. {warning}")
                elif reading == OUTDATED:
                    self._result.notes.append(_OUTDATED)
                elif warning:
                    self._result.missed[name] = warning
                parts.append(part)
            self._advance(len(future.result()))
        start = self._done

        def progress(done: int, total: int) -> None:
            self._advance(start + _ASSEMBLING * done - self._done)

        with ExitStack() as stack:
            if not self._quotes_protected:  # Their words never reach the disk unencrypted.
                scope = replace(scope, temp_folder=stack.enter_context(private_folder(target.path.parent)))
            child = stack.enter_context(closing(ChildProcess(_WRITING)))
            arguments = target.format, target.path, scope, parts, self._password
            data: bytes = child.call(tasks.assemble_file, *arguments, progress=progress)
        progress(len(parts), len(parts))
        return data

    def _save(self, path: Path, data: bytes) -> None:
        with atomic_file(path) as file:
            file.write(data)
        self._result.written.append(path)

    def _mark_up(self, folder: Path) -> None:
        make_folder(folder)
        self._activity = f"Marking up {count(len(self._rows), 'contract')}"
        options = MarkupOptions(signature()[0], self._request.draft_failures, self._request.send_as_is)
        work = (
            (each, self._scope, self._passwords.get(each.row.file.document), options, self._sent_before(each))
            for each in self._each_packed(self._rows)
        )
        for row, future in zip(self._rows, self._pool.each(markup_of, work, self._advance), strict=True):
            name = self._names[row.file.id]
            try:
                markup = future.result()
                if markup.copy:
                    self._save(free_name(folder, markup.stem, markup.copy.suffix), markup.copy.data)
            except (Unreadable, PathTooLong) as error:
                self._result.missed[name] = str(error)
                self._result.held += [name] * isinstance(error, NeedsConsent)
            else:
                self._result.notes += [f"{name}: {note}" for note in markup.notes]
            self._advance(_COPYING)

    def _sent_before(self, contract: PackedContract) -> list[ProposalRecord]:
        """Returns what the lawyer proposed in a contract's earlier drafts."""
        drafts = self._do(lambda matter: matter.drafts.earlier_versions(contract.row.file.id))
        return [record for draft in drafts for record in proposal_records(draft.conclusions).values()]

    def _copy(self, folder: Path) -> None:
        chosen, left_out = self._request.chosen, {}
        rows = [row for row in self._rows if chosen is None or chosen.get(row.file.id)]
        self._activity = f"Annotating {count(len(rows), 'contract')}"
        work = (
            (
                each,
                self._scope,
                self._passwords.get(each.row.file.document),
                chosen and chosen[each.row.file.id],
                self._request.remove_signature,
            )
            for each in self._each_packed(rows)
        )
        for row, future in zip(rows, self._pool.each(tasks.copy_of, work, self._advance), strict=True):
            name = self._names[row.file.id]
            try:
                copy = future.result()
                # The name of a folder can say what the lawyer thinks of its contracts.
                stem = stem_for(name if chosen is None else row.file.name, internal=chosen is None)
                self._save(free_name(folder, stem, copy.suffix), copy.data)
            except (Unreadable, PathTooLong) as error:
                left_out[name] = str(error)
                if isinstance(error, SignatureWouldBreak):
                    self._result.signed.append(name)
            else:
                self._result.notes += [f"{name}: {note}" for note in copy.notes]
            self._advance(_COPYING)
        self._result.missed |= left_out
        if left_out and chosen is None:
            with atomic_text_file(free_name(folder, LEFT_OUT, ".txt")) as listing:
                listing.write(f"{LEGEND}\n\nThese files of {self._scope.matter} have no annotated copy.\n\n")
                listing.writelines(f"{name}: {reason}\n" for name, reason in left_out.items())
