"""The section classifier's examples as arrays: which types each has, and which may be tested on."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewer.cascade.tokens import Ints, Mask
from reviewer.training.data.rows import LabelledText

UNSURE = "?"  # Ends a label that is neither right nor wrong for its text.
TRAINING_ONLY = " (training only)"  # Ends the document's name for a text that is made up or altered.


@dataclass(frozen=True)
class SectionAnswers:
    """A row for each example, and in the masks a column for each type."""

    right: Mask
    judged: Mask  # It is known to be right, or to be wrong.
    testable: Mask
    groups: Ints  # A number for each document. No document is in two folds.


def type_names(rows: Sequence[LabelledText]) -> list[str]:
    return sorted({label for row in rows for label in row.labels or () if not label.endswith(UNSURE)})


def section_answers(rows: Sequence[LabelledText], names: Sequence[str]) -> SectionAnswers:
    columns = {name: column for column, name in enumerate(names)}
    right, unsure = np.zeros((2, len(rows), len(names)), bool)
    for place, row in enumerate(rows):
        for label in row.labels or ():
            if (column := columns.get(label.removesuffix(UNSURE))) is not None:
                (unsure if label.endswith(UNSURE) else right)[place, column] = True
    testable = np.array([not row.document.endswith(TRAINING_ONLY) for row in rows])
    documents = (row.document.removesuffix(TRAINING_ONLY) or row.fingerprint for row in rows)
    groups = np.array([zlib.crc32(name.encode()) for name in documents], np.int64)
    return SectionAnswers(right, right | ~unsure, testable, groups)
