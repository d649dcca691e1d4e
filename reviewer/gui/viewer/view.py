"""The widget that shows a document. All places in it are offsets into `Document.text`."""

from collections.abc import Hashable, Iterable

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QHBoxLayout, QMenu, QToolTip, QVBoxLayout, QWidget

from reviewer.documents.document import Aside, Document
from reviewer.documents.structure.citations import citation, whereabouts
from reviewer.documents.structure.references import Reference, find_references
from reviewer.gui.common.background import LatestJob
from reviewer.gui.viewer.bars import Footer, NoticeBar
from reviewer.gui.viewer.canvas import ACTUAL_SIZE
from reviewer.gui.viewer.colours import paper_for
from reviewer.gui.viewer.commands import make_commands
from reviewer.gui.viewer.find_bar import FindBar
from reviewer.gui.viewer.highlights import MarginLabel, PageMark, SpanIndex
from reviewer.gui.viewer.layout.flow_sheet import FlowSheet
from reviewer.gui.viewer.layout.page_tiles import TileCache
from reviewer.gui.viewer.layout.pdf_sheet import PdfSheet
from reviewer.gui.viewer.layout.typeset import Note
from reviewer.gui.viewer.links import Links
from reviewer.gui.viewer.overlay import Overlay, Span
from reviewer.gui.viewer.page_area import PageArea
from reviewer.gui.viewer.peek import Peek
from reviewer.gui.viewer.strip import Strip

NO_PAGES = "The pages could not be drawn, so this is the text that was read from them."
TRACKED = "This file has tracked changes. It is read as if they were accepted."
STRUCK = "Words that are struck through are read as deleted, and were not searched."
KEYS_HINT = "Shift and the arrows select. F7 goes to the other end. Esc stops."


