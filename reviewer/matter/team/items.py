"""The things that are merged one by one: each aspect of a decision, and each conclusion.

One lawyer's note and another's acceptance of the same passage are different items, so they do not clash.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from reviewer.matter.answering.answer_records import record_from
from reviewer.matter.conclusions import CHECKED, LAPSED_REVIEW, REVIEWED, SUMMARY, answer_to
from reviewer.matter.decisions import RISKS, Decision, carried_to
from reviewer.matter.records import from_json, to_json
from reviewer.matter.storage.history import HistoryEntry
from reviewer.matter.team.revisions import BLANK, Revision, digest_of

CONCLUSION, STATE, NOTE, RISK, WORDS = "conclusion", "state", "note", "risk", "words"
ASPECTS = {  # The fields of a Decision that each has.
    STATE: ("state", "deliberate", "redrafted", "earlier_state", "value_seen"),
    NOTE: ("note",),
    RISK: ("risk", "earlier_risk"),
    WORDS: ("mark", "value"),
}
DISPUTED = "disputed"  # The topic that marks a contract, or the setup, in which a merge left a disagreement.
SIGN_OFFS = (REVIEWED, CHECKED)
# These follow from the rest of the work, so nobody is asked to choose between two of them.
NEVER_DISPUTED = frozenset(f"{CONCLUSION}/{topic}" for topic in (*SIGN_OFFS, LAPSED_REVIEW, SUMMARY))
_CAUTION = ("rejected", "undecided", "accepted", "flagged")


class ItemChange(NamedTuple):
    item: str
    meaning: str
    who: str
    when: str
    value: Any


def split(item: str) -> tuple[str, str]:
    """Returns an item's aspect, and its decision's key or its conclusion's topic."""
    aspect, _, name = item.partition("/")
    return aspect, name


def changes_in(entry: HistoryEntry) -> Iterator[ItemChange]:
    for before, after in entry.changes:
        signed = after if after and after.when else entry
        for aspect in ASPECTS:
            if (either := after or before) and _content(aspect, before) != _content(aspect, after):
                value = to_json(_only(aspect, after)) if after else None
                meaning = _decision_meaning(aspect, after)
                yield ItemChange(f"{aspect}/{either.key}", meaning, signed.who, signed.when, value)
    for topic, _, said in entry.conclusions:
        if topic != DISPUTED:
            item, value, by = f"{CONCLUSION}/{topic}", said.value if said else None, said or entry
            yield ItemChange(item, meaning_of(item, value), by.who, by.when, value)


def meaning_of(item: str, value: Any) -> str:
    aspect, name = split(item)
    if value is None:
        return BLANK
    if aspect != CONCLUSION:
        return _decision_meaning(aspect, from_json(Decision, value))
    # One answer, confirmed by one lawyer and typed by another, is no disagreement.
    return digest_of(record_from(value).value if name.startswith(answer_to("")) else value)


def shown_of(item: str, contenders: Sequence[Revision]) -> Revision:
    """Returns what stands until someone chooses: the more cautious state or risk, or every note."""
    aspect, _ = split(item)
    if aspect == NOTE:
        notes = {each.meaning: each for each in contenders if each.meaning != BLANK}
        if len(notes) > 1:
            both = "\n\n".join(f"{each.who}: {each.value['note']}" for each in notes.values())
            value = (last := list(notes.values())[-1]).value | {"note": both}
            return replace(last, id="", meaning=meaning_of(item, value), value=value)

    def rank(each: Revision) -> tuple[object, ...]:
        fields = each.value if aspect != CONCLUSION and each.value else {}
        caution = _CAUTION.index(fields.get("state", "undecided")), RISKS.index(fields.get("risk", ""))
        return caution, fields.get("deliberate", True), each.meaning != BLANK, each.when, each.id

    return max(contenders, key=rank)


def on_words_of(decision: Decision, aspect: str, value: Any) -> Any:
    """Returns a revision's value with a decision's proposed words, which a better reader may have changed."""
    if value is None or aspect == WORDS:
        return value
    fields = {name: value[name] for name in ASPECTS[aspect] if name in value}
    return to_json(_only(aspect, decision)) | fields


def compose(shown: Mapping[str, Revision], ours: Decision | None, text: str, now: str) -> Decision | None:
    """Returns the decision that has these aspects, with offsets into `text`, whose fingerprint is `now`."""
    given = {aspect: each for aspect, each in shown.items() if each.value is not None}
    parts = {name: carried_to(text, [from_json(Decision, x.value)], now)[0] for name, x in given.items()}
    if all(_content(aspect, part) is None for aspect, part in parts.items()):
        return None
    decided = STATE in given and given[STATE].meaning != BLANK
    signed = given[STATE] if decided else max(given.values(), key=lambda each: (each.when, each.id))
    fields = {name: getattr(part, name) for aspect, part in parts.items() for name in ASPECTS[aspect]}
    if WORDS in given and given[WORDS].meaning == BLANK:
        del fields["mark"]  # It is wherever the proposal is.
    base = _only(NOTE, replace(ours, note="")) if ours else parts[min(parts)]
    return replace(base, **fields, who=signed.who, when=signed.when)


def _only(aspect: str, decision: Decision) -> Decision:
    """Returns the proposal that was decided on, with one aspect of the decision."""
    d = decision
    blank = Decision(d.key, d.document, d.text, d.origin, d.model, d.proposed, d.proposed, d.score)
    fields = {name: getattr(d, name) for name in ASPECTS[aspect]}
    return replace(replace(blank, proposed_value=d.proposed_value, value_seen=d.value_seen), **fields)


def _content(aspect: str, d: Decision | None) -> object:
    """Returns what a decision says in one aspect, without offsets, or None if it says nothing there."""
    if d is None:
        return None
    if aspect == STATE:
        said = d.state, d.deliberate, d.redrafted, d.earlier_state
        return None if said == ("undecided", True, False, "undecided") else said
    if aspect == RISK:
        return (d.risk, d.earlier_risk) if d.risk or d.earlier_risk else None
    if aspect == NOTE:
        return d.note or None
    words, proposed = ((mark.clause, " ".join(mark.quote.split())) for mark in (d.mark, d.proposed))
    return (*words, d.value) if d.origin == "lawyer" or words != proposed or d.value is not None else None


def _decision_meaning(aspect: str, decision: Decision | None) -> str:
    said = _content(aspect, decision)
    if decision and aspect in (STATE, RISK):
        said = decision.risk if aspect == RISK else decision.state != "undecided" and decision.state
    return digest_of(said) if said else BLANK
