"""Fields and content controls: what Word shows for those that store a state, not words."""

import re
from itertools import pairwise

from reviewer.documents.word.formatting.numbering import BUILT_IN, LEVELS, Counters, List, Lists
from reviewer.documents.word.formatting.symbols import TICKED, UNTICKED, picture_font, symbol
from reviewer.documents.word.xml_names import OFF, W14, Element, W, child, integer, is_on, value

_WORD = re.compile(r'"([^"]*)"|(\\[a-z*]|[^\s"\\]+)', re.IGNORECASE)
_AUTOMATIC = {"AUTONUM": "autonum", "AUTONUMLGL": "legaldefault", "AUTONUMOUT": "outlinedefault"}


def form_value(begin: Element) -> str:
    """Returns the state of a tick box or drop-down list from the Forms toolbar."""
    form = child(begin, W + "ffData")
    if (box := child(form, W + "checkBox")) is not None:
        state = "default" if child(box, W + "checked") is None else "checked"
        return TICKED if is_on(box, state) else UNTICKED
    if (choices := child(form, W + "ddList")) is not None:
        entries = [entry.get(W + "val", "") for entry in choices.iterchildren(W + "listEntry")]
        index = integer(value(choices, "result") or value(choices, "default"))
        return entries[index] if 0 <= index < len(entries) else ""
    return ""


def computed(
    instruction: str, lists: Lists, counters: Counters, place: tuple[List, int] | None, heading: int
) -> str:
    """Returns what a field without a stored result shows, in a paragraph at a place in a list."""
    name, *rest = [quoted or bare for quoted, bare in _WORD.findall(instruction)] or [""]
    switches = {word.lower(): after for word, after in pairwise(rest)}
    name = name.upper()
    if name in ("MACROBUTTON", "GOTOBUTTON"):
        return "".join(instruction.split(None, 2)[2:]).strip()
    if name == "SYMBOL" and rest:
        code = int(rest[0], 16) if re.fullmatch("0[xX][0-9a-fA-F]{1,6}", rest[0]) else integer(rest[0])
        return symbol(code, picture_font(switches.get("\\f")))
    if name in _AUTOMATIC:
        number = counters.advance(BUILT_IN[_AUTOMATIC[name]], max(heading - 1, 0))
        return number.rstrip(".") if "\\e" in rest else number
    if name == "LISTNUM":
        named = lists.named(rest[0]) if rest and rest[0] else None
        numbers = named or (place[0] if place else counters.last) or BUILT_IN["numberdefault"]
        below = place[1] + 1 if place and place[0].counter == numbers.counter else 0
        level = min(max(integer(switches.get("\\l"), below + 1), 1), LEVELS) - 1
        start = integer(switches["\\s"]) if "\\s" in switches else None
        number = counters.advance(numbers, level, start)
        return "" if start == 0 else number  # Templates restart their numbering with an unseen item 0.
    return ""


def show_tick(control: Element) -> None:
    """Rewrites a tick box control's sign, which its author may have picked from any font, as its state."""
    box = child(child(control, W + "sdtPr"), W14 + "checkbox")
    if box is None:
        return
    checked = child(box, W14 + "checked")
    for sign in control.iter(W + "t", W + "sym"):
        if len((sign.text or "").strip()) <= 1 and next(sign.iterancestors(W + "del"), None) is None:
            sign.tag = W + "t"
            sign.text = UNTICKED if checked is None or checked.get(W14 + "val") in OFF else TICKED
            return
