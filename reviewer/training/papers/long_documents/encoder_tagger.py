"""The published strategies (el Aajati, Lucas and Winkels): an encoder reads what fits of a document."""

import hashlib
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
from transformers.utils import logging

from reviewer.cascade.card import ClauseType, ModelCard, read_card, write_card
from reviewer.cascade.checksums import check_files
from reviewer.cascade.tagger.folder import SURE, Rules, read_rules, write_rules
from reviewer.cascade.tagger.phrases import sentences
from reviewer.errors import UserError
from reviewer.training.common.checkpoints import Checkpoint
from reviewer.training.common.inherited import inherited_examples
from reviewer.training.common.loop import device, fast_arithmetic, fit
from reviewer.training.common.progress import TimeEstimator, TrainingProgress
from reviewer.training.data.survey import Survey
from reviewer.training.labeller.calibration import answers_of
from reviewer.training.papers.long_documents.summaries import summary
from reviewer.training.tagger.recipe import PUBLISHED, TaggerRecipe

logging.disable_progress_bar()
logging.set_verbosity_error()

CHECKPOINT_SECONDS = 60.0
_READING = 0.03  # The share of the job that comes before learning.
_LONGEST_TOKEN = 100  # Characters, which says how much of a text can be needed.
_PER_PASS = 4096  # Tokens. A whole batch of long documents would not fit in memory.


@dataclass(frozen=True)
class EncoderTagger:
    card: ModelCard
    rules: Rules
    tokenizer: Any
    network: Any

    def tokens(self, text: str) -> list[int]:
        """Returns the tokens of a document that the strategy shows the encoder."""
        rules, tokenizer = self.rules, self.tokenizer.backend_tokenizer
        room, summarised = rules.length - 2, "summary" in rules.strategy
        pieces = sentences(text if summarised else text[: room * _LONGEST_TOKEN])
        encoded = tokenizer.encode_batch_fast([f" {each}" for each in pieces], add_special_tokens=False)
        rows = [each.ids for each in encoded]
        if summarised:
            kept = summary(pieces, rows, room, rules.ranking, rules.strategy == "chunked-summary")
        else:
            kept = list(chain.from_iterable(rows))[:room]
        marks = tokenizer.encode("").ids
        return [marks[0], *kept, marks[-1]]

    def logits(self, rows: Sequence[list[int]]) -> torch.Tensor:
        """Returns each row's logits. A Longformer gives the first token global attention by itself."""
        padded = self.tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(device())
        return self.network(input_ids=padded["input_ids"], attention_mask=padded["attention_mask"]).logits

    def chances(self, text: str) -> list[float]:
        with torch.inference_mode(), fast_arithmetic():
            chances = self.logits([self.tokens(text)])[0].float().sigmoid()
        return (chances * bool(text.strip())).tolist()


def _open(folder: Path, **options: Any) -> tuple[Any, Any]:
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder)
        network = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32, **options)
    except Exception as error:  # transformers and safetensors share no narrower class.
        raise UserError(f"{folder} does not hold a model that can tag documents: {error}") from error
    if tokenizer.mask_token_id is None:
        raise UserError(f"{folder} is not an encoder such as BERT or Longformer, which this strategy needs.")
    tokenizer.backend_tokenizer.no_padding()
    tokenizer.backend_tokenizer.no_truncation()
    return tokenizer, network.to(device())


def load_encoder_tagger(folder: Path) -> EncoderTagger:
    card, rules = read_card(folder), read_rules(folder)
    check_files(folder)
    model = EncoderTagger(card, rules, *_open(folder))
    if model.network.config.num_labels != len(card.types):
        raise UserError(f"The model in {folder} is damaged: its files come from different models.")
    return model


