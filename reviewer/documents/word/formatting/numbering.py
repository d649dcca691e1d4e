"""Automatic numbers. Word stores how each list counts, never the numbers, so they are counted here."""

import re
from dataclasses import dataclass, field, replace

from reviewer.documents import limits
from reviewer.documents.word.formatting.numerals import numeral
from reviewer.documents.word.formatting.styles import Noted, Settings, Styles, layout_of
from reviewer.documents.word.xml_names import VAL, Element, W, child, integer, is_on, outermost, value

LEVELS = 9
_SLOT = re.compile(r"%([1-9])")
_LONGEST_PATTERN = 255  # As in Word.


@dataclass(frozen=True, slots=True)
class Level:
    pattern: str = ""  # "%1.%2"
    form: str = "decimal"
    start: int = 0
    restart_after: int = LEVELS  # Only this many of the outermost levels restart it.
    legal: bool = False  # Outer levels show as digits: Article IV holds Section 4.01.
    joined: bool = False  # Nothing stands between the number and the words.
    style: str | None = None
    layout: Settings = field(default_factory=dict)
    look: Noted = ()


@dataclass(frozen=True, eq=False)
class List:
    counter: str  # Lists made from one definition count on from each other.
    levels: tuple[Level, ...]
    restarts: frozenset[int] = frozenset()  # The levels that start afresh where this list first uses them.


def _built_in(name: str, *levels: str) -> List:
    forms = {"1": "decimal", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
    return List(name, tuple(Level(level[1:], forms[level[0]], 1) for level in levels))


# What LISTNUM and AUTONUM fields count in when they name no list of the document's own.
BUILT_IN = {
    "numberdefault": _built_in(
        "n", "1%1)", "a%2)", "i%3)", "1(%4)", "a(%5)", "i(%6)", "1%7.", "a%8.", "i%9."
    ),
    "outlinedefault": _built_in(
        "o", "I%1.", "A%2.", "1%3.", "a%4)", "1(%5)", "a(%6)", "i(%7)", "a(%8)", "i(%9)"
    ),
    "legaldefault": _built_in(
        "l", *("1" + "%1.%2.%3.%4.%5.%6.%7.%8.%9."[: 3 * n + 3] for n in range(LEVELS))
    ),
    "autonum": _built_in("a", *(f"1%{n + 1}." for n in range(LEVELS))),
}


class Lists:
    """The lists that a document defines."""

    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        parts = [] if root is None else list(outermost(root, (W + "abstractNum", W + "num")))
        found = {integer(x.get(W + "abstractNumId")): x for x in parts if x.tag != W + "num"}
        self._uses = {integer(x.get(W + "numId")): x for x in parts if x.tag == W + "num"}
        self._definitions = found
        self._levels: dict[int, list[Level]] = {}
        self._links = {number: value(x, "numStyleLink") for number, x in found.items()}
        self._by_style = {value(x, "styleLink"): number for number, x in found.items()}
        names = {number: (value(x, "name") or "").lower() for number, x in found.items()}
        self._by_name = {names.get(self._definition_of(n)): n for n in reversed(self._uses)}
        self._lists: dict[int, List | None] = {0: None}

    def get(self, number: int) -> List | None:
        if number not in self._lists:
            self._lists[number] = self._read(number)
        return self._lists[number]

    def named(self, name: str) -> List | None:
        return self.get(self._by_name.get(name.lower(), 0)) or BUILT_IN.get(name.lower())

    def place(self, layout: Settings) -> tuple[List, int] | None:
        """Returns the list and level of a paragraph, if it is in one."""
        found = self.get(layout.get("list", 0))
        if found is None:
            return None
        level = layout.get("level")
        if level is None:
            styles = [level.style for level in found.levels]
            level = next(
                (styles.index(x) for x in (layout["style"], layout.get("list style")) if x and x in styles), 0
            )
        return (found, level) if 0 <= level < LEVELS else None

    def _definition_of(self, number: int) -> int:
        return integer(value(self._uses.get(number), "abstractNumId"), -1)

    def _levels_of(self, definition: int) -> list[Level]:
        if definition not in self._levels:
            stated = {
                integer(x.get(W + "ilvl")): x for x in outermost(self._definitions[definition], (W + "lvl",))
            }
            self._levels[definition] = [
                _level(stated[n], Level(), self._styles) if n in stated else Level() for n in range(LEVELS)
            ]
        return self._levels[definition].copy()

    def _read(self, number: int) -> List | None:
        definition = self._definition_of(number)
        for _ in range(limits.NESTING):
            link = self._links.get(definition)
            if not link:
                break
            definition = self._by_style.get(link, self._definition_of(self._styles.list_of(link)))
        if definition not in self._definitions:
            return None
        levels = self._levels_of(definition)
        restarts = set()
        for override in self._uses[number].iterchildren(W + "lvlOverride"):
            index = integer(override.get(W + "ilvl"))
            if not 0 <= index < LEVELS:
                continue
            level = levels[index]
            if (own := child(override, W + "lvl")) is not None:
                level = _level(own, level, self._styles)
            if (start := value(override, "startOverride")) is not None:
                level = replace(level, start=integer(start))
                restarts.add(index)
            levels[index] = level
        return List(str(definition), tuple(levels), frozenset(restarts))


class Counters:
    """Where each list stands, as a document is read from its start."""

    def __init__(self) -> None:
        self._counts: dict[str, list[int | None]] = {}
        self._restarted: set[tuple[List, int]] = set()
        self.last: List | None = None

    def advance(self, numbers: List, index: int, to: int | None = None) -> str:
        """Counts one more item, and gives its number as Word shows it."""
        self.last = numbers
        levels = numbers.levels
        counts = self._counts.setdefault(numbers.counter, [None] * LEVELS)
        if index in numbers.restarts and (numbers, index) not in self._restarted:
            self._restarted.add((numbers, index))
            counts[index] = None
        for outer in range(index):
            if counts[outer] is None:  # A list that opens at 1.1 has used up its 1.
                counts[outer] = levels[outer].start
                self._restarted.add((numbers, outer))
        count = counts[index]
        counts[index] = to if to is not None else levels[index].start if count is None else count + 1
        for inner in range(index + 1, LEVELS):
            if index < levels[inner].restart_after:
                counts[inner] = None

        def fill(slot: re.Match[str]) -> str:
            shown = int(slot[1]) - 1
            form = levels[shown].form
            if levels[index].legal and form not in ("decimalZero", "none"):
                form = "decimal"
            return numeral(counts[shown] or 0, form) if shown <= index else ""

        return _SLOT.sub(fill, levels[index].pattern)


def _level(element: Element, base: Level, styles: Styles) -> Level:
    form = next(element.iter(W + "numFmt"), None)  # A newer format is wrapped up with a fallback.
    pattern = value(element, "lvlText")
    return Level(
        pattern=base.pattern if pattern is None else pattern[:_LONGEST_PATTERN],
        form=base.form if form is None else form.get(W + "format") or form.get(VAL, "decimal"),
        start=integer(value(element, "start"), base.start),
        restart_after=integer(value(element, "lvlRestart"), LEVELS),
        legal=is_on(element, "isLgl"),
        joined=value(element, "suff") == "nothing",
        style=value(element, "pStyle") or base.style,
        layout=base.layout | layout_of(child(element, W + "pPr")),
        look=tuple(dict(styles.noted_in(child(element, W + "rPr"))).items()),
    )
