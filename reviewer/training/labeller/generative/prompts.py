"""Turns texts into the tokens of `text <|label|>`."""

from pathlib import Path
from typing import Any

from tokenizers import AddedToken
from transformers import AutoTokenizer

from reviewer.errors import UserError
from reviewer.training.data.rows import NO_LABEL, TAG, Task, tidy
from reviewer.training.labeller.networks import plain_tokenizer


class Prompts:
    """Builds prompts. The tag and each label are one new token, so one pass scores every label."""

    def __init__(self, folder: Path, task: Task, labels: list[str]) -> None:
        try:
            self.tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            self.plain, self.opening, _ = plain_tokenizer(self.tokenizer.backend_tokenizer.to_str())
        except Exception as error:  # tokenizers raises nothing narrower.
            raise UserError(
                f"{folder} does not hold a language model's vocabulary that can be read."
            ) from error
        self.names = [*labels, NO_LABEL] if task == "several" else labels
        # With its space and `single_word`, a label is matched after the tag but not in mid-sentence.
        words = [AddedToken(f" {name}", single_word=True, normalized=False) for name in self.names]
        self.knew_tag = TAG in self.tokenizer.get_added_vocab()  # As a taught model's does.
        self.tokenizer.add_tokens([AddedToken(TAG, lstrip=True, normalized=False, special=True)], True)
        self.tokenizer.add_tokens(words)
        self.tag: int = self.tokenizer.convert_tokens_to_ids(TAG)
        self.answers: list[int] = self.tokenizer.convert_tokens_to_ids([word.content for word in words])

    def encode(self, texts: list[str], spaced: bool = False) -> list[list[int]]:
        tidied = [" " * spaced + tidy(text) for text in texts]
        return [piece.ids for piece in self.plain.encode_batch_fast(tidied, add_special_tokens=False)]

    def tagged(self, ids: list[int]) -> list[int]:
        return [*self.opening, *ids, self.tag]
