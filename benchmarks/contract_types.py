"""Tests the shipped contract-type tagger, on real documents that it was not taught.

python -m benchmarks.contract_types [--rebuild]
"""

import csv
import random
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from benchmarks.corpus.document_kinds import kinds_of
from benchmarks.corpus.documents import corpus_documents, written_texts
from benchmarks.inputs import DATA
from reviewer import shipped
from reviewer.answers.playbook import playbook_for_kind
from reviewer.app.models.kinds.document_tagger import read_examples, survey_documents, teach_tags
from reviewer.cascade.catalogue import OTHER_KINDS
from reviewer.cascade.model import load_model
from reviewer.cascade.tagger.model import Tagger, load_tagger, tags_of
from reviewer.documents.read import read_document
from reviewer.documents.text.plain import read_plain
from reviewer.training.data.rows import LabelledText
from reviewer.training.tagger.recipe import read_recipe

HALF, SHORTEST = 20_000, 500  # Characters.
# How many documents to learn from, where it is not 45. Mergers are long and much alike.
MOST = {(): 90, ("Merger",): 25, ("Employment",): 70, ("NDA",): 70}
BODY_FROM = {
    "SaaS": "Hosting",
    "Order Form": "Service",
}  # For the kinds with no whole document to learn from.


def contracts(split: str) -> list[LabelledText]:
    with (DATA / "cuad" / f"{split}-facts.csv").open(encoding="utf-8-sig", newline="") as file:
        types = {row["title"]: row["Contract Type"] for row in csv.DictReader(file)}
    rows = read_examples([DATA / "cuad" / f"{split}.json.gz"])
    return [replace(row, labels=(types[row.place],), document=row.place) for row in rows]


def corpus_examples() -> tuple[list[LabelledText], list[LabelledText]]:
    """Returns the corpus's documents to learn from, and the real ones to test on. No filer is in both."""
    taught: list[LabelledText] = []
    tested: list[LabelledText] = []
    counts: Counter[object] = Counter()
    documents = [each for each in corpus_documents() if each.source != "cuad"]
    random.Random(0).shuffle(documents)
    for document in documents:
        if (tags := kinds_of(document)) is None or len(document.text) < SHORTEST:
            continue
        row = LabelledText(document.text, tags, document.filer, place=document.id)
        scarce = "Lease" in tags  # The few real leases are all needed for the test.
        kept_out = document.source == "standard-forms" or scarce or crc32(document.filer.encode()) % 4 == 0
        if document.real and kept_out:
            tested.append(row)
        elif counts[tags] < MOST.get(tags, 45) and not (document.real and counts[tags, document.filer]):
            counts.update([tags, (tags, document.filer)])
            taught.append(row if document.real else replace(row, document=document.id))
    tested_filers = {row.document for row in tested}
    return [row for row in taught if row.document not in tested_filers], tested


def written_examples(taught: list[LabelledText]) -> list[LabelledText]:
    """Returns the model-written openings, each followed by pieces of other documents, like it and unlike."""
    chance, rows = random.Random(0), []
    unlike = [row.text for row in taught if row.labels in (("Service",), ("License",), ("Outsourcing",))]
    for number, (tag, opening) in enumerate(written_texts(shipped.TYPE_TAGGER / "sources" / "openings.txt")):
        alike = [row.text for row in taught if row.labels == (BODY_FROM.get(tag, tag),)]
        bodies = [(alike, 600), (unlike, 4000), (alike, 10_000), (alike, 40_000)]
        for texts, size in bodies[: 2 if tag == "Order Form" else None]:
            text = chance.choice(texts)
            rows.append(
                LabelledText(f"{opening}\n\n{text[len(text) // 4 :][:size]}", (tag,), f"written {number}")
            )
    return rows


def examples(corpus: list[LabelledText]) -> list[LabelledText]:
    """Returns the tagger's examples. Contracts' latter halves teach it when to give no tag."""
    typed = contracts("train")
    halves = [replace(row, text=row.text[len(row.text) // 2 :][:HALF], labels=()) for row in typed]
    return [*typed, *halves, *corpus, *written_examples([*typed, *corpus])]


def print_kinds(model: Tagger, tested: list[LabelledText]) -> None:
    given = [tags_of(model, row.text)[0] for row in tested]
    print("| Tag | Documents | Found | Given to another |\n|---|---|---|---|")
    for tag in (*OTHER_KINDS, "Consulting"):
        pairs = Counter((tag in row.labels, tag in tags) for row, tags in zip(tested, given, strict=True))
        found = pairs[True, True]
        print(f"| {tag} | {found + pairs[True, False]} | {found} | {pairs[False, True]} |")
    print(f"Of {len(tested)} documents.")


def main() -> None:
    folder: Path = shipped.TYPE_TAGGER
    taught, kept_out = corpus_examples()
    if "--rebuild" in sys.argv:
        found = survey_documents(examples(taught))
        print(
            *teach_tags(found, folder, read_recipe(folder / "recipe.json"), lambda _: None).summary, sep="\n"
        )
    model, tested = load_tagger(folder), contracts("validation")
    given = [tags_of(model, row.text)[0] for row in tested]
    outcomes = (  # CUAD gives an amendment the type of what it amends.
        ("right" if {*tags} - {"Amendment"} == {*x.labels} else "wrong")
        if {*tags} - {"Amendment"}
        else "none"
        for x, tags in zip(tested, given, strict=True)
    )
    print("CUAD's validation contracts:", dict(Counter(outcomes)))
    print("Their playbooks:", dict(Counter(playbook_for_kind(tags).key for tags in given)))
    others = read_examples([DATA / "contract-nli" / "validation.json.gz"])
    print_kinds(model, [*kept_out, *tested, *(replace(row, labels=("NDA",)) for row in others)])
    for path in sorted((DATA / "contracts").iterdir()):
        print(path.name, *tags_of(model, read_document(path.read_bytes(), path.name).text)[0], sep=": ")
    finder, documents = (
        load_model(shipped.CLAUSE_MODEL),
        [read_plain(x.text.encode()) for x in tested[::7]],
    )
    seconds = []
    for work in (finder.scan, lambda document: tags_of(model, document.text)):
        start = time.process_time()
        list(map(work, documents))
        seconds.append(time.process_time() - start)
    print(f"Tagging takes {seconds[1] / seconds[0]:.1%} of the processor time that finding clauses does.")


if __name__ == "__main__":
    main()
