"""The ZIP of XML parts that a Word file is."""

import io
import posixpath
import zipfile
import zlib
from dataclasses import dataclass
from urllib.parse import unquote

from lxml import etree

from reviewer.documents import limits
from reviewer.documents.errors import Unreadable
from reviewer.documents.word.markup import Element, M, R, W

DAMAGED = "The Word file is damaged. If Word can open it, save a new copy and add that."
TOO_DEEP = f"The Word file nests its contents more deeply than the limit of {limits.NESTING} levels."

# Strict OOXML is the same language under other names.
_STRICT = {
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": W[1:-1].encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": R[1:-1].encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/math": M[1:-1].encode(),
}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)
# A tree takes about 250 bytes an element however short its XML, so bytes alone do not bound memory.
ELEMENTS = 5_000_000


@dataclass
class Allowance:
    """What is left to unpack, shared by a file and the files embedded in it."""

    size: int = limits.UNPACKED_BYTES
    elements: int = ELEMENTS

    def spend(self, size: int = 0, elements: int = 0) -> None:
        self.size -= size
        self.elements -= elements
        if self.size < 0 or self.elements < 0:
            raise Unreadable(
                f"The Word file unpacks to more than the limit of {limits.UNPACKED_BYTES // limits.MB} MB "
                f"or {ELEMENTS:,} elements. Split it into smaller files."
            )


@dataclass(frozen=True, slots=True)
class Link:
    kind: str  # The last word of the relationship's type: "styles", "header".
    part: str


class Package:
    def __init__(self, data: bytes, allowance: Allowance) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS as error:
            raise Unreadable(DAMAGED) from error
        self._entries = {_key(entry.filename): entry for entry in self._zip.infolist()}
        self._links: dict[str, dict[str, Link]] = {}
        self.allowance = allowance

    def __contains__(self, part: str) -> bool:
        return part in self._entries

    def read(self, part: str) -> bytes:
        entry = self._entries.get(part)
        # Word only stores or deflates, and zipfile cannot bound what the other methods unpack to.
        if entry is None or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(DAMAGED)
        self.allowance.spend(size=entry.file_size)
        try:
            with self._zip.open(entry) as stream:
                return stream.read(entry.file_size + 1)
        except _ZIP_ERRORS as error:
            raise Unreadable(DAMAGED) from error

    def xml(self, part: str) -> Element:
        data = self.read(part)
        self.allowance.spend(elements=data.count(b"<") - data.count(b"</"))
        if b"http://purl.oclc.org/ooxml/" in data:
            for strict, usual in _STRICT.items():
                data = data.replace(strict, usual)
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
        )
        try:
            root = etree.fromstring(data.lstrip(), parser)
        except etree.XMLSyntaxError as error:
            # Not chained, since the parser's message can quote the contract.
            raise Unreadable(TOO_DEEP if "Excessive depth" in str(error) else DAMAGED) from None
        if root.getroottree().docinfo.doctype:  # Word refuses these too. Entities would leave holes.
            raise Unreadable(DAMAGED)
        return root

    def links(self, part: str) -> dict[str, Link]:
        """The parts that a part refers to, by id. Links that leave the file are never followed."""
        if part not in self._links:
            folder, name = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", name + ".rels")
            self._links[part] = {
                link.get("Id"): Link(
                    link.get("Type", "").rpartition("/")[2],
                    _key(posixpath.join("/", folder, link.get("Target", ""))),
                )
                for link in (self.xml(listing) if listing in self else ())
                if link.get("TargetMode") != "External"
            }
        return self._links[part]

    def linked(self, part: str, kind: str) -> str | None:
        """The first part of a kind that a part refers to and that is really there."""
        return next((x.part for x in self.links(part).values() if x.kind == kind and x.part in self), None)


def _key(name: str) -> str:
    return posixpath.normpath(unquote(name).replace("\\", "/")).lstrip("/").lower()
