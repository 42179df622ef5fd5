"""Other SQL types for the columns that a reader could not take as they are."""

from collections.abc import Callable

import duckdb
from duckdb.sqltypes import VARCHAR, DuckDBPyType

from rough_sql.engine import Engine

Substitute = Callable[[str], str | None]
"""From DuckDB's id of a type to the type to try in its place, or None if it may stay."""

_FOR_ARROW = {
    **dict.fromkeys(("hugeint", "uhugeint"), "decimal(38, 0)"),
    **dict.fromkeys(("bignum", "interval", "bit", "time with time zone"), "varchar"),
}
_IN_DUCKDB_1_0 = {
    *("tinyint", "smallint", "integer", "bigint", "hugeint", "float", "double", "decimal"),
    *("utinyint", "usmallint", "uinteger", "ubigint", "uhugeint", "boolean", "bit", "uuid"),
    *("varchar", "blob", "enum", "date", "time", "time with time zone", "interval"),
    *("timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns", "timestamp with time zone"),
}
_IN_MICROSECONDS = {"time_ns": "time", "timestamptz_ns": "timestamptz"}
_FOR_DELTA = {
    **{"utinyint": "smallint", "usmallint": "integer", "uinteger": "bigint"},
    **{"ubigint": "decimal(20, 0)", "timestamp_ns": "timestamp", "timestamptz_ns": "timestamptz"},
    **dict.fromkeys(("time", "time_ns", "time with time zone", "uuid", "interval"), "varchar"),
}


def for_arrow(id: str) -> str | None:
    """Parquet, Arrow or Polars would round these types, or show their raw bytes."""
    return _FOR_ARROW.get(id)


def for_delta(id: str) -> str | None:
    return _FOR_DELTA.get(id)


def for_duckdb_1_0(id: str) -> str | None:
    return None if id in _IN_DUCKDB_1_0 else _IN_MICROSECONDS.get(id, "varchar")


def substituted(engine: Engine, rowset: str, substitute: Substitute) -> str:
    """A view with other types, in lists and records too. Text holds what a substitute cannot."""
    relation = engine.connection.sql(f"from {rowset}")
    casts = {}
    for name, own in zip(relation.columns, relation.types, strict=True):
        other = replaced(own, substitute)
        if other == own:
            continue
        as_text = replaced(own, lambda id: substitute(id) and str(VARCHAR))
        is_changed = other != as_text and engine.fetch(
            "io/write/changed_cell", rows=rowset, name=name, own=own, other=other, as_text=as_text
        )
        casts[name] = as_text if is_changed else other
    return engine.view("io/write/recast", rows=rowset, casts=casts) if casts else rowset


def replaced(type: DuckDBPyType, substitute: Substitute) -> DuckDBPyType:
    if type.id not in ("list", "array", "map", "struct"):
        other = substitute(type.id)
        return duckdb.sqltype(other) if other else type
    parts = {
        name: replaced(part, substitute)
        for name, part in type.children
        if isinstance(part, DuckDBPyType)
    }
    if all(parts.get(name, part) == part for name, part in type.children):
        return type
    if type.id == "struct":
        return duckdb.struct_type(parts)
    if type.id == "map":
        return duckdb.map_type(parts["key"], parts["value"])
    return duckdb.list_type(parts["child"])
