"""The things a lawyer can do to a document's highlights. Nothing here touches the disk."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from reviewer.answers.playbook import Playbook
from reviewer.answers.proposal import paragraphs_around
from reviewer.errors import UserError
from reviewer.matter.conclusions import (
    CHECKED,
    LAPSED_REVIEW,
    REVIEWED,
    STORED_PLAYBOOK,
    absence_of,
    reading_of,
)
from reviewer.matter.decisions import Decision, Mark, Risk, State, fingerprint, mark_in
from reviewer.matter.drafts.alignment import sentences_of
from reviewer.matter.storage.document_store import ReviewedDocument, unread_pages
from reviewer.matter.tags import TOPIC, said_of_tags

VERBS = {"accepted": "Accept", "rejected": "Reject", "flagged": "Flag", "undecided": "Reopen"}


@dataclass(frozen=True)
class Edit:
    label: str  # Follows "Undo".
    decisions: dict[str, Decision | None]  # By key. None takes a decision away.
    conclusions: dict[str, Any] = field(
        default_factory=dict
    )  # Likewise, by topic. A Conclusion stays signed.


def decide(reviewed: ReviewedDocument, keys: Sequence[str], state: State) -> Edit:
    decisions = [replace(decision_on(reviewed, key), state=state, deliberate=True) for key in keys]
    what = decisions[0].mark.clause if len(decisions) == 1 else f"{len(decisions)} highlights"
    return edit_of(f"{VERBS[state]} {what}", *decisions)


def change_type(reviewed: ReviewedDocument, key: str, clause: str) -> Edit:
    old = decision_on(reviewed, key)
    value = old.value if clause == old.mark.clause else None
    new = replace(old, mark=replace(old.mark, clause=clause), value=value)
    return edit_of(f"Change {old.mark.clause} to {clause}", new)


def move_ends(reviewed: ReviewedDocument, key: str, start: int, end: int) -> Edit:
    old = decision_on(reviewed, key)
    return _amend("Move the ends of", old, mark=_selected(reviewed, old.mark.clause, start, end))


def set_note(reviewed: ReviewedDocument, key: str, note: str) -> Edit:
    return _amend("Note on", decision_on(reviewed, key), note=note.strip())


def rate_risk(reviewed: ReviewedDocument, key: str, risk: Risk) -> Edit:
    return _amend(f"{risk.capitalize() or 'No'} risk for", decision_on(reviewed, key), risk=risk)


def add_clause(reviewed: ReviewedDocument, clause: str, start: int, end: int) -> Edit:
    mark = _selected(reviewed, clause, start, end)
    text = fingerprint(reviewed.document.text)
    added = Decision(
        _key_for(reviewed, mark, text), reviewed.hash, text, "lawyer", "", mark, mark, value_seen=False
    )
    return edit_of(f"Add {clause}", replace(added, state="accepted"))


def _key_for(reviewed: ReviewedDocument, mark: Mark, text_fingerprint: str) -> str:
    """Returns a key that a colleague who marks the same clause also gets, so that a merge keeps one mark.

    It goes by the longest sentence that is mostly selected, since no two people select quite the same words.
    """
    first, last = paragraphs_around(reviewed.document.text, mark.start, mark.end)
    sentences = [(first + x.start, first + x.end) for x in sentences_of(reviewed.document.text[first:last])]
    held = [(a, b) for a, b in sentences if 2 * (min(b, mark.end) - max(a, mark.start)) > b - a]
    start, end = max(held, key=lambda span: span[1] - span[0], default=(mark.start, mark.end))
    key = f"lawyer/{fingerprint(f'{text_fingerprint}/{mark.clause}/{start}/{end}')}"
    while key in reviewed.decisions:
        key += "+"
    return key


def discard(reviewed: ReviewedDocument, key: str) -> Edit:
    old = decision_on(reviewed, key)
    return Edit(f"{'Delete' if old.origin == 'lawyer' else 'Reset'} {old.mark.clause}", {key: None})


def mark_reviewed(reviewed: ReviewedDocument, setting: int | None, playbook: Playbook | None = None) -> Edit:
    """Marks it reviewed at this setting and playbook. With no setting, takes the mark off."""
    if setting is None:
        return Edit("Mark not reviewed", {}, {REVIEWED: None, CHECKED: None})
    require_scan(reviewed)
    mark: dict[str, Any] = {"setting": setting, STORED_PLAYBOOK: playbook.name if playbook else ""}
    if playbook:  # Only these types can be taken to have been looked for.
        mark["types"] = sorted(
            filter(playbook.needs_decision, {*playbook.types, *(h.clause for h in reviewed.highlights)})
        )
    return Edit("Mark reviewed", {}, {REVIEWED: mark, LAPSED_REVIEW: None})


def record_pages_read(reviewed: ReviewedDocument, document: str | None, pages: Collection[int]) -> Edit:
    """Records that of the pages that Reviewer could not read, the lawyer has read these and no others."""
    if reviewed.hash != document:
        raise UserError("The file has changed since you read those pages. Look at them again.")
    require_scan(reviewed)
    said = {reading_of(page): page in pages or None for page in unread_pages(reviewed.document)}
    return Edit("Record pages read by eye", {}, said)


def confirm_absent(reviewed: ReviewedDocument, clause: str, absent: bool) -> Edit:
    if absent:
        require_scan(reviewed)
    if absent and any(_affirms(each) for each in reviewed.decisions.values() if each.mark.clause == clause):
        raise UserError(f"You have accepted or flagged a passage here as {clause}. Reject that first.")
    label = f"Confirm {clause} absent" if absent else f"Take back {clause} as absent"
    return Edit(label, {}, {absence_of(clause): absent or None})


def set_tags(reviewed: ReviewedDocument, names: Sequence[str], shown: Sequence[str]) -> Edit:
    """Confirms `names`, and takes off the others that the lawyer was `shown`."""
    spelt = {name.casefold(): name for name in (*shown, *names, *said_of_tags(reviewed.conclusions))}
    wanted = dict.fromkeys(map(str.casefold, shown), False) | dict.fromkeys(map(str.casefold, names), True)
    return Edit("Set tags", {}, {TOPIC + spelt[key]: has for key, has in wanted.items()})


def require_scan(reviewed: ReviewedDocument) -> None:
    """Raises until the document is scanned, since more of its pages may yet be read."""
    if not reviewed.scan:
        raise UserError("This contract has not been searched for clauses yet. Wait until it has.")


def _affirms(decision: Decision) -> bool:
    return decision.state in ("accepted", "flagged")


def _amend(verb: str, old: Decision, **changes: Any) -> Edit:
    return edit_of(f"{verb} {old.mark.clause}", replace(old, **changes))


def edit_of(label: str, *decisions: Decision) -> Edit:
    """Returns the edit that saves these decisions. A type that one of them keeps is no longer absent."""
    no_longer_absent = dict.fromkeys(absence_of(each.mark.clause) for each in decisions if _affirms(each))
    return Edit(
        label, {each.key: None if each.says_nothing else each for each in decisions}, no_longer_absent
    )


def decision_on(reviewed: ReviewedDocument, key: str) -> Decision:
    """Returns the decision on a highlight, or a blank one if there is none yet."""
    if key in reviewed.decisions:
        return reviewed.decisions[key]
    found = reviewed.highlight(key)
    if found is None:
        raise UserError("That highlight has just been replaced, so the change was not saved. Try again.")
    text = reviewed.document.text
    mark = mark_in(text, found.clause, found.start, found.end)
    taught = dict(reviewed.scan.sources) if reviewed.scan else {}
    model = taught.get(found.clause) or (reviewed.model or "").partition("+")[0]
    return Decision(
        key,
        reviewed.hash,
        fingerprint(text),
        found.origin,
        model,
        mark,
        mark,
        found.score,
        found.value,
        value_seen=False,
    )


def _selected(reviewed: ReviewedDocument, clause: str, start: int, end: int) -> Mark:
    text = reviewed.document.text
    words = text[start:end] if start >= 0 else ""
    if not words.strip():
        raise UserError("Select the words of the clause first.")
    start += len(words) - len(words.lstrip())
    return mark_in(text, clause, start, start + len(words.strip()))
