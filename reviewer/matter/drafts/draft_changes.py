"""Every change in a new draft: what became of our proposals, and what else they changed, tracked or not."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from reviewer.documents.document import Aside, Document
from reviewer.matter.drafts.alignment import Span, unnumbered
from reviewer.matter.drafts.change_context import ChangeContext
from reviewer.matter.drafts.sent_draft import Response, SentWording, apply_proposals, response_to, with_edits
from reviewer.matter.drafts.text_diff import Run, redline, words_of
from reviewer.matter.drafts.text_edits import TextEdit, edits_between, without_list_numbers
from reviewer.matter.drafts.untracked import Alternative, untracked_edits
from reviewer.matter.proposed_wording import SavedProposal

_NEAR = 100  # Characters. Edits in one paragraph that are further apart are listed apart.


@dataclass(frozen=True)
class DraftChange:
    """Nearby edits to what we had, or to what we proposed."""

    spans: tuple[Span, ...]  # In the new draft. An empty one is where words were deleted.
    place: str
    redline: tuple[Run, ...]
    untracked: bool = False  # Only ever said of a Word file.
    authors: tuple[str, ...] = ()  # Of the tracked changes there.
    response: Response | None = None  # If we had proposed wording there.
    subject: str = ""  # What that wording was for.
    aside: Aside | None = None  # The header or footer, if the change is there and not in the text.

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]


def compare_drafts(
    old: Document, new: Document, proposals: Sequence[SavedProposal] = (), our_name: str = ""
) -> tuple[DraftChange, ...]:
    """Returns the changes in reading order. `proposals` were made on `old`, and count as sent."""
    before, after = (without_list_numbers(unnumbered(each)) for each in (old, new))
    numbers = {new.text[x.start : x.start + 20].split()[0] for x in new.sections if after[x.start] == " "}
    sent, wordings = apply_proposals(before, proposals, numbers)
    edits, context = edits_between(sent, after), ChangeContext(new)
    answered = with_edits(wordings, sent, after, edits)
    spans = [_span_in_reply(wording, edits, group, sent, after) for wording, group in answered]
    tracked = _TrackedChanges(new)
    ours = {our_name, *(each.who for each in proposals)} - {""}
    untracked: Collection[int] = ()
    if new.kind == "docx" and edits:
        # Our own insertions must still read as we wrote them, so they cannot be set aside by rejecting them.
        fixed = {x for span in spans for x in tracked.at(span) if x.kind == "inserted" and x.author in ours}
        undoing = [each for wording in wordings for each in wording.undoing]
        if wordings:  # They may reject some of a proposal's tracked changes and accept others.
            undoing += [Alternative(x.old, before[slice(*x.new)]) for x in edits_between(sent, before)]
        found = untracked_edits(sent, after, edits, [x for x in tracked.all if x not in fixed], undoing)
        untracked = {n for n, x in enumerate(edits) if not tracked.at(x.new)} if found is None else found

    def change(group: Sequence[int], response: Response | None = None, subject: str = "") -> DraftChange:
        own = [edits[number] for number in group]
        is_untracked = any(number in untracked for number in group)
        authors = {x.author for edit in own for x in tracked.at(edit.new)} - (ours if response else set())
        return DraftChange(
            tuple(edit.new for edit in own),
            context.place_of_edit(sent, own[0]),
            context.redline(sent, own),
            is_untracked,
            () if is_untracked else tuple(sorted(filter(None, authors))),
            response,
            subject,
        )

    changes = []
    for (wording, group), span in zip(answered, spans, strict=True):
        response = response_to(wording, sent, after, [edits[number] for number in group])
        subject = ", ".join(dict.fromkeys(wording.subjects))
        if group:
            changes.append(change(group, response, subject))
        else:
            runs = _our_redline(wording, sent)
            changes.append(DraftChange((span,), context.place(*span), runs, False, (), response, subject))
    listed = {number for _, group in answered for number in group}
    rest = [number for number in range(len(edits)) if number not in listed]
    changes += map(change, _nearby(rest, edits, untracked, sent, after))
    return (*sorted(changes, key=lambda each: each.spans[0]), *_margin_changes(old, new))


def _margin_changes(old: Document, new: Document) -> Iterator[DraftChange]:
    """Yields the changes to Word files' headers and footers. The reader keeps no tracking for those."""
    for kind in ("header", "footer") if old.kind == new.kind == "docx" else ():
        before, after = ("  |  ".join(x.text for x in each.asides if x.kind == kind) for each in (old, new))
        if words_of(before) != words_of(after):
            yield DraftChange(((0, 0),), kind.capitalize(), redline(before, after), aside=Aside(kind, after))


