"""Footnotes and endnotes: their marks, and the order in which they are cited."""

from reviewer.documents.raised_marks import superscript
from reviewer.documents.word.formatting.numerals import numeral
from reviewer.documents.word.parsed import Citation, RunStatus
from reviewer.documents.word.xml_names import Element, W, child, integer, value


class Notes:
    def __init__(self) -> None:
        self.cited: dict[str, list[Citation]] = {"footnote": [], "endnote": []}
        self._counts = dict.fromkeys(self.cited, 0)
        self._unmarked: dict[str, list[Citation]] = {kind: [] for kind in self.cited}

    def cite(self, kind: str, note: str, numbered: bool, status: RunStatus | None) -> Citation:
        citation = Citation(note, status)
        self.cited[kind].append(citation)
        if numbered:
            self._unmarked[kind].append(citation)
        return citation

    def end_section(self, section: Element | None) -> None:
        """Gives a section's notes their marks. How it numbers them is stated only at its end."""
        for kind, unmarked in self._unmarked.items():
            settings = child(section, f"{W}{kind}Pr")
            form = value(settings, "numFmt") or ("decimal" if kind == "footnote" else "lowerRoman")
            before = 0 if value(settings, "numRestart") == "eachSect" else self._counts[kind]
            for count, citation in enumerate(unmarked, before + integer(value(settings, "numStart"), 1)):
                citation.mark = superscript(numeral(count, form))
            self._counts[kind] = before + len(unmarked)
            unmarked.clear()
