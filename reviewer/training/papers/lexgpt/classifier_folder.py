"""The labels file of a LexGPT classifier, which is read without loading the model."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from reviewer.errors import refuse_newer_format
from reviewer.training.data.rows import Task
from reviewer.training.labeller.folder import FORMAT, LABELS_FILE
from reviewer.training.labeller.recipe import PUBLISHED


@dataclass(frozen=True)
class ClassifierLabels:
    task: Task
    labels: list[str]
    length: int  # Tokens of a text that are read.
    longest: int  # Tokens that it may write.


def write_classifier_labels(labels: ClassifierLabels, folder: Path) -> None:
    text = json.dumps({"format": FORMAT, "method": PUBLISHED, **asdict(labels)})
    (folder / LABELS_FILE).write_text(text + "\n", encoding="utf-8")


def read_classifier_labels(folder: Path) -> ClassifierLabels | None:
    """Reads the labels file. Returns None for any other model, whose own reader reports its faults."""
    try:
        fields = json.loads((folder / LABELS_FILE).read_text(encoding="utf-8"))
        if fields.pop("method") != PUBLISHED:
            return None
        refuse_newer_format(fields.pop("format"), FORMAT, f"The model in {folder}")
        fields.pop("trained_on", None)  # Before format 3. The card has it now.
        return ClassifierLabels(**fields)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def invented_label_share(known: Sequence[str], given: Sequence[tuple[str, ...]]) -> float:
    """Returns the share of answers that hold a label which was never in training."""
    return round(sum(not set(labels) <= set(known) for labels in given) / len(given), 4)
