"""How each row of the list of clauses reads."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from reviewer.app.views.listing import Listing
from reviewer.app.views.open_contract import OpenContract
from reviewer.documents.document import Document
from reviewer.documents.structure.citations import whereabouts
from reviewer.gui.common import wording
from reviewer.gui.common.icons import icon
from reviewer.gui.common.row_list import ListRow, Tone
from reviewer.gui.document.list_entries import OTHER_TYPES, WEAK, ListEntry, answers_beside
from reviewer.gui.viewer.highlights import state_icon
from reviewer.matter.conclusions import absence_of
from reviewer.matter.decisions import State
from reviewer.matter.highlights import Highlight
from reviewer.matter.listed_clauses import ListedClause
from reviewer.matter.wording import excerpt, spelled, status_word

TONES: dict[str, Tone] = {"undecided": "muted", "accepted": "good", "rejected": "muted", "flagged": "bad"}


def badge(state: State) -> QIcon:
    return state_icon(state, QApplication.palette())


def place_of_clause(document: Document, clause: ListedClause) -> str:
    """Returns where a clause is, such as "§ 9.1"."""
    start = min((each.start for each in clause.members if each.origin != "heading"), default=clause.start)
    if clause.start < clause.end and (cited := whereabouts(document, start, start).section):
        return excerpt(cited, 30)
    return wording.place(document, clause.types[0].members[0])


def state_word(clause: ListedClause) -> str:
    if clause.state == "rejected" and not any(each.deliberate for each in clause.members):
        return "dismissed"
    return clause.state


def remarks_on(highlight: Highlight) -> str:
    """Returns the lawyer's state, risk and note on one passage."""
    note = highlight.note and f"note: {highlight.note}"
    return ", ".join(
        filter(None, (status_word(highlight), highlight.risk and f"{highlight.risk} risk", note))
    )


def row_for(entry: ListEntry, contract: OpenContract, listing: Listing, is_open: bool) -> ListRow:
    if entry.clause:
        return _clause_row(entry.clause, listing, contract.document)
    if passage := entry.highlight:
        quote, place = excerpt(passage.quote, 300), wording.place(contract.document, passage)
        title = f"{place}  {spelled(passage.clause)}"
        return ListRow(
            title, status_word(passage), quote, indent=1 + (entry.inside != OTHER_TYPES), more=(quote,)
        )
    arrow = icon("opened" if is_open else "closed")
    if entry.kind == "missing":
        return _missing_row(entry.key, contract, listing, arrow)
    if entry.key == WEAK:
        left, total = len(listing.weak_undecided), sum(each.weak for each in listing.clauses)
        words = f"{left} to decide" if left else f"✓ {total} decided"
        return ListRow("Less likely", words, icon=arrow, caption=True, more=("Some of these are real.",))
    if entry.key == OTHER_TYPES:
        about = "These are named in the margin, and need no decision."
        words = str(len(listing.margin_names))
        return ListRow("Outside the playbook", words, icon=arrow, caption=True, more=(about,))
    expected = sum(each.clause in listing.playbook.having("expected") for each in listing.not_found)
    return ListRow(
        _not_found_title(contract),
        f"{len(listing.not_found)}" + f" ({expected} expected)" * bool(expected),
        icon=arrow,
        caption=True,
        trailing_tone="warning" if expected else "muted",
        more=(listing.caveat or "This does not show that there is no such clause.",),
    )


def _clause_row(clause: ListedClause, listing: Listing, document: Document) -> ListRow:
    names = [kind.name for kind in clause.types if kind.name in clause.ticked] or [clause.types[0].name]
    types, members = ", ".join(map(spelled, names)), clause.members
    tone, words = TONES[clause.state], [state_word(clause)]
    if clause.state == "undecided":
        side = next((each.side for each in answers_beside(listing, clause, names) if each.side), "")
        words = ["changed" * any(each.redrafted for each in members), "red flag" if clause.red_flag else side]
        tone = "warning" if clause.red_flag or words[0] else tone
    words += [clause.risk and f"{clause.risk} risk", "note" * any(each.note for each in members)]
    quote = excerpt(clause.types[0].members[0].quote, 300)
    return ListRow(
        f"{place_of_clause(document, clause)}  {types}",
        " · ".join(filter(None, words)),
        quote if clause.weak else "",
        badge(clause.state),
        tone="muted" if clause.state == "rejected" else "text",
        trailing_tone="bad" if clause.risk == "high" else tone,
        more=(f"{types}: {state_word(clause)}", quote),
    )


def _missing_row(name: str, contract: OpenContract, listing: Listing, arrow: QIcon) -> ListRow:
    missing = next(each for each in listing.not_found if each.clause == name)
    shown, more = arrow if missing.candidates else icon("nothing"), (missing.description,)
    if absence_of(name) in contract.file.conclusions:
        return ListRow(spelled(name), "✓ confirmed absent", icon=shown, trailing_tone="good", more=more)
    if name in listing.playbook.having("expected"):
        return ListRow(spelled(name), "expected, not found", icon=shown, trailing_tone="warning", more=more)
    return ListRow(spelled(name), "not found", icon=shown, tone="muted", more=more)


def _not_found_title(contract: OpenContract) -> str:
    if not contract.file.english:
        return "Could not be checked (not in English)"
    return "Not found in the part that was read" if contract.file.caveat else "Not found"
