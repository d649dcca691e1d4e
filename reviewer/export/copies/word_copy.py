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
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from reviewer.documents.errors import Unreadable
from reviewer.documents.word.compose import Composition, Trace
from reviewer.documents.word.file import WordFile
from reviewer.documents.word.package import DAMAGED, ZIP_ERRORS, Allowance, Package, links_part, parse
from reviewer.documents.word.xml_names import Element, W
from reviewer.export.copies.annotations import Annotation
from reviewer.export.copies.word_anchors import Point, anchor, in_the_body, lasting_trace, range_of
from reviewer.export.wording import SOFTWARE, legible
from reviewer.matter.decisions import find_again, mark_in
from reviewer.matter.wording import excerpt

CONTENT_TYPES = "[Content_Types].xml"

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
SIGNED = (
    "The original is digitally signed. A Word file cannot take comments and keep its signature, so the "
    "signature is not valid in the copy. Rely on the original as the signed one."
)
_STRICT_LINKS = "http://purl.oclc.org/ooxml/officeDocument/relationships"
_SPAN = attrgetter("start", "end")
_QUOTED = 300  # Characters of the words that a comment quotes when it cannot stand on them.


def annotate_word(
    data: bytes, text: str, annotations: Sequence[Annotation], preface: str
) -> tuple[bytes, list[str]]:
    """Returns the annotated file, and notes for the lawyer. The annotations' offsets are into `text`."""
    file = WordFile(data, Allowance(), keep=True)
    written = Composition(file.read())
    parts = _Parts(file)
    notes = [SIGNED] * bool(file.package.linked("", "origin"))
    traces = in_the_body(written.traces, parts.body) or [parts.first_place()]
    locate = _locator(text, written.text)
    placed = []
    for annotation in sorted(annotations, key=_order):
        first, after = locate(annotation.start, annotation.end)
        if first == after and annotation.tone == "plain":  # Quoting them would put back what was taken out.
            notes.append(f"A passage ({annotation.text}) is not marked, since its words are not in the copy.")
            continue
        found = range_of(traces, first, after)
        if not (found.exact and first < after):
            quote = excerpt(written.text[first:after] or text[annotation.start : annotation.end], _QUOTED)
            annotation = replace(annotation, text=f"{annotation.text}\nOn the words “{quote}”")
        placed.append((annotation, parts.twin(found.start), parts.twin(found.end)))
    if preface:
        if trace := lasting_trace(in_the_body(written.traces, parts.body), parts.body):
            opening = parts.twin(range_of([trace], trace.start, trace.end).start)
        else:
            opening = parts.new_last_paragraph()
        placed.insert(
            0, (Annotation(0, 0, "plain", "\n".join([preface, *notes]), SOFTWARE), opening, opening)
        )
    ranges = {}
    for annotation, start, end in placed:
        number = next(parts.free_ids)
        ranges[number] = start, end
        parts.comments.append(_comment(number, annotation, parts.w))
    anchor(ranges, parts.w, parts.free_ids)
    try:
        copy = parts.zipped(data)
    except ZIP_ERRORS as error:  # In a part that holds no words, and so was not read before.
        raise Unreadable(DAMAGED) from error
    if Composition(WordFile(copy, Allowance()).read()).text != written.text:
        raise Unreadable("Comments could not be added without changing its text.")
    return copy, notes


def _order(annotation: Annotation) -> tuple[int, bool, int]:
    return annotation.start, annotation.tone == "undecided", annotation.end


def _locator(text: str, now: str) -> Callable[[int, int], tuple[int, int]]:
    """Returns a function from stored offsets to the file's, which differ if it was converted or read anew."""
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


def _run(line: str) -> str:
    opening = '<w:t xml:space="preserve">'
    return (
        f"<w:r>{opening}" + escape(legible(line)).replace("\t", f"</w:t><w:tab/>{opening}") + "</w:t></w:r>"
    )


def _comment(number: int, annotation: Annotation, w: str) -> Element:
    author = annotation.author or "Reviewer"  # Word insists on one.
    initials = "".join(word[0] for word in author.split() if word[0].isalnum()).upper()
    when = f' w:date="{annotation.when.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"' if annotation.when else ""
    lines = [_run(line) for line in annotation.text.splitlines() if line]
    lines[0] = "<w:r><w:annotationRef/></w:r>" + lines[0]
    return parse(
        f'<w:comment xmlns:w="{w[1:-1]}" w:id="{number}" w:author={quoteattr(legible(author))}{when} '
        f"w:initials={quoteattr(initials)}><w:p>{'</w:p><w:p>'.join(lines)}</w:p></w:comment>".encode()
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
        """Returns the same place in the tree that is to be written."""
        return Point(self._twins[point.element], point.offset)

    def first_place(self) -> Trace:
        """Returns where a comment can go in a file with no words, such as a picture of a contract."""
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
            f"{{{_PACKAGE}/relationships}}Relationship",
            Id=next(each for number in count(1) if (each := f"rId{number}") not in taken),
            Type=f"{_LINKS if self.w == W else _STRICT_LINKS}/comments",
            Target=posixpath.basename(name),
        )
        types = self._open_or_make(CONTENT_TYPES.lower(), "Types", "content-types")
        if not any(each.get("PartName", "").lower() == f"/{name.lower()}" for each in types):
            etree.SubElement(
                types,
                f"{{{_PACKAGE}/content-types}}Override",
                PartName=f"/{name}",
                ContentType=_COMMENTS_TYPE,
            )
        self._changed[name] = etree.Element(self.w + "comments", nsmap={"w": self.w[1:-1]})
        return self._changed[name]

    def _open_or_make(self, part: str, tag: str, vocabulary: str) -> Element:
        if part not in self._package:
            self._changed[part] = parse(f'<{tag} xmlns="{_PACKAGE}/{vocabulary}"/>'.encode())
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
