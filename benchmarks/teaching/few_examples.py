"""Recall and precision of a quick model after 5, 10 and 30 examples of a new type of clause.

python -m benchmarks.teaching.few_examples ../shared/data/contract-nli

Examples come from the training contracts, which stand for the lawyer's matter. Every topic with 30 marks
there is taught on its own, and scored on the validation contracts. With --tune the training contracts are
halved instead, and validation is not read.
"""

import argparse
import random
import tempfile
from pathlib import Path

import numpy as np

from reviewer import shipped
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.cascade.model import load_model
from reviewer.cascade.quick import EncodedDocument, encoder_id, read_with
from reviewer.documents.document import Document
from reviewer.training.data.marked_contracts import read_examples
from reviewer.training.data.span_labels import SpanLabels
from reviewer.training.quick.fit import MEANING, QuickExamples, RidgeFit, fit_quick, fit_space

SIZES = (5, 10, 30)
SETTINGS = (70, DEFAULT_RECALL)


def readings_of(examples, encoder):
    """Returns the encoder's readings, cached in the temporary folder since they are slow."""
    cache = Path(tempfile.gettempdir(), f"reviewer-readings-{encoder_id(shipped.CLAUSE_MODEL)}")
    cache.mkdir(exist_ok=True)
    for example in examples:
        path = cache / f"{example.fingerprint}.npz"
        if not path.exists():
            np.savez(path, **vars(read_with(encoder, example.document, lambda _: None, map)))
        with np.load(path) as file:
            yield EncodedDocument(**file)


def spans(example, clause):
    return [(mark.start, mark.end) for mark in example.marks if mark.clause == clause]


def marked(clause, examples, sizes, seed):
    """Simulates a lawyer who marks examples as they come, and rejects nothing."""
    order = random.Random(seed).sample(range(len(examples)), len(examples))
    marks = [(n, span) for n in order for span in spans(examples[n], clause)]
    for size in sizes:
        some = marks[:size]
        yield {n: SpanLabels(tuple(span for m, span in some if m == n)) for n, _ in some}, size


def suggested(subject, examples, readings, space, placed, sizes):
    """Simulates a lawyer who answers the wizard's suggestions, starting from the name alone."""
    said, answers = {}, 0
    free = [~reading.is_heading for reading in readings]
    for size in sizes:
        while sum(len(each.accepted) for each in said.values()) < size and answers < 5 * size:
            fit = RidgeFit(QuickExamples(subject.name, "", subject.named, said), placed, space, MEANING)
            scores = [np.where(mask, fit.scores(each), -9) for mask, each in zip(free, placed, strict=True)]
            n = int(np.argmax([each.max() for each in scores]))
            row = int(scores[n].argmax())
            free[n][row], answers = False, answers + 1
            span, old = (tuple(readings[n].spans[row].tolist()),), said.get(n, SpanLabels())
            right = any(row in readings[n].under(*mark) for mark in spans(examples[n], subject.name))
            said[n] = SpanLabels(old.accepted + span * right, old.rejected + span * (not right))
        yield dict(said), answers


def score(model, clause, examples, readings):
    """Returns average precision, then recall and precision at each setting.

    A mark is found when half of it is highlighted. A highlight is right when it shares half of itself, or of
    a mark, with that mark.
    """
    scores, right, covered = [], [], []
    for example, reading in zip(examples, readings, strict=True):
        own = model.space.place(reading).scores(model.weights.by_meaning[0], model.weights.by_word[0])
        own[reading.is_heading] = -9
        hits = np.zeros(len(reading), bool)
        for start, end in spans(example, clause):
            hits[reading.under(start, end)] = True
            shared = (reading.spans[:, 1].clip(max=end) - reading.spans[:, 0].clip(min=start)).clip(0)
            shown = own[:, None] >= model.weights.thresholds[0, [setting - 50 for setting in SETTINGS]]
            covered.append(2 * shared @ shown >= end - start)
        scores.append(own)
        right.append(hits)
    scores, right = np.concatenate(scores), np.concatenate(right)
    ranked = right[np.argsort(-scores)]
    figures = [(np.cumsum(ranked) / np.arange(1, len(ranked) + 1))[ranked].mean()]
    for place, setting in enumerate(SETTINGS):
        shown = scores >= model.weights.thresholds[0, setting - 50]
        figures += [np.mean(covered, axis=0)[place], right[shown].sum() / max(shown.sum(), 1)]
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--draws", type=int, default=3, help="of the marked examples (default: %(default)s)")
    options = parser.parse_args()
    encoder = load_model(shipped.CLAUSE_MODEL)
    matter = read_examples(next(options.folder.glob("train*.json*")))
    if options.tune:
        matter, tested = matter[::2], matter[1::2]
    else:
        tested = read_examples(next(options.folder.glob("validation*.json*")))
    sizes = SIZES[:2] if options.tune else SIZES
    readings, unseen = list(readings_of(matter, encoder)), list(readings_of(tested, encoder))
    space = fit_space(readings)
    placed = [space.place(reading) for reading in readings]
    topics = [x for x in sorted(matter[0].judged) if sum(len(spans(each, x)) for each in matter) >= sizes[-1]]
    results = {}
    for topic in topics:
        named = read_with(encoder, Document("txt", topic), lambda _: None, map)
        ways = [
            ("suggested", suggested(QuickExamples(topic, "", named), matter, readings, space, placed, sizes))
        ]
        for way in ("marked", "marked, keywords only"):
            ways += [(way, marked(topic, matter, sizes, seed)) for seed in range(options.draws)]
        for way, lessons in ways:
            for size, (said, answers) in zip(sizes, lessons, strict=True):
                model, _ = fit_quick(
                    "", "", [QuickExamples(topic, "", named, said)], readings, "keywords" in way
                )
                results.setdefault((way, size), []).append([answers, *score(model, topic, tested, unseen)])
    print(f"Means over {len(topics)} topics, on {len(tested)} contracts.\n")
    columns = [f"{what} at {setting}" for setting in SETTINGS for what in ("Recall", "Precision")]
    print("| Examples | How | Decisions | Average precision |", " | ".join(columns), "|\n" + "|---" * 8 + "|")
    for (way, size), rows in sorted(results.items()):
        answers, *figures = np.mean(rows, axis=0)
        print(f"| {size} | {way} | {answers:.0f} |", " | ".join(f"{x:.2f}" for x in figures), "|")


if __name__ == "__main__":
    main()
