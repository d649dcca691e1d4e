"""Fits the last stage."""

import torch
from threadpoolctl import threadpool_limits
from torch.nn import functional

from reviewer.cascade.ranker import Ranker
from reviewer.cascade.tokens import Floats, Ints, Mask

_MEMBERS, _HIDDEN, _STEPS, _BATCH = 4, 32, 1500, 2048


def steps_for(marks: int) -> int:
    return min(20 + marks // 6, _STEPS)


@threadpool_limits.wrap(limits=1)  # Threads only wait for each other on sums this small.
def fit_ranker(features: Floats, kinds: Ints, right: Mask, types: int) -> Ranker:
    """Trains a few small networks side by side, and joins them into one that gives their mean."""
    random = torch.Generator().manual_seed(0)
    centre, scale = features.mean(axis=0), features.std(axis=0) + 0.1
    rows, kind = torch.from_numpy((features - centre) / scale), torch.from_numpy(kinds)
    answers = torch.from_numpy(right).float()
    width, units = features.shape[1], _MEMBERS * _HIDDEN
    inner = (torch.randn(width, units, generator=random) / width**0.5).requires_grad_()
    inner_bias, outer, inner_by_type, direct, direct_by_type, bias_by_type = (
        torch.zeros(shape, requires_grad=True)
        for shape in ((units,), (units,), (types, units), (width,), (types, width), (types,))
    )
    # With few examples it stays near its start, which is to trust each candidate's own strength.
    trust = functional.one_hot(torch.tensor(0), width) * float(scale[0])
    bias = torch.tensor(float(centre[0]), requires_grad=True)
    priors = [
        (inner, 1),
        (outer, 1),
        (direct, 2),
        (inner_by_type, 6),
        (direct_by_type, 40),
        (bias_by_type, 4),
    ]
    optimiser = torch.optim.Adam([inner_bias, bias, *(weights for weights, _ in priors)], fused=True)
    steps = steps_for(int(right.sum()))
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = 0.01 * (1 - step / steps)
        some = torch.randint(len(rows), (_BATCH,), generator=random)
        x, k = rows[some], functional.one_hot(kind[some], types).float()
        members = (
            ((x @ inner + inner_bias + k @ inner_by_type).relu() * outer).view(_BATCH, _MEMBERS, -1).sum(2)
        )
        linear = (x * (trust + direct + k @ direct_by_type)).sum(1) + bias + k @ bias_by_type
        logits = members + linear[:, None]
        error = functional.binary_cross_entropy_with_logits(logits, answers[some, None].expand_as(logits))
        optimiser.zero_grad()
        (
            error + sum(strength * weights.square().sum() for weights, strength in priors) / len(rows)
        ).backward()
        optimiser.step()
    fitted = (
        inner,
        inner_by_type + inner_bias,
        outer / _MEMBERS,
        trust + direct + direct_by_type,
        bias + bias_by_type,
    )
    return Ranker(centre, scale, *(weights.detach().numpy() for weights in fitted))
