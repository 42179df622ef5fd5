"""Finding the files that a path means, and the reader for each format."""

import json
import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.engine.files import open_input
from rough_sql.errors import InputError, check_choice
from rough_sql.io.read.file import File
from rough_sql.io.read.folders import PARQUET_EXTENSIONS, parquet_files
from rough_sql.io.read.foreign import refuse_foreign
from rough_sql.io.read.parquet import stage_folder
from rough_sql.io.read.staging import Staged
from rough_sql.io.read.unpacking import DECOMPRESSORS, unpacked
from rough_sql.options import BatchOptions

# Each format's reader is imported only when it is needed.
_READERS = {
    "csv": "delimited",
    "parquet": "parquet",
    "xlsx": "workbook",
    "jsonl": "json_lines",
    "arrow": "frames",
    "duckdb": "database",
    "arff": "arff",
    "rses": "rses",
    "lers": "lers",
    "spss": "statistical",
    "stata": "statistical",
    "sas": "statistical",
}
_TEXT_FORMATS = ("csv", "xlsx", "arff", "rses", "lers")
_EXTENSIONS = {
    "csv": (".csv", ".tsv"),
    "parquet": PARQUET_EXTENSIONS,
    "xlsx": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "arrow": (".arrow", ".arrows", ".feather", ".ipc"),
    "duckdb": (".duckdb", ".ddb", ".db"),
    "arff": (".arff",),
    "rses": (".rses",),
    "lers": (".lers",),
    "spss": (".sav", ".zsav", ".por"),
    "stata": (".dta",),
    "sas": (".sas7bdat", ".xpt", ".xport"),
}
# How each format begins, for a file whose name does not settle it: .txt, .tab, .data, a pipe.
_OPENINGS = {
    "parquet": rb"PAR1[\x00-\x1f]",
    "xlsx": rb"PK\x03\x04",
    "arrow": rb"ARROW1\x00|\xff{4}",
    "duckdb": rb"(?s:.{8})DUCK[\x00-\xff]\x00",
    "jsonl": rb'\s*\[?\s*\{\s*"',
    "arff": rb"(?:\s|%[^\r\n]*)*+(?i:@relation)\s",
    "rses": rb"(?:\s|%[^\r\n]*)*+(?:TABLE\s[^\r\n]*+\s+)?ATTRIBUTES\s+\d",
    "lers": rb"(?:\s|![^\r\n]*)*+<[\sadxADX]+>",
    "spss": rb"\$FL[23]@|(?s:.{40})ASCII SPSS PORT FILE",
    "stata": rb"<stata_dta>|[h-s][\x01\x02]\x01\x00",
    "sas": rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
}
# No text begins as these do, so their first bytes outweigh a wrong name.
_UNMISTAKABLE = ("parquet", "spss", "stata", "sas")
_FORMATS_BY_OPTION = {
    "no_header": ("csv", "xlsx"),
    "skip": ("csv", "xlsx"),
    "header_rows": ("csv", "xlsx"),
    "footer_rows": ("csv", "xlsx"),
    "keep_empty_rows": ("csv", "xlsx"),
    "delimiter": ("csv",),
    "encoding": ("csv", "arff", "rses", "lers", "jsonl", "spss", "stata", "sas"),
    "sheet": ("xlsx",),
    "table": ("duckdb",),
    "select": ("duckdb",),
    "format": tuple(_READERS),
}
_BLOCK = 1 << 20


def stage_path(engine: DuckDBEngine, source: str | Path, options: BatchOptions) -> Staged:
    if options.format is not None:
        check_choice("--format", options.format, _READERS)
    if source == "-":
        return _stage_file(engine, None, options)
    path = Path(source)
    try:
        if str(source).startswith("~") and not path.exists():
            path = path.expanduser()
        if path.exists() and not path.is_dir():
            return _stage_file(engine, path, options)
        root, files = parquet_files(source, path)
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror or error}.") from error
    check_options(str(source), "parquet", options)
    staged = stage_folder(engine, str(source), files, root)
    return replace(staged, name=str(source), paths=files)


def check_options(source: str, format: str, options: BatchOptions) -> None:
    for option, formats in _FORMATS_BY_OPTION.items():
        if option in options.given() and format not in formats:
            raise InputError(
                f"--{option.replace('_', '-')} applies to {', '.join(formats)} files, "
                f"and {source} is read as {format}. Leave the option out."
            )


def _stage_file(engine: DuckDBEngine, path: Path | None, options: BatchOptions) -> Staged:
    plain, name = unpacked(engine, path)
    with open_input(plain) as file:
        head = file.read(_BLOCK).removeprefix(b"\xef\xbb\xbf")
    if not head.strip():
        raise InputError(f"{name} is empty.")
    if options.format is None:
        refuse_foreign(name, head)
    if head.startswith((b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")):
        raise InputError(
            f"{name} is compressed. Decompress it; only files named .gz, .bz2 or .xz need not be."
        )
    format = options.format or _format(name, head)
    check_options(name, format, options)
    reader = import_module(f"{__package__}.{_READERS[format]}")
    opened = File(name, plain, replace(options, format=format), path.parent if path else None)
    staged: Staged = reader.stage_file(engine, opened)
    if plain != path and plain not in staged.files:
        plain.unlink()
    declared = replace(
        staged.declared, is_text=format in _TEXT_FORMATS, is_delimited=format == "csv"
    )
    return replace(
        staged, name=name, declared=declared, paths=[path] if path and path.is_file() else []
    )


def _format(name: str, head: bytes) -> str:
    path = Path(name.lower())
    extension = path.with_suffix("").suffix if path.suffix in DECOMPRESSORS else path.suffix
    by_name = (format for format, extensions in _EXTENSIONS.items() if extension in extensions)
    heads = (head, head.decode(json.detect_encoding(head), "replace").encode())
    found = (f for f, opening in _OPENINGS.items() if any(re.match(opening, h) for h in heads))
    by_content = next(found, "csv")
    return by_content if by_content in _UNMISTAKABLE else next(by_name, by_content)
