"""Leaving out of a staged grid what is not data: empty rows, totals and unnamed empty columns."""

from dataclasses import replace
from pathlib import Path

from rough_sql.engine import Engine
from rough_sql.io.names import positional
from rough_sql.io.read.file import File
from rough_sql.io.read.grid.footer import total_row
from rough_sql.io.read.grid.layout import Layout
from rough_sql.io.read.staging import Staged, check_names, save_query
from rough_sql.wording import counted


def tidy(engine: Engine, file: File, layout: Layout, parquet: Path) -> Staged:
    scan, cells, notices = engine.read(parquet), positional(len(layout.names)), [*layout.notices]
    last, empty_rows = engine.count(scan) - 1, 0
    # The first cell alone settles nearly every table, so the others are read only if it is blank.
    if engine.fetch("io/read/any_cell", scan=scan, cell=cells[0], blank=True):
        rows = engine.view("io/read/grid_rows", scan=scan, cells=cells)
        [(empty_rows, last)] = engine.fetch("io/read/empty_rows", rows=rows)
    if drops_empty := bool(empty_rows) and not file.options.keep_empty_rows:
        notices.append(
            f"Left out {counted(empty_rows, 'empty row')}. "
            "Pass --keep-empty-rows to read such rows as missing values."
        )
    if label := total_row(engine, file, scan, last):
        notices.append(
            f"Left out the last row, {label!r}, which holds the sums of the others. "
            "Pass --footer-rows 0 to read it as data."
        )
    if drops_empty or label:
        query = engine.render(
            "io/read/data_rows",
            rows=engine.view("io/read/grid_rows", scan=scan, cells=cells),
            cells=cells,
            drops_empty=drops_empty,
            total_row=last if label else None,
        )
        kept = save_query(engine, query, len(cells))
        parquet.unlink()
        parquet = kept
    columns = _named_columns(engine, file, layout, engine.read(parquet))
    check_names(file.name, list(columns.values()))
    unnamed = frozenset(() if file.options.no_header else {*columns.values()} - {*layout.names})
    return Staged([parquet], columns, replace(layout.declared, unnamed=unnamed), notices)


def _named_columns(engine: Engine, file: File, layout: Layout, scan: str) -> dict[int, str]:
    """By position. An unnamed column is named after that, or is left out if it is empty."""
    columns = dict(enumerate(layout.names))
    for position in reversed([position for position, name in columns.items() if not name]):
        # With no header, positions are the only names, so only the last columns may go.
        is_held = file.options.no_header and position + 1 in columns
        if is_held or engine.fetch("io/read/any_cell", scan=scan, cell=f"s{position}", blank=False):
            name = f"c{position + 1}"
            while name in layout.names:
                name += "_"
            columns[position] = name
        else:
            del columns[position]
    return columns
