"""A long piece of teaching. It waits on disk with its examples, so that it survives a crash or a restart."""

import json
import shutil
from collections.abc import Callable
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Any, Literal

from reviewer.app import library, outcomes
from reviewer.app.marked import Marked, Marks
from reviewer.app.outcomes import Outcome
from reviewer.cascade.tags import is_tagger
from reviewer.documents.document import Document, Section
from reviewer.errors import UserError
from reviewer.files import atomic_text_file
from reviewer.training.labels.folder import KEYWORD_MODEL
from reviewer.training.labels.rows import Row
from reviewer.training.labels.settings import Settings
from reviewer.training.progress import Progress
from reviewer.training.said import Said
from reviewer.training.tagging.report import read_tag_report

Method = Literal["quick", "adapt", "thorough", "labels", "tags"]
Examples = Marks | tuple[Row, ...]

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
    return library.folder_of(matter) / "unfinished"


def output_in(folder: Path) -> Path:
    return folder / "model"


def save(folder: Path, plan: Plan, examples: Examples) -> None:
    if isinstance(examples, Marks):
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
    library.discard(folder)
    with library.on_disk():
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
    def said(accepted: Any, rejected: Any, complete: bool, unsure: Any) -> Said:
        return Said(
            tuple(map(tuple, accepted)), tuple(map(tuple, rejected)), complete, tuple(map(tuple, unsure))
        )

    def marked(name: str, text: str, sections: Any, by_clause: Any) -> Marked:
        document = Document("txt", text, tuple(Section(*each) for each in sections))
        return Marked(name, document, {clause: said(*each) for clause, each in by_clause.items()})

    try:
        rows = json.loads((folder / _EXAMPLES_FILE).read_bytes())
        if plan.method in ("labels", "tags"):
            return tuple(Row(text, tuple(x), source, tuple(y), place) for text, x, source, y, place in rows)
        return Marks(tuple(marked(*row) for row in rows))
    except (OSError, ValueError, TypeError) as error:
        raise UserError("The examples that it was being taught from are damaged. Start again.") from error


# These run in a child process.


def forecast(plan: Plan, examples: Examples, folder: Path, _report: object) -> Any:
    """Has `seconds`, and an `obstacle` if memory or disk would run out."""
    if isinstance(examples, Marks):
        from reviewer.app.thorough import forecast_thorough

        return forecast_thorough(plan, examples, folder)
    from reviewer.app.teaching import Forecast, forecast

    if plan.method == "tags":
        from reviewer.app.tagging import measure_seconds

        seconds, obstacle = measure_seconds(examples)
        return Forecast(seconds, 0, 0, obstacle)
    return forecast(examples, Path(plan.base), output_in(folder), Settings(plan.name, **plan.settings))


def teach(folder: Path, plan: Plan, replaces: Path | None, report: Callable[[Progress], None]) -> Any:
    """Gives the outcome, or else how a clause finder placed the clauses that it was tested on."""
    examples, output = saved_examples(folder, plan), output_in(folder)
    if isinstance(examples, Marks):
        from reviewer.app.thorough import teach_thorough

        return teach_thorough(plan, examples, output, folder / "work", report)
    if plan.method == "tags":
        from reviewer.app.tagging import survey_documents, teach_tags
        from reviewer.training.tagging.recipe import Recipe

        found = survey_documents(examples)
        return outcomes.of_tagger(teach_tags(found, output, Recipe(plan.name), report, replaces))
    from reviewer.app.teaching import teach_labels

    result = teach_labels(
        examples, Path(plan.base), output, Settings(plan.name, **plan.settings), report, replaces
    )
    return outcomes.of_labeller(result)


def keyword_model(model: Path, folder: Path) -> Outcome:
    """Copies out the simple model that was taught beside a generative one or a tagger."""
    from reviewer.training.labels.report import read_report

    shutil.copytree(model / KEYWORD_MODEL, folder)
    if is_tagger(folder):
        return outcomes.of_tagger(read_tag_report(folder))
    return outcomes.of_labeller(read_report(folder))
