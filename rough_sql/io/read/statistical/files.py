"""Staging a file that pyreadstat parses.

A first pass copies the stored values, a chunk at a time, and notes what each column holds. A second
pass turns them into labels, numbers and times, as `variable.py` decides.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from rough_sql.engine import Engine
from rough_sql.errors import InputError, cause, check_installed
from rough_sql.io.names import positional
from rough_sql.io.read.file import File
from rough_sql.io.read.source import Declarations
from rough_sql.io.read.staging import Staged, check_names, new_file, writing_to_work_folder
from rough_sql.io.read.statistical import calendars
from rough_sql.io.read.statistical.variable import Variable
from rough_sql.wording import first_of, listed

# The pyreadstat function for each kind of file, what messages call it, and how it keeps time.
_KINDS = {
    "read_sav": ("an SPSS file", calendars.SPSS),
    "read_por": ("an SPSS portable file", calendars.SPSS),
    "read_dta": ("a Stata file", calendars.STATA),
    "read_sas7bdat": ("a SAS file", calendars.SAS),
    "read_xport": ("a SAS transport file", calendars.SAS),
}
# A cell as a Python object and in Arrow, beyond its stored width.
_BYTES_PER_CELL = 64
_CHUNKS_IN_MEMORY = 8
_TRANSPORT_RECORD_BYTES = 80


def stage_file(engine: Engine, file: File) -> Staged:
    function = _function(file)
    kind, calendar = _KINDS[function]
    check_installed(f"{file.name} is {kind}, and reading one", "pyreadstat", extra="readstat")
    with _library_errors(file, kind):
        read = _reader(file, function)
        # SPSS's missing values are asked for here only, so the chunks have None in their place.
        asked = {"user_missing": True} if function == "read_sav" else {}
        _, metadata = read(metadataonly=True, **asked)
    check_names(file.name, metadata.column_names)
    catalog = _catalog(file) if function == "read_sas7bdat" else None
    labels = _catalog_labels(file, catalog, metadata) if catalog else metadata.variable_value_labels
    variables = [
        Variable(
            name,
            metadata.readstat_variable_types[name],
            labels.get(name, {}),
            metadata.missing_ranges.get(name, ()),
            calendar.clocks(metadata.original_variable_types[name] or ""),
        )
        for name in metadata.column_names
    ]
    row_bytes = sum(_BYTES_PER_CELL + width for width in metadata.variable_storage_width.values())
    chunk_rows = max(1, engine.memory // _CHUNKS_IN_MEMORY // row_bytes)

    def stored_chunks() -> Iterator[list[pa.Array]]:
        for offset in count(0, chunk_rows):
            with _library_errors(file, kind):
                columns = read(row_offset=offset, row_limit=chunk_rows)[0]
                chunk = [variable.observe(columns.pop(variable.name)) for variable in variables]
            yield chunk
            if len(chunk[0]) < chunk_rows:
                return

    stored = _save(engine, stored_chunks())
    parquet = _save(engine, _converted(stored, variables))
    stored.unlink()
    domains = {v.name: list(v.texts.values()) for v in variables if v.holds_labels}
    return Staged(
        [parquet],
        dict(enumerate(metadata.column_names)),
        Declarations(domains=domains, nominal=frozenset(domains)),
        _notices(variables, catalog),
        linked=[catalog] if catalog else [],
    )


def _function(file: File) -> str:
    with file.path.open("rb") as content:
        head = content.read(_TRANSPORT_RECORD_BYTES)
    if file.options.format == "stata":
        return "read_dta"
    if file.options.format == "spss":
        return "read_sav" if head.startswith(b"$FL") else "read_por"
    return "read_xport" if head.startswith(b"HEADER RECORD") else "read_sas7bdat"


def _reader(file: File, function: str) -> Callable[..., Any]:
    import pyreadstat

    # A transport file has no count of its rows, so the library would not notice.
    if function == "read_xport" and file.path.stat().st_size % _TRANSPORT_RECORD_BYTES:
        raise InputError(f"{file.name} is cut short or damaged. Export or download it again.")
    if function == "read_por" and file.options.encoding:
        raise InputError(
            f"{file.name} is a portable file, which sets its own encoding. Omit --encoding."
        )
    # Its own conversion misses most of Stata's date formats, and wraps long times at 24 hours.
    return partial(
        getattr(pyreadstat, function),
        file.path,
        output_format="dict",
        disable_datetime_conversion=True,
        **_encoding(file),
    )


def _encoding(file: File) -> dict[str, str]:
    """--encoding as iconv spells it. Without it, the library follows the file's header."""
    if file.options.encoding is None:
        return {}
    return {"encoding": file.encoding.replace("_", "-")}


