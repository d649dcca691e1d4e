"""Moving among the highlights, and deciding and changing them."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from reviewer.app.review import Change, Review
from reviewer.cascade.findings import KEY_FACTS
from reviewer.gui.common import dialogs
from reviewer.gui.common.widgets import keys_of, literal
from reviewer.gui.document.entry_rows import others_with
from reviewer.gui.document.list_entries import in_order
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter.decisions import State
from reviewer.matter.highlights import Highlight
from reviewer.matter.wording import excerpt, spelled

NOT_SAVED = "That change was not saved."


def saving(
    review_state: ReviewState, edit: Future[Change], new: bool = False, failure: str = NOT_SAVED
) -> None:
    """Reports an edit once it is on disk. A `new` highlight then becomes the current one."""

    def saved(change: Change) -> None:
        review_state.said.emit(f"Saved: {change.label}")
        if (
            change.keys
            and change.file_id == review_state.file_id
            and (new or review_state.key in change.keys)
        ):
            review_state.choose(change.keys[0], reveal=False)  # The list may have it under another type now.

    review_state.when_done(edit, failure, saved)


class DecisionActions(QObject):
    def __init__(self, window: QWidget, review_state: ReviewState, commands: Commands) -> None:
        super().__init__(window)
        self._window, self._review_state, self._commands = window, review_state, commands
        self._unsaved: list[str] = []  # Still shown as undecided, but not to be offered again.
        self._first_lost: str | None = None
        self._drafts: dict[tuple[Path, int, str], str] = {}  # Notes that could not be saved.
        c = commands
        for action, change in (
            (c.accept, partial(self._decide, "accepted", False)),
            (c.reject, partial(self._decide, "rejected", False)),
            (c.flag, partial(self._decide, "flagged", False)),
            (c.accept_all, partial(self._decide, "accepted", True)),
            (c.reject_all, partial(self._decide, "rejected", True)),
            (c.undecide, partial(self._decide, "undecided", False)),
            (c.change_type, self._change_type),
            (c.note, self._note),
            (c.correct_value, self._correct_value),
            (c.discard, self._discard),
        ):
            action.triggered.connect(lambda _=False, change=change: self._on_current(change))
        c.next.triggered.connect(lambda: self._step(1))
        c.previous.triggered.connect(lambda: self._step(-1))
        c.next_undecided.triggered.connect(lambda: self._to_undecided())
        c.previous_undecided.triggered.connect(lambda: self._to_undecided(backwards=True))
        c.undo.triggered.connect(lambda: self._travel(Review.undo, "Undone"))
        c.redo.triggered.connect(lambda: self._travel(Review.redo, "Redone"))
        review_state.listing_changed.connect(self._enable)
        review_state.current_changed.connect(self._enable)
        review_state.page_changed.connect(self._enable)
        review_state.undo_changed.connect(self._name_undo)
        review_state.matter_changed.connect(self._unsaved.clear)
        self._enable()
        self._name_undo()

    def _enable(self) -> None:
        c, current, listing = self._commands, self._review_state.highlight, self._review_state.listing
        if self._review_state.page != DOCUMENT:  # A key must not decide a clause that is out of sight.
            current = listing = None
        for action in (
            c.accept,
            c.reject,
            c.flag,
            c.accept_all,
            c.reject_all,
            c.change_type,
            c.move_ends,
            c.note,
        ):
            action.setEnabled(current is not None)
        c.undecide.setEnabled(current is not None and current.state != "undecided")
        c.correct_value.setEnabled(current is not None and current.clause in KEY_FACTS)
        c.discard.setEnabled(current is not None and bool(current.when))
        for action in (c.next, c.previous, c.next_undecided, c.previous_undecided, c.mark):
            action.setEnabled(listing is not None)

    def _name_undo(self) -> None:
        review, c = self._review_state.review, self._commands
        labels = (review.undo_label, review.redo_label) if review else (None, None)
        for action, verb, label in zip((c.undo, c.redo), ("Undo", "Redo"), labels, strict=True):
            action.setText(f"&{verb} {literal(label or '')}".strip())
            # A decision still on its way to the disk can already be undone, since edits queue in order.
            action.setEnabled(label is not None or (action is c.undo and bool(self._unsaved)))

    def _on_current(self, change: Callable[[Review, int, Highlight], None]) -> None:
        review_state = self._review_state
        if review_state.review and review_state.file and (current := review_state.highlight):
            change(review_state.review, review_state.file.id, current)

    def _decide(
        self, state: State, every_type: bool, review: Review, file_id: int, current: Highlight
    ) -> None:
        review_state, keys = self._review_state, [current.key]
        if every_type and review_state.listing:
            keys = [
                each.key
                for each in (current, *others_with(current, review_state.listing))
                if self._is_open(each) or each is current
            ]
        self._unsaved += keys

        def settle() -> None:
            for key in set(keys).intersection(self._unsaved):  # Renaming the matter empties it.
                self._unsaved.remove(key)
            if not self._unsaved:
                self._first_lost = None
            self._name_undo()

        def saved(change: Change) -> None:
            settle()
            if current.level > review_state.setting and review_state.key == current.key:
                review_state.choose(current.key, reveal=False)  # It has left the types that were not found.
            review_state.said.emit(f"Saved: {change.label}. {self._all_done()}")

        def lost() -> None:
            # Back to the first of a run of decisions that were lost, so that none is passed over.
            self._first_lost = self._first_lost or current.key
            review_state.show(file_id, self._first_lost)
            settle()

        review_state.when_done(review.decide(file_id, keys, state), NOT_SAVED, saved, lost)
        self._name_undo()
        if state == "undecided":
            return
        if current.level <= review_state.setting:
            self._to_undecided()
        elif state == "rejected":
            near = review_state.nearest(current.clause)
            review_state.choose(next((each.key for each in near if self._is_open(each)), current.key))

    def _is_open(self, highlight: Highlight) -> bool:
        return highlight.state == "undecided" and highlight.key not in self._unsaved

    def _all_done(self) -> str:
        review_state = self._review_state
        if not review_state.listing or any(
            self._is_open(each) for each in review_state.filter.keep(review_state.listing.highlights)
        ):
            return ""
        if review_state.filter.narrows:
            return "Nothing is left to decide under this filter."
        done = review_state.file.caveat if review_state.file else ""
        done = f"No highlight here is left to decide. {done}".strip()
        if self._commands.next_file.isEnabled():
            done += f" {keys_of(self._commands.next_file)} goes to the next file."
        return done

    def _to_undecided(self, backwards: bool = False) -> None:
        review_state = self._review_state
        if not review_state.listing:
            return
        found = review_state.listing.next_undecided(
            review_state.key,
            by="document" if review_state.filter.by_page else "list",
            backwards=backwards,
            among=lambda each: review_state.filter.passes(each) and each.key not in self._unsaved,
        )
        if found:
            review_state.choose(found.key)
        elif not self._unsaved:
            review_state.said.emit(self._all_done())

    def _step(self, by: int) -> None:
        review_state = self._review_state
        keys = (
            [each.key for each in in_order(review_state.listing, review_state.filter)]
            if review_state.listing
            else []
        )
        if review_state.key in keys:
            review_state.choose(keys[(keys.index(review_state.key) + by) % len(keys)])
        elif keys:
            review_state.choose(keys[0 if by > 0 else -1])

    def _travel(self, move: Callable[[Review], Future[Change | None]], verb: str) -> None:
        review_state = self._review_state

        def moved(change: Change | None) -> None:
            if change:
                if change.file_id is not None:
                    review_state.show(change.file_id, change.keys[0] if change.keys else None)
                review_state.said.emit(f"{verb}: {change.label.partition(' ')[2]}")

        if review_state.review:
            review_state.when_done(move(review_state.review), f"Nothing was {verb.lower()}.", moved)

    def _change_type(self, review: Review, file_id: int, current: Highlight) -> None:
        def change(clause: str) -> None:
            if clause != current.clause:
                saving(self._review_state, review.change_type(file_id, current.key, clause))

        quote = f"Now {current.clause}: “{excerpt(current.quote, 200)}”"
        dialogs.TypePicker(self._window, "Change type", quote, review.models.types, change).open()

    def _note(self, review: Review, file_id: int, current: Highlight) -> None:
        about = review.path, file_id, current.key

        def write(note: str) -> None:
            if note != current.note:
                edit = review.set_note(file_id, current.key, note)
                edit.add_done_callback(
                    lambda _: self._drafts.update({about: note} if edit.exception() else {})
                )
                saving(self._review_state, edit)

        draft, quote = self._drafts.pop(about, current.note), f"“{excerpt(current.quote, 400)}”"
        dialogs.ask_note(self._window, spelled(current.clause), draft, write, quote=quote)

    def _correct_value(self, review: Review, file_id: int, current: Highlight) -> None:
        def correct(value: str) -> None:
            if value != (current.value or ""):
                saving(self._review_state, review.correct_value(file_id, current.key, value or None))

        prompt = (
            f"The contract says: “{excerpt(current.quote, 400)}”\n\n"
            "Leave the box empty to go back to the value that was read from these words."
        )
        dialogs.ask_line(self._window, current.clause, prompt, current.value or "", "Save value", correct)

    def _discard(self, review: Review, file_id: int, current: Highlight) -> None:
        saving(self._review_state, review.discard(file_id, current.key))
