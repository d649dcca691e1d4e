"""Tells the full stop of an abbreviation from the one that ends a sentence."""

import re

_KNOWN = frozenset(
    # Titles and references, forms of company, words in companies' names, and addresses.
    "no nos mr mrs ms dr prof messrs jr sr sec art para paras vs cf approx attn reg etc seq incl excl "  # noqa: SIM905
    "inc ltd corp co cos llc plc pty pte sdn bhd pvt cie "
    "bros intl int'l natl nat'l assn ass'n assoc assocs dept govt gov't univ inst hosp pharm indus distrib "
    "st ave ste apt".split()
)
_LAST_WORD = re.compile(r"(?<![\w'])[A-Za-z']{1,8}\Z")
_NO_VOWEL = re.compile(r"[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,5}")  # "Mfg", "Mgmt", "Blvd".
# What no sentence opens with, so that the short word ahead of it is part of the same name.
_REST_OF_NAME = re.compile(r"(?:Inc|Ltd|Corp|Co|Cos|Pty|Bros|Intl|Assn|Mfg|Mgmt|Svcs)\.|(?:LLC|LLP|GmbH)\b")
_LETTERED_THING = re.compile(r"\b(?:Exhibit|Schedule|Annex|Appendix|Attachment|Article|Part) [A-Z]\Z")
_OPENER = re.compile(r"(?:The|This|In|If|Each|Any|All|Such|It|For|Upon|No|Neither|WHEREAS)\b")


def sentence_goes_on(text: str, stop: int, following: int) -> bool:
    """Returns whether the full stop at `stop` only marks an abbreviation. The next word is at `following`.

    A sentence can end with one too. Unless the next word plainly opens another, the two are kept
    together, which loses no words from a finding.
    """
    before = text[max(stop - 16, 0) : stop].replace("’", "'")
    if not (found := _LAST_WORD.search(before)) or _LETTERED_THING.search(before):
        return False
    word = found[0].lstrip("'")
    return not _OPENER.match(text, following) and bool(
        len(word) == 1
        or word.lower() in _KNOWN
        or _NO_VOWEL.fullmatch(word)
        or (word.istitle() and _REST_OF_NAME.match(text, following))
    )
