"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime
from itertools import islice
from typing import Any, NamedTuple

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from rough_sql.engine import Engine
from rough_sql.errors import InputError, cause
from rough_sql.io.read.file import File, Record, take_head
from rough_sql.io.read.grid.footer import above_footer
from rough_sql.io.read.grid.layout import find_layout
from rough_sql.io.read.grid.merged_cells import Range, filled_rows, load_sheet, merged_ranges
from rough_sql.io.read.grid.tidying import tidy
from rough_sql.io.read.missing import DO_NOT_CARE_TOKEN, NOT_AVAILABLE, given_tokens
from rough_sql.io.read.staging import Staged, save_query, save_records
from rough_sql.io.types import DOUBLE_INTEGERS
from rough_sql.wording import listed

_SQL_TYPES = {
    frozenset({int}): "bigint",
    frozenset({float}): "double",
    frozenset({int, float}): "double",
    frozenset({bool}): "boolean",
    frozenset({date}): "date",
    frozenset({datetime}): "timestamp",
    frozenset({date, datetime}): "timestamp",
}


class _SheetRow(NamedTuple):
    line: int
    cells: list[str]
    values: list[Any]


def stage_file(engine: Engine, file: File) -> Staged:
    with _workbook(file) as workbook:
        sheet, notices = _sheet(file, workbook)
    merged = merged_ranges(file, sheet)
    # A title or a name that is merged across columns stays in the first of them.
    rows = _rows(file, sheet, [cells.first_column() for cells in merged])
    head = take_head(rows, length=lambda row: len(",".join(row.cells)))
    layout = find_layout(file, [Record(row.line, row.cells) for row in head])
    if not file.options.no_header:
        # So does a value, if the other columns have no name: they only make the first one wider.
        merged = [
            cells if any(layout.names[cells.left + 1 : cells.right + 1]) else cells.first_column()
            for cells in merged
        ]
    types: list[set[type]] = [set() for _ in layout.names]
    # A typed column may hold these, and they become NULL. Other kinds of missing cell need text.
    holes = {"", *given_tokens(file.options), *NOT_AVAILABLE} - {DO_NOT_CARE_TOKEN}
    blanked: set[str] = set()

    def records() -> Iterator[list[str]]:
        for row in _rows(file, sheet, merged):
            if row.line >= layout.first_line:
                for seen, value in zip(types, row.values, strict=True):
                    if isinstance(value, str) and value.strip() in holes:
                        blanked.add(value.strip())
                    else:
                        seen.add(type(value))
                yield row.cells

    parquet = save_records(engine, records(), len(types))
    staged = tidy(engine, file, layout, parquet)
    # A column whose cells are all of one type keeps it. Any other is text, as in CSV.
    sql_types = [_SQL_TYPES.get(frozenset(seen), "string") for seen in types]
    query = engine.render("io/read/sheet_cells", rows=engine.read(staged.files[0]), types=sql_types)
    typed = save_query(engine, query, len(types))
    declared = replace(staged.declared, blanked=frozenset(blanked))
    return replace(staged, declared=declared, files=[typed], notices=[*notices, *staged.notices])


@contextmanager
def _workbook(file: File) -> Iterator[CalamineWorkbook]:
    try:
        with (
            file.path.open("rb") as content,
            CalamineWorkbook.from_filelike(content) as workbook,
        ):
            yield workbook
    except CalamineError as error:
        raise InputError(
            f"Cannot read {file.name} as a workbook: {cause(error)} "
            "Save the table again on a sheet of its own, with no password, or pass --format."
        ) from error


def _sheet(file: File, workbook: CalamineWorkbook) -> tuple[CalamineSheet, Sequence[str]]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if file.options.sheet is not None:
        wanted = str(file.options.sheet)
        numbered = {str(number): name for number, name in enumerate(names, start=1)}
        found = (numbered | {name.casefold(): name for name in names}).get(wanted.casefold())
        if found is None:
            raise InputError(f"--sheet: {file.name} has no sheet {wanted!r}, only {listed(names)}.")
        return load_sheet(workbook, found), []
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if not visible:
        raise InputError(f"{file.name} has no visible sheet. Name one with --sheet.")
    # A sheet of notes often comes before the table.
    for name in [*visible, visible[0]]:
        sheet = load_sheet(workbook, name)
        if sheet.height > 1 and sheet.width > 1:
            break
    notice = f"Read the sheet {name!r} of {listed(names)}. Pass --sheet to choose another."
    return sheet, [notice] if visible[1:] else []


def _rows(file: File, sheet: CalamineSheet, merged: Sequence[Range]) -> Iterator[_SheetRow]:
    shown = (list(map(_as_shown, row)) for row in filled_rows(sheet, merged))
    rows = (_SheetRow(line, list(map(str, row)), row) for line, row in enumerate(shown, start=1))
    return above_footer(file, islice(rows, file.options.skip, None))


def _as_shown(cell: object) -> object:
    # A workbook stores every number as a double.
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < DOUBLE_INTEGERS:
        return int(cell)
    return cell
