"""Prints the figures on the section classifier's card.

python -m benchmarks.section_types [MODEL_TRAINED_WITHOUT_TESTS]
"""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Container
from pathlib import Path
from statistics import fmean

from benchmarks.corpus.documents import json_lines
from benchmarks.corpus.marked_clauses import marked_clauses
from benchmarks.inputs import DATA
from reviewer import shipped
from reviewer.cascade.catalogue import catalogue
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.cascade.model import load_model
from reviewer.cascade.sections.model import load_section_classifier
from reviewer.documents.text.plain import read_plain
from reviewer.training.data.marked_contracts import read_examples
from reviewer.training.sections.scores import SectionScore

TARGET_F1 = 0.7
# LEDGAR's labels for the required types, where the two names differ by more than a final "s".
LEDGAR_TYPES = {
    "Waiver Of Jury Trials": "Jury Waiver",
    "No Waivers": "Waiver",
    "Integration": "Entire Agreement",
    "Modifications": "Amendments",
    "Specific Performance": "Injunctive Relief",
    "Positions": "Duties",
    "Liens": "Limit On Liens",
    "Withholdings": "Tax Withholding",
    "Transactions With Affiliates": "Affiliate Transactions",
    **dict.fromkeys(("Death", "Disability"), "Death Or Disability"),
    **dict.fromkeys(("Binding Effects", "Successors"), "Successors And Assigns"),
    **dict.fromkeys(("Consent To Jurisdiction", "Submission To Jurisdiction", "Venues"), "Jurisdiction"),
}


def print_types() -> None:
    scores = [SectionScore(**row) for row in json.loads((shipped.SECTION_MODEL / "report.json").read_bytes())]
    packs = list(dict.fromkeys(entry.packs[0] for entry in catalogue().values()))
    print(
        "| Type | Packs | Real sections | Filers | Precision | Recall | F1 |\n|---|---|---|---|---|---|---|"
    )
    for each in sorted(scores, key=lambda each: packs.index(catalogue()[each.name].packs[0])):
        weak = " (weak)" * (each.f1 < TARGET_F1)
        figures = (
            f"{each.precision:.2f} | {each.recall:.2f} | {each.f1:.2f}{weak}"
            if each.measured
            else "| | Not measured"
        )
        kinds = ", ".join(catalogue()[each.name].packs)
        print(f"| {each.name} | {kinds} | {each.sections} | {each.documents} | {figures} |")


def print_other_sources(folder: Path) -> None:
    """Prints how often the best finding is right, when each provision is scanned as a file of its own."""
    lines = (DATA / "corpus" / "required-types.txt").read_text(encoding="utf-8").splitlines()
    groups = {name.strip(): line.split(":")[0] for line in lines for name in line.split(":")[1].split(",")}
    model, outcomes = load_section_classifier(folder), defaultdict(list)

    def judge(text: str, due: str, types: Container[str], *rows: str) -> None:
        findings = model.scan(read_plain(text.encode())).findings
        shown = (each for each in findings if each.clause in types and each.level <= DEFAULT_RECALL)
        found = sorted(shown, key=lambda each: -each.score)
        second = any(each.score > 0.5 and each.clause != due for each in found[1:])
        for row in rows:
            outcomes[row].append((bool(found) and found[0].clause == due, second))

    for row in json_lines("ledgar/train.jsonl"):
        names = (LEDGAR_TYPES.get(row["label"]), row["label"], row["label"].removesuffix("s"))
        if due := next((name for name in names if name in groups), None):
            judge(row["text"], due, groups, f"LEDGAR: {groups[due]}", "LEDGAR: all")
    for kind, due, text in marked_clauses():
        judge(text, due, catalogue().keys() - {"Data Protection"}, f"{kind}: among all types")
        if due in groups:
            judge(text, due, groups, f"{kind}: {'lease' if groups[due] == 'Lease' else 'other'} types")
    for group, pairs in sorted(outcomes.items()):
        print(
            f"| {group} | {len(pairs):,} |",
            *(f"{fmean(column):.1%} |" for column in zip(*pairs, strict=True)),
        )


def print_cost() -> None:
    documents = [each.document for each in read_examples(DATA / "cuad" / "validation.json.gz")[::7]]
    seconds = []
    for model in (load_model(shipped.CLAUSE_MODEL), load_section_classifier(shipped.SECTION_MODEL)):
        start = time.process_time()
        list(map(model.scan, documents))
        seconds.append(time.process_time() - start)
    print(f"It takes {seconds[1] / seconds[0]:.1%} of the clause finder's processor time.")


if __name__ == "__main__":
    print_types()
    if sys.argv[1:]:
        print_other_sources(Path(sys.argv[1]))
    print_cost()
