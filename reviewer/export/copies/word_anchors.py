"""Puts the two ends of a comment's range among a Word file's runs."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from reviewer.documents.word.compose import Trace
from reviewer.documents.word.runs import typed_length
from reviewer.documents.word.xml_names import Element, W, local_name
from reviewer.export.copies.word_fields import runs_in_fields

XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_NOTES = {W + "footnote": W + "footnoteReference", W + "endnote": W + "endnoteReference"}
# Word rewrites what these content controls hold, and allows no comment inside them.
_CLOSED_CONTROLS = {"text", "checkbox", "date", "comboBox", "dropDownList", "dataBinding"}
_FLEETING = {"sdt", "fldSimple", "txbxContent", "ins", "moveTo"}


@dataclass(frozen=True)
class Point:
    element: Element
    offset: int  # Into its text. For anything but a `w:t`, 0 is before it and 1 is after.


@dataclass(frozen=True)
class Range:
    start: Point
    end: Point
    exact: bool  # If not, it is only as near to the words as Word allows.


def in_the_body(traces: Iterable[Trace], body: Element) -> list[Trace]:
    """Traces a note's words to its mark, since LibreOffice will not open a comment in a note."""
    marks = {
        (mark.tag, mark.get(W + "id")): mark
        for mark in body.iter(*_NOTES.values())
        if next(mark.iterancestors(W + "del", W + "moveFrom"), None) is None
    }
    found = []
    for trace in traces:
        if (note := next(trace.element.iterancestors(*_NOTES), None)) is None:
            found.append(trace)
        elif (mark := marks.get((_NOTES[note.tag], note.get(W + "id")))) is not None:
            found.append(trace._replace(element=mark))
    return found


def lasting_trace(traces: Iterable[Trace], body: Element) -> Trace | None:
    """Returns the first words that Word never rewrites: in no content control, field or table of contents."""
    in_fields = runs_in_fields(body, W)
    for trace in traces:
        around = trace.element.iterancestors()
        if not any(each in in_fields or local_name(each) in _FLEETING for each in around):
            return trace
    return None


def range_of(traces: Sequence[Trace], start: int, end: int) -> Range:
    """Returns a comment's two ends, outside text boxes and embedded files, where Word keeps none."""
    first = bisect_right(traces, start, key=lambda trace: trace.end)
    covered = traces[first : bisect_left(traces, end, key=lambda trace: trace.start)]
    if not covered:
        near = traces[max(first - 1, 0)]
        return Range(point_in(near, max(near.end - 1, near.start), 0), point_in(near, near.end, 1), False)
    plain = [trace for trace in covered if not stands_in(trace.element)]
    opening, closing = (plain[0], plain[-1]) if plain else (covered[0], covered[0])
    ends = point_in(opening, max(start, opening.start), 0), point_in(closing, min(end, closing.end), 1)
    return Range(*ends, len(plain) == len(covered))


def point_in(trace: Trace, at: int, side: int) -> Point:
    """Returns the place of an offset in a trace, or for a tab or the like the place on one `side` of it."""
    if local_name(trace.element) == "t":
        return Point(trace.element, typed_length(trace.element.text, at - trace.origin))
    return Point(trace.element, side)


def stands_in(element: Element) -> bool:
    return element.tag in _NOTES.values() or next(element.iterancestors(W + "txbxContent"), None) is not None


def _holder(element: Element) -> Element:
    """Returns the smallest ancestor that a comment's end may stand beside."""
    holder, inline = element, True
    for outer in element.iterancestors():
        name = local_name(outer)
        inline = inline and name != "p"
        if name == "r" or (
            inline and (name in ("AlternateContent", "fldSimple") or _is_closed_control(outer))
        ):
            holder = outer
    return holder


def _is_closed_control(element: Element) -> bool:
    settings = element.find("{*}sdtPr") if local_name(element) == "sdt" else None
    return settings is not None and any(local_name(each) in _CLOSED_CONTROLS for each in settings)


def fields_in(paragraph: Element, w: str) -> dict[Element, tuple[Element, Element]]:
    """Maps each run of a field within this paragraph to the field's first and last run."""
    runs, begun = list(paragraph.iter(w + "r")), []
    found: dict[Element, tuple[Element, Element]] = {}
    for last, run in enumerate(runs):
        for edge in run.iterchildren(w + "fldChar"):
            if edge.get(w + "fldCharType") == "begin":
                begun.append(last)
            elif edge.get(w + "fldCharType") == "end" and begun:
                first = begun.pop()
                found |= dict.fromkeys(runs[first : last + 1], (runs[first], run))
    return found


