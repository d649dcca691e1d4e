import base64
import json
import zlib
from dataclasses import replace

import numpy as np
import pytest

from reviewer.documents import serial
from reviewer.documents.document import Aside, Document, Section
from reviewer.documents.errors import Unreadable
from reviewer.documents.flow import Cell, Emphasis, Paragraph, Table
from reviewer.documents.pages import Page

FLOWING = Document(
    "docx",
    "1.\tFée 😀",
    (Section(0, 3, 8, "1", "Fée", 1),),
    blocks=(Table((Cell(0, 0, (Paragraph(0, 8, emphasis=(Emphasis(3, 6, bold=True),)),), 2),), (1.5,)),),
    asides=(Aside("deleted", "Cost", 3, 3, "Ann"),),
    warnings=("One picture was not read.",),
    unread=True,
)
SPANS = np.array([[0, 2], [3, 6]], np.int32)
BOXES = np.array([[1, 2, 3, 4.5], [5, 6, 7, 8]], np.float32)
PAGES = (
    Page(0, 8, 612, np.float32(792), "ocr", SPANS, BOXES),
    Page(8, 8, 1, 1, "unread", SPANS[:0], BOXES[:0]),
)
# Never regenerate this: matters hold such bytes.
VERSION_1 = base64.b64decode(
    "UlZET0MBeF51UEFOwzAQNPCRaM+rKE5ECbnQCokrZxRycBO3ihrZke2qRQipT+DIDa78AomP8ASewDjtlV3N2rueXY/9cCbEM216"
    "01FFnW33xBT0PiCT6WO4+/7Uye/72wFlr9vQW+OpquuMCy6ZJMqRQiybhmlUa306Lnkmc766ztOMybaOOG+4LtEk4bQ1TquOOItt"
    "y8G2m6kvDs44xhJrdAnyoFcBFy1t90Q4LHjGwW01r9Tg/40NjPNJVy3Ty5iR8n13FEidHnTQUEC31mN6AaeFMRR5O+VMb9aRSfdG"
    "J2Pfhq3TyU75xNiQRO0pgXh6RjXJodHZgD/C1GqS9iJg5wD+WFzERBxuhPiYYwN8AXPgB3iNtcUf9jVxfg=="
)


@pytest.mark.parametrize(
    "data", [serial.dump(replace(FLOWING, pages=PAGES)), VERSION_1], ids=["new", "first"]
)
def test_everything_comes_back(data):
    document = serial.load(data)
    assert replace(document, pages=()) == FLOWING
    for page, wanted in zip(document.pages, PAGES, strict=True):
        for name in ("start", "end", "width", "height", "state", "spans", "boxes"):
            assert np.array_equal(getattr(page, name), getattr(wanted, name))
        assert (page.spans.dtype, page.boxes.dtype) == (np.int32, np.float32)


def test_records_are_stored_by_field_name():
    body = zlib.decompress(serial.dump(FLOWING)[len(serial.SIGNATURE) + 1 :])
    record = json.loads(body[4:])
    record["asides"] = [{"text": "Cost", "kind": "deleted"}]  # In another order, with fewer fields.
    head = json.dumps(record).encode()
    data = serial.SIGNATURE + bytes([serial.VERSION]) + zlib.compress(len(head).to_bytes(4, "little") + head)
    assert record["sections"][0]["heading"] == "Fée"
    assert serial.load(data) == replace(FLOWING, asides=(Aside("deleted", "Cost"),))


def test_a_newer_version_is_refused():
    with pytest.raises(Unreadable, match="newer version"):
        serial.load(serial.SIGNATURE + bytes([serial.VERSION + 1]))


def test_damage_is_noticed():
    for at in range(len(VERSION_1)):
        with pytest.raises(Unreadable, match="damaged"):
            serial.load(VERSION_1[:at])
