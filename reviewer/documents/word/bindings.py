"""Content controls that are bound to data. Word shows the data, whatever words are stored in the control."""

import contextlib
import re
from datetime import datetime
from functools import cached_property

from lxml import etree

from reviewer.documents.errors import Unreadable
from reviewer.documents.word.package import Package, parse
from reviewer.documents.word.xml_names import VAL, W14, Element, W, child, local_name, value

# Holds the value of a control that has no `w:t` to take it. Elements are never added to a tree, since
# annotated copies match the reader's elements with the original's, one for one.
BOUND_VALUE = "boundValue"

_PROPERTIES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "core-properties",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "extended-properties",
}
_NOT_TEXT = {"picture", "repeatingSection", "docPartObj", "docPartList", "group"}
_PREFIX = re.compile(r"""xmlns:([\w.-]{1,64})\s*=\s*['"]([^'"]+)['"]""")
# Steps down from the root, by name, position or attribute. Any other XPath could run for hours.
_PATH = re.compile(r"""(?:/@?[\w.:-]++(?:\(\))?(?:\[(?:\d++|@?[\w.:-]++ ?= ?['"][^'"]*+['"])\])*+)++""")
_DATE_PART = re.compile(r"'[^']*'|[dD]{1,4}|M{1,4}|[yY]{2,4}|HH?|hh?|mm?|ss?|(?i:am/pm)")
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"


class Bindings:
    def __init__(self, package: Package, main: str) -> None:
        self._package, self._main = package, main
        self._values: dict[tuple[str, str, str], str | None] = {}

    def show(self, control: Element) -> None:
        """Writes the bound value, if there is one, over the words stored in a `w:sdt`."""
        settings, content = child(control, W + "sdtPr"), child(control, W + "sdtContent")
        binding = child(settings, "{*}dataBinding")
        if settings is None or binding is None or content is None:
            return
        if any(local_name(x) in _NOT_TEXT for x in settings):
            return
        key = tuple(binding.get(W + name, "") for name in ("storeItemID", "xpath", "prefixMappings"))
        if key not in self._values:
            self._values[key] = self._look_up(*key)
        if (bound := self._values[key]) is None:
            return
        if (box := child(settings, W14 + "checkbox")) is not None:
            if (checked := child(box, W14 + "checked")) is not None:
                checked.set(W14 + "val", "1" if bound.strip().lower() in ("1", "true") else "0")
        elif bound:
            if (shown := _displayed(bound, settings)) is not None:
                _write(content, shown)
        elif child(settings, W + "showingPlcHdr") is None:
            _write(content, self._placeholders.get(value(child(settings, W + "placeholder"), "docPart"), ""))

    def _look_up(self, store: str, path: str, prefixes: str) -> str | None:
        if not _PATH.fullmatch(path):
            return None
        # Without a store of that name, Word takes the first in which the path leads anywhere.
        named = self._stores.get(store.upper())
        for root in self._stores.values() if named is None else (named,):
            with contextlib.suppress(etree.XPathError, ValueError):
                for node in root.xpath(path, namespaces=dict(_PREFIX.findall(prefixes))):
                    return str(node) if isinstance(node, str) else None if len(node) else node.text or ""
        return None

    @cached_property
    def _stores(self) -> dict[str, Element]:
        """Returns the file's properties and custom XML parts, by their ids."""
        package = self._package
        parts = {name: package.linked("", kind) for name, kind in _PROPERTIES.items()}
        for link in package.links(self._main).values():
            if link.kind == "customXml":
                item = package.optional_xml(package.linked(link.part, "customXmlProps"))
                ids = [] if item is None else [x for key, x in item.items() if key.endswith("itemID")]
                parts[ids[0].upper() if ids else link.part] = link.part
        return {
            name: root for name, part in parts.items() if (root := package.optional_xml(part)) is not None
        }

    @cached_property
    def _placeholders(self) -> dict[str | None, str]:
        """Returns the prompts, such as "[Company]", that empty controls show."""
        glossary = self._package.optional_xml(self._package.linked(self._main, "glossaryDocument"))
        entries = () if glossary is None else glossary.iterfind(f"{W}docParts/{W}docPart")
        return {value(child(x, W + "docPartPr"), "name"): _words(x) for x in entries}


def _displayed(bound: str, settings: Element) -> str | None:
    """Returns the words that a control shows for a value, or None if the stored words are as good."""
    for choices in settings.iterchildren(W + "dropDownList", W + "comboBox"):
        shown = (x.get(W + "displayText") for x in choices if x.get(W + "value") == bound)
        return next(shown, None) or bound
    if (date := child(settings, W + "date")) is not None:
        try:
            moment = datetime.fromisoformat(bound.strip())
        except ValueError:
            return bound
        language = child(date, W + "lid")
        is_english = language is None or language.get(VAL, "").lower().startswith("en")
        if not is_english and date.get(W + "fullDate", "")[:10] == moment.date().isoformat():
            return None  # They name the month in that language.
        return _format_date(moment, value(date, "dateFormat") or "yyyy-MM-dd")
    if "<pkg:package" in bound[:500]:  # Rich text is kept as a whole Word file.
        try:
            body = next(parse(bound.encode()).iter(W + "body"), None)
        except Unreadable:
            return None
        return None if body is None else "\n".join(map(_words, body.iter(W + "p"))).strip()
    return bound


def _format_date(moment: datetime, picture: str) -> str:
    """Returns a date as a picture such as "d MMMM yyyy" shows it. `strftime` would follow the locale."""
    month, day = _MONTHS.split()[moment.month - 1], _DAYS.split()[moment.weekday()]
    parts = {"MMMM": month, "MMM": month[:3], "dddd": day, "ddd": day[:3]}
    parts |= {"yyyy": str(moment.year), "yy": f"{moment.year % 100:02}"}
    parts["am/pm"] = "AM" if moment.hour < 12 else "PM"
    numbers = (moment.month, moment.day, moment.hour, moment.hour % 12 or 12, moment.minute, moment.second)
    for letter, number in zip("MdHhms", numbers, strict=True):
        parts |= {letter: str(number), letter * 2: f"{number:02}"}
    return _DATE_PART.sub(lambda x: parts.get(x[0]) or parts.get(x[0].lower(), x[0].strip("'")), picture)


def _words(element: Element) -> str:
    return "".join(text.text or "" for text in element.iter(W + "t"))


def _write(content: Element, shown: str) -> None:
    if "".join(_words(content).split()) == "".join(shown.split()):
        return  # The stored words keep their formatting and tracked changes.
    texts = [x for x in content.iter(W + "t") if next(x.iterancestors(W + "moveFrom"), None) is None]
    for text in texts:
        text.text = ""
    if texts:
        texts[0].text = shown
    else:
        next(content.iter(W + "p"), content).set(BOUND_VALUE, shown)
