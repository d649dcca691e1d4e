"""A new model: GPT-J's architecture, and a byte-level BPE vocabulary from the corpus."""

from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import GPTJConfig, PreTrainedTokenizerFast

from reviewer.training.papers.lexgpt.corpus import PretrainingCorpus
from reviewer.training.papers.lexgpt.recipe import PretrainingRecipe

_END = "<|endoftext|>"
_SAMPLE = 200_000_000  # Characters. The trainer holds every different word in memory.


def new_config(recipe: PretrainingRecipe, vocabulary: int) -> Any:
    return GPTJConfig(
        vocab_size=vocabulary,
        n_positions=recipe.length,
        n_embd=recipe.width,
        n_layer=recipe.layers,
        n_head=recipe.heads,
        rotary_dim=recipe.width // recipe.heads // 4,  # As in GPT-J.
        activation_function="gelu_pytorch_tanh",
        bos_token_id=0,
        eos_token_id=0,
    )


def write_vocabulary(corpus: PretrainingCorpus, recipe: PretrainingRecipe, folder: Path) -> None:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=recipe.vocabulary,
        special_tokens=[_END],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(corpus.sample(_SAMPLE), trainer)
    wrapped = PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token=_END, eos_token=_END, model_max_length=recipe.length
    )
    wrapped.save_pretrained(folder)
