from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer.cascade.chunks import LONGEST, split_into_chunks
from reviewer.cascade.tokens import pack, tokenise
from tests.cascade.texts import document, jumbles


def sentences(text):
    return [" ".join(chunk.words.split()) for chunk in split_into_chunks(document(text))]


@pytest.mark.parametrize(
    "expected",
    [
        ["Acme Inc. Holdings sells to Mr. J. Smith under U.S. Government rules.", "It may stop."],
        ["Buyer shall not sell goods of Oakes Bros. Mfg. Pty. Ltd. or Vane Intl. Holdings here.", "It may."],
        ["Write to Lowe Prods. Corp., Attn. Legal Dept. Manager, 4 Elm Blvd. Suite 2.", "Buyer pays."],
        ["Oakes Bros. Mfg. Holdings shall not sell the goods to any other person in the Territory."],
        ["The goods are made by Oakes Bros.", "The price is fixed in New York.", "Buyer pays it."],
        ["The goods are listed in Exhibit A.", "Prices are fixed."],
        ['It is called the "Product."', "Nothing else is sold."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_page_furniture_does_not_cut_a_sentence():
    text = (
        "The Seller shall not\n\n12\n\nSource: ACME CORP, 10-K, 3/4/2019\n\n\n\n\n\ncompete with the Buyer."
    )
    assert sentences(text) == ["The Seller shall not compete with the Buyer."]


def test_a_sentence_knows_its_headings():
    chunks = split_into_chunks(
        document("9. Liability\n\n9.1 Cap. It is the fees paid.\n\n10. Notices\n\nWrite.")
    )
    capped = next(chunk for chunk in chunks if "fees" in chunk.words)
    assert [chunks[index].words for index in capped.headings] == ["9. Liability", "9.1 Cap."]
    assert [chunks[index].words for index in chunks[-1].headings] == ["10. Notices"]


def test_a_list_inside_a_sentence_can_be_cut_into_items():
    text = "Secrets exclude what is: (a) public; or (b) known under Section (c) below. Nothing else."
    chunks = split_into_chunks(document(text), items=True)
    assert [(chunk.words, chunk.headings) for chunk in chunks] == [
        ("Secrets exclude what is:", ()),
        ("(a) public; or", (0,)),
        ("(b) known under Section (c) below.", (0,)),
        ("Nothing else.", ()),
    ]


@given(jumbles, st.booleans())
def test_chunks_hold_every_word_once(text, items):
    whole = document(text)
    chunks = split_into_chunks(whole, items)
    assert all(a.end <= b.start for a, b in pairwise(chunks))
    assert all(0 < len(chunk.words) == chunk.end - chunk.start <= LONGEST for chunk in chunks)
    held = {place for chunk in chunks for place in range(chunk.start, chunk.end)}
    numbers = {place for s in whole.sections if not s.heading for place in range(s.start, s.body)}
    assert {place for place, letter in enumerate(text) if letter.isalpha()} <= held | numbers


@given(jumbles, st.integers(64, 256), st.randoms())
def test_windows_hold_every_chosen_token_and_fit(model, text, size, random):
    tokens = tokenise(split_into_chunks(document(text)), model.tokenizer)
    chosen = np.array([random.random() < 0.6 for _ in tokens.chunks], bool)
    windows = list(pack(tokens, chosen, size))
    assert all(len(window) <= size for window in windows)
    assert set(np.flatnonzero(chosen[tokens.owners[:-2]])) <= {
        place for window in windows for place in window
    }


def test_a_page_number_is_left_out_after_any_long_gap():
    for gap in ("\n\n", "   ", " " * 60_000):
        assert "17" not in " ".join(sentences(f"Buyer shall pay{gap}17 \n\n18\n\nthe fees."))
