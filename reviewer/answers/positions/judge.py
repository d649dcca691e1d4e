"""Judges a contract against a playbook's positions.

A position passes only on words that were found, or on the lawyer's word. It fails only on those, or where
the contract lacks every word that the missing clause would need.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from reviewer.answers.positions.comparing import BURDENS, INDEMNITY, meets_side, meets_value
from reviewer.answers.positions.position import CAP, Position, subject_label
from reviewer.answers.positions.verdict import ContractTerms, Outcome, Presence, Verdict, worst_first
from reviewer.answers.questions import Question
from reviewer.answers.rights.caps import Fees, read_cap
from reviewer.answers.run_on import ClauseEvidence
from reviewer.answers.values import format_value
from reviewer.cascade.findings import DEFAULT_RECALL

_LIKELIER_THAN_NOT = 0.5
_NO_WORDS = "None of the words that such a clause needs is anywhere in this document."
_NEEDS = {
    "present": "You need one.",
    "absent": "You need there to be none.",
    "mutual": "You need it to be mutual.",
}
_NEEDS_IN_FAVOUR = dict.fromkeys(BURDENS, "You need it not to bind us.") | {
    INDEMNITY: "You need one from the other side."
}


class ReviewedEvidence(ClauseEvidence, Protocol):
    """A finding or a heading's match, with the lawyer's decision on it."""

    @property
    def state(self) -> str: ...
    @property
    def origin(self) -> str: ...


def judge(positions: Iterable[Position], terms: ContractTerms) -> tuple[Verdict, ...]:
    """Returns a verdict on each position, worst first."""
    return worst_first(_with_caveat(_verdict(each, terms), terms.caveat) for each in positions)


def presence_among(evidence: Iterable[ReviewedEvidence], confirmed_absent: bool = False) -> Presence:
    """Returns how far one type's highlights show that a contract has such a clause."""

    def weight(each: ReviewedEvidence) -> float:
        if each.state == "accepted" or (each.score is None and each.origin != "heading"):
            return 2
        return each.score or 0

    listed = [x for x in evidence if x.state != "rejected" and x.level <= DEFAULT_RECALL and x.start < x.end]
    best = min(listed, key=lambda each: (-round(weight(each), 3), each.start), default=None)
    if confirmed_absent and (best is None or weight(best) < 2):
        return Presence("absent")
    if best is None:
        return Presence("not found")
    is_likely = round(weight(best), 3) >= _LIKELIER_THAN_NOT
    return Presence("found" if is_likely else "possible", ((best.start, best.end),))


def presence_by_type(
    evidence: Iterable[ReviewedEvidence], is_confirmed_absent: Callable[[str], bool] = lambda _: False
) -> Callable[[str], Presence]:
    """Returns a function that gives each type's presence among a whole document's highlights."""
    by_type = defaultdict(list)
    for each in evidence:
        by_type[each.clause].append(each)
    return lambda name: presence_among(by_type.get(name, ()), is_confirmed_absent(name))


def describe_need(position: Position, question: Question | None) -> str:
    """Returns a sentence that says what a position asks for."""
    if position.test == "in our favour":
        return _NEEDS_IN_FAVOUR.get(position.subject, "You need it to include us.")
    if not position.expected:
        return _NEEDS[position.test]
    values = [format_value(question, each) if question else each for each in position.expected]
    if position.test == "one of":
        is_choice = question is not None and question.kind in ("yes_no", "choice")
        return f"You need {_joined([f'“{each}”' for each in values] if is_choice else values, 'or')}."
    if question and question.kind == "date":
        return f"You need {values[0]} or {'later' if position.test == 'at least' else 'earlier'}."
    return f"You need {position.test} {_joined(values, 'and')}."


def _verdict(position: Position, terms: ContractTerms) -> Verdict:
    question = terms.questions.get(position.subject)
    label, needed = subject_label(position.subject, question), describe_need(position, question)
    unjudged = Verdict(position, "cannot tell", label, "not clear", needed, question=question)
    if question:
        return _on_answer(unjudged, question, terms)
    if position.test in ("present", "absent"):
        return _on_clause_type(unjudged, terms)
    return replace(unjudged, working="This question is no longer asked.")


def _on_clause_type(verdict: Verdict, terms: ContractTerms) -> Verdict:
    name, wanted = verdict.position.subject, verdict.position.test == "present"
    presence = terms.presence(name)
    verdict = replace(verdict, evidence=presence.evidence)
    if presence.state == "found":
        return replace(verdict, outcome=_outcome(wanted), found="there is one")
    if presence.state == "absent":
        return replace(verdict, outcome=_outcome(not wanted), found="confirmed absent")
    if wanted and _is_missing([name], terms):
        return replace(verdict, outcome="fail", found="there is none", evidence=(), working=_NO_WORDS)
    if presence.state == "possible":
        return replace(
            verdict, found="there may be one", working="Accept or reject these words to settle it."
        )
    return replace(verdict, outcome="not found", found="none was found")


