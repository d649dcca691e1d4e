"""Checks that this machine has the memory and disk space that training needs."""

import shutil
from pathlib import Path
from typing import NamedTuple

import psutil

GB = 1e9


class Resources(NamedTuple):
    memory: int  # Bytes needed.
    disk: int
    obstacle: str | None  # Why training cannot start, if it cannot.


def check_resources(
    memory: float,
    disk: float = 0,
    work: Path | None = None,
    *,
    advice: str,
    on_device: float = 0,
    loaded: float = 0,
) -> Resources:
    """Compares the bytes needed with those free. `advice` completes "Close other programs, or …".

    `disk` is needed in `work`, whose checkpoints count as free because they will be replaced. `on_device` is
    needed on the GPU, or on top of `memory` if there is none. This process may already hold up to `loaded`.
    """
    checks = []
    if work:
        existing = next(folder for folder in (work, *work.parents) if folder.exists())
        checkpoints = sum(file.stat().st_size for file in work.glob("*.safetensors"))
        checks.append((disk, shutil.disk_usage(existing).free + checkpoints, "disk space", "Free some"))
    if on_device and (free := _free_gpu_memory()) is not None:
        checks.append((on_device, free, "GPU memory", "Close other programs"))
    else:
        memory += on_device
    available = psutil.virtual_memory().available + min(psutil.Process().memory_info().rss, loaded)
    checks.append((memory, available, "memory", "Close other programs"))
    obstacles = (
        f"Teaching needs about {need / GB:.1f} GB of {what}, and {free / GB:.1f} GB is free. "
        f"{remedy}, or {advice}."
        for need, free, what, remedy in checks
        if need > free
    )
    return Resources(int(memory), int(disk), next(obstacles, None))


def _free_gpu_memory() -> int | None:
    import torch  # Here, since the default tagger trains without it.

    return torch.cuda.mem_get_info()[0] if torch.cuda.is_available() else None
