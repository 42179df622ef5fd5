"""Reading a file, a database or a frame into the engine."""

from pathlib import Path
from typing import Any

import duckdb

from rough_sql.engine import Engine
from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.engine.templates import identifier, literal
from rough_sql.errors import InputError
from rough_sql.options import ReadOptions
from rough_sql.sources.source import Kind, Source, SourceColumn

__all__ = ["Kind", "Source", "SourceColumn", "SourceLike", "open_source"]

SourceLike = str | Path | Any
"""A path or glob, a Polars or pandas frame, an Arrow table or stream, or a DuckDB relation."""


def open_source(engine: Engine, source: SourceLike, options: ReadOptions) -> Source:
    assert isinstance(engine, DuckDBEngine)
    path = Path(source) if isinstance(source, str | Path) else None
    parquet = engine.folder / "source.parquet"
    try:
        if path and path.suffix == ".parquet":
            parquet = path
        elif path:
            header = literal(not options.get("no_header"))
            text = f"read_csv({literal(path)}, all_varchar = true, skip = 0, header = {header})"
            engine.write([text], parquet)
        else:
            engine.connection.register("given", source)
            engine.write(["given"], parquet)
        scan = f"read_parquet({literal(parquet)})"
        described = engine.execute(f"describe select * from {scan}")
    except duckdb.Error as error:
        raise InputError(f"Cannot read the source: {error}") from error
    columns = [
        SourceColumn(index, name, "string" if type == "VARCHAR" else type, _kind(type))
        for index, (name, type, *_) in enumerate(described)
    ]
    renamed = ", ".join(f"{identifier(c.name)} as s{c.index}" for c in columns)
    engine.execute(
        f"create view source as select file_row_number + 1 as row_id, {renamed} from {scan}"
    )
    name = path.name if path else "the table"
    return Source(name, "source", engine.count(scan), columns, [path] if path else [])


def _kind(type: str) -> Kind:
    if type.startswith(("DATE", "TIMESTAMP")):
        return "time"
    return (
        "number"
        if type.endswith("INT") or type.startswith(("INTEGER", "FLOAT", "DOUBLE", "DECIMAL"))
        else "text"
    )
