"""The training loop."""

import math
import time
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from typing import TypeVar

import torch

from reviewer.errors import UserError
from reviewer.training.common.checkpoints import Checkpoint

Batch = TypeVar("Batch")
_WARM_UP = 0.06
_SMOOTHING = 0.95


@cache
def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_arithmetic() -> torch.autocast:
    """Returns an autocast to bf16 where the hardware has it. Emulated, it is slower than fp32."""
    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device().type, torch.bfloat16, enabled=native)


def fit(
    groups: list[tuple[list[torch.nn.Parameter], float]],
    batches: Iterable[tuple[float, Batch]],
    loss: Callable[[Batch], torch.Tensor],
    progress: Callable[[float], None],
    checkpoint: Checkpoint | None = None,
    watch: Callable[[float, float], None] | None = None,
    floor: float = 0.0,
) -> None:
    """Trains each group of parameters at its own peak rate. A batch comes with the share of training done.

    The rate climbs to its peak, then falls in a line to `floor` times the peak.
    `watch` is given that share and the smoothed loss. To cancel, raise from it or from `progress`.
    To resume from a checkpoint, deal the same batches again: those already learned are skipped.
    """
    optimiser = torch.optim.AdamW(
        [
            {
                "params": [p for p in parameters if (p.ndim > 1) == decay],
                "peak": rate,
                "weight_decay": 0.02 * decay,
            }
            for parameters, rate in groups
            for decay in (True, False)
        ],
        betas=(0.9, 0.98),
        eps=1e-6,
        fused=True,
    )
    everything = [parameter for parameters, _ in groups for parameter in parameters]
    step = first = checkpoint.restore(everything, optimiser.state) if checkpoint else 0
    saved, smoothed = time.monotonic(), 0.0
    for done, batch in islice(batches, first, None):
        falling = floor + (1 - floor) * (1 - done) / (1 - _WARM_UP)
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * min(done / _WARM_UP + 0.01, falling)
        with fast_arithmetic():
            cost = loss(batch)
        cost.backward()
        torch.nn.utils.clip_grad_norm_(everything, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        step += 1
        if watch:  # Reading the loss makes a GPU wait, so it is done only on request.
            smoothed = _SMOOTHING * smoothed + (1 - _SMOOTHING) * cost.item()
            if not math.isfinite(smoothed):
                raise UserError("Training became unstable. Lower the learning rate and try again.")
        if checkpoint and time.monotonic() - saved >= checkpoint.seconds:
            checkpoint.save(step, everything, optimiser.state)
            saved = time.monotonic()
        progress(done)
        if watch:
            watch(done, smoothed / (1 - _SMOOTHING ** (step - first)))
    if checkpoint and step > first:
        checkpoint.save(step, everything, {})
