"""The 17 NDA questions on ContractNLI's validation NDAs, on which the model was not trained.

python -m benchmarks.nda_answers
"""

import gzip
import json
import time
from collections import Counter

from benchmarks.inputs import DATA
from reviewer.answers.answer import SURE
from reviewer.answers.facts.contract_text import ContractText
from reviewer.answers.nda.answer import answer_nda
from reviewer.answers.nda.model import shipped_nda_model
from reviewer.documents.read import read_document

FOLDER = DATA / "contract-nli"


def main():
    with gzip.open(FOLDER / "validation.json.gz") as file:
        texts = {each["title"]: each["paragraphs"][0]["context"] for each in json.load(file)["data"]}
    shipped_nda_model()
    results, reading, answering = [], 0.0, 0.0
    for line in (FOLDER / "validation-answers.jsonl").read_text(encoding="utf-8").splitlines():
        gold = json.loads(line)
        started = time.process_time()
        flat = ContractText(read_document(texts[gold["title"]].encode(), "nda.txt").text, ()).flat
        read = time.process_time()
        results += [(answer, gold["answers"][answer.question]) for answer in answer_nda(flat)]
        reading += read - started
        answering += time.process_time() - read
    right = Counter(answer.question for answer, truth in results if answer.value == truth)
    print(f"| Question | Right, of {len(texts)} |")
    for question, count in right.items():
        print(f"| `{question}` | {count} |")
    print(f"\nRight: {right.total()} of {len(results)}, or {right.total() / len(results):.3f}.")
    print(f"Cannot tell: {sum(answer.value is None for answer, _ in results)}.")
    nos = Counter(answer.value for answer, truth in results if truth == "no")
    print(f"Of {nos.total()} true noes, it said yes to {nos['yes']} and silent to {nos['silent']}.")
    for name, sure in (("Close calls", False), ("The rest", True)):
        some = [answer.value == truth for answer, truth in results if (answer.score >= SURE) == sure]
        print(f"{name}: {sum(some)} of {len(some)} right.")
    print(f"Processor time: {answering / reading:.1f} times that of reading the text file.")


if __name__ == "__main__":
    main()
