"""Tells where a value has been left blank or redacted."""

import re

_REDACTED = re.compile(r"\*{2}|\[ ?\*|\[(?:redacted|omitted|confidential|x{2})|\* ?\*|█| \* ", re.IGNORECASE)
_BLANK = re.compile(r"__|\[[^\[\]]{0,40}\]|\{\w{1,40}\}|…|\.{4}|●|(?:this|the) day of|\bTBD\b")


def why_missing(words: str) -> str:
    """Returns "redacted" or "left blank" if the words show either, and otherwise ""."""
    return "redacted" if _REDACTED.search(words) else "left blank" if _BLANK.search(words) else ""
