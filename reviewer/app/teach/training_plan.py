"""What the wizard is to train. A long plan is saved with its examples, so that it survives a restart."""

import json
from dataclasses import asdict, astuple, dataclass, field, replace
from pathlib import Path
from typing import Any

from reviewer.app.models import model_store
from reviewer.app.models.active_models import ModelInfo
from reviewer.app.models.kinds.interface import Estimate, Progress, TrainingJob, TrainingResult
from reviewer.app.models.kinds.table import GENERATIVE, KINDS, ModelKind
from reviewer.app.teach.examples_from_decisions import ContractExamples, MatterExamples
from reviewer.documents.document import Document, Section
from reviewer.errors import UserError
from reviewer.files import PRIVATE_FOLDER_MODE, atomic_text_file
from reviewer.training.data.rows import LabelledText
from reviewer.training.data.span_labels import SpanLabels

Examples = MatterExamples | tuple[LabelledText, ...]

_PLAN_FILE, _EXAMPLES_FILE = "plan.json", "examples.json"
_OLD_METHODS = {"thorough": "clause-finder", "labels": "generative", "tags": "document-tagger"}  # Up to 0.2.


@dataclass(frozen=True)
class TrainingPlan:
    kind: ModelKind
    name: str
    taught_on: str  # For the model's card.
    base: str = ""  # The model to start from: its folder, or its name if it is yet to be downloaded.
    settings: dict[str, Any] = field(default_factory=dict)  # Those changed under Advanced.
    replaces: str = ""  # A slot.
    documents: tuple[str, ...] = ()  # The hashes of the matter's contracts that the examples come from.
    seconds: float = 0  # The estimate, if it came before teaching began.
    slots: tuple[str, ...] = ()  # Of the models that it has put in the library so far.

    @property
    def has_quick_model(self) -> bool:
        """Whether a quick model is made first, for the lawyer to use while the thorough one learns."""
        return self.kind == GENERATIVE

    @property
    def quick_model_is_next(self) -> bool:
        return self.has_quick_model and not self.slots

    @property
    def is_finished(self) -> bool:
        return len(self.slots) > self.has_quick_model

    @property
    def is_long(self) -> bool:
        """Whether it runs in a child process, and waits on disk meanwhile."""
        return not self.kind.on_encoder

    def job(self, examples: Examples, folder: Path, replaces: ModelInfo | None = None) -> TrainingJob:
        base = self.base or None
        recipe = self.kind.module.read_recipe(None, self.name, self.settings, base)
        return TrainingJob(self.kind, examples, recipe, folder / "model", base, replaces)

    def quick_job(self, examples: Examples, folder: Path, replaces: ModelInfo | None = None) -> TrainingJob:
        quick = replace(self, base="", settings=self.settings | {"quick": True})
        return replace(quick.job(examples, folder, replaces), output=folder / "quick")


def folder_for(matter: Path) -> Path:
    return model_store.folder_of(matter) / "unfinished"


def make_empty(folder: Path) -> None:
    model_store.discard(folder)
    with model_store.disk_errors():
        for each in (folder.parent, folder):
            each.mkdir(PRIVATE_FOLDER_MODE, exist_ok=True)


def save(folder: Path, plan: TrainingPlan, examples: Examples) -> None:
    if isinstance(examples, MatterExamples):
        assert not any(each.document.protected for each in examples.contracts)
        rows: list[Any] = [
            (
                x.name,
                x.document.text,
                [*map(astuple, x.document.sections)],
                {k: astuple(v) for k, v in x.said.items()},
            )
            for x in examples.contracts
        ]
    else:
        rows = list(map(astuple, examples))
    make_empty(folder)
    with atomic_text_file(folder / _EXAMPLES_FILE) as file:
        json.dump(rows, file)
    save_plan(folder, plan)  # Last, since it says that the examples are whole.


def save_plan(folder: Path, plan: TrainingPlan) -> None:
    with atomic_text_file(folder / _PLAN_FILE) as file:
        json.dump(asdict(plan) | {"kind": plan.kind.name}, file)


def saved_plan(folder: Path) -> TrainingPlan | None:
    try:
        fields = dict(json.loads((folder / _PLAN_FILE).read_bytes()))
        name = _OLD_METHODS[fields.pop("method")] if "method" in fields else fields.pop("kind")
        fields["slots"] = tuple(fields.get("slots", ()))
        return TrainingPlan(KINDS[name], **fields)
    except (OSError, ValueError, TypeError, KeyError):
        return None


def saved_examples(folder: Path, plan: TrainingPlan) -> Examples:
    def said(accepted: Any, rejected: Any, complete: bool, unsure: Any) -> SpanLabels:
        return SpanLabels(
            tuple(map(tuple, accepted)), tuple(map(tuple, rejected)), complete, tuple(map(tuple, unsure))
        )

    def marked(name: str, text: str, sections: Any, by_clause: Any) -> ContractExamples:
        document = Document("txt", text, tuple(Section(*each) for each in sections))
        return ContractExamples(name, document, {clause: said(*each) for clause, each in by_clause.items()})

    try:
        rows = json.loads((folder / _EXAMPLES_FILE).read_bytes())
        if plan.kind.labels_rows:
            return tuple(
                LabelledText(text, tuple(x), source, tuple(y), place) for text, x, source, y, place in rows
            )
        return MatterExamples(tuple(marked(*row) for row in rows))
    except (OSError, ValueError, TypeError) as error:
        raise UserError("The examples that it was being taught from are damaged. Start again.") from error


# For a long plan, these run in a child process.


def estimate(jobs: list[TrainingJob], _progress: object) -> list[Estimate]:
    return [job.kind.module.estimate(job) for job in jobs]


def train(job: TrainingJob, progress: Progress) -> TrainingResult:
    return job.kind.module.train(job, progress, lambda line: None)
