"""Reads ContractNLI's training NDAs as passages, each marked with the answers that it is evidence for."""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviewer.answers.nda.cues import QUESTION_IDS
from reviewer.answers.nda.model import VALUES
from reviewer.answers.nda.passages import NdaPassage, cut_passages
from reviewer.answers.phrases.flat_text import FlatText


@dataclass(frozen=True)
class Example:
    passages: Sequence[NdaPassage]
    evidence: NDArray[np.bool_]  # Passage, question, and yes or no.
    answers: tuple[int, ...]  # For each question, its place in VALUES.
    whole: bool  # If not, only its evidence is known.
    exact: bool  # If not, the text was rebuilt from an altered copy, and must not be scored.


def read_examples(folder: Path) -> list[Example]:
    """Returns an example for each NDA in train-evidence.jsonl.gz, with its text from train-texts.jsonl.gz."""
    texts = {row["document"]: row for row in _rows(folder / "train-texts.jsonl.gz")}
    labels: defaultdict[int, dict[str, Any]] = defaultdict(dict)
    for row in _rows(folder / "train-evidence.jsonl.gz"):
        labels[row["document"]][row["question"]] = row
    examples = [_example(texts.get(number), answers) for number, answers in labels.items()]
    counts = Counter(word for each in examples for passage in each.passages for word in passage.words)
    return [each if each.exact else _with_words_joined(each, counts) for each in examples]


def _rows(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _example(source: dict[str, Any] | None, labels: dict[str, Any]) -> Example:
    text = source["text"] if source else ""
    spans = {id: list(source["answers"][id]["spans"]) if source else [] for id in QUESTION_IDS}
    added: dict[str, tuple[int, int]] = {}
    for id in QUESTION_IDS:
        if not spans[id]:  # The text lacks this evidence, so it is put at the end.
            for line in labels[id]["evidence"].splitlines():
                if line not in added:
                    added[line] = len(text) + 1, len(text) + 1 + len(line)
                    text += f"\n{line}"
                spans[id].append(added[line])
    flat = FlatText(text)
    passages = cut_passages(flat)
    starts, ends = np.array([flat.original(each.start, each.end) for each in passages]).reshape(-1, 2).T
    answers = tuple(VALUES.index(labels[id]["value"]) for id in QUESTION_IDS)
    evidence = np.zeros((len(passages), len(QUESTION_IDS), 2), bool)
    for number, id in enumerate(QUESTION_IDS):
        for start, end in spans[id]:
            shared = np.minimum(ends, end) - np.maximum(starts, start)
            evidence[:, number, answers[number]] |= shared > np.minimum(ends - starts, end - start) / 2
    return Example(passages, evidence, answers, source is not None, bool(source and source["exact"]))


def _with_words_joined(example: Example, counts: Counter[str]) -> Example:
    """Returns the example with words that its copy split, such as "confide ntial", made whole."""

    def joined(words: Iterable[str]) -> tuple[str, ...]:
        mended: list[str] = []
        for word in words:
            if mended and counts[mended[-1] + word] > 2 * min(counts[mended[-1]], counts[word]):
                mended[-1] += word
            else:
                mended.append(word)
        return tuple(mended)

    passages = [replace(x, words=joined(x.words), lead_in=joined(x.lead_in)) for x in example.passages]
    return replace(example, passages=passages)
