"""Reads texts with a generative labeller's networks, from the copies that run without PyTorch."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reviewer.training.data.rows import TAG, LabelledText, Task
from reviewer.training.labeller.folder import LANGUAGE_NETWORK, TEACHER_NETWORK, TEACHER_TOKENIZER
from reviewer.training.labeller.networks import (
    Map,
    Network,
    OnnxNetwork,
    Progress,
    TextWindows,
    part_of,
    plain_tokenizer,
)

TEACHER_LENGTH = 128  # Tokens read at once.
_LANGUAGE_SHARE = 0.85  # Of the time, where there is a teacher too.


@dataclass(frozen=True)
class WindowReader:
    windows: TextWindows
    network: Network

    def __call__(self, texts: Sequence[str], progress: Progress, each: Map = map) -> np.ndarray:
        return self.windows.read(self.network, texts, progress, each)


@dataclass(frozen=True)
class GenerativeReader:
    """Gives the language model's logit for each text and label, and then any encoder's features."""

    language: WindowReader
    encoder: Callable[[Sequence[str], Progress, Map], np.ndarray] | None = None

    def __call__(self, rows: Sequence[LabelledText], progress: Progress, each: Map = map) -> np.ndarray:
        texts, share = [row.text for row in rows], _LANGUAGE_SHARE if self.encoder else 1
        found = [self.language(texts, part_of(progress, 0, share), each)]
        if self.encoder:
            found.append(self.encoder(texts, part_of(progress, share, 1 - share), each))
        return np.dstack(found)


def read_language_network(folder: Path, task: Task, length: int) -> WindowReader:
    described = (folder / "tokenizer.json").read_text(encoding="utf-8")
    tokenizer, opening, _ = plain_tokenizer(described)
    tag = [token["id"] for token in json.loads(described)["added_tokens"] if token["content"] == TAG]
    return WindowReader(
        TextWindows(tokenizer, opening, tag, length, task), OnnxNetwork(folder / LANGUAGE_NETWORK)
    )


def read_teacher_network(folder: Path, task: Task) -> WindowReader | None:
    if not (folder / TEACHER_NETWORK).exists():
        return None
    described = (folder / TEACHER_TOKENIZER).read_text(encoding="utf-8")
    windows = TextWindows(*plain_tokenizer(described), TEACHER_LENGTH, task)
    return WindowReader(windows, OnnxNetwork(folder / TEACHER_NETWORK))
