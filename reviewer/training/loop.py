"""The training loop."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeVar

import torch

Batch = TypeVar("Batch")
_WARM_UP = 0.06


@cache
def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_arithmetic() -> torch.autocast:
    """bf16 where the hardware has it. Emulated, it is slower than fp32."""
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
) -> None:
    """Trains each group of parameters at its own peak rate. A batch comes with the share of training done."""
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
    for done, batch in batches:
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * min(done / _WARM_UP + 0.01, (1 - done) / (1 - _WARM_UP))
        with fast_arithmetic():
            cost = loss(batch)
        cost.backward()
        torch.nn.utils.clip_grad_norm_(everything, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        progress(done)
