import numpy as np
import pytest

from reviewer.cascade.findings import SETTINGS
from reviewer.training.common.thresholds import fit_thresholds
from reviewer.training.data.marked_contracts import MarkedContract
from reviewer.training.finder.heading_labels import label_by_heading
from reviewer.training.finder.matching import found_at, summary
from tests.cascade.texts import document

BODY = "The parties shall do as this section says, in good faith and in good time, for the whole term."


def test_headings_label_their_sections_and_vague_ones_settle_nothing():
    headings = ("Indemnification", "Delivery", "Miscellaneous", "Liability")
    text = "\n\n".join(f"{n}. {heading}. {BODY}" for n, heading in enumerate(headings, 1))
    example = label_by_heading(MarkedContract("a", document(text), (), frozenset()), ("Indemnity",))

    def under(marks):
        return [example.document.section_at(mark.start).heading for mark in marks]

    assert under(example.marks) == ["Indemnification"]
    assert under(example.unsure) == ["Miscellaneous", "Liability"]


def test_thresholds_give_the_labelled_recall_on_fresh_clauses_and_lift_a_weak_type():
    random = np.random.default_rng(0)
    kinds = np.r_[np.zeros(3000, int), np.ones(200, int)]
    known, fresh = (random.beta(np.where(kinds, 0.6, 3), np.where(kinds, 3, 1)) for _ in range(2))
    thresholds = fit_thresholds(known, kinds, np.zeros(2, bool))
    assert (np.diff(thresholds) <= 0).all()
    for setting in (70, 90):
        found = fresh >= thresholds[kinds, SETTINGS.index(setting)]
        assert abs(found.mean() - setting / 100) < 0.03
        assert found[kinds == 1].mean() > setting / 100 - 0.2


def test_less_lift_at_the_low_end_raises_a_weak_type_there_and_keeps_the_labelled_recall():
    kinds = np.r_[np.zeros(3000, int), np.ones(200, int)]
    known = np.random.default_rng(0).beta(np.where(kinds, 0.6, 3), np.where(kinds, 3, 1))
    usual, less = (fit_thresholds(known, kinds, np.zeros(2, bool), low_lift=lift) for lift in (1, 0.5))
    low, default = SETTINGS.index(70), SETTINGS.index(90)
    assert less[1, low] > 2 * usual[1, low]
    assert (known >= less[kinds, low]).mean() == pytest.approx(0.7, abs=0.01)
    assert (less[:, default:] == usual[:, default:]).all()


def test_a_mark_is_found_when_half_of_it_is_highlighted():
    text = "aaaa bbbb cccc dddd"
    assert found_at(text, [(0, 4), (5, 14)], np.array([0.75, 0.25]), [(0, 19), (15, 19)]).tolist() == [
        0.25,
        0,
    ]


def test_precision_is_read_off_the_curve():
    figures = summary(right=np.array([0.9, 0.8, 0.7, 0.4, 0]), wrong=np.array([0.5]))
    assert figures == {"aupr_strict": (3 + 0.8) / 5, "p80_strict": 0.8, "p90_strict": 0}
