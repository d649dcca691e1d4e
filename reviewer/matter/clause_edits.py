"""What one key does to a clause: one edit over all its members. Nothing here touches the disk.

Each function takes the clause as it was on screen, so that nothing is decided that the lawyer did not see.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from reviewer.errors import UserError
from reviewer.matter.answering.answer_edits import confirmations, withdrawn_confirmations
from reviewer.matter.answering.shown_answers import ShownAnswer
from reviewer.matter.decisions import Decision, Risk, State
from reviewer.matter.edits import VERBS, Edit, add_clause, decision_on, edit_of
from reviewer.matter.highlights import Highlight
from reviewer.matter.listed_clauses import ListedClause, ListedType
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.matter.wording import count


def decide_clause(
    reviewed: ReviewedDocument,
    clause: ListedClause,
    state: State,
    ticked: Collection[str],
    confirm: Sequence[ShownAnswer] = (),
) -> Edit:
    """Gives the ticked types the state, and closes the others in a way that teaches nothing.

    Accepting also confirms the answers in `confirm`. Rejecting or reopening takes back those that rest
    on this clause, unless the lawyer typed them.
    """
    affirming = state in ("accepted", "flagged")
    if affirming and not ticked:
        raise UserError("Tick at least one type first, or reject the clause.")
    meant = [each.name for each in clause.types if each.name in ticked]
    added = [name for name in ticked if affirming and name not in meant]
    meant = meant + added or [clause.types[0].name]
    decisions = [
        decision
        for each in clause.types
        for decision in _decide_type(reviewed, each, state, each.name in meant)
    ]
    for name in added:
        new = add_clause(reviewed, name, clause.start, clause.end).decisions.values()
        decisions += [replace(each, state=state) for each in new if each]
    edit = edit_of(f"{VERBS[state]} {' and '.join(meant)}", *decisions)
    kept = clause.answers_for(meant) if affirming else ()
    dropped = [each for each in clause.answers if each not in kept and _rests_on(each, clause)]
    answers = withdrawn_confirmations(reviewed, dropped)
    if state == "accepted":
        answers |= confirmations(reviewed, confirm)
    return replace(edit, conclusions=edit.conclusions | answers)


def dismiss_clauses(reviewed: ReviewedDocument, clauses: Sequence[ListedClause]) -> Edit:
    """Closes whatever is still undecided in these clauses. It teaches nothing."""
    decisions = (decision_on(reviewed, member.key) for clause in clauses for member in clause.members)
    closed = [replace(x, state="rejected", deliberate=False) for x in decisions if x.state == "undecided"]
    return edit_of(f"Dismiss {count(len(clauses), 'clause')}", *closed)


def note_clause(reviewed: ReviewedDocument, clause: ListedClause, type_name: str, note: str) -> Edit:
    """Replaces a type's note, which `ListedType.note` gives as all its members' notes together."""
    listed = _type_in(clause, type_name)
    label = f"Note on {type_name}"
    if note.strip() == listed.note and listed.mixed:
        return Edit(label, {})
    decisions = [decision_on(reviewed, each.key) for each in _standing_first(listed)]
    first, *others = [each for each in decisions if each.note] or decisions[:1]
    return edit_of(label, replace(first, note=note.strip()), *(replace(each, note="") for each in others))


def rate_clause(reviewed: ReviewedDocument, clause: ListedClause, type_name: str, risk: Risk) -> Edit:
    first, *others = (
        decision_on(reviewed, each.key) for each in _standing_first(_type_in(clause, type_name))
    )
    rated = [replace(each, risk=risk) for each in (first, *(other for other in others if other.risk))]
    return edit_of(f"{risk.capitalize() or 'No'} risk for {type_name}", *rated)


def _decide_type(
    reviewed: ReviewedDocument, listed: ListedType, state: State, meant: bool
) -> Iterator[Decision]:
    for member in listed.members:
        old = decision_on(reviewed, member.key)
        if state == "undecided":
            yield replace(old, state=state, deliberate=True)
        elif not meant:
            yield old if old.state == "rejected" else replace(old, state="rejected", deliberate=False)
        elif member.state == "rejected" and member.deliberate and listed.state != "rejected":
            yield old  # These words were singled out from the type's others.
        else:
            yield replace(old, state=state, deliberate=True)


def _rests_on(answer: ShownAnswer, clause: ListedClause) -> bool:
    return any(start < clause.end and clause.start < end for start, end in answer.evidence[:1])


def _standing_first(listed: ListedType) -> list[Highlight]:
    return sorted(listed.members, key=lambda each: each.state != listed.state)


def _type_in(clause: ListedClause, name: str) -> ListedType:
    if listed := clause.type(name):
        return listed
    raise UserError(f"This clause is not marked as {name}. Accept it as that first.")
