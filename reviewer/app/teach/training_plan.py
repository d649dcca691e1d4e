"""A long piece of teaching. It waits on disk with its examples, so that it survives a crash or a restart."""

import json
import shutil
from collections.abc import Callable
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Any, Literal

from reviewer.app.models import model_store
from reviewer.app.teach import result_summary
from reviewer.app.teach.examples_from_decisions import MatterExamples, TypeExamples
from reviewer.app.teach.result_summary import ResultSummary
from reviewer.cascade.tagger.folder import is_tagger
from reviewer.documents.document import Document, Section
from reviewer.errors import UserError
from reviewer.files import atomic_text_file
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.data.rows import LabelledText
from reviewer.training.data.span_labels import SpanLabels
from reviewer.training.labeller.folder import KEYWORD_MODEL
from reviewer.training.labeller.recipe import LabellerRecipe
from reviewer.training.tagger.report import read_tag_report

Method = Literal["quick", "adapt", "thorough", "labels", "tags"]
Examples = MatterExamples | tuple[LabelledText, ...]

_PLAN_FILE, _EXAMPLES_FILE = "plan.json", "examples.json"


@dataclass(frozen=True)
class Plan:
    method: Method
    name: str
    taught_on: str  # For the model's card.
    base: str = ""  # The folder of the model to start from.
    settings: dict[str, Any] = field(default_factory=dict)  # Those changed under Advanced.
    replaces: str = ""  # A slot.
    documents: tuple[str, ...] = ()  # The hashes of the matter's contracts that the examples come from.

    @property
    def is_long(self) -> bool:
        return self.method in ("thorough", "labels", "tags")

    @property
    def has_base(self) -> bool:
        """Only these learn step by step, with a loss to plot and checkpoints to resume from."""
        return self.method in ("thorough", "labels")


def folder_for(matter: Path) -> Path:
    return model_store.folder_of(matter) / "unfinished"


def output_in(folder: Path) -> Path:
    return folder / "model"


def save(folder: Path, plan: Plan, examples: Examples) -> None:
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
    model_store.discard(folder)
    with model_store.on_disk():
        for each in (folder.parent, folder):
            each.mkdir(0o700, exist_ok=True)
    for name, fields in (
        (_EXAMPLES_FILE, rows),
        (_PLAN_FILE, asdict(plan)),
    ):  # The plan says that it is whole.
        with atomic_text_file(folder / name) as file:
            json.dump(fields, file)


def saved_plan(folder: Path) -> Plan | None:
    try:
        return Plan(**json.loads((folder / _PLAN_FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def saved_examples(folder: Path, plan: Plan) -> Examples:
    def said(accepted: Any, rejected: Any, complete: bool, unsure: Any) -> SpanLabels:
        return SpanLabels(
            tuple(map(tuple, accepted)), tuple(map(tuple, rejected)), complete, tuple(map(tuple, unsure))
        )

    def marked(name: str, text: str, sections: Any, by_clause: Any) -> TypeExamples:
        document = Document("txt", text, tuple(Section(*each) for each in sections))
        return TypeExamples(name, document, {clause: said(*each) for clause, each in by_clause.items()})

    try:
        rows = json.loads((folder / _EXAMPLES_FILE).read_bytes())
        if plan.method in ("labels", "tags"):
            return tuple(
                LabelledText(text, tuple(x), source, tuple(y), place) for text, x, source, y, place in rows
            )
        return MatterExamples(tuple(marked(*row) for row in rows))
    except (OSError, ValueError, TypeError) as error:
        raise UserError("The examples that it was being taught from are damaged. Start again.") from error


# These run in a child process.


def forecast(plan: Plan, examples: Examples, folder: Path, _report: object) -> Any:
    """Has `seconds`, and an `obstacle` if memory or disk would run out."""
    if isinstance(examples, MatterExamples):
        from reviewer.app.teach.thorough_finder import forecast_thorough

        return forecast_thorough(plan, examples, folder)
    from reviewer.app.teach.train_labeller import Forecast, forecast

    if plan.method == "tags":
        from reviewer.app.teach.train_tagger import measure_seconds

        seconds, obstacle = measure_seconds(examples)
        return Forecast(seconds, 0, 0, obstacle)
    return forecast(examples, Path(plan.base), output_in(folder), LabellerRecipe(plan.name, **plan.settings))


def teach(folder: Path, plan: Plan, replaces: Path | None, report: Callable[[TrainingProgress], None]) -> Any:
    """Gives the outcome, or else how a clause finder placed the clauses that it was tested on."""
    examples, output = saved_examples(folder, plan), output_in(folder)
    if isinstance(examples, MatterExamples):
        from reviewer.app.teach.thorough_finder import teach_thorough

        return teach_thorough(plan, examples, output, folder / "work", report)
    if plan.method == "tags":
        from reviewer.app.teach.train_tagger import survey_documents, teach_tags
        from reviewer.training.tagger.recipe import TaggerRecipe

        found = survey_documents(examples)
        return result_summary.of_tagger(teach_tags(found, output, TaggerRecipe(plan.name), report, replaces))
    from reviewer.app.teach.train_labeller import teach_labels

    result = teach_labels(
        examples, Path(plan.base), output, LabellerRecipe(plan.name, **plan.settings), report, replaces
    )
    return result_summary.of_labeller(result)


def keyword_model(model: Path, folder: Path) -> ResultSummary:
    """Copies out the simple model that was taught beside a generative one or a tagger."""
    from reviewer.training.labeller.report import read_report

    shutil.copytree(model / KEYWORD_MODEL, folder)
    if is_tagger(folder):
        return result_summary.of_tagger(read_tag_report(folder))
    return result_summary.of_labeller(read_report(folder))
