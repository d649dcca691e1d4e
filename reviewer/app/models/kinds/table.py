"""The kinds of model. Every command and child process imports this, so it imports no kind's code."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from reviewer.app.models.kinds.interface import KindModule


@dataclass(frozen=True)
class ModelKind:
    name: str  # In `model.json`, and after `reviewer train --kind`.
    module_name: str  # In this package. It has the functions of `KindModule`.
    description: str  # In the library of models.
    on_encoder: bool = False  # It works on the clause finder's encoding, so the wizard trains it in seconds.
    adapts: bool = False  # It corrects the shipped model's findings, and does not add its own beside them.
    labels_rows: bool = False  # `reviewer predict` takes it.
    tags_documents: bool = False  # It gives tags, and no findings.
    needs_base: bool = False  # In the wizard it is fine-tuned, with a loss to plot and checkpoints.
    is_base: bool = False  # It only serves other models as a base, and has no `model.json`.

    @property
    def module(self) -> "KindModule":
        return cast("KindModule", import_module(f"{__package__}.{self.module_name}"))


GENERATIVE = ModelKind("generative", "generative", "Labels clauses", labels_rows=True, needs_base=True)
CLAUSE_FINDER = ModelKind("clause-finder", "clause_finder", "Clause finder", needs_base=True)
DOCUMENT_TAGGER = ModelKind(
    "document-tagger", "document_tagger", "Tags whole documents", labels_rows=True, tags_documents=True
)
LANGUAGE_MODEL = ModelKind("language-model", "language_model", "Language model", is_base=True)
QUICK_FINDER = ModelKind("quick-finder", "quick_finder", "Quick clause finder", on_encoder=True)
ADAPTER = ModelKind("adapter", "quick_finder", "Adapts the built-in types", on_encoder=True, adapts=True)
SECTION_CLASSIFIER = ModelKind("section-classifier", "section_classifier", "Names sections")

KINDS = {
    kind.name: kind
    for kind in (
        GENERATIVE,
        CLAUSE_FINDER,
        DOCUMENT_TAGGER,
        LANGUAGE_MODEL,
        QUICK_FINDER,
        ADAPTER,
        SECTION_CLASSIFIER,
    )
}
