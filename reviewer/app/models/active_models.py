"""The models that scan side by side, and how their findings become one scan."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from reviewer import shipped
from reviewer.cascade.card import ENOUGH_TO_MEASURE, ClauseType, ModelCard, TaughtType, read_card
from reviewer.cascade.findings import Finding, Scan
from reviewer.cascade.tagger.folder import RULES_FILE, WEIGHTS_FILE
from reviewer.training.labeller.folder import is_labeller

Kind = Literal["finder", "labeller", "quick", "adapter", "tagger", "encoder tagger"]

# Named here as well as where they are written, so that telling models apart loads none of their libraries.
_MARKERS: dict[str, Kind] = {
    "quick.npz": "quick",
    "adapter.npz": "adapter",
    WEIGHTS_FILE: "tagger",
    RULES_FILE: "encoder tagger",
}


@dataclass(frozen=True)
class ModelInfo:
    folder: Path
    card: ModelCard
    kind: Kind

    @cached_property
    def clauses(self) -> frozenset[str]:
        return frozenset(kind.name for kind in self.card.types)

    @property
    def tags(self) -> bool:
        return self.kind in ("tagger", "encoder tagger")

    @property
    def apart(self) -> bool:
        """It needs torch, and so a process of its own and some seconds to load."""
        return self.kind in ("labeller", "encoder tagger")


def read_model_info(folder: Path) -> ModelInfo:
    card = read_card(folder)
    marked = (kind for name, kind in _MARKERS.items() if (folder / name).is_file())
    return ModelInfo(folder, card, "labeller" if is_labeller(folder) else next(marked, "finder"))


@dataclass(frozen=True)
class ActiveModels:
    members: tuple[ModelInfo, ...]  # The shipped model comes first.
    taggers: tuple[ModelInfo, ...] = ()  # They are no part of the card, so changing them outdates no finding.

    @cached_property
    def taggers_id(self) -> str:
        return "+".join(member.card.id for member in self.taggers)

    @cached_property
    def teams(self) -> dict[str, list[ModelInfo]]:
        """Models that share a type, by a joint id. One team's findings never depend on another's."""
        teams: list[list[int]] = []
        for place, member in enumerate(self.members):
            joined = [team for team in teams if any(member.clauses & self.members[n].clauses for n in team)]
            teams = [team for team in teams if team not in joined]
            teams.append(sorted([place, *(n for team in joined for n in team)]))
        listed = ([self.members[n] for n in team] for team in sorted(teams))
        return {"&".join(member.card.id for member in team): team for team in listed}

    @cached_property
    def card(self) -> ModelCard:
        first, *taught = self.members
        types = {kind.name: kind for kind in first.card.types}
        for member in taught:
            for kind in member.card.types:
                if kind.name not in types:
                    types[kind.name] = _taught(kind, member.card)
                elif member.kind == "adapter":
                    before = f"{first.card.measured_on}, before it was adapted"
                    types[kind.name] = _as_taught(types[kind.name], member.card.name, before, new=False)
        name = ", ".join(member.card.name for member in self.members)
        return ModelCard("+".join(self.teams), name, first.card.measured_on, tuple(types.values()))

    def scan(
        self,
        run: Callable[[ModelInfo, Scan | None, Callable[[float], None]], Scan],
        progress: Callable[[float], None],
        earlier: Scan | None = None,
        earlier_id: str | None = None,
    ) -> Scan:
        """`run` scans with one model, given its team's findings so far. What `earlier` holds is kept."""
        done = (earlier_id or "").split("+") if earlier else []
        waiting = [member for name, team in self.teams.items() if name not in done for member in team]

        def reporter(member: ModelInfo) -> Callable[[float], None]:
            return lambda share: progress((waiting.index(member) + share) / len(waiting))

        scans = []
        for name, team in self.teams.items():
            if earlier and name in done:
                scans.append(_only(earlier, {clause for member in team for clause in member.clauses}))
                continue
            found = run(team[0], None, reporter(team[0]))
            for member in team[1:]:
                more = run(member, found, reporter(member))
                found = more if member.kind == "adapter" else _joined([found, more])
            scans.append(found)
        sources = {
            clause: name
            for name, team in list(self.teams.items())[1:]
            for member in team
            for clause in member.clauses
        }
        return replace(_joined(scans), sources=tuple(sorted(sources.items())))


def combine_models(members: Iterable[ModelInfo]) -> ActiveModels:
    """The shipped tagger is always among them, and so is the shipped finder if nothing else finds clauses."""
    members = [read_model_info(shipped.TYPE_TAGGER), *members]
    finders = tuple(member for member in members if not member.tags)
    taggers = {member.card.id: member for member in members if member.tags}
    return ActiveModels(finders or (read_model_info(shipped.CLAUSE_MODEL),), tuple(taggers.values()))


def measured_on(card: ModelCard, kind: ClauseType) -> str:
    return kind.measured_on if isinstance(kind, TaughtType) else card.measured_on


def _taught(kind: ClauseType, card: ModelCard) -> TaughtType:
    if kind.examples < ENOUGH_TO_MEASURE:
        kind = replace(kind, examples=0, found={})
    return _as_taught(kind, card.name, card.measured_on, new=True)


def _as_taught(kind: ClauseType, model: str, measured: str, new: bool) -> TaughtType:
    return TaughtType(
        kind.name, kind.description, kind.grain, kind.examples, kind.found, model, measured, new
    )


def _only(scan: Scan, clauses: set[str]) -> Scan:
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
    """Where two models propose one type on the same words, the one that shows sooner takes in the other.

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
