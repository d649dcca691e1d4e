"""Finds words that are on the page but cannot be seen: too small, or the colour of what lies behind them.

Where the background is in doubt, as over a picture, the words count as seen.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from reviewer.documents.colours import BLACK, SMALLEST_LEGIBLE, WHITE, Colour, blends_in, parse_colour
from reviewer.documents.word.drawings import EMU
from reviewer.documents.word.formatting.styles import RunFormat, Styles
from reviewer.documents.word.formatting.theme import Fills, Theme
from reviewer.documents.word.package import Package, parse
from reviewer.documents.word.xml_names import Element, W, child, is_on, local_name, points, value

_NEARBY = 15  # Paragraphs and tables either side of a drawing's anchor that it is taken to lie under.
_PAGE_HEIGHT = 400  # Points. A taller drawing in a header lies under the body too.
_STORIES = {W + name for name in ("body", "hdr", "ftr", "footnote", "endnote", "comment")}
_VML = "{urn:schemas-microsoft-com:vml}"
_VML_SHAPES = tuple(_VML + name for name in ("shape", "rect", "roundrect", "oval"))
_SHAPES = ("{*}wsp", "{*}pic", *_VML_SHAPES)
_VML_BEHIND = re.compile(r"z-index:\s*-")
_VML_HEIGHT = re.compile(r"(?:^|;)\s*height:([^;]+)")
_SHADING, _ROW, _CELL = W + "shd", W + "tr", W + "tc"


class Visibility:
    def __init__(
        self, package: Package, main: str, settings: Element | None, theme: Theme, styles: Styles
    ) -> None:
        self._package, self._main, self._settings = package, main, settings
        self._theme, self._styles = theme, styles
        self._page: Colour | None = WHITE
        self._last: tuple[object, bool] = (None, False)  # Runs come a paragraph at a time.
        self._painted: dict[Element, list[Element]] = {}

    def is_invisible(self, look: RunFormat, paragraph: Element | None) -> bool:
        """Returns whether words of this look cannot be seen in this `w:p`."""
        if look.size < SMALLEST_LEGIBLE or look.squeezed:
            return True
        if look.outlined:
            return False
        if look.text_fill == ():
            return True
        return self._blends_in(look, paragraph)

    def is_under_bar(self, look: RunFormat, paragraph: Element | None) -> bool:
        """Returns whether words of this look blend into a background that is not white."""
        return self._blends_in(look, paragraph) and not blends_in(_ink(look), WHITE)

    def _blends_in(self, look: RunFormat, paragraph: Element | None) -> bool:
        ink = _ink(look)
        if look.highlight:  # Automatic text turns white on dark shading, but stays black under a highlight.
            return blends_in(ink or BLACK, look.highlight)
        if ink is None or paragraph is None:
            return False
        if look.shading:
            return all(blends_in(ink, fill) for fill in look.shading)
        if self._last[0] != (paragraph, ink):
            self._last = (paragraph, ink), all(blends_in(ink, x) for x in self._backgrounds(paragraph))
        return self._last[1]

    def _backgrounds(self, paragraph: Element) -> Iterator[Colour | None]:
        """Yields each colour that may lie behind a paragraph, the costliest to find last."""
        if own := self._styles.paragraph_shading(child(paragraph, W + "pPr")):
            yield from own
            return
        block, box = paragraph, None
        for outer in paragraph.iterancestors():
            if outer.tag in _STORIES:
                break
            block = outer
            if outer.tag == _CELL:
                certain, doubtful = self._cell_fills(outer)
                yield from certain + doubtful
                if certain:
                    return
            elif local_name(outer) == "wsp" or outer.tag in _VML_SHAPES:
                if fills := self._shape_fill(outer):
                    yield from fills
                    return
                box = outer
        yield self._page_colour(block)
        if self._has_backdrop(block, box) or self._has_backdrop_in_header:
            yield None

    def _cell_fills(self, cell: Element) -> tuple[Fills, Fills]:
        """Returns a cell's fill, and those that its table's style may put there instead."""
        styles, shading = self._styles, self._theme.shading
        row, table = next(cell.iterancestors(_ROW), None), next(cell.iterancestors(W + "tbl"), None)
        settings = child(table, W + "tblPr")
        style = styles.table_style(value(settings, "tblStyle") or "")
        recoloured: Fills = (None,) if style.recolours and styles.has_default_colour else ()
        if own := shading(child(child(cell, W + "tcPr"), _SHADING)):
            return own, recoloured
        edges = {
            "firstRow": _is_outermost(row, first=True),
            "lastRow": _is_outermost(row, first=False),
            "firstCol": _is_outermost(cell, first=True),
            "lastCol": _is_outermost(cell, first=False),
        }
        doubtful = [fill for region, fills in style.regions if edges.get(region, True) for fill in fills]
        of_table = shading(child(child(row, W + "tblPrEx"), _SHADING)) or shading(child(settings, _SHADING))
        return of_table or style.fill, (*doubtful, *recoloured)

    def _shape_fill(self, shape: Element) -> Fills:
        if shape.tag not in _VML_SHAPES:
            if local_name(shape) == "pic":
                return (None,)
            return self._theme.drawing_fill(child(shape, "{*}spPr"))
        if child(shape, _VML + "imagedata") is not None:
            return (None,)
        if shape.get("filled") in ("f", "false"):
            return ()
        return (parse_colour(shape.get("fillcolor", "white").partition(" ")[0]),)

    def _has_backdrop(self, block: Element, box: Element | None) -> bool:
        """Returns whether a drawing may lie under a block's text, or under a clear text box in it."""
        before, after = (islice(block.itersiblings(preceding=way), _NEARBY) for way in (True, False))
        for each in (block, *before, *after):
            if each not in self._painted:
                self._painted[each] = list(self._painted_shapes(each))
            if any(box is not None or _is_behind_text(shape) for shape in self._painted[each]):
                return True
        return False

    def _painted_shapes(self, root: Element) -> Iterator[Element]:
        for shape in root.iter(*_SHAPES):
            is_watermark = "watermark" in shape.get("id", "").lower()
            if not (is_watermark or all(blends_in(WHITE, fill) for fill in self._shape_fill(shape))):
                yield shape

    @cached_property
    def _has_backdrop_in_header(self) -> bool:
        package = self._package
        headers = {x.part for x in package.links(self._main).values() if x.kind == "header"}
        roots = (parse(package.markup(part)) for part in headers if part in package)
        return any(_height(shape) > _PAGE_HEIGHT for root in roots for shape in self._painted_shapes(root))

    def _page_colour(self, block: Element) -> Colour | None:
        """Returns the page's colour. Only the main part states it, so it is kept for notes and headers."""
        background = child(block.getroottree().getroot(), W + "background")
        if background is not None and is_on(self._settings, "displayBackgroundShape"):
            self._page = self._theme.page(background)
        return self._page


def _ink(look: RunFormat) -> Colour | None:
    return look.text_fill[0] if look.text_fill else look.colour


def _is_outermost(element: Element | None, first: bool) -> bool:
    return element is None or next(element.itersiblings(element.tag, preceding=first), None) is None


def _is_behind_text(shape: Element) -> bool:
    anchor = next(shape.iterancestors("{*}anchor"), None)
    if anchor is not None:
        return anchor.get("behindDoc") in ("1", "true")
    return any(_VML_BEHIND.search(x.get("style", "")) for x in (shape, *shape.iterancestors(_VML + "group")))


def _height(shape: Element) -> float:
    extent = child(next(shape.iterancestors("{*}anchor"), None), "{*}extent")
    if extent is not None:
        return points(extent.get("cy"), EMU)
    stated = _VML_HEIGHT.search(shape.get("style", ""))
    return points(stated[1], 1) if stated else 0
