"""Exports a matter: the workbook, CSV, the report and annotated copies."""

import io
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from reviewer.app.exporting.destinations import Target, check_targets, make_folder, names_of, office_target
from reviewer.app.exporting.export_pool import ExportPool
from reviewer.cascade.card import ModelCard
from reviewer.documents.errors import Unreadable
from reviewer.documents.sources import Source
from reviewer.errors import UserError
from reviewer.export import csv_files, report, tasks, workbook
from reviewer.export.copies.annotated_copy import INTERNAL, SignatureWouldBreak, stem_for
from reviewer.export.protection import finish_office_file, protected_files, shared_password
from reviewer.export.scope import IN_PART, OLD_READING, OUTDATED, ExportScope, PackedContract
from reviewer.export.wording import LEGEND
from reviewer.files import atomic_file, atomic_text_file, free_name
from reviewer.matter.grid import GridRow, build_grid
from reviewer.matter.matter import Matter
from reviewer.matter.wording import count

Do = Callable[[Callable[[Matter], Any]], Any]  # Runs an action on the matter's thread, and waits for it.
Progress = Callable[
    [str, float], None
]  # What is being done, and the share of it all. It may raise Cancelled.

LEFT_OUT = f"Files with no copy{INTERNAL}"
_OUTDATED = (
    "Some contracts were searched by another model, and are marked so. "
    "The window searches them again when the matter is open."
)
_BATCH = 25  # Contracts to a task.
_COPYING = 20  # How much longer a contract's copy takes than its rows.


@dataclass(frozen=True)
class ExportRequest:
    """What to write, and where."""

    workbook: Path | None = None
    findings_csv: Path | None = None
    grid_csv: Path | None = None
    report: Path | None = None
    by_clause: bool = False  # The report's chapters are otherwise contracts.
    copies: Path | None = None  # A folder.
    # The keys of highlights, by file id. With these, the copies are for the other side and hold no more.
    chosen: Mapping[int, frozenset[str]] | None = None
    only: frozenset[int] | None = None  # File ids, if not the whole matter.
    suggestions: bool = True
    remove_signature: bool = False  # From a copy for the other side, if cleaning it would break that.
    replace: bool = False  # Even what is no earlier export of the kind. Never an input or a matter.
    protect: bool = True  # Whether a file that quotes a protected contract must have a password.
    password: str | None = field(default=None, repr=False)  # For that, in place of the contracts' own.

    def targets(self, passwords: Iterable[str | None] = ()) -> list[Target]:
        """Returns the files to write. `passwords` may open the ones that an earlier export left."""
        known = set(filter(None, (self.password, *passwords)))
        targets = (
            self.workbook and office_target(self.workbook, ".xlsx", "workbook", known),
            self.findings_csv and Target(self.findings_csv, ".csv", csv_files.FINDINGS),
            self.grid_csv and Target(self.grid_csv, ".csv", csv_files.GRID),
            self.report and office_target(self.report, ".docx", "report", known),
        )
        return [target for target in targets if target]


class PasswordImpossible(UserError):
    """The export would quote a protected contract, and cannot be given a password."""


@dataclass
class ExportResult:
    written: list[Path] = field(default_factory=list)
    missed: dict[str, str] = field(default_factory=dict)  # Why a file was not read or has no copy, by name.
    notes: list[str] = field(default_factory=list)  # Whatever else the lawyer should know.
    signed: list[str] = field(default_factory=list)  # Those missed because a signature would have broken.


@dataclass(frozen=True)
class ExportContext:
    """What the matter is being reviewed with."""

    name: str
    card: ModelCard
    setting: int
    passwords: Mapping[str | None, str] = field(repr=False)  # By document.


def export(do: Do, basis: ExportContext, order: ExportRequest, progress: Progress) -> ExportResult:
    """Blocks. Each file appears whole or not at all, and those finished before a failure stay."""
    return _Export(do, basis, order, progress).run()


