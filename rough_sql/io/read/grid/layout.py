"""Finding the table in a grid of cells, as people lay it out in text files and spreadsheets."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rough_sql.errors import InputError
from rough_sql.io.read.file import File, Record, excerpt
from rough_sql.io.read.grid.header import read_header
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import check_names, check_width

_NO_HEADER = "If the file has no header, pass --no-header."


@dataclass(frozen=True)
class Layout:
    names: Sequence[str]
    """Empty for a column that the header leaves unnamed."""
    first_line: int
    """Records that start above this line are not data."""
    notices: Sequence[str]
    declared: Declarations = field(default_factory=Declarations)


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
    records = head[head.index(first) :]
    count, declared = read_header(file, records)
    if count > len(records):
        raise InputError(f"--header-rows {count} is more than {file.name} can have.")
    if count > 1 and file.options.header_rows is None:
        notices.append(f"The header has {count} rows. Pass --header-rows N to say otherwise.")
    return Layout(names, records[count - 1].line + 1, notices, declared)


def _filled(record: Record) -> int:
    return sum(1 for cell in record.cells if cell.strip())


def _count_titles(file: File, records: Sequence[Record]) -> int:
    """How many records stand above the table."""
    widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
    width = max(widths, key=widths.__getitem__, default=1)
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
