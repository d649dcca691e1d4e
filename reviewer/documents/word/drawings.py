"""What floats beside the text or sits in it as an object: text boxes, diagrams, pictures, other files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from reviewer.documents.word.package import Package
from reviewer.documents.word.parsed import Unread
from reviewer.documents.word.xml_names import ALTERNATIVES, Element, R, W, chosen, local_name, points

EMU = 12_700  # To a point.
_LENGTH = re.compile(r"(?:^|;)\s*(width|height)\s*:\s*([^;]+)")
_NEVER_READ = {"chart": "chart", "contentPart": "handwritten note", "control": "form control"}


@dataclass(frozen=True, slots=True)
class Embedded:
    """Another file, kept in a part of this one."""

    part: str | None  # None if it is only linked.


def contents(
    drawing: Element, package: Package, part: str, size: tuple[float, float] = (0, 0)
) -> Iterator[Element | str | Unread | Embedded]:
    """Yields, in order, the `w:txbxContent` of text boxes, lines of lettering, and what is not text."""
    if (
        ole := next(drawing.iterchildren("{*}OLEObject", W + "objectEmbed", W + "objectLink"), None)
    ) is not None:
        yield embedded(ole, package, part)  # The picture beside it is only its icon or preview.
        return
    for element in drawing:
        name = local_name(element)
        if element.tag == ALTERNATIVES:
            if len(element):
                yield from contents(chosen(element), package, part, size)
        elif name == "txbxContent":
            yield element
        elif name == "extent":
            size = points(element.get("cx"), EMU), points(element.get("cy"), EMU)
        elif name == "textpath":
            yield element.get("string", "")
        elif name == "p":
            yield _lettering(element)
        elif name == "relIds":
            link = package.links(part).get(element.get(R + "dm"))
            if link and link.part in package:
                yield from map(_lettering, package.xml(link.part).iter("{*}p"))
            else:
                yield Unread("diagram")
        elif name in _NEVER_READ:
            yield Unread(_NEVER_READ[name])
        elif name == "blip" or (name == "imagedata" and _names_a_picture(element)):
            yield Unread("picture", *size, _whole_picture(element, package, part))
        else:
            lengths = {} if any(size) else dict(_LENGTH.findall(element.get("style", "")))
            own = (points(lengths.get("width"), 1), points(lengths.get("height"), 1)) if lengths else size
            yield from contents(element, package, part, own)


def embedded(element: Element, package: Package, part: str) -> Embedded:
    link = package.links(part).get(element.get(R + "id"))
    return Embedded(link.part if link and link.part in package else None)


def _whole_picture(image: Element, package: Package, part: str) -> str:
    """Returns the name of a picture's part, or "" if it is only linked, or partly cropped away."""
    link = package.links(part).get(image.get(R + "embed") or image.get(R + "id"))
    crops = [value for name, value in image.attrib.items() if name.startswith("crop")]
    crops += [value for crop in image.itersiblings("{*}srcRect") for value in crop.attrib.values()]
    is_cropped = any(value.strip("0.f%") and not value.startswith("-") for value in crops)
    return package.name(link.part) if link and link.part in package and not is_cropped else ""


def _names_a_picture(image: Element) -> bool:
    """Returns whether the element refers to a picture.

    Text boxes converted from older formats carry an empty `v:imagedata`.
    """
    return any(name.startswith(R) or name.endswith(("src", "relid")) for name in image.attrib)


def _lettering(paragraph: Element) -> str:
    return "".join(text.text or " " for text in paragraph.iter("{*}t", "{*}br"))
