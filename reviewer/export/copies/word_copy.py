"""A Word file with comments added. Every part that takes no comment is copied as it is."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter

from reviewer.documents.errors import Unreadable
from reviewer.documents.word.compose import Composition
from reviewer.documents.word.file import WordFile
from reviewer.documents.word.package import Allowance
from reviewer.export.copies.annotations import Annotation
from reviewer.export.copies.word_anchors import in_the_body, lasting_trace, range_of
from reviewer.export.copies.word_parts import EditableParts
from reviewer.export.wording import SOFTWARE
from reviewer.matter.decisions import find_again, mark_in
from reviewer.matter.wording import excerpt

SIGNED = (
    "The original is digitally signed. A Word file cannot take comments and keep its signature, so the "
    "signature is not valid in the copy. Rely on the original as the signed one."
)
_SPAN = attrgetter("start", "end")
_QUOTED = 300  # Characters of the words that a comment quotes when it cannot stand on them.


def annotate_word(
    data: bytes, text: str, annotations: Sequence[Annotation], preface: str
) -> tuple[bytes, list[str]]:
    """Returns the annotated file, and notes for the lawyer. The annotations' offsets are into `text`."""
    file = WordFile(data, Allowance(), keep=True)
    written = Composition(file.read())
    parts = EditableParts(file)
    notes = [SIGNED] * bool(file.package.linked("", "origin"))
    traces = in_the_body(written.traces, parts.body) or [parts.first_place()]
    locate = _locator(text, written.text)
    placed = []
    for annotation in sorted(annotations, key=_order):
        first, after = locate(annotation.start, annotation.end)
        if first == after and annotation.tone == "plain":  # Quoting them would put back what was taken out.
            notes.append(f"A passage ({annotation.text}) is not marked, since its words are not in the copy.")
            continue
        found = range_of(traces, first, after)
        if not (found.exact and first < after):
            quote = excerpt(written.text[first:after] or text[annotation.start : annotation.end], _QUOTED)
            annotation = replace(annotation, text=f"{annotation.text}\nOn the words “{quote}”")
        placed.append((annotation, parts.twin(found.start), parts.twin(found.end)))
    if preface:
        if trace := lasting_trace(in_the_body(written.traces, parts.body), parts.body):
            opening = parts.twin(range_of([trace], trace.start, trace.end).start)
        else:
            opening = parts.new_last_paragraph()
        placed.insert(
            0, (Annotation(0, 0, "plain", "\n".join([preface, *notes]), SOFTWARE), opening, opening)
        )
    parts.add_comments(placed)
    copy = parts.zipped(data)
    if Composition(WordFile(copy, Allowance()).read()).text != written.text:
        raise Unreadable("Comments could not be added without changing its text.")
    return copy, notes


def _order(annotation: Annotation) -> tuple[int, bool, int]:
    return annotation.start, annotation.tone == "undecided", annotation.end


def _locator(text: str, now: str) -> Callable[[int, int], tuple[int, int]]:
    """Returns a function from stored offsets to the file's, which differ if it was converted or read anew."""
    if now == text:
        return lambda start, end: (start, end)
    if now.split() != text.split():
        return lambda start, end: _SPAN(find_again(mark_in(text, "", start, end), now))
    old, new = ([word.start() for word in re.finditer(r"\S+", each)] for each in (text, now))

    def moved(offset: int) -> int:
        word = max(bisect_right(old, offset) - 1, 0)
        return new[word] + offset - old[word]

    def locate(start: int, end: int) -> tuple[int, int]:
        quote = text[start:end]
        return moved(end - len(quote.lstrip())), moved(start + len(quote.rstrip()) - 1) + 1

    return locate
