"""Mentions such as "Section 8.4", resolved to the document's own sections.

A wrong link misleads more than a missing one, so a mention that may be of a statute or another
agreement is left alone.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from reviewer.documents.document import Document, Section

ANNEXES = ("exhibit", "schedule", "annex", "appendix", "attachment")

_NUMBER = r"(?:\d{1,3}(?:\.\d{1,3}){0,6}|[IVXL]{1,7}|[A-Z])(?!\w|[-.]\d)(?:[ ]?\((?:[a-z]{1,2}|[ivx]{1,5}|[A-Z]|\d\d?)\)){0,6}+"
_MENTION = re.compile(
    rf"(?=[SsCcAaPpEe§])(?<!\w)(?i:(?:sub-?)?(section|clause|article|paragraph|{'|'.join(ANNEXES)})e?s?\s{{1,9}}|§§?\s?)({_NUMBER})"
)
_CAPTION = r"(?:\s?\([^()]{4,90}\))?"
_ANOTHER = re.compile(
    rf"{_CAPTION}(?:,?\s+(?i:and/or|and|or|to|through)\s+|,\s*|\s?[–-]\s?)(?=\d|[IVX]+\b)({_NUMBER})"
)
_MORE_ITEMS = r"(?:,?\s(?:and\s|or\s|to\s)?\(\w{1,4}\)){0,9}"
_OWNER = re.compile(
    rf"{_MORE_ITEMS}{_CAPTION},?\s+(?:(?P<theirs>thereof|thereto|et\sseq|(?:UK\s|EU\s)?(?:GDPR|CCPA|DPA|UCC|TFEU)\b)"
    r"|(?i:(?P<link>of|to|under|in))\s+(?:(?P<ours>(?i:this|these))\s+|(?i:the|that|such|said)\s+)?"
    r"(?P<name>[A-Z\d][\w-]*(?:\s[A-Z\d][\w.-]*){0,5}))"
)
_THEIRS = re.compile(
    r"(?:\b(?:U\.?S\.?C|C\.?F\.?R|Code|Act|Reg(?:ulations?|s)?|Rules?|Statutes?|Stat|Ann|Laws?|GDPR|D?FARS?|ERISA|IRC|UCC"
    r"|Directive|Joint|Call-Off|Framework|Order),?|\b(?:[CS]|Regs?|Stat|Ann)\.|\d{4},)\s{0,9}$"
)
_SELF = re.compile(r"\b(?:[Tt]his|[Tt]hese|THIS)\s([A-Z][A-Za-z]+)(?:\s([A-Z][A-Za-z]+))?")
_PARTS = {"section", "clause", "article", "paragraph", "part", *ANNEXES}
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}


@dataclass
class _Scope:
    """A run of sections with its own numbering: the main terms, a schedule, a set of standard terms."""

    start: int
    sections: dict[str, Section] = field(default_factory=dict)
    words: Counter[str] = field(default_factory=Counter)  # What it calls the sections that it mentions.


def is_annex(section: Section) -> bool:
    return section.number.lower().startswith(ANNEXES)


def find_mentions(document: Document) -> Iterator[tuple[int, int, Section]]:
    """Each mention of one of the document's sections, in order."""
    text = document.text
    scopes, annexes = _scopes(document.sections)
    main = max(scopes, key=lambda scope: len(scope.sections))
    headings = {section.start for section in document.sections}
    own_names = _own_names(text)
    mentions = []
    for mention in _MENTION.finditer(text):
        start = mention.start()
        if start not in headings and not _THEIRS.search(text, max(start - 25, 0), start):
            scope = scopes[bisect_right(scopes, start, key=lambda scope: scope.start) - 1]
            word = (mention[1] or "section").lower()
            scope.words[word] += 1
            mentions.append((mention, word, scope))
    for mention, word, here in mentions:
        numbers = [(mention.start(), mention.end(), mention[2])]
        while another := _ANOTHER.match(text, numbers[-1][1]):
            numbers.append((*another.span(1), another[1]))
        owner = _OWNER.match(text, numbers[-1][1])
        places = _places(word, here, main)
        if owner and not owner["ours"]:
            name = (owner["name"] or "").lower().rstrip(".").split()
            if (
                name
                and name[0] in ANNEXES
                and (annex := annexes.get(_key(" ".join(owner["name"].rstrip(".").split()[:2]))))
            ):
                places = [annex[1]]
            elif owner["theirs"]:
                continue
            elif own_names & {name[0], " ".join(name[:2])}:
                places = [main]
            elif owner["link"].lower() == "of" or word in ANNEXES or "act" in name:
                continue
        for index, (start, end, number) in enumerate(numbers):
            # In "Section 4.2, 30 days after" the list has ended.
            if (
                index
                and "." in numbers[0][2]
                and "." not in number
                and not mention[0].split()[0].lower().endswith("s")
            ):
                break
            if word in ANNEXES:
                annex = annexes.get(_key(f"{word} {number}"))
                found = annex[0] if annex else None
            else:
                found = _resolve(word, number, places, here)
            if found:
                yield start, end, found


