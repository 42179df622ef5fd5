"""Finding the table in a grid of cells, as people lay it out in text files and spreadsheets."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.engine.scans import parquet_scan
from rough_sql.errors import InputError
from rough_sql.io.read.file import File, excerpt
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import (
    Staged,
    check_names,
    check_width,
    positional,
    save_query,
)
from rough_sql.wording import counted

_HEAD_RECORDS, _HEAD_CELLS = 200, 50_000
_NO_HEADER = "If the file has no header, pass --no-header."


class Record(NamedTuple):
    line: int
    """Where it starts, from 1."""
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    names: Sequence[str]
    """Empty for a column that the header leaves unnamed."""
    first_line: int
    """Records that start above this line are not data."""
    notices: Sequence[str]


def take_head(records: Iterator[Record]) -> Iterator[Record]:
    """Enough records to show the layout."""
    cells = 0
    for count, record in enumerate(islice(records, _HEAD_RECORDS)):
        yield record
        cells += len(record.cells)
        if cells > _HEAD_CELLS and count > 2:
            return


def usual_width(head: Sequence[Record]) -> tuple[int, int]:
    """The commonest number of cells above one, and how many records have it."""
    widths = Counter(len(record.cells) for record in head if len(record.cells) > 1)
    return (widths.most_common(1) or [(1, 0)])[0]


def find_layout(file: File, head: Sequence[Record]) -> Layout:
    filled = [record for record in head if _filled(record)]
    if not filled:
        raise InputError(f"{file.name} is empty: it has no cells.")
    titles = 0 if file.options.skip is not None else _count_titles(file, filled)
    first, body = filled[titles], filled[titles + 1 :]
    check_width(file.name, len(first.cells))
    notices = []
    if titles and not (titles == 1 and filled[0].cells[0].startswith("sep=")):
        title = excerpt(" ".join(filter(None, filled[0].cells)))
        notices.append(
            f"The table starts on line {first.line}: {title} above it is taken for a title. "
            "Pass --skip N to say how many lines come before the table."
        )
    if file.options.no_header:
        return Layout([""] * len(first.cells), head[0].line if not titles else first.line, notices)

    names = [cell.strip() for cell in first.cells]
    if any("\0" in name for name in names):
        raise InputError(
            f"{file.name} does not look like text: its header has NUL bytes. "
            "Check its extension, or pass --format or --encoding."
        )
    check_names(file.name, [name for name in names if name], _NO_HEADER)
    if _looks_like_data(names, body):
        notices.append(f"Line {first.line} names the columns, but looks like data. {_NO_HEADER}")
    return Layout(names, first.line + 1, notices)


def data_rows(file: File, layout: Layout, records: Iterable[Record]) -> Iterator[list[str]]:
    """The rows below the header, each with one cell for each column."""
    width = len(layout.names)
    named = max((i for i, name in enumerate(layout.names, 1) if name), default=width)
    for record in records:
        line, cells = record
        if line < layout.first_line or (len(cells) <= 1 < width and not _filled(record)):
            continue
        if len(cells) != width:
            # Only separators at the end of the header, or of the row, may make the difference.
            is_short = len(cells) < named and _filled(record)
            if is_short or any(cell.strip() for cell in cells[width:]):
                raise file.fault(
                    line,
                    f"it has {counted(len(cells), 'cell')}, and the table has "
                    f"{counted(named, 'column')}: {excerpt(' | '.join(cells))}. Correct the row, "
                    "or pass --delimiter or --skip if the table was misjudged.",
                )
            cells = (cells + [""] * width)[:width]
        yield cells


def tidy(engine: DuckDBEngine, file: File, layout: Layout, parquet: Path) -> Staged:
    """Leave out the empty rows and the unnamed empty columns, and name the other columns."""
    stored = positional(len(layout.names))
    scan = parquet_scan(parquet)
    notices = list(layout.notices)
    # The first cell alone settles nearly every row, so it is tested apart.
    is_empty = f"coalesce(trim(s0), '') = '' and trim(concat({', '.join(stored)})) = ''"
    may_be_empty = engine.count(f"{scan} where coalesce(trim(s0), '') = ''")
    if may_be_empty and not file.options.keep_empty_rows:
        empty_rows = engine.count(f"{scan} where {is_empty}")
        if empty_rows:
            notices.append(
                f"Left out {counted(empty_rows, 'empty row')}. "
                "Pass --keep-empty-rows to read such rows as missing values."
            )
            kept = save_query(engine, f"from {scan} where not ({is_empty})", len(stored))
            parquet.unlink()
            parquet, scan = kept, parquet_scan(kept)

    columns = dict(enumerate(layout.names))
    for position in reversed([position for position, name in columns.items() if not name]):
        has_values = f"(from {scan} where trim(s{position}) != '' limit 1)"
        # With no header, positions are the only names, so only the last columns may go.
        is_held = file.options.no_header and position + 1 in columns
        if is_held or engine.count(has_values):
            name = f"c{position + 1}"
            while name in layout.names:
                name += "_"
            columns[position] = name
        else:
            del columns[position]
    check_names(file.name, list(columns.values()))
    unnamed = frozenset(() if file.options.no_header else {*columns.values()} - {*layout.names})
    return Staged(
        [parquet],
        columns,
        Declarations(unnamed=unnamed),
        notices + _total_row_notices(engine, scan),
    )


def _total_row_notices(engine: DuckDBEngine, scan: str) -> list[str]:
    """A notice for a last row that is a spreadsheet's total and not an observation."""
    last = engine.count(scan) - 1
    labels = engine.execute(
        f"select s0 from {scan} where file_row_number >= {last - 1} order by file_row_number"
    )
    is_total = [
        bool(re.fullmatch(r"(?i)\s*(grand )?(totals?|sum):?\s*", s or "")) for (s,) in labels
    ]
    if is_total != [False, True]:
        return []
    return [f"The last row starts with {labels[-1][0]!r}, and is read as data. Delete a total row."]


