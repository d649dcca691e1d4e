"""Carries out a plan's steps in a Word file's XML, as tracked changes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from reviewer.documents.word.compose import Trace
from reviewer.documents.word.xml_names import Element, local_name
from reviewer.export.copies.word_anchors import Point, fields_in, point_in, split_run
from reviewer.export.copies.word_parts import EditableParts
from reviewer.export.markup.plan import DeleteParagraph, InsertParagraphs, ParagraphSpan, ReplaceWords, Step
from reviewer.export.markup.revisions import Revisions
from reviewer.export.markup.word_text import WordText, is_set_by_word, paragraph_of, runs_between, runs_of

_WRAPPERS = ("hyperlink", "sdt", "sdtContent", "smartTag", "fldSimple")
# These hold what is not among the paragraph's words, so deleting those leaves them.
_LEFT_STANDING = {
    "commentReference",
    "drawing",
    "pict",
    "object",
    "AlternateContent",
    "footnoteRef",
    "endnoteRef",
}
_NOTE_MARKS = {"footnoteReference": "footnote", "endnoteReference": "endnote"}


class WordEditor:
    """Splits runs at every place that the steps and `other_points` need, and then takes the steps."""

    def __init__(
        self,
        source: WordText,
        parts: EditableParts,
        revisions: Revisions,
        steps: Sequence[Step],
        other_points: Iterable[Point],
    ) -> None:
        self._source, self._parts, self._revisions = source, parts, revisions
        self.deleted_notes: set[tuple[str, str]] = set()  # By kind and id.
        cuts = defaultdict(set)
        for point in (*other_points, *(point for step in steps for point in self._points(step))):
            twin = parts.twin(point)
            if local_name(run := twin.element.getparent()) == "r":
                cuts[run].add(twin)
        self._sides: dict[Point, tuple[Element | None, Element | None]] = {}
        for run, points in cuts.items():
            self._sides |= split_run(run, points, parts.w, parts.free_ids)

    def _points(self, step: Step) -> list[Point]:
        if not isinstance(step, ReplaceWords):
            self._parts.twin_of(self._traces(step.paragraph)[0].element)
            return []
        if step.start == step.end:
            return [self._insertion_point(step)[1]]
        return [end for trace in self._source.traces_in(step.start, step.end) for end in _ends(trace, step)]

    def _traces(self, paragraph: ParagraphSpan) -> Sequence[Trace]:
        return self._source.traces_in(paragraph.body, paragraph.end)

    def _insertion_point(self, step: ReplaceWords) -> tuple[Trace, Point, bool]:
        """Returns the words that an insertion stands beside, its place in them, and if it comes first."""
        earlier = (
            self._source.traces_in(step.paragraph.body, step.start)
            if step.start > step.paragraph.body
            else ()
        )
        trace = earlier[-1] if earlier else self._traces(step.paragraph)[0]
        return trace, point_in(trace, min(step.start, trace.end), int(bool(earlier))), not earlier

    def run_beside(self, point: Point, before: bool) -> Element:
        """Returns the run that ends, or if not `before` starts, at one of the points."""
        twin = self._parts.twin(point)
        left, right = self._sides.get(twin, (twin.element, twin.element))
        return right if left is None or (right is not None and not before) else left

    def take(self, step: Step) -> list[Element]:
        """Takes one step, and returns the runs that it deleted and inserted, in order."""
        if isinstance(step, DeleteParagraph):
            return self._delete_paragraph(step.paragraph)
        if isinstance(step, InsertParagraphs):
            return self._insert_paragraphs(step)
        return self._replace(step) if step.start < step.end else self._insert(step)

    def _replace(self, step: ReplaceWords) -> list[Element]:
        source, twin_of = self._source, self._parts.twin_of
        runs: list[Element] = []
        fields = set()
        for trace in source.traces_in(step.start, step.end):
            if not (field := source.field_around(trace)):
                start, end = _ends(trace, step)
                first, last = self.run_beside(start, before=False), self.run_beside(end, before=True)
                runs += [first] if first is last else runs_between(first, last)
            elif field not in fields:
                fields.add(field)
                first, last = map(twin_of, field)
                is_simple = local_name(first) == "fldSimple"
                runs += self._revisions.expand_simple_field(first) if is_simple else self._field_runs(first)
        for run in runs:
            self._revisions.delete_run(run)
        if step.words:
            look = self._twin_look(source.usual_look(step.start, step.end))
            runs.append(self._revisions.insert_words(runs[-1], False, step.words, look))
        return runs

    def _field_runs(self, run: Element) -> list[Element]:
        """Returns all the runs of the field that begins in a run, or in a piece split off it."""
        fields = fields_in(paragraph := paragraph_of(run), self._parts.w)
        runs = runs_of(paragraph)
        return runs_between(*next(fields[each] for each in runs[runs.index(run) :] if each in fields))

    def _insert(self, step: ReplaceWords) -> list[Element]:
        source, paragraph = self._source, step.paragraph
        trace, point, first = self._insertion_point(step)
        beside = self.run_beside(point, before=not first)
        if (field := source.field_around(trace)) and local_name(field[0]) == "r":
            beside = self._field_runs(self._parts.twin_of(field[0]))[0 if first else -1]
        # Words that are added next to a link or a form field are no part of it.
        while local_name(outer := beside.getparent()) in _WRAPPERS and not any(
            next(each.iter("{*}t"), None) is not None for each in beside.itersiblings(preceding=first)
        ):
            beside = outer
        around = source.traces_in(max(step.start - 1, paragraph.body), min(step.start + 1, paragraph.end))
        look = self._twin_look(source.usual_look(paragraph.body, paragraph.end, around))
        return [self._revisions.insert_words(beside, first, step.words, look)]

    def _twin_look(self, look: Element | None) -> Element | None:
        return None if look is None else self._parts.twin_of(look)

    def _elements(self, paragraph: ParagraphSpan) -> list[Element]:
        """Returns the `w:p` elements that read as this paragraph: several, if marks between are deleted."""
        traces = self._traces(paragraph)
        first, last = (self._parts.twin_of(paragraph_of(traces[end].element)) for end in (0, -1))
        found = [first]
        while found[-1] is not last and (following := self._revisions.neighbour(found[-1])) is not None:
            found.append(following)
        return found

    def _delete_paragraph(self, paragraph: ParagraphSpan) -> list[Element]:
        deleted = []
        for element in self._elements(paragraph):
            deleted += self._delete_runs(element)
            self._revisions.delete_mark(element)
        return deleted

    def _delete_runs(self, paragraph: Element) -> list[Element]:
        w = self._parts.w
        for simple in [each for each in paragraph.iter(w + "fldSimple") if paragraph_of(each) is paragraph]:
            self._revisions.expand_simple_field(simple)
        in_fields, deleted = fields_in(paragraph, w), []
        for run in runs_of(paragraph):
            held = {local_name(each) for each in run}
            runs_on = run not in in_fields and not held.isdisjoint(("fldChar", "instrText"))
            if "t" in held or not (runs_on or held & _LEFT_STANDING):
                self._revisions.delete_run(run)
                deleted.append(run)
                marks = (each for each in run if local_name(each) in _NOTE_MARKS)
                self.deleted_notes |= {(_NOTE_MARKS[local_name(x)], x.get(w + "id")) for x in marks}
        return deleted

    def delete_note(self, note: Element) -> None:
        """Strikes out a note, given as the reader's element, whose mark went with its paragraph."""
        for paragraph in list(self._parts.twin_of(note).iter(self._parts.w + "p")):
            self._delete_runs(paragraph)

    def _insert_paragraphs(self, step: InsertParagraphs) -> list[Element]:
        source, revisions, model = self._source, self._revisions, step.paragraph
        beside = self._elements(model)[0 if step.before else -1]
        while not step.before and revisions.mark_is_deleted(beside) and revisions.can_join_next(beside):
            beside = revisions.neighbour(beside)
        if model.start in source.headings and not step.before and revisions.can_join_next(beside):
            following = bisect_right(source.paragraphs, model.start, key=lambda each: each.start)
            model = next((x for x in source.paragraphs[following : following + 1] if self._traces(x)), model)
        look = self._twin_look(source.usual_look(model.body, model.end))
        style, runs = self._elements(model)[0], []
        for words in step.texts:
            new = revisions.insert_paragraph(beside, step.before, words, style, look)
            runs += runs_of(new)
            beside = beside if step.before else new
        return runs


