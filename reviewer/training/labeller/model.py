"""A model that labels texts: the keyword model, and a generative model behind it if there is one."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from reviewer.cascade.card import ModelCard, read_card, write_card
from reviewer.cascade.checksums import check_files
from reviewer.cascade.findings import BEYOND_SLIDER, HIGHEST_RECALL, LOWEST_RECALL, Finding, Scan
from reviewer.cascade.language import is_english
from reviewer.documents.document import Document
from reviewer.errors import UserError, refuse_newer_format
from reviewer.training.data.rows import LabelledText, Prediction, Task, tidy
from reviewer.training.labeller.calibration import (
    Familiarity,
    LinearScale,
    absences,
    decide,
    probabilities,
    width_of,
)
from reviewer.training.labeller.folder import FORMAT, LABELS_FILE
from reviewer.training.labeller.keywords import KeywordModel, read_keywords, write_keywords
from reviewer.training.labeller.passages import passages

LOWEST_SCORE = 0.01  # Below this a passage is not even a candidate.
_AT_ONCE = 512  # Rows, which bounds memory.

Progress = Callable[[float], None]
# Gives features for each row and each of its labels or choices.
Reader = Callable[[Sequence[LabelledText], Progress], np.ndarray]


@dataclass(frozen=True)
class Calibrator:
    """Turns the keyword and generative models' evidence into probabilities."""

    task: Task
    labels: list[str]  # Empty for multiple choice.
    keywords: LinearScale
    familiarity: Familiarity
    blend: LinearScale | None = None  # Of the keyword model's logit and the generative model's features.
    gate: float = 0.0  # In review, a passage whose keyword scores are all below this is not read further.

    def chances(
        self, rows: Sequence[LabelledText], keyword: np.ndarray, read: np.ndarray | None
    ) -> np.ndarray:
        logits = self.keywords.logits(keyword)
        if self.blend and read is not None:
            logits = self.blend.logits(np.dstack([logits, read]))
        return probabilities(self.task, logits + absences(rows, self.labels, logits.shape[1]))

    def review(
        self,
        rows: Sequence[LabelledText],
        keyword: np.ndarray,
        likeness: np.ndarray,
        read: Callable[[np.ndarray], Any],
    ) -> np.ndarray:
        """Scores a contract's passages, most of which fit no label. `read` is given those that pass."""
        familiar = self.familiarity.chance(likeness)
        scores = self.chances(rows, keyword, None) * familiar
        passed = np.flatnonzero(scores.max(axis=1) >= self.gate)
        if self.blend and len(passed):
            scores[passed] = self.chances([rows[int(i)] for i in passed], keyword[passed], read(passed))
            scores[passed] *= familiar[passed]
        return scores


