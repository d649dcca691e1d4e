"""Merges another copy's revisions with ours, and settles disagreements. Nothing here touches the disk."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from reviewer.matter.answering.answer_records import rests_on_any
from reviewer.matter.conclusions import (
    CHECKED,
    LAPSED_REVIEW,
    REVIEWED,
    Conclusion,
    Conclusions,
    is_signed_off,
)
from reviewer.matter.decisions import Decision, fingerprint
from reviewer.matter.records import from_json, to_json
from reviewer.matter.storage.history import HistoryEntry, signature
from reviewer.matter.team import items
from reviewer.matter.team.items import ASPECTS, CONCLUSION, DISPUTED, NEVER_DISPUTED, NOTE, SIGN_OFFS, WORDS
from reviewer.matter.team.revisions import BLANK, Revision, Revisions, contenders, digest_of, heads, revise
from reviewer.matter.team.revisions import union as union_of

_ALL = tuple[Revision, ...]
_KEPT = ("accepted", "flagged")


@dataclass
class Work:
    """All that has been said of one contract, or of the matter's setup, by item."""

    revisions: dict[str, Revisions] = field(default_factory=dict)
    shown: dict[str, str] = field(default_factory=dict)  # The meaning of what the matter now holds.

    def rivals(self, item: str) -> list[Revision]:
        """Returns one revision for each side of a disagreement, or [] if there is none."""
        revisions, shown = self.revisions[item], self.shown.get(item, BLANK)
        if len(revisions) < 2 or item in NEVER_DISPUTED:
            return []
        standing = contenders(revisions) + [each for each in heads(revisions) if each.meaning == shown]
        sides = {each.meaning: each for each in standing}
        return sorted(sides.values(), key=lambda each: (each.when, each.id)) if len(sides) > 1 else []


def work_in(history: Iterable[HistoryEntry]) -> Work:
    """Returns the revisions that a history amounts to, so that no edit has to record any."""
    work = Work()
    for entry in history:
        changes = list(items.changes_in(entry))
        was = {each.item: work.shown.get(each.item, BLANK) for each in changes}
        work.shown.update((each.item, each.meaning) for each in changes)
        for item, _, after in entry.revisions:
            work.revisions[item] = unpacked(after)
        for item, *said in () if entry.revisions else changes:
            old = work.revisions.get(item, {})
            # Editing one side of a disagreement leaves the other side standing. Of notes, both were in view.
            in_view = len(old) < 2 or item in NEVER_DISPUTED or items.split(item)[0] == NOTE
            unseen = [] if in_view else [each for each in contenders(old) if each.meaning != was[item]]
            vouches_for = _digest(work.shown) if items.split(item)[1] in SIGN_OFFS else ""
            meaning, who, when, value = said
            replaced = [each for each in heads(old) if each not in unseen]
            work.revisions[item] = revise(old, replaced, meaning, who, when, value, vouches_for)
        for old_words, now in entry.changes:
            if old_words and now and old_words.proposed.quote != now.proposed.quote:
                _follow_words(work, now)
    return work


def _follow_words(work: Work, decision: Decision) -> None:
    """Drops the words that a better reader has replaced, which may have turned out to be redacted."""
    for aspect in ASPECTS:
        if revisions := work.revisions.get(item := f"{aspect}/{decision.key}"):
            work.revisions[item] = {
                name: replace(each, value=items.on_words_of(decision, aspect, each.value))
                for name, each in revisions.items()
            }


def packed(revisions: Revisions) -> Any:
    return to_json(tuple(revisions.values()), _ALL)


def unpacked(stored: Any) -> Revisions:
    return {each.id: each for each in from_json(_ALL, stored)}


def news_in(theirs: Mapping[str, Revisions], ours: Work) -> dict[str, Revisions]:
    """Returns the joined revisions of each item in which they have some that we lack."""
    return {
        item: union_of(known, each)
        for item, each in theirs.items()
        if not each.keys() <= (known := ours.revisions.get(item, {})).keys()
    }


def settled(work: Work, choices: Mapping[str, Revision]) -> dict[str, Revisions]:
    """Returns the revisions that settle items as chosen. A choice keeps its maker's name and time."""
    return {
        item: revise(work.revisions[item], heads(work.revisions[item]), x.meaning, x.who, x.when, x.value)
        for item, x in choices.items()
    }


