"""Real clauses of three leases and three DPAs, model-labelled, on which the section classifier is tested."""

import csv
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpus.documents import corpus_documents
from benchmarks.inputs import DATA
from reviewer.documents.read import read_document

# A test's model must learn from none of these. The last republishes the two before it.
TEST_FILERS = frozenset(("1000694", "1019376", "917520", "Bonterms", "CommonPaper", "open-agreements"))


def marked_clauses() -> Iterator[tuple[str, str, str]]:
    """Yields "lease" or "dpa", a clause's type, and its words without their heading."""
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    names = {row["document"] for row in rows}
    texts = {each.id: each.text for each in corpus_documents() if each.id in names}
    texts |= {name: read_document((DATA / name).read_bytes(), name).text for name in names - set(texts)}
    for row in rows:
        words = texts[row["document"]][int(row["start"]) : int(row["end"])].split()
        yield "lease" if row["document"].startswith("edgar") else "dpa", row["type"], " ".join(words)
