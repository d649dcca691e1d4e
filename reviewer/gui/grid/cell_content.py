"""How each cell of the grid reads."""

import re
from dataclasses import dataclass

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from reviewer.answers.phrases.dates import format_date
from reviewer.answers.positions.verdict import Outcome, count_outcomes
from reviewer.answers.questions import Question
from reviewer.answers.values import CANNOT_TELL, PERPETUAL
from reviewer.app.views.grid_view import TERM_END, Heading, key_date
from reviewer.gui.common import wording
from reviewer.gui.common.icons import icon
from reviewer.gui.common.row_list import Tone
from reviewer.gui.document.tags import in_brief, in_full
from reviewer.gui.viewer.highlights import state_icon
from reviewer.gui.window.file_pane import standing_of
from reviewer.matter.conclusions import playbook_in
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.grid import AFFIRMED, GridCell, GridRow
from reviewer.matter.wording import POSSIBLE, count, excerpt, spelled

RISK_TONES: dict[str, Tone] = {"": "muted", "low": "good", "medium": "warning", "high": "bad"}
OUTCOME_LOOKS: dict[Outcome, tuple[str, Tone]] = {
    "fail": ("failed", "bad"),
    "cannot tell": ("warning", "warning"),
    "not found": ("nothing", "muted"),
    "pass": ("done", "good"),
}
_ICONS = {"none found": "nothing", "confirmed absent": "absent", "not read": "warning"}
_NONE_FOUND = "That does not show that there is no such clause. Open it to see the nearest passages."
_TERM_QUESTIONS = ("expiry_date", "renews_automatically", "renewal_term", "renewal_notice")
_OPENING_PHRASE = re.compile(
    r"(?:subject to|notwithstanding|except (?:as|for|to)|during|throughout|for the term"
    r"|for the avoidance of doubt|without (?:limiting|prejudice)|in addition|to the (?:\w{1,12} )?extent)"
    r"\b[^,]{0,120}, (?=\w)",
    re.IGNORECASE,
)
_MODAL = re.compile(r"\b(?:shall|will|may|must|agrees?)\b", re.IGNORECASE)
_badges: dict[tuple[str, int], QIcon] = {}


@dataclass(frozen=True, slots=True)
class CellContent:
    """An icon for the state, beside the value or the operative words and a line under them."""

    words: str = ""
    state: str = ""  # What the icon means, unless the words say it.
    icon: QIcon | None = None
    tone: Tone = "text"
    proposed: bool = False  # Nobody has checked it, so it is set in italics.
    foot: str = ""
    foot_tone: Tone = "muted"
    alert: bool = False
    share: float | None = None  # Drawn as a bar.
    more: tuple[str, ...] = ()

    @property
    def spoken(self) -> str:
        return ", ".join(filter(None, (self.words, self.state, self.foot)))


def cell_content(row: GridRow, heading: Heading, working: bool) -> CellContent:
    if heading.kind == "progress":
        return _progress(row, working)
    if heading.kind == "tags":
        return _tags(row.file)
    if heading.kind == "verdicts":
        return _verdicts(row)
    if heading.kind == "alerts":
        return _alerts(row)
    if heading.kind == "clause":
        return _clause(row, row.cell(heading.name))
    if not row.file.readable:
        return _not_read(row)
    if shows_quote(row, heading):
        return _quote(row, heading)
    return _answer(row, heading.question, heading.own) if heading.question else _key_date(row, heading)


def shows_quote(row: GridRow, heading: Heading) -> bool:
    """Returns whether a cell is under a free question that the lawyer has not answered."""
    answer = heading.question and row.answer(heading.question.id)
    return bool(heading.quotes is not None and answer and answer.value is None and not answer.settled)


