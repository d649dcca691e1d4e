"""Drives the window as its user does: by keys, clicks and drops, reading what is on the screen."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel

from reviewer.gui.window.main_window import MainWindow
from reviewer.matter.highlights import likeliest_first

PATIENCE = 60_000  # Milliseconds. Only a failing test waits this long.


def rows_of(view):
    model = view.model()
    return [model.index(n).data(Qt.ItemDataRole.AccessibleTextRole) for n in range(model.rowCount())]


def words_in(widget):
    return "\n".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def button_in(widget, words):
    [found] = [
        b for b in widget.findChildren(QAbstractButton) if b.isVisible() and b.text().startswith(words)
    ]
    return found


class Lawyer:
    def __init__(self, qtbot, model):
        self._qtbot, self._model = qtbot, model
        self.window = None

    def start(self, *paths):
        self.window = MainWindow(self._model)
        self.window.resize(1366, 700)
        self.window.show()
        self._activate(self.window)
        self.window.start(list(paths))
        self.wait(lambda: self.review_state.review)

    def open(self, *paths):
        self.start(*paths)
        self.wait_for_scan()

    def quit(self):
        if self.window:
            for dialog in self.window.findChildren(QDialog):
                dialog.close()
            self.window.close()
            self.window.deleteLater()
            self.window = None
            self._qtbot.wait(1)

    def restart(self):
        self.quit()
        self.start()

    @property
    def review_state(self):
        return self.window.review_state

    @property
    def clauses(self):
        return rows_of(self.window.clauses.list)

    @property
    def files(self):
        return rows_of(self.window.files.list)

    @property
    def card(self):
        return words_in(self.window.clauses.card)

    @property
    def summary(self):
        return words_in(self.window.clauses.summary)

    @property
    def answers(self):
        return {
            name: (each.text, each.state) for name, each in self.review_state.contract.sheet.answers.items()
        }

    @property
    def clause_states(self):
        return {
            each.key: each.state for each in self.review_state.listing.clauses if each.state != "undecided"
        }

    @property
    def states(self):
        """By highlight, so that one clause with two types counts twice."""
        return {
            each.key: each.state for each in self.review_state.listing.highlights if each.state != "undecided"
        }

    @property
    def painted(self):
        return {each.key: each.state for each in self.window.view.highlights.all}

    def wait(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def wait_for_scan(self):
        self.wait(lambda: self.review_state.contract and self.review_state.file.state == "scanned")
        self.wait_until_idle()
        self.wait(lambda: self.review_state.listing and not self.review_state.listing.summary.pending)

    def wait_until_idle(self):
        self.wait(lambda: self.review_state.files and not self.review_state.review.progress.running)
        self.settle()

    def settle(self):
        """Until every change that was asked for is saved and shown."""
        done = []
        self.review_state.when_done(
            self.review_state.review.history(self.review_state.file_id), "", done.append
        )
        self.wait(lambda: done)

    def _activate(self, window):
        window.activateWindow()
        self.wait(window.isActiveWindow)

    @property
    def _front(self):
        return QApplication.activeModalWidget() or self.window

    def press(self, *keys, settle=True):
        for key in keys:
            self._activate(self._front)
            target = QApplication.activePopupWidget() or self._front
            QTest.keySequence(target.focusWidget() or target, QKeySequence(key))
            if settle and self.review_state.contract:
                self.settle()

    def type(self, text):
        self._activate(self._front)
        QTest.keyClicks(self._front.focusWidget(), text)

    def dialog(self):
        self.wait(QApplication.activeModalWidget)
        return QApplication.activeModalWidget()

    def click(self, view, words):
        number = next(n for n, row in enumerate(rows_of(view)) if words in row)
        view.scrollTo(view.model().index(number))
        point = view.visualRect(view.model().index(number)).center()
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point)

    def go_to(self, words):
        """Picks a type's likeliest passage, as a click on the page does, or else clicks a row of the list."""
        state = self.review_state
        shown = [h for h in state.contract.highlights if h.clause == words and h.level <= state.setting]
        if shown:
            state.choose(min(shown, key=likeliest_first).key)
            self.window.clauses.setFocus()
        else:
            self.click(self.window.clauses.list, words)

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = (Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton)
        QApplication.sendEvent(
            self.window, QDragEnterEvent(QPointF(600, 300), *how, Qt.KeyboardModifier.ShiftModifier)
        )
        drop = QDropEvent(QPointF(600, 300), *how, Qt.KeyboardModifier.ShiftModifier)
        QApplication.sendEvent(self.window, drop)
        return drop.dropAction()
