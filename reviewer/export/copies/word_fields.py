"""Finds a Word story's fields, and takes out the codes and choices that lie behind what they show."""

from dataclasses import dataclass, field

from reviewer.documents.word.xml_names import Element, integer, local_name
from reviewer.export.copies.removals import Removals

CHOICES = "choices not taken in drop-down lists"
_CODES = "field codes, whose results stay as text"
# These draw only on what the pages show. Any other may name a file, a variable or words that are not shown.
_HARMLESS = {"PAGE", "NUMPAGES", "SECTION", "SECTIONPAGES", "DATE", "TIME", "HYPERLINK", "=", "EQ", "ADVANCE"}
_HARMLESS |= {"REF", "PAGEREF", "NOTEREF", "STYLEREF", "TOC", "SEQ", "LISTNUM", "SYMBOL"}
_HARMLESS |= {"AUTONUM", "AUTONUMLGL", "AUTONUMOUT", "MACROBUTTON", "GOTOBUTTON"}
_HARMLESS |= {"FORMTEXT", "FORMCHECKBOX", "FORMDROPDOWN"}


@dataclass
class _Field:
    code: list[Element] = field(default_factory=list)  # Its edges and instruction, with all nested in that.
    instruction: str = ""
    has_result: bool = False
    by_page: bool = False  # It depends on the page's number, so its result cannot be fixed.


def runs_in_fields(root: Element, w: str) -> set[Element]:
    """Returns the runs from each field's start to its end, which may be many paragraphs on."""
    found, depth = set(), 0
    for run in root.iter(w + "r"):
        edges = [edge.get(w + "fldCharType") for edge in run.iterchildren(w + "fldChar")]
        if depth or edges:
            found.add(run)
        depth = max(depth + edges.count("begin") - edges.count("end"), 0)
    return found


def strip_fields(root: Element, w: str, removals: Removals) -> None:
    """Leaves only the result of each field whose code could say more than the page does."""
    for simple in list(root.iter(w + "fldSimple")):
        if not _is_harmless(instruction := simple.get(w + "instr", "")):
            removals.add(_CODES, instruction)
            unwrap(simple)
    opened: list[_Field] = []
    for element in list(
        root.iter(*(w + x for x in ("fldChar", "instrText", "delInstrText", "t", "delText")))
    ):
        kind = element.get(w + "fldCharType")
        if kind == "begin":
            opened.append(_Field())
            _strip_form(element, w, removals)
        if not opened:
            continue
        current = opened[-1]
        if kind or not current.has_result:
            current.code.append(element)
        elif len(opened) > 1 and not opened[-2].has_result:
            opened[-2].code.append(element)
        if local_name(element) in ("instrText", "delInstrText") and not current.has_result:
            current.instruction += element.text or ""
        current.has_result |= kind == "separate"
        if kind != "end":
            continue
        opened.pop()
        if opened and not opened[-1].has_result:
            opened[-1].code += current.code
            opened[-1].by_page |= _name(current.instruction) == "PAGE"
        elif not (current.by_page or _is_harmless(current.instruction)):
            removals.add(_CODES, current.instruction)
            for each in current.code:
                remove(each)


def _name(instruction: str) -> str:
    return "=" if instruction.lstrip().startswith("=") else "".join(instruction.split()[:1]).upper()


def _is_harmless(instruction: str) -> bool:
    name = _name(instruction)
    to_a_file = name == "HYPERLINK" and ("file:" in instruction.lower() or "\\\\" in instruction)
    return name in _HARMLESS and not to_a_file


def _strip_form(begin: Element, w: str, removals: Removals) -> None:
    for name in ("helpText", "statusText", "entryMacro", "exitMacro", f"textInput/{w}default"):
        for each in begin.findall(f"{w}ffData/{w}{name}"):
            remove(each)
    for choices in begin.findall(f"{w}ffData/{w}ddList"):
        numbers = [*choices.findall(w + "result"), *choices.findall(w + "default")]
        taken = integer(numbers[0].get(w + "val")) if numbers else 0
        for number, entry in enumerate(choices.findall(w + "listEntry")):
            if number != taken:
                removals.add(CHOICES, entry.get(w + "val", ""))
                remove(entry)
        for each in numbers:
            remove(each)


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def unwrap(element: Element) -> None:
    """Puts an element's content in its place."""
    for each in list(element):
        if not local_name(each).endswith(("Pr", "fldData")):
            element.addprevious(each)
    remove(element)
