"""Contracts with their clauses marked, and the files that they come in."""

import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.structure.sections import find_sections
from reviewer.errors import UserError
from reviewer.training.data.json_lines import parse_json_lines


@dataclass(frozen=True, slots=True)
class MarkedSpan:
    clause: str
    start: int
    end: int


@dataclass(frozen=True)
class MarkedContract:
    name: str
    document: Document
    marks: tuple[MarkedSpan, ...]
    judged: frozenset[str]  # The types that were looked for. Only for these is unmarked text a negative.
    unsure: tuple[MarkedSpan, ...] = ()  # Exceptions to that.
    heading: str | None = None  # Set when this is one provision cut from a contract, not a whole one.
    finished: bool = True  # Otherwise what a model missed was never marked, and it is no test.

    @property
    def fingerprint(self) -> str:
        return contract_fingerprint(self.document)


def contract_fingerprint(document: Document) -> str:
    """Returns what a model records of a contract that it was taught on. Spacing makes no difference."""
    return hashlib.sha256("".join(document.text.split()).encode()).hexdigest()[:12]


def read_examples(path: Path) -> list[MarkedContract]:
    """Reads CUAD's SQuAD-style JSON, gzipped or not, or JSON Lines of provisions and their headings."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            if ".jsonl" in path.name.lower():
                rows = (row for _, row in parse_json_lines(file.read()))
                return [_provision(f"{path.name}:{n}", row) for n, row in enumerate(rows, 1)]
            return [
                _contract(contract["title"], paragraph)
                for contract in json.load(file)["data"]
                for paragraph in contract["paragraphs"]
            ]
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror or error}.") from error
    except Unreadable as error:
        raise UserError(f"{path}: {error}") from error
    except (ValueError, KeyError, TypeError, AttributeError, EOFError, zlib.error) as error:
        raise UserError(
            f"{path} is neither marked contracts in CUAD's JSON format nor JSON Lines with a text and "
            f"a label in each row ({type(error).__name__}: {error})."
        ) from error


def _provision(name: str, row: dict[str, Any]) -> MarkedContract:
    return MarkedContract(
        name, Document("txt", row["text"].strip()), (), frozenset(), heading=row["label"].strip()
    )


def _contract(title: str, paragraph: dict[str, Any]) -> MarkedContract:
    text, marks, judged = paragraph["context"], [], set()
    for question in paragraph["qas"]:
        clause = question["id"].rpartition("__")[2]
        judged.add(clause)
        for answer in question["answers"]:
            start, quote = answer["answer_start"], answer["text"]
            if not quote or text[start : start + len(quote)] != quote:
                raise UserError(
                    f"In {title}, a mark for {clause} does not match the text at position {start}."
                )
            marks.append(MarkedSpan(clause, start, start + len(quote)))
    return MarkedContract(title, Document("txt", text, find_sections(text)), tuple(marks), frozenset(judged))
