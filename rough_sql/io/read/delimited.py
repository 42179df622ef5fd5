"""Delimited text: CSV, TSV and their kin.

DuckDB reads a regular UTF-8 file. A file that it refuses, or might misread, goes through
Python's csv module instead, which evens out the layout or finds the line that is wrong.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import duckdb

from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.errors import InputError
from rough_sql.io.read.file import File
from rough_sql.io.read.grid import (
    Layout,
    Record,
    data_rows,
    find_layout,
    take_head,
    tidy,
    usual_width,
)
from rough_sql.io.read.staging import MAX_ROW_BYTES, Staged, save_csv, save_records
from rough_sql.wording import size

# In order of preference. A comma comes late because it is also a decimal mark.
_DELIMITERS = ("\t", ";", ",", "|", " ")
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
_HEAD_LINES = 200
_SLOW_TO_REREAD = 50_000_000


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    """A space stands for any run of spaces and tabs."""
    escapes: bool = False
    """Whether a backslash escapes a quote, as R's write.table has it."""


def stage_file(engine: DuckDBEngine, file: File) -> Staged:
    with closing(file.lines()) as lines:
        opening = "".join(islice(lines, _HEAD_LINES))
    dialect = _dialect(file, opening)
    head = list(take_head(_records(file, dialect)))
    layout = find_layout(file, _with_row_names(file, head, opening))

    parquet = None
    if _is_regular(file, dialect, opening):
        try:
            parquet = _save_directly(engine, file, dialect, layout, head)
        except duckdb.InvalidInputException as error:
            if file.path.stat().st_size > _SLOW_TO_REREAD:
                _refuse_if_ragged(file, dialect, layout, str(error))
    if parquet is None:
        rows = data_rows(file, layout, _records(file, dialect))
        parquet = save_records(engine, rows, len(layout.names))
    return tidy(engine, file, layout, parquet)


def _is_regular(file: File, dialect: Dialect, opening: str) -> bool:
    # DuckDB would keep the quotes of a cell that is padded with two spaces or more.
    has_padded_quotes = re.search(rf'(?m)(^|{re.escape(dialect.delimiter)})(  +|\t)"', opening)
    return (
        file.is_utf8
        and dialect.delimiter != " "
        and not (dialect.escapes or has_padded_quotes or file.options.skip)
    )


def _save_directly(
    engine: DuckDBEngine, file: File, dialect: Dialect, layout: Layout, head: Sequence[Record]
) -> Path:
    # DuckDB counts records, where a quoted cell may hold several lines.
    above = sum(record.line < layout.first_line for record in head)
    return save_csv(engine, file.path, len(layout.names), dialect.delimiter, above)


def _refuse_if_ragged(file: File, dialect: Dialect, layout: Layout, complaint: str) -> None:
    """Judge the one row that DuckDB refused. Its line number counts a cell's lines as one."""
    found = re.search(r'Line: (\d+)\nOriginal Line: ([^"\n]{1,5000})\nExpected Number', complaint)
    if found:
        list(data_rows(file, layout, [Record(int(found[1]), found[2].split(dialect.delimiter))]))


def _dialect(file: File, opening: str) -> Dialect:
    announced = re.match(r'"?sep=([^"\r\n])"?[\r\n]', opening)
    given = file.options.delimiter
    if given is None and announced:
        given = announced[1]
    delimiters: Sequence[str] = _DELIMITERS
    if given is not None:
        delimiters = [_DELIMITER_NAMES.get(given, given)]
        if len(delimiters[0]) != 1 or given in '"\r\n\0':
            raise InputError(f"--delimiter must be one character, tab or space, not {given!r}.")
    dialects = [Dialect(delimiter) for delimiter in delimiters]
    if '\\"' in opening:
        dialects += [Dialect(delimiter, escapes=True) for delimiter in delimiters]

    best, best_share = Dialect(delimiters[0] if given else ","), 0.0
    has_only_decimal_commas = not re.search(r"(?<![0-9]),|,(?![0-9])", opening)
    for dialect in dialects:
        # Titles and names have spaces in them, which may well split a file evenly by chance.
        has_rival = best.delimiter in ";|" or (
            best.delimiter == "," and not has_only_decimal_commas
        )
        if dialect.delimiter == " " and best_share >= 0.5 and has_rival:
            continue
        share = _share_that_fits(file, dialect)
        if share > best_share:
            best, best_share = dialect, share
        if share == 1:
            break
    return best


