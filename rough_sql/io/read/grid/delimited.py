"""Delimited text: CSV, TSV and their kin.

DuckDB's strict parser makes every cell. Its sniffer is not used, since it drops rows and splits
at decimal commas. A file that is not plain UTF-8 CSV is first copied as such, and that copy
finds the line that is wrong, if there is one.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import duckdb

from rough_sql.engine import Engine
from rough_sql.io.read.file import File, Record, excerpt, take_head
from rough_sql.io.read.grid.dialect import Dialect, RawRow, find_dialect, read_rows
from rough_sql.io.read.grid.footer import above_footer
from rough_sql.io.read.grid.layout import Layout, find_layout
from rough_sql.io.read.grid.tidying import tidy
from rough_sql.io.read.staging import Staged, check_width, csv_query, reading_lines, save_query
from rough_sql.wording import counted


def stage_file(engine: Engine, file: File) -> Staged:
    dialect = find_dialect(file)
    rows = take_head(
        above_footer(file, read_rows(file, dialect)),
        length=lambda row: len(row.text(dialect, len(row.cells))),
    )
    head = _parsed(engine, file, rows, dialect)
    if not file.options.no_header and _has_row_names(head, rows, dialect):
        head[0].cells.insert(0, "")
    layout = find_layout(file, head)
    above = sum(record.line < layout.first_line for record in head)
    return tidy(engine, file, layout, _save(engine, file, dialect, layout, above))


def _save(engine: Engine, file: File, dialect: Dialect, layout: Layout, above: int) -> Path:
    width = len(layout.names)
    if dialect.is_plain and file.is_utf8 and not (file.options.skip or file.options.footer_rows):
        with suppress(duckdb.InvalidInputException):
            query = csv_query(engine, file.path, width, dialect.delimiter, above)
            return save_query(engine, query, width)
    lines = (row.text(dialect, width) for row in _data_rows(file, dialect, layout))
    with reading_lines(engine, lines, width, dialect.delimiter) as query:
        return save_query(engine, query, width)


def _parsed(engine: Engine, file: File, rows: Sequence[RawRow], dialect: Dialect) -> list[Record]:
    width = max((len(row.cells) for row in rows), default=1)
    check_width(file.name, width)
    lines = (row.text(dialect, width) for row in rows)
    with reading_lines(engine, lines, width, dialect.delimiter) as query:
        parsed = engine.execute(query)
    return [
        Record(row.line, [cell or "" for cell in cells[: len(row.cells)]])
        for row, cells in zip(rows, parsed, strict=True)
    ]


def _data_rows(file: File, dialect: Dialect, layout: Layout) -> Iterator[RawRow]:
    width = len(layout.names)
    named = max((i for i, name in enumerate(layout.names, 1) if name), default=width)
    for row in above_footer(file, read_rows(file, dialect)):
        count = len(row.cells)
        if row.line < layout.first_line or (count == 1 < width and not row.cells[0].strip()):
            continue
        # Only separators at the end of the header, or of the row, may make a difference.
        if count != width and "".join(row.cells if count < named else row.cells[width:]).strip():
            raise file.fault(
                row.line,
                f"it has {counted(count, 'cell')}, and the table has {counted(named, 'column')}: "
                f"{excerpt(row.text(dialect, count))}. Correct the row, or pass --delimiter, "
                "--skip or --footer-rows if the table was misjudged.",
            )
        yield row


def _has_row_names(head: Sequence[Record], rows: Sequence[RawRow], dialect: Dialect) -> bool:
    """Whether the header lacks a cell for the first column, as R's write.table leaves it."""
    body = [record.cells for record in head[1:] if any(record.cells)]
    labels = [cells[0] for cells in body]
    # Without R's quotes, a few long rows may be mistakes, or have a comma or a space in a cell.
    if not all(row.quoted for row in rows[:2]):
        is_counted = labels == [str(number) for number in range(1, len(body) + 1)]
        are_names = {",": is_counted, " ": all(map(str.isdigit, labels))}
        if len(body) < 3 or not are_names.get(dialect.delimiter, True):
            return False
    return (
        any(cells[-1].strip() for cells in body)
        and {len(cells) - 1 for cells in body} == {len(head[0].cells)} != {1}
        and len(set(labels)) == len(labels)
    )
