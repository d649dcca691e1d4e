"""The processes that `accelerate launch` starts, one for each GPU. Without it, a team of one."""

from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, DistributedType, InitProcessGroupKwargs
from accelerate.utils import broadcast_object_list

from reviewer.errors import UserError
from reviewer.training.common.checkpoints import Checkpoint
from reviewer.training.common.loop import device

T = TypeVar("T")
_PATIENCE = timedelta(days=7)  # The others wait while the leader reads the corpus.


class ProcessGroup:
    """The process group. Each trains the whole model on part of a batch. Only the leader reads or saves."""

    def __init__(self) -> None:
        handlers = [
            InitProcessGroupKwargs(timeout=_PATIENCE),
            DistributedDataParallelKwargs(gradient_as_bucket_view=True),
        ]
        # The training loop chooses its own precision.
        self._all = Accelerator(cpu=device().type == "cpu", mixed_precision="no", kwargs_handlers=handlers)
        if self._all.distributed_type not in (
            DistributedType.NO,
            DistributedType.MULTI_GPU,
            DistributedType.MULTI_CPU,
        ):
            raise UserError("Sharded training is not supported. Use “accelerate launch --multi_gpu”.")
        self.size: int = self._all.num_processes
        self.leads: bool = self._all.is_main_process

    def once(self, job: Callable[[], T]) -> T:
        """Runs the job in the leader, and gives every process its result or its error."""
        outcome: Any = None
        if self.leads:
            try:
                outcome = job()
            except UserError as error:
                outcome = error
        [outcome] = broadcast_object_list([outcome])
        if isinstance(outcome, UserError):
            raise outcome
        return outcome

    def share(self, batch: Callable[[], Any]) -> torch.Tensor:
        return torch.tensor(self.once(batch)[self._all.process_index :: self.size], device=device())

    def joined(self, model: Any) -> Any:
        """Wraps the model so that its gradients are averaged over the processes."""
        return self._all.prepare(model) if self.size > 1 else model

    def checkpoint(self, path: Path, key: str, seconds: float) -> Checkpoint:
        return (Checkpoint if self.leads else _FollowerCheckpoint)(path, key, seconds)

    def close(self) -> None:
        self._all.state.destroy_process_group()


class _FollowerCheckpoint(Checkpoint):
    def save(self, step: int, parameters: list[torch.nn.Parameter], state: dict) -> None:
        """Does nothing, as the leader saves the same state."""
