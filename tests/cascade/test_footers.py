from dataclasses import replace

import pytest

from reviewer.cascade.findings import Finding
from reviewer.cascade.footers import split_at_footers
from tests.cascade.texts import document

FIRST, REST = "Supplier may audit Distributor's books and", "records once a year on ten days' notice."
PAGE = "The parties shall meet in Leeds. " * 20


def page_break(footer):
    return f"{PAGE}\n\n6\n\n{PAGE}\n\n{FIRST}\n\n{footer}\n\n{REST}"


def parts(text, whole=()):
    finding = Finding("Audit Rights", text.index(FIRST), len(text), 0.8, 60)
    found = split_at_footers(text, [finding], set(whole))
    assert {(each.score, each.level) for each in found} == {(0.8, 60)}
    return [text[each.start : each.end] for each in found]


@pytest.mark.parametrize("footer", ["7", "- 7 -", "Page 7 of 9", "7\n\nSource: ACME INC, 8-K, 1/2/2020"])
def test_a_finding_leaves_out_the_footer_that_it_runs_over(footer):
    assert parts(page_break(footer)) == [FIRST, REST]
    assert len(parts(page_break(footer), whole=["Audit Rights"])) == 1


@pytest.mark.parametrize("figures", ["250", "1\n\nor\n\n2"])
def test_a_figure_on_a_line_of_its_own_stays_in_the_finding(figures):
    assert parts(page_break(figures)) == [f"{FIRST}\n\n{figures}\n\n{REST}"]


def test_only_a_plain_text_is_split_and_only_by_a_model_that_asks(model):
    plain = document(page_break("7"))
    earlier = replace(model, settings=replace(model.settings, split_at_footers=False))

    def audits(model, document):
        found = (f for f in model.scan(document).findings if f.clause == "Audit Rights" and f.level <= 90)
        return [document.text[f.start : f.end] for f in found]

    assert audits(model, plain) == [FIRST, REST]
    assert audits(earlier, plain) == audits(model, replace(plain, kind="docx")) == [f"{FIRST}\n\n7\n\n{REST}"]
