import pymupdf
import pytest

from tests.documents.pdf.building import CAP, LAW, check_positions, contract, read


def typeset(page, y, text):
    """Text between carets is small and raised."""
    x = 72
    for place, part in enumerate(text.split("^")):
        size = 7 if place % 2 else 11
        page.insert_text((x, y - 4 * (place % 2)), part, fontsize=size)
        x += pymupdf.get_text_length(part, fontsize=size)


@pytest.mark.parametrize("rotation", [0, 270])
@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("Give 60^2^ days of notice.", "Give 60 days of notice."),
        ("It ends in 2026^2^.", "It ends in 2026."),
        ("The law of Ohio.^2, 3^ No other.", "The law of Ohio. No other."),
        ("Give 60^7^ days of notice.", "Give 60⁷ days of notice."),
        ("An area of 400 m^2^ is let.", "An area of 400 m² is let."),
        ("At most 3 x 10^2^ units.", "At most 3 x 10² units."),
        ("Pay on the 21^st^ of May.", "Pay on the 21st of May."),
        ("Interest is 1^1^/2% a month.", "Interest is 1 1/2% a month."),
    ],
)
def test_a_raised_figure_is_no_digit(typed, read_as, rotation):
    pdf = contract([])
    typeset(pdf[0], 110, typed)
    typeset(pdf[0], 400, "^2^30 days were asked for.")
    pdf[0].set_rotation(rotation)
    document = read(pdf)
    check_positions(document)
    assert document.text == f"{read_as}\n\n2 30 days were asked for."


NOTICE = (
    "Termination is effective at any time after Baltic Plastics or Novartis gives notice of the condition "
    "(the anti-assignment section), in addition to its obligations. "
    "On Monday, Oregon and Ohio pay 5 fees (net)."
)


@pytest.mark.parametrize("wrong", ["O", "5", "(", ";", "@"])
def test_a_wrongly_mapped_ligature_is_mended(wrong):
    assert read(contract([NOTICE.replace("ti", wrong)])).text == NOTICE


@pytest.mark.parametrize("wrong", ["a", ""])
def test_a_ligature_that_became_a_letter_or_nothing_is_mended(wrong):
    text = "Termination is effective on the condition that the Corporation meets its obligations."
    assert read(contract([text.replace("ti", wrong)])).text == text


def test_each_ligature_has_its_own_character():
    text = "Written notice of termination is submitted to the attorney after the software is drafted."
    assert read(contract([text.replace("ti", "O").replace("tt", "M").replace("ft", "J")])).text == text


def test_names_and_codes_are_left_alone():
    text = "McDonald, eBay, PayOut, DeVry, iOS and LaSalle write to jo@acme or b2b about Section 5(a)."
    assert read(contract([text, CAP, LAW])).text.startswith(text)
