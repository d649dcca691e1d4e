"""How a labelling model did on examples that it had not seen. Reading this loads none of the model."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from reviewer.errors import UserError, refuse_newer_format
from reviewer.training.data.rows import Task
from reviewer.training.labeller.folder import FORMAT

REPORT_FILE = "report.json"
_TOO_FEW = 30


@dataclass(frozen=True)
class Score:
    """A metric's value, with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.0%} (likely {self.low:.0%} to {self.high:.0%})"


@dataclass(frozen=True)
class LabelResult:
    label: str
    examples: int  # In the test.
    precision: float | None  # None when the label was never given.
    recall: float | None  # None when the test had no example of it.
    f1: float
    given: int | None = None  # How often it was given. Reports before format 3 do not say.


@dataclass(frozen=True)
class Confusion:
    expected: str
    given: str
    count: int
    texts: tuple[str, ...]


@dataclass(frozen=True)
class LabelReport:
    task: Task
    base: str  # Empty for a quick model.
    examples: int
    counts: dict[str, int]  # Examples of each label.
    tested: int
    documents: int  # That the tested examples came from, or 0 if examples were held out one by one.
    metric: str  # "micro_f1", "macro_f1" (counting "no label") or "accuracy".
    # "model" is what was saved: the "generative" model and the quick one, "keywords", blended. "replaced"
    # is the earlier model, and "beside_replaced" the new one, on `compared` examples new to both.
    scores: dict[str, Score]
    per_label: tuple[LabelResult, ...]
    confusions: tuple[Confusion, ...]
    compared: int | None = None

    @property
    def keywords_won(self) -> bool:
        """Returns whether the quick model did at least as well. It wins a tie, being far quicker."""
        return bool(self.base) and self.scores["keywords"].value >= self.scores["model"].value

    @property
    def summary(self) -> list[str]:
        scores = self.scores
        source = f" (from {self.documents:,} document{'s' * (self.documents > 1)})" if self.documents else ""
        meaning = (
            "averaged over the labels and “no label”" if self.task == "several" else "for the right answer"
        )
        lines = [
            f"Tested on {self.tested:,} of the {self.examples:,} examples{source} before "
            f"it had seen them, the model scored {scores['model']} {meaning}."
        ]
        if self.base:
            lines.append(
                f"It is a blend. Its language model alone scored {scores['generative']}, and the quick "
                f"model alone {scores['keywords']}."
            )
        if self.keywords_won:
            lines.append("The quick model did at least as well. Consider using it.")
        return lines + self._closing("examples", "tested examples")

    def _closing(self, noun: str, tested: str) -> list[str]:
        scores, lines = self.scores, []
        if self.compared:
            lines.append(
                f"On the {self.compared:,} {tested} that the earlier model had not seen either, it "
                f"scored {scores['replaced']} and the new one {scores['beside_replaced']}."
            )
        elif self.compared == 0:
            lines.append(f"The earlier model was taught on all the {tested}, so it cannot be compared.")
        if self.tested < _TOO_FEW:
            lines.append(f"That is too small a test to rely on. More {noun} would give a firmer figure.")
        return lines


def write_report(report: LabelReport, folder: Path) -> None:
    """Writes it without its confusions, which quote or name examples: a model may be shared."""
    text = json.dumps({"format": FORMAT, **asdict(replace(report, confusions=()))}, indent=1)
    (folder / REPORT_FILE).write_text(text + "\n", encoding="utf-8")


def read_report(folder: Path) -> LabelReport:
    try:
        fields = json.loads((folder / REPORT_FILE).read_text(encoding="utf-8"))
        refuse_newer_format(fields.pop("format"), FORMAT, f"The model in {folder}")
        fields["scores"] = {name: Score(**score) for name, score in fields["scores"].items()}
        fields["per_label"] = tuple(LabelResult(**result) for result in fields["per_label"])
        fields["confusions"] = tuple(
            Confusion(**x | {"texts": tuple(x["texts"])}) for x in fields["confusions"]
        )
        return LabelReport(**fields)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"The model in {folder} is damaged: {REPORT_FILE} cannot be read.") from error
