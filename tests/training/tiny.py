"""Tiny real language models, built on the spot, and examples that they can learn in a second or two."""

import random
import shutil

from reviewer.training.data.rows import LabelledText

PHRASES = {
    "Governing law": (
        "is governed by the laws of Delaware",
        "shall be construed under English law",
        "the laws of New York govern any dispute",
        "is governed by and construed under the laws of Ontario",
    ),
    "Payment": (
        "shall pay each invoice within thirty days",
        "fees are payable monthly against an invoice",
        "late payment of fees bears interest",
        "shall pay the fees in dollars",
    ),
    "Termination": (
        "may terminate on written notice",
        "may terminate for a material breach",
        "termination takes effect after notice",
        "may terminate at once upon insolvency or breach",
    ),
}
NEITHER = ("holds a meeting each quarter", "keeps the premises tidy", "appoints a project manager")
_OPENINGS = ("This Agreement", "The Supplier", "The Customer", "Each party", "The Licensee", "The Buyer")
_ENDINGS = ("as agreed", "in every case", "from the start", "without exception", "at all times")


def one_label_rows(count=90, seed=0):
    chance = random.Random(seed)
    labels = [list(PHRASES)[i % len(PHRASES)] for i in range(count)]
    return [
        LabelledText(_sentence(chance, PHRASES[x], i), (x,), f"contract {i // 5}")
        for i, x in enumerate(labels)
    ]


def several_label_rows(count=150, seed=0):
    chance, rows = random.Random(seed), []
    for i in range(count):
        labels = tuple(chance.sample(list(PHRASES), (0, 1, 1, 2, 0)[i % 5]))
        parts = [_sentence(chance, PHRASES[label], i) for label in labels] or [_sentence(chance, NEITHER, i)]
        rows.append(LabelledText(" ".join(parts), labels, f"contract {i // 5}"))
    return rows


def choice_rows(count=60, seed=0):
    chance, rows = random.Random(seed), []
    for i in range(count):
        choices = [chance.choice(PHRASES[label]) for label in chance.sample(list(PHRASES), 2 + i % 2)]
        right = chance.choice(choices)
        rows.append(LabelledText(_sentence(chance, [right], i), (right,), choices=tuple(choices)))
    return rows


def _sentence(chance, phrases, number):
    ending = f"{chance.choice(_ENDINGS)} under clause {number}.{chance.randrange(99)}"
    return f"{chance.choice(_OPENINGS)} {chance.choice(phrases)} {ending}."


def tiny_encoder(folder):
    """Saves an untrained encoder with the shipped vocabulary."""
    import torch
    import transformers

    from reviewer.shipped import CLAUSE_MODEL

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.BertModel(transformers.BertConfig(**sizes)).save_pretrained(folder)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(CLAUSE_MODEL / name, folder)
    return folder


def tiny_base(folder, family="gpt2", layers=1):
    """Saves an untrained model of the family "gpt2", "gptj" or "llama"."""
    import torch
    import transformers
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

    end = "<|endoftext|>"
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(special_tokens=[end], initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator([row.text for row in several_label_rows()], trainer)
    if family == "llama":
        tokenizer.post_processor = processors.TemplateProcessing(f"{end} $A", special_tokens=[(end, 0)])
    shared = {"vocab_size": tokenizer.get_vocab_size(), "bos_token_id": 0, "eos_token_id": 0}
    gpt = {"n_embd": 32, "n_layer": layers, "n_head": 2, "n_positions": 64}
    llama = {
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_hidden_layers": layers,
        "num_attention_heads": 2,
    }
    sizes = {"gpt2": gpt, "gptj": gpt | {"rotary_dim": 8}, "llama": llama | {"max_position_embeddings": 64}}
    torch.manual_seed(0)
    transformers.utils.logging.disable_progress_bar()
    config = transformers.AutoConfig.for_model(family, **shared, **sizes[family])
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    wrapped = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token=end, eos_token=end)
    wrapped.save_pretrained(folder)
    return folder
