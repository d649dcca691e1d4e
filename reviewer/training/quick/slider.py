"""Sets the slider for a quick model's type, which has few examples to set it by.

The clauses that a lawyer accepts from suggestions are the easy ones, so they say little about what is missed.
Until finished contracts do, the slider sets about how many sentences of a contract are shown.
"""

from dataclasses import dataclass

import numpy as np

from reviewer.cascade.card import ENOUGH_TO_MEASURE
from reviewer.cascade.findings import SETTINGS
from reviewer.cascade.tokens import Floats

# These were chosen on the training split of ContractNLI. Each triple is for the settings 50, 90 and 98.
_KNOTS = (50, 90, 98)
_SHOWN = (1.5, 5, 12)  # Sentences in a contract.
_SHARE = (0.04, 0.12, 0.2)  # Of a short contract, at most.
_NEAR = (0.55, 0.25, 0.15)  # Nothing shows that gets less of the way to an accepted clause's score than this.
_CERTAIN = 0.5  # What nearly repeats an example shows at any setting.
_SLOPE, _EVEN, _SENTENCES = 0.75, 4.5, 45  # The odds are even this many deviations up, in a contract so long.


@dataclass(frozen=True)
class SliderCalibration:
    usual: Floats  # The scores of sentences that were not accepted.
    contracts: int  # That they come from.
    held_out: dict[int, list[float]]  # The scores of accepted clauses, by the contract left out for them.
    finished: frozenset[int]  # The contracts in which every clause was looked for.

    def thresholds(self, without: int = -1) -> Floats:
        scores = {n: each for n, each in self.held_out.items() if n != without}
        fair = [x for n, each in scores.items() if n in self.finished for x in each]
        shown, share, near = (np.interp(SETTINGS, _KNOTS, each) for each in (_SHOWN, _SHARE, _NEAR))
        floors = np.quantile(self.usual, 1 - np.minimum(shown * self.contracts / len(self.usual), share))
        if len(fair) >= ENOUGH_TO_MEASURE:
            wanted = np.quantile(fair, 1 - np.array(SETTINGS) / 100, method="lower")
            return np.maximum(wanted, floors[-1]).clip(max=_CERTAIN)
        mean, everything = self.usual.mean(), [x for each in scores.values() for x in each]
        lead = max(float(np.mean(everything) - mean), 0) if everything else 0
        return np.maximum(floors, mean + near * lead).clip(max=_CERTAIN)

    def odds(self) -> tuple[float, float]:
        """Returns the slope and bias that turn a score into a logit."""
        slope = _SLOPE / max(float(self.usual.std()), 1e-3)
        longer = np.log(max(len(self.usual) / self.contracts / _SENTENCES, 1))
        return slope, float(-slope * self.usual.mean() - _SLOPE * _EVEN - longer)

    def recall(self) -> tuple[int, dict[str, int]]:
        """Measures recall on finished contracts. Elsewhere, missed clauses were never marked."""
        found = np.zeros(len(SETTINGS), np.int64)
        for n in self.finished:
            found += (np.array(self.held_out[n])[:, None] >= self.thresholds(without=n)).sum(axis=0)
        tested = sum(len(self.held_out[n]) for n in self.finished)
        return tested, dict(zip(map(str, SETTINGS), found.tolist(), strict=True))