def _quote(row: GridRow, heading: Heading) -> CellContent:
    quote = (heading.quotes or {}).get(row.file.document or "")
    if not quote:
        return CellContent("Not searched yet", tone="muted", more=("It is prepared once reading is over.",))
    if not quote.text:
        foot = "in the part that was read" * bool(row.file.caveat)
        return CellContent("Nothing comes near", "", icon("nothing"), "muted", foot=foot, foot_tone="warning")
    return CellContent(
        f"“{quote.text}”",
        "closest sentence",
        tone="muted" if quote.loose else "text",
        proposed=True,
        foot=" · ".join(filter(None, (quote.place, "loose match" * quote.loose))),
        more=(quote.text, row.file.caveat),
    )


def brief_name(row: GridRow) -> str:
    """Returns a contract's name without our own party, which is in every row and crowds out the other."""
    title, _, parties = row.name.partition(": ")
    if row.name == row.file.proposed_name and len(row.sheet.parties) == 2 and (us := row.sheet.us):
        ours = us.name.split(",")[0]
        if (theirs := parties.replace(f"{ours} and ", "", 1)) == parties:
            theirs = parties.replace(f" and {ours}", "", 1)
        return f"{title}: {theirs}" if parties else title
    return row.name


def under_name(row: GridRow) -> list[str]:
    """Returns what is said after a contract's name: its file's name, and its place in a family."""
    lines = [row.file.name] * (row.file.name != row.name)
    if row.base:
        return [*lines, f"{row.relation.capitalize()} to {row.base.name}"]
    if row.amended_by:
        return [*lines, f"Has {count(len(row.amended_by), 'amendment')}"]
    return lines + [f"Same as {name}" for name in row.file.copies[:1]]


def operative_words(quote: str) -> str:
    """Returns a quote without opening phrases such as "Subject to Section 8,", which would fill a cell."""
    start = 0
    while (phrase := _OPENING_PHRASE.match(quote, start)) and not _MODAL.search(phrase[0]):
        start = phrase.end()
    return f"…{quote[start:]}" if start and _MODAL.search(quote, start) else quote


def _not_read(row: GridRow) -> CellContent:
    return CellContent("Not read", icon=icon("warning"), tone="warning", more=(row.file.caveat,))


def _progress(row: GridRow, working: bool) -> CellContent:
    picture, words, tone = standing_of(row.file, row.playbook, row.scope.setting, working)
    if row.file.state != "scanned":
        state, _, cause = words.partition(": ")
        return CellContent(state, icon=icon(picture), tone=tone, foot=cause, more=(row.file.caveat,))
    warning = words if row.file.caveat else "Changed since reviewed" * bool(row.file.lapsed_review)
    if row.reviewed:
        then = playbook_in(row.reviewed)
        warning = words if row.file.caveat else f"Only for {then}" * (then not in ("", row.playbook.name))
    counts = f"{row.decided} of {row.total} decided"
    checked = wording.checked(row.file.conclusions)
    return CellContent(
        "Checked" if checked else "Reviewed" if row.reviewed else counts,
        "" if row.reviewed else "not reviewed",
        icon("done" if row.reviewed else "file"),
        "good" if row.reviewed else "text",
        foot=warning or counts * bool(row.reviewed),
        foot_tone="warning" if warning else "muted",
        share=None if warning or not row.total else row.decided / row.total,
        more=(
            wording.reviewed(row.reviewed) if row.reviewed else counts,
            checked,
            f"Playbook: {row.playbook.name}.",
            row.file.caveat,
            *row.file.warnings,
        ),
    )


def _tags(file: FileEntry) -> CellContent:
    if not file.tags:
        return CellContent("No tag" if file.taggers else "Not tagged", icon=icon("nothing"), tone="muted")
    if all(tag.confirmed for tag in file.tags):
        return CellContent(in_brief(file.tags), "confirmed", _badge("accepted"), more=in_full(file))
    return CellContent(
        in_brief(file.tags), "proposed", _badge("undecided"), proposed=True, more=in_full(file)
    )