def why_impossible(source: WordText, step: Step) -> str:
    """Returns why a step cannot be tracked in this file, or "" if it can."""
    paragraph = step.paragraph
    traces = source.traces_in(paragraph.body, paragraph.end)
    if not traces or any(paragraph_of(each.element) is None for each in traces):
        return source.why_fixed(paragraph.start, paragraph.end) or "The words are in no paragraph."
    if isinstance(step, DeleteParagraph):
        return source.why_fixed(paragraph.body, paragraph.end)
    if isinstance(step, InsertParagraphs):
        return source.why_fixed(paragraph.body, paragraph.end) * is_set_by_word(
            paragraph_of(traces[0].element)
        )
    if step.start < step.end:
        if not source.traces_in(step.start, step.end):
            return "Word works these words out itself."
        return source.why_fixed(step.start, step.end)
    near = source.traces_in(max(step.start - 1, paragraph.body), max(step.start, paragraph.body + 1))
    inside = any(each.start < step.start < each.end for each in near)
    if near and not inside and local_name(near[0].element.getparent()) == "r":
        return source.why_fixed(near[0].start, near[0].end) * is_set_by_word(paragraph_of(near[0].element))
    return source.why_fixed(max(step.start - 1, paragraph.body), max(step.start, paragraph.body + 1))


def _ends(trace: Trace, step: ReplaceWords) -> tuple[Point, Point]:
    return point_in(trace, max(step.start, trace.start), 0), point_in(trace, min(step.end, trace.end), 1)
