"""Opens a Word file's parts for changing, adds comments, and copies every other part as it is."""

import io
import posixpath
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cached_property
from itertools import count
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from reviewer.documents.errors import Unreadable
from reviewer.documents.word.compose import Trace
from reviewer.documents.word.file import WordFile
from reviewer.documents.word.package import DAMAGED, ZIP_ERRORS, Allowance, Package, links_part, parse
from reviewer.documents.word.xml_names import Element, W
from reviewer.export.copies.annotations import Annotation
from reviewer.export.copies.word_anchors import Point, anchor
from reviewer.export.wording import legible

CONTENT_TYPES = "[Content_Types].xml"

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_STRICT_LINKS = "http://purl.oclc.org/ooxml/officeDocument/relationships"


def word_time(when: datetime) -> str:
    """Returns the time of a comment or change. Word writes and shows local time, in spite of the "Z"."""
    return f"{when.astimezone():%Y-%m-%dT%H:%M:%SZ}"


def _run(line: str) -> str:
    opening = '<w:t xml:space="preserve">'
    return (
        f"<w:r>{opening}" + escape(legible(line)).replace("\t", f"</w:t><w:tab/>{opening}") + "</w:t></w:r>"
    )


def _comment(number: int, annotation: Annotation, w: str) -> Element:
    author = annotation.author or "Reviewer"  # Word insists on one.
    initials = "".join(word[0] for word in author.split() if word[0].isalnum()).upper()
    when = f' w:date="{word_time(annotation.when)}"' if annotation.when else ""
    lines = [_run(line) for line in annotation.text.splitlines() if line]
    lines[0] = "<w:r><w:annotationRef/></w:r>" + lines[0]
    return parse(
        f'<w:comment xmlns:w="{w[1:-1]}" w:id="{number}" w:author={quoteattr(legible(author))}{when} '
        f"w:initials={quoteattr(initials)}><w:p>{'</w:p><w:p>'.join(lines)}</w:p></w:comment>".encode()
    )


class EditableParts:
    """The parts to change. They are parsed afresh, since the reader tidies its own trees as it goes."""

    def __init__(self, file: WordFile) -> None:
        self._package: Package = file.package
        self._package.allowance = Allowance()
        read, self._main = dict(file.package.trees or {}), file.main
        self._part_of = {root: part for part, root in read.items()}
        self.body = read[self._main]
        self._changed: dict[str, Element] = {}
        self._twins: dict[Element, Element] = {}
        self.twin_of(self.body)
        self.w = "{" + etree.QName(self._open(self._main)).namespace + "}"
        used = {each.get(W + "id") for root in read.values() for each in root.iter()}
        self.free_ids: Iterator[int] = (number for number in count() if str(number) not in used)

    @cached_property
    def _comments(self) -> Element:
        existing = self._package.linked(self._main, "comments")
        return self._open(existing) if existing else self._new_comments()

    def add_comments(self, placed: Iterable[tuple[Annotation, Point, Point]]) -> set[str]:
        """Adds each comment between two points of the tree that is to be written, and returns their ids."""
        ranges = {}
        for annotation, start, end in placed:
            number = next(self.free_ids)
            ranges[number] = start, end
            self._comments.append(_comment(number, annotation, self.w))
        anchor(ranges, self.w, self.free_ids)
        return set(map(str, ranges))

    def _open(self, part: str) -> Element:
        if part not in self._changed:
            self._changed[part] = parse(self._package.read(part))
        return self._changed[part]

    def twin(self, point: Point) -> Point:
        """Returns the same place in the tree that is to be written."""
        return Point(self.twin_of(point.element), point.offset)

    def twin_of(self, element: Element) -> Element:
        """Returns the same element in the tree that is to be written. Ask before that part is changed."""
        if element not in self._twins:
            root = element.getroottree().getroot()
            self._twins |= zip(root.iter(), self._open(self._part_of[root]).iter(), strict=True)
        return self._twins[element]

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
        """Returns the file `data` with the changed parts. Raises Unreadable."""
        try:
            return self._zipped(data)
        except ZIP_ERRORS as error:  # In a part that holds no words, and so was not read before.
            raise Unreadable(DAMAGED) from error

    def _zipped(self, data: bytes) -> bytes:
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