def _verdicts(row: GridRow) -> CellContent:
    """Returns the names of the positions with the worst outcome, above the count of each."""
    if not row.playbook.positions:
        return CellContent("No positions", tone="muted", more=(f"Its playbook is {row.playbook.name}.",))
    if row.file.state != "scanned":
        return _not_read(row)
    worst = row.verdicts[0].outcome
    picture, tone = OUTCOME_LOOKS[worst]
    names = _names([each.label for each in row.verdicts if each.outcome == worst])
    return CellContent(
        "Meets every position" if worst == "pass" else names,
        worst,
        icon(picture),
        foot=count_outcomes(row.verdicts),
        foot_tone=tone,
        more=tuple(each.reason for each in row.verdicts if each.outcome != "pass"),
    )


def _alerts(row: GridRow) -> CellContent:
    """Returns what stands out in a row, surest first. An unlikely match must not look like a red flag."""
    high = [each for each in row.concerns if row.count(each).risk == "high"]
    was_high = [each for each in row.concerns if row.count(each).high_risk and each not in high]
    affirmed = [each for each in row.red_flags if row.strength(each) == AFFIRMED]
    possible = [each for each in row.red_flags if row.strength(each) >= POSSIBLE]
    lists = {
        "High risk": high,
        "Changed, and was high risk": was_high,
        "Flagged": [each for each in row.concerns if not row.count(each).high_risk],
        "Red flags": [f"{each} ({row.cell(each).status_word})" for each in row.red_flags],
        "Expected and not found": list(row.missing),
    }
    more = (*(f"{what}: {_names(names)}." for what, names in lists.items() if names), row.file.caveat)
    tiers: tuple[tuple[list[str], str, QIcon, Tone], ...] = (
        (high, "high risk", icon("failed"), "bad"),
        (was_high, "changed, was high risk", icon("failed"), "bad"),
        (lists["Flagged"], "flagged", _badge("flagged"), "bad"),
        (affirmed, "red flag", icon("failed"), "bad"),
        (possible, "possible red flag", icon("warning"), "warning"),
        (list(row.missing), "expected, not found", icon("warning"), "warning"),
        (list(row.red_flags), "long shot", icon("nothing"), "muted"),
    )
    for names, what, picture, tone in tiers:
        if names:
            others = len({*row.concerns, *possible, *row.missing}.difference(names))
            return CellContent(
                _names(names),
                icon=picture,
                tone="muted" if tone == "muted" else "text",
                proposed=what in ("possible red flag", "long shot"),
                foot=what + f" · {others} more" * bool(others),
                foot_tone=tone,
                more=more,
            )
    roles = (clause for clause, role in row.playbook.types.items() if role)
    if row.file.caveat or any(row.state(clause) == "not read" for clause in roles):
        return CellContent("Not fully checked", icon=icon("warning"), tone="warning", more=more)
    if not any(row.playbook.types.values()):
        why = f"The playbook {row.playbook.name} has no red flags or expected clauses for it."
        return CellContent("Nothing flagged", icon=icon("nothing"), tone="muted", more=(why,))
    return CellContent("Nothing stands out", icon=icon("nothing"), tone="muted")


def _names(clauses: list[str]) -> str:
    return spelled(", ".join(clauses))


def _amended(row: GridRow, question_id: str) -> tuple[str, str]:
    """Returns a line and a sentence on what amendments have done, or may have done, to an answer."""
    if changes := row.amendments(question_id):
        said = "; ".join(f"{each.answer.text} in {each.file.name}" for each in changes)
        return f"Amended: {'; '.join(each.answer.text for each in changes)}", f"Amended to {said}."
    if row.amended_by:
        return "May be amended", f"{', '.join(row.amended_by)} may change this."
    return "", ""


