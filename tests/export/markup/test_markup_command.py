"""`reviewer export --markup`, with the shipped model."""

import json
import os
import zipfile
from dataclasses import replace

import pytest

from reviewer.answers.playbook import playbook_fields, playbook_text
from reviewer.cli import main
from reviewer.documents.word.read import read_word
from reviewer.matter.storage.history import signature
from tests.documents.word import building as b
from tests.export.markup.drafts import PARAGRAPHS, draft, playbook


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    (book := tmp_path / "Buying.playbook").write_text(
        json.dumps(playbook_fields(playbook())), encoding="utf-8"
    )

    def run(*arguments):
        options = "--playbook", book, "--markup", tmp_path / "out"
        return main(["export", *map(str, (*arguments, *options))]), capsys.readouterr().err

    return run


def test_failures_are_drafted_and_nothing_internal_goes_out(run, tmp_path):
    (tmp_path / "Draft.docx").write_bytes(draft())
    (tmp_path / "Plain.txt").write_text("\n\n".join(PARAGRAPHS), encoding="utf-8")
    status, said = run(tmp_path / "Draft.docx", tmp_path / "Plain.txt")
    marked, listed = sorted((tmp_path / "out").iterdir())
    assert (status, marked.name, listed.name) == (
        0,
        "Draft (mark-up, NOT CHECKED by a lawyer).docx",
        "Plain (issues list, NOT CHECKED by a lawyer).docx",
    )
    assert {(each.kind, each.text, each.author) for each in read_word(marked.read_bytes()).asides} == {
        (kind, words, signature()[0])
        for kind, words in [
            ("deleted", "Texas"),
            ("inserted", "Each party shall keep ample insurance."),
            ("comment", "We ask this of every supplier."),
            ("inserted", "Delaware"),
            ("comment", "We prefer a neutral law."),
        ]
    }
    assert "State of Texas Delaware." in read_word(listed.read_bytes()).text
    assert "check it yourself. Renewal" in said
    for path in (marked, listed):
        with zipfile.ZipFile(path) as archive:
            everything = b"".join(map(archive.read, archive.namelist()))
        assert not any(
            word in everything for word in (b"Vermont", b"Concede", b"Fails", b"modest", b"yearly")
        )


def test_hidden_text_and_our_comments_stop_it_until_told_to_leave_them(run, tmp_path):
    ours = f'<w:comment w:id="0" w:author="{signature()[0]}">{b.p("Too low?")}</w:comment>'
    more = b.p(
        "Signed.", b.r(" Walk away at 5%.", "<w:vanish/>"), '<w:r><w:commentReference w:id="0"/></w:r>'
    )
    (path := tmp_path / "Draft.docx").write_bytes(draft(more, comments=ours))
    status, said = run(path)
    assert (status, list((tmp_path / "out").iterdir())) == (1, [])
    assert all(words in said for words in ("Walk away at 5%.", "Too low?", "--send-as-is"))
    assert run(path, "--send-as-is")[0] == 0
    [marked] = (tmp_path / "out").iterdir()
    assert b.asides(read_word(marked.read_bytes()), "hidden") == [" Walk away at 5%."]


def test_wording_whose_party_is_unknown_is_not_drafted(run, tmp_path):
    law, insurance, _ = (ours := playbook()).positions
    positions = law, replace(insurance, wording="[them] shall insure [us].")
    (tmp_path / "Buying.playbook").write_text(
        playbook_text(replace(ours, positions=positions)), encoding="utf-8"
    )
    (path := tmp_path / "Draft.docx").write_bytes(draft())
    status, said = run(path)
    [marked] = (tmp_path / "out").iterdir()
    assert status == 0 and "[them], [us] is not known" in said and "--acting-for" in said
    assert b.asides(read_word(marked.read_bytes()), "inserted") == ["Delaware"]
