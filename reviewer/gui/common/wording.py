"""Places, states and times in the lawyer's words."""

from datetime import datetime

from reviewer.documents.document import Document
from reviewer.documents.structure.citations import place_of
from reviewer.matter.conclusions import CHECKED, Conclusion, Conclusions, playbook_in
from reviewer.matter.highlights import Highlight

GAPS = {
    "redacted": ("redacted", "Part of it is redacted."),
    "unfilled": ("blank", "It has a blank that was not filled in."),
    "unticked": ("unticked", "It has an option that is not ticked."),
}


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
    name = playbook_in(mark)
    playbook = f", with the playbook {name}" if name else ""
    return f"{by_whom('Reviewed', mark.who, mark.when)} Recall was {mark.value['setting']}%{playbook}."


def checked(conclusions: Conclusions) -> str:
    mark = conclusions.get(CHECKED)
    return by_whom("Checked", mark.who, mark.when) if mark else ""


def moment(iso: str) -> str:
    when = datetime.fromisoformat(iso).astimezone()
    return f"{when.day} {when:%B %Y} at {when:%H:%M}"
