"""A sheet's merged cells. A workbook stores their value in the first cell only."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, MergedCellsNotSupported

from rough_sql.io.read.file import File

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Range(NamedTuple):
    """Positions in the rows that calamine gives. Both ends are included."""

    top: int
    left: int
    bottom: int
    right: int

    def first_column(self) -> "Range":
        return self._replace(right=self.left)


def load_sheet(workbook: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return workbook.get_sheet_by_name(name, load_merged_cells=False)


def merged_ranges(file: File, sheet: CalamineSheet) -> list[Range]:
    try:
        found = [Range(*start, *end) for start, end in sheet.merged_cell_ranges]
    except MergedCellsNotSupported:
        found = list(_ods_ranges(file, sheet.name))
    # Calamine gives every row from the top, but only the columns from the first with a value.
    _, margin = sheet.start or (0, 0)
    return [
        Range(top, left - margin, bottom, min(right - margin, sheet.width - 1))
        for top, left, bottom, right in found
        if 0 <= left - margin < sheet.width
    ]


def filled_rows(sheet: CalamineSheet, merged: Sequence[Range]) -> Iterator[list[Any]]:
    """Each row, with a merged cell's value in all of its cells."""
    waiting = sorted(merged, reverse=True)
    begun: list[tuple[Range, Any]] = []
    for number, row in enumerate(sheet.iter_rows() if sheet.height else ()):
        while waiting and waiting[-1].top == number:
            cells = waiting.pop()
            begun.append((cells, row[cells.left]))
        begun = [(cells, value) for cells, value in begun if cells.bottom >= number]
        for cells, value in begun:
            for column in range(cells.left, cells.right + 1):
                row[column] = value
        yield row


def _ods_ranges(file: File, sheet: str) -> Iterator[Range]:
    """Calamine does not report those of an OpenDocument sheet."""

    def number(element: ElementTree.Element, name: str) -> int:
        return int(element.get(f"{_ODS}number-{name}", 1))

    with ZipFile(file.path) as archive, archive.open("content.xml") as content:
        top, is_wanted = 0, False
        for event, element in ElementTree.iterparse(content, ("start", "end")):
            if (event, element.tag) == ("start", f"{_ODS}table"):
                top, is_wanted = 0, element.get(f"{_ODS}name") == sheet
            elif (event, element.tag) == ("end", f"{_ODS}table-row"):
                left = 0
                for cell in element:
                    rows, columns = number(cell, "rows-spanned"), number(cell, "columns-spanned")
                    if is_wanted and rows * columns > 1:
                        yield Range(top, left, top + rows - 1, left + columns - 1)
                    left += number(cell, "columns-repeated")
                top += number(element, "rows-repeated")
                element.clear()
