"""The cascade of Li, Guha and Nyarko beside the shipped model. It learns from cuad/train, and is scored on
cuad/validation.

    python -m benchmarks.papers.cascade [--full] [--plot FILE.png] [--cache FOLDER]

It takes about 25 minutes of one core, and a few seconds once its stages are in the cache.
"""

import argparse
import hashlib
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.papers.cascade_runs import Setup, arm, filtering, shipped_filter, shipped_findings
from reviewer.app.models.kinds.clause_finder import PUBLISHED_BASE
from reviewer.cascade.candidates import probability
from reviewer.cascade.card import read_card
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.finder.recipe import EncoderRecipe, PublishedRecipe

# Per cent, at p* = 0.3. F1 and AUROC are with the filter and without it.
PUBLISHED = {
    "Audit Rights": {"recall": 97.0, "passed": 20.2, "f1": (79.2, 79.0), "auroc": (97.3, 92.4), "time": 17},
    "License Grant": {"recall": 94.8, "passed": 31.8, "f1": (79.4, 77.3), "auroc": (95.1, 95.1), "time": 29},
    "Cap On Liability": {
        "recall": 96.6,
        "passed": 45.9,
        "f1": (77.3, 76.2),
        "auroc": (95.3, 94.3),
        "time": 46,
    },
}
GATE, SWEEP, DRAWS = 0.3, np.arange(1, 10) / 10, 1000
SMALL = (
    "sentence-transformers/all-MiniLM-L6-v2",
    PublishedRecipe(
        course=EncoderRecipe(epochs=1, rate=1e-4, head_rate=1e-3, batch=4), most_windows=800, dropout=False
    ),
    1200,
)


def with_interval(measure, contract, form=".1f"):
    """`measure` is given a weight for each row. The 95% interval comes from resampling contracts."""
    count = contract.max() + 1
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), DRAWS)
    low, high = np.percentile([measure(times[contract]) for times in draws], (2.5, 97.5))
    return f"{measure(np.ones(len(contract))):{form}} ({low:{form}} to {high:{form}})"


def share(part, whole, weights):
    return 100 * (weights @ part) / (weights @ whole)


def f1(said, positive, weights):
    return share(2 * (said & positive), said.astype(int) + positive, weights)


def auroc(chance, positive, weights):
    return 100 * roc_auc_score(positive, chance, sample_weight=weights)


