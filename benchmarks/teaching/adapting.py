"""What adapting the built-in types does to contracts that are not from one template.

python -m benchmarks.teaching.adapting ../shared/data/cuad/validation.json.gz

A lawyer is played by CUAD's marks: in half the contracts they accept or reject every highlight at the default
setting. The other half is then scanned with and without what was learned.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.teaching.few_examples import readings_of, spans
from reviewer import shipped
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.cascade.model import load_model
from reviewer.training.data.marked_contracts import read_examples
from reviewer.training.data.span_labels import SpanLabels
from reviewer.training.quick.fit import fit_quick
from reviewer.training.quick.ridge import QuickExamples


def shown(scan, clause):
    return [(x.start, x.end) for x in scan.findings if x.clause == clause and x.level <= DEFAULT_RECALL]


def covered(span, others):
    return (
        2 * sum(max(min(span[1], end) - max(span[0], start), 0) for start, end in others) >= span[1] - span[0]
    )


def main(path):
    model, examples = load_model(shipped.CLAUSE_MODEL), read_examples(path)
    readings, scans = list(readings_of(examples, model)), [model.scan(x.document) for x in examples]
    clauses = [x.name for x in model.card.types if x.grain != "words" and x.name in examples[0].judged]
    subjects = []
    for clause in clauses:
        said = {}
        for n, (example, scan) in enumerate(zip(examples[::2], scans[::2], strict=True)):
            if found := shown(scan, clause):
                right = [
                    span
                    for span in found
                    if any(covered(x, [span]) or covered(span, [x]) for x in spans(example, clause))
                ]
                said[n] = SpanLabels(tuple(right), tuple(span for span in found if span not in right))
        subjects += [QuickExamples(clause, "", None, said)] * bool(said)
    adapter = fit_quick("", "", subjects, readings[::2])[0]
    adapted = [adapter.adapt(*pair) for pair in zip(scans[1::2], readings[1::2], strict=True)]
    decisions = sum(said.decided for subject in subjects for said in subject.said.values())
    print(f"{decisions:,} decisions, tested on {len(adapted)} other contracts")
    for name, results in (("Before", scans[1::2]), ("After", adapted)):
        pairs = [
            (spans(x, c), shown(scan, c))
            for x, scan in zip(examples[1::2], results, strict=True)
            for c in clauses
        ]
        hits = [covered(mark, found) for marks, found in pairs for mark in marks]
        highlights = sum(len(found) for _, found in pairs)
        print(f"{name}: found {np.sum(hits)} of {len(hits)}, with {highlights:,} highlights")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
