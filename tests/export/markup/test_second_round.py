"""Marking up the other side's reply, which holds what we sent."""

import hashlib

from reviewer.answers.proposal import Proposal
from reviewer.documents.read import read_document
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.proposed_wording import save_proposal
from reviewer.matter.storage.history import signature
from tests.documents.word import building as b
from tests.export.markup.drafts import draft


def receive(deal, name, data, file_id=None):
    (path := deal.folder / name).write_bytes(data)
    about, digest = FileInfo(name, str(path)), hashlib.sha256(data).hexdigest()
    file_id = file_id or deal.matter.file_list.add([about])[0]
    deal.matter.drafts.link(file_id, digest, about)
    deal.matter.readings.keep_text(digest, read_document(data, name))
    return file_id


def propose(deal, file_id, old, new, comment=""):
    text = deal.matter.load(file_id).document.text
    deal.edit(file_id, save_proposal, text, Proposal(at := text.index(old), at + len(old), new, comment), old)


def test_a_comment_that_was_sent_goes_out_again_unasked_but_no_other_of_ours_does(deal):
    file_id = receive(deal, "First.docx", draft())
    propose(deal, file_id, "Texas", "Delaware", "We prefer neutral ground.")
    [sent] = deal.export(markup=deal.out).written
    receive(deal, "Second.docx", sent.read_bytes(), file_id)
    propose(deal, file_id, "15 days", "30 days")
    result = deal.export(markup=deal.out)
    assert (len(result.written), result.held) == (1, [])

    reworded = b.p("We prefer neutral ground. Or cash.")
    ours = f'<w:comment w:id="0" w:author="{signature()[0]}">{reworded}</w:comment>'
    receive(
        deal,
        "Third.docx",
        draft(b.p("Signed.", '<w:r><w:commentReference w:id="0"/></w:r>'), comments=ours),
        file_id,
    )
    propose(deal, file_id, "15 days", "30 days")
    assert deal.export(markup=deal.out).held == ["Third.docx"]


def test_wording_with_a_side_left_unfilled_does_not_go_out(deal):
    file_id = receive(deal, "First.docx", draft())
    propose(deal, file_id, "Texas", "the home of [us]")
    result = deal.export(markup=deal.out)
    assert not result.written and "Fill in [us]" in result.missed["First.docx"]
