"""How a matter's everyday actions slow down as it grows. The contracts and findings are made up.

python benchmarks/large_matter.py
"""

import random
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from reviewer import shipped
from reviewer.app.views.listing import listing
from reviewer.cascade.card import ModelCard
from reviewer.cascade.findings import Finding, Scan
from reviewer.documents.document import Document
from reviewer.matter import edits
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.matter import Matter

SIZES = (20, 200, 2000)
CHARACTERS, FINDINGS = 50_000, 600  # Of a typical contract.


def build(path: Path, contracts: int) -> None:
    chance = random.Random(0)
    words = (shipped.RESOURCES / "sample" / "agreement.txt").read_text(encoding="utf-8").split()
    document = Document("txt", " ".join(chance.choices(words, k=CHARACTERS // 4))[:CHARACTERS])
    starts = range(0, CHARACTERS - 200, CHARACTERS // FINDINGS)
    levels = [min(chance.randrange(50, 300), 100) for _ in starts]
    scan = Scan(
        tuple(
            Finding(f"Type {number % 51}", start, start + 200, chance.random(), level)
            for number, (start, level) in enumerate(zip(starts, levels, strict=True))
        )
    )
    with closing(Matter(path, create=True)) as matter:
        for file in matter.add(FileInfo(f"{n}.txt", f"/contracts/{n}.txt") for n in range(contracts)):
            matter.link(file, f"{file:064}")
            matter.keep_scan(matter.keep_text(f"{file:064}", document), "model", scan)


def best_of_five(action: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def measure(path: Path) -> dict[str, float]:
    times = {"Open the matter": best_of_five(lambda: Matter(path).close())}
    with closing(Matter(path)) as matter:
        times["Count every file at a new setting"] = best_of_five(
            lambda: [file.tally.undecided(85) for file in matter.files.values()]
        )
        times["Load one contract"] = best_of_five(lambda: matter.load(1).highlights)
        held = matter.load(1)
        card = ModelCard("model", "", "", ())
        times["List its highlights"] = best_of_five(
            lambda: listing(held.highlights, card, 90, True, "").next_undecided()
        )
        keys = (each.key for each in held.highlights)
        times["Save a decision"] = best_of_five(
            lambda: matter.edit(1, lambda reviewed: edits.decide(reviewed, [next(keys)], "accepted"))
        )
    return times


def main() -> None:
    results = []
    with TemporaryDirectory() as folder:
        for contracts in SIZES:
            build(path := Path(folder) / f"{contracts}.reviewer", contracts)
            results.append(measure(path))
        megabytes = path.stat().st_size / 1e6
    print("| Contracts |", *(f"{size:,} |" for size in SIZES), "Largest ÷ smallest |")
    print("|---" * (len(SIZES) + 2) + "|")
    for action in results[0]:
        times = [result[action] for result in results]
        print(
            f"| {action} |", *(f"{1000 * each:.1f} ms |" for each in times), f"{times[-1] / times[0]:.1f} |"
        )
    print(f"\nThe largest file is {megabytes:.0f} MB.")


if __name__ == "__main__":
    main()
