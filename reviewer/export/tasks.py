"""What a child process is asked to do for an export."""

import io
import pickle
from collections.abc import Iterator, Sequence
from pathlib import Path
from pkgutil import resolve_name

from reviewer.documents.errors import Unreadable
from reviewer.documents.read import ReportPages
from reviewer.errors import UserError
from reviewer.export.copies.annotated_copy import Copy, copy_for_the_other_side, internal_copy, read_original
from reviewer.export.formats import ExportFormat
from reviewer.export.protection import finish_office_file
from reviewer.export.scope import ExportedContract, ExportScope, PackedContract


def render_batch(
    kind: ExportFormat, scope: ExportScope, batch: Sequence[PackedContract]
) -> list[tuple[str, str, str, bytes]]:
    """Returns each contract's name, how far it was read and why, and its part of the export.

    The part is pickled, so that the parent can pass it on without spending time or memory on it.
    """
    render, contracts = resolve_name(kind.render), (ExportedContract(packed, scope) for packed in batch)
    return [(x.name, x.reading, x.warning, pickle.dumps(render(x, scope))) for x in contracts]


def assemble_file(
    kind: ExportFormat,
    path: Path,
    scope: ExportScope,
    parts: Sequence[bytes],
    password: str | None,
    progress: ReportPages,
) -> bytes:
    """Returns the content of the file that is to be at `path`, from the parts that `render_batch` made."""

    def loaded() -> Iterator[object]:
        for number, part in enumerate(parts):
            progress(number, len(parts))
            yield pickle.loads(part)

    try:
        resolve_name(kind.write)(file := io.BytesIO(), scope, loaded())
    except OSError as error:
        raise UserError(f"{path} could not be written: {error.strerror}.") from error
    return finish_office_file(file.getvalue(), kind.noun, password) if kind.is_office else file.getvalue()


def copy_of(
    packed: PackedContract,
    scope: ExportScope,
    password: str | None,
    chosen: frozenset[str] | None,
    remove_signature: bool = False,
) -> Copy:
    """Returns an annotated copy: for the other side if highlights are `chosen`. Raises Unreadable."""
    contract = ExportedContract(packed, scope)
    if contract.document is None or packed.stored is None:
        raise Unreadable(contract.warning)
    original = read_original(contract.file, password)
    if chosen is not None:
        highlights = [each for each in packed.stored.open(0).highlights if each.key in chosen]
        return copy_for_the_other_side(original, contract.document, highlights, remove_signature)
    limits = [f"{contract.reading}. {contract.warning}"] * bool(contract.warning)
    limits += ["\n".join(f"{name}: {words}" for name, words in scope.basis.items())]
    copy = internal_copy(original, contract.document, contract.findings, limits)
    return Copy(copy.suffix, copy.data, (*limits[:-1], *copy.notes))
