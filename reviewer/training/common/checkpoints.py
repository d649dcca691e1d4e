"""Keeps the state of training on disk, so that a crash costs a minute or so."""

from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from reviewer.errors import UserError
from reviewer.files import put_in_place


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    key: str  # Names the examples and settings. What was saved under another key is ignored.
    seconds: float = 60.0  # Between saves.

    def save(self, step: int, parameters: list[torch.nn.Parameter], state: dict) -> None:
        tensors = {"random": torch.get_rng_state()}
        for i, parameter in enumerate(parameters):
            parts = {"value": parameter.detach(), **state.get(parameter, {})}
            tensors |= {f"{i}.{name}": tensor.cpu().contiguous() for name, tensor in parts.items()}
        draft = self.path.with_suffix(".part")
        try:
            save_file(tensors, draft, {"key": self.key, "step": str(step)})
            put_in_place(draft, self.path)
        except (OSError, SafetensorError) as error:
            draft.unlink(missing_ok=True)
            raise UserError(f"Progress could not be saved in {self.path.parent}: {error}") from error

    def restore(self, parameters: list[torch.nn.Parameter], state: dict) -> int:
        """Loads the checkpoint, if it fits, and returns how many steps are done already."""
        try:
            saved = safe_open(self.path, "pt")
        except (OSError, SafetensorError):
            return 0
        with saved:
            about = saved.metadata() or {}
            if about.get("key") != self.key:
                return 0
            torch.set_rng_state(saved.get_tensor("random"))
            for name in set(saved.keys()) - {"random"}:
                place, _, part = name.partition(".")
                parameter, tensor = parameters[int(place)], saved.get_tensor(name)
                if part == "value":
                    parameter.data.copy_(tensor)
                else:
                    state[parameter][part] = tensor.to(parameter.device, copy=True)
            return int(about["step"])
