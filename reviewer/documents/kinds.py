"""What kind of file this is, and what to do about the kinds that are not read."""

import re

TEXT_SUFFIXES = {".txt", ".text"}
WORD_SUFFIXES = {".docx", ".docm", ".dotx", ".dotm", ".doc", ".dot", ".rtf", ".odt"}
WEB_SUFFIXES = {".htm", ".html", ".xhtml"}
PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".gif"}
MAIL_SUFFIXES = {".eml", ".msg"}
SUFFIXES = {".pdf", *WORD_SUFFIXES, *TEXT_SUFFIXES, *WEB_SUFFIXES, *PICTURE_SUFFIXES, *MAIL_SUFFIXES}
PDF_MARK_WITHIN = 1024  # Acrobat allows this much, such as a mail header, before the mark.

_PDF_MARK = re.compile(rb"\A%PDF-|%PDF-\d\.\d ?[\r\n%]")
_PICTURE_MARKS = {
    ".jpg": (b"\xff\xd8\xff",),
    ".png": (b"\x89PNG\r\n",),
    ".tif": (b"II*\0", b"MM\0*"),
    ".gif": (b"GIF87a", b"GIF89a"),
}

_ADVICE = {
    ".bmp .heic .webp": "This kind of picture is not read. Save it as JPEG, PNG or PDF.",
    ".mbox .pst .ost": "It is a mailbox. Save its messages as .eml or .msg files, and add those.",
    ".xls .xlsx .xlsm .xlsb .ods .csv .numbers": "It is a spreadsheet. Save it as PDF to have it read.",
    ".ppt .pptx .odp .key": "It is a presentation. Save it as PDF to have it read.",
    ".mht .mhtml": "It is a web archive. Save it as HTML or PDF to have it read.",
    ".pages .wpd .wps": "This word processor's files are not read. Save it as DOCX or PDF.",
    ".7z .rar .tar .gz .tgz .bz2 .xz": "Only ZIP archives are opened. Unpack it and add the folder.",
    ".lnk .url .gdoc .icloud": "It is only a shortcut. Add the document itself.",
    ".reviewer .reviewer-journal": "It is a matter, not a contract.",
    # These are read when they hold what their name says.
    ".pdf": "It is named as a PDF but is not one. It may be damaged, or a failed download.",
    " ".join(PICTURE_SUFFIXES): "It is named as a picture but is not one. It may be damaged.",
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
        streams = {"__substg1.0_": ".msg", "EncryptedPackage": ".docx", "WordDocument": ".doc"}
        return next((kind for name, kind in streams.items() if name.encode("utf-16-le") in data), None)
    if data.startswith(b"{\\rtf"):
        return ".rtf"
    for kind, marks in _PICTURE_MARKS.items():
        if data.startswith(marks):
            return kind
    return ".pdf" if _PDF_MARK.search(data[:PDF_MARK_WITHIN]) else None


def is_known(suffix: str) -> bool:
    return any(suffix in suffixes.split() for suffixes in _ADVICE)


def why_not_read(suffix: str) -> str:
    return next(
        (advice for suffixes, advice in _ADVICE.items() if suffix in suffixes.split()),
        "It is not a PDF, Word or text file, or any other kind that is read.",
    )
