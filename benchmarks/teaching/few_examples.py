"""Recall and precision, by clause, of a quick model after a few examples of a new type.

python -m benchmarks.teaching.few_examples ../shared/data/contract-nli

Examples come from the training contracts, of which 30 stand for the lawyer's matter. Every topic that has
enough marks there is taught on its own, and scored on the validation contracts. With --tune the other 20
training contracts are the test, and validation is not read.

The clauses are those that the window lists. One is right when it overlaps a mark. Recall is the share of the
marked clauses that are listed, and "marks" the share of marks that lie at least half in a listed one.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer import shipped
from reviewer.answers.clauses import group_clauses
from reviewer.answers.playbook import general_playbook
from reviewer.answers.segments import segment_holding
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.cascade.model import load_model
from reviewer.cascade.quick import BUCKETS, EncodedDocument, encoder_id, read_with
from reviewer.documents.document import Document
from reviewer.training.data.marked_contracts import read_examples
from reviewer.training.data.span_labels import SpanLabels
from reviewer.training.quick.fit import fit_quick
from reviewer.training.quick.questions import rank_questions
from reviewer.training.quick.ridge import QuickExamples, fit_space

MATTER = 30  # Contracts, which is as many as the wizard reads.
COLUMNS = ("Answers", "Recall", "Marks", "Precision", "Recall, unfolded", "Precision, unfolded")


def readings_of(examples, encoder):
    """Returns the encoder's readings, cached in the temporary folder since they are slow."""
    cache = Path(tempfile.gettempdir(), f"reviewer-readings-{encoder_id(shipped.CLAUSE_MODEL)}-{BUCKETS}")
    cache.mkdir(exist_ok=True)
    for example in examples:
        path = cache / f"{example.fingerprint}.npz"
        if not path.exists():
            np.savez(path, **vars(read_with(encoder, example.document, lambda _: None, map)))
        with np.load(path) as file:
            yield EncodedDocument(**file)


def spans(example, clause):
    return [(mark.start, mark.end) for mark in example.marks if mark.clause == clause]


def marked(subject, examples, readings, size):
    """Simulates a lawyer who marks examples as they come, and rejects nothing."""
    some = [(n, span) for n, example in enumerate(examples) for span in spans(example, subject.name)][:size]
    return {n: SpanLabels(tuple(span for m, span in some if m == n)) for n, _ in some}, readings


def in_a_file(subject, examples, readings, size):
    """Simulates `reviewer train`, given only the fully marked contracts that hold those examples."""
    chosen = list(marked(subject, examples, readings, size)[0])
    said = (SpanLabels(tuple(spans(examples[n], subject.name)), complete=True) for n in chosen)
    return dict(enumerate(said)), [readings[n] for n in chosen]


def suggested(subject, examples, readings, size):
    """Simulates a lawyer who answers the wizard's suggestions, starting from the name alone."""
    space, said = fit_space(readings), {}
    placed = [space.place(reading) for reading in readings]
    for _ in range(5 * size):
        if sum(len(each.accepted) for each in said.values()) < size:
            n, row = next(rank_questions(replace(subject, said=said), placed, space))
            span, old = (tuple(readings[n].spans[row].tolist()),), said.get(n, SpanLabels())
            right = any(row in readings[n].under(*mark) for mark in spans(examples[n], subject.name))
            said[n] = SpanLabels(old.accepted + span * right, old.rejected + span * (not right))
    return said, readings


def shared(one, other):
    return max(min(one[1], other[1]) - max(one[0], other[0]), 0)


def score(model, topic, examples, readings, setting):
    """Returns the figures of COLUMNS after the first. Weak clauses count, but for the last two."""
    playbook = replace(general_playbook(), types={topic: ""})
    found, held, right = (defaultdict(list) for _ in range(3))
    for example, reading in zip(examples, readings, strict=True):
        document, marks = example.document, spans(example, topic)
        clauses = group_clauses(document, model.scan(document, reading).findings, playbook, setting)
        for weak_too in (True, False):
            listed = [(each.start, each.end) for each in clauses if weak_too or not each.weak]
            by_clause = defaultdict(list)
            for mark in marks:
                inside = 2 * sum(shared(mark, each) for each in listed) >= mark[1] - mark[0]
                by_clause[segment_holding(document, *mark)].append(inside)
                held[weak_too].append(inside)
            found[weak_too] += map(any, by_clause.values())
            right[weak_too] += [any(shared(mark, each) for mark in marks) for each in listed]
    columns = found[True], held[True], right[True], found[False], right[False]
    return [sum(each) / max(len(each), 1) for each in columns]


def main():
    ways = {"marked": marked, "file": in_a_file, "suggested": suggested}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--sizes", type=int, nargs="+", default=[5, 10], help="numbers of examples")
    parser.add_argument("--ways", nargs="+", choices=ways, default=list(ways))
    parser.add_argument("--draws", type=int, default=3, help="of the matter (default: %(default)s)")
    parser.add_argument("--setting", type=int, default=DEFAULT_RECALL, help="of the slider")
    parser.add_argument("--by-topic", action="store_true")
    options = parser.parse_args()
    encoder = load_model(shipped.CLAUSE_MODEL)
    splits = ["train"] if options.tune else ["train", "validation"]
    training, *validation = (read_examples(next(options.folder.glob(f"{x}.json*"))) for x in splits)
    reading_of = {
        example.name: reading
        for examples in (training, *validation)
        for example, reading in zip(examples, readings_of(examples, encoder), strict=True)
    }
    results = defaultdict(lambda: defaultdict(list))
    for seed in range(options.draws):
        order = random.Random(seed).sample(training, len(training))
        matter, tested = order[:MATTER], validation[0] if validation else order[MATTER:]
        readings, unseen = ([reading_of[x.name] for x in some] for some in (matter, tested))
        for topic in sorted(matter[0].judged):
            named = read_with(encoder, Document("txt", topic), lambda _: None, map)
            subject, marks = QuickExamples(topic, "", named), sum(len(spans(x, topic)) for x in matter)
            for way, size in ((way, size) for way in options.ways for size in options.sizes if size <= marks):
                said, read = ways[way](subject, matter, readings, size)
                model, _ = fit_quick("", "", [replace(subject, said=said)], read)
                answers = sum(each.decided for each in said.values())
                results[way, size][topic].append(
                    [answers, *score(model, topic, tested, unseen, options.setting)]
                )
    print("| How | Examples | Topics |", " | ".join(COLUMNS), "|\n" + "|---" * 9 + "|")
    for (way, size), by_topic in sorted(results.items()):
        means = {topic: np.mean(rows, axis=0) for topic, rows in by_topic.items()}
        rows = (means if options.by_topic else {}) | {len(means): np.mean(list(means.values()), axis=0)}
        for topics, (answers, *figures) in rows.items():
            print(
                f"| {way} | {size} | {topics} | {answers:.0f} |", " | ".join(f"{x:.3f}" for x in figures), "|"
            )


if __name__ == "__main__":
    main()