def _filled(record: Record) -> int:
    return sum(1 for cell in record.cells if cell.strip())


def _count_titles(file: File, records: Sequence[Record]) -> int:
    """How many records stand above the table."""
    width, _ = usual_width(records)
    fullest = max((_filled(r) for r in records if len(r.cells) == width), default=0)
    has_header = not file.options.no_header

    def is_title(record: Record) -> bool:
        if len(record.cells) == width:
            # A spreadsheet pads its title with empty cells. So does a sparse row of data, and
            # pandas leaves its index unnamed.
            is_index = fullest == 2 and not record.cells[0].strip()
            return has_header and 2 * _filled(record) <= fullest and not is_index
        is_comment = record.cells[0].lstrip().startswith(("#", "sep="))
        return is_comment or _filled(record) == 1 or (has_header and 2 * _filled(record) < fullest)

    titles = next((i for i, record in enumerate(records) if not is_title(record)), 0)
    first, *body = records[titles:]
    if not body or len(first.cells) != width:
        return 0
    # What looks like a title may be a header that names few columns.
    is_padded = titles and len(records[titles - 1].cells) > 1
    if has_header and is_padded and _looks_like_data([c.strip() for c in first.cells], body):
        return 0
    return titles


def _looks_like_data(names: Sequence[str], body: Sequence[Record]) -> bool:
    if list(names) == [str(position) for position in range(len(names))]:
        return False
    alike = 0
    for position, name in enumerate(names):
        below = {r.cells[position].strip() for r in body if position < len(r.cells)} - {""}
        is_number = _is_number(name) and any(map(_is_number, below))
        alike += name in ("?", "*") or name in below or is_number
    return alike > 0 and 3 * alike >= len(names)


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[+-]?[0-9]*[.,]?[0-9]+", text))
