"""Finds running headers, footers and page numbers.

A wrong guess hides contract text, so a row must sit at the edge of a page and either be repeated on the
pages around it or be unmistakable. A PDF made from a web page has the edges of its first paper's pages
in the middle of its own, so a page number there counts as an edge too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise

from reviewer.documents.pdf.lines import LABEL, Row
from reviewer.documents.pdf.sheet import Sheet
from reviewer.documents.pdf.words import Remark

_DEPTH = 6  # Rows in a header or footer, at most.
_MARGIN = 0.085  # Of the page's height: a little under the usual inch.

_FOLIO = r"(?:[A-Z]{1,2} ?[-–] ?)?\d{1,3}|[ivx]{1,5}"
_PLAIN_NUMBER = re.compile(rf"{_FOLIO}|\d{{1,4}} ?(?:/|of) ?\d{{1,4}}|\[\d{{1,3}}\]|\d{{1,3}}\.")
_PAGE_NUMBER = re.compile(
    rf"[-–—~] ?(?:{_FOLIO}) ?[-–—~]|[-–—] ?Page \d+ ?[-–—]|(?i:page|pg\.?) ?[-|]? ?(?:{_FOLIO}|\d{{4}})-?(?i: ?(?:of|/) ?\d+)?"
    r"|<PAGE>(?: \d+)?|\d+ ?\| ?P ?a ?g ?e"
)
_STAMP = re.compile(
    r"Source: .{2,90}, ?[\w/ .-]{1,12}, ?\d\d?/\d\d?/\d{4}"
    r"|(?i:docusign envelope id|envelope id|doc id|zoho sign document id|document ref): ?[\w-]{8,}"
)
_HAS_PAGE_NUMBER = re.compile(r"(?i)\bpage \d+ (?:of|/) \d+")
_DIGITS = re.compile(r"\d{1,9}")
_HEADING = re.compile(r"(?i)(?:article|section|clause|part|exhibit|schedule|annex|appendix|attachment) \S+")
_ANNEX = re.compile(r"(?i)(?:exhibit|schedule|annex|appendix|attachment) \S+")
_SIGNING = re.compile(r"(?i)(?:by|name|title|its|date|dated|signature|signed|attn|attention) ?:|/s/")
_OPERATIVE = re.compile(r"(?i)\b(?:shall|will|must|may|agrees?|means|hereby|witness|whereas|governed)\b")
_LEGEND = re.compile(r"(?i)omitted|redacted|excluded from|confidential treatment|competitive(?:ly)? harm")


@dataclass(slots=True, eq=False)
class _Edge:
    """A row near the top or the bottom of a page."""

    page: int
    row: Row
    text: str
    apart: bool  # A gap lies between it and the next row inwards.
    place: float | None  # How far it is from the edge of the paper, if it is in the margin.
    key: str = ""
    repeats: int = 1
    steady: bool = False  # Its twin is at the same spot in the margin.

    @property
    def certain(self) -> bool:
        if _PAGE_NUMBER.fullmatch(self.text) or _STAMP.fullmatch(self.text):
            return True
        if self.place is not None and len(self.text) < 150 and _HAS_PAGE_NUMBER.search(self.text):
            return True
        # "7." may be a clause's number, stranded at the foot of a page.
        return (
            self.apart
            and bool(_PLAIN_NUMBER.fullmatch(self.text))
            and (self.text[-1] != "." or self.repeats > 2)
        )


def remove_furniture(sheets: list[Sheet]) -> None:
    """Moves it from each sheet's rows to its remarks."""
    folios = _inner_page_numbers(sheets)
    sides: list[
        tuple[bool, list[_Edge], int]
    ] = []  # Whether it is a top, its rows inwards, and how many in all.
    for page, sheet in enumerate(sheets):
        cuts = [-1, *folios[page], len(sheet.rows)]
        for before, after in pairwise(cuts):
            if rows := sheet.rows[before + 1 : after]:
                sides.append((True, _edges(sheet, page, rows, True), len(rows)))
                sides.append((False, _edges(sheet, page, rows[::-1], False), len(rows)))
    for top in (True, False):
        _count_repeats([edge for is_top, edges, _ in sides if is_top == top for edge in edges], sheets)

    peeled = [_peel(edges) for _, edges, _ in sides]
    # Where everything is repeated, it is a copy of a page. Only what other pages lose is furniture there.
    copies = [
        len(peeled[i]) > _DEPTH or len({id(edge.row) for edge in peeled[i] + peeled[i ^ 1]}) == count
        for i, (_, _, count) in enumerate(sides)
    ]
    proven = {edge.key for edges, copy in zip(peeled, copies, strict=True) if not copy for edge in edges}
    gone: dict[int, tuple[int, Row, bool]] = {}
    met: set[str] = set()
    for (top, _, _), edges, copy in zip(sides, peeled, copies, strict=True):
        for edge in _to_a_gap(edges, proven if copy else None):
            if not (top and edge.key not in met and _is_also_heading(edge, sides)):
                gone.setdefault(id(edge.row), (edge.page, edge.row, top))
            met.add(edge.key)
    for page, places in folios.items():
        gone.update({id(row): (page, row, False) for row in (sheets[page].rows[place] for place in places)})

    for page, row, _ in sorted(gone.values(), key=lambda entry: entry[1].top):
        sheet = sheets[page]
        high = row.top < sheet.top + (sheet.bottom - sheet.top) / 5
        sheet.remarks.append(Remark("header" if high else "footer", sheet.text_of(row.words)))
    for sheet in sheets:
        for row, following in pairwise(sheet.rows):
            following.after_break = id(row) in gone
        sheet.rows = [row for row in sheet.rows if id(row) not in gone]


