"""One type of clause across the matter, grouped by wording and measured against a standard."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from reviewer.matter.drafts.text_diff import likeness, traits, wording_of
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.storage.highlights_by_type import ComparedPassage

Order = Literal["outliers", "closest", "commonest"]

_LIKELY = 80  # The level up to which a wording may be the standard. Boilerplate is a common false alarm.
_LIKELY_SCORE = 0.5


@dataclass(frozen=True, slots=True)
class Use:
    file: FileEntry
    instance: ComparedPassage


@dataclass(frozen=True, slots=True)
class Wording:
    id: str
    words: str
    uses: tuple[Use, ...]  # None at all, for a standard that the lawyer typed.
    likeness: float = 1  # To the standard.

    @property
    def contracts(self) -> int:
        return len({use.file.id for use in self.uses})

    @property
    def undecided(self) -> tuple[Use, ...]:
        return tuple(use for use in self.uses if use.instance.state == "undecided")

    @property
    def likely(self) -> bool:
        """Whether a lawyer has accepted or flagged it somewhere, or the model thinks it likelier than not."""
        return any(
            use.instance.state != "undecided" or (use.instance.score or 0) >= _LIKELY_SCORE
            for use in self.uses
        )


@dataclass(frozen=True)
class Standard:
    """The lawyer's choice: their own words, or where a contract's are, since settings are not encrypted."""

    words: str = ""
    document: str = ""
    start: int = 0


@dataclass(frozen=True)
class Comparison:
    clause: str
    standard: Wording | None  # None when there is nothing to compare.
    chosen: bool  # The standard is the lawyer's choice.
    others: tuple[Wording, ...]
    clauses: int
    contracts: int  # That have the clause.
    lacking: tuple[FileEntry, ...]  # Scanned in full, with nothing left to list.
    unchecked: tuple[FileEntry, ...]  # They may hold such clauses that are not listed.

    def in_order(self, order: Order) -> list[Wording]:
        """Returns the standard, then the accepted and likely wordings in this order, then the rest in it."""
        keys: dict[Order, Callable[[Wording], tuple[float, float]]] = {
            "outliers": lambda each: (each.likeness, len(each.uses)),
            "closest": lambda each: (-each.likeness, -len(each.uses)),
            "commonest": lambda each: (-len(each.uses), -each.likeness),
        }
        others = sorted(self.others, key=lambda each: (not each.likely, keys[order](each)))
        return [self.standard, *others] if self.standard else []


def compare(
    clause: str,
    contracts: Iterable[tuple[FileEntry, Sequence[ComparedPassage]]],
    model: str,
    setting: int,
    confirmed_only: bool,
    chosen: Standard | None,
    standing: str = "",
) -> Comparison:
    """Groups a clause type by wording. `standing` is the id of the standard so far, which wins a tie."""
    grouped: defaultdict[str, list[Use]] = defaultdict(list)
    lacking, unchecked, having = [], [], 0
    wanted = chosen.words if chosen else ""
    for file, instances in contracts:
        listed = _listed(instances, setting, confirmed_only)
        for instance in listed:
            grouped[wording_of(instance.words)].append(Use(file, instance))
        if chosen and chosen.document == file.document:
            wanted = next((each.words for each in instances if each.start == chosen.start), wanted)
        having += bool(listed)
        if file.caveat or file.model != model:
            unchecked.append(file)
        elif not listed:
            lacking.append(file)
    words = {key: uses[0].instance.words for key, uses in grouped.items()}
    features = {key: traits(text) for key, text in words.items()}
    text = wanted or (words[_commonest(grouped, features, standing)] if grouped else "")
    standard = Wording(wording_of(text), text, tuple(grouped.get(wording_of(text), ())))
    measure = traits(text)
    others = tuple(
        Wording(key, words[key], tuple(uses), likeness(measure, features[key]))
        for key, uses in grouped.items()
        if key != standard.id
    )
    total = sum(map(len, grouped.values()))
    return Comparison(
        clause,
        standard if text else None,
        bool(wanted),
        others,
        total,
        having,
        tuple(lacking),
        tuple(unchecked),
    )


def _listed(
    instances: Sequence[ComparedPassage], setting: int, confirmed_only: bool
) -> list[ComparedPassage]:
    states = ("accepted", "flagged") if confirmed_only else ("accepted", "flagged", "undecided")
    shown = [each for each in instances if each.level <= setting and each.state in states]

    def repeats(heading: ComparedPassage) -> bool:
        # A section listed only for its heading adds nothing to the clauses found in it.
        return any(
            each.origin != "heading" and each.start < heading.end and heading.start < each.end
            for each in shown
        )

    return [each for each in shown if not (_by_heading_alone(each) and repeats(each))]


def _by_heading_alone(instance: ComparedPassage) -> bool:
    return (instance.origin, instance.state) == ("heading", "undecided")


def _commonest(grouped: dict[str, list[Use]], features: dict[str, frozenset[object]], standing: str) -> str:
    """Returns the commonest wording's id. In a tie, an accepted one, then the one most like the rest."""
    likely = {
        key: uses
        for key, uses in grouped.items()
        if any(use.instance.level <= _LIKELY and not _by_heading_alone(use.instance) for use in uses)
    }
    spread = {key: len({use.file.id for use in uses}) for key, uses in (likely or grouped).items()}
    most = max(spread.values())
    tied = [key for key, contracts in spread.items() if contracts == most]
    if standing in tied or len(tied) == 1:
        return standing if standing in tied else tied[0]
    counts: Counter[object] = Counter()
    for each in features.values():
        counts.update(each)
    usual = counts.total() / len(features)

    def merit(key: str) -> tuple[bool, float]:
        accepted = any(use.instance.state == "accepted" for use in grouped[key])
        return accepted, sum(map(counts.__getitem__, features[key])) / (len(features[key]) + usual + 1)

    return max(tied, key=merit)
