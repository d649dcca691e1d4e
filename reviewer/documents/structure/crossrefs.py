"""Mentions such as "Section 8.4", resolved to the document's own sections.

A wrong link misleads more than a missing one, so a mention that may be of a statute or another
agreement is left alone.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial

from reviewer.documents.document import Document, Section
from reviewer.documents.structure.gaps import starts_of

ANNEXES = ("exhibit", "schedule", "annex", "appendix", "attachment")

_ITEMS = r"(?:[ ]?\((?:[a-z]{1,2}|[ivx]{1,5}|[A-Z]|\d\d?)\)){0,6}+"
_NUMBER = rf"(?:\d{{1,3}}(?:\.\d{{1,3}}){{0,6}}|[IVXL]{{1,7}}|[A-Z])(?!\w|[-.]\d){_ITEMS}"
_WORDS = "|".join(("section", "clause", "article", "paragraph", *ANNEXES))
_MENTION = re.compile(rf"(?=[SsCcAaPpEe§])(?<!\w)(?i:(?:sub-?)?({_WORDS})e?s?\s{{1,9}}|§§?\s?)({_NUMBER})")
_TRAILING = (
    r"(?:(?:,?\s(?:and\s|or\s|to\s)?|[–-])\(\w{1,4}\)){0,9}(?:\s?\([^()]{4,90}\))?"  # " and (b) (Fees)"
)
_CAPTION = re.compile(r"\s?\(([A-Z][a-z][^()]{2,90})\)")
_JOINED = re.compile(rf"{_TRAILING}(?:,?\s+(?i:and/or|and|or|to|through)\s+|,\s*|\s?[–-]\s?)")
_ANOTHER = re.compile(rf"{_JOINED.pattern}(?=\d|[IVX]+\b)({_NUMBER})")
_OWNER = re.compile(
    rf"{_TRAILING},?\s+(?:(?P<theirs>thereof|thereto|et\sseq|(?:UK\s|EU\s)?(?:GDPR|CCPA|UCC|TFEU)\b)"
    r"|(?i:(?P<link>of|to|under|in))\s+(?:(?P<ours>(?i:this|these))\s+|(?i:the|that|such|said)\s+)?"
    r"(?P<name>[A-Z\d][\w-]*(?:\s[A-Z\d][\w.-]*){0,5}))"
)
_STATUTE = re.compile(
    r"(?:\b(?:U\.?S\.?C\.?|C\.?F\.?R\.?|Code|Act|Regulations?|Rules?|Statutes?|Laws?|Directive"
    r"|GDPR|D?FARS?|ERISA|IRC|UCC),?|\b(?:Regs?|Stat|Ann)\.)[^\S\n]{0,3}\n?[^\S\n]{0,3}\Z"
)
# "Framework Schedule 4" belongs to the framework.
_QUALIFIED = re.compile(
    r"\b(?!(?:See|In|This|The|Under|Per|On|To|And|Of|If|For|By|With)\b)[A-Z][a-z][\w-]* \Z"
)
_SELF = re.compile(r"\b(?:[Tt]his|[Tt]hese|THIS)\s([A-Z][A-Za-z]+)(?:\s([A-Z][A-Za-z]+))?")
# A schedule's heading, where it was not taken for a section.
_ANNEX_LINE = re.compile(
    rf"^[ \t]{{0,80}}(?i:({'|'.join(ANNEXES)}))[ \t]{{1,9}}[\"“]?(\w{{1,4}}(?:\.\d{{1,3}})?)[\"”]?"
    r"(?=[ \t]{0,9}(?:$|[\r:–—-]|[A-Z(]))",
    re.MULTILINE,
)
_FILING_LABEL_WITHIN = 400  # Characters of the start.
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


@dataclass(frozen=True, slots=True)
class _Mention:
    word: str
    numbers: list[tuple[int, int, str]]  # "Sections 4.1, 4.2 and 9" has three.
    scope: _Scope


def find_mentions(document: Document) -> Iterator[tuple[int, int, Section]]:
    """Yields each mention of one of the document's sections, from the last to the first."""
    text = document.text
    scopes, annexes = _scopes(document.sections)
    main = max(scopes, key=lambda scope: len(scope.sections))
    own_names = _own_names(text)
    foreign: _Mention | None = None
    for mention in reversed(list(_mentions(document, scopes, _MENTION.finditer(document.text)))):
        end = mention.numbers[-1][1]
        places = _places(mention.word, mention.scope, main)
        owner = _OWNER.match(text, end)
        ours = True
        if owner and owner["theirs"]:
            ours = False
        elif owner and not owner["ours"]:
            name = owner["name"].rstrip(".").split()
            if annex := annexes.get(_key(" ".join(name[:2]))):
                places = [annex[1]]
            elif own_names & {name[0].lower(), " ".join(name[:2]).lower()}:
                places = [main]
            else:
                ours = owner["link"].lower() != "of" and mention.word not in ANNEXES and "Act" not in name
        elif foreign and foreign.word == mention.word:  # "Section 13 or Section 15 of the Exchange Act"
            ours = not _JOINED.fullmatch(text, end, foreign.numbers[0][0])
        foreign = None if ours else mention
        for start, end, number in mention.numbers if ours else ():
            if mention.word in ANNEXES:
                if annex := annexes.get(_key(f"{mention.word} {number}")):
                    yield start, end, annex[0]
            else:
                section = _resolve(mention.word, number, places, mention.scope)
                if section and _fits_caption(section, _CAPTION.match(text, end)):
                    yield start, end, section


