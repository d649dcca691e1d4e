from dataclasses import replace

import numpy as np
import pytest

from reviewer.cascade.chunks import split_into_chunks
from reviewer.cascade.fast_scorer import IN_OPENING, chunk_features, fast_inputs, kept_whole
from reviewer.cascade.tokens import pack, tokenise
from tests.cascade.texts import document

FILLER = "".join(
    f"{n}. Site {n}. The loading bay at site {n} is on the north side of the yard, beside the blue gate.\n\n"
    for n in range(1, 21)
)
CLAUSES = """\
21. Transfer. Neither party may assign this Agreement without the prior written consent of the other.

22. Copies. The headings are for convenience only, and words in the singular include the plural.

23. Law. This Agreement shall be governed by the laws of the State of Ohio.
"""


def one_window(model, words, whole=False):
    text = tokenise(split_into_chunks(document(words)), model.tokenizer)
    [window] = pack(text, np.ones(len(text.chunks), bool), 256)
    features = chunk_features(text, model.filter.score(text))
    return text, fast_inputs(text, features, np.full(len(features), whole), window)


def past_the_opening(inputs):
    features = inputs.features.copy()
    features[:, IN_OPENING] = 0
    return replace(inputs, features=features)


def test_a_chunk_that_stays_keeps_its_heading_and_marks(model):
    _, inputs = one_window(model, CLAUSES)
    kept = model.tokenizer.decode(inputs.ids[inputs.needed[-1] > 0].tolist(), skip_special_tokens=False)
    assert kept.startswith("[CLS] 23. law. [SEP] this agreement") and kept.endswith("ohio. [SEP]")


def test_the_opening_is_read_as_by_the_plain_scorer(model):
    _, inputs = one_window(model, CLAUSES, whole=True)
    words = inputs.owned.any(axis=0)  # The marks merge, and no score of theirs is used.
    assert np.abs(model.fast_scorer(inputs) - model.scorer(inputs.ids))[words].mean() < 0.1


def test_only_the_opening_and_likely_dates_are_kept_whole(model):
    dated = "24. Date. This Agreement is made and entered into as of March 3, 2021 (the “Effective Date”)."
    text = tokenise(split_into_chunks(document(f"{FILLER}{CLAUSES}\n{dated}")), model.tokenizer)
    by_word = np.array([kind.grain == "words" for kind in model.card.types])
    whole = kept_whole(text, model.filter.score(text), by_word)
    assert whole[0] and whole[-1] and not whole[-8:-2].any()


def test_tokens_merge_within_a_chunk_and_never_across_two(model):
    _, inputs = one_window(model, "Neither party may assign it.\n\nNeither party may assign it.")
    logits = model.fast_scorer(inputs)
    first, second = ({row.tobytes() for row in logits[own > 0]} for own in inputs.owned)
    assert len(first) < inputs.owned[0].sum() and not first & second


def test_plain_text_leaves_early_and_clauses_are_read_to_the_end(model):
    _, inputs = one_window(model, CLAUSES)
    logits = model.fast_scorer(past_the_opening(inputs))
    transfer, copies = (logits[inputs.owned[row] > 0] for row in (1, 3))
    assert np.ptp(copies, axis=0).max() == 0  # Every token has the probe's logits.
    column = [kind.name for kind in model.card.types].index("Anti-Assignment")
    assert transfer[:, column].mean() > 1 and copies[:, column].mean() < -5


def test_a_window_that_everything_leaves_is_scored(model):
    _, inputs = one_window(model, "The loading bay is on the north side of the yard, beside the blue gate.")
    logits = model.fast_scorer(past_the_opening(inputs))
    assert len(logits) == len(inputs.ids) and logits[1:-1, :-9].max() < -3


def test_the_likely_findings_are_those_of_the_whole_network(model):
    contract = document(FILLER + CLAUSES)
    early, whole = (
        {(f.clause, f.start): f.score for f in each.scan(contract).findings if f.score > 0.6}
        for each in (model, replace(model, fast_scorer=None))
    )
    assert len(whole) >= 2 and early == pytest.approx(whole, abs=0.05)


def test_repeated_text_is_read_once_and_gives_the_same_findings(model):
    first, second = (document(f"{FILLER}{CLAUSES}\nSigned in {city}.") for city in ("Akron", "Toledo"))
    model.fast_scorer.cache_clear()
    alone = model.scan(second)
    model.fast_scorer.cache_clear()
    model.scan(first)
    assert model.scan(second) == alone and model.fast_scorer.cache_info().hits
