"""A causal language model in which every weight learns, from every token."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch.nn import functional
from transformers import AutoModelForCausalLM, AutoTokenizer

from reviewer.errors import UserError
from reviewer.training.common.loop import device
from reviewer.training.common.resources import check_resources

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


def prepare_model(model: Any) -> Any:
    """Moves the model to the device. It stays in evaluation mode, since dropout is slow on a CPU."""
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


def context_length(config: Any) -> int:
    return getattr(config, "max_position_embeddings", None) or 2048


def checkpoint_seconds(model: Any) -> float:
    return max(_CHECKPOINT_SECONDS, model.num_parameters() / _WEIGHTS_A_SECOND)


def file_signature(base: Path) -> list[tuple[str, int, float]]:
    """Returns the name, size and time of each of a model's files, to tell when it has changed."""
    return [(file.name, file.stat().st_size, file.stat().st_mtime) for file in sorted(base.glob("*.*"))]


def check_room(config: Any, tokens: int, work: Path) -> None:
    """Raises UserError if memory or disk is short. `tokens` are those of one process in one step."""
    with torch.device("meta"):
        weights = AutoModelForCausalLM.from_config(config).num_parameters()
    # A weight has a gradient, two averages and a copy in bf16.
    memory = 18 * weights + tokens * (
        40 * config.hidden_size * config.num_hidden_layers + 14 * config.vocab_size
    )
    disk = 24 * weights  # A checkpoint beside its replacement.
    if obstacle := check_resources(0, disk, work, advice="choose a smaller model", on_device=memory).obstacle:
        raise UserError(obstacle)