class DocumentView(QWidget):
    highlight_clicked = Signal(object)  # Its key.
    selection_changed = Signal()
    context_menu_requested = Signal(object, object)  # A QMenu to add to, and a highlight's key or None.
    position_changed = Signal(int)  # Once scrolling has paused.
    document_changed = Signal()
    highlights_changed = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.document: Document | None = None
        self._name = ""
        self._proposals: list[tuple[int, Note]] = []
        self._has_pages = self._pages_lost = False
        self._trail: list[tuple[int, Span, bool]] = []  # Position, selection and caret before each jump.
        self.commands = make_commands(self)
        self.area = PageArea()
        self.pictures = TileCache(self)
        self.strip = Strip(self.area)
        self.notice = NoticeBar(self.commands.show_changes)
        self.find_bar = FindBar(self.area, self.commands)
        self.footer = Footer(self.commands)
        self.peek = Peek(self.area)
        self._links_job = LatestJob(self, "links")
        self._soon = QTimer(self, singleShot=True, interval=40)  # Lets the first page be painted first.
        self._pause = QTimer(self, singleShot=True, interval=300)
        self.setFocusProxy(self.area)
        self.setMinimumSize(340, 240)  # Or a notice or the find bar would push the other panes about.
        self._arrange()
        self._connect()
        self.clear()

    def _arrange(self) -> None:
        middle, column = QHBoxLayout(), QVBoxLayout(self)
        middle.addWidget(self.area, 1)
        middle.addWidget(self.strip)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.notice)
        column.addWidget(self.find_bar)
        column.addLayout(middle, 1)
        column.addWidget(self.footer)

    def _connect(self) -> None:
        area, commands = self.area, self.commands
        area.highlight_clicked.connect(self.highlight_clicked)
        area.selection_changed.connect(self.selection_changed)
        area.caret_moved.connect(self._describe)
        area.link_followed.connect(self._follow)
        area.back_requested.connect(self._back)
        area.menu_requested.connect(self._menu)
        area.moved.connect(self._describe)
        area.moved.connect(self._pause.start)
        self._pause.timeout.connect(self._paused)
        self._soon.timeout.connect(self._find_links)
        self.strip.highlight_clicked.connect(self.highlight_clicked)
        self.find_bar.changed.connect(self._repaint)
        self.pictures.arrived.connect(area.viewport().update)
        self.pictures.refused.connect(self._lose_pages)
        commands.copy.triggered.connect(self._copy)
        commands.find.triggered.connect(self.find_bar.summon)
        commands.find_next.triggered.connect(lambda: self.find_bar.step(1))
        commands.find_previous.triggered.connect(lambda: self.find_bar.step(-1))
        commands.zoom_in.triggered.connect(lambda: area.step_zoom(1))
        commands.zoom_out.triggered.connect(lambda: area.step_zoom(-1))
        commands.fit_width.triggered.connect(lambda: area.set_zoom(None))
        commands.back.triggered.connect(self._back)
        commands.next_link.triggered.connect(lambda: self._to_link(1))
        commands.previous_link.triggered.connect(lambda: self._to_link(-1))
        commands.show_changes.triggered.connect(self._lay_out_again)
        commands.select_with_keys.triggered.connect(self._select_with_keys)

    def warm_up(self) -> None:
        """Starts the process that draws pages, so that the first PDF does not wait for it."""
        self.pictures.warm_up()

    @property
    def busy(self) -> bool:
        """Whether pages, links or matches are still on their way."""
        jobs = (self.pictures, self._links_job, self.find_bar.job)
        return self._soon.isActive() or any(job.busy for job in jobs)

    def shut_down(self) -> None:
        self._pause.stop()
        self._soon.stop()
        self._links_job.drop()
        self.pictures.shut_down()

    def show_document(
        self,
        document: Document | None,
        name: str = "",
        data: bytes | None = None,
        password: str | None = None,
        position: int = 0,
    ) -> None:
        """Shows a document. `data` is a PDF's bytes: without them its text is shown instead."""
        self.document, self._name, self._pages_lost = document, name, False
        self._proposals = []
        self._has_pages = bool(document and document.pages and data is not None)
        self.pictures.open(data if self._has_pages else None, password)
        self.commands.show_changes.setChecked(False)
        self.area.overlay = Overlay()
        self.area.select(0, 0)
        self._lay_out()
        self.area.go_to_position(position)
        self._read()
        self._pause.stop()

    def update_document(self, document: Document) -> None:
        """Takes a fuller reading of the same file, and keeps the place. Highlights must be set again."""
        top, position = self.area.top, self.position()
        self.document = document
        self.area.overlay = Overlay()
        self.area.select(0, 0)
        self._lay_out()
        if self._has_pages:
            self.area.go_to(top)
        else:
            self.area.go_to_position(position)
        self._read()

    def clear(self) -> None:
        self.show_document(None)

    def _lay_out(self) -> None:
        document, changes = self.document, self.commands.show_changes
        tracked = bool(document and any(aside.kind in ("inserted", "deleted") for aside in document.asides))
        changes.setEnabled(tracked and not self._has_pages)  # A PDF's pages show their own.
        self.area.text = document.text if document else ""
        if not document:
            self.notice.say([], False)
            self.area.set_sheet(None)
            return
        missing = [NO_PAGES] if self._pages_lost else []
        changed = [STRUCK if document.pages else TRACKED] if tracked else []
        self.notice.say([*missing, *document.warnings, *changed], changes.isEnabled())
        if self._has_pages:
            self.area.set_sheet(PdfSheet(document, self.pictures, self._proposals))
        else:
            self.area.set_sheet(
                FlowSheet(document, paper_for(self.palette()), changes.isChecked(), self._proposals)
            )

    def _lay_out_again(self) -> None:
        position = self.position()
        self._lay_out()
        self.area.go_to_position(position)

    def _lose_pages(self) -> None:
        self._has_pages, self._pages_lost = False, True
        self._lay_out_again()

    def changeEvent(self, event: QEvent) -> None:
        sheet = self.area.sheet if event.type() == QEvent.Type.PaletteChange else None
        if isinstance(sheet, FlowSheet) and sheet.paper is not paper_for(self.palette()):
            self._lay_out_again()

    def _read(self) -> None:
        self._trail.clear()
        self._links_job.drop()
        self._soon.start()
        self.area.setAccessibleName(f"Contract: {self._name}" if self._name else "Contract")
        self.find_bar.set_document(self.document)
        self.document_changed.emit()
        self._repaint()

    def _find_links(self) -> None:
        if document := self.document:
            self._links_job.run(lambda: find_references(document), self._take_links)

    def _take_links(self, references: tuple[Reference, ...]) -> None:
        self.area.overlay.links = Links(references)
        self._repaint()

    @property
    def highlights(self) -> SpanIndex[PageMark]:
        return self.area.overlay.highlights

    @property
    def names(self) -> SpanIndex[MarginLabel]:
        return self.area.overlay.names

    def set_highlights(self, highlights: Iterable[PageMark], names: Iterable[MarginLabel] = ()) -> None:
        self.area.overlay.highlights, self.area.overlay.names = SpanIndex(highlights), SpanIndex(names)
        self._repaint()
        self.highlights_changed.emit()

    def set_changes(self, changes: Iterable[PageMark]) -> None:
        """Marks what differs from the earlier draft, until the document is shown or updated again."""
        self.area.overlay.changes = SpanIndex(changes)
        self._repaint()

    def set_proposals(self, proposals: list[tuple[int, Note]]) -> None:
        """Shows each note under the paragraph, or a PDF's page, that holds its offset."""
        if proposals != self._proposals:
            self._proposals = proposals
            self._lay_out_again()

    def set_current(self, key: Hashable, reveal: bool = True, extent: Span | None = None) -> None:
        """Makes a highlight current. `extent` is its whole clause, if that is more than its own words."""
        overlay = self.area.overlay
        changed, overlay.current_key = key != overlay.current_key, key
        current = overlay.current
        words = (current.start, current.end) if current else extent
        overlay.extent = extent or words
        if changed:
            overlay.spot = None
        if reveal and words:
            overlay.spot = None
            if changed or not self.selection():
                self.area.select(words[0], words[0])
            self.area.reveal(*(extent or words))
            self.area.reveal(*words)  # A long clause does not fit, and these are what there is to read.
        self._repaint()

    def reveal(self, start: int, end: int) -> None:
        self.area.overlay.spot = (start, end)
        self.area.reveal(start, end)
        self._repaint()

    @property
    def zoom(self) -> float | None:
        """Returns the zoom: 1 for actual size, or None when the page fits the width."""
        return self.area.zoom

    @zoom.setter
    def zoom(self, zoom: float | None) -> None:
        self.area.set_zoom(zoom)

    def position(self) -> int:
        return self.area.position()

    def selection(self) -> Span | None:
        """Returns the selected span, without spaces at its ends."""
        start, end = self.area.selection() or (0, 0)
        words = self.area.text[start:end]
        start += len(words) - len(words.lstrip())
        return (start, start + len(words.strip())) if words.strip() else None

    def select(self, start: int, end: int) -> None:
        """Selects a span and leaves the caret at its end, ready to be moved by the keyboard."""
        self.area.select(start, end, caret_shown=True)
        self.area.reveal(start, end)
        self.area.setFocus()

    def clear_selection(self) -> None:
        self.area.select(self.area.caret, self.area.caret)

    def jump(self, start: int, end: int) -> None:
        """Goes to a passage, in a way that Back undoes."""
        area = self.area
        self._trail.append((self.position(), (area.anchor, area.caret), area.caret_shown))
        area.overlay.spot = (start, end)
        area.select(start, start, area.caret_shown)
        if place := area.place_of(start):
            area.go_to(place, 40)
        self._repaint()

    def jump_to_aside(self, aside: Aside) -> None:
        """Goes to a header, footer or comment, in a way that Back undoes."""
        self.jump(aside.start, aside.end)
        self.area.reveal_aside(aside)

    def _follow(self, link: Reference) -> None:
        QToolTip.hideText()
        first_paragraph = self.area.text.find("\n", link.target_start, link.target_end)
        self.jump(link.target_start, link.target_end if first_paragraph < 0 else first_paragraph)

    def _back(self) -> None:
        if self._trail:
            position, selection, caret_shown = self._trail.pop()
            self.area.overlay.spot = None
            self.area.select(*selection, caret_shown)
            self.area.go_to_position(position)

    def _to_link(self, step: int) -> None:
        area = self.area
        here = area.link_at_caret()
        origin = here.start + (step > 0) if here and area.on_screen(here.start) else area.starting_point()
        if link := area.overlay.links.beyond(origin, step):
            area.overlay.spot = None
            self.select(link.start, link.end)

    def _select_with_keys(self) -> None:
        area = self.area
        if area.selection():
            area.select(area.caret, area.anchor, caret_shown=True)
        else:
            area.select(area.starting_point(), area.starting_point(), caret_shown=True)
        area.follow(area.caret)
        area.setFocus()

    def _quoted(self) -> Span | None:
        current = self.area.overlay.current
        return self.selection() or ((current.start, current.end) if current else None)

    def _copy(self, *, cited: bool = True) -> None:
        if self.document and (span := self._quoted()):
            words = self.document.text[span[0] : span[1]]
            quote = f"“{words}”\n{citation(self.document, self._name, *span)}" if cited else words
            QApplication.clipboard().setText(quote)

    def _menu(self, point: QPoint, key: Hashable, link: Reference | None) -> None:
        if key is not None and key != self.area.overlay.current_key and not self.selection():
            self.highlight_clicked.emit(key)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(self.commands.copy)
        words_only = menu.addAction("Copy &Words Only", lambda: self._copy(cited=False))
        words_only.setEnabled(self.commands.copy.isEnabled())
        if link:
            menu.addAction(
                f"&Go to {'Definition' if link.kind == 'term' else 'Section'}", lambda: self._follow(link)
            )
        if self._trail:
            menu.addAction(self.commands.back)
        menu.addSeparator()
        self.context_menu_requested.emit(menu, key)
        menu.popup(point)

    def _paused(self) -> None:
        if self.document:
            self.position_changed.emit(self.position())

    def _repaint(self) -> None:
        self.area.viewport().update()
        self.strip.update()
        self._describe()

    def _describe(self) -> None:
        """Keeps the footer, the commands and what a screen reader is told in step with the page."""
        area, document = self.area, self.document
        self.peek.place()
        start, end = self._quoted() or (0, 0)
        self.commands.copy.setEnabled(start < end)
        self.commands.back.setEnabled(bool(self._trail))
        if link := area.link_at_caret():
            start, end = link.target_start, link.target_end
        area.setAccessibleDescription(area.text[start : min(end, start + 2000)])
        self.footer.zoom.setText(f"{area.scale / ACTUAL_SIZE:.0%}")
        parts = []
        if document and area.sheet:
            if page := area.sheet.page_number(area.sheet.place(area.seen.center().y()).slab):
                parts.append(f"Page {page:,} of {len(document.pages):,}")
            at = area.position()
            if (section := document.section_at(at)) and (cited := whereabouts(document, at, at)).section:
                own = section.number == cited.number
                parts.append(f"{section.number} {section.heading}".strip() if own else cited.section)
        self.footer.say(KEYS_HINT if area.caret_shown else "  ·  ".join(parts))
