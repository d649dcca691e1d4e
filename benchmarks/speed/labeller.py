"""What a taught labeller's scan costs beside the shipped models', in processor time.

python -m benchmarks.speed.labeller MODEL... [--contracts 8]

`python -m benchmarks.teaching.labeller ledgar --keep MODEL` makes a model. Use OMP_NUM_THREADS=1.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.inputs import validation_pdfs
from reviewer.app.models.kinds.generative import load as load_labeller
from reviewer.cascade.model import load_model
from reviewer.cascade.sections.model import load_section_classifier
from reviewer.documents.read import read_document
from reviewer.shipped import CLAUSE_MODEL, SECTION_MODEL


def seconds(load: Callable[[], list], files: list[Path]) -> tuple[float, float]:
    """Returns the time to load the models and scan the first file, and then to scan the others."""
    first, *rest = (read_document(file.read_bytes(), file.name, None, False) for file in files)
    start = time.process_time()
    models = load()
    for model in models:
        model.scan(first)
    loaded = time.process_time()
    for document in rest:
        for model in models:
            model.scan(document)
    return loaded - start, time.process_time() - loaded


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--contracts", type=int, default=8)
    options = parser.parse_args()
    files = validation_pdfs()[: options.contracts + 1]
    opening, scans = seconds(
        lambda: [load_model(CLAUSE_MODEL), load_section_classifier(SECTION_MODEL)], files
    )
    print(f"Shipped models: {scans:.1f} s, after {opening:.1f} s for loading and a first contract")
    for folder in options.models:
        its_opening, its_scans = seconds(lambda folder=folder: [load_labeller(folder)], files)
        whole = (its_opening + its_scans) / (opening + scans)
        print(f"{folder}: {its_scans / scans:.2f} times that, {whole:.2f} with loading ({its_opening:.1f} s)")


if __name__ == "__main__":
    main()
