"""How each cell of the grid reads."""

from dataclasses import dataclass

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from reviewer.app.views.grid_view import Heading
from reviewer.gui.common import wording
from reviewer.gui.common.icons import icon
from reviewer.gui.common.row_list import Tone
from reviewer.gui.document.tags import in_brief, in_full
from reviewer.gui.viewer.highlights import state_icon
from reviewer.gui.window.file_pane import standing_of
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.grid import GridCell, GridRow
from reviewer.matter.wording import POSSIBLE, count, excerpt, spelled

_TONES: dict[str, Tone] = {
    "accepted": "good",
    "flagged": "bad",
    "not read": "warning",
    "confirmed absent": "text",
}
RISK_TONES: dict[str, Tone] = {"": "muted", "low": "good", "medium": "warning", "high": "bad"}
_ICONS = {"none found": "nothing", "confirmed absent": "absent", "not read": "warning"}
_NONE_FOUND = "That does not show that there is no such clause. Open it to see the nearest passages."
_badges: dict[tuple[str, int], QIcon] = {}


@dataclass(frozen=True, slots=True)
class CellContent:
    """A line of state, above up to two lines of words."""

    state: str = ""
    words: str = ""
    icon: QIcon | None = None
    tone: Tone = "muted"
    words_tone: Tone = "text"
    aside: str = ""  # At the right of the state.
    aside_tone: Tone = "muted"
    foot: str = ""  # A warning, which takes the place of the second line of words.
    alert: bool = False
    share: float | None = None  # Drawn as a bar.
    more: tuple[str, ...] = ()

    @property
    def spoken(self) -> str:
        return ", ".join(filter(None, (self.state, self.aside, self.words, self.foot)))


def cell_content(row: GridRow, heading: Heading, working: bool) -> CellContent:
    if heading.kind == "progress":
        return _progress(row, working)
    if heading.kind == "tags":
        return _tags(row.file)
    if heading.kind == "alerts":
        return _alerts(row)
    if heading.own:
        if answer := row.answer(heading.own):
            return CellContent(words=excerpt(answer, 240), more=(excerpt(answer, 2000),))
        prompt = "Choose…" if heading.own.choices else "Write…"
        return CellContent(words=prompt if row.file.readable else "", words_tone="muted")
    return _clause(row, row.cell(heading.name))


def family_of(row: GridRow) -> str:
    if row.base:
        return f"{row.relation.capitalize()} to {row.base.name}"
    if row.amended_by:
        return f"Has {count(len(row.amended_by), 'amendment')}"
    return f"Same as {row.file.copies[0]}" if row.file.copies else ""


def _progress(row: GridRow, working: bool) -> CellContent:
    picture, words, tone = standing_of(row.file, row.scope.checklist, row.scope.setting, working)
    if row.file.state != "scanned":
        state, _, cause = words.partition(": ")
        return CellContent(state, cause, icon(picture), tone, "muted", more=(row.file.caveat,))
    caveat = words if row.file.caveat else ""
    counts = f"{row.decided} of {row.total} decided" if row.total else "No highlights"
    share = None if caveat or not row.total else row.decided / row.total
    more = (wording.reviewed(row.reviewed) if row.reviewed else "", row.file.caveat, *row.file.warnings)
    if row.reviewed:
        then, now = row.reviewed.value["checklist"], row.scope.checklist
        narrower = f"Only for {then}" if then and not (now and now.name == then) else ""
        return CellContent(
            "Reviewed", counts, icon("done"), "good", foot=caveat or narrower, share=share, more=more
        )
    lapsed = "Changed since reviewed" if row.file.lapsed_review else ""
    return CellContent("Not reviewed", counts, icon("file"), foot=caveat or lapsed, share=share, more=more)


def _tags(file: FileEntry) -> CellContent:
    if not file.tags:
        return CellContent("No tag", icon=icon("nothing")) if file.taggers else CellContent("Not tagged")
    if all(tag.confirmed for tag in file.tags):
        return CellContent("Confirmed", in_brief(file.tags), _badge("accepted"), "good", more=in_full(file))
    return CellContent("Suggested", in_brief(file.tags), _badge("undecided"), more=in_full(file))


