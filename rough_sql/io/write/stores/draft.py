"""Reading a draft back, to send its rows to a store."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq
from duckdb.sqltypes import DuckDBPyType

from rough_sql.engine import Engine
from rough_sql.io.names import positional
from rough_sql.io.places import Output
from rough_sql.io.stores.native_types import recalled
from rough_sql.io.types.column import InputType
from rough_sql.io.types.table import InputTypes
from rough_sql.options import RunOptions

_MEMORY = "1GB"
"""Unless the job has a limit. Streaming the rows takes far less."""


@dataclass(frozen=True)
class DraftColumn:
    name: str
    cell: str
    """What the rowset calls it."""
    type: DuckDBPyType
    native: str | None
    """Its type in the source, if that was the same kind of database."""


@dataclass(frozen=True)
class DraftRows:
    engine: Engine
    rowset: str
    columns: list[DraftColumn]


@contextmanager
def sending_engine(output: Output) -> Iterator[Engine]:
    options = {"memory_limit": _MEMORY, **output.options.given(), "progress": False}
    with closing(Engine(RunOptions(**options))) as engine:
        yield engine


def read_draft(engine: Engine, draft: Path, kind: str) -> DraftRows:
    schema = pq.read_schema(draft)
    cells = positional(len(schema))
    rowset = f"(from {engine.read(draft)} as draft({', '.join(cells)}))"
    if decimals := InputTypes(list(map(InputType.of, schema))).duration_decimals:
        rowset = engine.view("io/write/durations", rows=rowset, width=len(cells), decimals=decimals)
    types = dict(zip(schema.names, engine.connection.sql(f"from {rowset}").types, strict=True))
    native = recalled(schema.metadata or {}, kind, {name: str(t) for name, t in types.items()})
    columns = [
        DraftColumn(name, cell, types[name], native.get(name))
        for name, cell in zip(types, cells, strict=True)
    ]
    return DraftRows(engine, rowset, columns)
