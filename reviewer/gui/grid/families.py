"""Confirming the proposed families, and placing a document by hand."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QRadioButton, QWidget

from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.review import Review
from reviewer.gui.common.background import Receiver
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.icons import icon
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import STRETCH, ElidedLabel, button, column, label, row, show_text
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.grid.forms import Form
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter import setup
from reviewer.matter.families import FamilyProposal, particulars, propose_families
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.setup import FamilyLink

_EXECUTOR = SerialExecutor("families")


def propose(
    review_state: ReviewState,
    review: Review,
    then: Callable[[list[FamilyProposal]], object],
    via: Receiver | None = None,
) -> None:
    """Works out the proposed families in the background, and passes them to `then`."""
    work = _EXECUTOR.ask(propose_families, review.files, review.setup)
    review_state.when_done(work, "Families could not be proposed.", then, via=via)


class Families(Dialog):
    """A dialog that lists the proposed and the confirmed family links."""

    def __init__(self, parent: QWidget, review_state: ReviewState) -> None:
        self._review_state = review_state
        self.lines: list[FamilyProposal] = []
        self._settled: dict[int, FamilyLink] = {}
        self.list = RowList("Amendments and schedules", self._describe)
        self.list.setFrameShape(RowList.Shape.StyledPanel)
        self.remark = label("Comparing titles, parties and dates…", "muted", wrap=True)
        self.confirm, self.every = (
            button("&Confirm", self._confirm),
            button("Confirm &all", self._confirm_all),
        )
        self._others = (
            button("C&hange…", self._change),
            button("&Stands alone", lambda: self._link({self._line.file.id: FamilyLink()})),
            button("&Open", self._open),
        )
        hint = label(
            "The grid lists amendments and schedules under their base agreement, once you confirm them. "
            "Where an amendment changes the term, the agreement then shows both.", wrap=True,
        )  # fmt: skip
        self.about = ElidedLabel(), ElidedLabel()
        tools = row(self.confirm, *self._others, STRETCH, self.every)
        super().__init__(parent, "Families", hint, self.list, column(*self.about, gap=2), tools, self.remark)
        self.list.chosen.connect(self._enable)
        self.list.entered.connect(self.confirm.click)
        review_state.files_changed.connect(self._show)
        self._enable()
        self.resize(900, 520)
        if review := review_state.review:
            propose(review_state, review, self._arrive, review_state.receiver(self))

    @property
    def _line(self) -> FamilyProposal:
        return self.lines[self.list.currentIndex().row()]

    def _arrive(self, proposals: list[FamilyProposal]) -> None:
        if review := self._review_state.review:
            proposed, links = {each.file.id for each in proposals}, review.setup.families
            settled = [
                FamilyProposal(f, links[f.id]) for f in review.files if f.id in links and f.id not in proposed
            ]
            self.lines = [*sorted(proposals, key=lambda each: each.link.base is None), *settled]
        none = "Nothing here reads like an amendment or a schedule. " * (not self.lines)
        show_text(
            self.remark,
            f"{none}To place any other document, right-click its row in the grid and choose Family.",
        )
        self.list.show_rows(len(self.lines), 0 if self.lines else None)
        self._show()

    def _show(self) -> None:
        if review := self._review_state.review:
            links = review.setup.families.items()
            self._settled = {
                each: link for each, link in links if link.base is None or review.file(link.base)
            }
        self.list.viewport().update()
        self._enable()

    def _describe(self, number: int) -> ListRow:
        line, review = self.lines[number], self._review_state.review
        settled = self._settled.get(line.file.id)
        link = settled or line.link
        base = review.file(link.base) if review and link.base else None
        detail = f"{link.relation.capitalize()} to {base.name}" if base else "Stands alone"
        if settled:
            return ListRow(
                line.file.name,
                "confirmed",
                detail,
                icon("done"),
                file_name=True,
                trailing_tone="good",
                more=(line.file.name, detail),
            )
        if not base:
            detail = f"{link.relation.capitalize()}, it seems, but its base agreement was not found"
        trailing = f"proposed: {', '.join(line.reasons)}" if base else ""
        picture = icon("member" if base else "warning")
        return ListRow(
            line.file.name, trailing, detail, picture, file_name=True, more=(line.file.name, detail, trailing)
        )

    def _waiting(self) -> dict[int, FamilyLink]:
        return {
            each.file.id: each.link
            for each in self.lines
            if each.reasons and each.file.id not in self._settled
        }

    def _enable(self) -> None:
        waiting = self._waiting()
        self.confirm.setEnabled(bool(self.lines) and self._line.file.id in waiting)
        self.every.setEnabled(bool(waiting))
        self.every.setText(f"Confirm &all {len(waiting):,} proposed" if len(waiting) > 1 else "Confirm &all")
        for each in self._others:
            each.setEnabled(bool(self.lines))
        if self.lines and (review := self._review_state.review):
            line = self._line
            base = review.file(self._settled.get(line.file.id, line.link).base or 0)
            self.about[0].setText(f"This one: {particulars(line.file, review.setup)}")
            self.about[1].setText(f"Its base: {particulars(base, review.setup)}" if base else "")

    def _link(self, links: dict[int, FamilyLink]) -> None:
        if review := self._review_state.review:
            saving(self._review_state, review.arrange(setup.link_files, links))
        self.list.setFocus()
        self.list.setCurrentIndex(
            self.list.rows.index(min(self.list.currentIndex().row() + 1, len(self.lines) - 1))
        )

    def _confirm(self) -> None:
        self._link({self._line.file.id: self._line.link})

    def _confirm_all(self) -> None:
        self._link(self._waiting())

    def _change(self) -> None:
        FamilyEditor(self, self._review_state, self._line.file, self._line.link).open()

    def _open(self) -> None:
        file_id = self._line.file.id
        self.close()
        self._review_state.turn_to(DOCUMENT)
        self._review_state.show(file_id)


class FamilyEditor(Form):
    def __init__(
        self, parent: QWidget, review_state: ReviewState, file: FileEntry, proposed: FamilyLink | None = None
    ) -> None:
        settled = review_state.review.setup.families.get(file.id) if review_state.review else None
        link = settled or proposed or FamilyLink(None, "amendment")
        self._file = file
        self._files = self._shown = [
            each for each in review_state.files if each.id != file.id and not each.earlier
        ]
        self.relations: dict[setup.Relation, QRadioButton] = {
            "amendment": QRadioButton("&Amends"),
            "schedule": QRadioButton("Is a &schedule to"),
            "": QRadioButton("Stands a&lone"),
        }
        name = ElidedLabel("strong")
        name.setText(file.name)
        self.words = QLineEdit(placeholderText="Type part of the base agreement's name")
        self.words.setAccessibleName("Find the base agreement")
        self.list = RowList("Base agreement", lambda n: ListRow(self._shown[n].name, file_name=True))
        self.list.setFrameShape(RowList.Shape.StyledPanel)
        self.list.verticalHeader().setDefaultSectionSize(self.list.fontMetrics().height() + 8)
        parts = name, row(*self.relations.values(), STRETCH, gap=16), column(self.words, self.list)
        super().__init__(parent, review_state, "Family", *parts, verb="Save")
        for part in (self.words, self.list):
            self.relations[""].toggled.connect(part.setDisabled)
        self.relations[link.relation].setChecked(True)
        self.words.textChanged.connect(self._narrow)
        self.list.entered.connect(self.accept)
        at = next((n for n, each in enumerate(self._shown) if each.id == link.base), None)
        self.list.show_rows(len(self._shown), at)
        self.resize(640, 460)
        self.list.bring_into_view(at or 0)
        self.words.setFocus(Qt.FocusReason.OtherFocusReason)

    def _narrow(self, typed: str) -> None:
        words = typed.casefold().split()
        self._shown = [
            each
            for each in self._files
            if all(word in f"{each.display_name} {each.name}".casefold() for word in words)
        ]
        self.list.show_rows(len(self._shown), 0 if self._shown else None)

    def save(self) -> None:
        relation = next(each for each, radio in self.relations.items() if radio.isChecked())
        number = self.list.currentIndex().row()
        if relation and number < 0:
            self.refuse("Choose the base agreement from the list.")
        else:
            link = FamilyLink(self._shown[number].id, relation) if relation else FamilyLink()
            self.arrange(setup.link_files, {self._file.id: link})
