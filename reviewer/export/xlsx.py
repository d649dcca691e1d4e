"""Writes an Excel workbook as a stream, since a general library would take most of the time allowed.

Cells carry no addresses and hold their own text, so rows can be made in any process and laid end to end.
Such text is never taken for a formula.
"""

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from itertools import chain
from typing import BinaryIO, NamedTuple

from reviewer.export.ooxml import HEAD, OFFICE, escaped, relationships, write_frame

MOST_ROWS = 1_048_576
LONGEST = 32_767  # UTF-16 units to a cell.
_ALWAYS_FITS = 16_000  # Characters, of up to two units each.
_TALLEST = 409  # Points.

Value = str | int | date | datetime | None
Row = tuple[int, str]  # Its height and its cells.

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_EPOCH = datetime(1899, 12, 30)
_FIRST_DAY = date(1900, 3, 1)  # Excel has no earlier dates, or has them wrong.
_CODE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel would read _x0041_ as "A".


class CellFormat(NamedTuple):
    ink: str = "16181C"
    fill: str = ""
    bold: bool = False
    italic: bool = False
    size: int = 10
    wrap: bool = True
    form: str = ""  # A number format.
    ruled: bool = True


class WorkbookStyles:
    """Every look that a workbook may use, numbered alike in every process."""

    def __init__(self, looks: Iterable[CellFormat]) -> None:
        self._numbers = {look: number for number, look in enumerate(dict.fromkeys(looks), 1)}
        self._cell = lru_cache(maxsize=1024)(self._measured_cell)

    def _make_cell(self, value: Value, look: CellFormat) -> str:
        style = self._numbers[look]
        if isinstance(value, date):
            moment = value if isinstance(value, datetime) else datetime(value.year, value.month, value.day)
            if moment.date() >= _FIRST_DAY:
                days = (moment.replace(tzinfo=None) - _EPOCH).total_seconds() / 86_400
                return f'<c s="{style}"><v>{days}</v></c>'
            value = value.isoformat()
        if isinstance(value, int):
            return f'<c s="{style}"><v>{value}</v></c>'
        if not value:
            return f'<c s="{style}"/>'
        text = escaped(_CODE.sub("_x005F_", value) if "_x" in value else value)
        return f'<c s="{style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'

    def _measured_cell(self, value: Value, look: CellFormat, width: int) -> tuple[str, float]:
        """Its XML, and the height that it needs. Not every program fits rows to their text by itself."""
        lines = 1
        if look.wrap and isinstance(value, str):
            room = (width - 1) / (1.35 if value.isupper() else 1.1 if look.bold else 1.03)
            lines = sum([int(len(line) / room) + 1 for line in value.split("\n")])
        return self._make_cell(value, look), lines * look.size * 1.28

    def row(self, values: Sequence[Value], looks: Sequence[CellFormat], widths: Iterable[int]) -> list[Row]:
        """One row, and more below it for as long as some cell's text runs on."""
        rows = []
        for line in spread(values):
            cells, heights = zip(*map(self._cell, line, looks, widths), strict=True)
            rows.append((min(round(max(heights)) + 5, _TALLEST), "".join(cells)))
        return rows

    def xml(self) -> str:
        looks = [CellFormat(wrap=False, ruled=False), *self._numbers]
        fonts = list(dict.fromkeys(map(_font, looks)))
        fills = ["none", "gray125", *dict.fromkeys(look.fill for look in looks if look.fill)]
        forms = {form: n for n, form in enumerate(dict.fromkeys(x.form for x in looks if x.form), 164)}
        rules = "".join(
            f'<{side} style="thin"><color rgb="FFD5D9E0"/></{side}>'
            for side in ("left", "right", "top", "bottom")
        )
        # The quote prefix keeps "=…" as text even after somebody edits its cell.
        formats = [
            f'<xf numFmtId="{forms.get(look.form, 0)}" fontId="{fonts.index(_font(look))}" '
            f'fillId="{fills.index(look.fill or "none")}" borderId="{look.ruled:d}" xfId="0" '
            f'quotePrefix="{bool(number and not look.form):d}" applyNumberFormat="1" applyFont="1" '
            'applyFill="1" applyBorder="1" applyAlignment="1">'
            f'<alignment horizontal="left" indent="1" vertical="top" {_fitting(look)}/></xf>'
            for number, look in enumerate(looks)
        ]
        groups = {
            "numFmts": [
                f'<numFmt numFmtId="{n}" formatCode="{escaped(form)}"/>' for form, n in forms.items()
            ],
            "fonts": fonts,
            "fills": [f'<fill><patternFill patternType="{fill}"/></fill>' for fill in fills[:2]]
            + [
                f'<fill><patternFill patternType="solid"><fgColor rgb="FF{fill}"/></patternFill></fill>'
                for fill in fills[2:]
            ],
            "borders": ["<border/>", f"<border>{rules}</border>"],
            "cellStyleXfs": ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'],
            "cellXfs": formats,
            "cellStyles": ['<cellStyle name="Normal" xfId="0" builtinId="0"/>'],
        }
        inner = "".join(f'<{tag} count="{len(x)}">{"".join(x)}</{tag}>' for tag, x in groups.items())
        return f"{HEAD}<styleSheet {_MAIN}>{inner}</styleSheet>"


