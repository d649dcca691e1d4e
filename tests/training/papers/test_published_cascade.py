import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score
from tokenizers import Tokenizer

from reviewer.app.models.finder_evaluation import evaluate
from reviewer.app.teach.train_from_files import train_from_files
from reviewer.cascade.candidates import probability
from reviewer.cascade.chunks import split_into_chunks
from reviewer.cascade.model import load_model
from reviewer.cascade.tokens import tokenise
from reviewer.cascade.windows import cut, read_words, stride_for
from reviewer.errors import UserError
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.data.marked_contracts import MarkedSpan, read_examples
from reviewer.training.finder.recipe import read_recipe
from reviewer.training.papers.cascade import windows as labelling
from tests.cascade.texts import document, jumbles
from tests.papers import BREACH, CLAUSES, PROVIDERS, write_cuad

FILLER = [*CLAUSES["Payment"], *CLAUSES["Law"], *CLAUSES["Staff"]]
RECIPE = {
    "method": "published",
    "clause": "data BREACH",
    "window": 128,
    "folds": 3,
    "course": {"epochs": 12, "rate": 0.02, "batch": 4},
}


def contract(number):
    sentences = np.random.default_rng(number).choice(FILLER, 30).tolist()
    sentences.insert(number * 7 % 30, BREACH[number % 6])
    return "\n\n".join([f"Agreement with {PROVIDERS[number % 6]} Ltd.", *sentences])


def write_marked(path, numbers):
    marked = {}
    for number in numbers:
        quotes = {"Provider": PROVIDERS[number % 6], "Data breach": BREACH[number % 6]}
        marked[number] = contract(number), quotes
    return write_cuad(path, marked)


def teach(folder, output, **changes):
    recipe, said = output.with_suffix(".json"), []
    recipe.write_text(json.dumps(RECIPE | changes))
    train_from_files(
        "clause-finder", [folder / "train.json"], output, str(folder / "base"), recipe, said.append
    )
    return said


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer.from_file(str(CLAUSE_MODEL / "tokenizer.json"))


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """A RoBERTa with room for 96 tokens, which is fewer than the recipe asks for."""
    import torch
    from transformers import RobertaConfig, RobertaModel

    torch.set_num_threads(1)
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("published cascade")
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    shape = RobertaConfig(vocab_size=30522, max_position_embeddings=98, **sizes)
    RobertaModel(shape).save_pretrained(folder / "base")
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(CLAUSE_MODEL / name, folder / "base")
    write_marked(folder / "train.json", range(24))
    teach(folder, folder / "model")
    return folder


def labelled(examples, tokenizer):
    texts = [(x, tokenise(split_into_chunks(x.document), tokenizer)) for x in examples]
    return labelling.label_windows(texts, tokenizer, "Data breach", 94)


@given(st.integers(1, 3000), st.integers(64, 512), st.integers(1, 700))
def test_a_span_no_longer_than_the_overlap_lies_whole_in_some_window(tokens, size, longest):
    stride = stride_for(size, longest)
    windows, length = cut(tokens, size, stride), min(size - stride + 1, tokens)
    starts = np.arange(tokens - length + 1)[:, None]
    assert ((windows[:, 0] <= starts) & (starts + length <= windows[:, 1])).any(axis=1).all()
    assert (np.diff(windows) == min(size, tokens)).all() and windows[-1, 1] == tokens
    assert stride == 64 or size - stride + 1 == longest


def test_a_window_is_positive_when_it_holds_over_half_of_a_mark():
    windows = np.array([(0, 104), (0, 105), (0, 106), (104, 200), (105, 200)])
    assert labelling.holds(windows, np.array([(100, 110)]))[:, 0].tolist() == [0, 0, 1, 1, 0]


@given(jumbles)
def test_each_word_is_placed_at_its_token(tokenizer, jumble):
    text = f"{jumble} The end."
    wording = read_words(tokenise(split_into_chunks(document(text)), tokenizer), tokenizer)
    for word, (start, end) in zip(wording.words, wording.offsets[wording.places], strict=True):
        assert start < text.lower().index(word, start) < end or text[start:].lower().startswith(word)


def test_the_filter_takes_the_words_of_highest_information_gain(tmp_path, tokenizer):
    contracts, stride = labelled(read_examples(write_marked(tmp_path / "a.json", range(12))), tokenizer)
    words = sorted({word for each in contracts for word in each.wording.words})
    present = np.concatenate([each.wording.presence(words, each.spans) for each in contracts])
    positive = np.concatenate([each.positive for each in contracts])
    gains = {word: mutual_info_score(positive, column) for word, column in zip(words, present.T, strict=True)}
    fitted = labelling.fit_window_filter(contracts, stride)
    assert len(words) > len(fitted.words) == 100 and fitted.words[0] == "data"
    assert [gains[word] for word in fitted.words] == pytest.approx(sorted(gains.values())[::-1][:100])
    assert (probability(labelling.filter_scores(fitted, contracts))[positive] > 0.99).all()


