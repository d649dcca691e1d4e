"""A causal language model, taught to continue `text <|label|>`. It gains tokens, and no layer."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch.nn import functional
from transformers import AutoConfig, GenerationConfig
from transformers.utils import logging

from reviewer.errors import UserError
from reviewer.training.common.causal_lm import load_model
from reviewer.training.common.loop import device, fast_arithmetic
from reviewer.training.data.rows import Task
from reviewer.training.labeller.estimate import read_shape
from reviewer.training.labeller.generative.prompts import Prompts

logging.disable_progress_bar()
logging.set_verbosity_error()

_MARGIN = 15.0  # Logits by which the best label is made to beat every ordinary word.
# Architectures known to be a plain stack of layers, which can be cut short and exported.
_PLAIN = ("llama", "gpt2")


def read_config(folder: Path) -> Any:
    read_shape(folder)  # Refuses what is no causal language model.
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise UserError(
            f"{folder} does not hold a model that can be used without running its code."
        ) from error
    if getattr(config, "activation_function", "") == "gelu_new":
        config.activation_function = "gelu_pytorch_tanh"  # The same function, in one step and not eight.
    return config


class LanguageModel:
    """A causal model, kept in evaluation mode even in training, since dropout is slow on a CPU."""

    def __init__(self, folder: Path, task: Task, labels: list[str], layers: int = 0) -> None:
        """Loads the model, or only its first `layers` layers."""
        config = read_config(folder)
        self.is_plain = config.model_type in _PLAIN
        if layers and self.is_plain:
            config.num_hidden_layers = min(layers, config.num_hidden_layers)
        self.task, self.prompts = task, Prompts(folder, task, labels)
        self.model = load_model(folder, config)
        self.model.to(device()).eval().requires_grad_(False)
        self.body = self.model.base_model
        self.context = getattr(config, "max_position_embeddings", None) or 2048
        if len(self.prompts.tokenizer) > len(self._inputs):
            self.model.resize_token_embeddings(len(self.prompts.tokenizer), mean_resizing=False)
            self.model.requires_grad_(False)
        # Only these rows of the embeddings learn. They are kept apart until the model is saved.
        self.tag = torch.nn.Parameter(self._inputs[self.prompts.tag].clone())
        answers = self._outputs[self.prompts.answers]
        self.answers = torch.nn.Parameter(
            answers[:-1] - answers[-1] if task == "several" else answers.clone()
        )
        self._basis: torch.Tensor | None = None
        self._adapted: Any = None

    @property
    def _inputs(self) -> torch.Tensor:
        return self.model.get_input_embeddings().weight.data

    @property
    def _outputs(self) -> torch.Tensor:
        return self.model.get_output_embeddings().weight.data

    @property
    def layers(self) -> Any:
        return max(
            (module for module in self.body.modules() if isinstance(module, torch.nn.ModuleList)), key=len
        )

    def embed(self, rows: list[list[int]], rounded: bool = False) -> torch.Tensor:
        """Embeds the rows, padded on the right, where a causal model needs no mask."""
        width = max(map(len, rows))
        if rounded:  # The CPU's kernels are compiled afresh for every shape.
            width = min(-(-width // 4) * 4, self.context)
        ids = torch.tensor([row + [0] * (width - len(row)) for row in rows], device=device())
        return torch.where(
            (ids == self.prompts.tag)[..., None], self.tag, self.model.get_input_embeddings()(ids)
        )

    def states(self, rows: list[list[int]]) -> torch.Tensor:
        with fast_arithmetic():
            return self.body(inputs_embeds=self.embed(rows, True), use_cache=False).last_hidden_state.float()

    def tag_states(self, rows: list[list[int]]) -> torch.Tensor:
        tags = range(len(rows)), [len(row) - 1 for row in rows]
        with only_at(self, lambda states: states[tags][:, None]):
            return self.states(rows)[tags]

    def label_rows(self) -> torch.Tensor:
        """Returns what gives `label_logits` from the last state."""
        return (self.answers if self._basis is None else self.answers @ self._basis.T).detach()

    def label_logits(self, rows: list[list[int]]) -> torch.Tensor:
        """Returns the label tokens' logits. Where there may be several, each is relative to "none"."""
        states = self.tag_states(rows)
        with torch.autocast(device().type, enabled=False):
            return (states if self._basis is None else states @ self._basis) @ self.answers.T

    @cached_property
    def _words(self) -> torch.Tensor:
        """Centres the output layer. GPT-2's logits share an offset of about 100, too coarse in bf16."""
        with fast_arithmetic():
            reduced = torch.is_autocast_enabled(device().type)
        return (self._outputs - self._outputs.mean(dim=0)).to(torch.bfloat16 if reduced else torch.float32)

    def word_losses(self, states: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
        padded = functional.pad(states, (0, 0, 0, -len(states) % 16))
        with fast_arithmetic():
            logits = functional.linear(padded, self._words, self.model.get_output_embeddings().bias)
        return functional.cross_entropy(logits[: len(states)].float(), words, reduction="none")

    @torch.no_grad()
    def begin(self, sample: list[list[int]]) -> None:
        """Initialises the tag's embedding from a colon, and each label's from the words of its name."""
        self.tag.copy_(self._inputs[self.prompts.encode([":"])[0]].mean(dim=0))
        self._outputs[self.prompts.tag] = self._outputs[: self.prompts.tag].mean(dim=0)
        if not len(self.answers):
            return
        names = self.prompts.encode([name.lower() for name in self.prompts.names], spaced=True)
        meanings = torch.stack([self._outputs[ids].mean(dim=0) for ids in names[: len(self.answers)]])
        self.answers.copy_(functional.normalize(meanings - meanings.mean(dim=0)) / 2)
        # A few directions of the last state dwarf the rest and say nothing about the text. Labels are learned
        # in a basis that evens them out, which is several times quicker.
        states = self.tag_states(sample)
        sizes = states.square().mean(dim=0).sqrt()
        sizes = sizes.clamp(min=sizes.median())
        shared = functional.normalize((states / sizes).mean(dim=0), dim=0)
        basis = (torch.eye(len(shared), device=device()) - 0.9 * shared.outer(shared)) / sizes[:, None]
        self._basis = basis / (states @ basis).std()

    def learners(self, lora: int, layers: int) -> list[torch.nn.Parameter]:
        """Returns the parameters to train: the top layers, or adapters on them."""
        lower = self.layers[:-layers]
        if lora:
            from peft import LoraConfig, get_peft_model

            with warnings.catch_warnings(action="ignore"):  # It says that it has allowed for GPT-2's layout.
                config = LoraConfig(r=lora, lora_alpha=2 * lora, target_modules="all-linear")
                self._adapted = get_peft_model(self.model, config).eval()
        else:
            self.body.requires_grad_(True)
        for module in (*lower, *(x for x in self.body.modules() if isinstance(x, torch.nn.Embedding))):
            module.requires_grad_(False)
        self.tag.requires_grad_(not lower)  # Its gradient would have to pass down through them.
        return [parameter for parameter in self.body.parameters() if parameter.requires_grad]

    @torch.no_grad()
    def save(self, sample: list[list[int]], folder: Path) -> None:
        """Saves a model whose plain `generate` on `text <|label|>` gives the likeliest label, and stops."""
        if self._adapted is not None:
            self._adapted.merge_and_unload()
        places, head = self.prompts.answers, self.model.get_output_embeddings()
        self._inputs[self.prompts.tag] = self.tag
        if places:
            states = self.tag_states(sample)
            rows = functional.pad(self.label_rows(), (0, 0, 0, len(places) - len(self.answers)))
            # Ordinary words were never in the loss. Adding one vector to every label lifts them all above
            # those, and changes nothing between labels.
            gram = (states @ states.T).double()
            gram += 1e-2 * states.var(dim=0).sum() * torch.eye(len(gram), device=device())
            lift = states.T @ torch.linalg.solve(gram, torch.ones_like(gram[0])).float()  # Gives about 1.
            self._outputs[places] = self._outputs[: self.prompts.tag].mean(dim=0)
            short = head(states).max(dim=1).values + _MARGIN - (states @ rows.T).max(dim=1).values
            lift *= 1.5 * short.max().clamp(min=0)
            self._inputs[places] = self._inputs[: self.prompts.tag].mean(dim=0)
            self._outputs[places] = rows + lift
            if head.bias is not None:
                head.bias[places] = 0
            self.model.generation_config = GenerationConfig(
                eos_token_id=places, pad_token_id=self.prompts.tag
            )
        self.model.save_pretrained(folder)
        self.prompts.tokenizer.save_pretrained(folder)


@contextmanager
def only_at(network: LanguageModel, tags: Callable[[torch.Tensor], torch.Tensor]) -> Iterator[None]:
    """Runs the last feed-forward block only on the states that `tags` picks, as no other is used."""
    if not network.is_plain:
        yield
        return
    with network.layers[-1].mlp.register_forward_pre_hook(lambda _, inputs: (tags(inputs[0]),)):
        yield
