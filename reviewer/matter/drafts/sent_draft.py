"""The earlier draft with our proposals in it, and what the other side's reply made of each."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from reviewer.matter.drafts.alignment import Span, sentences_of
from reviewer.matter.drafts.text_edits import TextEdit, squeezed
from reviewer.matter.drafts.untracked import Alternative
from reviewer.matter.proposed_wording import SavedProposal

Response = Literal["taken", "changed", "dropped"]

_FIRST_WORD = re.compile(r"(?<=\n\n)\S{1,16}(?=\s)")


@dataclass(frozen=True)
class SentWording:
    """The proposals that share some sentences, and those sentences' span in the text that was sent."""

    span: Span
    subjects: tuple[str, ...]
    undoing: tuple[Alternative, ...]

    def joined(self, later: "SentWording") -> "SentWording":
        span = min(self.span[0], later.span[0]), max(self.span[1], later.span[1])
        return SentWording(span, self.subjects + later.subjects, self.undoing + later.undoing)


def apply_proposals(
    text: str, proposals: Iterable[SavedProposal], numbers: Collection[str]
) -> tuple[str, list[SentWording]]:
    """Returns the text as proposed, and where. `numbers` are blanked where a new paragraph opens with one."""
    pieces, placed, at, length = [], [], 0, 0
    for saved in proposals:
        each = saved.proposal
        if saved.stale or each.start < at or squeezed(each.wording) == squeezed(text[each.start : each.end]):
            continue
        wording = _FIRST_WORD.sub(lambda word: "" if word[0] in numbers else word[0], each.wording)
        pieces += [text[at : each.start], wording]
        start = length + each.start - at
        at, length = each.end, start + len(wording)
        placed.append((saved.subject, Alternative((start, length), text[each.start : each.end])))
    sent = "".join(pieces) + text[at:]
    return sent, list(_by_sentence(sent, placed)) if placed else []


def _by_sentence(sent: str, placed: Sequence[tuple[str, Alternative]]) -> Iterator[SentWording]:
    sentences = list(sentences_of(sent))
    last = None
    for subject, undoing in placed:
        start, end = undoing.span
        first = bisect_right(sentences, start, key=lambda each: each.end)
        held = sentences[first : bisect_left(sentences, end, key=lambda each: each.start)]
        span = (held[0].start, held[-1].end) if held else (start, start)
        wording = SentWording(span, (subject,), (undoing,))
        if last and _are_entangled(last, wording, sent):
            last = last.joined(wording)
        else:
            yield from filter(None, [last])
            last = wording
    yield from filter(None, [last])


def _are_entangled(one: SentWording, later: SentWording, sent: str) -> bool:
    """Returns whether they share a sentence, or one deletes whole sentences right beside the other."""
    deletes = any(start == end for start, end in (one.span, later.span))
    return later.span[0] < one.span[1] or (deletes and not sent[one.span[1] : later.span[0]].strip())


def with_edits(
    wordings: Iterable[SentWording], sent: str, new: str, edits: Sequence[TextEdit]
) -> list[tuple[SentWording, list[int]]]:
    """Returns each wording with the numbers of the edits to it. Those that share an edit become one."""
    found: list[tuple[SentWording, list[int]]] = []
    for wording in wordings:
        own = _edits_to(wording, sent, new, edits)
        if found and own and own[0] in found[-1][1]:
            earlier, numbers = found.pop()
            wording, own = earlier.joined(wording), sorted({*numbers, *own})
        found.append((wording, own))
    return found


def _edits_to(wording: SentWording, sent: str, new: str, edits: Sequence[TextEdit]) -> list[int]:
    """Returns the numbers of the edits in our sentences, or added to their paragraph right beside them."""
    start, end = low, high = wording.span
    while low and sent[low - 1].isspace():
        low -= 1
    while high < len(sent) and sent[high].isspace():
        high += 1
    we_deleted_paragraphs = start == end or any("\n\n" in each.words for each in wording.undoing)

    def is_in(edit: TextEdit) -> bool:
        a, b = edit.old
        if a < b or start < a < end:
            return a < end and start < b
        # Only one side of an addition can join our sentences.
        joint = _space_before(new, edit.new[0]) if a >= end else _space_after(new, edit.new[1])
        return we_deleted_paragraphs or "\n\n" not in joint

    first = bisect_left(edits, low, key=lambda edit: edit.old[1])
    near = range(first, bisect_right(edits, high, key=lambda edit: edit.old[0]))
    return [number for number in near if is_in(edits[number])]


def response_to(wording: SentWording, sent: str, new: str, edits: Sequence[TextEdit]) -> Response:
    """Returns what became of our wording, given the edits to it."""
    if not edits:
        return "taken"
    theirs = [Alternative(edit.old, new[slice(*edit.new)]) for edit in edits]
    edges = [edge for each in (*theirs, *wording.undoing) for edge in each.span]
    now, before = (_read_as(sent, (min(edges), max(edges)), each) for each in (theirs, wording.undoing))
    return "dropped" if now == before else "changed"


def _read_as(text: str, span: Span, alternatives: Iterable[Alternative]) -> str:
    pieces, at = [], span[0]
    for (start, end), words, _ in alternatives:
        pieces += [text[at:start], words]
        at = end
    return squeezed("".join(pieces) + text[at : span[1]])


def _space_before(text: str, at: int) -> str:
    ahead = text[max(at - 80, 0) : at]
    return ahead[len(ahead.rstrip()) :]


def _space_after(text: str, at: int) -> str:
    behind = text[at : at + 80]
    return behind[: len(behind) - len(behind.lstrip())]
