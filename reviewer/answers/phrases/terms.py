"""Follows one defined term to the words that give its value: a definition, a cover page or an order form."""

import re
from dataclasses import dataclass

from reviewer.answers.phrases.flat_text import FlatText

_MOST_USES = 400
_STATED = re.compile(
    r"""["')]{0,2}(?: ?\([^()]{1,40}\))?(?: (?:of|for|under) (?:this|the) \w{1,20}(?: \w{1,20})?"""
    r"""| hereof)?,? """
    r"(?:(?:shall|will) (?:mean|be)|means|is|refers to)\b:? ?"
)
_POINTER = re.compile(
    r"(?:ha(?:s|ve) the meaning|(?:as )?(?:defined|set (?:out|forth)|specified|stated) (?:in|on|above|below))"
)
_LABELLED = re.compile(r"""["']?(?: ?\([^()]{1,40}\))?(?: ?[:=]\s?|[\t\n]| - |"\s)""")
_BRACKET = re.compile(r"""\((?:[^()]{0,70}["'] ?|the |herein(?:after)?,? (?:the )?)?\Z""")


@dataclass(frozen=True, slots=True)
class TermValue:
    start: int  # In the flat text.
    end: int
    in_passing: bool  # The value ends where the words do, as in '1 May 2024 (the "Start Date")'.


def definitions_of(flat: FlatText, term: str) -> list[TermValue]:
    """Returns, in order, the words that say what a term stands for. Mere pointers are left out."""
    found = []
    for at in flat.occurrences(term.lower())[:_MOST_USES]:
        end = at + len(term)
        before, after = flat.lines[max(at - 12, 0) : at], flat.text[end : end + 3]
        quoted = before.rstrip(" ").endswith(('"', "'"))
        if not (flat.text[at].isupper() or quoted or before.lower().endswith("the ")):
            continue
        opens = not before or before.rstrip("\"'").endswith(("\n", "\r", "\t", ". ", ") "))
        bracket = after.lstrip("\"' .,").startswith(")") or (quoted and "(" in before)
        if bracket and (lead := _BRACKET.search(flat.text, max(at - 80, 0), at)):
            found.append(TermValue(flat.sentence_at(max(lead.start() - 3, 0)).start, lead.start(), True))
        elif (quoted or opens or before.endswith(("The ", "THE "))) and (
            stated := _STATED.match(flat.lower, end)
        ):
            if not _POINTER.match(flat.lower, stated.end()):
                found.append(TermValue(stated.end(), flat.sentence_at(stated.end()).end, False))
        elif (
            (label := _LABELLED.match(flat.lines, end))
            and (opens or ":" in label[0])
            and flat.text[at].isupper()
            and not _POINTER.match(flat.lower, label.end())
        ):
            found.append(_beside_label(flat, label.end()))
    return found


def _beside_label(flat: FlatText, start: int) -> TermValue:
    """Returns a form's value, which may come after a line that explains the label."""
    words = flat.sentence_at(start)
    if re.match(
        r"(?:the date|how long|(?:the )?length|when|period (?:for|during))\b[^\d.]{0,80}\Z",
        flat.lower[start : words.end],
    ) and not ("signature" in words.lower or words.end >= len(flat.text)):
        start = words.end + 1
        words = flat.sentence_at(start)
    paragraph = flat.lines.find("\n", start, words.end)
    return TermValue(start, words.end if paragraph < 0 else paragraph, False)
