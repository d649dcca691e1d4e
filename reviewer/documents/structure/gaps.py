"""Text that is not there: what a quote leaves redacted, unfilled or unticked."""

import re
from collections.abc import Iterator

_REDACTED = re.compile(
    r"""[\[{(<][\s.…]{0,6}[*∗][\s*∗.…]{0,80}[\]})>] | \*\s?\*\s?\* | █ | ■{2}
      | \[\s?[†‡\#+^~]{2,20}\s?\] | \[[†‡]\] | \[\s?X{3,40}\s?\] | \bREDACTED\b
      | (?i: [\[{<(][^\[\]{}<>()]{0,60}?
            (?:redact | confidential\s(?:treatment|portions?) | (?:pages?|information|material)\somitted)
          | \[omitted\] | \[confidential\] )""",
    re.VERBOSE,
)
_REDACTION_OPENERS = (*"[{(<*█■", "REDACTED")  # Every match of that pattern starts with one.
# As typed where a font has no box: "[ ] Annual", but not "within [ ] days".
_TYPED_BOX = r"(?:^|(?<=[\n\t:])|(?<=[:.;]\s)|(?<=\s\s))(?:\[[ _]{1,6}\]|\( {1,6}\))(?=[ \t]{1,8}[^\W\d])"
_UNTICKED = re.compile(rf"[☐□❏❐❑❒◻]|{_TYPED_BOX}")
_TICKED = re.compile(r"\[ ?[xX✓✔] ?\]")
_BLANK = re.compile(
    r"""_{3} | …{3} | (?<!\.)\.{8,}+(?!\s{0,9}\d) | \u2002{5}
      | \[[\s_.…●•·○◆♦$%-]{0,80}\] | [$£€]\s?[●•]
      | \b(?:TBD|TBC|TBA)\b | \b[Xx]{2,3}(?:[,./][Xx]{2,4}){1,4}\b | \bX{4,40}\b
      | \{\{ | \{[A-Za-z][\w ]{1,60}\} | <<[^<>]{1,80}>> | «\w{1,60}» | <[A-Za-z][A-Za-z ]{3,60}>
      | (?i: \bclick\s(?:or\stap\s)?(?:here\s)?to\senter\b | \bchoose\san\sitem\b )""",
    re.VERBOSE,
)
# "Section 9.2 [Indemnity]" names a section, and leaves nothing out.
_CAPTION = re.compile(
    r"(?:\b(?i:section|clause|article)s?\s\w{1,5}|\d\.\d{1,2})(?:\(\w{1,4}\)){0,4}\s?\[(?=[A-Z])"
)
_BRACKETED = re.compile(r"\[([^\[\]]{1,300})\]")
_PROMPT = re.compile(
    r"\W*(?:insert|enter|fill|include|specify|describe|select|choose|add|name|date|number|amount|address|state|"
    r"to\sbe|placeholder|\#)(?![a-z])",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"reserved|intentionally|deleted|not\sused|remainder|follow|continued|illegible|graphic|attached"
    r"|\b(?:sic|seal|logo|pages?)\b",
    re.IGNORECASE,
)
_LONGEST_LABEL = 6  # Words, as in "[Date of Safe]".


def gaps_in(quote: str) -> tuple[str, ...]:
    """Returns those of "redacted", "unfilled" and "unticked" that apply, in that order."""
    rest, redactions = _REDACTED.subn("\0", quote)
    rest, boxes = _UNTICKED.subn("\0", rest)
    if _TICKED.search(rest) and "[ ]" in rest:
        rest, boxes = rest.replace("[ ]", "\0"), boxes + 1
    unfilled = _BLANK.search(rest) or any(map(_is_placeholder, _BRACKETED.findall(_CAPTION.sub("", rest))))
    found = {"redacted": redactions, "unfilled": unfilled, "unticked": boxes}
    return tuple(gap for gap, present in found.items() if present)


def has_redaction(text: str) -> bool:
    """Returns whether `gaps_in` would say "redacted". It is much quicker over a whole document."""
    return any(_REDACTED.match(text, at) for each in _REDACTION_OPENERS for at in starts_of(text, each))


def starts_of(text: str, words: str) -> Iterator[int]:
    """Yields where some words stand. `str.find` is many times quicker than a pattern's search."""
    at = -1
    while (at := text.find(words, at + 1)) >= 0:
        yield at


def _is_placeholder(bracketed: str) -> bool:
    if "\0" in bracketed or _REMARK.search(bracketed):
        return False
    words = bracketed.split()
    label = len(words) <= _LONGEST_LABEL and sum(map(str.isalpha, bracketed)) > 3
    return label or _PROMPT.match(bracketed) is not None
