"""Copies of one matter in the hands of several lawyers, each with a clock of their own."""

import hashlib
from contextlib import closing

from reviewer.app.team import receiving, sending
from reviewer.documents.document import Document
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.matter import Matter
from reviewer.matter.team.disagreements import disagreements_in
from reviewer.matter.team.exchange import Incoming
from reviewer.matter.team.share_file import ShareReader
from tests.matter.samples import TEXT, scan_of


def fast(matter):
    matter._database.run("PRAGMA synchronous = OFF")
    return matter


def add_original(matter, name, extra="", password=None):
    path = matter.path.with_name(name)
    path.write_bytes(data := f"original of {name}".encode())
    [file_id] = matter.file_list.add([FileInfo(name, str(path))])
    matter.drafts.link(file_id, digest := hashlib.sha256(data).hexdigest())
    document = Document("txt", f"{TEXT}\n\n{extra}", protected=bool(password))
    matter.readings.keep_scan(matter.readings.keep_text(digest, document, password), "model-1", scan_of())
    return file_id


def send(matter, path, recipient="", file_ids=(), password=""):
    request = sending.SendRequest(path, recipient, file_ids, password)
    return sending.send(lambda action: action(matter), request, lambda *_: None)


def merge(matter, path, password=""):
    with closing(ShareReader(path, password)) as reader:
        here = receiving.documents_read(matter)
        new = [
            each for each in reader.manifest.contracts if each.text is not None and each.document not in here
        ]
        with receiving.originals_saved(matter.path, new, reader, lambda: None) as files:
            incoming = Incoming(path.name, reader.manifest, reader.part, files)
            return receiving.merge_into(matter, incoming, lambda: None)


def open_share(path, password=""):
    matter = fast(Matter(receiving.matter_for_share(path, password, None)))
    merge(matter, path, password)
    return matter


def disagreements(matter, file_id=1):
    document = matter.file(file_id).document
    return disagreements_in(document, matter.exchange.work(document), ())


def state(matter, file_id=1):
    reviewed = matter.load(file_id)
    return reviewed.decisions, reviewed.conclusions
