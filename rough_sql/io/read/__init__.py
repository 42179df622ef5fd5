"""Reading a file, a database or a frame into the engine."""

from dataclasses import replace

from rough_sql.engine import Engine, wants_spark
from rough_sql.io.read.local import SourceLike, open_locally, reading_errors
from rough_sql.io.read.source import HEAD, Kind, Source, SourceColumn
from rough_sql.options import BatchOptions

__all__ = ["Kind", "Source", "SourceColumn", "SourceLike", "open_source", "reading_errors"]


def open_source(engine: Engine, source: SourceLike, options: BatchOptions) -> Source:
    if wants_spark(engine.options, source):
        from rough_sql.io.read.spark import open_on_spark

        if read := open_on_spark(engine, source, options):
            return read
    read = open_locally(engine, source, options)
    with reading_errors(read.name):
        rowset, shards = engine.spread(read.rowset, read.rows, len(read.columns), read.scan)
        if shards.is_whole:
            return read
        head = engine.create("engine/chunk", rowset=read.rowset, rows=HEAD, in_order=True)
    return replace(read, rowset=rowset, shards=shards, stored_head=head, scan=None)