def _fitting(look: CellFormat) -> str:
    """A date cannot wrap, and would show as #### where it does not fit."""
    return 'shrinkToFit="1"' if look.form else f'wrapText="{look.wrap:d}"'


def _font(look: CellFormat) -> str:
    return (
        f'<font>{"<b/>" * look.bold}{"<i/>" * look.italic}<sz val="{look.size}"/>'
        f'<color rgb="FF{look.ink}"/><name val="Arial"/></font>'
    )


def spread(row: Sequence[Value]) -> Sequence[Sequence[Value]]:
    """A row as several if some text is too long for a cell. Short values repeat, so that it can be sorted."""
    if not [value for value in row if type(value) is str and len(value) > _ALWAYS_FITS]:
        return (row,)
    columns = [_parts(value) if isinstance(value, str) else [value] for value in row]
    return [
        [parts[0] if len(parts) == 1 else parts[line] if line < len(parts) else None for parts in columns]
        for line in range(max(map(len, columns)))
    ]


def _parts(text: str) -> list[Value]:
    if len(text.encode("utf-16-le", "surrogatepass")) < 2 * LONGEST:
        return [text]
    starts = range(0, len(text), _ALWAYS_FITS)
    return [f"[Part {n} of {len(starts)}] {text[at : at + _ALWAYS_FITS]}" for n, at in enumerate(starts, 1)]


@dataclass(frozen=True)
class Worksheet:
    name: str
    widths: Sequence[float]  # Of the columns, in characters.
    head: Sequence[Row]  # Its first rows, of which the last names the columns.
    across: bool = False  # Too wide to be printed on one page.


