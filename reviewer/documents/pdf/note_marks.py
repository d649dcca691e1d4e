"""Keeps raised figures from becoming digits of the word that they follow."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reviewer.documents.pdf.hidden.screening import Block
from reviewer.documents.pdf.words import PageWords
from reviewer.documents.raised_marks import superscript, takes_exponent

_MARK = re.compile(r"\d{1,3}(?:, ?\d{1,3})*")


def with_note_marks_apart(words: PageWords, blocks: list[Block]) -> PageWords:
    """Returns the words less the marks of notes on their page. Other raised figures become ¹, ² and so on."""
    lines = [line for block in blocks for line in block.get("lines", ()) if line["spans"]]
    raised = [found for line in lines if len(line["spans"]) > 1 for found in _raised(line)]
    if not raised:
        return words
    notes = {found[0] for line in lines if (found := re.match(r"\d+(?![.\d])", line["spans"][0]["text"]))}
    notes |= {span["text"].strip() for before, span, _ in raised if not before}
    texts, boxes = words.texts.copy(), words.boxes
    for before, span, after in reversed(raised):
        mark, (left, top, right, bottom) = span["text"].strip(), span["bbox"]
        if after.startswith(("/", "⁄")):
            written = f" {mark}" if before[-1:].isdigit() else mark
        elif not before.strip():  # It opens its note.
            written = f"{mark} " if after[:1].strip() and not span["text"].endswith(" ") else mark
        elif takes_exponent(before) or mark.split(",")[0] not in notes:
            written = superscript(mark)
        else:
            written = (
                " " if after[:1].isalnum() and not span["text"].endswith(" ") and before[-1] != " " else ""
            )
        head = before.rpartition(" ")[2] if not span["text"].startswith(" ") else ""
        overlap = np.minimum(boxes[:, 2:], (right, bottom)) - np.maximum(boxes[:, :2], (left, top))
        touching = overlap.min(axis=1) > 0.2 * span["size"]
        for part in mark.split():
            for word in np.flatnonzero(touching).tolist():
                if texts[word].startswith(head + part):
                    texts[word] = head + written + texts[word][len(head + part) :]
                    break
            head = written = ""
    return replace(words, texts=texts).only(np.array(list(map(bool, texts)), bool))


def _raised(line: Block) -> Iterator[tuple[str, Block, str]]:
    """Yields each span of small raised figures, with the text of its line before and after it."""
    spans, (x, y) = line["spans"], line["dir"]
    for place, span in enumerate(spans):
        if not _MARK.fullmatch(span["text"].strip()):
            continue
        beside = (spans[i] for i in (place - 1, place - 2, place + 1) if 0 <= i < len(spans))
        base = next((other for other in beside if other["text"].strip()), None)
        if base is None or span["size"] > 0.9 * base["size"]:
            continue
        # Measured across the line, whichever way the page is turned.
        rise = (span["origin"][0] - base["origin"][0]) * y - (span["origin"][1] - base["origin"][1]) * x
        if rise > 0.15 * base["size"]:
            before = "".join(other["text"] for other in spans[max(0, place - 8) : place])
            yield (
                before.replace("\xa0", " "),
                span,
                spans[place + 1]["text"] if place + 1 < len(spans) else "",
            )
