"""How a tagger did on documents that it had not seen. Reading this loads none of the model."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from reviewer.training.data.rows import NO_LABEL, LabelledText, folded
from reviewer.training.labeller.report import Confusion, LabelReport, read_report

_CONFUSIONS, _NAMED = 10, 3


class TagReport(LabelReport):
    @property
    def keywords_won(self) -> bool:
        """Returns whether the keyword model scored higher. It is no quicker, so a tie is not enough."""
        return "keywords" in self.scores and self.scores["keywords"].value > self.scores["model"].value

    @property
    def summary(self) -> list[str]:
        scores = self.scores
        lines = [
            f"Each of the {self.tested:,} documents was tagged by a model that had not been taught it. "
            f"Counting both missed and wrong tags, it scored {scores['model']}."
        ]
        if "keywords" in scores:
            advice = " Consider using it." * self.keywords_won
            lines.append(f"A simple keyword model scored {scores['keywords']}.{advice}")
        return lines + self._closing("documents", "documents")


def read_tag_report(folder: Path) -> TagReport:
    return TagReport(**vars(read_report(folder)))


def mistakes(rows: Sequence[LabelledText], given: Sequence[tuple[str, ...]]) -> tuple[Confusion, ...]:
    """Lists errors tag by tag, naming each document by its place and not by its text."""
    places = defaultdict(list)
    for row, tags in zip(rows, given, strict=True):
        due = row.labels or ()
        missed = [tag for tag in due if folded(tag) not in map(folded, tags)]
        extra = [tag for tag in tags if folded(tag) not in map(folded, due)]
        pairs = [*((tag, NO_LABEL) for tag in missed), *((NO_LABEL, tag) for tag in extra)]
        swapped = len(due) == len(tags) == len(missed) == 1
        for pair in [(*missed, *extra)] if swapped else pairs:
            places[pair].append(row.place)
    commonest = sorted(places.items(), key=lambda item: -len(item[1]))[:_CONFUSIONS]
    return tuple(Confusion(due, said, len(found), tuple(found[:_NAMED])) for (due, said), found in commonest)
