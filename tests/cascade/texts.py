from hypothesis import strategies as st

from reviewer.documents.document import Document
from reviewer.documents.structure.sections import find_sections

_PIECES = (
    *(
        "1. Term.",
        "2.1",
        "(a)",
        "ARTICLE II",
        "\n\n",
        "\n",
        "\u200b",
        "😀",
        "契約",
        "İ",
        "____",
        "[***]",
        "(",
        '"',
    ),
    *(
        "This Agreement is governed by the laws of Ohio.",
        'Acme Inc. ("Acme")',
        "dated 4 May 2020",
        "U.S. law;",
    ),
    "The Buyer shall keep, and not disclose, " * 40,
    "1,2," * 400,
)
jumbles = st.lists(st.sampled_from(_PIECES), max_size=14).map(" ".join)


def document(text):
    return Document("txt", text, find_sections(text))
