"""Opens a firm's Word template, keeping its styles, page set-up, headers and footers, but not its text."""

import io
import zipfile
from pathlib import Path
from typing import Any

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from reviewer.errors import UserError

MOST_BYTES = 50_000_000  # Unpacked.

_TEMPLATE_TYPE = b"application/vnd.openxmlformats-officedocument.wordprocessingml.template.main+xml"
_LOOK = (
    RELATIONSHIP_TYPE.OFFICE_DOCUMENT,
    RELATIONSHIP_TYPE.STYLES,
    RELATIONSHIP_TYPE.SETTINGS,
    RELATIONSHIP_TYPE.THEME,
    RELATIONSHIP_TYPE.NUMBERING,
    RELATIONSHIP_TYPE.FONT_TABLE,
)
_SETTINGS = ("compat", "defaultTabStop", "evenAndOddHeaders", "themeFontLang", "clrSchemeMapping")


def open_template(path: Path) -> Any:
    """Returns an empty document that looks like a .dotx or .docx file. Raises UserError if it is neither.

    The file may be another client's memo, so its body, notes, comments and properties are all dropped.
    """
    try:
        document = docx.Document(_as_a_document(path))
        page = document.sections[0]._sectPr  # A letterhead is in the first section.
    except OSError as error:
        raise UserError(f"The template {path} could not be read: {error.strerror}.") from error
    except (zipfile.BadZipFile, KeyError, IndexError, ValueError, SyntaxError, RuntimeError) as error:
        raise UserError(
            f"{path.name} is not a Word template. Save it from Word as .dotx or .docx."
        ) from error
    document.element.body[:] = [page]
    margins = {each.get(qn("r:id")) for each in page}
    for links in (document.part.package.rels, document.part.rels):
        for key, link in list(links.items()):
            if link.reltype not in _LOOK and not (links is document.part.rels and key in margins):
                del links[key]
    settings = document.settings.element
    settings[:] = [each for each in settings if each.tag in [qn(f"w:{name}") for name in _SETTINGS]]
    document.part.part_related_by(RELATIONSHIP_TYPE.SETTINGS).rels.clear()
    return document


def _as_a_document(path: Path) -> io.BytesIO:
    """Returns the file under a document's content type, since python-docx refuses a template's."""
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy := io.BytesIO(), "w") as target:
        if sum(each.file_size for each in source.infolist()) > MOST_BYTES:
            raise UserError(f"{path.name} is too large for a template. The limit is 50 MB.")
        for name in set(source.namelist()):
            data = source.read(name)
            if name == "[Content_Types].xml":
                data = data.replace(_TEMPLATE_TYPE, CONTENT_TYPE.WML_DOCUMENT_MAIN.encode())
            target.writestr(name, data)
    return copy
