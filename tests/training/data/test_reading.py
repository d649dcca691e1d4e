import json
import subprocess
import sys
from dataclasses import replace

import openpyxl
import pytest

from reviewer.errors import UserError
from reviewer.training.data.columns import propose_columns
from reviewer.training.data.read_rows import read_rows, rows_of
from reviewer.training.data.rows import LabelledText
from reviewer.training.data.survey import preview, survey
from reviewer.training.data.tables import read_table

LAW, FEES = "Québec law governs, in all cases.", "Fees are €5; “net”."
EXPECTED = [(LAW, ("Law",)), (FEES, ("Fees",))]


def read(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return [(row.text, row.labels) for row in read_rows([tmp_path / name])]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        f'text,label\n"{LAW}",Law\n{FEES},Fees\n',
        f'Text;Label\r\n{LAW};Law\r\n;\r\n\r\n"{FEES}";Fees\r\n',
        f'sep=;\nlabel;text\nLaw;{LAW}\nFees;"{FEES}"',
        f'Clause examples, March;;\n;;\n;Clause text;Clause type\n;{LAW};Law\n;"{FEES}";Fees\n',
        f"Examples\nNo.\tClause\tWording\n1\tLaw\t{LAW}\nNo.\tClause\tWording\n2\tFees\t{FEES}\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, text, encoding):
    assert read(tmp_path, "a.csv", text, encoding) == EXPECTED


@pytest.mark.parametrize("header", ["", "Passage du contrat;Rubrique\n"])
def test_columns_are_told_by_what_they_hold(tmp_path, header):
    lines = "".join(f"Sentence number {i}, which is long;{'AB'[i % 2]}\n" for i in range(6))
    rows = read(tmp_path, "a.csv", header + lines)
    assert rows == [(f"Sentence number {i}, which is long", ("AB"[i % 2],)) for i in range(6)]


def test_a_workbook_and_other_columns(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["How to fill this in"])
    sheet = book.create_sheet("Examples")
    for row in (
        ["Our examples"],
        [],
        ["Text", "Label", "Risk", "File"],
        [LAW, "Law", 1.0, "a"],
        [FEES, "Fees", 2, "b"],
    ):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    table = read_table(tmp_path / "a.xlsx")
    columns = propose_columns(table)
    assert table.sheets == ("Examples", "Sheet")
    assert rows_of(table, columns)[0] == LabelledText(LAW, ("Law",), "a", place="a.xlsx, row 4")
    assert [row.labels for row in rows_of(table, replace(columns, labels=("Risk",)))] == [("1",), ("2",)]


@pytest.mark.parametrize(
    "text",
    [
        "text,labels\na,A; B\nb,\nc,B\n",
        'text,labels\na,"[""A"", ""B""]"\nb,[]\nc,[\'B\']\n',
        'text,label\na,"A, B"\nb,none\nc,B\nd,A\n',
        "text,Label 1,Label 2\na,A,B\nb,,\nc,B,\n",
        "text,A,B\na,x,x\nb,,\nc,,x\n",
    ],
)
def test_several_labels_or_none(tmp_path, text):
    assert read(tmp_path, "a.csv", text)[:3] == [("a", ("A", "B")), ("b", ()), ("c", ("B",))]


def test_a_comma_in_a_name_and_a_row_not_yet_labelled(tmp_path):
    rows = read(tmp_path, "a.csv", 'text,label\na,"Fees, Costs"\nb,\nc,Law\nd,#N/A\n')
    assert [labels for _, labels in rows] == [("Fees, Costs",), None, ("Law",), None]


@pytest.mark.parametrize("answers", [("no", "yes"), (1, 0), (2, 1), ("B", "a")])
def test_the_right_choice_by_words_number_or_letter(tmp_path, answers):
    lines = [json.dumps({"text": "Is it?", "choices": ["yes", "no"], "label": x}) for x in answers]
    assert [labels for _, labels in read(tmp_path, "a.jsonl", "\n".join(lines))] == [("no",), ("yes",)]


def test_label_tagged_text(tmp_path):
    text = "One\ntwo <|label|> A<|endoftext|>\nIt says <|label|> here. <|label|> B\n"
    text += "Both <|label|> A <|label|> B\nNo <|label|>"
    assert read(tmp_path, "a.txt", text) == [
        ("One\ntwo", ("A",)),
        ("It says <|label|> here.", ("B",)),
        ("Both", ("A", "B")),
        ("No", ()),
    ]


def test_a_folder_per_label(tmp_path):
    files = {
        "Law/1.txt": LAW,
        "Law/.DS_Store": "\0",
        "Fees/1.txt": LAW,
        "Fees/2.txt": FEES,
        "none/3.txt": "Hello",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    rows = {row.text: set(row.labels) for row in read_rows([tmp_path])}
    assert rows == {LAW: {"Fees", "Law"}, FEES: {"Fees"}, "Hello": set()}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", 'text,label\na,A\n"b,B\nc,C\n', "line 3 is not closed"),
        ("a.csv", "text,label\na,A\nb, and more,B\n", "Line 3 has more cells"),
        ("a.jsonl", '{"text": "a"}\n{"text": }\n', "Line 2 is not valid JSON"),
        ("a.jsonl", "[" * 100_000, "not valid JSON"),
        ("a.jsonl", '{"text": "a", "choices": ["x", "y", "z"], "label": 1}', "from 0 or from 1"),
        ("a.jsonl", '{"text": "a", "choices": ["x", "y"], "label": "other"}', "not one of the row's choices"),
        ("a.txt", "a <|label|> A\nb\n", "Line 2 has no"),
        ("a.xlsx", "text,label", "damaged"),
        ("a.xls", "text,label", "Save it as"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_name_the_cause(tmp_path, name, text, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, name, text)


def test_the_survey():
    given = [
        ("a", "Governing Law"),
        ("b", "governing  law "),
        ("c", "Governing Law"),
        ("A ", "GOVERNING LAW"),
        ("c", "Fees"),
    ]
    rows = [LabelledText(text, (label,), place=f"line {n}") for n, (text, label) in enumerate(given, 1)]
    found = survey([*rows, LabelledText("d", None, place="line 6")])
    assert (found.task, found.counts) == ("one", {"Governing Law": 3, "Fees": 1})
    assert [row.place for row in found.duplicates + found.skipped] == ["line 4", "line 6"]
    assert [[row.place for row in rows] for rows in found.conflicts] == [["line 3", "line 5"]]
    assert found.scarce == ("Governing Law", "Fees")
    assert "At least 6" in found.obstacle
    assert preview(found.rows[1]) == "b <|label|> Governing Law"
    assert "same label" in survey(rows[:3]).obstacle


def test_reading_loads_no_heavy_library():
    code = (
        "import sys, reviewer.app.models.kinds.generative, reviewer.training.data.columns;"
        "print({'torch', 'sklearn', 'scipy', 'pymupdf', 'huggingface_hub'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"
    )
