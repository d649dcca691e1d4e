"""Measures free questions: how often the answering words come first, and how often nothing is near.

usage: python -m benchmarks.asking [QUESTIONS.jsonl FOLDER]

A line of QUESTIONS is {"title", "question", "quote"}. FOLDER has a contract with each title as its stem.
Without them, it asks the model-written questions on CUAD's training contracts by which the ranking was tuned.
"""

import csv
import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks.inputs import DATA
from reviewer.answers.asking.ask import answer_question
from reviewer.answers.asking.embedding import embed_document
from reviewer.answers.asking.ranking import CLOSE, NEAR, encode_query, score_passages
from reviewer.app.scanning.batch import read_file
from reviewer.documents.text.plain import read_plain

UNRELATED = (
    "How long should I boil an egg?",
    "Which planet has the most moons?",
    "Are dogs allowed in the swimming pool?",
    "Who won the football match?",
    "Is smoking allowed on the balcony?",
    "How deep may the quarry be dug?",
)


def letters(text):
    return "".join(filter(str.isalnum, text.casefold()))


def given_questions(questions, folder):
    """Yields each contract with its rows."""
    files, by_title = {letters(each.stem): each for each in folder.iterdir()}, defaultdict(list)
    for row in map(json.loads, questions.read_text(encoding="utf-8").splitlines()):
        by_title[row["title"]].append(row)
    for title, rows in by_title.items():
        yield read_file(files[letters(title)], None), rows


def tuning_questions():
    with gzip.open(DATA / "cuad" / "train.json.gz") as file:
        texts = {each["title"]: each["paragraphs"][0]["context"] for each in json.load(file)["data"]}
    by_title = defaultdict(list)
    with (Path(__file__).parent / "corpus" / "tuning_questions.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            row["quote"] = texts[row["title"]][int(row["start"]) : int(row["end"])]
            by_title[row["title"]].append(row)
    for title, rows in by_title.items():
        yield read_plain(texts[title].encode()), rows


def main(contracts):
    results = defaultdict(list)
    for document, rows in contracts:
        embedding = embed_document(document)
        for row in rows:
            answer = answer_question(document, embedding, row["question"])
            quick = score_passages(encode_query(row["question"]), embedding)
            spans = (quick.match(quick.best(1)[0]).span, *answer.evidence)
            hits = [letters(row["quote"]) in letters(document.text[start:end]) for start, end in spans]
            results["first, by the quick score alone"].append(hits[0])
            results["first"].append(any(hits[1:2]))
            results["in three"].append(any(hits[1:]))
            results["answerable, but nothing near"].append(not answer.evidence)
            results["answerable, but called loose"].append(0 < answer.score < CLOSE)
        for question in UNRELATED:
            best = score_passages(encode_query(question), embedding).scores.max()
            results["unrelated, and nothing near"].append(best < NEAR)
            results["unrelated, but called close"].append(best >= CLOSE)
    print(json.dumps({name: round(mean(map(float, each)), 3) for name, each in results.items()}, indent=1))


if __name__ == "__main__":
    main(given_questions(*map(Path, sys.argv[1:])) if sys.argv[1:] else tuning_questions())