@dataclass(frozen=True)
class Labeller:
    card: ModelCard
    calibrator: Calibrator
    keywords: KeywordModel
    thresholds: list[list[float]]  # A row per label and a column per slider setting.
    length: int = 0  # Tokens that the generative model reads at once.
    reader: Reader | None = None

    @property
    def task(self) -> Task:
        return self.calibrator.task

    @property
    def labels(self) -> list[str]:
        return self.calibrator.labels

    def predict(
        self, rows: Sequence[LabelledText], progress: Progress = lambda done: None
    ) -> list[Prediction]:
        calibrator, predictions = self.calibrator, []
        if odd := [row for row in rows if (len(row.choices) > 0) != (calibrator.task == "choice")]:
            need = (
                "picks among choices, and this has none"
                if calibrator.labels == []
                else "does not take choices"
            )
            raise UserError(f"{odd[0].place or 'The text'}: the model {need}.")
        for start in range(0, len(rows), _AT_ONCE):
            some = rows[start : start + _AT_ONCE]
            keyword, likeness = self.keywords.evidence(some, width_of(some, calibrator.labels))
            read = self.reader and self.reader(some, _part(progress, start, len(some), len(rows)))
            chances = calibrator.chances(some, keyword, read)
            given = decide(calibrator.task, chances, likeness, calibrator.familiarity)
            for row, scores, chosen in zip(some, chances.tolist(), given, strict=True):
                options = calibrator.labels or row.choices
                totals = dict.fromkeys(options, 0.0)
                for option, score in zip(options, scores, strict=False):
                    totals[option] += score  # A choice may be offered twice.
                order = sorted(np.flatnonzero(chosen), key=lambda i: -scores[i]) if tidy(row.text) else []
                rounded = {option: round(score, 6) for option, score in totals.items()}
                predictions.append(Prediction(tuple(options[i] for i in order), rounded))
        return predictions

    def scan(self, document: Document, progress: Progress = lambda done: None, each: object = None) -> Scan:
        """Labels sections, or sentences if it was taught on those. To cancel, raise from `progress`.

        `each` is there to match a clause finder's scan.
        """
        if self.task == "choice":
            raise UserError(f"{self.card.name} picks among choices, so it cannot label a contract.")
        spans, findings = passages(document, self.card.types[0].grain), []
        thresholds = np.array(self.thresholds)
        for first in range(0, len(spans), _AT_ONCE):
            some = spans[first : first + _AT_ONCE]
            part = _part(progress, first, len(some), len(spans))
            scores = self._review([LabelledText(text, None) for _, _, text in some], part)
            for place, label in np.argwhere(scores >= LOWEST_SCORE).tolist():
                score = float(scores[place, label])
                level = LOWEST_RECALL + int((thresholds[label] > score).sum())
                level = level if level <= HIGHEST_RECALL else BEYOND_SLIDER
                findings.append(Finding(self.labels[label], *some[place][:2], round(score, 5), level))
            part(1)
        return Scan(tuple(findings), english=is_english(document.text))

    def _review(self, rows: list[LabelledText], progress: Progress) -> np.ndarray:
        def read(passed: np.ndarray) -> np.ndarray | None:
            return self.reader([rows[i] for i in passed], progress) if self.reader else None

        return self.calibrator.review(rows, *self.keywords.evidence(rows, len(self.labels)), read)


def _part(progress: Progress, start: int, size: int, total: int) -> Progress:
    return lambda done: progress((start + done * size) / total)


def write_labeller(model: Labeller, folder: Path) -> None:
    fields = {name: getattr(model, name) for name in ("thresholds", "length")}
    text = json.dumps({"format": FORMAT, "judge": asdict(model.calibrator), **fields})
    (folder / LABELS_FILE).write_text(text + "\n", encoding="utf-8")
    write_keywords(model.keywords, folder)
    write_card(model.card, folder)


def read_labeller(folder: Path) -> Labeller:
    """Loads a labeller without its generative model, which needs torch."""
    card = read_card(folder)
    check_files(folder)
    try:
        fields = json.loads((folder / LABELS_FILE).read_text(encoding="utf-8"))
        refuse_newer_format(fields.pop("format"), FORMAT, f"The model in {folder}")
        fields.pop("trained_on", None)  # Before format 3. The card has it now.
        calibrator = fields.pop("judge")
        calibrator["keywords"], calibrator["blend"] = (
            LinearScale(**calibrator["keywords"]),
            calibrator["blend"] and LinearScale(**calibrator["blend"]),
        )
        calibrator["familiarity"] = Familiarity(**calibrator["familiarity"])
        model = Labeller(card, Calibrator(**calibrator), read_keywords(folder), **fields)
    except UserError:
        raise
    except Exception as error:  # NumPy, zipfile and zlib share no narrower class.
        raise UserError(f"The model in {folder} is damaged or incomplete: {error}") from error
    if {len(model.labels), len(model.thresholds), len(model.keywords.bias)} != {len(card.types)}:
        raise UserError(f"The model in {folder} is damaged: its files come from different models.")
    return model
