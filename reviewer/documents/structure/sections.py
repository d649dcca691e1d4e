"""Finds a contract's numbered and headed parts in its text.

Working from the text alone gives the same outline for a PDF, a Word file and a plain copy, including
copies that have lost their paragraph breaks.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reviewer.documents.document import Section
from reviewer.documents.structure.headings import heading_end

_ANNEXES = ("Exhibit", "Schedule", "Annex", "Appendix", "Attachment")
_MARKER = re.compile(
    rf"""(?<!\S)(?=[\dA-Z(]|[a-z]{{1,4}}[.)])(?:
        (?P<annex>(?:{"|".join(_ANNEXES + tuple(map(str.upper, _ANNEXES)))})\s(?:[A-Z]|[IVX]+|\d\d?))
            (?:\s?[.:–—-])?(?=\s|$)
      | (?P<article>(?:Article|ARTICLE|Section|SECTION|Part|PART)\s+[IVXL]+|(?:Article|ARTICLE)\s+\d\d?)
            (?:\s?[.:–—-])?(?=\s)
      | (?P<named>(?:Section|SECTION|Clause|CLAUSE|Article|ARTICLE|§)\s+)?
            (?P<decimal>\d\d?(?:\.\d{{1,3}}){{0,5}})(?P<dot>\s?[.:)–—-])?(?=\s|[A-Z][a-z])
      | (?P<item>\(?(?:[a-zA-Z]|aa|bb|cc|[ivx]{{2,5}})\)|\(\d\d?\)
            |(?:[a-zA-Z]|[ivx]{{2,4}}|[IVX]{{2,5}})\.)(?=\s)
    )\s*""",
    re.VERBOSE,
)
_PARAGRAPH = re.compile(r"(?:\A|\n[^\S\n]*\n)\s*")
_CITING = re.compile(
    r"(?:\b(?:(?:section|clause|article|paragraph|schedule|exhibit)s?|through|to|in|of|under"
    r"|(?:no|mrs?|ms|dr)\.|(?:by|name|attn|attention):)|[§,$&])$",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.:][\"'”’)\]]*$")
_PAGE_NUMBER = re.compile(r"\.{4}|[.\s]\d{1,3}\s*$")
_ROMAN = {
    "x" * (n // 10) + ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"][n % 10]: n
    for n in range(1, 40)
}

# How far out each kind of part lies. A decimal number lies one further in for each of its dots.
_ANNEX, _ARTICLE, _TITLE, _DECIMAL, _RUN_IN, _ITEM = 0, 1, 2, 3, 10, 11
_DEEPEST = 12


@dataclass(frozen=True, slots=True)
class _Marker:
    start: int
    end: int
    rank: int
    label: str = ""
    style: str = ""  # Of a list item, as its first label would be written: "(a)", "i.".
    count: int = 0


def find_sections(text: str) -> tuple[Section, ...]:
    sections: list[Section] = []
    opened: list[tuple[_Marker, int]] = []  # Outermost first, with each one's place in `sections`.
    markers = sorted([*_numbered(text), *_unnumbered(text)], key=lambda marker: marker.start)
    body = -1
    for marker, limit in zip(markers, [m.start for m in markers[1:]] + [len(text)], strict=False):
        if marker.start < body or marker.start == limit:
            continue
        end, closed = heading_end(text, marker.end, limit, numbered=bool(marker.label))
        if marker.rank < _ITEM and _in_contents(text[marker.end : limit], end - marker.end):
            continue
        if marker.rank == _ITEM:
            marker = _counted(marker, [m for m, _ in opened])
            words = text[marker.end : end]
            if not (text[closed:limit].strip() or words.istitle() or words.isupper()):
                end = marker.end  # A short item in a list, with nothing under it.
        elif marker.rank == _TITLE and any(_DECIMAL <= m.rank < _RUN_IN for m, _ in opened):
            marker = replace(marker, rank=_RUN_IN)
        while len(opened) > _depth(marker, [m for m, _ in opened]):
            place = opened.pop()[1]
            sections[place] = replace(sections[place], end=_trimmed(text, marker.start))
        cited = next((sections[place].number for m, place in reversed(opened) if m.label), "")
        number = marker.label
        if marker.rank == _ITEM:
            label = marker.label.strip("().")
            number = f"{cited}({label})" if cited else marker.label.rstrip(".")
        body = closed if end > marker.end else marker.end
        heading = " ".join(text[marker.end : end].split())
        opened.append((marker, len(sections)))
        sections.append(Section(marker.start, body, len(text), number, heading, len(opened)))
    return tuple(replace(s, body=s.end) if s.body > s.end else s for s in sections)


def _trimmed(text: str, end: int) -> int:
    while text[end - 1].isspace():
        end -= 1
    return end


def _in_contents(entry: str, heading_length: int) -> bool:
    """Returns whether this is a title and a page number, as in a table of contents."""
    if len(entry) > 250 or not _PAGE_NUMBER.search(entry):
        return False
    rest = entry[heading_length:]
    return "...." in entry or (heading_length > 0 and not any(map(str.isalpha, rest)))


def _numbered(text: str) -> Iterator[_Marker]:
    previous: tuple[int, ...] = ()
    last_end, article = -1, 0
    for match in _MARKER.finditer(text):
        start, end = match.span()
        before = text[max(0, start - 40) : start]
        words = before.rstrip()
        gap = before[len(words) :]
        paragraph = not words or gap.count("\n") > 1
        set_off = paragraph or "\n" in gap or len(gap) > 2
        fresh = set_off or start == last_end or _SENTENCE_END.search(words) is not None
        following = text[end : end + 1]
        opens = following.isupper() or following in ('"', "“", "(", "[", "'", "‘")
        cited = _CITING.search(words[-12:]) is not None
        marker = None
        if match["item"]:
            listed = set_off and (match["item"][-1] == ")" or opens or words[-1:] in ":;")
            initial = match["item"][0].isupper() and not paragraph and words[-2:-1].isupper()
            if (listed or (fresh and opens)) and not initial and (paragraph or not cited):
                marker = _Marker(start, end, _ITEM, match["item"])
                roman = match["item"].removesuffix(".")
                count = _ROMAN.get(roman.lower()) if roman.isupper() else None
                if count and (len(roman) > 1 or count == article + 1) and text[end : end + 4].isupper():
                    marker, article, previous = _Marker(start, end, _ARTICLE, roman), count, ()
        elif match["decimal"]:
            parts = tuple(map(int, match["decimal"].removesuffix(".0").split(".")))
            next_up = _follows(parts, previous)
            if len(parts) == 1 and not (match["dot"] or match["named"] or "." in match["decimal"]):
                # A bare number is more often a page number or a quantity.
                found = paragraph and opens and next_up and "\n" not in match.group()
            elif cited:
                found = paragraph and opens and next_up
            elif match["named"]:
                found = opens and following != "(" and (fresh or next_up)
            else:
                found = (opens and (fresh or next_up)) or (
                    next_up and (paragraph or (set_off and len(parts) > 1))
                )
            if found and parts[0]:
                marker, previous = _Marker(start, end, _DECIMAL + len(parts) - 1, match["decimal"]), parts
        elif match["article"]:
            if following.isupper() and not cited and (fresh or match["article"].isupper()):
                kind, number = match["article"].split()
                marker = _Marker(start, end, _ARTICLE, f"{kind.title()} {number}")
                previous = (int(number) if number.isdigit() else _ROMAN.get(number.lower(), 0),)
        elif set_off and opens and not cited and start > 200:  # An earlier one labels the file itself.
            if (
                sum(text.count(name, start - 150, end + 150) for name in _ANNEXES) > 1
                and not text[start:end].isupper()
            ):
                continue  # One of a list of annexes.
            kind, number = match["annex"].split()
            marker, previous = _Marker(start, end, _ANNEX, f"{kind.title()} {number}"), ()
        if marker:
            last_end = end
            yield marker


def _follows(parts: tuple[int, ...], previous: tuple[int, ...]) -> bool:
    """Returns whether this number could come next, as 4.3 after 4.2.7, or 5.1 after 4.2."""
    padded = previous + (0,) * len(parts)
    return any(
        parts[:i] == padded[:i] and parts[i] == padded[i] + 1 and all(part == 1 for part in parts[i + 1 :])
        for i in range(len(parts))
    )


def _unnumbered(text: str) -> Iterator[_Marker]:
    """Yields headings that open a paragraph with no number, and that have running text after them."""
    for match in _PARAGRAPH.finditer(text):
        start = match.end()
        end, closed = heading_end(text, start, len(text), numbered=False)
        heading = text[start:end]
        if (
            len(heading) < 4
            or any(map(str.isdigit, heading))
            or heading.endswith(("Inc", "Ltd", "Mr", "Corp"))
        ):
            continue
        after = text[closed : closed + 200]
        words = after.lstrip()
        before = text[max(0, match.start() - 30) : match.start()].split("\n")[-1].strip()
        if _MARKER.match(text, start) or (_MARKER.fullmatch(before + " ") and not before.isdigit()):
            continue
        prose = sum(word.islower() for word in words.split("\n\n")[0].split()) >= 6 or (
            len(words) > 150 and words[:150].isupper() and "\n\n" not in words[:150]
        )
        alone = after[: len(after) - len(words)].count("\n") > 1
        if not words[:1].islower() and (prose or (alone and _MARKER.match(words))):
            yield _Marker(start, start, _TITLE if alone else _RUN_IN)


def _counted(item: _Marker, opened: list[_Marker]) -> _Marker:
    """Works out an item's list. "(i)" is a letter only where it follows "(h)"."""
    label = item.label.strip("().")
    if label.isdigit():
        first, count = "1", int(label)
    else:
        first, count = "a", ord(label[0].lower()) - ord("a") + 1 + 26 * (len(label) - 1)
        lettered = item.label.replace(label, "A" if label.isupper() else "a")
        if label.lower() in _ROMAN and not any(m.style == lettered and m.count == count - 1 for m in opened):
            first, count = "i", _ROMAN[label.lower()]
    return replace(
        item, style=item.label.replace(label, first.upper() if label.isupper() else first), count=count
    )


def _depth(marker: _Marker, opened: list[_Marker]) -> int:
    """Returns how many of the open parts hold this one."""
    for depth, other in enumerate(opened):
        if marker.rank == _ITEM:
            if other.style == marker.style:
                return depth
        elif other.rank >= marker.rank or not _may_hold(other, marker):
            return depth
    return min(len(opened), _DEEPEST)


def _may_hold(outer: _Marker, inner: _Marker) -> bool:
    if _DECIMAL <= outer.rank < inner.rank < _RUN_IN:
        return inner.label.startswith(outer.label.removesuffix(".0") + ".")
    # A contract's title or its recitals do not hold its numbered clauses.
    return not (outer.rank == _TITLE and inner.rank == _DECIMAL)
