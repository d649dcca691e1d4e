"""Everything that the lawyer can ask for, with its words and keys, and where it stands in the menus."""

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from reviewer.gui.viewer.view import DocumentView
from reviewer.matter.decisions import RISKS


class Commands:
    def __init__(self, window: QMainWindow, view: DocumentView) -> None:
        self._window = window
        make = self._make
        self.open = make("&Open Contracts…", "Ctrl+O", "Add documents, scans, e-mails or ZIP archives")
        self.open_folder = make("Open &Folder…", "Ctrl+Shift+O", "Add every contract in a folder")
        self.new_matter = make("&New Matter…", "Ctrl+N")
        self.open_matter = make("Open &Matter…", "Ctrl+Shift+M")
        self.rename_matter = make("N&ame This Matter…", "F2")
        self.locate_matter = make("&Show Where It Is Saved")
        self.export = make("E&xport…", "Ctrl+E", "Write a workbook, a report or annotated copies")
        self.retry = make("&Try This File Again")
        self.remove = make("Remo&ve This File…")
        self.new_draft = make("Replace with a New &Draft…", "", "Carry the decisions over to a later version")
        self.draft_changes = make("Changes from the Ear&lier Draft…")
        self.relink = make("Locate the Ori&ginal…", "", "Say where a moved or renamed file is now")
        self.stop = make("&Cancel Reading", "Ctrl+.")
        self.resume = make("R&esume Reading", "Ctrl+R")
        self.quit = make("&Quit", "Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)

        self.undo = make("&Undo", "Ctrl+Z")
        self.redo = make("&Redo")
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])

        self.accept = make("&Accept", "A", "It is a clause of the ticked types. This does not agree to it")
        self.reject = make("&Reject", "R", "It is none of these types of clause")
        self.flag = make("&Flag", "F", "Keep it for a second look")
        self.dismiss_weak = make(
            "Dismiss the &Less Likely Clauses", "Shift+R", "Close those that have been listed in view"
        )
        self.undecide = make("Make &Undecided", "U", "Take back the decision")
        self.ticks = [make(f"Type &{number}", str(number)) for number in range(1, 10)]
        self.change_type = make("Change &Type…", "T", "Say which type of clause it is")
        self.move_ends = make("Move &Ends", "E", "Change which words it covers")
        self.note = make("&Note…", "N", "Write or change a note")
        self.correct_value = make("Correct a &Value", "V", "Go to the answers in view, to correct one")
        self.own_questions = make("Answer My &Questions Here", "Q", "Answer them, citing this clause")
        self.discard = make(
            "&Discard My Changes", "Del", "Put it back as found, or remove it if you added it"
        )
        self.mark = make("&Mark a Missed Clause…", "M", "Mark the selected words as a clause")

        self.propose = make(
            "&Propose Wording…", "C", "Change the clause or the selected words, or add a missing clause"
        )

        self.risks = {
            risk: make(
                f"{risk.capitalize()} Risk" if risk else "No Risk Rating", f"Shift+{(risk or 'n')[0].upper()}"
            )
            for risk in RISKS
        }
        self.confirm_absent = make("Confirm A&bsent", "X", "You have checked that there is no such clause")
        self.confirm_absent.setCheckable(True)

        self.mark_reviewed = make("Mark Contract &Reviewed…", "D", "Take a second look, then sign it off")
        self.read_myself = make("I Read These &Pages Myself…", "", "Record reading what Reviewer could not")
        self.tags = make("Ta&gs…", "G", "Confirm or correct this contract's tags")
        self.our_party = make("Change &Which Party Is Us", "W", "Choose the next party in this contract")
        self.correct_parties = make("Correct the Part&ies…", "Shift+P", "Rename, add or remove a party")
        self.acting_for = make("We Act F&or…", "Shift+W", "Name the client or target, for the whole matter")
        self.rename_contract = make("Re&name This Contract…", "Shift+F2")
        self.contract_playbook = make("Play&book for This Contract…", "P")
        self.playbooks = make("Playboo&ks…", "Ctrl+K", "Choose the clause types and questions that matter")
        self.families = make("&Families…", "", "Group amendments and schedules under their agreements")
        self.choose_columns = make("C&hoose Columns…")
        self.add_column = make("&Add a Question…")

        self.search = make("Ask or &Search…", "Ctrl+Shift+F", "Ask a question, or search every contract")
        self.find_like = make("Find Passages &Like This", "L", "Find similar passages in every contract")
        self.history = make("H&istory…", "Ctrl+Shift+H", "Every decision, with who made it and when")
        self.destroy = make("&Destroy Matter…", "", "Delete the matter, its backups and its models for good")

        self.assign = make("&Assign Contracts…", "", "Say who is to review which contracts")
        self.send_share = make("&Send a Share…", "", "Save one person's assigned contracts as a file")
        self.send_back = make("Send Work &Back…", "", "Save your work for whoever sent you this share")
        self.merge = make("&Merge…", "", "Bring in work that was sent back, or another copy of this matter")
        self.disagreements = make("&Disagreements…")
        self.check_work = make("&Check Their Work…", "", "Go through the likely clauses that others rejected")
        self.mark_checked = make("Mark Contract Chec&ked")
        self.team = [self.assign, self.send_share, self.send_back, self.merge, self.disagreements]
        self.team += [self.check_work, self.mark_checked]

        self.teach = make("&Teach…", "F8", "Teach Reviewer a new kind of clause, your own labels, or tags")
        self.models = make("M&odels…", "Shift+F8", "Switch, share, export or import the models you taught")

        self.next = make("&Next Clause", "J")
        self.previous = make("&Previous Clause", "K")
        self.next_undecided = make("Next &Undecided", "S")
        self.previous_undecided = make("Previous Un&decided", "Shift+S")
        self.summary = make("&Summary", "Ctrl+Shift+Up")
        self.verdicts = make("&Verdicts", "Shift+V", "Go to the verdicts on the playbook's positions")
        self.next_file = make("Next &File", "Ctrl+Down")
        self.previous_file = make("Previous F&ile", "Ctrl+Up")
        self.next_pane = make("Next P&ane", "F6")
        self.outline = make("&Outline", "O")

        self.raise_recall = make("Raise &Recall", "Alt+Up")
        self.lower_recall = make("&Lower Recall", "Alt+Down")

        self.shortcuts = make("&Keyboard Shortcuts", "F1")
        self.accuracy = make("&How Often Each Type Is Found")
        self.about = make("&About Reviewer")
        self.about.setMenuRole(QAction.MenuRole.AboutRole)

        moves = (self.next, self.previous, self.next_undecided, self.previous_undecided)
        for action in (*moves, self.next_file, self.previous_file, self.raise_recall, self.lower_recall):
            action.setAutoRepeat(True)

        self.recent_menu = QMenu("&Recent Matters", window)
        self._lay_out(view)

    def _make(self, text: str, keys: str = "", tip: str = "") -> QAction:
        action = QAction(text, self._window)
        action.setShortcut(QKeySequence(keys))
        action.setStatusTip(tip)
        action.setMenuRole(QAction.MenuRole.NoRole)
        action.setAutoRepeat(False)  # A key held down must not decide what nobody has read.
        return action

    def _lay_out(self, view: DocumentView) -> None:
        page, recent = view.commands, self.recent_menu.menuAction()
        decisions = [self.accept, self.reject, self.flag, self.undecide]
        changes = [self.change_type, self.move_ends, self.note, self.correct_value, self.discard]
        risks = [self.risks[risk] for risk in reversed(RISKS)]
        ticks = self._menu("Tic&k or Untick", [self.ticks]).menuAction()
        team = self._menu("Tea&m", [self.team[:3], self.team[3:5], self.team[5:]]).menuAction()
        self.for_highlight = [*decisions, *changes, *risks]
        self.menus = {
            "&File": [
                [self.open, self.open_folder],
                [self.new_matter, self.open_matter, recent, self.rename_matter, self.locate_matter],
                [self.new_draft, self.draft_changes, self.relink],
                [self.retry, self.remove],
                [self.stop, self.resume],
                [self.export],
                [self.quit],
            ],
            "&Edit": [
                [self.undo, self.redo],
                [page.copy, page.select_with_keys],
                [page.find, page.find_next, page.find_previous],
                [self.search, self.find_like],
            ],
            "&Clause": [
                decisions,
                [ticks, self.dismiss_weak],
                [*changes, self.own_questions],
                risks,
                [self.propose, self.mark, self.confirm_absent],
            ],
            "&Matter": [
                [self.mark_reviewed, self.read_myself, self.tags],
                [self.rename_contract, self.contract_playbook, self.our_party, self.correct_parties],
                [self.acting_for, self.playbooks, self.families],
                [self.choose_columns, self.add_column],
                [self.teach, self.models],
                [team, self.history],
                [self.destroy],
            ],
            "&Go": [
                [self.next, self.previous, self.next_undecided, self.previous_undecided],
                [self.verdicts, self.summary, self.next_file, self.previous_file],
                [page.next_link, page.previous_link, page.back],
                [self.outline, self.next_pane],
            ],
            "&View": [
                [],  # The pages.
                [self.raise_recall, self.lower_recall],
                [page.zoom_in, page.zoom_out, page.fit_width],
                [page.show_changes],
            ],
            "&Help": [[self.shortcuts, self.accuracy], [self.about]],
        }
        self._bar = {title: self._menu(title, groups) for title, groups in self.menus.items()}
        for menu in self._bar.values():
            self._window.menuBar().addMenu(menu)
        self.highlight_menu = self._menu(
            "Clause", [decisions, changes, risks, [self.propose, self.confirm_absent, self.find_like]]
        )
        self.more_menu = self._menu(
            "More",
            [
                risks,
                [self.propose, self.change_type, self.move_ends, self.find_like],
                [self.undecide, self.discard],
            ],
        )
        about = [self.rename_contract, self.contract_playbook, self.tags, self.read_myself]
        self.file_menu = self._menu("File", [about, [self.new_draft, self.relink], [self.retry, self.remove]])

    def add_page(self, action: QAction) -> None:
        pages, menu = self.menus["&View"][0], self._bar["&View"]
        menu.insertAction(menu.actions()[len(pages) + 1], action)
        pages.append(action)

    def _menu(self, title: str, groups: list[list[QAction]]) -> QMenu:
        menu = QMenu(title, self._window)
        for group in groups:
            menu.addSeparator()
            menu.addActions(group)
        return menu
