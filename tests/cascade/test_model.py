import json
import shutil
from itertools import pairwise

import pytest
from hypothesis import given, settings

from reviewer.cascade.findings import BEYOND_SLIDER, SETTINGS
from reviewer.cascade.model import load_model
from reviewer.errors import Cancelled, UserError
from reviewer.shipped import CLAUSE_MODEL
from tests.cascade.texts import document, jumbles

CONTRACT = """\
DISTRIBUTION AGREEMENT

This Distribution Agreement is made on June 3, 2019 between Orchard Lane Foods, Inc., a Delaware \
corporation ("Supplier"), and Tidewater Grocers LLC, an Ohio company ("Distributor").

1. Records. Supplier may audit Distributor's books and records once a year on ten days' notice.

2. Change of Control. [***]

3. Other Terms. Distributor shall indemnify, defend and hold harmless Supplier from all third-party \
claims, losses and expenses arising from Distributor's negligence.

4. Law. This Agreement shall be governed by the laws of the State of Ohio.
"""


def likeliest(scan, clause):
    return max((finding for finding in scan.findings if finding.clause == clause), key=lambda f: f.score)


def test_it_finds_clauses_and_cuts_facts_to_their_words(model):
    scan = model.scan(document(CONTRACT))
    for clause, opening in [
        ("Audit Rights", "Supplier may audit"),
        ("Indemnity", "Distributor shall indemnify"),
    ]:
        finding = likeliest(scan, clause)
        assert CONTRACT[finding.start :].startswith(opening) and finding.level <= 90
    date = likeliest(scan, "Agreement Date")
    assert CONTRACT[date.start : date.end] == "June 3, 2019"
    law = likeliest(scan, "Governing Law")
    assert "Ohio" in CONTRACT[law.start : law.end]
    parties = {CONTRACT[f.start : f.end] for f in scan.findings if f.clause == "Parties" and f.level <= 80}
    assert {"Orchard Lane Foods, Inc.", "Tidewater Grocers LLC"} <= parties
    assert likeliest(scan, "Source Code Escrow").level > 90


def test_a_redacted_section_is_listed_by_its_heading(model):
    matches = model.scan(document(CONTRACT)).heading_matches
    assert [(m.clause, CONTRACT[m.start : m.end]) for m in matches] == [
        ("Change Of Control", "2. Change of Control.")
    ]


def test_every_type_has_candidates_a_description_and_measured_recall(model):
    assert len(model.card.types) == 51
    assert {f.clause for f in model.scan(document(CONTRACT)).findings} == {t.name for t in model.card.types}
    for kind in model.card.types:
        recall = kind.recall(90)
        assert kind.description and recall.low <= recall.found <= recall.high


@pytest.mark.parametrize(
    ("text", "english"),
    [
        (CONTRACT, True),
        ("Widget 12 4.50\n\nGadget 7 9.10\n\n" * 30, True),
        (
            "Der Lieferant haftet nicht für Schäden, die durch den Kunden und von Dritten verursacht werden. "
            * 4,
            False,
        ),
        ("本契約は日本法に準拠し、これに従って解釈されるものとする。" * 4, False),
    ],
)
def test_other_languages_are_noticed(model, text, english):
    assert model.scan(document(text)).english is english


@settings(max_examples=25)
@given(jumbles)
def test_findings_lie_in_the_text_and_never_overlap_their_twins(model, text):
    findings = model.scan(document(text)).findings
    for finding in findings:
        assert 0 <= finding.start < finding.end <= len(text)
        assert 0 <= finding.score <= 1 and finding.level in (*SETTINGS, BEYOND_SLIDER)
    by_type = sorted(findings, key=lambda finding: (finding.clause, finding.start))
    assert all(a.clause != b.clause or a.end <= b.start for a, b in pairwise(by_type))


def test_a_scan_can_be_cancelled(model):
    def cancel(done):
        raise Cancelled

    with pytest.raises(Cancelled):
        model.scan(document(CONTRACT), cancel)


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(CLAUSE_MODEL, tmp_path / "model", ignore=shutil.ignore_patterns("*.safetensors"))


@pytest.mark.parametrize("name", ["model.json", "fast-scorer.onnx", "filter.npz", "tokenizer.json"])
def test_a_damaged_model_is_refused(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:200])
    with pytest.raises(UserError, match="damaged"):
        load_model(copy)


def test_a_damaged_scorer_is_refused_as_soon_as_it_is_needed(copy):
    (copy / "scorer.onnx").write_bytes(b"cut short")
    with pytest.raises(UserError, match="damaged"):
        load_model(copy).embed(document(CONTRACT))
    (copy / "fast-scorer.onnx").unlink()
    with pytest.raises(UserError, match="damaged"):
        load_model(copy)


def test_a_newer_model_is_refused(copy):
    card = json.loads((copy / "model.json").read_text())
    (copy / "model.json").write_text(json.dumps(card | {"format": 99}))
    with pytest.raises(UserError, match="newer version"):
        load_model(copy)
