"""How a newly taught model did, in the words and tables that the wizard shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reviewer.app.teach.examples_from_decisions import MatterExamples
from reviewer.cascade.card import ENOUGH_TO_MEASURE, ClauseType, ModelCard
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.matter.wording import count, excerpt, spelled
from reviewer.training.data.rows import NO_LABEL
from reviewer.training.labeller.report import LabelReport, LabelResult

if TYPE_CHECKING:
    from reviewer.training.finder.ranks import MarkRank

_CONFUSIONS = 12
_QUOTE = 400
_NO_FIGURE = "–"
_SMALL_TEST = 30


@dataclass(frozen=True)
class ResultSummary:
    lines: tuple[str, ...]  # The first is the result in one sentence.
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    confusions: tuple[tuple[str, tuple[str, ...]], ...] = ()  # What went wrong, and texts. Never saved.
    simple_won: bool = False  # The simpler model that it was tested against is the better choice.

    @property
    def as_lines(self) -> tuple[str, ...]:
        rows = (
            f"{row[0]}: "
            + ", ".join(
                f"{h.lower()} {x}" for h, x in zip(self.header[1:], row[1:], strict=True) if x != _NO_FIGURE
            )
            for row in self.rows
        )
        return (*self.lines, *rows)


def of_labeller(report: LabelReport) -> ResultSummary:
    tested = count(report.tested, "example")
    if report.task == "several":
        result = f"{_found_and_wrong(report, 'label')} in {tested}."
    else:
        right = sum(map(_times_found, report.per_label))
        if report.task == "choice":
            right = round(report.scores["model"].value * report.tested)
        result = f"It was right for {_of(right, report.tested)} examples{_percent(right, report.tested)}."
    method = f"The test used {report.tested:,} of your {report.examples:,} examples, before it had seen them."
    return ResultSummary(
        (result, method, *_cautions(report, "examples")),
        ("Label", "Found", "Given wrongly"),
        tuple(_label_row(each, "label") for each in report.per_label),
        tuple(
            (_mistake(x.expected, x.given, x.count), tuple(excerpt(text, _QUOTE) for text in x.texts))
            for x in report.confusions
        ),
        report.keywords_won,
    )


def of_tagger(report: LabelReport) -> ResultSummary:
    lines = (
        f"{_found_and_wrong(report, 'tag')} in {count(report.tested, 'document')}.",
        "For each test, the document was kept out of its teaching.",
        *["A simpler model, which goes by words alone, did better."] * report.keywords_won,
        *_cautions(report, "documents"),
    )
    return ResultSummary(
        lines,
        ("Tag", "Found", "Given wrongly"),
        tuple(_label_row(each, "tag") for each in report.per_label),
        tuple((_mistake(x.expected, x.given, x.count), x.texts) for x in report.confusions),
        report.keywords_won,
    )


def of_finder(
    card: ModelCard,
    marks: MatterExamples,
    placings: "Sequence[MarkRank]",
    by_keywords: "Sequence[MarkRank] | None",
    by_replaced: "Sequence[MarkRank] | None" = None,
) -> ResultSummary:
    """Summarises a finder's test. The placings are of the same clauses, and index `marks.contracts`."""
    lines = ["It cannot be tested until you have accepted the clause in two contracts."]
    simple_won = bool(by_keywords) and _hits(by_keywords or ()) > _hits(placings)
    if placings:
        lines = [
            f"It found the clause in {_hits(placings):,} of {count(len(placings), 'test')}.",
            "Each test was a clause that you accepted, in a contract that was kept out of its teaching. "
            "“Found” means that it was among the first three suggestions there.",
        ]
        if by_keywords and simple_won:
            lines.append(f"A simpler model, which goes by words alone, did better: {_placed(by_keywords)}.")
        if by_replaced:
            lines.append(
                f"The model that it would replace found {_placed(by_replaced)}, but may have been taught "
                "some of those."
            )
    if not all(marks.contracts[each.document].finished for each in placings):
        lines.append("Clauses that you accepted from suggestions are the easy ones. It may miss others.")
    measured = [kind.examples >= ENOUGH_TO_MEASURE for kind in card.types]
    if not all(measured):
        lines.append(
            f"Do not rely on it to show that a clause is absent. Measuring what it misses takes "
            f"{ENOUGH_TO_MEASURE} clauses{' of a type' * (len(card.types) > 1)} in contracts that you have "
            "reviewed to the end."
        )

    def row(kind: ClauseType) -> tuple[str, ...]:
        own = [each for each in placings if each.clause == kind.name]
        cells = spelled(kind.name), *marks.tally(kind.name), _placed(own) if own else _NO_FIGURE
        if kind.examples >= ENOUGH_TO_MEASURE:
            return *cells, _of(kind.found[str(DEFAULT_RECALL)], kind.examples)
        return *cells, *["not measured"] * any(measured)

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
    at_default = [f"Shown with the slider at {DEFAULT_RECALL}"] * any(measured)
    header = ("Type", "Accepted", "Rejected", "Found", *at_default)
    return ResultSummary(tuple(lines), header, tuple(map(row, card.types)), confusions, simple_won)


