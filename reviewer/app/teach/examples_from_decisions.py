"""What a matter's decisions say about each type of clause, and the examples that they make."""

import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from reviewer.answers.playbook import Playbook, general_playbook
from reviewer.cascade.chunks import split_into_chunks
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.documents.document import Document
from reviewer.errors import UserError
from reviewer.matter.conclusions import REVIEWED, SUMMARY, absence_of, playbook_in
from reviewer.matter.contract_view import playbook_of
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Matter
from reviewer.matter.setup import MatterSetup
from reviewer.matter.storage.database import SUFFIX
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.matter.wording import count
from reviewer.training.data.marked_contracts import MarkedContract, MarkedSpan, read_examples
from reviewer.training.data.rows import LabelledText
from reviewer.training.data.span_labels import Span, SpanLabels

FEWEST_FINISHED = 10
_SHORTEST = 40  # Characters. Shorter unmarked text is mostly names and numbers, and teaches little.


@dataclass(frozen=True)
class ContractExamples:
    """One contract, with the passages that were decided for each type."""

    name: str
    document: Document  # Its text and sections only.
    said: dict[str, SpanLabels]
    hash: str = ""  # Empty unless it is in the matter.
    when: str = ""  # Of its latest decision.
    declared: frozenset[str] = frozenset()  # The types of which the lawyer said that they marked every one.

    @property
    def informative(self) -> dict[str, SpanLabels]:
        return {name: said for name, said in self.said.items() if said.decided or said.complete}

    @property
    def finished(self) -> bool:
        return bool(self.informative) and all(said.complete for said in self.informative.values())


@dataclass(frozen=True)
class MatterExamples:
    contracts: tuple[ContractExamples, ...]
    locked: int = 0  # Files that were left out.
    protected: int = 0

    @property
    def notes(self) -> list[str]:
        notes = [f"Left out, until unlocked: {count(self.locked, 'locked file')}."] * bool(self.locked)
        why = "This kind of model keeps words from its examples, and would keep them with no password."
        return notes + [f"Left out: {count(self.protected, 'protected file')}. {why}"] * bool(self.protected)

    @property
    def clauses(self) -> list[str]:
        """The types with an accepted or a rejected passage."""
        return sorted({name for each in self.contracts for name, said in each.said.items() if said.decided})

    @property
    def description(self) -> str:
        said = [x for each in self.contracts for x in each.said.values()]
        accepted, rejected = sum(len(x.accepted) for x in said), sum(len(x.rejected) for x in said)
        useful = [each for each in self.contracts if each.informative]
        where = count(len(useful), "contract")
        return f"{accepted:,} accepted and {count(rejected, 'rejected passage')} in {where}"

    @property
    def finished(self) -> int:
        return sum(each.finished for each in self.contracts)

    def of(self, clause: str) -> list[SpanLabels]:
        return [each.said[clause] for each in self.contracts if clause in each.said]

    def tally(self, clause: str) -> tuple[str, str]:
        """Returns how many passages of the type were accepted, and how many rejected."""
        said = self.of(clause)
        return f"{sum(len(x.accepted) for x in said):,}", f"{sum(len(x.rejected) for x in said):,}"

    def only(self, clauses: Collection[str]) -> "MatterExamples":
        narrowed = (
            replace(each, said={name: said for name, said in each.said.items() if name in clauses})
            for each in self.contracts
        )
        return replace(self, contracts=tuple(each for each in narrowed if each.said))

    def without_protected(self) -> "MatterExamples":
        """Leaves out protected files, for a model that holds words or whose examples wait on disk."""
        plain = tuple(each for each in self.contracts if not each.document.protected)
        return MatterExamples(plain, 0, self.locked + self.protected + len(self.contracts) - len(plain))

    @property
    def declared_complete(self) -> tuple[tuple[str, str], ...]:
        """Each type and contract's hash that `completed` has covered."""
        return tuple(
            sorted((name, each.hash) for each in self.contracts for name in each.declared & {*each.said})
        )

    def completed(self, only: Collection[tuple[str, str]] | None = None) -> "MatterExamples":
        """Returns the marks, taking it that where the lawyer accepted one instance of a type they found all.

        `only` is an earlier `declared_complete`: what they said then does not cover contracts begun since.
        """
        covered = None if only is None else set(only)

        def complete(contract: ContractExamples) -> ContractExamples:
            declared = {
                name: replace(said, complete=True)
                for name, said in contract.said.items()
                if said.accepted and (covered is None or (name, contract.hash) in covered)
            }
            return replace(contract, said=contract.said | declared, declared=frozenset(declared))

        return replace(self, contracts=tuple(map(complete, self.contracts)))


