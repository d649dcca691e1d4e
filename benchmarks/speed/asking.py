"""Times a question over 2,000 embedded contracts, as a ratio to one over 20.

python -m benchmarks.speed.asking

The vectors are made up, and as many as in CUAD's average contract: 70 passages of 4 sentences.
"""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from reviewer.answers.asking.embedding import DIMENSIONS, DocumentEmbedding, embed_document, embedding_basis
from reviewer.app.asking.embedder import Embedder
from reviewer.app.asking.matter_search import MatterSearch
from reviewer.app.background.db_thread import DbThread
from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.documents.document import Document
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.matter import Matter

LIMIT = 1.0
PASSAGES, SENTENCES, STEMS = 70, 280, 3000
TEXT = "All freight and insurance charges are borne by the Customer."


def made_embedding(chance: np.random.Generator, real: DocumentEmbedding) -> DocumentEmbedding:
    """Returns random vectors, but for one real passage, which the question has to find."""
    vectors = chance.integers(-35, 36, (PASSAGES + SENTENCES, DIMENSIONS), np.int8)
    vectors[[0, PASSAGES]] = real.vectors
    return DocumentEmbedding(
        np.tile(real.sentences, (SENTENCES, 1)),
        np.arange(0, SENTENCES + 1, SENTENCES // PASSAGES, np.int32),
        np.sort(chance.integers(1, 2**32, STEMS, np.uint32)),
        chance.integers(0, PASSAGES, STEMS, np.int32),
        vectors,
    )


def made_matter(path: Path, contracts: int) -> Matter:
    matter, chance, document = Matter(path, create=True), np.random.default_rng(0), Document("txt", TEXT)
    real = embed_document(document)
    for file_id in matter.file_list.add([FileInfo(f"{n}.txt", f"/{n}.txt") for n in range(contracts)]):
        matter.drafts.link(file_id, str(file_id))
        reviewed = matter.readings.keep_text(str(file_id), document)
        matter.embeddings.write(reviewed, embedding_basis(), made_embedding(chance, real).pack())
    return matter


def seconds_to_ask(contracts: int) -> float:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as helper:
        thread = SerialExecutor("matter")
        db_thread = DbThread(thread.ask(made_matter, Path(folder) / "m.reviewer", contracts).result(), thread)
        search = MatterSearch(db_thread, helper, Embedder(db_thread, lambda: None, lambda: False, print))
        times = []
        for _ in range(3):
            start, processor = time.perf_counter(), time.process_time()
            results = search.ask_each("Who pays for shipping?").result()
            assert results.contracts == contracts and all(results.read(0, 20).result())
            times.append((time.perf_counter() - start, time.process_time() - processor))
        db_thread.close()
    seconds, processor = sorted(times)[1]
    print(f"{contracts} contracts: {seconds:.2f} s, with {processor:.2f} s of processor time")
    return seconds


if __name__ == "__main__":
    few, many = seconds_to_ask(20), seconds_to_ask(2000)
    print(f"100 times the contracts take {many / few:.0f} times as long. The limit is {LIMIT} s.")
    sys.exit(many > LIMIT)