def test_undecided_text_is_no_negative(tmp_path, tokenizer):
    [example] = read_examples(write_marked(tmp_path / "a.json", [2]))
    half_read = replace(example, unsure=(MarkedSpan("Data breach", 0, len(example.document.text)),))
    (whole, half), _ = labelled([example, half_read], tokenizer)
    assert not whole.positive.all()
    assert half.marked.tolist() == [True] and len(whole.marked) > 30
    assert half.spans.tolist() == whole.spans[whole.positive].tolist()


def test_the_transformer_reads_only_what_the_filter_passes(taught):
    model, read = load_model(taught / "model"), []
    watched = replace(model, scorer=lambda ids: read.append(ids) or model.scorer(ids))
    text = contract(100)
    best = max(watched.scan(document(text)).findings, key=lambda finding: finding.score)
    assert text[best.start : best.end] == BREACH[100 % 6]
    assert 0 < len(read) <= 4 and {len(ids) for ids in read} == {96}
    assert any(model.tokenizer.token_to_id("data") in ids for ids in read)


def test_what_the_filter_drops_is_still_a_candidate(taught):
    model = load_model(taught / "model")
    closed = replace(model, settings=replace(model.settings, gate=1), scorer=None)
    text = contract(100)
    best = max(closed.scan(document(text)).findings, key=lambda finding: finding.score)
    assert text[best.start : best.end] == BREACH[100 % 6]
    assert not model.scan(document(" ")).findings


def test_it_learns_from_what_passes_and_from_the_positives_that_do_not(taught, tmp_path, tokenizer):
    examples = read_examples(taught / "train.json")
    contracts = [each for n, each in enumerate(labelled(examples, tokenizer)[0]) if n % 3]
    positive = np.concatenate([each.positive for each in contracts])
    said = teach(taught, tmp_path / "model", threshold=1 - 1e-12, course={"epochs": 1})
    assert f"Learning clauses from {positive.sum()} of {len(positive)} windows: 0%" in said


def test_it_is_scanned_with_and_evaluated_like_any_other_model(taught, tmp_path):
    scores = evaluate(write_marked(tmp_path / "mixed.json", range(21, 36)), taught / "model", print)
    assert scores["contracts"] == 12 and list(scores["types"]) == ["Data breach"]
    assert scores["slider"]["90"]["recall"] >= 0.75 and scores["slider"]["90"]["findings_per_contract"] < 4
    (tmp_path / "a.txt").write_text(contract(100))
    code = "import sys; from reviewer.cli import main; sys.exit(main(sys.argv[1:]) or 'torch' in sys.modules)"
    command = ["scan", tmp_path / "a.txt", "--model", taught / "model", "--recall", "98", "--format", "jsonl"]
    out = subprocess.run([sys.executable, "-c", code, *command], capture_output=True, check=True).stdout
    assert BREACH[100 % 6] in [finding["text"] for finding in json.loads(out)["findings"]]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"clause": ""}, "one that is marked: Data breach, Provider"),
        ({"clause": "Insurance"}, "one clause type at a time"),
        ({"clause": ["Data breach"]}, "“clause” must be text"),
        ({"clause": "Provider"}, "marked as a few words"),
        ({"method": "cascade"}, "“method” must be"),
        ({"threshold": 30}, "under 1"),
        ({"window": 10}, "at least 64"),
        ({"teacher": "bert"}, "no “teacher”"),
    ],
)
def test_a_recipe_that_cannot_work_is_refused(taught, tmp_path, changes, cause):
    with pytest.raises(UserError, match=cause):
        teach(taught, tmp_path / "model", **changes)
    assert [path.name for path in tmp_path.iterdir()] == ["model.json"]


def test_the_first_release_takes_it_for_a_newer_model(taught):
    assert json.loads((taught / "model" / "model.json").read_text())["format"] > 1


def test_a_course_given_in_part_keeps_the_rate_that_suits_roberta(tmp_path):
    (tmp_path / "recipe.json").write_text('{"method": "published", "course": {"epochs": 1}}')
    course = read_recipe(tmp_path / "recipe.json").course
    assert (course.epochs, course.rate) == (1, 2e-5)
