"""The models that scan side by side, and how their findings become one scan."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from reviewer import shipped
from reviewer.app.models.kinds.table import KINDS, SECTION_CLASSIFIER, ModelKind
from reviewer.cascade.card import ENOUGH_TO_MEASURE, ClauseType, ModelCard, SectionType, TaughtType, read_card
from reviewer.cascade.findings import Finding, Scan
from reviewer.errors import UserError

_SECTION_EFFORT = 0.05  # A section classifier's share of the progress bar, beside any other model's.


@dataclass(frozen=True)
class ModelInfo:
    folder: Path
    card: ModelCard

    @property
    def kind(self) -> ModelKind:
        return KINDS[self.card.kind]

    @cached_property
    def clauses(self) -> frozenset[str]:
        return frozenset(kind.name for kind in self.card.types)

    @property
    def tags(self) -> bool:
        return self.kind.tags_documents

    @cached_property
    def needs_torch(self) -> bool:
        """Whether it needs a process of its own, and some seconds to load."""
        return self.kind.module.needs_torch(self.folder)


def read_model_info(folder: Path) -> ModelInfo:
    card = read_card(folder)
    if card.kind not in KINDS or KINDS[card.kind].is_base:
        raise UserError(f"The model in {folder} is of a kind that this version of Reviewer does not know.")
    return ModelInfo(folder, card)


@dataclass(frozen=True)
class ActiveModels:
    members: tuple[ModelInfo, ...]  # The shipped model comes first.
    taggers: tuple[ModelInfo, ...] = ()  # They are no part of the card, so changing them outdates no finding.

    @cached_property
    def taggers_id(self) -> str:
        return "+".join(member.card.id for member in self.taggers)

    @cached_property
    def groups(self) -> dict[str, list[ModelInfo]]:
        """The groups of models that share a type, by joint id. No group's findings depend on another's."""
        groups: list[list[int]] = []
        for place, member in enumerate(self.members):
            joined = [
                group for group in groups if any(member.clauses & self.members[n].clauses for n in group)
            ]
            groups = [group for group in groups if group not in joined]
            groups.append(sorted([place, *(n for group in joined for n in group)]))
        listed = ([self.members[n] for n in group] for group in sorted(groups))
        return {"&".join(member.card.id for member in group): group for group in listed}

    @cached_property
    def card(self) -> ModelCard:
        first, *taught = self.members
        types = {kind.name: kind for kind in first.card.types}
        for member in taught:
            for kind in member.card.types:
                if member.folder == shipped.SECTION_MODEL:
                    types.setdefault(
                        kind.name, SectionType(**vars(kind), measured_on=member.card.measured_on)
                    )
                elif kind.name not in types:
                    types[kind.name] = _taught(kind, member.card)
                elif member.kind.adapts:
                    before = f"{measured_on(first.card, types[kind.name])}, before it was adapted"
                    types[kind.name] = _as_taught(types[kind.name], member.card.name, before, new=False)
        name = ", ".join(member.card.name for member in self.members)
        return ModelCard("+".join(self.groups), name, first.card.measured_on, tuple(types.values()))

    def scan(
        self,
        run: Callable[[ModelInfo, Scan | None, Callable[[float], None]], Scan],
        progress: Callable[[float], None],
        earlier: Scan | None = None,
        earlier_id: str | None = None,
    ) -> Scan:
        """Returns the joint scan, reusing `earlier`. `run` runs one model, given its group's findings."""
        done = (earlier_id or "").split("+") if earlier else []
        waiting = [member for name, group in self.groups.items() if name not in done for member in group]
        efforts = [_SECTION_EFFORT if member.kind == SECTION_CLASSIFIER else 1 for member in waiting]

        def reporter(member: ModelInfo) -> Callable[[float], None]:
            place = waiting.index(member)
            return lambda share: progress((sum(efforts[:place]) + share * efforts[place]) / sum(efforts))

        def run_one(member: ModelInfo, so_far: Scan | None) -> Scan:
            found = run(member, so_far, reporter(member))
            return _only(found, member.clauses) if member.folder == shipped.CLAUSE_MODEL else found

        scans = []
        for name, group in self.groups.items():
            if earlier and name in done:
                scans.append(_only(earlier, {clause for member in group for clause in member.clauses}))
                continue
            found = run_one(group[0], None)
            for member in group[1:]:
                more = run_one(member, found)
                found = more if member.kind.adapts else _joined([found, more])
            scans.append(found)
        sources = {
            clause: name
            for name, group in list(self.groups.items())[1:]
            for member in group
            for clause in member.clauses
        }
        return replace(_joined(scans), sources=tuple(sorted(sources.items())), taught=self.taught_types)

    @cached_property
    def taught_types(self) -> tuple[str, ...]:
        """The types that the lawyer taught, even if a shipped model has one of the same name."""
        own = (x for x in self.members[1:] if x.folder != shipped.SECTION_MODEL and not x.kind.adapts)
        return tuple(sorted({clause for member in own for clause in member.clauses}))


