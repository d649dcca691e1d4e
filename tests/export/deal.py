"""A small matter of real text files, whose scans are made by hand."""

import hashlib
from dataclasses import replace

from reviewer.app.exporting.export_matter import ExportContext, ExportRequest, export
from reviewer.cascade.card import ClauseType, ModelCard
from reviewer.cascade.findings import Finding, Scan
from reviewer.documents.read import read_document
from reviewer.matter import contract_view, edits
from reviewer.matter.answering import answer_edits
from reviewer.matter.file_entry import FileInfo

DATE, CAP, AUDIT = "3 March 2021", "=SUM(A1) caps liability & <costs>.", "Buyer may audit the ledgers."
INSURE = "Seller keeps insurance."
TEXT = f"It is dated {DATE}.\n\n1. Liability\n\n{CAP}\n\n2. Audit\n\n{AUDIT}\n\n3. Cover\n\n{INSURE}"
FOUND = (
    ("Agreement Date", DATE, 50, "2021-03-03"),
    ("Cap On Liability", CAP, 50, None),
    ("Audit Rights", AUDIT, 80, None),
    ("Insurance", INSURE, 97, None),
)
CLAUSES = (*(row[0] for row in FOUND), "Non-Compete")
CARD = ModelCard(
    "model-1",
    "Test finder",
    "invented contracts",
    tuple(ClauseType(x, "", "sentences", 9, {}) for x in CLAUSES),
)


class Deal:
    def __init__(self, matter, folder):
        self.matter, self.folder, self.out = matter, folder, folder / "out"
        self.out.mkdir()
        self.passwords = {}

    def add(self, name, text=None, found=FOUND, password=None, **changes):
        """With `found` as None, it is read but not scanned."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data := (text or f"{TEXT}\n\n{name}").encode())
        document = replace(read_document(data, name), protected=bool(password), **changes)
        [file_id] = self.matter.file_list.add([FileInfo(path.name, str(path))])
        self.matter.drafts.link(file_id, digest := hashlib.sha256(data).hexdigest())
        reviewed = self.matter.readings.keep_text(digest, document, password)
        if found is not None:
            findings = tuple(
                Finding(clause, at := document.text.index(words), at + len(words), 0.6, level, value)
                for clause, words, level, value in found
            )
            self.matter.readings.keep_scan(reviewed, CARD.id, Scan(findings))
        return file_id

    def add_failed(self, name, problem="The file is empty."):
        return self.matter.file_list.add([FileInfo(name, str(self.folder / name), problem)])[0]

    def key(self, file_id, clause):
        return next(each.key for each in self.matter.load(file_id).highlights if each.clause == clause)

    def edit(self, file_id, edit, *details):
        self.matter.edit(file_id, lambda reviewed: edit(reviewed, *details))

    def decide(self, file_id, clause, state="accepted", note="", risk=""):
        key = self.key(file_id, clause)
        self.edit(file_id, edits.decide, [key], state)
        if note:
            self.edit(file_id, edits.set_note, key, note)
        if risk:
            self.edit(file_id, edits.rate_risk, key, risk)

    def confirm(self, file_id, *questions):
        sheet = contract_view.answer_sheet(self.matter.file(file_id), self.matter.setup)
        self.edit(file_id, answer_edits.confirm_answers, [sheet.answers[each] for each in questions])

    def arrange(self, make, *details):
        self.matter.arrange(lambda setup: make(setup, *details))

    def export(self, setting=90, progress=lambda *_: None, **order):
        names = {"workbook": "workbook", "report": "report", "findings_csv": "csv", "grid_csv": "grid-csv"}
        names["calendar"] = "calendar"
        order["files"] = {name: order.pop(key) for key, name in names.items() if key in order}
        basis = ExportContext("Project Lark", CARD, setting, self.passwords)
        return export(lambda action: action(self.matter), basis, ExportRequest(**order), progress)