class _Export:
    def __init__(self, do: Do, basis: ExportContext, order: ExportRequest, progress: Progress) -> None:
        self._do, self._order, self._passwords, self._progress = do, order, basis.passwords, progress
        files, setup, matter_path = do(
            lambda matter: (list(matter.files.values()), matter.setup, matter.path)
        )
        self._inputs = {matter_path, *(Source.parse(file.source).path for file in files)}
        targets = order.targets(basis.passwords.values())
        check_targets(targets, self._inputs, order.replace)
        self._targets = {target.path: target for target in targets}
        table = build_grid(files, basis.card, setup, basis.setting)
        self._rows = [row for row in table.rows if order.only is None or row.file.id in order.only]
        if not self._rows:
            raise UserError("There are no contracts to export.")
        self._password = self._choose_password()
        self._names = names_of([row.file for row in self._rows])
        self._scope = ExportScope(
            matter=basis.name,
            card=basis.card,
            setting=basis.setting,
            checklist=table.checklist,
            clauses=table.clauses,
            columns=table.columns,
            suggestions=order.suggestions,
            made=datetime.now().astimezone(),
            encrypted=bool(self._password),
        )
        self._outcome = ExportResult()
        if self._password:
            whose = "that you gave" if order.password else "of the protected contracts that it quotes"
            self._outcome.notes += [f"{each.path.name} opens with the password {whose}." for each in targets]
        self._activity, self._done = "", 0
        self._total = len(self._rows) * (len(targets) + _COPYING * bool(order.copies))
        self._telling = threading.Lock()
        self._pool = ExportPool(self._tell)

    def run(self) -> ExportResult:
        order, scope = self._order, self._scope
        if order.copies:
            make_folder(order.copies)
        with closing(self._pool):
            self._write(order.workbook, scope, workbook.render, workbook.write)
            self._write(order.findings_csv, scope, csv_files.render_findings, csv_files.write_findings)
            self._write(order.grid_csv, scope, csv_files.render_grid, csv_files.write_grid)
            if order.report and order.by_clause:
                self._write(order.report, self._for_report(), report.render_clauses, report.write_by_clause)
            elif order.report:
                self._write(
                    order.report, self._for_report(), report.render_contract, report.write_by_contract
                )
            if order.copies:
                self._copy(order.copies)
        return replace(self._outcome, notes=list(dict.fromkeys(self._outcome.notes)))

    def _choose_password(self) -> str | None:
        """Returns the password for the workbook and the report, if they quote a protected contract."""
        protected = protected_files(row.file for row in self._rows)
        if not (protected and self._targets and self._order.protect):
            return None
        if plain := [path for path, target in self._targets.items() if not target.stamp]:
            raise PasswordImpossible(
                f"{plain[0].name} would quote {protected[0].name}, which has a password, and a CSV file "
                "cannot have one. A workbook can."
            )
        if password := self._order.password or shared_password(protected, self._passwords):
            return password
        raise PasswordImpossible("The protected contracts have different passwords. Give the export its own.")

    def _tell(self, more: int = 0) -> None:
        with self._telling:
            self._done += more
            self._progress(self._activity, self._done / self._total)

    def _for_report(self) -> ExportScope:
        undecided = sum(row.total - row.decided for row in self._rows)
        if not self._scope.suggestions or undecided <= report.MOST_SUGGESTIONS:
            return self._scope
        self._outcome.notes.append(
            f"The report counts the {undecided:,} undecided suggestions without quoting them, since it has "
            f"room for {report.MOST_SUGGESTIONS:,}. The workbook quotes them all."
        )
        return replace(self._scope, suggestions=False)

    def _pack(self, rows: Sequence[GridRow], matter: Matter) -> list[PackedContract]:
        """The lawyer may go on working, so each contract's cells and findings are taken at one moment."""
        packed = []
        for row in rows:
            if (file := matter.files.get(row.file.id)) is None:
                raise UserError(f"{row.file.name} was removed during the export. Export again.")
            stored = matter.stored(file.id) if file.readable else None
            if stored and stored.cipher.key and self._targets and self._order.protect and not self._password:
                raise UserError(f"{file.name} was unlocked during the export. Export again.")
            packed.append(PackedContract(self._names[file.id], replace(row, file=file), stored))
        return packed

    def _batches(self, rows: Sequence[GridRow], size: int) -> Iterator[list[PackedContract]]:
        for at in range(0, len(rows), size):
            yield self._do(partial(self._pack, rows[at : at + size]))

    def _write(
        self,
        path: Path | None,
        scope: ExportScope,
        render: Callable[..., Any],
        write: Callable[[BinaryIO, ExportScope, Iterable[Any]], None],
    ) -> None:
        def rendered() -> Iterator[Any]:
            work = ((render, scope, batch) for batch in self._batches(self._rows, _BATCH))
            for future in self._pool.each(tasks.render_all, work):
                if isinstance(fault := future.exception(), Unreadable):  # No file is being read here.
                    raise RuntimeError("An export's child process failed.") from fault
                for name, reading, warning, piece in future.result():
                    if reading in (IN_PART, OLD_READING):
                        self._outcome.notes.append(f"{name}: {reading}. {warning}")
                    elif reading == OUTDATED:
                        self._outcome.notes.append(_OUTDATED)
                    elif warning:
                        self._outcome.missed[name] = warning
                    yield piece
                self._tell(len(future.result()))

        if path:
            self._activity = f"Writing {path.name}"
            target = self._targets[path]
            with atomic_file(path) as file:
                if target.stamp:
                    write(buffer := io.BytesIO(), scope, rendered())
                    file.write(finish_office_file(buffer.getvalue(), target.stamp, self._password))
                else:
                    write(file, scope, rendered())
                self._tell()
                # The earlier one may have been edited while this was being made.
                check_targets([target], self._inputs, self._order.replace)
            self._outcome.written.append(path)

    def _copy(self, folder: Path) -> None:
        chosen, left_out = self._order.chosen, {}
        rows = [row for row in self._rows if chosen is None or chosen.get(row.file.id)]
        self._activity = f"Annotating {count(len(rows), 'contract')}"
        work = (
            (
                each,
                self._scope,
                self._passwords.get(each.row.file.document),
                chosen and chosen[each.row.file.id],
                self._order.remove_signature,
            )
            for [each] in self._batches(rows, 1)
        )
        for row, future in zip(rows, self._pool.each(tasks.copy_of, work), strict=True):
            name = self._names[row.file.id]
            try:
                copy = future.result()
            except Unreadable as error:
                left_out[name] = str(error)
                if isinstance(error, SignatureWouldBreak):
                    self._outcome.signed.append(name)
            else:
                # The name of a folder can say what the lawyer thinks of its contracts.
                stem = stem_for(name if chosen is None else row.file.name, internal=chosen is None)
                with atomic_file(path := free_name(folder, stem, copy.suffix)) as file:
                    file.write(copy.data)
                self._outcome.written.append(path)
                self._outcome.notes += [f"{name}: {note}" for note in copy.notes]
            self._tell(_COPYING)
        self._outcome.missed |= left_out
        if left_out and chosen is None:
            with atomic_text_file(free_name(folder, LEFT_OUT, ".txt")) as listing:
                listing.write(f"{LEGEND}\n\nThese files of {self._scope.matter} have no annotated copy.\n\n")
                listing.writelines(f"{name}: {reason}\n" for name, reason in left_out.items())