def missing_annexes(document: Document) -> dict[str, tuple[int, int]]:
    """Returns each schedule that the document mentions as its own and lacks, with its first mention."""
    text, missing = document.text, {}
    spellings = (form for word in ANNEXES for form in (word[1:], word[1:].upper()))
    starts = sorted(at - 1 for form in spellings for at in starts_of(text, form) if at)
    lines = (_ANNEX_LINE.match(text, text.rfind("\n", max(at - 81, 0), at) + 1) for at in starts)
    present = {_key(section.number) for section in document.sections if is_annex(section)}
    present |= {_key(f"{line[1]} {line[2]}") for line in lines if line}
    own_names = cache(partial(_own_names, text))
    for mention in _mentions(
        document, [_Scope(0)], filter(None, (_MENTION.match(text, at) for at in starts))
    ):
        owner = _OWNER.match(text, mention.numbers[-1][1])
        if owner and not owner["ours"]:
            name = (owner["name"] or "").rstrip(".").lower().split()
            if not own_names() & {"".join(name[:1]), " ".join(name[:2])}:
                continue
        for start, end, number in mention.numbers:
            number = number.partition("(")[0].strip()
            key = _key(f"{mention.word} {number}")
            # "Exhibit 10.4" is a filing's label, and "Schedule 2.1" may be a part of Schedule 2.
            filing = mention.word == "exhibit" and number[0].isdigit() and start < _FILING_LABEL_WITHIN
            if not (filing or key in present or key.partition(".")[0] in present):
                present.add(key)
                missing[f"{mention.word.capitalize()} {number}"] = start, end
    return missing


def _mentions(
    document: Document, scopes: list[_Scope], matches: Iterable[re.Match[str]]
) -> Iterator[_Mention]:
    text = document.text
    headings = {section.start for section in document.sections}
    for found in matches:
        start = found.start()
        word = (found[1] or "section").lower()
        qualifier = _QUALIFIED if word in ANNEXES else _STATUTE
        if start in headings or qualifier.search(text, max(start - 25, 0), start):
            continue
        numbers = [(start, found.end(), found[2])]
        several = found[0].split()[0].lower().endswith("s") or found[0].startswith("§§")
        while another := _ANOTHER.match(text, numbers[-1][1]):
            if not (several or "." in another[1]):  # "Section 4.2, 30 days after"
                break
            numbers.append((*another.span(1), another[1]))
        scope = scopes[bisect_right(scopes, start, key=lambda scope: scope.start) - 1]
        scope.words[word] += 1
        yield _Mention(word, numbers, scope)


def _fits_caption(section: Section, caption: re.Match[str] | None) -> bool:
    """Returns whether a section's heading fits the caption in a reference.

    A clause 4 headed "Tests" is not "Clause 4 (Payment)". A subsection may go by its parent's title.
    """
    if not caption or not section.heading or not section.number.replace("Article ", "").isalnum():
        return True
    stems = (set(re.findall(r"\b[a-z]{3}", title.lower())) for title in (caption[1], section.heading))
    return bool(set.intersection(*stems) - {"and", "the", "for"})


def _places(word: str, here: _Scope, main: _Scope) -> list[_Scope]:
    """Returns where to look, in order. A schedule made of "paragraphs" keeps "clause" for the main terms."""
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
            if section.level < scopes[-1].sections.setdefault(key, section).level:
                scopes[-1].sections[key] = section
    return scopes, annexes


def _key(number: str) -> str:
    """Returns one spelling for "Article IV", "4" and "4.0", and for "1.01" and "1.1"."""
    word, _, number = number.replace(" (", "(").rpartition(" ")
    head, bracket, items = number.partition("(")
    if head and set(head) <= _ROMAN.keys():
        values = [_ROMAN[letter] for letter in head]
        head = str(sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True)))
    head = ".".join(part.lstrip("0") or "0" for part in head.removesuffix(".0").split(".")) if head else ""
    kept = word.lower() + " " if word.lower() in (*ANNEXES, "part") else ""
    return kept + head + bracket + items


def _own_names(text: str) -> set[str]:
    """Returns what the document calls itself. In an amendment, "the Agreement" is another document."""
    names: Counter[str] = Counter()
    for first, second in (each.groups("") for each in _SELF.finditer(text)):
        if first.lower() not in _PARTS:
            names[f"{first} {second}".strip().lower()] += 1
    most = max(names.values(), default=0)
    return {name for name, count in names.items() if 2 * count > most}
