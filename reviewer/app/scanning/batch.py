"""Reads or scans files without keeping them in a matter, for the command line."""

import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from reviewer.app.background.process_pool import MOST_PROCESSES, cores
from reviewer.app.scanning.pipeline import FAULT, Pipeline
from reviewer.app.scanning.reader_pool import ReaderPool
from reviewer.app.scanning.result_files import SCAN_RESULTS
from reviewer.cascade.findings import Scan
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.sources import Skipped, Source, find_sources, list_inner_files, source_of
from reviewer.errors import Cancelled, UserError
from reviewer.files import check_output, is_earlier_output, same_file

# How many files may finish ahead of a slow one before the cores wait for it. It bounds the memory.
_AHEAD = 32
_SPARE = 1  # More files under way than cores, to fill a core whose thread waits for the GIL.


@dataclass(frozen=True)
class Scanned:
    source: Source
    document: Document
    scan: Scan


def read_file(path: Path, password: str | None) -> Document:
    found = list(find_sources([path]))
    is_one_file = found and not source_of(found[0]).member and source_of(found[0]).path == path
    if len(found) != 1 and not is_one_file:  # An e-mail comes with its attachments.
        raise UserError(f"{path} holds {len(found)} files. Name one of them.")
    source = found[0]
    try:
        if isinstance(source, Skipped):
            raise Unreadable(source.reason)
        count = min(cores(), MOST_PROCESSES)
        with closing(ReaderPool(count)) as workers:
            return workers.read(source.read_bytes(), source.name, password, share=lambda: count)
    except Unreadable as error:
        raise UserError(f"{path}: {error}") from error


def files_to_scan(
    paths: Sequence[Path], output: Path | None, replace: bool = False, other_inputs: Sequence[Path] = ()
) -> list[Source | Skipped]:
    """Returns the files in `paths`, having checked that the results may be written to `output`."""
    found = list(find_sources(paths))
    if output:
        if is_earlier_output(output, SCAN_RESULTS):  # The last run's results are no contract.
            found = [each for each in found if not same_file(source_of(each).path, output)]
        inputs = [*paths, *other_inputs, *(source_of(each).path for each in found)]
        check_output(output, SCAN_RESULTS, inputs, replace)
    if not found:
        raise UserError(f"There are no files to scan in {', '.join(map(str, paths))}.")
    return found


def scan_files(
    found: Sequence[Source | Skipped], model: Path, password: str | None = None, beside: Sequence[Path] = ()
) -> Generator[Scanned | Skipped]:
    """Yields an outcome for each file, in the order given, and after it those of its inner files.

    Closing the iterator stops the work.
    """
    files = sum(isinstance(each, Source) for each in found)
    pipeline, stopped = Pipeline(model, beside, _SPARE), threading.Event()

    def check(*_: float) -> None:
        if stopped.is_set():
            raise Cancelled

    def work(source: Source | Skipped) -> list[Scanned | Skipped]:
        if isinstance(source, Skipped):
            return [source]
        try:
            document = pipeline.read(source.read_bytes(), source.name, password, True, check)
            document, inner = list_inner_files(source, document)
            scanned = Scanned(source, document, pipeline.scan(document, check))
        except Unreadable as error:
            return [Skipped(source, str(error))]
        except (UserError, Cancelled):
            raise
        except Exception as error:  # A bug, but it costs only this file.
            return [Skipped(source, f"{FAULT} ({type(error).__name__})")]
        return [scanned, *(outcome for each in inner for outcome in work(each))]

    threads = ThreadPoolExecutor(pipeline.parallel_files + _SPARE, "scan")
    under_way: deque[Future[list[Scanned | Skipped]]] = deque()
    try:
        pipeline.warm_up(files)
        for number, each in enumerate(found, 1):
            under_way.append(threads.submit(work, each))
            if files and number == min(len(found), _AHEAD):
                for member in (
                    *pipeline.model_runner.active_models.members,
                    *pipeline.model_runner.active_models.taggers,
                ):
                    pipeline.model_runner.check(member)  # It loads while the readers start.
            if len(under_way) > _AHEAD:
                yield from under_way.popleft().result()
        while under_way:
            yield from under_way.popleft().result()
    finally:
        stopped.set()
        pipeline.close()
        threads.shutdown(cancel_futures=True)
