"""Moving among the clauses and deciding them, one key each."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QObject

from reviewer.app.review import Change, Review
from reviewer.app.views.listing import SUMMARY_KEY
from reviewer.gui.common.widgets import keys_of, literal
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter import clause_edits, edits
from reviewer.matter.answering import answer_edits
from reviewer.matter.answering.shown_answers import ShownAnswer
from reviewer.matter.decisions import State
from reviewer.matter.listed_clauses import ListedClause

NOT_SAVED = "That change was not saved."


def saving(
    review_state: ReviewState, edit: Future[Change], new: bool = False, failure: str = NOT_SAVED
) -> None:
    """Reports an edit once it is on disk. A `new` highlight then becomes the current one."""

    def saved(change: Change) -> None:
        review_state.said.emit(f"Saved: {change.label}")
        if new and change.keys and change.file_id == review_state.file_id:
            review_state.choose(change.keys[0], reveal=False)

    review_state.when_done(edit, failure, saved)


class DecisionActions(QObject):
    def __init__(
        self,
        parent: QObject,
        review_state: ReviewState,
        commands: Commands,
        answers_in_view: Callable[[bool], Sequence[ShownAnswer] | None],
        weak_in_view: Callable[[], Sequence[ListedClause]],
    ) -> None:
        super().__init__(parent)
        self._review_state, self._commands = review_state, commands
        self._answers_in_view, self._weak_in_view = answers_in_view, weak_in_view
        self._unsaved: list[tuple[int, str]] = []  # Still shown as undecided, but not to be offered again.
        self._first_lost: str | None = None
        c = commands
        c.accept.triggered.connect(lambda: self._decide("accepted"))
        c.reject.triggered.connect(lambda: self._decide("rejected"))
        c.flag.triggered.connect(lambda: self._decide("flagged"))
        c.undecide.triggered.connect(lambda: self._decide("undecided"))
        c.dismiss_weak.triggered.connect(self._dismiss_weak)
        for number, action in enumerate(c.ticks):
            action.triggered.connect(lambda _=False, number=number: self.tick(number))
        c.next.triggered.connect(lambda: self._step(1))
        c.previous.triggered.connect(lambda: self._step(-1))
        c.summary.triggered.connect(lambda: review_state.choose(SUMMARY_KEY))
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
        c, review_state = self._commands, self._review_state
        clause, current, listing = review_state.clause, review_state.highlight, review_state.listing
        if review_state.page != DOCUMENT:  # A key must not decide a clause that is out of sight.
            clause = current = listing = None
        summary = listing.summary if listing and review_state.on_summary else None
        scanned = bool(review_state.file and review_state.file.state == "scanned")
        c.accept.setEnabled(current is not None or bool(summary and scanned and not summary.pending))
        for action in (c.reject, c.flag, c.change_type, c.move_ends, c.note):
            action.setEnabled(current is not None)
        members = clause.members if clause else [current] if current else []
        decided = any(each.state != "undecided" for each in members)
        c.undecide.setEnabled(decided or bool(summary and summary.confirmed))
        c.discard.setEnabled(current is not None and bool(current.when))
        c.dismiss_weak.setEnabled(bool(listing and listing.weak_undecided))
        c.own_questions.setEnabled(
            bool(clause and review_state.review and review_state.review.setup.questions)
        )
        for number, action in enumerate(c.ticks):
            action.setEnabled(clause is not None and number < len(clause.types))
        for action in (c.next, c.previous, c.next_undecided, c.previous_undecided, c.summary, c.mark):
            action.setEnabled(listing is not None)

    def _name_undo(self) -> None:
        review, c = self._review_state.review, self._commands
        labels = (review.undo_label, review.redo_label) if review else (None, None)
        for action, verb, label in zip((c.undo, c.redo), ("Undo", "Redo"), labels, strict=True):
            action.setText(f"&{verb} {literal(label or '')}".strip())
            # A decision still on its way to the disk can already be undone, since edits queue in order.
            action.setEnabled(label is not None or (action is c.undo and bool(self._unsaved)))

    def tick(self, number: int) -> None:
        """Ticks or unticks one of the current clause's types. On a decided clause that is saved at once."""
        review_state = self._review_state
        review, file_id, clause = review_state.review, review_state.file_id, review_state.clause
        if not review or file_id is None or not clause or number >= len(clause.types):
            return
        kind = clause.types[number]
        ticked = tuple(set(review_state.ticked(clause)) ^ {kind.name})
        review_state.set_ticks(clause, ticked)
        review_state.choose(kind.members[0].key if kind.name in ticked else clause.key, reveal=False)
        if ticked and clause.state in ("accepted", "flagged"):
            edit = review.edit(file_id, clause_edits.decide_clause, clause, clause.state, ticked)
            self._save(edit, file_id, [clause.key], partial(review_state.forget_ticks, clause.key, ticked))

    def _decide(self, state: State) -> None:
        review_state = self._review_state
        review, file_id, stop = review_state.review, review_state.file_id, review_state.stop
        clause, current = review_state.clause, review_state.highlight
        answers = self._answers_in_view(state == "accepted")
        if not review or file_id is None or not stop or answers is None:
            return
        if clause:
            ticked = review_state.ticked(clause)
            if state == "accepted" and not ticked:
                reject = keys_of(self._commands.reject)
                review_state.said.emit(f"Tick a type by its number first, or press {reject} if it is none.")
                return
            ticked = ticked or ((clause.types[0].name,) if state == "flagged" else ())
            edit = review.edit(
                file_id,
                clause_edits.decide_clause,
                clause,
                state,
                ticked,
                answers if state == "accepted" else (),
            )
            self._save(
                edit, file_id, [stop], partial(review_state.forget_ticks, stop, review_state.ticked(clause))
            )
        elif current:
            self._save(review.edit(file_id, edits.decide, [stop], state), file_id, [stop])
        else:
            self._save(
                review.edit(file_id, answer_edits.confirm_summary, answers, state == "accepted"),
                file_id,
                [stop],
            )
        if state == "undecided":
            return
        if clause or not current:
            self._to_undecided()
        elif state == "rejected" and current.level > review_state.setting:
            near = [each.key for each in review_state.nearest(current.clause) if each.state == "undecided"]
            review_state.choose(next((key for key in near if self._is_open(key)), stop))

    def _dismiss_weak(self) -> None:
        review_state = self._review_state
        review, file_id, listing = review_state.review, review_state.file_id, review_state.listing
        if not review or file_id is None or not listing:
            return
        if seen := [each for each in self._weak_in_view() if self._is_open(each.key)]:
            self._save(
                review.edit(file_id, clause_edits.dismiss_clauses, seen), file_id, [each.key for each in seen]
            )
        else:
            key = keys_of(self._commands.dismiss_weak)
            review_state.said.emit(f"These are the less likely clauses. {key} dismisses those in view.")
        if rest := [each.key for each in listing.weak_undecided if self._is_open(each.key)]:
            review_state.choose(rest[0])
        else:
            self._to_undecided()

    def _save(
        self, edit: Future[Change], file_id: int, keys: list[str], then: Callable[[], object] | None = None
    ) -> None:
        review_state, pending = self._review_state, [(file_id, key) for key in keys]
        self._unsaved += pending

        def settle() -> None:
            for each in set(pending).intersection(self._unsaved):  # Renaming the matter empties it.
                self._unsaved.remove(each)
            if not self._unsaved:
                self._first_lost = None
            self._name_undo()

        def saved(change: Change) -> None:
            settle()
            if then and file_id == review_state.file_id:
                then()
            review_state.said.emit(f"Saved: {change.label}. {self._all_done()}")

        def lost() -> None:
            # Back to the first of a run of decisions that were lost, so that none is passed over.
            self._first_lost = self._first_lost or keys[0]
            review_state.show(file_id, self._first_lost)
            settle()

        review_state.when_done(edit, NOT_SAVED, saved, lost)
        self._name_undo()

    def _is_open(self, key: str) -> bool:
        return (self._review_state.file_id, key) not in self._unsaved

    def _next_undecided(self, after: str | None, backwards: bool = False) -> str | None:
        """Returns the key of the next undecided stop, passing over those that are being saved."""
        if not (listing := self._review_state.listing):
            return None
        find = partial(
            listing.next_undecided, backwards=backwards, among=lambda each: self._is_open(each.key)
        )
        found = find(after)
        if found == SUMMARY_KEY and not self._is_open(SUMMARY_KEY):
            found = find(SUMMARY_KEY)
        return found

    def _all_done(self) -> str:
        review_state, c = self._review_state, self._commands
        if not review_state.file or review_state.file.state != "scanned" or self._next_undecided(None):
            return ""
        done = f"Nothing here is left to decide. {review_state.file.caveat}".strip()
        done += f" {keys_of(c.mark_reviewed)} marks it reviewed."
        return done + f" {keys_of(c.next_file)} goes to the next file." * c.next_file.isEnabled()

    def _to_undecided(self, backwards: bool = False) -> None:
        if found := self._next_undecided(self._review_state.stop, backwards):
            self._review_state.choose(found)
        elif not self._unsaved:
            self._review_state.said.emit(self._all_done())

    def _step(self, by: int) -> None:
        review_state = self._review_state
        if review_state.listing:
            keys = [SUMMARY_KEY, *(each.key for each in review_state.listing.clauses)]
            at = keys.index(review_state.stop) if review_state.stop in keys else 0
            review_state.choose(keys[(at + by) % len(keys)])

    def _travel(self, move: Callable[[Review], Future[Change | None]], verb: str) -> None:
        review_state = self._review_state

        def moved(change: Change | None) -> None:
            if change:
                if change.file_id is not None:
                    review_state.show(change.file_id, change.keys[0] if change.keys else None)
                review_state.said.emit(f"{verb}: {change.label.partition(' ')[2]}")

        if review_state.review:
            review_state.when_done(move(review_state.review), f"Nothing was {verb.lower()}.", moved)
