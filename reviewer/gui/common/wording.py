"""Figures and states in the lawyer's words."""

from datetime import datetime

from reviewer.app.models.active_models import measured_on
from reviewer.cascade.card import ClauseType, ModelCard, TaughtType
from reviewer.documents.document import Document
from reviewer.documents.structure.citations import place_of
from reviewer.matter.conclusions import Conclusion
from reviewer.matter.highlights import Highlight
from reviewer.matter.wording import count

GAPS = {
    "redacted": ("redacted", "Part of it is redacted."),
    "unfilled": ("blank", "It has a blank that was not filled in."),
    "unticked": ("unticked", "It has an option that is not ticked."),
}


def measured(kind: ClauseType, setting: int, card: ModelCard) -> str:
    recall = kind.recall(setting)
    source = f"From your model “{kind.model}”. " if isinstance(kind, TaughtType) else ""
    if recall is None:
        return f"{source}There are too few examples to measure how often this type is missed."
    return (
        f"{source}At this setting it found {recall.found:.0%} of {count(recall.examples, 'test clause')} "
        f"(true rate probably {recall.low:.0%} to {recall.high:.0%}). Measured on {measured_on(card, kind)}."
    )


def place(document: Document, highlight: Highlight) -> str:
    if highlight.start == highlight.end:
        return "No longer in the text"
    if cited := place_of(document, highlight.start):
        return cited
    return (
        "Opening words"
        if highlight.start < 500
        else f"{highlight.start / len(document.text):.0%} of the way in"
    )


def signed(highlight: Highlight) -> str:
    if not highlight.when:
        return ""
    verb = "Changed" if highlight.state == "undecided" else highlight.state.capitalize()
    return by_whom(verb, highlight.who, highlight.when)


def by_whom(verb: str, who: str, when: str) -> str:
    return f"{verb} by {who} on {moment(when)}."


def reviewed(mark: Conclusion) -> str:
    name = mark.value.get("playbook") or mark.value.get("checklist")  # Format 2 knew only checklists.
    playbook = f", with the playbook {name}" if name else ""
    return f"{by_whom('Reviewed', mark.who, mark.when)} Recall was {mark.value['setting']}%{playbook}."


def moment(iso: str) -> str:
    when = datetime.fromisoformat(iso).astimezone()
    return f"{when.day} {when:%B %Y} at {when:%H:%M}"
