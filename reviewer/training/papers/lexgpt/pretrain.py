"""Pre-trains a language model, or continues one, from start to finish."""

import hashlib
import math
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import torch
from transformers import AutoModelForCausalLM

from reviewer.errors import UserError
from reviewer.training.common import causal_lm
from reviewer.training.common.loop import device, fast_arithmetic, fit
from reviewer.training.common.progress import TimeEstimator, TrainingProgress
from reviewer.training.common.stages import stage
from reviewer.training.labeller.generative.network import read_config
from reviewer.training.papers.lexgpt.corpus import TokenFile, gather, tokenise
from reviewer.training.papers.lexgpt.distributed import ProcessGroup
from reviewer.training.papers.lexgpt.new_model import new_config, write_vocabulary
from reviewer.training.papers.lexgpt.recipe import PretrainingRecipe
from reviewer.training.papers.lexgpt.result import PretrainingResult, write_result

_OPENING, _CLOSING = 0.03, 0.01  # Shares of the job before and after learning.


@dataclass(frozen=True)
class _Plan:
    key: str  # Names the text, the settings and the base model.
    vocabulary: Path
    steps: int


class Pretraining:
    """One pre-training run, which resumes from checkpoints in `work`. To cancel, raise from `progress`."""

    def __init__(
        self,
        base: Path | None,
        recipe: PretrainingRecipe,
        work: Path,
        team: ProcessGroup,
        progress: Callable[[TrainingProgress], None],
    ) -> None:
        self._base, self._work, self._team, self._progress = base, work, team, progress
        config = read_config(base) if base else new_config(recipe, recipe.vocabulary)
        each, length = (
            math.ceil(recipe.batch / team.size),
            min(recipe.length, causal_lm.context_length(config)),
        )
        self._recipe = replace(recipe, batch=each * team.size, length=length)
        team.once(lambda: causal_lm.check_room(config, each * length, work))

    def run(self, texts: Iterable[str], folder: Path) -> PretrainingResult:
        """Trains the model and saves it in `folder`. Only the leading process reads `texts`."""
        team, recipe = self._team, self._recipe
        with ExitStack() as files:
            plan = team.once(
                lambda: self._prepare(texts, lambda: files.enter_context(self._temporary_file()))
            )
            tokenizer = causal_lm.load_tokenizer(plan.vocabulary)
            torch.manual_seed(recipe.seed)
            if self._base:
                model = causal_lm.prepare_model(causal_lm.load_model(self._base, read_config(self._base)))
            else:
                model = causal_lm.prepare_model(
                    AutoModelForCausalLM.from_config(new_config(recipe, len(tokenizer)))
                )
            before = team.once(lambda: self._perplexity(model, _OPENING))
            self._learn(model, plan)
            after = team.once(lambda: self._perplexity(model, 1 - _CLOSING))

        def save() -> PretrainingResult:
            self._progress(TrainingProgress("Saving", 1 - _CLOSING))
            train_tokens, test_tokens = self._train_tokens, self._test_tokens
            result = PretrainingResult(
                weights=model.num_parameters(),
                documents=train_tokens.documents,
                tokens=train_tokens.count,
                learned=plan.steps * recipe.batch * min(recipe.length, train_tokens.count),
                held_documents=test_tokens.documents,
                tested=min(len(self._test) * recipe.length, test_tokens.count),
                before=before,
                after=after,
            )
            causal_lm.save_model(model, tokenizer, folder)
            write_result(result, recipe, folder)
            return result

        return team.once(save)

    def _temporary_file(self) -> IO[bytes]:
        """Opens a file on the output's disk, as the temporary folder may be small or in memory."""
        return TemporaryFile(dir=self._work)

    def _prepare(self, texts: Iterable[str], new_file: Callable[[], IO[bytes]]) -> _Plan:
        recipe, base = self._recipe, self._base
        if base:
            causal_lm.load_tokenizer(base)  # Any fault shows before the long read.
        self._progress(TrainingProgress("Reading the documents", 0))
        with self._temporary_file() as file:
            corpus = gather(texts, recipe.held_out, file)
            inputs = (
                corpus.digest,
                replace(recipe, tested=PretrainingRecipe.tested),
                base and causal_lm.file_signature(base),
            )
            key = hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]
            if not base:
                self._progress(TrainingProgress("Learning a vocabulary", _OPENING / 3))
            words = base or stage(self._work / key, lambda folder: write_vocabulary(corpus, recipe, folder))
            tokenizer = causal_lm.load_tokenizer(words)
            self._train_tokens, self._test_tokens = (TokenFile(new_file(), len(tokenizer)) for _ in range(2))
            for done in tokenise(corpus, tokenizer, self._train_tokens, self._test_tokens):
                self._progress(TrainingProgress("Preparing the text", _OPENING * (2 + done) / 3))
        self._test = range(
            min(math.ceil(recipe.tested / recipe.length), self._test_tokens.windows(recipe.length))
        )
        windows = recipe.epochs * self._train_tokens.windows(recipe.length)
        return _Plan(key, words, recipe.steps or math.ceil(windows / recipe.batch))

    def _learn(self, model: Any, plan: _Plan) -> None:
        recipe, team, clock = self._recipe, self._team, TimeEstimator()
        # Named by its key, so that a run with a mistyped setting does not overwrite weeks of work.
        path, joined = self._work / f"{plan.key}.safetensors", team.joined(model)
        doing = "Learning, from where it stopped" if path.exists() else "Learning"

        def loss(step: int) -> torch.Tensor:
            turns = range(step * recipe.batch, (step + 1) * recipe.batch)
            ids = team.share(lambda: self._train_tokens.dealt(turns, recipe.length, recipe.seed))
            return joined(input_ids=ids, labels=ids, use_cache=False).loss

        def report_progress(done: float, loss: float) -> None:
            share = _OPENING + done * (1 - _OPENING - _CLOSING)
            self._progress(TrainingProgress(doing, share, clock.seconds_left(share), loss))

        steps = ((step / plan.steps, step) for step in range(plan.steps))
        checkpoint = team.checkpoint(path, plan.key, causal_lm.checkpoint_seconds(model))
        fit(
            [(list(model.parameters()), recipe.rate)],
            steps,
            loss,
            lambda _: None,
            checkpoint,
            report_progress,
            recipe.floor,
        )

    @torch.no_grad()
    def _perplexity(self, model: Any, done: float) -> float:
        total, size = torch.zeros((), dtype=torch.float64), self._recipe.batch // self._team.size
        for start in self._test[::size]:
            self._progress(TrainingProgress("Testing", done))
            rows = self._test_tokens.dealt(self._test[start : start + size], self._recipe.length)
            ids = torch.tensor(rows, device=device())
            with fast_arithmetic():
                total += len(ids) * model(input_ids=ids, labels=ids, use_cache=False).loss.item()
        if not (perplexity := (total / len(self._test)).exp()).isfinite():
            raise UserError("Training became unstable. Lower the learning rate and try again.")
        return round(perplexity.item(), 2)
