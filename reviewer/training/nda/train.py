"""Builds the NDA model: python -m reviewer.training.nda.train CONTRACT_NLI_FOLDER MODEL_FOLDER"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from reviewer.answers.nda.cues import QUESTION_IDS
from reviewer.answers.nda.model import (
    WEIGHTS_FILE,
    NdaModel,
    Shortlist,
    passage_scores,
    read_shortlist,
    shortlists,
    term_numbers,
)
from reviewer.training.nda.examples import Example, read_examples
from reviewer.training.nda.fit import (
    build_vocabulary,
    fit_answerer,
    fit_forest,
    fit_passage_scorer,
    fit_shortlist_scorer,
)

_FOLDS = 5


def train_nda_model(examples: Sequence[Example]) -> NdaModel:
    """Returns the model. Its later stages learn from scores on NDAs that the first had not seen."""
    vocabulary = build_vocabulary(examples)
    size, numbers = len(vocabulary), range(len(examples))
    terms = [[term_numbers(passage, vocabulary) for passage in each.passages] for each in examples]
    scorers = []
    lists: dict[int, list[Shortlist]] = {}
    for fold in range(_FOLDS):
        seen = [each for each in numbers if each % _FOLDS != fold]
        scorers.append(fit_passage_scorer([examples[x] for x in seen], [terms[x] for x in seen], size))
        for each in numbers[fold::_FOLDS]:
            scores = passage_scores(terms[each], *scorers[-1])
            lists[each] = shortlists(examples[each].passages, terms[each], scores)
    rescorers, readings, answerers = [], [], []
    for question in range(len(QUESTION_IDS)):
        its_lists = [lists[each][question] for each in numbers]
        rescorers.append(fit_shortlist_scorer(examples, its_lists, question))
        readings.append([read_shortlist(each, rescorers[-1]) for each in its_lists])
        answerers.append(fit_answerer(readings[-1], [each.answers[question] for each in examples], size))
    # The mean of the folds' scorers keeps the scale that the later stages learned.
    weights, bias = (np.mean(each, axis=0) for each in zip(*scorers, strict=True))
    term_weights, signal_weights = zip(*answerers, strict=True)
    forest = fit_forest(readings, examples)
    return NdaModel(vocabulary, weights, bias, rescorers, np.stack(term_weights), signal_weights, forest)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path)
    arguments = parser.parse_args()
    model = train_nda_model(read_examples(arguments.data))
    arguments.model.mkdir(parents=True, exist_ok=True)
    model.save(arguments.model / WEIGHTS_FILE)


if __name__ == "__main__":
    main()
