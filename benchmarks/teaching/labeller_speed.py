"""Times teaching beside a plain transformers Trainer, on the same model and rows, to the same score.

python -m benchmarks.teaching.labeller_speed [--base NAME] [--cpu-time]

The Trainer is given every advantage that needs no code of its own: the same label tokens, started from their
names, loss on the label alone, and the same learning rate, batch size, length and arithmetic. Both are scored
on the language model alone, and the time spent scoring is not counted.
"""

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from benchmarks.teaching.labeller import splits
from reviewer.app.models.base_models import fetch_base
from reviewer.training.common.loop import device, fast_arithmetic, fit
from reviewer.training.data.rows import LabelledText
from reviewer.training.labeller.calibration import answers_of
from reviewer.training.labeller.generative.label_scorer import label_scorer
from reviewer.training.labeller.generative.learning import LanguageModelTrainer
from reviewer.training.labeller.generative.network import LanguageModel
from reviewer.training.labeller.generative.prompts import Prompts
from reviewer.training.labeller.generative.schedule import with_shares
from reviewer.training.labeller.recipe import LabellerRecipe

LABELS, TAUGHT = 30, 320  # LEDGAR's commonest labels, and how many of their rows.
EPOCHS, TRAINER_EPOCHS = 3, 4
SETTINGS = LabellerRecipe(layers=6, rate=3e-4)


def ours(
    base: Path, labels: list[str], taught: list[LabelledText], tested: list[LabelledText], now: Callable
) -> tuple:
    network = LanguageModel(base, "one", labels)
    start = now()
    course = LanguageModelTrainer(network, taught, answers_of(taught, labels), SETTINGS, EPOCHS)
    batches, _ = course.schedule.plan(np.zeros(0, int), np.zeros(len(taught)))
    fit(course.groups(1), with_shares(batches), course.loss, lambda done: None)
    seconds = now() - start
    given = label_scorer(network, SETTINGS.length)([row.text for row in tested], lambda done: None).argmax(
        axis=1
    )
    return seconds, np.mean([(labels[i],) == row.labels for i, row in zip(given, tested, strict=True)])


def plain(
    base: Path,
    labels: list[str],
    taught: list[LabelledText],
    tested: list[LabelledText],
    now: Callable,
    aim: float,
) -> list[tuple]:
    prompts, model = (
        Prompts(base, "one", labels),
        transformers.AutoModelForCausalLM.from_pretrained(base).float(),
    )
    model.resize_token_embeddings(len(prompts.tokenizer), mean_resizing=False)
    embeddings = model.get_input_embeddings().weight.data
    for token, words in zip(
        [prompts.tag, *prompts.answers], prompts.encode([":", *labels], True), strict=True
    ):
        embeddings[token] = embeddings[words].mean(dim=0)

    def example(row: LabelledText) -> dict:
        prompt = prompts.tagged(prompts.encode([row.text])[0][: SETTINGS.length - 2])
        answer = prompts.answers[labels.index(row.labels[0])]
        return {"input_ids": [*prompt, answer], "labels": [-100] * len(prompt) + [answer]}

    results, scoring = [], 0.0

    class Scorer(transformers.TrainerCallback):
        @torch.no_grad()
        def on_epoch_end(self, _arguments: object, _state: object, control: Any, **_: object) -> None:
            nonlocal scoring
            paused, right = now(), 0
            model.eval()
            for ids in (example(row)["input_ids"] for row in tested):
                with fast_arithmetic():
                    state = model.base_model(torch.tensor([ids[:-1]], device=device())).last_hidden_state[
                        0, -1
                    ]
                right += (
                    prompts.answers[(model.lm_head.weight[prompts.answers] @ state.float()).argmax()]
                    == ids[-1]
                )
            results.append((paused - start - scoring, right / len(tested)))
            print(f"  Trainer after {len(results)}: {results[-1][0]:.0f} s, {results[-1][1]:.3f}", flush=True)
            scoring += now() - paused
            control.should_training_stop = results[-1][1] >= aim

    with fast_arithmetic():
        bf16 = torch.is_autocast_enabled(device().type)
    prompts.tokenizer.pad_token = prompts.tokenizer.eos_token
    with tempfile.TemporaryDirectory() as scratch:
        arguments = transformers.TrainingArguments(
            scratch,
            per_device_train_batch_size=SETTINGS.batch,
            num_train_epochs=TRAINER_EPOCHS,
            learning_rate=SETTINGS.rate,
            bf16=bf16,
            use_cpu=device().type == "cpu",
            save_strategy="no",
            disable_tqdm=True,
        )
        collator = transformers.DataCollatorForSeq2Seq(prompts.tokenizer)
        start = now()
        transformers.Trainer(
            model, arguments, collator, list(map(example, taught)), callbacks=[Scorer()]
        ).train()
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", default="distilbert/distilgpt2")
    parser.add_argument("--cpu-time", action="store_true")
    options = parser.parse_args()
    now = time.process_time if options.cpu_time else time.perf_counter
    taught, tested = splits("ledgar")
    labels = sorted(label for label, _ in Counter(row.labels[0] for row in taught).most_common(LABELS))
    taught, tested = ([row for row in rows if row.labels[0] in labels] for rows in (taught, tested))
    taught = [taught[i] for i in np.random.default_rng(0).permutation(len(taught))[:TAUGHT]]
    job = (fetch_base(options.base, print), labels, taught, tested, now)
    seconds, accuracy = ours(*job)
    print(f"Reviewer: {seconds:.0f} s to {accuracy:.3f} on {len(tested)} rows", flush=True)
    results = plain(*job, accuracy)
    spent, score = results[-1]
    outcome = "reached that in" if score >= accuracy else "was still short of that after"
    print(f"The Trainer {outcome} {spent / seconds:.1f} times as long.")


if __name__ == "__main__":
    main()
