"""Takes running headers, footers and page numbers out of the text.

A wrong guess hides contract text. So a row must be at the edge of a page, and be either unmistakable
or repeated from page to page in a way that the terms of a contract are not.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise, takewhile
from statistics import median_low

from reviewer.documents.pdf.layout import page_numbers
from reviewer.documents.pdf.layout.lines import LABEL, TextRow, gap_between
from reviewer.documents.pdf.layout.page_layout import PageLayout
from reviewer.documents.pdf.words import Remark

_DEPTH = 6  # Rows in a header or footer, at most.
_MARGIN = 0.09  # Of the page's height: about the usual inch.

_STAMP = re.compile(
    r"Source: .{2,90}, ?[\w/ .-]{1,12}, ?\d\d?/\d\d?/\d{4}"
    r"|(?i:docusign envelope id|envelope id|doc id|zoho sign document id|document ref): ?[\w-]{8,}"
)
# The notice on a filed contract that parts of it are redacted.
_LEGEND = re.compile(
    r"(?i)(?=.*(?:omitted|redacted|excluded))(?=.*(?:filed separately|confidential treatment|competitive))"
    r"(?!.*\b(?:shall|agrees?|party|parties)\b)"
)
_PAGE_OF = re.compile(r"(?i)\bpage \d+ (?:of|/) \d+")
_DIGITS = re.compile(r"\d{1,9}")
_ANNEX = re.compile(r"(?i:exhibit|schedule|annex|appendix|attachment) \S+")
_HEADING = re.compile(rf"(?i:article|section|clause|part) \S+|{_ANNEX.pattern}|(?:{LABEL.pattern}) ")
_SIGNING = re.compile(r"(?i)(?:by|name|title|its|date|signature|signed|attn|attention) ?:|/s/|for and on")
_OPERATIVE = re.compile(
    r"(?i)\b(?:shall|will|must|may(?! \d)|agrees?|means|hereby|witness|whereas|governed)\b"
)


@dataclass(slots=True, eq=False)
class _Edge:
    """A row near the top or the bottom of a page."""

    page: int
    row: TextRow
    text: str
    inset: float  # From the edge of the paper.
    in_margin: bool
    apart: bool  # A gap lies between it and the next row inwards.
    certain: bool = False
    key: str = ""  # What it has in common with its repeats.
    repeated: bool = False


@dataclass(slots=True)
class _Side:
    """The top or the bottom of a page, or of a stretch between two page numbers on it."""

    top: bool
    edges: list[_Edge]  # From the outside in.
    rows: int  # In the whole stretch.

    def outer(self) -> list[_Edge]:
        return list(takewhile(lambda edge: edge.certain or edge.repeated, self.edges))


def remove_headers_and_footers(sheets: list[PageLayout]) -> None:
    """Moves it from each sheet's rows to its remarks."""
    numbers = page_numbers.page_numbers(sheets)
    gone = {id(sheets[page].rows[place]) for page, places in numbers.items() for place in places}
    sides: list[_Side] = []
    for page, sheet in enumerate(sheets):
        for before, after in pairwise([-1, *numbers[page], len(sheet.rows)]):
            if rows := sheet.rows[before + 1 : after]:
                sides += _side(sheet, page, rows, top=True), _side(sheet, page, rows[::-1], top=False)
    runs = [
        run for top in (True, False) for run in _repeats([side for side in sides if side.top == top], sheets)
    ]
    proven = _proven(runs, sides, len(sheets))

    met: set[str] = set()
    for side in sides:
        for edge in _block(side, proven):
            if not (side.top and edge.key not in met and _is_also_heading(edge, sides)):
                gone.add(id(edge.row))
            met.add(edge.key)
    for sheet in sheets:
        for row, following in pairwise([*sheet.rows, None]):
            if row and id(row) in gone:
                high = row.top < sheet.top + (sheet.bottom - sheet.top) / 5
                sheet.remarks.append(Remark("header" if high else "footer", sheet.text_of(row.words)))
                if following:
                    following.after_break = True
        sheet.rows = [row for row in sheet.rows if id(row) not in gone]


def _side(sheet: PageLayout, page: int, rows: list[TextRow], top: bool) -> _Side:
    edges: list[_Edge] = []
    block = 0
    for depth, row in enumerate(rows[: _DEPTH + 1]):
        text, middle = sheet.text_of(row.words), (row.top + row.bottom) / 2
        inset = middle - sheet.top if top else sheet.bottom - middle
        in_margin = inset < _MARGIN * (sheet.bottom - sheet.top)
        apart = depth + 1 == len(rows) or gap_between(row, rows[depth + 1]) > 0.5
        certain = len(text) < 150 and bool(
            _STAMP.fullmatch(text)
            or (apart and page_numbers.PLAIN.fullmatch(text))
            or (in_margin and _PAGE_OF.search(text))
        )
        edges.append(_Edge(page, row, text, inset, in_margin, apart, certain))
        if apart:
            if depth - block < 4 and _is_legend([edge.text for edge in edges[block:]][:: 1 if top else -1]):
                for edge in edges[block:]:
                    edge.certain = True
            block = depth + 1
    return _Side(top, edges, len(rows))


def _is_legend(lines: list[str]) -> bool:
    text = " ".join(lines).lower()
    return ("omit" in text or "redact" in text or "exclu" in text) and bool(_LEGEND.match(text))


