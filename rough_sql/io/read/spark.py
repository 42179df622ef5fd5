"""The sources that Spark itself reads: a DataFrame, a catalog table, or Parquet at a URL."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, functions, types
from pyspark.sql.pandas.types import to_arrow_schema

from rough_sql.engine import Engine
from rough_sql.engine.files import stamps
from rough_sql.engine.shards import WHOLE
from rough_sql.engine.spark import SparkEngine
from rough_sql.engine.spark_folder import folders_along, holds
from rough_sql.engine.spark_session import cause, cluster_errors, private_session
from rough_sql.errors import InputError
from rough_sql.io.names import positional
from rough_sql.io.read.formats import check_options
from rough_sql.io.read.local import SourceLike
from rough_sql.io.read.parquet.folders import check_no_log, natural_order
from rough_sql.io.read.parquet.view import source_columns
from rough_sql.io.read.paths import is_store_url
from rough_sql.io.read.source import HEAD, Source
from rough_sql.io.read.staging import check_names
from rough_sql.options import BatchOptions
from rough_sql.urls import Url

_TABLE_NAME = r"(\w+|`[^`]+`)(\.(\w+|`[^`]+`)){0,2}"
_PLACE_BITS = 33
"""monotonically_increasing_id has the partition above these bits, and the row's place in them."""


def open_on_spark(engine: Engine, source: SourceLike, options: BatchOptions) -> Source | None:
    """None for any other source, which means the same on both engines."""
    assert isinstance(engine, SparkEngine)
    name = source if isinstance(source, str) else "the table"
    try:
        with cluster_errors():
            if isinstance(source, str) and "://" in source and not is_store_url(source, options):
                check_options(name, "parquet", options)
                return _from_url(engine, source)
            if isinstance(source, str) and _is_in_catalog(engine, source):
                source = engine.session.table(source)
            if isinstance(source, DataFrame):
                check_options(name, "frame", options)
                return _from_frame(engine, name, source)
    except PySparkException as error:
        raise InputError(f"Cannot read {name}: {cause(error)}") from error
    return None


def _is_in_catalog(engine: SparkEngine, name: str) -> bool:
    if not re.fullmatch(_TABLE_NAME, name) or Path(name).exists():
        return False
    return engine.session.catalog.tableExists(name)


def _from_frame(engine: SparkEngine, name: str, frame: DataFrame) -> Source:
    """A DataFrame may give its rows in another order each time, so it is read once."""
    check_names(name, frame.columns)
    rows = frame.toDF(*positional(len(frame.columns)))
    rows = rows.select("*", functions.monotonically_increasing_id().alias("position"))
    part = functions.shiftright("position", _PLACE_BITS).cast("string")
    placed = rows.withColumns({"part": part, "place": rows.position % 2**_PLACE_BITS})
    source = _numbered(engine, name, frame.columns, placed.drop("position"))
    return replace(source, paths=list(map(Url, frame.inputFiles())))


def _from_url(engine: SparkEngine, url: str) -> Source:
    # Before reading, since Spark fails obscurely on Iceberg's metadata.
    check_no_log(folders_along(engine.session, url), partial(holds, engine.session))
    try:
        files = private_session(engine.session).read.option("mergeSchema", "true").parquet(url)
    except Py4JJavaError as error:
        if clash := re.search(r'incompatible data types (".*?" and ".*?")', str(error)):
            raise InputError(
                f"The files of {url} have a column as both {clash[1]}. "
                "Give it one type in all of them."
            ) from error
        raise
    check_names(url, files.columns)
    placed = files.select(
        "*",
        files.metadataColumn("_metadata").file_path,
        files.metadataColumn("_metadata").row_index,
    ).toDF(*positional(len(files.columns)), "part", "place")
    source = _numbered(engine, url, files.columns, placed)
    local = [
        Path(unquote(urlparse(file).path))
        for file in files.inputFiles()
        if file.startswith("file:")
    ]
    local.sort(key=natural_order)
    return replace(
        source, paths=[*local, Url(url), *map(Url, files.inputFiles())], stamps=stamps(local)
    )


def _numbered(engine: SparkEngine, name: str, names: list[str], placed: DataFrame) -> Source:
    """`placed` has s0, s1, ..., the `part` that each row lies in, and its `place` there from 0."""
    placed = placed.select(_cells(placed))
    with engine.scratch() as kept:
        if received := engine.receive(placed):
            rows, partitions = received
        else:
            engine.connection.register("no_rows", to_arrow_schema(placed.schema).empty_table())
            rows, partitions = "no_rows", WHOLE
        sizes = Counter[str]()
        for part, size in engine.fetch_each(partitions, "io/read/parts", rows=rows):
            sizes[part] += size
        parts = sorted(sizes, key=natural_order)
        *starts, _ = accumulate((sizes[part] for part in parts), initial=1)
        shards = engine.share_out(sizes.total(), len(names))
        numbered = engine.view(
            "io/read/numbered",
            rows=rows,
            cells=positional(len(names)),
            starts=engine.constants(
                {"part": "string", "first_row": "bigint"}, list(zip(parts, starts, strict=True))
            ),
            shards=shards,
            total=sizes.total(),
        )
        [rowset] = engine.map(partitions, lambda _: [numbered], [shards])
        first = (
            rowset
            if shards.is_whole
            else engine.gather(shards, "engine/chunk", rowset=rowset, rows=HEAD)
        )
        head = engine.create("io/read/in_order", rows=first)
        rowset = head if shards.is_whole else rowset
        kept += [rowset, head]
    columns = source_columns(names, list(engine.types(head).values())[1:])
    return Source(name, rowset, sizes.total(), columns, shards=shards, stored_head=head)


def _cells(frame: DataFrame) -> list[Any]:
    """A frame's columns, with text compared byte by byte, whatever its collation."""
    texts = (types.StringType, types.CharType, types.VarcharType, types.NullType)
    return [
        frame[field.name].cast("string") if isinstance(field.dataType, texts) else field.name
        for field in frame.schema
    ]