def combine_models(members: Iterable[ModelInfo]) -> ActiveModels:
    """Returns the models with the shipped tagger, and the shipped finder if no other finds clauses."""
    members = [read_model_info(shipped.TYPE_TAGGER), *members]
    finders = tuple(member for member in members if not member.tags)
    taggers = {member.card.id: member for member in members if member.tags}
    finders = _with_section_model(finders or (read_model_info(shipped.CLAUSE_MODEL),))
    return ActiveModels(finders, tuple(taggers.values()))


def _with_section_model(finders: Sequence[ModelInfo]) -> tuple[ModelInfo, ...]:
    """Returns the models, with the shipped section classifier after the shipped finder if that is among them.

    The finder gives up the types that both know. They then share none, so its saved findings stay current.
    """
    folders = [member.folder for member in finders]
    if shipped.CLAUSE_MODEL not in folders:
        return tuple(finders)
    place, sections = folders.index(shipped.CLAUSE_MODEL), read_model_info(shipped.SECTION_MODEL)
    finder = finders[place]
    kept = tuple(kind for kind in finder.card.types if kind.name not in sections.clauses)
    finder = replace(finder, card=replace(finder.card, types=kept))
    return (*finders[:place], finder, sections, *finders[place + 1 :])


def measured_on(card: ModelCard, kind: ClauseType) -> str:
    return kind.measured_on if isinstance(kind, TaughtType | SectionType) else card.measured_on


def _taught(kind: ClauseType, card: ModelCard) -> TaughtType:
    if kind.examples < ENOUGH_TO_MEASURE:
        kind = replace(kind, examples=0, found={})
    return _as_taught(kind, card.name, card.measured_on, new=True)


def _as_taught(kind: ClauseType, model: str, measured: str, new: bool) -> TaughtType:
    return TaughtType(
        kind.name, kind.description, kind.grain, kind.examples, kind.found, model, measured, new
    )


def _only(scan: Scan, clauses: Collection[str]) -> Scan:
    findings = tuple(each for each in scan.findings if each.clause in clauses)
    return Scan(
        findings, tuple(each for each in scan.heading_matches if each.clause in clauses), scan.english
    )


def _joined(scans: Sequence[Scan]) -> Scan:
    if len(scans) == 1:
        return scans[0]
    matches = {match for scan in scans for match in scan.heading_matches}
    return Scan(
        _without_overlaps(finding for scan in scans for finding in scan.findings),
        tuple(sorted(matches, key=lambda match: (match.start, match.clause))),
        all(scan.english for scan in scans),
    )


def _without_overlaps(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Returns the findings, merging those of one type that overlap into the one that shows sooner.

    So adding a model never hides what another would have shown.
    """
    by_clause: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda each: each.start):
        kept = by_clause[finding.clause]
        if kept and finding.start < kept[-1].end:
            pair = (kept.pop(), finding)
            best = min(pair, key=lambda each: (each.level, -each.score))
            finding = replace(best, start=pair[0].start, end=max(each.end for each in pair))
        kept.append(finding)
    everything = (finding for kept in by_clause.values() for finding in kept)
    return tuple(sorted(everything, key=lambda each: (each.start, each.end, each.clause)))