class Workbook:
    def __init__(self, archive: zipfile.ZipFile, legend: str) -> None:
        self._archive, self._legend = archive, legend
        self.sheets: list[tuple[int, str, int, str]] = []  # Place, name, heading row, and the table's range.

    def add(self, sheet: Worksheet, place: int, batches: Iterable[Sequence[Row]]) -> None:
        """Rows past Excel's limit go on a further sheet."""
        waiting = iter(batches)
        left: Sequence[Row] = ()
        for page in range(1, MOST_ROWS):
            name = sheet.name if page == 1 else f"{sheet.name} ({page})"
            left = self._write(sheet, place, name, chain([left], waiting))
            if not left:
                return

    def _write(
        self, sheet: Worksheet, place: int, name: str, batches: Iterator[Sequence[Row]]
    ) -> Sequence[Row]:
        """Returns the rows that there was no room for."""
        count = heading = len(sheet.head)
        left: Sequence[Row] = ()
        widths = "".join(
            f'<col min="{n}" max="{n}" width="{width}" customWidth="1"/>'
            for n, width in enumerate(sheet.widths, 1)
        )
        frozen = '<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>'
        with self._archive.open(f"xl/worksheets/sheet{len(self.sheets) + 1}.xml", "w") as part:
            part.write(
                f'{HEAD}<worksheet {_MAIN}><sheetPr><pageSetUpPr fitToPage="{not sheet.across:d}"/></sheetPr>'
                f'<sheetViews><sheetView showGridLines="0" workbookViewId="0">{frozen * (heading == 1)}'
                '</sheetView></sheetViews><sheetFormatPr defaultRowHeight="13"/>'
                f"<cols>{widths}</cols><sheetData>{_numbered(sheet.head, 1)}".encode()
            )
            for batch in batches:
                rows, left = batch[: MOST_ROWS - count], batch[MOST_ROWS - count :]
                part.write(_numbered(rows, count + 1).encode())
                count += len(rows)
                if left:
                    break
            area = f"$A${heading}:${_letters(len(sheet.widths))}${count}"
            part.write(
                f'</sheetData><autoFilter ref="{area.replace("$", "")}"/>'
                '<pageMargins left="0.4" right="0.4" top="0.7" bottom="0.7" header="0.3" footer="0.3"/>'
                '<pageSetup paperSize="9" scale="65" fitToHeight="0" orientation="landscape"/>'
                f"<headerFooter><oddHeader>&amp;C{escaped(self._legend)}</oddHeader>"
                "<oddFooter>&amp;C&amp;A, page &amp;P</oddFooter></headerFooter></worksheet>".encode()
            )
        self.sheets.append((place, name, heading, area))
        return left


def _numbered(rows: Sequence[Row], first: int) -> str:
    return "".join([f'<row r="{n}" ht="{ht}">{x}</row>' for n, (ht, x) in enumerate(rows, first)])


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


@contextmanager
def writing(file: BinaryIO, styles: WorkbookStyles, title: str, legend: str) -> Iterator[Workbook]:
    """The legend heads every printed page."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        book = Workbook(archive, legend)
        yield book
        parts = [f"worksheets/sheet{number}.xml" for number in range(1, len(book.sheets) + 1)]
        tabs = names = ""
        in_order = sorted(enumerate(book.sheets, 1), key=lambda pair: pair[1][0])
        for tab, (number, (_, name, heading, area)) in enumerate(in_order):
            tabs += f'<sheet name="{name}" sheetId="{number}" r:id="rId{number}"/>'
            names += (
                f'<definedName name="_xlnm._FilterDatabase" localSheetId="{tab}" hidden="1">'
                f"'{name}'!{area}</definedName>"
                f'<definedName name="_xlnm.Print_Titles" localSheetId="{tab}">'
                f"'{name}'!$A:$A,'{name}'!${heading}:${heading}</definedName>"
            )
        archive.writestr(
            "xl/workbook.xml",
            f'{HEAD}<workbook {_MAIN} xmlns:r="{OFFICE}/relationships"><bookViews><workbookView/></bookViews>'
            f"<sheets>{tabs}</sheets><definedNames>{names}</definedNames></workbook>",
        )
        kinds = dict.fromkeys(parts, "worksheet") | {"styles.xml": "styles"}
        links = ((f"{OFFICE}/relationships/{kind}", part) for part, kind in kinds.items())
        archive.writestr("xl/_rels/workbook.xml.rels", relationships(links))
        archive.writestr("xl/styles.xml", styles.xml())
        types = {
            f"xl/{part}": f"spreadsheetml.{kind}"
            for part, kind in (kinds | {"workbook.xml": "sheet.main"}).items()
        }
        write_frame(archive, "xl/workbook.xml", types, title)
