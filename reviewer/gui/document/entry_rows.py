"""How each line of the list of findings reads."""

from collections.abc import Sequence

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from reviewer.app.views.listing import Listing
from reviewer.app.views.open_contract import OpenContract
from reviewer.documents.structure.gaps import gaps_in
from reviewer.gui.common import wording
from reviewer.gui.common.icons import icon
from reviewer.gui.common.row_list import ListRow, Tone
from reviewer.gui.document.list_entries import ListEntry
from reviewer.gui.viewer.highlights import state_icon
from reviewer.matter.conclusions import absence_of
from reviewer.matter.highlights import Highlight
from reviewer.matter.wording import excerpt, spelled, status_word

TONES: dict[str, Tone] = {"undecided": "muted", "accepted": "good", "rejected": "muted", "flagged": "bad"}


def row_for(
    entry: ListEntry, contract: OpenContract, listing: Listing, is_open: bool, description: str
) -> ListRow:
    arrow, name = icon("opened" if is_open else "closed"), spelled(entry.name)
    roles = contract.checklist.roles if contract.checklist else {}
    role = roles.get(entry.name, "")
    match entry.kind:
        case "caption":
            return ListRow(name, caption=True)
        case "remark":
            return ListRow(name, indent=2, tone="muted")
        case "not found":
            expected = sum(roles.get(each.clause) == "expected" for each in listing.not_found)
            expected *= entry.name == str(len(listing.not_found))  # A filter may list only one of them.
            return ListRow(
                _not_found_title(contract),
                f"{entry.name} ({expected} expected)" if expected else entry.name,
                icon=arrow,
                caption=True,
                trailing_tone="warning" if expected else "muted",
                more=(listing.caveat,),
            )
        case "missing" if absence_of(entry.name) in contract.file.conclusions:
            return ListRow(name, "✓ confirmed absent", icon=arrow, trailing_tone="good", more=(description,))
        case "missing" if role == "expected":
            return ListRow(
                name, "expected, not found", icon=arrow, trailing_tone="warning", more=(description,)
            )
        case "missing":
            return ListRow(name, "not found", icon=arrow, tone="muted", more=(description,))
        case "fact":
            fact = next((each for each in listing.facts if each.clause == entry.name), None)
            values = "; ".join(fact.values) if fact else ""
            sure = fact is not None and all(each.state == "accepted" for each in fact.highlights)
            words, tone = _progress(entry.highlights)
            if values and tone == "bad":
                words = f"{values} (flagged)"
            elif values:
                words, tone = (f"✓ {values}", "good") if sure else (values, "text")
            elif words.isdigit():  # A bare count would read as the value.
                words = f"{words} to read"
            shown = excerpt(words, 200)
            return ListRow(name, shown, icon=arrow, trailing_tone=tone, more=(shown, description))
        case "type":
            words, tone = _progress(entry.highlights)
            if role == "red flag" and any(each.state != "rejected" for each in entry.highlights):
                words, tone = f"red flag · {words}", "bad"
            elif absence_of(entry.name) in contract.file.conclusions:
                words = f"confirmed absent · {words}"
            return ListRow(name, words, icon=arrow, trailing_tone=tone, more=(description,))
    return _highlight_row(entry, contract, listing)


def _not_found_title(contract: OpenContract) -> str:
    if not contract.file.english:
        return "Could not be checked (not in English)"
    return "Not found in the part that was read" if contract.file.caveat else "Not found"


def _progress(highlights: Sequence[Highlight]) -> tuple[str, Tone]:
    states = [each.state for each in highlights]
    left = states.count("undecided")
    if flagged := states.count("flagged"):
        return f"{flagged} flagged" + (f", {left} to decide" if left else ""), "bad"
    if left:
        return (str(left) if left == len(states) else f"{left} of {len(states)} to decide"), "muted"
    accepted = states.count("accepted")
    return (f"✓ {accepted} accepted", "good") if accepted else (f"{len(states)} rejected", "muted")


def badge(highlight: Highlight) -> QIcon:
    return state_icon(wording.look(highlight), QApplication.palette())


def others_with(highlight: Highlight, listing: Listing) -> list[Highlight]:
    """Returns the highlights of other types on the same words."""
    passage = listing.passage_of(highlight.key)
    return [each for each in passage.highlights if each.key != highlight.key] if passage else []


def _highlight_row(entry: ListEntry, contract: OpenContract, listing: Listing) -> ListRow:
    first = next((each for each in entry.highlights if each.state == "undecided"), entry.highlights[0])
    place, quote = wording.place(contract.document, first), excerpt(first.quote, 300)
    marks = [wording.GAPS[gap][0] for gap in gaps_in(first.quote)]
    marks += [f"{first.risk} risk"] * bool(first.risk)
    marks += ["changed"] * (first.redrafted and first.state == "undecided")
    marks += ["note"] * any(each.note for each in entry.highlights)
    if entry.kind == "passage":
        types = ", ".join(spelled(each.clause) for each in entry.highlights)
        title, detail, indent = types, " · ".join([place, *marks, quote]), 0
    else:
        types = ", ".join(spelled(each.clause) for each in others_with(first, listing))
        types = types and f"also {types}"
        title, detail, indent = " · ".join(filter(None, [place, *marks, types])), quote, 1
    return ListRow(
        title,
        status_word(first),
        detail,
        badge(first),
        indent,
        trailing_tone=TONES[first.state],
        more=(quote, types),
    )
