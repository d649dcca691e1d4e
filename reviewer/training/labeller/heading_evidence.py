"""What the keyword model makes of the heading model's vector for a text."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reviewer.shipped import HEADING_MODEL
from reviewer.training.labeller.headings import HEADINGS_FILE, HeadingModel, read_heading_model, unit

_FILE = "heading-weights.npz"
_MOST_EXEMPLARS = 10_000  # Of all labels together.
_NAME_WEIGHT = 2  # In a label's centre, its name counts as this many examples.


@dataclass(frozen=True)
class HeadingEvidence:
    model: HeadingModel
    weights: np.ndarray  # A row per part of the vector, and a column per label.
    centres: np.ndarray  # A row per label.
    exemplars: np.ndarray  # For each label in turn, its name's vector and then some of its examples'.
    starts: np.ndarray  # Where each label's are.

    def likenesses(self, vectors: np.ndarray) -> np.ndarray:
        """Returns each text's likeness to each label's centre, to its name, and to its nearest example."""
        alike = vectors @ self.exemplars.T
        nearest = np.maximum.reduceat(alike, self.starts, axis=1)
        return np.dstack([vectors @ self.centres.T, alike[:, self.starts], nearest])


def heading_evidence(
    model: HeadingModel, weights: np.ndarray, names: np.ndarray, vectors: np.ndarray, answers: np.ndarray
) -> HeadingEvidence:
    """Returns it from the vectors of the labels' names and of the examples."""
    most = _MOST_EXEMPLARS // len(names)
    groups = [np.vstack([name, vectors[own][:most]]) for name, own in zip(names, answers.T, strict=True)]
    centres = unit(answers.T.astype(np.float32) @ vectors + _NAME_WEIGHT * names)
    return HeadingEvidence(model, weights, centres, np.vstack(groups), np.cumsum([0, *map(len, groups)])[:-1])


def write_heading_evidence(evidence: HeadingEvidence, folder: Path) -> None:
    """Saves it with a copy of the shipped heading model, so that it outlives that one."""
    shutil.copyfile(HEADING_MODEL / HEADINGS_FILE, folder / HEADINGS_FILE)
    np.savez(folder / _FILE, **{name: array for name, array in vars(evidence).items() if name != "model"})


def read_heading_evidence(folder: Path) -> HeadingEvidence | None:
    if not (folder / _FILE).exists():
        return None
    with (folder / _FILE).open("rb") as stream, np.load(stream) as file:
        return HeadingEvidence(read_heading_model(folder), **file)
