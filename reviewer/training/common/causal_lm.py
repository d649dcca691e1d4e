"""A causal language model in which every weight learns, from every token."""

from pathlib import Path
from typing import Any

import psutil
import torch
from safetensors import SafetensorError
from torch.nn import functional
from transformers import AutoModelForCausalLM, AutoTokenizer

from reviewer.errors import UserError
from reviewer.training.common.loop import device

_GB = 1e9
_CHECKPOINT_SECONDS = 60.0
_WEIGHTS_A_SECOND = 2e6  # Of training between saves. A larger model is slower to save.


def load_model(folder: Path, config: Any) -> Any:
    try:
        model, loaded = AutoModelForCausalLM.from_pretrained(
            folder, config=config, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
    except Exception as error:  # safetensors and torch share no narrower class.
        raise UserError(f"The model in {folder} is damaged or incomplete: {error}") from error
    if loaded["missing_keys"]:
        raise UserError(f"The model in {folder} is incomplete: some of its weights are missing.")
    return model


def load_tokenizer(folder: Path) -> Any:
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        usable = tokenizer.eos_token_id is not None and tokenizer.encode("a", add_special_tokens=False)
    except Exception:  # tokenizers raises nothing narrower.
        usable = False
    if not usable:
        raise UserError(f"{folder} does not hold a language model's vocabulary that can be read.")
    return tokenizer


def readied(model: Any) -> Any:
    """It stays in evaluation mode, since dropout is slow on a CPU and one pass needs none."""
    model.to(device()).eval().requires_grad_(True)
    if not getattr(model.config, "final_logit_softcapping", None):
        # GPT-2's logits share an offset of about 100, which would leave bf16 too coarse. These have none.
        head = model.get_output_embeddings()
        weight, bias = head.weight, head.bias
        head.forward = lambda states: functional.linear(states, weight - weight.detach().mean(dim=0), bias)
    return model


def save_model(model: Any, tokenizer: Any, folder: Path) -> None:
    try:
        model.save_pretrained(folder)
    except SafetensorError as error:  # A full disk, as a rule.
        raise OSError(error) from error
    tokenizer.save_pretrained(folder)


def context_of(config: Any) -> int:
    return getattr(config, "max_position_embeddings", None) or 2048


def checkpoint_seconds(model: Any) -> float:
    return max(_CHECKPOINT_SECONDS, model.num_parameters() / _WEIGHTS_A_SECOND)


def files_of(base: Path) -> list[tuple[str, int, float]]:
    """It changes when the model does."""
    return [(file.name, file.stat().st_size, file.stat().st_mtime) for file in sorted(base.glob("*.*"))]


def check_room(config: Any, tokens: int, work: Path) -> None:
    """From the model's shape alone, so that it answers at once. `tokens` are one process's in a step."""
    with torch.device("meta"):
        weights = AutoModelForCausalLM.from_config(config).num_parameters()
    # A weight has a gradient, two averages and a copy in bf16.
    memory = 18 * weights + tokens * (
        40 * config.hidden_size * config.num_hidden_layers + 14 * config.vocab_size
    )
    disk = 24 * weights  # A checkpoint beside its replacement.
    on_gpu = device().type == "cuda"
    free = torch.cuda.mem_get_info()[0] if on_gpu else psutil.virtual_memory().available
    room = psutil.disk_usage(str(work)).free + sum(file.stat().st_size for file in work.glob("*.safetensors"))
    for need, has, what in ((memory, free, "GPU " * on_gpu + "memory"), (disk, room, "disk space")):
        if need > has:
            raise UserError(
                f"Training needs about {need / _GB:.1f} GB of {what}, and {has / _GB:.1f} GB is free. "
                "Free some, or choose a smaller model."
            )
