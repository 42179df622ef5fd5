"""The tables of RSES, the Rough Set Exploration System."""

import re
from collections.abc import Iterator

from rough_sql.engine import Engine
from rough_sql.errors import InputError
from rough_sql.io.read.declared.attributes import Attribute, stage_declared
from rough_sql.io.read.declared.words import Quoted, values_of, worded_lines
from rough_sql.io.read.file import File, Record, excerpt
from rough_sql.io.read.staging import Staged, check_width
from rough_sql.wording import counted

_COUNT = re.compile(r"\d{1,18}")
"""As many digits as fit in 64 bits."""
_MISSING = ("?", "MISSING", "NULL")


def stage_file(engine: Engine, file: File) -> Staged:
    lines = worded_lines(file)
    record = _next(file, lines)
    if record.cells[0].upper() == "TABLE":
        record = _next(file, lines)
    width = _count(file, record, "ATTRIBUTES")
    check_width(file.name, width)
    attributes = [_attribute(file, _next(file, lines)) for _ in range(width)]
    objects = _count(file, _next(file, lines), "OBJECTS")
    return stage_declared(engine, file, attributes, _rows(file, lines, objects))


def _next(file: File, lines: Iterator[Record]) -> Record:
    for record in lines:
        return record
    raise InputError(f"{file.name} ends before its OBJECTS line, so it is not a whole RSES table.")


def _count(file: File, record: Record, keyword: str) -> int:
    match record.cells:
        case [word, count] if word.upper() == keyword and _COUNT.fullmatch(count):
            return int(count)
    found = excerpt(" ".join(record.cells))
    raise file.fault(record.line, f"expected {keyword} and a count, not {found}.")


def _attribute(file: File, record: Record) -> Attribute:
    match record.cells:
        case [name, type, *_] if type.lower() == "symbolic":
            return Attribute(str(name), is_nominal=True)
        case [name, type, *_] if type.lower() == "numeric":
            return Attribute(str(name), is_numeric=True)
    found = excerpt(" ".join(record.cells))
    raise file.fault(record.line, f"expected a name and symbolic or numeric, not {found}.")


def _rows(file: File, lines: Iterator[Record], declared: int) -> Iterator[Record]:
    rows = 0
    for line, words in lines:
        rows += 1
        values = values_of(words)
        yield Record(
            line, ["" if v in _MISSING and not isinstance(v, Quoted) else v for v in values]
        )
    if rows != declared:
        raise InputError(
            f"{file.name} declares {counted(declared, 'object')}, but has {rows:,}. "
            "It may be cut short; if it is whole, correct its OBJECTS line."
        )