class _TrackedChanges:
    def __init__(self, document: Document) -> None:
        self._text = document.text
        self.all = [each for each in document.asides if each.kind in ("inserted", "deleted")]
        self._reach = list(accumulate((each.end for each in self.all), max))

    def at(self, span: Span) -> list[Aside]:
        """Returns those in a span or beside it. A deleted paragraph's stands after the next one's number."""
        start, end = span[0] - 1, span[1] + 1
        if self._text[span[1] : span[1] + 2] == "\n\n" and span[0] == span[1]:
            end += 16
        near = self.all[bisect_left(self._reach, start) : bisect_right(self.all, end, key=lambda x: x.start)]
        return [each for each in near if each.end >= start]


def _span_in_reply(
    wording: SentWording, edits: Sequence[TextEdit], own: Sequence[int], sent: str, new: str
) -> Span:
    """Returns where our words are in the new draft, or with `own` edits to them, our whole sentences."""

    def moved(offset: int) -> int:
        # The same characters follow an edit in both texts, but for their spacing.
        number = bisect_right(edits, offset, key=lambda edit: edit.old[1]) - 1
        old_at, at = (edits[number].old[1], edits[number].new[1]) if number >= 0 else (0, 0)
        return _past_letters(new, at, len("".join(sent[old_at:offset].split())))

    start, end = wording.span if own else (wording.undoing[0].span[0], wording.undoing[-1].span[1])
    words = sent[start:end]
    start += len(words) - len(words.lstrip())
    if start == end:
        return (moved(start),) * 2
    first = max(moved(start + 1) - 1, 0)
    last = _past_letters(new, first, len("".join(sent[start:end].split())))
    return (
        (min(first, edits[own[0]].new[0]), max(moved(end), edits[own[-1]].new[1])) if own else (first, last)
    )


def _past_letters(text: str, at: int, letters: int) -> int:
    """Returns the offset after so many more characters that are not spaces."""
    while letters and at < len(text):
        step = text[at : at + letters]
        at, letters = at + len(step), letters - len("".join(step.split()))
    return at


def _our_redline(wording: SentWording, sent: str) -> tuple[Run, ...]:
    start = at = min(wording.span[0], wording.undoing[0].span[0])
    end, pieces = max(wording.span[1], wording.undoing[-1].span[1]), []
    for (low, high), words, _ in wording.undoing:
        pieces += [sent[at:low], words]
        at = high
    return redline("".join(pieces) + sent[at:end], sent[start:end])


def _nearby(
    numbers: Sequence[int], edits: Sequence[TextEdit], untracked: Collection[int], old: str, new: str
) -> Iterator[list[int]]:
    """Yields the edits that are listed as one change. A tracked edit never hides an untracked one."""
    group: list[int] = []
    for number in numbers:
        if group:
            last, this = edits[group[-1]], edits[number]
            gaps = old[last.old[1] : this.old[0]], new[last.new[1] : this.new[0]]
            is_one_block = last.old == this.old or last.new == this.new  # Of added or deleted paragraphs.
            near = is_one_block or all(len(gap) <= _NEAR and "\n\n" not in gap for gap in gaps)
            if not (near and number == group[-1] + 1 and (number in untracked) == (group[-1] in untracked)):
                yield group
                group = []
        group.append(number)
    if group:
        yield group
