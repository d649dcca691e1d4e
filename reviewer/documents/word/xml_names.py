"""Names and values in Word's XML."""

import re
from collections.abc import Container, Iterator
from typing import Any

Element = Any  # lxml ships no types.

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
VAL = W + "val"
OFF = ("0", "false", "off", "none")

_MEASURE = re.compile(r"\s*(-?\d{1,9}(?:\.\d+)?)\s*(pt|in|cm|mm|pc|pi|px)?")
_POINTS = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "pi": 12, "px": 0.75}


def child(parent: Element | None, tag: str) -> Element | None:
    return None if parent is None else next(parent.iterchildren(tag), None)


def value(parent: Element | None, name: str) -> str | None:
    """Returns the value of a property such as `<w:numId w:val="3"/>`."""
    found = child(parent, W + name)
    return None if found is None else found.get(VAL)


def is_on(parent: Element | None, name: str) -> bool:
    found = child(parent, W + name)
    return found is not None and found.get(VAL) not in OFF


def integer(text: str | None, default: int = 0) -> int:
    found = _MEASURE.match(text) if text else None
    return int(float(found[1])) if found else default


def points(text: str | None, per_point: float = 20) -> float:
    """Returns a length. Strict files name its unit; the others count in fractions of a point."""
    found = _MEASURE.match(text) if text else None
    if not found:
        return 0
    return float(found[1]) * _POINTS[found[2]] if found[2] else float(found[1]) / per_point


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def chosen(alternatives: Element) -> Element:
    """Returns one of the copies that Word stores for different readers: the first, unless only a later has
    words.
    """
    for copy in alternatives:
        if next(copy.iter("{*}t", "{*}delText", "{*}relIds", "{*}chart"), None) is not None:
            return copy
    return alternatives[0] if len(alternatives) else ()


def outermost(parent: Element, tags: Container[str]) -> Iterator[Element]:
    """Yields the elements of these kinds, whatever they are wrapped in, but not those inside them."""
    for element in parent:
        if element.tag in tags:
            yield element
        elif len(element):
            yield from outermost(chosen(element) if element.tag == ALTERNATIVES else element, tags)