def _repeats(sides: list[_Side], sheets: list[PageLayout]) -> Iterator[list[_Edge]]:
    """Yields rows on nearby pages that are the same, but for numbers that count the pages."""
    groups: dict[str, list[_Edge]] = defaultdict(list)
    recent: dict[int, list[str]] = defaultdict(list)
    for edge in (edge for side in sides for edge in side.edges):
        heading = _HEADING.match(edge.text)
        kept = heading.end() if heading else 0  # "Article 4" does not repeat "Article 3".
        key = (edge.text[:kept] + _DIGITS.sub("#", edge.text[kept:])).lower().replace(" ", "")
        if sheets[edge.page].state != "text" and len(key) > 12 and not heading:
            if key not in groups:  # OCR spells it a little differently each time.
                near = recent[edge.page - 1] + recent[edge.page - 2]
                key = next(iter(get_close_matches(key, near, 1, 0.88)), key)
            recent[edge.page].append(key)
        edge.key = key
        if edge.in_margin or not _SIGNING.match(edge.text):
            groups[key].append(edge)
    for group in (group for group in groups.values() if group[0].page != group[-1].page):
        runs = [group[:1]]
        for before, edge in pairwise(group):
            misread = sheets[edge.page].state != "text" and len(edge.key) > 20
            if edge.page - before.page > 3 or not (misread or _steps(before, edge) in (set(), {1}, {2})):
                runs.append([])
            runs[-1].append(edge)
        for run in runs:
            if run[0].page != run[-1].page:
                for edge in run:
                    edge.repeated = True
                yield run


def _steps(before: _Edge, edge: _Edge) -> set[int]:
    pairs = zip(_DIGITS.findall(before.text), _DIGITS.findall(edge.text), strict=False)
    return {int(now) - int(then) for then, now in pairs} - {0}


def _proven(runs: list[list[_Edge]], sides: list[_Side], pages: int) -> Counter[str]:
    """Schedules repeat their terms too. This counts, by key, the rows that also behave as furniture does."""
    outer: set[_Edge] = set()
    cutting: set[_Edge] = set()
    text_insets: dict[bool, list[float]] = {True: [], False: []}
    below: list[_Edge] = []
    for i, side in enumerate(sides):
        edges = side.outer()
        if len(edges) == len(side.edges) or len(edges) + len(sides[i ^ 1].outer()) >= side.rows:
            # Everything is repeated, so it is a copy of a page. Only its margins can tell.
            edges = list(takewhile(lambda edge: edge.in_margin, edges))
            outer.update(edges if edges and edges[-1].apart and len(edges) < side.rows - 1 else ())
            below = []
            continue
        outer.update(edges)
        first = side.edges[len(edges)]
        text_insets[side.top].append(first.inset)
        if side.top and first.text[0].islower() and not _HEADING.match(first.text):
            cutting.update(edges + below)  # They stand in the middle of a sentence.
        below = [] if side.top else edges
    tops = {edge for side in sides if side.top for edge in side.edges}
    text_starts = {
        top: median_low(sorted(insets)[: len(insets) // 2 + 1] or [1e9])
        for top, insets in text_insets.items()
    }

    proven: Counter[str] = Counter()
    for run in runs:
        run = [edge for edge in run if edge in outer]
        count = len({edge.page for edge in run})
        if count < 2:
            continue
        first, second = run[:2]
        steady = first.in_margin and abs(first.inset - second.inset) < 4
        beyond_text = steady and first.inset < text_starts[first in tops] - 5
        counts_pages = bool(_steps(first, second))
        if sum(map(str.isalpha, first.key)) < 2 and not (
            counts_pages and first.apart and " " not in first.text
        ):
            continue  # Redactions and rows of figures are all alike.
        if beyond_text or (count > 2 and (counts_pages or count >= pages / 2)) or not cutting.isdisjoint(run):
            proven[first.key] += count
    return proven


def _block(side: _Side, proven: Counter[str]) -> list[_Edge]:
    """Returns the furniture of one side: it ends at a gap, and does not read like a term of the contract."""
    count, seen = 0, set()
    for depth, edge in enumerate(side.edges[:_DEPTH], 1):
        if not edge.certain:
            known = edge.key in proven and (edge.repeated or sum(map(str.isalpha, edge.key)) > 5)
            if not known or edge.key in seen or (not edge.in_margin and _OPERATIVE.search(edge.text)):
                break
        seen.add(edge.key)
        if edge.certain or edge.apart or edge.in_margin or proven[edge.key] > 5:
            count = depth
    return side.edges[:count]


def _is_also_heading(edge: _Edge, sides: list[_Side]) -> bool:
    """Returns whether a repeated row is also a heading.

    The first time, it may be the title of the contract or of a schedule, or the head of a table.
    """
    if edge.certain:
        return False
    if _ANNEX.fullmatch(edge.text) or (len(edge.row.pieces) > 1 and not edge.in_margin and edge.page > 0):
        return True
    if edge.page:
        return False
    twin = next((other for side in sides[2:12:2] for other in side.edges if other.key == edge.key), edge)
    height, twin_height = edge.row.bottom - edge.row.top, twin.row.bottom - twin.row.top
    return abs(twin.inset - edge.inset) > height or height > 1.15 * twin_height
