"""A Word file with comments added. Every part that takes no comment is copied as it is."""

import io
import posixpath
import re
import shutil
import zipfile
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC
from itertools import count
from operator import attrgetter

from lxml import etree

from reviewer.documents.errors import Unreadable
from reviewer.documents.word.compose import Composition, Trace
from reviewer.documents.word.file import WordFile
from reviewer.documents.word.package import DAMAGED, ZIP_ERRORS, Allowance, Package, links_part, parse
from reviewer.documents.word.xml_names import Element, W
from reviewer.export.copies.annotations import Annotation
from reviewer.export.copies.word_anchors import Point, anchor, in_the_body, lasting_trace, range_of
from reviewer.export.docx import run
from reviewer.export.ooxml import CONTENT_TYPES, OFFICE, PACKAGE, TYPES, escaped
from reviewer.export.wording import SOFTWARE
from reviewer.matter.decisions import find_again, mark_in
from reviewer.matter.wording import excerpt

SIGNED = (
    "The original is digitally signed. A Word file cannot take comments and keep its signature, so the "
    "signature is not valid in the copy. Rely on the original as the signed one."
)
_STRICT_LINKS = "http://purl.oclc.org/ooxml/officeDocument/relationships"
_SPAN = attrgetter("start", "end")
_QUOTED = 300  # Characters of the words that a comment quotes when it cannot stand on them.


def annotate_word(
    data: bytes, text: str, remarks: Sequence[Annotation], preface: str
) -> tuple[bytes, list[str]]:
    """The copy, and what the lawyer should know of it. The remarks' offsets are into `text`."""
    file = WordFile(data, Allowance(), keep=True)
    written = Composition(file.read())
    parts = _Parts(file)
    notes = [SIGNED] * bool(file.package.linked("", "origin"))
    traces = in_the_body(written.traces, parts.body) or [parts.first_place()]
    locate = _locator(text, written.text)
    placed = []
    for remark in sorted(remarks, key=_order):
        first, after = locate(remark.start, remark.end)
        if first == after and remark.tone == "plain":  # Quoting them would put back what was taken out.
            notes.append(f"A passage ({remark.text}) is not marked, since its words are not in the copy.")
            continue
        found = range_of(traces, first, after)
        if not (found.exact and first < after):
            quote = excerpt(written.text[first:after] or text[remark.start : remark.end], _QUOTED)
            remark = replace(remark, text=f"{remark.text}\nOn the words “{quote}”")
        placed.append((remark, parts.twin(found.start), parts.twin(found.end)))
    if preface:
        if trace := lasting_trace(in_the_body(written.traces, parts.body), parts.body):
            opening = parts.twin(range_of([trace], trace.start, trace.end).start)
        else:
            opening = parts.new_last_paragraph()
        placed.insert(
            0, (Annotation(0, 0, "plain", "\n".join([preface, *notes]), SOFTWARE), opening, opening)
        )
    ranges = {}
    for remark, start, end in placed:
        number = next(parts.free_ids)
        ranges[number] = start, end
        parts.comments.append(_comment(number, remark, parts.w))
    anchor(ranges, parts.w, parts.free_ids)
    try:
        copy = parts.zipped(data)
    except ZIP_ERRORS as error:  # In a part that holds no words, and so was not read before.
        raise Unreadable(DAMAGED) from error
    if Composition(WordFile(copy, Allowance()).read()).text != written.text:
        raise Unreadable("Comments could not be added without changing its text.")
    return copy, notes


def _order(remark: Annotation) -> tuple[int, bool, int]:
    return remark.start, remark.tone == "undecided", remark.end


def _locator(text: str, now: str) -> Callable[[int, int], tuple[int, int]]:
    """The text differs if the file was converted, or was read by an earlier version of Reviewer."""
    if now == text:
        return lambda start, end: (start, end)
    if now.split() != text.split():
        return lambda start, end: _SPAN(find_again(mark_in(text, "", start, end), now))
    old, new = ([word.start() for word in re.finditer(r"\S+", each)] for each in (text, now))

    def moved(offset: int) -> int:
        word = max(bisect_right(old, offset) - 1, 0)
        return new[word] + offset - old[word]

    def locate(start: int, end: int) -> tuple[int, int]:
        quote = text[start:end]
        return moved(end - len(quote.lstrip())), moved(start + len(quote.rstrip()) - 1) + 1

    return locate