def _gap(one: Row, other: Row) -> float:
    """In heights of a line."""
    space = max(one.top - other.bottom, other.top - one.bottom)
    return space / min(one.bottom - one.top, other.bottom - other.top)


def _inner_page_numbers(sheets: list[Sheet]) -> dict[int, list[int]]:
    """The places, among each page's rows, of page numbers that stand alone."""
    found: dict[int, list[int]] = defaultdict(list)
    bare: list[tuple[int, int, int, float]] = []
    for page, sheet in enumerate(sheets):
        rows = sheet.rows
        for place, row in enumerate(rows):
            if len(row.pieces) > 2 or len(row.pieces[-1].words) > 5:
                continue
            text = sheet.text_of(row.words)
            above = _gap(row, rows[place - 1]) if place else 9
            below = _gap(row, rows[place + 1]) if place + 1 < len(rows) else 9
            if max(above, below) < 0.7:
                continue
            if _PAGE_NUMBER.fullmatch(text) and text.strip("- ") != "0":
                found[page].append(place)
            elif text.isdecimal() and len(text) < 4 and above + below > 1.5:
                bare.append((page, place, int(text), row.pieces[0].left))
    # A bare number needs its neighbours: the one before or after it, a page away and in line with it.
    for i, (page, place, number, left) in enumerate(bare):
        for other_page, other_place, other, other_left in bare[max(0, i - 3) : i + 4]:
            pages = abs(other_page - page)
            onward = (other_page, other_place) > (page, place)
            far = 0 < pages <= 2 or (not pages and abs(other_place - place) > 12)
            if far and other - number == (1 if onward else -1) and abs(other_left - left) < 20:
                found[page].append(place)
                break
    for places in found.values():
        places.sort()
    return found


def _edges(sheet: Sheet, page: int, rows: list[Row], top: bool) -> list[_Edge]:
    edges = []
    margin = _MARGIN * (sheet.bottom - sheet.top)
    for depth, row in enumerate(rows[: _DEPTH + 1]):
        middle = (row.top + row.bottom) / 2
        place = middle - sheet.top if top else sheet.bottom - middle
        apart = depth + 1 == len(rows) or _gap(row, rows[depth + 1]) > 0.5
        in_margin = place < margin * (1 if top else 1.15)
        edges.append(_Edge(page, row, sheet.text_of(row.words), apart, place if in_margin else None))
    return edges


