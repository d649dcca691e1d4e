"""Footnotes and endnotes: their marks, and the order in which they are cited."""

from reviewer.documents.word.drafts import Citation, Status
from reviewer.documents.word.markup import Element, W, child, integer, value
from reviewer.documents.word.numerals import numeral, superscript


class Notes:
    def __init__(self, body: Element) -> None:
        self._sections = [x for x in body.iter(W + "sectPr") if x.getparent().tag != W + "sectPrChange"]
        self._section = 0
        self._counts = {"footnote": 0, "endnote": 0}
        self.cited: dict[str, list[Citation]] = {"footnote": [], "endnote": []}

    def end_section(self) -> None:
        self._section += 1
        for kind in self._counts:
            if value(self._settings(kind), "numRestart") == "eachSect":
                self._counts[kind] = 0

    def cite(self, kind: str, note: str, numbered: bool, status: Status | None) -> Citation:
        mark = ""
        if numbered:
            settings = self._settings(kind)
            form = value(settings, "numFmt") or ("decimal" if kind == "footnote" else "lowerRoman")
            mark = superscript(numeral(integer(value(settings, "numStart"), 1) + self._counts[kind], form))
            self._counts[kind] += 1
        self.cited[kind].append(Citation(note, mark, status))
        return self.cited[kind][-1]

    def _settings(self, kind: str) -> Element | None:
        section = self._sections[self._section] if self._section < len(self._sections) else None
        return child(section, f"{W}{kind}Pr")
