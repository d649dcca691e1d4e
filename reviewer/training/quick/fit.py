"""Fits a quick model or an adapter, and tests it with each contract left out. It takes about a second."""

import hashlib
from collections.abc import Iterator, Sequence

import numpy as np

from reviewer.cascade.card import ENOUGH_TO_MEASURE, ClauseType, ModelCard
from reviewer.cascade.quick import ALIKE, AS_REJECTED, EncodedDocument, Quick, Space, Weights, discounted
from reviewer.training.data.span_labels import SpanLabels
from reviewer.training.finder.ranks import MarkRank, rank_marks
from reviewer.training.quick.ridge import MEANING, QuickExamples, RidgeFit, fit_space, rows_under
from reviewer.training.quick.slider import SliderCalibration, most_discount, score_unit


def fit_quick(
    name: str,
    encoder: str,
    subjects: Sequence[QuickExamples],
    readings: Sequence[EncodedDocument],
    keywords_only: bool = False,
) -> tuple[Quick, list[MarkRank]]:
    """Returns the model, and the rank of each accepted clause when its contract was held out."""
    space = fit_space(readings, adapts=not subjects[0].named)
    placed = [space.place(reading) for reading in readings]
    rows, types = [], []
    placings: list[MarkRank] = []
    for subject in subjects:
        fit = RidgeFit(subject, placed, space, 0 if keywords_only else MEANING)
        if subject.named:
            # Guesses are made with every example in view, so no test may come after them.
            placings += _held_out_ranks(fit, subject, readings)
            if sum(len(x.accepted) for x in subject.said.values() if x.complete) < ENOUGH_TO_MEASURE:
                fit.learn_from_guesses()
        slider = _calibration(fit, subject, readings)
        discount = most_discount(slider.unit)
        rows.append((fit.by_meaning, fit.by_word, *slider.odds(), slider.thresholds(), discount))
        types.append(ClauseType(subject.name, subject.description, "sentences", *slider.recall()))
    weights = Weights(*(np.array(column, np.float32) for column in zip(*rows, strict=True)))
    digest = hashlib.sha256(repr(types).encode() + b"".join(a.tobytes() for a in vars(weights).values()))
    measured = "contracts that were reviewed to the end, each left out of its teaching in turn"
    return Quick(
        ModelCard(digest.hexdigest()[:16], name, measured, tuple(types)), encoder, space, weights
    ), placings


def _held_out_ranks(
    fit: RidgeFit, subject: QuickExamples, readings: Sequence[EncodedDocument]
) -> Iterator[MarkRank]:
    marked = {n: said for n, said in subject.said.items() if said.accepted}
    for n, said in marked.items() if len(marked) > 1 else ():
        scores = np.where(readings[n].is_heading, -np.inf, fit.scores_without(n))
        marks = [readings[n].under(*span) for span in said.accepted]
        yield from rank_marks(subject.name, n, scores, readings[n].spans, marks)


def _calibration(
    fit: RidgeFit, subject: QuickExamples, readings: Sequence[EncodedDocument]
) -> SliderCalibration:
    if not subject.named:  # An adapter has no slider of its own.
        return SliderCalibration(score_unit(None, 0), 0, np.zeros(1, np.float32), 1, {})
    unit = score_unit(fit.example_score(), subject.accepted)
    usual, finished = [np.zeros(1, np.float32)], {}
    for n, reading in enumerate(readings):
        said = subject.said.get(n, SpanLabels())
        scores = discounted(fit.scores_without(n), reading, most_discount(unit))
        rows = rows_under(reading, said.accepted)
        usual.append(np.delete(scores, rows))
        if said.complete:
            # The window shows a whole clause for any one of its sentences.
            passages = reading.passages[rows]
            finished[n] = [float(scores[rows[passages == each]].max()) for each in np.unique(passages)]
    rejected = sum(len(said.rejected) for said in subject.said.values())
    decided = sum(said.decided for said in subject.said.values())
    return SliderCalibration(unit, rejected / max(decided, 1), np.concatenate(usual), len(readings), finished)


def cross_validate_adapter(
    subjects: Sequence[QuickExamples], readings: Sequence[EncodedDocument], space: Space
) -> dict[str, tuple[int, int, int, int]]:
    """Counts, with each contract held out, accepted passages raised and lowered, then rejected ones."""
    placed, outcomes = [space.place(reading) for reading in readings], {}
    for subject in subjects:
        fit, counts = RidgeFit(subject, placed, space, MEANING), [0, 0, 0, 0]
        for n, said in subject.said.items():
            scores = fit.scores_without(n)
            for first, spans in ((0, said.accepted), (2, said.rejected)):
                for rows in filter(len, (readings[n].under(*span) for span in spans)):
                    counts[first] += int(scores[rows].max() > ALIKE)
                    counts[first + 1] += int(scores[rows].max() < AS_REJECTED)
        outcomes[subject.name] = counts[0], counts[1], counts[2], counts[3]
    return outcomes
