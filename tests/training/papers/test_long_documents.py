"""The published strategies, on tiny real encoders."""

import json

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

from reviewer.app.models.kinds import document_tagger
from reviewer.cascade.tagger.model import tags_of
from reviewer.cascade.tagger.phrases import sentences
from reviewer.cli import main
from reviewer.errors import Cancelled, UserError
from reviewer.training.papers.long_documents import encoder_tagger
from reviewer.training.papers.long_documents.summaries import centrality, summary
from reviewer.training.tagger.recipe import TaggerRecipe
from tests.tagged import EARNS, agreement, tagged_rows, write_folders

ROWS = tagged_rows(16, sentences=4)
SIZES = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
FAMILIES = {
    "bert": {"max_position_embeddings": 32},
    "longformer": {"max_position_embeddings": 130, "attention_window": 8},
    "modernbert": {"max_position_embeddings": 128, "cls_token_id": 0, "sep_token_id": 2},
}


def tiny_encoder(folder, family):
    special = {"cls_token": "<s>", "pad_token": "<pad>", "sep_token": "</s>", "mask_token": "<mask>"}
    tokenizer = Tokenizer(models.WordLevel(unk_token="<mask>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    trainer = trainers.WordLevelTrainer(special_tokens=[*special.values()], show_progress=False)
    tokenizer.train_from_iterator([row.text for row in tagged_rows()], trainer)
    tokenizer.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
    ids = {"vocab_size": tokenizer.get_vocab_size(), "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, **SIZES, **ids, **FAMILIES[family])
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)
    return folder


def teach(base, output, progress=lambda _: None, **settings):
    document_tagger.teach_published(
        document_tagger.survey_documents(ROWS), base, output, TaggerRecipe(**settings), progress
    )
    return document_tagger.load(output)


@pytest.mark.parametrize("family", ["longformer", "modernbert"])
def test_long_attention_learns_and_reads_to_the_end_of_a_document(tmp_path, family):
    base = tiny_encoder(tmp_path / "base", family)
    model = teach(base, tmp_path / "model", strategy="long", length=128, epochs=50, rate=3e-3, batch=16)
    right = [(tag in tags_of(model, row.text)[0]) == (tag in row.labels) for row in ROWS for tag in EARNS]
    assert sum(right) > 0.6 * len(right)  # Each tag is on half of them.
    start = agreement([], 0, 5)  # Longer than the local window, and than the short strategies' base reads.
    assert model.chances(f"{start} {EARNS['Staff'][0]}") != model.chances(f"{start} {EARNS['Inspection'][0]}")
    assert len(model.tokens(agreement([], 0))) == 128
    with pytest.raises(UserError, match="at most 128 tokens"):
        teach(base, tmp_path / "other", strategy="long", length=129)


@pytest.mark.parametrize("strategy", ["first", "summary", "chunked-summary"])
def test_each_short_strategy_from_the_command_line(tmp_path, capsys, strategy):
    base, data = tiny_encoder(tmp_path / "base", "bert"), write_folders(tmp_path / "examples", ROWS)
    (recipe := tmp_path / "recipe.json").write_text('{"epochs": 1, "ranking": "lexrank"}')
    options = ["--kind", "document-tagger", "--strategy", strategy, "--base", base, "--recipe", recipe]
    assert main(list(map(str, ["train", data, *options, "-o", tmp_path / "model"]))) == 0
    assert main(["predict", str(tmp_path / "model"), str(data)]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[0])["scores"].keys() == EARNS.keys()
    model, text = document_tagger.load(tmp_path / "model"), agreement([], 1, 12)
    start = model.tokenizer(text, truncation=True, max_length=32)["input_ids"]
    assert len(model.tokens(text)) == 32 and (model.tokens(text) == start) == (strategy == "first")


def test_it_resumes_to_the_same_model(tmp_path, monkeypatch):
    monkeypatch.setattr(encoder_tagger, "CHECKPOINT_SECONDS", 0)
    base, settings, heard = tiny_encoder(tmp_path / "base", "bert"), {"strategy": "first", "epochs": 3}, []

    def stop(now):
        if now.stage == "Learning" and now.done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        teach(base, tmp_path / "cut", stop, **settings)
    resumed, whole = (
        teach(base, tmp_path / "cut", heard.append, **settings),
        teach(base, tmp_path / "whole", **settings),
    )
    assert min(now.done for now in heard if now.stage == "Learning") > 0.5
    assert resumed.chances(ROWS[0].text) == pytest.approx(whole.chances(ROWS[0].text), abs=1e-6)


@pytest.mark.parametrize("ranking", ["textrank", "lexrank"])
def test_the_sentence_that_links_the_others_ranks_first(ranking):
    texts = ["fees payable monthly", "software licence granted", "software licence fees payable", "weather"]
    assert centrality(texts, ranking).argsort()[[0, -1]].tolist() == [3, 2]


@given(st.integers(1, 40), st.integers(14, 200), st.booleans(), st.booleans())
def test_a_summary_fills_its_room_in_order_with_or_without_punctuation(count, room, by_chunk, bare):
    text = agreement([], count, count)
    pieces, numbers = sentences(text.replace(".", "") if bare else text), iter(range(10**6))
    tokens = [[next(numbers) for _ in each.split()] for each in pieces]
    kept, total = summary(pieces, tokens, room, "textrank", by_chunk), next(numbers)
    assert kept == sorted(set(kept)) and len(kept) <= room
    assert len(kept) == min(room, total) or (by_chunk and kept)


def test_chunk_by_chunk_takes_an_equal_share_of_each_part():
    pieces = [f"alike words {n}" if n < 10 else f"lone{n}" for n in range(40)]
    tokens = [[n] * 5 for n in range(40)]
    assert set(summary(pieces, tokens, 50, "textrank", False)) == set(range(10))
    kept = summary(pieces, tokens, 50, "textrank", True)
    assert all(sum(quarter * 10 <= n <= quarter * 10 + 10 for n in kept) >= 12 for quarter in range(4))