@contextmanager
def _library_errors(file: File, kind: str) -> Iterator[None]:
    from pyreadstat import PyreadstatError, ReadstatError

    try:
        yield
    except InputError:
        raise
    except (PyreadstatError, ReadstatError, ValueError, OverflowError, TypeError) as error:
        advice = "It may be damaged. If it is delimited text, pass --format csv."
        if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
            advice = "Name its encoding with --encoding, such as cp1252."
        raise InputError(f"Cannot read {file.name} as {kind}: {cause(error)} {advice}") from error


def _catalog(file: File) -> Path | None:
    """SAS keeps labels in a file of their own, by default formats.sas7bcat."""
    if file.folder is None:
        return None
    stem = re.sub(r"(?i)\.sas7bdat.*", "", file.name).lower()
    beside = {path.name.lower(): path for path in sorted(file.folder.glob("*"))}
    return beside.get(f"{stem}.sas7bcat") or beside.get("formats.sas7bcat")


def _catalog_labels(file: File, catalog: Path, metadata: Any) -> dict[str, Any]:
    from pyreadstat import read_sas7bcat

    with _library_errors(File(catalog.name, catalog, file.options), "a SAS catalog"):
        _, found = read_sas7bcat(catalog, output_format="dict", **_encoding(file))
    by_format = {calendars.format_name(f): labels for f, labels in found.value_labels.items()}
    formats = metadata.variable_to_label.items()
    return {name: by_format.get(calendars.format_name(format), {}) for name, format in formats}


def _save(engine: Engine, chunks: Iterator[list[pa.Array]]) -> Path:
    """Write each chunk as a row group. There is always one, even if it has no rows."""
    target = new_file(engine, ".parquet")
    tables = (pa.table(chunk, names=positional(len(chunk))) for chunk in chunks)
    table = next(tables)
    with writing_to_work_folder(engine), pq.ParquetWriter(target, table.schema) as writer:
        while table is not None:
            writer.write_table(table)
            table = next(tables, None)
    return target


def _converted(stored: Path, variables: Sequence[Variable]) -> Iterator[list[pa.Array]]:
    with pq.ParquetFile(stored) as chunks:
        for number in range(chunks.num_row_groups):
            columns = chunks.read_row_group(number, use_threads=False).columns
            yield [v.convert(c.combine_chunks()) for v, c in zip(variables, columns, strict=True)]


def _notices(variables: Sequence[Variable], catalog: Path | None) -> list[str]:
    notices = [f"The value labels are from {catalog.name}."] if catalog else []
    codes = [f"{v.name} = {code:.15g} ({v.labels[code]!r})" for v in variables for code in v.codes]
    if codes:
        notices.append(
            "These labelled codes stand among measurements, so they count as missing: "
            f"{first_of(codes[:8], len(codes))}."
        )
    if unlabelled := [v.name for v in variables if v.drops_labels]:
        notices.append(
            f"Most values of {listed(unlabelled)} have no label, so all are read as numbers. "
            "If a labelled one marks a missing cell, pass --missing COL=VALUE."
        )
    return notices