def table(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|")


def swept(found):
    passed = found["chance"] > SWEEP[:, None]
    return 100 * passed[:, found["positive"]].mean(axis=1), 100 * passed.mean(axis=1)


def filter_tables(filters):
    table("Filter recall / share passed", "p*", *filters)
    for gate, *cells in zip(SWEEP, *(np.c_[swept(found)] for found in filters.values()), strict=True):
        row(gate, *(f"{recall:.1f} / {passed:.1f}" for recall, passed in cells))
    table("At 0.3", "Clause", "Stride", "Windows (positive)", "Recall", "Published", "Passed", "Published")
    for clause, found in filters.items():
        positive, passed, contract = found["positive"], found["chance"] > GATE, found["contract"]
        row(
            clause,
            found["stride"],
            f"{len(positive):,} ({positive.sum()})",
            with_interval(partial(share, passed & positive, positive), contract),
            PUBLISHED[clause]["recall"],
            with_interval(partial(share, passed, np.ones(len(passed))), contract),
            PUBLISHED[clause]["passed"],
        )


def on_sample(measure, said, found, scored):
    """Scores the sample, weighted so that positives are as rare as they are among all windows."""
    positive = found["positive"]
    stands_for = 1 / np.where(positive, scored[positive].mean(), scored[~positive].mean())[scored]
    return lambda weights: measure(said[scored], positive[scored], weights[scored] * stands_for)


def pipeline_tables(setup, filters):
    table(
        "The pipeline", "Clause", "Filter", "F1", "Published", "AUROC", "Published", "Training", "Inference"
    )
    for clause, found in filters.items():
        for place, gate in enumerate((GATE, 0)):
            run = arm(setup, clause, gate)
            chance = probability(run["logits"])
            row(
                clause,
                gate or "None",
                with_interval(on_sample(f1, chance > 0.5, found, run["scored"]), found["contract"]),
                PUBLISHED[clause]["f1"][place],
                with_interval(on_sample(auroc, chance, found, run["scored"]), found["contract"]),
                PUBLISHED[clause]["auroc"][place],
                f"{run['training']:.0f} s",
                f"{run['inference']:.0f} s",
            )
    columns = ("F1 gained", "Training time", "Windows taught, unsampled", "Published time", "Inference time")
    table("With the filter, against none", "Clause", *columns, "Fitting the filter")
    for clause, found in filters.items():
        behind, alone = arm(setup, clause, GATE), arm(setup, clause, 0)
        both = [on_sample(f1, run["logits"] > 0, found, run["scored"]) for run in (behind, alone)]
        row(
            clause,
            with_interval(lambda w, both=both: both[0](w) - both[1](w), found["contract"], "+.1f"),
            f"{behind['training'] / alone['training']:.0%}",
            f"{np.mean(found['taught_positive'] | (found['taught_chance'] > GATE)):.0%}",
            f"{PUBLISHED[clause]['time']}%",
            f"{behind['inference'] / alone['inference']:.0%}",
            f"{found['seconds']:.0f} s",
        )


def shipped_tables(setup, filters, model_id):
    others = ("Best finding over 0.5", "Slider 70", "Slider 80", "Slider 90")
    table("The shipped model", "Clause", "F1", "Published", "On the sample", "AUROC", *others)
    for clause, found in filters.items():
        ours, positive = shipped_findings(setup, clause, model_id), found["positive"]
        rules = [ours["best"] > 0.5, *(ours["level"] <= setting for setting in (70, 80, 90))]
        everything = np.ones(len(positive))
        row(
            clause,
            with_interval(partial(f1, ours["any"] > 0.5, positive), found["contract"]),
            PUBLISHED[clause]["f1"][0],
            f"{on_sample(f1, ours['any'] > 0.5, found, arm(setup, clause, 0)['scored'])(everything):.1f}",
            with_interval(partial(auroc, ours["any"], positive), found["contract"]),
            *(f"{f1(said, positive, everything):.1f}" for said in rules),
        )


def token_table(setup, filters, model_id):
    """Compares the filters. The shipped one must match the reproduction's and the paper's recall."""
    columns = (
        "Filter",
        "Recall",
        "Tokens",
        "% of the cascade's",
        "% at the published share",
        "% without repeats",
    )
    table("Tokens sent to the transformer", "Clause", *columns)
    for clause, found in filters.items():
        passed, contract, spans = found["chance"] > GATE, found["contract"], found["spans"]
        sizes = np.diff(spans)[:, 0] + 2
        sent, recall = np.bincount(contract, sizes * passed), passed[found["positive"]].mean()
        contracts = np.arange(len(sent))
        distinct = sum(
            len({t for a, b in spans[passed & (contract == c)] for t in range(a, b)}) for c in contracts
        )
        row(clause, "Cascade", f"{100 * recall:.1f}", f"{sent.sum():,.0f}", "", "", "")
        matched = round(max(recall, PUBLISHED[clause]["recall"] / 100) - 5e-5, 4)
        for name, counts in shipped_filter(setup, clause, matched, model_id).items():
            kept, tokens = counts.T
            row(
                "",
                name.capitalize(),
                f"{100 * kept.sum() / found['positive'].sum():.1f}",
                f"{tokens.sum():,}",
                with_interval(partial(share, tokens, sent), contracts, ".0f"),
                f"{1e4 * tokens.sum() / sizes.sum() / PUBLISHED[clause]['passed']:.0f}",
                f"{100 * tokens.sum() / distinct:.0f}",
            )


def plot(filters, path):
    from matplotlib.figure import Figure

    figure = Figure((9, 3.4), layout="constrained")
    for axes, (clause, found) in zip(figure.subplots(1, 3, sharey=True), filters.items(), strict=True):
        for values, name, mark in zip(swept(found), ("recall", "passed"), "os", strict=True):
            [line] = axes.plot(SWEEP, values, marker=mark, markersize=4, label=f"Filter {name}")
            style = {"color": line.get_color(), "markersize": 11, "fillstyle": "none"}
            axes.plot(GATE, PUBLISHED[clause][name], mark, label="Published", **style)
        axes.set(title=clause, xlabel="Threshold p*", xticks=SWEEP[::2], ylim=(0, 104))
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("Per cent of windows")
    labels = ("Positive windows kept", "Published", "All windows passed", "Published")
    figure.legend(figure.axes[0].lines, labels, loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="RoBERTa-base on every window; needs a GPU")
    parser.add_argument("--plot", type=Path, help="where to save the plot of the sweep")
    parser.add_argument(
        "--cache", type=Path, default=Path(tempfile.gettempdir(), "reviewer-published-cascade")
    )
    options = parser.parse_args()
    size = (PUBLISHED_BASE, PublishedRecipe(), 0) if options.full else SMALL
    base, recipe, scored = size
    course = recipe.course
    key = (base, scored, recipe.most_windows, recipe.dropout, course.epochs, course.rate, course.batch)
    setup = Setup(*size, options.cache / hashlib.sha256(repr(key).encode()).hexdigest()[:12])
    filters, model_id = {clause: filtering(setup, clause) for clause in PUBLISHED}, read_card(CLAUSE_MODEL).id
    filter_tables(filters)
    if options.plot:
        plot(filters, options.plot)
    pipeline_tables(setup, filters)
    shipped_tables(setup, filters, model_id)
    token_table(setup, filters, model_id)


if __name__ == "__main__":
    main()
