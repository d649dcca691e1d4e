"""Tests the shipped contract-type tagger, on types that it knows and on documents of other kinds.

python -m benchmarks.contract_types [--rebuild]
"""

import csv
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.inputs import DATA
from reviewer import shipped
from reviewer.app.models.kinds.document_tagger import read_examples, survey_documents, teach_tags
from reviewer.cascade.model import load_model
from reviewer.cascade.tagger.model import load_tagger, tags_of
from reviewer.documents.read import read_document
from reviewer.documents.text.plain import read_plain
from reviewer.training.data.rows import LabelledText
from reviewer.training.tagger.recipe import read_recipe

HALF = 20_000  # Characters.


def contracts(split: str) -> list[LabelledText]:
    with (DATA / "cuad" / f"{split}-facts.csv").open(encoding="utf-8-sig", newline="") as file:
        types = {row["title"]: row["Contract Type"] for row in csv.DictReader(file)}
    rows = read_examples([DATA / "cuad" / f"{split}.json.gz"])
    return [replace(row, labels=(types[row.place],), document=row.place) for row in rows]


def examples() -> list[LabelledText]:
    """Returns the tagger's examples. NDAs and contracts' latter halves teach it when to give no tag."""
    typed = contracts("train")
    halves = [replace(row, text=row.text[len(row.text) // 2 :][:HALF]) for row in typed]
    others = read_examples([DATA / "contract-nli" / "train.json.gz"])
    return typed + [replace(row, labels=()) for row in (*halves, *others)]


def main() -> None:
    folder: Path = shipped.TYPE_TAGGER
    if "--rebuild" in sys.argv:
        found = survey_documents(examples())
        print(
            *teach_tags(found, folder, read_recipe(folder / "recipe.json"), lambda _: None).summary, sep="\n"
        )
    model, tested = load_tagger(folder), contracts("validation")
    given = [tags_of(model, row.text)[0] for row in tested]
    outcomes = (
        ("right" if tags == x.labels else "wrong") if tags else "none"
        for x, tags in zip(tested, given, strict=True)
    )
    print("CUAD's validation contracts:", dict(Counter(outcomes)))
    others = read_examples([DATA / "contract-nli" / "validation.json.gz"])
    print("NDAs, a type that it lacks:", dict(Counter(tags_of(model, row.text)[0] for row in others)))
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
