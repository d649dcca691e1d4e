import numpy as np
import pytest

from reviewer.cascade.ranker import slider_scores

SCORES = np.float32([0.5, 0.5, 0.5, 0.5, 0.5, 1, 0])
LENGTHS = np.array([10, 150, 260, 1040, 1040, 1040, 1040])
BY_SENTENCE = np.array([True, True, True, True, False, True, True])


def test_a_long_sentence_needs_better_odds_for_the_slider_and_a_certain_one_still_shows():
    expected = [1 / 2, 1 / 2, 1 / 2, 1 / 5, 1 / 2, 1, 0]
    assert slider_scores(SCORES, LENGTHS, BY_SENTENCE, 1) == pytest.approx(expected)


def test_without_a_penalty_the_slider_sees_the_scores_themselves():
    assert (slider_scores(SCORES, LENGTHS, BY_SENTENCE, 0) == SCORES).all()
