"""What kind of file this is, and what to do about the kinds that are not read."""

import re

TEXT_SUFFIXES = {".txt", ".text"}
WORD_SUFFIXES = {".docx", ".docm", ".dotx", ".dotm", ".doc", ".dot", ".rtf", ".odt"}
SUFFIXES = {".pdf", *WORD_SUFFIXES, *TEXT_SUFFIXES}
PDF_MARK_WITHIN = 1024  # Acrobat allows this much, such as a mail header, before the mark.

_PDF_MARK = re.compile(rb"\A%PDF-|%PDF-\d\.\d ?[\r\n%]")

_ADVICE = {
    ".jpg .jpeg .png .tif .tiff .gif .bmp .heic .webp": "It is a picture. Save it as PDF to have it read.",
    ".msg .eml .mbox .pst": "It is an email. Save the message as PDF, and add its attachments.",
    ".xls .xlsx .xlsm .xlsb .ods .csv .numbers": "It is a spreadsheet. Save it as PDF to have it read.",
    ".ppt .pptx .odp .key": "It is a presentation. Save it as PDF to have it read.",
    ".htm .html .mht .mhtml": "It is a web page. Save it as PDF to have it read.",
    ".pages .wpd .wps": "This word processor's files are not read. Save it as DOCX or PDF.",
    ".7z .rar .tar .gz .tgz .bz2 .xz": "Only ZIP archives are opened. Unpack it and add the folder.",
    ".lnk .url .gdoc .icloud": "It is only a shortcut. Add the document itself.",
    ".reviewer .reviewer-journal": "It is a matter, not a contract.",
    # These are read when they hold what their name says.
    ".pdf": "It is named as a PDF but is not one. It may be damaged, or a failed download.",
    " ".join(
        WORD_SUFFIXES
    ): "It is named as a Word file but is not one. If it opens in Word, save it as DOCX.",
}


def kind_of(data: bytes) -> str | None:
    """Returns the suffix that the content calls for. Plain text has no mark to know it by."""
    if data.startswith(b"PK\x03\x04"):
        return ".odt" if b"opendocument.text" in data[:128] else ".docx"
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        # Office's old container holds both Word 97 files and today's files when they have a password.
        # An Outlook message uses it too, and may have either attached.
        streams = {"__substg1.0_": None, "EncryptedPackage": ".docx", "WordDocument": ".doc"}
        return next((kind for name, kind in streams.items() if name.encode("utf-16-le") in data), None)
    if data.startswith(b"{\\rtf"):
        return ".rtf"
    return ".pdf" if _PDF_MARK.search(data[:PDF_MARK_WITHIN]) else None


def is_known(suffix: str) -> bool:
    return any(suffix in suffixes.split() for suffixes in _ADVICE)


def why_not_read(suffix: str) -> str:
    return next(
        (advice for suffixes, advice in _ADVICE.items() if suffix in suffixes.split()),
        "It is not a PDF, Word or text file.",
    )
