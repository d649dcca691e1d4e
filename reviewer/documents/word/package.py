"""The ZIP of XML parts that a Word file is."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import unquote

from lxml import etree

from reviewer.documents import limits
from reviewer.documents.errors import Unreadable
from reviewer.documents.word.xml_names import Element, M, R, W, local_name

DAMAGED = "The Word file is damaged. If Word can open it, save a new copy and add that."
TOO_DEEP = f"The Word file nests its contents more deeply than the limit of {limits.NESTING} levels."
# Elements and attributes. Each takes about 150 bytes in a tree, however short its XML.
TAGS = 12_000_000

_CHUNK = 1 << 17
_LAYERED = (b'behindDoc="1"', b'behindDoc="true"', b"z-index:-", b"txbxContent")
_SAFE = {"resolve_entities": False, "no_network": True, "remove_comments": True, "remove_pis": True}
_OTHER_PROGRAMS = {"workbook": "an Excel workbook", "presentation": "a PowerPoint presentation"}
# Strict OOXML is the same language under other names.
_STRICT = {
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": W[1:-1].encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": R[1:-1].encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/math": M[1:-1].encode(),
}
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


@dataclass
class Allowance:
    """What is left to unpack, shared by a file and the files embedded in it."""

    size: int = limits.UNPACKED_BYTES
    tags: int = TAGS

    def spend(self, size: int = 0, tags: int = 0) -> None:
        self.size -= size
        self.tags -= tags
        if self.size < 0 or self.tags < 0:
            raise Unreadable(
                f"The Word file unpacks to more than the limit of {limits.UNPACKED_BYTES // limits.MB} MB "
                f"or {TAGS:,} tags. Split it into smaller files."
            )


@dataclass(frozen=True, slots=True)
class Relationship:
    kind: str  # The last word of the relationship's type: "styles", "header".
    part: str


class Package:
    def __init__(self, data: bytes, allowance: Allowance, keep: bool = False) -> None:
        """Opens the ZIP.

        With `keep`, the parts stay in `trees` once parsed, so that words can be traced back to them.
        """
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except ZIP_ERRORS as error:
            raise Unreadable(DAMAGED) from error
        self._entries = {_key(entry.filename): entry for entry in self._zip.infolist()}
        self._links: dict[str, dict[str, Relationship]] = {}
        self.allowance = allowance
        self.trees: dict[str, Element] | None = {} if keep else None

    def __contains__(self, part: str) -> bool:
        return part in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def name(self, part: str) -> str:
        """Returns a part's name as the ZIP spells it."""
        return self._entries[part].filename if part in self else part

    def read(self, part: str) -> bytes:
        entry = self._entries.get(part)
        # Word only stores or deflates, and zipfile cannot bound what the other methods unpack to.
        if entry is None or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(DAMAGED)
        self.allowance.spend(size=entry.file_size)
        try:
            with self._zip.open(entry) as stream:
                return stream.read(entry.file_size + 1)
        except ZIP_ERRORS as error:
            raise Unreadable(DAMAGED) from error

    def xml(self, part: str) -> Element:
        root = parse(self.markup(part))
        if self.trees is not None:
            self.trees[part] = root
        return root

    def optional_xml(self, part: str | None) -> Element | None:
        """Returns a part's tree, or None if the part is missing or damaged. It is not kept in `trees`."""
        try:
            return None if part is None else parse(self.markup(part))
        except Unreadable:
            self.allowance.spend()  # Past the limit, the whole file is refused.
            return None

    def body(self, part: str) -> Iterator[Element]:
        """Yields the body's paragraphs and tables. Each is freed once read: a tree is ten times its XML."""
        if self.trees is not None:
            yield from self.xml(part)
            return
        data = self.markup(part)
        # Whether words can be seen may depend on a drawing that is anchored some paragraphs away.
        keep_whole = any(sign in data for sign in _LAYERED)
        parser = etree.XMLPullParser(("start",), tag=W + "body", **_SAFE)
        body = None
        with _parsing():
            for at in range(0, len(data), _CHUNK):
                parser.feed(data[at : at + _CHUNK])
                for _, element in parser.read_events():
                    body = _checked(element) if body is None else body
                for element in () if body is None or keep_whole else body[:-1]:  # The last may be unfinished.
                    yield element
                    element.clear()
                    element.getparent().remove(element)
            root = _checked(parser.close())
        if root.tag != W + "document":
            other = _OTHER_PROGRAMS.get(local_name(root))
            raise Unreadable(f"It is {other}, not a Word file." if other else DAMAGED)
        yield from root

    def markup(self, part: str) -> bytes:
        """Returns a part's XML, with Strict names changed to the usual ones."""
        data = self.read(part).lstrip()
        self.allowance.spend(tags=data.count(b"<") - data.count(b"</") + data.count(b"="))
        if b"http://purl.oclc.org/ooxml/" in data:
            for strict, usual in _STRICT.items():
                data = data.replace(strict, usual)
        return data

    def links(self, part: str) -> dict[str, Relationship]:
        """Returns the parts that a part refers to, by id. Links that leave the file are never followed."""
        if part not in self._links:
            folder, listing = posixpath.dirname(part), links_part(part)
            self._links[part] = {
                link.get("Id"): Relationship(
                    link.get("Type", "").rpartition("/")[2],
                    _key(posixpath.join("/", folder, link.get("Target", ""))),
                )
                for link in (self.xml(listing) if listing in self else ())
                if link.get("TargetMode") != "External"
            }
        return self._links[part]

    def linked(self, part: str, kind: str) -> str | None:
        """Returns the first part of a kind that a part refers to and that is really there."""
        return next((x.part for x in self.links(part).values() if x.kind == kind and x.part in self), None)


def links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", name + ".rels")


def parse(markup: bytes) -> Element:
    with _parsing():
        return _checked(etree.fromstring(markup.lstrip(), etree.XMLParser(**_SAFE)))


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        # Not chained, since the parser's message can quote the contract.
        raise Unreadable(TOO_DEEP if "Excessive depth" in str(error) else DAMAGED) from None


def _checked(element: Element) -> Element:
    if element.getroottree().docinfo.doctype:  # Word refuses these too. Entities would leave holes.
        raise Unreadable(DAMAGED)
    return element


def _key(name: str) -> str:
    return posixpath.normpath(unquote(name).replace("\\", "/")).lstrip("/").lower()
