"""What Word and Excel files have in common: XML in a ZIP."""

import re
import zipfile
from collections.abc import Iterable
from datetime import UTC, datetime

HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
TYPES = "application/vnd.openxmlformats-officedocument"
CONTENT_TYPES = "[Content_Types].xml"

_ABOUT = "docProps/app.xml"
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def legible(text: str) -> str:
    """XML cannot hold control characters. Those that break a line still do, and the rest stay visible."""
    if text.isprintable():
        return text
    return _NOT_XML.sub(lambda found: "\n" if found[0].isspace() else "\ufffd", text.replace("\r\n", "\n"))


def escaped(text: str) -> str:
    return (
        legible(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    )


def relationships(links: Iterable[tuple[str, str]]) -> str:
    """Pairs of a type and a target. They are numbered from rId1."""
    items = "".join(
        f'<Relationship Id="rId{number}" Type="{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(links, 1)
    )
    return f'{HEAD}<Relationships xmlns="{PACKAGE}/relationships">{items}</Relationships>'


def write_frame(archive: zipfile.ZipFile, main: str, types: dict[str, str], title: str) -> None:
    """The parts that say what the others are. `types` gives the end of each part's content type."""
    types = {part: f"{TYPES}.{kind}" for part, kind in (types | {_ABOUT: "extended-properties"}).items()}
    types["docProps/core.xml"] = "application/vnd.openxmlformats-package.core-properties"
    archive.writestr(
        CONTENT_TYPES,
        f'{HEAD}<Types xmlns="{PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        + "".join(f'<Override PartName="/{part}" ContentType="{kind}+xml"/>' for part, kind in types.items())
        + "</Types>",
    )
    links = [
        (f"{OFFICE}/relationships/officeDocument", main),
        (f"{OFFICE}/relationships/extended-properties", _ABOUT),
        (f"{PACKAGE}/relationships/metadata/core-properties", "docProps/core.xml"),
    ]
    archive.writestr("_rels/.rels", relationships(links))
    archive.writestr(_ABOUT, f'{HEAD}<Properties xmlns="{OFFICE}/extended-properties"></Properties>')
    archive.writestr(
        "docProps/core.xml",
        f'{HEAD}<cp:coreProperties xmlns:cp="{PACKAGE}/metadata/core-properties" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/" '
        f'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><dc:title>{escaped(title)}</dc:title>'
        f'<dcterms:created xsi:type="dcterms:W3CDTF">{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}</dcterms:created>'
        "</cp:coreProperties>",
    )