def _count_repeats(edges: list[_Edge], sheets: list[Sheet]) -> None:
    groups: dict[str, list[_Edge]] = defaultdict(list)
    recent: dict[int, list[str]] = defaultdict(list)
    for edge in edges:
        key = _DIGITS.sub("#", edge.text.lower().replace(" ", ""))
        if (
            sheets[edge.page].state != "text" and len(key) > 12
        ):  # OCR spells it a little differently each time.
            if key not in groups:
                key = next(
                    iter(get_close_matches(key, recent[edge.page - 1] + recent[edge.page - 2], 1, 0.88)), key
                )
            recent[edge.page].append(key)
        edge.key = key
        groups[key].append(edge)
    for group in groups.values():
        if len(group) > 1:
            for run in _runs(group, sheets):
                for edge in run:
                    edge.repeats = len({one.page for one in run[:4]}) if _may_repeat(edge, run) else 1


def _runs(group: list[_Edge], sheets: list[Sheet]) -> Iterator[list[_Edge]]:
    """Those on nearby pages whose numbers stand still or count the pages."""
    run = group[:1]
    for before, edge in pairwise(group):
        pairs = zip(_DIGITS.findall(before.text), _DIGITS.findall(edge.text), strict=False)
        steps = {int(now) - int(then) for then, now in pairs} - {0}
        counting = steps in ({1}, {2}) or (sheets[edge.page].state != "text" and len(edge.key) > 20)
        heading = _HEADING.match(edge.text) or LABEL.fullmatch(edge.text.partition(" ")[0])
        numbered = (
            heading
            and " " in edge.text
            and _DIGITS.findall(before.text)[:1] != _DIGITS.findall(edge.text)[:1]
        )
        if edge.page - before.page > 3 or (steps and not counting) or numbered:
            yield run
            run = []
        run.append(edge)
    yield run


def _may_repeat(edge: _Edge, run: list[_Edge]) -> bool:
    if _SIGNING.match(edge.text) and edge.place is None:
        return False
    if len(run) == 2:  # Twice is enough only at the same spot in the margin.
        first, second = run[0].place, run[1].place
        edge.steady = first is not None and second is not None and abs(first - second) < 3
    return any(map(str.isalnum, edge.text))


def _peel(edges: list[_Edge]) -> list[_Edge]:
    peeled: list[_Edge] = []
    for edge in edges:
        repeated = edge.repeats > 2 or (
            edge.repeats == 2 and edge.steady and not _OPERATIVE.search(edge.text)
        )
        if not (edge.certain or (repeated and all(edge.text != other.text for other in peeled))):
            break
        peeled.append(edge)
    return peeled


def _to_a_gap(edges: list[_Edge], proven: set[str] | None) -> list[_Edge]:
    """Those that make a block apart from the text, and do not read like terms of a contract."""
    legend = _LEGEND.search(" ".join(edge.text for edge in edges))
    count = 0
    for depth, edge in enumerate(edges, 1):
        if not edge.certain:
            operative = _OPERATIVE.search(edge.text) and not legend
            if (
                proven is not None
                and edge.key not in proven
                and (edge.place is None or operative or not edge.apart)
            ):
                break
            if operative and edge.place is None:
                break
        if edge.certain or edge.apart or (edge.place is not None and edge.repeats > 2) or legend:
            count = depth
    return edges[:count]


def _is_also_heading(edge: _Edge, sides: list[tuple[bool, list[_Edge], int]]) -> bool:
    """The first time, it may be the title of the contract or of a schedule, or the head of a table."""
    if edge.certain:
        return False
    if _ANNEX.fullmatch(edge.text) or (len(edge.row.pieces) > 1 and not edge.apart and edge.place is None):
        return True
    if edge.page or _LEGEND.search(edge.text):
        return False
    later = (other for top, edges, _ in sides[2:12] if top for other in edges if other.key == edge.key)
    twin = next(later, edge)
    height, twin_height = edge.row.bottom - edge.row.top, twin.row.bottom - twin.row.top
    return abs(twin.row.top - edge.row.top) > height or height > 1.15 * twin_height