def fit_encoder_tagger(
    found: Survey,
    base: Path,
    recipe: TaggerRecipe,
    work: Path,
    folder: Path,
    progress: Callable[[TrainingProgress], None],
) -> None:
    """Trains on every example, as published, and so has no test of its own. The same call resumes."""
    progress(TrainingProgress("Loading the base model", 0))
    tags = sorted(found.counts)
    torch.manual_seed(recipe.seed)
    tokenizer, network = _open(
        base,
        id2label=dict(enumerate(tags)),
        label2id={tag: place for place, tag in enumerate(tags)},
        problem_type="multi_label_classification",
        ignore_mismatched_sizes=True,
    )
    several = found.task == "several"
    trained_on = sorted({row.fingerprint for row in found.rows} | inherited_examples(base))
    sure, length = recipe.sure or SURE * several, _length(recipe, network, base)
    rules = Rules(several, sure, recipe.strategy, recipe.ranking, length)
    types = tuple(ClauseType(tag, "", "sections", 0, {}) for tag in tags)
    model = EncoderTagger(
        ModelCard(uuid.uuid4().hex[:12], recipe.name, "", types, "document-tagger", tuple(trained_on)),
        rules,
        tokenizer,
        network,
    )
    rows: list[list[int]] = []
    for row in found.rows:
        progress(TrainingProgress("Reading the documents", _READING * len(rows) / len(found.rows)))
        rows.append(model.tokens(row.text))
    answers = answers_of(found.rows, tags)
    files = [(file.name, file.stat().st_size, file.stat().st_mtime) for file in sorted(base.glob("*.*"))]
    key = hashlib.sha256(repr((files, replace(recipe, name=""), tags, answers.tolist(), rows)).encode())
    checkpoint = Checkpoint(work / "tagger.safetensors", key.hexdigest(), CHECKPOINT_SECONDS)
    _learn(model, rows, answers, recipe, checkpoint, progress)
    progress(TrainingProgress("Saving", 1))
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    write_rules(rules, folder)
    write_card(model.card, folder)


def _length(recipe: TaggerRecipe, network: Any, base: Path) -> int:
    # RoBERTa and Longformer count positions from just past the padding token's.
    table = getattr(network.base_model.embeddings, "position_embeddings", None)
    unused = 0 if getattr(table, "padding_idx", None) is None else table.padding_idx + 1  # type: ignore[union-attr]
    most = network.config.max_position_embeddings - unused
    if recipe.length > most:
        raise UserError(f"{base} reads at most {most:,} tokens. Lower “length”, or name another base.")
    if recipe.strategy == "long" and not recipe.length and most <= PUBLISHED["first"][1]:
        raise UserError(f"{base} reads only {most} tokens. Long attention needs Longformer or ModernBERT.")
    return recipe.length or min(PUBLISHED[recipe.strategy][1], most)


def _learn(
    model: EncoderTagger,
    rows: list[list[int]],
    answers: np.ndarray,
    recipe: TaggerRecipe,
    checkpoint: Checkpoint,
    progress: Callable[[TrainingProgress], None],
) -> None:
    targets, clock = torch.from_numpy(answers).float().to(device()), TimeEstimator()
    # Starting from how common each tag is spares the first epochs, which a small corpus cannot afford.
    head = [each for each in model.network.modules() if isinstance(each, torch.nn.Linear)][-1]
    head.bias.data.copy_(((targets.sum(0) + 0.5) / (len(rows) + 1)).logit())
    at_once = max(_PER_PASS // model.rules.length, 1)

    def batches() -> Iterator[tuple[float, list[int]]]:
        random = np.random.default_rng(recipe.seed)
        for epoch in range(recipe.epochs):
            order = random.permutation(len(rows)).tolist()
            for start in range(0, len(rows), recipe.batch):
                yield (epoch + start / len(rows)) / recipe.epochs, order[start : start + recipe.batch]

    def part_of(batch: list[int], some: list[int]) -> torch.Tensor:
        logits = model.logits([rows[i] for i in some]).float()
        cost = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets[some])
        return cost * len(some) / len(batch)

    def loss(batch: list[int]) -> torch.Tensor:
        """All but the last part of a batch add their gradients here, and the loop adds the last's."""
        *earlier, last = (batch[start : start + at_once] for start in range(0, len(batch), at_once))
        total = 0.0
        for some in earlier:
            (cost := part_of(batch, some)).backward()
            total += cost.item()
        return total + part_of(batch, last)

    def watch(done: float, smoothed: float) -> None:
        share = _READING + (1 - _READING) * done
        progress(TrainingProgress("Learning", share, clock.seconds_left(share), smoothed))

    model.network.train()
    fit([(list(model.network.parameters()), recipe.rate)], batches(), loss, lambda _: None, checkpoint, watch)
    model.network.eval()
