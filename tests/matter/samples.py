"""A small contract and its scan, made by hand."""

from reviewer.answers.playbook import general_playbook
from reviewer.answers.questions import QUESTIONS_BY_ID
from reviewer.app.views.open_contract import OpenContract
from reviewer.cascade.card import ClauseType, ModelCard
from reviewer.cascade.findings import Finding, HeadingMatch, Scan
from reviewer.documents.document import Document
from reviewer.documents.structure.sections import find_sections
from reviewer.matter import edits
from reviewer.matter.answering import answer_edits
from reviewer.matter.contract_view import amended_terms
from reviewer.matter.file_entry import FileInfo

CAP = "Liability is capped at the zebrafish fees."
LAW = "The laws of Ruritania govern."
AUDIT = "Buyer may audit the quokka ledgers."
TEXT = f"1. Liability\n\n{CAP}\n\n2. Law\n\n{LAW}\n\n3. Audit\n\n{AUDIT}"


def span(words, text=TEXT):
    return text.index(words), text.index(words) + len(words)


def scan_of(text=TEXT):
    return Scan(
        (
            Finding("Cap On Liability", *span(CAP, text), 0.9, 50),
            Finding("Governing Law", *span(LAW, text), 0.8, 70, "Ruritania"),
            Finding("Audit Rights", *span(AUDIT, text), 0.1, 95),
        ),
        (HeadingMatch("Audit Rights", *span(f"3. Audit\n\n{AUDIT}", text)),),
    )


def add_scanned(matter, name="a.txt", digest="a" * 64, password=None):
    [file_id] = matter.file_list.add([FileInfo(name, f"/contracts/{name}")])
    matter.drafts.link(file_id, digest)
    if not matter.load(file_id):
        reviewed = matter.readings.keep_text(
            digest, Document("txt", TEXT, protected=bool(password)), password
        )
        matter.readings.keep_scan(reviewed, "model-1", scan_of())
    return file_id


def add_text(matter, text, name="a.txt", password=None):
    [file_id] = matter.file_list.add([FileInfo(name, f"/contracts/{name}")])
    matter.drafts.link(file_id, name)
    matter.readings.keep_text(
        name, Document("txt", text, find_sections(text), protected=bool(password)), password
    )
    return file_id


def found(matter, file_id, clause, origin="model"):
    [only] = [h for h in matter.load(file_id).highlights if (h.clause, h.origin) == (clause, origin)]
    return only


def do(matter, file_id, edit, *details):
    return matter.edit(file_id, lambda reviewed: edit(reviewed, *details))


def listed(matter, file_id, setting=90, types=()):
    card = ModelCard("model-1", "", "", tuple(ClauseType(name, "", "sentences", 0, {}) for name in types))
    file = matter.file(file_id)
    amended = amended_terms(file, matter.files, matter.setup)
    return OpenContract(file, matter.load(file_id), card, setup=matter.setup, amended=amended).at(setting)


def tally(file):
    return file.tally_under(general_playbook())


def correct(matter, file_id, question_id, typed):
    return do(matter, file_id, answer_edits.correct_answer, QUESTIONS_BY_ID[question_id], typed)


def decide(matter, file_id, clause, state="accepted"):
    return do(matter, file_id, edits.decide, [found(matter, file_id, clause).key], state)
