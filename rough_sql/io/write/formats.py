"""Writing a result table in the format that its file's extension names."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rough_sql.engine import Engine
from rough_sql.engine.templates import identifier, literal
from rough_sql.errors import InputError
from rough_sql.io.names import positional, repeated
from rough_sql.io.places import kind_of
from rough_sql.wording import listed

if TYPE_CHECKING:
    from rough_sql.io.types.table import InputTypes

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_JSON_FORMATS = (".jsonl", ".ndjson", ".json")


def has_types(name: str) -> bool:
    """Whether a file's format tells numbers from text."""
    return f".{kind_of(name)}".removesuffix(".gz") not in _DELIMITERS


def write_file(
    engine: Engine,
    rowset: str,
    path: Path,
    names: Sequence[str] | None,
    types: "InputTypes | None",
) -> None:
    extension = f".{kind_of(path)}"
    format = extension.removesuffix(".gz")
    if names is None:
        names = list(engine.types(rowset))
    if twice := repeated(names):
        raise InputError(
            f"{path.name} would have two columns named {listed(twice)}. Rename the input's."
        )
    rows = f"(select * from {rowset}) as result({', '.join(positional(len(names)))})"
    if types and format in (*_DELIMITERS, *_JSON_FORMATS, ".xlsx") and types.duration_decimals:
        rows = engine.view(
            "io/write/durations", rows=rows, width=len(names), decimals=types.duration_decimals
        )

    def copy(cells: str, settings: str, rows: str = rows) -> None:
        if extension != format:
            settings += ", compression gzip"
        # The path may be a link to the real file, which a temporary one would only replace.
        settings += ", use_tmp_file false"
        engine.execute(f"copy (select {cells} from {rows}) to {literal(path)} ({settings})")

    fit_sql = all(names) and len({name.lower() for name in names}) == len(names)
    named = ", ".join(f"s{i} as {identifier(name)}" for i, name in enumerate(names))
    if format in _DELIMITERS:
        settings = f"format csv, delimiter {literal(_DELIMITERS[format])}"
        if fit_sql:
            copy(named, f"{settings}, header")
        else:
            header = literal(_header_line(names, _DELIMITERS[format]))
            copy("*", f"{settings}, header false, prefix {header}, suffix '\n'")
    elif format in _JSON_FORMATS:
        objects = engine.view("io/write/json_objects", rows=rows, names=names)
        lines = "format csv, header false, quote '', escape '', delimiter '\x01'"
        if format == ".json":
            comma = "case when row_number() over () > 1 then ',' else '' end"
            copy(f"{comma} || line", f"{lines}, prefix '[', suffix ']\n'", objects)
        else:
            copy("line", lines, objects)
    elif format == ".xlsx":
        from rough_sql.io.write.xlsx import write_xlsx

        write_xlsx(engine, rows, path, names)
    elif format == ".parquet" and fit_sql and not types:
        copy(named, engine.as_parquet)
    else:
        from rough_sql.io.write import arrow

        # DuckDB writes with every core, so Arrow writes only what DuckDB cannot.
        notes = types and format == ".parquet" and arrow.parquet_notes(engine, rows, names, types)
        if notes and fit_sql:
            pairs = ", ".join(f"{literal(key)}: {literal(note)}" for key, note in notes.items())
            copy(named, f"{engine.as_parquet}, kv_metadata {{{pairs}}}")
        else:
            arrow.write_batches(engine, rows, path, names, types, as_parquet=format == ".parquet")


def _header_line(names: Sequence[str], delimiter: str) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(names)
    return line.getvalue().removesuffix("\r\n") + "\n"
