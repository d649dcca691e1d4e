"""A small Word contract, and the ways in which two sides change it."""

import io
import zipfile
from datetime import UTC, datetime

import docx

from reviewer.answers.proposal import Proposal
from reviewer.documents.word.read import read_word
from reviewer.export.markup.word_markup import mark_up_word

NOW = datetime(2027, 3, 1, tzinfo=UTC)
PARAGRAPHS = (
    "SERVICES AGREEMENT",
    "1. Fees. Customer shall pay each invoice within 30 days. Late sums bear interest at 2% a year.",
    "2. Liability. Vendor's liability shall not exceed the fees paid in the 3 months before the claim.",
    "3. Audit. Vendor may inspect the records of Customer on reasonable notice.",
    "4. Law. This Agreement is governed by the laws of Texas.",
)


def word_file(paragraphs=PARAGRAPHS, term="36 months", header="", comment=""):
    document = docx.Document()
    for words in paragraphs:
        paragraph = document.add_paragraph(words)
    if comment:
        document.add_comment(paragraph.runs, comment, "Someone")
    if header:
        document.sections[0].header.paragraphs[0].text = header
    label, value = document.add_table(1, 2).rows[0].cells
    label.text, value.text = "Renewal Term", term
    document.save(file := io.BytesIO())
    return file.getvalue()


def change(data, old, new):
    start = read_word(data).text.index(old)
    return Proposal(start, start + len(old), new)


def new_paragraph(data, after, words):
    end = change(data, after, "").end
    return Proposal(end, end, f"\n\n{words}")


def tracked(data, author, *proposals):
    marked = mark_up_word(data, read_word(data).text, proposals, author, NOW)
    assert not marked.unplaced
    return marked.data


def typed_over(data, old, new):
    """Changes words with tracking switched off."""
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as target:
        assert old.encode() in source.read("word/document.xml")
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, part.replace(old.encode(), new.encode()) if "document" in name else part)
    return file.getvalue()