def _answer(row: GridRow, question: Question, own: bool) -> CellContent:
    answer = row.answer(question.id)
    if not answer:
        return CellContent("Not asked", tone="muted", more=(f"Its playbook is {row.playbook.name}.",))
    if row.file.state != "scanned" and not (own or answer.settled):
        return _not_read(row)
    amended, amendments = ("", "") if own else _amended(row, question.id)
    if question.id not in _TERM_QUESTIONS:
        amended = ""  # In every cell of the row it would be noise.
    earlier = answer.earlier and f"Earlier draft: {answer.earlier}"
    warning = earlier or amended
    who = wording.by_whom(answer.state.capitalize(), answer.who, answer.when) if answer.settled else ""
    more = (excerpt(answer.text, 2000), answer.working, earlier, amendments, who, row.file.caveat)
    if answer.value is None and not answer.settled:
        words = "Working…" if row.sheet.pending else CANNOT_TELL
        if own:
            words = "Choose…" if question.choices or question.kind == "yes_no" else "Write…"
        return CellContent(
            words,
            icon=None if own else icon("nothing"),
            tone="muted",
            foot=warning,
            foot_tone="warning",
            more=more,
        )
    return CellContent(
        excerpt(answer.text, 240) or CANNOT_TELL,
        "answered" if own else answer.state,
        _badge("accepted" if answer.settled else "undecided"),
        proposed=not answer.settled,
        foot=warning or answer.side,
        foot_tone="warning" if warning else "muted",
        more=more,
    )


def _key_date(row: GridRow, heading: Heading) -> CellContent:
    """Returns a date that was worked out. It is confirmed only if all that it comes from is."""
    if row.file.state != "scanned":
        return _not_read(row)
    day, sheet, term_end = key_date(row, heading), row.sheet, heading.name == TERM_END
    amended, amendments = _amended(row, "expiry_date")
    if amended and not term_end:
        amended = "May be amended"
    more = sheet.key_dates.working, amendments
    sources = [sheet.answers[each] for each in _TERM_QUESTIONS if sheet.values.get(each) is not None]
    if day:
        words = format_date(day)
    elif sheet.values.get("expiry_date") == PERPETUAL:
        words = "No end date"
    elif not term_end and sheet.values.get("renews_automatically") == "no":
        words = "Does not renew"
    else:
        return CellContent(
            CANNOT_TELL, "", icon("nothing"), "muted", foot=amended, foot_tone="warning", more=more
        )
    settled = all(each.settled for each in sources)
    remark = "passed" if day and day < sheet.as_of else "if renewed" * bool(sheet.key_dates.renewals)
    return CellContent(
        words,
        "confirmed" if settled else "proposed",
        _badge("accepted" if settled else "undecided"),
        proposed=not settled,
        foot=amended or remark,
        foot_tone="warning" if amended else "muted",
        more=more,
    )


def _clause(row: GridRow, cell: GridCell) -> CellContent:
    more = (
        cell.words,
        cell.risk and f"Rated {cell.risk} risk.",
        wording.by_whom("Confirmed absent", cell.absent.who, cell.absent.when) if cell.absent else "",
        _NONE_FOUND * (cell.state == "none found"),
    )
    if cell.state in _ICONS:
        tones: dict[str, Tone] = {"not read": "warning", "confirmed absent": "text"}
        foot = "expected" * cell.alert
        if cell.state == "not read" and row.file.state == "scanned" and row.file.unchecked:
            foot = "None found in the part that was read"
        words, tone = cell.state.capitalize(), tones.get(cell.state, "muted")
        return CellContent(words, "", icon(_ICONS[cell.state]), tone, foot=foot, alert=cell.alert, more=more)
    undecided = cell.state == "undecided"
    long_shot = undecided and row.strength(cell.clause) < POSSIBLE
    doubt = "long shot" if long_shot else "possible" * (cell.status_word in ("possible", "long shot"))
    return CellContent(
        operative_words(cell.words),
        cell.state,
        _badge(cell.state),
        "muted" if long_shot else "text",
        proposed=undecided,
        foot=" · ".join(filter(None, (cell.risk and f"{cell.risk} risk", cell.side, doubt))),
        foot_tone=RISK_TONES[cell.risk],
        alert=cell.alert and not long_shot,
        more=more,
    )


def _badge(state: str) -> QIcon:
    palette = QApplication.palette()
    key = state, palette.window().color().lightness()
    if key not in _badges:
        _badges[key] = state_icon(state, palette)  # type: ignore[arg-type]
    return _badges[key]
