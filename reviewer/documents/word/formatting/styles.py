"""How text and paragraphs look, once their styles are applied."""

from typing import Any, NamedTuple

from reviewer.documents import limits
from reviewer.documents.colours import Colour, parse_colour
from reviewer.documents.word.formatting.symbols import picture_font
from reviewer.documents.word.formatting.theme import Fills, Theme
from reviewer.documents.word.xml_names import OFF, VAL, W14, Element, W, child, integer, points, value

Settings = dict[str, Any]
Noted = tuple[tuple[str, Any], ...]  # The tags and values of a `w:rPr` that bear on a Look.


class RunFormat(NamedTuple):
    bold: bool = False
    italic: bool = False
    underline: bool = False
    superscript: bool = False
    struck: bool = False
    caps: bool = False
    hidden: bool = False
    size: float = 10
    font: str = ""  # Only a picture font is named.
    lifted: bool = False  # Moved up from the line, though not as a superscript.
    squeezed: bool = False  # Scaled to almost no width.
    colour: Colour | None = None  # None is automatic.
    text_fill: Fills | None = None  # A text effect, which replaces the colour.
    outlined: bool = False  # An edge or shadow shows the letters, whatever their colour.
    highlight: Colour | None = None
    shading: Fills = ()


class TableStyle(NamedTuple):
    fill: Fills = ()
    regions: tuple[tuple[str, Fills], ...] = ()  # The fills of "firstRow", "band1Horz" and the like.
    recolours: bool = False  # It gives some text a colour.


_SWITCHES = {
    W + "b": "bold",
    W + "i": "italic",
    W + "u": "underline",
    W + "strike": "struck",
    W + "dstrike": "struck",
    W + "caps": "caps",
    W + "vanish": "hidden",
}
_SIZE, _RAISED, _FONTS, _STYLE = W + "sz", W + "vertAlign", W + "rFonts", W + "rStyle"
_POSITION, _SCALE, _HIGHLIGHT, _COLOUR, _SHADING = (
    W + name for name in ("position", "w", "highlight", "color", "shd")
)
_EDGES = (W + "outline", W + "shadow", W + "emboss", W + "imprint")
_TEXT_FILL, _TEXT_OUTLINE = W14 + "textFill", W14 + "textOutline"
_NOTED = dict.fromkeys((*_SWITCHES, *_EDGES, _SIZE, _RAISED, _STYLE, _POSITION, _SCALE, _HIGHLIGHT), VAL)
_NOTED[_FONTS] = W + "ascii"
_LEAST_LIFT = 2  # Points.
_NARROWEST = 10  # Per cent of the usual width.
_TOGGLES = ("bold", "italic", "struck", "caps", "hidden")
_ALIGN = {"center": "center", "right": "right", "end": "right", "both": "justify", "distribute": "justify"}
_INDENT, _JUSTIFY, _LIST, _OUTLINE, _PARAGRAPH_STYLE = (
    W + name for name in ("ind", "jc", "numPr", "outlineLvl", "pStyle")
)


