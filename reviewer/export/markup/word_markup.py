"""Writes proposals into a Word file as tracked changes and comments, and checks the result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from reviewer.answers.proposal import Proposal
from reviewer.documents.errors import Unreadable
from reviewer.documents.word.compose import Composition
from reviewer.documents.word.file import WordFile
from reviewer.documents.word.package import Allowance
from reviewer.documents.word.runs import as_read
from reviewer.documents.word.xml_names import Element, W, local_name
from reviewer.export.copies.annotations import Annotation
from reviewer.export.copies.word_anchors import Point, in_the_body, range_of
from reviewer.export.copies.word_parts import EditableParts, word_time
from reviewer.export.markup.plan import (
    DeleteParagraph,
    InsertParagraphs,
    ReplaceWords,
    Step,
    paragraphs_under,
    plan,
)
from reviewer.export.markup.revisions import Revisions
from reviewer.export.markup.word_editor import WordEditor, why_impossible
from reviewer.export.markup.word_text import WordText
from reviewer.export.wording import legible
from reviewer.matter.wording import excerpt

_OVERLAP = "It overlaps another proposal."
_NUMBER_ONLY = "It changes only an automatic number, spacing or the style of quotes and dashes."
_NO_COMMENTS_IN = ("footnote", "endnote", "txbxContent")
_QUOTED = 300  # Characters.


@dataclass(frozen=True)
class MarkedUp:
    data: bytes = field(repr=False)
    # Those that are no tracked change, with the reason. Each is a comment on its words instead.
    unplaced: tuple[tuple[Proposal, str], ...] = ()
    dangling: tuple[int, ...] = ()  # Where each deleted paragraph starts to which a cross-reference points.


def mark_up_word(
    data: bytes, text: str, proposals: Sequence[Proposal], author: str, when: datetime
) -> MarkedUp:
    """Returns the file with the proposals, whose offsets are into `text`, tracked. Raises Unreadable."""
    file = WordFile(data, Allowance(), keep=True)
    source = WordText(Composition(file.read()))
    if source.text != text:
        raise Unreadable("The file no longer reads as it did when the wording was proposed.")
    parts = EditableParts(file)
    body_traces = in_the_body(source.traces, parts.body)
    if not body_traces:
        raise Unreadable("The file has no words that can be marked up.")
    ordered = sorted(dict.fromkeys(proposals), key=lambda each: (each.start, each.end))
    steps: list[Step] = []
    unplaced: dict[Proposal, str] = {}
    own_steps: dict[Proposal, list[Step]] = {}
    for group in _groups(source, ordered):
        planned, refused = _plan_group(source, group)
        steps += planned
        unplaced |= refused
        own_steps |= {each: _steps_of(each, planned) for each in group if each not in refused}
    ranges = {
        each: range_of(body_traces, min(each.start, max(each.end - 1, 0)), max(each.end, 1))
        for each in ordered
        if each.comment.strip() or each in unplaced
    }
    revisions = Revisions(parts.w, parts.free_ids, author, word_time(when))
    points = [point for each in ranges.values() for point in (each.start, each.end)]
    editor = WordEditor(source, parts, revisions, steps, points)
    # New paragraphs go in first, so that a deleted one before them has a paragraph to join.
    runs = {x: editor.take(x) for x in sorted(steps, key=lambda x: not isinstance(x, InsertParagraphs))}
    gone = {note for x in source.traces if (note := _note_of(x.element, editor.deleted_notes)) is not None}
    for note in sorted(gone, key=lambda each: (each.tag, each.get(W + "id"))):
        editor.delete_note(note)
    comments = []
    for proposal, found in ranges.items():
        changed = [run for step in own_steps.get(proposal, ()) for run in runs[step] if _takes_comments(run)]
        ends = changed or [
            editor.run_beside(found.start, before=False),
            editor.run_beside(found.end, before=True),
        ]
        words = comment_on(text, proposal, proposal in unplaced, bool(changed) or found.exact)
        comments.append(
            (Annotation(0, 0, "plain", words, author, when), Point(ends[0], 0), Point(ends[-1], 1))
        )
    revisions.clear_of_comment_marks(parts.add_comments(comments))
    marked = parts.zipped(data)
    _check(source, steps, gone, marked)
    deleted = (step.paragraph for step in steps if isinstance(step, DeleteParagraph))
    return MarkedUp(
        marked, tuple(unplaced.items()), tuple(x.start for x in deleted if source.is_referred_to(x))
    )


def _groups(source: WordText, proposals: Sequence[Proposal]) -> Iterator[list[Proposal]]:
    """Yields the proposals that share paragraphs, which are planned together."""
    group: list[Proposal] = []
    stop = 0
    for proposal in proposals:
        under = paragraphs_under(source.paragraphs, proposal)
        if group and under.start >= stop:
            yield group
            group = []
        group.append(proposal)
        stop = max(stop, under.stop)
    if group:
        yield group


def _plan_group(source: WordText, group: Sequence[Proposal]) -> tuple[list[Step], dict[Proposal, str]]:
    """Returns the steps for as many of the proposals as can be tracked, and why the others cannot."""
    placed: list[Proposal] = []
    refused = {}
    for proposal in group:
        if proposal.wording == source.text[proposal.start : proposal.end]:
            continue  # It is only a comment.
        steps, reason = _plan(source, [proposal])
        if placed and proposal.start < placed[-1].end:
            reason = _OVERLAP
        if reason or not steps:
            refused[proposal] = reason or _NUMBER_ONLY
        else:
            placed.append(proposal)
    steps, reason = _plan(source, placed) if placed else ([], "")
    return ([], refused | dict.fromkeys(placed, reason)) if reason else (steps, refused)


def _plan(source: WordText, proposals: Sequence[Proposal]) -> tuple[list[Step], str]:
    first, last = (paragraphs_under(source.paragraphs, proposals[end]) for end in (0, -1))
    steps: list[Step] = []
    for step in plan(source.text, source.paragraphs[first.start : last.stop], proposals):
        steps.append(step)
        if isinstance(step, ReplaceWords):
            _join_within_field(source, steps, step)
    steps = [_with_whole_fields(source, x) if isinstance(x, ReplaceWords) else x for x in steps]
    return steps, next(filter(None, (why_impossible(source, step) for step in steps)), "")


def _join_within_field(source: WordText, steps: list[Step], step: ReplaceWords) -> None:
    """Joins the last two steps if they cut into one field."""
    earlier = steps[-2] if len(steps) > 1 else None
    if not isinstance(earlier, ReplaceWords) or earlier.paragraph != step.paragraph:
        return
    if _with_whole_fields(source, step).start < _with_whole_fields(source, earlier).end:
        words = earlier.words + source.text[earlier.end : step.start] + step.words
        steps[-2:] = [replace(earlier, end=step.end, words=words)]


def _with_whole_fields(source: WordText, step: ReplaceWords) -> ReplaceWords:
    """Retypes the rest of a cross-reference that is changed in part, since Word would undo that change."""
    start, end = source.whole_fields(step.paragraph, step.start, step.end)
    words = source.text[start : step.start] + step.words + source.text[step.end : end]
    return ReplaceWords(step.paragraph, start, end, words)


def _steps_of(proposal: Proposal, steps: Sequence[Step]) -> list[Step]:
    def touches(step: Step) -> bool:
        if isinstance(step, InsertParagraphs):
            return any(words[:40] in proposal.wording for words in step.texts)
        span = step if isinstance(step, ReplaceWords) else step.paragraph
        return span.start <= proposal.end + 1 and proposal.start - 1 <= span.end

    return list(filter(touches, steps))


def _takes_comments(run: Element) -> bool:
    return not any(local_name(each) in _NO_COMMENTS_IN for each in run.iterancestors())


def _note_of(element: Element, among: set[tuple[str, str]]) -> Element | None:
    note = next(element.iterancestors(W + "footnote", W + "endnote"), None) if among else None
    return note if note is not None and (local_name(note), note.get(W + "id")) in among else None


def comment_on(text: str, proposal: Proposal, unplaced: bool, on_its_words: bool) -> str:
    """Returns the comment that goes out with a proposal. It spells out what could not be tracked."""
    old, new = excerpt(text[proposal.start : proposal.end], _QUOTED), proposal.wording.strip()
    lines = [proposal.comment.strip()]
    if unplaced:
        lines.append(
            f"Please replace “{old}” with “{new}”"
            if old and new
            else f"Please insert “{new}”"
            if new
            else f"Please delete “{old}”"
        )
    elif old and not on_its_words:
        lines.append(f"On the words “{old}”")
    return "\n".join(filter(None, lines))


def _check(source: WordText, steps: Sequence[Step], deleted_notes: set[Element], marked: bytes) -> None:
    """Raises Unreadable unless the marked file, with its changes accepted, has the planned words."""
    edits = [
        (x.start, x.end, "")
        for x in source.traces
        if deleted_notes and not deleted_notes.isdisjoint(x.element.iterancestors())
    ]
    for step in steps:
        paragraph = step.paragraph
        if isinstance(step, ReplaceWords):
            edits.append((step.start, step.end, step.words))
        elif isinstance(step, DeleteParagraph):
            edits.append((paragraph.start, paragraph.end, ""))
        else:
            at = paragraph.start if step.before else paragraph.end
            edits.append((at, at, "".join(step.texts)))
    expected, at = [], 0
    for start, end, words in sorted(edits, key=lambda edit: edit[:2]):
        expected += [source.typed(at, start) if at < start else "", as_read(legible(words))]
        at = max(at, end)
    expected.append(source.typed(at, len(source.text)))
    result = WordText(Composition(WordFile(marked, Allowance(), keep=True).read()))
    if "".join("".join(expected).split()) != result.typed(0, len(result.text)):
        raise Unreadable("The changes could not be tracked in this file without altering other words.")
