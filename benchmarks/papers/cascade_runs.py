"""The slow stages of `cascade.py`. Each leaves arrays in a cache folder, and is run only once."""

import sys
import time
from dataclasses import dataclass
from functools import cache, wraps
from pathlib import Path

import numpy as np

from benchmarks.inputs import DATA
from reviewer.app.models.base_models import fetch_base
from reviewer.cascade import folder as files
from reviewer.cascade.candidates import probability
from reviewer.cascade.chunks import split_into_chunks
from reviewer.cascade.findings import BEYOND_SLIDER
from reviewer.cascade.keywords import choose, promise
from reviewer.cascade.model import load_model
from reviewer.cascade.tokens import pack, tokenise
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.common.stages import stage
from reviewer.training.data.marked_contracts import read_examples
from reviewer.training.finder.recipe import PublishedRecipe


@dataclass(frozen=True)
class Setup:
    base: str
    recipe: PublishedRecipe
    scored: int  # Validation windows, or 0 for all.
    cache: Path


def kept(run):
    @wraps(run)
    def cached(setup, *names):
        def make(folder):
            print("Running", run.__name__, *names, file=sys.stderr)
            np.savez_compressed(folder / "arrays.npz", **run(setup, *names))

        folder = stage(setup.cache / "-".join(map(str, (run.__name__, *names))), make)
        with np.load(folder / "arrays.npz") as file:
            return dict(file)

    return cached


@cache
def contracts(base, split):
    from reviewer.training.finder.network import load_tokenizer

    tokenizer, items = load_tokenizer(fetch_base(base, print))[0], files.read_settings(CLAUSE_MODEL).items
    examples = read_examples(DATA / "cuad" / f"{split}.json.gz")
    return [(x, tokenise(split_into_chunks(x.document, items), tokenizer)) for x in examples], tokenizer


@cache
def windows(setup, clause, split, stride=0):
    from reviewer.training.papers.cascade.train import window_size
    from reviewer.training.papers.cascade.windows import label_windows

    size = window_size(fetch_base(setup.base, print), setup.recipe.window)
    return label_windows(*contracts(setup.base, split), clause, size, stride)


def validation(setup, clause):
    return windows(setup, clause, "validation", int(filtering(setup, clause)["stride"]))[0]


@kept
def filtering(setup, clause):
    """Fits the filter on all the training windows, and scores all of both splits."""
    from reviewer.training.papers.cascade.windows import filter_scores, fit_window_filter

    taught, stride = windows(setup, clause, "train")
    tested = windows(setup, clause, "validation", stride)[0]
    start = time.process_time()
    fitted = fit_window_filter(taught, stride)
    seconds = time.process_time() - start
    return {
        "stride": stride,
        "longest": max(np.diff(each.marks).max(initial=0) for each in taught),
        "words": fitted.words,
        "seconds": seconds,
        "taught_chance": probability(filter_scores(fitted, taught)),
        "taught_positive": np.concatenate([each.positive for each in taught]),
        "chance": probability(filter_scores(fitted, tested)),
        "positive": np.concatenate([each.positive for each in tested]),
        "spans": np.concatenate([each.spans for each in tested]),
        "contract": np.repeat(np.arange(len(tested)), [len(each.spans) for each in tested]),
    }


@kept
def arm(setup, clause, threshold):
    """Trains behind the filter, and scores what it passes. Both arms draw the same windows."""
    from reviewer.training.common.loop import device
    from reviewer.training.papers.cascade.train import learn_windows, sampled, token_logits, window_ids
    from reviewer.training.papers.cascade.windows import draw

    clock = time.process_time if device().type == "cpu" else time.perf_counter
    found = filtering(setup, clause)
    positive = found["taught_positive"]
    drawn = sampled(positive, setup.recipe.most_windows)
    taught = drawn & (positive | (found["taught_chance"] > threshold))
    most = setup.scored or 8 * len(found["positive"])
    scored = draw(found["positive"], most // 8, most - most // 8)
    read = scored & (found["chance"] > threshold)
    lessons = window_ids(windows(setup, clause, "train")[0], taught)
    tests = window_ids(validation(setup, clause), read)
    start = clock()
    network = learn_windows(
        fetch_base(setup.base, print), lessons, positive[taught], setup.recipe, lambda _: None
    )
    middle = clock()
    logits = np.full(len(read), -np.inf)
    logits[read] = [token_logits(network, ids)[:, 0].mean() for ids in tests]
    return {
        "logits": logits + np.log(drawn[~positive].mean() / drawn[positive].mean()),  # Undoes the sampling.
        "scored": scored,
        "taught": taught.sum(),
        "training": middle - start,
        "inference": clock() - middle,
    }


@cache
def shipped_scans(base):
    model = load_model(CLAUSE_MODEL)
    return [model.scan(example.document) for example, _ in contracts(base, "validation")[0]]


@kept
def shipped_findings(setup, clause, _model_id):
    """Returns, for each window, the shipped model's scores of the findings that lie mostly in it."""
    from reviewer.training.papers.cascade.windows import holds, in_tokens

    rows = []
    for each, scan in zip(validation(setup, clause), shipped_scans(setup.base), strict=True):
        found = [finding for finding in scan.findings if finding.clause == clause]
        held = holds(each.spans, in_tokens([(f.start, f.end) for f in found], each.wording))
        scores, levels = (
            held * [f.score for f in found],
            np.where(held, [f.level for f in found], BEYOND_SLIDER),
        )
        rows.append(np.c_[1 - (1 - scores).prod(axis=1), scores.max(axis=1), levels.min(axis=1)])
    return dict(zip(("any", "best", "level"), np.concatenate(rows).T, strict=True))


@kept
def shipped_filter(setup, clause, recall, _model_id):
    """Counts, by contract, the positive windows that the shipped filter keeps and the tokens it passes.

    It keeps a window if it passes over half of a mark that makes the window positive. Headings and
    separators count as tokens.
    """
    from reviewer.training.papers.cascade.windows import holds

    model, tested = load_model(CLAUSE_MODEL), validation(setup, clause)
    by_section = np.array([kind.grain == "sections" for kind in model.card.types])
    column = [kind.name for kind in model.card.types].index(clause)
    texts = [tokenise(each.text.chunks, model.tokenizer) for each in tested]
    keyword = [model.filter.score(text) for text in texts]
    of_all = [
        np.where(choose(text, scores, by_section, np.inf), np.inf, promise(text, scores, by_section))
        for text, scores in zip(texts, keyword, strict=True)
    ]

    def kept_at(each, scores):
        halves = [np.sort(scores[each.text.owners[a:b]])[(b - a - 1) // 2] for a, b in each.marks]
        return np.where(holds(each.spans[each.positive], each.marks), halves, -np.inf).max(1, initial=-np.inf)

    def at(scores, gate=None):
        levels = list(map(kept_at, tested, scores))
        if gate is None:
            everything = np.sort(np.concatenate(levels))[::-1]
            gate = everything[int(np.ceil(recall * len(everything) - 1e-9)) - 1]
        sent = [
            sum(map(len, pack(t, s >= gate, model.settings.window)))
            for t, s in zip(texts, scores, strict=True)
        ]
        return np.c_[[(each >= gate).sum() for each in levels], sent]

    return {
        "as shipped": at(of_all, model.settings.gate),
        "all types": at(of_all),
        "one type": at([scores[:, column] for scores in keyword]),
    }