def decided_files(files: Iterable[FileEntry]) -> list[FileEntry]:
    """Returns a file for each document with decisions. Earlier versions would leak into the tests."""
    wanted = (file for file in files if file.readable and not file.earlier and file.has_decisions)
    return list({file.document: file for file in wanted}.values())


def examples_in(
    files: Sequence[FileEntry],
    load: Callable[[int], ReviewedDocument | None],
    setting: int,
    setup: MatterSetup | None = None,
) -> MatterExamples:
    contracts = []
    for file in decided_files(files):
        if reviewed := load(file.id):
            whole = reviewed.document
            document = Document(whole.kind, whole.text, whole.sections, protected=whole.protected)
            latest = max((decision.when for decision in reviewed.decisions.values()), default="")
            labels = span_labels_in(reviewed, setting, playbook_of(file, setup or MatterSetup()))
            contracts.append(ContractExamples(file.name, document, labels, reviewed.hash, latest))
    return MatterExamples(tuple(contracts), locked=sum(file.state == "locked" for file in files))


def _warn(note: str) -> None:
    print(note, file=sys.stderr)


def is_matter(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def read_marks(path: Path, report: Callable[[str], None] = _warn) -> MatterExamples:
    """Returns the examples in a matter that no window has open, leaving out its protected files."""
    with closing(Matter(path)) as matter:
        setting = matter.settings().get("setting", DEFAULT_RECALL)
        marks = examples_in(
            list(matter.files.values()), matter.load, setting, matter.setup
        ).without_protected()
    for note in marks.notes:
        report(note)
    if not marks.clauses:
        raise UserError(f"Nothing has been accepted or rejected in {path}, so it has no examples.")
    return marks


def marked_examples(path: Path, report: Callable[[str], None] = _warn) -> list[MarkedContract]:
    """Returns the marked contracts in a matter, or in a file in CUAD's format."""
    return as_examples(read_marks(path, report)) if is_matter(path) else read_examples(path)


def too_few_finished(finished: int) -> str:
    """Returns why so few finished contracts cannot train a clause finder, or an empty string."""
    if finished >= FEWEST_FINISHED:
        return ""
    return (
        f"Thorough teaching needs {FEWEST_FINISHED} contracts in which every clause is marked, and there "
        f"{'is' if finished == 1 else 'are'} {finished}. Finish more, or teach a quick model."
    )


def span_labels_in(
    reviewed: ReviewedDocument, setting: int, playbook: Playbook | None = None
) -> dict[str, SpanLabels]:
    spans: defaultdict[str, defaultdict[str, list[Span]]] = defaultdict(lambda: defaultdict(list))
    for decision in reviewed.decisions.values():
        mark, proposed = decision.mark, decision.proposed
        if mark.start == mark.end:
            continue
        # A type that was left unticked, or dismissed in bulk, is evidence neither way.
        rejected = decision.state == "rejected" and decision.deliberate
        if decision.origin == "heading" and (mark.start, mark.end) == (proposed.start, proposed.end):
            # It says that the section holds such a clause, and not which of its words.
            if not rejected and (section := reviewed.document.section_at(mark.start)):
                spans[mark.clause]["unsure"].append((section.start, section.end))
            continue
        state = decision.state if rejected or decision.state == "accepted" else "unsure"
        spans[mark.clause][state].append((mark.start, mark.end))
        if proposed.clause != mark.clause and decision.origin == "model":
            spans[proposed.clause]["rejected"].append((proposed.start, proposed.end))
    meant = {m.clause for x in reviewed.decisions.values() if x.deliberate for m in (x.mark, x.proposed)}
    complete = _looked_for(reviewed, setting, playbook or general_playbook(), meant & spans.keys())
    for each in reviewed.highlights:
        if each.state == "undecided" and each.level <= setting:
            spans[each.clause]["unsure"].append((each.start, each.end))
    return {
        name: SpanLabels(
            tuple(sorted(spans[name]["accepted"])),
            tuple(sorted(spans[name]["rejected"])),
            name in complete,
            tuple(spans[name]["unsure"]),
        )
        for name in sorted({*spans, *complete})
    }


def _looked_for(reviewed: ReviewedDocument, setting: int, playbook: Playbook, decided: set[str]) -> set[str]:
    """Returns the types of which the lawyer can be taken to have seen every instance.

    The contract must be finished. A type that was taught later, or that the playbook left out, was not on
    the lawyer's mind unless they decided something about it here.
    """
    conclusion = reviewed.conclusions.get(REVIEWED)
    reach = conclusion.value["setting"] if conclusion else max(setting, DEFAULT_RECALL)
    open_ = {each.clause for each in reviewed.highlights if each.state == "undecided" and each.level <= reach}
    searched = {finding.clause for finding in reviewed.scan.findings} if reviewed.scan else set()
    taught = set(dict(reviewed.scan.sources)) if reviewed.scan else set()
    absent = {name for name in searched | taught if absence_of(name) in reviewed.conclusions}
    if not conclusion:
        # A contract with no clause to decide is not finished until its summary is.
        if any(map(playbook.needs_decision, open_)) or (open_ and SUMMARY not in reviewed.conclusions):
            return absent
        asked = set(filter(playbook.needs_decision, searched))
    else:  # A mark of format 2 lists no types, and was for them all unless it names a checklist.
        asked = set(conclusion.value.get("types", () if playbook_in(conclusion) else searched))
    in_mind = ((searched | taught) & decided) | ((searched - taught) & asked)
    return absent | (in_mind - open_)


def from_examples(examples: Iterable[MarkedContract]) -> MatterExamples:
    def said(example: MarkedContract, clause: str) -> SpanLabels:
        spans = tuple((mark.start, mark.end) for mark in example.marks if mark.clause == clause)
        return SpanLabels(spans, complete=True)

    return MatterExamples(
        tuple(
            ContractExamples(x.name, x.document, {name: said(x, name) for name in sorted(x.judged)})
            for x in examples
        )
    )


def as_examples(marks: MatterExamples) -> list[MarkedContract]:
    """Returns the marked contracts. In a half-reviewed one, all but the decided sentences are `unsure`."""
    examples = []
    for each in marks.contracts:
        said = each.informative
        chunks = split_into_chunks(each.document)
        unsure = [MarkedSpan(name, *span) for name, x in said.items() for span in x.unsure] + [
            MarkedSpan(name, chunk.start, chunk.end)
            for name, x in said.items()
            for chunk in ([] if x.complete else chunks)
            if not any(_mostly((chunk.start, chunk.end), span) for span in x.rejected)
        ]
        accepted = tuple(MarkedSpan(name, *span) for name, x in said.items() for span in x.accepted)
        if said:
            examples.append(
                MarkedContract(
                    each.name, each.document, accepted, frozenset(said), tuple(unsure), finished=each.finished
                )
            )
    return sorted(examples, key=lambda example: not example.finished)  # So that every fold has its share.


def as_rows(marks: MatterExamples) -> list[LabelledText]:
    """Returns a row for each passage. It has no label only if every type was rejected or looked for."""
    clauses = {name for each in marks.contracts for name, said in each.said.items() if said.accepted}
    rows = []
    for each in marks.contracts:
        said = {name: each.said.get(name, SpanLabels()) for name in sorted(clauses)}
        passages = {span for x in said.values() for span in (*x.accepted, *x.rejected)}
        if all(x.complete for x in said.values()):
            body = (c for c in split_into_chunks(each.document) if not c.is_heading)
            free = [(c.start, c.end) for c in body if c.end - c.start >= _SHORTEST]
            passages |= {span for span in free if not any(_overlap(span, other) for other in passages)}
        for span in sorted(passages):
            labels = tuple(name for name, x in said.items() if any(_mostly(span, s) for s in x.accepted))
            doubtful = any(_mostly(span, s) for x in said.values() for s in x.unsure)
            none = all(x.complete or any(_mostly(span, s) for s in x.rejected) for x in said.values())
            if not doubtful and (labels or none):
                rows.append(
                    LabelledText(each.document.text[slice(*span)], labels, each.hash, place=each.name)
                )
    return rows


def _overlap(one: Span, other: Span) -> int:
    return max(min(one[1], other[1]) - max(one[0], other[0]), 0)


def _mostly(one: Span, other: Span) -> bool:
    return 2 * _overlap(one, other) >= min(one[1] - one[0], other[1] - other[0]) > 0