def withdrawn_answers(
    work: Work, entry: HistoryEntry, decisions: Mapping[str, Decision]
) -> dict[str, Revisions]:
    """Returns the revisions that take back confirmed answers whose passages an entry no longer keeps."""
    after = {**decisions, **entry.outcome}
    kept = {key: each.mark for key, each in after.items() if each and each.state in _KEPT}
    dropped = [old.mark for old, _ in entry.changes if old and old.state in _KEPT and old.key not in kept]
    news = {}
    for item, revisions in work.revisions.items():
        aspect, topic = items.split(item)
        confirmations = [
            each
            for each in (heads(revisions) if aspect == CONCLUSION else ())
            if each.value is not None and rests_on_any(topic, each.value, dropped)
            if not rests_on_any(topic, each.value, kept.values())
        ]
        if confirmations:
            news[item] = revise(revisions, confirmations, BLANK, entry.who, entry.when, None)
    return news


def entry_for_revisions(
    label: str,
    work: Work,
    news: Mapping[str, Revisions],
    decisions: Mapping[str, Decision],
    conclusions: Conclusions,
    text: str = "",
) -> HistoryEntry:
    """Returns the history entry that brings `news` into a contract, or into the setup."""
    after = Work(work.revisions | dict(news), dict(work.shown))
    keys = {name for aspect, name in map(items.split, news) if aspect != CONCLUSION}
    touched = {*news, *(f"{aspect}/{key}" for key in keys for aspect in ASPECTS)}
    shown = {x: items.shown_of(x, contenders(after.revisions[x])) for x in touched if after.revisions.get(x)}
    after.shown.update((item, each.meaning) for item, each in shown.items())

    changes, now = [], fingerprint(text)
    for key in sorted(keys):
        aspects = {each: shown[f"{each}/{key}"] for each in ASPECTS if f"{each}/{key}" in shown}
        new = items.compose(aspects, decisions.get(key), text, now)
        if new != decisions.get(key):
            changes.append((decisions.get(key), new))
    said = {items.split(x)[1]: _conclusion(shown[x]) for x in shown if items.split(x)[0] == CONCLUSION}
    if _digest(after.shown) != _digest(work.shown) or said.keys() & {*SIGN_OFFS, LAPSED_REVIEW}:
        said |= _sign_offs(after)
    said[DISPUTED] = Conclusion(True, "", "") if any(map(after.rivals, after.revisions)) else None
    return HistoryEntry(
        label,
        *signature(),
        tuple(changes),
        tuple((x, conclusions.get(x), said[x]) for x in sorted(said) if said[x] != conclusions.get(x)),
        revisions=tuple((x, packed(work.revisions.get(x, {})), packed(news[x])) for x in sorted(news)),
    )


def entry_for_sending(
    label: str, revisions: Mapping[str, Revisions], decisions: Collection[Decision], conclusions: Conclusions
) -> HistoryEntry:
    """Returns one entry that holds the work as it stands, and can be the first of another copy's history."""
    return HistoryEntry(
        label,
        *signature(),
        tuple((None, each) for each in decisions),
        tuple((topic, None, each) for topic, each in conclusions.items()),
        revisions=tuple((item, [], packed(each)) for item, each in revisions.items() if each),
    )


def _sign_offs(work: Work) -> dict[str, Conclusion | None]:
    """Returns the marks that stand: those made on exactly the work that there now is."""

    def marks(topic: str) -> list[Revision]:
        return [x for x in contenders(work.revisions.get(f"{CONCLUSION}/{topic}", {})) if x.value is not None]

    def standing(topic: str) -> Conclusion | None:
        return next((_conclusion(x) for x in reversed(marks(topic)) if x.vouches_for == now), None)

    now = _digest(work.shown)
    if reviewed := standing(REVIEWED):
        return {REVIEWED: reviewed, CHECKED: standing(CHECKED), LAPSED_REVIEW: None}
    outdated = [
        Conclusion(asdict(Conclusion(x.value, x.who, x.when)), x.who, x.when) for x in marks(REVIEWED)
    ]
    lapsed = [*map(_conclusion, marks(LAPSED_REVIEW)), *outdated]
    return {REVIEWED: None, CHECKED: None, LAPSED_REVIEW: lapsed[-1] if lapsed else None}


def _digest(shown: Mapping[str, str]) -> str:
    """Returns a digest of what a sign-off vouches for. A better reader can respell a passage's words."""
    vouched = {
        item: meaning
        for item, meaning in shown.items()
        for aspect, name in [items.split(item)]
        if meaning != BLANK and aspect != WORDS and name not in (REVIEWED, LAPSED_REVIEW)
        if aspect != CONCLUSION or is_signed_off(name)
    }
    return digest_of(vouched)


def _conclusion(revision: Revision) -> Conclusion | None:
    return None if revision.value is None else Conclusion(revision.value, revision.who, revision.when)
