"""Compares ways of tagging long documents on CUAD, where a contract's tags are the clause types in it.

python -m benchmarks.papers.tagging [--full] [--keep FOLDER] [ARM ...]

Each arm learns from cuad/train and is scored on cuad/validation. Without --full, the published strategies use
BERT-tiny, so that they take minutes on a processor. With --keep, a finished arm is not run again.
Times are processor time: set OMP_NUM_THREADS=1.
"""

import argparse
import json
import tempfile
import time
from dataclasses import asdict, replace
from pathlib import Path

from benchmarks.inputs import DATA
from benchmarks.teaching.labeller import plain_svm
from reviewer.app.models.base_models import fetch_base
from reviewer.app.models.kinds import document_tagger
from reviewer.app.teach.model_output import progress_printer
from reviewer.cascade.tagger.model import tags_of
from reviewer.training.data.survey import Survey
from reviewer.training.labeller.metrics import score
from reviewer.training.tagger.recipe import PUBLISHED, TaggerRecipe

PLOT = Path(__file__).parents[2] / "docs" / "images" / "tagging.png"
TARGET = 0.85
SMALL, SMALL_RATE, SMALL_LONG_EPOCHS = "google/bert_uncased_L-2_H-128_A-2", 1e-3, 6
ARMS = {
    "commonest": "The commonest tags, reading nothing",
    "svm-start": "TF-IDF and SVM, first 400 words",
    "svm": "TF-IDF and SVM, whole text",
    "first": "First 512 tokens",
    "textrank": "TextRank summary",
    "lexrank": "LexRank summary",
    "chunked": "TextRank, chunk by chunk",
    "long": "Long attention, 4,096 tokens",
    "default": "Our default, whole text",
}
RECIPES = {
    "first": TaggerRecipe(strategy="first"),
    "textrank": TaggerRecipe(strategy="summary"),
    "lexrank": TaggerRecipe(strategy="summary", ranking="lexrank"),
    "chunked": TaggerRecipe(strategy="chunked-summary"),
    "long": TaggerRecipe(strategy="long"),
}


def small_base(folder: Path, long: bool) -> Path:
    """Makes BERT-tiny without attention dropout, which is very slow on a processor.

    With `long`, it becomes a Longformer as RoBERTa did: its positions are repeated up to 4,096, and global
    attention starts as a copy of local attention.
    """
    import torch
    import transformers

    source = fetch_base(SMALL, print)
    model = transformers.BertModel.from_pretrained(source, attention_probs_dropout_prob=0)
    if long:
        shared = {k: v for k, v in model.config.to_diff_dict().items() if k != "model_type"}
        wider = {"max_position_embeddings": 4097, "attention_window": 128, "architectures": None}
        weights = model.state_dict()
        positions = weights[name := "embeddings.position_embeddings.weight"]
        weights[name] = torch.cat([positions[:1], positions.repeat(8, 1)])
        for name in [name for name in weights if ".attention.self." in name]:
            part, _, kind = name.rpartition(".")
            weights[f"{part}_global.{kind}"] = weights[name]
        model = transformers.LongformerModel(transformers.LongformerConfig(**shared | wider))
        model.load_state_dict(weights)
    model.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(source).save_pretrained(folder)
    return folder


def answers(arm: str, taught: Survey, tested: Survey, work: Path, full: bool) -> list[tuple[str, ...]]:
    if arm == "commonest":
        usual = tuple(tag for tag, number in taught.counts.items() if number >= 0.4 * len(taught.rows))
        return [usual] * len(tested.rows)
    if arm.startswith("svm"):
        words = 400 if arm == "svm-start" else None
        sides = (
            [replace(x, text=" ".join(x.text.split()[:words])) for x in s.rows] for s in (taught, tested)
        )
        return plain_svm(*sides, several=True)
    if arm == "default":
        print(
            *document_tagger.teach_tags(taught, work / arm, TaggerRecipe(), lambda _: None).summary, sep="\n"
        )
    else:
        recipe = RECIPES[arm]
        if full:
            base = fetch_base(PUBLISHED[recipe.strategy][0], print)
        else:
            base = work / f"{arm}-base"
            base = base if base.exists() else small_base(base, arm == "long")
            recipe = replace(recipe, rate=SMALL_RATE, epochs=SMALL_LONG_EPOCHS if arm == "long" else 12)
        document_tagger.teach_published(taught, base, work / arm, recipe, progress_printer(print))
    model = document_tagger.load(work / arm)
    return [tags_of(model, row.text)[0] for row in tested.rows]


def plot(results: dict[str, dict]) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(7.5, 3.6), layout="constrained")
    for place, (arm, result) in enumerate(results.items()):
        value, low, high = result["micro_f1"].values()
        colour = "#1f6f43" if arm == "default" else "#1f3552" if arm in RECIPES else "#7b818b"
        axes.errorbar(value, place, xerr=[[value - low], [high - value]], fmt="o", color=colour, capsize=3)
    axes.axvline(TARGET, color="#7b818b", linestyle=":")
    axes.set_yticks(range(len(results)), [ARMS[arm] for arm in results])
    axes.set_xlabel(f"Micro-F1, with its 95% interval. The dotted line is {TARGET}.")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PLOT, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("arms", nargs="*", metavar="ARM", help=", ".join(ARMS))
    parser.add_argument("--full", action="store_true", help="the published models and settings, for a GPU")
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    if unknown := set(options.arms) - ARMS.keys():
        parser.error(f"there is no arm {unknown.pop()}")
    taught, tested = (
        document_tagger.survey_documents(document_tagger.read_examples([DATA / "cuad" / f"{split}.json.gz"]))
        for split in ("train", "validation")
    )
    results = {}
    with tempfile.TemporaryDirectory() as passing:
        work = (options.keep or Path(passing)) / ("full" if options.full else "small")
        work.mkdir(parents=True, exist_ok=True)
        for arm in options.arms or ARMS:
            if not (kept := work / f"{arm}.json").exists():
                start = time.process_time()
                given = answers(arm, taught, tested, work, options.full)
                result = {"seconds": time.process_time() - start}
                scores = {
                    x: asdict(score(x, "several", tested.rows, given)) for x in ("micro_f1", "macro_f1")
                }
                kept.write_text(json.dumps(result | scores))
            results[arm] = json.loads(kept.read_text())
    print("| Method | Micro-F1 (95% interval) | Macro-F1 | Seconds |\n|---|---|---|---|")
    for arm, result in results.items():
        micro = "{value:.3f} ({low:.2f} to {high:.2f})".format(**result["micro_f1"])
        print(f"| {ARMS[arm]} | {micro} | {result['macro_f1']['value']:.3f} | {result['seconds']:.0f} |")
    if not options.arms:
        plot(results)


if __name__ == "__main__":
    main()