def of_adapter(
    card: ModelCard, marks: MatterExamples, trial: "dict[str, tuple[int, int, int, int]]"
) -> ResultSummary:
    """Summarises an adapter's test. `trial` counts accepted passages raised and lowered, then rejected."""
    raised, buried, revived, lowered = map(sum, zip(*trial.values(), strict=True))
    said = [each for kind in card.types for each in marks.of(kind.name)]
    accepted, rejected = sum(len(x.accepted) for x in said), sum(len(x.rejected) for x in said)
    agreed, known = raised + lowered, raised + lowered + buried + revived
    result = f"It knew the wording of {known or 'none'} of your {count(accepted + rejected, 'decision')}"
    lines = (
        f"{result}, and agreed with you on {agreed}." if known else f"{result}, so it may change little.",
        "For each test, the contract was kept out of its teaching. Wording that it does not know is found "
        "just as before.",
        "Once it is in use, wording like what you accepted is always listed. Wording all but the same as "
        "what you rejected shows only at the top of the slider.",
    )
    rows = tuple(
        (spelled(name), *marks.tally(name), str(counts[0] + counts[3]), str(counts[1] + counts[2]))
        for name, counts in trial.items()
    )
    return ResultSummary(lines, ("Type", "Accepted", "Rejected", "Agreed", "Disagreed"), rows)


def _hits(placings: "Sequence[MarkRank]") -> int:
    return sum(each.near_the_top for each in placings)


def _placed(placings: "Sequence[MarkRank]") -> str:
    return _of(_hits(placings), len(placings))


def _of(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,}"


def _percent(part: int, whole: int) -> str:
    """Returns the share in brackets, if the test is large enough for a percentage to mean something."""
    return f" ({100 * part // whole}%)" if whole >= _SMALL_TEST else ""


def _times_found(result: LabelResult) -> int:
    return round((result.recall or 0) * result.examples)


def _times_wrong(result: LabelResult) -> int | None:
    """Returns how often the label was given where it did not belong. Older reports do not say."""
    return None if result.given is None else result.given - _times_found(result)


def _label_row(result: LabelResult, noun: str) -> tuple[str, str, str]:
    wrong = _times_wrong(result)
    found = _of(_times_found(result), result.examples) if result.examples else _NO_FIGURE
    name = f"(no {noun})" if result.label == NO_LABEL else result.label
    return name, found, _NO_FIGURE if wrong is None else f"{wrong:,}"


def _found_and_wrong(report: LabelReport, noun: str) -> str:
    results = [each for each in report.per_label if each.label != NO_LABEL]
    due, wrong = sum(each.examples for each in results), [_times_wrong(each) for each in results]
    found = f"It found {sum(map(_times_found, results)):,} of {count(due, noun)}"
    return found if None in wrong else f"{found}, and gave {sum(filter(None, wrong)) or 'none'} wrongly,"


def _mistake(due: str, given: str, times: int) -> str:
    words = f"“{due}” taken for “{given}”"
    if NO_LABEL in (due, given):
        words = f"“{given}” wrongly given" if due == NO_LABEL else f"“{due}” missed"
    return f"{words} ({count(times, 'time')})"


def _cautions(report: LabelReport, things: str) -> list[str]:
    """Returns how it compares with the model that it would replace, and a warning if the test was small."""
    lines = []
    if report.compared:
        new, old = (report.scores[name].value for name in ("beside_replaced", "replaced"))
        verdict = "as well as" if new == old else "better than" if new > old else "worse than"
        lines.append(
            f"It did {verdict} the model that it would replace, on the {report.compared:,} {things} that "
            "neither had seen."
        )
    elif report.compared == 0:
        lines.append(f"The model that it would replace had seen all those {things}, so cannot be compared.")
    if report.tested < _SMALL_TEST:
        lines.append(f"That is too small a test to rely on: add more {things}.")
    return lines
