"""What a child process is asked to do for an export."""

import gc
from collections.abc import Callable, Sequence
from typing import TypeVar

from reviewer.documents.errors import Unreadable
from reviewer.export.copies.annotated_copy import Copy, copy_for_the_other_side, fetch, internal_copy
from reviewer.export.scope import ExportedContract, ExportScope, PackedContract

T = TypeVar("T")


def render_all(
    render: Callable[[ExportedContract, ExportScope], T], scope: ExportScope, batch: Sequence[PackedContract]
) -> list[tuple[str, str, str, T]]:
    """For each contract: its name, how far it was read and why, and its part of the export."""
    gc.set_threshold(50_000)  # At the usual rate, looking for cycles takes a tenth of this process's time.
    contracts = (ExportedContract(packed, scope) for packed in batch)
    return [(each.name, each.reading, each.warning, render(each, scope)) for each in contracts]


def copy_of(
    packed: PackedContract,
    scope: ExportScope,
    password: str | None,
    chosen: frozenset[str] | None,
    remove_signature: bool = False,
) -> Copy:
    """With `chosen` highlights, by key, the copy is for the other side. Raises Unreadable."""
    contract = ExportedContract(packed, scope)
    if contract.document is None or packed.stored is None:
        raise Unreadable(contract.warning)
    original = fetch(contract.file, password)
    if chosen is not None:
        highlights = [each for each in packed.stored.open(0).highlights if each.key in chosen]
        return copy_for_the_other_side(original, contract.document, highlights, remove_signature)
    limits = [f"{contract.reading}. {contract.warning}"] * bool(contract.warning)
    limits += ["\n".join(f"{name}: {words}" for name, words in scope.basis.items())]
    copy = internal_copy(original, contract.document, contract.findings, limits)
    return Copy(copy.suffix, copy.data, (*limits[:-1], *copy.notes))