class Styles:
    def __init__(self, root: Element | None, theme: Theme) -> None:
        self._theme = theme
        styles = [] if root is None else list(root.iterchildren(W + "style"))
        self._styles = {style.get(W + "styleId"): style for style in styles if style.get(W + "styleId")}
        self._normal = next(
            (
                style.get(W + "styleId", "")
                for style in styles
                if style.get(W + "type") == "paragraph" and style.get(W + "default", "0") not in OFF
            ),
            "",
        )
        defaults = child(root, W + "docDefaults")
        self._default_look = _look_of(self.noted_in(child(child(defaults, W + "rPrDefault"), W + "rPr")))
        self._default_layout = layout_of(child(child(defaults, W + "pPrDefault"), W + "pPr"))
        self._resolved: dict[str, tuple[Settings, Settings]] = {}
        self._looks: dict[tuple[str, Noted], RunFormat] = {}
        self._table_styles: dict[str, TableStyle] = {}
        self.has_default_colour = self._default_look.get("colour") is not None

    def layout(self, properties: Element | None) -> Settings:
        """Returns a paragraph's settings. Its own style is under "style"."""
        own = layout_of(properties)
        if own.get("style") not in self._styles:
            own["style"] = self._normal
        return _over(self._resolve(own["style"])[0], own)

    def look(self, style: str, properties: Element | None, over: Noted = ()) -> RunFormat:
        """Returns the format of a run in a paragraph of a style."""
        noted = self.noted_in(properties) + over
        look = self._looks.get((style, noted))
        if look is None:
            own = _look_of(noted)
            paragraph, character = self._resolve(style)[1], self._resolve(own.pop("style", ""))[1]
            # Italic inside italic is upright: between the two kinds of style, these switch each other.
            toggled = {
                name: character[name] != paragraph.get(name, False) for name in _TOGGLES & character.keys()
            }
            look = self._looks[style, noted] = RunFormat(
                **self._default_look | paragraph | character | toggled | own
            )
        return look

    def noted_in(self, properties: Element | None) -> Noted:
        """Returns the settings of one `w:rPr`, with its colours worked out."""
        noted: list[tuple[str, Any]] = []
        for setting in () if properties is None else properties:
            tag = setting.tag
            if tag in _NOTED:
                noted.append((tag, setting.get(_NOTED[tag])))
            elif tag == _COLOUR:
                noted.append((tag, self._theme.ink(setting)))
            elif tag == _SHADING:
                noted.append((tag, self._theme.shading(setting)))
            elif tag in (_TEXT_FILL, _TEXT_OUTLINE):
                noted.append((tag, self._theme.drawing_fill(setting)))
        return tuple(noted)

    def paragraph_shading(self, properties: Element | None) -> Fills:
        """Returns what is painted behind the paragraph that has this `w:pPr`."""
        return self._theme.shading(self.layout(properties).get("shading"))

    def table_style(self, name: str) -> TableStyle:
        """Returns the colours of a table style, with those of the styles that it is based on."""
        if name not in self._table_styles:
            chain: dict[str, Element] = {}
            base = name
            while base in self._styles and base not in chain and len(chain) < limits.NESTING:
                chain[base] = self._styles[base]
                base = value(chain[base], "basedOn") or ""
            fills = {
                region.get(W + "type") if region is not style else "": self._theme.shading(shading)
                for style in reversed(chain.values())
                for region in (style, *style.iterchildren(W + "tblStylePr"))
                for shading in region.iterfind("*/" + _SHADING)
            }
            recolours = any(next(style.iter(_COLOUR), None) is not None for style in chain.values())
            self._table_styles[name] = TableStyle(fills.pop("", ()), tuple(fills.items()), recolours)
        return self._table_styles[name]

    def list_of(self, style: str) -> int:
        return self._resolve(style)[0].get("list", 0)

    def _resolve(self, name: str) -> tuple[Settings, Settings]:
        chain: dict[str, Element] = {}
        base = name
        while base in self._styles and base not in self._resolved and base not in chain:
            chain[base] = self._styles[base]
            base = value(chain[base], "basedOn") or ""
        layout, look = self._resolved.get(base) or (self._default_layout, {})
        for each, style in reversed(chain.items()):
            own = layout_of(child(style, W + "pPr"))
            title = (value(style, "name") or "").lower()
            if title == "title" or title.startswith("heading "):
                own.setdefault("outline", integer(title[8:], 1) - 1)
            if "list" in own:
                own["list style"] = each
            layout, look = _over(layout, own), look | _look_of(self.noted_in(child(style, W + "rPr")))
            look.pop("style", None)
            self._resolved[each] = layout, look
        return layout, look


def layout_of(properties: Element | None) -> Settings:
    """Returns the settings that one `w:pPr` makes."""
    found: Settings = {}
    for setting in () if properties is None else properties:
        tag = setting.tag
        if tag == _PARAGRAPH_STYLE:
            found["style"] = setting.get(VAL)
        elif tag == _INDENT:
            if left := setting.get(W + "left") or setting.get(W + "start"):
                found["indent"] = points(left)
            if hanging := setting.get(W + "hanging"):
                found["first line"] = -points(hanging)
            elif first := setting.get(W + "firstLine"):
                found["first line"] = points(first)
        elif tag == _JUSTIFY:
            found["align"] = _ALIGN.get(setting.get(VAL), "left")
        elif tag == _SHADING:
            found["shading"] = setting
        elif tag == _OUTLINE:
            found["outline"] = integer(setting.get(VAL), 9)
        elif tag == _LIST:
            for name, key in (("numId", "list"), ("ilvl", "level")):
                if (number := value(setting, name)) is not None:
                    found[key] = integer(number)
    return found


def _over(base: Settings, own: Settings) -> Settings:
    """Returns one paragraph's settings laid over inherited ones.

    A list's indents beat those inherited from before it was applied, and lose to any others.
    """
    merged = base.copy()
    if "list" in own or "level" in own:
        for name in ("indent", "first line"):
            if name in merged:
                merged["inherited " + name] = merged.pop(name)
    return merged | own


def _look_of(noted: Noted) -> Settings:
    found: Settings = {}
    for tag, setting in noted:
        if tag == W + "dstrike" and setting in OFF:
            found.setdefault("struck", False)
        elif tag in _SWITCHES:
            found[_SWITCHES[tag]] = setting not in OFF
        elif tag == _RAISED:
            found["superscript"] = setting == "superscript"
        elif tag == _STYLE:
            found["style"] = setting or ""
        elif tag == _FONTS and setting:
            found["font"] = picture_font(setting)
        elif tag == _SIZE and (size := points(setting, 2)) > 0:
            found["size"] = size
        elif tag == _POSITION:
            found["lifted"] = points(setting, 2) >= _LEAST_LIFT
        elif tag == _SCALE:
            found["squeezed"] = 0 < integer(setting) <= _NARROWEST
        elif tag == _COLOUR:
            found["colour"] = setting
        elif tag == _HIGHLIGHT:
            found["highlight"] = parse_colour(setting)
        elif tag == _SHADING:
            found["shading"] = setting
        elif tag == _TEXT_FILL:
            found["text_fill"] = setting
        elif (tag in _EDGES and setting not in OFF) or (tag == _TEXT_OUTLINE and setting):
            found["outlined"] = True
    return found
