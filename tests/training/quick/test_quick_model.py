from functools import cache
from types import SimpleNamespace

import pytest

from reviewer.app.teach import suggestions
from reviewer.app.teach.suggestions import AT_FIRST, Suggester, SuggestionRound, _in_its_clause
from reviewer.cascade.model import load_model
from reviewer.cascade.quick import read_with
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.data.span_labels import SpanLabels
from reviewer.training.quick.fit import fit_quick
from reviewer.training.quick.questions import rank_questions
from reviewer.training.quick.ridge import QuickExamples, fit_space
from tests.cascade.texts import document
from tests.papers import BREACH, agreement

NAME = "Data breach notice"
LOOKALIKE = "The Provider shall give the Customer written notice of any change of its address."


@pytest.fixture(scope="module")
def read():
    encoder = load_model(CLAUSE_MODEL)
    return cache(lambda text: read_with(encoder, document(text), lambda _: None, map))


def span(text, words):
    return text.index(words), text.index(words) + len(words)


def examples(read, count):
    return QuickExamples(
        NAME, "", read(NAME), {n: SpanLabels((span(agreement(n), BREACH[n]),)) for n in range(count)}
    )


def scores(model, read, text):
    findings = model.scan(document(text), read(text)).findings
    return {text[each.start : each.end]: each for each in findings}


def test_it_lists_the_clause_and_little_else(read):
    model, _ = fit_quick("", "", [examples(read, 4)], [read(agreement(n)) for n in range(4)])
    for n in (4, 5):
        shown = [words for words, each in scores(model, read, agreement(n)).items() if each.level <= 90]
        assert BREACH[n] in shown and len(shown) <= 2


def test_a_lookalike_counts_for_less_beside_the_real_clause(read):
    model, _ = fit_quick("", "", [examples(read, 4)], [read(agreement(n)) for n in range(4)])
    both = f"{agreement(4)}\n6. {LOOKALIKE}\n"
    alone = both.replace(BREACH[4], "Time is of the essence.")
    assert scores(model, read, both)[LOOKALIKE].score < 0.8 * scores(model, read, alone)[LOOKALIKE].score


def test_an_undecided_second_example_is_not_learned_as_wrong(read):
    texts = [f"{agreement(0)}\n6. {BREACH[4]}\n", *map(agreement, (1, 2, 3))]
    model, _ = fit_quick("", "", [examples(read, 4)], [read(text) for text in texts])
    assert scores(model, read, texts[0])[BREACH[4]].level <= 90


def test_it_asks_about_the_likeliest_and_then_about_near_misses(read):
    texts = [*map(agreement, range(3)), agreement(0).replace("Alderbrook", "Gorsefield"), agreement(5)]
    space = fit_space([read(text) for text in texts])

    def first_question(accepted):
        n, row = next(rank_questions(examples(read, accepted), [space.place(read(x)) for x in texts], space))
        return texts[n][slice(*read(texts[n]).spans[row])]

    assert first_question(1) == BREACH[0]
    assert first_question(3) == BREACH[5]


def test_rejections_bring_in_more_contracts_though_there_was_no_time_to_read_ahead(read, monkeypatch):
    def searched(rejected):
        said = {NAME: SpanLabels(rejected=(span(agreement(0), "SERVICES AGREEMENT"),) * rejected)}
        monkeypatch.setattr(suggestions, "span_labels_in", lambda each, _: said if each.hash == 0 else {})
        files = [SimpleNamespace(id=n, document=n, name="") for n in range(6)]
        runner = SimpleNamespace(reading=lambda contract, _: read(contract.text))
        suggester = Suggester(runner, lambda n: SimpleNamespace(document=document(agreement(n)), hash=n))
        return suggester.next(NAME, files, (), 90, lambda _: None).searched

    assert (searched(0), searched(1)) == (AT_FIRST, AT_FIRST + 1)


def test_there_is_not_enough_until_near_misses_are_answered():
    def enough(accepted, rejected, suggestion=object):
        return SuggestionRound(suggestion, accepted, rejected, accepted, 30).enough

    assert not enough(5, 0) and not enough(9, 0) and not enough(4, 9)
    assert enough(5, 3) and enough(5, 0, suggestion=None)


def test_a_suggested_item_comes_with_its_heading_lead_in_and_list():
    text = (
        "1. Fees. The Customer shall pay the fees.\n\n2. Incidents. The Provider shall:\n\n"
        "(a) report any data breach;\n\n(b) investigate it; and\n\n(c) mend its cause.\n\n"
        "3. Law. English law.\n"
    )
    before, quote, after = _in_its_clause(document(text), *span(text, "investigate it; and"))
    assert (before + quote + after).strip() == text[text.index("2.") : text.index("3.")].strip()
