"""A list of passages, each under a heading. They are fetched a few at a time, as they come into view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QColor, QPainter, QTextCursor, QTextDocument
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from reviewer.gui.common.background import Receiver
from reviewer.gui.common.redline import markup, spoken
from reviewer.gui.common.row_list import Index, ListRow, RowList
from reviewer.gui.common.theme import colours
from reviewer.matter.drafts.text_diff import Run

_BATCH = 20
_PAINTED = 1000  # Characters: more than the widest card shows.


@dataclass(frozen=True)
class PassageCard:
    heading: ListRow
    body: Sequence[Run] = ()
    subject: Any = None


Fetch = Callable[[int, int, Callable[[Sequence[PassageCard]], None]], object]


class CardList(RowList):
    ready = Signal(object)  # The current card, as soon as it is known.

    def __init__(self, name: str, lines: int) -> None:
        self.lines = lines
        self._batches: dict[int, Sequence[PassageCard]] = {}
        self._stale: dict[int, Sequence[PassageCard]] = {}
        self._fetch: Fetch = lambda *_: None
        self._awaited: int | None = None
        super().__init__(name, self._describe)
        self.receiver = Receiver(self)  # For a fetch to wait through. Showing another list drops it.
        self.setItemDelegate(_CardDelegate(self, self.itemDelegate()))
        self.set_lines(lines)
        self.chosen.connect(self._announce)

    def set_lines(self, lines: int) -> None:
        """Sets how many lines of its passage a card has room for."""
        self.lines, line = lines, self.fontMetrics().height()
        self.verticalHeader().setDefaultSectionSize((lines + 1) * line + 18)
        self.verticalScrollBar().setSingleStep(2 * line)

    def show_cards(self, count: int, fetch: Fetch, current: int | None = None, again: bool = False) -> None:
        """Shows a new list. With `again`, the old cards stay until the new ones have been fetched."""
        self.receiver.drop()
        self._stale = {n: cards for n, cards in self._batches.items() if cards} if again else {}
        self._batches, self._fetch, self._awaited = {}, fetch, None
        self.show_rows(0 if not again else count, None)
        self.show_rows(count, current)
        if not again:
            self.scrollToTop()

    def choose(self, number: int) -> None:
        self.setCurrentIndex(self.rows.index(number))

    def card(self, number: int) -> PassageCard | None:
        """Returns a card, or starts to fetch it and returns None."""
        batch = number // _BATCH

        def take(cards: Sequence[PassageCard]) -> None:
            self._batches[batch] = cards
            self.viewport().update()
            if self._awaited is not None and self._awaited // _BATCH == batch:
                self._announce(self._awaited)

        if batch not in self._batches:
            self._batches[batch] = ()
            self._fetch(batch * _BATCH, min((batch + 1) * _BATCH, self.rows.rowCount()), take)
        return _within(self._batches[batch], number)

    def shown(self, number: int) -> PassageCard | None:
        return self.card(number) or _within(self._stale.get(number // _BATCH, ()), number)

    def _announce(self, number: int) -> None:
        card = self.card(number)
        self._awaited = None if card else number
        if card:
            self.ready.emit(card)

    def _describe(self, number: int) -> ListRow:
        card = self.card(number)
        return replace(card.heading, detail=spoken(card.body)) if card else ListRow("")


def _within(batch: Sequence[PassageCard], number: int) -> PassageCard | None:
    return batch[number % _BATCH] if number % _BATCH < len(batch) else None


class _CardDelegate(QStyledItemDelegate):
    def __init__(self, view: CardList, headings: Any) -> None:
        super().__init__(view)
        self._view, self._headings = view, headings

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        card, theme, box = self._view.shown(index.row()), colours(), option.rect
        line = option.fontMetrics.height()
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(theme.chosen))
            if option.state & QStyle.StateFlag.State_HasFocus:
                painter.fillRect(box.left(), box.top(), 3, box.height(), QColor(theme.accent))
        painter.fillRect(box.left(), box.bottom(), box.width(), 1, QColor(theme.line))
        if card:
            top = QStyleOptionViewItem(option)
            top.rect, top.state = box.adjusted(2, 6, 0, line + 6 - box.height()), QStyle.StateFlag.State_None
            self._headings.paint_row(painter, top, card.heading)
            painter.translate(box.left() + 10, box.top() + line + 9)
            width = box.width() - 18
            self._typeset(card.body, width).drawContents(
                painter, QRectF(0, 0, width, box.height() - line - 11)
            )
        painter.restore()

    def _typeset(self, runs: Sequence[Run], width: int) -> QTextDocument:
        kept, room = [], _PAINTED
        for kind, text in runs:
            if room > 0:
                kept.append(Run(kind, text[:room].replace("\n", " ")))
                room -= len(text)
        document = QTextDocument()
        document.setDefaultFont(self._view.font())
        document.setDocumentMargin(0)
        document.setHtml(markup(kept))
        document.setTextWidth(width)
        document.size()  # Which lays it out.
        layout = document.firstBlock().layout()
        if layout.lineCount() > self._view.lines:
            cursor = QTextCursor(document)
            cursor.setPosition(max(layout.lineAt(self._view.lines).textStart() - 4, 0))
            cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText("…")
        return document
