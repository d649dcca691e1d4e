"""Fills the grid's column for a free question with each contract's closest sentence."""

from dataclasses import replace

from reviewer.answers.asking.free_questions import is_free_question
from reviewer.answers.asking.ranking import CLOSE, PassageMatch
from reviewer.app.asking.matter_search import MatterSearch, closest
from reviewer.app.background.db_thread import DbThread
from reviewer.app.views.grid_view import Arranged, ClosestWords, Heading

_BATCH = 100  # Quotes read at a time, so that a decision does not wait long to be saved.


class QuoteColumns:
    """Remembers its quotes, so that a grid costs only the contracts embedded since. For one thread."""

    def __init__(self, db_thread: DbThread, search: MatterSearch) -> None:
        self._db_thread, self._search = db_thread, search
        self._known: dict[str, dict[int, ClosestWords]] = {}  # By question, then by the embedding's number.

    def fill(self, arranged: Arranged) -> Arranged:
        """Returns the grid with quotes under each heading that is a free question."""
        asked = [each for each in arranged.headings if each.question and is_free_question(each.question)]
        self._known = {each.name: self._known.get(each.name, {}) for each in asked}
        if not asked:
            return arranged
        embedder = self._search.embedder
        ready = embedder.ready()
        files = [row.file for row in arranged.table.rows]
        if preparing := any(file.document not in ready and embedder.will_embed(file) for file in files):
            embedder.wake(hurry=True)
        headings = tuple(self._filled(each, ready) if each in asked else each for each in arranged.headings)
        return replace(arranged, headings=headings, preparing=preparing)

    def _filled(self, heading: Heading, ready: dict[str, int]) -> Heading:
        known = self._known[heading.name]
        scores = self._search.score(heading.name, [each for each in ready if ready[each] not in known])
        matches = [(document, closest(scored)) for document, scored in scores]
        for first in range(0, len(matches), _BATCH):
            known |= self._quotes(matches[first : first + _BATCH], ready)
        self._known[heading.name] = {each: known[each] for each in ready.values() if each in known}
        return replace(heading, quotes={x: known[number] for x, number in ready.items() if number in known})

    def _quotes(
        self, matches: list[tuple[str, PassageMatch | None]], ready: dict[str, int]
    ) -> dict[int, ClosestWords]:
        quotes = self._db_thread.do(
            lambda matter: [
                matter.index.quote(each, *match.sentence) if match else None for each, match in matches
            ]
        )
        return {
            ready[document]: ClosestWords(" ".join(quote.text.split()), quote.place, match.score < CLOSE)
            if match and quote
            else ClosestWords()
            for (document, match), quote in zip(matches, quotes, strict=True)
        }
