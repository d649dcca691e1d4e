"""How a newly taught model did, in the words and tables that the wizard shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from reviewer.app.teach.examples_from_decisions import MatterExamples
from reviewer.cascade.card import ENOUGH_TO_MEASURE, ClauseType, ModelCard, Recall
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.matter.wording import count, excerpt, spelled
from reviewer.training.data.rows import NO_LABEL
from reviewer.training.labeller.report import LabelReport

if TYPE_CHECKING:
    from reviewer.training.finder.ranks import MarkRank

_CONFUSIONS = 12
_QUOTE = 400
_NO_FIGURE = "–"


@dataclass(frozen=True)
class ResultSummary:
    lines: tuple[str, ...]
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    confusions: tuple[tuple[str, tuple[str, ...]], ...] = ()  # What went wrong, and texts. Never saved.
    simple_won: bool = False

    @property
    def as_lines(self) -> tuple[str, ...]:
        rows = (
            f"{row[0]}: "
            + ", ".join(f"{h.lower()} {x}" for h, x in zip(self.header[1:], row[1:], strict=True))
            for row in self.rows
        )
        return (*self.lines, *rows)


def of_labeller(report: LabelReport) -> ResultSummary:
    def percent(share: float | None) -> str:
        return _NO_FIGURE if share is None else f"{share:.0%}"

    return ResultSummary(
        tuple(report.summary),
        ("Label", "Tested", "Found", "Right when given"),
        tuple(
            (x.label, f"{x.examples:,}", percent(x.recall), percent(x.precision)) for x in report.per_label
        ),
        tuple(
            (f"“{x.expected}” taken for “{x.given}” ({x.count})", tuple(excerpt(t, _QUOTE) for t in x.texts))
            for x in report.confusions
        ),
        report.keywords_won,
    )


def of_tagger(report: LabelReport) -> ResultSummary:
    def mistake(due: str, given: str) -> str:
        if NO_LABEL in (due, given):
            return f"“{given}” wrongly given" if due == NO_LABEL else f"“{due}” missed"
        return f"“{due}” taken for “{given}”"

    outcome = of_labeller(report)
    confusions = tuple((f"{mistake(x.expected, x.given)} ({x.count})", x.texts) for x in report.confusions)
    return replace(outcome, header=("Tag", *outcome.header[1:]), confusions=confusions)


def of_finder(
    card: ModelCard,
    marks: MatterExamples,
    placings: "Sequence[MarkRank]",
    by_keywords: "Sequence[MarkRank] | None",
    by_replaced: "Sequence[MarkRank] | None" = None,
) -> ResultSummary:
    """Summarises a finder's test. The placings are of the same clauses, and index `marks.contracts`."""
    lines = ["It cannot be tested yet: that takes accepted clauses of a type in at least two contracts."]
    if placings:
        contracts = count(len({each.document for each in placings}), "contract")
        lines = [
            f"It was tested on {count(len(placings), 'clause')} in {contracts}, each contract kept out of "
            f"its teaching. It put {_placed(placings)} of them among its first three suggestions there."
        ]
        if by_keywords:
            lines.append(f"A simple keyword model put {_placed(by_keywords)} there.")
        if by_replaced:
            lines.append(
                f"The model that it would replace put {_placed(by_replaced)} there, though it may have been "
                "taught on some of them."
            )
    if not all(marks.contracts[each.document].finished for each in placings):
        lines.append(
            "Clauses that you accepted from suggestions are the easy ones, so expect less on others."
        )
    simple_won = bool(by_keywords) and _hits(by_keywords or ()) > _hits(placings)
    if simple_won:
        lines.append("The keyword model did better. Consider using it.")
    if any(kind.examples < ENOUGH_TO_MEASURE for kind in card.types):
        lines.append(
            f"There are too few examples to measure recall{' for some types' * (len(card.types) > 1)}, so "
            f"the slider will show no figure. That takes {ENOUGH_TO_MEASURE} clauses in contracts that you "
            "have reviewed to the end."
        )

    def row(kind: ClauseType) -> tuple[str, ...]:
        own = [each for each in placings if each.clause == kind.name]
        recall = kind.recall(DEFAULT_RECALL) if kind.examples >= ENOUGH_TO_MEASURE else None
        tested = f"{_hits(own)} of {len(own)}" if own else _NO_FIGURE
        return (
            spelled(kind.name),
            *marks.tally(kind.name),
            tested,
            _likely(recall) if recall else "not measured",
        )

    def quote(each: "MarkRank", span: tuple[int, int]) -> str:
        return excerpt(marks.contracts[each.document].document.text[slice(*span)], _QUOTE)

    missed = sorted((each for each in placings if not each.near_the_top), key=lambda each: -each.behind)
    confusions = tuple(
        (
            f"{spelled(x.clause)} came after {x.behind} other passages in {marks.contracts[x.document].name}",
            (f"Marked: {quote(x, x.span)}", f"It put first: {quote(x, x.rival)}"),
        )
        for x in missed[:_CONFUSIONS]
    )
    header = ("Type", "Accepted", "Rejected", "In first three", f"Found at {DEFAULT_RECALL}% recall")
    return ResultSummary(tuple(lines), header, tuple(map(row, card.types)), confusions, simple_won)


def of_adapter(
    card: ModelCard, marks: MatterExamples, trial: "dict[str, tuple[int, int, int, int]]"
) -> ResultSummary:
    """Summarises an adapter's test. `trial` counts accepted passages raised and lowered, then rejected."""
    raised, buried, revived, lowered = map(sum, zip(*trial.values(), strict=True))
    said = [each for kind in card.types for each in marks.of(kind.name)]
    lines = (
        "Wording like what you accepted will always be highlighted. Wording all but the same as what you "
        "rejected will show only at the top of the slider. Everything else is found as before.",
        "It was tested on each contract with that contract kept out of its teaching. Of the "
        f"{count(sum(len(x.accepted) for x in said), 'passage')} that you accepted, it would have raised "
        f"{raised:,} and wrongly lowered {buried:,}. Of the {sum(len(x.rejected) for x in said):,} that you "
        f"rejected, it would have lowered {lowered:,} and wrongly raised {revived:,}.",
    )
    rows = tuple(
        (spelled(name), *marks.tally(name), str(counts[0] + counts[3]), str(counts[1] + counts[2]))
        for name, counts in trial.items()
    )
    return ResultSummary(lines, ("Type", "Accepted", "Rejected", "Moved rightly", "Moved wrongly"), rows)


def _hits(placings: "Sequence[MarkRank]") -> int:
    return sum(each.near_the_top for each in placings)


def _placed(placings: "Sequence[MarkRank]") -> str:
    tried = ClauseType("", "", "sentences", len(placings), {"0": _hits(placings)}).recall(0)
    return _likely(tried) if tried else _NO_FIGURE


def _likely(share: Recall) -> str:
    return f"{share.found:.0%} (likely {share.low:.0%} to {share.high:.0%})"
