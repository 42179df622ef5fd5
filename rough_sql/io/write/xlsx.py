"""Writing a result table as an Excel workbook, in which text is never a formula."""

import math
import re
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from rough_sql.engine import Engine
from rough_sql.errors import InputError, ResourceError

MAX_ROWS, MAX_CELL_LENGTH = 1_048_575, 32_767
_FIRST_EXACT_DAY = date(1900, 3, 1)
"""Excel takes 1900 for a leap year, so its earlier dates are a day off."""
_EXACT_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d( [\d:]{8}(\.\d{1,3})?)?)(\+00)?")
_COLUMN_WIDTH = 18
"""In characters: enough for a timestamp, which Excel would otherwise show as ###."""
_NATIVE_TYPES = ("BOOLEAN", "INT", "INTEGER", "DOUBLE", "VARCHAR")


class _AllDigits(float):
    """XlsxWriter formats a number with 16 digits, and a double can need 17."""

    def __format__(self, _: str) -> str:
        return repr(self).removesuffix(".0")


def write_xlsx(engine: Engine, rows: str, path: Path, names: Sequence[str]) -> None:
    """`rows` is a rowset with the columns s0, s1, ..."""
    count = engine.count(rows)
    if count > MAX_ROWS:
        raise InputError(
            f"{path.name} would have {count:,} rows, and a sheet holds {MAX_ROWS:,}. "
            "Write .parquet or .csv instead."
        )
    types = engine.connection.sql(f"from {rows}").types
    cells = ", ".join(_writable(f"s{i}", str(type)) for i, type in enumerate(types))
    moments = [i for i, type in enumerate(types) if type.id.startswith(("date", "timestamp"))]
    workbook = xlsxwriter.Workbook(
        path, {"constant_memory": True, "tmpdir": str(engine.folder), "use_zip64": True}
    )
    sheet = workbook.add_worksheet()
    styles = {
        date: workbook.add_format({"num_format": "yyyy-mm-dd"}),
        datetime: workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
    }
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(names) - 1, _COLUMN_WIDTH)

    def write_row(row: int, values: Sequence[Any]) -> None:
        for column, value in enumerate(values):
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, int | float | Decimal) and _is_exact(value):
                sheet.write_number(row, column, _AllDigits(value))
            elif isinstance(value, date) and value.toordinal() >= _FIRST_EXACT_DAY.toordinal():
                sheet.write_datetime(row, column, value, styles[type(value)])
            elif value is not None and value == value:
                _write_text(sheet, row, column, str(value), names[column])

    try:
        write_row(0, names)
        row = 0
        for batch in engine.batches(f"(select {cells} from {rows})"):
            columns = [column.to_pylist() for column in batch.columns]
            for position in moments:
                columns[position] = [text and _moment(text) for text in columns[position]]
            for values in zip(*columns, strict=True):
                row += 1
                write_row(row, values)
        workbook.close()
    except FileCreateError as error:
        raise ResourceError(f"Cannot write {path.name}: {error}.") from error


def _writable(cell: str, type: str) -> str:
    """A cell as a type that a sheet has: a number, a truth value or text. Times go as text."""
    if type == "FLOAT":
        return f"cast(cast({cell} as string) as double)"
    if type.endswith(_NATIVE_TYPES) or (type.startswith("DECIMAL") and type.endswith(")")):
        return cell
    return f"cast({cell} as string)"


def _moment(text: str) -> date | str:
    """A date or a time in UTC, or its text if a sheet cannot hold it: infinity, or microseconds."""
    if not (found := _EXACT_MOMENT.fullmatch(text)):
        return text
    return (datetime if found[2] else date).fromisoformat(found[1])


def _is_exact(number: int | float | Decimal) -> bool:
    """Whether a sheet, which keeps 15 digits, can hold a number. Long ids are written as text."""
    if isinstance(number, float):
        return math.isfinite(number)
    return Decimal(f"{number:.15g}") == number


def _write_text(sheet: Any, row: int, column: int, text: str, name: str) -> None:
    if len(text) > MAX_CELL_LENGTH:
        raise InputError(
            f"Row {row:,} of {name!r} has {len(text):,} characters, and a sheet's cell holds "
            f"{MAX_CELL_LENGTH:,}. Write .parquet or .csv instead."
        )
    sheet.write_string(row, column, text)
