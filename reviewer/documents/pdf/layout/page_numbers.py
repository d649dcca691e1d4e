"""Recognises page numbers, wherever they stand.

A PDF made from a web page, as filed contracts are, has the page numbers of its first paper in mid-page.
"""

import re
from collections import defaultdict

from reviewer.documents.pdf.layout.lines import gap_between
from reviewer.documents.pdf.layout.page_layout import PageLayout

_FOLIO = r"(?:[A-Z]{1,3} ?[-–] ?)?\d{1,3}|[ivx]{1,5}"
# The first is a page number only at the edge of a page. The second is one anywhere.
PLAIN = re.compile(rf"{_FOLIO}|\d{{1,4}} ?(?:/|of) ?\d{{1,4}}|\[\d{{1,3}}\]")
MARKED = re.compile(
    rf"[-–—~] ?(?:[Pp]age )?(?!0)(?:{_FOLIO}) ?[-–—~]|<PAGE>(?: \d+)?|\d+ ?\| ?P ?a ?g ?e"
    rf"|(?i:page|pg\.?) ?[-|]? ?(?:{_FOLIO}|\d{{4}})-?(?i: ?(?:of|/) ?\d+)?"
)
_COUNTED = re.compile(r"(?:^(?=\d+$)|\b(?:Page|PAGE) )(\d{1,3})\b")


def page_numbers(sheets: list[PageLayout]) -> dict[int, list[int]]:
    """Returns, for each page, the places of the rows that give a page number and stand apart."""
    found: dict[int, list[int]] = defaultdict(list)
    likely: list[tuple[int, int, int, float, str]] = []
    for page, sheet in enumerate(sheets):
        rows = sheet.rows
        for place, row in enumerate(rows):
            if len(row.pieces[-1].words) > 8 or len(words := row.words) > 12:
                continue
            above = gap_between(row, rows[place - 1]) if place else 9
            below = gap_between(row, rows[place + 1]) if place + 1 < len(rows) else 9
            if max(above, below) < 0.7:
                continue
            text = sheet.text_of(words)
            if MARKED.fullmatch(text):
                found[page].append(place)
            elif above + below > 1.5 and (number := _COUNTED.search(text)):
                rest = text[: number.start(1)] + text[number.end(1) :]
                likely.append((page, place, int(number[1]), row.pieces[0].left, rest))
    # Any other needs a neighbour: the number before or after it, a page away and set in the same way.
    for i, (page, place, count, left, rest) in enumerate(likely):
        for other_page, other_place, other_count, other_left, other_rest in likely[max(0, i - 3) : i + 4]:
            pages = abs(other_page - page)
            step = 1 if (other_page, other_place) > (page, place) else -1
            far = 0 < pages <= 2 or (not pages and abs(other_place - place) > 12)
            if far and other_count - count == step and other_rest == rest and abs(other_left - left) < 20:
                found[page].append(place)
                break
    for places in found.values():
        places.sort()
    return found