def _on_answer(verdict: Verdict, question: Question, terms: ContractTerms) -> Verdict:
    position, answer = verdict.position, terms.answers.get(question.id)
    value = answer.value if answer else None
    if answer:
        verdict = replace(verdict, evidence=answer.evidence, working=answer.working, value=value)
    if question.id in ("renewal_term", "renewal_notice") and position.test == "at most":
        renews = terms.answers.get("renews_automatically")
        if renews and renews.value == "no" and question.id not in terms.settled:
            found = "it does not renew automatically"
            return replace(
                verdict, outcome="pass", found=found, evidence=renews.evidence, working=renews.working
            )
    if value is None:
        return _without_answer(verdict, question, terms)
    if value == "silent" and question.id not in terms.settled:
        return replace(verdict, outcome="not found", found="nothing was found")
    if question.kind == "parties" and not isinstance(value, str):
        return _on_parties(verdict, value, terms)
    verdict = replace(verdict, found=_in_words(question, value))
    if question.id == CAP and position.test == "at least" and _caps_only_us(terms):
        return replace(verdict, working="This cap protects only us. None was found for the other side.")
    met = meets_value(position, question, value)
    if met is None:
        return replace(verdict, working="The two cannot be compared from the words alone.")
    return replace(verdict, outcome=_outcome(met))


def _without_answer(verdict: Verdict, question: Question, terms: ContractTerms) -> Verdict:
    position = verdict.position
    needs_clause = (question.kind == "parties" and question.id not in BURDENS) or question.kind == "place"
    needs_clause |= question.id == CAP and position.test == "at most"
    if question.types and question.id not in terms.settled:
        if all(terms.presence(name).state == "absent" for name in question.types):
            if needs_clause or question.id in BURDENS:
                return replace(
                    verdict, outcome=_outcome(not needs_clause), found="confirmed absent", working=""
                )
        elif needs_clause and _is_missing(question.types, terms):
            found = "nobody" if question.kind == "parties" else "there is none"
            return replace(verdict, outcome="fail", found=found, evidence=(), working=_NO_WORDS)
    if verdict.evidence or question.id in terms.settled:
        return verdict
    return replace(verdict, outcome="not found", found="nothing was found")


def _on_parties(verdict: Verdict, named: Sequence[str], terms: ContractTerms) -> Verdict:
    us = terms.us.name if terms.us else None
    found = _joined([f"{name} (us)" if name == us else name for name in named], "and") or "nobody"
    if len(set(named)) == 1:
        found += " only"
    elif len(terms.parties) == 2 and set(named) == {party.name for party in terms.parties}:
        found = "both parties"
    met = meets_side(verdict.position, named, terms.parties, terms.us)
    if met is None:
        why = "Say which party we act for." if us is None else "It is not clear which parties those are."
        return replace(verdict, found=found, working=why)
    if not met and terms.caveat and verdict.position.subject not in (*BURDENS, *terms.settled):
        return replace(
            verdict, found=found, working=terms.caveat
        )  # What is lacking may be in the unread part.
    return replace(verdict, outcome=_outcome(met), found=found)


def _in_words(question: Question, value: str | tuple[str, ...]) -> str:
    """Returns a value as it is shown, but a share of a year's fees as so many months'."""
    cap = read_cap(value) if question.id == CAP and isinstance(value, str) else None
    if cap and isinstance(fees := cap.limbs[0], Fees) and not cap.choice and not isinstance(fees.span, str):
        return str(Fees(round(fees.span * fees.times, 2)))
    return format_value(question, value)


def _is_missing(types: Sequence[str], terms: ContractTerms) -> bool:
    lacks_words = all(name in terms.unmentioned and terms.presence(name).state != "found" for name in types)
    return lacks_words and not terms.caveat


def _caps_only_us(terms: ContractTerms) -> bool:
    capped = terms.answers.get("liability_capped_for")
    return bool(capped and terms.us and capped.value == (terms.us.name,))


def _with_caveat(verdict: Verdict, caveat: str) -> Verdict:
    """Returns the verdict, unless unread text could undo its pass or hold what was not found."""
    if not caveat or verdict.outcome not in ("pass", "not found"):
        return verdict
    found = f"{verdict.found} in what was read" if verdict.evidence else "not all of it was searched"
    return replace(verdict, outcome="cannot tell", found=found, working=caveat)


def _outcome(met: bool) -> Outcome:
    return "pass" if met else "fail"


def _joined(words: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