def _comment(number: int, remark: Annotation, w: str) -> Element:
    author = remark.author or "Reviewer"  # Word insists on one.
    initials = "".join(word[0] for word in author.split() if word[0].isalnum()).upper()
    when = f' w:date="{remark.when.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"' if remark.when else ""
    lines = [run(line) for line in remark.text.splitlines() if line]
    lines[0] = "<w:r><w:annotationRef/></w:r>" + lines[0]
    return parse(
        f'<w:comment xmlns:w="{w[1:-1]}" w:id="{number}" w:author="{escaped(author)}"{when} '
        f'w:initials="{escaped(initials)}"><w:p>{"</w:p><w:p>".join(lines)}</w:p></w:comment>'.encode()
    )


class _Parts:
    """The parts to change. They are parsed afresh, since the reader tidies its own trees as it goes."""

    def __init__(self, file: WordFile) -> None:
        self._package: Package = file.package
        self._package.allowance = Allowance()
        read, self._main = dict(file.package.trees or {}), file.main
        self.body = read[self._main]
        self._changed: dict[str, Element] = {}
        self._twins = dict(zip(self.body.iter(), self._open(self._main).iter(), strict=True))
        self.w = "{" + etree.QName(self._open(self._main)).namespace + "}"
        used = {each.get(W + "id") for root in read.values() for each in root.iter()}
        self.free_ids: Iterator[int] = (number for number in count() if str(number) not in used)
        existing = self._package.linked(self._main, "comments")
        self.comments = self._open(existing) if existing else self._new_comments()

    def _open(self, part: str) -> Element:
        if part not in self._changed:
            self._changed[part] = parse(self._package.read(part))
        return self._changed[part]

    def twin(self, point: Point) -> Point:
        """The same place in the tree that is to be written."""
        return Point(self._twins[point.element], point.offset)

    def first_place(self) -> Trace:
        """For a file with no words of its own, such as a picture of a contract."""
        first = next(self.body.iter(W + "r"), None)
        if first is None:
            raise Unreadable("The file has no words that a comment could be put on.")
        return Trace(0, 0, 0, first)

    def new_last_paragraph(self) -> Point:
        """Adds an empty paragraph, for a file whose every word is in a content control or a field."""
        body = self._open(self._main).find(self.w + "body")
        paragraph = etree.SubElement(body, self.w + "p")
        if (section := body.find(self.w + "sectPr")) is not None:
            section.addprevious(paragraph)
        return Point(etree.SubElement(paragraph, self.w + "r"), 0)

    def _new_comments(self) -> Element:
        folder = posixpath.dirname(self._package.name(self._main))
        names = (posixpath.join(folder, f"comments{number or ''}.xml") for number in count())
        name = next(each for each in names if each.lower() not in self._package)
        links = self._open_or_make(links_part(self._main), "Relationships", "relationships")
        for stale in [link for link in links if link.get("Type", "").endswith("/comments")]:
            links.remove(stale)  # Its part is missing.
        taken = {link.get("Id") for link in links}
        etree.SubElement(
            links,
            f"{{{PACKAGE}/relationships}}Relationship",
            Id=next(each for number in count(1) if (each := f"rId{number}") not in taken),
            Type=f"{f'{OFFICE}/relationships' if self.w == W else _STRICT_LINKS}/comments",
            Target=posixpath.basename(name),
        )
        types = self._open_or_make(CONTENT_TYPES.lower(), "Types", "content-types")
        if not any(each.get("PartName", "").lower() == f"/{name.lower()}" for each in types):
            etree.SubElement(
                types,
                f"{{{PACKAGE}/content-types}}Override",
                PartName=f"/{name}",
                ContentType=f"{TYPES}.wordprocessingml.comments+xml",
            )
        self._changed[name] = etree.Element(self.w + "comments", nsmap={"w": self.w[1:-1]})
        return self._changed[name]

    def _open_or_make(self, part: str, tag: str, vocabulary: str) -> Element:
        if part not in self._package:
            self._changed[part] = parse(f'<{tag} xmlns="{PACKAGE}/{vocabulary}"/>'.encode())
        return self._open(part)

    def zipped(self, data: bytes) -> bytes:
        changed = {
            self._package.name(part): etree.tostring(root, encoding="UTF-8", standalone=True)
            for part, root in self._changed.items()
        }
        copy = io.BytesIO()
        with (
            zipfile.ZipFile(io.BytesIO(data)) as old,
            zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as new,
        ):
            for name in dict.fromkeys([*old.namelist(), *changed]):
                entry = zipfile.ZipInfo(name)
                entry.compress_type = zipfile.ZIP_DEFLATED
                if name in changed:
                    new.writestr(entry, changed[name])
                else:
                    with old.open(name) as source, new.open(entry, "w") as target:
                        shutil.copyfileobj(source, target)
        return copy.getvalue()
