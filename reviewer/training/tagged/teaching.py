"""One pass over `text <|label|> label`, with the loss on every token, and no new token."""

import hashlib
import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from reviewer.cascade.card import Card, ClauseType, write_card
from reviewer.errors import UserError
from reviewer.training.checkpoints import Checkpoint
from reviewer.training.generative.network import read_config
from reviewer.training.inherited import inherited_examples
from reviewer.training.labels.folds import deal_folds
from reviewer.training.labels.report import Report, write_report
from reviewer.training.labels.rows import NO_LABEL, TAG
from reviewer.training.labels.scoring import METRICS, confusions, per_label, score
from reviewer.training.labels.settings import Settings
from reviewer.training.labels.survey import Survey
from reviewer.training.labels.trial import FOLDS
from reviewer.training.loop import device, fit
from reviewer.training.pretraining import causal
from reviewer.training.pretraining.corpus import plain_ids
from reviewer.training.progress import Clock, Progress
from reviewer.training.tagged.folder import Taught, invented, write_taught
from reviewer.training.tagged.writer import Writer, load_generator

_RATE = 3e-4
_SPARE = 4  # Tokens that it may write beyond the longest answer taught.
_PADDING = -100  # Left out of the loss.


@dataclass(frozen=True)
class _Told(Report):
    invented: float = 0

    @property
    def summary(self) -> list[str]:
        return [*super().summary, f"In {self.invented:.0%} of its answers it invented a label."]


def teach(
    found: Survey,
    base: Path,
    settings: Settings,
    earlier: object,
    work: Path,
    folder: Path,
    progress: Callable[[Progress], None],
) -> Report:
    """As the default method's `teach`. A sixth of the examples comes last, and is tested on first."""
    if found.task == "choice":
        raise UserError("The published method does not pick among choices. Leave “method” out of the recipe.")
    progress(Progress("Loading the base model", 0))
    causal.check_room(read_config(base), settings.batch * settings.length, work)
    rows, labels, (model, tokenizer) = found.rows, sorted(found.counts), load_generator(base)
    words = [" " + f" {TAG} ".join(row.labels or (NO_LABEL,)) for row in rows]
    answers = [[*ids, tokenizer.eos_token_id] for ids in plain_ids(tokenizer, words)]
    seen = sorted({row.fingerprint for row in rows} | inherited_examples(base))
    taught = Taught(found.task, labels, seen, settings.length, max(map(len, answers)) + _SPARE)
    writer = Writer(model, tokenizer, taught)
    texts = [prompt + answer for prompt, answer in zip(writer.prompts(rows), answers, strict=True)]

    folds, by_document = deal_folds(rows, FOLDS, settings.seed)
    first, last = (_deal(np.flatnonzero(side), settings) for side in (folds > 0, folds == 0))
    steps = [(step / len(first + last), batch) for step, batch in enumerate(first + last)]
    lesson = (causal.files_of(base), replace(settings, name=""), texts, steps)
    key, clock = hashlib.sha256(repr(lesson).encode()).hexdigest(), Clock()

    def loss(batch: list[int]) -> torch.Tensor:
        ids = pad_sequence([torch.tensor(texts[i], device=device()) for i in batch], True, _PADDING)
        return model(input_ids=ids.clamp(min=0), labels=ids, use_cache=False).loss

    def tell(done: float, loss: float) -> None:
        progress(Progress("Learning", done, clock.seconds_left(done), loss))

    def learn(part: int, some: list[tuple[float, list[int]]]) -> None:
        checkpoint = Checkpoint(work / f"part-{part}.safetensors", key, causal.checkpoint_seconds(model))
        fit(
            [(list(model.parameters()), settings.rate or _RATE)], some, loss, lambda _: None, checkpoint, tell
        )

    learn(0, steps[: len(first)])
    met = {rows[i].fingerprint for i in np.flatnonzero(folds)}
    held = [rows[i] for i in np.flatnonzero(folds == 0)]
    tested = [row for row in held if row.fingerprint not in met] or held
    testing = Progress("Testing", len(first) / len(steps))
    given = [prediction.labels for prediction in writer.predict(tested, lambda _: progress(testing))]
    learn(1, steps[len(first) :])

    progress(Progress("Saving", 1))
    report = Report(
        task=found.task,
        base="",
        examples=len(rows),
        counts=found.counts,
        tested=len(tested),
        documents=len({row.document for row in tested if row.document}) if by_document else 0,
        metric=METRICS[found.task],
        scores={"model": score(METRICS[found.task], found.task, tested, given)},
        per_label=per_label(found.task, tested, given),
        confusions=confusions(tested, given),
    )
    causal.save_model(model, tokenizer, folder)
    write_report(report, folder)
    write_taught(taught, folder)
    types = tuple(ClauseType(label, "", "sections", 0, {}) for label in labels)
    write_card(Card(uuid.uuid4().hex[:12], settings.name, "nothing", types), folder)
    return _Told(**vars(report), invented=invented(labels, given))


def _deal(examples: np.ndarray, settings: Settings) -> list[list[int]]:
    random = np.random.default_rng(settings.seed)
    order = [i for _ in range(settings.epochs or 1) for i in random.permutation(examples).tolist()]
    return [order[start : start + settings.batch] for start in range(0, len(order), settings.batch)]
