import io
import zipfile
from dataclasses import replace

import pytest

from reviewer.app.matters.redline_export import RedlineNeedsPassword, save_redline
from reviewer.documents.errors import PasswordNeeded
from reviewer.documents.word.read import read_word
from reviewer.export.redline import redline_file
from reviewer.matter.drafts.draft_changes import compare_drafts
from reviewer.matter.storage.document_store import ReviewedDocument
from tests.matter.drafts.replies import NOW, PARAGRAPHS, word_file

FIRST = word_file(comment="Walk away over this")
OLD = read_word(FIRST)
NEW = read_word(
    word_file([*PARAGRAPHS[:3], PARAGRAPHS[4].replace("4.", "3."), "4. Notices. By post."], "24 months")
)


@pytest.mark.parametrize("original", [FIRST, None], ids=["Word", "no Word file"])
def test_the_redline_tracks_every_change_and_holds_no_comment(original):
    data, has_layout = redline_file(OLD, NEW, original, NOW)
    redline = read_word(data)
    assert redline.text.split() == NEW.text.split()
    changes = compare_drafts(OLD, redline)
    assert changes
    assert {each.authors for each in changes} == {("Comparison",)}
    with zipfile.ZipFile(io.BytesIO(data)) as parts:
        assert (b"<w:tbl>" in parts.read("word/document.xml")) == has_layout == bool(original)
        assert not any(b"Walk away" in parts.read(name) for name in parts.namelist())


def test_a_protected_draft_gives_a_protected_redline(tmp_path):
    path, old = tmp_path / "Redline.docx", ReviewedDocument("old", replace(OLD, protected=True))
    save_redline(path, (old, ReviewedDocument("new", NEW)), [], {"old": "first"})
    with pytest.raises(PasswordNeeded):
        read_word(path.read_bytes())
    assert "24 months" in read_word(path.read_bytes(), "first").text


def test_one_drafts_password_does_not_open_the_others_words(tmp_path):
    drafts = [ReviewedDocument(name, replace(x, protected=True)) for name, x in (("old", OLD), ("new", NEW))]
    with pytest.raises(RedlineNeedsPassword):
        save_redline(tmp_path / "Redline.docx", drafts, [], {"old": "first", "new": "second"})
    assert not (tmp_path / "Redline.docx").exists()
