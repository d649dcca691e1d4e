from dataclasses import replace

from reviewer.app.views.listing import listing
from reviewer.cascade.card import ClauseType, ModelCard
from reviewer.matter.highlights import ALWAYS, Highlight

NAMES = ("Parties", "Governing Law", "Audit Rights", "Insurance", "Exclusivity", "Non-Compete")
CARD = ModelCard("id", "", "", tuple(ClauseType(name, f"About {name}", "sentences", 0, {}) for name in NAMES))


def found(key, clause, start, score, level=50, length=90, **more):
    return Highlight(key, clause, start, start + length, "", "model", level, score, **more)


def at(setting, *highlights):
    return listing(tuple(sorted(highlights, key=lambda each: each.start)), CARD, setting, True, "")


def keys(highlights):
    return "".join(each.key for each in highlights)


SOME = (
    found("a", "Insurance", 0, 0.5, 80),
    found("b", "Exclusivity", 100, 0.9),
    found("c", "Non-Compete", 100, 0.3, 90, length=80),
    found("d", "Insurance", 200, 0.7),
    found("e", "Audit Rights", 300, 0.01, 100),
    found("f", "Audit Rights", 400, 0.02, 97),
    found("g", "Governing Law", 110, 0.6, length=8, value="Delaware"),
)


def test_types_are_grouped_with_key_facts_on_top_and_then_the_likeliest():
    groups = at(90, *SOME).groups
    assert [keys(group.highlights) for group in groups] == ["g", "b", "da", "c"]
    assert groups[1].description == "About Exclusivity"


def test_types_not_found_offer_their_nearest_candidates():
    missing = {each.clause: keys(each.candidates) for each in at(89, *SOME).not_found}
    assert missing == {"Parties": "", "Audit Rights": "fe", "Non-Compete": "c"}


def test_a_heading_match_is_listed_apart_at_any_setting():
    [group] = at(50, Highlight("h", "Insurance", 0, 9, "", "heading", ALWAYS)).groups
    assert (group.highlights, keys(group.heading_matches)) == ((), "h")


def test_a_passage_with_several_types_is_read_once():
    shown = at(90, *SOME)
    assert [keys(passage.highlights) for passage in shown.passages] == ["a", "bc", "g", "d"]
    assert (keys(shown.in_order("list")), keys(shown.in_order("document"))) == ("gbcda", "abcgd")


def test_the_next_undecided_skips_decided_ones_and_wraps_round():
    shown = at(90, *(replace(each, state="rejected") if each.key in "cg" else each for each in SOME))
    assert [shown.next_undecided(key).key for key in (None, "b", "c", "a")] == ["b", "d", "d", "b"]
    assert shown.next_undecided("d", backwards=True).key == "b"
    assert shown.next_undecided("b", among=lambda each: each.clause == "Exclusivity") is None
    assert (shown.decided, shown.total) == (2, 5)


def test_a_key_fact_is_the_likeliest_value_until_the_lawyer_says_otherwise():
    best = found("a", "Governing Law", 0, 0.9, value="Texas")
    other = found("b", "Governing Law", 100, 0.5, value="Ohio")

    def values(*highlights):
        return [fact.values for fact in at(90, *highlights).facts]

    assert values(best, other) == [("Texas",)]
    assert values(replace(best, state="rejected"), other) == [("Ohio",)]
    assert values(best, replace(other, state="accepted")) == [("Ohio",)]
    assert values(best, replace(other, corrected=True)) == [("Ohio",)]
    assert values(replace(best, state="rejected")) == []
    parties = [found(name, "Parties", n, 1 - n / 10, value=name) for n, name in enumerate(["Ax", "By", "AX"])]
    assert values(*parties) == [("Ax", "By")]
