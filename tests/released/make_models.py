"""Makes the smallest model of each kind, and notes its answers. All the text is invented.

It is run once for each release that changes a model's format, from that release's own folder:
`python make_models.py FOLDER`. What it made is never made again.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path.cwd()))

import torch
from transformers import AutoModelForCausalLM, BertConfig, BertModel, BertTokenizer

from reviewer.app.models.kinds import document_tagger, generative
from reviewer.app.models.kinds.generative import load as load_labeller
from reviewer.app.models.kinds.language_model import pretrain
from reviewer.app.teach.train_from_files import train_from_files
from reviewer.cascade.model import load_model
from reviewer.cascade.quick import encoder_id, load_quick, read_with, write_quick
from reviewer.cascade.tagger.model import tags_of
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.data.span_labels import SpanLabels
from reviewer.training.labeller.recipe import PUBLISHED, LabellerRecipe
from reviewer.training.papers.lexgpt.recipe import recipe_of
from reviewer.training.quick.fit import fit_quick
from reviewer.training.quick.ridge import QuickExamples
from reviewer.training.tagger.recipe import TaggerRecipe
from tests.cascade.texts import document
from tests.papers import CLAUSES, agreement
from tests.tagged import tagged_rows, write_folders
from tests.training.finder.test_clause_finder import write_marked
from tests.training.papers import test_published_cascade as published
from tests.training.papers.test_long_documents import tiny_encoder
from tests.training.tiny import one_label_rows, tiny_base

folder, scratch = Path(sys.argv[1]), Path(tempfile.mkdtemp())
torch.set_num_threads(1)
torch.manual_seed(0)

marks = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
text = " ".join(map(agreement, range(6))).lower()
words = sorted({*"".join(c if c.isalnum() else f" {c} " for c in text).split()})
BertTokenizer({word: n for n, word in enumerate(marks + words)}).save_pretrained(scratch / "bert")
sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
shape = BertConfig(vocab_size=len(marks + words), max_position_embeddings=256, **sizes)
BertModel(shape).save_pretrained(scratch / "bert")
(scratch / "recipe.json").write_text(json.dumps({"folds": 2, "course": {"epochs": 40, "rate": 0.02}}))
marked = write_marked(scratch / "marked.json", range(12))
train_from_files(
    "clause-finder", [marked], folder / "finder", str(scratch / "bert"), scratch / "recipe.json", print
)

finder, encoder = load_model(folder / "finder"), encoder_id(folder / "finder")


def reading(text):
    return read_with(finder, document(text), lambda _: None, map)


def span_of(clause, number):
    start = agreement(number).index(CLAUSES[clause][number])
    return start, start + len(CLAUSES[clause][number])


def said(number):
    return SpanLabels((span_of("Law", number),), complete=True)


subject = QuickExamples("Law", "Your own type.", reading("Law"), {n: said(n) for n in range(5)})
quick, _ = fit_quick("Law", encoder, [subject], [reading(agreement(n)) for n in range(5)])
write_quick(quick, folder / "quick", adapts=False)

# It is taught to disagree with the quick model, so that its effect shows.
payments = {n: SpanLabels(accepted=(span_of("Payment", n),), rejected=said(n).accepted) for n in range(6)}
readings = [reading(agreement(n)) for n in range(6)]
adapter, _ = fit_quick("Adapted", encoder, [QuickExamples("Law", "", None, payments)], readings)
write_quick(adapter, folder / "adapter", adapts=True)

(scratch / "published.json").write_text(json.dumps(published.RECIPE | {"window": 96}))
marked = published.write_marked(scratch / "breaches.json", range(12))
train_from_files(
    "clause-finder", [marked], folder / "published", str(scratch / "bert"), scratch / "published.json", print
)

documents = tagged_rows(16, sentences=4)
train_from_files(
    "document-tagger", [write_folders(scratch / "tagged", documents)], folder / "tagger", None, None, print
)
base, recipe = (
    tiny_encoder(scratch / "encoder", "bert"),
    TaggerRecipe(strategy="first", epochs=30, rate=0.01, batch=16),
)
document_tagger.teach_published(
    document_tagger.survey_documents(documents), base, folder / "encoder-tagger", recipe, print
)

shape = {"layers": 1, "width": 16, "heads": 2, "vocabulary": 400, "length": 32, "rate": 0.01, "steps": 20}
texts = [" ".join(row.text for row in one_label_rows(8, seed)) for seed in range(30)]
pretrain(texts, None, folder / "language-model", recipe_of(shape, False), print)

lesson = LabellerRecipe(method=PUBLISHED, epochs=25, rate=0.01)
generative.teach_labels(
    one_label_rows(), tiny_base(scratch / "gpt2"), folder / "published-labeller", lesson, lambda _: None
)
lesson = LabellerRecipe(epochs=6, rate=3e-3, encoder=str(scratch / "bert"))
generative.teach_labels(
    one_label_rows(), tiny_base(scratch / "gpt2"), folder / "labeller", lesson, lambda _: None
)

contract, rows = agreement(5), one_label_rows(6, seed=1)
scans = {
    "finder": finder.scan(document(contract)),
    "quick": load_quick(folder / "quick", encoder).scan(document(contract), reading(contract)),
    "published": load_model(folder / "published").scan(document(contract)),
}
scans["adapter"] = load_quick(folder / "adapter", encoder).adapt(scans["quick"], reading(contract))
unseen = [row.text for row in tagged_rows(3, seed=1, sentences=4)]
language_model = AutoModelForCausalLM.from_pretrained(folder / "language-model")
answers = {
    "shipped encoder": encoder_id(CLAUSE_MODEL),
    "contract": contract,
    "texts": [row.text for row in rows],
    **{name: [(f.clause, f.start, f.end, f.score) for f in scan.findings] for name, scan in scans.items()},
    **{
        name: [(each.labels, each.scores) for each in load_labeller(folder / name).predict(rows)]
        for name in ("labeller", "labeller/keywords", "published-labeller")
    },
    "documents": unseen,
    **{
        name: [tags_of(document_tagger.load(folder / name), text) for text in unseen]
        for name in ("tagger", "encoder-tagger")
    },
    "language-model": language_model(torch.arange(8)[None]).logits[0, -1, :8].tolist(),
}
(folder / "answers.json").write_text(json.dumps(answers) + "\n")
shutil.rmtree(scratch)
