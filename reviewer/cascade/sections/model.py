"""The section classifier: linear scores for the clause types of each section, paragraph and sentence."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import neg
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reviewer.cascade.candidates import probability
from reviewer.cascade.card import ModelCard, read_card, write_card
from reviewer.cascade.catalogue import match_headings
from reviewer.cascade.checksums import check_files
from reviewer.cascade.findings import BEYOND_SLIDER, HIGHEST_RECALL, LOWEST_RECALL, SETTINGS, Finding, Scan
from reviewer.cascade.language import is_english
from reviewer.cascade.sections.features import SectionVocabulary, count_features
from reviewer.cascade.sections.passages import (
    LEAST_CHANCE,
    Located,
    heading_logits,
    locate_types,
    split_passages,
)
from reviewer.cascade.tokens import Floats, Mask
from reviewer.documents.document import Document
from reviewer.errors import UserError

WEIGHTS_FILE = "sections.npz"
_AT_ONCE = 200  # Passages, which bounds memory.
# The least probability that each setting shows. A contract's best finding of a type needs little, since to
# miss it would read as "no such clause". Each further one costs the lawyer a stop, and needs more.
_FOR_THE_BEST = np.interp(SETTINGS, (50, 80, 90, 98), (0.6, 0.2, 0.04, LEAST_CHANCE)).tolist()
_FOR_THE_REST = np.interp(SETTINGS, (50, 80, 90, 98), (0.95, 0.7, 0.4, 0.04)).tolist()
_LEADERS = 3  # A rival is looked for among this many of a text's best types.
_WEAKEST_RIVAL = -1.0  # An SVM's margin. Anything lower is as good as no rival.


@dataclass(frozen=True)
class ScoreCalibration:
    """Turns the SVMs' scores into logits."""

    slopes: Floats  # For each of `calibration_inputs`.
    offsets: Floats  # For each type.
    rivals: Mask  # Whether the row's type counts against the column's. A broad type spares its narrow ones.

    def logits(self, scores: Floats, lengths: Sequence[int]) -> Floats:
        return calibration_inputs(scores, lengths, self.rivals) @ self.slopes + self.offsets


def calibration_inputs(scores: Floats, lengths: Sequence[int], rivals: Mask) -> Floats:
    """Returns for each text and type: its score, its best rival's, and the text's length in words."""
    rival, remaining, rows = np.full_like(scores, _WEAKEST_RIVAL), scores.copy(), np.arange(len(scores))
    for _ in range(_LEADERS):
        leader = remaining.argmax(axis=1)
        rival = np.maximum(rival, np.where(rivals[leader], remaining[rows, leader, None], _WEAKEST_RIVAL))
        remaining[rows, leader] = _WEAKEST_RIVAL
    size = np.log(np.clip(lengths, 10, 300) / 100)[:, None]
    inputs = np.broadcast_arrays(scores, rival, size)
    return np.stack(inputs, axis=-1, dtype=np.float32)


def slider_level(chance: float, is_best: bool = False) -> int:
    """Returns the lowest slider setting that shows a finding of this probability."""
    level = LOWEST_RECALL + bisect_left(_FOR_THE_BEST if is_best else _FOR_THE_REST, -chance, key=neg)
    return level if level <= HIGHEST_RECALL else BEYOND_SLIDER


@dataclass(frozen=True)
class SectionClassifier:
    """Safe to share between threads."""

    card: ModelCard
    vocabulary: SectionVocabulary
    weights: NDArray[np.int8]  # A row for each feature and a column for each type.
    scales: Floats  # What a weight of 1 is worth, for each type.
    biases: Floats
    calibration: ScoreCalibration

    def logits(self, texts: Sequence[Sequence[str]]) -> Floats:
        """Returns a row for each text, given as its words, and a column for each type."""
        rows = self.vocabulary.vectorise(count_features(texts))
        scores, bounds = np.zeros((len(texts), len(self.biases)), np.float32), rows.bounds.tolist()
        for row, start, end in zip(scores, bounds, bounds[1:], strict=False):
            row[:] = rows.values[start:end] @ self.weights.take(rows.columns[start:end], axis=0).astype("f")
        return self.calibration.logits(scores * self.scales + self.biases, [len(text) for text in texts])

    def scan(
        self, document: Document, progress: Callable[[float], None] = lambda done: None, each: object = map
    ) -> Scan:
        """Returns the document's findings. To cancel, raise from `progress`."""
        names, passages = tuple(kind.name for kind in self.card.types), split_passages(document)
        located: list[Located] = []
        for first in range(0, len(passages), _AT_ONCE):
            progress(first / len(passages))
            some = passages[first : first + _AT_ONCE]
            logits = self.logits([part.words for passage in some for part in passage.parts])
            ends = np.cumsum([len(passage.parts) for passage in some])
            for passage, rows in zip(some, np.split(logits, ends[:-1]), strict=True):
                rows[0] += heading_logits(passage, names)
                located += locate_types(passage, probability(rows))
        findings, seen = [], set()
        for kind, start, end, chance in sorted(located, key=lambda each: -each[3]):
            if (level := slider_level(chance, is_best=kind not in seen)) != BEYOND_SLIDER:
                findings.append(Finding(names[kind], start, end, round(chance, 5), level))
            seen.add(kind)
        findings.sort(key=lambda finding: (finding.start, finding.end, finding.clause))
        return Scan(tuple(findings), match_headings(document, names), is_english(document.text))


def write_section_classifier(model: SectionClassifier, folder: Path) -> None:
    np.savez_compressed(
        folder / WEIGHTS_FILE,
        weights=model.weights,
        scales=model.scales,
        biases=model.biases,
        **vars(model.vocabulary),
        **vars(model.calibration),
    )
    write_card(model.card, folder)


def load_section_classifier(folder: Path) -> SectionClassifier:
    """Returns the section classifier in a folder. Raises UserError if it is damaged."""
    card = read_card(folder)
    check_files(folder)
    try:
        with (folder / WEIGHTS_FILE).open("rb") as stream, np.load(stream) as file:
            names = ("keys", "idf", "weights", "scales", "biases", "slopes", "offsets", "rivals")
            keys, idf, weights, scales, biases, *calibration = arrays = [file[name] for name in names]
        features, types = len(keys), len(card.types)
        shapes = [
            (features,),
            (features,),
            (features, types),
            (types,),
            (types,),
            (3,),
            (types,),
            (types, types),
        ]
        finite = all(np.isfinite(array).all() for array in arrays if array.dtype.kind != "i")
        if not features or not finite or [array.shape for array in arrays] != shapes:
            raise ValueError("its parts do not fit together")
    except Exception as error:  # NumPy, zipfile and zlib share no narrower class.
        raise UserError(f"The model in {folder} is damaged or incomplete: {error}") from error
    vocabulary = SectionVocabulary(keys, idf)
    return SectionClassifier(card, vocabulary, weights, scales, biases, ScoreCalibration(*calibration))
