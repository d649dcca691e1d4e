"""The transformer: any encoder, with one output for each clause type at every token."""

from collections.abc import Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from reviewer.errors import UserError
from reviewer.training.finder.recipe import EncoderRecipe

logging.disable_progress_bar()
logging.set_verbosity_error()

_LAYER_DECAY = 0.5  # The lowest layer learns at this share of the highest one's rate.


def load_tokenizer(base: Path) -> tuple[Tokenizer, int]:
    """Returns an encoder's tokenizer and its mask token."""
    try:
        wrapped = AutoTokenizer.from_pretrained(base)
    except (OSError, ValueError) as error:
        raise UserError(f"{base} does not hold a model that can be taught.") from error
    if wrapped.mask_token_id is None:
        raise UserError(f"{base} is not an encoder such as BERT, which a clause finder needs.")
    tokenizer = wrapped.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer, wrapped.mask_token_id


class ClauseEncoder(torch.nn.Module):
    def __init__(self, base: Path, outputs: int) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(base, dtype=torch.float32)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, outputs)
        torch.nn.init.constant_(self.head.bias, -5.0)  # Nearly all text is no clause.

    def states(self, ids: torch.Tensor, present: torch.Tensor | None = None) -> torch.Tensor:
        return self.encoder(input_ids=ids, attention_mask=present).last_hidden_state

    def forward(self, ids: torch.Tensor, present: torch.Tensor | None = None) -> torch.Tensor:
        return self.head(self.states(ids, present))

    def freeze_lowest_third(self) -> None:
        ordered = list(self.encoder.parameters())
        for parameter in ordered[: len(ordered) // 3]:
            parameter.requires_grad_(False)

    def become_mean_of(self, others: "Sequence[ClauseEncoder]") -> None:
        """Takes the mean weights of networks that were trained from one start."""
        weights = [other.state_dict() for other in others]
        self.load_state_dict(
            {name: sum(each[name] for each in weights) / len(weights) for name in weights[0]}
        )

    def rates(self, settings: EncoderRecipe) -> list[tuple[list[torch.nn.Parameter], float]]:
        """Returns parameter groups and their rates: lowest for the lower layers, highest for the head."""
        ordered = list(self.encoder.parameters())
        middle = len(ordered) // 2
        return [
            ([each for each in ordered[:middle] if each.requires_grad], settings.rate * _LAYER_DECAY),
            (ordered[middle:], settings.rate),
            (list(self.head.parameters()), max(settings.rate, settings.head_rate)),
        ]


def translation(source: Path, target: Path) -> torch.Tensor:
    """Returns, for each token id of one encoder, the id of the same token in another."""
    ours = AutoTokenizer.from_pretrained(source)
    if source == target:
        return torch.arange(len(ours))
    theirs = AutoTokenizer.from_pretrained(target)
    known, unknown = theirs.get_vocab(), theirs.unk_token_id
    if len(known.keys() & ours.get_vocab().keys()) < 0.95 * len(ours):
        raise UserError("The teacher must have the same vocabulary as the base model.")
    table = torch.tensor([known.get(t, unknown) for t in ours.convert_ids_to_tokens(range(len(ours)))])
    for role in ("cls", "sep", "mask", "pad"):
        table[getattr(ours, f"{role}_token_id")] = getattr(theirs, f"{role}_token_id")
    return table
