"""The colours of a Word file, which may be given outright or by their place in its theme."""

import colorsys
import re

from reviewer.documents.colours import BLACK, WHITE, Colour, parse_colour
from reviewer.documents.word.xml_names import VAL, Element, W, child, local_name

Fills = tuple[Colour | None, ...]  # Empty where nothing is painted. None is a pattern, picture or the like.

# For each kind of colour, the attributes that hold its value, theme colour, tint and shade.
_INK = (VAL, W + "themeColor", W + "themeTint", W + "themeShade")
_PATTERN = (W + "color", *_INK[1:])
_FILL = (W + "fill", W + "themeFill", W + "themeFillTint", W + "themeFillShade")
_SLOTS = {"dark1": "dk1", "light1": "lt1", "dark2": "dk2", "light2": "lt2"}
_SLOTS |= {"hyperlink": "hlink", "followedHyperlink": "folHlink"}
# A role's name in Word's XML and in drawings, its attribute in the settings, and its usual slot.
_ROLES = (
    ("background1", "bg1", "bg1", "light1"),
    ("text1", "tx1", "t1", "dark1"),
    ("background2", "bg2", "bg2", "light2"),
    ("text2", "tx2", "t2", "dark2"),
)
_PERCENT = re.compile(r"pct(\d\d?)")
_BYTE = re.compile(r"[0-9a-fA-F]{2}")


class Theme:
    def __init__(self, theme: Element | None, settings: Element | None) -> None:
        slots: dict[str, Colour | None] = {"dk1": BLACK, "lt1": WHITE}
        for slot in () if theme is None else theme.iterfind("{*}themeElements/{*}clrScheme/*"):
            for colour in slot:
                slots[local_name(slot)] = parse_colour(colour.get("lastClr") or colour.get("val"))
        self._colours = slots | {name: slots.get(slot) for name, slot in _SLOTS.items()}
        mapping = child(settings, W + "clrSchemeMapping")
        for name, in_drawings, attribute, usual in _ROLES:
            chosen = usual if mapping is None else mapping.get(W + attribute, usual)
            self._colours[name] = self._colours[in_drawings] = self._colours.get(chosen)

    def ink(self, colour: Element) -> Colour | None:
        """Returns the colour of a `w:color`, or None if it is automatic."""
        return self._colour(colour, _INK)

    def page(self, background: Element) -> Colour | None:
        """Returns the colour of a `w:background`, or None if it is a picture or gradient."""
        return None if len(background) else self._colour(background, _PATTERN) or WHITE

    def shading(self, shading: Element | None) -> Fills:
        """Returns what a `w:shd` paints."""
        if shading is None or (pattern := shading.get(VAL, "clear")) == "nil":
            return ()
        fill = self._colour(shading, _FILL)
        if pattern == "clear":
            return (fill,) if fill else ()
        percent = _PERCENT.fullmatch(pattern)
        if not (percent or pattern == "solid"):
            return (None,)
        share = int(percent[1]) / 100 if percent else 1
        pairs = zip(self._colour(shading, _PATTERN) or BLACK, fill or WHITE, strict=True)
        red, green, blue = (round(share * dots + (1 - share) * under) for dots, under in pairs)
        return ((red, green, blue),)

    def drawing_fill(self, properties: Element | None) -> Fills:
        """Returns what a shape's properties or a `w14:textFill` paint."""
        if child(properties, "{*}noFill") is not None:
            return ()
        colour = child(child(properties, "{*}solidFill"), "*")
        if colour is None or len(colour):  # Its children alter the colour.
            return (None,)
        name = next((text for key, text in colour.items() if key.endswith("val")), "")
        return (self._colours.get(name) or parse_colour(name),)

    def _colour(self, element: Element, attributes: tuple[str, ...]) -> Colour | None:
        stated, name, tint, shade = (element.get(attribute, "") for attribute in attributes)
        colour = self._colours.get(name)
        if colour is None:
            return parse_colour(stated)
        hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour))
        if _BYTE.fullmatch(tint):
            lightness = 1 - (1 - lightness) * int(tint, 16) / 255
        elif _BYTE.fullmatch(shade):
            lightness *= int(shade, 16) / 255
        red, green, blue = (round(255 * x) for x in colorsys.hls_to_rgb(hue, lightness, saturation))
        return red, green, blue
