from dataclasses import replace

from reviewer.documents import serial
from reviewer.gui.viewer.notes import page_note


def test_a_scan_with_lines_through_its_words_says_so_after_being_stored(screen):
    document = screen.show_pdf(["The cap applies."], ["It does not."])
    pages = tuple(replace(page, state="unread", lined_through=not n) for n, page in enumerate(document.pages))
    lined, unread = serial.load(serial.dump(replace(document, pages=pages))).pages
    assert page_note(lined, 1).title == "Page 1 has lines through some words."
    assert page_note(unread, 2).title == "Page 2 could not be read."
