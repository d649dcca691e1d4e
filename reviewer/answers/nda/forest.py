"""Decision trees held as plain arrays, so that scanning needs no scikit-learn."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Forest:
    """The trees of all the questions. Every array but `roots` has a row for each node."""

    roots: NDArray[np.int32]  # Question, tree.
    signal: NDArray[np.int16]  # The one that the node tests.
    threshold: NDArray[np.float32]
    children: NDArray[np.int32]  # For a signal up to the threshold, and over it. A leaf is its own child.
    chances: NDArray[np.float16]  # Of each value.

    def predict(self, question: int, signals: NDArray[np.float32]) -> NDArray[np.float32]:
        """Returns the mean, over one question's trees, of each value's chance."""
        nodes = self.roots[question]
        while True:
            over = signals[self.signal[nodes]] > self.threshold[nodes]
            following = self.children[nodes, over.astype(np.intp)]
            if (following == nodes).all():
                return np.asarray(self.chances[nodes].mean(axis=0, dtype=np.float32))
            nodes = following
