"""Teaches a clause finder on ContractNLI with the default settings, and scores its validation agreements.

python -m benchmarks.teaching.finder [--cpu-time] [--keep FOLDER]

--cpu-time counts processor time, for a busy machine. Use it with OMP_NUM_THREADS=1.
"""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.accuracy import headline, scan_all
from benchmarks.inputs import DATA
from reviewer.app.models.kinds.clause_finder import training
from reviewer.cascade.model import load_model
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.data.marked_contracts import read_examples
from reviewer.training.finder.estimate import measure_seconds
from reviewer.training.finder.recipe import FinderRecipe

TAUGHT, TESTED = (DATA / "contract-nli" / f"{split}.json.gz" for split in ("train", "validation"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu-time", action="store_true")
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    now = time.process_time if options.cpu_time else time.perf_counter
    with tempfile.TemporaryDirectory() as scratch:

        def job(work: Path):
            return training(
                read_examples(TAUGHT), FinderRecipe("NDA"), CLAUSE_MODEL, None, work, lambda *_: None
            )

        print(f"Forecast: {measure_seconds(job(Path(scratch, 'trial')), now):.0f} s", flush=True)
        folder, start = options.keep or Path(scratch), now()
        job(folder / "work").run(folder / "model")
        print(f"Taken: {now() - start:.0f} s", flush=True)
        tested = read_examples(TESTED)
        documents = [example.document for example in tested]
        scans = scan_all(load_model(folder / "model"), documents)
    print("Rows are the slider, recall, macro recall, precision, presence F1, text highlighted and findings.")
    headline("ContractNLI", [f"{x.name}.txt" for x in tested], documents, scans, (70, 80, 90, 95), TESTED)


if __name__ == "__main__":
    main()
