"""Finds which runs, fields and paragraphs of a Word file hold given words of its text."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise, takewhile

from lxml import etree

from reviewer.documents.flow import Block, Paragraph
from reviewer.documents.word.compose import Composition, Trace
from reviewer.documents.word.xml_names import Element, W, local_name
from reviewer.export.copies.word_anchors import fields_in
from reviewer.export.markup.plan import ParagraphSpan

_TYPED_IN = ("HYPERLINK", "FORMTEXT")  # Word never rewrites what these fields show.
_SET_BY_WORD = ("dataBinding", "checkbox")  # It would put back what these content controls show.


class WordText:
    """The text of a Word file that was read with its trees kept. Its elements are the reader's."""

    def __init__(self, written: Composition) -> None:
        self.text, self.traces = written.text, written.traces
        blocks = sorted(_paragraphs_in(written.blocks), key=lambda each: each.start)
        self.paragraphs = [self._span(each) for each in blocks]
        self.headings = {each.start for each in blocks if each.heading}
        self._fields_of = cache(fields_in)

    def _span(self, paragraph: Paragraph) -> ParagraphSpan:
        first = next(iter(self.traces_in(paragraph.start, paragraph.end)), None)
        return ParagraphSpan(paragraph.start, first.start if first else paragraph.start, paragraph.end)

    def traces_in(self, start: int, end: int) -> Sequence[Trace]:
        first = bisect_right(self.traces, start, key=lambda trace: trace.end)
        return self.traces[first : bisect_left(self.traces, end, key=lambda trace: trace.start)]

    def typed(self, start: int, end: int) -> str:
        """Returns the characters there that stand in the file's runs, without white space."""
        pieces = (self.text[max(x.start, start) : min(x.end, end)] for x in self.traces_in(start, end))
        return "".join("".join(pieces).split())

    def why_fixed(self, start: int, end: int) -> str:
        """Returns why the deletion of these words cannot be tracked, or "" if it can."""
        if self.typed(start, end) != "".join(self.text[start:end].split()):
            return "Word works these words out itself, or takes them from an embedded file."
        for trace in self.traces_in(start, end):
            if local_name(trace.element.getparent()) != "r":
                return "The words are in an equation."
            if is_set_by_word(trace.element):
                return "The words are in a tick box or a linked form field, where Word cannot track a change."
        return ""

    def field_around(self, trace: Trace) -> tuple[Element, Element] | None:
        """Returns the first and last element of the field whose result, which Word may rewrite, holds it."""
        run = trace.element.getparent()
        if (simple := next(run.iterancestors(W + "fldSimple"), None)) is not None:
            return simple, simple
        paragraph = paragraph_of(run)
        if paragraph is None or not (ends := self._fields_of(paragraph, W).get(run)):
            return None
        code = (x.text or "" for each in runs_between(*ends) for x in each.iterchildren(W + "instrText"))
        return None if "".join(code).strip().upper().startswith(_TYPED_IN) else ends

    def whole_fields(self, paragraph: ParagraphSpan, start: int, end: int) -> tuple[int, int]:
        """Returns the span, widened over any field that it cuts into."""
        spans: dict[tuple[Element, Element], tuple[int, int]] = {}
        for trace in self.traces_in(paragraph.body, paragraph.end):
            if field := self.field_around(trace):
                spans[field] = spans.get(field, (trace.start,))[0], trace.end
        for low, high in spans.values():
            if low < end and start < high:
                start, end = min(start, low), max(end, high)
        return start, end

    def is_referred_to(self, paragraph: ParagraphSpan) -> bool:
        """Returns whether an automatic cross-reference points to a paragraph."""
        elements: set[Element] = {
            paragraph_of(each.element) for each in self.traces_in(paragraph.body, paragraph.end)
        }
        return any(
            x.get(W + "name") in self._targets for each in elements for x in each.iter(W + "bookmarkStart")
        )

    @cached_property
    def _targets(self) -> set[str]:
        root = self.traces[0].element.getroottree()
        codes = [x.text or x.get(W + "instr", "") for x in root.iter(W + "instrText", W + "fldSimple")]
        return {name for code in codes for word, name in pairwise(code.split()) if word == "REF"}

    def usual_look(self, start: int, end: int, among: Iterable[Trace] = ()) -> Element | None:
        """Returns the run properties that most of these words have, or the commonest of those `among`."""
        weights: Counter[bytes] = Counter()
        for trace in self.traces_in(start, end):
            weights[_look_key(trace)] += min(trace.end, end) - max(trace.start, start)
        best = max(among or self.traces_in(start, end), key=lambda trace: weights[_look_key(trace)])
        return best.element.getparent().find(W + "rPr")


def is_set_by_word(element: Element) -> bool:
    controls = element.iterancestors(W + "sdt")
    return any(local_name(x) in _SET_BY_WORD for each in controls for x in each.iterfind(f"{W}sdtPr/*"))


def paragraph_of(element: Element) -> Element | None:
    return next(element.iterancestors("{*}p"), None)


def runs_of(paragraph: Element) -> list[Element]:
    """Returns a paragraph's own runs, without those of its text boxes."""
    return [run for run in paragraph.iter("{*}r") if paragraph_of(run) is paragraph]


def runs_between(first: Element, last: Element) -> list[Element]:
    """Returns the runs from one to another in the same paragraph, with both."""
    runs = runs_of(paragraph_of(first))
    return [*takewhile(lambda run: run is not last, runs[runs.index(first) :]), last]


def _look_key(trace: Trace) -> bytes:
    look = trace.element.getparent().find(W + "rPr")
    return b"" if look is None else etree.tostring(look)


def _paragraphs_in(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        else:
            for cell in block.cells:
                yield from _paragraphs_in(cell.blocks)
