"""Cuts a document into the stretches that a lawyer reads as one, whatever was found in them.

A provision is a numbered or plain paragraph, with its heading, its lead-in and its list. A segment is a
short section on one topic with all its provisions, or else one provision of a section.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from reviewer.documents.document import Document, Section, once_per_document
from reviewer.documents.structure.abbreviations import sentence_goes_on

# In characters. They were chosen on CUAD's validation split.
_SHORT_SECTION = 3000  # A section up to this long is one segment, and a lead-in keeps such a list.
_LONGEST_INDEMNITY = 8000  # An indemnity is read with its procedure and its exclusions.
_SHORT_PASSAGE = 2000  # The paragraphs of a longer unnumbered stretch are read together up to this length.
_LONG_PARAGRAPH = 900  # A longer paragraph is several provisions, of whole sentences.
_SHORTEST_PART = 200  # Of such a paragraph.

_FEW_TOPICS = 2  # With more headed subsections than this, each is read on its own.
# The parts of such a section have nothing to do with each other, however short it is.
_CATCH_ALL = re.compile(r"(?i)miscellaneous|(?:general|other|final|additional)(?: terms| provisions|$)")
_INDEMNITY = re.compile(r"(?i)(?:mutual )?indemni\w{1,10}(?: obligations)?")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*+\n\s*+")
_SENTENCE_BREAK = re.compile(r"\.[\"'”’)]?\s++(?=[A-Z“\"(])")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)\]]{0,3}$")
_LIST_GOES_ON = re.compile(r"(?:[:;,—–-]|\b(?:and|or))$")
_LIST_ITEM = re.compile(r"[-–•·●▪]|\(?\w{1,4}\)|[a-z]")

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Segment:
    start: int
    end: int  # Where the next one starts.
    provisions: tuple[int, ...] = field(
        hash=False
    )  # Where each of its provisions starts. The first is `start`.

    def provisions_around(self, start: int, end: int) -> Span:
        """Returns the span of the whole provisions that hold this segment's part of a span."""
        first = max(bisect_right(self.provisions, start) - 1, 0)
        after = max(bisect_right(self.provisions, end - 1), first + 1)
        return self.provisions[first], self.provisions[after] if after < len(self.provisions) else self.end


@dataclass
class _Node:
    """A section and the sections directly under it."""

    section: Section
    end: int
    children: list["_Node"] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.section.start


@once_per_document
def segment(document: Document) -> tuple[Segment, ...]:
    """Returns the document's segments, in order. Each character of the text is in exactly one."""
    return _cut(document)


def segment_at(document: Document, offset: int) -> Segment:
    """Returns the segment that holds a character."""
    return segment_holding(document, offset, offset)


def segment_holding(document: Document, start: int, end: int) -> Segment:
    """Returns the segment that holds most of a span."""
    segments = segment(document)
    first = max(bisect_right(segments, start, key=lambda each: each.start) - 1, 0)
    if end <= segments[first].end:
        return segments[first]
    after = max(bisect_right(segments, end - 1, key=lambda each: each.start), first + 1)
    return max(segments[first:after], key=lambda each: min(each.end, end) - max(each.start, start))


def _cut(document: Document) -> tuple[Segment, ...]:
    text = document.text
    cuts: dict[int, bool] = {0: True}  # Where each provision starts, and whether a segment starts there too.
    pending = [(_section_tree(document), True)]
    while pending:
        node, splits = pending.pop()
        section, children = node.section, node.children
        own_end = children[0].start if children else node.end
        splits = splits and node.end - node.start > _longest_unsplit(node)
        is_short = not splits and node.end - node.start <= _SHORT_SECTION
        if children and is_short and _LIST_GOES_ON.search(_last_words(text, section.body, own_end)):
            continue  # Its subsections only complete the sentence that leads into them.
        cuts |= _paragraph_cuts(text, section.body, own_end, splits)
        # A bare heading or a lead-in stays with what follows it.
        leads_in = section.level and _leads_in(text, section.body, own_end)
        for child in children[1:] if leads_in else children:
            cuts[child.start] = splits or not child.start
        if children and (rest := children[-1].end) < node.end:
            cuts |= {rest: splits} | _paragraph_cuts(text, rest, node.end, splits)
        pending += [(child, splits) for child in children]
    groups: list[list[int]] = []
    for offset, opens_segment in sorted(cuts.items()):
        if opens_segment or not groups:
            groups.append([])
        groups[-1].append(offset)
    ends = [*(group[0] for group in groups[1:]), len(text)]
    return tuple(Segment(group[0], end, tuple(group)) for group, end in zip(groups, ends, strict=True))


def _longest_unsplit(node: _Node) -> int:
    """Returns the length up to which a section is one segment."""
    heading = node.section.heading
    if not node.section.level or _CATCH_ALL.match(heading):
        return 0
    if _INDEMNITY.fullmatch(heading):
        return _LONGEST_INDEMNITY
    has_topics = sum(bool(child.section.heading) for child in node.children) > _FEW_TOPICS
    return 0 if has_topics else _SHORT_SECTION


def _section_tree(document: Document) -> _Node:
    root = _Node(Section(0, 0, len(document.text), "", "", 0), len(document.text))
    open_nodes = [root]
    for section in document.sections:
        while len(open_nodes) > 1 and open_nodes[-1].end <= section.start:
            open_nodes.pop()
        node = _Node(section, min(section.end, open_nodes[-1].end))
        open_nodes[-1].children.append(node)
        open_nodes.append(node)
    return root


def _leads_in(text: str, start: int, end: int) -> bool:
    return not _SENTENCE_END.search(_last_words(text, start, end))


def _last_words(text: str, start: int, end: int) -> str:
    return text[max(start, end - 40) : end].rstrip()


def _paragraph_cuts(text: str, start: int, end: int, splits: bool) -> dict[int, bool]:
    """Returns where the provisions of an unnumbered stretch start, and which of them start a segment."""
    splits = splits and end - start > _SHORT_SECTION
    cuts, segment_start = {}, start
    for offset, following in pairwise([*_provision_starts(text, start, end), end]):
        cuts[offset] = splits and following - segment_start > _SHORT_PASSAGE
        segment_start = offset if cuts[offset] else segment_start
    return cuts


def _provision_starts(text: str, start: int, end: int) -> Iterator[int]:
    """Yields the starts of a stretch's provisions, after its first."""
    breaks = [match.end() for match in _PARAGRAPH_BREAK.finditer(text, start, end) if match.end() < end]
    current = start
    for paragraph, following in pairwise([start, *breaks, end]):
        goes_on = _leads_in(text, current, paragraph) or _LIST_ITEM.match(text, paragraph)
        if paragraph > start and (not goes_on or following - current > _SHORT_SECTION):
            yield (current := paragraph)
        if following - paragraph > _LONG_PARAGRAPH:
            for stop in _SENTENCE_BREAK.finditer(text, paragraph, following):
                long_enough = min(stop.end() - current, following - stop.end()) > _SHORTEST_PART
                if long_enough and not sentence_goes_on(text, *stop.span()):
                    yield (current := stop.end())
