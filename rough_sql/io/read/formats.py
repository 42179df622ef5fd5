"""The formats of files: how each is known, the options that it takes, and its reader."""

import codecs
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from rough_sql.engine import Engine
from rough_sql.engine.files import SQLITE_OPENING, open_input
from rough_sql.errors import InputError
from rough_sql.io.read.file import File
from rough_sql.io.read.foreign import refuse_foreign
from rough_sql.io.read.parquet.folders import PARQUET_EXTENSIONS
from rough_sql.io.read.staging import Staged
from rough_sql.io.read.unpacking import DECOMPRESSORS, unpacked
from rough_sql.options import BatchOptions
from rough_sql.settings import flag


class _Format(NamedTuple):
    reader: str
    """The module with its `stage_file`, which is imported only when it is needed."""
    extensions: Sequence[str]
    opening: bytes | None
    """How it begins, for a file whose name does not settle it: .txt, .tab, .data, a pipe."""
    options: Sequence[str] = ()
    """The options that apply to it, among those that only some formats have."""


_GRID = ("no_header", "skip", "header_rows", "footer_rows", "keep_empty_rows")
_ENCODING = ("encoding",)
_QUERY = ("table", "select")
FORMATS = {
    "csv": _Format("grid.delimited", (".csv", ".tsv"), None, (*_GRID, "delimiter", *_ENCODING)),
    "parquet": _Format("parquet.files", PARQUET_EXTENSIONS, rb"PAR1[\x00-\x1f]"),
    "xlsx": _Format(
        "grid.workbook",
        (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
        rb"PK\x03\x04",
        (*_GRID, "sheet"),
    ),
    "jsonl": _Format("json_lines", (".jsonl", ".ndjson", ".json"), rb'\s*\[?\s*\{\s*"', _ENCODING),
    "arrow": _Format("arrow", (".arrow", ".arrows", ".feather", ".ipc"), rb"ARROW1\x00|\xff{4}"),
    "duckdb": _Format(
        "database",
        (".duckdb", ".ddb", ".db"),
        rb"(?s:.{8})DUCK[\x00-\xff]\x00",
        _QUERY,
    ),
    "sqlite": _Format("stores.sqlite", (".sqlite", ".sqlite3"), SQLITE_OPENING, _QUERY),
    "arff": _Format("declared.arff", (".arff",), rb"(?:\s|%[^\r\n]*)*+(?i:@relation)\s", _ENCODING),
    "rses": _Format(
        "declared.rses",
        (".rses",),
        rb"(?:\s|%[^\r\n]*)*+(?:TABLE\s[^\r\n]*+\s+)?ATTRIBUTES\s+\d",
        _ENCODING,
    ),
    "lers": _Format("declared.lers", (".lers",), rb"(?:\s|![^\r\n]*)*+<[\sadxADX]+>", _ENCODING),
    "spss": _Format(
        "statistical.files",
        (".sav", ".zsav", ".por"),
        rb"\$FL[23]@|(?s:.{40})ASCII SPSS PORT FILE",
        _ENCODING,
    ),
    "stata": _Format(
        "statistical.files", (".dta",), rb"<stata_dta>|[h-s][\x01\x02]\x01\x00", _ENCODING
    ),
    "sas": _Format(
        "statistical.files",
        (".sas7bdat", ".xpt", ".xport"),
        rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
        _ENCODING,
    ),
}
# The options of each kind of source. Those that are not files need no --format.
_OPTIONS = {
    **{name: ("format", *known.options) for name, known in FORMATS.items()},
    **{"database": _QUERY, "delta": ("snapshot",), "iceberg": ("snapshot", "table")},
}
_TEXT_FORMATS = ("csv", "xlsx", "arff", "rses", "lers")
# No text begins as these do, so their first bytes outweigh a wrong name.
_UNMISTAKABLE = ("parquet", "sqlite", "spss", "stata", "sas")
_COMPRESSED = (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
"""How gzip, xz and Zstandard begin."""
_HEAD_BYTES = 1 << 20


def check_options(source: str, format: str, options: BatchOptions) -> None:
    for option in options.given():
        formats = [name for name, known in _OPTIONS.items() if option in known]
        if formats and format not in formats:
            raise InputError(
                f"{flag(option)} applies to {', '.join(formats)} sources, "
                f"and {source} is read as {format}. Leave the option out."
            )


def stage_any_file(engine: Engine, path: Path | None, options: BatchOptions) -> Staged:
    """No path means standard input."""
    plain, name = unpacked(engine, path)
    with open_input(plain) as file:
        head = file.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8)
    if not head.strip():
        raise InputError(f"{name} is empty.")
    if options.format is None:
        refuse_foreign(name, head)
    if head.startswith(_COMPRESSED):
        raise InputError(
            f"{name} is compressed. Decompress it; only files named .gz, .bz2 or .xz need not be."
        )
    format = options.format or _format(name, head)
    check_options(name, format, options)
    reader = import_module(f"{__package__}.{FORMATS[format].reader}")
    opened = File(name, plain, replace(options, format=format), path.parent if path else None)
    staged: Staged = reader.stage_file(engine, opened)
    if plain != path and plain not in staged.files:
        plain.unlink()
    declared = replace(
        staged.declared, is_text=format in _TEXT_FORMATS, is_delimited=format == "csv"
    )
    paths = [path] if path and path.is_file() else []
    if format == "sqlite":
        # Its newest rows may be in a log beside it, and others may write while we read.
        return replace(staged, name=name, linked=[*staged.linked, *map(Path.absolute, paths)])
    return replace(staged, name=name, declared=declared, paths=paths)


def _format(name: str, head: bytes) -> str:
    path = Path(name.lower())
    extension = path.with_suffix("").suffix if path.suffix in DECOMPRESSORS else path.suffix
    by_name = (format for format, known in FORMATS.items() if extension in known.extensions)
    heads = (head, head.decode(json.detect_encoding(head), "replace").encode())
    openings = ((format, known.opening) for format, known in FORMATS.items() if known.opening)
    found = (format for format, opening in openings if any(re.match(opening, h) for h in heads))
    by_content = next(found, "csv")
    return by_content if by_content in _UNMISTAKABLE else next(by_name, by_content)
