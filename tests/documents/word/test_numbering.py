import pytest

from reviewer.documents.word.formatting.numerals import numeral
from tests.documents.word.building import (
    DELETED_MARK,
    HIDDEN_MARK,
    LEGAL,
    cell,
    definition,
    deleted,
    field,
    item,
    level,
    lines,
    listed,
    p,
    r,
    read,
    row,
    style,
    table,
    tag,
    use,
)


def numbers(*items, numbering=LEGAL, **others):
    found = lines("".join(items), numbering=numbering, **others)
    return " ".join(line.split("\t")[0] for line in found)


def levels(*indexes, number=1):
    return "".join(item("Words", index, number) for index in indexes)


def restart(index, at):
    return f'<w:lvlOverride w:ilvl="{index}">{tag("startOverride", at)}</w:lvlOverride>'


def test_inner_levels_restart():
    assert numbers(levels(0, 1, 2, 3, 3, 2, 1, 2, 0, 1)) == "1. 1.1 (a) (i) (ii) (b) 1.2 (a) 2. 2.1"


def test_a_skipped_level_is_used_up():
    assert numbers(levels(1, 0)) == "1.1 2."


def test_lists_of_one_definition_count_on_unless_restarted():
    numbering = LEGAL + use(2, 7) + use(3, 7, restart(0, 9))
    body = levels(0), levels(0, number=2), levels(0, 0, number=3), levels(0)
    assert numbers(*body, numbering=numbering) == "1. 2. 9. 10. 11."


def test_an_override_changes_the_format_and_keeps_the_count():
    numbering = LEGAL + use(
        2, 7, f'<w:lvlOverride w:ilvl="0">{level(0, "Part %1", "upperLetter")}</w:lvlOverride>'
    )
    assert numbers(levels(0), levels(0, number=2), numbering=numbering) == "1. Part B"


def test_legal_numbering_shows_outer_levels_as_digits():
    both = (
        level(0, "ARTICLE %1", "upperRoman", start=4),
        level(1, "Section %1.%2", "decimalZero", "<w:isLgl/>"),
    )
    assert numbers(levels(0, 1), numbering=definition(7, *both) + use(1, 7)) == "ARTICLE IV Section 4.01"


def test_a_level_that_never_restarts():
    numbering = definition(7, level(0, "%1."), level(1, "[%2]", more=tag("lvlRestart", 0))) + use(1, 7)
    assert numbers(levels(0, 1, 0, 1), numbering=numbering) == "1. [1] 2. [2]"


def test_numbers_through_styles():
    numbering = definition(7, level(0, "%1."), level(1, "%1.%2", more=tag("pStyle", "Two"))) + use(1, 7)
    only_list = f"<w:numPr>{tag('numId', 1)}</w:numPr>"
    styles = style("One", only_list) + style("Two", only_list) + style("Child", based_on="Two")
    body = [p("Words", layout=tag("pStyle", name)) for name in ("One", "Two", "Child")]
    off = p("Plain", layout=tag("pStyle", "One") + listed(0, 0))
    assert numbers(*body, off, numbering=numbering, styles=styles) == "1. 1.1 1.2 Plain"


def test_a_list_style_shares_its_count():
    numbering = LEGAL + definition(8, tag("numStyleLink", "Firm")) + use(2, 8)
    assert (
        numbers(levels(0), levels(0, number=2), numbering=numbering, styles=style("Firm", listed()))
        == "1. 2."
    )


def test_a_deleted_item_is_not_counted_and_a_hidden_one_is():
    gone = p(deleted("Gone"), layout=listed() + DELETED_MARK)
    skipped = p(layout=listed() + HIDDEN_MARK)
    assert numbers(levels(0), gone, levels(0), skipped, levels(0)) == "1. 2. 4."


def test_a_bare_section_break_and_a_merged_cell_are_not_counted():
    merged = table(row(cell(item("A"), tag("vMerge", "restart"))), row(cell(item(""), "<w:vMerge/>")))
    assert numbers(merged, p(layout=listed() + "<w:sectPr/>"), levels(0)) == "1. 2."


def test_a_number_alone_in_its_cell():
    assert lines(table(row(item(""), "Fees")), numbering=LEGAL) == ["1.", "Fees"]


def test_a_heading_joined_to_its_clause_by_a_style_separator():
    body = item("Term", more=HIDDEN_MARK) + p(". It lasts a year.") + item("Fees")
    assert lines(body, numbering=LEGAL) == ["1.\tTerm. It lasts a year.", "2.\tFees"]


def test_listnum_fields_count_within_a_paragraph():
    body = levels(0) + p(
        "Either ", field("LISTNUM"), " this or ", field("LISTNUM"), " that", layout=listed(1)
    )
    assert lines(body + levels(2), numbering=LEGAL)[1:] == ["1.1\tEither (a) this or (b) that", "(c)\tWords"]
    assert numbers(levels(0, 0), p(field(r"LISTNUM \l 1 \s 0")), levels(0)) == "1. 2. 1."
    assert lines(p(field("AUTONUM"), r(" A")) + p(field("AUTONUM"), r(" B"))) == ["1. A", "2. B"]


@pytest.mark.parametrize(
    ("sign", "font", "shown"),
    [("\uf0b7", "Symbol", "•"), ("\uf0a8", "Wingdings", "☐"), ("o", "Courier", "◦")],
)
def test_bullets(sign, font, shown):
    bullet = level(0, sign, "bullet", f'<w:rPr><w:rFonts w:ascii="{font}"/></w:rPr>')
    assert numbers(levels(0), numbering=definition(7, bullet) + use(1, 7)) == shown


def test_a_list_indents_its_items_unless_they_say_otherwise():
    indented = level(0, "%1.", more='<w:pPr><w:ind w:left="720" w:hanging="360"/></w:pPr>')
    body = p("A", layout=tag("pStyle", "Wide") + listed()) + item("B", more='<w:ind w:left="1440"/>')
    styles = style("Wide", '<w:ind w:left="100"/>')
    blocks = read(body, numbering=definition(7, indented) + use(1, 7), styles=styles).blocks
    assert [(block.indent, block.first_line) for block in blocks] == [(36, -18), (72, -18)]


@pytest.mark.parametrize(
    ("count", "form", "shown"),
    [
        (28, "lowerLetter", "bb"),
        (1994, "upperRoman", "MCMXCIV"),
        (112, "ordinal", "112th"),
        (22, "ordinalText", "Twenty-second"),
        (40, "ordinalText", "Fortieth"),
        (101, "cardinalText", "One hundred one"),
        (21, "chineseCounting", "二十一"),
        (7, "001, 002, 003, ...", "007"),
        (7, "notYetInvented", "7"),
        (10**9, "lowerRoman", "1000000000"),
    ],
)
def test_formats(count, form, shown):
    assert numeral(count, form) == shown
