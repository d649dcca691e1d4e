"""Writes Word's XML for tracked insertions and deletions of runs and paragraphs."""

import re
from collections.abc import Collection, Iterator
from copy import deepcopy

from lxml import etree

from reviewer.documents.word.xml_names import Element, local_name
from reviewer.export.copies.word_anchors import XML_SPACE, copy_with_new_ids
from reviewer.export.wording import legible

_INSERTIONS, _DELETIONS = ("ins", "moveTo"), ("del", "moveFrom")
_WHEN_DELETED = {"t": "delText", "instrText": "delInstrText"}
_SIGNS = {"\t": "tab", "\n": "br"}
_RANGE_MARKS = ("bookmarkStart", "bookmarkEnd", "commentRangeStart", "commentRangeEnd", "proofErr")
# New words must not pass for someone's earlier change, or be out of sight.
_NOT_INHERITED = {*_INSERTIONS, *_DELETIONS, "rPrChange", "pPrChange", "numberingChange", "sectPr"}
_NOT_INHERITED |= {"vanish", "specVanish", "pageBreakBefore", "strike", "dstrike"}


class Revisions:
    """Makes tracked changes under one name and time. `w` is the file's namespace, in braces."""

    def __init__(self, w: str, free_ids: Iterator[int], author: str, time: str) -> None:
        self._w, self._free_ids, self._author, self._time = w, free_ids, legible(author), time
        self._ours: set[Element] = set()
        self._new_paragraphs: set[Element] = set()  # Those whose own mark is the inserted one.

    def _change(self, kind: str) -> Element:
        w = self._w
        marks = {w + "id": str(next(self._free_ids)), w + "author": self._author, w + "date": self._time}
        self._ours.add(change := etree.Element(w + kind, marks))
        return change

    def delete_run(self, run: Element) -> None:
        """Marks a run as deleted, unless it is already. In their insertion, it becomes ours within theirs."""
        for outer in run.iterancestors():
            if local_name(outer) in _DELETIONS:
                return
        change = run.getprevious()
        if change not in self._ours or local_name(change) != "del":
            run.addprevious(change := self._change("del"))
        change.append(run)
        for each in run:
            if name := _WHEN_DELETED.get(local_name(each)):
                each.tag = self._w + name
                each.set(XML_SPACE, "preserve")

    def insert_words(self, beside: Element, before: bool, words: str, look: Element | None) -> Element:
        """Inserts words next to a run or what wraps it, with the run properties `look`. Returns their run."""
        while local_name(outer := beside.getparent()) in (*_INSERTIONS, *_DELETIONS):
            # Tracked insertions cannot nest, so the one around this place is parted in two.
            if rest := list(beside.itersiblings(preceding=before)):
                other = outer.makeelement(outer.tag, outer.attrib)
                other.set(self._w + "id", str(next(self._free_ids)))
                other.extend(reversed(rest) if before else rest)
                (outer.addprevious if before else outer.addnext)(other)
            beside = outer
        change = self._inserted(words, look)
        (beside.addprevious if before else beside.addnext)(change)
        return change[0]

    def _inserted(self, words: str, look: Element | None) -> Element:
        change = self._change("ins")
        run = etree.SubElement(change, self._w + "r")
        if look is not None:
            run.append(_inherited(look))
        for piece in filter(None, re.split("([\t\n])", legible(words))):
            if piece in _SIGNS:
                etree.SubElement(run, self._w + _SIGNS[piece])
            else:
                etree.SubElement(run, self._w + "t", {XML_SPACE: "preserve"}).text = piece
        return change

    def insert_paragraph(
        self, beside: Element, before: bool, words: str, model: Element, look: Element | None
    ) -> Element:
        """Inserts a paragraph with the style and numbering of `model`, and returns it."""
        w = self._w
        new = beside.makeelement(w + "p")
        if (settings := model.find(w + "pPr")) is not None:
            new.append(_inherited(settings))
        new.append(self._inserted(words, look))
        stays_last = not before and (
            not self.can_join_next(beside)
            or self._layout(model) == self._layout(beside) != self._layout(self.neighbour(beside))
        )
        (beside.addprevious if before else beside.addnext)(new)
        if stays_last:
            # The old mark stays last, as when Enter is pressed. It may end a cell or a section, and on
            # rejecting the change LibreOffice could otherwise restyle the next paragraph.
            for each in new.findall(w + "pPr"):
                new.remove(each)
            if (own := beside.find(w + "pPr")) is not None:
                new.insert(0, own)
                beside.insert(0, _inherited(own))
        else:
            self._new_paragraphs.add(new)
        self._track_mark(beside if stays_last else new, "ins")
        return new

    def delete_mark(self, paragraph: Element) -> None:
        """Deletes the mark that ends a paragraph, so that no empty one is left, where Word allows that."""
        if self.can_join_next(paragraph):
            self._track_mark(paragraph, "del")
            return
        earlier = self.neighbour(paragraph, before=True)
        while earlier is not None and self.mark_is_deleted(earlier):
            earlier = self.neighbour(earlier, before=True)
        if (
            earlier is not None
            and self.can_join_next(earlier)
            and self._layout(earlier) == self._layout(paragraph)
        ):
            self._track_mark(earlier, "del")

    def _layout(self, paragraph: Element) -> list[tuple[str, list[tuple[str, str]]]]:
        settings = paragraph.iterfind(f"{self._w}pPr/*")
        return [(x.tag, x.items()) for each in settings if local_name(each) != "rPr" for x in each.iter()]

    def neighbour(self, paragraph: Element, before: bool = False) -> Element | None:
        """Returns the next or previous paragraph, unless a table or the end of a cell comes first."""
        others = (x for x in paragraph.itersiblings(preceding=before) if local_name(x) not in _RANGE_MARKS)
        found = next(others, None)
        return found if found is not None and local_name(found) == "p" else None

    def can_join_next(self, paragraph: Element) -> bool:
        ends_section = paragraph.find(f"{self._w}pPr/{self._w}sectPr") is not None
        return not ends_section and self.neighbour(paragraph) is not None

    def mark_is_deleted(self, paragraph: Element) -> bool:
        return any(local_name(x) in _DELETIONS for x in paragraph.iterfind(f"{self._w}pPr/{self._w}rPr/*"))

    def _track_mark(self, paragraph: Element, kind: str) -> None:
        w = self._w
        if self.mark_is_deleted(paragraph):
            return
        if (settings := paragraph.find(w + "pPr")) is None:
            paragraph.insert(0, settings := paragraph.makeelement(w + "pPr"))
        if (look := settings.find(w + "rPr")) is None:
            later = [each for each in settings if local_name(each) in ("sectPr", "pPrChange")]
            settings.insert(len(settings) - len(later), look := settings.makeelement(w + "rPr"))
        look.insert(len(look.findall(w + "ins")), self._change(kind))

    def clear_of_comment_marks(self, numbers: Collection[str]) -> None:
        """Moves the ends of these comments out of wholly inserted or deleted paragraphs, to the next one.

        Otherwise the paragraph would not go entirely, and would give the next its style and number.
        """
        w = self._w
        marks = (x for x in self._ours if local_name(x.getparent()) == "rPr" and local_name(x) == "del")
        passing = self._new_paragraphs | {next(mark.iterancestors(w + "p")) for mark in marks}
        for paragraph in passing:
            for reference in [
                x for x in paragraph.iter(w + "commentReference") if x.get(w + "id") in numbers
            ]:
                following = paragraph
                while following in passing and self.can_join_next(following):
                    following = self.neighbour(following)
                ends = paragraph.findall(f".//{w}commentRangeEnd[@{w}id='{reference.get(w + 'id')}']")
                at = len(following.findall(w + "pPr"))
                following[at:at] = [*ends, reference.getparent()]

    def expand_simple_field(self, field: Element) -> list[Element]:
        """Rewrites a `w:fldSimple` in the long form, whose deletion can be tracked. Returns its runs."""
        w = self._w

        def run_of(tag: str, attributes: dict[str, str], text: str | None = None) -> Element:
            run = field.makeelement(w + "r")
            if (look := field.find(f"{w}r/{w}rPr")) is not None:
                run.append(copy_with_new_ids(look, w, self._free_ids))
            etree.SubElement(run, w + tag, attributes).text = text
            return run

        begin, separate, end = (
            run_of("fldChar", {w + "fldCharType": x}) for x in ("begin", "separate", "end")
        )
        code = run_of("instrText", {XML_SPACE: "preserve"}, field.get(w + "instr", ""))
        content = [begin, code, separate, *(x for x in field if local_name(x) != "fldData"), end]
        for each in content:
            field.addprevious(each)
        field.getparent().remove(field)
        return [run for each in content for run in each.iter(w + "r")]


def _inherited(properties: Element) -> Element:
    copy = deepcopy(properties)
    for each in [each for each in copy.iter() if local_name(each) in _NOT_INHERITED]:
        each.getparent().remove(each)
    return copy
