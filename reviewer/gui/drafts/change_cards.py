"""Puts a new draft's changes into words, with those that most need a lawyer first."""

from collections import Counter
from collections.abc import Sequence

from reviewer.app.matters.redraft import AlteredClause, Redraft
from reviewer.gui.common.card_list import PassageCard
from reviewer.gui.common.redline import condensed
from reviewer.gui.common.row_list import ListRow, Tone
from reviewer.matter.drafts.draft_changes import DraftChange
from reviewer.matter.wording import count, excerpt, spelled

_RESPONSES: dict[str | None, tuple[str, Tone]] = {
    "changed": ("Our wording changed", "warning"),
    "dropped": ("Our wording dropped", "warning"),
    "taken": ("Our wording taken", "good"),
}
_UNTRACKED: tuple[str, Tone] = "Not tracked", "bad"
_EXPLAINED = {
    "changed": "They changed our wording like this.",
    "dropped": "They went back from our wording to the earlier words.",
    "taken": "This change of ours stands.",
}
_ORDER = ("changed", "dropped", None, "taken")


def in_listing_order(redraft: Redraft) -> list[DraftChange | AlteredClause]:
    changes = sorted(redraft.changes, key=lambda each: (not each.untracked, _ORDER.index(each.response)))
    return [*changes, *redraft.gone, *redraft.changed]


def overview(redraft: Redraft, verdicts_changed: int) -> str:
    """Returns a sentence each on their changes, our proposals, the verdicts and the decided clauses."""
    theirs = [each for each in redraft.changes if each.untracked or each.response in (None, "changed")]
    responses = Counter(each.response for each in redraft.changes)
    ours = _tally({name: responses[name] for name in ("taken", "changed", "dropped")})
    fates = {
        "unchanged": redraft.unchanged,
        "changed": len(redraft.changed),
        "no longer there": len(redraft.gone),
    }
    sentences = (
        f"New draft, with {count(len(theirs), 'change')}{' of theirs' * bool(ours)}.",
        ours and f"Our proposals: {ours}.",
        f"{count(verdicts_changed, 'verdict')} changed." * bool(verdicts_changed),
        (decided := _tally(fates)) and f"Clauses you had decided: {decided}.",
    )
    return " ".join(filter(None, sentences))


def untracked_warning(changes: Sequence[DraftChange]) -> str:
    number = sum(each.untracked for each in changes)
    return f"{count(number, 'change')} {'was' if number == 1 else 'were'} not tracked." if number else ""


def how_decided(clause: AlteredClause) -> str:
    return "looked at" if clause.was.state == "undecided" else clause.was.state


def card_for(entry: DraftChange | AlteredClause) -> PassageCard:
    """Returns an entry's card, whose heading's `more` says the whole of it in sentences."""
    heading = _change_heading(entry) if isinstance(entry, DraftChange) else _clause_heading(entry)
    return PassageCard(heading, condensed(entry.redline), entry)


def _change_heading(change: DraftChange) -> ListRow:
    kinds = {run.kind for run in change.redline}
    verb = "Deleted" if "inserted" not in kinds else "Changed" if "deleted" in kinds else "Added"
    plain: tuple[str, Tone] = verb, "muted"
    status, tone = _UNTRACKED if change.untracked else _RESPONSES.get(change.response, plain)
    # Wording proposed for a selection is named by its old words, which say less than its place.
    subject = "" if change.subject.startswith("“") else spelled(change.subject)
    title = subject or change.place or verb
    more = (
        change.place and f"{change.place}.",
        _EXPLAINED.get(change.response or "", ""),
        "No tracked change in their file shows this." * change.untracked,
        f"Tracked by {', '.join(change.authors)}." * bool(change.authors),
    )
    return ListRow(title, status, strong=True, trailing_tone=tone, more=tuple(filter(None, more)))


def _clause_heading(clause: AlteredClause) -> ListRow:
    gone, was = clause.start == clause.end, clause.was
    note = f", with the note “{excerpt(was.note, 200)}”" if was.note else ""
    fate = "is no longer there" if gone else "is to be decided again"
    more = (
        f"{', '.join(filter(None, (spelled(was.clause), clause.place)))} {fate}.",
        f"It was {how_decided(clause)}{note}.",
    )
    status = f"Was {how_decided(clause)}, {'gone' if gone else 'reopened'}"
    return ListRow(spelled(was.clause), status, strong=True, more=more)


def _tally(numbers: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in numbers.items() if number)