def _alerts(row: GridRow) -> CellContent:
    """Returns a row's alerts cell. An unlikely match must not look like a red flag that was found."""
    cells, missing = [row.cell(each) for each in row.red_flags], spelled(", ".join(row.missing))
    red = spelled(", ".join(f"{each.clause} ({each.status_word})" for each in cells))
    more = (red and f"Red flags: {red}.", missing and f"Expected and not found: {missing}.", row.file.caveat)
    foot = missing and f"Lacks {missing}"
    tiers: tuple[tuple[list[GridCell], str, str, Tone], ...] = (
        ([each for each in cells if each.state != "undecided"], "red flag", "failed", "bad"),
        ([each for each in cells if not _long_shot(row, each)], "possible red flag", "warning", "warning"),
        (cells * (not missing), "long shot", "nothing", "muted"),
    )
    for these, noun, picture, tone in tiers:
        if these:
            names = spelled(", ".join(each.clause for each in these))
            aside = f"+{len(cells) - len(these)}" * (len(cells) > len(these))
            state = count(len(these), noun)
            return CellContent(
                state,
                names,
                icon(picture),
                tone,
                "muted" if tone == "muted" else "text",
                aside=aside,
                foot=foot,
                more=more,
            )
    if missing:
        return CellContent(
            f"Lacks {len(row.missing)} expected", missing, icon("warning"), "warning", more=more
        )
    checklist = row.scope.checklist
    if checklist and any(row.state(clause) == "not read" for clause, role in checklist.items if role):
        return CellContent("Not fully checked", icon=icon("warning"), tone="warning", more=more)
    return CellContent("Nothing stands out", icon=icon("nothing"))


def _long_shot(row: GridRow, cell: GridCell) -> bool:
    return cell.state == "undecided" and row.strength(cell.clause) < POSSIBLE


def _clause(row: GridRow, cell: GridCell) -> CellContent:
    others = cell.undecided - (cell.state == "undecided") * len(cell.keys)
    words, tone = cell.words, "muted" if _long_shot(row, cell) else "text"
    if not cell.keys:
        rejected = f"{cell.rejected} rejected" if cell.rejected and cell.state == "none found" else ""
        words, tone = ("Expected" if cell.alert else rejected), "muted"
        if cell.state == "not read" and row.file.state == "scanned" and row.file.unchecked:
            words = "None found in the part that was read"
    aside = f"+{others} undecided" * (others > 0)
    if cell.state == "undecided" and cell.status_word != "undecided":
        aside = cell.status_word
    more = (
        cell.words,
        f"{count(others, 'more passage')} to decide." if others > 0 else "",
        cell.risk and f"Rated {cell.risk} risk.",
        wording.by_whom("Confirmed absent", cell.absent.who, cell.absent.when) if cell.absent else "",
        f"Possibly superseded by {', '.join(row.amended_by)}." if cell.superseded else "",
        _NONE_FOUND * (cell.state == "none found"),
    )
    return CellContent(
        state=cell.state.capitalize(),
        words=words,
        icon=icon(_ICONS[cell.state]) if cell.state in _ICONS else _badge(cell.state),
        tone=_TONES.get(cell.state, "muted"),
        words_tone="text" if tone == "text" else "muted",
        aside=f"{cell.risk} risk" if cell.risk else aside,
        aside_tone=RISK_TONES[cell.risk],
        foot="Possibly superseded" if cell.superseded else "",
        alert=cell.alert and not _long_shot(row, cell),
        more=more,
    )


def _badge(state: str) -> QIcon:
    palette = QApplication.palette()
    key = state, palette.window().color().lightness()
    if key not in _badges:
        _badges[key] = state_icon(state, palette)  # type: ignore[arg-type]
    return _badges[key]
