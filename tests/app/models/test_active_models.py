"""Several models side by side."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from reviewer.app.models.active_models import ActiveModels, ModelInfo
from reviewer.cascade.card import ENOUGH_TO_MEASURE, ClauseType, ModelCard
from reviewer.cascade.findings import SETTINGS, Finding, Scan


def member(name, *clauses, examples=50):
    found = dict.fromkeys(map(str, SETTINGS), examples)
    types = tuple(ClauseType(each, "", "sentences", examples, found) for each in clauses)
    return ModelInfo(Path(name), ModelCard(name, name.title(), f"{name}'s tests", types, "clause-finder"))


def scan(active_models, findings, *earlier):
    ran = []

    def run(model, so_far, progress):
        ran.append(model.card.id)
        return Scan(tuple(findings[model.card.id]))

    return active_models.scan(run, lambda _: None, *earlier), ran


FINDINGS = {
    "shipped": [Finding("Law", 0, 10, 0.9, 60)],
    "new": [Finding("Breach", 5, 30, 0.8, 70)],
    "rival": [Finding("Law", 40, 50, 0.7, 80)],
}
SHIPPED, NEW, RIVAL = member("shipped", "Law"), member("new", "Breach"), member("rival", "Law")


def test_a_new_model_does_not_redo_the_others_work():
    alone, both = ActiveModels((SHIPPED,)), ActiveModels((SHIPPED, NEW))
    first, _ = scan(alone, FINDINGS)
    second, ran = scan(both, FINDINGS, first, alone.card.id)
    assert ran == ["new"]
    assert second == scan(both, FINDINGS)[0]
    assert second.sources == (("Breach", "new"),)
    assert scan(alone, FINDINGS, second, both.card.id) == (first, [])


def test_switching_off_a_model_that_shared_a_type_takes_its_findings_away():
    both = ActiveModels((SHIPPED, RIVAL))
    together, _ = scan(both, FINDINGS)
    assert len(together.findings) == 2
    after, _ = scan(ActiveModels((SHIPPED,)), FINDINGS, together, both.card.id)
    assert list(after.findings) == FINDINGS["shipped"]


def test_a_type_tested_on_too_few_clauses_has_no_recall():
    few, enough = member("few", "A", examples=ENOUGH_TO_MEASURE - 1), member("enough", "B")
    types = {kind.name: kind for kind in ActiveModels((SHIPPED, few, enough)).card.types}
    assert types["A"].recall(90) is None
    assert (types["B"].recall(90).examples, types["B"].measured_on) == (50, "enough's tests")


@st.composite
def findings(draw):
    edges = sorted(draw(st.sets(st.integers(0, 40), max_size=8)))
    spans = zip(edges[::2], edges[1::2], strict=False)
    return [Finding("Law", start, end, 0.5, draw(st.integers(50, 98))) for start, end in spans]


@given(findings(), findings())
def test_models_that_share_a_type_never_overlap_and_hide_nothing(ours, theirs):
    joined = scan(ActiveModels((SHIPPED, RIVAL)), {"shipped": ours, "rival": theirs})[0].findings
    assert all(one.end <= other.start for one in joined for other in joined if one.start < other.start)
    for each in ours + theirs:
        assert any(x.start <= each.start and each.end <= x.end and x.level <= each.level for x in joined)
