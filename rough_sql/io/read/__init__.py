"""Reading a file, a database or a frame into the engine."""

from rough_sql.engine import Engine
from rough_sql.engine.duckdb import DuckDBEngine
from rough_sql.io.read.local import SourceLike, open_locally, reading_errors
from rough_sql.io.read.source import Kind, Source, SourceColumn
from rough_sql.options import BatchOptions

__all__ = ["Kind", "Source", "SourceColumn", "SourceLike", "open_source", "reading_errors"]


def open_source(engine: Engine, source: SourceLike, options: BatchOptions) -> Source:
    if isinstance(engine, DuckDBEngine):
        return open_locally(engine, source, options)
    from rough_sql.io.read.spark import open_on_spark

    return open_on_spark(engine, source, options)
