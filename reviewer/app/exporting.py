"""Exports a matter: the workbook, CSV, the report and annotated copies."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from reviewer.app.export_crew import Crew
from reviewer.app.export_places import check_targets, free_name, make_folder, names_of
from reviewer.app.saving import replacing, replacing_bytes
from reviewer.cascade.card import Card
from reviewer.documents.errors import Unreadable
from reviewer.documents.sources import Source
from reviewer.errors import UserError
from reviewer.export import csv_files, report, tasks, workbook
from reviewer.export.copies import INTERNAL, stem_for
from reviewer.export.scope import IN_PART, OUTDATED, Packed, Scope
from reviewer.export.words import LEGEND
from reviewer.matter.matter import Matter
from reviewer.matter.table import Row, table_of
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
class Order:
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

    @property
    def targets(self) -> list[tuple[Path, str]]:
        suffixes = (
            (self.workbook, ".xlsx"),
            (self.findings_csv, ".csv"),
            (self.grid_csv, ".csv"),
            (self.report, ".docx"),
        )
        return [(path, suffix) for path, suffix in suffixes if path]


@dataclass
class Outcome:
    written: list[Path] = field(default_factory=list)
    missed: dict[str, str] = field(default_factory=dict)  # Why a file was not read or has no copy, by name.
    notes: list[str] = field(default_factory=list)  # Whatever else the lawyer should know.


@dataclass(frozen=True)
class Basis:
    """What the matter is being reviewed with."""

    name: str
    card: Card
    setting: int
    passwords: Mapping[str | None, str] = field(repr=False)  # By document.


def export(do: Do, basis: Basis, order: Order, progress: Progress) -> Outcome:
    """Blocks. Each file appears whole or not at all, and those finished before a failure stay."""
    return _Export(do, basis, order, progress).run()


def export_in_background(do: Do, basis: Basis, order: Order, progress: Progress) -> "Future[Outcome]":
    thread = ThreadPoolExecutor(1, "exporting")
    future = thread.submit(export, do, basis, order, progress)
    thread.shutdown(wait=False)
    return future


class _Export:
    def __init__(self, do: Do, basis: Basis, order: Order, progress: Progress) -> None:
        self._do, self._order, self._passwords, self._progress = do, order, basis.passwords, progress
        files, setup, matter_path = do(
            lambda matter: (list(matter.files.values()), matter.setup, matter.path)
        )
        check_targets(order.targets, [matter_path, *(Source.parse(file.source).path for file in files)])
        table = table_of(files, basis.card, setup, basis.setting)
        self._rows = [row for row in table.rows if order.only is None or row.file.id in order.only]
        if not self._rows:
            raise UserError("There are no contracts to export.")
        self._names = names_of([row.file for row in self._rows])
        self._scope = Scope(
            matter=basis.name,
            card=basis.card,
            setting=basis.setting,
            checklist=table.checklist,
            clauses=table.clauses,
            columns=table.columns,
            suggestions=order.suggestions,
            made=datetime.now().astimezone(),
        )
        self._outcome = Outcome()
        self._activity, self._done = "", 0
        self._total = len(self._rows) * (len(order.targets) + _COPYING * bool(order.copies))
        self._telling = threading.Lock()
        self._crew = Crew(self._tell)

    def run(self) -> Outcome:
        order, scope = self._order, self._scope
        if order.copies:
            make_folder(order.copies)
        with closing(self._crew):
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

    def _tell(self, more: int = 0) -> None:
        with self._telling:
            self._done += more
            self._progress(self._activity, self._done / self._total)

    def _for_report(self) -> Scope:
        undecided = sum(row.total - row.decided for row in self._rows)
        if not self._scope.suggestions or undecided <= report.MOST_SUGGESTIONS:
            return self._scope
        self._outcome.notes.append(
            f"The report counts the {undecided:,} undecided suggestions without quoting them, since it has "
            f"room for {report.MOST_SUGGESTIONS:,}. The workbook quotes them all."
        )
        return replace(self._scope, suggestions=False)

    def _pack(self, rows: Sequence[Row], matter: Matter) -> list[Packed]:
        """The lawyer may go on working, so each contract's cells and findings are taken at one moment."""
        packed = []
        for row in rows:
            if (file := matter.files.get(row.file.id)) is None:
                raise UserError(f"{row.file.name} was removed during the export. Export again.")
            stored = matter.stored(file.id) if file.readable else None
            packed.append(Packed(self._names[file.id], replace(row, file=file), stored))
        return packed

    def _batches(self, rows: Sequence[Row], size: int) -> Iterator[list[Packed]]:
        for at in range(0, len(rows), size):
            yield self._do(partial(self._pack, rows[at : at + size]))

    def _write(
        self,
        path: Path | None,
        scope: Scope,
        render: Callable[..., Any],
        write: Callable[[BinaryIO, Scope, Iterable[Any]], None],
    ) -> None:
        def rendered() -> Iterator[Any]:
            work = ((render, scope, batch) for batch in self._batches(self._rows, _BATCH))
            for future in self._crew.each(tasks.render_all, work):
                if isinstance(fault := future.exception(), Unreadable):  # No file is being read here.
                    raise RuntimeError("An export's child process failed.") from fault
                for name, reading, warning, piece in future.result():
                    if reading == IN_PART:
                        self._outcome.notes.append(f"{name}: {reading}. {warning}")
                    elif reading == OUTDATED:
                        self._outcome.notes.append(_OUTDATED)
                    elif warning:
                        self._outcome.missed[name] = warning
                    yield piece
                self._tell(len(future.result()))

        if path:
            self._activity = f"Writing {path.name}"
            with replacing_bytes(path) as file:
                write(file, scope, rendered())
                self._tell()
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
            )
            for [each] in self._batches(rows, 1)
        )
        for row, future in zip(rows, self._crew.each(tasks.copy_of, work), strict=True):
            name = self._names[row.file.id]
            try:
                copy = future.result()
            except Unreadable as error:
                left_out[name] = str(error)
            else:
                # The name of a folder can say what the lawyer thinks of its contracts.
                stem = stem_for(name if chosen is None else row.file.name, internal=chosen is None)
                with replacing_bytes(path := free_name(folder, stem, copy.suffix)) as file:
                    file.write(copy.data)
                self._outcome.written.append(path)
                self._outcome.notes += [f"{name}: {note}" for note in copy.notes]
            self._tell(_COPYING)
        self._outcome.missed |= left_out
        if left_out and chosen is None:
            with replacing(free_name(folder, LEFT_OUT, ".txt")) as listing:
                listing.write(f"{LEGEND}\n\nThese files of {self._scope.matter} have no annotated copy.\n\n")
                listing.writelines(f"{name}: {reason}\n" for name, reason in left_out.items())
