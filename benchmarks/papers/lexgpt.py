"""LexGPT on one core: pre-training, continuing a model, and the paper's classifier beside ours.

OMP_NUM_THREADS=1 python -m benchmarks.papers.lexgpt [--keep FOLDER] [--only STAGE...]

Finished stages are kept in FOLDER and not run again. Times are processor time.
"""

import argparse
import json
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.inputs import DATA
from benchmarks.teaching.labeller import alone, splits
from reviewer.app.models.base_models import fetch_base
from reviewer.app.models.kinds.generative import load as load_labeller
from reviewer.app.models.kinds.generative import teach_labels
from reviewer.app.models.kinds.language_model import pretrain, read_texts
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.labeller.folder import KEYWORD_MODEL
from reviewer.training.labeller.metrics import score
from reviewer.training.labeller.recipe import PUBLISHED, LabellerRecipe
from reviewer.training.papers.lexgpt.classifier_folder import invented_label_share
from reviewer.training.papers.lexgpt.recipe import recipe_of

PLOT = Path(__file__).parents[2] / "docs" / "images" / "lexgpt.png"
EXISTING = "distilbert/distilgpt2"
CONTINUING = {"steps": 64, "tested": 8192, "held_out": 0.1}
USUAL = LabellerRecipe(epochs=3, encoder="")  # The shipped encoder was trained on LEDGAR's rows.
SHORT = replace(USUAL, epochs=1, length=64, batch=8)  # For distilgpt2, which is taught every other row.
PAIRS = (
    ("small", "untrained"),
    ("continued", "distilgpt2"),
    ("small", "small-published"),
    ("distilgpt2", "distilgpt2-published"),
)

Outcome = dict[str, Any]


def language_model(corpus: Path, base: Path | None, keys: dict[str, Any], output: Path) -> Outcome:
    losses: list[float] = []

    def watch(now: TrainingProgress) -> None:
        if now.loss is not None:
            losses.append(round(now.loss, 3))

    texts = read_texts([corpus], print, output)
    return asdict(pretrain(texts, base, output, recipe_of(keys, bool(base)), watch)) | {"losses": losses}


def untrained(like: Path, folder: Path) -> Path:
    """Makes a model of the same architecture and vocabulary, with random weights."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

    torch.manual_seed(0)
    AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(like)).save_pretrained(folder)
    AutoTokenizer.from_pretrained(like).save_pretrained(folder)
    return folder


def classifier(base: Path, settings: LabellerRecipe, every: int, output: Path) -> Outcome:
    taught, tested = splits("ledgar")
    report = teach_labels(taught[::every], base, output, settings, lambda now: None)
    model, given = load_labeller(output), {}
    if settings.method == PUBLISHED:
        given["alone"] = [answer.labels for answer in model.predict(tested)]
    else:
        assert model.reader
        evidence, places = model.reader(tested, lambda done: None), {row: i for i, row in enumerate(tested)}
        model = replace(model, reader=lambda rows, *_: evidence[[places[row] for row in rows]])  # Read once.
        given["alone"] = alone(model, tested, evidence)
        given["blended"] = [answer.labels for answer in model.predict(tested)]
        given["keywords"] = [
            answer.labels for answer in load_labeller(output / KEYWORD_MODEL).predict(tested)
        ]
    shutil.rmtree(output)
    return {
        "taught": report.examples,
        "invented": invented_label_share(model.labels, given["alone"]),
        "given": given,
    }


def stages(keep: Path) -> dict[str, Callable[[Path], Outcome]]:
    """Returns the stages by name. Each is a function of the folder for its model."""
    small, continued, cuad = keep / "from-scratch", keep / "continuing", DATA / "cuad"
    existing = fetch_base(EXISTING, print)
    return {
        "from-scratch": partial(language_model, cuad / "train.json.gz", None, {}),
        "continuing": partial(language_model, cuad / "validation-pdf", existing, CONTINUING),
        "untrained": lambda output: classifier(untrained(small, keep / "random"), USUAL, 1, output),
        "small": partial(classifier, small, USUAL, 1),
        "small-published": partial(classifier, small, LabellerRecipe(method=PUBLISHED, batch=8), 1),
        "distilgpt2": partial(classifier, existing, SHORT, 2),
        "continued": partial(classifier, continued, SHORT, 2),
        "distilgpt2-published": partial(classifier, existing, replace(SHORT, method=PUBLISHED), 2),
    }


def tabulate(done: dict[str, Outcome]) -> None:
    tested = splits("ledgar")[1]
    right = {}
    for name, outcome in done.items():
        print(name, {key: value for key, value in outcome.items() if key not in ("losses", "given")})
        for part, answers in outcome.get("given", {}).items():
            given = list(map(tuple, answers))
            right[name, part] = np.array(
                [row.labels == x for row, x in zip(tested, given, strict=True)], float
            )
            result = score("micro_f1", "one", tested, given)
            print(f"  {part:9} {result.value:.3f} ({result.low:.3f} to {result.high:.3f})")
    draws = np.random.default_rng(0).integers(len(tested), size=(2000, len(tested)))
    print(f"Differences in accuracy on the same {len(tested)} rows, with a paired bootstrap's 95% interval:")
    for one, other in PAIRS:
        for part in ("alone", "blended"):
            if (one, part) in right and (other, part) in right:
                gain = right[one, part] - right[other, part]
                low, high = np.quantile(gain[draws].mean(axis=1), [0.025, 0.975])
                print(f"  {one} over {other}, {part}: {gain.mean():+.3f} ({low:+.3f} to {high:+.3f})")


def plot(done: dict[str, Outcome]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.2), layout="constrained")
    titles = {"from-scratch": "A small GPT-J from scratch", "continuing": "distilgpt2, continued"}
    for axes, (name, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        run = done[name]
        end, ends = run["learned"] / 1000, (run["before"], run["after"])
        axes.plot(np.linspace(0, end, len(run["losses"])), run["losses"], label="Training text, smoothed")
        axes.plot([0, end], np.log(ends), "o", label="Held-out contracts")
        axes.set(xlabel="Thousands of tokens learned", ylabel="Loss")
        axes.set_title(f"{title}: perplexity {ends[0]:,.0f} to {ends[1]:,.0f}", fontsize=10)
        axes.legend(frameon=False)
    figure.savefig(PLOT, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, default=Path(tempfile.gettempdir(), "reviewer-lexgpt"))
    parser.add_argument("--only", nargs="*", metavar="STAGE")
    options, done = parser.parse_args(), {}
    options.keep.mkdir(parents=True, exist_ok=True)
    for name, run in stages(options.keep).items():
        kept = options.keep / f"{name}.json"
        if not kept.exists() and (options.only is None or name in options.only):
            print(f"Running {name}", flush=True)
            start = time.process_time()
            outcome = run(options.keep / name)
            kept.write_text(json.dumps(outcome | {"seconds": round(time.process_time() - start)}))
        if kept.exists():
            done[name] = json.loads(kept.read_text())
    tabulate(done)
    if {"from-scratch", "continuing"} <= done.keys():
        plot(done)


if __name__ == "__main__":
    main()
