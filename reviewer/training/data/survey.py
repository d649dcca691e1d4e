"""Cleans examples, and says what is in them before any time is spent."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from reviewer.training.data.rows import NO_LABEL, TAG, LabelledText, Task, folded, tidy

FEW = 5  # A label with fewer examples is seldom learned.
FEWEST_ROWS = 6
MOST_LABELS = 1000
_LONGEST_LABEL = 200
_SHOWN = 5


@dataclass(frozen=True)
class Survey:
    rows: tuple[
        LabelledText, ...
    ]  # What is taught: one spelling for each label, and no blanks or duplicates.
    task: Task
    counts: dict[str, int]  # Commonest first. Empty for multiple choice.
    unlabelled: int  # Rows that teach that no label fits.
    duplicates: tuple[LabelledText, ...]  # Left out.
    conflicts: tuple[tuple[LabelledText, ...], ...]  # One text labelled in different ways. All are kept.
    skipped: tuple[LabelledText, ...]  # Left out, since they lack a text or a label.
    respelt: dict[str, str]

    @property
    def scarce(self) -> tuple[str, ...]:
        return tuple(label for label, count in self.counts.items() if count < FEW)

    @property
    def notes(self) -> list[str]:
        blank = [row.place for row in self.skipped if row.labels is None]
        found = (
            ("Left out, as the label is empty (write “none” where no label fits)", blank),
            ("Left out, as the text is empty", [row.place for row in self.skipped if row.labels is not None]),
            ("Left out, as repeats of earlier examples", [row.place for row in self.duplicates]),
            (
                "The same text with different labels",
                [" and ".join(r.place for r in c[:2]) for c in self.conflicts],
            ),
            ("Read as one label", [f"“{odd}” and “{usual}”" for odd, usual in self.respelt.items()]),
            (f"Too few examples to learn well (under {FEW})", list(self.scarce)),
        )
        return [f"{what}: {_some(items)}." for what, items in found if items]

    @property
    def obstacle(self) -> str | None:
        """Returns why no model can be trained on these examples, or None."""
        if not self.rows:
            return "No example has both a text and a label. A table needs columns called “text” and “label”."
        if self.task == "choice":
            if lacking := [row.place for row in self.rows if len(row.choices) < 2 or not row.labels]:
                return f"These need at least two choices and an answer, as the others have: {_some(lacking)}."
        elif len({frozenset(row.labels or ()) for row in self.rows}) < 2:
            return "All the examples have the same label. Add some with another label, or with “none”."
        elif len(self.counts) > MOST_LABELS or max(map(len, self.counts)) > _LONGEST_LABEL:
            return (
                f"The limit is {MOST_LABELS:,} labels of {_LONGEST_LABEL} characters. "
                "Check that the right column holds the labels."
            )
        elif max(self.counts.values()) < 2:
            return "No label has more than one example. Check that the right column holds the labels."
        if len(self.rows) < FEWEST_ROWS:
            return f"At least {FEWEST_ROWS} different examples are needed, and there are {len(self.rows)}."
        return None


def survey(rows: Sequence[LabelledText]) -> Survey:
    spellings = Counter(tidy(label) for row in rows if not row.choices for label in row.labels or ())
    usual: dict[str, str] = {}
    for spelling, _ in spellings.most_common():
        usual.setdefault(folded(spelling), spelling)
    alike: dict[str, dict[frozenset[str], LabelledText]] = defaultdict(dict)
    kept: list[LabelledText] = []
    duplicates: list[LabelledText] = []
    skipped: list[LabelledText] = []
    for row in rows:
        if row.labels is None or not tidy(row.text):
            skipped.append(row)
            continue
        labels = row.labels if row.choices else tuple(dict.fromkeys(usual[folded(x)] for x in row.labels))
        row = replace(row, text=tidy(row.text), labels=labels)
        first = alike[row.fingerprint].setdefault(frozenset(labels), row)
        (kept if first is row else duplicates).append(row)
    task: Task = "one" if all(len(row.labels or ()) == 1 for row in kept) else "several"
    return Survey(
        tuple(kept),
        "choice" if any(row.choices for row in kept) else task,
        dict(Counter(label for row in kept if not row.choices for label in row.labels or ()).most_common()),
        sum(not row.labels for row in kept),
        tuple(duplicates),
        tuple(tuple(ways.values()) for ways in alike.values() if len(ways) > 1),
        tuple(skipped),
        {odd: usual[folded(odd)] for odd in spellings if odd != usual[folded(odd)]},
    )


def preview(row: LabelledText) -> str:
    """Returns the row as the model will be trained on it."""
    return tidy(row.text) + "".join(f" {TAG} {tidy(label)}" for label in row.labels or (NO_LABEL,))


def _some(items: list[str]) -> str:
    more = f"; and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else ""
    return "; ".join(items[:_SHOWN]) + more
