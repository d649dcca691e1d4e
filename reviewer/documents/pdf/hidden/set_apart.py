"""Turns the words that are not to be read into notes beside the text, and warns of them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pymupdf

from reviewer.documents.document import HIDDEN_TEXT_NOTICE, REDACTED
from reviewer.documents.pdf.hidden.covers import Reason, under_annotations
from reviewer.documents.pdf.hidden.visibility import Unseen
from reviewer.documents.pdf.layout.page_layout import PageLayout
from reviewer.documents.pdf.omissions import named_pages
from reviewer.documents.pdf.words import Box, PageWords, Remark, centred_in

_WARNINGS: dict[Reason, str] = {
    "redacted": "{pages} {have} words that are blacked out or marked for redaction but are still "
    "in the file. They are not read, and stand as [redacted] in the text.",
    "hidden": "{pages} {have} words that cannot be seen, because they are covered or invisible. "
    + HIDDEN_TEXT_NOTICE,
    "struck": "{pages} {have} words that are marked to be struck out. "
    "They are not read as part of the contract.",
}


def without_unseen(words: PageWords, unseen: Sequence[Unseen]) -> tuple[PageWords, list[Unseen]]:
    """Returns the words of fields and typed-on text that can be seen, and what is unseen on the whole page.

    A field also draws text that was never going to be read, such as the prompt to sign. That is passed over.
    """
    left_out = [each for each in unseen if not each.in_annotation]
    for each in (each for each in unseen if each.in_annotation and not each.repeated):
        gone = centred_in(words.boxes, [each.box])
        if each.reason != "redacted":  # Other words may be typed over them.
            gone &= np.array([text in each.text for text in words.texts], bool)
        words = _redacted(words, gone) if each.reason == "redacted" else words.only(~gone)
        left_out += [each] if gone.any() else []
    return words, left_out


def without_annotated(page: pymupdf.Page, words: PageWords) -> tuple[PageWords, list[Unseen]]:
    """Returns words read by OCR less those that annotations take away, and those."""
    if not words:
        return words, []
    masks = under_annotations(page, words.boxes)
    unseen = []
    for reason, mask in masks.items():
        taken = words.only(mask)
        for start, end in pairwise([*np.flatnonzero(taken.starts).tolist(), len(taken)]):
            box: Box = (*taken.boxes[start, :2].tolist(), *taken.boxes[end - 1, 2:].tolist())
            unseen.append(Unseen(" ".join(taken.texts[start:end]), box, reason, ()))
    keep = ~(masks["hidden"] | masks["struck"])
    return _redacted(words.only(keep), masks["redacted"][keep]), unseen


def _redacted(words: PageWords, gone: np.ndarray) -> PageWords:
    """Returns the words with one stand-in for each run of those that are gone."""
    texts = [REDACTED if out else text for text, out in zip(words.texts, gone.tolist(), strict=True)]
    follows = np.r_[False, gone[:-1]][: len(gone)] & gone & ~words.starts
    return replace(words, texts=texts).only(~follows)


def remarks_for(unseen: Sequence[Unseen], remarks: Sequence[Remark]) -> list[Remark]:
    """Returns a page's remarks, with its hidden and struck words. Redacted words are kept nowhere."""
    found = list(remarks)
    for each in unseen:
        if each.reason != "redacted" and not each.repeated:
            found.append(Remark("deleted" if each.reason == "struck" else "hidden", each.text, [each.box]))
    for secret in {each.text.strip(".,;:") for each in unseen if each.reason == "redacted"}:
        if len(secret) > 3:  # Viewers copy highlighted words into the comment.
            found = [replace(remark, text=remark.text.replace(secret, REDACTED)) for remark in found]
    return found


def unseen_warnings(sheets: Sequence[PageLayout]) -> list[str]:
    warnings = []
    for reason, sentence in _WARNINGS.items():
        if numbers := [number for number, sheet in enumerate(sheets, 1) if reason in sheet.left_out]:
            warnings.append(
                sentence.format(pages=named_pages(numbers), have="have" if len(numbers) > 1 else "has")
            )
    return warnings
