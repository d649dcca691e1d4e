"""Logistic regression with a Gaussian prior, by conjugate gradients on one coefficient for each example.

Texts have far more terms than there are examples, so this is many times quicker than fitting the weights.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import logsumexp

from reviewer.training.data.rows import Task
from reviewer.training.labeller.calibration import probabilities

_MOST_STEPS = 100
_SETTLED = 0.02  # The squared slope bounds what is left to gain. This is a share of the cost.
_HALVINGS = 12


def fit_coefficients(
    task: Task,
    kernel: Callable[[np.ndarray], np.ndarray],
    prior: np.ndarray,
    answers: np.ndarray,
    used: np.ndarray,
) -> np.ndarray:
    """Returns the coefficients, by example and label, for which the logits are `prior + kernel(them)`.

    `kernel` multiplies by the examples' covariance. Only the examples that `used` marks are learned from.
    """
    wanted, mask = answers.astype(np.float32), used[:, None].astype(np.float32)

    def cost(coefficients: np.ndarray, change: np.ndarray) -> float:
        logits = prior + change
        totals = np.logaddexp(0, logits).sum(axis=1) if task == "several" else logsumexp(logits, axis=1)
        misfit = (totals - (wanted * logits).sum(axis=1))[used].sum(dtype=float)
        return misfit + _dot(coefficients, change) / 2

    coefficients, change, direction, movement, last_slope = np.zeros((5, *answers.shape), np.float32)
    least, last_size = cost(coefficients, change), np.inf
    for _ in range(_MOST_STEPS):
        chances = probabilities(task, prior + change) * mask
        slope = wanted * mask - chances - coefficients
        spread = kernel(slope)
        if (size := _dot(slope, spread)) <= _SETTLED * least:
            break
        carried = max((size - _dot(last_slope, spread)) / last_size, 0)  # Polak and Ribière's rule.
        direction, movement = slope + carried * direction, spread + carried * movement
        moved = chances * movement
        flat = moved if task == "several" else moved.sum(axis=1)
        curvature = _dot(moved, movement) - _dot(flat, flat) + _dot(direction, movement)
        step = _dot(slope, movement) / curvature
        for _ in range(_HALVINGS):
            if (now := cost(coefficients + step * direction, change + step * movement)) < least:
                break
            step /= 2
        else:
            break
        coefficients, change = coefficients + step * direction, change + step * movement
        least, last_slope, last_size = now, slope, size
    return coefficients


def _dot(first: np.ndarray, second: np.ndarray) -> float:
    return float((first * second).sum(dtype=float))