def _places(word: str, here: _Scope, main: _Scope) -> list[_Scope]:
    """Where to look, in order. A schedule made of "paragraphs" keeps "clause" for the main terms."""
    if word == "clause" and here.words["paragraph"] > here.words["clause"]:
        return [] if here is main or main.words["paragraph"] > main.words["clause"] else [main]
    return [here] if word == "paragraph" else [here, main]


def _resolve(word: str, number: str, places: list[_Scope], here: _Scope) -> Section | None:
    key = _key(number)
    for place in places:
        # The deepest of "12.3(a)(ii)", "12.3(a)" and "12.3" that is there.
        for cut in (len(key), *(at for at in range(len(key) - 1, 0, -1) if key[at] == "(")):
            if section := place.sections.get(key[:cut]):
                labelled = section.number.startswith("Article") or not section.number[0].isdigit()
                # Where the sections are not called articles, an article is one of a treaty or regulation.
                if (
                    word == "article"
                    and not labelled
                    and here.words[word] < here.words["clause"] + here.words["paragraph"]
                ):
                    return None
                return section
    return None


def _scopes(sections: tuple[Section, ...]) -> tuple[list[_Scope], dict[str, tuple[Section, _Scope]]]:
    scopes = [_Scope(0)]
    annexes: dict[str, tuple[Section, _Scope]] = {}
    for section in sections:
        key = _key(section.number)
        if is_annex(section):
            scopes.append(_Scope(section.start))
            known = annexes.get(key)
            if not known or known[0].end - known[0].start < section.end - section.start:
                annexes[key] = section, scopes[-1]
        elif key:
            if key == "1" and "2" in scopes[-1].sections and section.level <= scopes[-1].sections["2"].level:
                scopes.append(_Scope(section.start))
            scopes[-1].sections.setdefault(key, section)
    return scopes, annexes


def _key(number: str) -> str:
    """One spelling for "Article IV", "4" and "4.0", and for "1.01" and "1.1"."""
    word, _, number = number.replace(" (", "(").rpartition(" ")
    head, bracket, items = number.partition("(")
    if head and set(head) <= _ROMAN.keys():
        values = [_ROMAN[letter] for letter in head]
        head = str(sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True)))
    head = ".".join(part.lstrip("0") or "0" for part in head.removesuffix(".0").split(".")) if head else ""
    kept = word.lower() + " " if word.lower() in (*ANNEXES, "part") else ""
    return kept + head + bracket + items


def _own_names(text: str) -> set[str]:
    """What the document calls itself. In an amendment, "the Agreement" is another document."""
    names: Counter[str] = Counter()
    for first, second in _SELF.findall(text):
        if first.lower() not in _PARTS:
            names[f"{first} {second}".strip().lower()] += 1
    most = max(names.values(), default=0)
    return {name for name, count in names.items() if 2 * count > most}