def _around_fields(ranges: dict[int, tuple[Point, Point]], w: str) -> dict[int, tuple[Point, Point]]:
    """Widens a range to whole fields: Word rewrites them, and LibreOffice prints a comment in one."""
    fields_of = cache(fields_in)

    def outside(point: Point, side: int) -> Point:
        run = _holder(point.element)
        paragraph = next(run.iterancestors(w + "p"), run)
        field = fields_of(paragraph, w).get(run)
        return Point(field[side], side) if field else point

    return {n: (outside(start, 0), outside(end, int(start != end))) for n, (start, end) in ranges.items()}


def anchor(ranges: dict[int, tuple[Point, Point]], w: str, free_ids: Iterator[int]) -> None:
    """Marks each range under its comment's id. `w` is the file's namespace, in braces."""
    ranges = _around_fields(ranges, w)
    holders = {point: _holder(point.element) for ends in ranges.values() for point in ends}
    cuts = defaultdict(set)
    for point, holder in holders.items():
        if point.element.getparent() is holder and local_name(holder) == "r":
            cuts[holder].add(point)
    beside: dict[Point, tuple[Element | None, Element | None]] = {}
    for run, points in cuts.items():
        beside |= split_run(run, points, w, free_ids)
    openings = {}
    for number, (start, _) in ranges.items():
        before, after = beside.get(start, (None, holders[start]))
        opening = openings[number] = start.element.makeelement(
            w + "commentRangeStart", {w + "id": str(number)}
        )
        if after is None:
            before.addnext(opening)  # type: ignore[union-attr]
        else:
            after.addprevious(opening)
    for number, (start, end) in reversed(ranges.items()):
        before, after = (openings[number], None) if start == end else beside.get(end, (holders[end], None))
        closing = end.element.makeelement(w + "commentRangeEnd", {w + "id": str(number)})
        if before is None:
            after.addprevious(closing)  # type: ignore[union-attr]
        else:
            before.addnext(closing)
        _add_reference(closing, number, w)


def _add_reference(closing: Element, number: int, w: str) -> None:
    """Adds the comment's mark outside any tracked insertion, so that rejecting one keeps it."""
    outermost = closing
    while local_name(outermost.getparent()) in ("ins", "del", "moveTo", "hyperlink"):
        outermost = outermost.getparent()
    run = closing.makeelement(w + "r")
    run.append(closing.makeelement(w + "commentReference", {w + "id": str(number)}))
    outermost.addnext(run)


def split_run(
    run: Element, points: set[Point], w: str, free_ids: Iterator[int]
) -> dict[Point, tuple[Element | None, Element | None]]:
    """Cuts a run at the points, and gives the run on either side of each. All that it held is kept."""
    look = run.find(w + "rPr")
    offsets = defaultdict(set)
    for point in points:
        offsets[point.element].add(point.offset)
    pieces: list[Element] = []
    places: dict[Point, int] = {}  # How many pieces come before it.
    for element in [each for each in run if each is not look]:
        whole = element.text or "" if element.tag == w + "t" else " "
        edges = sorted(offsets[element] | {0, len(whole)})
        for number, edge in enumerate(edges):
            places[Point(element, edge)] = len(pieces) + number
        if len(edges) <= 2:
            pieces.append(element)
            continue
        run.remove(element)
        for left, right in pairwise(edges):
            pieces.append(piece := run.makeelement(w + "t", {XML_SPACE: "preserve"}))
            piece.text = whole[left:right]
    bounds = sorted({0, len(pieces), *(places[point] for point in points)})
    runs = [run]
    for left, right in pairwise(bounds):
        if left:
            runs.append(run.makeelement(run.tag, run.attrib))
            runs[-2].addnext(runs[-1])
            if look is not None:
                runs[-1].append(copy_with_new_ids(look, w, free_ids))
        runs[-1].extend(pieces[left:right])
    sides = dict(zip(bounds, pairwise([None, *runs, None]), strict=True))
    return {point: sides[places[point]] for point in points}


def copy_with_new_ids(look: Element, w: str, free_ids: Iterator[int]) -> Element:
    """Returns a copy in which no tracked change of formatting shares its id with the original."""
    copy = deepcopy(look)
    for element in copy.iter():
        if element.get(w + "id") is not None:
            element.set(w + "id", str(next(free_ids)))
    return copy
