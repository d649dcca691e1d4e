"""Counts the clauses that a review asks about, with each contract's own playbook and with `general`.

python -m benchmarks.stops [PATH...]
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.inputs import DATA
from reviewer import shipped
from reviewer.answers.playbook import find_playbook
from reviewer.app.scanning.batch import Scanned, files_to_scan, scan_files
from reviewer.app.scanning.scan_output import scan_result
from reviewer.cascade.findings import DEFAULT_RECALL


def main(paths):
    counts, general = defaultdict(list), find_playbook("general")
    for each in scan_files(files_to_scan(paths, None), shipped.CLAUSE_MODEL):
        if isinstance(each, Scanned):
            own, plain = (scan_result(each, DEFAULT_RECALL, playbook) for playbook in (None, general))
            for row in (own.playbook.name, "All"):
                counts[row].append((len(own.clauses), len(plain.clauses)))
    print("| Playbook | Contracts | Its clauses | With `general` |\n|---|---|---|---|")
    for name, pairs in sorted(counts.items()):
        print(f"| {name} | {len(pairs)} |", *(f"{fmean(each):.1f} |" for each in zip(*pairs, strict=True)))


if __name__ == "__main__":
    main([*map(Path, sys.argv[1:])] or [DATA / "contracts"])
