"""Runs the whole network over unlabelled contracts, and keeps what the probe learns from."""

import gzip
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import onnx

from reviewer.cascade.chunks import split_into_chunks
from reviewer.cascade.fast_scorer import FastInputs, chunk_features, fast_inputs
from reviewer.cascade.keywords import KeywordFilter, choose
from reviewer.cascade.model import Model
from reviewer.cascade.scorer import new_session
from reviewer.cascade.tokens import Floats, Ints, pack, tokenise
from reviewer.documents.document import Document
from reviewer.documents.structure.sections import find_sections
from reviewer.training.data.marked_contracts import read_examples

_LONGEST = 120_000  # Characters of one contract.


@dataclass(frozen=True)
class ProbeSource:
    """Some contracts to take windows from."""

    file: str  # CUAD's JSON, or gzipped JSON Lines with a `text` in each.
    kind: str | None  # Only the rows of this `kind`.
    windows: int
    each: int  # The most from one contract.


@dataclass(frozen=True)
class ProbeExamples:
    """A row for each chunk of each window."""

    contracts: Ints  # Its contract's number within the source.
    features: Floats
    states: Floats  # Its mean embedding.
    logits: Floats  # The network's, as in `Evidence.deep`, and then the highest of any token for a phrase.
    tokens: Ints


def collect_examples(model: Model, scorer: Path, data: Path, source: ProbeSource) -> ProbeExamples:
    network = onnx.load(scorer)
    embedded = next(node.output[0] for node in network.graph.node if node.op_type == "LayerNormalization")
    network.graph.output.append(onnx.ValueInfoProto(name=embedded))
    session = new_session(network.SerializeToString())
    by_word = np.flatnonzero([kind.grain == "words" for kind in model.card.types])
    rows = []
    for contract, window in islice(_windows(model, data, source), source.windows):
        logits, states = (each[0] for each in session.run(["logits", embedded], {"ids": window.ids[None]}))
        tokens = window.owned.sum(axis=1)
        means = window.owned / tokens[:, None]
        phrase = np.where(window.owned, logits[:, by_word].max(axis=1), -np.inf).max(axis=1)
        rows.append(
            (
                np.full(len(tokens), contract),
                window.features,
                (means @ states).astype(np.float16),
                np.c_[means @ logits[:, : len(model.card.types) + 1], phrase],
                tokens.astype(np.int64),
            )
        )
    return ProbeExamples(*map(np.concatenate, zip(*rows, strict=True)))


def _windows(model: Model, data: Path, source: ProbeSource) -> Iterator[tuple[int, FastInputs]]:
    assert isinstance(model.filter, KeywordFilter)
    by_section = np.array([kind.grain == "sections" for kind in model.card.types])
    texts, chance = _texts(data / source.file, source.kind), random.Random(0)
    for number, words in enumerate(chance.sample(texts, len(texts))):
        document = Document("txt", words[:_LONGEST], find_sections(words[:_LONGEST]))
        text = tokenise(split_into_chunks(document), model.tokenizer)
        keyword = model.filter.score(text)
        features = chunk_features(text, keyword)
        chosen = choose(text, keyword, by_section, model.settings.gate)
        windows = list(pack(text, chosen, model.settings.window))
        for window in chance.sample(windows, min(source.each, len(windows))):
            yield number, fast_inputs(text, features, np.zeros(len(text.chunks), bool), window)


def _texts(path: Path, kind: str | None) -> list[str]:
    if ".jsonl" not in path.name:
        return [each.document.text for each in read_examples(path)]
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [row["text"] for row in map(json.loads, file) if kind in (None, row.get("kind"))]
