from itertools import pairwise

from reviewer.cascade.chunks import Chunk
from reviewer.cascade.tokens import tokenise

TEXTS = ["Café’s  fee,\tthe fee\n(“Fee”) ", "", " \u0301a non\x1ccompete\x85 x\xa0y [SEP] 合同", "z" * 120]


def test_encoding_word_by_word_gives_the_tokenizers_own_tokens(model):
    text = tokenise([Chunk(0, 0, each) for each in TEXTS], model.tokenizer)
    expected = [model.tokenizer.encode(each, add_special_tokens=False).ids for each in TEXTS]
    assert [text.ids[low:high].tolist() for low, high in pairwise(text.bounds)] == expected
