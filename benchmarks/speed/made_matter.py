"""A large matter to measure with, made without running the model.

Its contracts are CUAD's training contracts, repeated. Their findings are the clauses that CUAD marks, among
sentences picked at random to give a real scan's number. One contract in ten is partly decided.
"""

import hashlib
import random
import re
import tempfile
from collections import defaultdict
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from benchmarks.inputs import DATA
from reviewer.answers.contract import ANSWERS_VERSION
from reviewer.app.models.active_models import combine_models
from reviewer.cascade.catalogue import catalogue, match_headings
from reviewer.cascade.findings import BEYOND_SLIDER, Finding, Scan
from reviewer.documents.document import READER_VERSION, Document
from reviewer.documents.text.plain import read_plain
from reviewer.matter import edits
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.matter import Matter
from reviewer.matter.storage import schema
from reviewer.training.data.marked_contracts import MarkedContract, read_examples

FALSE_ALARMS = 500  # In a contract of 50,000 characters. About one in eight shows at the default setting.
MODELS = combine_models(())  # Those that ship.
_SENTENCE = re.compile(r"[A-Z][^.\n]{40,600}\.")


def made_matter(contracts: int = 2000) -> Path:
    """Returns a matter of that size, cached until the model or the storage changes. Work on a copy."""
    versions = MODELS.card.id, MODELS.taggers_id, READER_VERSION, ANSWERS_VERSION, schema.DERIVED_VERSION
    name = hashlib.sha256(repr((versions, schema.TABLES)).encode() + Path(__file__).read_bytes()).hexdigest()[
        :12
    ]
    path = Path(tempfile.gettempdir()) / "reviewer-benchmarks" / f"{contracts}-{name}.reviewer"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            _build(draft := Path(folder) / path.name, contracts)
            for old in path.parent.glob(f"{contracts}-*.reviewer"):
                old.unlink()
            draft.rename(path)
    return path


def _build(path: Path, contracts: int) -> None:
    source = DATA / "cuad" / "train.json.gz"
    if not source.exists():
        raise SystemExit("This benchmark needs ../shared/data/cuad/train.json.gz.")
    chance = random.Random(0)
    scanned = [(each.name, *_scanned(each, chance)) for each in read_examples(source)[:contracts]]
    chosen = list(islice(cycle(scanned), contracts))
    names = [f"{number:04} {name[:70]}.txt" for number, (name, *_) in enumerate(chosen, 1)]
    with closing(Matter(path, create=True)) as matter:
        matter._database.run("PRAGMA synchronous = OFF")
        matter.remember({"name": f"{contracts:,} contracts", "untitled": False})
        ids = matter.file_list.add(FileInfo(name, str(Path("/contracts", name).absolute())) for name in names)
        first_with: dict[str, str] = {}
        for file_id, (name, document, scan) in zip(ids, chosen, strict=True):
            matter.drafts.link(file_id, digest := hashlib.sha256(b"%d" % file_id).hexdigest())
            if first_with.setdefault(name, digest) == digest:
                matter.readings.keep_scan(matter.readings.keep_text(digest, document), MODELS.card.id, scan)
            else:
                _copy_records(matter, first_with[name], digest)
        for file_id in ids[::10]:
            highlights = matter.load(file_id).highlights
            for state, levels in (("accepted", range(70)), ("rejected", range(80, 90))):
                if keys := [each.key for each in highlights if each.level in levels]:
                    matter.edit(file_id, lambda now, k=keys, s=state: edits.decide(now, k, s))
            matter.readings.keep_proposals(now := matter.load(file_id), now.make_proposals())


def _copy_records(matter: Matter, source: str, target: str) -> None:
    """Gives a document another's text, scan and derived records, which is much quicker than making them."""
    run = matter._database.run
    with matter._database.transaction():
        copied = "summary, proposals, reader, derived"
        run(
            f"UPDATE documents SET ({copied}) = (SELECT {copied} FROM documents WHERE hash = ?) "
            "WHERE hash = ?",
            source,
            target,
        )
        for table in ("texts", "scans", "holdings", "instances"):
            columns = ", ".join(name for _, name, *_ in run(f"PRAGMA table_info({table})")[1:])
            run(f"INSERT INTO {table} SELECT ?, {columns} FROM {table} WHERE document = ?", target, source)
        run("INSERT INTO indexed (document) VALUES (?)", target)
        old, new = map(matter.index._first_id, (source, target))
        run(
            "INSERT INTO paragraphs (rowid, words, folded, place) "
            "SELECT rowid + ?, words, folded, place FROM paragraphs WHERE rowid BETWEEN ? AND ?",
            *(new - old, old, old + 2**32 - 1),
        )


def _scanned(example: MarkedContract, chance: random.Random) -> tuple[Document, Scan]:
    document, types = read_plain(example.document.text.encode()), tuple(catalogue())
    text, sentences = document.text, [each.span() for each in _SENTENCE.finditer(document.text)]
    spans = [(mark.clause, mark.start, mark.end, chance.randint(50, 92)) for mark in example.marks]
    for _ in range(min(FALSE_ALARMS * len(text) // 50_000, 2 * FALSE_ALARMS) if sentences else 0):
        level = chance.randint(80, 98) if chance.random() < 0.22 else BEYOND_SLIDER
        spans.append((chance.choice(types), *chance.choice(sentences), level))
    taken: defaultdict[str, list[Finding]] = defaultdict(list)
    for clause, start, end, level in spans:
        if clause in types and all(end <= each.start or each.end <= start for each in taken[clause]):
            score = round((BEYOND_SLIDER - level + chance.random()) / 51, 4)
            taken[clause].append(Finding(clause, start, end, score, level))
    findings = sorted((each for found in taken.values() for each in found), key=lambda each: each.start)
    return document, Scan(tuple(findings), match_headings(document, types), taggers=MODELS.taggers_id)


if __name__ == "__main__":
    print(made_matter())