def _share_that_fits(file: File, dialect: Dialect) -> float:
    """The share of the first records that a dialect splits into equally many cells."""
    head, broken = [], 0
    try:
        for record in take_head(_records(file, dialect)):
            if "".join(record.cells).strip():
                head.append(record)
    except InputError:
        broken = 1
    if not head:
        return 0.0
    _, fitting = usual_width(head)
    share = fitting / (len(head) + broken)
    # A ragged file keeps the delimiter of its header, so that the message names the right row.
    is_header_split = len(head[0].cells) > 1 and dialect.delimiter != " "
    return share if share >= 0.5 or is_header_split else 0.0


def _with_row_names(file: File, head: list[Record], opening: str) -> list[Record]:
    """Give R's column of row names the header cell that it lacks."""
    body = [record.cells for record in head[1:] if record.cells]
    if file.options.no_header or not body or len(head[0].cells) < 2:
        return head
    labels = [cells[0] for cells in body]
    is_numbered = labels == [str(number) for number in range(1, len(body) + 1)]
    is_quoted = all(line.startswith('"') for line in opening.split("\n", 2)[:2])
    has_row_names = (
        all(len(cells) == len(head[0].cells) + 1 for cells in body)
        and any(cells[-1].strip() for cells in body)
        and len(set(labels)) == len(labels)
        and (is_quoted or (is_numbered and len(body) > 2 and "," not in opening))
    )
    return [Record(head[0].line, ["", *head[0].cells]), *head[1:]] if has_row_names else head


def _records(file: File, dialect: Dialect) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    skip = file.options.skip or 0
    reader = csv.reader(
        _unpadded(islice(file.lines(), skip, None), dialect),
        delimiter=dialect.delimiter,
        escapechar="\\" if dialect.escapes else None,
        skipinitialspace=dialect.delimiter == " ",
        strict=True,
    )
    line = skip + 1
    try:
        for cells in reader:
            yield Record(line, cells)
            line = skip + reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            problem = (
                f"a cell is over the limit of {size(MAX_ROW_BYTES)}, or a quote is not closed."
            )
        else:
            problem = 'a quoted cell is not closed where it ends. Write a quote inside one as "".'
        raise file.fault(line, problem) from error


def _unpadded(lines: Iterator[str], dialect: Dialect) -> Iterator[str]:
    """Drop the padding around quotes and lines, which the csv module would take for content."""
    is_spaced = dialect.delimiter == " "
    marks = " \t" if is_spaced else re.escape(dialect.delimiter)
    padding = {" ": "", "\t": " *+"}.get(dialect.delimiter, "[ \t]*+")
    content = r'(?:[^"\\]|\\.|"")*+' if dialect.escapes else '(?:[^"]|"")*+'
    quoted = rf'(?<![^{marks}]){padding}("{content})(?:("){padding}|\Z)'
    tokens = re.compile(quoted + "|\t" * is_spaced, re.DOTALL)
    is_open = False

    def unpad(found: re.Match[str]) -> str:
        nonlocal is_open
        if found[1] is None:
            return " "
        is_open = found[2] is None
        return found[1] + (found[2] or "")

    for line in lines:
        if is_open:
            # The line goes on with a quoted cell, so it is read as if that began here.
            line = tokens.sub(unpad, '"' + line)[1:]
        elif '"' in line or is_spaced:
            line = tokens.sub(unpad, line)
        yield line.rstrip() if is_spaced and not is_open else line
