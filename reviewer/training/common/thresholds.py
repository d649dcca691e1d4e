"""Turns each setting of the slider into a score threshold for each clause type."""

import numpy as np

from reviewer.cascade.findings import SETTINGS
from reviewer.cascade.tokens import Floats, Ints, Mask

LOWEST_SCORE = 3e-4
_PRIOR = 10  # A type with this many examples goes half by its own results and half by the pool's.
_FURTHEST = 15  # Lowering a threshold by more than this factor only buries the lawyer in false alarms.
_SLACK = 0.08  # How far behind the pool a type may fall before its threshold is lowered.
_LOW_END = (0.7, 0.85)  # The slider's low end fades into the rest between these aims.


def fit_thresholds(
    found_at: Floats, kinds: Ints, by_section: Mask, head_start: float = 0, low_lift: float = 1
) -> Floats:
    """Returns thresholds by type and setting. `found_at` is the score at which each marked clause shows.

    A type that lags has its threshold lowered. At the slider's low end it gets `low_lift` of that help.

    Types labelled by headings are pooled apart, so that they cannot make up for the others. Headings mark
    only the plainest cases, so their thresholds are never set far above the others'.
    """
    thresholds = np.full((len(by_section), len(SETTINGS)), LOWEST_SCORE, np.float32)
    for pool in (by_section, ~by_section):
        if pool[kinds].any():
            thresholds[pool] = _pooled(
                found_at[pool[kinds]], kinds[pool[kinds]], len(pool), head_start, low_lift
            )[pool]
    if not by_section.all():
        thresholds[by_section] = thresholds[by_section].clip(max=2.5 * thresholds[~by_section].max(axis=0))
    return thresholds


def _pooled(found_at: Floats, kinds: Ints, types: int, head_start: float, low_lift: float) -> Floats:
    logs = np.log(found_at.clip(LOWEST_SCORE))
    aims = np.linspace(0.01, 1, 991)
    shared = np.quantile(logs, 1 - aims, method="lower")
    tried = np.tile(shared, (types, 1))
    lift = np.interp(aims, _LOW_END, (low_lift, 1))
    for kind in np.unique(kinds):
        own = logs[kinds == kind]
        # A threshold is only ever lowered. Raising an easy type's would hide clauses that are nearly certain.
        lag = np.minimum(np.quantile(own, (1 - aims + _SLACK).clip(max=1)) - shared, 0)
        tried[kind] += lift * np.maximum(lag * len(own) / (len(own) + _PRIOR), -np.log(_FURTHEST))
    tried = np.minimum.accumulate(tried, axis=1)
    recall = ((logs[:, None] >= tried[kinds]) & (found_at[:, None] >= LOWEST_SCORE)).mean(axis=0)
    return np.exp(
        tried[:, np.searchsorted(recall, np.array(SETTINGS) / 100 - head_start).clip(max=len(aims) - 1)]
    ) * (1 - 1e-6)
