"""Reads the public contracts that the shipped section classifier and tagger learn from."""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.inputs import DATA

_MARKDOWN = ("standard-forms", "machine-written")


@dataclass(frozen=True)
class CorpusDocument:
    source: str
    id: str
    filer: str  # Tests are split by it. Where the source names none, the document stands for its own.
    kind: str  # The source's rough word for it.
    title: str
    text: str
    real: bool  # Nothing is tested on machine-written text, rebuilt text or checklists.


def json_lines(name: str) -> Iterator[dict[str, Any]]:
    with (gzip.open if name.endswith(".gz") else open)(DATA / name, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def cuad_filer(title: str) -> str:
    return "cuad-" + re.sub(r"\W", "", re.split(r"_| - ", title)[0]).lower()


def corpus_documents() -> Iterator[CorpusDocument]:
    """Yields the corpus, then CUAD's and ContractNLI's training contracts."""
    for source in (*_MARKDOWN, "edgar-recent", "edgar", "mergers"):
        for number, row in enumerate(json_lines(f"corpus/{source}.jsonl.gz")):
            name, made = f"{source}:{number}", source == "machine-written"
            filer = row.get("filer") or row.get("repo", "").split("/")[0] or (source if made else name)
            text = _without_markdown(row["text"]) if source in _MARKDOWN else row["text"]
            title, real = row.get("title") or row.get("id", ""), not made and row["kind"] != "checklist"
            yield CorpusDocument(source, name, str(filer), row["kind"], title, text, real)
    with gzip.open(DATA / "cuad" / "train.json.gz") as file:
        for number, row in enumerate(json.load(file)["data"]):
            title, text = row["title"], row["paragraphs"][0]["context"]
            yield CorpusDocument("cuad", f"cuad:{number}", cuad_filer(title), "commercial", title, text, True)
    for row in json_lines("contract-nli/train-texts.jsonl.gz"):
        name = f"contract-nli:{row['document']}"
        yield CorpusDocument("contract-nli", name, name, "nda", "", row["text"], row["exact"])


def written_texts(path: Path) -> Iterator[tuple[str, str]]:
    """Yields each line of a file with its label, which the last line that starts with "# " gives."""
    label = ""
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("# "):
            label = line[2:]
        else:
            yield label, line


def _without_markdown(text: str) -> str:
    text = re.sub(r"</?[a-z][^>\n]*>|\*\*|^#+ *|^-{3,}$", "", text, flags=re.MULTILINE)
    return re.sub(r"\n[ \t]*(?=\d+\. |[a-z]\. )", "\n\n", text)
