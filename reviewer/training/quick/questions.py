"""Chooses which sentence to ask the lawyer about next."""

from collections.abc import Iterator, Sequence

import numpy as np

from reviewer.cascade.quick import Placed, Space, discounted
from reviewer.training.data.span_labels import SpanLabels
from reviewer.training.quick.ridge import MEANING, QuickExamples, RidgeFit, Sentence, rows_under
from reviewer.training.quick.slider import most_discount, score_unit

PLAIN_EXAMPLES = 3  # After this many are accepted, more of the same would teach little.
_SHORTEST = 25  # Characters.
# In the units of `score_unit`. They were chosen on the training split of ContractNLI.
_IN_DOUBT = 0.65  # The score at which a clause is about as likely to be of the type as not.
_ASKED_ALREADY = 0.3  # How far a contract goes down the queue once it has an answer.


def rank_questions(subject: QuickExamples, placed: Sequence[Placed], space: Space) -> Iterator[Sentence]:
    """Yields the undecided sentences, the most useful first: the likeliest at first, and then near misses.

    A near miss is a sentence about which the model is in doubt. A passage that holds an accepted sentence is
    not asked about again.
    """
    fit = RidgeFit(subject, placed, space, MEANING)
    unit = score_unit(fit.example_score(), subject.accepted)
    near_misses = subject.accepted >= PLAIN_EXAMPLES
    options = []
    for n, each in enumerate(placed):
        reading, said = each.reading, subject.said.get(n, SpanLabels())
        scores = discounted(fit.scores(each), reading, most_discount(unit)) / unit
        free = ~reading.is_heading & (np.diff(reading.spans)[:, 0] >= _SHORTEST)
        free &= ~np.isin(reading.passages, reading.passages[rows_under(reading, said.accepted)])
        free[rows_under(reading, said.rejected)] = False
        rows = np.flatnonzero(free)[np.argsort(-scores[free], kind="stable")]
        costs = -scores[rows]
        if near_misses:
            leads = np.isin(np.arange(len(rows)), np.unique(reading.passages[rows], return_index=True)[1])
            costs = abs(scores[rows] - _IN_DOUBT) + _ASKED_ALREADY * bool(said.decided) + ~leads
        options.append(np.c_[costs, np.full(len(rows), n), rows])
    table = np.concatenate(options)
    for _, n, row in table[np.argsort(table[:, 0], kind="stable")]:
        yield int(n), int(row)
