"""The shipped section classifier, on wording that it was not taught."""

import json
import shutil
from contextlib import closing
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer import shipped
from reviewer.answers.playbook import builtin_playbooks
from reviewer.app.scanning.pipeline import Pipeline
from reviewer.cascade.card import SectionType, read_card
from reviewer.cascade.catalogue import OTHER_KINDS, catalogue, named_by, pattern, topics
from reviewer.cascade.findings import DEFAULT_RECALL, Finding, Scan
from reviewer.cascade.sections.model import WEIGHTS_FILE, load_section_classifier
from reviewer.documents.document import Document
from reviewer.documents.text.plain import read_plain
from reviewer.errors import UserError

CLAUSES = {
    "Severability": "Should a court hold any term of this Agreement invalid or unenforceable, the remaining "
    "terms shall continue in full force.",
    "Counterparts": "The parties may sign this Agreement in several counterparts, each an original, which "
    "together form one instrument.",
    "Jury Waiver": "Each party knowingly waives any right to a trial by jury "
    "in any action about this Agreement.",
    "Base Salary": "The Company will pay the Executive an annual base salary of $210,000 "
    "on its usual payroll dates.",
    "Limit On Liens": "The Borrower will not create or permit to exist any Lien on any of its assets, except "
    "Permitted Liens.",
    "Brokers": "No broker or finder is entitled to a fee from the Seller "
    "in connection with this transaction.",
    "Security Deposit": "On signing, Tenant will lodge $6,000 with Landlord as a deposit to secure its "
    "obligations. Landlord will refund it, less the cost of any damage, after Tenant moves out.",
    "Parking": "Tenant's staff may park up to nine cars in the lot behind the Building.",
    "Subprocessors": "The Processor may appoint a new sub-processor only after "
    "telling the Controller, who may object.",
    "Service Level": "The platform will have an uptime of 99.5% in each month, "
    "failing which service credits are due.",
}
GENERAL = list(CLAUSES)[:3]


@pytest.fixture(scope="module")
def classifier():
    return load_section_classifier(shipped.SECTION_MODEL)


def shown(classifier, text):
    findings = classifier.scan(read_plain(text.encode())).findings
    return sorted((each for each in findings if each.level <= DEFAULT_RECALL), key=lambda each: -each.score)


@pytest.mark.parametrize("name", CLAUSES)
@pytest.mark.parametrize("restyle", [str, str.upper])
def test_a_bare_clause_is_known_by_its_words(classifier, name, restyle):
    assert shown(classifier, restyle(CLAUSES[name]))[0].clause == name


@pytest.mark.parametrize("between", ["\n\n", " "])
def test_a_general_section_gets_each_type_on_its_own_words(classifier, between):
    body = between.join(CLAUSES[name] for name in GENERAL)
    text = f"1. Supply. Acme will make the widgets.\n\n2. General. {body}\n\n3. Colour. They will be blue."
    likely = {
        each.clause: text[each.start : each.end] for each in shown(classifier, text) if each.score > 0.5
    }
    assert likely == {name: CLAUSES[name] for name in GENERAL}


def test_a_tenant_alone_is_no_sign_of_a_lease_type(classifier):
    assert not [
        x for x in shown(classifier, "Tenant shall not play loud music after ten at night.") if x.score > 0.3
    ]


def test_a_heading_makes_its_type_likelier(classifier):
    def chance(heading):
        text = f"1. Supply. Acme will make widgets.\n\n2. {heading}. Section 4 outlasts this Agreement."
        findings = classifier.scan(read_plain(text.encode())).findings
        return max((each.score for each in findings if each.clause == "Survival"), default=0)

    assert chance("Survival") > chance("Insurance")


@given(
    st.lists(
        st.sampled_from([*CLAUSES.values(), "\n\n", " ", "\n\n2. General. ", "\n(a) ", "é", "7"]), max_size=14
    )
)
def test_findings_lie_in_the_text_and_those_of_a_type_never_overlap(classifier, pieces):
    text = "".join(pieces)
    findings = classifier.scan(read_plain(text.encode()) if text.strip() else Document("txt", text)).findings
    assert all(0 <= each.start < each.end <= len(text) and 0 < each.score <= 1 for each in findings)
    for name in {each.clause for each in findings}:
        assert all(a.end <= b.start for a, b in pairwise(each for each in findings if each.clause == name))


def test_a_damaged_model_is_refused(tmp_path):
    folder = shutil.copytree(shipped.SECTION_MODEL, tmp_path / "model")
    (folder / "checksums.json").unlink()
    (folder / WEIGHTS_FILE).write_bytes(b"PK")
    with pytest.raises(UserError, match="damaged"):
        load_section_classifier(folder)


def test_an_earlier_scan_gains_the_new_types_without_being_made_again():
    finder, kept = read_card(shipped.CLAUSE_MODEL), Finding("Insurance", 0, 9, 0.123, 77)
    scan = Scan((kept, Finding("Service Level", 0, 9, 0.9, 50)))
    with closing(Pipeline(shipped.CLAUSE_MODEL)) as pipeline:
        document, earlier = (
            read_plain(CLAUSES["Parking"].encode()),
            SimpleNamespace(scan=scan, model=finder.id),
        )
        findings = pipeline.scan(document, lambda _: None, earlier=earlier).findings
        types = {kind.name: kind for kind in pipeline.model_runner.active_models.card.types}
    assert kept in findings
    assert {each.clause for each in findings if each.score > 0.5} == {"Parking"}
    assert set(types) == set(catalogue())
    assert isinstance(types["Service Level"], SectionType) and not isinstance(types["Insurance"], SectionType)


def test_every_kind_of_contract_has_a_tag_and_a_playbook_of_known_types():
    tags = {kind.name for kind in read_card(shipped.TYPE_TAGGER).types}
    kinds = [kind for playbook in builtin_playbooks() for kind in playbook.kinds]
    assert {*OTHER_KINDS} <= {*kinds} <= tags and len(kinds) == len({*kinds})
    assert all(set(playbook.types) <= set(catalogue()) for playbook in builtin_playbooks())


def test_the_card_gives_every_measured_type_its_saved_score():
    card = (shipped.SECTION_MODEL / "README.md").read_text(encoding="utf-8")
    measured = {kind.name for kind in read_card(shipped.SECTION_MODEL).types if kind.examples}
    for score in json.loads((shipped.SECTION_MODEL / "report.json").read_bytes()):
        row = next(line for line in card.splitlines() if line.startswith(f"| {score['name']} |"))
        assert (f"| {score['f1']:.2f}" if score["name"] in measured else "Not measured") in row


def test_the_index_of_headings_misses_no_phrase():
    names = tuple(catalogue())
    for entry in catalogue().values():
        for phrase in entry.headings:
            heading = phrase.strip("=").replace("*", "s")
            assert (entry.name in named_by(heading, names)) == any(
                map(pattern(entry.headings).search, topics(heading))
            )
