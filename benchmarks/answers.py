"""Parties and answers on CUAD's validation PDFs, on which the model was neither trained nor calibrated.

    python -m benchmarks.answers

The scores come from ../shared/tools/score_answers.py.
"""

import json
import runpy
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from benchmarks.inputs import DATA, validation_pdfs
from reviewer.answers.contract import answer_contract
from reviewer.answers.questions import QUESTIONS_BY_ID
from reviewer.cascade.model import load_model
from reviewer.documents.read import read_document
from reviewer.shipped import CLAUSE_MODEL

GOLD = DATA / "cuad" / "validation-answers.jsonl"


def score(answered):
    """`answered` holds each contract's ContractAnswers by its file's name."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scan.jsonl"
        lines = (json.dumps({"path": name, **asdict(each)}) for name, each in answered.items())
        path.write_text("\n".join(lines), encoding="utf-8")
        return runpy.run_path(str(DATA.parent / "tools" / "score_answers.py"))["score"](GOLD, path)


def report(scores):
    print(f"Parties F1: {scores['parties_f1']:.3f}. Invented: {scores['invented']:.1%}.")
    print("\n| Question | Asked | Right | Wrong |")
    groups = {"Dates, periods and law": [], "Who may do what, and whether it renews": []}
    for question in (each for each in QUESTIONS_BY_ID.values() if each.id in scores["questions"]):
        counts = scores["questions"][question.id]
        print(f"| `{question.id}` | {counts['asked']} | {counts['right']} | {counts['wrong']} |")
        is_fact = question.in_summary and question.kind != "yes_no"
        groups["Dates, periods and law" if is_fact else "Who may do what, and whether it renews"].append(
            counts
        )
    for name, rows in groups.items():
        asked, right, wrong = (sum(row[key] for row in rows) for key in ("asked", "right", "wrong"))
        print(f"| {name} | {asked} | {right / asked:.1%} | {wrong / asked:.1%} |")


def main():
    model, answered = load_model(CLAUSE_MODEL), {}
    scanning = answering = 0.0
    for path in validation_pdfs():
        started = time.process_time()
        document = read_document(path.read_bytes(), path.name)
        findings = model.scan(document).findings
        scanned = time.process_time()
        answered[path.name] = answer_contract(document, findings)
        scanning += scanned - started
        answering += time.process_time() - scanned
    report(score(answered))
    print(f"\nAnswers add {answering / scanning:.1%} to the processor time of reading and scanning.")


if __name__ == "__main__":
    main()
