import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviewer.documents.document import Aside, Document
from reviewer.documents.structure.sections import find_sections
from reviewer.errors import UserError
from reviewer.matter.search.query import spans_of, terms_of
from tests.matter.samples import add_text

PARAGRAPHS = (
    "Termination needs the parties' consent.",
    "A party may not assign without prior written consent.",
    "Consent, if written, is final: NEAR the Straße of Société Générale, a ﬁling fee of $5,000 is due.",
    "Odd \0 signs \ud800 do no harm. Договор подписан.",
)


def found(matter, typed):
    ids = [each for ids in matter.index.find(terms_of(typed)).values() for each in ids]
    return [each.text for each in matter.index.read(ids)]


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("consent", [0, 1, 2]),
        ("written consent", [1, 2]),
        ('"written consent"', [1]),
        ("“prior written", [1]),
        ("terminate", [0]),
        ('"terminate"', []),
        ("party", [0, 1]),
        ("fees", [2]),
        ("NOT assign", [1]),
        ("NEAR(the", [2]),
        ("assign OR termination", []),
        ("words:consent", []),
        ("$5,000", [2]),
        ("societe STRASSE filing", [2]),
        ("harm договор", [3]),
        ("'; DROP TABLE paragraphs; --", []),
    ],
)
def test_what_is_typed_is_only_ever_words(matter, typed, numbers):
    add_text(matter, "\n\n".join(PARAGRAPHS))
    texts = found(matter, typed)
    assert [text[:4] for text in texts] == [PARAGRAPHS[number][:4] for number in numbers]
    assert all(spans_of(terms_of(typed), text) for text in texts)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("\"*^:-+(){}'\\\0 abOR§é\ud800"))
def test_nothing_typed_breaks_the_query(matter, typed):
    if any(letter.isalnum() for letter in typed):
        assert found(matter, typed) == []
    else:
        with pytest.raises(UserError, match="Type a word"):
            found(matter, typed)


def test_a_paragraph_knows_its_place_in_the_text(matter):
    text = "First words.\n\n" + "A sentence that goes on. " * 400 + "The wombat is last."
    add_text(matter, text)
    [ids] = matter.index.find(terms_of("wombat")).values()
    [paragraph] = matter.index.read(ids)
    assert text[paragraph.start :] == paragraph.text
    assert len(paragraph.text) < 3100


def test_a_text_that_is_read_anew_is_indexed_anew(matter):
    add_text(matter, "Before the scan.")
    add_text(matter, "After the scan.")
    assert found(matter, "scan") == ["After the scan."]


def test_a_protected_file_is_searched_only_while_it_is_unlocked(matter, reopen):
    file = add_text(matter, "The wombat clause.", password="sesame")
    assert found(matter, "wombat") == ["The wombat clause."]
    matter = reopen()
    assert found(matter, "wombat") == []
    matter.unlock(file, "sesame")
    assert found(matter, "wombat") == ["The wombat clause."]
    assert b"ombat" not in b"".join(each.read_bytes() for each in matter.path.parent.iterdir())
    matter.remove(file)
    assert found(matter, "wombat") == []


def test_headers_footers_and_comments_are_searched_and_hidden_words_are_not(matter):
    text = "1. Fees. Buyer pays monthly."
    asides = [Aside(kind, f"Heron {kind}") for kind in ("hidden", "header", "header", "deleted", "footer")]
    asides.append(Aside("comment", "Ask Heron about this", 9, 14, "Kim"))
    add_text(matter, text)
    matter.readings.keep_text("a.txt", Document("docx", text, find_sections(text), asides=tuple(asides)))
    hits = matter.index.read(matter.index.find(terms_of("heron"))["a.txt"])
    assert [(hit.place, hit.aside) for hit in hits] == [("Header", 1), ("Footer", 4), ("Comment, § 1", 5)]
