"""Says where a change is, and shows it as a redline with enough words around it to be understood."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from reviewer.documents.document import Document, Section
from reviewer.documents.flow import Block, Paragraph, Table
from reviewer.documents.structure.citations import place_of
from reviewer.matter.drafts.text_diff import Run
from reviewer.matter.drafts.text_edits import TextEdit
from reviewer.matter.wording import excerpt

_BEFORE, _AFTER = 60, 120  # Characters of context.
_SHORT_PARAGRAPH = 50  # One this short means little without the line above it.
_LABEL = 50
_SPACE = re.compile(r"\s+")


class ChangeContext:
    def __init__(self, document: Document) -> None:
        self._document, self._text = document, document.text
        self._cells = sorted(_labelled_cells(document.blocks))
        self._headings = dict(_nearest_headings(document.sections))

    def place(self, start: int, end: int) -> str:
        """Returns words such as "§ 9.2, p. 7: Liability", or the label of a table's row."""
        is_between = start == end and self._text[start : start + 2] in ("\n\n", "")
        at = max(start - 1, 0) if is_between else start
        cited, label = place_of(self._document, at), self._row_label(at)
        if not label and (section := self._document.section_at(at)):
            label = excerpt(self._headings[section], _LABEL)
        elif cited.startswith("“"):  # A row's label says more than the heading above its table.
            cited = ""
        return " ".join(filter(None, (cited, "" if label.rstrip("…") in cited else label)))

    def place_of_edit(self, old: str, edit: TextEdit) -> str:
        """Returns an edit's place. A deleted paragraph has none here, so it is named by the one before."""
        (start, end), place = edit.new, self.place(*edit.new)
        opens_paragraph = not old[old.rfind("\n", 0, edit.old[0]) + 1 : edit.old[0]].strip()
        is_gone = start == end and opens_paragraph and self._text[start : start + 2] in ("\n\n", "")
        return f"After {place}" if is_gone and place else place

    def redline(self, old: str, edits: Sequence[TextEdit]) -> tuple[Run, ...]:
        """Returns edits from `old` to this document, amid the words of their paragraph."""
        text, at = self._text, edits[0].new[0]
        runs = [Run("plain", self._before(at))]
        for (old_start, old_end), (start, end) in edits:
            runs.append(Run("plain", _one_line(text[at:start])))
            if old_start < old_end:
                runs.append(Run("deleted", " " * (start == end) + _one_line(old[old_start:old_end]).strip()))
            runs.append(Run("inserted", _one_line(text[start:end])))
            at = end
        gap = " " * (runs[-1].text == "" and text[at : at + 1].isalnum())
        return tuple(run for run in (*runs, Run("plain", gap + self._after(at))) if run.text)

    def _before(self, at: int) -> str:
        low = max(at - _BEFORE, 0)
        words = self._text[low:at]
        above, gap, own = words.rpartition("\n\n")
        if gap and (len(own + self._after(at)) >= _SHORT_PARAGRAPH or self._row_label(at) or not own.strip()):
            return _one_line(own).lstrip()
        cut = "… " + _one_line(words).lstrip().partition(" ")[2] if low else _one_line(words)
        return cut if above or not gap else _one_line(own)

    def _after(self, at: int) -> str:
        words, gap, _ = self._text[at : at + _AFTER].partition("\n\n")
        is_cut = not gap and at + _AFTER < len(self._text)
        return _one_line(words).rpartition(" ")[0] + " …" if is_cut else _one_line(words)

    def _row_label(self, at: int) -> str:
        number = bisect_right(self._cells, at, key=lambda cell: cell[0]) - 1
        if number < 0 or at > self._cells[number][1]:
            return ""
        _, _, start, end = self._cells[number]
        return excerpt(self._text[start:end].partition("\n")[0], _LABEL)


def _one_line(text: str) -> str:
    return _SPACE.sub(" ", text)


def _nearest_headings(sections: Iterable[Section]) -> Iterator[tuple[Section, str]]:
    """Yields each section with its own heading, or else that of the innermost one around it that has one."""
    around: list[tuple[int, str]] = []
    for section in sections:
        while around and around[-1][0] <= section.start:
            around.pop()
        around.append((section.end, section.heading or (around[-1][1] if around else "")))
        yield section, around[-1][1]


def _labelled_cells(blocks: Iterable[Block]) -> Iterator[tuple[int, int, int, int]]:
    """Yields the span of each paragraph in a table, with that of the first paragraph in its row."""
    for table in (each for each in blocks if isinstance(each, Table)):
        labels: dict[int, Paragraph] = {}
        for cell in table.cells:
            own = [each for each in cell.blocks if isinstance(each, Paragraph)]
            if label := labels.get(cell.row):
                yield from ((each.start, each.end, label.start, label.end) for each in own)
            elif own:
                labels[cell.row] = own[0]
            yield from _labelled_cells(cell.blocks)
